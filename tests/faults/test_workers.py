"""Several workers on one store."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from domain.log.format.entry import stamp
from tests.faults.aftermath import assert_sound, sql, verified
from tests.faults.load import CHECK, Load, skirmish, through
from tests.support.serving import Process, new_campaign, until
from tests.support.table import elite, lord, pass_

pytestmark = pytest.mark.both_stores


@pytest.fixture(scope="module")
def workers(new_db, tmp_path_factory):
    """Each on a port of its own, so that a test chooses which one it speaks to."""
    db, folder = new_db(), tmp_path_factory.mktemp("workers")
    with ThreadPoolExecutor() as pool:
        pair = list(pool.map(lambda name: Process(db, folder / name), ("one.log", "two.log")))
    yield pair
    for worker in pair:
        worker.stop()


@pytest.fixture
def gms(workers):
    gm = new_campaign(workers[0])
    return gm, through(workers[1], gm)


def test_32_clients_race_on_one_encounter(gms):
    log = skirmish(gms[0])
    with Load([(gm, log) for gm in gms * 16], each=9) as load:
        pass
    assert sorted(seq for _, seq, _ in load.acknowledged.values()) == list(range(2, 2 + 32 * 9))
    assert_sound(gms[0], load.acknowledged)


def test_one_key_sent_to_both_at_once_gives_one_entry(gms):
    log = skirmish(gms[0])
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda gm: gm.declare(log, CHECK, key="twice"), gms * 8))
    assert answers == [answers[0]] * 16
    assert_sound(gms[1], {"twice": (log, 2, answers[0]["entry"]["hash"])})


def test_a_stream_carries_what_either_worker_wrote_once_and_in_order(gms):
    gm, log = gms[0], skirmish(gms[0])
    headers = {"Authorization": f"Bearer {gm.token}", "Last-Event-ID": "1"}
    with gm.server.http.stream("GET", f"/api/v1/encounters/{log}/stream", headers=headers) as stream:
        ids = (int(line[3:]) for line in stream.iter_lines() if line.startswith("id:"))
        with Load([(gm, log) for gm in gms * 2], each=5):
            pass
        assert [next(ids) for _ in range(20)] == list(range(2, 22))
        gms[1].declare(log, say="Only the other worker knows of this.")
        assert next(ids) == 22


def test_a_deadline_fires_once_though_both_workers_and_a_late_answer_race(gms):
    gm = gms[0]
    player = gm.seat("Player")
    logs = [
        gm.battle(lord("hana", courage=2, seat=player.id), elite("oni"), deadline_seconds=1) for _ in range(6)
    ]
    for log in logs[3:]:
        until(lambda log=log: gm.state(log)["seq"] > 1 or stamp(datetime.now(UTC)) >= due(gm, log))
        assert through(gms[1].server, player).attempt(log, pass_("hana"), after=1).status_code in (201, 409)
    for log in logs:
        until(lambda log=log: gm.state(log)["seq"] > 1)
        gm.declare(log, {"type": "end"})

    for log in logs:
        bodies = [entry["body"] for entry in verified(gm, log)]
        causes = [body["cause"] for body in bodies if body["kind"] == "deadline"]
        assert len(set(causes)) == len(causes)
        assert (1 in causes) != any(body["seat"] and body["seat"]["id"] == player.id for body in bodies)
    assert_sound(gm)


def due(gm, log):
    waits = [
        wait
        for card in gm.get(f"/campaigns/{gm.campaign}/encounters")["encounters"]
        for wait in card["waiting"]
    ]
    return min((wait["deadline"] or "" for wait in waits if wait["encounter"] == log), default="")


STARTING = """
import sys
from service.app.campaign.campaigns import NewCampaign
from service.core import Core
from service.settings import Settings
import service.store.database.postgres, service.store.database.sqlite

for address in sys.stdin:
    core = Core(Settings(db=address.strip()))
    core.app.campaigns.found(NewCampaign("A campaign"))
    print(bool(core.app.seats.first_admin_token()), *core.store.secrets.public_keys(), flush=True)
    core.close()
"""


def test_workers_that_start_together_on_an_empty_store_agree(new_db):
    """Told each address only once they have loaded, so that they do start within the same moment."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with ExitStack() as stack:
        starting = [
            stack.enter_context(subprocess.Popen([sys.executable, "-c", STARTING], **pipes)) for _ in range(4)
        ]
        for db in [new_db() for _ in range(4)]:
            for worker in starting:
                print(db, file=worker.stdin)
            admins, keys = zip(*(worker.stdout.readline().split() for worker in starting), strict=True)
            assert sorted(admins) == ["False", "False", "False", "True"]
            assert len(set(keys)) == 1
            assert len(sql(db, "SELECT 1 FROM entries")) == 4
