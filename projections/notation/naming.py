"""Finding what a typed name means, among the things that it could mean."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import accumulate

from domain.errors import Malformed, printable
from domain.spelling import folded, key_of, plain, strokes_of
from projections.language.grammar import in_a_row
from projections.language.i18n import _
from projections.language.vocabulary import listed
from projections.notation.tokens import UNSPACED
from projections.notation.vocabulary import ARTICLES

MAX_CHOICES = 12
MAX_PART = 40  # letters. A part of a name begins within so many, and is no longer
MARKED = re.compile(r"(?s).*\[([a-z0-9_+-]+)\]")  # an id in brackets, after a name or alone
# Where a part of a name may begin: at a word, or at any letter of a script that needs no spaces.
PART = re.compile(rf"[{UNSPACED}]|(?<![^\W{UNSPACED}])[^\W\d_]")
WORD_END = re.compile(rf"(?<=[{UNSPACED}])|(?![^\W{UNSPACED}])")
ONE_SOUND = re.compile("[\u3041-\u30ff\uac00-\ud7a3]")


class Fit(IntEnum):
    """The lower, the better."""

    SHOWN = 0  # just as the reader sees it
    NAME = 1  # any of its names, however it is spelt
    ID = 2
    PART = 3  # "red" or "dragon" for the Red Dragon, and 鬼 for 赤鬼
    HINT = 4  # "dra": too little to choose it, but enough to doubt that another is meant


Matches = dict[str, Fit]


class Index:
    """Things by id, each with its names. The first name is the one that is shown."""

    def __init__(self, when_unknown: str, names: Mapping[str, Iterable[str]]) -> None:
        self._when_unknown = when_unknown
        self.names = {id: list(dict.fromkeys(each)) for id, each in names.items()}
        self._whole: dict[str, list[str]] = {}
        for id, each in self.names.items():
            for name in each:
                self._whole.setdefault(key_of(name) or folded(name), []).append(id)

    def meant(self, typed: str, likely: Collection[str], whole: bool = False) -> Matches:
        """All that it may well mean. `likely` settles a tie, and only those are found by a part of their name.

        People see names and not ids, so an id counts only where it is nobody else's name, nor a part of one.
        """
        text = plain(typed).strip()
        if (marked := MARKED.fullmatch(text)) and marked[1] in self.names:
            return {marked[1]: Fit.SHOWN}
        if named := self._named(text):
            named = {id: fit for id, fit in named.items() if id in likely} or named
            best = min(named.values())
            return {id: fit for id, fit in named.items() if fit == best}
        parts = {} if whole else self._with_a_part(key_of(text))
        found = {id: fit for id, fit in parts.items() if id in likely}
        if text in self.names and (text in found or not found or text not in parts):
            rivals = found if text in parts else {id: fit for id, fit in parts.items() if fit == Fit.PART}
            return rivals | {text: Fit.ID}
        if Fit.PART in found.values():
            return found
        if text.lower().startswith(ARTICLES):
            found = self.meant(text.partition(" ")[2], likely, whole)
            return {id: max(fit, Fit.NAME) for id, fit in found.items()}
        return {}

    def has_whole(self, typed: str) -> bool:
        return bool(self.meant(typed, (), whole=True))

    def mistakes(self, id: str) -> bool:
        """Whether this id, if it were typed, could be taken for another's name."""
        return id in self.names and self.meant(id, self.names).keys() != {id}

    def _named(self, text: str) -> Matches:
        ids, text = self._whole.get(key_of(text) or folded(text), ()), folded(text)
        return {id: Fit.SHOWN if folded(self.names[id][0]) == text else Fit.NAME for id in ids}

    def _with_a_part(self, key: str) -> Matches:
        found: Matches = {}
        for n in range(bisect_left(self._parts, (key,)), len(self._parts) if key else 0):
            part, ends, id = self._parts[n]
            if not part.startswith(key):
                break
            if not _cuts_a_number(part, len(key)):
                is_enough = not ends or (len(key) in ends and not ONE_SOUND.fullmatch(key))
                found[id] = min(found.get(id, Fit.HINT), Fit.PART if is_enough else Fit.HINT)
        return found

    @cached_property
    def _parts(self) -> list[tuple[str, tuple[int, ...], str]]:
        return sorted(
            (*part, id) for id, each in self.names.items() for name in each for part in _parts_of(name)
        )

    def choices(self, ids: Collection[str]) -> str:
        chosen = set(ids)
        shown = [self._shown(id) for id in [id for id in self.names if id in chosen][:MAX_CHOICES]]
        return listed([*shown, "…" * (len(ids) > MAX_CHOICES)])

    def _shown(self, id: str) -> str:
        """With its id only where its name would not find it."""
        name = printable(self.names[id][0])
        return name if self.meant(name, self.names).keys() == {id} else f"{name} [{id}]"

    def unknown(self, typed: str, likely: Collection[str]) -> Malformed:
        ids = {
            strokes_of(name): id for id, each in self.names.items() if id in likely for name in (id, *each)
        }
        hints = [_("Choose from: %(choices)s.", choices=self.choices(likely))] if likely else []
        if near := get_close_matches(strokes_of(typed), ids, n=1):
            hints.insert(0, _("Did you mean %(name)s?", name=self._shown(ids[near[0]])))
        return refusal(_(self._when_unknown, typed=printable(typed)), *hints, code="unknown-name")

    def ambiguous(self, typed: str, ids: Collection[str]) -> Malformed:
        return ambiguous(typed, self.choices(ids))


def refusal(*sentences: str, code: str = "malformed") -> Malformed:
    return Malformed("text", in_a_row(sentences), code)


def ambiguous(typed: str, choices: str) -> Malformed:
    why = _("“%(typed)s” could mean: %(choices)s. Say which.", typed=printable(typed), choices=choices)
    return refusal(why, code="ambiguous")


def gist(label: str) -> str:
    """Of an option: "Accept: the battle waits for the duel" is typed as Accept."""
    return printable(re.split("[:：]", label)[0].strip() or label)


@lru_cache(maxsize=1024)
def _parts_of(name: str) -> tuple[tuple[str, tuple[int, ...]], ...]:
    """The name from each later word on, with the lengths at which a word ends. Its own beginning may end anywhere."""
    text = folded(name)[: 2 * MAX_PART]
    lengths = list(accumulate((len(key_of(letter)) for letter in text), initial=0))
    key, ends = key_of(text), {lengths[each.start()] for each in WORD_END.finditer(text)}
    starts = {lengths[each.start()] for each in PART.finditer(text, 0, MAX_PART)} - {0}
    later = ((key[at:], tuple(end - at for end in sorted(ends) if end > at)) for at in starts)
    return (key_of(name), ()), *later


def _cuts_a_number(key: str, at: int) -> bool:
    """Gaki 1 is not the beginning of Gaki 12."""
    return at < len(key) and key[at - 1 : at + 1].isdigit()
