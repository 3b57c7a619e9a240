"""The server or its store goes down under load."""

import json
import os
import signal

import pytest

from service.store.database.database import TIMEOUT
from service.store.database.postgres_pool import BRIEFLY
from tests.faults.aftermath import assert_sound
from tests.faults.load import CHECK, Load, skirmish
from tests.support import postgres
from tests.support.serving import Server, new_campaign, until


@pytest.mark.both_stores
def test_kill_9_under_load_loses_and_doubles_nothing(new_db, serve):
    server = serve(new_db())
    gm = new_campaign(server)
    logs = [skirmish(gm), skirmish(gm)]
    with Load([(gm, log) for log in logs * 3]) as load:
        for _ in range(2):
            load.goes_on(30)
            os.killpg(server.process.pid, signal.SIGKILL)
            server.process.wait()
            server.start()
        load.goes_on()

    assert load.failures["connection"]
    assert_sound(gm, load.acknowledged)


@pytest.fixture
def own_cluster(needs):
    needs(postgres.binaries(), "PostgreSQL (initdb)")
    cluster = postgres.Cluster()
    yield cluster
    cluster.remove()


def test_postgresql_stopped_and_crashed_under_load(own_cluster, serve):
    # With this default, and no word from us, a crash would forget the last commits.
    with (own_cluster.folder / "data" / "postgresql.conf").open("a") as settings:
        settings.write("synchronous_commit = off\nwal_writer_delay = 10s\n")
    server = serve(own_cluster.new_database())
    gm = new_campaign(server)
    logs = [skirmish(gm), skirmish(gm)]
    url, headers = f"/api/v1/encounters/{logs[0]}/stream?after=0", {"Authorization": f"Bearer {gm.token}"}

    with server.http.stream("GET", url, headers=headers, timeout=60) as stream:
        with Load([(gm, log) for log in logs * 3]) as load:
            for mode in ("fast", "immediate"):
                load.goes_on(30)
                own_cluster.stop(mode)
                try:
                    until(lambda: load.failures["store-away"])
                    refusals = [gm.attempt(logs[0], CHECK), *(server.http.get("/healthz") for _ in range(2))]
                    metrics = server.http.get("/metrics").text
                finally:
                    own_cluster.start()
                assert {(each.status_code, each.headers["retry-after"]) for each in refusals} == {(503, "1")}
                assert "battlelog_store_up 0.0" in metrics
            load.goes_on(30)
        size = gm.state(logs[0])["seq"]
        ids = (int(line[3:]) for line in stream.iter_lines() if line.startswith("id:"))
        assert [next(ids) for _ in range(size)] == list(range(1, size + 1))

    assert_sound(gm, load.acknowledged)
    assert "Cannot reach PostgreSQL" in server.log.read_text()
    assert not [
        line for line in map(json.loads, server.log.read_text().splitlines()) if line["level"] == "error"
    ]


def test_nobody_waits_out_the_timeout_while_postgresql_is_known_to_be_away(own_cluster):
    server = Server(own_cluster.new_database())
    pool = server.core.store.db.datastore.pool
    own_cluster.stop()
    try:
        assert server.http.get("/healthz").status_code == 503
        until(lambda: pool.timeout == BRIEFLY)
    finally:
        own_cluster.start()
    until(lambda: server.http.get("/healthz").is_success)
    until(lambda: pool.timeout == TIMEOUT)
    server.stop()
