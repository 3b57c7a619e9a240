"""The one way of every check: gather labelled modifiers, draw, offer Fate, settle, go on."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import asdict, replace

from domain.actions import Deed, FreeCheck
from domain.aggregates.field import Combatant, Field
from domain.aggregates.fight import Acted, Adjusted, Rolled, Settled, Unit
from domain.aggregates.marks import Mark, counting
from domain.aggregates.prompts import Step
from domain.aggregates.rolls import Check, Modifier, Purpose, Roll
from domain.errors import Refused
from domain.referee import fate
from domain.referee.marking import leave_defenseless
from domain.referee.referee import Referee, step
from domain.words import Attribute, Proficiency

COMBAT: tuple[Purpose, ...] = (
    "attack", "defence", "breakthrough", "core_entry", "core_exit", "forced_charge", "overload", "feint",
)  # fmt: skip
STAT_OF = {"defence": "parry", "half_step": "footwork"}


def modifiers_from(marks: Iterable[Mark]) -> list[Modifier]:
    return [Modifier(mark.label, mark.by, mark.rule) for mark in marks]


def check_for(
    field: Field,
    who: Combatant,
    purpose: Purpose,
    attribute: Attribute | None,
    *basis: Modifier,
    proficiency: Proficiency | None = None,
    extra: Iterable[Modifier] = (),
    **details: Any,
) -> Check:
    """2d10 + attribute + proficiency + modifiers, against the sum of `basis`. Squads have no attributes."""
    rules = field.rules.checks
    modifiers = []
    if attribute and isinstance(who, Unit):
        modifiers.append(Modifier(attribute.title(), getattr(who.attributes, attribute)))
    if proficiency and proficiency != "saint" and (skill := getattr(rules, proficiency)):
        modifiers.append(Modifier(proficiency.title(), skill, f"checks.{proficiency}"))
    modifiers += extra
    if who.marks:
        where, against = field.zone_of(who).kind, details.get("about")
        for stat in (attribute or "", STAT_OF.get(purpose, purpose)):
            modifiers += modifiers_from(counting(who.marks, stat, where, against))
    if (excess := sum([modifier.value for modifier in modifiers]) - rules.modifier_cap) > 0:
        modifiers.append(Modifier(f"Capped at +{rules.modifier_cap}", -excess, "checks.modifier_cap"))
    if proficiency == "saint":
        details["automatic"] = True
    target = sum([part.value for part in basis]) if basis else None
    return Check(
        purpose=purpose, unit=who.id, modifiers=tuple(modifiers), target=target, basis=basis, **details
    )


def better_of(unit: Unit, first: Attribute, second: Attribute) -> Attribute:
    return second if getattr(unit.attributes, second) > getattr(unit.attributes, first) else first


def draw(ref: Referee, check: Check) -> Roll:
    faces, source, kept_from, drawn = ref.dice.throw(check, ref.field)
    ref.rolls += 1
    return Roll(
        **asdict(check),
        id=f"{ref.seq}.{ref.rolls}",
        round=ref.field.fight.round,
        dice=faces,
        final_dice=faces,
        source=source,
        kept_from=kept_from,
        drawn=drawn,
        total=sum(faces) + check.bonus,
        outcome="pending",
    )


def roll_die(ref: Referee, check: Check) -> int:
    """A single die, which Fate cannot touch."""
    roll = draw(ref, check)
    ref.record(Rolled(fate.settled(roll, fate.DECLINE)))
    return roll.total


def make_check(ref: Referee, check: Check, then: Step) -> None:
    """Rolls `check`, and hands the settled roll to `then`."""
    ref.then(then)
    roll = draw(ref, check)
    options = fate.options_for(ref, roll)
    if options == (fate.DECLINE,):
        _conclude(ref, fate.settled(roll, fate.DECLINE), Rolled)
    else:
        ref.record(Rolled(roll))
        offer_fate(ref, roll, options)


def offer_fate(ref: Referee, roll: Roll, options: tuple[str, ...]) -> None:
    ref.then(Step("fate", roll.unit, roll=roll, option=options[0]))
    if len(options) > 1:
        # A free check holds up nobody, unless a breath waits behind it.
        breath_waits = any(isinstance(act.action, Deed) for act in ref.acts) and not ref.field.hold
        ref.ask("fate", roll.unit, *options, holds=roll.purpose != "check" or breath_waits)


@step("fate")
def intervene(ref: Referee, step: Step) -> None:
    if step.option != fate.DECLINE:
        left = ref.field.unit(step.unit).fate_uses
        ref.record(Adjusted(step.unit, "fate_uses", -1, left - 1, "Fate Intervention"))
    _conclude(ref, fate.settled(step.rolled, step.option), Settled)


def _conclude(ref: Referee, roll: Roll, fact: type[Rolled | Settled]) -> None:
    ref.record(fact(roll))
    if roll.is_fumble and roll.purpose in COMBAT and roll.unit not in ref.field.squads:
        leave_defenseless(ref, ref.field.unit(roll.unit))
    ref.pass_on(roll=roll)


def free_check(ref: Referee, action: FreeCheck) -> None:
    who = ref.field.find(action.unit, "unit")
    cost = ref.rules.checks.free_check_cost
    if any(prompt.unit == who.id and not prompt.holds for prompt in ref.field.prompts):
        raise Refused("prompt-open", f"{who.name} must first answer the Fate prompt of the last free check.")
    if cost and isinstance(who, Unit):
        if who.energy < cost:
            raise Refused("not-enough-energy", f"{who.name} has {who.energy} Energy; a check costs {cost}.")
        ref.record(Acted(who.id, action, "Check", cost))
    check = check_for(
        ref.field,
        who,
        "check",
        action.attribute,
        Modifier("As declared", action.target_number),
        proficiency=action.proficiency,
        extra=[Modifier("As declared", action.modifier)] if action.modifier else [],
        about=action.attribute,
    )
    make_check(ref, replace(check, label=action.label or ""), Step("done"))


@step("done")
def done(ref: Referee, step: Step) -> None:
    """Ends a check, or takes an answer, from which nothing further follows."""
