"""A plan as a form: every step that a unit might take in a breath to come, wherever it then stands."""

from collections.abc import Iterator
from contextlib import suppress
from typing import get_args

import msgspec
from msgspec.structs import replace

from domain import actions
from domain.actions import BreathAction
from domain.aggregates.field import Field
from domain.aggregates.fight import Unit
from domain.errors import Rejected
from domain.referee.breath import check_ever_legal
from domain.referee.defence import techniques_of
from domain.rules.content import Usable
from domain.words import Aim
from projections.state import PlanView
from projections.wording import Names, declared_text
from service.web.forms import Data, Form
from service.web.inputs import Options
from service.web.rendering import packed

BLANK_STEP = {"do": ""}
BLANK_BREATH = {"steps": [BLANK_STEP, BLANK_STEP]}


def plan_in(form: Form) -> Data:
    breaths = (
        [_step_in(form, row) for row in form.rows(f"{breath}.steps") if form.text(f"{row}.do")]
        for breath in form.rows("breaths")
    )
    stated = form.stated("unit", "repeat", "alarms", "fate")
    return {"type": "plan", "breaths": [steps for steps in breaths if steps], **stated}


def as_form(plan: PlanView | None) -> Data:
    if plan is None:
        return {"breaths": [BLANK_BREATH], "fate": "auto", "alarms": ["wounded"]}
    coming = plan.breaths if plan.repeat else plan.breaths[plan.played :]
    breaths = [{"steps": [_as_row(step) for step in steps]} for steps in coming]
    return {"breaths": breaths, "repeat": plan.repeat, "alarms": plan.alarms, "fate": plan.fate}


def step_options(field: Field, unit: Unit, plan: PlanView | None, name: Names) -> Options:
    """Those of the standing plan too, so that editing it loses none."""
    steps = [_plain(step) for steps in (plan.breaths if plan else ()) for step in steps]
    possible = []
    for step in _imaginable(field, unit):
        with suppress(Rejected):
            check_ever_legal(field, unit, step)
            possible.append(step)
    return list({packed(step): declared_text(step, name) for step in (*possible, *steps)}.items())


def _step_in(form: Form, row: str) -> Data:
    step = form.document(f"{row}.do") | form.part(row)
    del step["do"]
    if "target" not in step or step.get("type") not in ("attack", "order", "use"):
        step.pop("fallback", None)
    return step


def _plain(step: BreathAction) -> BreathAction:
    step = replace(step, when=None, overload=False)
    return replace(step, fallback=()) if hasattr(step, "fallback") else step


def _as_row(step: BreathAction) -> Data:
    whole = msgspec.to_builtins(step)
    return {"do": packed(_plain(step))} | {key: whole.get(key) for key in ("when", "fallback", "overload")}


def _imaginable(field: Field, unit: Unit) -> Iterator[BreathAction]:
    id, rules = unit.id, field.rules
    duel = field.duelling if field.arena_of(id) is field.duelling else None
    foes = [duel.rival_of(id).id] if duel else [who.id for who in field.standing() if who.side != unit.side]

    def targets(usable: Usable) -> list[str | None]:
        aimed = (
            usable.within is not None or usable.target_is or any(e.target == "target" for e in usable.effects)
        )
        return [*(foes if duel else (who.id for who in field.standing()))] if aimed else [None]

    aims = (None, *get_args(Aim)) if duel else (None,)
    for technique in techniques_of(field, unit, "attack"):
        yield from (actions.Attack(id, foe, technique, aim) for foe in foes for aim in aims)
    yield from (actions.Reserve(id, technique) for technique in techniques_of(field, unit, "defence"))
    yield from (actions.Move(id, zone) for zone in field.zones)
    yield from (actions.ForcedCharge(id), actions.HalfStep(id, "in"), actions.HalfStep(id, "out"))
    yield from (actions.Feint(id), actions.Threaten(id))
    for maneuver in unit.maneuvers:
        kind = actions.Stance if rules.maneuvers[maneuver].kind == "stance" else actions.Use
        yield from (kind(id, maneuver, target) for target in targets(rules.maneuvers[maneuver]))
    for squad in (each for each in field.squads.values() if id in (each.commander, each.id)):
        tactics = {
            each: rules.tactics[each] for each in squad.tactics if rules.tactics[each].kind != "aptitude"
        }
        for order in ("attack", "advance", "hold", *tactics):
            tactic = tactics.get(order)
            if order == "advance" or (tactic and tactic.charge):
                yield from (actions.Order(id, squad.id, order, to=zone) for zone in field.zones)
            else:
                attacks = order == "attack" or (tactic and tactic.attack)
                aimed: list[str | None] = [*foes] if attacks else targets(tactic) if tactic else [None]
                yield from (actions.Order(id, squad.id, order, target=target) for target in aimed)
        if any(tactic.attack and tactic.attack.may_shake for tactic in tactics.values()):
            yield from (actions.Order(id, squad.id, "attack", target=foe, inflict="cohesion") for foe in foes)
    yield from (actions.EndBreath(id), actions.Pass(id))
