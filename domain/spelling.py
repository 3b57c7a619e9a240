"""How people spell: which differences between two names count, and the id that a name gives.

A name in any script serves as an id. It is stored as Punycode, so that ids stay ASCII and can be read back.
"""

import re
from functools import lru_cache
from hashlib import sha256
from unicodedata import category, normalize

PREFIX = "xn--"
LONGEST = 56  # leaves room in an id for a copy's number
# Punycode ends in a letter, so a number after it is a copy's.
ENCODED = re.compile(PREFIX + r"([a-z0-9-]{0,60}[a-z])(?![a-z0-9])")
DASHES = (
    "\u2010-\u2015\u2212\u2500\u2796"  # what keyboards and editors put for a minus, once NFKC has been at it
)
# For a class in a pattern. A Japanese keyboard's minus key gives the mark of a long vowel.
MINUS = f"\\-{DASHES}ー"
# Accents go, and hiragana becomes katakana.
ALIKE = dict.fromkeys(range(0x300, 0x370)) | {each: each + 0x60 for each in range(0x3041, 0x3097)}


def plain(text: str) -> str:
    """Without full-width forms and invisible characters."""
    if text.isascii():
        return text
    return "".join(each for each in normalize("NFKC", text) if category(each) != "Cf")


def folded(text: str) -> str:
    return plain(text).casefold().strip()


@lru_cache(maxsize=8192)
def key_of(name: str) -> str:
    """What is compared of a name: not its case, width, accents, kind of kana, spaces or punctuation."""
    letters = normalize("NFC", normalize("NFD", folded(name)).translate(ALIKE))
    return "".join(each for each in letters if category(each)[0] not in "PZC")


def strokes_of(name: str) -> str:
    """For telling how near two names are: a Hangul syllable counts as its letters, and ガ as カ and its mark."""
    return normalize("NFD", key_of(name[:64]))


def needs_an_id(text: object) -> bool:
    return isinstance(text, str) and any(
        each.isalpha() and not each.isascii() for each in normalize("NFKC", text[:200])
    )


def id_for(name: str) -> str:
    """The same whatever the case, width or punctuation. 河童 2 gives the id of the second copy of 河童."""
    words = re.findall(r"[^\W_]+", normalize("NFKC", name[:200]).lower())
    number = f"-{words.pop()}" if len(words) > 1 and re.fullmatch("[0-9]{1,6}", words[-1]) else ""
    stem = "-".join(words)
    if stem.isascii():
        return stem[:LONGEST] + number
    if len(id := PREFIX + stem.encode("punycode").decode()) > LONGEST:
        id = f"name-{sha256(stem.encode()).hexdigest()[:16]}"
    return id + number


def spelled_out(text: str) -> str:
    """With each id of `id_for` as the name that it was made from."""

    def name(found: re.Match[str]) -> str:
        try:
            decoded = found[1].encode().decode("punycode")
        except UnicodeError:
            return found[0]
        is_ours = decoded.isprintable() and id_for(decoded) == found[0]
        return decoded.replace("-", " ") if is_ours else found[0]

    return ENCODED.sub(name, text) if PREFIX in text else text


class Spelt(str):
    """An id while a document is being read. It knows how it was typed, since that may have been a name."""

    typed: str
    where: str

    def __new__(cls, id: str, typed: str, where: str = "") -> "Spelt":
        spelt = super().__new__(cls, id)
        spelt.typed, spelt.where = typed, where
        return spelt
