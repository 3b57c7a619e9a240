"""The language that a seat has chosen, or that the GM has chosen for the table's channels."""

from typing import Literal

from service.store.database.database import Database, Statement

Code = Literal["en", "ja", "ko"]


class LanguageStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, reader: str) -> Code | None:
        """`reader` is a seat's id, or the campaign's for its table."""
        found = self._db.query("SELECT code FROM languages WHERE reader = ?", reader)
        return found[0][0] if found else None


def language_row(reader: str, code: Code | None) -> Statement:
    if not code:
        return "DELETE FROM languages WHERE reader = ?", (reader,)
    sql = "INSERT INTO languages VALUES (?, ?) ON CONFLICT (reader) DO UPDATE SET code = excluded.code"
    return sql, (reader, code)
