"""The reader's language. Views and pages word themselves in it with `_`, whole sentences at a time."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import lru_cache

from domain.messages import N_ as N_
from domain.spelling import spelled_out
from domain.words import MAX_NAME, Translations
from projections.language.korean import with_particles
from projections.language.templates import Templates

CONTEXT = "\x04"  # between a context and its phrase, as in gettext
SHIPPED = "shipped"  # the context of the names and texts in the stock, the shelf and the samples
NUMBERED = re.compile(r"(.+?)((?: [0-9]+)?(?: \([0-9]+\))?)")  # Kappa 2, and Kappa (2)
OWNER, PLURAL = re.compile(r"%\((\w+)\)s's"), re.compile(r"[^\Ws]s$")
PATH = re.compile(r"[\w-]+([.\[]|$| \(for )")  # how a field at fault begins


OwnNames = tuple[tuple[str, Translations], ...]


class Language:
    """`phrases` are by their English. `stored` are those of them that the referee and refusals use.

    `words` are by the domain's own values, such as `routed`.
    """

    def __init__(
        self,
        code: str,
        phrases: Mapping[str, str] = {},
        stored: Templates | None = None,
        words: Mapping[str, str] = {},
    ) -> None:
        self.code, self.phrases, self.stored, self.words = code, phrases, stored or Templates(()), words
        self.own: Mapping[str, str] = {}  # one table's names for its things

    def filled(self, template: str, values: Mapping[str, object], kind: type[str] = str) -> str:
        """`kind` is Markup in a page, which escapes the values."""
        if self.code == "ko":
            template = with_particles(template, values)
        elif "s's" in template:  # the Spears' guard
            template = OWNER.sub(
                lambda at: at[0][:-1] if PLURAL.search(str(values[at[1]])) else at[0], template
            )
        return kind(template) % values


class Reading:
    """One request's language. Its threads share it, so the seat's choice holds once the seat is known."""

    def __init__(self, language: Language) -> None:
        self.chosen = self.language = language
        self.names: OwnNames = ()


ENGLISH = Language("en")
_reading: ContextVar[Reading | None] = ContextVar("reading", default=None)


def language() -> Language:
    reading = _reading.get()
    return reading.language if reading else ENGLISH


@contextmanager
def reading_in(chosen: Language) -> Iterator[None]:
    token = _reading.set(Reading(chosen))
    try:
        yield
    finally:
        _reading.reset(token)


def switch_to(chosen: Language) -> None:
    """For the rest of the `reading_in` that is under way."""
    if reading := _reading.get():
        reading.chosen, reading.language = chosen, _knowing(chosen, reading.names)


def use_names(names: OwnNames) -> None:
    """Those of the table that is being read, in place of any other's."""
    if (reading := _reading.get()) and names != reading.names:
        reading.names = names
        switch_to(reading.chosen)


@lru_cache(maxsize=64)
def _knowing(chosen: Language, names: OwnNames) -> Language:
    """A language of its own, so that nothing cached for one table is shown at another."""
    if not (own := {name: said for name, each in names if (said := getattr(each, chosen.code, None))}):
        return chosen
    known = copy(chosen)
    known.own = own
    return known


def template_for(english: str, context: str = "") -> str:
    return language().phrases.get(context + CONTEXT + english if context else english, english)


def plural_for(one: str, many: str, count: int) -> str:
    """Japanese and Korean have one form."""
    return language().phrases.get(one) or (one if count == 1 else many)


def _(english: str, /, **values: object) -> str:
    """`_("%(name)s has no plan.", name=name)`. A percent sign is `%%`."""
    return language().filled(template_for(english), values)


def pgettext(context: str, english: str, /, **values: object) -> str:
    """For English that means two things."""
    return language().filled(template_for(english, context), values)


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """The count is `%(num)s`."""
    return language().filled(plural_for(one, many, count), {"num": count} | values)


def named(text: str) -> str:
    """A name or a text that somebody may have typed. It changes only if the product ships the very same,
    or the table has given it a name in this language.
    """
    return text if (chosen := language()) is ENGLISH else _named(chosen, text)


def translated(text: str) -> str:
    """What `message` wrote, in a log or a refusal, or else as `named`. Anything else comes back as it is."""
    chosen = language()
    return spelled_out(text if chosen is ENGLISH else _translated(chosen, text))


def _named(chosen: Language, text: str) -> str:
    def find(name: str) -> str | None:
        return chosen.own.get(name) or chosen.phrases.get(SHIPPED + CONTEXT + name)

    if found := find(text):
        return found
    numbered = NUMBERED.fullmatch(text) if len(text) <= MAX_NAME else None
    return found + numbered[2] if numbered and (found := find(numbered[1])) else text


@lru_cache(maxsize=4096)
def _translated(chosen: Language, text: str, depth: int = 5) -> str:
    if (name := _named(chosen, text)) != text or not depth:
        return name
    for template, found in chosen.stored.matches(text):
        values = {key: _value(chosen, key, value, depth - 1) for key, value in found.items()}
        if None not in values.values():
            return chosen.filled(chosen.phrases.get(template, template), values)
    return (text.istitle() and _word(chosen, text)) or text  # as a check's Courage is labelled


def _value(chosen: Language, key: str, value: str | int, depth: int) -> str | int | None:
    """A placeholder's name says what it holds: see docs/languages.md. None if `value` is no such thing."""
    if key == "ids" and value == "none":
        return _word(chosen, "none") or value
    if isinstance(value, int) or key.startswith(("id", "typed")):
        return value
    if key == "field":
        return value if PATH.match(value) else None
    if key.startswith("word"):
        return _word(chosen, value)
    if key.startswith(("what", "why", "label")):
        return _translated(chosen, value, depth)
    if key == "list":
        comma = "、" if chosen.code == "ja" else ", "
        return comma.join(_item(chosen, each, depth) for each in value.split(", "))
    if key == "reasons":
        return "".join(f" {each}" for each in _sentences(chosen, value.strip(), depth))
    return _named(chosen, value)


def _word(chosen: Language, value: str) -> str | None:
    return chosen.words.get(value.lower().replace(" ", "_").replace("-", "_")) or None


def _item(chosen: Language, item: str, depth: int) -> str:
    """A label, or an id. One that the product ships reads as its name."""
    return _by_id(chosen).get(_letters(item)) or _word(chosen, item) or _translated(chosen, item, depth)


@lru_cache(maxsize=16)
def _by_id(chosen: Language) -> dict[str, str]:
    prefix = SHIPPED + CONTEXT
    return {
        _letters(key[len(prefix) :]): name for key, name in chosen.phrases.items() if key.startswith(prefix)
    }


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _sentences(chosen: Language, text: str, depth: int) -> Iterator[str]:
    """Several messages in a row, of which each may be more than one sentence."""
    held = ""
    for sentence in re.split(r"(?<=\.) ", text, maxsplit=12):
        held = f"{held} {sentence}".lstrip()
        if (said := _translated(chosen, held, depth)) != held:
            yield said
            held = ""
    if held:
        yield held
