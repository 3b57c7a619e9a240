"""Our own tables, and the version of the whole."""

from service.errors import CannotStart
from service.notices.tables import TABLES
from service.store.database import Database

VERSION = 1

# What cannot be had from the logs: secrets, addresses, and which campaign a log is in.
RECORDS = {
    "meta": "name TEXT PRIMARY KEY, value TEXT NOT NULL",
    "signing_keys": "public TEXT PRIMARY KEY, private TEXT, number INTEGER NOT NULL UNIQUE",
    "seats": "id TEXT PRIMARY KEY, campaign TEXT NOT NULL, name TEXT NOT NULL, role TEXT NOT NULL,"
    " token TEXT UNIQUE, created TEXT NOT NULL",
    "encounters": "id TEXT PRIMARY KEY, campaign TEXT NOT NULL",
    "chains": "anchor TEXT PRIMARY KEY, secret TEXT NOT NULL",
    "afresh": "log TEXT PRIMARY KEY, at TEXT NOT NULL",
    **TABLES,
}
# What `battlelog rebuild` drops and makes again, with the library's snapshots.
READ_MODELS = {
    "tags": "log TEXT NOT NULL, tag TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (log, tag, seq)",
    "board": "log TEXT PRIMARY KEY, campaign TEXT NOT NULL, seq INTEGER NOT NULL, due TEXT,"
    " seconds INTEGER NOT NULL, card TEXT NOT NULL",
}
INDEXES = {
    "seats_by_campaign": "seats (campaign)",
    "board_by_campaign": "board (campaign)",
    "board_by_due": "board (due)",
}


def prepare(db: Database) -> None:
    """Makes the tables of a new store, and refuses one that a later version has written."""
    with db.setting_up():
        found = db.query("SELECT value FROM meta WHERE name = 'schema'") if db.has_table("meta") else []
        if found and int(found[0][0]) > VERSION:
            raise CannotStart(
                f"This store has schema version {found[0][0]}; this battlelog reads {VERSION}. Upgrade it."
            )
        if not found:
            create(db)


def create(db: Database) -> None:
    """Makes whichever tables are missing. The caller holds `setting_up`."""
    db.create_library_tables()
    statements = [
        *(
            f"CREATE TABLE IF NOT EXISTS {name} ({columns})"
            for name, columns in (RECORDS | READ_MODELS).items()
        ),
        *(f"CREATE INDEX IF NOT EXISTS {name} ON {what}" for name, what in INDEXES.items()),
        *db.APPEND_ONLY,
        f"INSERT INTO meta VALUES ('schema', '{VERSION}') ON CONFLICT DO NOTHING",
    ]
    db.write([(sql, ()) for sql in statements])
