import pytest

from domain.errors import Rejected
from tests.recorded.editions import old_table
from tests.support.exports import audit, signed_export
from tests.support.table import act, adjust, battle, elite, lord, modifier, order, squad

DIG_IN = {
    "tactics": {"dig-in": {"kind": "stance", "effects": [{"type": "modifier", "stat": "defense", "by": 2}]}}
}
SHOOT = order("hana", "one", "attack", target="oni")


def overall(order, **more):
    return act("overall_command", "hana", order=order, **more)


def army(*others, oni=None, house_rules=None, **one):
    return battle(
        lord("hana", energy=20, breath_limit=20),
        elite("oni", **{"wounds": 9, **(oni or {})}),
        squad("one", **{"commander": "hana", **one}),
        *others,
        house_rules=house_rules,
    )


def two(**more):
    return squad("two", commander="hana", **more)


def test_an_overall_command_is_one_order_to_every_squad_that_can_obey():
    table = army(two(), squad("far", commander="hana", zone="ally-rear"), squad("unled"))
    offered = {each.label: (each.cost, len(each.checks)) for each in table.seen().legal}
    assert offered["Overall Command: all squads attack Oni"] == (3, 2)
    assert len(table.preview(overall("attack", target="oni")).actions[0].checks) == 2
    entry = table.declare(overall("attack", target="oni"), dice=[9, 8, 9, 7])
    assert [roll.unit for roll in entry.rolls] == ["one", "two"]
    assert (table.unit("oni").wounds, table.unit("hana").energy) == (7, 17)
    assert "has attacked already" in table.refused(overall("attack", target="oni"))
    table.declare(overall("hold"))
    assert [table.squad(id).defense for id in ("one", "two", "far", "unled")] == [12, 12, 12, 10]


def test_what_an_order_adds_is_paid_for_each_squad():
    table = army(two(), house_rules={"orders": {"overall_cost": 0}})
    table.declare(overall("advance", to="enemy-front"), dice=[9, 8, 2, 3])
    assert (table.squad("one").zone, table.squad("two").zone) == ("enemy-front", "ally-front")
    assert table.unit("hana").energy == 16


def test_a_squad_whose_target_has_fallen_keeps_its_attack():
    table = army(two(), elite("aide"), oni={"wounds": 1})
    assert (
        "Lapsed — Two: Attack at Oni: Oni is down."
        in table.declare(overall("attack", target="oni"), dice=[9, 8]).lines
    )
    table.declare(order("hana", "two", "attack", target="aide"), dice=[2, 3])


def test_an_overall_command_goes_on_after_a_question_and_verifies():
    table = army(two(), oni={"policy": {"defend": "ask"}})
    table.declare(overall("attack", target="oni"), dice=[9, 8, 2, 3])
    assert table.answer("decline").rolls[-1].unit == "two"
    assert audit(signed_export(table.state, table.lines)).verdict == "sound"


def test_an_overall_command_is_refused_where_it_cannot_work():
    assert army().refused(overall("hold")).startswith("too-few-squads")
    assert "needs `to`" in army(two()).refused(overall("advance"))
    assert "takes no `target`" in army(two()).refused(overall("hold", target="oni"))
    assert old_table(lord("hana"), elite("oni")).refusal(overall("hold")).code == "needs-newer-edition"


@pytest.mark.parametrize(
    ("conduct", "dice", "after"),
    [
        (None, [], ("ally-front", 10, 9)),
        ("hold", [], ("ally-front", 12, 9)),
        ("fight", [9, 8], ("ally-front", 10, 8)),
        ("fall-back", [], ("ally-rear", 10, 9)),
    ],
)
def test_a_squad_without_a_commander_acts_at_the_lull_as_its_sheet_says(conduct, dice, after):
    table = army(two(leaderless=conduct), commander=None, leaderless=conduct)
    table.finish_round(dice=dice)
    assert (table.squad("one").zone, table.squad("one").defense, table.unit("oni").wounds) == after
    assert (table.squad("two").zone, table.squad("two").defense) == ("ally-front", 10)


