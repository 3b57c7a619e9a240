import pytest

from tests.support.table import attack, battle, elite, lord, modifier, squad

HIT, CRITICAL, MISS = [9, 4], [7, 7], [9, 3]  # against Defense 13
STRIKE = attack("hana", "oni")


@pytest.mark.parametrize(("dice", "lost"), [(MISS, 0), (HIT, 1), (CRITICAL, 2)])
def test_a_strike_costs_two_and_deals_one_wound_or_two(dice, lost):
    table = battle(lord("hana"), elite("oni"))
    table.declare(STRIKE, dice=dice)
    assert (table.unit("oni").wounds, table.unit("hana").energy) == (3 - lost, 8)


@pytest.mark.parametrize(("dice", "wounds", "members"), [(HIT, 1, 1), (CRITICAL, 3, 2)])
def test_a_kanabo_costs_three_and_crushes_one_foe_but_no_more_minions(dice, wounds, members):
    table = battle(
        lord("hana", weapon="kanabo", breath_limit=6), elite("oni", wounds=4), squad("imps", "enemy")
    )
    blows = (attack("hana", target, technique="kanabo") for target in ("oni", "imps"))
    table.declare(*blows, dice=dice * 2)
    assert (table.unit("oni").wounds, table.squad("imps").members) == (4 - wounds, 5 - members)
    assert table.unit("hana").energy == 4


@pytest.mark.parametrize(
    ("weapon", "here", "there", "reaches"),
    [
        ("katana", "flank", "flank", True),
        ("katana", "ally-front", "enemy-front", True),
        ("katana", "enemy-front", "ally-front", True),
        ("katana", "ally-front", "core", False),
        ("katana", "enemy-front", "enemy-rear", False),
        ("bow", "ally-rear", "enemy-front", True),
        ("bow", "ally-rear", "enemy-rear", False),
    ],
)
def test_melee_reaches_its_zone_and_across_the_fronts_and_a_shot_two_links(weapon, here, there, reaches):
    table = battle(lord("hana", weapon=weapon, zone=here), elite("oni", zone=there))
    if reaches:
        assert table.declare(STRIKE, dice=HIT).rolls[0].outcome == "success"
    else:
        assert table.refused(STRIKE).startswith("out-of-reach")


@pytest.mark.parametrize(
    ("weapon", "zone", "bonus", "cost"),
    [
        ("yari", "ally-front", 1, 2),
        ("tanto", "ally-front", -1, 2),
        ("yari", "core", 0, 3),
        ("nodachi", "core", 0, 3),
        ("tanto", "core", 0, 1),
        ("unarmed", "core", 0, 1),
        ("bow", "ally-rear", 1, 2),
        ("gun", "ally-rear", 1, 2),
        ("bow", "flank", 0, 2),
    ],
)
def test_a_weapon_suits_some_zones(weapon, zone, bonus, cost):
    table = battle(lord("hana", weapon=weapon, zone=zone), elite("oni", zone=zone))
    table.declare(STRIKE, dice=[2, 3])
    assert (table.last_roll.total, table.unit("hana").energy) == (5 + bonus, 10 - cost)


def test_a_discount_leaves_a_cost_of_at_least_one():
    rules = {"techniques": {"strike": {"cost": 1}}}
    table = battle(lord("hana", weapon="tanto", zone="core"), elite("oni", zone="core"), house_rules=rules)
    table.declare(STRIKE, dice=MISS)
    assert table.unit("hana").energy == 9


@pytest.mark.parametrize(
    ("technique", "sheet", "target"),
    [
        ({"pierce": 2}, {"armor": "heavy"}, 12),
        ({"pierce": 9}, {"armor": "light", "shield": True, "defense_bonus": 2}, 12),
        ({"direct": 9}, {"armor": "light", "shield": True, "defense_bonus": 2}, 13),
        ({"direct": 1}, {"armor": "none", "defense_bonus": 2}, 11),
        ({"pierce": 2}, {"defense": 15}, 13),
        ({"direct": 2}, {"defense": 15}, 15),
        ({"pierce": 9}, {"defense": 15, "defense_bonus": 3}, 13),
    ],
)
def test_pierce_ignores_armor_and_direct_every_other_bonus(technique, sheet, target):
    rules = {"techniques": {"thrust": technique}}
    table = battle(lord("hana", techniques=["thrust"]), elite("oni", **sheet), house_rules=rules)
    table.declare(STRIKE | {"technique": "thrust"}, dice=[2, 3])
    assert table.last_roll.target == target


def test_direct_ignores_a_bonus_from_a_ruling_and_leaves_a_penalty():
    table = battle(lord("hana"), elite("oni"), house_rules={"techniques": {"strike": {"direct": 5}}})
    table.rule(modifier("oni", "defense", 2), modifier("oni", "defense", -1))
    table.declare(STRIKE, dice=[2, 3])
    assert table.last_roll.target == 12


def test_an_attack_needs_an_enemy_and_a_known_technique():
    table = battle(lord("hana"), lord("goro"), elite("oni"))
    assert table.refused(attack("hana", "goro")).startswith("own-side")
    assert table.refused(STRIKE | {"technique": "kanabo"}).startswith("technique-unknown")
    assert table.refused(STRIKE | {"aim": "men"}).startswith("only-in-duel")


def shot_into_the_core(*allies):
    return battle(lord("hana", weapon="bow"), elite("oni", zone="core"), *allies)


@pytest.mark.parametrize(("d100", "wounds"), [(30, 2), (31, 3)])
def test_a_missed_shot_into_the_core_hits_an_ally_on_thirty_or_less(d100, wounds):
    table = shot_into_the_core(lord("goro", zone="core"))
    table.declare(STRIKE, dice=[*MISS, d100])
    assert table.unit("goro").wounds == wounds


def test_a_die_picks_the_ally_whom_a_stray_shot_hits():
    table = shot_into_the_core(lord("goro", zone="core"), squad("spears", zone="core"))
    table.declare(STRIKE, dice=[*MISS, 1, 2])
    assert (table.unit("goro").wounds, table.squad("spears").members) == (3, 4)


def test_a_hit_or_a_core_without_allies_risks_nothing():
    assert len(shot_into_the_core(lord("goro", zone="core")).declare(STRIKE, dice=HIT).rolls) == 1
    assert len(shot_into_the_core().declare(STRIKE, dice=MISS).rolls) == 1
