"""Routes of what only the GM sees: drafts, and notes."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from msgspec import structs
from starlette.concurrency import run_in_threadpool

from domain.errors import ON_LINE
from domain.sheets import Setup
from projections.language.i18n import _
from projections.view import View
from service.api.calls import LARGEST, Call, answer, the_gm
from service.api.campaigns import Begun
from service.api.schema import DOCUMENTS, described
from service.app.campaign.content_files import FileFormat
from service.app.campaign.drafts import DraftView, NewDraft, NewNotes, Replacement, draft_in
from service.app.documents import documents
from service.store.records.drafts import DraftCard, Notes

router = APIRouter(tags=["drafts"])
Version = Annotated[int | None, Query(ge=1, le=LARGEST, description="Only if the draft is still at this one")]


class DraftList(View):
    drafts: list[DraftCard]


@router.get("/campaigns/{id}/drafts", **described(DraftList))
async def drafts(request: Request, id: str) -> Response:
    """For the GM, as is every route of a draft. The latest changed comes first."""
    return await answer(request, lambda call: DraftList(call.app.drafts.of(call.caller(id))))


@router.post("/campaigns/{id}/drafts", **described(DraftView, NewDraft, 201, True, takes_as=DOCUMENTS))
async def create_draft(request: Request, id: str) -> Response:
    """An empty one, or from a setup, a sample or an encounter. A setup file may be sent as it is."""

    def create(call: Call) -> DraftView:
        gm, wanted = call.caller(id), draft_in(documents.parse(call.content, call.format), call.naming())
        return _with_its_line(call.app.drafts.view(gm, call.app.drafts.create(gm, wanted, call.key)), call)

    return await answer(request, create, 201, sender=the_gm(id, "prepare an encounter"))


@router.get("/campaigns/{id}/drafts/{draft}", **described(DraftView))
async def read_draft(request: Request, id: str, draft: str) -> Response:
    """With what still keeps it from beginning, if anything."""
    return await answer(request, lambda call: call.app.drafts.view(call.caller(id), draft))


@router.put(
    "/campaigns/{id}/drafts/{draft}", **described(DraftView, Replacement, keyed=True, takes_as=DOCUMENTS)
)
async def replace_draft(request: Request, id: str, draft: str) -> Response:
    """Its setup, its notes or both. 409 `outdated` unless `version` is the latest."""

    def replace(call: Call) -> DraftView:
        call.app.drafts.replace(gm := call.caller(id), draft, call.body(Replacement), call.key)
        return _with_its_line(call.app.drafts.view(gm, draft), call)

    return await answer(request, replace, sender=the_gm(id, "prepare an encounter"))


@router.delete("/campaigns/{id}/drafts/{draft}", **described(status=204))
async def delete_draft(request: Request, id: str, draft: str) -> Response:
    return await answer(request, lambda call: call.app.drafts.delete(call.caller(id), draft), 204)


@router.post("/campaigns/{id}/drafts/{draft}/copy", **described(DraftView, status=201, keyed=True))
async def copy_draft(request: Request, id: str, draft: str) -> Response:
    def copy(call: Call) -> DraftView:
        return call.app.drafts.view(gm := call.caller(id), call.app.drafts.copy(gm, draft, call.key))

    return await answer(request, copy, 201)


@router.get("/campaigns/{id}/drafts/{draft}/setup", **described(Setup, media_type=DOCUMENTS[:2]))
async def save_draft(request: Request, id: str, draft: str, format: FileFormat = "yaml") -> Response:
    """As a setup file, with its secret cues and without the notes."""
    call = Call(request)
    file = await run_in_threadpool(lambda: call.app.drafts.file(call.caller(id), draft, format))
    headers = {"Content-Disposition": f'attachment; filename="setup.{format}"', "Cache-Control": "no-store"}
    return Response(file, 200, headers, f"application/{format}")


@router.post("/campaigns/{id}/drafts/{draft}/begin", **described(Begun, status=201, keyed=True))
async def begin_draft(request: Request, id: str, draft: str, version: Version = None) -> Response:
    """The draft becomes an encounter, which keeps its notes."""
    return await answer(
        request, lambda call: Begun(*call.app.drafts.begin(call.caller(id), draft, version, call.key)), 201
    )


@router.get("/encounters/{id}/notes", **described(Notes))
async def read_notes(request: Request, id: str) -> Response:
    """For the GM alone, even after the seal."""
    return await answer(request, lambda call: call.app.notes.read(call.caller(), id))


@router.put("/encounters/{id}/notes", **described(Notes, NewNotes))
async def write_notes(request: Request, id: str) -> Response:
    """For the GM. 409 `outdated` unless `version` is the latest."""
    return await answer(
        request,
        lambda call: call.app.notes.write(call.caller(), id, call.body(NewNotes)),
        sender=lambda call: call.app.notes.read(call.caller(), id),
    )


def _with_its_line(view: DraftView, call: Call) -> DraftView:
    """Of the obstacle, in the file that has just been sent."""
    obstacle = view.obstacle
    if obstacle and (line := documents.line_of(call.content, call.format, obstacle.field or "")):
        told = structs.replace(obstacle, detail=_(ON_LINE, why=obstacle.detail, line=line))
        return structs.replace(view, obstacle=told)
    return view
