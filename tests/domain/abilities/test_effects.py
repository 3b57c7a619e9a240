"""Each effect and each role, on scripted dice."""

import pytest

from domain.errors import Refused
from domain.words import MAX_COMBATANTS
from tests.support.abilities import cast, condition, tallies, tally, with_spell
from tests.support.exports import assert_sound
from tests.support.table import (
    ONE,
    act,
    adjust,
    attack,
    elite,
    lord,
    mob,
    modifier,
    move,
    order,
    squad,
    veteran,
)

FOES = {"side": "opposing", "links": [0, 1]}
BRANCHES = {name: [tally(name, "target")] for name in ("success", "failure", "critical", "fumble")}
IMP = {"unit_types": {"imp": {"sheet": {"grade": "veteran"}}}, "squad_types": {"swarm": {}}}


@pytest.mark.parametrize(
    ("dice", "branch"), [([4, 6], "success"), ([4, 5], "failure"), ([5, 5], "critical"), ([4, 4], "fumble")]
)
@pytest.mark.parametrize("type", ["roll", "save"])
def test_a_roll_or_a_save_takes_one_branch(type, dice, branch):
    table = with_spell(
        {"type": type, "target": "target", "attribute": "wisdom", "against": 12, **BRANCHES},
        oni={"wisdom": 2},
    )

    [roll] = table.declare(cast("oni"), dice=dice).rolls

    assert (roll.unit, tallies(table, "oni")) == ("hana" if type == "roll" else "oni", {branch: 1})


def test_one_roll_against_a_zone_hits_those_whose_defense_it_reaches():
    blast = {
        "type": "roll",
        "target": "there",
        "against": "defense",
        "success": [adjust("target", "wounds", -1)],
    }
    table = with_spell(blast, others=[elite("wall", defense=14, wounds=6)])

    assert len(table.declare(cast("oni"), dice=[5, 7]).rolls) == 1

    assert (table.unit("oni").wounds, table.unit("wall").wounds) == (5, 6)


def test_each_saves_for_itself():
    table = with_spell({"type": "save", "each": FOES, "against": 11, **BRANCHES}, others=[veteran("guard")])

    table.declare(cast(), dice=[9, 8, 1, 2])

    assert (tallies(table, "oni"), tallies(table, "guard")) == ({"success": 1}, {"failure": 1})


@pytest.mark.parametrize(("theirs", "branch"), [([3, 4], "success"), ([5, 6], "failure")])
def test_an_opposed_roll_is_held_against_the_targets_own(theirs, branch):
    branches = {name: BRANCHES[name] for name in ("success", "failure")}
    table = with_spell({"type": "roll", "attribute": "wisdom", "against": "courage", **branches})

    table.declare(cast("oni"), dice=[3, 4, *theirs])

    assert tallies(table, "oni") == {branch: 1}


@pytest.mark.parametrize(("face", "row"), [(2, {"low": 1}), (3, {"high": 1}), (6, {})])
def test_a_die_takes_the_row_of_its_face(face, row):
    rows = [{"up_to": 2, "effects": [tally("low")]}, {"up_to": 5, "effects": [tally("high")]}]
    table = with_spell({"type": "die", "sides": 6, "rows": rows})

    table.declare(cast(), dice=[face])

    assert tallies(table, "hana") == row


def test_a_choice_offers_what_is_open_and_the_rest_waits_for_it():
    options = [
        {"name": "Burn", "effects": [tally("burnt")]},
        {"name": "Later", "when": {"round": 2}},
        {"name": "Freeze", "effects": [tally("frozen")]},
    ]
    table = with_spell({"type": "choice", "by": "target", "options": options}, tally("after"))

    table.declare(cast("oni"))
    [prompt] = table.prompts
    assert (prompt.unit, [each.label for each in prompt.options]) == ("oni", ["Burn", "Freeze"])
    assert tallies(table, "hana") == {}

    table.answer("3")
    assert tallies(table, "hana") == {"frozen": 1, "after": 1}


@pytest.mark.parametrize(("answer", "guard"), [("guard", {"picked": 1}), ("(nobody)", {})])
def test_whoever_is_picked_is_the_other(answer, guard):
    pick = {"type": "pick", "each": FOES, "optional": True, "effects": [tally("picked", "other")]}
    table = with_spell(pick, others=[veteran("guard")])

    table.declare(cast())
    table.answer(answer)

    assert (tallies(table, "guard"), tallies(table, "oni")) == (guard, {})


