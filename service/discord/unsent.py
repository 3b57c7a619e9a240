"""Discord forgets what was typed once it is sent, so a refusal hands it back, and keeps it for another try."""

from contextlib import suppress
from typing import Any

from domain.errors import NotFound
from domain.messages import N_
from projections.language.i18n import _
from service.discord.calls import Call
from service.discord.interactions import REST
from service.discord.replies import Reply, command_name, lines, option_name
from service.notices.components import (
    INPUT_LENGTH,
    MOST_INPUTS,
    MOST_ROWS,
    PRIMARY,
    button,
    modal,
    row,
    text_input,
)
from service.store.records.discord import Unsent

EDIT, AGAIN = "edit", "again"  # the verbs of the button, and of its modal
# The options that take time to write, with what stands before each as it is handed back.
WRITTEN = {
    "actions": N_("This was your line:"),
    "steps": N_("This was your line:"),
    "post": N_("This was your post:"),
    "reason": N_("This was your reason:"),
}


def handed_back(call: Call, reply: Reply) -> Reply:
    if not (written := [name for name in WRITTEN if name in call.typed]):
        return reply
    for name in written:
        reply = reply.before(lines(_(WRITTEN[name]), *call.typed[name].splitlines()))
    if not call.command:
        return reply
    # Without a seat or a store, or after a failure, the words above are the only copy.
    with suppress(Exception):
        unsent = Unsent(call.interaction.id, call.command, call.typed, call.reader.heading.seq)
        call.app.discord.keep(call.interaction.account, call.thread.log, unsent)
        edit = row([button(call.new_control(EDIT, 0, unsent.id), _("Edit and send again…"), PRIMARY)])
        return reply._replace(components=[edit, *reply.components][:MOST_ROWS])
    return reply


def named_by(call: Call) -> Unsent:
    """The one that this button or modal stands for."""
    for unsent in call.app.discord.unsent(call.interaction.account, call.thread.log):
        if unsent.id == call.control.marks[0]:
            return unsent
    raise NotFound("That text is no longer kept. Copy it from the message that handed it back.")


def latest_post(call: Call) -> str:
    """A refused one, if the seat has written nothing since. Never a whisper, which is not for all to read."""
    kept = call.app.discord.unsent(call.interaction.account, call.thread.log)
    posts = (each for each in kept if each.command == "do" and each.seq >= call.reader.heading.acted)
    return next((each.typed["post"] for each in posts if "post" in each.typed), "")


def inputs_for(name: str, label: str, description: str, text: str) -> list[dict[str, Any]]:
    """A command's option holds more than one input does."""
    if len(text) <= INPUT_LENGTH:
        return [text_input(name, label, description, text)]
    half = len(text) // 2
    return [
        text_input(name, label, description, text[:half]),
        text_input(name + REST, label, _("This goes on from the box above"), text[half:]),
    ]


def editor(call: Call, unsent: Unsent, options: dict[str, str]) -> dict[str, Any]:
    """`options` are the command's texts with their descriptions. One that finds no room stays as it was."""
    inputs = [
        each
        for name, description in options.items()
        for each in inputs_for(name, option_name(name), description, unsent.typed.get(name, ""))
    ]
    return modal(call.control.to(AGAIN), f"/{command_name(unsent.command)}", inputs[:MOST_INPUTS])
