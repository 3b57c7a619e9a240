"""Which campaign each encounter is in."""

from service.store.database.database import Statement, StorePart

SIZE = "(SELECT MAX(originator_version) FROM entries WHERE originator_id = id)"


class EncounterIndex(StorePart):
    def campaign_of(self, log: str) -> str | None:
        return self._db.value("SELECT campaign FROM encounters WHERE id = ?", log)

    def all(self) -> list[str]:
        return self._db.column("SELECT id FROM encounters ORDER BY id")


def encounter_row(log: str, campaign: str) -> Statement:
    return "INSERT INTO encounters VALUES (?, ?)", (log, campaign)
