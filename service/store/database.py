"""One face for SQLite and PostgreSQL: the library's recorders, and our own rows beside them."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, ClassVar

from eventsourcing.persistence import (
    AggregateRecorder,
    InfrastructureFactory,
    IntegrityError,
    PersistenceError,
    ProcessRecorder,
    StoredEvent,
    Tracking,
)

from service.errors import Conflict, StoreAway

Statement = tuple[str, Sequence[Any]]  # SQL that both stores take, with ? for each value
Row = tuple[Any, ...]
TIMEOUT = 3  # seconds to wait for a lock or a connection before answering 503
log = logging.getLogger("battlelog.store")


class Database(ABC):
    POSITION: ClassVar[str]  # the column of an entry's place in the notification log
    FAULT: ClassVar[type[Exception]]
    CONFLICT: ClassVar[type[Exception]]
    APPEND_ONLY: ClassVar[tuple[str, ...]]
    factory: InfrastructureFactory[Any]
    recorder: ProcessRecorder  # the entries, and the positions of the read models
    snapshots: AggregateRecorder

    @abstractmethod
    def query(self, sql: str, *values: Any) -> list[Row]:
        """Reads, without waiting for any writer."""

    @abstractmethod
    def write(
        self,
        statements: Sequence[Statement],
        events: Sequence[StoredEvent] = (),
        tracking: Tracking | None = None,
    ) -> list[Row]:
        """Commits all of it or nothing, and answers with the rows that the last statement returns.

        Raises Conflict if an event's place is taken, a key is not unique, or the tracking is not the furthest.
        """

    @abstractmethod
    def setting_up(self) -> AbstractContextManager[object]:
        """Held while tables are made or migrated, so that workers which start together take turns."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def create_library_tables(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def execute(self, sql: str, *values: Any) -> list[Row]:
        return self.write([(sql, values)])

    def changes(self, after: int, limit: int = 1000) -> list[tuple[int, str, str]]:
        """The next of the notification log, as position, log and topic, without the entries themselves."""
        position = self.POSITION
        sql = f"SELECT {position}, originator_id, topic FROM entries WHERE {position} > ? ORDER BY {position} LIMIT ?"
        return self.query(sql, after, limit)

    def position(self) -> int:
        return self.query(f"SELECT MAX({self.POSITION}) FROM entries")[0][0] or 0

    @contextmanager
    def translating(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, self.CONFLICT) as error:
            raise Conflict from error
        except (PersistenceError, self.FAULT) as error:
            log.warning("The store failed: %s", str(error).partition("\n")[0])
            raise StoreAway from error


def open_database(address: str) -> Database:
    """`address` is a postgresql:// URL, or the path of a SQLite file."""
    if address.startswith(("postgresql://", "postgres://")):
        from service.store.postgres import Postgres

        return Postgres(address)
    from service.store.sqlite import SQLite

    return SQLite(address)
