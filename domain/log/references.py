"""Checks the ids that an action names, before any die is drawn for the declaration."""

from collections.abc import Collection

from domain.actions import AnyAction, Costly, Order, When
from domain.aggregates.field import Field
from domain.errors import Malformed, unknown
from domain.referee.orders import PLAIN_ORDERS


def check_references(field: Field, action: AnyAction, where: str) -> None:
    for name in ("unit", "squad", "target"):
        _check_combatant(field, getattr(action, name, None), f"{where}.{name}")
    if not isinstance(action, Costly):
        return
    for n, id in enumerate(getattr(action, "fallback", ())):
        _check_combatant(field, id, f"{where}.fallback[{n}]")
    if not field.duelling:  # in a duel, the rule that there are no zones says more
        _check(field.zones, getattr(action, "to", None), f"{where}.to", "zone")
    _check(field.rules.techniques, getattr(action, "technique", None), f"{where}.technique", "technique")
    _check(field.rules.maneuvers, getattr(action, "maneuver", None), f"{where}.maneuver", "maneuver")
    if isinstance(action, Order):
        _check([*PLAIN_ORDERS, *field.rules.tactics], action.order, f"{where}.order", "order or Tactic")
    if action.when:
        _check_condition(field, action.when, f"{where}.when")


def _check_condition(field: Field, when: When, where: str) -> None:
    _check_combatant(field, when.target, f"{where}.target")
    _check(field.zones, when.zone, f"{where}.zone", "zone")
    for given, needed in (("zone", "control"), ("target", "state")):
        if getattr(when, given) and not getattr(when, needed):
            raise Malformed(f"{where}.{needed}", f"is required with {given}.")


def _check_combatant(field: Field, id: str | None, where: str) -> None:
    if id is not None:
        field.find(id, where)


def _check(known: Collection[str], id: str | None, where: str, what: str) -> None:
    if id is not None and id not in known:
        raise unknown(where, what, id, known)
