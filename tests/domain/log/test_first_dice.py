"""Entry 1 brings the dice chain, so whatever the opening rolls is rolled in entry 2."""

import pytest

from tests.support.exports import assert_sound
from tests.support.table import adjust, battle, duel, elite, lord, squad

DOWN = {"type": "status", "target": "hana", "status": "down"}


def at_once(*effects):
    return [{"id": "first", "event": "round", "effects": effects}]


OPENINGS = {
    "the only ally is downed": lambda: battle(
        lord("hana"), elite("oni"), cues=at_once(DOWN), ending="decided", seed=1
    ),
    "a cue wins over the fallen": lambda: battle(
        lord("hana"), lord("goro"), elite("oni"), cues=at_once(DOWN, {"type": "win", "side": "ally"}), seed=1
    ),
    "a duelist is downed": lambda: duel(
        lord("hana"), lord("rival"), mode="shinken", cues=at_once(adjust("hana", "wounds", -9)), seed=1
    ),
    "nobody takes a breath, so the lull comes": lambda: battle(
        lord("hana"),
        elite("oni"),
        squad("spears", leaderless="fight"),
        squad("wall", "enemy", zone="ally-front", leaderless="fight"),
        cues=at_once(
            *(
                {"type": "condition", "target": id, "condition": "stunned", "until": "lull"}
                for id in ("hana", "oni")
            )
        ),
        seed=1,
    ),
}


@pytest.mark.parametrize("opening", OPENINGS)
def test_the_opening_rolls_in_the_second_entry(opening):
    table = OPENINGS[opening]()
    first, second = table.history()[:2]
    assert not first.rolls and second.rolls
    assert_sound(table)
