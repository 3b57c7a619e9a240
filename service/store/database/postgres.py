"""The store in PostgreSQL, which several workers can share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import psycopg
from psycopg.rows import tuple_row

from service.errors import Conflict
from service.store.database.database import Database, ForEach, Row, Select, Statement
from service.store.database.postgres_pool import (
    Impatient,
    committed,
    connection_settings,
    in_dialect,
    pooled,
    retried_once,
)
from service.store.database.recorders import PostgresEntries, PostgresSnapshots

SETUP_LOCK = 0xBA771E
WHOLE_STORE = 60  # times the usual patience, for a statement that may sort or write all of it


class Postgres(Database):
    POSITION = "notification_id"
    FAULT = psycopg.Error
    CONFLICT = psycopg.IntegrityError
    LIFT_GUARD = "DROP TRIGGER IF EXISTS entries_append_only ON entries"
    APPEND_ONLY = (
        "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN RAISE EXCEPTION ''entries are append-only''; END'",
        "CREATE OR REPLACE TRIGGER entries_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON entries"
        " FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()",
    )

    def __init__(self, url: str) -> None:
        self._connection = connection_settings(url)
        self.name = str(self._connection.get("dbname") or "battlelog")
        self.factory = factory = pooled(self._connection)
        self.datastore = factory.datastore
        with self.translating():
            self.recorder = self.reader = self._entries = PostgresEntries(
                self.datastore, events_table_name="entries", tracking_table_name="tracking"
            )
            self.snapshots = self._snapshots = PostgresSnapshots(
                self.datastore, events_table_name="snapshots"
            )

    def query(self, sql: str, *values: Any) -> list[Row]:
        with self.translating():
            return self._query(sql, values)

    @retried_once
    def _query(self, sql: str, values: Sequence[Any]) -> list[Row]:
        with self.datastore.get_connection() as connection:
            return connection.cursor(row_factory=tuple_row).execute(in_dialect(sql), values).fetchall()

    def write(self, statements: Sequence[Statement]) -> list[Row]:
        with self.translating():
            return committed(self.datastore, statements)

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        with self.translating(), psycopg.connect(**self._connection, autocommit=True) as connection:
            connection.execute("SET lock_timeout = 0")
            connection.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
            yield
            self.datastore.register_type_adapters()  # another worker may have made the types meanwhile

    @contextmanager
    def at_one_moment(self) -> Iterator[Select]:
        def select(sql: str) -> Iterator[Row]:
            with connection.cursor("rows") as cursor:  # named, so the rows stay on the server
                yield from cursor.execute(in_dialect(sql))

        with self.translating(), self._for_long_work() as connection:
            connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield select

    @contextmanager
    def filling(self) -> Iterator[ForEach]:
        with self.translating(), self._for_long_work() as connection:
            connection.execute("LOCK TABLE entries IN EXCLUSIVE MODE")
            if connection.execute("SELECT 1 FROM entries LIMIT 1").fetchall():
                raise Conflict

            def for_each(sql: str, rows: Iterable[Row]) -> None:
                rows = iter(rows)
                while batch := list(islice(rows, 500)):  # the driver keeps a result for each row of a call
                    connection.cursor().executemany(in_dialect(sql), batch)

            yield for_each
            connection.execute(
                "SELECT setval(pg_get_serial_sequence('entries', 'notification_id'), MAX(notification_id))"
                " FROM entries"
            )

    def columns(self, table: str) -> list[str]:
        sql = "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped"
        return self.column(f"{sql} ORDER BY attnum", table)

    def size(self) -> int:
        return self.value("SELECT pg_database_size(current_database())") or 0

    def create_library_tables(self) -> None:
        with self.translating():
            self._entries.create_table()
            self._snapshots.create_table()

    def close(self) -> None:
        self.factory.close()

    def _for_long_work(self) -> Impatient[Row]:
        connection = Impatient[Row].connect(**self._connection)
        connection.patience *= WHOLE_STORE
        return connection
