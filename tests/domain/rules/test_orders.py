import pytest

from tests.support.table import act, adjust, battle, elite, end_breath, lord, mob, order, pass_, squad

HOLD = order("hana", "spears", "hold")


def commanded(*others, wisdom=0, **sheet):
    hana = lord("hana", wisdom=wisdom, courage=3, breath_limit=10)
    return battle(hana, elite("oni"), squad("spears", commander="hana", **sheet), *others)


def advance(to):
    return order("hana", "spears", "advance", to=to)


@pytest.mark.parametrize(("wisdom", "cost"), [(1, 2), (2, 1)])
def test_an_order_costs_the_commander_two_or_one_at_wisdom_two(wisdom, cost):
    table = commanded(wisdom=wisdom)
    table.declare(advance("flank"))
    assert (table.squad("spears").zone, table.unit("hana").energy) == ("flank", 10 - cost)


@pytest.mark.parametrize(("dice", "zone"), [([6, 5], "enemy-front"), ([6, 4], "ally-front")])
def test_an_advance_against_the_enemy_costs_one_more_and_is_an_unmodified_breakthrough(dice, zone):
    table = commanded()
    table.declare(advance("enemy-front"), dice=dice)
    assert (table.last_roll.total, table.last_roll.target) == (sum(dice), 11)
    assert (table.squad("spears").zone, table.unit("hana").energy) == (zone, 7)


def test_a_squad_that_fails_a_breakthrough_is_defenseless_until_the_lull():
    table = commanded()
    table.declare(advance("enemy-front"), end_breath("hana"), pass_("oni"), dice=[1, 2])
    assert (table.turn, table.squad("spears").defense) == ("hana", 6)
    table.finish_round()
    assert table.squad("spears").defense == 10


def test_entering_and_leaving_the_core_each_take_a_check_and_one_cohesion_at_once():
    table = commanded()
    table.declare(advance("core"), dice=[9, 4])
    assert (table.last_roll.target, table.squad("spears").cohesion) == (13, 2)
    table.declare(advance("flank"), dice=[9, 2])
    assert (table.last_roll.target, table.squad("spears").cohesion) == (11, 1)
    assert table.unit("hana").energy == 4


def test_hold_gives_two_defense_once_until_the_squad_moves():
    table = commanded()
    table.declare(HOLD, HOLD)
    assert table.squad("spears").defense == 12
    table.declare(advance("flank"))
    assert table.squad("spears").defense == 10


def test_hold_ends_at_the_lull():
    table = commanded()
    table.declare(HOLD)
    table.finish_round()
    assert table.squad("spears").defense == 10


def test_a_squad_attacks_once_a_round():
    table, strike = commanded(), order("hana", "spears", "attack", target="oni")
    table.declare(strike, dice=[2, 3])
    assert table.refused(strike).startswith("once-a-round")
    table.finish_round()
    assert len(table.declare(strike, dice=[2, 3]).rolls) == 1


@pytest.mark.parametrize(
    ("dice", "minions", "wounds"),
    [
        ([5, 4], 0, 0),
        ([8, 4], 1, 1),
        ([9, 4], 2, 1),
        ([9, 7], 2, 1),
        ([9, 8], 3, 1),
        ([5, 5], 3, 2),
        ([10, 10], 3, 3),
    ],
)
def test_one_unmodified_roll_gives_the_hit_and_its_strength(dice, minions, wounds):
    table = commanded(
        squad("imps", "enemy"), elite("ogre", defense=10, wounds=4), squad("more", commander="hana")
    )
    volleys = order("hana", "spears", "attack", target="imps"), order("hana", "more", "attack", target="ogre")
    entry = table.declare(*volleys, dice=dice * 2)
    assert [roll.total for roll in entry.rolls] == [sum(dice)] * 2
    assert (table.squad("imps").members, table.unit("ogre").wounds) == (5 - minions, 4 - wounds)
    assert table.squad("imps").cohesion == (2 if dice == [10, 10] else 3)


def test_a_squad_fells_one_of_a_mob_without_a_roll():
    table = commanded(mob("rabble", 4))
    table.declare(order("hana", "spears", "attack", target="rabble"))
    assert table.unit("rabble").members == 3


def test_a_melee_squad_does_not_reach_from_the_rear():
    refusal = commanded(zone="ally-rear").refused(order("hana", "spears", "attack", target="oni"))
    assert refusal.startswith("out-of-reach: Melee reaches")


def test_a_missed_volley_into_the_core_risks_friendly_fire():
    table = commanded(elite("ogre", zone="core"), squad("van", zone="core"), reach="ranged", zone="ally-rear")
    table.declare(order("hana", "spears", "attack", target="ogre"), dice=[2, 3, 30])
    assert table.squad("van").members == 4


def test_a_round_that_starts_with_an_enemy_in_the_rear_silences_the_volleys_there():
    table = commanded(reach="ranged", zone="ally-rear")
    volley = order("hana", "spears", "attack", target="oni")
    table.rule({"type": "place", "target": "oni", "zone": "ally-rear"})
    table.declare(volley, dice=[2, 3])
    table.finish_round()
    table.rule({"type": "place", "target": "oni", "zone": "enemy-front"})
    assert table.refused(volley).startswith("rear-cut-off")
    table.finish_round()
    assert len(table.declare(volley, dice=[2, 3]).rolls) == 1


@pytest.mark.parametrize(
    ("to", "refusal"),
    [
        ("goro", "not-a-squad: Goro is an individual, and individuals take no orders."),
        ("bows", "not-your-squad: Hana does not command Bows; only Goro gives it orders."),
        ("imps", "not-your-squad: Imps is of the other side, and obeys only its own commander."),
    ],
)
def test_orders_go_only_to_ones_own_squads(to, refusal):
    table = commanded(lord("goro"), squad("bows", commander="goro"), squad("imps", "enemy"))
    assert table.refused(order("hana", to, "hold")) == refusal


@pytest.mark.parametrize(
    ("stat", "refusal"),
    [("cohesion", "squad-routed: Spears has routed"), ("members", "squad-destroyed: Spears is destroyed")],
)
def test_a_squad_that_has_left_the_field_takes_no_orders(stat, refusal):
    table = commanded()
    table.rule(adjust("spears", stat, -5))
    assert table.refused(HOLD).startswith(refusal)


@pytest.mark.parametrize(("wisdom", "cost"), [(0, 2), (2, 1)])
def test_a_squad_without_command_holds_its_ground_until_somebody_takes_it(wisdom, cost):
    table = commanded(lord("goro", wisdom=wisdom))
    table.rule(adjust("hana", "wounds", -3))
    assert table.domination("ally-front", "ally") == 4
    assert "must take command" in table.refused(order("goro", "spears", "hold"))
    table.declare(act("take_command", "goro", target="spears"), order("goro", "spears", "hold"))
    assert (table.squad("spears").commander, table.unit("goro").energy) == ("goro", 10 - 2 * cost)


def test_command_is_not_taken_from_one_who_stands_nor_by_a_lone_veteran():
    table = commanded(lord("goro"), lord("old", grade="veteran", energy=5), squad("strays"))
    table.give_breath("goro")
    assert table.refused(act("take_command", "goro", target="spears")).startswith("has-commander")
    table.give_breath("old")
    assert table.refused(act("take_command", "old", target="strays")).startswith("cannot-command")
