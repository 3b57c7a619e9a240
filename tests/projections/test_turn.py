"""The legal list, a plan's steps and what is barred all come from one lister."""

import random

import pytest

from domain.actions import Attack, Challenge, Move, Order
from domain.referee.breath import legal_actions
from projections.language.names import names_in
from projections.turn.barred import barred_for
from projections.turn.turn import plannable
from tests.domain.test_random_play import FIELDS
from tests.support.random_play import play_one
from tests.support.table import act, battle, elite, lord, squad


def armies():
    return battle(
        lord("hana", energy=12),
        lord("goro", zone="ally-rear"),
        elite("oni"),
        elite("aide", zone="enemy-rear"),
        squad("spears", commander="goro"),
    )


def test_a_challenge_is_listed_with_live_blades_and_to_spar():
    table = armies()

    challenges = [each for each in table.seen().legal if isinstance(each.action, Challenge)]

    assert [(each.label, each.text) for each in challenges if each.action.target == "oni"] == [
        ("Challenge Oni to an ikkiuchi (live blades)", "challenge oni"),
        ("Challenge Oni to an ikkiuchi (sparring)", "challenge oni sparring"),
    ]


def test_a_bystander_of_an_ikkiuchi_is_offered_steps_for_the_battle():
    table = armies()
    table.declare(act("challenge", "hana", target="oni"))
    table.answer("accept")
    field = table.state.field

    steps = plannable(field, field.unit("goro"))

    assert {Move("goro", "core"), Attack("goro", "aide"), Order("goro", "spears", "hold")} <= set(steps)


def test_what_is_barred_names_no_ranking():
    table = armies()

    barred = barred_for(table.state.field, table.seen().legal, names_in(table.state))

    assert [each.about for each in barred] == ["aide", "enemy-rear", "spears"]


@pytest.mark.parametrize("name", ["battle", "shinken"])
def test_whatever_is_legal_now_can_be_planned(name):
    table, rng = FIELDS[name](1), random.Random(1)
    for _ in range(30):
        play_one(table, rng)
        field = table.state.field
        if field.fight.turn and not (field.hold or field.is_over):
            unit = field.unit(field.fight.turn)
            assert {each.action for each in legal_actions(field, unit)} <= set(plannable(field, unit))
