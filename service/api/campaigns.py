"""Routes of the server and its campaigns."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from domain.campaign.actions import RosterDeclaration
from domain.rules.rulebook import Rulebook, standard
from domain.rules.ruleset import HouseRules
from domain.sheets import Setup
from domain.words import Seat
from projections.campaign.roster import RosterEntryView, RosterView, ServiceRecord
from projections.view import View
from projections.waits.overview import Card
from projections.waits.waiting import Waiting
from service.api.calls import After, Call, Limit, answer, the_gm
from service.api.schema import DOCUMENTS, described
from service.app.campaign.campaigns import Founding, NewCampaign
from service.app.campaign.content_files import FileFormat, Loading
from service.app.campaign.roster import RosterOutcome
from service.app.content import shelf
from service.app.documents import documents
from service.app.play.imports import MAX_IMPORT_BYTES
from service.app.seats.seats import Issued, NewSeat
from service.store.records.seats import SeatView

router = APIRouter(tags=["campaigns"])
Confirm = Annotated[bool, Query(description="Accept the loss that a 409 `needs-confirmation` names")]


class Keys(View):
    keys: list[str]


class PieceList(View):
    pieces: tuple[shelf.Piece, ...]


class Me(View):
    seat: Seat
    campaign: str


class Created(View):
    id: str


class Begun(Created):
    warnings: list[str]


class SeatList(View):
    seats: list[SeatView]


class EncounterList(View):
    encounters: list[Card]


class WaitingList(View):
    items: list[Waiting]


class RosterHistory(View):
    entries: list[RosterEntryView]
    more: bool = False  # if so, ask again after the last


@router.get("/keys", **described(Keys, public=True))
async def keys(request: Request) -> Response:
    """The server's public keys: the one that signs exports now, then the retired ones."""
    return await answer(request, lambda call: Keys(call.app.public_keys()))


@router.get("/rules", **described(Rulebook, public=True))
async def rules(request: Request) -> Response:
    """The standard ruleset, with each value marked as the book's or a house default."""
    return await answer(request, lambda call: standard())


@router.get("/shelf", **described(PieceList, public=True))
async def published_pieces(request: Request) -> Response:
    """The published pieces that a sheet, a setup or a ruling may name."""
    return await answer(request, lambda call: PieceList(shelf.pieces()))


@router.get("/me", **described(Me))
async def me(request: Request) -> Response:
    """The seat and the campaign of this token."""
    return await answer(request, lambda call: Me(call.caller().seat, call.caller().campaign))


@router.get("/waiting", **described(WaitingList))
async def waiting(request: Request) -> Response:
    """What waits on this seat, across the campaign's encounters."""
    return await answer(request, lambda call: WaitingList(call.app.overview.waiting_on(call.caller())))


@router.post("/campaigns", **described(Founding, NewCampaign, 201, keyed=True))
async def found_campaign(request: Request) -> Response:
    """For the admin. The answer holds the GM's token, which is not shown again."""
    return await answer(
        request,
        lambda call: call.app.campaigns.found(
            documents.load(call.content, NewCampaign, call.format), call.key
        ),
        201,
        sender=lambda call: call.app.seats.must_be_admin(call.token),
    )


@router.get("/campaigns/{id}", **described(RosterView))
async def roster(request: Request, id: str) -> Response:
    """The roster, gold and season. Secret entries and notes are for the GM alone."""
    return await answer(request, lambda call: call.app.roster.view(call.caller(id)))


@router.post(
    "/campaigns/{id}/entries", **described(RosterOutcome, RosterDeclaration, 201, True, takes_as=DOCUMENTS)
)
async def change_roster(request: Request, id: str) -> Response:
    """For the GM: enrol, hire, edit, promote, reform, dismiss, gold, season, house rules, carry, rest."""
    return await answer(
        request,
        lambda call: call.app.roster.declare(call.caller(id), call.body(RosterDeclaration), call.key),
        201,
        sender=the_gm(id, "change the roster"),
    )


@router.get("/campaigns/{id}/content", **described(HouseRules, media_type=DOCUMENTS[:2]))
async def save_content(request: Request, id: str, format: FileFormat = "yaml") -> Response:
    """For the GM: the campaign's house rules and its own content, as a file."""
    call = Call(request)
    file = await run_in_threadpool(lambda: call.app.content_files.save(call.caller(id), format))
    headers = {"Content-Disposition": f'attachment; filename="content.{format}"', "Cache-Control": "no-store"}
    return Response(file, 200, headers, f"application/{format}")


