import pytest

from projections.zones import zones_view
from tests.support.table import act, adjust, battle, duel, elite, lord, mob, modifier, order, squad


def zone(table, id):
    return zones_view(table.state).zones[id]


def test_a_zone_lists_each_contribution_exactly_and_with_its_source():
    table = battle(
        lord("hana", presence=1, maneuvers=["checking-stance"]),
        elite("oni"),
        squad("spears", commander="hana", losses=2, tactics=["shield-wall-formation"]),
    )
    table.declare(
        act("stance", "hana", maneuver="checking-stance"), order("hana", "spears", "shield-wall-formation")
    )
    table.rule(modifier("ally-front", "domination", 1, side="ally", label="Palisade"))
    front = zone(table, "ally-front")
    assert [(each.id, each.label, each.exact, each.source) for each in front.contributions] == [
        ("ally-front", "Palisade", "1", None),
        ("hana", "Lord", "3/2", "book"),
        ("hana", "Aura", "1", None),
        ("hana", "Checking Stance", "2", "book"),
        ("spears", "Minion squad", "6/5", "book"),
        ("spears", "Shield Wall Formation", "3/5", "house"),
    ]
    assert front.domination == {"ally": 7, "enemy": 0}


@pytest.mark.parametrize(
    ("heads", "leader", "control"),
    [(4, None, "even"), (6, "enemy", "advantage"), (12, "enemy", "advantage"), (14, "enemy", "complete")],
)
def test_a_lead_of_up_to_four_is_advantage_and_five_complete_control(heads, leader, control):
    front = zone(battle(lord("hana"), mob("rabble", heads, zone="ally-front")), "ally-front")
    assert (front.leader, front.control) == (leader, control)


def test_the_fallen_and_the_routed_occupy_no_zone():
    table = battle(lord("hana"), lord("goro"), elite("oni"), squad("levy", cohesion=1), squad("spears"))
    table.rule(adjust("goro", "wounds", -3))
    assert zone(table, "ally-front").occupants == ["hana", "spears"]


def test_a_narrow_path_shows_who_blockades_it():
    table = battle(lord("hana"), elite("oni", zone="flank"), map={"zones": [{"id": "flank", "cap": 3}]})
    assert (zone(table, "flank").domination["enemy"], zone(table, "flank").blockaded_by) == (3, ["enemy"])


def test_a_duel_has_a_distance_in_place_of_zones():
    seen = zones_view(duel(lord("hana"), lord("jubei")).state)
    assert (seen.zones, seen.duel.distance) == ({}, "far")
