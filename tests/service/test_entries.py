"""Entries over HTTP: keys, races, restarts, streams, and aggregates rebuilt from the store."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from domain.log.state.past import MemoryLog
from domain.rules import rulebook
from tests.support.exports import audit
from tests.support.serving import new_campaign
from tests.support.table import (
    act,
    adjust,
    attack,
    elite,
    end_breath,
    lord,
    move,
    order,
    pass_,
    rollback,
    squad,
)


@pytest.mark.both_stores
def test_a_double_click_acts_once_even_after_a_restart(own_server):
    gm = new_campaign(own_server)
    log = gm.battle(lord("hana"), elite("oni", wounds=9), manual_dice=False)
    gm.declare(log, act("plan", "oni", breaths=[[move("oni", "flank")]]))

    def click(_=None):
        return gm.declare(log, attack("hana", "oni"), pass_("hana"), say="Now!", key="once", after=2)

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(click, range(4)))
    gm.declare(log, say="Later.")
    own_server.restart()

    assert all(answer == click() for answer in answers)
    assert [entry["kind"] for entry in gm.history(log)] == [
        "open",
        "declare",
        "declare",
        "plan-step",
        "declare",
    ]


@pytest.mark.both_stores
def test_a_key_belongs_to_one_declaration_of_one_seat_in_one_log(gm):
    player, (log, other) = gm.seat("Player"), (gm.battle(lord("hana"), elite("oni")) for _ in range(2))
    gm.declare(log, say="One", key="key")
    reused = gm.attempt(log, say="Two", key="key")
    assert (reused.status_code, reused.json()["code"]) == (422, "key-reused")
    assert player.declare(log, say="Two", key="key")["entry"]["seq"] == 3
    assert gm.declare(other, say="Two", key="key")["entry"]["seq"] == 2
    assert gm.attempt(log, say="Three", key="k" * 129).status_code == 422


@pytest.mark.both_stores
def test_a_setup_sent_twice_with_one_key_opens_one_encounter(gm):
    def send(**more):
        setup = {"units": [lord("hana"), elite("oni")], **more}
        return gm.send("POST", f"/campaigns/{gm.campaign}/encounters", setup, {"Idempotency-Key": "setup"})

    assert send().json() == send().json()
    for other in ({"manual_dice": True}, {"gold": {"ally": 1}}, {"house_rules": {"move": {"cost": 1}}}):
        assert send(**other).status_code == 422
    assert len(gm.get(f"/campaigns/{gm.campaign}/encounters")["encounters"]) == 1


@pytest.mark.both_stores
def test_seats_that_post_and_plan_at_the_same_moment_all_land(gm):
    players = [gm.seat(f"Player {n}") for n in range(4)]
    log = gm.battle(
        *(lord(f"lord-{n}", seat=player.id) for n, player in enumerate(players)), elite("oni", energy=12)
    )

    def write(n):
        players[n].declare(log, say="Ready.", after=1)
        players[n].declare(log, act("plan", f"lord-{n}", breaths=[[pass_(f"lord-{n}")]]), after=1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert (len(gm.history(log)), len(gm.state(log)["plans"])) == (9, 4)


def test_stopped_in_the_middle_of_a_fate_prompt_the_service_goes_on_from_there(own_server):
    gm = new_campaign(own_server)
    log = gm.battle(lord("hana", policy={}), elite("oni"))
    asked = gm.declare(
        log, attack("hana", "oni"), attack("hana", "oni"), end_breath("hana"), dice=[8, 4, 9, 7]
    )
    assert asked["entry"]["rolls"][0]["outcome"] == "pending"

    own_server.restart()

    assert gm.state(log) == asked["state"]
    answer = gm.declare(
        log, {"type": "answer", "prompt": asked["state"]["prompts"][0]["id"], "option": "first+1"}
    )
    assert [(roll["id"], roll["final_dice"]) for roll in answer["entry"]["rolls"]] == [
        ("2.1", [9, 4]),
        ("3.1", [9, 7]),
    ]
    assert (answer["state"]["units"]["oni"]["wounds"], answer["state"]["turn"]) == (1, "oni")


def test_a_changed_default_leaves_an_old_log_as_it_was(own_server, monkeypatch):
    gm = new_campaign(own_server)
    log = gm.battle(lord("hana"), elite("oni"))
    before = gm.declare(log, move("hana", "enemy-front"), dice=[5, 6])["state"]
    standard = rulebook.standard()
    harder = replace(standard.values, breakthrough=replace(standard.values.breakthrough, advantage=12))
    monkeypatch.setattr("service.app.play.encounters.standard", lambda: replace(standard, values=harder))

    own_server.restart()

    assert gm.state(log) == before
    assert audit(gm.export(log)).verdict == "sound"
    new = gm.battle(lord("hana"), elite("oni"))
    assert (
        gm.declare(new, move("hana", "enemy-front"), dice=[5, 6])["entry"]["rolls"][0]["outcome"] == "failure"
    )


@pytest.mark.both_stores
def test_each_aggregate_rebuilt_from_its_own_live_facts_is_the_served_one(server, gm):
    log = gm.battle(
        lord("hana", finesse=1), elite("oni", wounds=9), squad("spears", commander="hana"), manual_dice=False
    )
    gm.declare(log, order("hana", "spears", "advance", to="ally-rear"))
    gm.declare(log, rollback(1))
    gm.declare(log, order("hana", "spears", "hold"), act("challenge", "hana", target="oni"))
    gm.declare(log, {"type": "answer", "prompt": gm.state(log)["prompts"][0]["id"], "option": "accept"})
    for n in range(30):  # past a snapshot
        gm.declare(
            log, {"type": "ruling", "reason": "Nerves", "effects": [adjust("oni", "guard", (-1) ** (n + 1))]}
        )
    gm.declare(log, rollback(6))
    gm.declare(log, act("yield", "oni"))
    logs, from_nothing = server.core.store.logs, MemoryLog()

    for event in logs.read(log, 1, gm.state(log)["seq"]):
        seq, served = event.originator_version, logs.encounter(log, event.originator_version)
        assert served == from_nothing.append(event.value)
        assert (logs.battle(log, seq), logs.squad(log, "spears", seq)) == (
            served.field.battle,
            served.field.squads["spears"],
        )
        assert seq < 5 or logs.duel(log, "ikkiuchi-1", seq) == served.field.duel
    assert server.core.store.states.encounter(log) == from_nothing.head


def test_a_duel_of_its_own_is_rebuilt_likewise(server, gm):
    log = gm.open({"kind": "duel", "units": [{"id": "one", "attributes": {"finesse": 1}}, {"id": "two"}]})
    gm.declare(log, act("half_step", "one", direction="in"), act("threaten", "one"))
    assert server.core.store.logs.duel(log) == server.core.store.states.encounter(log).field.duel
    assert gm.get(f"/encounters/{log}/zones")["duel"]["guard"] == {"one": 6, "two": 4}


@pytest.mark.both_stores
def test_the_stream_gives_each_entry_once_from_the_last_event_id(server, gm):
    log = gm.battle(lord("hana"), elite("oni"))
    gm.declare(log, say="Missed while away")
    headers = {"Authorization": f"Bearer {gm.token}", "Last-Event-ID": "1"}
    with server.http.stream("GET", f"/api/v1/encounters/{log}/stream", headers=headers) as response:
        lines = (line for line in response.iter_lines() if line)
        assert (next(lines), json.loads(next(lines).removeprefix("data: "))["say"]) == (
            "id: 2",
            "Missed while away",
        )
        gm.declare(log, say="Live\n\nid: 99")
        assert (next(lines), json.loads(next(lines).removeprefix("data: "))["say"]) == (
            "id: 3",
            "Live\n\nid: 99",
        )


def test_a_preview_draws_and_stores_nothing(gm):
    log = gm.battle(lord("hana", courage=2), elite("oni"), manual_dice=False)
    ahead = [
        gm.post(f"/encounters/{log}/preview", {"actions": [move("hana", "enemy-front")]}) for _ in range(2)
    ]
    assert ahead[0] == ahead[1]
    assert (ahead[0]["cost"], ahead[0]["actions"][0]["checks"][0]["odds"]["success"]) == (3, 0.72)
    assert len(gm.history(log)) == 1
