"""Every step that a unit might take in a breath to come, wherever it then stands."""

from collections.abc import Iterator
from contextlib import suppress
from typing import get_args

from domain import actions
from domain.actions import BreathAction
from domain.aggregates.field import Field
from domain.aggregates.fight import Unit
from domain.aggregates.squad import Squad
from domain.errors import Rejected
from domain.referee.breath import check_ever_legal
from domain.referee.combat.defence import techniques_of
from domain.referee.combat.maneuvers import maneuvers_of, needs_target
from domain.referee.combat.ranking import RANKINGS, as_aimed
from domain.referee.squad.orders import DROP_STANCE
from domain.referee.squad.overall_command import squads_under
from domain.rules.content import Usable
from domain.words import Aim, Mode
from projections.turn.offers import some_of

MOST_STEPS = 600


def plannable(field: Field, unit: Unit, about: str | None = None) -> list[BreathAction]:
    def possible(step: BreathAction) -> BreathAction | None:
        if step.unit == unit.id or not isinstance(step, actions.EndBreath | actions.Pass):
            with suppress(Rejected):
                check_ever_legal(field, field.unit(step.unit), as_aimed(field, step, {}) or step)
                return step
        return None

    controlled = (each for each in field.units.values() if each.controller == unit.id and each.is_active)
    steps = (step for actor in (unit, *controlled) for step in _imaginable(field, actor))
    return some_of(steps, possible, about, MOST_STEPS)[0]


def _imaginable(field: Field, unit: Unit) -> Iterator[BreathAction]:
    id, rules = unit.id, field.rules
    duel = field.duelling if field.arena_of(id) is field.duelling else None
    foes = [duel.rival_of(id).id] if duel else [who.id for who in field.standing() if who.side != unit.side]

    ranks = [] if duel or not field.edition.plans_look_around else [*RANKINGS]
    others = [] if duel else [who for who in field.standing() if who.id != id]
    foes = [*ranks[:3], *foes]
    places = [*field.zones, *ranks[:1]]

    def targets(usable: Usable) -> list[str | None]:
        everyone = foes if duel else [*ranks, *(who.id for who in field.standing())]
        return [*everyone] if needs_target(usable, field.edition) else [None]

    aims = (None, *get_args(Aim)) if duel else (None,)
    for technique in techniques_of(field, unit, "attack"):
        yield from (actions.Attack(id, foe, technique, aim) for foe in foes for aim in aims)
    yield from (actions.Reserve(id, technique) for technique in techniques_of(field, unit, "defence"))
    yield from (actions.Move(id, zone) for zone in places)
    yield from (actions.ForcedCharge(id), actions.HalfStep(id, "in"), actions.HalfStep(id, "out"))
    yield from (actions.Feint(id), actions.Threaten(id))
    for maneuver in (id for kind in ("kata", "stance") for id in maneuvers_of(field, unit, kind)):
        kind = actions.Stance if rules.maneuvers[maneuver].kind == "stance" else actions.Use
        yield from (kind(id, maneuver, target) for target in targets(rules.maneuvers[maneuver]))
    for squad in (each for each in field.squads.values() if id in (each.commander, each.id)):
        tactics = {
            each: rules.tactics[each] for each in squad.tactics if rules.tactics[each].kind != "aptitude"
        }
        for order in ("attack", "advance", "hold", *tactics):
            tactic = tactics.get(order)
            if order == "advance" or (tactic and tactic.charge):
                yield from (actions.Order(id, squad.id, order, to=zone) for zone in places)
            else:
                attacks = order == "attack" or (tactic and tactic.attack)
                aimed: list[str | None] = [*foes] if attacks else targets(tactic) if tactic else [None]
                yield from (actions.Order(id, squad.id, order, target=target) for target in aimed)
        if any(tactic.attack and tactic.attack.may_shake for tactic in tactics.values()):
            yield from (actions.Order(id, squad.id, "attack", target=foe, inflict="cohesion") for foe in foes)
        if any(tactic.kind == "stance" for tactic in tactics.values()):
            yield actions.Order(id, squad.id, DROP_STANCE)
    if field.edition.orders_are_complete and len(squads_under(field, unit)) > 1:
        yield actions.OverallCommand(id, "hold")
        yield from (actions.OverallCommand(id, "advance", to=zone) for zone in field.zones)
        yield from (actions.OverallCommand(id, "attack", target=foe) for foe in foes)
    for who in others:
        if isinstance(who, Squad) and who.side == unit.side and who.commander != id:
            yield actions.TakeCommand(id, who.id)
        elif who.side != unit.side and who.grade in ("lord", "elite"):
            yield from (actions.Challenge(id, who.id, mode) for mode in get_args(Mode))
    yield from (actions.Yield(id), actions.EndBreath(id), actions.Pass(id))
