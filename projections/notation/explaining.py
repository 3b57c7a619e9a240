"""How a line was read, in full and with people's names, so that a slip is seen before it is sent."""

from collections.abc import Iterable, Iterator

from domain import actions
from domain.actions import Action, BreathAction, FreeCheck, Plan
from domain.log.state.encounter import Encounter
from domain.messages import N_
from domain.rules.rulebook import name_of
from domain.rules.when import When
from domain.words import titled
from projections.describe.phrases import Phrases
from projections.describe.wording import Names, declared_text, deed_text, sentences, signed
from projections.language.i18n import _, named
from projections.language.names import one_line
from projections.language.vocabulary import listed, word
from projections.view import View
from projections.waits.prompts import prompts_view

DEED = N_("%(name)s: %(deed)s.")
FALLS_BACK = N_("If that target is out, it falls back on %(names)s.")
CONDITION = N_("The condition is that %(test)s.")
WITHDRAWN = N_("The plan of %(name)s is withdrawn.")
PLAN = N_("This is a secret plan for %(name)s.")
PLANNED = N_("Breath %(number)s · %(step)s")
THEN = N_("When its breaths run out, a %(conduct)s conduct plays on.")
ALARM = N_("It pauses if %(test)s.")
CHECK = N_("%(name)s checks %(attribute)s.")
ANSWER = N_("%(question)s The answer is “%(answer)s”.")
TAKEN_BACK = N_("No conduct plays %(name)s any more this round.")
RESUMED = N_("The plan or conduct of %(name)s goes on.")
UNDO_AFRESH = N_("Play goes back to just after entry %(seq)s, with fresh dice.")
UNDO = N_("Play goes back to just after entry %(seq)s.")
DISPUTE = N_("Roll %(roll)s is disputed: %(reason)s")
EXIT_CHECK = N_("It leaves the Core with a check.")
OVERLOAD = N_("It may Overload.")
REPEATS = N_("It repeats.")
HANDED_OVER = N_("A %(conduct)s conduct plays %(name)s for the rest of this round.")
ALARMS = {
    "wounded": N_("It pauses if %(name)s is wounded."),
    "squad-routed": N_("It pauses if a squad routs."),
    "ally-down": N_("It pauses if an ally falls."),
}
FATE = {
    "ask": N_("It asks before Fate is used."),
    "auto": N_("It uses Fate without asking."),
    "never": N_("It never uses Fate."),
}


class LineView(View):
    actions: tuple[Action, ...]
    steps: list[str]  # one for each action, and several for a plan


def explained(declared: Iterable[Action], state: Encounter, name: Names) -> list[str]:
    explainer = Explainer(state, name)
    return [line for action in declared for line in explainer.lines(action)]


class Explainer:
    def __init__(self, state: Encounter, name: Names) -> None:
        self._state, self._name, self._rules = state, name, state.field.rules

    def lines(self, action: Action) -> Iterable[str]:
        if isinstance(action, Plan):
            return self._plan(action)
        if isinstance(action, BreathAction):
            return [self._deed(action)]
        return [sentences(*self._check(action)) if isinstance(action, FreeCheck) else self._business(action)]

    def _deed(self, step: BreathAction) -> str:
        name = self._name
        said = [_(DEED, name=name(step.unit), deed=self._text(step))]
        if fallback := getattr(step, "fallback", ()):
            names = listed([*map(name, fallback[:3]), "…" * (len(fallback) > 3)])
            said.append(_(FALLS_BACK, names=names))
        if getattr(step, "exit", None) == "check":
            said.append(_(EXIT_CHECK))
        if step.overload:
            said.append(_(OVERLOAD))
        if step.when:
            said.append(_(CONDITION, test=self._test(step.when, step.unit)))
        return sentences(*said)

    def _test(self, when: When, unit: str) -> str:
        return Phrases(self._rules, self._name(unit), self._name).test(when)

    def _text(self, step: BreathAction) -> str:
        for field, shelf in (("technique", "techniques"), ("maneuver", "maneuvers"), ("order", "tactics")):
            if (id := getattr(step, field, "")) in (items := getattr(self._rules, shelf)):
                return deed_text(step, name_of(items, id), self._name)
        return declared_text(step, self._name)

    def _plan(self, plan: Plan) -> Iterator[str]:
        name = self._name(plan.unit)
        if not (plan.breaths or plan.then):
            yield _(WITHDRAWN, name=name)
            return
        yield _(PLAN, name=name)
        for number, breath in enumerate(plan.breaths or (), 1):
            for step in breath:
                yield _(PLANNED, number=number, step=self._deed(step))
        if plan.repeat:
            yield _(REPEATS)
        if plan.then:
            yield _(THEN, conduct=word(plan.then).lower())
        for alarm in plan.alarms:
            if isinstance(alarm, When):
                yield _(ALARM, test=self._test(alarm, plan.unit))
            else:
                yield _(ALARMS[alarm], name=name)
        if plan.fate:
            yield _(FATE[plan.fate])

    def _check(self, check: FreeCheck) -> Iterator[str]:
        yield _(CHECK, name=self._name(check.unit), attribute=word(check.attribute))
        details = {
            N_("It is for “%(value)s”."): check.label and one_line(check.label),
            N_("The number to reach is %(value)s."): check.target_number,
            N_("It uses %(value)s."): check.skill and named(titled(check.skill), "content"),
            N_("The proficiency is %(value)s."): check.proficiency and word(check.proficiency).lower(),
            N_("The modifier is %(value)s."): signed(check.modifier) if check.modifier else None,
            N_("It is opposed by %(value)s."): check.opposed_by and self._name(check.opposed_by),
            N_("The opponent checks %(value)s."): check.their_attribute and word(check.their_attribute),
            N_("The opponent uses %(value)s."): check.their_skill
            and named(titled(check.their_skill), "content"),
            N_("It is secret."): check.secret or None,
        }
        yield from (_(text, value=value) for text, value in details.items() if value is not None)

    def _business(self, action: Action) -> str:
        name = self._name
        match action:
            case actions.Answer():
                asked = next(each for each in prompts_view(self._state, name) if each.id == action.prompt)
                label = next(each.label for each in asked.options if each.id == action.option)
                return _(ANSWER, question=asked.text, answer=label)
            case actions.HandOver(conduct="none"):
                return _(TAKEN_BACK, name=name(action.unit))
            case actions.HandOver():
                return _(HANDED_OVER, conduct=word(action.conduct).lower(), name=name(action.unit))
            case actions.ResumePlan():
                return _(RESUMED, name=name(action.unit))
            case actions.Rollback(dice="fresh"):
                return _(UNDO_AFRESH, seq=action.to)
            case actions.Rollback():
                return _(UNDO, seq=action.to)
            case actions.Dispute():
                return _(DISPUTE, roll=action.roll, reason=one_line(action.reason))
        return declared_text(action, name)
