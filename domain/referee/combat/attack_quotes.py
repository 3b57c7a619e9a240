"""An attack before it is made: whom it can reach, what it costs, and its check."""

from collections.abc import Iterator, Sequence

from domain.actions import Attack
from domain.aggregates.field import Combatant, Field
from domain.aggregates.fight import Unit
from domain.aggregates.rolls import Check, Modifier, Outcome
from domain.aggregates.squad import Squad
from domain.errors import Refused
from domain.messages import message, term
from domain.referee.combat import defence, guard, reach
from domain.referee.effects import prices
from domain.referee.engine.checks import check_for
from domain.referee.engine.quotes import Quote, enemies_of, enemy_of, in_a_duel
from domain.referee.sheets.memo import per_holder
from domain.referee.sheets.modifiers import auras_on, bears, stats_on, total_of
from domain.rules.content import Technique
from domain.rules.rulebook import title_of
from domain.words import Aim, Reach

AIMS: tuple[Aim | None, ...] = (None, "men", "do", "kote", "ashi")

SHARPNESS = ("pierce", "direct", "critical_window")


def reach_of(field: Field, unit: Combatant, technique: Technique) -> Reach:
    if isinstance(unit, Squad):
        return technique.reach or unit.reach
    return technique.reach or (weapon.reach if (weapon := guard.weapon_of(field, unit)) else "melee")


@per_holder
def range_of(field: Field, unit: Combatant, id: str) -> int | None:
    technique, weapon = field.rules.techniques[id], guard.weapon_of(field, unit)
    links = weapon.range if weapon and technique.range is None and not technique.reach else technique.range
    return reach.range_of(field, unit, reach_of(field, unit, technique), links, using_of(field, unit, id))


@per_holder
def using_of(field: Field, unit: Combatant, id: str) -> tuple[str, ...]:
    return (*defence.using_of(field, unit, id), reach_of(field, unit, field.rules.techniques[id]))


def is_mob(who: Combatant) -> bool:
    return who.grade == "mob"


def quote_attack(field: Field, unit: Combatant, attack: Attack) -> Quote:
    technique = defence.known_technique(field, unit, attack.technique, "attack")
    if attack.aim:
        in_a_duel(field, message("An aimed strike"))
    target = enemy_of(field, unit, attack.target)
    if attack.technique != "strike" and not technique.skill and bears(field, unit, "disarmed"):
        raise Refused(
            "disarmed",
            message("%(name)s has no weapon in hand, and can only strike unarmed.", name=unit.called),
        )
    check = attack_check(field, unit, target, attack)
    where, weapon = field.zone_of(unit).kind, guard.weapon_of(field, unit)
    change = weapon.cost.get(where, 0) if weapon else 0
    change += total_of(field, unit, "attack_cost", target.id, using_of(field, unit, attack.technique))
    cost = max(min(technique.cost, field.rules.attack.least_cost), technique.cost + change)
    once = attack.technique if technique.once_a_round else None
    quote = Quote(check.label, cost, () if is_mob(target) else (check,), once)
    return prices.priced(field, unit, technique, f"techniques.{attack.technique}", target.id, quote)


def is_beyond_the_means_of(field: Field, unit: Unit) -> bool:
    """Whether it surely lacks the Energy for any attack, on whomever. Where a modifier or a summon may help, no."""
    if "attack_cost" in auras_on(field).marked or any(each.controller for each in field.fight.units.values()):
        return False
    weapon = guard.weapon_of(field, unit)
    change = weapon.cost.get(field.zone_of(unit).kind, 0) if weapon else 0
    costs = (field.rules.techniques[id].cost for id in defence.techniques_of(field, unit, "attack"))
    return all(cost + change > unit.energy for cost in costs)


