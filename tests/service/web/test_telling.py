"""What the pages say of renamed things, revoked seats, house rules and undoing."""

from tests.service.web.browsing import Browser
from tests.support.table import act, elite, lord, squad


def test_an_objective_goes_by_its_foes_present_name(gm, host):
    drafts = f"/campaigns/{gm.campaign}/drafts"
    draft = gm.post(drafts, {"setup": {"units": [lord("hana"), elite("foe", name="Gonta")]}})["id"]
    host.open(f"{drafts}/{draft}/cues?start=fell")
    host.do("part", {"part.who": "Gonta"})
    stored = gm.get(f"{drafts}/{draft}")
    stored["setup"]["units"][1]["name"] = "Chief"
    gm.send(
        "PUT", f"{drafts}/{draft}", {"version": stored["version"], "setup": stored["setup"]}
    ).raise_for_status()
    assert "Gonta" not in host.open(f"{drafts}/{draft}").text
    page = host.open(f"/encounters/{gm.post(f'{drafts}/{draft}/begin')['id']}")
    assert "Fell the leader (Chief)" in page.text and "Gonta" not in page.text


def test_play_waits_for_the_gm_while_a_seat_is_revoked(server, gm, host, ford):
    seat, goro = f"/campaigns/{gm.campaign}/seats/{ford.hana.id}", Browser(server, ford.goro)
    gm.send("DELETE", seat).raise_for_status()
    assert "It is Hana's breath. Waiting for the GM." in goro.open(ford.url).text
    table = host.open(ford.url)
    assert "It waits on you. The seat of Hana's player is revoked." in table.text
    assert "Your move" in table.text and "Act for Hana" not in table.text
    screen = host.open(f"{ford.url}/gm").text
    assert "Hana: Hana's player (revoked)." in screen and "waits for you in place of Hana's player" in screen
    assert [wait["revoked"] for wait in gm.get("/waiting")["items"]] == [True]
    gm.post(f"{seat}/token")
    assert "Waiting for Hana's player." in host.open(ford.url).text and "revoked" not in host.page.text


def test_the_rosters_log_names_each_rule_and_piece(gm):
    own = {"move": {"cost": 1}, "traits": {"t1": {"name": "Keen"}}}
    for action in (
        {"type": "house_rules", "house_rules": own},
        {"type": "house_rules", "house_rules": own},
        {
            "type": "load",
            "house_rules": {"traits": {"t1": {"name": "Keener"}}, "weapons": {"yari": {"length": 5}}},
        },
        {"type": "house_rules", "house_rules": {}},
        {"type": "enrol", "unit": {"id": "sayo", "name": "Sayo", "type": "onmyoji"}},
    ):
        gm.change_roster(action)
    path = f"/campaigns/{gm.campaign}/history"
    *rules, enrolment = lines = [each["lines"] for each in gm.get(path, after=1)["entries"]]
    assert rules == [
        ["House rules of this table: Move, cost is 1. Added: Keen."],
        ["The house rules stay as they were."],
        ["Changed: Keener; Yari."],
        ["Taken out of the house rules: Move, cost; Keener; Yari."],
    ]
    assert enrolment[0] == "Sayo: enrolled." and enrolment[1].startswith(
        "Published pieces come into play: Onmyoji;"
    )
    assert [each["lines"] for each in gm.get(path, after=3)["entries"]] == lines[2:]


def test_an_undo_and_a_squad_of_one_are_told_plainly(gm):
    log = gm.battle(lord("hana"), elite("oni"), squad("guard", grade="veteran", members=1))
    assert any(line.startswith("Guard (1 ally Veteran,") for line in gm.history(log)[0]["lines"])
    gm.declare(log, act("reserve", "hana"))
    undone = gm.declare(log, {"type": "rollback", "to": 1})
    assert undone["entry"]["lines"] == ["GM undoes all play after entry 1."]


def test_a_turn_that_its_own_seat_has_played_again_names_it_once(gm):
    log = gm.battle(lord("hana"), elite("oni"))
    for action in (act("reserve", "hana"), {"type": "rollback", "to": 1}, {"type": "replay"}):
        gm.declare(log, action)
    assert "GM, played again**" in "".join(gm.get(f"/encounters/{log}/transcript")["messages"])
