"""What can be read is read: before a damaged entry, and from a store that takes no writes."""

import pytest

from domain.log.audit.audit import Auditor
from tests.faults.aftermath import overwrite, sql
from tests.faults.load import CHECK, skirmish
from tests.support.serving import new_campaign
from tests.support.table import rollback


def page(gm, path):
    return gm.server.http.get(path, headers={"Cookie": f"battlelog-seat-{gm.campaign}={gm.token}"})


@pytest.mark.parametrize("size", [9, 27], ids=["the state is lost", "a later snapshot has the state"])
def test_a_damaged_entry_hides_none_before_it(own_server, size):
    gm = new_campaign(own_server)
    log = skirmish(gm)
    for _ in range(size - 1):
        gm.declare(log, CHECK)
    here, whole = f"/encounters/{log}", gm.export(log).splitlines()

    def before():
        frames = gm.get(f"{here}/replay")["frames"]
        return gm.get(f"{here}/history")["entries"], [each["lines"] for each in frames]

    (entries, frames), state = before(), gm.state(log, at=5)
    overwrite(own_server.db, log, 7, b"\xff")
    own_server.restart()

    assert (before(), gm.state(log, at=5)) == ((entries[:6], frames[:6]), state)
    for route in ("history?after=6", "replay?after=6", "state?at=7"):
        assert f"Entry 7 of log {log} is unreadable" in gm.send("GET", f"{here}/{route}").json()["detail"]
    assert [page(gm, f"{here}/replay?at={at}").status_code for at in (6, 7)] == [200, 503]
    assert page(gm, here).status_code == (503 if size == 9 else 200)

    export = gm.send("GET", f"{here}/export")
    lines = export.content.splitlines()
    assert (lines[:-1], export.headers["Unreadable-Entry"]) == (whole[:6], "7")
    assert "cut-short-by-unreadable-entry-7" in export.headers["Content-Disposition"]
    assert Auditor().audit(lines, keys=gm.get("/keys")["keys"]).verdict == "sound"


@pytest.mark.parametrize("damaged", [5, 6])
@pytest.mark.both_stores
def test_what_later_entries_hid_or_voided_stays_so(own_server, damaged):
    gm = new_campaign(own_server)
    log, watcher = skirmish(gm), gm.seat("Watcher", "spectator")
    gm.declare(log, say="A secret")
    gm.declare(log, CHECK)
    gm.declare(log, CHECK)
    gm.declare(log, CHECK)
    gm.declare(log, {"type": "hide", "entry": 2})
    gm.declare(log, rollback(3))
    overwrite(own_server.db, log, damaged, b"{}")
    sql(own_server.db, "DELETE FROM snapshots")
    own_server.restart()

    entries = watcher.get(f"/encounters/{log}/history")["entries"]
    assert (entries[1]["say"], entries[1]["hidden"], entries[3]["voided_by"]) == (None, True, 7)
    assert b"A secret" not in watcher.export(log)


@pytest.mark.both_stores
def test_lists_are_current_while_their_summaries_cannot_be_stored(own_server):
    gm = new_campaign(own_server)
    listed = skirmish(gm)
    gm.get("/waiting")
    gm.declare(listed, {"type": "end"})
    unlisted = skirmish(gm)
    sql(own_server.db, "ALTER TABLE tracking RENAME TO elsewhere")

    assert [item["encounter"] for item in gm.get("/waiting")["items"]] == [unlisted]
    for path in ("/", f"/campaigns/{gm.campaign}"):
        assert unlisted in page(gm, path).raise_for_status().text