def test_a_table_says_what_all_squads_do_and_lose_once_their_commander_is_down():
    rules = {"squads": {"leaderless": "fall-back"}, "cohesion": {"leaderless": 1}}
    table = army(lord("goro"), house_rules=rules, cohesion=5)
    table.rule(adjust("hana", "wounds", -3))
    assert "One has no commander, and falls back." in table.finish_round().lines
    table.finish_round()
    assert (table.squad("one").zone, table.squad("one").cohesion) == ("ally-rear", 2)


def test_an_elite_squad_has_a_third_tactic_slot():
    tactics = ["smoke-screen", "exorcism-sutra", "dig-in"]
    table = army(elite=True, tactics=tactics[:2], house_rules=DIG_IN)
    table.rule({"type": "teach", "target": "one", "tactics": ["dig-in"]})
    assert (table.squad("one").grade, list(table.squad("one").tactics)) == ("veteran", tactics)
    for sheet in ({"grade": "veteran"}, {"elite": True, "grade": "minion"}):
        with pytest.raises(Rejected, match=r"no slot|must be veteran"):
            army(tactics=tactics, house_rules=DIG_IN, **sheet)


def test_an_order_drops_a_squads_stance():
    table, drop = (
        army(grade="veteran", tactics=["dig-in"], house_rules=DIG_IN),
        order("hana", "one", "drop-stance"),
    )
    assert table.refused(drop).startswith("no-stance")
    table.declare(order("hana", "one", "dig-in"))
    assert table.squad("one").defense == 12
    assert "One: Drop the Stance" in [each.label for each in table.seen().legal]
    table.declare(drop)
    assert (table.squad("one").stance, table.squad("one").defense, table.unit("hana").energy) == (
        None,
        10,
        16,
    )


def test_energy_goes_only_to_another_lord_of_ones_side():
    table = battle(
        lord("sage", energy=12, maneuvers=["energy-transfer"]),
        lord("hana"),
        lord("genba", side="enemy"),
        elite("aide", side="ally"),
        elite("shiki", side="ally", controller="sage"),
    )
    for id in ("sage", "genba", "aide", "shiki"):
        assert table.refused(act("use", "sage", maneuver="energy-transfer", target=id)).startswith("not-now")
    assert [each.action.target for each in table.seen().legal if each.action.type == "use"] == ["hana"]
    table.declare(act("use", "sage", maneuver="energy-transfer", target="hana"))
    assert (table.unit("sage").energy, table.unit("hana").energy) == (10, 12)


def test_ambush_plunder_strikes_only_minions_and_bandits_attack_others_plainly():
    table = army(type="bandit-band", infiltrating=True)
    assert "strikes only Minions" in table.refused(order("hana", "one", "ambush-plunder", target="oni"))
    assert table.declare(SHOOT, dice=[9, 8]).rolls[0].label == "Attack"
    assert table.seen().gold == {}


@pytest.mark.parametrize("by", ["house rule", "ruling"])
def test_a_house_rule_or_a_ruling_gives_a_squad_another_attack(by):
    table = army(house_rules={"squads": {"attacks_a_round": 2}} if by == "house rule" else {})
    table.declare(SHOOT, dice=[9, 8])
    if by == "ruling":
        table.rule(modifier("one", "squad_attacks", 1, until="lull"))
    table.declare(SHOOT, dice=[9, 8])
    assert table.unit("oni").wounds == 7
    assert "has made 2 attacks" in table.refused(SHOOT)


def test_a_second_attack_does_not_repeat_what_is_once_a_round():
    rules = {"squads": {"attacks_a_round": 3}, "tactics": {"bamboo-spear-charge": {"once_a_round": True}}}
    table = army(type="militia", house_rules=rules)
    assert [table.declare(SHOOT, dice=[2, 3]).rolls[0].total for _ in range(2)] == [3, 5]