def attack_check(
    field: Field,
    unit: Combatant,
    target: Combatant,
    attack: Attack,
    widened: int = 0,
    more: Sequence[Modifier] = (),
) -> Check:
    rules, duel = field.rules, field.duelling
    technique, using = rules.techniques[attack.technique], using_of(field, unit, attack.technique)
    extra = [*defence.own_bonus(field, attack.technique), *more]
    if duel and isinstance(unit, Unit):
        extra += guard.strike_modifiers(field, duel, unit, technique, attack.aim)
    else:
        extra += _on_the_map(field, unit, target, attack.technique, using)
    opening = guard.is_broken(duel, target.id)
    pierce, direct, window = sharpness(field, unit, target.id, using)
    direct = max(technique.direct + direct, rules.guard.broken_direct * opening)
    unarmed = not technique.skill and bears(field, unit, "disarmed")
    return check_for(
        field,
        unit,
        "attack",
        technique.attribute,
        *defence.defense_parts(field, target, max(0, technique.pierce + pierce), direct, unit.id, using),
        proficiency=rules.checks.disarmed_proficiency
        if unarmed
        else defence.proficiency_in(field, unit, attack.technique),
        extra=extra,
        using=using,
        about=target.id,
        label=title_of(rules.techniques, attack.technique),
        automatic=technique.automatic
        or (target.zone == unit.zone and bears(field, target, "exposed", unit.id, using)),
        window=max(0, widened + window + rules.guard.broken_window * opening),
        stakes=_stakes(field, target, technique),
    )


def sharpness(field: Field, who: Combatant, target: str, using: tuple[str, ...]) -> list[int]:
    """What modifiers add to Pierce, Direct and the Critical window."""
    if stats_on(field, who).isdisjoint(SHARPNESS):
        return [0, 0, 0]
    return [total_of(field, who, stat, target, using) for stat in SHARPNESS]


def _on_the_map(
    field: Field, unit: Combatant, target: Combatant, id: str, using: tuple[str, ...]
) -> list[Modifier]:
    carries, weapon = reach_of(field, unit, field.rules.techniques[id]), guard.weapon_of(field, unit)
    reach.must_reach(field, unit, target, carries, range_of(field, unit, id))
    modifiers = reach.cover(field, unit, target, using) if carries == "ranged" else []
    if (
        isinstance(unit, Unit)
        and unit.weapon
        and weapon
        and (bonus := weapon.to_hit.get(where := field.zone_of(unit).kind))
    ):
        label = message(
            "%(name)s in the %(word)s",
            name=title_of(field.rules.weapons, unit.weapon),
            word=term(where.title()),
        )
        modifiers.append(Modifier.of(label, bonus, f"weapons.{unit.weapon}.to_hit.{where}"))
    return modifiers


def _stakes(field: Field, target: Combatant, technique: Technique) -> tuple[Outcome, ...]:
    left = target.strength if isinstance(target, Squad) else target.wounds
    plain, critical = (min(left, damage(field, target, technique, hard)) for hard in (False, True))
    always: tuple[Outcome, ...] = ("mandate", "fumble", "retribution")
    has_riders = any(effect.when for effect in technique.on_hit)
    return ("critical", *always) if critical > plain or field.duelling or has_riders else always


def damage(field: Field, target: Combatant, technique: Technique, critical: bool) -> int:
    wounds = technique.critical_wounds if critical else technique.wounds
    if target.grade not in ("minion", "mob") or (not wounds and field.edition.all_that_is_stated_counts):
        return wounds
    if is_mob(target):
        return field.rules.attack.mob_heads
    return field.rules.attack.critical_minions if critical else field.rules.attack.minions


def attacks(field: Field, unit: Combatant) -> Iterator[Attack]:
    enemies = enemies_of(field, unit)
    for id in defence.techniques_of(field, unit, "attack"):
        carries, links = reach_of(field, unit, field.rules.techniques[id]), range_of(field, unit, id)
        for enemy in enemies:
            if field.duelling:
                yield from (Attack(unit.id, enemy.id, id, aim) for aim in AIMS)
            elif reach.in_reach(field, unit, enemy, carries, links):
                yield Attack(unit.id, enemy.id, id)
