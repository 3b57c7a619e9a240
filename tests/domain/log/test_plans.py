import pytest

from domain.errors import Forbidden
from domain.log.state.encounter import MAX_UNATTENDED_ROUNDS
from tests.support.exports import audit, export_of
from tests.support.table import (
    ONE,
    TWO,
    act,
    adjust,
    attack,
    battle,
    elite,
    end_breath,
    lord,
    mob,
    move,
    order,
    pass_,
    rollback,
    squad,
)


def ford(*more, **setup):
    """The oni goes first, then Hana."""
    return battle(
        lord("hana", seat=ONE.id, armor="o-yoroi", physique=2),
        elite("oni", energy=12, wounds=30),
        *more,
        seed=3,
        **setup,
    )


def plan(unit, *breaths, **more):
    return act("plan", unit, breaths=breaths, **more)


def played(table):
    """What the last commit's plan entries did."""
    return [[action.type for action in entry.body.declaration.actions[1:]] for entry in table.written[1:]]


def test_a_plan_waits_for_the_count_and_commits_with_its_cause():
    table = ford()
    table.declare(plan("hana", [move("hana", "ally-rear")], [move("hana", "ally-front")]), seat=ONE)
    assert table.unit("hana").zone == "ally-front"

    cause = table.declare(pass_("oni"))

    assert played(table) == [["move", "end_breath"], ["move", "end_breath"]]
    assert {(each.body.kind, each.body.seat, each.body.cause) for each in table.written[1:]} == {
        ("plan-step", None, cause.seq)
    }
    assert (table.turn, table.unit("hana").energy, table.seen(ONE).plans) == ("hana", 6, {})


def test_a_plan_written_on_ones_turn_is_played_at_once():
    table = ford()
    table.declare(plan("oni", [pass_("oni")]))
    assert table.turn == "hana"


def test_conditions_choose_the_steps_and_the_others_stay_secret():
    table = ford()
    flee = move("hana", "ally-rear", when={"wounds_at_most": 2})
    hold = act("reserve", "hana", when={"zone": "ally-front", "control": "ours"})
    gloat = move("hana", "flank", when={"target": "oni", "state": "wounded"})
    table.declare(plan("hana", [flee, hold, gloat]), seat=ONE)
    table.declare(pass_("oni"))
    assert played(table) == [["reserve", "end_breath"]]
    assert b"when" not in table.lines[-1]


def test_a_fallback_target_takes_the_place_of_a_fallen_one():
    table = ford(mob("straggler", 1), mob("rabble", 3))
    step = attack("hana", "straggler", fallback=["rabble"])
    table.declare(plan("hana", [step, step]), seat=ONE)
    table.declare(pass_("oni"))
    assert (table.unit("straggler").status, table.unit("rabble").wounds) == ("down", 2)


def test_an_order_to_a_squad_that_has_routed_lapses_and_says_why():
    table = ford(squad("spears", commander="hana"))
    table.declare(plan("hana", [order("hana", "spears", "hold"), move("hana", "ally-rear")]), seat=ONE)
    table.rule(adjust("spears", "cohesion", -3))
    table.declare(pass_("oni"))
    step = table.view(table.written[1], ONE)
    assert [(each.action.type, "has routed" in each.reason) for each in step.lapsed] == [("order", True)]
    assert table.unit("hana").zone == "ally-rear"


@pytest.mark.parametrize(
    ("alarm", "blow"),
    [
        ("wounded", adjust("hana", "wounds", -1)),
        ("squad-routed", adjust("spears", "cohesion", -3)),
        ("ally-down", adjust("goro", "wounds", -9)),
    ],
)
def test_an_alarm_stops_the_plan_and_asks(alarm, blow):
    table = ford(squad("spears", commander="hana"), lord("goro", finesse=-3))
    table.declare(plan("hana", [move("hana", "ally-rear")], alarms=[alarm]), seat=ONE)
    table.rule(blow)
    table.declare(pass_("oni"))
    assert (table.turn, table.unit("hana").zone, table.seen(ONE).plans["hana"].paused) == (
        "hana",
        "ally-front",
        alarm,
    )

    table.declare(act("resume_plan", "hana"), seat=ONE)

    assert table.unit("hana").zone == "ally-rear"


def test_a_repeating_plan_starts_over_each_round_and_passes_what_is_left():
    table = ford()
    table.declare(plan("oni", [act("reserve", "oni")], repeat=True))
    for round in (1, 2, 3):
        assert (table.seen().round, table.unit("oni").reserved) == (round, "parry")
        table.declare(pass_("hana"), seat=ONE)


