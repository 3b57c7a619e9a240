import pytest

from tests.support.table import ONE, TWO, act, adjust, attack, duel, end_breath, lord

STRIKE, HIT, CRITICAL = attack("hana", "jubei"), [9, 6], [8, 8]
CLEAN_TOUCH = STRIKE | {"aim": "kote"}


def match(mode="sparring", **setup):
    hana = lord("hana", energy=20, breath_limit=20, seat=ONE.id)
    jubei = lord("jubei", physique=1, seat=TWO.id, policy={"fate": "never", "defend": "never"})
    return duel(hana, jubei, mode=mode, distance="near", **setup)


def test_in_sparring_a_hit_takes_guard_and_no_wounds():
    table = match()
    table.declare(STRIKE, STRIKE, dice=[*HIT, 10, 10, 5])
    assert (table.unit("jubei").wounds, table.duel.guard["jubei"], table.duel.score["hana"]) == (4, 2, 0)


def test_by_choice_sparring_wounds_are_lost_and_stop_at_one():
    table = match(sparring_wounds=True)
    table.declare(STRIKE, STRIKE, dice=CRITICAL * 2)
    assert (table.unit("jubei").wounds, table.unit("jubei").status) == (1, "active")


@pytest.mark.parametrize("guard", [1, 0])
def test_a_hit_that_breaks_the_guard_or_finds_it_broken_is_an_ippon(guard):
    table = match()
    table.rule(adjust("jubei", "guard", guard - 5))
    assert table.seen().status == "active"
    entry = table.declare(STRIKE, end_breath("hana"), dice=HIT, seat=ONE)
    assert (table.duel.score["hana"], table.duel.winner, table.seen().status) == (1, "hana", "ended")
    assert entry.lapsed == []


@pytest.mark.parametrize(
    ("aim", "dice", "score"),
    [
        ("men", CRITICAL, 1),
        ("do", CRITICAL, 1),
        ("kote", CRITICAL, 1),
        ("ashi", CRITICAL, 0),
        ("men", HIT, 0),
    ],
)
def test_a_critical_touch_on_men_do_or_kote_is_an_ippon_and_no_injury(aim, dice, score):
    table = match()
    table.declare(STRIKE | {"aim": aim}, dice=dice)
    assert (table.duel.score["hana"], table.unit("jubei").injuries) == (score, ())


def test_a_table_may_count_any_aimed_hit():
    table = match(house_rules={"duel": {"any_aimed_hit_scores": True}})
    table.declare(CLEAN_TOUCH, dice=HIT)
    assert table.duel.winner == "hana"


def test_the_best_of_three_takes_two_and_each_bout_starts_afresh():
    table = match(bouts=3, sparring_wounds=True)
    table.declare(act("half_step", "hana", direction="out"), CLEAN_TOUCH, dice=CRITICAL)
    assert (table.duel.bout, table.duel.distance, table.duel.guard["jubei"]) == (2, "near", 5)
    assert (table.unit("hana").energy, table.unit("jubei").wounds, table.duel.winner) == (20, 4, None)
    table.rule(adjust("jubei", "score", 1))
    table.declare(CLEAN_TOUCH, dice=CRITICAL)
    assert (table.duel.score, table.duel.bout, table.duel.winner) == ({"hana": 2, "jubei": 1}, 3, "hana")


@pytest.mark.parametrize(
    ("skip", "survival", "status"), [(False, [6, 4], "down"), (False, [6, 3], "dead"), (True, [], "dead")]
)
def test_live_blades_end_at_no_wounds_with_a_survival_check_unless_it_is_skipped(skip, survival, status):
    table = match("shinken", skip_survival=skip)
    table.declare(STRIKE, STRIKE, dice=CRITICAL * 2 + survival, seat=ONE)
    assert (table.seen().status, table.duel.winner, table.unit("jubei").status) == ("ended", "hana", status)


@pytest.mark.parametrize(("survival", "status"), [([6, 4], "dead"), ([6, 3], "down")])
def test_the_gm_may_override_the_survival_check_either_way(survival, status):
    table = match("shinken")
    table.declare(STRIKE, STRIKE, dice=CRITICAL * 2 + survival)
    table.rule({"type": "status", "target": "jubei", "status": status})
    assert (table.unit("jubei").status, table.duel.winner) == (status, "hana")


def test_either_duelist_may_yield_even_out_of_turn():
    table = match("shinken")
    table.declare(act("yield", "jubei"), seat=TWO)
    assert (table.duel.winner, table.unit("jubei").status, table.turn) == ("hana", "active", None)


def test_regard_starts_at_nought_with_the_matrix_in_view_and_stays_within_five():
    table = match(before_lord=True)
    assert (table.duel.regard, len(table.duel.matrix), table.duel.verdict) == ({"hana": 0, "jubei": 0}, 6, {})
    table.rule(adjust("hana", "regard", 9), adjust("jubei", "regard", -9))
    assert table.duel.regard == {"hana": 5, "jubei": -5}


@pytest.mark.parametrize(
    ("regard", "winner", "loser"),
    [
        (2, "favoured", "honoured"),
        (1, "acknowledged", "dismissed"),
        (-1, "acknowledged", "dismissed"),
        (-2, "void", "disgraced"),
    ],
)
def test_the_verdict_follows_from_the_result_and_regard(regard, winner, loser):
    table = match(before_lord=True)
    table.rule(adjust("hana", "regard", regard), adjust("jubei", "regard", regard))
    table.declare(CLEAN_TOUCH, dice=CRITICAL)
    assert table.duel.verdict == {"hana": winner, "jubei": loser}
    assert [line for line in table.history()[-1].lines if "verdict on Jubei" in line] == [
        f"The lord's verdict on Jubei: {loser}."
    ]


def test_there_is_no_regard_where_no_lord_watches():
    ruling = {"type": "ruling", "reason": "Well bowed", "effects": [adjust("hana", "regard", 1)]}
    assert match().refused(ruling).startswith("no-lord-watches: Regard counts only in a duel before the lord")
