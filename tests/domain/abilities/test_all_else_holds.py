"""Fate, kept dice, rollback, correction, plans, deadlines, restarts and `verify`, through the effects that wait."""

from datetime import timedelta

import msgspec
import pytest

from domain.log.state.encounter import Encounter
from tests.support.abilities import cast, condition, tallies, tally, trait, with_spell
from tests.support.exports import assert_sound
from tests.support.table import (
    ONE,
    act,
    adjust,
    attack,
    duel,
    elite,
    end_breath,
    lord,
    modifier,
    pass_,
    rollback,
    squad,
)

ASKS = {"fate": 2, "policy": {"fate": "ask", "defend": "never", "idle": "ask"}}
WON = [tally("won")]
FOES = {"side": "opposing", "links": [0, 1]}
RULES = {"unit_types": {"imp": {"sheet": {"grade": "veteran"}}}, "techniques": {"jab": {"on_hit": WON}}}
OPTIONS = [{"name": "Win", "effects": WON}, {"name": "Lose"}]
ROLL = {"type": "roll", "against": 10, "success": WON}
# Each stops once: with these dice, until this answer.
WAITING = {
    "roll": (ROLL, [3, 6], "first+1"),
    "roll against Defense": (ROLL | {"against": "defense", "each": FOES}, [3, 6], "first+1"),
    "save": (ROLL | {"type": "save"}, [3, 6], "first+1"),
    "opposed": (ROLL | {"against": "wisdom"}, [3, 6, 2, 7], "first+1"),
    "free attack": ({"type": "attack", "technique": "jab"}, [3, 6], "first+1"),
    "die": ({"type": "die", "rows": [{"up_to": 9, "effects": [ROLL]}]}, [7, 3, 6], "first+1"),
    "group": ({"type": "group", "target": "target", "effects": [ROLL]}, [3, 6], "first+1"),
    "summon": ({"type": "summon", "unit": "imp", "effects": [ROLL]}, [3, 6], "first+1"),
    "choice": ({"type": "choice", "options": OPTIONS}, [], "1"),
    "ask": ({"type": "ask", "text": "Does it work?", "options": OPTIONS}, [], "1"),
    "pick": ({"type": "pick", "each": FOES, "optional": True, "effects": WON}, [], "oni"),
}
through_each = pytest.mark.parametrize(("effect", "dice", "answer"), WAITING.values(), ids=WAITING)


def waiting_in(effect, dice, **setup):
    table = with_spell(effect, tally("after"), spell={"uses": 1}, hana=ASKS, rules=RULES, **setup)
    table.declare(cast("oni"), end_breath("hana"), dice=dice)
    assert len(table.prompts) == 1 and tallies(table, "hana") == {}
    return table


@through_each
def test_an_effect_waits_for_its_answer_through_a_restart(effect, dice, answer):
    table = waiting_in(effect, dice)
    assert table.refused(attack("hana", "oni")).startswith("prompt-open")

    stored = msgspec.json.encode(table.state)
    table.state = msgspec.json.decode(stored, type=Encounter)
    table.answer(answer)

    assert tallies(table, "hana") == {"won": 1, "after": 1}
    assert table.state.field.fight.breaths == 2  # and the rest of the declaration was played
    assert_sound(table)


@through_each
def test_a_rollback_returns_the_use_and_keeps_the_dice(effect, dice, answer):
    table = waiting_in(effect, dice)
    table.answer(answer)

    table.declare(rollback(1))
    rolls = table.declare(cast("oni")).rolls

    assert [face for roll in rolls for face in roll.dice] == dice
    assert {roll.source for roll in rolls} <= {"kept"} and table.prompts
    assert_sound(table)


@through_each
def test_a_rollback_into_the_middle_of_an_effect_asks_again(effect, dice, answer):
    table = waiting_in(effect, dice)
    table.answer(answer)

    table.declare(rollback(2))
    table.answer(table.prompts[0].options[-1].id)

    assert tallies(table, "hana") == {"after": 1}
    assert_sound(table)


@through_each
def test_a_correction_plays_the_effect_and_its_answer_again(effect, dice, answer):
    table = waiting_in(effect, dice)
    table.answer(answer)

    table.declare(rollback(1))
    table.rule(adjust("hana", "wounds", -1))
    table.declare({"type": "replay"})

    assert (tallies(table, "hana"), table.unit("hana").wounds) == ({"won": 1, "after": 1}, 5)
    assert_sound(table)


@through_each
def test_a_missed_deadline_takes_the_last_option(effect, dice, answer):
    table = waiting_in(effect, dice, deadline_seconds=600)

    table.now = table.state.due + timedelta(seconds=1)
    table.write(lambda scribe: scribe.time_out())

    assert tallies(table, "hana") == {"after": 1}
    assert_sound(table)


@through_each
def test_a_paused_effect_ends_as_it_was_written_when_it_began(effect, dice, answer):
    table = waiting_in(effect, dice)

    table.rule({"type": "house_rules", "house_rules": {"maneuvers": {"spell": {"effects": [tally("new")]}}}})
    table.answer(answer)

    assert tallies(table, "hana") == {"won": 1, "after": 1}
    assert_sound(table)


