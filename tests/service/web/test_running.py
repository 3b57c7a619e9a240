"""The GM's forms, sent without a script."""

import pytest

from service.app.content.samples import SAMPLES
from tests.service.web.browsing import Browser, state_on
from tests.support.serving import Server, new_campaign

BRIDGE = (
    "map:\n  zones: [{id: bank}, {id: bridge, cap: 3}, {id: gate}]\n  links: [[bank, bridge], [bridge, gate]]"
)


def test_the_roster_from_hire_to_a_sealed_battle(gm, host):
    here = f"/campaigns/{gm.campaign}"
    host.open(f"{here}/enrol")
    host.do("enrol", {"actions.0.unit.name": "Ōtani's Hana", "actions.0.unit.attributes.courage": "+2"})
    host.open(f"{here}/enrol?kind=hire")
    hire = {
        "actions.0.squad.name": "村人",
        "actions.0.squad.type": "militia",
        "actions.0.squad.commander": "otanis-hana",
    }
    assert "costs 3 gold, and the campaign has 0" in host.send("enrol", hire).text
    gm.change_roster({"type": "gold", "by": 3, "reason": "Tax"})
    host.do("enrol")
    host.do("gold", {"actions.0.by": "4", "actions.0.reason": "Plunder"})
    assert "Season 2 · 4 gold" in host.do("season").text
    host.open(f"{here}/setup?kind=battle")
    host.do("setup", press="An enemy")
    ticked = {"enrolled.unit[]": "otanis-hana", "enrolled.squad[]": list(gm.get(here)["squads"])}
    battle = host.do("setup", {"units.0.name": "Oni"} | ticked)
    ((id, squad),) = state_on(battle, gm)["squads"].items()
    assert squad["commander"] == "otanis-hana"
    host.open(next(link for link in battle.links if link.endswith("/gm")))
    host.do("end", {"actions.0.winner": "The allies"})
    host.do("seal")
    assert "Fought 1 · won 1" in host.open(f"{here}/roster/{id}").text
    assert "must survive 5 battles" in host.send("promote").text
    host.do("standing", {"actions.0.battles": "5", "actions.0.reason": "Old wars"})
    host.open(f"{here}/roster/{id}")
    assert "Veteran ×3" in host.do("promote").text
    host.open(f"{here}/roster/{id}")
    host.do("standing", {"actions.0.status": "Destroyed", "actions.0.reason": "Plague"})
    host.open(f"{here}/roster/{id}")
    assert "Reforming" in host.do("reform").text
    host.open(f"{here}/roster/otanis-hana")
    host.do("sheet", {"part.weapon": "Yari", "actions.0.reason": "A gift"})
    sheet = gm.get(here)["characters"]["otanis-hana"]["sheet"]
    assert (sheet["weapon"], sheet["attributes"]) == ("yari", {"courage": 2})


def test_a_setup_by_form_with_a_map_of_its_own(gm, host):
    host.open(f"/campaigns/{gm.campaign}/setup?kind=battle")
    host.do("setup", {"units.0.name": "花", "units.1.name": "鬼", "more": BRIDGE}, "Offer this map")
    page = host.do("setup", {"units.0.zone": "Bank", "units.1.zone": "Bridge"})
    assert {unit["name"]: unit["zone"] for unit in state_on(page, gm)["units"].values()} == {
        "花": "bank",
        "鬼": "bridge",
    }
    assert "Blockaded" in page.text


@pytest.mark.parametrize("id", SAMPLES)
def test_each_sample_begins(gm, host, id):
    player = gm.seat("A player")
    host.open(f"/campaigns/{gm.campaign}/setup")
    units = state_on(host.do(f"sample-{id}", {"units.1.seat": "A player"}), gm)["units"]
    assert [unit["seat"] for unit in units.values()][:2] == [None, player.id]


def test_a_setup_from_a_file_or_pasted(gm, host):
    toml = b'kind = "duel"\nname = "From a file"\n[[units]]\nid = "a"\n[[units]]\nid = "b"\n'
    form = host.open(f"/campaigns/{gm.campaign}/setup")
    assert state_on(host.do("file", file=("duel.toml", toml)), gm)["name"] == "From a file"
    host.open(form.url)
    refused = host.send("file", {"text": "unitz: []"})
    assert "Did you mean 'units'?" in refused.text and refused.value("file", "text") == "unitz: []"


def test_an_export_moves_to_another_server(tmp_path, host, ford):
    export = host.open(f"{ford.url}/export").response.content
    elsewhere = Server(str(tmp_path / "battlelog.db"))
    try:
        gm = new_campaign(elsewhere)
        player, browser = gm.seat("A player"), Browser(elsewhere, gm)
        browser.open(f"/campaigns/{gm.campaign}/setup")
        assert "does not verify" in browser.send("import", file=("log.jsonl", export[:900])).text
        browser.do("import", file=("log.jsonl", export))
        browser.do("assign", {"actions.0.unit": "Hana", "actions.0.seat": "A player"})
        assert gm.state(ford.log)["units"]["hana"]["seat"] == player.id
    finally:
        elsewhere.stop()


def test_house_rules_come_back_as_they_were_saved(gm, host):
    form = host.open(f"/campaigns/{gm.campaign}/rules")
    assert "15 (house default)" in form.text
    host.do(
        "house-rules",
        {"house_rules.forced_charge.target": "13", "more": "strength: {minions: [1, 1, 2, 2, 3]}"},
    )
    host.open(form.url)
    host.do("house-rules")
    saved = gm.get(f"/campaigns/{gm.campaign}")["house_rules"]
    assert saved == {"forced_charge": {"target": 13}, "strength": {"minions": [1, 1, 2, 2, 3]}}


