"""The GM's notes on an encounter. They are in no log, so the seal does not open them."""

from typing import Annotated

from msgspec import Meta

from domain.errors import Refused
from domain.messages import message
from domain.words import Value
from service.app.caller import Caller
from service.app.queries.queries import Reader
from service.app.rate_limit import RateLimit
from service.store.records.drafts import Notes, notes_row
from service.store.store import Store

NotesText = Annotated[str, Meta(max_length=50_000)]


class NewNotes(Value):
    version: Annotated[int, Meta(ge=0, le=2**31 - 1)]  # the one that was read
    notes: NotesText


class Notebook:
    def __init__(self, store: Store, limit: RateLimit) -> None:
        self._store, self._limit = store, limit

    def read(self, gm: Caller, log: str) -> Notes:
        Reader(self._store, gm, log).caller.must_be_gm("read the GM's notes")
        return self._store.drafts.notes(log)

    def write(self, gm: Caller, log: str, wanted: NewNotes) -> Notes:
        def attempt() -> Notes:
            old = self.read(gm, log)
            if old.notes == wanted.notes:  # as a second try finds them
                return old
            if old.version != wanted.version:
                raise Refused(
                    "outdated", message("The notes have been changed since you read them. Read them again.")
                )
            self._limit.count(gm.seat.id)
            new = Notes(old.version + 1, wanted.notes)
            self._store.db.write([notes_row(log, new)])
            return new

        return self._store.states.writing(log, attempt)
