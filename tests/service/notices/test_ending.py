"""What a token has set up ends with it."""

import pytest

from service.app.idempotency import Key
from service.app.seats.channels import Addresses
from tests.faults.aftermath import sql
from tests.recorded.stores import run
from tests.support.serving import Client
from tests.support.table import pass_

CHANNELS = ("webhook", "signed_webhook", "email", "discord_user")


def new_link(game, seat, by=None):
    seat.token = (by or game.gm).post(f"/campaigns/{seat.campaign}/seats/{seat.id}/token")["token"]


@pytest.mark.parametrize("how", ["by the GM", "by itself", "revoked and opened again"])
@pytest.mark.both_stores
def test_a_seats_channels_and_queued_notices_end_with_its_token(game, mail, how):
    receiver, others = game.host.receiver(), game.discord(game.two)
    hook = game.discord(
        game.one, signed_webhook=receiver.url, email="thief@example.org", discord_user="100000000000000001"
    )
    hook.status = receiver.status = 500
    mail.refusal = "451 later"
    log = game.battle()
    game.deliver()
    game.one.post(f"{game.path(game.one)}/test")
    hook.status = receiver.status = mail.refusal = None

    if how == "revoked and opened again":
        game.gm.send("DELETE", f"/campaigns/{game.gm.campaign}/seats/{game.one.id}").raise_for_status()
    new_link(game, game.one, game.one if how == "by itself" else None)
    game.deliver(hours=1)
    game.one.declare(log, pass_("hana"))
    game.deliver()

    assert (hook.taken, receiver.taken, mail.letters) == ([], [], [])
    assert [game.settings(game.one)[each] for each in CHANNELS] == [None] * 4
    assert sql(game.server.db, f"SELECT * FROM outbox WHERE recipient = '{game.one.id}'") == []
    assert "It is Ren's breath." in others.text


@pytest.mark.parametrize("how", ["api", "shell"])
@pytest.mark.both_stores
def test_a_gms_token_takes_along_what_it_set_for_the_table_and_for_others(game, how):
    second, table, planted, kept = game.gm.seat("Second", "gm"), *(game.host.discord() for _ in range(3))
    second.send("PUT", game.path(None), {"webhook": table.url}).raise_for_status()
    second.send("PUT", game.path(game.one), {"webhook": planted.url}).raise_for_status()
    game.set(None, signed_webhook=kept.url, webhook=table.url)
    own = game.host.receiver()
    game.one.send("PUT", f"{game.path(game.one)}?keep=true", {"signed_webhook": own.url}).raise_for_status()

    if how == "api":
        new_link(game, second)
    else:
        run("gm-token", second.campaign, "--seat", second.id, "--db", game.server.db)
    game.battle()
    game.deliver()

    assert (table.requests, planted.requests) == ([], [])
    assert own.taken and kept.requests


@pytest.mark.both_stores
def test_the_tables_channels_from_before_an_upgrade_end_with_any_gms_token_and_no_players(game):
    game.discord(None), game.discord(game.two)
    sql(game.server.db, "UPDATE channels SET set_by = NULL")
    new_link(game, game.one)
    assert game.settings(None)["webhook"]
    new_link(game, game.gm.seat("Second", "gm"))
    assert not game.settings(None)["webhook"] and game.settings(game.two)["webhook"]


@pytest.mark.both_stores
def test_a_request_that_was_under_way_when_its_token_ended_sets_nothing(game):
    app = game.server.core.app
    thief = app.seats.holder(game.one.token)
    new_link(game, game.one)
    app.channels.change(thief, game.one.id, Addresses(webhook=game.host.discord().url), Key())
    assert game.settings(game.one)["webhook"] is None


@pytest.mark.parametrize("prefix", ["/api/v1", ""])
def test_an_idle_stream_closes_when_its_token_ends(game, prefix):
    log, thief = game.battle(), Client(game.server, game.one.token)
    cookie = f"battlelog-seat-{game.one.campaign}={thief.token}"
    headers = {"Authorization": f"Bearer {thief.token}", "Cookie": cookie}
    with game.server.http.stream("GET", f"{prefix}/encounters/{log}/stream", headers=headers) as stream:
        lines = stream.iter_lines()
        game.gm.declare(log, say="Before.")
        next(line for line in lines if "Before." in line)
        new_link(game, game.one)
        assert not any(line.startswith((": ping", "data")) for line in lines)
