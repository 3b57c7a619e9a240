"""All that reaches into the private parts of `eventsourcing`, which is pinned for this file's sake.

`Application.save(..., rows=...)` hands our own rows to a recorder's `_insert_events`, which runs them in the
transaction of the entries.
"""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from inspect import unwrap
from typing import Any, TypeVar

import psycopg
from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresProcessRecorder
from eventsourcing.sqlite import SQLiteConnection, SQLiteConnectionPool, SQLiteProcessRecorder

from service.store.database.database import TIMEOUT
from service.store.database.postgres_pool import in_dialect, renew_after, retried_once

T = TypeVar("T")
# Writers take turns, or a follower could pass over a position that is committed late. The library locks the
# table for this, which would make every writer wait for a VACUUM.
IN_COMMIT_ORDER = f"SELECT pg_advisory_xact_lock({0xBA771F})"


class SQLitePool(SQLiteConnectionPool):
    """The library's, but of connections that are made as ours are."""

    def __init__(self, uri: str, connect: Callable[[str], sqlite3.Connection]) -> None:
        self._connect = connect
        super().__init__(db_name=uri, pool_timeout=TIMEOUT)

    def _create_connection(self) -> SQLiteConnection:
        connection = self._connect(self.db_name)
        connection.row_factory = sqlite3.Row
        return SQLiteConnection(connection, max_age=None)


class SQLiteEntries(SQLiteProcessRecorder):
    def _insert_events(
        self, c: Any, stored_events: Sequence[StoredEvent], **kwargs: Any
    ) -> Sequence[int] | None:
        positions = super()._insert_events(c, stored_events, **kwargs)
        for sql, values in kwargs.get("rows", ()):
            c.execute(sql, values)
        return positions


def _never_retried(write: Callable[..., T]) -> Callable[..., T]:
    """The commit may have gone through, so only the caller can tell whether to try again."""

    @wraps(write)
    def once(self: Any, *args: Any, **kwargs: Any) -> T:
        try:
            return write(self, *args, **kwargs)
        except PersistenceError as error:
            renew_after(error, self.datastore)
            raise

    return once


class PostgresEntries(PostgresProcessRecorder):
    # Unwrapped from the library's ten retries, which can stall for minutes.
    insert_events = _never_retried(unwrap(PostgresProcessRecorder.insert_events))
    select_events = retried_once(unwrap(PostgresProcessRecorder.select_events))
    max_tracking_id = retried_once(unwrap(PostgresProcessRecorder.max_tracking_id))

    def _insert_events(self, curs: Any, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        if stored_events:  # this lock comes before any row's, so that no two commits can deadlock
            curs.execute(IN_COMMIT_ORDER, prepare=True)
        super()._insert_events(curs, stored_events, **kwargs)
        for sql, values in kwargs.get("rows", ()):
            curs.connection.execute(in_dialect(sql), values or None)

    def _insert_stored_events(self, curs: Any, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        try:
            super()._insert_stored_events(curs, stored_events, **kwargs)
        except psycopg.Error:
            # A conflict in our rows can surface here. Unless the pipeline is synced, "aborted" would replace it.
            with suppress(psycopg.Error), curs.connection.pipeline():
                pass
            raise

    def _lock_table(self, curs: Any) -> None:
        """The library would lock here, after our rows. `_insert_events` has done so already."""

    def _notify_channel(self, curs: Any) -> None:
        """Nobody listens: workers pull from the notification log."""


class PostgresSnapshots(PostgresAggregateRecorder):
    select_events = retried_once(unwrap(PostgresAggregateRecorder.select_events))
