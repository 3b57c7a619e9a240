"""What is typed is read as what the reader sees and means, or is asked about."""

import pytest

from projections.language.i18n import reading_in
from projections.notation.reading import read_line
from service.languages import spoken
from tests.projections.notation.test_lines import ford, reads, refusal
from tests.projections.notation.test_reading_back import check_every_text
from tests.support.table import GM, ONE, act, attack, battle, elite, end_breath, lord, move


def facing(names, **more):
    foes = (elite(id, name=name, zone="ally-front", initiative=1) for id, name in names.items())
    return battle(lord("hana", seat=ONE.id, initiative=20), *foes, seed=1, **more)


@pytest.mark.parametrize(
    ("names", "line", "meant"),
    [
        ({"bandit": "Chief", "b": "Bandit"}, "attack Bandit", "b"),
        ({"bandit": "Chief", "b": "Bandit"}, "attack bandit", "b"),
        ({"bandit": "Chief", "b": "Bandit"}, "attack [bandit]", "bandit"),
        ({"bandit": "Chief", "b": "Bandit Archer"}, "attack Bandit", "b"),
        ({"bandit": "Chief", "b": "Bandit"}, "attack ban", "b"),
        ({"bandit": "Chief"}, "attack bandit", "bandit"),
        ({"gaki-1": "Gaki 2", "gaki-2": "Gaki 1"}, "attack gaki-1", "gaki-2"),
        ({"a": "Bandit", "b": "Bandit"}, "attack Bandit", "a"),
        ({"a": "Bandit", "b": "Bandit", "c": "Bandit 2"}, "attack Bandit (2)", "b"),
        ({"a": "Bandit", "b": "Bandit", "c": "Bandit 2"}, "attack Bandit 2", "c"),
        ({"a": "赤鬼", "b": "河童"}, "鬼を攻撃", "a"),
        ({"a": "赤鬼", "b": "鬼"}, "鬼を攻撃", "b"),
        ({"a": "カッパ"}, "かっぱを攻撃", "a"),
        ({"a": "がしゃどくろ"}, "ｶﾞｼｬﾄﾞｸﾛを攻撃", "a"),
        ({"a": "カッパ", "b": "かっぱ"}, "かっぱを攻撃", "b"),
        ({"a": "オーガー1", "b": "オーガー2"}, "オーガー２を攻撃", "b"),
        ({"a": "불도깨비"}, "도깨비를 공격", "a"),
        ({"a": "Ryūjin"}, "attack ryujin", "a"),
        ({"a": "Half-Oni"}, "attack oni", "a"),
        ({"a": "Guard [a]", "b": "Guard - 2"}, "attack Guard – 2", "b"),
    ],
)
def test_a_name_means_what_the_reader_sees(names, line, meant):
    table = facing(names)

    reads(table, line, attack("hana", meant))
    assert check_every_text(table)


@pytest.mark.parametrize(
    ("names", "line", "said"),
    [
        ({"a": "赤鬼", "b": "鬼火"}, "鬼を攻撃", "could mean: 赤鬼, 鬼火"),
        ({"a": "불곰", "b": "곰탱이"}, "곰을 공격", "could mean: 불곰, 곰탱이"),
        ({"oni": "Red Oni", "b": "Blue Oni"}, "attack oni", "could mean: Red Oni, Blue Oni"),
        ({"a": "Red Oni 1", "b": "Oni Chief"}, "attack oni", "could mean: Red Oni 1, Oni Chief"),
        ({"a": "Red Dragon", "b": "Drake"}, "attack dra", "could mean: Red Dragon, Drake"),
        ({"bandit": "Chief", "b": "Bandit Archer"}, "attack bandit", "could mean: Chief, Bandit Archer"),
        ({"bandit": "Chief"}, "attack Bandit", "Did you mean Chief?"),
        ({"a": "カッパ", "b": "鬼"}, "かっばを攻撃", "Did you mean カッパ?"),
        ({"a": "갓파", "b": "곰"}, "갑파를 공격", "Did you mean 갓파?"),
    ],
)
def test_a_doubtful_name_is_asked_about(names, line, said):
    table = facing(names)

    assert said in refusal(table, line)
    assert check_every_text(table)


def test_the_fallen_do_not_hand_their_name_to_an_id():
    table = facing({"bandit": "Chief", "b": "Bandit 1"})
    table.rule({"type": "status", "target": "b", "status": "dead"})

    assert "could mean" in refusal(table, "attack bandit")


