"""Whatever `legal` lists has a text, and that text reads back as that action."""

import os
import random

import pytest

from domain.errors import Malformed
from projections.language.i18n import reading_in
from projections.language.names import names_in
from projections.notation.completing import complete
from projections.notation.explaining import explained
from projections.notation.patterns import keywords
from projections.notation.reading import read_line
from service.languages import LANGUAGES, spoken
from tests.domain.test_random_play import FIELDS, with_random_content
from tests.domain.test_random_readings import with_random_readings
from tests.support.random_play import EVENTS, play_one
from tests.support.table import GM, ONE, battle, elite, lord, squad

SEEDS = int(os.environ.get("NOTATION_SEEDS", 1))
TABLES = {**FIELDS, "random content": with_random_content, "random readings": with_random_readings}
WORDS = sorted(keywords() | {"nearest", "weakest", "me", "yes", "the", "core", "1", "2-1", "oni", "oni-2"})


def check_every_text(table):
    count, name = 0, names_in(table.state)
    for seat in (GM, ONE):
        for legal in table.seen(seat).legal:
            assert read_line(legal.text, table.state, seat) == (legal.action,), legal.text
            assert all(explained([legal.action], table.state, name))
            count += 1
    return count


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("kind", TABLES)
def test_in_random_play(kind, seed):
    table, rng, count = TABLES[kind](seed), random.Random(seed), 0
    for _ in range(20):
        count += check_every_text(table)
        play_one(table, rng, EVENTS)

    assert count > 20


@pytest.mark.parametrize("code", LANGUAGES)
def test_suggestions_are_in_the_readers_language_and_with_names(code):
    """One that does not read back is given with ids instead, which here none needs."""
    lines = set()
    with reading_in(spoken(code)):
        for kind in ("battle", "sparring"):
            table, rng = FIELDS[kind](0), random.Random(0)
            for _ in range(4 * SEEDS):
                legal = table.seen(GM).legal
                some = list({(type(each.action), each.text.count(" ")): each for each in legal}.values())
                lines |= {(each.text, complete("", [each], table.state, GM)[0].text) for each in some}
                play_one(table, rng, EVENTS)

    assert len(lines) > 15
    assert [new for old, new in lines if new == old and (code != "en" or "-" in new)] == []


@pytest.mark.parametrize("seed", range(20 * SEEDS))
def test_where_ids_and_names_are_words_of_the_notation(seed):
    ids = random.Random(seed).sample(
        [each for each in WORDS if each not in ("self", "target", "other", "core")], 4
    )
    table = battle(
        lord(ids[0], name=ids[1], seat=ONE.id, initiative=20, maneuvers=["checking-stance"]),
        elite(ids[1], name=ids[2], zone="ally-front"),
        elite(ids[2], name=f"{ids[1]} {ids[3]}", zone="ally-front"),
        squad(ids[3], name=ids[0], commander=ids[0]),
        seed=1,
    )

    assert check_every_text(table)


def any_word(rng):
    if rng.random() < 0.7:
        return rng.choice([*WORDS, *';,/、。"「」', "hana", "攻撃", "を", "공격", "+3", "9" * 12])
    letters = (rng.randrange(rng.choice((0x80, 0x400, 0xD800, 0x110000))) for _ in range(rng.randrange(9)))
    return "".join(chr(each) for each in letters if not 0xD800 <= each < 0xE000)


def test_any_line_is_read_or_refused():
    table, rng = FIELDS["battle"](1), random.Random(0)
    for _ in range(100 * SEEDS):
        line = " ".join(any_word(rng) for _ in range(rng.randrange(10)))
        try:
            actions = read_line(line, table.state, GM, table.log)
        except Malformed as refusal:
            assert refusal.field.startswith("text"), line
        else:
            assert explained(actions, table.state, names_in(table.state)), line
