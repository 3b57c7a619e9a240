import pytest

from tests.support.exports import assert_sound
from tests.support.table import ONE, act, adjust, attack, battle, duel, elite, lord, move, pass_, rollback


def field():
    return battle(
        lord("hana", initiative=5, wounds=9, seat=ONE.id),
        elite("oni", initiative=20, wounds=30, zone="enemy-rear"),
        elite("imp", initiative=2, wounds=20, zone="core"),
        elite("kappa", initiative=1, wounds=25),
        seed=1,
    )


def planned(table, *breaths, **more):
    table.declare(act("plan", "hana", breaths=breaths, **more), seat=ONE)
    table.declare(pass_("oni"))
    return table.written[1].body.declaration.actions[1:]


@pytest.mark.parametrize(("word", "first"), [("weakest", "imp"), ("strongest", "oni"), ("nearest", "kappa")])
def test_a_target_is_found_when_the_breath_is_played(word, first):
    table = field()
    table.rule(
        *(
            {"type": "place", "target": id, "zone": "enemy-front"}
            for id in ("oni", "imp")
            if word != "nearest"
        ),
        adjust("hana", "energy", 1),
    )

    assert planned(table, [attack("hana", word)])[0].target == first
    assert_sound(table)


def test_a_move_goes_one_link_towards_a_foe():
    assert planned(field(), [move("hana", "strongest")])[0].to == "enemy-front"


def test_a_conduct_goes_on_where_the_plan_runs_out():
    table = field()

    planned(table, [act("reserve", "hana")], then="fierce")
    assert table.view(table.written[-1]).conduct is None

    table.rule({"type": "breath", "target": "hana"})

    assert table.view(table.written[1]).conduct == "fierce"
    assert_sound(table)


def test_an_alarm_on_a_test_rings_once():
    table = field()
    table.declare(act("plan", "hana", then="wary", alarms=[{"wounds_at_most": 1}]), seat=ONE)
    table.rule(adjust("hana", "wounds", -8))

    table.declare(pass_("oni"))
    assert (table.turn, table.seen().plans["hana"].paused) == ("hana", "test")

    table.declare(act("resume_plan", "hana"), seat=ONE)
    assert table.turn != "hana"
    assert_sound(table)


def test_an_alarm_that_names_nobody_is_refused():
    alarm = {"target": "ony", "state": "out"}

    assert "oni" in field().malformed(act("plan", "hana", then="wary", alarms=[alarm]))


def test_the_conduct_of_a_plan_waits_after_a_rollback():
    table = field()
    planned(table, then="fierce")

    table.declare(rollback(table.written[0].seq))

    assert table.turn == "hana" and len(table.written) == 1


def test_a_plan_opens_a_standoff_with_its_half_step():
    table = duel(lord("a", initiative=6), lord("b", initiative=6), mode="sparring", seed=2)
    assert table.duel.standoff

    table.declare(act("plan", "a", breaths=[[act("half_step", "a", direction="in"), act("reserve", "a")]]))

    assert not table.duel.standoff
    assert_sound(table)
