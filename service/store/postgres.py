"""The store in PostgreSQL, which several workers can share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, wraps
from inspect import unwrap
from typing import Any, TypeVar

import psycopg
from eventsourcing.persistence import InterfaceError, OperationalError, StoredEvent, Tracking
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresFactory, PostgresProcessRecorder
from eventsourcing.utils import Environment
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row, tuple_row

from service.errors import CannotStart
from service.store.database import TIMEOUT, Database, Row, Statement

T = TypeVar("T")
SETUP_LOCK = 0xBA771E


def patient_once(read: Callable[..., T]) -> Callable[..., T]:
    """In place of the library's ten retries, which can stall for minutes: one, on a fresh connection."""

    @wraps(read)
    def retrying(self: Any, *args: Any, **kwargs: Any) -> T:
        try:
            return read(self, *args, **kwargs)
        except (InterfaceError, OperationalError) as error:
            if isinstance(
                error.__cause__, psycopg.errors.QueryCanceled
            ) or "couldn't get a connection" in str(error):
                raise
            self.datastore.pool.drain()  # after a restart, every pooled connection is dead
            return read(self, *args, **kwargs)

    return retrying


class Entries(PostgresProcessRecorder):
    select_events = patient_once(unwrap(PostgresProcessRecorder.select_events))
    max_tracking_id = patient_once(unwrap(PostgresProcessRecorder.max_tracking_id))

    def _notify_channel(self, curs: Any) -> None:
        """Nobody listens: workers pull from the notification log."""


class Snapshots(PostgresAggregateRecorder):
    select_events = patient_once(unwrap(PostgresAggregateRecorder.select_events))


class Postgres(Database):
    POSITION = "notification_id"
    FAULT = psycopg.Error
    CONFLICT = psycopg.IntegrityError
    APPEND_ONLY = (
        "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN RAISE EXCEPTION ''entries are append-only''; END'",
        "CREATE OR REPLACE TRIGGER entries_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON entries"
        " FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()",
    )

    def __init__(self, url: str) -> None:
        try:
            given: dict[str, Any] = {
                "connect_timeout": TIMEOUT,
                "tcp_user_timeout": 10_000,
                **conninfo_to_dict(url),
            }
            psycopg.connect(**given).close()
        except psycopg.Error as error:
            cause = (
                str(error).partition("\n")[0]
                if isinstance(error, psycopg.OperationalError)
                else "a malformed URL"
            )
            raise CannotStart(f"Cannot reach PostgreSQL: {cause}") from None
        self._connection = given
        settings = dict.fromkeys(
            (f"POSTGRES_{name}" for name in ("DBNAME", "HOST", "PORT", "USER", "PASSWORD")), "-"
        )
        settings |= {
            "POSTGRES_CONNECT_TIMEOUT": str(TIMEOUT),
            "POSTGRES_LOCK_TIMEOUT": str(TIMEOUT),
            "POSTGRES_IDLE_IN_TRANSACTION_SESSION_TIMEOUT": "60",
            "POSTGRES_POOL_SIZE": "2",
            "POSTGRES_MAX_OVERFLOW": "8",
            "ORIGINATOR_ID_TYPE": "text",
        }
        self.factory = factory = PostgresFactory(Environment("", settings))
        self.datastore = factory.datastore
        # The library takes five connection settings; a URL may hold any, such as sslmode.
        options = f"{given.get('options', '')} -c search_path=public -c lock_timeout={TIMEOUT}s"
        self.datastore.pool.kwargs = given | {"row_factory": dict_row, "options": options}
        self.datastore.pool.reconnect_timeout = TIMEOUT  # else its backoff outlasts the outage by minutes
        with self.translating():
            self.recorder = self._entries = Entries(
                self.datastore, events_table_name="entries", tracking_table_name="tracking"
            )
            self.snapshots = self._snapshots = Snapshots(self.datastore, events_table_name="snapshots")

    def query(self, sql: str, *values: Any) -> list[Row]:
        with self.translating():
            return self._query(sql, values)

    @patient_once
    def _query(self, sql: str, values: Sequence[Any]) -> list[Row]:
        with self.datastore.get_connection() as connection:
            return connection.cursor(row_factory=tuple_row).execute(_in_dialect(sql), values).fetchall()

    def write(
        self,
        statements: Sequence[Statement],
        events: Sequence[StoredEvent] = (),
        tracking: Tracking | None = None,
    ) -> list[Row]:
        with self.translating(), self.datastore.get_connection() as connection:
            with connection.transaction(), connection.pipeline():
                if events:  # first, so that the table's lock is always taken before any row's
                    self._entries._insert_stored_events(connection.cursor(), events)
                if tracking:
                    self._entries._insert_tracking(connection.cursor(), tracking)
                cursor = connection.cursor(row_factory=tuple_row)
                for sql, values in statements:
                    cursor = connection.cursor(row_factory=tuple_row).execute(
                        _in_dialect(sql), values or None
                    )
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        with self.translating(), psycopg.connect(**self._connection, autocommit=True) as connection:
            connection.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
            yield
            self.datastore.register_type_adapters()  # another worker may have made the types meanwhile

    def has_table(self, name: str) -> bool:
        return self.query("SELECT to_regclass(?)", name)[0][0] is not None

    def create_library_tables(self) -> None:
        with self.translating():
            self._entries.create_table()
            self._snapshots.create_table()

    def close(self) -> None:
        self.factory.close()


@lru_cache(maxsize=256)
def _in_dialect(sql: str) -> bytes:
    return sql.replace("?", "%s").encode()
