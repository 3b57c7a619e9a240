from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.exports import audit
from tests.support.serving import new_campaign
from tests.support.table import act, attack, elite, end_breath, lord, pass_

HOUR = 3600


class Game:
    """An hour for each wait. Hana's player goes first."""

    def __init__(self, server):
        self.server, self.gm = server, new_campaign(server)
        self.player = self.gm.seat("Player")
        self.log = self.gm.battle(
            lord("hana", seat=self.player.id, policy={}), elite("oni"), deadline_seconds=HOUR
        )
        self.deadlines = server.core.deadlines()

    def wait(self, minutes):
        """With the server running throughout."""
        for _ in range(minutes * 2):
            self.server.clock.advance(seconds=30)
            self.deadlines.tick()

    def outage(self, **time):
        self.deadlines.tick()
        self.server.stop()
        self.server.clock.advance(**time)
        self.server.start()
        self.deadlines = self.server.core.deadlines()
        self.deadlines.tick()

    def clock(self, **change):
        self.gm.declare(self.log, {"type": "clock", **change})

    @property
    def defaults(self):
        entries = (entry for entry in self.gm.history(self.log) if entry["kind"] == "deadline")
        return [[action["type"] for action in entry["actions"][1:]] for entry in entries]

    @property
    def deadline(self):
        return self.player.get("/waiting")["items"][0]["deadline"]


@pytest.fixture
def game(own_server):
    return Game(own_server)


@pytest.mark.both_stores
def test_a_passed_deadline_logs_a_harmless_default_and_the_seat_is_away_until_it_posts(game):
    assert game.deadline == "2026-01-31T10:30:00.000Z"
    game.wait(59)
    assert game.defaults == []
    game.wait(1)
    assert game.defaults == [["reserve", "end_breath"]]
    assert game.gm.history(game.log)[-1]["seat"] is None

    assert game.gm.declare(game.log, act("reserve", "oni"), end_breath("oni"))["state"]["turn"] == "oni"
    assert game.defaults[1:] == [["end_breath"]]

    game.player.declare(game.log, say="Back!")
    assert game.gm.declare(game.log, pass_("oni"))["state"]["turn"] == "hana"
    assert audit(game.gm.export(game.log)).verdict == "sound"


def test_posts_and_a_half_spent_breath_do_not_wind_the_clock_up(game):
    game.wait(10)
    game.player.declare(game.log, act("reserve", "hana"), say="Thinking.")
    assert game.deadline == "2026-01-31T10:30:00.000Z"


@pytest.mark.both_stores
def test_a_late_answer_and_the_deadline_are_never_both_stored(game):
    prompt = game.player.declare(game.log, attack("hana", "oni"), dice=[8, 4])["state"]["prompts"][0]["id"]
    game.wait(59)
    game.server.clock.advance(seconds=30)
    game.deadlines.tick()
    game.server.clock.advance(seconds=30)
    with ThreadPoolExecutor(2) as pool:
        ticking = pool.submit(game.deadlines.tick)
        late = game.player.attempt(game.log, {"type": "answer", "prompt": prompt, "option": "first+1"})
        ticking.result()
    answers = [
        action["option"]
        for entry in game.gm.history(game.log)
        for action in entry["actions"]
        if "option" in action
    ]
    assert (late.status_code, answers) in ((201, ["first+1"]), (409, ["decline"]))


def test_the_gm_extends_pauses_and_resumes_the_clock(game):
    game.clock(extend_seconds=HOUR)
    assert game.deadline == "2026-01-31T11:30:00.000Z"
    game.clock(paused=True)
    game.wait(130)
    assert (game.deadline, game.defaults) == (None, [])
    game.clock(paused=False)
    assert game.deadline == "2026-01-31T13:40:00.000Z"


def test_a_unit_handed_to_another_seat_waits_on_that_seat(game):
    game.wait(60)
    other = game.gm.seat("Stand-in")
    game.gm.declare(game.log, act("assign", "hana", seat=other.id), pass_("oni"))
    assert [item["unit"] for item in other.get("/waiting")["items"]] == ["hana"]
    assert game.player.get("/waiting")["items"] == []


@pytest.mark.both_stores
def test_a_deadline_survives_a_restart(game):
    game.wait(30)
    game.outage(minutes=1)
    game.wait(29)
    assert len(game.defaults) == 1


@pytest.mark.parametrize(
    ("before", "down", "deadline"), [(0, 600, "20:30"), (0, 59, "11:29"), (59, 2, "11:31")]
)
def test_after_an_outage_the_clock_starts_afresh(game, before, down, deadline):
    game.wait(before)
    game.outage(minutes=down)
    game.wait(59)
    assert (game.defaults, game.deadline) == ([], f"2026-01-31T{deadline}:00.000Z")
    game.wait(1)
    assert len(game.defaults) == 1


def test_with_everybody_away_defaults_stop_and_the_clock_with_them(game):
    game.wait(190)
    assert (len(game.defaults), game.gm.state(game.log)["clock"]["stalled"], game.deadline) == (2, True, None)
    game.player.declare(game.log, say="Anybody there?")
    assert game.deadline == "2026-01-31T13:40:00.000Z"