def test_an_amendment_shows_to_players_as_the_tables_own(server, host, ford):
    host.open(f"{ford.url}/rules")
    host.do("amend", {"house_rules.move.cost": "1", "reason": "Dry ground"})
    assert "Cost 1 this table's rule" in Browser(server, ford.hana).open(f"{ford.url}/rules").text


@pytest.mark.parametrize(
    ("button", "typed", "told"),
    [
        ("Wounds, Energy", {"target": "Hana", "stat": "Wounds", "by": "-1"}, "Hana: Wounds −1"),
        ("A modifier", {"target": "Flank", "stat": "Domination", "by": "2", "side": "Ally"}, "+2 Domination"),
        ("A condition", {"target": "Goro", "condition": "Defenseless"}, "Goro: Defenseless"),
        ("End a modifier", {"target": "Oni of the ford", "label": "yoma"}, "ends"),
        ("Status", {"target": "River raiders", "status": "Routed"}, "River raiders"),
        ("Move somebody", {"target": "Goro", "zone": "Flank"}, "Flank"),
        ("Give the breath", {"target": "Goro"}, "Goro has the breath"),
        ("Change of command", {"target": "Goro's bows", "commander": "Hana"}, "Hana"),
        ("Teach", {"target": "Hana", "weapon": "Bow"}, "Hana now has: Bow"),
        ("A zone", {"zone.id": "weir", "zone.name": "The weir"}, "The weir"),
        ("Open or close", {"between.0": "Flank", "between.1": "Core", "open": "No"}, "Flank"),
        ("A new unit", {"units.0.name": "Kappa", "units.0.grade": "Elite"}, "Kappa"),
        ("A new squad", {"squads.0.name": "Stragglers"}, "Stragglers"),
        ("Lurker", {"units.0.zone": "Core"}, "Lurker"),
    ],
)
def test_each_effect_of_a_ruling_has_a_form(gm, host, ford, button, typed, told):
    gm.change_roster(
        {"type": "enrol", "unit": {"id": "lurker", "name": "Lurker", "side": "enemy", "grade": "elite"}}
    )
    host.open(f"{ford.url}/gm")
    host.do("ruling", {"reason": "So it goes"}, button)
    host.do("ruling", {f"effects.0.{name}": value for name, value in typed.items()})
    assert told in " ".join(gm.history(ford.log)[-1]["lines"][1:])


def test_a_correction_shows_how_far_it_gets(gm, host, ford):
    for target in ("raiders", "oni"):
        ford.hana.declare(
            ford.log, {"type": "attack", "unit": "hana", "target": target}, dice=[6, 5], fate="never"
        )
    host.open(f"{ford.url}/rollback?to=1")
    host.do("rollback", press="then correct")
    host.do(
        "ruling", {"reason": "Mist", "more": "effects: [{type: modifier, target: oni, stat: defense, by: 3}]"}
    )
    assert "1 of 2 will be played again. It stops at entry 3." in host.open(f"{ford.url}/correct").text
    assert "It stops" not in host.do("again", {"skip[]": "3"}, "Preview again").text
    assert "Entry 2 is played again." in host.do("again", press="Play them again").text


def test_the_clock_is_set_and_a_post_is_hidden(gm, host, ford):
    ford.goro.declare(ford.log, say="Something rude")
    host.open(f"{ford.url}/gm")
    host.do("clock", {"actions.0.deadline_seconds": "2 days"})
    host.do("clock", {"actions.0.extend_seconds": "1 day"})
    assert "until Feb 3, 2026 09:30 UTC" in host.open(ford.url).text
    host.open(f"{ford.url}/replay?at=2")
    assert "Something rude" not in host.do("hide").text


def test_a_new_row_stands_in_its_sides_front_on_any_map(gm, host):
    host.open(f"/campaigns/{gm.campaign}/setup?kind=battle")
    own = BRIDGE.replace("id: gate", "id: gate, kind: front, side: enemy")
    page = host.do("setup", {"units.0.name": "Hana", "units.1.name": "Oni", "more": own})
    host.open(next(link for link in page.links if link.endswith("/gm")))
    host.do("ruling", {"reason": "More"}, "A new unit")
    host.do("ruling", {"effects.0.units.0.name": "Kappa"})
    assert [unit["zone"] for unit in state_on(page, gm)["units"].values()] == ["bank", "gate", "gate"]


def test_a_rollback_goes_to_the_entry_that_was_typed_once_that_is_shown(gm, host, ford):
    for zone in ("ally-rear", "ally-front"):
        ford.hana.declare(ford.log, {"type": "move", "unit": "hana", "to": zone})
    host.open(f"{ford.url}/rollback")
    assert host.send("rollback", {"actions.0.to": "99"}, "Preview").status == 200
    host.open(f"{ford.url}/rollback")
    shown = host.send("rollback", {"actions.0.to": "1"}, "then correct")
    assert "Roll back to entry 1" in shown.text and gm.state(ford.log)["seq"] == 3
    host.do("rollback", press="then correct")
    assert gm.history(ford.log)[-1]["actions"][0]["to"] == 1


def test_a_promotion_gives_no_tactic_that_the_squad_has(gm, host):
    squad = {"id": "spears", "type": "ashigaru-spears"}
    gm.change_roster(
        {"type": "enrol", "squad": squad}, {"type": "edit", "id": "spears", "battles": 5, "reason": "Wars"}
    )
    (held,) = gm.get(here := f"/campaigns/{gm.campaign}")["squads"]["spears"]["tactics"]
    assert held not in dict(host.open(f"{here}/roster/spears").options["promote", "actions.0.tactic"])
    assert "has already" in host.send("promote", {"actions.0.tactic": held}).text
