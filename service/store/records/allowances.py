"""Limits that all workers share and that outlast a restart: so many at once, and then one at a time."""

from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from domain.log.format.entry import stamp
from service.store.database.database import Database
from service.store.records.meta import SET, Meta

SWAP = f"{SET} WHERE meta.value = ? RETURNING name"


class Allowance(NamedTuple):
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
