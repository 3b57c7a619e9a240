"""What the referee says: a key and its values. `projections.language` words it for each reader."""

import re
from collections import Counter
from collections.abc import Mapping
from math import inf
from typing import Literal

from msgspec import Struct, json

# What a key is: one of our sentences, a value of the domain such as `routed`, or a name or a text of some kind.
Kind = Literal["sentence", "word", "unit", "zone", "content", "skill", "tally", "cue", "title", "text", "own"]
PLACE = re.compile(r"%\((\w+)\)[sd]|%%")
# An imported log may hold any key, and one that repeats a place could grow without end.
MOST_PLACES, MOST_LETTERS = 16, 50_000
MOST_DEPTH, MOST_GROWTH = 16, 4


class Message(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False, eq=False):
    """As in gettext, a key is its own English. It equals that English, which is what editions 1 and 2 store."""

    key: str
    values: "dict[str, Part]" = {}
    kind: Kind = "sentence"

    def __str__(self) -> str:
        if not self.values:
            return self.key
        return filled(self.key, {name: _english(part) for name, part in self.values.items()})

    def __eq__(self, other: object) -> bool:
        if type(other) is Message and not (self.values or other.values):
            return self.key == other.key
        return isinstance(other, Message | str) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


Words = Message | str
# A str stays as it is in every language, and a tuple is a list.
Part = Message | str | int | tuple[Message | str, ...]


def message(key: str, /, **values: Part) -> Message:
    """A whole sentence, or a label: `message("%(name)s has no plan.", name=unit.called)`."""
    return Message(key, values)


def term(value: str) -> Message:
    return Message(value, kind="word")


def name_of_a(kind: Kind, name: str) -> Message:
    """It is translated only if it is the product's own name, or the table has given it one in that language."""
    return Message(name, kind=kind)


def N_(key: str) -> str:
    """Marks a key in a table, for the catalogues."""
    return key


def shipped(context: str, text: str) -> str:
    """Marks a name or a text that is stored as if somebody had typed it. Its context is its kind, or a sample's."""
    return text


def as_text(words: Words) -> str:
    """For a column of text."""
    return json.encode(words).decode() if isinstance(words, Message) else words


def from_text(text: str) -> Words:
    return json.decode(text, type=Message) if text.startswith('{"key":') else text


def filled(template: str, values: Mapping[str, str]) -> str:
    text = PLACE.sub(lambda place: values.get(place[1], "") if place[1] else "%", template, MOST_PLACES)
    return text[:MOST_LETTERS]


def is_within_limits(message: Message) -> bool:
    """Found without wording it, which a few lines of a forged log could make take gigabytes."""
    return _letters(message, MOST_DEPTH) <= MOST_GROWTH * len(json.encode(message))


def _letters(part: Part, depth: int) -> float:
    """A value that has no place is worded all the same."""
    if isinstance(part, tuple):
        return sum(_letters(each, depth) for each in part)
    if not isinstance(part, Message):
        return len(str(part))
    if not depth:
        return inf
    places = Counter(PLACE.findall(part.key))
    values = (max(1, places[name]) * _letters(each, depth - 1) for name, each in part.values.items())
    return len(part.key) + sum(values)


def _english(part: Part) -> str:
    return ", ".join(map(str, part)) if isinstance(part, tuple) else str(part)
