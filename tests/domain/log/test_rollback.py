import pytest

from domain.errors import Forbidden
from tests.support.table import GM, ONE, TWO, act, attack, battle, elite, end_breath, lord, move, rollback


def ford(**setup):
    return battle(
        lord("hana", finesse=2, seat=ONE.id), lord("goro", finesse=1, seat=TWO.id), elite("oni"), **setup
    )


def voided(table):
    return {entry.seq: entry.voided_by for entry in table.history() if entry.voided_by}


def test_a_rollback_appends_and_restores():
    table = ford()
    before = table.state.field
    table.declare(attack("hana", "oni"), dice=[9, 8])
    table.declare(rollback(1))
    assert table.state.field == before
    assert voided(table) == {2: 3}
    assert table.history()[1].rolls[0].dice == (9, 8)


def test_rolling_back_to_a_voided_entry_is_redo():
    table = ford()
    table.declare(attack("hana", "oni"), dice=[9, 8])
    table.declare(rollback(1))
    table.declare(move("hana", "ally-rear"))
    table.declare(rollback(2))
    assert (table.unit("oni").wounds, table.unit("hana").zone) == (2, "ally-front")
    assert voided(table) == {3: 5, 4: 5}


def test_posts_disputes_policies_and_seats_outlast_a_rollback():
    table = ford()
    table.declare(attack("hana", "oni"), dice=[9, 8])
    table.declare(say="Ouch.", seat=TWO)
    table.declare({"type": "dispute", "roll": "2.1", "reason": "Too lucky"}, seat=TWO)
    table.declare(act("policy", "hana", policy={"defend": "always"}), act("assign", "hana", seat=TWO.id))
    table.declare(rollback(1))
    assert voided(table) == {2: 6}
    assert [dispute.roll for dispute in table.seen().disputes] == ["2.1"]
    assert table.seen(TWO).policies["hana"].defend == "always"


def test_a_failed_breakthrough_declared_again_gets_the_same_dice():
    table = ford()
    table.declare(move("hana", "enemy-front"), dice=[2, 3])
    for _ in range(2):
        table.declare(rollback(1))
        roll = table.declare(move("hana", "enemy-front")).rolls[0]
        assert (roll.dice, roll.source, roll.kept_from, roll.outcome) == ((2, 3), "kept", "2.1", "failure")


def test_kept_dice_come_once_each_in_order_and_before_manual_ones():
    table = ford()
    table.declare(attack("hana", "oni"), attack("hana", "oni"), dice=[1, 2, 3, 4])
    table.declare(rollback(1))
    table.declare(attack("hana", "oni"))
    table.declare(end_breath("hana"))
    table.give_breath("hana")
    rolls = table.declare(attack("hana", "oni"), attack("hana", "oni"), dice=[5, 6]).rolls
    assert [(roll.dice, roll.source) for roll in rolls] == [((3, 4), "kept"), ((5, 6), "manual")]


def test_kept_dice_are_as_first_drawn_and_not_as_fate_left_them():
    table = battle(lord("hana", finesse=1, policy={"fate": "auto"}), elite("oni"))
    assert table.declare(attack("hana", "oni"), dice=[8, 4]).rolls[0].final_dice == (9, 4)
    table.declare(rollback(1))
    assert table.declare(attack("hana", "oni"), fate="never").rolls[0].final_dice == (8, 4)


def test_any_other_roll_after_a_rollback_is_new():
    table = ford(seed=1)
    table.declare(move("hana", "enemy-front"))
    first = table.written[0].body.dice
    table.declare(rollback(1))
    assert table.declare(attack("hana", "oni")).rolls[0].source == "server"
    assert table.written[0].body.dice.link != first.link


def test_fresh_dice_let_go_of_what_was_kept():
    table = ford()
    table.declare(attack("hana", "oni"), dice=[1, 2])
    table.declare(rollback(1, dice="fresh"))
    assert table.declare(attack("hana", "oni"), dice=[3, 4]).rolls[0].source == "manual"
    table.declare(rollback(1))
    assert table.declare(attack("hana", "oni")).rolls[0].dice == (3, 4)


def test_dice_that_are_live_again_are_not_kept():
    table = ford()
    table.declare(attack("hana", "oni"), dice=[1, 2])
    table.declare(rollback(1))
    table.declare(attack("hana", "oni"))
    table.declare(rollback(2))
    assert table.declare(attack("hana", "oni"), dice=[5, 6]).rolls[0].source == "manual"


def test_a_player_undoes_their_own_diceless_entries_even_past_a_post():
    table = ford()
    table.declare(move("hana", "ally-rear"), seat=ONE)
    table.declare(say="Are you sure?", seat=TWO)
    table.declare(rollback(1), seat=ONE)
    assert table.unit("hana").zone == "ally-front"
    assert table.prompts == []


