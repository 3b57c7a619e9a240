import pytest

from tests.support.table import ONE, TWO, act, adjust, attack, battle, elite, end_breath, lord, order, squad

ONE_SHORT, FUMBLE, ONE_APART = [8, 4], [3, 3], [8, 7]  # against Defense 13
STRIKE = attack("hana", "oni")


def fated(uses=1, **policy):
    return battle(
        lord("hana", fate=uses, policy=policy, seat=ONE.id),
        elite("oni", wounds=9),
        squad("spears", commander="hana"),
    )


def options(table):
    return {option.id for prompt in table.prompts for option in prompt.options}


@pytest.mark.parametrize(("fate", "uses"), [(-2, 1), (0, 1), (3, 3)])
def test_a_lord_has_as_many_uses_as_fate_and_at_least_one(fate, uses):
    assert fated(fate).unit("hana").fate_uses == uses


def test_a_near_miss_pauses_the_attack():
    table = fated()
    table.declare(STRIKE, dice=ONE_SHORT)
    assert (table.prompts[0].kind, table.prompts[0].unit) == ("fate", "hana")
    assert options(table) == {"first+1", "second+1", "decline"}
    assert (table.last_roll.outcome, table.unit("oni").wounds) == ("pending", 9)


def test_fate_moves_one_die_once_and_spends_a_use():
    table = fated(3)
    table.declare(STRIKE, dice=ONE_SHORT)
    table.answer("second+1", seat=ONE)
    assert (table.last_roll.dice, table.last_roll.final_dice) == ((8, 4), (8, 5))
    assert (table.unit("oni").wounds, table.unit("hana").fate_uses, table.prompts) == (8, 2, [])


def test_declining_keeps_the_roll_and_the_use():
    table = fated()
    table.declare(STRIKE, dice=ONE_SHORT)
    table.answer("decline")
    assert (table.last_roll.outcome, table.unit("hana").fate_uses) == ("failure", 1)


def test_the_changed_dice_decide_doubles():
    table = fated()
    table.declare(STRIKE, dice=ONE_APART)
    table.answer("first-1")
    assert (table.last_roll.outcome, table.unit("oni").wounds) == ("critical", 7)


def test_fate_can_undo_a_fumble():
    table = fated()
    table.declare(STRIKE, dice=FUMBLE)
    table.answer("first+1")
    assert (table.last_roll.outcome, table.unit("hana").conditions) == ("failure", [])


def test_a_die_stays_within_one_and_ten():
    table = fated()
    table.declare(STRIKE, dice=[10, 2])
    assert options(table) == {"second+1", "decline"}
    answer = {"type": "answer", "prompt": table.prompts[0].id, "option": "first+1"}
    assert table.refused(answer).startswith("no-such-option")


@pytest.mark.parametrize("dice", [[2, 5], [9, 5]])
def test_nobody_is_asked_where_one_pip_changes_nothing(dice):
    table = fated()
    table.declare(STRIKE, dice=dice)
    assert table.prompts == []


def test_nobody_is_asked_without_a_use_left():
    table = fated()
    table.rule(adjust("hana", "fate_uses", -1))
    table.declare(STRIKE, dice=ONE_SHORT)
    assert table.prompts == []


def test_fate_touches_neither_a_squads_roll_nor_an_elites():
    table = fated()
    table.declare(order("hana", "spears", "attack", target="oni"), end_breath("hana"), dice=ONE_SHORT)
    table.declare(attack("oni", "hana"), dice=[7, 2])
    assert (table.prompts, table.unit("oni").fate_uses) == ([], 0)


def test_the_policy_never_asks_nothing():
    table = fated(fate="never")
    table.declare(STRIKE, dice=ONE_SHORT)
    assert (table.prompts, table.last_roll.outcome) == ([], "failure")


def test_the_policy_auto_takes_the_best_option():
    table = fated(fate="auto")
    table.declare(STRIKE, dice=ONE_APART)
    assert (table.last_roll.final_dice, table.unit("hana").fate_uses) == ((8, 8), 0)


@pytest.mark.parametrize("wanted", ["save", "fumble", "critical"])
@pytest.mark.parametrize(("use", "dice"), [("save", ONE_SHORT), ("fumble", FUMBLE), ("critical", ONE_APART)])
def test_fate_for_limits_what_fate_is_spent_on(wanted, use, dice):
    table = fated(fate="auto", fate_for=[wanted])
    table.declare(STRIKE, dice=dice)
    assert table.unit("hana").fate_uses == (0 if use == wanted else 1)


def test_fate_keep_holds_uses_back():
    table = fated(2, fate="auto", fate_keep=1)
    entry = table.declare(STRIKE, STRIKE, dice=ONE_SHORT * 2)
    assert [roll.outcome for roll in entry.rolls] == ["success", "failure"]


def test_a_declarations_own_fate_overrides_the_policy_for_that_declaration():
    table = fated(2, fate="never", fate_keep=2, fate_for=[])
    table.declare(STRIKE, dice=ONE_SHORT, fate="auto")
    table.declare(STRIKE, dice=ONE_SHORT)
    assert (table.unit("oni").wounds, table.unit("hana").fate_uses) == (8, 1)


def test_a_declarations_fate_does_not_spend_the_defenders():
    table = battle(lord("hana", finesse=-1, policy={"fate": "never", "defend": "always"}), elite("oni"))
    table.declare(attack("oni", "hana"), dice=[7, 4, 8, 3], fate="auto")
    assert (table.unit("hana").wounds, table.unit("hana").fate_uses) == (2, 1)


def test_a_policy_can_be_changed_in_play():
    table = fated()
    table.declare(act("policy", "hana", policy={"fate": "auto"}), STRIKE, dice=ONE_SHORT, seat=ONE)
    assert table.last_roll.outcome == "success"


def test_another_seat_cannot_answer():
    table = fated()
    table.declare(STRIKE, dice=ONE_SHORT)
    answer = {"type": "answer", "prompt": table.prompts[0].id, "option": "decline"}
    assert table.refusal(answer, seat=TWO).code == "forbidden"


def test_fate_on_a_free_check_does_not_hold_up_play():
    table = fated()
    table.declare(act("check", "hana", attribute="wisdom", target_number=13), dice=ONE_SHORT)
    table.declare(end_breath("hana"))
    assert (table.turn, [prompt.holds for prompt in table.prompts]) == ("oni", [False])


def test_a_free_check_can_be_made_while_an_attack_waits_on_fate():
    table = fated()
    table.declare(STRIKE, dice=ONE_SHORT)
    table.declare(act("check", "hana", attribute="wisdom", target_number=5), dice=[9, 2])
    assert (table.last_roll.outcome, len(table.prompts)) == ("success", 1)
