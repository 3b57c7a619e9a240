import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from service.app.campaign import drafts
from service.maintenance.backup import back_up
from service.maintenance.restore import restore
from tests.support.cues import AMBUSH, HOLD
from tests.support.serving import Client, Server, new_campaign, succeeded
from tests.support.table import elite, lord

SETUP = {"name": "葦の原: no", "units": [lord("hana"), elite("oni")], "cues": [HOLD, AMBUSH]}
NOTES = "The kappa fears cucumbers.\n河童"


def at(gm, draft=None):
    return f"/campaigns/{gm.campaign}/drafts" + (f"/{draft['id']}" if draft else "")


def test_a_draft_says_what_beginning_would_be_refused_for(gm):
    draft = gm.post(at(gm), {})
    for setup in ({}, {"units": [{"id": "hana"}]}, SETUP | {"cues": [AMBUSH | {"when": {"zone": "moat"}}]}):
        draft = succeeded(gm.send("PUT", at(gm, draft), {"version": draft["version"], "setup": setup}))
        refused = gm.send("POST", f"{at(gm, draft)}/begin").json()
        assert not draft["ready"] and draft["obstacle"]["detail"] == refused["detail"]
    assert draft["obstacle"]["field"] == "cues[0].when.zone"
    assert gm.send("PUT", at(gm, draft), {"version": draft["version"], "setup": SETUP}).json()["ready"]
    assert gm.get(f"/campaigns/{gm.campaign}/encounters")["encounters"] == []


@pytest.mark.both_stores
def test_of_several_writers_against_one_version_one_wins(gm):
    draft = gm.post(at(gm), SETUP)
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda n: gm.send("PUT", at(gm, draft), {"version": 1, "notes": n}), "abc"))
    assert sorted(each.status_code for each in answers) == [200, 409, 409]
    assert gm.get(at(gm, draft))["setup"] == draft["setup"]
    assert gm.send("POST", f"{at(gm, draft)}/begin?version=1").json()["code"] == "outdated"


@pytest.mark.both_stores
def test_it_begins_once_and_only_the_gm_ever_reads_its_notes(gm):
    player, stranger = gm.seat("A player"), new_campaign(gm.server)
    draft, key = gm.post(at(gm), {"setup": SETUP, "notes": NOTES}), {"Idempotency-Key": "once"}
    for method, path in [
        ("GET", ""),
        ("PUT", ""),
        ("DELETE", ""),
        ("POST", "/copy"),
        ("GET", "/setup"),
        ("POST", "/begin"),
    ]:
        assert player.send(method, at(gm, draft) + path, {}).status_code == 403
        assert stranger.send(method, at(stranger, draft) + path, {"version": 1}).status_code == 404
    assert player.send("GET", at(gm)).status_code == 403
    log = gm.post(f"{at(gm, draft)}/begin", headers=key)["id"]
    assert gm.post(f"{at(gm, draft)}/begin", headers=key)["id"] == log
    assert (
        log in gm.send("POST", f"{at(gm, draft)}/begin").json()["detail"] and gm.get(at(gm))["drafts"] == []
    )
    gm.declare(log, {"type": "end"}, {"type": "seal"})
    notes = f"/encounters/{log}/notes"
    assert gm.get(notes) == {"version": 1, "notes": NOTES} and b"cucumbers" not in gm.export(log)
    assert [each.send("GET", notes).status_code for each in (player, stranger)] == [403, 404]
    assert [gm.send("PUT", notes, {"version": 1, "notes": text}).status_code for text in "aab"] == [
        200,
        200,
        409,
    ]


@pytest.mark.parametrize("format", ["yaml", "json"])
def test_its_file_and_its_encounter_give_the_same_draft(gm, format):
    dragon = {"type": "red-dragon", "id": "dragon", "side": "enemy", "zone": "core"}
    late = {"id": "late", "secret": True, "effects": [{"type": "deploy", "units": [dragon | {"id": "mate"}]}]}
    own = {"house_rules": {"move": {"cost": 1}}, "units": [*SETUP["units"], dragon], "cues": [HOLD, late]}
    draft = gm.post(at(gm), SETUP | own)
    file = gm.send("GET", f"{at(gm, draft)}/setup?format={format}")
    sent = {"content": file.content, "headers": {"Content-Type": file.headers["content-type"]}}
    log = gm.post(f"/campaigns/{gm.campaign}/encounters", **sent)["id"]
    assert gm.post(at(gm), **sent)["setup"] == gm.post(at(gm), {"encounter": log})["setup"] == draft["setup"]
    begun = gm.post(f"{at(gm, draft)}/begin")["id"]
    assert gm.history(begun)[0]["actions"] == gm.history(log)[0]["actions"]


@pytest.mark.both_stores
def test_drafts_are_copied_deleted_and_bounded(gm, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_DRAFTS", 2)
    draft = gm.post(at(gm), {"sample": "ford", "notes": NOTES})
    copy = gm.post(f"{at(gm, draft)}/copy")
    assert (copy["setup"]["name"], copy["notes"], copy["ready"]) == ("The ford (copy)", NOTES, True)
    assert gm.send("POST", at(gm), {}).json()["code"] == "over-limit"
    assert gm.send("DELETE", at(gm, draft)).status_code == 204
    assert [each["id"] for each in gm.get(at(gm))["drafts"]] == [copy["id"]]
    long = {"cues": [{"id": f"c{n}", "say": "x" * 10_000} for n in range(30)]}
    for body, status in [
        (long, 413),
        ({"notes": "\0"}, 422),
        ({"sample": "ford", "setup": {}}, 422),
        ([], 422),
    ]:
        assert gm.send("POST", at(gm), content=json.dumps(body)).status_code == status


@pytest.mark.both_stores
def test_drafts_and_notes_survive_a_backup(own_server, new_db, tmp_path):
    gm = new_campaign(own_server)
    draft, log = gm.post(at(gm), {"setup": SETUP, "notes": NOTES}), gm.open(SETUP)
    succeeded(gm.send("PUT", f"/encounters/{log}/notes", {"version": 0, "notes": NOTES}))
    back_up(own_server.core.store.db, tmp_path / "backup", "now")
    restore(io.BytesIO((tmp_path / "backup").read_bytes()), db := new_db(), own_server.clock)
    restored = Server(db)
    try:
        gm = Client(restored, gm.token, gm.campaign)
        assert gm.get(at(gm, draft)) == draft and gm.get(f"/encounters/{log}/notes")["notes"] == NOTES
    finally:
        restored.stop()
