import pytest

from domain.errors import Malformed
from tests.support.table import attack, battle, elite, end_breath, lord, mob, modifier, move, squad, veteran


def derived(sheet):
    unit = battle(sheet).unit(sheet["id"])
    return unit.wounds, unit.defense, unit.max_energy


@pytest.mark.parametrize(
    ("sheet", "values"),
    [
        (lord("a"), (3, 10, 10)),
        (lord("a", physique=2, finesse=3), (5, 10, 13)),
        (lord("a", physique=-3), (1, 10, 10)),
        (lord("a", armor="light"), (3, 12, 10)),
        (lord("a", armor="heavy"), (3, 14, 9)),
        (lord("a", armor="o-yoroi", shield=True), (3, 17, 8)),
        (lord("a", armor="o-yoroi", physique=1), (4, 16, 9)),
        (lord("a", armor="heavy", physique=3), (6, 14, 10)),
        (lord("a", armor="heavy", physique=-1), (2, 14, 9)),
        (lord("a", wounds=7, defense=15, energy=6), (7, 15, 6)),
        (elite("a", physique=5), (3, 13, 10)),
        (veteran("a"), (2, 12, 0)),
        (veteran("a", energy=6), (2, 12, 6)),
    ],
)
def test_wounds_defense_and_energy_follow_from_the_sheet(sheet, values):
    assert derived(sheet) == values


def test_mobs_squads_and_lone_veterans_are_not_on_the_count():
    table = battle(
        lord("hana"), veteran("idle"), veteran("keen", energy=6), mob("rabble", 3), squad("spears")
    )
    assert table.seen().count == ["hana", "keen"]
    for id in ("idle", "rabble", "spears"):
        assert table.refused(end_breath(id)).startswith("takes-no-breaths")


def test_one_of_a_mob_falls_to_an_attack_without_a_roll():
    table = battle(lord("hana"), elite("oni"), mob("rabble", 2))
    entry = table.declare(attack("hana", "rabble"))
    assert (entry.rolls, table.unit("rabble").members, table.unit("hana").energy) == ([], 1, 8)


def test_at_no_wounds_a_unit_is_down_and_no_target():
    table = battle(lord("hana"), elite("oni", wounds=1), elite("other"))
    table.declare(attack("hana", "oni"), dice=[9, 5])
    assert (table.unit("oni").status, table.seen().count) == ("down", ["other", "hana"])
    assert table.refused(attack("hana", "oni")) == "target-out: Oni is down."


def test_defense_is_never_below_two():
    table = battle(lord("hana"), elite("oni"))
    table.rule(modifier("oni", "defense", -20))
    assert table.unit("oni").defense == 2


def test_defenseless_costs_four_defense_until_the_next_breath_begins():
    table = battle(lord("hana"), elite("oni"))
    table.declare(move("hana", "enemy-front"), end_breath("hana"), dice=[1, 2])
    assert table.unit("hana").defense == 6
    table.declare({"type": "pass", "unit": "oni"})
    assert (table.turn, table.unit("hana").defense) == ("hana", 10)


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ([lord("a"), elite("a")], r"units\[1\].id: 'a' is used twice"),
        ([lord("a", zone="ally-frnt")], "Did you mean 'ally-front'"),
        ([lord("a", armor="hevy")], "Did you mean 'heavy'"),
        ([lord("a", wonds=3)], "Did you mean 'wounds'"),
        ([lord("a", traits=["cavalery"])], "Did you mean 'cavalry'"),
        ([lord("a", grade=None)], r"units\[0\].grade: is required"),
        ([mob("a", None)], r"units\[0\].members: is required"),
        ([elite("a"), squad("s", commander="a")], r"squads\[0\].commander: must be a Lord or an Elite"),
        ([], "at least one unit"),
    ],
)
def test_a_faulty_sheet_is_refused_by_its_field(sheets, message):
    with pytest.raises(Malformed, match=message):
        battle(*sheets)


def test_a_sheet_typed_loosely_gives_the_clean_unit():
    table = battle(lord("hana", name="花", grade="Lord", finesse="+2", zone="Ally Front"))
    hana = table.unit("hana")
    assert (hana.name, hana.grade, hana.energy, hana.zone) == ("花", "lord", 12, "ally-front")
