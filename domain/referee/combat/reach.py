"""How far an attack carries on the map, and where a missed shot may land."""

from domain.aggregates.battle import Zone
from domain.aggregates.field import Combatant, Field
from domain.aggregates.rolls import Check, Modifier
from domain.errors import Refused
from domain.messages import N_, message
from domain.referee.effects import harm
from domain.referee.engine.checks import modifiers_from, roll_die
from domain.referee.engine.referee import Referee
from domain.referee.sheets.modifiers import marks_for, passing, that_count, total_of
from domain.referee.sheets.when import links_from
from domain.words import Reach


def in_reach(
    field: Field, attacker: Combatant, target: Combatant, reach: Reach, links: int | None = None
) -> bool:
    """`links` is a range of the weapon's or the technique's own."""
    return carries(field, field.zones[attacker.zone], field.zones[target.zone], reach, links)


def carries(field: Field, here: Zone, there: Zone, reach: Reach, links: int | None = None) -> bool:
    assert field.battle is not None
    if reach == "ranged" or links is not None:
        most = field.rules.attack.ranged_links if links is None else links
        return links_from(field, here.id).get(there.id, most + 1) <= most
    facing = here.kind == there.kind == "front" and here.side != there.side and there.id in here.links
    return here is there or facing


def must_reach(field: Field, attacker: Combatant, target: Combatant, reach: Reach, links: int | None) -> None:
    if not in_reach(field, attacker, target, reach, links):
        why = N_(
            "Melee reaches its own zone, or Front to Front; %(name)s is in %(here)s and %(target)s in %(there)s."
        )
        if links is not None:
            why = N_("It reaches %(links)s link(s); %(name)s is in %(here)s and %(target)s in %(there)s.")
        elif reach == "ranged":
            links = field.rules.attack.ranged_links
            why = N_("A shot carries %(links)s links; %(name)s is in %(here)s and %(target)s in %(there)s.")
        zones = {"here": field.zone_of(attacker).called, "there": field.zone_of(target).called}
        raise Refused(
            "out-of-reach", why, links=links or 0, name=attacker.called, target=target.called, **zones
        )


def range_of(
    field: Field, who: Combatant, reach: Reach, links: int | None, using: tuple[str, ...]
) -> int | None:
    """A range of its own, as modifiers leave it. None is the rules' own reach."""
    if not (more := total_of(field, who, "range", using=using)):
        return links
    return max(0, (field.rules.attack.ranged_links * (reach == "ranged") if links is None else links) + more)


def cover(field: Field, shooter: Combatant, target: Combatant, using: tuple[str, ...]) -> list[Modifier]:
    """Smoke and the like, over the zone that a shot leaves or enters."""
    zones = {zone.id: zone for zone in (field.zone_of(shooter), field.zone_of(target))}
    over = (mark for zone in zones.values() for mark in zone.marks if mark.side in (None, shooter.side))
    weighed = (
        *passing(field, over, shooter, "ranged", target.id, using),
        *marks_for(field, shooter, "ranged", target.id, using),
    )
    marks = that_count(field, shooter, weighed, "ranged", target.id)
    # One rule counts once, even where it lies on both zones. Rulings pile up.
    return modifiers_from({mark.rule or n: mark for n, mark in enumerate(marks)}.values())


def risk_friendly_fire(ref: Referee, shooter: Combatant, target: Combatant, wounds: int) -> None:
    """A missed shot into the Core may hit an ally there."""
    field, chance = ref.field, ref.rules.attack.friendly_fire
    if field.zone_of(target).kind != "core":
        return
    there = (who for who in field.standing() if who.zone == target.zone)
    allies = [who for who in there if who.side == shooter.side and who.id != shooter.id]
    basis = (Modifier.of(message("Clear of allies"), chance + 1, "attack.friendly_fire"),)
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
        harm.harm(ref, victim.id, wounds, message("friendly fire"))
