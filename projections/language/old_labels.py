"""Editions 1 and 2 store a message as its English. This alone reads English, to find its key and values."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import get_args

from domain.aggregates.marks import Mark
from domain.aggregates.rolls import Check, Modifier
from domain.messages import N_, Kind, Message, Part, Words, name_of_a, term
from domain.referee.sheets.domination import Contribution
from domain.words import Attribute
from projections.language.i18n import CONTEXT, ENGLISH, Language, language

PLACE = re.compile(r"%\((\w+)\)[sd]")
PATH = re.compile(r"[\w-]+([.\[]|$| \(for )")  # how a field at fault begins
MASKS = 0xF0000  # a private plane, whose letters stand in for names while a sentence is matched
# What released logs hold, and the referee no longer says.
REWORDED = (
    N_("%(name)s has no %(word)s technique '%(id)s', only: %(list)s."),
    N_(
        "%(name)s has spent %(spent)s of a Breath Limit of %(most)s, and %(label)s costs %(cost)s."
        " End the breath, or add overload: true."
    ),
    N_("%(name)s has %(energy)s Energy; an %(label)s costs %(cost)s."),
    N_("An Overall Command needs two squads of %(name)s's that can carry it out.%(reasons)s"),
)
# All that they label without naming a rule, besides attributes. Any other such label was typed at the table.
OF_MARKS = ("Ruling", "Carried over", "Initiative", "Footwork", "Infiltrating")
OF_MODIFIERS = (
    *OF_MARKS, "Armor", "Other bonuses", "Pierce all", "Pierce %(size)d", "Direct all", "Direct %(size)d",
    "As declared", "Past the Breath Limit", "Their %(word)s", "The attack's total", "The rival's total",
    "One over the rival's total", "Fear value",
)  # fmt: skip
ATTRIBUTES = [each.title() for each in get_args(Attribute)]


def words_of(part: Mark | Modifier | Check | Contribution) -> Words:
    """Its rule tells whose words its label is."""
    label = (part.words if isinstance(part, Modifier) else None) or part.label
    if isinstance(label, Message):
        return label
    if part.rule and part.rule.startswith("cues"):
        return name_of_a("cue", label)
    if part.rule or (isinstance(part, Check) and part.purpose not in ("check", "opposed")):
        return as_message(label)
    if (
        isinstance(part, Check) and label in language().table.skills
    ):  # of a free check that was given no label
        return name_of_a("content", label)
    if isinstance(part, Modifier) and label in ATTRIBUTES:
        return term(label)
    for key, found in _matches(OF_MODIFIERS if isinstance(part, Modifier) else OF_MARKS, label):
        if (word := found.get("word")) is None or word in ATTRIBUTES:
            return Message(key, {"word": term(word)} if word else {**found})
    return name_of_a("own", label)


def as_message(label: Words, otherwise: Kind = "content") -> Words:
    """A text that is none of the referee's sentences is a name of the kind `otherwise`."""
    if isinstance(label, Message) or not label or language() is ENGLISH:
        return label
    return _found(language(), label, otherwise)


@lru_cache(maxsize=4096)
def _found(reader: Language, text: str, otherwise: Kind) -> Words:
    # "He who has No Name" would pass for a part of the sentence.
    names = sorted(
        (name for _kind, name in reader.table.own if " " in name and name in text), key=len, reverse=True
    )
    masks = {MASKS + n: name for n, name in enumerate(names)}
    for mask, name in masks.items():
        text = text.replace(name, chr(mask))
    return _Reader(reader, masks).message(text, otherwise, depth=5)


