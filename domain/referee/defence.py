"""Defense, the number to beat, and defence, the technique that cancels a hit."""

from domain.actions import Reserve
from domain.aggregates.field import Combatant, Field
from domain.aggregates.fight import Reserved, Unit
from domain.aggregates.marks import counting, has
from domain.aggregates.prompts import Step
from domain.aggregates.rolls import Check, Modifier, Roll
from domain.errors import NeverLegal, Refused, look_up
from domain.referee import adjusting
from domain.referee.checks import check_for, make_check, modifiers_from
from domain.referee.quotes import Quote, Rule, names
from domain.referee.referee import Referee, step
from domain.rules.content import Technique
from domain.rules.rulebook import name_of
from domain.words import Proficiency

PARRIED = "parried"


def defense_parts(field: Field, who: Combatant, pierce: int = 0, direct: int = 0) -> list[Modifier]:
    rules = field.rules.defense
    base = min(who.defense, rules.base)
    other = who.defense - base - who.armor
    parts = [Modifier("Defense", base, "defense.base")]
    if who.armor:
        parts.append(Modifier("Armor", who.armor))
    if other:
        parts.append(Modifier("Other bonuses", other))
    if who.marks:
        marks = counting(who.marks, "defense", field.zone_of(who).kind)
        other += sum(mark.by for mark in marks if mark.by > 0)
        parts += modifiers_from(marks)
        if has(who.marks, "defenseless"):
            parts.append(Modifier("Defenseless", rules.defenseless, "defense.defenseless"))
    if pierce and who.armor:
        parts.append(Modifier(f"Pierce {pierce}", -min(pierce, who.armor)))
    if direct:
        parts.append(Modifier(f"Direct {direct}", -min(direct, max(0, other))))
    if (short := rules.least - sum([part.value for part in parts])) > 0:
        parts.append(Modifier(f"Never below {rules.least}", short, "defense.least"))
    return parts


def defense_of(field: Field, who: Combatant) -> int:
    return sum([part.value for part in defense_parts(field, who)])


def techniques_of(field: Field, unit: Unit, kind: str) -> list[str]:
    """Everyone can strike and parry; the rest come with the sheet or the weapon."""
    rules = field.rules
    granted = rules.weapons[unit.weapon].techniques if unit.weapon else ()
    known = dict.fromkeys(("strike", "parry", *granted, *unit.techniques))
    return [id for id in known if rules.techniques[id].kind == kind]


def known_technique(field: Field, unit: Unit, id: str, kind: str) -> Technique:
    technique = look_up(field.rules.techniques, id, "technique", "technique")
    if id not in (known := techniques_of(field, unit, kind)):
        raise NeverLegal(
            "technique-unknown", f"{unit.name} has no {kind} technique '{id}', only: {names(known)}."
        )
    return technique


def proficiency_in(field: Field, unit: Unit, id: str) -> Proficiency:
    stated = unit.skills.get(id) or field.rules.techniques[id].proficiency or unit.proficiency
    return stated or field.rules.checks.default_proficiency


def own_bonus(field: Field, id: str) -> list[Modifier]:
    bonus = field.rules.techniques[id].bonus
    return [Modifier(name_of(field.rules.techniques, id), bonus, f"techniques.{id}.bonus")] if bonus else []


def quote_reserve(field: Field, unit: Unit, reserve: Reserve) -> Quote:
    known_technique(field, unit, reserve.technique, "defence")
    if unit.reserved:
        held = name_of(field.rules.techniques, unit.reserved)
        raise Refused(
            "already-reserved", f"{unit.name} already holds {held}; one reservation is held at a time."
        )
    return Quote("Reservation", field.rules.defense.reserve_cost)


def defence_check(field: Field, unit: Unit, id: str, attack: Roll) -> Check:
    return check_for(
        field,
        unit,
        "defence",
        field.rules.techniques[id].attribute,
        Modifier("The attack's total", attack.total),
        proficiency=proficiency_in(field, unit, id),
        extra=own_bonus(field, id),
        about=attack.unit,
        label=name_of(field.rules.techniques, id),
        stakes=("fumble",),
    )


def defences(field: Field, unit: Unit, attack: Roll, improvising: bool) -> list[str]:
    """The techniques that `unit` could try against `attack`, best first."""
    if not unit.is_active or unit.is_defenseless:
        return []
    able = [unit.reserved] if unit.reserved else []
    if not able and improvising and unit.takes_breaths and unit.energy >= field.rules.defense.improvise_cost:
        able = techniques_of(field, unit, "defence")
    checks = {id: defence_check(field, unit, id, attack) for id in able}
    reaching = [id for id, check in checks.items() if check.automatic or 20 + check.bonus >= attack.total]
    return sorted(reaching, key=lambda id: (checks[id].automatic, checks[id].bonus), reverse=True)


def offer_defence(ref: Referee, attack: Roll, then: Step) -> None:
    """Lets the target answer a hit. If it does so well, `then` gets the option PARRIED."""
    ref.then(then)
    target = ref.field.combatant(attack.about)
    policy = ref.table.policy_of(target.id).defend or ("always" if ref.field.duelling else "reserved")
    if not isinstance(target, Unit) or policy == "never":
        return
    if options := defences(ref.field, target, attack, improvising=policy != "reserved"):
        ref.then(Step("defend", target.id, other=attack, option=options[0]))
        if policy == "ask":
            ref.ask("defend", target.id, *options, "decline")


@step("defend")
def defend(ref: Referee, step: Step) -> None:
    unit, attack = ref.field.unit(step.unit), step.other
    assert attack is not None
    if step.option not in defences(ref.field, unit, attack, improvising=True):
        return
    if unit.reserved:
        ref.record(Reserved(unit.id, None))
    else:
        adjusting.change(ref, unit.id, "energy", -ref.rules.defense.improvise_cost, "an improvised defence")
    make_check(ref, defence_check(ref.field, unit, step.option, attack), Step("defended"))


@step("defended")
def defended(ref: Referee, step: Step) -> None:
    if step.rolled.succeeded:
        ref.pass_on(option=PARRIED)


RESERVE = Rule(
    lambda field, unit: (Reserve(unit.id, id) for id in techniques_of(field, unit, "defence")),
    quote_reserve,
    lambda ref, unit, reserve, _: ref.record(Reserved(unit.id, reserve.technique)),
)
