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
        field = self._field = state.field
        self._name, self._cache = name, cache_for(field.rules, state.log)
        self._plain_unit = field.fight.turn if state.table.lets(seat, field.fight.turn) else None
        # The words hold for as long as the same are on the field, and are called the same.
        # The scope keeps the names, so that their id is not used again.
        cast = id(state.names), *field.units, *field.squads, *field.zones
        known: tuple[object, object, Scope] | None = self._cache.get(Scope)
        if known is None or known[0] != cast:
            known = self._cache[Scope] = cast, object(), Scope(state, seat)
        _cast, self._cast, self._scope = known

    def of(self, action: BreathAction, quote: Quote) -> tuple[str, str, str | None]:
        """Its label, its line, and what it does."""
        key = self._cast, action, json.encode(quote.name), quote.rule, self._plain_unit
        words: tuple[str, str, str | None] | None = self._cache.get(key)
        if words is None:
            rule = f"techniques.{action.technique}" if isinstance(action, Reserve) else quote.rule
            words = self._cache[key] = (
                deed_text(action, quote.name, self._name),
                write(action, self._plain_unit, self._scope),
                _does(self._field.rules, rule),
            )
        if action.unit != self._plain_unit and self._field.unit(action.unit).controller:
            return _("%(who)s: %(what)s", who=self._name(action.unit), what=words[0]), *words[1:]
        return words


def _does(rules: Ruleset, rule: str | None) -> str | None:
    section, _dot, id = (rule or "").partition(".")
    return brief(rules, section, id) if rule and id not in PLAIN else None