@pytest.mark.parametrize(
    ("entries", "wish"),
    [
        ([(ONE, attack("hana", "oni"), [1, 2])], rollback(1)),
        ([(GM, move("hana", "ally-rear"), [])], rollback(1)),
        ([(ONE, move("hana", "ally-rear"), [])], rollback(1, dice="fresh")),
        ([(ONE, move("hana", "ally-rear"), []), (ONE, rollback(1), [])], rollback(2)),
    ],
    ids=["dice", "another seat's entry", "fresh dice", "a rollback"],
)
def test_any_other_rollback_by_a_player_is_a_request_that_holds_nothing_up(entries, wish):
    table = ford()
    for seat, action, dice in entries:
        table.declare(action, seat=seat, dice=dice)
    before = table.state.field

    request = table.declare(wish, seat=ONE)

    assert table.state.field == before
    assert f"which voids {request.seq - 1}" in request.lines[0]
    assert [(each.kind, each.holds, [option.id for option in each.options]) for each in table.prompts] == [
        ("rollback", False, ["grant", "deny"])
    ]
    grant = {"type": "answer", "prompt": table.prompts[0].id, "option": "grant"}
    assert isinstance(table.refusal(grant, seat=ONE), Forbidden)
    table.declare(grant)
    assert table.state.field == table.log.state_at(wish["to"]).field


def test_a_denied_request_changes_nothing():
    table = ford()
    table.declare(attack("hana", "oni"), dice=[9, 8], seat=ONE)
    table.declare(rollback(1), seat=TWO)
    table.answer("deny")
    assert (table.unit("oni").wounds, table.prompts, voided(table)) == (2, [], {})


def test_a_rollback_stands_alone_and_needs_an_entry_that_exists():
    table = ford()
    assert "stands alone" in table.refusal(rollback(1), move("hana", "core")).detail
    assert table.refusal(rollback(2)).code == "no-such-entry"


def test_after_refuses_only_when_the_field_has_changed_since():
    table = ford()
    table.declare(say="Go on.", seat=TWO)
    table.declare(move("hana", "ally-rear"), after=1, seat=ONE)
    assert table.refusal(move("hana", "ally-front"), after=2, seat=ONE).code == "stale"
    assert table.refusal(move("hana", "ally-front"), after=9, seat=ONE).code == "stale"


def test_a_roll_reads_no_more_of_the_log_as_its_repeats_pile_up(monkeypatch):
    table, check = ford(seed=1), act("check", "hana", attribute="fate", target_number=11)
    for _ in range(60):
        table.declare(check)
    table.declare(rollback(60))
    picked, pick = [], table.log.pick
    monkeypatch.setattr(table.log, "pick", lambda seqs: picked.extend(seqs) or pick(seqs))
    sources = [table.declare(check).rolls[0].source for _ in range(3)]
    assert (sources, set(picked)) == (["kept", "server", "server"], {61, 63, 64})


def test_a_player_cannot_roll_back_nothing():
    table = ford()
    table.declare(say="Hm.", seat=TWO)
    assert {table.refusal(rollback(to), seat=TWO).code for to in (1, 2)} == {"nothing-to-undo"}


def test_an_undo_within_ones_own_breath_buys_no_time():
    table = ford(deadline_seconds=3600)
    due = table.state.due
    table.declare(act("reserve", "hana"), seat=ONE)
    table.declare(rollback(1), seat=ONE)
    assert table.state.due == due


def test_rolling_back_a_missed_deadline_gives_the_turn_back():
    table = ford(deadline_seconds=1)
    table.write(lambda scribe: scribe.time_out())
    table.declare(rollback(1))
    table.declare(say="Take your time.", seat=TWO)
    assert (table.turn, table.unit("hana").energy, table.seen().clock.away) == ("hana", 12, ())


def test_a_request_is_closed_by_the_rollback_that_it_asks_for():
    table = ford()
    table.declare(attack("hana", "oni"), dice=[1, 2], seat=ONE)
    table.declare(rollback(1), seat=ONE)
    table.declare(rollback(1))
    assert table.prompts == []


def test_another_free_check_does_not_inherit_known_dice():
    table = ford()
    table.declare(act("check", "hana", attribute="courage", target_number=11, label="Fear"), dice=[3, 3])
    table.declare(rollback(1))
    leap, fear = (
        act("check", "hana", attribute="courage", target_number=5, label=each) for each in ("Leap", "Fear")
    )
    assert [roll.dice for roll in table.declare(leap, fear, dice=[1, 2]).rolls] == [(1, 2), (3, 3)]
