"""Routes of the channels that notices go to."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from service.api.calls import Call, answer
from service.api.schema import described
from service.app.seats.channels import Addresses, ChannelsView, Queued

router = APIRouter(tags=["notices"])
Keep = Annotated[bool, Query(description='Keep the channels that the body leaves out; `""` removes one')]
SEAT, TABLE = "/campaigns/{id}/seats/{seat}/notices", "/campaigns/{id}/notices"


@router.get(SEAT, **described(ChannelsView))
async def seat_channels(request: Request, id: str, seat: str) -> Response:
    """For that seat or the GM: its channels, with their addresses masked, and the last failure."""
    return await answer(request, lambda call: call.app.channels.view(call.caller(id), seat))


@router.put(SEAT, **described(ChannelsView, Addresses, keyed=True))
async def set_seat_channels(request: Request, id: str, seat: str, keep: Keep = False) -> Response:
    """For that seat or the GM. A new signed webhook's `secret` is not shown again."""
    return await _set(request, id, seat, keep)


@router.post(f"{SEAT}/test", **described(Queued, status=202, keyed=True))
async def test_seat_channels(request: Request, id: str, seat: str) -> Response:
    """For that seat or the GM: sends a test notice on each channel. Read the channels to see how it went."""
    return await answer(request, lambda call: call.app.channels.test(call.caller(id), seat, call.key), 202)


@router.get(TABLE, **described(ChannelsView))
async def table_channels(request: Request, id: str) -> Response:
    """For the GM: the table's channels, with their addresses masked, and the last failure."""
    return await answer(request, lambda call: call.app.channels.view(call.caller(id), None))


@router.put(TABLE, **described(ChannelsView, Addresses, keyed=True))
async def set_table_channels(request: Request, id: str, keep: Keep = False) -> Response:
    """For the GM. The table's channels get every new entry, as a spectator sees it."""
    return await _set(request, id, None, keep)


@router.post(f"{TABLE}/test", **described(Queued, status=202, keyed=True))
async def test_table_channels(request: Request, id: str) -> Response:
    """For the GM: sends a test notice on each of the table's channels."""
    return await answer(request, lambda call: call.app.channels.test(call.caller(id), None, call.key), 202)


async def _set(request: Request, campaign: str, seat: str | None, keep: bool) -> Response:
    def work(call: Call) -> ChannelsView:
        write = call.app.channels.change if keep else call.app.channels.replace
        return write(call.caller(campaign), seat, call.body(Addresses), call.key)

    return await answer(
        request, work, sender=lambda call: call.app.channels.view(call.caller(campaign), seat)
    )
