import pytest

from tests.support.table import act, attack, battle, elite, lord, modifier, order, squad


def check(unit="hana", target_number=11, **more):
    return act("check", unit, attribute="courage", target_number=target_number, **more)


def hana_and_oni(**sheet):
    return battle(lord("hana", **sheet), elite("oni"))


@pytest.mark.parametrize(("dice", "outcome"), [([5, 4], "success"), ([5, 3], "failure")])
def test_a_check_succeeds_when_dice_and_attribute_reach_the_target(dice, outcome):
    table = hana_and_oni(courage=2)
    table.declare(check(), dice=dice)
    assert (table.last_roll.total, table.last_roll.outcome) == (sum(dice) + 2, outcome)


@pytest.mark.parametrize(
    ("proficiency", "bonus"),
    [("untrained", -2), ("novice", 0), ("trained", 1), ("licensed", 2), ("master", 3), (None, 0)],
)
def test_proficiency_adds_to_an_attack(proficiency, bonus):
    table = hana_and_oni(proficiency=proficiency)
    table.declare(attack("hana", "oni"), dice=[3, 4])
    assert table.last_roll.total == 7 + bonus


def test_a_skill_on_the_sheet_comes_before_its_general_proficiency():
    table = hana_and_oni(proficiency="trained", skills={"strike": "master"})
    table.declare(attack("hana", "oni"), dice=[3, 4])
    assert table.last_roll.total == 10


def test_a_saint_succeeds_whatever_the_dice():
    table = hana_and_oni()
    table.declare(check(target_number=30, proficiency="saint"), dice=[1, 2])
    assert table.last_roll.outcome == "success"


def test_modifiers_are_capped_at_ten():
    table = hana_and_oni(courage=3)
    table.declare(check(proficiency="master", modifier=9), dice=[1, 2])
    assert table.last_roll.total == 13


@pytest.mark.parametrize(
    ("face", "target", "outcome"),
    [
        (6, 11, "critical"),
        (10, 11, "mandate"),
        (5, 11, "fumble"),
        (1, 11, "retribution"),
        (10, 21, "fumble"),
        (1, 2, "critical"),
    ],
)
def test_a_double_is_as_good_or_bad_as_the_check_that_it_decides(face, target, outcome):
    table = hana_and_oni()
    table.declare(check(target_number=target), dice=[face, face])
    assert table.last_roll.outcome == outcome


def test_a_fumbled_attack_leaves_the_roller_defenseless():
    table = hana_and_oni()
    table.declare(attack("hana", "oni"), dice=[3, 3])
    assert table.unit("hana").conditions == ["defenseless"]


def test_a_free_check_costs_nothing_even_out_of_turn_and_fumbled():
    table = hana_and_oni()
    entry = table.declare(check("oni", label="Fear"), dice=[1, 1])
    assert (table.unit("oni").energy, table.unit("oni").conditions, table.turn) == (10, [], "hana")
    assert [roll.label for roll in entry.rolls] == ["Fear"]


def test_a_squads_fumble_costs_nothing_and_rolls_on_no_table():
    table = battle(lord("hana"), elite("oni"), squad("spears", commander="hana"))
    entry = table.declare(order("hana", "spears", "attack", target="oni"), dice=[1, 1])
    assert len(entry.rolls) == 1
    assert table.squad("spears").conditions == table.unit("hana").conditions == []


def test_categories_add_and_within_one_only_the_best_counts():
    table = hana_and_oni()
    table.rule(
        modifier("hana", "check", 1, category="blessing"),
        modifier("hana", "check", 3, category="blessing"),
        modifier("hana", "check", 2, category="ground"),
    )
    table.declare(check(), dice=[1, 2])
    assert table.last_roll.total == 3 + 3 + 2
