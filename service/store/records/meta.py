"""Single values about the store as a whole: its schema version, the admin token's hash, the heartbeat."""

from service.store.database.database import Database, Statement


class Meta:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, name: str) -> str | None:
        found = self._db.query("SELECT value FROM meta WHERE name = ?", name)
        return found[0][0] if found else None

    def set(self, name: str, value: str) -> None:
        self._db.write([meta_row(name, value)])

    def set_if_new(self, name: str, value: str) -> bool:
        return bool(
            self._db.execute(
                "INSERT INTO meta VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING name", name, value
            )
        )


def meta_row(name: str, value: str) -> Statement:
    return "INSERT INTO meta VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value", (
        name,
        value,
    )
