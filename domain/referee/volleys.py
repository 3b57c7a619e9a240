"""A squad's attack: one roll gives both the hit and its strength."""

from msgspec.structs import replace

from domain.actions import Order
from domain.aggregates.field import Combatant, Field
from domain.aggregates.marks import has
from domain.aggregates.prompts import Step
from domain.aggregates.rolls import Check, Modifier, Roll
from domain.aggregates.squad import Obeyed, Squad
from domain.errors import NeverLegal, Refused
from domain.referee import defence, harm, marking, reach
from domain.referee.checks import check_for, make_check
from domain.referee.effects import Cause, apply_all
from domain.referee.quotes import enemy_of
from domain.referee.referee import Referee, step
from domain.rules.content import SquadAttack
from domain.rules.rulebook import name_of
from domain.rules.ruleset import Strength

PLAIN = SquadAttack()


def kata_for(field: Field, squad: Squad, order: str) -> str | None:
    """A squad with an attack Kata attacks with that, where it can."""
    for id in squad.tactics if order == "attack" else (order,):
        attack = field.rules.tactics[id].attack
        if attack and (attack.only_while is None or has(squad.marks, attack.only_while)):
            return id
        if attack and id == order:
            name = name_of(field.rules.tactics, id)
            raise Refused("tactic-unready", f"{name} works only while {squad.name} is {attack.only_while}.")
    return None


def volley_checks(field: Field, squad: Squad, order: Order) -> tuple[Check, ...]:
    if order.target is None:
        raise NeverLegal("target-needed", "An attack order needs a target.")
    target, kata = enemy_of(field, squad, order.target), kata_for(field, squad, order.order)
    attack = _attack_of(field, kata)
    if "attack" in squad.used:
        raise Refused("once-a-round", f"{squad.name} has attacked already; a squad attacks once a round.")
    if squad.reach == "ranged" and is_cut_off(field, squad):
        raise Refused(
            "rear-cut-off", f"The round began with an enemy in the Rear: {squad.name} gives no volley."
        )
    if order.inflict == "cohesion" and not (
        attack.may_shake and isinstance(target, Squad) and target.grade == "veteran"
    ):
        raise Refused(
            "cannot-shake", "Only a Tactic that says so takes Cohesion, and only from a Veteran squad."
        )
    reach.must_reach(field, squad, target, squad.reach)
    if target.grade == "mob":
        return ()
    label = name_of(field.rules.tactics, kata) if kata else "Volley" if squad.reach == "ranged" else "Attack"
    extra = [Modifier(label, attack.bonus, f"tactics.{kata}.attack.bonus")] if attack.bonus else []
    extra += reach.cover(field, squad, target) if squad.reach == "ranged" else []
    exposed = has(target.marks, "exposed") and target.zone == squad.zone
    basis = defence.defense_parts(field, target)
    return (
        check_for(
            field, squad, "attack", None, *basis, extra=extra, about=target.id, label=label, automatic=exposed
        ),
    )


def is_cut_off(field: Field, who: Combatant) -> bool:
    zone = field.zone_of(who)
    return zone.side == who.side and has(zone.marks, "cut-off")


def loose(ref: Referee, squad: Squad, order: Order, checks: tuple[Check, ...]) -> None:
    kata = kata_for(ref.field, squad, order.order)
    ref.record(Obeyed("attack"), squad)
    marking.spend_on_attack(ref, squad, order.target or "")
    then = Step("volley-struck", squad.id, replace(order, order=kata or "attack"), order.target or "")
    if checks:
        make_check(ref, checks[0], then)
    else:
        ref.then(replace(then, do="volley-land"))


@step("volley-struck")
def volley_struck(ref: Referee, step: Step) -> None:
    if step.rolled.succeeded:
        defence.offer_defence(ref, step.rolled, replace(step, do="volley-land"))
    else:
        ref.then(replace(step, do="volley-land"))


@step("volley-land")
def volley_land(ref: Referee, step: Step) -> None:
    assert isinstance(step.action, Order)
    squad, target, roll = ref.field.squads[step.unit], ref.field.combatant(step.target), step.roll
    kata = None if step.action.order == "attack" else step.action.order
    attack = _attack_of(ref.field, kata)
    cause = Cause(roll.label if roll else "an attack", f"tactics.{kata}.effects", squad.id, target.id)
    if roll is None or (roll.succeeded and step.option != defence.PARRIED):
        if step.action.inflict == "cohesion":
            harm.change_cohesion(ref, target.id, -ref.rules.strength.shake, cause.label)
        else:
            harm.harm(
                ref, target.id, _strength(ref.rules.strength, attack, target, roll), cause.label, by=squad
            )
        if roll and roll.outcome == "mandate" and target.grade == "minion":
            harm.change_cohesion(ref, target.id, -ref.rules.strength.mandate_cohesion, "a Heavenly Mandate")
        if attack.area:
            harm.strike_the_area(ref, target)
        apply_all(ref, attack.on_hit, cause._replace(rule=f"tactics.{kata}.attack.on_hit"))
    elif not roll.succeeded and squad.reach == "ranged":
        reach.risk_friendly_fire(ref, squad, target, 1)
    if kata:
        apply_all(ref, ref.rules.tactics[kata].effects, cause)


def _attack_of(field: Field, kata: str | None) -> SquadAttack:
    return (field.rules.tactics[kata].attack if kata else None) or PLAIN


def _strength(rules: Strength, attack: SquadAttack, target: Combatant, roll: Roll | None) -> int:
    if roll is None:  # a Mob loses a head without a roll
        return 1
    steps = (True, roll.total >= rules.strong_total, roll.total >= rules.mighty_total, roll.is_critical)
    column = 4 if roll.outcome == "mandate" else max(n for n, reached in enumerate(steps) if reached)
    if target.grade == "minion":
        return min(rules.minions[column], attack.most_minions or rules.minions[column])
    return min(rules.wounds[column], attack.most_wounds or rules.wounds[column])
