"""Routes for the language of a seat, and of the table's channels."""

from service.api.calls import Body, Call, Router
from service.app.seats.seats import Choice

router = Router(tags=["languages"])
SEAT, TABLE = "/campaigns/{id}/seats/{seat}/language", "/campaigns/{id}/language"


@router.serve("GET", SEAT)
def seat_language(call: Call, id: str, seat: str) -> Choice:
    """For that seat or the GM."""
    return call.app.languages.chosen(call.caller(id), seat)


@router.serve("PUT", SEAT, body=Body(Choice, seat_language))
def set_seat_language(call: Call, id: str, seat: str) -> Choice:
    """For that seat or the GM. With `null`, each request's `Accept-Language` decides."""
    return call.app.languages.choose(call.caller(id), seat, call.body(Choice))


@router.serve("GET", TABLE)
def table_language(call: Call, id: str) -> Choice:
    """For the GM: the language of the table's channels."""
    return call.app.languages.chosen(call.caller(id), None)


@router.serve("PUT", TABLE, body=Body(Choice, table_language))
def set_table_language(call: Call, id: str) -> Choice:
    """For the GM. With `null`, the table's channels are in English."""
    return call.app.languages.choose(call.caller(id), None, call.body(Choice))
