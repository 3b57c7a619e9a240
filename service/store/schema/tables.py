"""Whole tables out of one store and into another, in a form that is the same on both kinds."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from service.store.database.database import ENTRY, Database, Row, Select, marks
from service.store.schema import schema

KEPT = (*schema.RECORDS, "tracking", "entries")  # what cannot be derived
DERIVED = (*schema.READ_MODELS, "snapshots")
OURS = "application_name <> '__migration__'"  # that row of `tracking` is the library's own


class Table(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Iterable[Row]  # to be read before the next table's


def tables_of(
    db: Database, select: Select, names: Iterable[str], version: int = schema.VERSION
) -> Iterator[Table]:
    """Positions have gaps on PostgreSQL, so entries go out in order without them, and a follower's as a count."""
    for name in names:
        if name == "entries":
            rows = select(f"SELECT {ENTRY} FROM entries ORDER BY {db.POSITION}")
            yield Table(name, ENTRY.split(", "), ((*row[:3], _as_bytes(row[3])) for row in rows))
        elif name == "tracking":
            count = f"SELECT COUNT(*) FROM entries WHERE entries.{db.POSITION} <= tracking.notification_id"
            rows = select(f"SELECT application_name, ({count}) FROM tracking WHERE {OURS}")
            yield Table(name, ("application_name", "notification_id"), rows)
        elif schema.SINCE.get(name, 1) <= version and (columns := db.columns(name)):
            columns = [each for each in columns if schema.SINCE.get(f"{name}.{each}", 1) <= version]
            yield Table(name, columns, select(f"SELECT {', '.join(columns)} FROM {name}"))


def fill(db: Database, tables: Iterable[Table]) -> None:
    """All or nothing. They take the place of what a start left in the store, such as its admin token."""
    with db.filling() as for_each:
        for name, columns, rows in tables:
            if name == "entries":
                columns = (*columns, db.POSITION)
                rows = ((*row, position) for position, row in enumerate(rows, 1))
            else:
                for_each(f"DELETE FROM {name} WHERE {OURS if name == 'tracking' else 'TRUE'}", [()])
            for_each(f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({marks(columns)})", rows)


def _as_bytes(state: object) -> bytes:
    """In SQLite a damaged row can hold a value of any type."""
    return state if isinstance(state, bytes) else str(state).encode()
