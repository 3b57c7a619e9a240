"""Routes for the language of a seat, and of the table's channels."""

from fastapi import APIRouter, Request, Response

from service.api.calls import answer
from service.api.schema import described
from service.app.seats.seats import Choice

router = APIRouter(tags=["languages"])
SEAT, TABLE = "/campaigns/{id}/seats/{seat}/language", "/campaigns/{id}/language"


@router.get(SEAT, **described(Choice))
async def seat_language(request: Request, id: str, seat: str) -> Response:
    """For that seat or the GM."""
    return await answer(request, lambda call: call.app.languages.chosen(call.caller(id), seat))


@router.put(SEAT, **described(Choice, Choice))
async def set_seat_language(request: Request, id: str, seat: str) -> Response:
    """For that seat or the GM. With `null`, each request's `Accept-Language` decides."""
    return await _set(request, id, seat)


@router.get(TABLE, **described(Choice))
async def table_language(request: Request, id: str) -> Response:
    """For the GM: the language of the table's channels."""
    return await answer(request, lambda call: call.app.languages.chosen(call.caller(id), None))


@router.put(TABLE, **described(Choice, Choice))
async def set_table_language(request: Request, id: str) -> Response:
    """For the GM. With `null`, the table's channels are in English."""
    return await _set(request, id, None)


async def _set(request: Request, campaign: str, seat: str | None) -> Response:
    return await answer(
        request,
        lambda call: call.app.languages.choose(call.caller(campaign), seat, call.body(Choice)),
        sender=lambda call: call.app.languages.chosen(call.caller(campaign), seat),
    )
