"""An import loses no secret unasked, and a fuller export brings the cues back."""

import pytest

from tests.service.web.browsing import Browser
from tests.support.cues import HORNS, PIT
from tests.support.exports import audit
from tests.support.serving import Server, new_campaign
from tests.support.table import elite, lord, move, pass_


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    servers = [Server(str(tmp_path_factory.mktemp("store") / "battlelog.db")) for _ in range(2)]
    yield servers
    for each in servers:
        each.stop()


class Move:
    def __init__(self, servers):
        self.gm, self.there = map(new_campaign, servers)
        self.player = self.gm.seat("Aiko")
        hana = lord("hana", seat=self.player.id, finesse=2)
        self.log = self.gm.battle(hana, elite("oni"), cues=[PIT, HORNS])

    def send(self, seat, confirm=False, to=None, **headers):
        to, query = to or self.there, "?confirm=true" * confirm
        answer = to.send(
            "POST", f"/campaigns/{to.campaign}/imports{query}", None, headers, content=seat.export(self.log)
        )
        return answer.json().get("code", answer.status_code)

    def pit_is_armed(self):
        return self.there.declare(self.log, move("hana", "flank"))["state"]["units"]["hana"]["wounds"] == 2


@pytest.fixture
def game(servers):
    return Move(servers)


def test_a_players_export_is_refused_and_the_gms_is_then_taken_whole(game):
    assert game.send(game.player) == "needs-confirmation"
    assert game.send(game.gm) == 201
    assert game.send(game.gm) == game.send(game.gm, confirm=True) == "already-here"
    assert game.pit_is_armed()


def test_after_the_seal_a_players_export_still_lacks_the_whispers(game):
    game.gm.declare(game.log, say="Between us.", to=[game.gm.seat("Ben").id])
    game.gm.declare(game.log, {"type": "end"}, {"type": "seal"})
    assert game.send(game.player) == "needs-confirmation"


def test_a_hidden_post_needs_no_confirmation(game):
    game.player.declare(game.log, say="Something rude")
    game.gm.declare(game.log, {"type": "hide", "entry": 2})
    assert game.send(game.gm) == 201


def test_the_gms_export_sets_the_dropped_cues_again(game, servers):
    assert game.send(game.player, confirm=True) == 201
    game.there.declare(game.log, say="A new home.")
    assert game.send(game.gm, to=new_campaign(servers[1])) == "already-here"
    assert [game.send(game.gm, **{"Idempotency-Key": "once"}) for _ in range(2)] == [201, 201]
    assert game.send(game.gm) == "already-here"
    servers[1].restart()
    assert game.pit_is_armed()
    assert audit(game.there.export(game.log), keys=game.there.get("/keys")["keys"]).verdict == "sound"


def test_later_entries_are_not_dropped_unasked(game):
    game.send(game.player, confirm=True)
    game.player.declare(game.log, say="Still here.")
    assert (game.send(game.gm), game.send(game.gm, confirm=True)) == ("needs-confirmation", 201)
    assert game.pit_is_armed()


def test_a_cue_whose_time_has_passed_is_not_dropped_unasked(game):
    game.send(game.player, confirm=True)
    for unit in ("hana", "oni") * 2:
        game.there.declare(game.log, pass_(unit))
    assert (game.send(game.gm), game.send(game.gm, confirm=True)) == ("needs-confirmation", 201)
    assert game.pit_is_armed()


def test_the_page_asks_first_and_says_what_was_not_checked(game, servers):
    browser, address = Browser(servers[1], game.there), f"/campaigns/{game.there.campaign}/setup"
    file = ("log.jsonl", game.player.export(game.log))
    assert "confirm" not in browser.open(address).controls["import"]
    refused = browser.send("import", file=file)
    assert "Import the GM's own export" in refused.text and "confirm" in refused.controls["import"]
    assert "Who signed it was not checked" in browser.do("import", {"confirm": "yes"}, file=file).text
    browser.open(address)
    assert (
        "secret cues are set again" in browser.do("import", file=("log.jsonl", game.gm.export(game.log))).text
    )
