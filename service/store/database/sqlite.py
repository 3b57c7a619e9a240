"""The store in one SQLite file."""

import sqlite3
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteDatastore,
    SQLiteFactory,
    SQLiteProcessRecorder,
)
from eventsourcing.utils import Environment
from filelock import FileLock

from service.errors import CannotStart, Conflict
from service.store.database.database import TIMEOUT, Database, ForEach, Row, Select, Statement
from service.store.database.recorders import SQLiteEntries, SQLitePool

OLDEST = (3, 35)  # the first with RETURNING
REFUSE = "BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END"


def connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri, timeout=TIMEOUT, isolation_level=None, check_same_thread=False, uri=True
    )
    # Some builds sync less by default, and would lose the last commits in a power cut.
    connection.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
    return connection


class SQLite(Database):
    POSITION = "rowid"
    FAULT = sqlite3.Error
    CONFLICT = sqlite3.IntegrityError
    LIFT_GUARD = "DROP TRIGGER IF EXISTS entries_no_update"
    APPEND_ONLY = (
        f"CREATE TRIGGER IF NOT EXISTS entries_no_update BEFORE UPDATE ON entries {REFUSE}",
        f"CREATE TRIGGER IF NOT EXISTS entries_no_delete BEFORE DELETE ON entries {REFUSE}",
        # REPLACE deletes without firing the trigger above.
        "CREATE TRIGGER IF NOT EXISTS entries_no_replace BEFORE INSERT ON entries WHEN EXISTS (SELECT 1 FROM entries"
        f" WHERE originator_id = NEW.originator_id AND originator_version = NEW.originator_version) {REFUSE}",
    )

    def __init__(self, address: str) -> None:
        if "://" in address or address == ":memory:":
            raise CannotStart("The database must be the path of a SQLite file, or a postgresql:// URL.")
        if sqlite3.sqlite_version_info < OLDEST:
            found, needed = (".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, OLDEST))
            raise CannotStart(
                f"This Python has SQLite {found}, and battlelog needs {needed} or later."
                " Use a newer Python, or PostgreSQL."
            )
        self.path = Path(address).expanduser().resolve()
        self.name = self.path.stem
        try:
            if not self.path.exists():
                self.path.touch(mode=0o600)  # it holds the signing key and the dice to come
        except OSError as error:
            raise CannotStart(f"Cannot create {self.path}: {error.strerror}.") from None
        # With mode=rw, a file that has been moved away is an error, and not a new empty store.
        self._uri = uri = f"{self.path.as_uri()}?mode=rw"
        settings = {"SQLITE_DBNAME": uri, "ORIGINATOR_ID_TYPE": "text"}
        self.factory = factory = SQLiteFactory(Environment("", settings))
        factory.datastore.pool = SQLitePool(uri, connect)
        self.recorder = self._writing = SQLiteEntries(factory.datastore, events_table_name="entries")
        # In the writers' pool, a reader would queue behind a writer that waits.
        self._reading = SQLiteDatastore(uri, originator_id_type="text")
        self._reading.pool = SQLitePool(uri, connect)
        self.reader = SQLiteProcessRecorder(self._reading, events_table_name="entries")
        self.snapshots = SQLiteAggregateRecorder(self._reading, "snapshots")
        self._idle: deque[sqlite3.Connection] = deque()

    def query(self, sql: str, *values: Any) -> list[Row]:
        with self.translating():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = connect(self._uri)
            try:
                return connection.execute(sql, values).fetchall()
            finally:
                self._idle.append(connection)

    def write(self, statements: Sequence[Statement]) -> list[Row]:
        with self.translating(), self._writing.datastore.transaction(commit=True) as cursor:
            for sql, values in statements:
                cursor.execute(sql, values)
            return [tuple(row) for row in cursor.fetchall()]

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        try:
            lock = FileLock(f"{self.path}.lock").acquire()
        except OSError as error:
            raise CannotStart(f"Cannot lock {self.path}.lock: {error.strerror}.") from None
        with lock:
            self.query("PRAGMA journal_mode = WAL")  # a copy made by VACUUM INTO has lost it
            yield

    @contextmanager
    def at_one_moment(self) -> Iterator[Select]:
        with self.translating(), closing(connect(self._uri)) as connection:
            connection.execute("BEGIN")
            yield connection.execute

    @contextmanager
    def filling(self) -> Iterator[ForEach]:
        with self.translating(), closing(connect(self._uri)) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            if connection.execute("SELECT 1 FROM entries LIMIT 1").fetchall():
                raise Conflict
            yield connection.executemany

    def columns(self, table: str) -> list[str]:
        return self.column("SELECT name FROM pragma_table_info(?) ORDER BY cid", table)

    def size(self) -> int:
        return self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") or 0

    def create_library_tables(self) -> None:
        with self.translating():
            self._writing.create_table()
            SQLiteAggregateRecorder(self._writing.datastore, "snapshots").create_table()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self._reading.close()
        self.factory.close()
