"""All that reaches into the private parts of `eventsourcing`, which is pinned for this file's sake.

`EventStore.put(..., rows=...)` hands our own rows to a recorder, which commits them with the entries.
"""

import re
import sqlite3
from collections.abc import Callable, Sequence
from inspect import unwrap
from typing import Any

from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresProcessRecorder
from eventsourcing.sqlite import SQLiteConnection, SQLiteConnectionPool, SQLiteProcessRecorder

from service.store.database.database import ENTRY, TIMEOUT, Row, Statement, inserts
from service.store.database.postgres_pool import committed, retried_once

# Writers take turns, or a follower could pass over a position that is committed late. The library locks the
# table for this, which would make every writer wait for a VACUUM.
IN_COMMIT_ORDER = f"SELECT pg_advisory_xact_lock({0xBA771F})"
PLAIN_INSERT = re.compile(r"INSERT INTO (\w+) VALUES (?!.*SELECT)")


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
        for sql, values in kwargs["rows"]:
            c.execute(sql, values)
        return positions


class PostgresEntries(PostgresProcessRecorder):
    # Unwrapped from the library's ten retries, which can stall for minutes.
    select_events = retried_once(unwrap(PostgresProcessRecorder.select_events))

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        entries = [
            (each.originator_id, each.originator_version, each.topic, each.state) for each in stored_events
        ]
        rows = kwargs["rows"]
        tables = {found[1] for sql, _ in rows if (found := PLAIN_INSERT.match(sql))}
        if len(entries) == 1 and len(tables) == len(rows):  # as most commits are
            committed(self.datastore, [_as_one(entries[0], rows)])
        else:  # the lock comes before any row's, so that no two commits can deadlock
            committed(self.datastore, [(IN_COMMIT_ORDER, ()), *inserts(f"entries ({ENTRY})", entries), *rows])


class PostgresSnapshots(PostgresAggregateRecorder):
    select_events = retried_once(unwrap(PostgresAggregateRecorder.select_events))


def _as_one(entry: Row, rows: Sequence[Statement]) -> Statement:
    """Inserts into different tables, which cannot depend on each other. One statement takes a third of the CPU."""
    parts = [f"turn AS ({IN_COMMIT_ORDER})", *(f"row_{n} AS ({sql})" for n, (sql, _) in enumerate(rows))]
    sql = f"WITH {', '.join(parts)} INSERT INTO entries ({ENTRY}) SELECT ?, ?, ?, ? FROM turn"
    return sql, [*(value for _, values in rows for value in values), *entry]
