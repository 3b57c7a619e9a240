import pytest

from tests.support.table import (
    ONE,
    act,
    adjust,
    attack,
    battle,
    elite,
    lord,
    mob,
    modifier,
    order,
    ruling,
    squad,
)

STRIKE, MISS = attack("hana", "oni"), [2, 3]


@pytest.fixture
def table():
    return battle(
        lord("hana"), lord("goro"), elite("oni"), mob("rabble", 4), squad("spears", commander="hana")
    )


def effect(type, target, **more):
    return {"type": type, "target": target, **more}


@pytest.mark.parametrize(
    ("target", "stat", "by", "now"),
    [
        ("oni", "wounds", -1, 2),
        ("oni", "wounds", 5, 3),
        ("oni", "max_wounds", 2, 5),
        ("oni", "energy", 4, 14),
        ("oni", "energy", -20, 0),
        ("oni", "max_energy", -2, 8),
        ("hana", "fate_uses", 2, 3),
        ("rabble", "members", 3, 7),
        ("spears", "members", -2, 3),
        ("spears", "cohesion", 1, 4),
    ],
)
def test_adjust_raises_or_lowers_a_number_within_its_bounds(table, target, stat, by, now):
    table.rule(adjust(target, stat, by))
    assert getattr((table.seen().units | table.seen().squads)[target], stat) == now


def test_gold_belongs_to_a_side(table):
    table.rule(adjust("ally", "gold", 4), adjust("hana", "gold", -1))
    assert table.seen().gold == {"ally": 3}


def test_a_number_that_the_target_lacks_is_refused(table):
    assert (
        table.refused(ruling(adjust("oni", "cohesion", 1))) == "no-such-stat: Oni has no cohesion to adjust."
    )
    assert table.refused(ruling(adjust("oni", "guard", 1))).startswith("only-in-duel")
    assert table.malformed(ruling(adjust("onni", "wounds", 1))).startswith("actions[0].effects[0].target")


def test_a_ruling_is_the_gms_and_needs_a_reason(table):
    assert table.refusal(ruling(), seat=ONE).code == "forbidden"
    assert table.malformed({"type": "ruling", "reason": " "}) == "actions[0].reason: must not be empty."


@pytest.mark.parametrize(("until", "later"), [("lull", 13), ("end", 16)])
def test_modifiers_pile_up_and_last_as_long_as_they_say(table, until, later):
    table.rule(modifier("oni", "defense", 2, until=until), modifier("oni", "defense", 1, until=until))
    assert table.unit("oni").defense == 16
    table.finish_round()
    assert table.unit("oni").defense == later


def test_a_modifier_shows_in_the_roll_by_its_label_until_it_is_cleared(table):
    table.rule(modifier("hana", "attack", 2, label="High ground"))
    roll = table.declare(STRIKE, dice=MISS).rolls[0]
    assert ("High ground", 2) in [(part.label, part.value) for part in roll.modifiers]
    table.rule(effect("clear", "hana", label="high ground"))
    assert table.declare(STRIKE, dice=MISS).rolls[0].total == 5
    assert table.refused(ruling(effect("clear", "hana", label="x"))).startswith("nothing-to-clear")


def test_domination_is_given_to_a_unit_or_to_a_side_in_a_zone(table):
    table.rule(modifier("oni", "domination", 1), modifier("flank", "domination", 2, side="ally"))
    assert (table.domination("enemy-front", "enemy"), table.domination("flank", "ally")) == (7, 2)
    assert "needs a side" in table.malformed(ruling(modifier("flank", "domination", 2)))


def test_a_modifier_on_a_zone_is_for_whoever_stands_there(table):
    before = table.unit("hana").defense
    table.rule(modifier("ally-front", "defense", 1), effect("condition", "ally-front", condition="rooted"))
    assert table.unit("hana").defense == before + 1
    assert table.refused({"type": "move", "unit": "hana", "to": "ally-rear"}).startswith("rooted")


def test_an_effect_that_would_do_nothing_to_a_zone_is_refused(table):
    refusal = table.refused(ruling(adjust("core", "wounds", -1)))
    assert refusal.startswith("not-for-a-zone") and "`each`" in refusal


def test_each_spreads_an_effect_over_those_who_stand_there(table):
    table.rule(adjust("ally-front", "wounds", -1) | {"each": {"kind": "leaders", "links": [0, 1]}})
    assert [unit.wounds for unit in table.seen().units.values()] == [2, 2, 2, 4]


