"""Random play under a random choice of house readings, with fear, grazes and squads that act by themselves."""

import os
import random
from typing import get_args

import pytest

from domain.rules.rulebook import merged
from domain.words import Leaderless
from tests.domain.rules.test_readings import SCENES
from tests.domain.test_random_play import ASKS, check_the_log, play
from tests.support.table import ONE, battle, duel, elite, lord, mob, squad

CONTENT = {
    "maneuvers": {"frontal": {"kind": "stance", "ideal": ["far", "near"], "reach_penalty": 2}},
    "tactics": {"dig-in": {"kind": "stance", "effects": [{"type": "modifier", "stat": "defense", "by": 2}]}},
    "squads": {"minion_slots": 2},
    "guard": {"grazes_within": 2},
}


def with_random_readings(seed):
    rng, rules = random.Random(seed), CONTENT
    for path, (other, _, _) in SCENES.items():
        section, name = path.split(".")
        rules = merged(rules, {section: {name: other}}) if rng.random() < 0.5 else rules
    squads = {"leaderless": rng.choice(get_args(Leaderless)), "attacks_a_round": rng.randint(1, 2)}
    setup = {"house_rules": merged(rules, {"squads": squads}), "deadline_seconds": 60, "seed": seed}
    hana = lord("hana", fate=3, policy=ASKS, seat=ONE.id, maneuvers=["frontal", "energy-transfer"])
    oni = elite("oni", yoma=True, fear=13, defense=9, policy={"defend": "always"})
    if seed % 4 == 0:
        return duel(hana | {"late": True}, oni, bouts=3, before_lord=True, **setup)
    return battle(
        hana,
        lord("goro", traits=["wind-blade"], policy={"fate": "auto"}),
        oni,
        mob("rabble", 3, zone="core"),
        squad("guards", commander="hana", elite=True, tactics=["dig-in", "shield-wall-charge"]),
        squad("thieves", commander="hana", type="bandit-band", infiltrating=True),
        squad("drums", commander="hana", type="military-band", zone="ally-rear"),
        squad("strays", "enemy", reach="ranged", leaderless="fight"),
        squad("lost", "enemy", type="militia", zone="core"),
        map={"zones": [{"id": "enemy-front", "cap": 6}]},
        **setup,
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_READINGS_SEEDS", 4))))
def test_any_choice_of_readings_plays_and_verifies(seed):
    table = with_random_readings(seed)

    play(table, random.Random(seed), 80)

    check_the_log(table)
