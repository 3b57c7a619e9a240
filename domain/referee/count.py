"""The count: who takes the next breath, and how rounds and breaths begin and end."""

from domain.actions import Deed, EndBreath, Pass
from domain.aggregates.field import Field
from domain.aggregates.fight import BreathBegan, BreathEnded, Lapsed, RoundBegan, Unit
from domain.aggregates.marks import Mark, total
from domain.referee import marking
from domain.referee.referee import Referee
from domain.words import SIDES, Side


def count_of(unit: Unit) -> int:
    """Initiative counts only towards the first breath, and is not Energy."""
    return unit.energy + (0 if unit.has_acted else total(unit.marks, "initiative"))


def is_in_the_fight(field: Field, unit: Unit) -> bool:
    if unit.grade == "pack":  # once the GM gives it a commander, it waits for orders like any squad
        return field.squads[unit.id].is_active and field.squads[unit.id].commander is None
    return unit.status == "active"


def can_breathe(field: Field, unit: Unit) -> bool:
    return unit.energy > 0 and is_in_the_fight(field, unit)


def in_order(field: Field) -> list[Unit]:
    """Most Energy first; then Finesse; then allies, or in a duel whoever did not go last; then deployment."""
    fight, duelling = field.fight, field.duelling is not None

    def precedence(unit: Unit) -> tuple[int, int, bool]:
        return (
            -count_of(unit),
            -unit.attributes.finesse,
            unit.id == fight.last if duelling else unit.side != "ally",
        )

    return sorted([unit for unit in fight.units.values() if can_breathe(field, unit)], key=precedence)


def sides_out(field: Field) -> list[Side]:
    """The sides that have nobody left who can act."""
    out = list(SIDES)
    for unit in field.fight.units.values():
        if unit.side in out and unit.max_energy > 0 and is_in_the_fight(field, unit):
            out.remove(unit.side)
            if not out:
                break
    return out


def begin_round(ref: Referee) -> None:
    field = ref.field
    units = [unit for unit in field.fight.units.values() if unit.is_active and unit.takes_breaths]
    energy = {
        unit.id: max(0, unit.max_energy + total(field.combatant(unit.id).marks, "energy")) for unit in units
    }
    ref.record(RoundBegan(field.fight.round + 1, energy))
    ref.rounds += 1
    if not field.duelling:
        raiders = {(who.zone, who.side) for who in field.standing()}
        for zone in field.zones.values():
            if zone.kind == "rear" and any((zone.id, side) in raiders for side in SIDES if side != zone.side):
                marking.lay(ref, zone, Mark("cut-off", "Rear cut off", until="lull", rule="breakthrough"))


def begin_breath(ref: Referee, unit: Unit) -> None:
    ref.record(BreathBegan(unit.id))
    marking.lift(ref, unit, "breath")


def end_breath(ref: Referee, unit: Unit) -> None:
    ref.record(BreathEnded(unit.id))
    marking.lift(ref, unit, "breath-end")
    for squad in ref.field.squads.values():
        if squad.marks and not ref.field.duelling:
            marking.lift(ref, squad, "breath-end")


def cut_breath_short(ref: Referee, why: str) -> None:
    """When a breath ends by itself, its `end_breath` does nothing and its other actions lapse."""
    if (turn := ref.field.fight.turn) is None:
        return
    end_breath(ref, ref.field.unit(turn))
    for act in list(ref.acts):
        if isinstance(act.action, Deed) and act.action.unit == turn:
            ref.acts.remove(act)
            if isinstance(act.action, EndBreath | Pass):
                return
            ref.record(Lapsed(act.action, why))
