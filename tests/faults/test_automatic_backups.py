"""The backups that nobody asks for, and the commands that leave an older store as it is."""

import json
import shutil
import stat
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from service.store.schema import migrations
from service.store.store import Store, open_database
from tests.faults.aftermath import contents, lines_in, overwrite, sql
from tests.faults.load import skirmish
from tests.recorded.editions import EDITIONS
from tests.recorded.stores import load_store
from tests.support.serving import Server, battlelog, new_campaign, until

pytestmark = pytest.mark.both_stores


@pytest.fixture(autouse=True)
def as_installed(monkeypatch, tmp_path):
    monkeypatch.delenv("BATTLELOG_BACKUP_DIR")
    monkeypatch.delenv("BATTLELOG_DAILY_BACKUPS")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=EDITIONS)
def old(request, new_db):
    """A released store, and the backup that its own release made of it."""
    load_store(edition := EDITIONS[request.param], db := new_db())
    return SimpleNamespace(db=db, own_backup=edition.read("sqlite.backup"))


@pytest.fixture
def serving(tmp_path):
    servers = []

    def start(db=str(tmp_path / "table.db"), **options):
        servers.append(Server(db, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


def whole(db):
    if "://" not in db:
        return Path(db).read_bytes()
    return contents(db, ["meta", "entries"]), sql(
        db, "SELECT attrelid, attname FROM pg_attribute ORDER BY 1, 2"
    )


def shape(backup):
    """All that a release checks before it takes a backup: the versions, and each table's columns."""
    header, *tables, _ = (json.loads(line) for line in backup.splitlines() if line.startswith(b"{"))
    return header["format"], header["schema"], {each["name"]: each["columns"] for each in tables}


def names(folder):
    return sorted(each.name for each in folder.glob("*.jsonl"))


def test_a_command_that_only_reads_or_is_refused_leaves_an_older_store_as_it_is(old, tmp_path):
    before = whole(old.db)
    battlelog("backup", "copy", "--db", old.db)
    listed = battlelog("gm-token", "--db", old.db)
    battlelog("gm-token", "nowhere", "--db", old.db, exits=1)
    battlelog("mend", "no-such-file", "--db", old.db, exits=1)
    battlelog("restore", "copy", "--db", old.db, exits=1)
    assert whole(old.db) == before and "(unreadable)" not in listed
    assert shape((tmp_path / "copy").read_bytes()) == shape(old.own_backup)


def test_an_upgrade_first_writes_a_backup_for_the_old_release_and_says_where(old, tmp_path):
    entries = [row[:3] for row in lines_in(old.db)]
    said = battlelog("rotate-key", "--db", old.db)
    file = Path(said.partition("old release: ")[2].splitlines()[0])
    assert (stat.S_IMODE(file.stat().st_mode), stat.S_IMODE(file.parent.stat().st_mode)) == (0o600, 0o700)
    assert shape(file.read_bytes()) == shape(old.own_backup)
    battlelog("restore", file, "--db", "back.db")
    assert set(entries) <= {row[:3] for row in lines_in("back.db")}
    assert "backup" not in battlelog("rotate-key", "--db", old.db)


def test_without_that_backup_there_is_no_upgrade(old, monkeypatch, tmp_path):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("BATTLELOG_BACKUP_DIR", "a-file/backups")
    before = contents(old.db, ["meta", "seats"])
    assert "Nothing was changed. BATTLELOG_BACKUP_DIR" in battlelog("serve", "--db", old.db, exits=1)
    assert contents(old.db, ["meta", "seats"]) == before


def test_what_an_interrupted_upgrade_has_added_stays_out_of_the_backup(old, tmp_path):
    with closing(open_database(old.db)) as db:
        migrations.MIGRATIONS[6](db)  # the step that adds columns
    battlelog("backup", "copy", "--db", old.db)
    assert shape((tmp_path / "copy").read_bytes()) == shape(old.own_backup)


def test_a_sqlite_server_keeps_a_backup_of_each_of_the_last_seven_days(serving, tmp_path):
    server, folder = serving(chores=True), tmp_path / "table.db.backups"
    gm = new_campaign(server)
    until(lambda: names(folder) == ["table-daily-2026-01-31.jsonl"])
    for kept in ("table-schema-5-2026-01-01.jsonl", "other-daily-2026-01-01.jsonl"):
        (folder / kept).touch()
    (folder / ".table-daily-2026-01-30.jsonl.x.part").touch()
    log = skirmish(gm)
    for day in range(1, 9):
        server.clock.advance(days=1)
        until((folder / f"table-daily-2026-02-0{day}.jsonl").exists)
    server.stop()

    days = [f"table-daily-2026-02-0{day}.jsonl" for day in range(2, 9)]
    assert names(folder) == ["other-daily-2026-01-01.jsonl", *days, "table-schema-5-2026-01-01.jsonl"]
    assert not list(folder.glob(".*.part"))
    assert {stat.S_IMODE(each.stat().st_mode) for each in (folder, folder / days[-1])} == {0o700, 0o600}
    battlelog("restore", folder / days[-1], "--db", "back.db")
    assert sql("back.db", "SELECT id FROM encounters") == [(log,)]


def test_neither_a_damaged_store_nor_an_empty_one_pushes_out_a_sound_backup(serving, tmp_path):
    server, folder = serving(daily_backups=1), tmp_path / "table.db.backups"
    log = skirmish(new_campaign(server))
    server.core.back_up_daily()
    overwrite(server.db, log, 1, b"{}")
    for _ in range(2):
        server.clock.advance(days=1)
        server.core.back_up_daily()
    server.stop()
    Path(server.db).unlink()
    server.clock.advance(days=1)
    server.start()
    server.core.back_up_daily()
    assert names(folder) == ["table-daily-2026-01-31.jsonl", "table-damaged-2026-02-02.jsonl"]


def test_a_backup_leaves_the_last_of_the_disk_to_the_store_and_is_tried_again(serving, tmp_path, caplog):
    server, folder = serving(), tmp_path / "table.db.backups"
    new_campaign(server)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=server.core.store.db.size()))
        server.core.back_up_daily()
        server.core.back_up_daily()
    assert names(folder) == [] and caplog.text.count("the disk is too full") == 1
    server.clock.advance(hours=1)
    server.core.back_up_daily()
    assert len(names(folder)) == 1


def test_postgresql_is_backed_up_daily_where_a_folder_is_named_as_every_deployment_does(
    serving, cluster, tmp_path
):
    db = cluster.new_database()
    for options in ({}, {"backup_dir": "kept"}):
        new_campaign(server := serving(db, **options))
        server.core.back_up_daily()
    [file] = tmp_path.rglob("*.jsonl")
    assert file.parent.name == "kept"
    battlelog("restore", file, "--db", "back.db")
    with closing(Store("back.db")) as back:
        assert len(back.seats.campaigns()) == 2
    for name in ("battlelog.service", "compose.yaml", "Dockerfile"):
        assert "BATTLELOG_BACKUP_DIR" in (Path(__file__).parents[2] / "deploy" / name).read_text()
