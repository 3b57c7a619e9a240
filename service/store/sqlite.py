"""The store in one SQLite file."""

import sqlite3
from collections import deque
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from eventsourcing.persistence import StoredEvent, Tracking
from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteDatastore,
    SQLiteFactory,
    SQLiteProcessRecorder,
)
from eventsourcing.utils import Environment
from filelock import FileLock

from service.errors import CannotStart
from service.store.database import TIMEOUT, Database, Row, Statement

REFUSE = "BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END"


class SQLite(Database):
    POSITION = "rowid"
    FAULT = sqlite3.Error
    CONFLICT = sqlite3.IntegrityError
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
        self.path = Path(address).expanduser().resolve()
        try:
            if not self.path.exists():
                self.path.touch(mode=0o600)  # it holds the signing key and the dice to come
        except OSError as error:
            raise CannotStart(f"Cannot create {self.path}: {error.strerror}.") from None
        settings = {
            "SQLITE_DBNAME": self.path.as_uri(),
            "SQLITE_LOCK_TIMEOUT": str(TIMEOUT),
            "ORIGINATOR_ID_TYPE": "text",
        }
        self.factory = factory = SQLiteFactory(Environment("", settings))
        self._writing = SQLiteProcessRecorder(factory.datastore, events_table_name="entries")
        # In the writers' pool, a reader would queue behind a writer that waits.
        self._reading = SQLiteDatastore(self.path.as_uri(), lock_timeout=TIMEOUT, originator_id_type="text")
        self.recorder = SQLiteProcessRecorder(self._reading, events_table_name="entries")
        self.snapshots = SQLiteAggregateRecorder(self._reading, "snapshots")
        self._idle: deque[sqlite3.Connection] = deque()

    def query(self, sql: str, *values: Any) -> list[Row]:
        with self.translating():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = sqlite3.connect(
                    self.path, TIMEOUT, isolation_level=None, check_same_thread=False
                )
            try:
                return connection.execute(sql, values).fetchall()
            finally:
                self._idle.append(connection)

    def write(
        self,
        statements: Sequence[Statement],
        events: Sequence[StoredEvent] = (),
        tracking: Tracking | None = None,
    ) -> list[Row]:
        with self.translating(), self._writing.datastore.transaction(commit=True) as cursor:
            self._writing._insert_events(cursor, events, tracking=tracking)
            for sql, values in statements:
                cursor.execute(sql, values)
            return [tuple(row) for row in cursor.fetchall()]

    def setting_up(self) -> AbstractContextManager[object]:
        return FileLock(f"{self.path}.lock")

    def has_table(self, name: str) -> bool:
        return bool(self.query("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", name))

    def create_library_tables(self) -> None:
        with self.translating():
            self._writing.create_table()
            SQLiteAggregateRecorder(self._writing.datastore, "snapshots").create_table()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self._reading.close()
        self.factory.close()
