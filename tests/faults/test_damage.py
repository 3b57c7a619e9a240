"""Damaged rows, and `battlelog rebuild`."""

import pytest

from service.store.schema.tables import DERIVED
from tests.faults.aftermath import assert_sound, contents, lines_in, overwrite, sql, verified
from tests.faults.load import CHECK, Load, played, skirmish, through
from tests.support.serving import Server, battlelog, new_campaign
from tests.support.table import rollback


@pytest.mark.both_stores
def test_an_unreadable_entry_is_named_and_the_other_logs_go_on(own_server, caplog):
    gm, db = new_campaign(own_server), own_server.db
    broken, other = played(gm, 8), played(gm, 8)
    line = overwrite(db, broken, 7, b"\xff\x00 not an entry")
    own_server.restart()

    for response in (gm.attempt(broken, CHECK), gm.send("GET", f"/encounters/{broken}/state")):
        assert (response.status_code, response.json()["code"]) == (503, "unreadable-entry")
        assert f"Entry 7 of log {broken}" in response.json()["detail"]
    assert f"Entry 7 of log {broken}" in caplog.text
    assert gm.declare(other, CHECK)["entry"]["seq"] == 9
    assert other in [item["encounter"] for item in gm.get("/waiting")["items"]]
    tags = contents(db, ["tags"])
    for command, done in (("rebuild", "Rebuilt 2 logs"), ("reanchor", "Gave 1 logs")):
        said = battlelog(command, "--db", db, exits=3)
        assert done in said
        assert f"Entry 7 of log {broken}" in said
    assert contents(db, ["tags"]) == tags

    overwrite(db, broken, 7, line)
    battlelog("rebuild", "--db", db)
    assert gm.declare(broken, CHECK)["entry"]["seq"] == 9
    assert_sound(gm)


@pytest.mark.both_stores
def test_mend_puts_damaged_entries_back_and_keeps_the_later_ones(own_server, tmp_path):
    gm, db, file = new_campaign(own_server), own_server.db, tmp_path / "backup"
    log = played(gm, 8)
    battlelog("backup", file, "--db", db)
    gm.declare(log, CHECK)
    before = lines_in(db)
    assert "no sound copy" in battlelog("mend", file, "--db", db, exits=1)
    for seq, state in ((3, b"\xff"), (4, b"{}")):
        overwrite(db, log, seq, state)
    for seq, old, new in ((6, b"\xe9\x96\x93", b"A post"), (8, b'"target_number":11', b'"target_number":10')):
        overwrite(db, log, seq, overwrite(db, log, seq, b"").replace(old, new))

    assert battlelog("mend", file, "--db", db).count("Put back") == 4

    assert lines_in(db) == before
    with pytest.raises(Exception, match="append-only"):
        sql(db, "UPDATE entries SET topic = 'x'")
    assert_sound(gm)


@pytest.mark.both_stores
def test_mend_puts_back_the_end_of_a_log(own_server, tmp_path):
    gm, db = new_campaign(own_server), own_server.db
    log, before = played(gm, 4), lines_in(db)
    battlelog("backup", tmp_path / "backup", "--db", db)
    for seq in (3, 4):
        overwrite(db, log, seq, bytes(100))
    battlelog("mend", tmp_path / "backup", "--db", db)
    assert lines_in(db) == before


def test_mend_takes_nothing_from_a_copy_that_went_another_way(own_server, tmp_path):
    gm, db, file, other = new_campaign(own_server), own_server.db, tmp_path / "backup", tmp_path / "other.db"
    log = played(gm, 2)
    battlelog("backup", file, "--db", db)
    battlelog("restore", file, "--db", other)
    elsewhere = Server(str(other))
    for client in (gm, gm, through(elsewhere, gm)):
        client.declare(log, CHECK)
    elsewhere.stop()
    battlelog("backup", file, "--db", other)

    battlelog("mend", file, "--db", db, exits=1)
    overwrite(db, log, 3, b"")
    before = lines_in(db)
    battlelog("mend", file, "--db", db, exits=1)
    assert lines_in(db) == before


