"""An attack with a technique: the roll and Fate, the defence, Wounds, the d100."""

from contextlib import suppress

from msgspec.structs import replace

from domain.actions import Attack
from domain.aggregates.field import Combatant, Field
from domain.aggregates.fight import Unit
from domain.aggregates.prompts import Cause, Step
from domain.aggregates.rolls import Check, Modifier, Purpose, Roll
from domain.aggregates.squad import Squad
from domain.errors import Refused
from domain.messages import message
from domain.referee.combat import defence, guard, reach
from domain.referee.combat.attack_quotes import (
    attack_check,
    attacks,
    damage,
    is_mob,
    least_for_attack,
    quote_attack,
    reach_of,
    using_of,
)
from domain.referee.effects import harm, prices
from domain.referee.effects.effects import PARRIED, apply_all
from domain.referee.engine import marking
from domain.referee.engine.checks import make_check, roll_die
from domain.referee.engine.quotes import Quote, Rule, enemy_of
from domain.referee.engine.referee import Referee, step
from domain.referee.sheets.modifiers import bears
from domain.referee.sheets.when import cast
from domain.rules.effects import FreeAttack
from domain.rules.rulebook import title_of


def perform(ref: Referee, unit: Combatant, attack: Attack, quote: Quote) -> None:
    _strike(ref, Step("struck", unit.id, attack, attack.target, 1), quote.checks[0] if quote.checks else None)


@step("attack")
def free_attack(ref: Referee, step: Step) -> None:
    """It costs no Energy, but must be in reach, and pays the technique's other prices."""
    effect = step.effect(FreeAttack)
    field = ref.field
    unit, target = cast(field, effect.by, step.why), field.holder(step.target)
    if not (isinstance(unit, Unit | Squad) and isinstance(target, Unit | Squad)) or unit.id == target.id:
        return
    unit = field.combatant(unit.id)
    if not (unit.is_active and target.is_active and ref.may_work()) or bears(field, unit, "stunned"):
        return
    id = defence.plain_strike(field, unit) if effect.technique == "strike" else effect.technique
    technique = replace(ref.rules.techniques[id], windup=1)
    rule, name = f"techniques.{id}", title_of(ref.rules.techniques, id)
    attack = Attack(unit.id, target.id, id)
    then = Step("struck", unit.id, attack, target.id, 1, effects=(effect,), cause=step.cause)
    with suppress(Refused):
        if target.side != unit.side:
            enemy_of(field, unit, target.id)
        prices.priced(field, unit, technique, rule, target.id, Quote(name, 0))
        check = _check_again(field, then)
        prices.pay(ref, unit, technique, rule, name)
        _strike(ref, then, check)


def _check_again(field: Field, step: Step) -> Check | None:
    """As things now stand. After a hit, the Critical window of the next strike is wider."""
    attack, unit, target = step.doing(Attack), field.combatant(step.unit), field.combatant(step.target)
    if not (unit.is_active and target.is_active) or bears(field, unit, "stunned"):
        raise Refused("target-out", "One of the two is out of the fight.")
    if field.duelling and not {unit.id, target.id} <= field.fight.units.keys():
        raise Refused("not-in-duel", "The battle waits.")
    bonus = [
        Modifier.of(step.why.label, each.bonus, step.why.rule)
        for each in step.effects
        if isinstance(each, FreeAttack) and each.bonus
    ]
    widened = field.rules.techniques[attack.technique].widens * (step.option == "hit")
    check = attack_check(field, unit, target, attack, widened, bonus)
    return None if is_mob(target) else check


def _strike(ref: Referee, then: Step, check: Check | None) -> None:
    if not announce(ref, replace(then, do="aim"), _using_in(ref.field, then)):
        swing(ref, then, check, "land")


def _using_in(field: Field, step: Step) -> tuple[str, ...]:
    return using_of(field, field.combatant(step.unit), step.doing(Attack).technique)


def announce(ref: Referee, aim: Step, using: tuple[str, ...]) -> bool:
    """Whether triggers may come before the roll. If so, `aim` follows them."""
    if listens := ref.listens("attacks", "aimed-at"):
        ref.occur("attacks", ref.field.combatant(aim.unit), aim.target, using)
        ref.occur("aimed-at", ref.field.combatant(aim.target), aim.unit, using)
        ref.then(aim)
    return listens


@step("aim")
def aim(ref: Referee, step: Step) -> None:
    if step.option == PARRIED:
        ref.then(replace(step, do="strike-again", option=""))
        return
    with suppress(Refused):
        swing(ref, replace(step, do="struck"), _check_again(ref.field, step), "land")


def swing(ref: Referee, then: Step, check: Check | None, landing: str) -> None:
    then = replace(then, option="")
    marking.spend_on_attack(ref, ref.field.combatant(then.unit), then.target)
    if check:
        make_check(ref, check, then)
    else:  # a Mob is hit without a roll
        ref.then(replace(then, do=landing))