def test_a_question_says_whom_it_is_about():
    table = with_spell({"type": "ask", "target": "target", "text": "Does it know her?"})

    table.declare(cast("oni"))

    assert "Does it know her? (Oni)" in table.prompts[0].text


def test_a_group_falls_back_on_otherwise():
    group = {"type": "group", "when": {"round": 2}, "effects": [tally("late")], "otherwise": [tally("early")]}
    table = with_spell(group)

    table.declare(cast())

    assert tallies(table, "hana") == {"early": 1}


def test_a_free_attack_costs_no_energy_and_must_reach():
    table = with_spell({"type": "attack", "bonus": 3}, others=[veteran("far", zone="enemy-rear")])

    assert table.declare(cast("far")).rolls == []
    table.declare(cast("oni"), dice=[3, 4])

    assert (table.unit("hana").energy, table.unit("oni").wounds) == (12, 5)


def test_a_free_attack_does_not_find_one_who_cannot_be_aimed_at():
    table = with_spell({"type": "attack", "target": "self", "each": FOES})
    table.rule(condition("oni", "untargetable"))

    assert table.declare(cast()).rolls == []


def test_a_summon_acts_in_its_summoners_breath_for_the_same_seat():
    summon = {"type": "summon", "unit": "imp", "count": 2, "effects": [tally("new", "target")]}
    table = with_spell(summon, hana={"seat": ONE.id}, rules=IMP)

    table.declare(cast())
    table.declare(attack("imp-2", "oni"), dice=[8, 9], seat=ONE)

    assert (table.unit("imp-1").controller, tallies(table, "imp-1")) == ("hana", {"new": 1})
    assert (table.unit("hana").energy, table.unit("oni").wounds) == (10, 5)


def test_a_summoned_squad_is_under_its_summoners_command():
    table = with_spell({"type": "summon", "squad": "swarm"}, rules=IMP)

    table.declare(cast())
    table.declare(order("hana", "swarm-1", "hold"))

    assert table.squad("swarm-1").commander == "hana"


def test_a_summon_onto_a_full_field_is_put_to_the_gm():
    crowd = [mob(f"rabble-{n}", 1) for n in range(MAX_COMBATANTS - 3)]
    table = with_spell({"type": "summon", "unit": "imp", "count": 3}, others=crowd, rules=IMP)

    table.declare(cast())

    assert len(table.state.field.units) == MAX_COMBATANTS
    assert "Imp could not be summoned" in table.prompts[0].text


@pytest.mark.parametrize(("direction", "zone"), [("away", "enemy-rear"), ("toward", "ally-front")])
def test_a_push_goes_no_further_than_the_way_leads(direction, zone):
    table = with_spell({"type": "push", "target": "target", "direction": direction, "links": 3})

    table.declare(cast("oni"))

    assert table.unit("oni").zone == zone


@pytest.mark.parametrize("zone", ["there", "target", "enemy-front"])
def test_a_place_is_a_zone_or_where_somebody_stands(zone):
    table = with_spell({"type": "place", "zone": zone})

    table.declare(cast("oni"))

    assert table.unit("hana").zone == "enemy-front"


def test_one_who_leaves_the_field_is_not_down():
    table = with_spell({"type": "status", "target": "target", "status": "withdrawn"}, others=[elite("kappa")])

    table.declare(cast("oni"))

    assert (table.unit("oni").status, table.unit("oni").wounds) == ("withdrawn", 6)


def test_a_squad_that_changes_sides_obeys_whoever_won_it_over():
    table = with_spell(
        {"type": "side", "target": "target"}, others=[squad("horde", "enemy", commander="oni")]
    )

    table.declare(cast("horde"))

    assert (table.squad("horde").side, table.squad("horde").commander) == ("ally", "hana")


def test_two_change_places_in_the_count():
    table = with_spell({"type": "swap", "target": "target"})

    table.declare(cast("oni"), act("end_breath", "hana"))

    assert table.turn == "oni"


def test_a_tally_stays_between_nothing_and_the_size_of_its_pool():
    table = with_spell(tally("ki", by=5), tally("debt", by=-2), tally("set", to=7), hana={"pools": {"ki": 2}})

    table.declare(cast())

    assert tallies(table, "hana") == {"ki": 2, "set": 7}


def test_a_given_trait_comes_and_goes_with_its_marks():
    venom = {"always": [modifier("self", "defense", -2)], "upkeep": [adjust("self", "wounds", -1)]}
    give = {"type": "trait", "target": "target", "trait": "venom", "lulls": 2}
    table = with_spell(give, rules={"traits": {"venom": venom}})

    table.declare(cast("oni"))
    assert table.unit("oni").defense == 8
    for _ in range(3):
        table.finish_round()

    assert (table.unit("oni").defense, table.unit("oni").wounds) == (10, 4)


