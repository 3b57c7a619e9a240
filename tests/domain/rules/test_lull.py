import pytest

from tests.support.table import ONE, adjust, battle, elite, lord, modifier, rollback, squad

ONI = elite("oni")


def test_an_onis_roar_shakes_enemy_squads_in_adjacent_zones():
    squads = squad("near"), squad("far", zone="ally-rear"), squad("imps", "enemy", zone="flank")
    table = battle(lord("hana"), elite("oni", traits=["oni-roar"]), *squads)
    table.finish_round()
    assert [each.cohesion for each in table.seen().squads.values()] == [2, 3, 3]


@pytest.mark.parametrize(("raider", "wounds"), [("enemy-front", 2), ("ally-rear", 1)])
def test_a_squad_in_a_raided_rear_gives_no_upkeep(raider, wounds):
    care = adjust("self", "wounds", 1) | {"each": {"side": "own", "kind": "leaders", "links": [0, 1]}}
    rules = {"tactics": {"field-care": {"kind": "aptitude", "upkeep": [care]}}}
    healers = squad("healers", zone="ally-rear", tactics=["field-care"])
    table = battle(lord("hana"), elite("oni", zone=raider), healers, house_rules=rules)
    table.rule(adjust("hana", "wounds", -2))
    table.finish_round()
    assert table.unit("hana").wounds == wounds


def test_a_zones_hazard_and_dread_fall_on_those_who_stand_in_it():
    table = battle(lord("hana"), ONI, squad("levy", cohesion=5))
    table.rule(modifier("ally-front", "hazard", 1), modifier("ally-front", "dread", 2))
    table.finish_round()
    assert (table.unit("hana").wounds, table.unit("oni").wounds) == (2, 3)
    assert (table.squad("levy").members, table.squad("levy").cohesion) == (4, 5 - 2 - 1)


@pytest.mark.parametrize(("dice", "gain"), [([5, 4], 1), ([5, 3], 0), ([1, 1], 0)])
def test_one_morale_roll_lifts_each_shaken_squad_of_a_commander(dice, gain):
    squads = [squad(id, commander="hana") for id in ("first", "second", "steady")]
    table = battle(lord("hana", presence=2), ONI, *squads)
    table.rule(adjust("first", "cohesion", -2), adjust("second", "cohesion", -1))
    table.finish_round(dice=dice)
    assert [each.cohesion for each in table.seen().squads.values()] == [1 + gain, 2 + gain, 3]
    assert table.unit("hana").conditions == []


def routed(*others):
    table = battle(lord("hana", presence=1), ONI, squad("levy", commander="hana", losses=1), *others)
    table.rule(adjust("levy", "cohesion", -3))
    return table


def test_a_rescue_on_thirteen_brings_a_squad_back_beside_its_commander_at_one():
    table = routed()
    table.finish_round(dice=[8, 3])
    assert table.squad("levy").status == "routed"
    table.finish_round(dice=[8, 4])
    levy = table.squad("levy")
    assert (levy.status, levy.cohesion, levy.zone, levy.members) == ("active", 1, "ally-rear", 4)


def test_a_rescued_squad_keeps_clear_of_the_enemy():
    table = routed(elite("raider", zone="ally-rear"))
    table.finish_round(dice=[8, 4])
    assert table.squad("levy").zone == "flank"


def test_a_commander_who_is_down_rescues_nobody_and_the_destroyed_never_return():
    table = routed(lord("goro"), squad("gone", commander="goro"))
    table.rule(adjust("hana", "wounds", -3), adjust("gone", "members", -5))
    assert table.finish_round().rolls == []
    assert [each.status for each in table.seen().squads.values()] == ["routed", "destroyed"]


def hired(gold, cohesion=None, **policy):
    band = squad("hired", commander="hana", type="mercenary-band", cohesion=cohesion)
    return battle(
        lord("hana", seat=ONE.id, policy={"fate": "never", **policy}), ONI, band, gold={"ally": gold}
    )


def purse(table):
    return table.seen().gold["ally"], table.squad("hired").cohesion


@pytest.mark.parametrize(("cohesion", "after"), [(2, 3), (4, 4)])
def test_mercenaries_are_paid_one_gold_for_one_cohesion_up_to_four(cohesion, after):
    table = hired(5, cohesion)
    table.finish_round()
    assert purse(table) == (4, after)


@pytest.mark.parametrize(("gold", "pay"), [(0, "always"), (0, "ask"), (5, "never")])
def test_unpaid_mercenaries_lose_one_cohesion(gold, pay):
    table = hired(gold, pay=pay)
    table.finish_round(dice=[2, 3])
    assert purse(table) == (gold, 1)


@pytest.mark.parametrize(("option", "dice", "after"), [("pay", [], (4, 3)), ("withhold", [2, 3], (5, 1))])
def test_the_policy_ask_holds_the_lull_for_the_paymaster(option, dice, after):
    table = hired(5, pay="ask")
    table.finish_round()
    assert (table.prompts[0].text, table.seen().round) == ("Does Hana pay the wage of Hired?", 1)
    table.answer(option, seat=ONE, dice=dice)
    assert (purse(table), table.seen().round) == (after, 2)


def test_the_gm_may_have_play_pause_at_each_lull():
    table = battle(lord("hana"), ONI, pause_at_lull=True)
    table.finish_round()
    assert (table.prompts[0].kind, table.prompts[0].unit, table.turn) == ("lull", None, None)
    table.rule(modifier("hana", "energy", 2, until="lull"))
    table.answer("continue")
    assert (table.seen().round, table.turn, table.unit("hana").energy) == (2, "hana", 12)


def eventful():
    table = battle(
        lord("hana"),
        elite("oni", traits=["oni-roar"]),
        squad("levy", commander="hana"),
        squad("shaky", commander="hana", cohesion=1),
        squad("hired", zone="ally-rear", commander="hana", type="mercenary-band"),
        gold={"ally": 2},
    )
    table.rule(adjust("levy", "members", -1), modifier("hana", "defense", 1, until="lull", label="Smoke"))
    return table


def test_the_lull_runs_in_order_and_every_step_is_in_the_history():
    lines = eventful().finish_round(dice=[9, 5, 9, 5]).lines
    steps = [
        "Oni Roar",
        "routs",
        "wages",
        "losses this",
        "morale boost",
        "rescue of",
        "Smoke ends",
        "Round 2",
    ]
    found = [next(n for n, line in enumerate(lines) if step in line) for step in steps]
    assert found == sorted(found)


def test_a_rollback_across_a_lull_restores_every_squad_unit_and_coin():
    table = eventful()
    seq, before = table.state.seq, table.state.field
    table.finish_round(dice=[9, 5, 9, 5])
    assert table.seen().gold == {"ally": 1}
    table.declare(rollback(seq))
    assert table.state.field == before
