"""Nobody can be flooded through the server, and whoever gets its mail can stop it."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from service.app.seats import mailboxes
from service.store.records.meta import Allowance
from tests.support.table import pass_


def link_in(letter):
    return dict(letter.raw_items())["List-Unsubscribe"].removeprefix("<").removesuffix(">")


@pytest.mark.both_stores
def test_test_notices_are_bounded_even_if_the_address_is_set_anew(game):
    def test():
        return game.one.send("POST", f"{game.path(game.one)}/test")

    game.discord(game.one)
    assert [test().status_code for _ in range(5)] == [202] * 5
    game.discord(game.one)
    assert (test().status_code, test().headers["Retry-After"]) == (429, "60")
    game.clock.advance(seconds=60)
    assert [test().status_code for _ in range(2)] == [202, 429]


def test_a_seat_cannot_go_through_a_list_of_addresses(game):
    answers = [game.one.send("PUT", game.path(game.one), {"email": f"{n}@example.org"}) for n in range(11)]
    assert [answer.status_code for answer in answers] == [200] * 10 + [429]


@pytest.mark.both_stores
def test_an_allowance_holds_when_it_is_spent_from_many_threads(game):
    allowance, db = Allowance("race", 5, timedelta(hours=1)), game.server.core.store.db
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: allowance.spend(db, "x", game.clock()), range(18))).count(0) == 5


@pytest.mark.both_stores
def test_mail_to_an_unconfirmed_address_is_held_back_but_not_lost(game, mail, monkeypatch):
    monkeypatch.setattr(mailboxes, "UNCONFIRMED", mailboxes.UNCONFIRMED._replace(at_once=2))
    game.set(None, email="table@example.org")
    log = game.battle()

    def post(*numbers):
        for n in numbers:
            game.gm.declare(log, say=f"Post {n}")
            game.deliver()

    post(1, 2, 3, 4)
    assert len(mail.letters) == 2 and "held back" in game.settings(None)["last_failure"]["reason"]
    game.deliver(minutes=15)
    assert all(f"Post {n}" in mail.letters[2].get_content() for n in (3, 4))

    assert "is confirmed" in game.server.http.post(f"{link_in(mail.letters[0])}/confirm").text
    post(5, 6, 7)
    assert len(mail.letters) == 6


@pytest.mark.parametrize("body", ["data", "files"])
@pytest.mark.both_stores
def test_one_click_stops_all_mail_to_an_address_until_its_owner_allows_it(game, mail, body):
    http = game.server.http
    game.set(game.one, email="one@example.org")
    game.set(game.two, email="One+ren@example.org")
    log = game.battle()
    game.deliver()
    [letter] = mail.letters
    link = link_in(letter)
    assert letter["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert link in letter.get_content().splitlines()
    assert all("Stop all mail" in http.get(link).text for _ in range(2))

    http.cookies.clear()
    click = {"List-Unsubscribe": "One-Click" if body == "data" else (None, "One-Click")}
    assert http.post(link, **{body: click}).status_code == 200
    game.one.declare(log, pass_("hana"))
    game.deliver()
    assert len(mail.letters) == 1 and game.settings(game.two)["email"]["disabled"]
    assert game.gm.send("PUT", game.path(None), {"email": "one@example.org"}).json()["code"] == "mail-stopped"

    http.post(f"{link}/confirm")
    game.set(game.two, email="One+ren@example.org")
    game.deliver()
    assert mail.recipients[1:] == ["One+ren@example.org"]


@pytest.mark.parametrize("token", ["0" * 48, "short", "%00"])
def test_a_wrong_link_is_told_so(game, token):
    for method in ("GET", "POST"):
        assert game.server.http.request(method, f"/mail/{token}").status_code == 404
