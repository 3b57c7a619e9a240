"""Discord's buttons and menus, within its limits. All that one stands for is in its id, so none is stored."""

import base64
import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from projections.language.i18n import _
from projections.transcript.escaping import escaped
from projections.transcript.layout import units
from projections.waits.prompts import PromptView

Component = dict[str, Any]
ROW, BUTTON, MENU, TEXT_INPUT, LABEL = 1, 2, 3, 4, 18
PARAGRAPH = 2
PRIMARY, SECONDARY = 1, 2
MOST_ROWS, MOST_BUTTONS, MOST_OPTIONS, MOST_INPUTS = 5, 5, 25, 5
ID_LENGTH, BUTTON_LABEL, OPTION_TEXT, MODAL_TEXT, INPUT_LENGTH = 100, 80, 100, 45, 4000
MARK_LENGTH = 5
PAGE = "page "  # begins the value of the option that turns a menu's page


def mark(value: object) -> str:
    """A short stand-in for an action or an id, by which it is found again among those on offer."""
    return base64.urlsafe_b64encode(hashlib.sha256(msgspec.json.encode(value)).digest()).decode()[
        :MARK_LENGTH
    ]


class Control(NamedTuple):
    """What a button or a menu stands for."""

    verb: str
    log: str  # its mark
    seq: int  # the entry as of which it was offered
    marks: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return ":".join((self.verb, self.log, str(self.seq), *self.marks))

    @classmethod
    def of(cls, id: str) -> "Control":
        verb, log, seq, *marks = id.split(":")
        return cls(verb, log, int(seq), tuple(marks))

    def to(self, verb: str, *more: str) -> "Control":
        return self._replace(verb=verb, marks=(*self.marks, *more))


class Choice(NamedTuple):
    value: str
    label: str
    description: str = ""


def clipped(text: str, most: int) -> str:
    """One line. A long one loses its middle, since its end often tells it from others."""
    line = escaped(text, "text") or "…"
    if units(line) <= most:
        return line
    half = (most - 1) // 2
    while units(short := f"{line[:half]}…{line[-half:]}") > most:
        half -= 1
    return short


def button(control: Control, label: str, style: int = SECONDARY) -> Component:
    return {"type": BUTTON, "style": style, "custom_id": control.id, "label": clipped(label, BUTTON_LABEL)}


def row(components: Sequence[Component]) -> Component:
    return {"type": ROW, "components": list(components)}


def menu(control: Control, title: str, choices: Sequence[Choice], page: int = 0) -> Component:
    """A row. If the choices do not fit, the last option leads to the next page."""
    if len(choices) > MOST_OPTIONS:
        size = MOST_OPTIONS - 1
        pages = -(-len(choices) // size)
        page, following = page % pages, (page + 1) % pages
        more = Choice(
            f"{PAGE}{following}", _("More… (page %(page)s of %(pages)s)", page=following + 1, pages=pages)
        )
        choices = [*choices[page * size : (page + 1) * size], more]
    options = [
        {"value": each.value, "label": clipped(each.label, OPTION_TEXT)}
        | ({"description": clipped(each.description, OPTION_TEXT)} if each.description else {})
        for each in choices
    ]
    placeholder = clipped(title, OPTION_TEXT)
    return row([{"type": MENU, "custom_id": control.id, "placeholder": placeholder, "options": options}])


def text_input(
    id: str, label: str, description: str, text: str = "", longest: int = INPUT_LENGTH
) -> Component:
    box = {"type": TEXT_INPUT, "custom_id": id, "style": PARAGRAPH, "required": False, "max_length": longest}
    return {
        "type": LABEL,
        "label": clipped(label, MODAL_TEXT),
        "description": clipped(description, OPTION_TEXT),
        "component": box | ({"value": text} if text else {}),
    }


def modal(control: Control, title: str, inputs: Sequence[Component]) -> dict[str, Any]:
    return {"custom_id": control.id, "title": clipped(title, MODAL_TEXT), "components": list(inputs)}


def prompt_row(log: str, seq: int, prompt: PromptView, page: int = 0) -> Component:
    control = Control("answer", mark(log), seq, (mark(prompt.id),))
    if len(prompt.options) > MOST_BUTTONS:
        return menu(
            control,
            _("Choose an answer"),
            [Choice(mark(each.id), each.label) for each in prompt.options],
            page,
        )
    return row([button(control.to("answer", mark(each.id)), each.label) for each in prompt.options])
