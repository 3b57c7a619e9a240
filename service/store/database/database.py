"""One face for SQLite and PostgreSQL: the library's recorders, and our own rows beside them."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, ClassVar

from eventsourcing.persistence import (
    AggregateRecorder,
    ApplicationRecorder,
    InfrastructureFactory,
    IntegrityError,
    PersistenceError,
)

from service.errors import Conflict, StoreAway

Statement = tuple[str, Sequence[Any]]  # SQL that both stores take, with ? for each value
Row = tuple[Any, ...]
Select = Callable[[str], Iterable[Row]]
ForEach = Callable[[str, Iterable[Row]], object]  # runs a statement once for each row of values
TIMEOUT = 3  # seconds to wait for a lock or a connection before answering 503
ROWS_AT_ONCE = 200
ENTRY = "originator_id, originator_version, topic, state"  # the library's columns
log = logging.getLogger("battlelog.store")


class Database(ABC):
    POSITION: ClassVar[str]  # the column of an entry's place in the notification log
    FAULT: ClassVar[type[Exception]]
    CONFLICT: ClassVar[type[Exception]]
    APPEND_ONLY: ClassVar[tuple[str, ...]]
    LIFT_GUARD: ClassVar[str]  # lets a transaction update entries; it must end with APPEND_ONLY
    name: str  # the file's, or the database's
    factory: InfrastructureFactory[Any]
    recorder: ApplicationRecorder  # writes the entries
    reader: AggregateRecorder  # reads entries without waiting for a writer
    snapshots: AggregateRecorder
    _quiet_until = 0.0

    @abstractmethod
    def query(self, sql: str, *values: Any) -> list[Row]:
        """Reads, without waiting for any writer."""

    @abstractmethod
    def write(self, statements: Sequence[Statement]) -> list[Row]:
        """Commits all of it or nothing, and answers with the rows that the last statement returns.

        Raises Conflict if a key is not unique.
        """

    @abstractmethod
    def setting_up(self) -> AbstractContextManager[object]:
        """Held while tables are made or migrated, so that workers which start together take turns."""

    @abstractmethod
    def at_one_moment(self) -> AbstractContextManager[Select]:
        """Long reads that all see the same commits, hold up no writer and come a few rows at a time."""

    @abstractmethod
    def filling(self) -> AbstractContextManager[ForEach]:
        """One long transaction, whose entries bring their own positions. Raises Conflict if there are any yet."""

    @abstractmethod
    def columns(self, table: str) -> list[str]:
        """Empty if there is no such table."""

    @abstractmethod
    def size(self) -> int:
        """In bytes."""

    @abstractmethod
    def create_library_tables(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def has_table(self, name: str) -> bool:
        return bool(self.columns(name))

    def execute(self, sql: str, *values: Any) -> list[Row]:
        return self.write([(sql, values)])

    def row(self, sql: str, *values: Any) -> Row | None:
        return next(iter(self.query(sql, *values)), None)

    def value(self, sql: str, *values: Any) -> Any | None:
        """Of a query for one value. None if it finds no row."""
        return next(iter(self.column(sql, *values)), None)

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [value for (value,) in self.query(sql, *values)]

    def follow(self, name: str, position: int, rows: Sequence[Statement]) -> None:
        """Stores a read model's rows with its position. Raises Conflict if that is not the furthest."""
        former = "DELETE FROM tracking WHERE application_name = ? AND notification_id < ?"
        self.write([(former, (name, position)), *inserts("tracking", [(name, position)]), *rows])

    def followed(self, name: str) -> int:
        return self.value("SELECT notification_id FROM tracking WHERE application_name = ?", name) or 0

    def count_entries(self, after: int) -> tuple[int, int]:
        """How many stand after that position, and the position of the last."""
        sql = f"SELECT COUNT(*), MAX({self.POSITION}) FROM entries WHERE {self.POSITION} > ?"
        count, last = self.query(sql, after)[0]
        return count, last or after

    def changes(self, after: int) -> list[tuple[int, str, str]]:
        """The next of the notification log, as position, log and topic, without the entries themselves."""
        position = self.POSITION
        sql = f"SELECT {position}, originator_id, topic FROM entries WHERE {position} > ? ORDER BY {position}"
        return self.query(f"{sql} LIMIT 1000", after)

    def position(self) -> int:
        return self.value(f"SELECT MAX({self.POSITION}) FROM entries") or 0

    @contextmanager
    def translating(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, self.CONFLICT) as error:
            raise Conflict from error
        except (PersistenceError, self.FAULT) as error:
            if (now := time.monotonic()) >= self._quiet_until:  # in an outage every request fails alike
                self._quiet_until = now + 1
                log.warning("The store failed: %s", cause_of(error))
            raise StoreAway from error


class StorePart:
    """The queries of one subject. Writes are functions that give statements, so that several can be one commit."""

    def __init__(self, db: Database) -> None:
        self._db = db


def inserts(table: str, rows: Sequence[Sequence[Any]], on_conflict: str = "") -> list[Statement]:
    batches = (rows[n : n + ROWS_AT_ONCE] for n in range(0, len(rows), ROWS_AT_ONCE))
    return [
        (
            f"INSERT INTO {table} VALUES ({'), ('.join(map(marks, batch))}){on_conflict}",
            [each for row in batch for each in row],
        )
        for batch in batches
    ]


def marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def cause_of(error: BaseException | None) -> str:
    """Only the first line: the next ones can quote a row."""
    return str(error).partition("\n")[0]


def is_postgres(address: str) -> bool:
    return address.startswith(("postgresql://", "postgres://"))
