"""Each event, the order in which triggers answer, and loops."""

from typing import get_args

import pytest

from domain.aggregates.fight import Befell, Triggered
from domain.log.format.entry import facts_in
from domain.referee.effects.triggers import MOST_IN_A_ROW
from domain.referee.engine.referee import BUDGET
from domain.rules.terms import Event
from tests.support.abilities import cast, tallies, tally, trait, with_spell
from tests.support.exports import assert_sound
from tests.support.table import act, adjust, attack, elite, end_breath, lord, move, pass_, ruling, squad


def gifted(gift, **more):
    """Hana has the trait."""
    rules = more.pop("rules", {})
    hana = {"traits": ["gift"], **more.pop("hana", {})}
    return with_spell(hana=hana, rules={**rules, "traits": {"gift": gift, **rules.get("traits", {})}}, **more)


def fired(table):
    return [fact.holder for entry in table.written for fact in facts_in(entry, Triggered)]


HERS = [attack("hana", "oni")]
HIS = [ruling({"type": "breath", "target": "oni"}), attack("oni", "hana")]
HIT, MISS = [8, 9], [1, 2]
# What sets each event off for Hana, with its dice, and who `target` then is.
EVENTS = {
    "arrives": ([], [], "hana"), "round": ([], [], "hana"), "breath": ([], [], "hana"),
    "lull": ([pass_("hana"), pass_("oni")], [], "hana"), "breath-end": ([end_breath("hana")], [], "hana"),
    "enters": ([move("hana", "ally-rear")], [], "hana"), "leaves": ([move("hana", "ally-rear")], [], "hana"),
    "uses": ([cast("oni")], [], "oni"), "attacks": (HERS, MISS, "oni"), "miss": (HERS, MISS, "oni"),
    "hit": (HERS, HIT, "oni"), "critical": (HERS, [8, 8], "oni"), "aimed-at": (HIS, MISS, "oni"),
    "is-hit": (HIS, HIT, "oni"), "wounded": (HIS, HIT, "oni"),
    "parry": ([act("reserve", "hana"), *HIS], [5, 6, *HIT], "oni"),
    "fells": ([ruling(adjust("oni", "wounds", -5)), *HERS], HIT, "oni"),
    "down": ([ruling(adjust("hana", "wounds", -5)), *HIS], HIT, "oni"),
    "stance-dropped": ([act("stance", "hana", maneuver="calm"), act("stance", "hana")], [], "hana"),
}  # fmt: skip


def test_every_event_has_a_row():
    assert {*EVENTS, "routed"} == set(get_args(Event))


@pytest.mark.parametrize("event", EVENTS)
def test_an_event_sets_off_its_trigger_once(event):
    actions, dice, target = EVENTS[event]
    table = gifted(
        trait(event, tally("heard", "target")),
        hana={"maneuvers": ["spell", "calm"], "policy": {"fate": "never"}},
        rules={"maneuvers": {"calm": {"kind": "stance"}}},
    )

    if actions:
        assert tallies(table, target) == {}
        table.declare(*actions, dice=dice)

    assert tallies(table, target) == {"heard": 1}
    assert_sound(table)


def test_others_may_answer_a_rout():
    gift = trait("routed", tally("heard", "target"), of={"side": "opposing", "links": [0, 1]})
    table = gifted(
        gift, others=[squad("near", "enemy"), squad("far", "enemy", zone="enemy-rear"), squad("ours")]
    )

    table.rule(*({"type": "status", "target": id, "status": "routed"} for id in ("near", "far", "ours")))

    assert [tallies(table, id) for id in ("near", "far", "ours")] == [{"heard": 1}, {}, {}]


def test_second_wind():
    second_wind = {
        "triggers": [
            {"event": "wounded", "when": {"wounds_at_most": 1}, "uses": 1,
             "effects": [{"type": "adjust", "stat": "wounds", "by": 2}]},
        ]
    }  # fmt: skip
    table = with_spell(
        oni={"traits": ["second-wind"], "wounds": 3}, rules={"traits": {"second-wind": second_wind}}
    )

    wounds = []
    for _ in range(4):
        table.declare(attack("hana", "oni"), dice=HIT)
        wounds.append(table.unit("oni").wounds)

    assert wounds == [2, 3, 2, 1]


