"""What format 1 stored, every later version must open. The files here are never recorded again.

Their tokens and signing key were made for this test, and open nothing else.
"""

import gzip
import json
from pathlib import Path

import msgspec
import pytest

from domain.log.audit.audit import Auditor
from projections.sight import Sight
from projections.state.state import state_view
from tests.recorded.pins import within
from tests.support.exports import audit
from tests.support.serving import Client, Server, battlelog

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text())
LOGS = EXPECTED["logs"]


@pytest.mark.parametrize("name", LOGS)
def test_a_recorded_log_is_refereed_again_to_the_same_end(name):
    auditor, expected = Auditor(), LOGS[name]
    with (HERE / f"{name}.jsonl").open("rb") as lines:
        report = auditor.audit(lines, expected["receipt"], [EXPECTED["key"]])
    assert report.verdict == "sound", report.detail
    state = json.loads(msgspec.json.encode(state_view(auditor.log.head, Sight())))
    assert within(state, expected["state"]) == expected["state"]


def it_is_whole_and_play_goes_on(db):
    server = Server(db)
    try:
        gm, player = (Client(server, EXPECTED["tokens"][role]) for role in ("gm", "player"))
        assert (
            within(gm.get(f"/campaigns/{EXPECTED['roster']['id']}"), EXPECTED["roster"]) == EXPECTED["roster"]
        )
        for name, log in LOGS.items():
            recorded = (HERE / f"{name}.jsonl").read_bytes().splitlines()[:-1]
            assert player.export(log["id"]).splitlines()[: len(recorded)] == recorded
            assert within(gm.state(log["id"]), log["state"]) == log["state"]

        log = LOGS["eventful"]
        again = player.declare(
            log["id"], *EXPECTED["last"]["actions"], dice=EXPECTED["last"]["dice"], key="the-last"
        )
        assert again["entry"]["receipt"] == log["receipt"]
        assert [item["kind"] for item in player.get("/waiting")["items"]] == ["fate"]
        prompt = again["state"]["prompts"][0]
        answered = player.declare(
            log["id"], {"type": "answer", "prompt": prompt["id"], "option": prompt["options"][0]["id"]}
        )
        assert answered["entry"]["rolls"][0]["outcome"] == "success"
        gm.declare(log["id"], {"type": "check", "unit": "goro", "attribute": "wisdom", "target_number": 11})
        assert audit(gm.export(log["id"]), keys=[EXPECTED["key"]]).verdict == "sound"
    finally:
        server.stop()


def test_a_stored_database_opens(tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress((HERE / "store.sqlite3.gz").read_bytes()))
    it_is_whole_and_play_goes_on(str(tmp_path / "old.db"))


@pytest.mark.both_stores
def test_a_stored_backup_is_restored(new_db):
    db = new_db()
    battlelog("restore", HERE / "store.backup", "--db", db)
    it_is_whole_and_play_goes_on(db)
