"""Wounds, lost members and Cohesion, and all that follows when they run out."""

from typing import Literal

from domain.aggregates.field import Combatant
from domain.aggregates.fight import Adjusted, StanceTaken, StatusChanged, Unit
from domain.aggregates.marks import has
from domain.aggregates.squad import (
    CohesionChanged,
    Destroyed,
    Routed,
    Squad,
    Strain,
    Strained,
    StrengthChanged,
)
from domain.referee.marking import exchange, lift
from domain.referee.referee import Referee
from domain.words import MAX_NUMBER, Side, UnitStatus


def harm(ref: Referee, id: str, amount: int, cause: str, by: Combatant | None = None) -> None:
    """Takes Wounds from a unit, heads from a Mob or strength from a squad."""
    who = ref.field.combatant(id)
    if not who.is_active:
        return
    if isinstance(who, Squad):
        change_strength(ref, who, -amount, cause, by)
        return
    duel = ref.field.duelling
    if duel and duel.terms.mode == "sparring" and id in duel.fight.units:
        amount = min(amount, who.wounds - 1) if duel.terms.sparring_wounds else 0
    change_wounds(ref, who, -amount, cause)


def change_wounds(ref: Referee, unit: Unit, by: int, cause: str) -> None:
    now = max(0, min(unit.max_wounds, unit.wounds + by))
    if now != unit.wounds:
        ref.record(Adjusted(unit.id, "wounds", now - unit.wounds, now, cause))
    if now == 0 and unit.is_active:
        fall(ref, unit, "down")
    elif now > unit.wounds and unit.status == "down":
        ref.record(StatusChanged(unit.id, "active"))


def fall(ref: Referee, unit: Unit, status: UnitStatus) -> None:
    ref.record(StatusChanged(unit.id, status))
    if unit.is_active:
        drop_stance(ref, unit)
        if ref.field.arena_of(unit.id) is ref.field.battle:
            mourn(ref, unit)


def drop_stance(ref: Referee, unit: Unit) -> None:
    if unit.stance:
        ref.record(StanceTaken(unit.id, None))
        lift(ref, unit, "stance")


def mourn(ref: Referee, unit: Unit) -> None:
    """A fallen Lord shakes every squad of the side; a fallen Elite, its own."""
    rules = ref.rules.cohesion
    for squad in squads_of(ref, unit.side):
        if unit.grade == "lord":
            change_cohesion(ref, squad.id, -rules.lord_down, "a Lord is down")
        elif squad.commander == unit.id:
            change_cohesion(ref, squad.id, -rules.elite_down, "its commander is down")


def change_strength(
    ref: Referee, squad: Squad, by: int, cause: str, attacker: Combatant | None = None
) -> None:
    now = max(0, min(MAX_NUMBER, squad.strength + by))
    if now == squad.strength:
        return
    stat: Literal["members", "wounds"] = "members" if squad.grade == "minion" else "wounds"
    ref.record(StrengthChanged(stat, now - squad.strength, now, cause), squad)
    if now == 0:
        destroy(ref, squad, attacker)
    elif by < 0:
        strain(ref, squad.id, "losses")


def strain(ref: Referee, id: str, why: Strain) -> None:
    squad = ref.field.squads[id]
    if squad.is_active and why not in squad.strains:
        ref.record(Strained(why), squad)


def strike_the_area(ref: Referee, target: Combatant) -> None:
    for squad in squads_of(ref, target.side):
        if squad.zone == target.zone:
            strain(ref, squad.id, "area_strike")


def change_cohesion(ref: Referee, id: str, by: int, cause: str, up_to: int | None = None) -> None:
    squad = ref.field.squads[id]
    most = ref.rules.cohesion.most if up_to is None else min(up_to, ref.rules.cohesion.most)
    now = max(0, min(squad.cohesion + by, max(most, squad.cohesion)))
    if not squad.is_active or now == squad.cohesion:
        return
    ref.record(CohesionChanged(now - squad.cohesion, now, cause), squad)
    if now == 0 and not _warded(ref, squad):
        rout(ref, squad)


def rout(ref: Referee, squad: Squad) -> None:
    ref.record(Routed(), squad)
    lift(ref, squad, "move", "lull-or-move", "stance")


def destroy(ref: Referee, squad: Squad, attacker: Combatant | None = None) -> None:
    rules = ref.rules.cohesion
    ref.record(Destroyed(), squad)
    zone = ref.field.zone_of(squad)
    raided = attacker and attacker.side != squad.side and attacker.zone == zone.id
    for other in squads_of(ref, squad.side):
        change_cohesion(ref, other.id, -rules.squad_destroyed, "a squad is destroyed")
        if raided and zone.kind == "rear" and zone.side == squad.side:
            change_cohesion(ref, other.id, -rules.supply_cut, "the supply line is cut")
    lieutenant = ref.field.units.get(squad.lieutenant or "")
    if lieutenant and lieutenant.zone == squad.zone and lieutenant.status != "dead":
        if lieutenant.wounds:
            ref.record(Adjusted(lieutenant.id, "wounds", -lieutenant.wounds, 0, "lost with the squad"))
        fall(ref, lieutenant, "dead")


def squads_of(ref: Referee, side: Side) -> list[Squad]:
    return [squad for squad in ref.field.squads.values() if squad.side == side and squad.is_active]


def _warded(ref: Referee, squad: Squad) -> bool:
    """Amida's Shield, on the squad or on anyone of its side, stops one Rout and is spent."""
    units = (unit for unit in ref.field.units.values() if unit.side == squad.side and unit.is_active)
    wardens: list[Combatant] = [squad, *units]
    for warden in wardens:
        if has(warden.marks, "rout-ward"):
            ward = next(mark for mark in warden.marks if mark.stat == "rout-ward")
            exchange(ref, warden, ward, None)
            ref.record(
                CohesionChanged(ref.rules.cohesion.warded, ref.rules.cohesion.warded, ward.label), squad
            )
            return True
    return False
