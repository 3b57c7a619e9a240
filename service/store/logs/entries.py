"""Entries as bare rows, for the few who must see them even when they cannot be decoded, and a log's own row."""

from collections.abc import Iterator, Sequence

from service.store.database.database import ENTRY, Database, Row, Statement

AT = "WHERE originator_id = ? AND originator_version = ?"
PAGE = 500
# Waits and fails as a real entry would, if the table is locked or read-only.
APPEND_NOTHING: Statement = (f"INSERT INTO entries ({ENTRY}) SELECT {ENTRY} FROM entries WHERE 1 = 0", ())
SIZE = "(SELECT MAX(originator_version) FROM entries WHERE originator_id = id)"


def stored_row(db: Database, log: str, seq: int) -> Row | None:
    return db.row(f"SELECT {ENTRY} FROM entries {AT}", log, seq)


def pages_of_rows(db: Database) -> Iterator[list[Row]]:
    """Every entry of the store, in the order of their commits."""
    sql = f"SELECT {db.POSITION}, {ENTRY} FROM entries WHERE {db.POSITION} > ? ORDER BY {db.POSITION} LIMIT ?"
    after = 0
    while page := db.query(sql, after, PAGE):
        after = page[-1][0]
        yield [row[1:] for row in page]


def put_back(db: Database, rows: Sequence[Row]) -> None:
    """The one place that lifts the append-only guard, and only within its own transaction."""
    updates: list[Statement] = [
        (f"UPDATE entries SET topic = ?, state = ? {AT}", (*row[2:], *row[:2])) for row in rows
    ]
    db.write([(db.LIFT_GUARD, ()), *updates, *((sql, ()) for sql in db.APPEND_ONLY)])


def encounter_row(log: str, campaign: str) -> Statement:
    return "INSERT INTO encounters VALUES (?, ?)", (log, campaign)
