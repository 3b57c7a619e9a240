import pytest
from msgspec import to_builtins

from domain.actions import Declaration
from domain.errors import Malformed
from domain.reading import read
from projections.language.names import names_in
from projections.notation.completing import complete
from projections.notation.explaining import explained
from projections.notation.reading import read_line
from tests.support.table import (
    GM,
    ONE,
    TWO,
    act,
    attack,
    battle,
    duel,
    elite,
    end_breath,
    lord,
    move,
    order,
    pass_,
    squad,
)  # fmt: skip

WADE_IN = [move("hana", "enemy-front"), attack("hana", "oni"), end_breath("hana")]


def ford(hana="Hana", oni="Red Oni", **more):
    return battle(
        lord(
            "hana",
            name=hana,
            seat=ONE.id,
            initiative=20,
            maneuvers=["checking-stance", "energy-transfer"],
            **more,
        ),
        lord("goro", seat=TWO.id, initiative=15),
        elite("oni", name=oni, initiative=5),
        elite("gaki-1", name="Gaki 1", initiative=2),
        elite("gaki-12", name="Gaki 12", initiative=1, zone="enemy-rear"),
        squad("spears", commander="hana"),
        seed=1,
    )


def reads(table, line, *actions, seat=ONE):
    assert read_line(line, table.state, seat, table.log) == read({"actions": actions}, Declaration).actions


def refusal(table, line, seat=ONE):
    with pytest.raises(Malformed) as raised:
        read_line(line, table.state, seat, table.log)
    return raised.value.detail


def say(table, line, seat=ONE):
    return table.declare(*to_builtins(read_line(line, table.state, seat, table.log)), seat=seat)


@pytest.mark.parametrize(
    "line",
    [
        "move enemy front; attack oni; end",
        "Hana moves to the Enemy Front, attacks the Red Oni and ends the breath",
        "MOVE enemy-f; attack RED; end;",
        "ｍｏｖｅ　ｅｎｅｍｙ　ｆｒｏｎｔ；ａｔｔａｃｋ　ｏｎｉ；ｅｎｄ",
        "move enemy front、attack oni。end。",
        "move enemy front\r\nattack “Red Oni”\r\nend",
        "敵前衛へ移動、oniを攻撃、終了",
        "적 전열로 이동하고 oni를 공격, 종료",
    ],
)
def test_a_breath_as_people_type_it(line):
    reads(ford(), line, *WADE_IN)


@pytest.mark.parametrize(
    ("hana", "oni", "line"),
    [
        ("花子", "赤鬼", "花子は敵前衛へ移動して、赤鬼を攻撃する。終了"),
        ("ハナ", "ガシャドクロ", "ﾊﾅ move enemy front; attack ｶﾞｼｬ; end"),
        ("하나", "붉은 도깨비", "하나는 적 전열로 이동, 붉은 도깨비를 공격, 끝"),
        ("Hana", "Fire and Ice, the Twins", "move enemy front and attack Fire and Ice, the Twins and end"),
    ],
)
def test_names_in_any_script(hana, oni, line):
    reads(ford(hana, oni), line, *WADE_IN)


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("attack gaki 1", attack("hana", "gaki-1")),
        ("attack oni or gaki 12 overload", attack("hana", "oni", fallback=["gaki-12"], overload=True)),
        ("spears advance core", order("hana", "spears", "advance", to="core")),
        ("hold", order("hana", "spears", "hold")),
        ("stance checking", act("stance", "hana", maneuver="checking-stance")),
        ("use energy on goro", act("use", "hana", maneuver="energy-transfer", target="goro")),
        ("flee", act("flee", "hana")),
        ("conduct wary", act("conduct", "hana", conduct="wary")),
        ("check wisdom +1 vs 12", act("check", "hana", attribute="wisdom", modifier=1, target_number=12)),
        ("智判定 12", act("check", "hana", attribute="wisdom", target_number=12)),
        ("dispute 2.1 too lucky, I say", {"type": "dispute", "roll": "2.1", "reason": "too lucky, I say"}),
    ],
)
def test_one_step(line, action):
    reads(ford(), line, action)


