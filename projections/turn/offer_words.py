"""The label and the typed line of each action on offer. One state offers much the same as the one before it."""

from msgspec import json

from domain.actions import BreathAction, Reserve
from domain.log.state.encounter import Encounter
from domain.referee.engine.quotes import Quote
from domain.rules.ruleset import Ruleset
from domain.words import Seat
from projections.cache import cache_for
from projections.describe.abilities import PLAIN, brief
from projections.describe.wording import deed_text
from projections.language.i18n import _
from projections.language.names import Names
from projections.notation.scope import Scope
from projections.notation.writing import write


class OfferWords:
    def __init__(self, state: Encounter, seat: Seat, name: Names) -> None:
        self._state, self._seat, self._name, field = state, seat, name, state.field
        self._plain_unit = field.fight.turn if state.table.lets(seat, field.fight.turn) else None
        self._scope: Scope | None = None
        self._cache = cache_for(field.rules, state.log)
        # A short key for who is on the field, and what they are called. It keeps the names, whose id it goes by.
        cast = id(state.names), *field.units, *field.squads, *field.zones
        self._cast = self._cache.setdefault(cast, (object(), state.names))[0]

    def of(self, action: BreathAction, quote: Quote) -> tuple[str, str, str | None]:
        """Its label, its line, and what it does."""
        key = self._cast, action, json.encode(quote.name), quote.rule, self._plain_unit
        field, words = self._state.field, self._cache.get(key)
        if words is None:
            self._scope = self._scope or Scope(self._state, self._seat)
            rule = f"techniques.{action.technique}" if isinstance(action, Reserve) else quote.rule
            words = self._cache[key] = (
                deed_text(action, quote.name, self._name),
                write(action, self._plain_unit, self._scope),
                _does(field.rules, rule),
            )
        label, line, does = words
        if action.unit != self._plain_unit and field.unit(action.unit).controller:
            label = _("%(who)s: %(what)s", who=self._name(action.unit), what=label)
        return label, line, does


def _does(rules: Ruleset, rule: str | None) -> str | None:
    section, _dot, id = (rule or "").partition(".")
    return brief(rules, section, id) if rule and id not in PLAIN else None
