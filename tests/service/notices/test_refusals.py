"""Each service's documented refusals, and what follows from them."""

import threading

import pytest

from service.notices import discord, dispatcher
from service.notices import mail as mailing
from service.store.notices.leases import LEASE
from tests.support.serving import until
from tests.support.table import pass_


def reason(game, seat=None):
    return game.settings(seat)["last_failure"]["reason"]


@pytest.mark.parametrize("api", ["/api/", "/api/v6/", "/api/v10/"])
def test_discord_is_called_at_v10_whichever_version_was_pasted(game, api):
    hook = game.host.discord()
    game.set(None, webhook=hook.url.replace("/api/", api))
    game.battle()
    game.deliver()
    assert [request.path[:18] for request in hook.taken] == ["/api/v10/webhooks/"]


def test_a_relay_keeps_its_path_and_its_milliseconds_are_not_taken_for_seconds(game, monkeypatch):
    monkeypatch.setattr(discord, "HOSTS", [])
    hook = game.discord(None)
    hook.limit_rate(6.457)
    game.battle()
    game.deliver()
    game.deliver(seconds=6)
    assert hook.taken == []
    game.deliver(seconds=0.5)
    assert [request.path[:14] for request in hook.taken] == ["/api/webhooks/"]


def test_a_forum_channel_asks_for_a_thread_once_and_takes_notices_in_one(game):
    hook = game.discord(None)
    hook.forum, hook.threads = True, {"42"}
    game.battle()
    game.deliver()
    game.deliver(hours=1)
    assert len(hook.requests) == 1 and game.settings(None)["webhook"]["disabled"]
    assert "220001" in reason(game) and "?thread_id=" in reason(game)

    game.set(None, webhook=f"{hook.url}?thread_id=42")
    game.deliver()
    assert "It is Hana's breath" in hook.text


def test_a_message_that_automod_blocks_is_left_out_and_holds_up_no_other(game):
    hook, log = game.discord(None), game.battle()
    hook.banned = "seppuku"
    game.deliver()
    game.gm.declare(log, say=f"seppuku\n{'a ' * 900}\n{'b ' * 900}")
    game.deliver()
    game.one.declare(log, pass_("hana"))
    game.deliver()
    game.deliver(hours=1)
    assert len(hook.requests) - len(hook.taken) == 1
    assert "b b b" in hook.text and "It is Ren's breath" in hook.text and "AutoMod" in reason(game)


@pytest.mark.both_stores
def test_a_locked_thread_is_not_retried_and_misses_nothing_once_it_is_open(game):
    hook = game.host.discord()
    hook.threads, hook.locked = {"42"}, True
    game.set(None, webhook=f"{hook.url}?thread_id=42")
    log = game.battle()
    game.deliver()
    game.deliver(hours=1)
    assert len(hook.requests) == 1 and "locked" in reason(game)
    hook.locked = False
    game.one.declare(log, pass_("hana"))
    game.deliver()
    assert "Round 1 begins" in hook.text


@pytest.mark.parametrize(("status", "taken"), [(400, 1), (401, 1), (404, 1), (502, 1), (410, 0)])
def test_a_signed_webhook_is_switched_off_only_by_a_410(game, status, taken):
    receiver = game.host.receiver()
    game.set(None, signed_webhook=receiver.url)
    receiver.script.append((status, {}, {}))
    game.battle()
    game.deliver()
    game.deliver(seconds=5)
    assert (len(receiver.taken), game.settings(None)["signed_webhook"]["disabled"]) == (taken, not taken)


@pytest.mark.parametrize(
    ("refusal", "disabled"), [("550 5.1.1 User unknown", True), ("554 5.7.1 Relay access denied", False)]
)
def test_a_5xx_for_the_address_is_final(game, mail, refusal, disabled):
    game.set(game.one, email="one@example.org")
    game.battle()
    mail.refusal = refusal
    game.deliver()
    game.deliver(hours=1)
    assert (len(mail.refused), game.settings(game.one)["email"]["disabled"]) == (1, disabled)


def test_a_letter_refused_for_good_is_left_out_of_the_next(game, mail):
    game.set(None, email="table@example.org")
    log = game.battle()
    mail.replies.append("554 5.7.1 Spam")
    game.deliver()
    game.deliver(hours=1)
    assert game.settings(None)["email"]["delivered_at"] is None and "554" in reason(game)
    game.one.declare(log, pass_("hana"))
    game.deliver()
    assert ["Entry 1 " in letter.get_content() for letter in mail.letters] == [True, False]


def test_a_letter_keeps_its_message_id_when_its_answer_never_came(game, mail, monkeypatch):
    game.set(None, email="table@example.org")
    log = game.battle()
    with monkeypatch.context() as patch:
        patch.setattr(mailing, "TIMEOUT", 1)
        mail.open.clear()
        game.deliver()
        mail.open.set()
    game.deliver(seconds=2)
    game.one.declare(log, pass_("hana"))
    game.deliver()
    first, again, other = (letter["Message-ID"] for letter in mail.letters)
    assert first == again != other and "in time" in reason(game)


@pytest.mark.both_stores
def test_while_a_mail_server_takes_minutes_no_other_worker_sends_a_copy(game, mail, monkeypatch):
    monkeypatch.setattr(dispatcher, "RENEWAL", 0.02)
    game.set(game.one, email="one@example.org")
    game.battle()
    mail.open.clear()
    (first := threading.Thread(target=game.deliver)).start()
    try:
        until(lambda: mail.letters)
        for _ in range(3):
            held = game.server.core.store.db.query("SELECT busy_until FROM channels")
            game.deliver(seconds=LEASE - 1)
            until(
                lambda held=held: game.server.core.store.db.query("SELECT busy_until FROM channels") != held
            )
    finally:
        mail.open.set()
        first.join()
    assert len(mail.letters) == 1 and game.settings(game.one)["email"]["delivered_at"]


@pytest.mark.both_stores
def test_the_gm_is_told_once_when_play_waits_on_a_revoked_seat(game):
    hook, log = game.discord(game.gm, discord_user="100000000000000001"), game.battle()
    game.deliver()
    assert hook.messages == []
    for seat in (game.one, game.two):
        game.gm.send("DELETE", f"/campaigns/{game.gm.campaign}/seats/{seat.id}")
        game.deliver()
    assert len(hook.messages) == len(hook.pinged) == 1
    assert "Waiting on you, since One's seat is revoked. It is Hana's breath." in hook.text

    game.gm.declare(log, pass_("hana"))
    game.deliver()
    assert "since Two's seat is revoked. It is Ren's breath." in hook.messages[1]
