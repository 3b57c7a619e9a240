"""Korean particles, which follow the last sound of the word before them. A catalogue writes both: `%(name)s이(가)`."""

import re
from collections.abc import Mapping
from unicodedata import normalize

# After a consonant, and after a vowel.
PARTICLES = {
    "이(가)": ("이", "가"), "은(는)": ("은", "는"), "을(를)": ("을", "를"), "과(와)": ("과", "와"),
    "(으)로": ("으로", "로"), "(이)": ("이", ""),
}  # fmt: skip
PLACE = re.compile(r"(%\((\w+)\)[sd](?:</\w+>|['’”」])*)(" + "|".join(map(re.escape, PARTICLES)) + ")")
DIGITS = "영일이삼사오육칠팔구"
ASIDE = re.compile(r"(?<=\S)\s?\([^()]*[^\d()]\)$")  # is not read out, but a namesake's number is
LETTERS = re.compile(r"(?<![A-Za-z])([A-Z]{1,3}|[a-z])\W*$")  # are read by their names: R is 알
RIEUL = 8  # among the finals of a Hangul syllable. After it, 으로 is 로


def with_particles(template: str, values: Mapping[str, object]) -> str:
    """Where a name's reading cannot be known, as with Han characters, both forms stay."""

    def chosen(found: re.Match[str]) -> str:
        place, name, both = found.groups()
        if (final := _final_of(str(values.get(name, "")))) is None:
            return found[0]
        return place + PARTICLES[both][not final or (final == RIEUL and both == "(으)로")]

    return PLACE.sub(chosen, template) if "(" in template else template


def _final_of(name: str) -> int | None:
    """0 for a vowel."""
    text = ASIDE.sub("", re.sub(r"<[^<>]*>|&#?\w+;", "", normalize("NFKC", name[-200:])))
    word = re.sub(r"[\W_]", "", text).lower()
    last = word[-1:]
    if LETTERS.search(text):
        return RIEUL if last in "lr" else int(last in "mn")
    if last.isascii() and last.isdigit():
        last = DIGITS[int(last)]
    if "가" <= last <= "힣":
        return (ord(last) - ord("가")) % 28
    if "ぁ" <= last <= "ー":
        return int(last in "んンっッ")
    if "a" <= last <= "z":
        return RIEUL if word.endswith(("l", "le")) else int(word.endswith(("m", "n", "ng", "ck")))
    return None
