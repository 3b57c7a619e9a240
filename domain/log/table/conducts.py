"""Which conduct plays a unit, and when it must wait. What it then does is in `domain/conduct/`, and is no rule."""

from typing import Literal

from domain.actions import Answer, ByConduct, Declared, Deed, HandOver, SetPolicy
from domain.aggregates.field import Field
from domain.aggregates.table import ConductHalted, HandedOver, Table
from domain.log.state.promises import wait_key
from domain.log.table import plans
from domain.log.table.waits import holding_up
from domain.referee import breath
from domain.referee.engine.referee import Referee
from domain.referee.sheets.traits import period_now
from domain.words import Conduct


def conduct_of(field: Field, table: Table, unit: str) -> Conduct | None:
    """The seat's word for this round comes first, then its plan, then its policies. A paused plan waits."""
    if (handed := table.handed.get(unit)) and handed[1] == period_now(field, "round"):
        return handed[0]
    plan = table.plan_of(unit, field.arena.id)
    if plan and plan.steps and plans.has_more(field, plan):
        if plan.paused and table.seat_of(unit) not in table.away:
            return None
        if plan.steps.then and not plan.paused:
            return plan.steps.then
    return _by_policy(table, unit)


def given_by(field: Field, table: Table, unit: str) -> Literal["round", "plan", "policy", "away"]:
    """Of a unit that has a conduct."""
    if (handed := table.handed.get(unit)) and handed[1] == period_now(field, "round"):
        return "round"
    plan = table.plan_of(unit, field.arena.id)
    if plan and plan.steps and plan.steps.then and not plan.paused and plans.has_more(field, plan):
        return "plan"
    return "away" if table.policy_of(unit).conduct in (None, "none") else "policy"


def _by_policy(table: Table, unit: str) -> Conduct | None:
    policy = table.policy_of(unit)
    for conduct in (policy.conduct, policy.away if table.seat_of(unit) in table.away else None):
        if conduct and conduct != "none":
            return conduct
    return None


def is_halted(field: Field, table: Table) -> bool:
    return bool(table.halted) and table.halted == wait_key(field)


def next_up(field: Field, table: Table) -> ByConduct | None:
    for wait in () if is_halted(field, table) else holding_up(field):
        if wait.unit and (conduct := conduct_of(field, table, wait.unit)):
            return ByConduct(wait.unit, conduct)
    return None


def hand_over(ref: Referee, action: HandOver, declared_on: Field) -> None:
    """For the round in which it was declared, though the actions before it may have ended that."""
    unit = breath.breather(ref.field, action.unit)
    conduct = None if action.conduct == "none" else action.conduct
    ref.record(HandedOver(unit.controller or unit.id, conduct, period_now(declared_on, "round")))
    if conduct:
        go_on(ref, unit.id)


def take_over(ref: Referee, action: SetPolicy) -> None:
    if ref.field.edition.policies_take_over and action.policy.conduct and action.unit in ref.table.handed:
        ref.record(HandedOver(action.unit, None, period_now(ref.field, "round")))


def halt(ref: Referee) -> None:
    """After a rollback, so that what was undone is not done again at once."""
    for wait in holding_up(ref.field):
        if wait.unit and _by_policy(ref.table, wait.unit):
            ref.record(ConductHalted(wait.unit, wait_key(ref.field)))
            return


def go_on(ref: Referee, unit: str | None = None) -> bool:
    """Whether a conduct was waiting: that unit's, or anybody's."""
    waits = (wait.unit for wait in holding_up(ref.field) if wait.unit and unit in (None, wait.unit))
    if waiting := is_halted(ref.field, ref.table) and next(waits, None):
        ref.record(ConductHalted(waiting, ""))
    return bool(waiting)


def is_its_own(field: Field, table: Table, declared: Declared) -> bool:
    """All that an audit asks of a conduct's entry, but that it is legal. So a better conduct breaks no old log."""
    first, *rest = declared.actions
    assert isinstance(first, ByConduct)
    plan = table.plan_of(first.unit, field.arena.id)
    may_be_planned = plan is not None and plan.steps is None  # the plan is secret
    had_one = may_be_planned or conduct_of(field, table, first.unit) == first.conduct
    if (hold := field.hold) and rest and isinstance(rest[0], Answer) and rest[0].prompt == hold.id:
        rest.pop(0)
    own = {first.unit, *(each.id for each in field.units.values() if each.controller == first.unit)}
    is_awaited = any(wait.unit == first.unit for wait in holding_up(field)) and not is_halted(field, table)
    # Whoever it summons meanwhile is not on the field yet.
    are_its_deeds = all(
        isinstance(each, Deed) and (each.unit in own or not field.holder(each.unit)) for each in rest
    )
    return had_one and is_awaited and are_its_deeds and not declared.dice
