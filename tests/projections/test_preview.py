from itertools import product

import pytest

from domain.errors import Refused
from tests.support.table import (
    ONE,
    act,
    adjust,
    attack,
    battle,
    duel,
    elite,
    end_breath,
    lord,
    mob,
    move,
    order,
    rollback,
    squad,
)

STRIKE, STEP_IN = attack("hana", "oni"), act("half_step", "hana", direction="in")
TOTALS = [first + second for first, second in product(range(1, 11), repeat=2)]


def checks(table, *actions):
    return [check for action in table.preview(*actions).actions for check in action.checks]


def test_an_attack_shows_its_cost_its_target_and_the_exact_odds_of_each_outcome():
    table = battle(lord("hana", courage=2), elite("oni"))
    (check,) = checks(table, STRIKE)
    assert (table.preview(STRIKE).cost, check.target, check.odds.success) == (2, 13, 0.55)
    assert check.odds.outcomes == {
        "success": 0.50, "critical": 0.04, "mandate": 0.01, "failure": 0.40, "fumble": 0.04, "retribution": 0.01,
    }  # fmt: skip


@pytest.mark.parametrize(("defense", "chance"), [(2, 1), (20, 0.01), (21, 0)])
def test_the_odds_reach_from_certain_to_impossible(defense, chance):
    assert checks(battle(lord("hana"), elite("oni", defense=defense)), STRIKE)[0].odds.success == chance


def test_a_preview_draws_and_stores_nothing():
    table = battle(lord("hana"), elite("oni"), seed=1)
    before = table.state
    assert table.preview(STRIKE) == table.preview(STRIKE)
    assert table.state is before


def test_each_action_is_judged_as_if_those_before_it_had_succeeded():
    table = battle(lord("hana", physique=1, policy={"fate": "ask"}), elite("oni"))
    chain = move("hana", "enemy-front"), move("hana", "enemy-rear", overload=True)
    assert [(each.purpose, each.odds.success) for each in checks(table, *chain)] == [
        ("breakthrough", 0.55), ("overload", 0.55), ("breakthrough", 0.55),
    ]  # fmt: skip
    assert table.preview(*chain).cost == 6


def test_a_preview_refuses_and_lapses_as_the_declaration_would():
    table, too_far = battle(lord("hana"), elite("oni")), move("hana", "enemy-rear")
    with pytest.raises(Refused, match="not Enemy Rear"):
        table.preview(too_far)
    assert "not Enemy Rear" in table.preview(STRIKE, too_far).actions[1].lapses


def test_a_volley_has_its_squads_odds_and_a_mob_needs_no_check():
    table = battle(
        lord("hana"), elite("oni"), mob("rabble", 2), squad("levy", commander="hana", type="militia")
    )
    assert checks(table, order("hana", "levy", "attack", target="oni"))[0].odds.success == 0.21
    assert checks(table, attack("hana", "rabble")) == []


def test_a_defence_has_its_odds_over_every_hit():
    table = battle(lord("hana"), elite("oni", policy={"defend": "ask"}))
    hits = [total for total in TOTALS if total >= 13]
    chance = sum(parry >= hit for hit in hits for parry in TOTALS) / (100 * len(hits))
    defence = checks(table, STRIKE)[1]
    assert (defence.unit, defence.target, defence.odds.success) == ("oni", None, round(chance, 6))


def test_a_resisted_half_step_must_roll_higher():
    table = duel(lord("hana", finesse=1), lord("jubei", policy={"resist": "always"}))
    wins = sum(mine + 1 > theirs for mine, theirs in product(TOTALS, TOTALS))
    assert [check.odds.success for check in checks(table, STEP_IN)] == [wins / 10_000]


def test_the_opening_half_step_between_equals_is_even_since_a_tie_is_rolled_again():
    assert checks(duel(lord("hana"), lord("jubei")), STEP_IN)[0].odds.success == 0.5


def test_a_broken_guard_shows_in_the_odds_of_a_critical_hit():
    table = duel(lord("hana", finesse=1), lord("jubei"), distance="near")
    table.rule(adjust("jubei", "guard", -5))
    assert checks(table, attack("hana", "jubei"))[0].odds.outcomes["critical"] == (5 + 10) / 100


def test_a_preview_says_who_would_be_asked():
    table = battle(lord("hana"), elite("oni"))
    assert "ikkiuchi" in table.preview(act("challenge", "hana", target="oni")).actions[0].asks


def test_a_preview_shows_the_dice_that_a_rollback_has_kept():
    table = battle(lord("hana"), elite("oni"))
    table.declare(STRIKE, dice=[2, 3])
    table.declare(rollback(1))
    assert checks(table, STRIKE)[0].kept_dice == (2, 3)


def test_a_preview_of_a_rollback_says_what_it_voids_and_whether_the_gm_must_grant_it():
    table = battle(lord("hana", seat=ONE.id), elite("oni"))
    table.declare(end_breath("hana"), seat=ONE)
    table.declare(end_breath("oni"))
    seen = [table.preview(rollback(1), **seat).rollback for seat in ({}, {"seat": ONE})]
    assert [(each.is_request, each.voids) for each in seen] == [(False, ((2, 3),)), (True, ((2, 3),))]


def test_a_preview_of_an_answer_leaves_out_the_contest_that_is_already_rolled():
    table = duel(lord("hana", energy=12), lord("jubei", policy={"fate": "ask"}), distance="near")
    table.declare(STEP_IN, dice=[4, 6, 6, 3])
    assert checks(table, {"type": "answer", "prompt": table.prompts[0].id, "option": "first+1"}) == []


def test_a_preview_lists_what_could_follow_in_the_same_breath():
    table = battle(lord("hana"), elite("oni"))
    following = [each.label for each in table.preview(move("hana", "ally-rear")).legal]
    assert ("Move to Ally Front" in following, "Strike at Oni" in following) == (True, False)
    assert table.preview(act("pass", "hana")).legal is None


def test_a_preview_shows_what_would_wait_behind_a_prompt():
    ahead = battle(lord("hana"), elite("oni")).preview(
        act("challenge", "hana", target="oni"), move("hana", "flank")
    )
    assert "wait for the answer" in ahead.actions[1].lapses