def test_a_deadline_that_cannot_be_played_holds_up_no_other_and_floods_no_log(own_server, caplog):
    gm = new_campaign(own_server)
    broken, other = (skirmish(gm, deadline_seconds=10) for _ in range(2))
    gm.get("/waiting")
    overwrite(own_server.db, broken, 1, b"{}")
    own_server.restart()
    deadlines = own_server.core.deadlines()
    for _ in range(4):
        own_server.clock.advance(seconds=4)
        deadlines.tick()

    assert verified(gm, other)[1]["body"]["kind"] == "deadline"
    assert caplog.text.count(f"The deadline of log {broken}") == 1


@pytest.mark.both_stores
def test_unreadable_snapshots_and_cards_change_no_answer(own_server):
    gm, db = new_campaign(own_server), own_server.db
    log = played(gm)
    for _ in range(25):
        gm.change_roster({"type": "gold", "by": 1, "reason": "Taxes"})

    def answers():
        states = [gm.state(log, at=seq) for seq in (3, 12, 26, 30)]
        return states, gm.get(f"/campaigns/{gm.campaign}"), gm.get("/waiting")

    before, rows = answers(), contents(db, DERIVED)
    assert {row[0] for row in rows["snapshots"]} == {log, gm.campaign}
    sql(db, "UPDATE snapshots SET state = ?", b'{"seq": "\xff')
    sql(db, "UPDATE board SET card = '[]'")
    own_server.restart()
    assert answers() == before

    battlelog("rebuild", "--db", db)
    assert contents(db, DERIVED) == rows
    gm.declare(log, rollback(26))
    assert_sound(gm)


@pytest.mark.both_stores
def test_a_rebuild_removes_what_does_not_belong_and_moves_no_other_follower(own_server):
    gm, db = new_campaign(own_server), own_server.db
    log = played(gm, 14)
    gm.get("/waiting")
    sql(db, "INSERT INTO tracking VALUES ('notices', 3)")
    before = contents(db, [*DERIVED, "tracking"])
    sql(db, "INSERT INTO tags VALUES (?, 'stray', 2), (?, 'stray', 99), ('gone', 'stray', 1)", log, log)
    sql(db, "INSERT INTO snapshots SELECT originator_id, 99, topic, state FROM snapshots")
    sql(db, "UPDATE board SET seq = 99")
    sql(db, "UPDATE tracking SET notification_id = 9999 WHERE application_name = 'board'")

    battlelog("rebuild", "--db", db)
    assert contents(db, before) == before

    for table in DERIVED:
        sql(db, f"DROP TABLE {table}")
    battlelog("rebuild", "--db", db)
    assert contents(db, before) == before


@pytest.mark.both_stores
def test_beside_a_running_server_no_tag_is_missing_after_any_step_of_a_rebuild(own_server, monkeypatch):
    gm, db = new_campaign(own_server), own_server.db
    old = new_campaign(own_server)
    quiet, busy, counts = played(old), skirmish(gm), []
    tags = len(sql(db, "SELECT 1 FROM tags WHERE log = ?", quiet))
    write = type(own_server.core.store.db).write

    def write_and_count(self, *arguments, **more):
        rows = write(self, *arguments, **more)
        if self is not own_server.core.store.db:
            counts.append(len(sql(db, "SELECT 1 FROM tags WHERE log = ?", quiet)))
        return rows

    with monkeypatch.context() as patch, Load([(gm, busy)] * 2) as load:
        patch.setattr(type(own_server.core.store.db), "write", write_and_count)
        patch.setattr("service.maintenance.rebuild.STRETCH", 7)
        load.goes_on(10)
        battlelog("rebuild", "--db", db)
        load.goes_on(10)

    assert len(counts) > 10
    assert set(counts) == {tags} and tags > 10
    assert_sound(gm, load.acknowledged)
