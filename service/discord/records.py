"""/field and /roll, and the table's business: /undo, /dispute, /settle and /whisper."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import to_builtins

from domain.actions import Declaration
from domain.errors import NotFound
from domain.spelling import folded
from projections.describe.wording import RESOLUTIONS, percent, signed
from projections.language.i18n import _, named
from projections.rolls.rolls import Origin, RollRecord
from projections.transcript.layout import Row
from service.app.queries.rolls import Rolls
from service.discord import words
from service.discord.calls import Call
from service.discord.declaring import declaration_of, declare
from service.discord.replies import Reply, heading, lines, matching, paged
from service.notices.components import Choice

ROLLS_AMONG = 100  # the latest rolls


def field(call: Call) -> Reply:
    reader = call.reader
    title = _(words.HEADING, name=named(reader.heading.name, "title"), seq=reader.heading.seq)
    rows = [*heading(title), *lines(reader.next_line(), *reader.field_lines())]
    return paged(rows, call.new_control("field"), call.page)


def roll(call: Call) -> Reply:
    record = Rolls(call.reader).record(
        call.control.marks[0] if call.interaction.data.custom_id else _roll_id(call)
    )
    return paged(list(_record(record)), call.new_control("roll", 0, record.id), call.page)


def undo(call: Call) -> Reply:
    def make() -> Declaration:
        action = {"type": "rollback"}
        if "to" not in call.typed:
            action = to_builtins(
                call.app.declarations.how_read(call.caller, call.thread.log, "undo").actions[0]
            )
        return declaration_of(call, actions=[action | call.typed])

    return declare(call, make)


def dispute(call: Call) -> Reply:
    action = {"type": "dispute", **call.typed, "roll": _roll_id(call)}
    return declare(call, lambda: declaration_of(call, actions=[action]))


def settle(call: Call) -> Reply:
    call.caller.must_be_gm("settle a dispute")
    action = {"type": "close_dispute", **call.typed, "roll": _roll_id(call)}
    for value, label in RESOLUTIONS.items():  # a suggestion that was edited arrives as its label
        if folded(call.typed.get("resolution", "")) == folded(_(label)):
            action["resolution"] = value
    return declare(call, lambda: declaration_of(call, actions=[action]))


def whisper(call: Call) -> Reply:
    seats = []
    if account := call.typed.get("to"):
        if not (seat := call.app.discord.seat_of(call.caller.campaign, account)):
            raise NotFound(_(words.WHISPER_TO_NOBODY))
        seats.append(seat)
    return declare(call, lambda: declaration_of(call, to=seats))


def rolls(call: Call, typed: str) -> list[Choice]:
    latest = islice(Rolls(call.reader).latest_first(), ROLLS_AMONG)
    return matching(typed, (Choice(each.id, each.text) for each in latest))


def disputed_rolls(call: Call, typed: str) -> list[Choice]:
    choices = {
        each.roll: Choice(each.roll, f"{each.roll}: {each.reason}") for each in call.reader.state().disputes
    }
    return matching(typed, choices.values())


def resolutions(call: Call, typed: str) -> list[Choice]:
    """Only those that are true of the roll."""
    true = Rolls(call.reader).record(_roll_id(call)).resolutions
    return matching(typed, (Choice(each, _(RESOLUTIONS[each])) for each in true))


def _roll_id(call: Call) -> str:
    """A suggestion that was edited arrives as its label, in which the id comes first."""
    found = re.search(r"[0-9]+\.[0-9]+", folded(call.typed.get("roll", "")))
    return found[0] if found else call.typed.get("roll", "")


def _record(roll: RollRecord) -> Iterator[Row]:
    yield from heading(_(words.ROLL_HEADING, id=roll.id))
    yield from lines(roll.text)
    if roll.voided_by:
        yield from lines(_(words.VOIDED, seq=roll.voided_by))
    yield from heading(_(words.THE_SUM, total=roll.total))
    yield from lines(_(words.DICE, dice=", ".join(map(str, roll.dice))))
    if roll.final_dice != roll.dice:
        yield from lines(_(words.DICE_AFTER_FATE, dice=", ".join(map(str, roll.final_dice))))
    yield from lines(*map(_part, roll.modifier_origins))
    if roll.target is not None:
        yield from heading(_(words.THE_TARGET, target=roll.target))
        yield from lines(*map(_part, roll.target_origins), _(words.ODDS, chance=percent(roll.odds.success)))
    if roll.consequences:
        yield from [*heading(_(words.FOLLOWED)), *lines(*roll.consequences)]
    if roll.disputes:
        yield from heading(_(words.DISPUTES))
    for each in roll.disputes:
        yield from lines(_(words.DISPUTED, seat=each.byline, reason=each.reason))
        if each.resolution:
            yield from lines(_(words.SETTLED, resolution=each.resolution_text, answer=each.answer))
    yield from [*heading(_(words.FAIRNESS)), *lines(roll.foresight)]
    if proof := roll.proof:
        yield from lines(_(words.PROOF_LINK, link=proof.link), _(words.PROOF_FOLLOWS, follows=proof.follows))
        for k, (sides, face) in zip(proof.k, proof.faces, strict=True):
            yield from lines(f'HMAC-SHA-256(link, "{proof.salt}:{k}") mod {sides} + 1 = {face}')
        yield from lines(_(words.RECEIPT, receipt=proof.receipt))


def _part(part: Origin) -> str:
    return _(words.PART, value=signed(part.value), label=part.label, origin=part.text)
