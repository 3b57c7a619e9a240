"""Which campaign each encounter is in."""

from service.store.database.database import Database, Statement

SIZE = "(SELECT MAX(originator_version) FROM entries WHERE originator_id = id)"


class EncounterIndex:
    def __init__(self, db: Database) -> None:
        self._db = db

    def size(self, campaign: str, log: str) -> int | None:
        """The number of its entries, or None if the campaign has no such encounter."""
        found = self._db.query(f"SELECT {SIZE} FROM encounters WHERE id = ? AND campaign = ?", log, campaign)
        return (found[0][0] or 0) if found else None

    def campaign_of(self, log: str) -> str | None:
        found = self._db.query("SELECT campaign FROM encounters WHERE id = ?", log)
        return found[0][0] if found else None

    def all(self) -> list[str]:
        return [id for (id,) in self._db.query("SELECT id FROM encounters ORDER BY id")]


def encounter_row(log: str, campaign: str) -> Statement:
    return "INSERT INTO encounters VALUES (?, ?)", (log, campaign)
