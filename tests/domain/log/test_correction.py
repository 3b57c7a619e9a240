from tests.support.exports import assert_sound, audit, export_of
from tests.support.table import (
    ONE,
    TWO,
    act,
    attack,
    battle,
    elite,
    end_breath,
    lord,
    modifier,
    move,
    pass_,
    rollback,
)

REPLAY = {"type": "replay"}


def a_week_of_play():
    """Entries 2 to 5: two hits, a Fate prompt and its answer."""
    table = battle(
        lord("hana", finesse=2, seat=ONE.id),
        lord("goro", finesse=1, seat=TWO.id, policy={}),
        elite("oni", wounds=6),
    )
    table.declare(attack("hana", "oni"), end_breath("hana"), dice=[9, 8], say="Monday.", seat=ONE)
    table.declare(attack("goro", "oni"), dice=[9, 5], seat=TWO)
    table.declare(attack("goro", "oni"), end_breath("goro"), dice=[9, 3], seat=TWO)
    table.answer("second+1", seat=TWO)
    return table


def test_a_correction_that_changes_no_outcome_keeps_the_whole_week():
    table = a_week_of_play()
    table.declare(rollback(1))
    table.rule(modifier("hana", "attack", -2))
    ahead = table.preview(REPLAY).replay
    assert (ahead.plays, ahead.why) == ((2, 3, 4, 5), "")

    table.declare(REPLAY)

    again = [table.view(entry) for entry in table.written[1:]]
    assert [(roll.source, roll.total) for entry in again for roll in entry.rolls] == [
        ("kept", 15),
        ("kept", 14),
        ("kept", 12),
        ("kept", 13),
    ]
    assert [entry.say for entry in again] == [None] * 4
    assert (table.unit("oni").wounds, table.unit("goro").fate_uses, table.turn) == (3, 0, "hana")
    report = audit(export_of(table))
    assert (report.verdict, report.notes["played-again"]) == ("sound", [9, 10, 11, 12])


def test_a_replay_stops_at_what_comes_out_differently_and_can_go_on_past_it():
    table = a_week_of_play()
    table.declare(rollback(1))
    table.rule(modifier("goro", "attack", -3, until="attack"))
    ahead = table.preview(REPLAY).replay
    assert (ahead.plays, ahead.stops_at, ahead.why) == ((2,), 3, "It would come out differently.")

    table.declare(REPLAY)

    assert (table.turn, table.unit("goro").energy, table.unit("oni").wounds) == ("goro", 11, 5)
    assert table.declare(attack("goro", "oni"), seat=TWO).rolls[0].outcome == "failure"
    table.declare({"type": "replay", "skip": [3]})
    assert (table.turn, table.unit("oni").wounds) == ("hana", 4)
    assert_sound(table)


def test_a_replay_stops_at_what_is_no_longer_legal():
    table = a_week_of_play()
    table.declare(rollback(2))
    table.rule({"type": "place", "target": "oni", "zone": "enemy-rear"})
    assert "no longer legal. Melee reaches" in table.declare(REPLAY).lines[0]
    assert len(table.written) == 1


def test_a_replay_never_draws_a_new_die():
    table = battle(lord("hana", finesse=1), elite("oni"), seed=1)
    table.declare(move("hana", "flank"))
    table.declare(rollback(1))
    table.rule({"type": "place", "target": "oni", "zone": "flank"})
    assert "a roll that was not made" in table.declare(REPLAY).lines[0]
    assert table.state.chain.revealed == 0


def test_a_whole_replay_plays_the_plans_steps_and_sets_the_plan_going_again():
    table = battle(lord("hana", finesse=1), elite("oni"))
    table.declare(act("plan", "oni", breaths=[[act("reserve", "oni")]], repeat=True))
    table.declare(pass_("hana"))
    table.declare(rollback(2))
    table.declare(REPLAY)
    assert (table.seen().round, table.seen().plans["oni"].paused) == (2, None)
    assert_sound(table)


def test_there_must_be_something_to_replay():
    assert a_week_of_play().refusal(REPLAY).code == "nothing-to-replay"


def test_a_dispute_is_closed_only_by_what_really_happened():
    table = a_week_of_play()
    table.declare({"type": "dispute", "roll": "2.1", "reason": "She was disarmed"}, seat=TWO)
    close = {"type": "close_dispute", "roll": "2.1", "reason": "Right"}
    assert table.refusal({**close, "resolution": "upheld"}, seat=ONE).code == "forbidden"
    assert table.refusal({**close, "resolution": "rolled-back"}).code == "not-rolled-back"
    assert table.refusal({**close, "resolution": "corrected"}).code == "not-corrected"
    assert "Rolls of entry 2: 2.1" in table.refusal({"type": "dispute", "roll": "2.2", "reason": "?"}).detail
    table.declare(move("hana", "ally-rear"), seat=ONE)  # play is not held up
    table.declare(rollback(1))
    table.declare({**close, "resolution": "rolled-back"})
    assert table.seen().disputes == ()


def test_a_replay_goes_by_the_gms_rollback_and_not_by_a_players_undo():
    table = a_week_of_play()
    table.declare(rollback(1))
    table.declare(act("reserve", "hana"), seat=ONE)
    table.declare(rollback(6), seat=ONE)
    assert table.preview(REPLAY).replay.plays == (2, 3, 4, 5)
    table.rule(modifier("hana", "attack", -9))
    table.declare(rollback(8))
    assert table.preview(REPLAY).replay.plays == (2, 3, 4, 5)
    assert table.preview({**REPLAY, "rollback": 10}).replay.plays == (9,)
    assert table.preview({**REPLAY, "rollback": 6}).replay.plays == (2, 3, 4, 5)
    assert table.refusal({**REPLAY, "rollback": 2}).code == table.refusal({**REPLAY, "rollback": 99}).code


def test_a_replayed_breath_of_an_old_plan_is_not_counted_against_the_new_one():
    table = battle(lord("hana", finesse=1), elite("oni"))
    table.declare(act("plan", "hana", breaths=[[move("hana", "ally-rear")]]))
    table.declare(act("plan", "hana", breaths=[[move("hana", "ally-front")], [pass_("hana")]]))
    table.declare(rollback(1))
    table.declare(REPLAY)
    assert (table.unit("hana").zone, table.seen().plans["hana"].played) == ("ally-rear", 0)


def test_a_replayed_deployment_leaves_the_seat_as_it_is_now():
    table = battle(lord("hana"), elite("oni"))
    table.rule({"type": "deploy", "units": [lord("goro", seat=ONE.id)]})
    table.declare(act("assign", "goro", seat=TWO.id))
    table.declare(rollback(1))
    table.declare(REPLAY)
    assert table.unit("goro").seat == TWO.id
