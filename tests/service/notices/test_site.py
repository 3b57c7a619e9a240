"""Cookies and links behind a proxy, on a server without BATTLELOG_PUBLIC_URL."""

import re

import pytest
from pydantic import ValidationError

from service.settings import Settings
from tests.service.web.browsing import Page
from tests.support.table import pass_

SITE = "https://table.example"
PROXIED = {"X-Forwarded-Proto": "https", "Host": "table.example"}
FORGED = {"X-Forwarded-Proto": "https", "Host": "forged.example"}
SERVED = "http://127.0.0.1:8000"


def invitation(game, headers):
    """The link that the GM is shown for a new seat, and whether the GM's own cookie is marked Secure."""
    cookies = {}

    def send(method, path, **more):
        jar = "; ".join(each.partition(";")[0] for each in cookies.values())
        answer = game.server.http.request(method, path, headers=headers | {"Cookie": jar}, **more)
        cookies.update({each.partition("=")[0]: each for each in answer.headers.get_list("set-cookie")})
        return Page(answer)

    send("GET", f"/join/{game.gm.token}")
    page = send("GET", f"/campaigns/{game.gm.campaign}/seats")
    form = next(id for id, controls in page.controls.items() if "name" in controls)
    send("POST", page.url, data=dict(page.filled(form, {"name": "Three"})))
    [site] = set(re.findall(r"(https?://[^/]+)/join/[0-9a-f]{48}", send("GET", page.url).html))
    return site, "Secure" in cookies[f"battlelog-seat-{game.gm.campaign}"]


@pytest.mark.parametrize(
    ("headers", "site", "secure"),
    [
        (PROXIED, SITE, True),
        ({"X-Forwarded-Proto": "https, http", "X-Forwarded-Host": "Table.example:443, inner"}, SITE, True),
        ({"X-Forwarded-Proto": "http", "Host": "table.example:8080"}, "http://table.example:8080", False),
        ({"Host": "forged.example", "X-Forwarded-Host": "forged.example"}, SERVED, False),
        ({"X-Forwarded-Proto": "https", "X-Forwarded-Host": "a.example/b?"}, SERVED, True),
    ],
)
def test_pages_follow_a_trusted_proxy(own_game, headers, site, secure):
    assert invitation(own_game(public_url=None), headers) == (site, secure)


def test_a_peer_that_is_no_trusted_proxy_is_not_believed(own_game, monkeypatch):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", "192.0.2.0/24")
    game = own_game(public_url=None)
    assert invitation(game, FORGED) == (SERVED, False)
    hook = game.discord(None)
    game.battle()
    game.deliver()
    assert f"{SERVED}/encounters/" in hook.text


def test_the_operators_own_address_goes_before_a_proxys(own_game):
    game = own_game(public_url=f"{SITE}/")
    assert invitation(game, FORGED) == (SITE, True)
    hook = game.discord(None)
    game.battle()
    game.deliver()
    assert f"{SITE}/encounters/" in hook.text


@pytest.mark.both_stores
def test_notices_lead_to_where_the_gm_came_in_whatever_others_send(own_game, mail):
    mail.letters, mail.refusal = [], None
    game = own_game(public_url=None, smtp_url=mail.url, mail_from="battlelog@example.org")
    table, own = game.discord(None), game.discord(game.one, email="one@example.org")
    log = game.battle()
    game.gm.send("GET", "/me", headers=PROXIED)
    game.one.send("GET", "/me", headers=FORGED)
    game.server.http.get("/", headers=FORGED)
    game.server.restart()
    game.deliver()
    assert all(f"{SITE}/encounters/{log}" in hook.text for hook in (table, own))
    assert mail.letters[0]["List-Unsubscribe"].startswith(f"<{SITE}/mail/")


def test_a_player_whose_gm_uses_no_proxy_gets_links_of_their_own(own_game):
    game = own_game(public_url=None)
    table, own = game.discord(None), game.discord(game.two)
    game.two.send("GET", "/me", headers=PROXIED)
    game.one.declare(game.battle(), pass_("hana"))
    game.deliver()
    assert f"{SITE}/encounters/" in own.text and SITE not in table.text


def test_a_public_address_without_a_scheme_is_refused():
    with pytest.raises(ValidationError):
        Settings(public_url="table.example")
