"""A request, a correction or a resolution acts only on what it was about."""

import pytest

from tests.recorded.editions import old_table
from tests.support.exports import assert_sound
from tests.support.table import ONE, TWO, act, attack, battle, elite, lord, modifier, pass_, rollback

REPLAY = {"type": "replay"}
EDITIONS = pytest.mark.parametrize("opened", [old_table, battle], ids=["edition 1", "latest"])


def two_blows(opened=battle):
    """Entries 2 and 3."""
    table = opened(
        lord("hana", finesse=2, seat=ONE.id), lord("goro", finesse=1, seat=TWO.id), elite("oni", wounds=9)
    )
    table.declare(attack("hana", "oni"), dice=[9, 8], seat=ONE, say="First.")
    table.declare(attack("hana", "oni"), dice=[9, 7], seat=ONE)
    return table


@EDITIONS
def test_a_request_lapses_with_the_state_that_it_was_about(opened):
    table = two_blows(opened)
    table.declare(rollback(2), seat=ONE)
    grant = {"type": "answer", "prompt": table.prompts[0].id, "option": "grant"}
    told = table.declare(rollback(1)).lines
    table.declare(pass_("hana"), seat=ONE)

    assert table.prompts == []
    assert table.refusal(grant).code == "no-such-prompt"
    assert ("The request of entry 4 for a rollback lapses." in told) == (opened is battle)
    assert_sound(table)


@EDITIONS
def test_a_request_outlasts_the_undoing_of_later_play(opened):
    table = two_blows(opened)
    table.declare(rollback(2), seat=ONE)
    table.declare(pass_("hana"), seat=ONE)
    table.declare(rollback(4))
    table.answer("grant")
    assert table.unit("oni").wounds == 8


@pytest.mark.parametrize("to", [4, 1])
def test_undoing_a_mistyped_ruling_keeps_the_turns_to_play_again(to):
    table = two_blows()
    table.declare(rollback(1))
    table.rule(modifier("hana", "attack", -11))
    table.declare(rollback(to))
    table.rule(modifier("hana", "attack", -1))
    table.declare(REPLAY)
    assert [table.view(entry).played_for.entry for entry in table.written[1:]] == [2, 3]
    assert_sound(table)


def test_a_correction_can_be_taken_back_after_its_replay():
    table = two_blows()
    table.declare(rollback(1))
    table.rule(modifier("hana", "attack", -1))
    table.declare(REPLAY)
    table.declare(rollback(4))
    assert table.preview(REPLAY).replay.plays == (2, 3)


def test_a_rollback_of_new_play_begins_a_new_correction():
    table = two_blows()
    table.declare(rollback(1))
    table.declare(act("reserve", "hana"), seat=ONE)
    table.declare(rollback(4))
    assert table.preview(REPLAY).replay.plays == (5,)


@EDITIONS
def test_a_ruling_that_was_rolled_back_corrects_nothing(opened):
    table = two_blows(opened)
    close = {"type": "close_dispute", "roll": "2.1", "resolution": "corrected", "reason": "Mended"}
    table.declare({"type": "dispute", "roll": "2.1", "reason": "Too low"}, seat=ONE)
    table.rule(modifier("hana", "attack", 1))
    table.declare(rollback(4))
    assert table.refusal(close).code == "not-corrected"
    assert table.declare({**close, "resolution": "upheld"}).lines == [
        "The dispute of roll 2.1 is closed. The roll stands: “Mended”"
    ]


def test_a_policy_goes_back_to_its_default():
    table = battle(lord("hana", policy={"defend": "never", "fate": "never", "pay": "ask"}), elite("oni"))
    table.declare(act("policy", "hana", policy={}, reset=["defend", "fate"]))
    policy = table.seen().policies["hana"]
    assert (policy.defend, policy.fate, policy.pay) == (None, "ask", "ask")