def test_a_duel_needs_no_target():
    table = duel(lord("hana", seat=ONE.id), lord("rival"), seed=1)

    reads(table, "step in; 面", act("half_step", "hana", direction="in"), attack("hana", "rival", aim="men"))
    for line in ("rivalを攻撃", "rival을 공격"):
        reads(table, line, attack("hana", "rival"))
    assert "not zones" in refusal(table, "move core")


def test_a_ranked_target_in_a_breath_is_found_at_once():
    table = ford()

    [_, blow] = read_line("move enemy rear; attack nearest", table.state, ONE)

    assert blow.target == "gaki-12"


def test_a_plan_keeps_its_words_until_it_is_played():
    table = ford()
    line = "plan: flee if wounds <= 1; move nearest; attack weakest / pass; then wary; stop if wounded; fate auto"

    first = [
        act("flee", "hana", when={"wounds_at_most": 1}),
        move("hana", "nearest"),
        attack("hana", "weakest"),
    ]
    terms = {"then": "wary", "alarms": ["wounded"], "fate": "auto"}
    reads(table, line, act("plan", "hana", breaths=[first, [pass_("hana")]], **terms))
    told = explained(read_line(line, table.state, ONE), table.state, names_in(table.state))
    assert "the weakest foe" in told[3] and "a wary conduct" in told[5]


def test_a_plan_out_of_turn_is_for_the_seats_own_unit_and_can_be_withdrawn():
    table = ford()
    assert "no plan" in refusal(table, "withdraw plan", TWO)

    say(table, "plan attack oni; repeat", TWO)

    for line in ("withdraw plan", "plan withdraw", "計画を撤回"):
        reads(table, line, act("plan", "goro", breaths=[]), seat=TWO)
    assert "belongs to a plan" in refusal(table, "withdraw", TWO)


def test_an_answer_by_its_option_or_by_yes_and_no():
    table = ford()
    table.rule({"type": "place", "target": "oni", "zone": "ally-front"})
    say(table, "challenge oni")
    [prompt] = table.prompts

    for line, option in {
        "accept": "accept",
        "yes": "accept",
        "いいえ": "decline",
        "answer decl": "decline",
    }.items():
        reads(table, line, {"type": "answer", "prompt": prompt.id, "option": option}, seat=GM)
    assert "Accept, Decline" in refusal(table, "perhaps", GM)
    assert "No prompt is waiting" in refusal(table, "answer accept", TWO)


def test_undo_goes_back_one_move_of_ones_own_each_time():
    table = ford()
    say(table, "reserve")
    say(table, "stance checking")

    say(table, "undo")
    say(table, "undo")

    assert table.state.field == table.log.state_at(1).field
    assert "no recent move" in refusal(table, "undo")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("attack gaki", "could mean: Gaki 1, Gaki 12"),
        ("attack", "Say whom: Red Oni, Gaki 1, Gaki 12"),
        ("attack onni", "Did you mean Red Oni?"),
        ("atack oni", "Did you mean `attack`?"),
        ("move enemy", "could mean: Enemy Front, Enemy Rear"),
        ("oniにfireを使用", "There is no ability “fire”."),
        ("move moon", "There is no zone “moon”."),
        ("attack oni if wounded", "Begin the line with `plan`"),
        ("end; plan attack oni", "A plan stands alone"),
        ("plan", "The plan has no steps"),
        ("計画を撤回", "Your seat has no plan"),
        ("yes", "No prompt is waiting"),
        (" ;、 ", "holds no action"),
        ("end;" * 51, "at most 50 steps"),
        ("check wisdom vs 999999999", "text.target_number"),
    ],
)
def test_what_is_unclear_is_refused_with_the_choices(line, said):
    assert said in refusal(ford(), line)


def test_a_half_typed_line_is_completed():
    table = ford()

    [first, *_] = complete("reserve; mo enemy f", table.seen(ONE).legal, table.state, ONE)

    assert first.text == "reserve; move Enemy Front"
