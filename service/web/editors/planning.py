"""A plan as a form."""

from collections.abc import Mapping
from typing import get_args

import msgspec
from msgspec.structs import replace

from domain.actions import Alarm, BreathAction, Breaths, Plan
from domain.errors import Malformed
from domain.messages import N_
from domain.reading import read
from domain.rules.cast import Policy
from domain.rules.ruleset import Ruleset
from domain.rules.when import When
from projections.describe.conducts import CONDUCTS, PREFERENCES
from projections.language.i18n import _
from projections.language.names import Names
from projections.language.vocabulary import word
from projections.state.state import PlanView
from projections.turn.offers import step_words
from service.web.forms import values
from service.web.forms.form import Data, Form, Options, packed
from service.web.forms.menus import Menu
from service.web.forms.parts import Part, part_for

BLANK_STEP = {"do": ""}
BLANK_BREATH = {"steps": [BLANK_STEP, BLANK_STEP]}
ALARMS = Part("alarms", N_("Stop and ask me if"), values=get_args(Alarm))
TESTS = Part("tests", N_("Or stop if"), kind="rows", within=(part_for(When, N_("Alarm")),))
# Those that a step has controls for.
STEP_TESTS = {"wounds_at_most", "wounds_at_least", "zone", "control", "target", "state"}
MOST_CHOICES = 80_000


def plan_in(form: Form) -> Data:
    """Blank steps are taken out of the form too, so that a refusal counts the steps as the page does."""
    drawn = [form.rows(f"{breath}.steps") for breath in form.rows("breaths")]
    kept = [[form.get(row) for row in rows if any(form.part(row).values())] for rows in drawn]
    form.put("breaths", [{"steps": steps} for steps in kept if steps] or [{"steps": [dict(BLANK_STEP)]}])
    breaths = []
    for b, breath in enumerate(form.rows("breaths") if any(kept) else ()):
        rows = form.rows(f"{breath}.steps")
        breaths.append([_step_in(form, row) for row in rows])
        form.origins[f"actions.0.breaths.{b}"] = f"{breath}.steps"
    words = form.ticked("alarms")
    for n, row in enumerate(form.rows("tests"), len(words)):
        form.origins[f"actions.0.alarms.{n}"] = row
        if not form.part(row):
            raise Malformed(row, "says nothing yet. Fill in one of its fields, or remove it.")
    alarms = [*words, *(values.typed_in(form, "tests", TESTS) or ())]
    return {
        "type": "plan",
        "breaths": breaths,
        "alarms": alarms,
        **form.stated("unit", "repeat", "fate", "then"),
    }


def version_of(plan: Data) -> Data:
    """What the form's record holds of a plan, which is edited as a whole."""
    try:
        whole = read(plan | {"unit": "any"}, Plan)
    except Malformed:  # declaring it will say why
        return {"plan": packed(plan)}
    in_order = replace(whole, alarms=tuple(sorted(whole.alarms, key=packed)))
    return {"plan": packed(in_order) if whole.breaths or whole.then else ""}


def standing_version(plan: PlanView | None) -> Data:
    if plan is None:
        return {"plan": ""}
    coming = Plan("any", _coming(plan), plan.repeat, plan.alarms, plan.fate, plan.then)
    return version_of(msgspec.to_builtins(coming))


def as_form(plan: PlanView | None, policy: Policy) -> Data:
    if plan is None:  # being asked about Fate would stop the plan
        return {
            "breaths": [BLANK_BREATH],
            "fate": "auto" if policy.fate == "ask" else "",
            "alarms": ["wounded"],
        }
    breaths = [{"steps": [_as_row(step) for step in steps]} for steps in _coming(plan)]
    return {
        "breaths": breaths or [BLANK_BREATH],
        "repeat": plan.repeat,
        "alarms": [each for each in plan.alarms if isinstance(each, str)],
        "tests": values.as_form(TESTS, [each for each in plan.alarms if isinstance(each, When)]),
        "fate": plan.fate,
        "then": plan.then,
    }


def menus_for(choices: Mapping[str, Options], foes: Options) -> dict[str, Menu]:
    """For the plan and the policies, from the field alone: the campaign's content is the GM's."""
    conducts = Menu([(id, word(id)) for id in CONDUCTS], {id: _(text) for id, text in CONDUCTS.items()})
    return {
        "role": Menu(choices["target"]),
        "zone": Menu(choices["zone"]),
        "conduct": conducts,
        "or none": Menu([("none", word("none")), *conducts], conducts.texts),
        "prefer": Menu([*((id, _(words)) for id, words in PREFERENCES.items()), *foes]),
        "guard": Menu([*choices["zone"], *(each for each in choices["target"] if each not in foes)]),
    }


def step_options(
    unit: str, possible: list[BreathAction], plan: PlanView | None, rules: Ruleset, name: Names
) -> Menu:
    """Those of the standing plan too, so that editing it loses none."""
    planned = [_plain(step) for steps in (plan.breaths if plan else ()) for step in steps]
    labels, texts = {}, dict[str, str]()
    for step in (*possible, *planned):
        labels[packed(step)], does = step_words(rules, unit, step, name)
        texts |= {packed(step): does} if does else {}
    return Menu(labels.items(), texts)


def is_too_long(plan: PlanView | None, choices: int) -> bool:
    """To be drawn as a form, in which each step repeats all the `choices`."""
    steps = sum(map(len, _coming(plan))) if plan else 0
    return steps * (steps + choices + 300) > MOST_CHOICES


def _coming(plan: PlanView) -> Breaths:
    return plan.breaths if plan.repeat else plan.breaths[plan.played :]


def _step_in(form: Form, row: str) -> Data:
    if not form.text(f"{row}.do"):
        raise Malformed(
            f"{row}.do", "has a condition, but nothing to do. Choose an action, or empty the rest."
        )
    step = form.document(f"{row}.do") | form.part(row)
    del step["do"]
    others = step.pop("fallback", None)
    if others and ("target" not in step or step.get("type") not in ("attack", "order", "use")):
        raise Malformed(f"{row}.fallback", "is only for a step that has a target to replace.")
    return step | ({"fallback": others} if others else {})


def _plain(step: BreathAction) -> BreathAction:
    """Without what its row has controls for."""
    tested = {
        name for name, value in msgspec.to_builtins(step.when or When()).items() if value not in (None, ())
    }
    step = replace(step, when=None if tested <= STEP_TESTS else step.when, overload=False)
    return replace(step, fallback=()) if hasattr(step, "fallback") else step


def _as_row(step: BreathAction) -> Data:
    plain = _plain(step)
    whole = msgspec.to_builtins(replace(step, when=None) if plain.when else step)
    return {"do": packed(plain)} | {key: whole.get(key) for key in ("when", "fallback", "overload")}
