"""The seats of each campaign, and their languages. Of a token only the hash is stored."""

import hashlib
import secrets
from contextlib import suppress
from typing import Literal, NamedTuple

from domain.words import Role, Seat
from projections.view import View
from service.errors import StoreAway
from service.store.database.database import Statement, StorePart
from service.store.logs.entries import SIZE
from service.store.notices.channels import ending_rows
from service.store.records.idempotency import result_row
from service.store.records.meta import meta_row

TOKEN_ENDED = "token ended"  # in `meta`. It changes each time, so that every worker checks its open streams
Code = Literal["en", "ja", "ko"]


class SeatView(View):
    id: str
    name: str
    role: Role
    revoked: bool

    @property
    def seat(self) -> Seat:
        return Seat(self.id, self.name, self.role)


class Holder(NamedTuple):
    seat: Seat
    campaign: str
    language: str | None
    site: str | None


def hashed(token: str) -> str:
    """A token is 192 random bits, so a fast hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class SeatStore(StorePart):
    def with_token(self, token: str) -> Holder | None:
        sql = "SELECT id, name, role, campaign, code, site FROM seats LEFT JOIN languages ON reader = id"
        for id, name, role, *rest in self._db.query(f"{sql} WHERE token = ?", hashed(token)):
            return Holder(Seat(id, name, role), *rest)
        return None

    def note_site(self, token: str, site: str) -> None:
        with suppress(StoreAway):  # reading goes on while the store takes no writes
            self._db.execute("UPDATE seats SET site = ? WHERE token = ?", site, hashed(token))

    def site_for(self, campaign: str, recipient: str) -> str | None:
        """The GM's, with which every seat's link began, or else the recipient's own. Never another player's."""
        sql = (
            "SELECT site FROM seats WHERE campaign = ? AND (role = 'gm' OR id = ?) AND site IS NOT NULL"
            " ORDER BY role <> 'gm', created LIMIT 1"
        )
        return self._db.value(sql, campaign, recipient)

    def of(self, campaign: str) -> list[SeatView]:
        return self.with_size(campaign, "")[0]

    def with_size(self, campaign: str, log: str) -> tuple[list[SeatView], int | None]:
        """And in the same round trip that encounter's number of entries, or None if it is not the campaign's."""
        size = f"SELECT COALESCE({SIZE}, 0) FROM encounters WHERE id = ? AND campaign = ?"
        sql = f"SELECT id, name, role, token, ({size}) FROM seats WHERE campaign = ? ORDER BY created, role, name"
        rows = self._db.query(sql, log, campaign, campaign)
        seats = [SeatView(id, name, role, token is None) for id, name, role, token, _ in rows]
        return seats, rows[0][-1] if rows else None

    def language_of(self, reader: str) -> Code | None:
        """`reader` is a seat's id, or the campaign's for its table's channels."""
        return self._db.value("SELECT code FROM languages WHERE reader = ?", reader)

    def campaigns(self) -> list[str]:
        """The oldest first."""
        return self._db.column("SELECT campaign FROM seats GROUP BY campaign ORDER BY MIN(created)")


def seat_row(seat: Seat, campaign: str, token: str, created: str) -> Statement:
    values = (seat.id, campaign, seat.name, seat.role, hashed(token), created)
    return "INSERT INTO seats (id, campaign, name, role, token, created) VALUES (?, ?, ?, ?, ?, ?)", values


def place_row(campaign: str, seats: int) -> Statement:
    """Raises Conflict when it is written, if another worker has added a seat since there were so many."""
    return result_row(f"place {campaign}", str(seats), None, "")


def token_rows(seat: str, token: str | None) -> list[Statement]:
    """Ends the former token, and all that it has left behind. Without a new one the seat is revoked."""
    return [
        ("UPDATE seats SET token = ?, site = NULL WHERE id = ?", (token and hashed(token), seat)),
        *ending_rows(seat),
        meta_row(TOKEN_ENDED, secrets.token_hex(8)),
    ]


def language_row(reader: str, code: Code | None) -> Statement:
    if not code:
        return "DELETE FROM languages WHERE reader = ?", (reader,)
    sql = "INSERT INTO languages VALUES (?, ?) ON CONFLICT (reader) DO UPDATE SET code = excluded.code"
    return sql, (reader, code)