def test_zones_and_abilities_go_by_their_names_too():
    zones = [{"id": "core", "name": "Shrine"}, {"id": "flank", "name": "Core"}]
    techniques = {"cut": {"name": "Mist"}, "cut-2": {"name": "Cut"}}
    table = battle(
        lord("hana", seat=ONE.id, initiative=20, techniques=list(techniques)),
        elite("oni", zone="ally-front", initiative=1),
        map={"zones": zones},
        house_rules={"techniques": techniques},
    )

    reads(
        table,
        "move core; attack oni with cut",
        move("hana", "flank"),
        attack("hana", "oni", technique="cut-2"),
    )
    assert check_every_text(table)


def test_a_name_in_any_language_and_an_option_in_english_are_read():
    table = battle(
        lord("hana", seat=ONE.id, initiative=20),
        elite("e", name="鬼", names={"en": "Ogre", "ko": "도깨비"}, zone="ally-front", initiative=1),
    )
    reads(table, "도깨비를 공격", attack("hana", "e"))
    table.declare(act("challenge", "hana", target="e"), seat=ONE)
    with reading_in(spoken("ja")):
        assert read_line("Accept", table.state, GM)[0].option == "accept"


@pytest.mark.parametrize(
    ("line", "modifier"),
    [
        *((f"check wisdom {sign}2 vs 12", -2) for sign in ("- ", "–", "— ", "−", "‐", "－", "‑", "―", "ー")),
        ("check wisdom-2 vs 12", -2),
        ("check wisdom+2 vs 12", 2),
        ("check wisdom + 2 vs 12", 2),
        ("check wisdom vs 12 (–2)", -2),
        ("check wisdom - vs 12", 0),
        ("智判定 ‐２ 12", -2),
        ("智判定ー２　目標値１２", -2),
        ("智判定 ＋ ２ 12", 2),
        ("지 판정 – 2 목표 12", -2),
    ],
)
def test_a_sign_is_kept_however_it_is_typed(line, modifier):
    reads(ford(), line, act("check", "hana", attribute="wisdom", modifier=modifier, target_number=12))


@pytest.mark.parametrize("line", ["check wisdom - 2", "check wisdom –2", "智判定 ‐２"])
def test_a_modifier_is_never_the_number_to_reach(line):
    reads(ford(), line, act("check", "hana", attribute="wisdom", modifier=-2))


@pytest.mark.parametrize(
    "line", ["undo to –1", "plan flee if wounds <= – 1", "check wisdom vs 12–2", "取消" + "振り直し" * 499]
)
def test_a_sign_or_a_word_where_none_belongs_is_refused(line):
    assert refusal(ford(), line)


@pytest.mark.parametrize(
    ("line", "label", "more"),
    [
        ("check wisdom vs 12 for finding a secret", "finding a secret", {}),
        ("check wisdom for finding a secret vs 12", "finding a secret", {}),
        ("check wisdom vs 12 for room 3", "room 3", {}),
        ("check wisdom vs 12 for the fight against oni", "the fight against oni", {}),
        ("check wisdom vs 12 for Ｘ’s trap (again)", "Ｘ’s trap (again)", {}),
        ("check wisdom for the trap vs 12 secretly", "the trap", {"secret": True}),
        ('check wisdom vs 12 for "the trap" secretly', "the trap", {"secret": True}),
        ('check wisdom vs 12 for "keeping it secret"', "keeping it secret", {}),
    ],
)
def test_a_label_keeps_its_words(line, label, more):
    reads(ford(), line, act("check", "hana", attribute="wisdom", target_number=12, label=label, **more))


@pytest.mark.parametrize(
    "label", ["keeping it secret", "posing as master", "the sword +1", "a place to hide and flee"]
)
def test_a_label_that_may_end_sooner_needs_quotes(label):
    assert "in quotes" in refusal(ford(), f"check wisdom vs 12 for {label}")


@pytest.mark.parametrize(
    "reason",
    [
        'the "Stance" was not counted, was it?',
        "a, b, c, d, e, f, end",
        "(I think) 1/2 of ２ – 1 is wrong. Pass!",
        "構えが抜けています。終了する",
        "長" * 500,
    ],
)
def test_a_reason_stays_as_it_was_typed(reason):
    dispute = {"type": "dispute", "roll": "2.1", "reason": reason}

    reads(ford(), f"dispute 2.1 {reason}", dispute)
    reads(ford(), f"異議 2.1 {reason}; end", dispute, end_breath("hana"))
    reads(ford(), f"undo to 1 because {reason}", {"type": "rollback", "to": 1, "reason": reason})
