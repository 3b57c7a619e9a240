"""Two players and a GM fight a battle and a duel. Once an encounter is set up, they use nothing but Discord."""

from tests.faults.aftermath import verified
from tests.service.discord.game import text_of
from tests.support.table import elite, lord


def test_a_battle_and_a_duel_with_a_dispute_and_an_undo(game):
    gm, one, two = game.gm, game.one, game.two
    hana = lord("hana", name="花子", finesse=3, fate=1, seat=one.seat.id, policy={"fate": "ask"})
    ren = lord("ren", name="렌", finesse=2, seat=two.seat.id)
    battle = game.bind(
        hana, ren, elite("oni", name="赤鬼", wounds=2, energy=12), name="川の戦い", ending="decided"
    )

    def called(person):
        *_, message = game.news()
        assert message.pinged == [person.id], message.text
        return message

    # Hana breaks through with the help of Fate, and wounds the oni.
    assert one.press(called(one), "Take the turn").options
    one("do", actions="敵前衛へ移動、赤鬼を攻撃、終了", dice="2 8 9 4", post="参る！")
    asked = called(one)
    one.press(asked, next(iter(asked.buttons)))

    # Ren goes the wrong way and takes it back, and then disputes her blow.
    panel = two.press(called(two), "Take the turn")
    two.press(two.choose(panel, "Move to Ally Rear"), "Send, and go on")
    two("undo")
    two("do", actions="적 전열로 이동, 종료", dice="9 8")
    [blow, *_] = two.suggestions("dispute", roll="Strike")
    two("dispute", roll=blow["value"], reason="Was the Defense right?")
    assert "disputes roll" in called(gm).text
    roll = gm.suggestions("settle", roll="")[0]["value"]
    [only_true] = gm.suggestions("settle", {"roll": roll}, resolution="")
    assert "is still live" in gm("settle", roll=roll, resolution="rolled-back", reason="It was.").text
    gm("settle", roll=roll, resolution=only_true["name"], reason="It was.")
    assert "The GM: It was." in one("roll", roll=blow["value"]).text

    # The oni misses. Ren asks to take his breath back, is refused, and leaves the rest to a plan.
    gm("do", actions="attack 렌; end", dice="1 2")
    game.news()
    two("undo", reason="I meant to wait")
    gm.press(called(gm), "Deny: play stands")
    gm("do", actions="pass")
    two("plan", steps="pass")
    one("do", actions="attack 赤", dice="9 8")
    assert "The battle is over: the ally side won" in two("field").text
    game.news()
    for told in (
        "参る！",
        "Two undoes all play",
        "Was the Defense right?",
        "The GM denies",
        "the ally side wins",
    ):
        assert text_of(game.thread).count(told) == 1

    duelists = [
        sheet | {"zone": None, "side": None, "attributes": {}, "policy": {"fate": "never", "defend": "never"}}
        for sheet in (hana, ren)
    ]
    duel = game.bind(*duelists, kind="duel", mode="sparring", name="Dawn")
    assert [each.pinged for each in game.news()] == [[one.id], [two.id]]
    two("do", actions="step in", dice="9 8 1 2")
    two("do", actions="머리; 종료", dice="1 3")
    panel = one.press(called(one), "Take the turn")
    one.press(one.choose(panel, "Reserve Parry"), "Send, and go on")
    one("do", actions="面", dice="9 9")

    assert "The duel is over: 花子 won" in gm("field").text
    assert "ippon" in text_of(game.news()).lower()
    assert all(
        roll["source"] == "manual"
        for log in (battle, duel)
        for entry in gm.seat.history(log)
        for roll in entry["rolls"]
    )
    for log in (battle, duel):
        verified(gm.seat, log)
