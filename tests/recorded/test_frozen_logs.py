"""Every later version referees an edition's logs to the same facts and the same end, with the same actions legal."""

import pytest

from domain.log.audit.audit import Auditor
from tests.recorded.editions import EDITIONS
from tests.recorded.pins import legal_of, state_of, within

LOGS = [(name, log) for name, edition in EDITIONS.items() for log in edition.index["logs"]]


@pytest.mark.parametrize(("name", "log"), LOGS)
def test_a_frozen_log_is_sound_and_ends_as_it_did(name, log):
    edition, auditor = EDITIONS[name], Auditor()
    pinned = edition.index["logs"][log]

    report = auditor.audit(edition.exports[log].splitlines(), pinned["receipt"], [edition.index["key"]])

    assert report.verdict == "sound", report.detail
    assert within(state_of(auditor.log.head), pinned["state"]) == pinned["state"]
    stored = edition.table(log).log  # only folded, as a server loads it
    for position in (each for each in edition.index["positions"] if each["log"] == log):
        state = stored.state_at(position["seq"])
        # Edition 1's release still offered to grant a request whose state a rollback had taken away.
        lapsed = {each.id for each in state.table.requests if each not in state.table.open_requests}
        legal = [each for each in position["legal"] if each["action"].get("prompt") not in lapsed]
        # Editions 1 and 2 took a challenge to spar, but did not list it.
        listed = [each for each in legal_of(state) if each["action"].get("mode") != "sparring"]
        assert listed == legal, f"the actions, costs or odds after entry {state.seq}"
