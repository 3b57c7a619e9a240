"""The tables of the notices. They are records: backups copy them, and a rebuild leaves them alone."""

TABLES: dict[str, str] = {
    # A recipient is a seat's id, or the campaign's for its table. Whoever holds the lease sends.
    "channels": "recipient TEXT NOT NULL, kind TEXT NOT NULL, campaign TEXT NOT NULL, address TEXT NOT NULL,"
    " secret TEXT, disabled INTEGER NOT NULL DEFAULT 0, delivered_at TEXT, failed_at TEXT, failure TEXT,"
    " lease TEXT, busy_until TEXT NOT NULL DEFAULT '', PRIMARY KEY (campaign, recipient, kind)",
    "discord_users": "campaign TEXT NOT NULL, seat TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (campaign, seat)",
    # A row holds no text. It says when to look at a log (`due`), and what has been told of it.
    # The second key is there for its index, which keeps the look for due rows cheap.
    "outbox": "campaign TEXT NOT NULL, recipient TEXT NOT NULL, kind TEXT NOT NULL, log TEXT NOT NULL,"
    " marked INTEGER NOT NULL, due TEXT, told TEXT NOT NULL DEFAULT '{}', attempts INTEGER NOT NULL DEFAULT 0,"
    " failing_since TEXT, PRIMARY KEY (campaign, recipient, kind, log), UNIQUE (due, recipient, kind, log)",
}
