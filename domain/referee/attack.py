"""An individual's attack: the roll and Fate, the defence, Wounds, the d100."""

from collections.abc import Iterator

from msgspec.structs import replace

from domain.actions import Attack
from domain.aggregates.field import Combatant, Field
from domain.aggregates.fight import Unit
from domain.aggregates.marks import has, total
from domain.aggregates.prompts import Step
from domain.aggregates.rolls import Check, Modifier, Outcome, Purpose, Roll
from domain.aggregates.squad import Squad
from domain.errors import Refused
from domain.referee import defence, guard, harm, marking, reach
from domain.referee.checks import check_for, make_check, roll_die
from domain.referee.effects import Cause, apply_all
from domain.referee.quotes import Quote, Rule, enemies_of, enemy_of, in_a_duel
from domain.referee.referee import Referee, step
from domain.rules.content import Technique
from domain.rules.rulebook import name_of
from domain.words import Aim, Reach

AIMS: tuple[Aim | None, ...] = (None, "men", "do", "kote", "ashi")


def reach_of(field: Field, unit: Unit, technique: Technique) -> Reach:
    weapon = guard.weapon_of(field, unit)
    return technique.reach or (weapon.reach if weapon else "melee")


def is_mob(who: Combatant) -> bool:
    return who.grade == "mob"


def quote_attack(field: Field, unit: Unit, attack: Attack) -> Quote:
    technique = defence.known_technique(field, unit, attack.technique, "attack")
    if attack.aim:
        in_a_duel(field, "An aimed strike")
    target = enemy_of(field, unit, attack.target)
    if attack.technique != "strike" and has(unit.marks, "disarmed"):
        raise Refused("disarmed", f"{unit.name} has no weapon in hand, and can only strike unarmed.")
    check = attack_check(field, unit, target, attack)
    where, weapon = field.zone_of(unit).kind, guard.weapon_of(field, unit)
    change = (weapon.cost.get(where, 0) if weapon else 0) + total(unit.marks, "attack_cost", where)
    cost = max(min(technique.cost, field.rules.attack.least_cost), technique.cost + change)
    once = attack.technique if technique.once_a_round else None
    return Quote(check.label, cost, () if is_mob(target) else (check,), once)


def attack_check(field: Field, unit: Unit, target: Combatant, attack: Attack, widened: int = 0) -> Check:
    rules, duel = field.rules, field.duelling
    technique = rules.techniques[attack.technique]
    extra = defence.own_bonus(field, attack.technique)
    if duel:
        extra += guard.strike_modifiers(field, duel, unit, technique, attack.aim)
    else:
        extra += _on_the_map(field, unit, target, technique)
    opening = guard.is_broken(duel, target.id)
    direct = max(technique.direct, rules.guard.broken_direct * opening)
    disarmed = has(unit.marks, "disarmed")
    return check_for(
        field,
        unit,
        "attack",
        technique.attribute,
        *defence.defense_parts(field, target, technique.pierce, direct),
        proficiency=rules.checks.disarmed_proficiency
        if disarmed
        else defence.proficiency_in(field, unit, attack.technique),
        extra=extra,
        about=target.id,
        label=name_of(rules.techniques, attack.technique),
        automatic=has(target.marks, "exposed") and target.zone == unit.zone,
        window=widened + rules.guard.broken_window * opening,
        stakes=_stakes(field, target, technique),
    )


def _on_the_map(field: Field, unit: Unit, target: Combatant, technique: Technique) -> list[Modifier]:
    carries, weapon = reach_of(field, unit, technique), guard.weapon_of(field, unit)
    reach.must_reach(field, unit, target, carries)
    modifiers = reach.cover(field, unit, target) if carries == "ranged" else []
    if unit.weapon and weapon and (bonus := weapon.to_hit.get(where := field.zone_of(unit).kind)):
        label = f"{name_of(field.rules.weapons, unit.weapon)} in the {where.title()}"
        modifiers.append(Modifier(label, bonus, f"weapons.{unit.weapon}.to_hit.{where}"))
    return modifiers


def _stakes(field: Field, target: Combatant, technique: Technique) -> tuple[Outcome, ...]:
    left = target.strength if isinstance(target, Squad) else target.wounds
    plain, critical = (min(left, _damage(field, target, technique, hard)) for hard in (False, True))
    always: tuple[Outcome, ...] = ("mandate", "fumble", "retribution")
    return ("critical", *always) if critical > plain or field.duelling else always


def _damage(field: Field, target: Combatant, technique: Technique, critical: bool) -> int:
    if target.grade == "minion":
        return field.rules.attack.critical_minions if critical else field.rules.attack.minions
    return technique.critical_wounds if critical else technique.wounds


