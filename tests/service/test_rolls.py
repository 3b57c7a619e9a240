import hashlib
import hmac

import pytest

from tests.support.table import act, attack, elite, lord, modifier, move, rollback, squad


def test_a_rolls_record_says_where_every_number_came_from(gm):
    log = gm.battle(
        lord("hana", courage=2, finesse=1),
        elite("oni", presence=1),
        squad("horde", "enemy"),
        house_rules={"breakthrough": {"complete_control": 14}},
    )
    gm.declare(
        log,
        {"type": "ruling", "reason": "Mud", "effects": [modifier("hana", "breakthrough", -1, label="Mud")]},
    )
    gm.declare(log, move("hana", "enemy-front"), dice=[7, 5])
    gm.declare(log, {"type": "dispute", "roll": "3.1", "reason": "No mud there"})
    gm.declare(log, rollback(1))
    gm.declare(
        log, {"type": "close_dispute", "roll": "3.1", "resolution": "rolled-back", "reason": "Quite so"}
    )

    record = gm.get(f"/encounters/{log}/rolls/3.1")

    assert record["modifiers"] == [{"label": "Courage", "value": 2}, {"label": "Mud", "value": -1}]
    assert (record["total"], record["target"], record["outcome"], record["odds"]["success"]) == (
        13,
        14,
        "failure",
        0.36,
    )
    parts = record["domination"]["enemy-front"]["contributions"]
    assert [(part["id"], part["label"], part["exact"]) for part in parts] == [
        ("oni", "Elite", "4"),
        ("oni", "Aura", "1"),
        ("horde", "Minion squad", "2"),
    ]
    assert record["house_rules"] == {"breakthrough.complete_control": "override"}
    assert record["consequences"] == ["Hana: Defenseless, until its next breath."]
    assert (record["proof"], record["voided"]["entry"], record["voided"]["reason"]) == (None, 5, "A slip")
    assert [(each["reason"], each["resolution"]) for each in record["disputes"]] == [
        ("No mud there", "rolled-back")
    ]


def test_the_proof_lets_a_player_work_the_dice_out_and_kept_dice_point_to_it(gm):
    player = gm.seat("Player")
    log = gm.battle(lord("hana", seat=player.id), elite("oni"), manual_dice=False)
    checks = [act("check", "hana", attribute=name, target_number=11) for name in ("fate", "wisdom")]
    player.declare(log, *checks, nonce="my own")
    gm.declare(log, rollback(1))
    player.declare(log, checks[1])

    record, kept = (player.get(f"/encounters/{log}/rolls/{id}") for id in ("2.2", "4.1"))

    proof, link = record["proof"], bytes.fromhex(record["proof"]["link"])
    assert hashlib.sha256(link).hexdigest() == proof["follows"] == proof["anchor"]
    assert (proof["k"], proof["fresh_nonce"]) == ([2, 3], True)
    assert [
        int.from_bytes(hmac.digest(link, f"my own:{k}".encode(), "sha256")) % 10 + 1 for k in (2, 3)
    ] == record["dice"]
    assert (kept["kept_from"], kept["dice"], kept["proof"]) == ("2.2", record["dice"], proof)


def test_a_nonce_that_the_server_has_seen_before_is_not_fresh(gm):
    player = gm.seat("Player")
    log = gm.battle(lord("hana", seat=player.id), elite("oni"), manual_dice=False)
    for nonce in ("one", "two", "one"):
        player.declare(log, act("check", "hana", attribute="fate", target_number=11), nonce=nonce)
    proofs = [player.get(f"/encounters/{log}/rolls/{seq}.1")["proof"] for seq in (2, 3, 4)]
    assert [proof["fresh_nonce"] for proof in proofs] == [True, True, False]


@pytest.mark.both_stores
def test_a_roll_is_listed_as_its_live_answer_settled_it(gm):
    player = gm.seat("Player")
    log = gm.battle(lord("hana", seat=player.id, policy={}), elite("oni"))
    prompt = player.declare(log, attack("hana", "oni"), dice=[8, 4])["state"]["prompts"][0]["id"]
    gm.declare(log, act("check", "oni", attribute="fate", target_number=11), dice=[9, 8])

    def outcomes(**filters):
        return [
            (roll["id"], roll["outcome"])
            for roll in player.get(f"/encounters/{log}/rolls", **filters)["rolls"]
        ]

    player.declare(log, {"type": "answer", "prompt": prompt, "option": "first+1"})
    assert outcomes(outcome="success") == [("2.1", "success"), ("3.1", "success")]
    gm.declare(log, rollback(3))
    assert outcomes(seat=player.id) == [("2.1", "pending")]
    player.declare(log, {"type": "answer", "prompt": prompt, "option": "decline"})
    assert outcomes(unit="hana") == [("2.1", "failure")]
    assert player.get(f"/encounters/{log}/rolls/2.1")["outcome"] == "failure"
    assert outcomes(seat="gm") == outcomes(seat=gm.id) == [("3.1", "success")]


def test_an_open_dispute_waits_on_the_gm(gm):
    player = gm.seat("Player")
    log = gm.battle(lord("hana", seat=player.id), elite("oni"))
    player.declare(log, attack("hana", "oni"), dice=[1, 2])
    player.declare(log, {"type": "dispute", "roll": "2.1", "reason": "Really?"})
    assert [(item["kind"], item["holds"]) for item in gm.get("/waiting")["items"]] == [("dispute", False)]
    assert [item["kind"] for item in player.get("/waiting")["items"]] == ["turn"]


@pytest.mark.both_stores
def test_luck_counts_only_what_the_server_drew(gm):
    player = gm.seat("Player")
    log, check = (
        gm.battle(lord("hana", seat=player.id), elite("oni")),
        act("check", "hana", attribute="fate", target_number=11),
    )
    player.declare(log, *[check] * 12, dice=[1, 1])
    gm.declare(log, rollback(1))
    player.declare(log, check, check)
    luck = player.get(f"/encounters/{log}/luck")["seats"][0]
    assert (luck["name"], luck["rolls"], luck["not_counted"]) == ("Player", 11, 3)
