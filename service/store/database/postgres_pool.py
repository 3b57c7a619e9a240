"""Connections to PostgreSQL that notice an outage soon, fail fast during it, and come back after it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, wraps
from time import monotonic
from typing import Any, Self, TypeVar, cast

import psycopg
from eventsourcing.persistence import PersistenceError
from eventsourcing.postgres import PostgresDatastore, PostgresFactory
from eventsourcing.utils import Environment
from psycopg import errors
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg_pool import PoolTimeout

from service.errors import CannotStart
from service.store.database.database import TIMEOUT, Row, Statement, cause_of, log

T = TypeVar("T")
R = TypeVar("R")
BRIEFLY = 0.25  # seconds to wait for a connection while the server is known to be away
# A peer that vanishes or hangs without a word is given up after ten seconds, not after the system's two hours.
DEFAULTS = {
    "connect_timeout": TIMEOUT,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
}
# An entry is acknowledged only once it is on disk, whatever the server's own default.
OPTIONS = f"-c synchronous_commit=on -c lock_timeout={TIMEOUT}s"
MALFORMED = "The PostgreSQL URL is malformed. Percent-encode any of @ : / ? # % in its password."


class Hung(psycopg.OperationalError):
    pass


class Impatient(psycopg.Connection[T]):
    """Gives up on a silent server. TCP's timeout cannot, since the machine of a hung one still acknowledges."""

    patience = 0.0  # seconds, or 0 for no limit

    @classmethod
    def connect(cls, *args: Any, **kwargs: Any) -> Self:
        made = super().connect(*args, **kwargs)
        made.patience = int(kwargs["tcp_user_timeout"]) / 1000
        return made

    def wait(self, gen: PQGen[R], *args: Any, **kwargs: Any) -> R:
        try:
            return super().wait(self._while_heard(gen), *args, **kwargs)
        except Hung:
            self.pgconn.finish()
            raise

    def _while_heard(self, gen: PQGen[R]) -> PQGen[R]:
        heard = monotonic()
        try:
            wanted = next(gen)
            while True:
                if ready := (yield wanted):
                    heard = monotonic()
                elif 0 < self.patience < monotonic() - heard:
                    raise Hung(f"PostgreSQL has not answered for {self.patience:g} seconds.")
                wanted = gen.send(ready)
        except StopIteration as done:
            return cast(R, done.value)


def connection_settings(url: str) -> dict[str, Any]:
    """Tried once, so that a wrong URL is told at the start. No message quotes the password."""
    try:
        given: dict[str, Any] = {"application_name": "battlelog", **DEFAULTS, **conninfo_to_dict(url)}
    except psycopg.Error:
        raise CannotStart(MALFORMED) from None
    if any("@" in given.get(part, "") for part in ("host", "port", "dbname")):
        raise CannotStart(MALFORMED)  # a piece of the password has landed there
    given |= {
        "client_encoding": "UTF8",
        "options": f"{OPTIONS} {given.get('options', '')} -c search_path=public",
    }
    try:
        with psycopg.connect(**given) as connection:
            encoding = connection.info.parameter_status("server_encoding")
    except psycopg.Error as error:
        raise CannotStart(f"Cannot reach PostgreSQL: {cause_of(error)}") from None
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise CannotStart(f"The database's encoding is {encoding}, which cannot hold every name. Use UTF8.")
    return given


def pooled(connection: dict[str, Any]) -> PostgresFactory:
    # The library insists on these five; they are replaced below, since a URL may hold any, such as sslmode.
    settings = {f"POSTGRES_{name}": "-" for name in ("DBNAME", "HOST", "PORT", "USER", "PASSWORD")} | {
        "POSTGRES_CONNECT_TIMEOUT": str(TIMEOUT),
        "POSTGRES_LOCK_TIMEOUT": str(TIMEOUT),
        "POSTGRES_IDLE_IN_TRANSACTION_SESSION_TIMEOUT": "60",
        "POSTGRES_POOL_SIZE": "2",
        "POSTGRES_MAX_OVERFLOW": "8",
        "ORIGINATOR_ID_TYPE": "text",
    }
    factory = PostgresFactory(Environment("", settings))
    pool = factory.datastore.pool

    class Watched(Impatient[DictRow]):
        """Without it, requests would each hold a thread for the whole timeout, and queue behind each other."""

        @classmethod
        def connect(cls, *args: Any, **kwargs: Any) -> Self:
            try:
                made = super().connect(*args, **kwargs)
            except psycopg.OperationalError as error:
                if pool.timeout != BRIEFLY:  # a request learns only that it waited in vain
                    log.warning("Cannot reach PostgreSQL: %s", cause_of(error))
                pool.timeout = BRIEFLY
                raise
            pool.timeout = TIMEOUT
            return made

    pool.connection_class = Watched
    pool.kwargs = connection | {"row_factory": dict_row}
    pool.reconnect_timeout = TIMEOUT  # else its backoff outlasts the outage by minutes
    return factory


def committed(datastore: PostgresDatastore, statements: Sequence[Statement]) -> list[Row]:
    """In one round trip, and never tried again: the commit may have gone through."""
    try:
        with datastore.get_connection() as connection:
            cursor = _sent(connection, statements)
            return [tuple(row.values()) for row in cursor] if cursor.description else []
    except PersistenceError as error:
        _renew_after(error, datastore)
        raise


def _sent(connection: psycopg.Connection[T], statements: Sequence[Statement]) -> psycopg.Cursor[T]:
    """Answers with the last one's cursor."""
    if len(statements) == 1:  # a transaction in itself
        return connection.execute(in_dialect(statements[0][0]), statements[0][1] or None)
    with connection.pipeline() as pipeline:
        try:
            cursor = connection.execute("BEGIN", prepare=False)
            for sql, values in statements:
                cursor = connection.execute(in_dialect(sql), values or None)
            connection.execute("COMMIT", prepare=False)
        except psycopg.Error:
            with suppress(psycopg.Error):  # the statements after the failed one say only "aborted"
                pipeline.sync()
            raise
    return cursor


def retried_once(read: Callable[..., T]) -> Callable[..., T]:
    """A read that fails on a dead connection is tried once more, on a fresh one."""

    @wraps(read)
    def retrying(self: Any, *args: Any, **kwargs: Any) -> T:
        try:
            return read(self, *args, **kwargs)
        except PersistenceError as error:
            if not _renew_after(error, self.datastore):
                raise
            return read(self, *args, **kwargs)

    return retrying


def _renew_after(error: PersistenceError, datastore: PostgresDatastore) -> bool:
    """After a restart every pooled connection is dead, and after a failover every one is read-only."""
    cause = error.__cause__
    state = getattr(cause, "sqlstate", None) or "08"  # none comes from a peer that is gone
    is_about_the_connection = isinstance(cause, psycopg.OperationalError | psycopg.InterfaceError)
    lost = is_about_the_connection and state.startswith(("08", "57P")) and not isinstance(cause, PoolTimeout)
    if stale := lost or isinstance(cause, errors.ReadOnlySqlTransaction):
        datastore.pool.drain()
    return stale


@lru_cache(maxsize=256)
def in_dialect(sql: str) -> bytes:
    return sql.replace("?", "%s").encode()
