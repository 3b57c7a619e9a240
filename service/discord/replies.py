"""A reply, which only the one who asked can see, within Discord's limits."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from domain.spelling import folded
from projections.i18n import _
from projections.layout import Block, Kind, Row, content, packed, rows_of
from service.discord import words
from service.notices.components import Choice, Component, Control, button, row

PAGE = 1900  # the longest row's length. The rest of a message is for a line that says there is more


class Reply(NamedTuple):
    rows: Sequence[Row]
    components: Sequence[Component] = ()

    def after(self, rows: Sequence[Row]) -> "Reply":
        return self._replace(rows=[*rows, *self.rows])

    def as_message(self) -> dict[str, Any]:
        shown = (
            self.rows if len(packed(self.rows)) == 1 else [*packed(self.rows, PAGE)[0], *lines(_(words.CUT))]
        )
        return {
            "content": content(shown),
            "components": list(self.components),
            "allowed_mentions": {"parse": []},
        }


def lines(*texts: str, kind: Kind = "story") -> list[Row]:
    """Escaped, so that people's text stays text."""
    return rows_of(Block("", kind, texts))


def heading(text: str) -> list[Row]:
    return lines(text, kind="heading")


def said(*texts: str) -> Reply:
    return Reply(lines(*texts))


def paged(rows: Sequence[Row], control: Control, page: int) -> Reply:
    """One page, with a button for the next if there are several. Its id is `control` with that page's number."""
    pages = packed(rows, PAGE)
    if len(pages) == 1:
        return Reply(rows)
    page, following = page % len(pages), (page + 1) % len(pages)
    turning = button(control.to(control.verb, str(following)), _(words.NEXT_PAGE))
    return Reply([*pages[page], *lines(_(words.PAGE, page=page + 1, pages=len(pages)))], [row([turning])])


def matching(typed: str, choices: Iterable[Choice]) -> list[Choice]:
    return [each for each in choices if folded(typed) in folded(each.label)]
