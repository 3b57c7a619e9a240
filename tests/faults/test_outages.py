"""Nobody loses a turn to the server's own silence."""

import pytest

from service.errors import StoreAway
from tests.faults.load import skirmish
from tests.support.serving import new_campaign


def run(server, deadlines, seconds):
    for _ in range(seconds // 20):
        server.clock.advance(seconds=20)
        deadlines.tick()


@pytest.mark.parametrize(
    ("before", "down", "left"),
    [(100, 60, 440), (560, 60, 600), (20, 400, 600)],
    ids=[
        "a short stop costs its time",
        "a deadline in a stop starts afresh",
        "a long stop starts all afresh",
    ],
)
def test_a_stop_and_the_time_that_is_left_of_ten_minutes(own_server, before, down, left):
    gm = new_campaign(own_server)
    log = skirmish(gm, deadline_seconds=600)
    run(own_server, own_server.core.deadlines(), before)
    own_server.clock.advance(seconds=down)
    deadlines = own_server.core.deadlines()
    deadlines.tick()

    run(own_server, deadlines, left - 20)
    assert gm.state(log)["seq"] == 1
    run(own_server, deadlines, 20)
    assert gm.state(log)["seq"] > 1


@pytest.mark.both_stores
def test_a_deadline_that_falls_while_entries_are_refused_starts_afresh(own_server, monkeypatch):
    gm = new_campaign(own_server)
    log, deadlines = skirmish(gm, deadline_seconds=20), own_server.core.deadlines()

    def refuse(commit):
        raise StoreAway

    with monkeypatch.context() as patch, pytest.raises(StoreAway):
        patch.setattr(own_server.core.store.logs, "append", refuse)
        run(own_server, deadlines, 20)
    run(own_server, deadlines, 20)
    assert gm.state(log)["seq"] == 1
    run(own_server, deadlines, 20)
    assert gm.state(log)["seq"] > 1