def test_plans_alone_stop_after_a_few_rounds_until_somebody_posts():
    table = ford()
    table.declare(plan("hana", [end_breath("hana")], repeat=True), seat=ONE)
    table.declare(plan("oni", [end_breath("oni")], repeat=True))
    assert (table.seen().round, table.seen().clock.stalled) == (1 + MAX_UNATTENDED_ROUNDS, True)
    table.declare(say="Still here.", seat=ONE)
    assert table.seen().round == 1 + 2 * MAX_UNATTENDED_ROUNDS


def test_a_rollback_pauses_the_plan_whose_step_it_voids_and_rewinds_it():
    table = ford()
    table.declare(plan("hana", [move("hana", "ally-rear")]), seat=ONE)
    cause = table.declare(pass_("oni"))
    table.declare(rollback(cause.seq))
    assert (table.unit("hana").zone, table.seen(ONE).plans["hana"].paused) == ("ally-front", "rollback")
    table.declare(act("resume_plan", "hana"), seat=ONE)
    assert table.unit("hana").zone == "ally-rear"


def test_an_empty_plan_withdraws_the_last_and_so_does_a_change_of_seat():
    for withdrawal in (plan("hana"), act("assign", "hana", seat=TWO.id)):
        table = ford()
        table.declare(plan("hana", [move("hana", "ally-rear")]), seat=ONE)
        table.declare(withdrawal)
        table.declare(pass_("oni"))
        assert (played(table), table.seen().plans) == ([], {})


def test_only_its_owner_and_the_gm_read_a_plan_and_the_log_verifies_without_it():
    table = ford()
    table.declare(
        plan("hana", [move("hana", "ally-rear")], [pass_("hana")], [move("hana", "flank")]), seat=ONE
    )
    assert table.history(ONE)[1].actions[0].breaths == table.history()[1].actions[0].breaths is not None
    assert (table.history(TWO)[1].actions[0].breaths, table.seen(TWO).plans) == (None, {})
    assert isinstance(table.refusal(plan("hana", [pass_("hana")]), seat=TWO), Forbidden)
    table.declare(pass_("oni"))
    export = export_of(table)
    del export[1]["aside"]
    assert (audit(export).verdict, audit(export).notes) == ("sound", {"withheld": [2]})


@pytest.mark.parametrize(
    ("steps", "code", "says"),
    [
        ([attack("hana", "onii")], "unknown-name", "Did you mean 'oni'?"),
        ([attack("hana", "oni", fallback=["ghost"])], "unknown-name", "fallback[0]"),
        ([move("hana", "flank", when={"target": "ghost", "state": "out"})], "unknown-name", "when.target"),
        ([move("oni", "flank")], "plan-of-another", "Hana's plan"),
        ([attack("hana", "spears")], "own-side", "Breath 1, step 1"),
        ([attack("hana", "oni", technique="kanabo")], "technique-unknown", "Kanabo"),
        ([order("hana", "oni", "hold")], "not-a-squad", "individuals take no orders"),
        ([order("hana", "spears", "smoke-screen")], "no-tactic-slot", "Smoke Screen"),
        ([act("half_step", "hana", direction="in")], "only-in-duel", "duel"),
        ([attack("hana", "oni")] * 3, "over-limit", "Breath Limit of 5"),
        ([end_breath("hana"), attack("hana", "oni")], "after-the-end", "never be played"),
    ],
)
def test_a_plan_that_could_never_be_played_is_refused_when_it_is_written(steps, code, says):
    refusal = ford(squad("spears", commander="hana")).refusal(plan("hana", steps), seat=ONE)
    assert (refusal.code, says in refusal.detail) == (code, True), refusal.detail


def test_a_plan_may_hold_what_is_only_out_of_reach_for_now():
    table = ford()
    table.declare(
        plan("hana", [move("hana", "enemy-rear")], [attack("hana", "oni", overload=True)] * 3), seat=ONE
    )
    assert len(table.seen(ONE).plans["hana"].breaths) == 2


def test_during_an_ikkiuchi_each_plan_is_for_the_fight_that_its_unit_is_in():
    table = ford(lord("goro", finesse=-3))
    table.declare(act("challenge", "oni", target="hana"))
    table.declare(plan("hana", [act("reserve", "hana")], repeat=True), seat=ONE)
    table.answer("accept", seat=ONE)
    assert table.refusal(plan("goro", [act("half_step", "goro", direction="in")])).code == "only-in-duel"
    table.declare(plan("goro", [move("goro", "ally-rear")]))
    table.declare(plan("hana", [act("yield", "hana")]), seat=ONE)

    table.declare(pass_("oni"))
    table.declare(pass_("oni"))

    assert (table.duel, table.unit("hana").reserved, table.unit("goro").zone) == (None, "parry", "ally-rear")
