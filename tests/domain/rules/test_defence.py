import pytest

from tests.support.table import act, adjust, attack, battle, elite, end_breath, lord, move, order, squad

BLOW = attack("oni", "hana")
HIT, PARRY, TOO_LOW = [8, 4], [9, 2], [8, 2]  # with Finesse +1 the parry ties the attack's 12
RESERVE = act("reserve", "hana")


def under_attack(*first, courage=0, dice=(), **policy):
    table = battle(
        lord("hana", finesse=1, policy={"fate": "never", **policy}),
        elite("oni", courage=courage),
        squad("imps", "enemy", commander="oni"),
    )
    table.declare(*first, end_breath("hana"), dice=dice)
    table.give_breath("oni")
    return table


@pytest.mark.parametrize(("parry", "wounds"), [(PARRY, 3), (TOO_LOW, 2)])
def test_a_reserved_parry_costs_one_and_cancels_a_hit_that_it_equals(parry, wounds):
    table = under_attack(RESERVE)
    table.declare(BLOW, dice=HIT + parry)
    hana = table.unit("hana")
    assert (hana.wounds, hana.energy, hana.reserved) == (wounds, 10, None)


def test_a_miss_does_not_use_the_reservation_but_the_lull_ends_it():
    table = under_attack(RESERVE)
    table.declare(BLOW, dice=[2, 3])
    assert table.unit("hana").reserved == "parry"
    table.finish_round()
    assert table.unit("hana").reserved is None


def test_one_reservation_is_held_at_a_time():
    assert battle(lord("hana"), elite("oni")).refused(RESERVE, RESERVE).startswith("already-reserved")


def test_by_default_nothing_is_improvised_in_a_battle():
    table = under_attack()
    table.declare(BLOW, dice=HIT)
    assert (table.unit("hana").wounds, table.unit("hana").energy) == (2, 10)


def test_the_policy_always_improvises_for_two_energy():
    table = under_attack(defend="always")
    table.declare(BLOW, dice=HIT + PARRY)
    assert (table.unit("hana").wounds, table.unit("hana").energy) == (3, 8)


def test_nothing_is_improvised_without_the_energy():
    table = under_attack(defend="always")
    table.rule(adjust("hana", "energy", -9))
    table.declare(BLOW, dice=HIT)
    assert table.unit("hana").wounds == 2


def test_the_policy_never_leaves_even_a_reservation_unused():
    table = under_attack(RESERVE, defend="never")
    table.declare(BLOW, dice=HIT)
    assert (table.unit("hana").wounds, table.unit("hana").reserved) == (2, "parry")


@pytest.mark.parametrize(("option", "dice", "after"), [("parry", PARRY, (3, 8)), ("decline", [], (2, 10))])
def test_the_policy_ask_holds_the_wound_back_until_the_answer(option, dice, after):
    table = under_attack(defend="ask")
    table.declare(BLOW, dice=HIT)
    assert (table.prompts[0].kind, table.unit("hana").wounds) == ("defend", 3)
    table.answer(option, dice=dice)
    assert (table.unit("hana").wounds, table.unit("hana").energy) == after


def test_a_defence_that_cannot_reach_the_total_is_not_tried():
    table = under_attack(RESERVE, courage=3, defend="ask")
    table.declare(BLOW, dice=[10, 9])
    assert (table.prompts, table.unit("hana").wounds, table.unit("hana").reserved) == ([], 2, "parry")


def test_the_defenseless_have_no_defence():
    table = under_attack(RESERVE, move("hana", "enemy-front"), dice=[1, 2])
    table.declare(BLOW, dice=HIT)
    assert (table.last_roll.target, table.unit("hana").wounds) == (6, 2)


def test_a_fumbled_parry_leaves_the_defender_defenseless_and_rolls_on_no_table():
    table = under_attack(RESERVE)
    table.declare(BLOW, dice=[*HIT, 1, 1])
    assert table.unit("hana").conditions == ["defenseless"]


def test_a_squads_attack_can_be_parried_too():
    table = under_attack(RESERVE)
    table.declare(order("oni", "imps", "attack", target="hana"), dice=HIT + PARRY)
    assert table.unit("hana").wounds == 3


def test_the_order_is_attack_and_fate_then_defence_and_fate_then_wounds_then_the_table():
    table = battle(
        lord("hana", policy={"fate": "ask"}),
        lord("rival", side="enemy", wounds=5, energy=9, policy={"fate": "ask", "defend": "always"}),
    )
    table.declare(attack("hana", "rival"), dice=[10, 9])
    table.answer("second+1", dice=[10, 9])
    assert (table.prompts[0].unit, table.unit("rival").wounds) == ("rival", 5)
    entry = table.answer("decline", dice=[5])
    assert [roll.purpose for roll in entry.rolls] == ["defence", "mandate"]
    assert table.unit("rival").wounds == 1


def test_a_parried_mandate_rolls_on_no_table():
    table = under_attack(RESERVE)
    entry = table.declare(BLOW, dice=[10, 10, 10, 9])
    assert (len(entry.rolls), table.unit("hana").wounds) == (2, 3)
