import logging

import pytest

from domain.errors import Malformed
from service.app.seats import addresses
from service.settings import Settings
from tests.support.serving import new_campaign
from tests.support.table import end_breath

USER = "100000000000000001"
DISCORD = "https://discord.com/api/webhooks/123/a-token_1"


@pytest.mark.parametrize(
    ("hosts", "url"),
    [
        (None, DISCORD),
        (None, "https://DISCORD.com:443/api/v10/webhooks/123/token?thread_id=4"),
        ("hooks.example", "http://hooks.example:8080/any/path"),
        ("a.example, Hooks.Example:443", "https://hooks.example/x"),
    ],
)
def test_a_url_on_a_listed_host_is_allowed(hosts, url):
    assert addresses.check("webhook", url, Settings(**{"webhook_hosts": hosts} if hosts else {})) is None


@pytest.mark.parametrize(
    "url",
    [
        DISCORD.replace("https", "http"),
        DISCORD.replace("discord.com", "discord.com:8443"),
        DISCORD.replace("discord.com", "discord.com.example"),
        DISCORD.replace("discord.com", "discord.com@other.example"),
        DISCORD.replace("discord.com", "user:word@discord.com"),
        DISCORD.replace("discord.com", "other.example\\@discord.com"),
        DISCORD + "\nX: y",
        "https://discord.com/channels/1/2",
        "https://hooks.example:444/x",
        "https://hooks.example/x",
        "https://xn--a/x",
        "https://[",
        "ftp://hooks.example:8080/x",
        "hooks.example:8080",
    ],
)
def test_any_other_url_is_refused_without_being_repeated(url):
    with pytest.raises(Malformed) as refused:
        addresses.check("webhook", url, Settings(webhook_hosts="discord.com,hooks.example:8080"))
    assert "example" not in refused.value.detail and "token" not in refused.value.detail


def test_one_bad_address_refuses_the_whole_change(game):
    good = game.host.discord().url
    for bad in (
        {"signed_webhook": "https://other.example/hook"},
        {"email": "a@example.org, b@example.org"},
        {"email": "a@example.org\nBcc: b@example.org"},
        {"discord_user": "@everyone"},
    ):
        refusal = game.one.send("PUT", game.path(game.one), {"webhook": good, **bad})
        assert (refusal.status_code, refusal.json()["field"]) == (422, *bad)
    assert game.settings(game.one)["webhook"] is None


def test_a_server_without_mail_refuses_an_email_address(gm):
    refusal = gm.send("PUT", f"/campaigns/{gm.campaign}/notices", {"email": "a@example.org"})
    assert (refusal.status_code, refusal.json()["code"]) == (422, "no-mail")


def test_only_the_seat_and_the_gm_come_near_its_channels(game):
    stranger = new_campaign(game.server)
    for method, tail in (("GET", ""), ("PUT", ""), ("POST", "/test")):
        assert game.two.send(method, game.path(game.one) + tail, {}).status_code == 403
        assert game.two.send(method, game.path(None) + tail, {}).status_code == 403
        assert stranger.send(method, game.path(game.one) + tail, {}).status_code == 404
        assert stranger.send(method, game.path(None) + tail, {}).status_code == 404
    assert game.gm.send("PUT", game.path(game.one), {"email": "one@example.org"}).status_code == 200


@pytest.mark.both_stores
def test_a_put_replaces_all_channels_unless_told_to_keep_them(game):
    game.discord(game.one, email="one@example.org", discord_user=USER)

    kept = game.one.send("PUT", game.path(game.one), {"email": ""}, params={"keep": True}).json()
    assert (bool(kept["webhook"]), kept["email"], kept["discord_user"]) == (True, None, USER)

    replaced = game.set(game.one, email="one@example.org")
    assert (replaced["webhook"], replaced["email"]["address"], replaced["discord_user"]) == (
        None,
        "o…@e…",
        None,
    )


def test_the_secret_is_shown_once(game):
    url = game.host.receiver().url
    assert game.set(game.one, signed_webhook=url)["secret"].startswith("whsec_")
    assert game.set(game.one, signed_webhook=url)["secret"] is None
    assert game.settings(game.one)["secret"] is None


@pytest.mark.both_stores
def test_a_test_notice_goes_out_on_every_channel_and_its_failure_is_shown(game, mail):
    assert game.one.send("POST", game.path(game.one) + "/test").json()["code"] == "no-channel"
    receiver = game.host.receiver()
    receiver.status = 500
    hook = game.discord(game.one, signed_webhook=receiver.url, email="one@example.org", discord_user=USER)

    assert game.one.post(game.path(game.one) + "/test") == {
        "channels": ["webhook", "signed_webhook", "email"]
    }
    game.deliver()
    game.deliver(hours=1)

    assert (hook.pinged, mail.recipients, len(receiver.requests)) == ([USER], ["one@example.org"], 1)
    settings = game.settings(game.one)
    assert settings["webhook"]["delivered_at"] and not settings["signed_webhook"]["delivered_at"]
    assert settings["last_failure"]["reason"] == "The webhook answered 500."


def test_an_address_is_in_nothing_that_can_be_fetched_or_is_logged(game, mail, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.CRITICAL, "mail.log")  # the mock's own
    caplog.handler.setLevel(logging.DEBUG)
    working, failing = game.discord(None), game.discord(game.one, email="marker@example.org")
    failing.script.append((500, {}, {"message": failing.url}))
    mail.refusal = "550 No such user"
    log = game.battle()
    game.deliver()
    game.one.declare(log, end_breath("hana"))
    game.deliver(seconds=2)

    routes = ("state", "history", "replay", "export", "transcript", "rolls", "zones")
    paths = [game.path(game.one), game.path(None), "/waiting", f"/campaigns/{game.gm.campaign}/seats"]
    paths += [f"/encounters/{log}/{route}" for route in routes]
    seen = "".join(seat.send("GET", path).text for seat in (game.one, game.two, game.gm) for path in paths)
    assert "answered 500" in seen and "refused the address (550)" in seen and "answered 500" in caplog.text
    for marker in (working.url[-32:], failing.url[-32:], "marker@", game.one.token):
        assert marker not in seen + caplog.text + working.text


def test_a_host_that_is_no_longer_listed_gets_nothing(game, monkeypatch):
    hook = game.discord(game.one)
    game.battle()
    monkeypatch.setattr(game.server.settings, "webhook_hosts", "hooks.example")
    game.deliver()
    assert hook.requests == []
    assert "operator allows" in game.settings(game.one)["last_failure"]["reason"]
