import pytest

from tests.support.table import adjust, attack, battle, elite, lord, rollback, squad

HIT = [9, 4]


def cohesion(table):
    return {id: each.cohesion for id, each in table.seen().squads.items()}


def test_cohesion_starts_at_three_or_four_and_never_passes_five():
    table = battle(lord("hana"), squad("levy"), squad("guards", grade="veteran"))
    assert cohesion(table) == {"levy": 3, "guards": 4}
    table.rule(adjust("levy", "cohesion", 9))
    assert table.squad("levy").cohesion == 5


def test_veterans_share_one_pool_of_wounds_and_fall_in_proportion():
    table = battle(lord("hana"), elite("oni"), squad("guards", "enemy", grade="veteran", members=4))
    table.declare(attack("hana", "guards"), dice=HIT)
    assert (table.squad("guards").wounds, table.squad("guards").members) == (1, 2)


def test_a_rounds_losses_cost_one_cohesion_at_the_lull_and_only_once():
    table = battle(lord("hana"), elite("oni"), squad("imps", "enemy"))
    table.declare(attack("hana", "imps"), attack("hana", "imps"), dice=HIT * 2)
    assert cohesion(table) == {"imps": 3}
    table.finish_round()
    table.finish_round()
    assert cohesion(table) == {"imps": 2}


def test_an_area_strike_costs_each_squad_in_the_zone_one_more():
    squads = squad("struck", "enemy"), squad("beside", "enemy"), squad("behind", "enemy", zone="enemy-rear")
    table = battle(
        lord("hana"), elite("oni"), *squads, house_rules={"techniques": {"strike": {"area": True}}}
    )
    table.declare(attack("hana", "struck"), attack("hana", "struck"), dice=HIT * 2)
    table.finish_round()
    assert cohesion(table) == {"struck": 1, "beside": 2, "behind": 3}


@pytest.mark.parametrize(("grade", "others"), [("lord", 2), ("elite", 3)])
def test_a_fallen_lord_shakes_its_whole_side_and_an_elite_its_own_squads(grade, others):
    squads = squad("own", commander="hana"), squad("others", commander="goro"), squad("imps", "enemy")
    table = battle(lord("hana", grade=grade), lord("goro"), elite("oni"), *squads)
    table.rule(adjust("hana", "wounds", -3))
    assert cohesion(table) == {"own": 2, "others": others, "imps": 3}


@pytest.mark.parametrize(
    ("hana", "zone", "left"),
    [
        ({}, "enemy-front", 2),
        ({"zone": "enemy-rear"}, "enemy-rear", 1),
        ({"weapon": "bow"}, "enemy-rear", 2),
    ],
)
def test_a_destroyed_squad_shakes_the_rest_twice_if_a_raider_stood_in_its_rear(hana, zone, left):
    squads = squad("last", "enemy", members=1, zone=zone), squad("rest", "enemy")
    table = battle(lord("hana", **hana), elite("oni"), *squads)
    table.declare(attack("hana", "last"), dice=HIT)
    assert (table.squad("last").status, table.squad("rest").cohesion) == ("destroyed", left)


def test_a_routed_squad_is_off_the_field():
    table = battle(lord("hana"), elite("oni", zone="flank"), squad("imps", "enemy"))
    table.rule(adjust("imps", "cohesion", -3))
    assert (table.squad("imps").status, table.squad("imps").zone) == ("routed", None)
    assert table.domination("enemy-front", "enemy") == 0
    assert table.refused(attack("hana", "imps")) == "target-out: Imps is routed."


def test_amidas_shield_prevents_one_rout_in_a_battle():
    table = battle(lord("monk", traits=["amidas-shield"]), elite("oni"), squad("levy"))
    table.rule(adjust("levy", "cohesion", -3))
    assert (table.squad("levy").status, table.squad("levy").cohesion) == ("active", 1)
    table.rule(adjust("levy", "cohesion", -1))
    assert table.squad("levy").status == "routed"


def brink():
    return battle(
        lord("hana"),
        elite("oni", zone="enemy-rear"),
        elite("captain"),
        squad("last", "enemy", members=1, lieutenant="captain"),
        squad("shaky", "enemy", cohesion=1),
        squad("captains", "enemy", cohesion=2, commander="captain"),
        squad("steady", "enemy"),
    )


def test_one_blow_cascades_through_a_destruction_a_lost_lieutenant_and_two_routs():
    table = brink()
    table.declare(attack("hana", "last"), dice=HIT)
    assert [each.status for each in table.seen().squads.values()] == [
        "destroyed",
        "routed",
        "routed",
        "active",
    ]
    assert (table.unit("captain").status, table.unit("captain").wounds) == ("dead", 0)
    assert table.squad("steady").cohesion == 2


def test_a_rollback_across_a_cascade_restores_every_squad_and_unit():
    table = brink()
    before = table.state.field
    table.declare(attack("hana", "last"), dice=HIT)
    table.declare(rollback(1))
    assert table.state.field == before
