from tests.support.table import act, adjust, attack, battle, elite, lord, ruling

END, SEAL = {"type": "end", "winner": "enemy"}, {"type": "seal"}
CHECK = act("check", "hana", attribute="fate", target_number=11)


def test_nothing_follows_the_seal_even_in_its_own_declaration():
    assert (
        battle(lord("hana"), elite("oni")).refusal(END, SEAL, ruling(adjust("hana", "wounds", -1))).code
        == "sealed"
    )


def test_the_seal_waits_for_every_roll_to_be_settled():
    table = battle(lord("hana", policy={}), elite("oni"))
    table.declare(CHECK, dice=[4, 6])
    assert table.refusal(END, SEAL).code == "prompt-open"


def test_a_gm_who_ends_the_battle_is_not_asked_whether_to():
    table = battle(lord("hana"), elite("oni"))
    table.declare(ruling(adjust("oni", "wounds", -3)), END, SEAL)
    assert (table.seen().status, table.seen().winner) == ("sealed", "enemy")


def test_a_free_check_holds_play_only_where_a_breath_waits_behind_it():
    table = battle(lord("hana", policy={}), elite("oni"))
    table.declare(CHECK, attack("hana", "oni"), dice=[4, 6])
    assert [prompt.holds for prompt in table.prompts] == [True]


def test_an_answer_can_carry_a_fate_instruction():
    table = battle(lord("hana", policy={"defend": "ask"}), elite("oni", energy=12))
    table.declare(attack("oni", "hana"), dice=[7, 5])
    assert table.answer("parry", fate="auto", dice=[8, 3]).rolls[0].outcome == "success"