def test_cover_in_a_zone_piles_up_and_may_hinder_one_side_only():
    table = battle(lord("hana", weapon="bow"), elite("oni"))
    table.rule(
        *[modifier("enemy-front", "ranged", -1)] * 2, modifier("enemy-front", "ranged", -5, side="enemy")
    )
    assert table.declare(STRIKE, dice=[4, 5]).rolls[0].total == 7


def test_a_condition_is_imposed_and_cleared_by_its_name(table):
    table.rule(effect("condition", "oni", condition="defenseless", until="lull"))
    assert table.unit("oni").defense == 9
    table.rule(effect("clear", "oni", label="defenseless"))
    assert table.unit("oni").conditions == []


def test_a_status_is_set_with_all_that_follows_and_set_back(table):
    table.rule(effect("status", "goro", status="dead"))
    assert (table.unit("goro").wounds, table.squad("spears").cohesion) == (0, 2)
    table.rule(effect("status", "goro", status="active"), effect("status", "spears", status="destroyed"))
    assert (table.unit("goro").wounds, table.squad("spears").members) == (1, 0)
    table.rule(effect("status", "spears", status="active"))
    assert (table.squad("spears").status, table.squad("spears").members) == ("active", 1)
    assert table.refused(ruling(effect("status", "goro", status="routed"))).startswith("wrong-status")


def test_healing_puts_a_downed_unit_back_on_its_feet(table):
    table.rule(adjust("goro", "wounds", -3), adjust("goro", "wounds", 2))
    assert (table.unit("goro").status, table.unit("goro").wounds) == ("active", 2)


def test_place_moves_anyone_anywhere_at_no_cost(table):
    table.rule(effect("place", "hana", zone="enemy-rear"), effect("place", "spears", zone="core"))
    assert (table.unit("hana").zone, table.unit("hana").energy) == ("enemy-rear", 10)
    assert (table.squad("spears").zone, table.squad("spears").cohesion) == ("core", 3)


def test_refer_leaves_the_gm_a_note(table):
    table.rule(effect("refer", "oni", text="Decide what it drops"))
    assert [(prompt.text, prompt.holds) for prompt in table.prompts] == [
        ("Decide what it drops (Oni)", False)
    ]


def test_reinforcements_join_the_count_after_the_breath_in_progress(table):
    arrivals = {"units": [elite("ogre", energy=12)], "squads": [squad("imps", "enemy", commander="ogre")]}
    table.rule({"type": "deploy", **arrivals})
    assert (table.turn, table.domination("enemy-front", "enemy")) == ("hana", 12)
    table.declare(act("end_breath", "hana"), order("ogre", "imps", "hold"))
    assert table.squad("imps").defense == 12
    assert "used twice" in table.malformed(ruling({"type": "deploy", **arrivals}))


def test_command_is_handed_over(table):
    table.rule(effect("command", "spears", commander="goro"))
    assert table.refused(order("hana", "spears", "hold")).startswith("not-your-squad")
    assert "of the squad's side" in table.malformed(ruling(effect("command", "spears", commander="oni")))


def test_a_technique_is_written_down_and_taught_in_one_ruling(table):
    written = {"type": "house_rules", "house_rules": {"techniques": {"cleave": {"wounds": 2}}}}
    table.rule(written, effect("teach", "hana", techniques=["cleave"], weapon="yari"))
    table.declare(STRIKE | {"technique": "cleave"}, dice=[8, 4])
    assert table.unit("oni").wounds == 1


def test_a_squad_is_taught_only_what_it_has_a_slot_for(table):
    table.rule(effect("teach", "spears", tactics=["smoke-screen"]))
    assert table.squad("spears").tactics == ("smoke-screen",)
    assert table.refused(ruling(effect("teach", "spears", tactics=["exorcism-sutra"]))).startswith(
        "no-tactic-slot"
    )


def test_the_breath_is_given_only_to_one_who_has_energy(table):
    table.rule(effect("breath", "oni"))
    assert (table.turn, table.unit("hana").energy) == ("oni", 10)
    assert table.refused(ruling(effect("breath", "rabble"))).startswith("cannot-breathe")


def test_a_battle_has_no_distance(table):
    assert table.refused(ruling({"type": "distance", "to": "near"})).startswith("only-in-duel")
