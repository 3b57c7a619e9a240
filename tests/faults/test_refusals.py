"""A store that refuses writes, and what the store itself refuses."""

import resource
import sqlite3
from contextlib import contextmanager

import psycopg
import pytest

from service.store.database.database import is_postgres
from tests.faults.aftermath import assert_sound, connected, lines_in, sql
from tests.faults.load import CHECK, Load, skirmish
from tests.support.serving import battlelog, new_campaign, until

pytestmark = pytest.mark.both_stores


@contextmanager
def unwritable(server):
    """PostgreSQL turns read-only, as a standby is. For SQLite no file can be written, as on a full disk."""
    if is_postgres(server.db):
        base, name = server.db.rsplit("/", 1)
        sql(f"{base}/postgres", f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        sql(
            f"{base}/postgres",
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = ?",
            name,
        )
        yield
        sql(f"{base}/postgres", f"ALTER DATABASE {name} RESET default_transaction_read_only")
    else:
        if not hasattr(resource, "prlimit"):
            pytest.skip("needs Linux")
        before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
        yield
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)


def test_a_store_that_refuses_writes_is_still_read_and_then_recovers(new_db, serve):
    server = serve(new_db())
    gm = new_campaign(server)
    log, quiet = skirmish(gm), skirmish(gm)
    with Load([(gm, log)] * 3) as load:
        load.goes_on()
        with unwritable(server):
            until(lambda: load.failures["store-away"] > 6)
            refused = gm.attempt(quiet, CHECK)
            state = until(lambda: gm.send("GET", f"/encounters/{quiet}/state").json().get("seq"))
            waits = gm.get("/waiting")["items"]
            home = server.http.get("/", headers={"Cookie": f"battlelog-seat-{gm.campaign}={gm.token}"})
            export = gm.export(quiet)
        load.goes_on()

    assert (refused.status_code, refused.json()["code"], state) == (503, "store-away", 1)
    assert {wait["encounter"] for wait in waits} == {log, quiet}
    assert quiet in home.text and export == gm.export(quiet)
    assert_sound(gm, load.acknowledged)


def test_a_lock_held_by_someone_else_gives_503_and_holds_up_no_reader(own_server):
    gm = new_campaign(own_server)
    log = skirmish(gm)
    with connected(own_server.db) as other:
        other.execute(
            "BEGIN; LOCK entries IN EXCLUSIVE MODE" if is_postgres(own_server.db) else "BEGIN IMMEDIATE"
        )
        assert gm.attempt(log, CHECK, key="k").json()["code"] == "store-away"
        assert len(gm.history(log)) == 1
    assert_sound(gm, {"k": (log, 2, gm.declare(log, CHECK, key="k")["entry"]["hash"])})


def test_the_database_itself_refuses_to_change_an_entry(own_server):
    db = own_server.db
    skirmish(new_campaign(own_server))
    before = lines_in(db)
    own = "TRUNCATE entries" if is_postgres(db) else "REPLACE INTO entries SELECT * FROM entries"
    for statement in ("UPDATE entries SET topic = 'x'", "DELETE FROM entries", own):
        with pytest.raises((sqlite3.Error, psycopg.Error), match="append-only"):
            sql(db, statement)
    assert lines_in(db) == before


def test_the_variables_of_other_eventsourcing_programs_have_no_effect(new_db, serve, monkeypatch, tmp_path):
    strays = {
        "PERSISTENCE_MODULE": "eventsourcing.popo",
        "CIPHER_KEY": "not-a-key",
        "CIPHER_TOPIC": "eventsourcing.cipher:AESCipher",
        "COMPRESSOR_TOPIC": "eventsourcing.compressor:ZlibCompressor",
        "AGGREGATE_CACHE_MAXSIZE": "many",
        "SQLITE_DBNAME": str(tmp_path / "stray.db"),
        "POSTGRES_DBNAME": "stray",
        "POSTGRES_SCHEMA": "stray",
        "POSTGRES_ENABLE_DB_FUNCTIONS": "y",
        "CREATE_TABLE": "n",
    }
    with monkeypatch.context() as patch:
        for name, value in strays.items():
            patch.setenv(name, value)
            patch.setenv(f"LOGS_{name}", value)
        server = serve(new_db())
    gm = new_campaign(server)
    log = skirmish(gm)

    assert [row[3] for row in lines_in(server.db) if row[0] == log] == gm.export(log).splitlines()[:-1]
    assert not (tmp_path / "stray.db").exists()


def test_a_store_of_a_later_version_is_refused(own_server):
    sql(own_server.db, "UPDATE meta SET value = '99' WHERE name = 'schema'")
    for command in ("serve", "rebuild"):
        assert "schema version 99" in battlelog(command, "--db", own_server.db, exits=1)


def test_a_database_that_cannot_hold_every_name_is_refused(cluster):
    sql(cluster.url("postgres"), "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
    assert "Use UTF8" in battlelog("serve", "--db", cluster.url("latin"), exits=1)


@pytest.mark.parametrize("password", ["hunter2", "hunter2%zz"])
def test_a_wrong_url_is_told_without_its_password(cluster, password):
    url = cluster.url("missing").replace("battlelog@", f"battlelog:{password}@")
    said = battlelog("serve", "--db", url, exits=1)
    assert "PostgreSQL" in said
    assert "hunter2" not in said
