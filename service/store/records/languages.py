"""The language that a seat has chosen, or that the GM has chosen for the table's channels."""

from typing import Literal

from service.store.database.database import Statement, StorePart

Code = Literal["en", "ja", "ko"]


class LanguageStore(StorePart):
    def of(self, reader: str) -> Code | None:
        """`reader` is a seat's id, or the campaign's for its table."""
        return self._db.value("SELECT code FROM languages WHERE reader = ?", reader)


def language_row(reader: str, code: Code | None) -> Statement:
    if not code:
        return "DELETE FROM languages WHERE reader = ?", (reader,)
    sql = "INSERT INTO languages VALUES (?, ?) ON CONFLICT (reader) DO UPDATE SET code = excluded.code"
    return sql, (reader, code)
