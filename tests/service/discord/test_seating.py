"""Linking accounts and binding threads."""

import re

import pytest

from tests.service.discord.game import Game, code_for, serve, text_of
from tests.service.web.browsing import Browser
from tests.support.discord import Person
from tests.support.serving import battlelog, new_campaign
from tests.support.table import elite, lord


@pytest.fixture
def game(game):
    game.battle()
    return game


def has_a_seat(person):
    return "has no seat" not in person("turn").text


@pytest.mark.both_stores
def test_a_code_works_once_however_it_is_typed(game):
    code, first, second = code_for(game.gm.seat.seat("三")), game.stranger(), game.stranger()
    wide = "".join(chr(ord(each) + 0xFEE0) for each in code.lower())
    linking = first.command("link", code=f" {wide} ")

    assert "now plays as 三" in first.send(linking).text == first.send(linking).text
    assert "wrong, used or too old" in second("link", code=code).text
    assert has_a_seat(first) and not has_a_seat(second)


@pytest.mark.both_stores
def test_a_code_runs_out_and_a_new_one_replaces_it(game):
    seat, person = game.gm.seat.seat("Three"), game.stranger()
    replaced, late = code_for(seat), code_for(seat)

    assert "too old" in person("link", code=replaced).text
    game.server.clock.advance(minutes=15)
    assert "too old" in person("link", code=late).text


def test_a_typed_in_user_id_proves_nothing(game):
    stranger, seat = game.stranger(), game.one.seat
    path = f"/campaigns/{seat.campaign}/seats/{seat.id}/notices"
    seat.send("PUT", path, {"discord_user": stranger.id}).raise_for_status()

    assert not has_a_seat(stranger)
    assert game.news()[-1].pinged == [game.one.id]


@pytest.mark.parametrize("how", ["revoked", "new token", "api", "command"])
@pytest.mark.both_stores
def test_a_link_ends(game, how):
    seat, campaign = game.one.seat, f"/campaigns/{game.gm.seat.campaign}"
    draft = game.one.choose(game.one("turn"), "Strike at Oni")

    if how == "command":
        game.one("unlink")
    else:
        sender, *request = {
            "revoked": (game.gm.seat, "DELETE", f"{campaign}/seats/{seat.id}"),
            "new token": (seat, "POST", f"{campaign}/seats/{seat.id}/token"),
            "api": (seat, "DELETE", f"{campaign}/discord"),
        }[how]
        sender.send(*request).raise_for_status()

    assert "has no seat" in game.one.press(draft, "Send, and end the breath").text
    assert game.state["seq"] == 1 and game.one.id not in game.news()[-1].pinged


@pytest.mark.both_stores
def test_only_a_gm_binds_and_only_where_no_other_campaign_plays(game):
    other = game.linked(new_campaign(game.server))
    theirs = other.seat.battle(lord("kai"), elite("nue"))

    assert "Only a GM" in game.one("bind", encounter=game.log).text
    assert "Only the GM" in game.one("unbind").text
    assert "None of your encounters" in other("bind", encounter=game.log).text
    assert "Another campaign is played here" in other("bind", encounter=theirs).text
    assert not has_a_seat(other) and game.one.suggestions("bind", encounter="") == []


@pytest.mark.both_stores
def test_an_encounter_is_found_by_a_part_of_its_name_and_has_one_thread(game):
    game.gm.seat.battle(lord("kai"), elite("nue"), name="The far shore")
    elsewhere = Person(game.discord, game.discord.new_id(), game.gm.id)

    assert [each["value"] for each in elsewhere.suggestions("bind", encounter="ＦＯＲＤ")] == [game.log]
    assert "Several" in elsewhere("bind", encounter="the").text
    assert "The ford is now played here" in elsewhere("bind", encounter="ford").text
    assert "No encounter is played here" in game.one("turn").text


@pytest.mark.both_stores
def test_an_unbound_thread_is_told_nothing(game):
    game.gm("unbind")
    game.one.seat.declare(game.log, say="Anybody?")

    assert game.news() == []


def test_the_seats_page_gives_a_code(game):
    seat, person = game.gm.seat.seat("Three"), game.stranger()
    browser = Browser(game.server, seat)
    browser.open(f"/campaigns/{seat.campaign}/seat")

    code = re.search(r"\b(\w{4}-){2}\w{4}\b", browser.do("discord-code").text)[0]

    assert "now plays as Three" in person("link", code=code).text


@pytest.mark.both_stores
def test_links_and_threads_outlast_a_backup_and_a_restore(discord, new_db, tmp_path):
    first = serve(discord, new_db())
    try:
        game = Game(discord, first)
        game.battle()
        game.news()
        battlelog("backup", tmp_path / "backup", "--db", first.db)
    finally:
        first.stop()
    battlelog("restore", tmp_path / "backup", "--db", db := new_db())
    game.server = serve(discord, db)
    try:
        game.one("do", post="Still here.")
        assert "Still here." in text_of(game.news())
    finally:
        game.server.stop()
