import pytest

from domain.errors import Malformed
from projections.zones import zones_view
from tests.support.table import act, attack, battle, elite, lord, move

GORGE = {
    "zones": [
        {"id": "camp", "kind": "front", "side": "ally"},
        {"id": "bridge", "name": "Rope bridge", "cap": 3},
        {"id": "gate", "kind": "front", "side": "enemy"},
        {"id": "keep", "kind": "rear", "side": "enemy"},
    ],
    "links": [["camp", "bridge"], ["bridge", "gate"], ["gate", "keep"]],
}


def links(table):
    return {id: set(zone.links) for id, zone in zones_view(table.state).zones.items()}


def test_the_default_map_is_a_line_with_a_core_and_a_flank():
    assert links(battle(lord("hana"))) == {
        "ally-rear": {"ally-front"},
        "ally-front": {"ally-rear", "enemy-front", "core", "flank"},
        "enemy-front": {"enemy-rear", "ally-front", "core", "flank"},
        "enemy-rear": {"enemy-front"},
        "core": {"ally-front", "enemy-front", "flank"},
        "flank": {"ally-front", "enemy-front", "core"},
    }


def test_a_battle_may_bring_its_own_map():
    table = battle(lord("hana", zone="camp"), elite("oni", zone="gate"), map=GORGE)
    assert list(links(table)) == ["camp", "bridge", "gate", "keep"]
    assert table.refused(attack("hana", "oni")).startswith("out-of-reach")
    table.declare(move("hana", "bridge"))
    assert table.unit("hana").zone == "bridge"


def test_a_forced_charge_finds_the_rear_and_the_front_of_any_map():
    table = battle(lord("hana", zone="camp"), elite("oni", zone="gate"), map=GORGE)
    table.declare(act("forced_charge", "hana"), dice=[2, 3])
    assert (table.last_roll.about, table.unit("hana").zone) == ("keep", "gate")


def test_the_gm_adds_a_zone_and_opens_and_closes_links_in_play():
    table = battle(lord("hana"), elite("oni"))
    table.rule(
        {"type": "zone", "zone": {"id": "reeds"}},
        {"type": "link", "between": ["reeds", "ally-front"]},
        {"type": "link", "between": ["ally-front", "flank"], "open": False},
    )
    assert table.refused(move("hana", "flank")).startswith("not-adjacent")
    table.declare(move("hana", "reeds"))
    assert table.unit("hana").zone == "reeds"


def test_changing_a_zone_keeps_its_links():
    table = battle(lord("hana"), elite("oni"))
    table.rule({"type": "zone", "zone": {"id": "enemy-front", "cap": 3}})
    table.declare(move("hana", "enemy-front"), dice=[2, 3])
    assert table.last_roll.target == 15


@pytest.mark.parametrize(
    ("map", "message"),
    [
        ({"zones": [{"id": "marsh"}]}, "a map of your own needs links"),
        ({"zones": [{"id": "a"}, {"id": "a"}], "links": []}, "used twice"),
        ({"zones": [{"id": "a", "kind": "front"}], "links": []}, r"map.zones\[0\].side: is required"),
        ({"links": [["core", "core"]]}, "linked to itself"),
        ({"links": [["core", "flanc"]]}, "Did you mean 'flank'"),
    ],
)
def test_a_faulty_map_is_refused(map, message):
    with pytest.raises(Malformed, match=message):
        battle(lord("hana"), map=map)
