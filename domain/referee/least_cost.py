"""The least that an action could cost, by which a plan is checked before the field is known."""

from domain import actions
from domain.actions import Attack, BreathAction, Move, Order, Use
from domain.aggregates.field import Field
from domain.aggregates.fight import Unit
from domain.referee.combat import defence, guard
from domain.referee.sheets.modifiers import auras_on
from domain.referee.sheets.traits import Holder
from domain.referee.squad import orders


def least_cost(field: Field, unit: Unit, action: BreathAction) -> int:
    """What `action` would cost at the very least, wherever `unit` stood: as if every discount on the field applied."""
    rules = field.rules
    holders: list[Holder] = [
        field.squads.get(getattr(action, "squad", ""), unit),
        unit,
        *field.zones.values(),
    ]
    auras = (mark for auras in auras_on(field).by_stat.values() for _, mark in auras)
    marks = {
        *(mark for holder in holders for mark in holder.marks if mark.by < 0),
        *(mark for mark in auras if mark.by < 0),
    }
    savings = sum([mark.by for mark in marks if mark.stat.endswith("_cost")])
    match action:
        case Order() if unit.grade != "pack":
            return orders.order_cost(field, unit) + savings
        case actions.OverallCommand():
            return orders.order_cost(field, unit) + rules.orders.overall_cost + savings
        case Attack():
            weapon = guard.weapon_of(field, unit)
            handiest = min([0, *weapon.cost.values()]) if weapon else 0
            id = defence.plain_strike(field, unit) if action.technique == "strike" else action.technique
            return rules.techniques[id].cost + handiest + savings
        case Move():
            core = rules.core
            by_the_core = (core.free_entry_cost, core.entry_cost, core.exit_cost, core.safe_exit_cost)
            return min(rules.move.cost, *by_the_core) + savings
        case actions.ForcedCharge():
            return rules.forced_charge.cost + savings
        case Use():
            return rules.maneuvers[action.maneuver].cost + savings
        case actions.Reserve():
            own = rules.techniques[action.technique].reserve_cost
            return (rules.defense.reserve_cost if own is None else own) + savings
    return 0
