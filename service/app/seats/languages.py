"""Choosing the language of a seat, or of the table's channels."""

from domain.errors import Forbidden
from domain.messages import message
from domain.words import Value
from service.app.caller import Caller
from service.app.rate_limit import RateLimit
from service.app.seats.seats import Seats
from service.store.records.languages import Code, language_row
from service.store.store import Store


class Choice(Value, omit_defaults=False):
    language: Code | None = None


class Languages:
    """Each method is about `seat`, or without one about the table's channels."""

    def __init__(self, store: Store, seats: Seats, limit: RateLimit) -> None:
        self._store, self._seats, self._limit = store, seats, limit

    def chosen(self, caller: Caller, seat: str | None) -> Choice:
        return Choice(self._store.languages.of(self._reader(caller, seat)))

    def choose(self, caller: Caller, seat: str | None, choice: Choice) -> Choice:
        reader = self._reader(caller, seat)
        self._limit.count(caller.seat.id)
        self._store.db.write([language_row(reader, choice.language)])
        return choice

    def _reader(self, caller: Caller, seat: str | None) -> str:
        reader = caller.campaign if seat is None else self._seats.find(caller.campaign, seat).id
        if reader != caller.seat.id and not caller.seat.is_gm:
            raise Forbidden(
                message("Only the GM may see or set the language of the table or of another seat.")
            )
        return reader
