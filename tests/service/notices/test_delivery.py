import re

import pytest

from service.core import Core
from service.errors import StoreAway, Unreadable
from service.maintenance.rebuild import rebuild
from service.notices import webhooks
from service.store.notices import leases
from tests.support.serving import until
from tests.support.table import pass_, rollback

LONG_POST = "\n".join(f"Line {n} " + "間🐉" * 40 for n in range(100))


def lines_in(hook):
    return [int(number) for number in re.findall(r"^> Line (\d+) (?:間🐉){40}$", hook.text, re.MULTILINE)]


@pytest.mark.both_stores
def test_after_a_failing_webhook_a_rollback_and_a_restart_the_notice_arrives_and_no_stale_one(own_game):
    game = own_game()
    one, two, log = game.discord(game.one), game.discord(game.two), game.battle()
    one.status = two.status = 500
    game.deliver()
    game.one.declare(log, pass_("hana"))
    game.deliver(seconds=2)
    game.gm.declare(log, rollback(1))
    game.server.restart()
    one.status = two.status = None
    game.deliver(seconds=2)
    game.deliver(days=1)

    assert len(one.messages) == 1 and "It is Hana's breath" in one.text
    assert (len(two.requests), two.messages) == (1, [])


def test_the_backoff_doubles_to_an_hour_whatever_is_posted_and_ends_after_days(game):
    hook, log = game.discord(game.one), game.battle()
    hook.status = 503
    game.deliver()
    for tries in range(1, 14):
        pause = min(2 ** (tries - 1), 3600)
        game.two.declare(log, say="Anyone there?")
        game.deliver(seconds=pause * 0.9)
        assert len(hook.requests) == tries
        game.deliver(seconds=pause * 0.4)
        assert len(hook.requests) == tries + 1

    game.deliver(days=3)
    game.deliver(days=3)
    assert len(hook.requests) == 15
    assert "Given up" in game.settings(game.one)["last_failure"]["reason"]

    hook.status = None
    game.two.declare(log, say="And now?")
    game.deliver()
    assert "It is Hana's breath" in hook.text


@pytest.mark.both_stores
def test_a_429_rests_the_whole_channel_for_as_long_as_it_asks(game):
    hook = game.discord(game.one)
    hook.limit_rate(30.5)
    game.battle()
    game.battle()
    game.deliver()
    game.deliver(seconds=30.8)  # Retry-After is in whole seconds
    assert len(hook.requests) == 1
    game.deliver(seconds=0.4)
    assert len(hook.messages) == 2


