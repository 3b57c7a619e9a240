"""Every later version referees an edition's logs to the same facts and the same end."""

import pytest

from domain.log.audit.audit import Auditor
from tests.recorded.editions import EDITIONS
from tests.recorded.pins import state_of, within

LOGS = [(name, log) for name, edition in EDITIONS.items() for log in edition.index["logs"]]


@pytest.mark.parametrize(("name", "log"), LOGS)
def test_a_frozen_log_is_sound_and_ends_as_it_did(name, log):
    edition, auditor = EDITIONS[name], Auditor()
    pinned = edition.index["logs"][log]

    report = auditor.audit(edition.exports[log].splitlines(), pinned["receipt"], [edition.index["key"]])

    assert report.verdict == "sound", report.detail
    assert within(state_of(auditor.log.head), pinned["state"]) == pinned["state"]
