"""A store or a worker that is slow, stuck or busy, and does not say so."""

import os
import signal
import sqlite3
from contextlib import contextmanager

import pytest

from service.store.database.database import is_postgres
from service.workers import deadlines as deadlines_module
from tests.faults.aftermath import assert_sound, connected, sql
from tests.faults.load import CHECK, skirmish
from tests.support.serving import Server, battlelog, new_campaign, until


class Game:
    """Eight seconds for a turn. Both of the worker's clocks are scripted."""

    def __init__(self, server, monkeypatch):
        monkeypatch.setattr(deadlines_module, "monotonic", lambda: server.clock.now.timestamp())
        self.clock, self.gm = server.clock, new_campaign(server)
        self.log, self.deadlines = skirmish(self.gm, deadline_seconds=8), server.core.deadlines()

    def run(self, seconds):
        for _ in range(seconds):
            self.clock.advance(seconds=1)
            self.deadlines.tick()

    def seconds_left(self):
        for second in range(1, 30):
            self.run(1)
            if self.gm.state(self.log)["seq"] > 1:
                return second
        return None


@pytest.mark.parametrize(
    ("stall", "left"),
    [(20, 8), (6, 9), (2, 5)],
    ids=["over the deadline", "for most of the time left", "a hiccup"],
)
def test_a_stalled_worker_does_not_shorten_a_wait(own_server, monkeypatch, stall, left):
    game = Game(own_server, monkeypatch)
    game.run(1)
    game.clock.advance(seconds=stall)
    game.deadlines.tick()
    assert game.seconds_left() == left


@pytest.mark.parametrize("way", ["query", "write"])
def test_a_store_that_answers_late_does_not_shorten_a_wait(own_server, monkeypatch, way):
    game, db = Game(own_server, monkeypatch), own_server.core.store.db
    game.run(2)
    usual, stalls = getattr(db, way), [20]

    def late(*arguments):
        if stalls and (way == "write" or "FROM board" in arguments[0]):
            game.clock.advance(seconds=stalls.pop())
        return usual(*arguments)

    monkeypatch.setattr(db, way, late)
    game.run(1)
    game.deadlines.tick()
    assert (stalls, game.seconds_left()) == ([], 8)


@pytest.mark.both_stores
def test_a_lock_that_ends_just_after_the_deadline_does_not_fire_it(own_server, monkeypatch):
    game = Game(own_server, monkeypatch)
    game.run(1)
    with connected(own_server.db) as other, pytest.raises(Exception, match="store is away"):
        other.execute(
            "BEGIN; LOCK entries IN EXCLUSIVE MODE" if is_postgres(own_server.db) else "BEGIN IMMEDIATE"
        )
        game.run(1)
    game.clock.advance(seconds=7)
    game.deadlines.tick()
    assert game.seconds_left() == 8


@contextmanager
def paused(cluster, db):
    """The cluster's own processes stop, while their machine goes on acknowledging what is sent to them."""
    backends = "SELECT pid FROM pg_stat_activity WHERE application_name = 'battlelog' AND datname = ?"
    pids = [int((cluster.folder / "data" / "postmaster.pid").read_text().split()[0])]
    pids += [pid for (pid,) in sql(db, backends, db.rsplit("/", 1)[1])]
    try:
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


def test_a_hung_postgresql_gives_503_and_is_used_again_when_it_wakes(cluster):
    db = cluster.new_database()
    server = Server(f"{db}?tcp_user_timeout=1000")
    gm = new_campaign(server)
    log = skirmish(gm)
    with paused(cluster, db):
        assert gm.attempt(log, CHECK, key="k").json()["code"] == "store-away"
    until(lambda: gm.attempt(log, CHECK, key="k").is_success)
    assert len(gm.history(log)) == 2
    server.stop()


def test_postgresql_takes_entries_during_a_vacuum(cluster):
    server = Server(cluster.new_database())
    gm = new_campaign(server)
    log = skirmish(gm)
    with connected(server.db) as other:
        other.execute("BEGIN; LOCK entries IN SHARE UPDATE EXCLUSIVE MODE")  # the lock that VACUUM holds
        assert gm.declare(log, CHECK)["entry"]["seq"] == 2
    server.stop()


@pytest.mark.both_stores
def test_play_goes_on_after_a_vacuum(own_server):
    gm = new_campaign(own_server)
    log = skirmish(gm)
    gm.get("/waiting")
    sql(own_server.db, "VACUUM")
    assert gm.declare(log, CHECK)["entry"]["seq"] == 2
    assert_sound(gm)


def test_too_old_a_sqlite_is_named_before_a_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    said = battlelog("serve", "--db", tmp_path / "battlelog.db", exits=1)
    assert "has SQLite 3.34.1, and battlelog needs 3.35" in said
    assert list(tmp_path.iterdir()) == []


def test_admin_token_prints_none_that_the_servers_own_environment_overrules(serve, tmp_path):
    server = serve(str(tmp_path / "battlelog.db"))
    assert "Change it there" in battlelog("admin-token", "--db", server.db, exits=1)