@through_each
def test_a_plan_plays_the_effect_and_waits_with_it(effect, dice, answer):
    table = with_spell(effect, tally("after"), hana=ASKS, rules=RULES, seed=1)

    table.declare({"type": "plan", "unit": "hana", "breaths": [[cast("oni")]]})
    while table.prompts:
        assert "after" not in tallies(table, "hana")
        table.answer(table.prompts[0].options[0].id)

    assert tallies(table, "hana")["after"] == 1
    assert_sound(table)


def test_a_question_to_the_gm_holds_every_plan():
    table = with_spell({"type": "ask", "text": "Is it fooled?"}, hana={"seat": ONE.id}, seed=1)
    table.declare({"type": "plan", "unit": "oni", "breaths": [[attack("oni", "hana")]]})

    table.declare(cast(), pass_("hana"), seat=ONE)
    assert len(table.written) == 1 and table.seen(ONE).legal == []
    assert (
        table.refusal({"type": "answer", "prompt": table.prompts[0].id, "option": "done"}, seat=ONE).code
        == "forbidden"
    )

    table.answer("done")
    assert table.last_roll.unit == "oni"


def test_only_the_latest_of_two_questions_is_offered():
    table = with_spell({"type": "ask", "text": "First?"})
    table.declare(cast())

    table.rule({"type": "ask", "target": "oni", "text": "Second?"})

    assert [each.action.prompt for each in table.seen().legal] == [table.prompts[-1].id]


def test_bind():
    bind = {
        "cost": 3,
        "uses": 1,
        "effects": [
            {"type": "roll", "attribute": "wisdom", "against": 12, "failure": [],
             "success": [{"type": "condition", "target": "target", "condition": "rooted", "until": "lull"}]},
        ],
    }  # fmt: skip
    table = with_spell(hana={"maneuvers": ["bind"]}, rules={"maneuvers": {"bind": bind}})

    table.declare(act("use", "hana", maneuver="bind", target="oni"), dice=[4, 6])
    assert (table.unit("hana").energy, table.unit("oni").conditions) == (9, ["rooted"])
    table.give_breath("oni")
    assert table.refused(act("move", "oni", to="enemy-rear")).startswith("rooted")

    table.finish_round()
    assert table.unit("oni").conditions == []
    assert table.refused(act("use", "hana", maneuver="bind", target="oni")).startswith("no-uses-left")


def test_a_bound_onis_plan_does_not_attack_until_it_is_free():
    table = with_spell(condition("target", "stunned", until="lull"), seed=1)
    table.declare({"type": "plan", "unit": "oni", "breaths": [[attack("oni", "hana")]] * 2})

    table.declare(cast("oni"), pass_("hana"))
    assert table.seen().round == 2 and not any(entry.rolls for entry in table.history())

    table.declare(pass_("hana"))
    assert table.last_roll.unit == "oni"
    assert_sound(table)


def test_a_wage_may_be_done_away_with_while_it_is_asked_for():
    hired = squad("hired", commander="hana", tactics=["pay"])
    rules = {"tactics": {"pay": {"kind": "aptitude", "wage": {}}}}
    table = with_spell(hana={"policy": {"pay": "ask"}}, others=[hired], rules=rules, gold={"ally": 2})
    table.finish_round()

    table.rule({"type": "house_rules", "house_rules": {"tactics": {"pay": {"wage": None}}}})
    table.answer("pay")

    assert table.seen().round == 2


def test_abilities_in_a_duel():
    scorch = {"type": "save", "target": "here", "each": {"others": True}, "against": 12}
    rules = {
        "maneuvers": {"spell": {"uses": 1, "effects": [
            {"type": "push", "each": {}}, {"type": "summon", "unit": "imp"},  # for which a duel has no room
            scorch | {"failure": [adjust("target", "wounds", -1)]},
        ]}},
        "traits": {
            "glare": {"always": [modifier("self", "saves", -3, each={"side": "opposing"})]},
            "spite": trait("wounded", adjust("target", "guard", -1)),
        },
        "unit_types": RULES["unit_types"],
    }  # fmt: skip
    hana = lord("hana", finesse=2, maneuvers=["spell"], traits=["glare"])
    table = duel(hana, lord("rival", wounds=3, traits=["spite"]), mode="shinken", house_rules=rules)
    guard = table.duel.guard["hana"]

    table.declare(cast(), dice=[6, 8])

    assert (table.unit("rival").wounds, table.duel.guard["hana"]) == (2, guard - 1)
    assert list(table.seen().units) == ["hana", "rival"]
    assert_sound(table)


def test_an_ikkiuchi_shares_the_battles_uses_and_shuts_out_its_auras():
    banner = {"always": [modifier("self", "defense", 2, each={"side": "own", "others": True})]}
    table = with_spell(
        spell={"uses": 1},
        others=[lord("goro", traits=["banner"]), elite("kappa")],
        rules={"traits": {"banner": banner}},
    )
    table.declare(cast(), act("challenge", "hana", target="oni"))
    assert table.unit("hana").defense == 12

    table.answer("accept")

    assert table.unit("hana").defense == 10
    assert table.refused(cast()).startswith("no-uses-left")


def test_fate_that_is_taken_away_meanwhile_is_no_longer_offered():
    table = waiting_in(ROLL, [3, 6])

    table.rule(adjust("hana", "fate_uses", -9))

    assert [each.action.option for each in table.seen().legal] == ["decline"]