def test_the_one_it_befell_answers_first_then_its_zone_then_the_rest_and_each_with_what_it_sets_off():
    traits = {
        "own": trait("wounded", {"type": "place", "zone": "enemy-rear"}),
        "stumble": trait("enters", tally("heard")),
        "ground": trait("wounded", tally("heard")),
        "watch": trait("wounded", tally("heard"), of={"links": [0, 9]}),
    }
    table = with_spell(
        hana={"traits": ["watch"]},
        oni={"traits": ["own", "stumble"]},
        others=[elite("kappa", traits=["watch"])],
        rules={"traits": traits},
        map={"zones": [{"id": "enemy-front", "traits": ["ground"]}]},
    )

    table.declare(attack("hana", "oni"), dice=HIT)

    assert fired(table) == ["oni", "oni", "enemy-front", "hana", "kappa"]


def test_triggers_come_before_the_next_action():
    table = with_spell(oni={"traits": ["shy"]}, rules={"traits": {"shy": trait("wounded", {"type": "push"})}})

    entry = table.declare(*HERS, *HERS, dice=HIT)

    assert table.unit("oni").zone == "enemy-rear"
    assert (len(entry.rolls), len(entry.lapsed)) == (1, 1)


@pytest.mark.parametrize(
    ("answer", "energy", "left"), [("use", 10, {"ki": 0, "heard": 1}), ("decline", 12, {"ki": 1})]
)
def test_an_optional_trigger_asks_and_only_then_pays(answer, energy, left):
    table = gifted(
        trait("uses", tally("heard"), optional=True, cost=2, spends={"ki": 1}), hana={"pools": {"ki": 1}}
    )

    table.declare(cast())
    table.answer(answer)

    assert (table.unit("hana").energy, tallies(table, "hana")) == (energy, left)


def test_a_bodyguard_takes_the_blow():
    guard = trait("aimed-at", {"type": "deflect", "to": "self"}, of={"side": "own", "others": True})
    table = with_spell(
        others=[elite("kappa", wounds=6, defense=10, traits=["guard"])], rules={"traits": {"guard": guard}}
    )

    table.declare(*HERS, dice=HIT)

    assert (table.unit("oni").wounds, table.unit("kappa").wounds) == (6, 5)


def test_a_counter_that_lands_first_may_deflect_the_blow():
    rules = {"techniques": {"counter": {"on_hit": [{"type": "deflect"}]}}}
    table = gifted(trait("aimed-at", {"type": "attack", "technique": "counter"}), rules=rules)

    entry = table.declare(*HIS, dice=HIT)

    assert [roll.unit for roll in entry.rolls] == ["hana"]
    assert (table.unit("hana").wounds, table.unit("oni").wounds) == (6, 5)


def test_a_stances_trigger_lasts_as_long_as_the_stance():
    calm = {"kind": "stance", **trait("miss", tally("heard"))}
    table = with_spell(hana={"maneuvers": ["calm"]}, rules={"maneuvers": {"calm": calm}})

    table.declare(act("stance", "hana", maneuver="calm"), *HERS, act("stance", "hana"), *HERS, dice=MISS * 2)

    assert tallies(table, "hana") == {"heard": 1}


def is_cut_short(table):
    return any(fact.what == "endless" for fact in facts_in(table.written[0], Befell))


def test_two_triggers_that_answer_each_other_lapse():
    thorns = {"traits": {"thorns": trait("wounded", adjust("target", "wounds", -1))}}
    table = with_spell(
        hana={"traits": ["thorns"], "wounds": 99}, oni={"traits": ["thorns"], "wounds": 99}, rules=thorns
    )

    table.declare(*HERS, dice=HIT)

    assert len(fired(table)) == 2 * MOST_IN_A_ROW and is_cut_short(table)
    assert_sound(table)


def test_a_loop_does_not_start_afresh_by_asking():
    table = gifted(trait("wounded", adjust("self", "wounds", -1), optional=True), hana={"wounds": 99})
    table.rule(adjust("hana", "wounds", -1))

    for _ in range(MOST_IN_A_ROW):
        table.answer("use")

    assert not table.prompts and is_cut_short(table)


def test_past_the_budget_all_that_is_left_lapses_and_the_gm_is_asked():
    everybody = {"type": "group", "each": {"links": [0, 9]}}
    effects = [tally("done")]
    for _ in range(8):  # 4 to the 8th
        effects = [everybody | {"effects": effects}]
    table = with_spell(*effects, others=[lord("goro"), elite("kappa")])

    table.declare(cast())
    done = tallies(table, "hana")["done"]
    [prompt] = table.prompts
    table.answer("done")

    assert prompt.unit is None and "the rest lapsed" in prompt.text
    assert 0 < done == tallies(table, "hana")["done"] < BUDGET and not table.prompts
    assert_sound(table)
