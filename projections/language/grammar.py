"""Puts translated clauses together. What is done here to English words alone leaves other languages as they are."""

import re
from collections.abc import Iterable
from functools import reduce

from domain.messages import N_, Kind
from domain.words import titled
from projections.language.i18n import _, named, ngettext, pgettext
from projections.language.names import one_line

AND, OR = N_("%(one_test)s and %(another)s"), N_("%(one_test)s or %(another)s")


def joined(template: str, parts: Iterable[str]) -> str:
    """Two at a time, from the left. The template's second place is `another`."""
    first, said = template[2 : template.index(")")], list(filter(None, parts))
    return reduce(lambda one, another: _(template, **{first: one, "another": another}), said) if said else ""


def sentences(parts: Iterable[str]) -> str:
    return in_a_row(
        capitalized(part if part[-1] in ".?!。" else _("%(sentence)s.", sentence=part))
        for part in parts
        if part
    )


def in_a_row(said: Iterable[str]) -> str:
    return joined(N_("%(sentence)s %(another)s"), said)


def in_turn(clauses: Iterable[str]) -> str:
    return joined(N_("%(clause)s; %(another)s"), clauses)


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def without_subject(clause: str, who: str) -> str:
    """For a clause that follows another about the same one."""
    return clause.removeprefix(_("%(subject)s %(predicate)s", subject=who, predicate=""))


def noted(text: str, note: str | None) -> str:
    return _("%(text)s (%(note)s)", text=text, note=note) if note else text


def with_article(noun: str) -> str:
    if noun.startswith("other "):
        return f"an{noun}"
    return _("an %(noun)s", noun=noun) if noun[:1].lower() in "aeio" else _("a %(noun)s", noun=noun)


def singular(number: int, plural: str) -> str:
    return re.sub("(?<!s)s$", "", plural) if abs(number) == 1 else plural


def signed(number: int) -> str:
    return f"+{number}" if number >= 0 else f"−{-number}"


def links(number: int) -> str:
    return ngettext("%(num)s link", "%(num)s links", number)


def some_of(number: int, tally: str) -> str:
    """A tally is named in the plural, if at all."""
    return pgettext("tally", "%(num)s %(tally)s", num=number, tally=singular(number, called(tally)))


def called(slug: str) -> str:
    """A tag, a tally, or anything else that has no name but its id."""
    return own if (own := named(slug, "content")) != slug else named(titled(slug), "content")


def written(text: str | None, kind: Kind = "content") -> str:
    """A name or a text, on one line."""
    return one_line(named(text or "", kind))
