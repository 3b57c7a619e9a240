"""A campaign's own content, saved as a file and loaded into another campaign."""

import pytest

from tests.support.serving import new_campaign
from tests.support.table import elite, lord

CUT = {
    "name": "No",
    "cost": 3,
    "on_hit": [{"type": "trait", "target": "target", "trait": "gash", "lulls": 2}],
}
OWN = {
    "breath": {"limit": 6},
    "techniques": {"cut": CUT},
    "traits": {
        "gash": {"name": "切り傷 #1: deep", "always": [{"type": "modifier", "stat": "hazard", "by": 1}]}
    },
}


def house_rules(gm):
    return gm.get(f"/campaigns/{gm.campaign}")["house_rules"]


def load(gm, file, format="yaml", then="", **headers):
    headers = {"Content-Type": f"application/{format}", **headers}
    return gm.send("POST", f"/campaigns/{gm.campaign}/content{then}", headers=headers, content=file)


@pytest.mark.parametrize("format", ["yaml", "json"])
def test_a_saved_file_gives_another_campaign_the_same_content(server, gm, format):
    gm.change_roster({"type": "house_rules", "house_rules": OWN})
    saved = gm.send("GET", f"/campaigns/{gm.campaign}/content", params={"format": format})
    assert saved.headers["content-disposition"] == f'attachment; filename="content.{format}"'
    other = new_campaign(server)
    assert load(other, saved.content, format).json() == {
        "added": ["breath.limit", "techniques.cut", "traits.gash"],
        "overwritten": [],
    }
    assert house_rules(other) == house_rules(gm)
    assert load(other, saved.content, format).json() == {"added": [], "overwritten": []}
    log = other.battle(lord("hana", techniques=["cut"]), elite("oni"))
    assert other.get(f"/encounters/{log}/rules")["values"]["traits"]["gash"]["name"] == "切り傷 #1: deep"


def test_loading_says_what_it_would_overwrite_and_then_what_it_did(gm):
    gm.change_roster({"type": "house_rules", "house_rules": OWN})
    before, file = house_rules(gm), "house_rules:\n  techniques: {cut: {cost: 4}, jab: {cost: 1}}"
    told = {"added": ["techniques.jab"], "overwritten": ["techniques.cut"]}
    assert (load(gm, file, then="/preview").json(), house_rules(gm)) == (told, before)
    first, again = (load(gm, file, **{"Idempotency-Key": "once"}).json() for _ in range(2))
    assert first == again == told
    assert house_rules(gm) == before | {"techniques": {"cut": {"cost": 4}, "jab": {"cost": 1}}}
    lines = gm.get(f"/campaigns/{gm.campaign}/history")["entries"][-1]["lines"]
    assert lines == ["Added: Jab. Changed: Cut."]


def test_a_file_may_name_the_shelfs_pieces(gm):
    assert load(gm, "unit_types: {sniper: {sheet: {grade: elite, weapon: teppo}}}").status_code == 201
    assert list(house_rules(gm)["weapons"]) == ["teppo"]


@pytest.mark.parametrize("then", ["", "/preview"])
@pytest.mark.parametrize(
    ("file", "detail"),
    [
        ("{}", "holds nothing to load"),
        ("tecniques: {}", "Did you mean 'techniques'?"),
        ("weapons: {club: {techniques: [smsh]}}", "weapons.club.techniques: "),
        (
            "maneuvers: {x: {effects: [{type: adjust, stat: cohesion, by: 1}]}}",
            "maneuvers.x.effects[0]: fits no",
        ),
    ],
)
def test_a_file_that_cannot_work_is_refused_with_its_place(gm, file, detail, then):
    refusal = load(gm, file, then=then)
    assert (refusal.status_code, house_rules(gm)) == (422, {})
    assert detail in refusal.json()["detail"] and "actions[" not in refusal.json()["detail"]


def test_players_cannot_read_the_file(gm):
    assert gm.seat("Somebody").send("GET", f"/campaigns/{gm.campaign}/content").status_code == 403
