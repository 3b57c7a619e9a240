"""Replacing what is derived from the entries: tags, rolls, snapshots and summaries."""

from domain.log.state.encounter import Encounter
from service.store.database.database import Database, Statement
from service.store.logs.summaries import FOLLOWER, summary_rows
from service.store.schema import schema
from service.store.schema.tables import DERIVED

# Each table, with its columns for the log and the seq.
BY_ENTRY = (
    ("tags", "log", "seq"),
    ("rolls", "log", "seq"),
    ("snapshots", "originator_id", "originator_version"),
)
ALL = (*BY_ENTRY, ("board", "log", "seq"))


def make_missing_tables(db: Database) -> None:
    if not all(map(db.has_table, (*DERIVED, "tracking"))):
        with db.setting_up():
            schema.create(db)


def logs_with_rows(db: Database) -> list[str]:
    others = "".join(f" UNION SELECT {log} FROM {table}" for table, log, _ in ALL)
    return db.column(f"SELECT originator_id FROM entries UNION SELECT log FROM tallies{others}")


def drop_beyond_the_end(log: str) -> list[Statement]:
    size = "(SELECT COALESCE(MAX(originator_version), 0) FROM entries WHERE originator_id = ?)"
    sql = "DELETE FROM {} WHERE {} = ? AND {} NOT BETWEEN 1 AND " + size
    return [(sql.format(*place), (log, log)) for place in ALL]


def drop_stretch(log: str, first: int, last: int) -> list[Statement]:
    sql = "DELETE FROM {} WHERE {} = ? AND {} BETWEEN ? AND ?"
    return [(sql.format(*place), (log, first, last)) for place in BY_ENTRY]


def replace_summary(state: Encounter) -> list[Statement]:
    """A newer one, which a worker has made meanwhile, stays."""
    return [("DELETE FROM board WHERE log = ? AND seq <= ?", (state.log, state.seq)), *summary_rows(state)]


def summaries_reach(position: int) -> Statement:
    sql = (
        "INSERT INTO tracking VALUES (?, ?)"
        " ON CONFLICT (application_name) DO UPDATE SET notification_id = excluded.notification_id"
    )
    return sql, (FOLLOWER, position)