def test_plus_makes_a_loss_larger_by_the_users_attribute():
    table = with_spell(adjust("target", "wounds", -1) | {"plus": "wisdom"})

    table.declare(cast("oni"))

    assert table.unit("oni").wounds == 3


@pytest.mark.parametrize(("state", "wounds"), [("immune", 6), ("undying", 1)])
def test_what_keeps_harm_off_does_not_stop_the_gm(state, wounds):
    table = with_spell(adjust("target", "wounds", -9))
    table.rule(condition("oni", state))

    table.declare(cast("oni"))
    assert table.unit("oni").wounds == wounds

    table.rule(adjust("oni", "wounds", -9))
    assert table.unit("oni").status == "down"


@pytest.mark.parametrize(
    ("role", "holder"),
    [
        ("self", "spears"),
        ("target", "oni"),
        ("here", "ally-front"),
        ("there", "enemy-front"),
        ("leader", "hana"),
    ],
)
def test_each_role_in_a_tactic(role, holder):
    table = with_spell(
        rules={"tactics": {"signal": {"effects": [tally("mark", role)]}}},
        others=[squad("spears", commander="hana", tactics=["signal"])],
    )

    table.declare(order("hana", "spears", "signal", target="oni"))

    assert list(table.state.field.fight.tallies) == [f"{holder} mark"]


def test_a_modifier_against_the_target_needs_one():
    table = with_spell(modifier("self", "attack", 5, against="target"))

    assert table.refused(cast()).startswith("target-needed")
    table.declare(cast("oni"), attack("hana", "oni"), dice=[2, 3])

    assert table.unit("oni").wounds == 5


def test_an_aura_follows_its_bearer_and_counts_once_at_its_strongest():
    aura = modifier("self", "defense", 1, plus="wisdom", each={"side": "own", "others": True}, aura=True)
    others = [lord("goro", wisdom=0, maneuvers=["spell"]), lord("page", defense=10)]
    table = with_spell(aura, others=others)
    table.declare(cast())
    table.give_breath("goro")
    table.declare(cast(unit="goro"))
    assert table.unit("page").defense == 13

    table.give_breath("hana")
    table.declare(move("hana", "ally-rear"))
    assert table.unit("page").defense == 11

    table.rule({"type": "status", "target": "goro", "status": "down"})
    assert table.unit("page").defense == 10
    assert_sound(table)


def test_a_trait_that_is_amended_changes_for_those_who_have_it():
    def hide(by):
        return {"traits": {"hide": {"always": [modifier("self", "defense", by)]}}}

    table = with_spell(hana={"traits": ["hide"]}, rules=hide(1), map={"zones": [{"id": "core", "traits": ["hide"]}]},
                       others=[veteran("guard", zone="core", defense=10)])  # fmt: skip
    table.rule({"type": "trait", "target": "oni", "trait": "hide", "until": "lull"})

    table.rule({"type": "house_rules", "house_rules": hide(3)})
    assert [table.unit(id).defense for id in ("hana", "oni", "guard")] == [13, 13, 13]

    table.finish_round()
    assert [table.unit(id).defense for id in ("hana", "oni", "guard")] == [13, 10, 13]


def test_a_slip_behind_a_roll_in_a_ruling_is_refused_before_the_roll():
    table = with_spell()
    ruling = [{"type": "save", "target": "oni", "against": 11}, adjust("onni", "wounds", -1)]

    detail = table.malformed({"type": "ruling", "reason": "A rockfall", "effects": ruling})

    assert detail.startswith("actions[0].effects[1].target") and "Did you mean 'oni'?" in detail


def test_a_field_holds_only_so_many_auras():
    def crowd_with(auras):
        gift = {"always": [modifier("self", "defense", 1, each={"when": {"tag": "monk"}})] * auras}
        return with_spell(
            others=[elite("monk", count=290, traits=["gift"])], rules={"traits": {"gift": gift}}
        )

    table = crowd_with(1)
    with pytest.raises(Refused, match="too many auras and tests for a field of 292"):
        crowd_with(2)
    aura = modifier(
        "hana", "attack", 1, aura=True, each={"when": {"any": [{"round": n} for n in range(1, 29)]}}
    )
    assert table.refused({"type": "ruling", "reason": "More", "effects": [aura] * 20}).startswith(
        "over-limit"
    )
