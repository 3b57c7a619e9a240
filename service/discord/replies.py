"""A reply, which only the one who asked can see, within Discord's limits."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from domain.spelling import folded
from projections.language.i18n import _, template_for
from projections.transcript.layout import Block, Kind, Row, content, packed, rows_of
from service.notices.components import Choice, Component, Control, button, row

PAGE = 1900  # the longest row's length. The rest of a message is for a line that says there is more


class Reply(NamedTuple):
    rows: Sequence[Row]  # never cut: what does not fit goes on in further messages
    components: Sequence[Component] = ()
    extra: Sequence[Row] = ()  # can be had elsewhere, so it only fills the room that is left
    arrived: Callable[[], None] | None = None  # for when all of it has reached Discord

    def after(self, rows: Sequence[Row]) -> "Reply":
        return self._replace(rows=[*rows, *self.rows])

    def before(self, rows: Sequence[Row]) -> "Reply":
        return self._replace(rows=[*self.rows, *rows])

    def as_messages(self) -> list[dict[str, Any]]:
        """The first has the controls."""
        *full, last = packed(self.rows)
        if len(packed(filled := [*last, *self.extra])) > 1:
            fitting = packed(filled, PAGE)[0][len(last) :]
            cut = _("There is more than fits here. The pages show it all, and /field the whole field.")
            filled = [*last, *fitting, *lines(cut)]
        texts = [text for rows in (*full, *packed(filled)) if (text := content(rows)).strip()]
        return [
            {
                "content": text,
                "components": [] if n else list(self.components),
                "allowed_mentions": {"parse": []},
            }
            for n, text in enumerate(texts)
        ]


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
    turning = button(control.to(control.verb, str(following)), _("Next page"))
    number = _("Page %(page)s of %(pages)s", page=page + 1, pages=len(pages))
    return Reply([*pages[page], *lines(number)], [row([turning])])


def matching(typed: str, choices: Iterable[Choice]) -> list[Choice]:
    return [each for each in choices if folded(typed) in folded(each.label)]


def command_name(name: str) -> str:
    """As Discord shows it. An interaction still brings the English."""
    return template_for(name, "command")


def option_name(name: str) -> str:
    return template_for(name, "option")