def test_a_spent_rate_limit_is_waited_out_before_the_next_message(game):
    hook, log = game.discord(None), game.battle()
    hook.script.append((200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1.5"}, {}))
    game.gm.declare(log, say=LONG_POST)
    game.deliver()
    game.deliver(seconds=1)
    assert len(hook.requests) == 1
    game.deliver(seconds=1)
    assert lines_in(hook)[-1] == 99


@pytest.mark.parametrize("status", [401, 404, 410])
@pytest.mark.both_stores
def test_a_webhook_that_is_gone_is_not_used_again(game, status):
    hook, log = game.discord(None), game.battle()
    hook.status = status
    game.deliver()
    game.one.declare(log, pass_("hana"))
    game.deliver(days=1)

    settings = game.settings(None)
    assert len(hook.requests) == 1
    assert settings["webhook"]["disabled"] and str(status) in settings["last_failure"]["reason"]
    fresh = game.discord(None)
    game.deliver()
    assert "It is Ren's breath" in fresh.text and game.settings(None)["last_failure"] is None


def test_neither_a_redirect_nor_a_proxy_of_the_environment_is_followed(game, monkeypatch):
    hook, elsewhere = game.discord(game.one), game.host.discord()
    monkeypatch.setenv("ALL_PROXY", "unusable://")
    hook.script.append((307, {"Location": elsewhere.url}, "x" * 1_000_000))
    game.battle()
    game.deliver()
    assert (len(hook.requests), elsewhere.requests) == (1, [])
    assert "redirect" in game.settings(game.one)["last_failure"]["reason"]


@pytest.mark.both_stores
def test_a_long_notice_goes_on_at_the_message_that_failed_and_ends_with_what_waits_by_then(game):
    hook, log = game.discord(None), game.battle()
    game.gm.declare(log, say=LONG_POST)
    hook.script += [None, None, (502, {}, {})]
    game.deliver()
    assert len(hook.messages) == 2

    game.one.declare(log, pass_("hana"))
    game.deliver(seconds=2)

    assert lines_in(hook) == list(range(100))
    assert re.findall(r"Waiting on (\w+)", hook.text) == ["Two"]


@pytest.mark.both_stores
def test_two_workers_send_once(game):
    hooks = [game.discord(seat) for seat in (None, game.one)]
    other = Core(game.server.settings, game.clock)
    try:
        for _ in range(5):
            game.battle()
            game.deliver(game.server.core, other)
    finally:
        other.close()
    assert [len(hook.requests) for hook in hooks] == [5, 5]


@pytest.mark.both_stores
def test_the_lease_of_a_worker_that_died_runs_out(game):
    hook = game.discord(game.one)
    game.battle()
    assert leases.Lease(
        game.server.core.store.db, game.clock, leases.Channel(game.gm.campaign, game.one.id, "webhook")
    ).take()
    game.deliver(seconds=leases.LEASE - 1)
    assert hook.requests == []
    game.deliver(seconds=1)
    assert len(hook.messages) == 1


@pytest.mark.both_stores
def test_a_rebuild_or_following_from_the_start_sends_nothing_again(own_game):
    game = own_game()
    core, earlier = game.server.core, game.battle()
    game.gm.declare(earlier, {"type": "end"})
    hooks = [game.discord(seat) for seat in (None, game.one)]
    game.battle()
    game.deliver()

    rebuild(core.store)
    core.store.db.execute("DELETE FROM tracking")
    game.deliver(hours=1)

    assert [len(hook.requests) for hook in hooks] == [1, 1]


@pytest.mark.both_stores
def test_an_idle_courier_writes_nothing(game, monkeypatch):
    game.discord(game.one)
    game.battle()
    game.deliver()
    writes = []
    with monkeypatch.context() as patch:
        for way in ("write", "follow"):
            patch.setattr(game.server.core.store.db, way, lambda *arguments: writes.append(arguments))
        game.deliver(hours=1)
    assert writes == []


def test_an_unreadable_log_does_not_stop_the_notices_of_another(game, monkeypatch):
    broken, sound = game.battle(), game.battle()
    hook, states = game.discord(game.one), game.server.core.store.states
    load = states.encounter

    def encounter(log, seq=None):
        if log == broken:
            raise Unreadable(log, 1)
        return load(log, seq)

    monkeypatch.setattr(states, "encounter", encounter)
    game.deliver()
    game.deliver()
    assert sound in hook.text
    assert f"Entry 1 of log {broken} is unreadable" in game.settings(game.one)["last_failure"]["reason"]


def test_a_webhook_that_never_answers_is_a_failure(game, monkeypatch):
    monkeypatch.setattr(webhooks, "TIMEOUT", 0.05)
    game.discord(game.one).open.clear()
    game.battle()
    game.deliver()
    assert "did not answer" in game.settings(game.one)["last_failure"]["reason"]


def test_a_hanging_webhook_holds_up_no_entry_no_other_seat_and_no_restart(own_game):
    game = own_game(chores=True)
    hanging, two = game.discord(None), game.discord(game.two)
    hanging.open.clear()
    log = game.battle()
    until(lambda: hanging.requests)

    game.one.declare(log, pass_("hana"))
    until(lambda: "It is Ren's breath" in two.text)
    game.server.restart()

    until(lambda: len(hanging.requests) == 2)  # on a clock that stands still: the lease was handed back
    assert game.settings(None)["last_failure"] is None and len(two.requests) == 1


@pytest.mark.both_stores
def test_the_courier_outlives_the_stores_absence_and_does_not_repeat_itself(own_game, monkeypatch):
    game = own_game(chores=True)
    hook, db, refused = game.discord(game.one), game.server.core.store.db, []
    hook.open.clear()
    game.battle()
    until(lambda: hook.requests)

    def away(statement, *arguments, **more):
        refused.append(str(statement))
        raise StoreAway

    with monkeypatch.context() as patch:
        patch.setattr(db, "write", away)
        patch.setattr(db, "query", away)
        hook.open.set()
        until(lambda: any("UPDATE outbox" in statement for statement in refused))

    until(lambda: game.settings(game.one)["webhook"]["delivered_at"])
    game.one.post(game.path(game.one) + "/test")
    until(lambda: "test notice" in hook.text)
    assert len(hook.requests) == 2
