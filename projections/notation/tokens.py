"""A line as tokens, with the places where one step may end and the next begin."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from domain.spelling import DASHES, MINUS, key_of, plain
from projections.notation.vocabulary import JOINERS, OPENERS, VERB_ENDINGS, WORDS

# Kana, Han and Hangul: a word may end after any letter, so each is a token.
UNSPACED = "\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff"
LETTER = rf"[^\W{UNSPACED}]"
# A letter with whatever normalising would join to it.
CLUSTER = re.compile("(?s).[\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f]*")
ATTRIBUTES = "|".join(WORDS["attribute"])
TOKEN = re.compile(
    rf"""(?P<quoted>["“][^"“”]*["”] | 「[^「」]*」 | 『[^『』]*』) | (?P<id>\[[a-z0-9_-]+\])
    | (?P<breath>[/|]) | (?P<step>[;。\n\r])
    | (?P<maybe>[,、.:!?→] | -> | {"|".join(map(re.escape, VERB_ENDINGS))})
    | (?P<signed>(?:[+\-{DASHES}] | (?<![ぁ-ヺ])ー)[^\S\n\r]*[0-9]+(?!{LETTER}))
    | [0-9]+\.[0-9]+ | [<>]= | (?i:{ATTRIBUTES})(?=[{MINUS}]\s*[0-9])
    | {LETTER}(?:{LETTER} | ['’] | [\-{DASHES}](?!>|\s+[0-9]))* | \S""",
    re.VERBOSE,
)
DASH = re.compile(f"[{DASHES}]")
LAST_STOP = re.compile("[;；\n\r]")  # nothing else ends a reason


class Gap(IntEnum):
    """What stands before a token."""

    NONE = 0
    SPACE = 1
    MAYBE = 2  # a comma or "and", which may also be part of a name
    STEP = 3
    BREATH = 4


class Token(NamedTuple):
    word: str  # plain and in lower case; empty if it is quoted, since that is never a keyword
    typed: str
    gap: Gap
    before: str  # what was passed over since the last token
    after: str  # and until the next


def tokens_of(line: str) -> list[Token]:
    words: list[tuple[str, int, int, Gap]] = []
    gap = Gap.NONE
    for word, start, end, mark in _pieces(line):
        if mark is not None:
            gap = max(gap, mark)
            continue
        is_opener = word in OPENERS or bool(words and words[-1][0] + word in OPENERS)
        words.append((word, start, end, max(gap, Gap.NONE if word else Gap.SPACE)))
        gap = Gap.MAYBE if is_opener else Gap.NONE if word else Gap.SPACE
    ends, starts = [0, *(each[2] for each in words)], [*(each[1] for each in words), len(line)]
    return [
        Token(word, line[start:end], gap, line[ends[n] : start], line[end : starts[n + 1]])
        for n, (word, start, end, gap) in enumerate(words)
    ]


def _pieces(line: str) -> Iterator[tuple[str, int, int, Gap | None]]:
    """Each word or mark, with its place in the line as it was typed."""
    clusters = [(plain(each[0]), each.span()) for each in CLUSTER.finditer(line)]
    spans = [span for letters, span in clusters for _ in letters]
    last = 0
    for found in TOKEN.finditer("".join(letters for letters, _ in clusters)):
        start, end, kind = spans[found.start()][0], spans[found.end() - 1][1], found.lastgroup
        if found.start() > last:
            yield "", start, start, Gap.SPACE
        last, word = found.end(), DASH.sub("-", found[0].casefold())
        if kind in ("quoted", "id"):
            yield "", start, end, None
        elif kind == "signed":
            yield ("+" if word[0] == "+" else "-") + word[1:].strip(), start, end, None
        elif kind or word in JOINERS:
            yield "", start, end, Gap[(kind or "maybe").upper()]
        else:
            yield word, start, end, None if key_of(word) else Gap.SPACE


def as_one(tokens: Sequence[Token]) -> Token:
    typed = tokens[0].typed + "".join(each.before + each.typed for each in tokens[1:])
    return tokens[0]._replace(word="…", typed=typed, after=tokens[-1].after)


def text_of(tokens: Sequence[Token]) -> str:
    """As it was typed, but without quotes round the whole."""
    first = tokens[0]
    if len(tokens) == 1 and not first.word and plain(first.typed[0]) != "[":
        return first.typed[1:-1]
    text = as_one(tokens).typed
    closing = re.match(r"[)）\]］】]*", tokens[-1].after)
    return text + (closing[0] if closing and re.search(r"[(（\[［【]", text) else "")


def prose_of(tokens: Sequence[Token]) -> str:
    """For people's own words, with the marks that cling to either end."""
    if len(tokens) == 1 and not tokens[0].word:
        return text_of(tokens)
    opening = re.split(r"[\s,、，:：]", tokens[0].before)[-1]
    return (opening + as_one(tokens).typed + LAST_STOP.split(tokens[-1].after)[0]).rstrip()
