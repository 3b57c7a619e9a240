"""Routes of the channels that notices go to."""

from typing import Annotated

from fastapi import Query

from service.api.calls import Body, Call, Router
from service.app.seats.channels import Addresses, ChannelsView, Queued

router = Router(tags=["notices"])
Keep = Annotated[bool, Query(description='Keep the channels that the body leaves out; `""` removes one')]
SEAT, TABLE = "/campaigns/{id}/seats/{seat}/notices", "/campaigns/{id}/notices"


@router.serve("GET", SEAT)
def seat_channels(call: Call, id: str, seat: str) -> ChannelsView:
    """For that seat or the GM: its channels, with their addresses masked, and the last failure."""
    return call.app.channels.view(call.caller(id), seat)


@router.serve("PUT", SEAT, body=Body(Addresses, seat_channels), keyed=True)
def set_seat_channels(call: Call, id: str, seat: str, keep: Keep = False) -> ChannelsView:
    """For that seat or the GM. A new signed webhook's `secret` is not shown again."""
    return _set(call, id, seat, keep)


@router.serve("POST", f"{SEAT}/test", 202, keyed=True)
def test_seat_channels(call: Call, id: str, seat: str) -> Queued:
    """For that seat or the GM: sends a test notice on each channel. Read the channels to see how it went."""
    return call.app.channels.test(call.caller(id), seat, call.key)


@router.serve("GET", TABLE)
def table_channels(call: Call, id: str) -> ChannelsView:
    """For the GM: the table's channels, with their addresses masked, and the last failure."""
    return call.app.channels.view(call.caller(id), None)


@router.serve("PUT", TABLE, body=Body(Addresses, table_channels), keyed=True)
def set_table_channels(call: Call, id: str, keep: Keep = False) -> ChannelsView:
    """For the GM. The table's channels get every new entry, as a spectator sees it."""
    return _set(call, id, None, keep)


@router.serve("POST", f"{TABLE}/test", 202, keyed=True)
def test_table_channels(call: Call, id: str) -> Queued:
    """For the GM: sends a test notice on each of the table's channels."""
    return call.app.channels.test(call.caller(id), None, call.key)


def _set(call: Call, campaign: str, seat: str | None, keep: bool) -> ChannelsView:
    write = call.app.channels.change if keep else call.app.channels.replace
    return write(call.caller(campaign), seat, call.body(Addresses), call.key)
