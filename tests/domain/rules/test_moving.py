import pytest

from tests.support.table import act, battle, elite, end_breath, lord, mob, modifier, move, pass_

HIGH, LOW = [10, 9], [1, 2]
FAR_OFF = elite("oni", zone="enemy-rear")
CHARGE = act("forced_charge", "hana")


def holding(zone, domination, side="enemy"):
    return mob(f"{side}-in-{zone}", 2 * domination, zone=zone, side=side)


def hana(table):
    unit = table.unit("hana")
    return unit.zone, unit.energy, unit.conditions


def test_a_move_costs_two_where_the_enemy_does_not_lead():
    table = battle(lord("hana"), FAR_OFF, holding("flank", 3), holding("flank", 3, "ally"))
    table.declare(move("hana", "flank"))
    assert hana(table) == ("flank", 8, [])


@pytest.mark.parametrize(("lead", "target"), [(1, 11), (4, 11), (5, 13), (9, 13)])
def test_a_breakthrough_costs_three_and_its_target_follows_the_lead(lead, target):
    table = battle(lord("hana", courage=2, presence=3), FAR_OFF, holding("flank", lead))
    table.declare(move("hana", "flank"), dice=[target - 4, 2])
    assert (table.last_roll.target, table.last_roll.total) == (target, target)
    assert hana(table) == ("flank", 7, [])


def test_a_failed_breakthrough_leaves_the_mover_defenseless_where_it_was():
    table = battle(lord("hana"), elite("oni"))
    table.declare(move("hana", "enemy-front"), dice=LOW)
    assert hana(table) == ("ally-front", 7, ["defenseless"])


@pytest.mark.parametrize(("front", "rear", "target"), [(8, 3, 13), (2, 3, 11), (2, 0, 11), (0, 5, 13)])
def test_the_enemy_rear_is_held_by_the_higher_of_front_and_rear(front, rear, target):
    mobs = [holding(zone, held) for zone, held in (("enemy-front", front), ("enemy-rear", rear)) if held]
    table = battle(lord("hana", zone="enemy-front"), elite("oni", zone="flank"), *mobs)
    table.declare(move("hana", "enemy-rear"), dice=HIGH)
    assert table.last_roll.target == target


def test_a_chain_of_two_breakthroughs_in_one_breath_is_an_overload():
    table = battle(lord("hana"), elite("oni"))
    entry = table.declare(
        move("hana", "enemy-front"), move("hana", "enemy-rear", overload=True), dice=HIGH * 3
    )
    assert [roll.purpose for roll in entry.rolls] == ["breakthrough", "overload", "breakthrough"]
    assert hana(table) == ("enemy-rear", 4, [])


def test_a_side_at_the_cap_blockades_and_throws_back_for_the_breath():
    narrow = {"zones": [{"id": "flank", "cap": 3}]}
    table = battle(lord("hana", breath_limit=9), FAR_OFF, holding("flank", 3), map=narrow)
    table.declare(move("hana", "flank"), dice=[9, 5])
    assert (table.last_roll.target, table.unit("hana").energy) == (15, 7)
    assert table.refused(move("hana", "flank")).startswith("thrown-back")
    table.declare(end_breath("hana"), pass_("oni"), move("hana", "flank"), dice=[9, 6])
    assert hana(table) == ("flank", 4, [])


@pytest.mark.parametrize("trait", ["ronin", "shinobi", "esoteric-monk", "shugenja", "wildlander", "hanyo"])
def test_some_enter_the_core_freely(trait):
    table = battle(lord("hana", traits=[trait]), FAR_OFF, holding("core", 9))
    table.declare(move("hana", "core"))
    assert hana(table) == ("core", 8, [])


@pytest.mark.parametrize(
    ("dice", "after"), [([9, 4], ("core", 7, [])), ([9, 3], ("ally-front", 7, ["defenseless"]))]
)
def test_others_enter_the_core_on_thirteen_whoever_holds_it(dice, after):
    table = battle(lord("hana"), FAR_OFF, holding("core", 9, "ally"))
    table.declare(move("hana", "core"), dice=dice)
    assert hana(table) == after


def test_leaving_the_core_safely_costs_four():
    table = battle(lord("hana", zone="core"), FAR_OFF)
    table.declare(move("hana", "flank"))
    assert hana(table) == ("flank", 6, [])


@pytest.mark.parametrize("attribute", ["finesse", "physique"])
@pytest.mark.parametrize(("dice", "zone"), [([5, 4], "flank"), ([5, 3], "core")])
def test_leaving_the_core_by_check_costs_two_and_risks_only_those(attribute, dice, zone):
    table = battle(lord("hana", zone="core", energy=10, **{attribute: 2}), FAR_OFF)
    table.declare(move("hana", "flank", exit="check"), dice=dice)
    assert hana(table) == (zone, 8, [])


@pytest.mark.parametrize(
    ("exit", "purposes", "cost"), [("safe", ["breakthrough"], 5), ("check", ["core_exit", "breakthrough"], 3)]
)
def test_leaving_the_core_into_an_enemy_led_zone_is_also_a_breakthrough(exit, purposes, cost):
    table = battle(lord("hana", zone="core"), elite("oni"))
    entry = table.declare(move("hana", "enemy-front", exit=exit), dice=HIGH * len(purposes))
    assert [roll.purpose for roll in entry.rolls] == purposes
    assert hana(table) == ("enemy-front", 10 - cost, [])


def test_a_forced_charge_reaches_the_enemy_rear_for_five_on_fifteen():
    table = battle(lord("hana", courage=1), elite("oni"))
    table.declare(CHARGE, dice=[9, 5])
    assert (table.last_roll.target, hana(table)) == (15, ("enemy-rear", 5, []))


def test_a_failed_forced_charge_strands_and_tires_for_one_round():
    table = battle(lord("hana"), elite("oni"))
    table.declare(CHARGE, dice=[9, 5])
    assert hana(table) == ("enemy-front", 0, ["defenseless"])
    table.finish_round()
    assert table.unit("hana").energy == 7
    table.finish_round()
    assert table.unit("hana").energy == 10


def test_a_forced_charges_bonuses_stack_only_across_categories():
    table = battle(lord("hana", traits=["cavalry", "shugenja-austerity", "fuma-band"]), elite("oni"))
    table.declare(CHARGE, dice=[9, 4])
    assert (table.last_roll.total, hana(table)) == (15, ("enemy-rear", 6, []))


def test_a_forced_charge_goes_from_ones_own_front_to_the_enemy_rear():
    assert battle(lord("hana", zone="flank"), FAR_OFF).refused(CHARGE).startswith("not-own-front")
    assert battle(lord("hana"), FAR_OFF).refused(CHARGE | {"to": "flank"}).startswith("not-enemy-rear")


@pytest.mark.parametrize(("to", "cost"), [("enemy-front", 1), ("flank", 2)])
def test_wind_blade_enters_among_enemies_for_one_less_and_without_a_check(to, cost):
    table = battle(lord("hana", traits=["wind-blade"]), elite("oni"))
    table.declare(move("hana", to))
    assert hana(table) == (to, 10 - cost, [])


def test_domination_given_by_a_ruling_bars_the_way_too():
    table = battle(lord("hana"), FAR_OFF)
    table.rule(modifier("flank", "domination", 5, side="enemy"))
    table.declare(move("hana", "flank"), dice=HIGH)
    assert table.last_roll.target == 13
