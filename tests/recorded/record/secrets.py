"""Random events of secrets and conducts: whispers, secret and opposed checks, cues, and handing over."""

from typing import get_args

from domain.words import Attribute, Conduct
from tests.recorded.record.abilities import HABITS
from tests.support import random_content as drawn
from tests.support.cues import AMBUSH, HOLD, HORNS, PIT
from tests.support.random_play import anyone, seat_of, sometimes
from tests.support.table import GM, ONE, TWO, act, attack, move


def whisper(table, rng):
    table.declare(say="The ford is watched.", to=[rng.choice([ONE, TWO]).id], seat=rng.choice([GM, ONE]))


def check(table, rng):
    who = rng.choice(list(table.state.field.units))
    against = rng.choice([{"target_number": 11}] * 2 + [{"opposed_by": anyone(table, rng)}])
    more = sometimes(rng, 0.35, secret=[True], skill=["perception"])
    attribute = rng.choice([*get_args(Attribute), *["wisdom"] * 6])
    seat = rng.choice([GM, seat_of(table, who)])
    table.declare(act("check", who, attribute=attribute, **against, **more), seat=seat)


def _cue_ids(table):
    state = table.state
    return [each.cue.id for each in (*state.table.cues, *(secret.prepared for secret in state.secrets.cues))]


def set_cues(table, rng):
    cue = rng.choice([HOLD, PIT, HORNS, AMBUSH]) | sometimes(rng, 0.3, secret=[False], times=[2])
    table.declare(
        {"type": "cues", "cues": [cue], **sometimes(rng, 0.3, drop=[[id] for id in _cue_ids(table)])}
    )


def fire_a_cue(table, rng):
    if ids := _cue_ids(table):
        table.rule({"type": "cue", "cue": rng.choice(ids)})


def hand_over(table, rng):
    if unit := table.turn:
        conduct = rng.choice([*get_args(Conduct), "none"])
        table.declare(act("conduct", unit, conduct=conduct), seat=seat_of(table, unit))


def set_conduct(table, rng):
    unit = rng.choice(list(table.state.field.units))
    policy = sometimes(rng, 0.4, **HABITS, guard=[anyone(table, rng)])
    action = act("policy", unit, policy=policy, **sometimes(rng, 0.4, reset=[["conduct"], ["away", "fate"]]))
    table.declare(action, seat=seat_of(table, unit))


def plan_that_looks_around(table, rng):
    unit = rng.choice(list(table.state.field.units))
    steps = [attack(unit, "nearest"), attack(unit, "weakest"), move(unit, "core"), act("flee", unit)]
    more = sometimes(rng, 0.5, then=get_args(Conduct), alarms=[["wounded"], [{"round": 2}]])
    table.declare(act("plan", unit, breaths=[[rng.choice(steps)]], **more), seat=seat_of(table, unit))


EVENTS = {
    whisper: 1, check: 7, set_cues: 1.5, fire_a_cue: 1, hand_over: 2, set_conduct: 1, plan_that_looks_around: 1.5,
    drawn.rule_an_ability: 4,
}  # fmt: skip
