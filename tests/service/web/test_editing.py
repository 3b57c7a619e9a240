"""Editing forms send what changed, against the version that they showed, and can clear a value."""

import pytest

from service.app.content.samples import sample
from tests.recorded.editions import old_table
from tests.service.web.browsing import Browser
from tests.support.exports import signed_export

NOTHING, OUTDATED = "Nothing was changed", "This page was out of date"
WHY = {"actions.0.reason": "Why"}
RESERVE, MOVE = {"breaths.0.steps.0.do": "Reserve Parry"}, {"breaths.0.steps.0.do": "Move to Ally Front"}


@pytest.fixture
def sayo(gm):
    player = gm.seat("Sayo's player")
    sheet = {"id": "sayo", "name": "小夜", "grade": "lord", "seat": player.id, "weapon": "yari", "wounds": 6}
    more = {"attributes": {"courage": 2, "fate": 1}, "traits": ["yoma"], "policy": {"fate": "auto"}}
    squad = {"id": "spears", "name": "Spears", "commander": "sayo"}
    gm.change_roster(
        {"type": "enrol", "unit": sheet | more, "notes": "A\nspy"}, {"type": "enrol", "squad": squad}
    )
    return player


def member(gm, id):
    roster = gm.get(f"/campaigns/{gm.campaign}")
    return (roster["characters"] | roster["squads"])[id]


def test_a_form_sent_as_it_was_shown_stores_nothing(gm, host, ford, sayo):
    here = f"/campaigns/{gm.campaign}"
    gm.change_roster(
        {"type": "house_rules", "house_rules": {"move": {"cost": 1}, "weapons": {"oar": {"length": 6}}}}
    )
    gm.send("DELETE", f"{here}/seats/{sayo.id}").raise_for_status()
    steps = [
        [
            {
                "type": "attack",
                "unit": "oni",
                "target": "hana",
                "fallback": ["goro"],
                "when": {"wounds_at_least": 2},
            }
        ]
    ]
    gm.declare(
        ford.log, {"type": "plan", "unit": "oni", "breaths": steps, "alarms": ["ally-down", "wounded"]}
    )
    before = gm.state(ford.log)["seq"], gm.get(here)["seq"]
    for url, form, typed in [
        (f"{here}/roster/sayo", "sheet", WHY),
        (f"{here}/roster/sayo", "standing", WHY | {"actions.0.notes": "A\r\nspy"}),
        (f"{here}/roster/spears", "sheet", WHY),
        (f"{here}/rules", "house-rules", {}),
        (f"{here}/seat", "own", {}),
        (f"{ford.url}/gm", "clock", {}),
        (f"{ford.url}/gm", "assign", {"actions.0.unit": "Hana", "actions.0.seat": "Hana's player"}),
        (f"{ford.url}/rules", "amend", {"reason": "Why"}),
        (f"{ford.url}?unit=oni", "plan", {}),
        (f"{ford.url}?unit=oni", "policy", {}),
    ]:
        host.open(url)
        assert NOTHING in host.do(form, typed).text, form
    assert (gm.state(ford.log)["seq"], gm.get(here)["seq"]) == before


def test_an_emptied_field_of_a_sheet_is_cleared(gm, host, sayo):
    here = f"/campaigns/{gm.campaign}/roster"
    host.open(f"{here}/sayo")
    emptied = ("seat", "weapon", "wounds", "traits[]", "attributes.fate")
    host.do("sheet", WHY | {f"part.{name}": "" for name in (*emptied, "policy.fate")})
    assert member(gm, "sayo")["sheet"] == {
        "id": "sayo", "name": "小夜", "side": "ally", "grade": "lord", "attributes": {"courage": 2},
    }  # fmt: skip
    host.open(f"{here}/sayo")
    host.do("sheet", WHY | {"part.attributes.courage": ""})
    host.open(f"{here}/sayo")
    host.do("standing", WHY | {"actions.0.notes": ""})
    assert "attributes" not in member(gm, "sayo")["sheet"] and member(gm, "sayo")["notes"] == ""
    host.open(f"{here}/spears")
    host.do("sheet", WHY | {"part.commander": "Nobody"})
    assert "commander" not in member(gm, "spears")["sheet"]


