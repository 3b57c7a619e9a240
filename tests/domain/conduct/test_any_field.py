"""Conducts on random fields with random content: never refused, never stuck, and the log verifies."""

import os
import random
from contextlib import suppress
from typing import get_args

import pytest

from domain.errors import Rejected
from domain.log.table import conducts
from domain.words import Conduct
from tests.bench import conducts as mirrored
from tests.domain.test_random_play import FIELDS, check_the_log, play, with_random_content
from tests.support.random_play import EVENTS, anyone, seat_of, sometimes
from tests.support.table import act

CONDUCTS = get_args(Conduct)
SEEDS = range(int(os.environ.get("RANDOM_PLAY_SEEDS", 4)))


def give_a_conduct(table, rng):
    unit = rng.choice([table.turn or anyone(table, rng), anyone(table, rng)])
    conduct = rng.choice(CONDUCTS)
    places = [anyone(table, rng), *table.state.field.zones]
    more = sometimes(
        rng, 0.3, prefer=["weakest", "nearest", "squads", places[0]], guard=places, flee_at=[1, 2]
    )
    action = rng.choice(
        [
            act("policy", unit, policy={rng.choice(["conduct", "away"]): conduct, **more}),
            act("conduct", unit, conduct=conduct),
            act("plan", unit, then=conduct, alarms=[{"wounds_at_most": 2}]),
        ]
    )
    with suppress(Rejected):  # only this declaration may be refused, which the post shows
        table.declare(action, seat=seat_of(table, unit))
    table.declare(say="Go on")
    assert not conducts.next_up(table.state.field, table.state.table) or table.seen().clock.stalled


def unrefused(table, rng):
    try:
        give_a_conduct(table, rng)
    except Rejected as refusal:  # random play would pass over it
        pytest.fail(refusal.detail)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("content", ["stock", "random"])
def test_conducts_among_random_play(content, seed):
    table = (
        with_random_content(seed) if content == "random" else list(FIELDS.values())[seed % len(FIELDS)](seed)
    )

    play(table, random.Random(seed), 30, EVENTS | {unrefused: 25})

    check_the_log(table)


@pytest.mark.parametrize("begin", [mirrored.mirrored_battle, mirrored.mirrored_duel])
def test_a_conduct_beats_random_play(begin):
    assert sum(mirrored.wins(begin, "fierce", mirrored.at_random, seed) for seed in range(10)) >= 9