def attacks(field: Field, unit: Unit) -> Iterator[Attack]:
    enemies = enemies_of(field, unit)
    for id in defence.techniques_of(field, unit, "attack"):
        carries = reach_of(field, unit, field.rules.techniques[id])
        for enemy in enemies:
            if field.duelling:
                yield from (Attack(unit.id, enemy.id, id, aim) for aim in AIMS)
            elif reach.in_reach(field, unit, enemy, carries):
                yield Attack(unit.id, enemy.id, id)


def perform(ref: Referee, unit: Unit, attack: Attack, quote: Quote) -> None:
    _strike(ref, Step("struck", unit.id, attack, attack.target, 1), quote.checks[0] if quote.checks else None)


def _strike(ref: Referee, then: Step, check: Check | None) -> None:
    unit = ref.field.unit(then.unit)
    marking.spend_on_attack(ref, unit, then.target)
    if check:
        make_check(ref, check, then)
    else:
        assert isinstance(then.action, Attack)
        harm.harm(ref, then.target, 1, "an attack")
        _follow_through(ref, unit, ref.field.combatant(then.target), then.action)
        ref.then(replace(then, do="strike-again", option=""))


@step("struck")
def struck(ref: Referee, step: Step) -> None:
    if step.rolled.succeeded:
        defence.offer_defence(ref, step.rolled, replace(step, do="land"))
    else:
        ref.then(replace(step, do="land"))


@step("land")
def land(ref: Referee, step: Step) -> None:
    assert isinstance(step.action, Attack)
    field, roll, duel = ref.field, step.rolled, ref.field.duelling
    unit, target = field.unit(step.unit), field.combatant(step.target)
    technique = ref.rules.techniques[step.action.technique]
    lands = roll.succeeded and step.option != defence.PARRIED
    if lands:
        _hit(ref, unit, target, step.action, roll)
    elif not roll.succeeded and not duel and reach_of(field, unit, technique) == "ranged":
        reach.risk_friendly_fire(ref, unit, target, 1)
    if roll.outcome == "retribution" or (lands and roll.outcome == "mandate"):
        _roll_on_the_table(ref, roll)
    if duel and guard.is_broken(duel, target.id) and ref.field.unit(target.id).is_active:
        guard.recover(ref, duel, target.id)
    ref.then(replace(step, do="strike-again", roll=None, option="hit" if lands else ""))


def _hit(ref: Referee, unit: Unit, target: Combatant, attack: Attack, roll: Roll) -> None:
    technique, duel = ref.rules.techniques[attack.technique], ref.field.duelling
    wounds = _damage(ref.field, target, technique, roll.is_critical)
    if attack.aim and guard.is_broken(duel, target.id):
        wounds += ref.rules.aims[attack.aim].wounds_on_broken_guard
    harm.harm(ref, target.id, wounds, roll.label, by=unit)
    if duel:
        guard.take_hit(ref, duel, roll, attack.aim)
    _follow_through(ref, unit, target, attack)


def _follow_through(ref: Referee, unit: Unit, target: Combatant, attack: Attack) -> None:
    shelf, id = ref.rules.techniques, attack.technique
    if shelf[id].area and not ref.field.duelling:
        harm.strike_the_area(ref, target)
    apply_all(ref, shelf[id].on_hit, Cause(name_of(shelf, id), f"techniques.{id}.on_hit", unit.id, target.id))


def _roll_on_the_table(ref: Referee, attack: Roll) -> None:
    name: Purpose = "mandate" if attack.outcome == "mandate" else "retribution"
    rows = getattr(ref.rules, name)
    face = roll_die(ref, Check(purpose=name, unit=attack.unit, about=attack.about, sides=(100,)))
    for _, id in sorted((row.up_to, id) for id, row in rows.items() if face <= row.up_to)[:1]:
        cause = Cause(name_of(rows, id), f"{name}.{id}.effects", attack.unit, attack.about)
        apply_all(ref, rows[id].effects, cause)


@step("strike-again")
def strike_again(ref: Referee, step: Step) -> None:
    """In a technique of several strikes, a hit widens the Critical window of the next."""
    assert isinstance(step.action, Attack)
    field, technique = ref.field, ref.rules.techniques[step.action.technique]
    if step.number >= technique.strikes or (field.duelling and field.duelling.bout_won):
        return
    unit, target = field.unit(step.unit), field.combatant(step.target)
    if not (unit.is_active and target.is_active):
        return
    try:
        check = attack_check(field, unit, target, step.action, technique.widens * (step.option == "hit"))
    except Refused:  # the last strike put the target out of reach
        return
    _strike(
        ref, replace(step, do="struck", number=step.number + 1, option=""), None if is_mob(target) else check
    )


ATTACK = Rule(attacks, quote_attack, perform)
