"""Routes of an encounter."""

from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from msgspec import UNSET, UnsetType
from starlette.concurrency import run_in_threadpool

from domain.actions import Declaration
from domain.aggregates.rolls import Outcome as RollOutcome
from domain.aggregates.rolls import Purpose
from domain.aggregates.table import GM
from domain.rules.rulebook import Rulebook
from projections.history.history import EntryView
from projections.replay import Frame
from projections.rolls.luck import Luck
from projections.rolls.roll_list import ListedRoll
from projections.rolls.rolls import RollRecord
from projections.state.state import StateView
from projections.transcript.escaping import Format
from projections.transcript.transcript import Transcript
from projections.turn.preview import Preview
from projections.view import View
from projections.zones import ZonesView
from service.api.calls import LARGEST, After, At, Call, Limit, Work, answer, preferred
from service.api.schema import described
from service.app.queries.paging import page_of
from service.app.queries.rolls import Rolls
from service.app.queries.story import Story
from service.http.bodies import JSON_LINES, download
from service.http.streams import Streams
from service.store.logs.rolls import RollFilter

router = APIRouter(prefix="/encounters/{id}", tags=["encounters"])
About = Annotated[
    str | None, Query(description="The unit, squad or zone that must not be among what is left out")
]
PREFER = {
    "name": "Prefer",
    "in": "header",
    "description": "With `return=minimal` (RFC 7240) the answer has `entry` alone, and `Preference-Applied` says so",
    "schema": {"type": "string", "examples": ["return=minimal"]},
}


class Outcome(View):
    entry: EntryView
    state: StateView | UnsetType = UNSET  # after whatever plans and defaults added


class History(View):
    entries: list[EntryView]
    more: bool = False  # if so, ask again after the last


class Frames(View):
    frames: list[Frame]
    more: bool = False  # if so, ask again after the last


class RollList(View):
    rolls: list[ListedRoll]
    more: bool = False  # if so, ask again after the last


def _a_writer(encounter: str) -> Work:
    def check(call: Call) -> None:
        if call.caller().seat.role == "spectator":
            call.reader(encounter).must_write()

    return check


@router.post("/entries", **described(Outcome, Declaration, 201, keyed=True, headers=[PREFER]))
async def add_entry(request: Request, id: str) -> Response:
    """Referees a declaration and appends it as one entry."""
    is_minimal = preferred(request, "return") == "minimal"

    def declare(call: Call) -> Outcome:
        outcome = call.app.declarations.declare(call.caller(), id, call.body(Declaration, id), call.key)
        return Outcome(outcome.entry, UNSET if is_minimal else outcome.state())

    response = await answer(request, declare, 201, sender=_a_writer(id))
    if is_minimal:
        response.headers["Preference-Applied"] = "return=minimal"
    return response


@router.post("/preview", **described(Preview, Declaration))
async def preview(request: Request, id: str, about: About = None) -> Response:
    """Costs, targets and exact odds. It draws nothing and stores nothing."""
    return await answer(
        request,
        lambda call: call.app.declarations.preview(call.caller(), id, call.body(Declaration, id), about),
        sender=_a_writer(id),
    )


@router.get("/state", **described(StateView))
async def state(request: Request, id: str, at: At = None, about: About = None) -> Response:
    """The state, with this seat's legal actions."""
    return await answer(request, lambda call: call.reader(id).state(at, about))


@router.get("/zones", **described(ZonesView))
async def zones(request: Request, id: str, at: At = None) -> Response:
    """Each zone's occupants and Domination, with every contribution."""
    return await answer(request, lambda call: call.reader(id).zones(at))


@router.get("/rules", **described(Rulebook))
async def encounter_rules(request: Request, id: str, at: At = None) -> Response:
    """The ruleset in force, with each value marked as the book's, a house default or an override."""
    return await answer(request, lambda call: call.reader(id).rules(at))


@router.get("/history", **described(History))
async def history(request: Request, id: str, after: After = 0, limit: Limit = 100) -> Response:
    """Entries, oldest first, voided ones too."""

    def page(call: Call) -> History:
        entries = (reader := call.reader(id)).history(after, limit)
        return History(entries, bool(entries) and entries[-1].seq < reader.past.size)

    return await answer(request, page)


@router.get("/replay", **described(Frames))
async def replay(
    request: Request, id: str, after: After = 0, limit: Limit = 100, voided: bool = False
) -> Response:
    """A frame for each entry: its lines, and the state after it."""

    def page(call: Call) -> Frames:
        frames = Story(reader := call.reader(id)).replay(after, limit, voided)
        return Frames(
            frames, bool(frames) and frames[-1].seq < reader.past.size
        )  # the last entry is always live

    return await answer(request, page)


@router.get("/rolls", **described(RollList))
async def rolls(
    request: Request,
    id: str,
    unit: str | None = None,
    seat: Annotated[str | None, Query(description="A seat's id, or `gm`")] = None,
    outcome: RollOutcome | None = None,
    purpose: Purpose | None = None,
    after: After = 0,
    limit: Limit = 500,
) -> Response:
    """Rolls, oldest first, voided ones too. A page ends with the last roll of an entry."""

    def listed(call: Call) -> RollList:
        reader = call.reader(id)
        is_gm = seat == GM or any(each.id == seat and each.role == "gm" for each in reader.seats)
        seats = None if not seat else (seat, "") if is_gm else (seat,)
        found = Rolls(reader).oldest_first(RollFilter(unit, seats, outcome, purpose), after)
        page = page_of(found, limit)
        for roll in found:
            if roll.seq != page[-1].seq:
                return RollList(page, more=True)
            page.append(roll)
        return RollList(page)

    return await answer(request, listed)


@router.get("/rolls/{roll}", **described(RollRecord))
async def roll(request: Request, id: str, roll: str) -> Response:
    """A roll with where each number came from, its odds, consequences, proof and disputes."""
    return await answer(request, lambda call: Rolls(call.reader(id)).record(roll))


@router.get("/luck", **described(Luck))
async def luck(request: Request, id: str) -> Response:
    """Each seat's dice beside the expected spread."""
    return await answer(request, lambda call: Rolls(call.reader(id)).luck())


@router.get("/transcript", **described(Transcript))
async def read_transcript(
    request: Request,
    id: str,
    format: Format = "markdown",
    after: After = 0,
    limit: Limit = 500,
    full: bool = False,
) -> Response:
    """Text to paste into a thread; in `full`, with every sum. With `more`, ask again after `last`."""
    return await answer(request, lambda call: Story(call.reader(id)).transcript(format, after, limit, full))


@router.get("/export", **described(str, media_type=JSON_LINES))
async def export(request: Request, id: str) -> Response:
    """The whole log as JSON Lines, with a signed checkpoint, for `battlelog verify`."""
    return await run_in_threadpool(lambda: download(Call(request).reader(id)))


@router.get("/stream", **described(str, media_type="text/event-stream"))
async def stream(
    request: Request,
    id: str,
    after: Annotated[int | None, Query(ge=0, le=LARGEST, description="Without it, from now on")] = None,
    last_event_id: Annotated[int | None, Header(ge=0, le=LARGEST)] = None,
) -> Response:
    """Server-sent events: one for each entry, with its seq as the id."""
    streams: Streams = request.app.state.streams
    return await streams.stream(
        id, after if last_event_id is None else last_event_id, lambda: Call(request).reader(id)
    )
