import pytest

from domain.errors import Malformed
from tests.support.table import ONE, TWO, act, attack, duel, end_breath, lord, move, squad

WIN, LOSE, TIE = [9, 5, 2, 3], [2, 3, 9, 5], [4, 5, 6, 3]
STRIKE, MISS = attack("hana", "jubei"), [2, 3]
REACH = {"weapons": {"pole": {"length": 7, "reach_initiative": 2, "reach_penalty": 2}, "mast": {"length": 8}}}


def step(direction, unit="hana"):
    return act("half_step", unit, direction=direction)


def facing(distance=None, resist="worse", hana=None, jubei=None, **setup):
    """Hana has the first breath."""
    rival = lord("jubei", policy={"fate": "never", "resist": resist}, **jubei or {})
    return duel(lord("hana", **{"energy": 12, **(hana or {})}), rival, distance=distance, **setup)


def test_a_formal_duel_starts_far_and_a_half_step_moves_one_rung_for_one_energy():
    table = facing(resist="never")
    rungs = [table.duel.distance]
    for _ in range(4):
        table.declare(step("in"))
        rungs.append(table.duel.distance)
    assert rungs == ["far", "issoku-itto", "near", "close", "tsubazeriai"]
    assert table.unit("hana").energy == 8


@pytest.mark.parametrize(("distance", "direction"), [("far", "out"), ("tsubazeriai", "in")])
def test_there_is_no_half_step_off_the_ladder(distance, direction):
    assert (
        facing(distance).refused(step(direction)).startswith(f"off-the-ladder: The ladder ends at {distance}")
    )


@pytest.mark.parametrize(("dice", "distance"), [(WIN, "issoku-itto"), (LOSE, "far"), (TIE, "far")])
def test_a_resisted_half_step_goes_to_the_higher_roll_and_a_tie_holds(dice, distance):
    table = facing(resist="always")
    table.declare(step("in"), dice=dice)
    assert (table.duel.distance, table.unit("hana").energy, table.unit("jubei").energy) == (distance, 11, 10)


def test_a_contest_adds_finesse_and_footwork_and_ignores_doubles():
    table = facing(resist="always", hana={"finesse": 2, "footwork": 1})
    rolls = table.declare(step("in"), dice=[1, 1, 10, 10]).rolls
    assert [(roll.total, roll.outcome) for roll in rolls] == [(5, "failure"), (20, "success")]
    assert table.unit("hana").conditions == []


@pytest.mark.parametrize(
    ("distance", "direction", "dice"),
    [("far", "in", []), ("issoku-itto", "in", []), ("near", "in", WIN), ("issoku-itto", "out", WIN)],
)
def test_by_default_only_a_half_step_that_worsens_ones_range_is_resisted(distance, direction, dice):
    assert len(facing(distance).declare(step(direction), dice=dice).rolls) == len(dice) // 2


@pytest.mark.parametrize(
    ("option", "dice", "distance"), [("allow", [], "issoku-itto"), ("resist", LOSE, "far")]
)
def test_the_policy_ask_puts_the_half_step_to_the_rival(option, dice, distance):
    table = facing(resist="ask")
    table.declare(step("in"))
    assert (table.prompts[0].kind, table.prompts[0].unit) == ("resist", "jubei")
    table.answer(option, dice=dice)
    assert table.duel.distance == distance


def test_each_side_of_a_contest_may_call_on_fate_without_the_gm():
    hana, jubei = lord("hana", energy=12, seat=ONE.id, policy={}), lord("jubei", seat=TWO.id, policy={})
    table = duel(hana, jubei, distance="near")
    table.declare(step("in"), dice=TIE, seat=ONE)
    table.answer("first+1", seat=ONE)
    table.answer("first+1", seat=TWO)
    assert (table.duel.distance, table.unit("hana").fate_uses, table.unit("jubei").fate_uses) == (
        "near",
        0,
        0,
    )


def test_a_level_duel_is_nobodys_turn_until_a_half_step():
    table = duel(lord("hana"), lord("jubei"))
    assert table.turn is None
    assert table.refused(end_breath("hana")).startswith("standoff")


@pytest.mark.parametrize(("dice", "first"), [(WIN, "jubei"), (LOSE, "hana"), (TIE + LOSE, "hana")])
def test_the_opening_half_step_is_free_happens_either_way_and_wins_the_first_breath(dice, first):
    table = duel(lord("hana"), lord("jubei"))
    table.declare(step("in", "jubei"), dice=dice)
    assert (table.duel.distance, table.turn, table.unit("jubei").energy) == ("issoku-itto", first, 10)


def test_later_ties_go_to_whoever_did_not_take_the_last_breath():
    table = facing(hana={"energy": 11})
    table.declare(end_breath("hana"))
    assert table.turn == "jubei"


@pytest.mark.parametrize(
    ("distance", "ideal", "penalty"),
    [
        ("issoku-itto", None, 0),
        ("near", None, 0),
        ("close", None, -2),
        ("far", ["far", "issoku-itto"], 0),
        ("close", ["far", "issoku-itto"], -4),
        ("tsubazeriai", ["close", "tsubazeriai"], 0),
    ],
)
def test_a_strike_loses_two_for_each_rung_outside_its_ideal_range(distance, ideal, penalty):
    table = facing(distance, hana={"weapon": "own"}, house_rules={"weapons": {"own": {"ideal": ideal}}})
    assert table.declare(STRIKE, dice=[4, 5]).rolls[0].total == 9 + penalty


@pytest.mark.parametrize("distance", ["far", "tsubazeriai"])
def test_there_is_no_strike_at_either_end_of_the_ladder(distance):
    assert facing(distance).refused(STRIKE).startswith(f"out-of-reach: Hana has no strike at {distance}")


def test_reach_gives_initiative_and_hinders_the_rivals_first_attack():
    table = facing("near", hana={"energy": 11}, jubei={"weapon": "pole"}, house_rules=REACH)
    assert (table.turn, table.unit("jubei").energy) == ("jubei", 10)
    entry = table.declare(end_breath("jubei"), STRIKE, STRIKE, dice=MISS * 2)
    assert [roll.total for roll in entry.rolls] == [3, 5]


def test_the_penalty_falls_on_the_first_approach_if_that_comes_first():
    table = facing(resist="always", hana={"energy": 13}, jubei={"weapon": "pole"}, house_rules=REACH)
    entry = table.declare(step("in"), STRIKE, dice=WIN + MISS)
    assert [roll.total for roll in entry.rolls] == [12, 5, 5]


def test_the_longer_weapon_cancels_the_reach_of_the_shorter():
    table = facing("near", hana={"energy": 11, "weapon": "mast"}, jubei={"weapon": "pole"}, house_rules=REACH)
    assert table.declare(STRIKE, dice=MISS).rolls[0].total == 5


@pytest.mark.parametrize("action", [move("hana", "core"), act("forced_charge", "hana")])
def test_a_duel_has_no_zones(action):
    assert facing().refused(action).startswith("no-zones-in-duel: A duel has a distance, not zones")


def test_the_gm_sets_the_distance():
    table = facing()
    table.rule({"type": "distance", "to": "close"})
    assert table.duel.distance == "close"


@pytest.mark.parametrize(
    ("setup", "field"),
    [
        ({"mode": "shinken", "bouts": 3}, "bouts"),
        ({"bouts": 2}, "bouts"),
        ({"squads": [squad("s")]}, "squads"),
    ],
)
def test_a_duels_setup_holds_only_what_a_duel_has(setup, field):
    with pytest.raises(Malformed, match=f"^{field}"):
        facing(**setup)