@router.post("/campaigns/{id}/content", **described(Loading, HouseRules, 201, True, takes_as=DOCUMENTS))
async def load_content(request: Request, id: str) -> Response:
    """For the GM: adds a file's content to the campaign's, and says what it overwrote."""
    return await answer(
        request,
        lambda call: call.app.content_files.load(call.caller(id), call.content, call.format, call.key),
        201,
        sender=the_gm(id, "load content"),
    )


@router.post("/campaigns/{id}/content/preview", **described(Loading, HouseRules, takes_as=DOCUMENTS))
async def preview_content(request: Request, id: str) -> Response:
    """For the GM: what loading this file would add and overwrite. Nothing is stored."""
    return await answer(
        request,
        lambda call: call.app.content_files.preview(call.caller(id), call.content, call.format),
        sender=the_gm(id, "load content"),
    )


@router.get("/campaigns/{id}/history", **described(RosterHistory))
async def roster_history(request: Request, id: str, after: After = 0, limit: Limit = 100) -> Response:
    """For the GM: the campaign's own log."""

    def page(call: Call) -> RosterHistory:
        entries = call.app.roster.history(gm := call.caller(id), after, limit)
        return RosterHistory(entries, bool(entries and call.app.roster.history(gm, entries[-1].seq, 1)))

    return await answer(request, page)


@router.get("/campaigns/{id}/squads/{squad}", **described(ServiceRecord))
async def service_record(request: Request, id: str, squad: str) -> Response:
    """A squad's service record across all its battles."""
    return await answer(request, lambda call: call.app.roster.service_record(call.caller(id), squad))


@router.get("/campaigns/{id}/seats", **described(SeatList))
async def seats(request: Request, id: str) -> Response:
    return await answer(request, lambda call: SeatList(call.app.seats.of(call.caller(id).campaign)))


@router.post("/campaigns/{id}/seats", **described(Issued, NewSeat, 201, keyed=True))
async def add_seat(request: Request, id: str) -> Response:
    """For the GM. The token is not shown again."""
    return await answer(
        request,
        lambda call: call.app.seats.add(call.caller(id), call.body(NewSeat), call.key),
        201,
        sender=the_gm(id, "hand out seats"),
    )


@router.delete("/campaigns/{id}/seats/{seat}", **described(status=204))
async def revoke_seat(request: Request, id: str, seat: str) -> Response:
    """For the GM. The seat's token stops working at once."""
    return await answer(request, lambda call: call.app.seats.remove(call.caller(id), seat), 204)


@router.post("/campaigns/{id}/seats/{seat}/token", **described(Issued, status=201, keyed=True))
async def reissue_seat(request: Request, id: str, seat: str) -> Response:
    """For that seat or the GM, or the admin for a GM: a new token in place of a lost, leaked or revoked one."""
    return await answer(request, lambda call: call.app.seats.replace_token(id, seat, call.key), 201)


@router.get("/campaigns/{id}/encounters", **described(EncounterList))
async def encounters(request: Request, id: str) -> Response:
    return await answer(
        request, lambda call: EncounterList(call.app.overview.cards(call.caller(id).campaign))
    )


@router.post("/campaigns/{id}/encounters", **described(Begun, Setup, 201, keyed=True, takes_as=DOCUMENTS))
async def open_encounter(request: Request, id: str) -> Response:
    """For the GM. Round 1 begins at once."""

    def begin(call: Call) -> Begun:
        gm, setup = call.caller(id), call.body(Setup)
        log = call.app.encounters.open(gm, setup, call.key)
        return Begun(log, call.app.encounters.warnings(gm, setup, log))

    return await answer(
        request,
        begin,
        201,
        sender=the_gm(id, "set up an encounter"),
    )


@router.post(
    "/campaigns/{id}/imports", **described(Created, str, 201, keyed=True, takes_as=("application/jsonl",))
)
async def import_log(request: Request, id: str, confirm: Confirm = False) -> Response:
    """For the GM. The export is verified first; its units are the GM's until they are assigned."""
    return await answer(
        request,
        lambda call: Created(call.app.imports.take_in(call.caller(id), call.content, confirm, call.key).log),
        201,
        sender=the_gm(id, "import a log"),
        limit=MAX_IMPORT_BYTES,
    )
