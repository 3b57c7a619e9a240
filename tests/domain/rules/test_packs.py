from tests.support.table import (
    act,
    adjust,
    attack,
    battle,
    elite,
    end_breath,
    lord,
    modifier,
    move,
    pass_,
    squad,
)


def hunted(*others):
    return battle(lord("hana", energy=9), squad("wolves", "enemy", yoma=True), *others)


def test_a_yoma_pack_without_a_commander_takes_breaths_with_ten_energy():
    table = hunted()
    assert (table.turn, table.squad("wolves").energy) == ("wolves", 10)
    table.declare(attack("wolves", "hana"), move("wolves", "flank"), dice=[6, 6])
    assert (table.unit("hana").wounds, table.squad("wolves").zone) == (1, "flank")
    assert table.squad("wolves").energy == 6


def test_a_pack_attacks_once_a_round_and_has_no_defence_technique():
    table = hunted()
    table.declare(attack("wolves", "hana"), dice=[2, 3])
    assert table.refused(attack("wolves", "hana")).startswith("once-a-round")
    assert table.refused(act("reserve", "wolves")).startswith("pack")


def test_a_pack_is_defenseless_only_until_its_next_breath():
    table = hunted()
    table.declare(move("wolves", "ally-front"), end_breath("wolves"), dice=[1, 2])
    assert table.squad("wolves").conditions == ["defenseless"]
    table.declare(pass_("hana"))
    assert (table.turn, table.squad("wolves").conditions) == ("wolves", [])


def test_a_modifier_to_a_packs_energy_counts():
    table = hunted()
    table.rule(modifier("wolves", "energy", -4))
    table.finish_round()
    assert table.squad("wolves").energy == 6


def test_a_yoma_squad_that_had_a_commander_does_not_become_a_pack():
    table = battle(
        lord("hana"), elite("oni"), elite("imp"), squad("wolves", "enemy", yoma=True, commander="oni")
    )
    table.rule(adjust("oni", "wounds", -3))
    assert table.seen().count == ["hana", "imp"]


def test_a_pack_that_is_given_a_commander_leaves_the_count():
    table = hunted(elite("oni", energy=8))
    table.rule({"type": "command", "target": "wolves", "commander": "oni"})
    assert (table.turn, table.seen().count) == ("hana", ["hana", "oni"])


def test_a_side_whose_only_pack_routs_has_nobody_left():
    table = hunted()
    table.rule(adjust("wolves", "cohesion", -3))
    assert [prompt.kind for prompt in table.prompts] == ["standstill"]