class _Reader:
    def __init__(self, reader: Language, masks: dict[int, str]) -> None:
        self._reader, self._masks = reader, masks

    def message(self, text: str, otherwise: Kind, depth: int) -> Message:
        typed = text.translate(self._masks)
        for kind in (otherwise, "cue"):
            if (kind, typed) in self._reader.table.own:
                return Message(typed, kind=kind)
        if not self._reader.name_for(otherwise, text) and depth:
            for key, found in _matches(self._reader.stored, text):
                values = {name: self._value(name, each, depth - 1) for name, each in found.items()}
                if None not in values.values():
                    return Message(key, {name: each for name, each in values.items() if each is not None})
            if text.istitle() and self._reader.word_for(text):  # as a check's Courage is labelled
                return term(text)
        return Message(typed, kind=otherwise)

    def _value(self, place: str, text: str, depth: int) -> Part | None:
        """The name of its place says what it is. None if `text` is no such thing."""
        if place.startswith("word") or text == "none":
            return term(text) if self._reader.word_for(text) else None
        if place == "field":
            return text if PATH.match(text) else None
        if place.startswith(("what", "why", "label", "sentence", "another")) or text == "the GM":
            return self.message(text, "content", depth)
        if place == "list":
            return tuple(self._item(each, depth) for each in text.split(", "))
        if place == "reasons":
            return self._sentences(text.strip(), depth)
        text = text.translate(self._masks)
        return text if place.startswith(("id", "typed")) else self._name(text)

    def _name(self, text: str) -> Message:
        kinds: tuple[Kind, ...] = ("unit", "zone", "content", "tally", "cue")
        own = (kind for kind in kinds if (kind, text) in self._reader.table.own)
        known = (kind for kind in kinds if self._reader.name_for(kind, text))
        return Message(text, kind=next(chain(own, known), "own"))

    def _item(self, text: str, depth: int) -> Message:
        """A name, a label or an id."""
        for name in (text.translate(self._masks), _by_letters(self._reader).get(_letters(text), "")):
            if (found := self._name(name)).kind != "own":
                return found
        return term(text) if self._reader.word_for(text) else self.message(text, "own", depth)

    def _sentences(self, text: str, depth: int) -> Message:
        """Several in a row, each after a space."""
        said, held = Message(""), ""
        for sentence in re.split(r"(?<=\.) ", text, maxsplit=12) if text else ():
            held = f"{held} {sentence}".lstrip()
            if (found := self.message(held, "own", depth)).kind == "sentence" or text.endswith(held):
                said, held = Message("%(said)s %(next)s", {"said": said, "next": found}), ""
        return said


@lru_cache(maxsize=16)
def _by_letters(reader: Language) -> dict[str, str]:
    """The names of pieces and zones, by what an id has of them."""
    keys = (key.partition(CONTEXT) for key in reader.phrases)
    return {_letters(name): name for context, _, name in keys if context in ("content", "zone")}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _matches(keys: tuple[str, ...], text: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The likeliest first. A `%(count)d` takes only a number."""
    for key, fixed, places in _split(keys):
        if (
            text.startswith(fixed[0])
            and text.endswith(fixed[-1])
            and (parts := _between(fixed, text)) is not None
        ):
            found = dict(zip(places, parts, strict=True))
            if all(each.lstrip("-").isdecimal() for name, each in found.items() if f"%({name})d" in key):
                yield key, found


@lru_cache(maxsize=4)
def _split(keys: tuple[str, ...]) -> list[tuple[str, list[str], list[str]]]:
    """Those without a value come first, then one that holds a whole sentence, then the most particular."""
    split = [
        (key, parts[::2], parts[1::2]) for key in keys for parts in [PLACE.split(key.replace("%%", "%"))]
    ]
    worded = (each for each in split if "".join(each[1]).strip())
    return sorted(worded, key=lambda each: (bool(each[2]), "why" not in each[2], -sum(map(len, each[1]))))


def _between(fixed: list[str], text: str) -> list[str] | None:
    """From left to right and without going back, so that a long text costs no more than its length."""
    if len(fixed) == 1:
        return [] if text == fixed[0] else None
    values, start, end = [], len(fixed[0]), len(text) - len(fixed[-1])
    for part in fixed[1:-1]:
        if (found := text.find(part, start, end)) < 0:
            return None
        values.append(text[start:found])
        start = found + len(part)
    return [*values, text[start:end]] if start <= end else None
