"""How far an attack carries on the map, and where a missed shot may land."""

from domain.aggregates.field import Combatant, Field
from domain.aggregates.marks import counting
from domain.aggregates.rolls import Check, Modifier
from domain.errors import Refused
from domain.referee import harm
from domain.referee.checks import modifiers_from, roll_die
from domain.referee.referee import Referee
from domain.words import Reach


def in_reach(field: Field, attacker: Combatant, target: Combatant, reach: Reach) -> bool:
    assert field.battle is not None
    here, there = field.battle.zones[attacker.zone], field.battle.zones[target.zone]
    if reach == "ranged":
        return there.id in field.battle.links_from(here.id, field.rules.attack.ranged_links)
    facing = here.kind == there.kind == "front" and here.side != there.side and there.id in here.links
    return here is there or facing


def must_reach(field: Field, attacker: Combatant, target: Combatant, reach: Reach) -> None:
    if not in_reach(field, attacker, target, reach):
        links = field.rules.attack.ranged_links
        rule = (
            f"A shot carries {links} links"
            if reach == "ranged"
            else "Melee reaches its own zone, or Front to Front"
        )
        here, there = field.zone_of(attacker).name, field.zone_of(target).name
        raise Refused("out-of-reach", f"{rule}; {attacker.name} is in {here} and {target.name} in {there}.")


def cover(field: Field, shooter: Combatant, target: Combatant) -> list[Modifier]:
    """Smoke and the like, over the zone that a shot leaves or enters."""
    zones = {zone.id: zone for zone in (field.zone_of(shooter), field.zone_of(target))}
    over = (mark for zone in zones.values() for mark in zone.marks if mark.side in (None, shooter.side))
    marks = counting((*over, *shooter.marks), "ranged", against=target.id)
    # One rule counts once, even where it lies on both zones. Rulings pile up.
    return modifiers_from({mark.rule or n: mark for n, mark in enumerate(marks)}.values())


def risk_friendly_fire(ref: Referee, shooter: Combatant, target: Combatant, wounds: int) -> None:
    """A missed shot into the Core may hit an ally there."""
    field, chance = ref.field, ref.rules.attack.friendly_fire
    if field.zone_of(target).kind != "core":
        return
    there = (who for who in field.standing() if who.zone == target.zone)
    allies = [who for who in there if who.side == shooter.side and who.id != shooter.id]
    basis = (Modifier("Clear of allies", chance + 1, "attack.friendly_fire"),)
    check = Check(
        purpose="friendly_fire",
        unit=shooter.id,
        about=target.zone,
        sides=(100,),
        target=chance + 1,
        basis=basis,
    )
    if allies and roll_die(ref, check) <= chance:
        pick = Check(purpose="stray", unit=shooter.id, about=target.zone, sides=(len(allies),))
        victim = allies[roll_die(ref, pick) - 1 if len(allies) > 1 else 0]
        harm.harm(ref, victim.id, wounds, "friendly fire")
