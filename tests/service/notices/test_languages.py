"""Each notice in its recipient's language."""

import re

import pytest

from tests.service.notices.test_delivery import LONG_POST, lines_in
from tests.service.test_languages import choose, own
from tests.support.table import pass_


def choose_for_the_table(game, code):
    choose(game.gm, f"/campaigns/{game.gm.campaign}/language", code)


@pytest.mark.both_stores
def test_each_channel_has_its_recipients_language_and_a_seat_without_one_english(game):
    table, two, gm = (game.discord(seat) for seat in (None, game.two, game.gm))
    choose_for_the_table(game, "ko")
    choose(game.two, own(game.two), "ja")
    log = game.battle(deadline_seconds=3600)
    game.one.declare(log, pass_("hana"))
    game.deliver()
    game.two.declare(log, pass_("ren"))
    game.deliver()

    assert "Two의 응답을 기다립니다" in table.text and "Waiting on you" in gm.text
    assert re.search(r"あなたを待っています。.*期限は\d+年\d+月\d+日", two.text)


@pytest.mark.parametrize(
    ("code", "subject", "stop"), [("ja", "テスト通知", "停止"), ("ko", "시험 알림", "중지")]
)
def test_a_mail_with_its_headers_and_the_text_of_a_signed_notice(game, mail, code, subject, stop):
    receiver = game.host.receiver()
    game.set(game.one, email="one@example.org", signed_webhook=receiver.url)
    choose(game.one, own(game.one), code)
    game.one.send("POST", f"{game.path(game.one)}/test")
    game.deliver()

    [letter], [signed] = mail.letters, receiver.taken
    assert (letter["Subject"], letter["Content-Language"]) == (subject, code) and stop in letter.get_content()
    assert signed.json["type"] == "channel.test" and subject in signed.json["data"]["text"]


def test_a_notice_that_stopped_half_way_ends_in_the_language_that_it_began_in(game):
    hook, log = game.discord(None), game.battle()
    choose_for_the_table(game, "ja")
    game.gm.declare(log, say=LONG_POST)
    hook.script += [None, None, (502, {}, {})]
    game.deliver()
    choose_for_the_table(game, "ko")
    game.deliver(seconds=2)
    assert lines_in(hook) == list(range(100)) and hook.text.count("Oneを待っています") == 1

    game.one.declare(log, pass_("hana"))
    game.deliver()

    assert "Two의 응답을 기다립니다" in hook.messages[-1] and lines_in(hook) == list(range(100))


def test_a_retry_keeps_its_id_across_a_change_of_language(game):
    receiver = game.host.receiver()
    game.set(game.one, signed_webhook=receiver.url)
    choose(game.one, own(game.one), "ko")
    receiver.script.append((500, {}, {}))
    game.battle()
    game.deliver()
    choose(game.one, own(game.one), "ja")
    game.deliver(seconds=2)

    first, second = receiver.requests
    assert first.headers["webhook-id"] == second.headers["webhook-id"]


def test_a_failure_is_worded_for_whoever_looks_at_it(game):
    game.discord(game.one).deleted = True
    choose(game.one, own(game.one), "ja")
    game.battle()
    game.deliver()

    own_words, gms = (seat.get(game.path(game.one))["last_failure"]["reason"] for seat in (game.one, game.gm))

    assert own_words.startswith("Discordの応答（404、コード10015）：ウェブフックが削除されています")
    assert gms.startswith("Discord answered 404, code 10015: the webhook has been deleted")
