import pytest

from tests.support.table import (
    ONE,
    TWO,
    act,
    adjust,
    attack,
    battle,
    end_breath,
    lord,
    mob,
    move,
    order,
    pass_,
    rollback,
    squad,
)

CHALLENGE = act("challenge", "hana", target="genba")
STRIKE, CRITICAL = attack("hana", "genba"), [8, 8]


def armies():
    return battle(
        lord("hana", finesse=2, seat=ONE.id),
        lord("goro"),
        lord("genba", side="enemy", wounds=4, seat=TWO.id, policy={"fate": "never", "defend": "never"}),
        lord("aide", side="enemy"),
        mob("rabble", 2),
        squad("spears", commander="hana"),
        squad("guards", "enemy", commander="genba"),
    )


def duelling(*after):
    """Hana has spent 2 of her 12 Energy in the battle."""
    table = armies()
    table.declare(order("hana", "spears", "hold"), CHALLENGE, *after, seat=ONE)
    table.answer("accept", seat=TWO)
    return table


def test_a_challenge_that_is_declined_changes_nothing_and_is_not_repeated_that_round():
    table = armies()
    table.declare(CHALLENGE, seat=ONE)
    assert (table.prompts[0].kind, table.prompts[0].unit) == ("challenge", "genba")
    table.answer("decline", seat=TWO)
    assert (table.duel, table.turn, table.unit("hana").energy) == (None, "hana", 12)
    assert table.refused(CHALLENGE).startswith("once-a-round")


@pytest.mark.parametrize(
    ("target", "code"), [("guards", "cannot-duel"), ("rabble", "cannot-duel"), ("goro", "own-side")]
)
def test_only_an_enemy_individual_is_challenged(target, code):
    assert armies().refused(CHALLENGE | {"target": target}).startswith(code)


def test_an_ikkiuchi_starts_at_issoku_itto_with_live_blades_and_full_energy():
    table = duelling()
    assert (table.duel.distance, table.duel.mode, table.unit("hana").energy) == ("issoku-itto", "shinken", 12)


def test_the_battle_waits_and_keeps_out_of_it():
    table = duelling()
    assert table.refused(end_breath("goro")).startswith("battle-waits")
    assert table.refused(move("hana", "flank")).startswith("no-zones-in-duel")
    assert table.refused(order("hana", "spears", "hold")).startswith("no-zones-in-duel")
    assert table.refused(attack("hana", "aide")).startswith("not-in-duel")


def test_the_duel_has_its_own_rounds_and_lulls():
    table = duelling()
    table.declare(pass_("hana"), pass_("genba"))
    assert (table.duel.round, table.seen().round, table.squad("spears").defense) == (2, 1, 12)


def test_wounds_injuries_and_fate_carry_back_and_each_returns_with_the_energy_they_left_with():
    table = duelling()
    table.declare(STRIKE | {"aim": "kote"}, dice=[8, 7], fate="auto", seat=ONE)
    table.declare(act("yield", "genba"), seat=TWO)
    hana, genba = table.unit("hana"), table.unit("genba")
    assert (table.duel, table.turn, table.seen().spent) == (None, "hana", 2)
    assert (hana.energy, hana.fate_uses, hana.zone) == (10, 0, "ally-front")
    assert (genba.energy, genba.wounds, genba.injuries) == (10, 2, ("kote",))
    table.give_breath("genba")
    assert table.declare(attack("genba", "hana"), dice=[2, 3]).rolls[0].total == 3


def test_wounds_from_the_battle_carry_into_the_duel():
    table = armies()
    table.rule(adjust("genba", "wounds", -2))
    table.declare(CHALLENGE)
    table.answer("accept")
    table.declare(STRIKE, dice=CRITICAL)
    assert table.unit("genba").status == "down"


def test_a_lord_who_falls_in_the_duel_shakes_the_squads_and_rolls_to_survive_after_the_battle():
    table = duelling()
    table.declare(STRIKE, STRIKE, end_breath("hana"), dice=CRITICAL * 2)
    assert (table.seen().status, table.turn, table.squad("guards").cohesion) == ("active", "hana", 2)
    table.declare({"type": "end"}, dice=[2, 3])
    assert table.unit("genba").status == "dead"


def test_the_actions_behind_a_challenge_wait_for_the_battle_to_go_on():
    table = duelling(move("hana", "flank"))
    assert table.unit("hana").zone == "ally-front"
    table.declare(act("yield", "genba"))
    assert table.unit("hana").zone == "flank"


def test_they_lapse_if_the_challenger_falls():
    table = duelling(move("hana", "flank"))
    entry = table.rule(adjust("hana", "wounds", -3))
    assert ([lapse.action.type for lapse in entry.lapsed], table.turn) == (["move"], "goro")


def test_the_gms_end_stops_the_ikkiuchi_and_not_the_battle():
    table = duelling()
    table.declare({"type": "end", "winner": "genba"})
    assert (table.duel, table.seen().status) == (None, "active")


def test_a_rollback_works_into_within_and_out_of_an_ikkiuchi():
    table = duelling()
    table.declare(STRIKE, dice=CRITICAL)
    table.declare(STRIKE, dice=CRITICAL)
    for to, duels, wounds in ((4, True, 2), (3, True, 4), (1, False, 4), (5, False, 0)):
        table.declare(rollback(to))
        assert table.state.field == table.log.state_at(to).field
        assert (table.duel is not None, table.unit("genba").wounds) == (duels, wounds)


def test_a_strike_that_is_repeated_after_a_rollback_gets_its_dice_again():
    table = duelling()
    table.declare(STRIKE, dice=[2, 3])
    table.declare(rollback(3))
    roll = table.declare(STRIKE).rolls[0]
    assert (roll.dice, roll.source) == ((2, 3), "kept")
