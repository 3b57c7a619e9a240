"""Reads one typed value: a text, a number, an id, or several in one text."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from domain.errors import Malformed, Unknown
from domain.messages import Words
from domain.spelling import DASHES, Spelt, id_for, needs_an_id, plain

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
ID = re.compile("[a-z0-9][a-z0-9_-]{0,63}")
DASH = re.compile(f"[{DASHES}]|^ー(?= *[0-9])")
WHOLE = re.compile(r"([+-]?) *([0-9]{1,15})(\.0*)?")
FRACTION = re.compile(r"\+?[0-9]{0,4}(\.[0-9]{1,3}|/[1-9][0-9]{0,3})?")
BETWEEN_DICE = re.compile(r"[\s,;+、・]+")
BETWEEN_ITEMS = re.compile("[、､，；]")  # YAML and JSON part a list only at a plain comma
BETWEEN_WORDS = re.compile("[,;、､，；]")
# These may stand within a name, but a tag is no name. ジャン・ピエール is one word all the same.
BETWEEN_TAGS = re.compile(
    "[,;、､，；/／\u3000]|(?<![ァ-ヺー])[・･]|[・･](?![ァ-ヺー])|(?<=[一-鿿]) (?=[一-鿿])"
)
ZEROS = {"0": "10", "00": "100"}  # as a d10 and percentile dice show their highest face
TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def text(value: Any, where: str) -> str:
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < 2**53:
        return str(value)
    if not isinstance(value, str):
        raise Malformed(where, "must be text.")
    if UNSTORABLE.search(value):
        raise Malformed(where, "holds a NUL or half of a surrogate pair, which cannot be stored.")
    return value


def slug(value: Any, where: str) -> Spelt:
    """Whether it is an id is for `as_id` to say, once names have been looked up."""
    if isinstance(value, Spelt):
        return Spelt(value, value.typed, where)
    if ID.fullmatch(typed := text(value, where)):
        return Spelt(typed, typed, where)
    return Spelt(id_for(typed) if needs_an_id(typed) else "-".join(simple(typed).split()), typed, where)


def as_id(spelt: Spelt) -> str:
    if not ID.fullmatch(spelt):
        raise Malformed(spelt.where, "must be an id of up to 64 ASCII letters, digits, '-' and '_'.")
    return str(spelt)


def is_whole(value: str) -> bool:
    return bool(WHOLE.fullmatch(simple(value)))


def whole(value: Any, where: str) -> int:
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    if isinstance(value, str | float) and (found := WHOLE.fullmatch(simple(str(value)))):
        return int(found[1] + found[2])
    raise Malformed(where, "must be a whole number.")


def ratio(value: Any, where: str) -> str:
    typed = simple(str(value)).replace("\u2044", "/") if isinstance(value, int | float | str) else ""
    typed = re.sub(" */ *", "/", typed)
    # Once it is normalised, 1½ cannot be told from 11/2.
    is_mixed = isinstance(value, str) and re.search(r"\d[¼-¾⅐-⅞]", value)
    if is_mixed or not FRACTION.fullmatch(typed) or not re.match(r"\+?\.?[0-9]", typed):
        raise Malformed(where, "must be a number such as 2, 1.5 or 3/2.")
    return str(Fraction(typed))


def truth(value: Any, where: str) -> bool:
    if not isinstance(value, bool | str) or (found := TRUTH.get(simple(str(value)))) is None:
        raise Malformed(where, "must be true or false.")
    return found


def choice(word: str, choices: Iterable[str], where: str, what: Words) -> str:
    known = list(choices)
    if word in known:
        return word
    folded = fold(word)
    for each in known:
        if fold(each) == folded:
            return each
    raise Unknown(where, what, word.lower(), known)


def words(value: Any, are_tags: bool) -> Any:
    """A list of ids, numbers or fixed words, in which one text may hold several: `火、呪文`."""
    is_alone = not isinstance(value, list | tuple)
    between = BETWEEN_TAGS if are_tags else BETWEEN_WORDS if is_alone else BETWEEN_ITEMS

    def parts(item: Any) -> list[Any]:
        if not isinstance(item, str) or not between.search(item):
            return [item]
        return [each.strip() for each in between.split(item.strip().strip("［］")) if each.strip()]

    return [part for item in ([value] if is_alone else value) for part in parts(item)]


def dice(value: Any) -> Any:
    """Text is read as people type it, `６、５` or `0 7`. A program's number stays as it is, so its 0 is refused."""
    if isinstance(value, str):
        return [ZEROS.get(face, face) for face in BETWEEN_DICE.split(plain(value)) if face]
    if isinstance(value, list | tuple):
        return [face for each in value for face in (dice(each) if isinstance(each, str) else [each])]
    return value


def simple(typed: str) -> str:
    """Without the full-width letters and the dashes that keyboards and editors give."""
    return DASH.sub("-", plain(typed[:200]).strip()).lower()


def fold(word: str) -> str:
    return _folded(word[:200])


@lru_cache(maxsize=1024)
def _folded(word: str) -> str:
    return re.sub(r"[\s_-]+", "", simple(word))
