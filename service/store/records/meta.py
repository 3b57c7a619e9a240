"""Single values about the store as a whole: its schema version, the admin token's hash, the heartbeat."""

from service.store.database.database import Statement, StorePart

SET = "INSERT INTO meta VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"


class Meta(StorePart):
    def get(self, name: str) -> str | None:
        return self._db.value("SELECT value FROM meta WHERE name = ?", name)

    def set(self, name: str, value: str) -> None:
        self._db.write([meta_row(name, value)])

    def set_if_new(self, name: str, value: str) -> bool:
        sql = "INSERT INTO meta VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING name"
        return bool(self._db.execute(sql, name, value))


def meta_row(name: str, value: str) -> Statement:
    return SET, (name, value)
