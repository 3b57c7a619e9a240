from tests.support.table import act, adjust, attack, battle, elite, end_breath, lord, move

STRIKE, TOO_FAR = attack("hana", "oni"), move("hana", "enemy-rear")


def hana_and_oni(**sheet):
    return battle(lord("hana", **sheet), elite("oni"))


def test_an_action_that_is_illegal_before_any_die_refuses_the_whole_declaration():
    table = hana_and_oni()
    assert table.refused(act("reserve", "hana"), TOO_FAR, STRIKE).startswith("not-adjacent")
    assert (table.unit("hana").energy, table.state.seq) == (10, 1)


def test_after_a_die_an_illegal_action_lapses_and_the_next_is_tried():
    table = hana_and_oni()
    entry = table.declare(move("hana", "enemy-front"), TOO_FAR, end_breath("hana"), dice=[1, 2])
    assert [lapse.action.to for lapse in entry.lapsed] == ["enemy-rear"]
    assert "not Enemy Rear" in entry.lapsed[0].reason
    assert table.turn == "oni"


def test_a_breath_that_ends_by_itself_swallows_its_end_and_lapses_the_rest():
    table = hana_and_oni()
    table.rule(adjust("hana", "energy", -8))
    entry = table.declare(move("hana", "ally-rear"), act("reserve", "hana"), end_breath("hana"))
    assert [lapse.action.type for lapse in entry.lapsed] == ["reserve"]
    assert table.turn == "oni"


def test_actions_and_manual_dice_wait_behind_a_prompt():
    table = hana_and_oni(policy={"fate": "ask"})
    table.declare(STRIKE, STRIKE, end_breath("hana"), dice=[8, 4, 9, 5])
    assert (table.unit("hana").energy, table.turn) == (8, "hana")
    entry = table.answer("decline")
    assert [(roll.dice, roll.source) for roll in entry.rolls] == [((8, 4), "manual"), ((9, 5), "manual")]
    assert (table.unit("oni").wounds, table.turn) == (2, "oni")


def test_an_action_that_waited_can_lapse_but_cannot_refuse_the_answer():
    table = hana_and_oni(policy={"fate": "ask"})
    table.declare(STRIKE, TOO_FAR, dice=[8, 4])
    assert len(table.answer("decline").lapsed) == 1


def test_no_new_action_is_taken_while_a_prompt_holds_play():
    table = hana_and_oni(policy={"fate": "ask"})
    table.declare(STRIKE, dice=[8, 4])
    assert table.refused(end_breath("hana")).startswith("prompt-open: Play waits for Hana")


def test_a_ruling_that_lapses_leaves_the_actions_behind_it_alone():
    table = hana_and_oni()
    effects = [{"type": "breath", "target": "oni"}, adjust("oni", "cohesion", 1)]
    ruling = {"type": "ruling", "reason": "Half right", "effects": effects}
    entry = table.declare(STRIKE, ruling, act("reserve", "hana"), dice=[2, 3])
    assert [lapse.action.type for lapse in entry.lapsed] == ["ruling"]
    assert table.unit("hana").reserved == "parry"


def test_the_server_draws_the_dice_that_are_missing_and_ignores_spare_ones():
    table = battle(lord("hana"), elite("oni"), seed=1, manual_dice=True)
    check = act("check", "hana", attribute="fate", target_number=11)
    assert [roll.source for roll in table.declare(check, check, dice=[2, 3]).rolls] == ["manual", "server"]
    assert [roll.dice for roll in table.declare(check, dice=[2, 3, 4, 5]).rolls] == [(2, 3)]


def test_a_face_that_the_die_lacks_is_malformed():
    assert hana_and_oni().malformed(STRIKE, dice=[11, 2]).startswith("dice: 11 is no face")


def test_manual_dice_need_the_setups_leave():
    table = battle(lord("hana"), elite("oni"), seed=1)
    assert table.refused(STRIKE, dice=[2, 3]).startswith("no-manual-dice")


def test_an_unknown_id_or_field_suggests_the_nearest():
    table = hana_and_oni()
    assert table.malformed(attack("hana", "onni")) == (
        "actions[0].target: there is no unit or squad 'onni'. Did you mean 'oni'?"
    )
    assert "Did you mean 'target'?" in table.malformed(act("attack", "hana", taget="oni"))
    assert "Did you mean 'core'?" in table.malformed(move("hana", "cor"))
