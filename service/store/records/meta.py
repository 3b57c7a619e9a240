"""Single values about the store as a whole, such as its schema version and the heartbeat, and shared limits."""

from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from domain.log.format.entry import stamp
from service.store.database.database import Database, Statement, StorePart

SET = "INSERT INTO meta VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
SWAP = f"{SET} WHERE meta.value = ? RETURNING name"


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


class Allowance(NamedTuple):
    """A limit that all workers share and that outlasts a restart: so many at once, and then one at a time."""

    name: str
    at_once: int
    every: timedelta

    def spend(self, db: Database, who: str, now: datetime) -> int:
        """Takes one and answers 0, or answers with the seconds until there is one to take."""
        name = f"allowance {self.name} {who}"
        while True:
            stored = Meta(db).get(name)  # when it will be full again
            full = (max(now, datetime.fromisoformat(stored)) if stored else now) + self.every
            if (wait := (full - now - self.at_once * self.every).total_seconds()) > 0:
                return ceil(wait)
            if db.execute(SWAP, name, stamp(full), stored or ""):
                return 0