def test_an_old_page_leaves_alone_what_it_did_not_change(gm, host, sayo):
    page = host.open(f"/campaigns/{gm.campaign}/roster/sayo")
    sheet = {"weapon": "bow", "attributes": {"courage": 3, "fate": 1}}
    gm.change_roster({"type": "edit", "id": "sayo", "reason": "War", "battles": 1, "unit": sheet})
    host.do("standing", WHY | {"actions.0.notes": "No spy"})
    host.post(page.url, page.filled("sheet", WHY | {"part.attributes.fate": "2"}))
    now = member(gm, "sayo")
    assert (now["battles"], now["notes"], now["sheet"]["weapon"]) == (1, "No spy", "bow")
    assert now["sheet"]["attributes"] == {"courage": 3, "fate": 2}


def test_a_field_changed_elsewhere_is_refused_once_with_the_typed_text_kept(gm, host, sayo):
    host.open(f"/campaigns/{gm.campaign}/roster/sayo")
    gm.change_roster({"type": "edit", "id": "sayo", "reason": "War", "notes": "Theirs", "battles": 4})
    refused = host.send("standing", WHY | {"actions.0.notes": "私の"})
    assert (
        refused.status == 409
        and OUTDATED in refused.text
        and "Changed elsewhere, to “Theirs”." in refused.text
    )
    assert refused.marked == ["actions.0.notes"] and member(gm, "sayo")["notes"] == "Theirs"
    assert [refused.value("standing", f"actions.0.{name}") for name in ("notes", "battles")] == ["私の", "4"]
    host.do("standing")
    assert (member(gm, "sayo")["notes"], member(gm, "sayo")["battles"]) == ("私の", 4)


def test_a_second_click_is_not_out_of_date(gm, host, ford, sayo):
    here = f"/campaigns/{gm.campaign}"
    for url, form, typed in [
        (
            f"{here}/roster/sayo",
            "sheet",
            WHY | {"part.attributes.courage": "+3", "part.weapon": ""},
        ),
        (
            f"{here}/rules",
            "house-rules",
            {"house_rules.move.cost": "１", "more": "weapons: {oar: {length: 6}}"},
        ),
        (f"{here}/enrol", "enrol", {"actions.0.unit.name": "Twin"}),
        (f"{ford.url}/gm", "clock", {"actions.0.deadline_seconds": "1 day"}),
        (f"{ford.url}/gm", "assign", {"actions.0.unit": "Hana", "actions.0.seat": "Goro's player"}),
        (f"{ford.url}?unit=goro", "plan", RESERVE),
    ]:
        page, before = host.open(url), gm.state(ford.log)["seq"] + gm.get(here)["seq"]
        pairs = page.filled(form, typed)
        assert [host.post(page.url, pairs).status for _ in range(2)] == [200, 200], form
        assert gm.state(ford.log)["seq"] + gm.get(here)["seq"] == before + 1, form


def test_a_form_without_its_record_states_what_it_holds(gm, host, ford, sayo):
    for url, form, typed in [
        (f"/campaigns/{gm.campaign}/roster/sayo", "sheet", WHY | {"part.weapon": "Bow"}),
        (f"{ford.url}/gm", "clock", {"actions.0.deadline_seconds": "1 hour"}),
        (f"{ford.url}?unit=goro", "policy", {"actions.0.policy.fate": "never"}),
        (f"{ford.url}?unit=goro", "plan", RESERVE),
    ]:
        host.open(url)
        host.do(form, typed | {"shown": []})
    state = gm.state(ford.log)
    assert (state["clock"]["deadline_seconds"], state["policies"]["goro"]["fate"]) == (3600, "never")
    assert "goro" in state["plans"] and member(gm, "sayo")["sheet"]["weapon"] == "bow"


def test_extending_the_clock_on_an_old_page_only_extends_it(gm, host, ford):
    gm.declare(ford.log, {"type": "clock", "deadline_seconds": 3600})
    host.open(f"{ford.url}/gm")
    gm.declare(ford.log, {"type": "clock", "deadline_seconds": 86_400, "paused": True})
    host.do("clock", {"actions.0.extend_seconds": "1 hour"})
    assert gm.history(ford.log)[-1]["actions"] == [{"type": "clock", "extend_seconds": 3600}]