@step("struck")
def struck(ref: Referee, step: Step) -> None:
    defence.offer_defence(ref, replace(step, do="land"), _using_in(ref.field, step))


def is_answered(ref: Referee, step: Step, using: tuple[str, ...]) -> bool:
    """Whether the one who is hit may have triggers to answer with first. If so, `step` is taken again."""
    if answered := not step.announced and ref.listens("is-hit"):
        ref.occur("is-hit", ref.field.combatant(step.target), step.unit, using)
        ref.then(replace(step, announced=True))
    return answered


def tell_of(ref: Referee, step: Step, lands: bool, using: tuple[str, ...]) -> None:
    unit = ref.field.combatant(step.unit)
    ref.occur("hit" if lands else "miss", unit, step.target, using)
    if lands and "critical" in using:
        ref.occur("critical", unit, step.target, using)


@step("land")
def land(ref: Referee, step: Step) -> None:
    field, roll, duel = ref.field, step.roll, ref.field.duelling
    unit, target = field.combatant(step.unit), field.combatant(step.target)
    lands = (roll is None or roll.succeeded) and step.option != PARRIED
    id = step.doing(Attack).technique
    using = (*using_of(field, unit, id), *["critical"] * bool(roll and roll.is_critical))
    if lands and is_answered(ref, step, using):
        return
    if lands:
        _hit(ref, unit, target, step, using)
    elif roll and not roll.succeeded and duel:
        guard.graze(ref, field.rules.techniques[id], roll)
    elif roll and not roll.succeeded and reach_of(field, unit, id) == "ranged":
        if field.rules.techniques[id].wounds or not field.edition.attacks_may_be_harmless:
            reach.risk_friendly_fire(ref, unit, target, ref.rules.attack.stray_wounds)
    tell_of(ref, step, lands, using)
    if roll:
        follow_with_d100(ref, roll, lands)
    if duel and guard.is_broken(duel, target.id) and ref.field.unit(target.id).is_active:
        if lands or ref.rules.guard.miss_ends_opening:
            guard.recover(ref, duel, target.id)
    hit = "hit" if lands and roll else ""
    ref.then(replace(step, do="strike-again", roll=None, option=hit, announced=False, reduced=0))


def _hit(ref: Referee, unit: Combatant, target: Combatant, step: Step, using: tuple[str, ...]) -> None:
    attack, roll, duel = step.doing(Attack), step.roll, ref.field.duelling
    technique, rule = ref.rules.techniques[attack.technique], f"techniques.{attack.technique}.on_hit"
    wounds = damage(ref.field, target, technique, bool(roll and roll.is_critical))
    if attack.aim and guard.is_broken(duel, target.id):
        wounds += ref.rules.aims[attack.aim].wounds_on_broken_guard
    harm.harm(ref, target.id, wounds, roll.label if roll else message("an attack"), unit, using, step.reduced)
    if duel and roll:
        guard.take_hit(ref, duel, roll, attack.aim)
    if technique.area and not ref.field.duelling:
        harm.strike_the_area(ref, target)
    name = title_of(ref.rules.techniques, attack.technique)
    apply_all(ref, technique.on_hit, Cause(name, rule, unit.id, target.id, using=using))


def follow_with_d100(ref: Referee, roll: Roll, lands: bool) -> None:
    rules = ref.rules.attack
    is_mandate = roll.outcome == "mandate" and (lands or rules.parried_mandate_rolls_d100)
    if (is_mandate or roll.outcome == "retribution") and (
        rules.squads_roll_d100 or roll.unit not in ref.field.squads
    ):
        _roll_on_the_table(ref, roll)


def _roll_on_the_table(ref: Referee, attack: Roll) -> None:
    name: Purpose = "mandate" if attack.outcome == "mandate" else "retribution"
    rows = getattr(ref.rules, name)
    face = roll_die(ref, Check(purpose=name, unit=attack.unit, about=attack.about, sides=(100,)))
    for _, id in sorted((row.up_to, id) for id, row in rows.items() if face <= row.up_to)[:1]:
        cause = Cause(title_of(rows, id), f"{name}.{id}.effects", attack.unit, attack.about)
        apply_all(ref, rows[id].effects, cause)


@step("strike-again")
def strike_again(ref: Referee, step: Step) -> None:
    field, technique = ref.field, ref.rules.techniques[step.doing(Attack).technique]
    if step.number >= technique.strikes or ref.is_spent or (field.duelling and field.duelling.bout_won):
        return
    try:
        check = _check_again(field, step)
    except Refused:  # the last strike put the target down, or out of reach
        return
    _strike(ref, replace(step, do="struck", number=step.number + 1), check)


ATTACK = Rule(attacks, quote_attack, perform, least_for_attack)
