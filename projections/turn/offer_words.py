"""The label and the typed line of each action on offer. One state offers much the same as the one before it."""

from domain.actions import BreathAction, Reserve
from domain.log.state.encounter import Encounter
from domain.messages import Words
from domain.rules.rulebook import title_of
from domain.words import Seat
from projections.describe.wording import Names, deed_text, reserve_text
from projections.language.i18n import _, language
from projections.notation import Scope, write

MOST_TABLES, MOST_ACTIONS = 16, 4096
Said = dict[tuple[BreathAction, Words, str | None], tuple[str, str]]
# The names and the ruleset are known by their identity, and so are kept with the words.
_said: dict[object, tuple[object, Said]] = {}


class OfferWords:
    def __init__(self, state: Encounter, seat: Seat, name: Names) -> None:
        field, self._name, self._scope = state.field, name, Scope(state, seat)
        self._field = field
        self._plain_unit = field.fight.turn if state.table.lets(seat, field.fight.turn) else None
        named = [(id, name(id)) for id in (*field.units, *field.squads, *field.zones)]
        key = id(state.names), id(field.rules), language(), *named
        if (known := _said.get(key)) is None or len(known[1]) >= MOST_ACTIONS:
            if len(_said) >= MOST_TABLES:
                _said.clear()
            known = _said[key] = (state.names, field.rules), Said()
        self._said = known[1]

    def of(self, action: BreathAction, title: Words) -> tuple[str, str]:
        name, field = self._name, self._field
        if (said := self._said.get(key := (action, title, self._plain_unit))) is None:
            label = deed_text(action, title, name)
            if isinstance(action, Reserve):
                label = reserve_text(title_of(field.rules.techniques, action.technique))
            said = self._said[key] = label, write(action, self._plain_unit, self._scope)
        if action.unit != self._plain_unit and field.unit(action.unit).controller:
            return _("%(who)s: %(what)s", who=name(action.unit), what=said[0]), said[1]
        return said
