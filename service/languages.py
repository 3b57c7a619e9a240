"""The languages that the product speaks. Each catalogue is read as it is written, so a correction needs no build."""

from functools import cache
from importlib.resources import files

from babel.core import negotiate_locale
from babel.messages.pofile import read_po

from projections.language.i18n import CONTEXT, ENGLISH, Language, switch_to
from projections.language.vocabulary import WORDS

LANGUAGES = {"en": "English", "ja": "日本語", "ko": "한국어"}
STORED = "Logs of editions 1 and 2 may hold its English."


@cache
def spoken(code: str) -> Language:
    if code == ENGLISH.code:
        return ENGLISH
    with (files("service") / "locale" / code / "LC_MESSAGES" / "battlelog.po").open("rb") as file:
        messages = [each for each in read_po(file) if each.id and not each.fuzzy]
    phrases, stored = {}, []
    for each in messages:
        english, words = (
            part if isinstance(part, str) else part and part[0] for part in (each.id, each.string)
        )
        if english and words:
            phrases[each.context + CONTEXT + english if each.context else english] = words
            if STORED in " ".join(each.auto_comments):
                stored.append(english)
    values = {
        value.replace("-", "_"): phrases.get(sense + CONTEXT + english, "")
        for (sense, value), english in WORDS.items()
        if sense == "word"
    }
    return Language(code, phrases, values, stored)


def speak(code: str | None) -> None:
    """A seat's choice, if it has made one, holds for the rest of the request."""
    if code:
        switch_to(spoken(code))


def accepted(header: str) -> str:
    """The best of `Accept-Language`, or English."""

    def weight(choice: str) -> float:
        try:
            return float(choice.partition("q=")[2] or 1)
        except ValueError:
            return 0

    choices = sorted((each for each in header.split(",")[:30] if weight(each) > 0), key=weight, reverse=True)
    wanted = [each.partition(";")[0].strip().partition("-")[0] for each in choices]
    return (negotiate_locale(wanted, LANGUAGES, aliases={}) or ENGLISH.code).lower()