def test_an_old_page_begins_no_later_season_than_it_offered(gm, host):
    host.open(f"/campaigns/{gm.campaign}/roster")
    gm.change_roster({"type": "season"})
    assert "Season 2 has begun already" in host.do("season", press="Begin season 2").text
    assert gm.get(f"/campaigns/{gm.campaign}")["season"] == 2


def test_a_policy_goes_back_to_the_usual(server, ford):
    policy = {"fate": "never", "defend": "ask", "fate_keep": 1}
    ford.goro.declare(ford.log, {"type": "policy", "unit": "goro", "policy": policy})
    goro = Browser(server, ford.goro)
    goro.open(ford.url)
    goro.do("policy", {f"actions.0.policy.{name}": "" for name in policy})
    assert ford.goro.state(ford.log)["policies"]["goro"] == ford.hana.state(ford.log)["policies"]["hana"]


def test_a_policy_of_the_first_edition_is_sent_its_usual_value(gm, host):
    old = old_table(*sample("ford")["units"])
    host.open(f"/campaigns/{gm.campaign}/setup")
    host.do("import", file=("old.jsonl", signed_export(old.state, old.lines)))
    gm.declare("old", {"type": "policy", "unit": "goro", "policy": {"fate": "never", "defend": "ask"}})
    host.open("/encounters/old?unit=goro")
    host.do("policy", {"actions.0.policy.fate": "As usual", "actions.0.policy.defend": "As usual"})
    usual = {"type": "policy", "unit": "goro", "policy": {"fate": "ask", "defend": "reserved"}}
    assert gm.history("old")[-1]["actions"] == [usual]


def test_house_rules_saved_from_an_old_page_keep_the_others(gm, host):
    gm.change_roster({"type": "house_rules", "house_rules": {"move": {"cost": 1}}})
    host.open(f"/campaigns/{gm.campaign}/rules")
    theirs = {"forced_charge": {"target": 13}, "weapons": {"oar": {"length": 6}}}
    gm.change_roster({"type": "house_rules", "house_rules": theirs | {"move": {"cost": 1}}})
    host.do("house-rules", {"house_rules.move.cost": "", "house_rules.breath.limit": "6"})
    assert gm.get(f"/campaigns/{gm.campaign}")["house_rules"] == theirs | {"breath": {"limit": 6}}


def amendment(cost):
    effect = {"type": "house_rules", "house_rules": {"move": {"cost": cost}}}
    return {"type": "ruling", "reason": "Mud", "effects": [effect]}


@pytest.mark.parametrize(
    ("page", "form", "typed", "meanwhile"),
    [
        ("/gm", "clock", {"actions.0.deadline_seconds": "1 day"}, {"type": "clock", "deadline_seconds": 60}),
        (
            "/gm",
            "assign",
            {"actions.0.unit": "Hana", "actions.0.seat": "Goro's player"},
            {"type": "assign", "unit": "hana"},
        ),
        ("/rules", "amend", {"house_rules.move.cost": "1", "reason": "Dry"}, amendment(3)),
        (
            "?unit=goro",
            "policy",
            {"actions.0.policy.fate": "never"},
            {"type": "policy", "unit": "goro", "policy": {"fate": "auto"}},
        ),
        (
            "?unit=goro",
            "plan",
            MOVE,
            {"type": "plan", "unit": "goro", "breaths": [[{"type": "pass", "unit": "goro"}]]},
        ),
    ],
)
def test_each_form_of_an_encounter_is_refused_over_anothers_change(
    gm, host, ford, page, form, typed, meanwhile
):
    host.open(ford.url + page)
    gm.declare(ford.log, meanwhile)
    assert OUTDATED in host.send(form, typed).text and gm.state(ford.log)["seq"] == 2
    host.do(form)
    assert gm.state(ford.log)["seq"] == 3


def test_an_emptied_discord_id_is_removed(gm, host):
    host.open(f"/campaigns/{gm.campaign}/seat")
    assert "Stop pinging me" in host.do("own", {"discord_user": "123456789012345678"}).text
    assert "Stop pinging me" not in host.do("own", {"discord_user": ""}).text
