"""Names tell things apart, and what is told of the past is true."""

from domain.words import Seat
from projections.language.names import Names
from tests.support.serving import new_campaign
from tests.support.table import act, attack, elite, lord, modifier, rollback, ruling


def record(gm, log, roll):
    return gm.get(f"/encounters/{log}/rolls/{roll}")


def test_names_that_read_alike_are_numbered():
    typed = {
        "a": "Bandit",
        "b": "Bandit (2)",
        "c": "bandit ",
        "d": "Ｂandit\u200b",
        "core": "Core",
        "e": "Core",
    }
    name = Names(typed, [Seat("1", "Aiko", "player"), Seat("2", "Aiko", "player")], zones=["core"])
    assert list(map(name, [*typed, "1", "2"])) == [
        "Bandit", "Bandit (2)", "bandit (3)", "Ｂandit\u200b (4)", "Core", "Core", "Aiko", "Aiko (2)",
    ]  # fmt: skip


def test_two_bandits_and_a_player_named_gm_are_told_apart(gm):
    player = gm.seat("GM")
    log = gm.battle(
        lord("hana", finesse=2, seat=player.id),
        *(elite(id, name="Bandit", zone="ally-front") for id in "ab"),
    )
    state = player.state(log)
    assert [(state["units"][id]["name"], state["units"][id]["label"]) for id in "ab"] == [
        ("Bandit", "Bandit"), ("Bandit", "Bandit (2)"),
    ]  # fmt: skip
    labels = [each["label"] for each in state["legal"]]
    assert len(labels) == len(set(labels))
    entry = player.declare(log, attack("hana", "b"), dice=[9, 8])["entry"]
    assert (entry["byline"], "at Bandit (2)" in entry["lines"][0]) == ("GM (player)", True)
    assert [seat["name"] for seat in gm.get(f"/encounters/{log}/luck")["seats"]] == ["GM (player)", "the GM"]


def test_an_imports_seats_go_by_the_names_in_its_log(gm, own_server):
    player, there = gm.seat("Aiko"), new_campaign(own_server)
    log = gm.battle(lord("hana", finesse=2, seat=player.id), elite("oni"))
    player.declare(log, attack("hana", "oni"), dice=[9, 8])
    there.post(f"/campaigns/{there.campaign}/imports", content=gm.export(log))
    assert {seat["name"] for seat in there.get(f"/encounters/{log}/luck")["seats"]} == {"Aiko", "the GM"}
    assert "Hana is played by Aiko." in there.history(log)[0]["lines"]


def test_a_change_of_house_rules_tells_only_what_changed(gm):
    log = gm.battle(lord("hana"), elite("oni"), house_rules={"domination": {"mob": "1/3"}})
    assert "House rules of this table: Domination, mob is 1/3." in gm.history(log)[0]["lines"]
    changes = {"duel": {"feint_target": 14}, "traits": {"grim": {"name": "Grim Face"}}}
    entry = gm.declare(log, ruling({"type": "house_rules", "house_rules": changes}))["entry"]
    told = "House rules of this table: Duel, feint target is 14; Grim Face is added to the traits."
    assert entry["lines"][1:] == gm.history(log)[1]["lines"][1:] == [told]


def test_a_replay_shows_each_post_once_and_whose_turn_was_played_again(gm):
    player = gm.seat("Aiko")
    log = gm.battle(lord("hana", finesse=2, seat=player.id), elite("oni", wounds=9))
    for say in ("One.", "Two."):
        player.declare(log, attack("hana", "oni"), dice=[9, 8], say=say)
    player.declare(log, say="Aside.")
    gm.declare(log, rollback(1))
    gm.declare(log, {"type": "replay", "skip": [3]})
    gm.declare(log, rollback(6))
    gm.declare(log, {"type": "replay", "rollback": 8})

    posts = [frame for frame in gm.get(f"/encounters/{log}/replay")["frames"] if frame["say"]]
    assert [(each["say"], each["field_voided_by"]) for each in posts] == [("Aside.", 5), ("One.", None)]
    assert [each["posts"] for each in posts] == [[{"entry": 3, "byline": "Aiko", "say": "Two."}], []]
    first = gm.history(log)[-1]["played_for"]
    assert (first["entry"], first["byline"], first["say"]) == (2, "Aiko", "One.")
    gm.declare(log, {"type": "hide", "entry": 2})
    assert "One." not in player.send("GET", f"/encounters/{log}/replay").text + str(player.history(log))


def test_a_contest_between_equals_is_even_but_for_ties(gm):
    units = [
        {**lord(id, policy={"fate": "never", "resist": "always"}), "zone": None, "side": None} for id in "ab"
    ]
    log = gm.open({"kind": "duel", "manual_dice": True, "units": units})
    for _ in range(2):
        gm.declare(log, act("half_step", "a", direction="in"), dice=[9, 3, 5, 4])
    odds = [record(gm, log, roll)["odds"]["success"] for roll in ("2.1", "2.2", "3.1", "3.2")]
    assert odds == [0.5, 0.5, 0.4665, 0.5335]


def test_a_record_says_whether_dice_are_kept_and_who_could_know_them(gm):
    player = gm.seat("Aiko")
    log = gm.battle(lord("hana", finesse=2, seat=player.id), elite("oni", wounds=9))
    player.declare(log, attack("hana", "oni"), nonce="new")
    assert "nobody could foresee" in record(gm, log, "2.1")["foresight"]
    gm.declare(log, rollback(1))
    assert record(gm, log, "2.1")["voided"]["dice_kept"]
    player.declare(log, attack("hana", "oni"), nonce="newer")
    assert "everybody could know" in record(gm, log, "4.1")["foresight"]
    gm.declare(log, rollback(1, dice="fresh"))
    assert not record(gm, log, "2.1")["voided"]["dice_kept"]


def test_each_number_has_its_true_origin(gm):
    oni = elite("oni", defense=13, techniques=["parry"], policy={"defend": "always"})
    log = gm.battle(lord("hana", finesse=2), oni)
    gm.declare(log, ruling(modifier("hana", "attack", 1)))
    gm.declare(log, attack("hana", "oni"), dice=[9, 8, 1, 2])
    blow, parry = (record(gm, log, roll) for roll in ("3.1", "3.2"))
    assert [each["text"] for each in blow["modifier_origins"]] == ["an attribute", "a ruling"]
    assert [each["text"] for each in blow["target_origins"]] == ["the book", "the sheet"]
    assert [each["text"] for each in parry["target_origins"]] == ["the attack's total"]
