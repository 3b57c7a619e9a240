"""Which Discord account holds a seat, and which thread an encounter is played in.

A link lasts as long as the seat's token: revoking the seat, or replacing a leaked token, ends it.
A thread is a channel of notices, whose recipient is its encounter.
"""

from typing import NamedTuple

import msgspec

from domain.words import Seat
from service.store.database.database import Statement, StorePart
from service.store.notices.outbox import AT_ONCE
from service.store.records.idempotency import result_row
from service.store.records.seats import hashed

MOST_UNSENT = 20  # for an account in an encounter; the oldest go
OWN = "account = ? AND log = ?"
NEWEST_FIRST = "ORDER BY made DESC, id DESC"
SAME_TOKEN = "JOIN seats ON seats.id = own.seat AND seats.token = own.token"
LINKS = f"discord_links AS own {SAME_TOKEN}"
THREADS = "SELECT campaign, recipient, address, failure, failed_at, delivered_at FROM channels WHERE kind = 'thread'"


class Unsent(NamedTuple):
    """What somebody typed and the server refused. Discord itself keeps nothing of it."""

    id: str  # the interaction's
    command: str
    typed: dict[str, str]  # by option
    seq: int  # the log's last entry at the time


class Thread(NamedTuple):
    campaign: str
    log: str
    channel: str  # Discord's id
    failure: str | None  # unless a message has arrived since


class DiscordStore(StorePart):
    def seats_of(self, account: str) -> list[tuple[Seat, str, str]]:
        """Each with its campaign and its token's hash."""
        sql = f"SELECT id, name, role, seats.campaign, own.token FROM {LINKS} WHERE account = ? ORDER BY created"
        return [(Seat(*seat), campaign, token) for *seat, campaign, token in self._db.query(sql, account)]

    def accounts(self, campaign: str) -> dict[str, str]:
        """By seat."""
        return dict(self._db.query(f"SELECT id, account FROM {LINKS} WHERE seats.campaign = ?", campaign))

    def with_code(self, code: str, now: str) -> tuple[Seat, str] | None:
        """The seat and its campaign."""
        sql = f"SELECT id, name, role, campaign FROM discord_codes AS own {SAME_TOKEN} WHERE code = ? AND expires > ?"
        for id, name, role, campaign in self._db.query(sql, hashed(code), now):
            return Seat(id, name, role), campaign
        return None

    def last_whisper_shown(self, seat: str, log: str) -> int:
        return self._db.value("SELECT seq FROM discord_whispers WHERE seat = ? AND log = ?", seat, log) or 0

    def note_whisper_shown(self, seat: str, log: str, seq: int) -> None:
        sql = (
            "INSERT INTO discord_whispers VALUES (?, ?, ?) ON CONFLICT (seat, log)"
            " DO UPDATE SET seq = excluded.seq WHERE discord_whispers.seq < excluded.seq"
        )
        self._db.execute(sql, seat, log, seq)

    def unsent(self, account: str, log: str) -> list[Unsent]:
        """The newest first."""
        sql = f"SELECT id, command, typed, seq FROM discord_unsent WHERE {OWN} {NEWEST_FIRST}"
        return [
            Unsent(id, command, msgspec.json.decode(typed), seq)
            for id, command, typed, seq in self._db.query(sql, account, log)
        ]

    def keep(self, account: str, log: str, unsent: Unsent, now: str) -> None:
        typed = msgspec.json.encode(unsent.typed).decode()
        add = "INSERT INTO discord_unsent VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
        newest = f"SELECT id FROM discord_unsent WHERE {OWN} {NEWEST_FIRST} LIMIT {MOST_UNSENT}"
        self._db.write(
            [
                (add, (account, log, unsent.id, now, unsent.seq, unsent.command, typed)),
                (f"DELETE FROM discord_unsent WHERE {OWN} AND id NOT IN ({newest})", (account, log) * 2),
            ]
        )

    def thread(self, channel: str) -> Thread | None:
        return next(iter(self._threads("address", channel)), None)

    def threads(self, campaign: str) -> list[Thread]:
        return self._threads("campaign", campaign)

    def _threads(self, column: str, value: str) -> list[Thread]:
        return [
            Thread(campaign, log, channel, failure if (failed or "") >= (delivered or "") else None)
            for campaign, log, channel, failure, failed, delivered in self._db.query(
                f"{THREADS} AND {column} = ? ORDER BY recipient", value
            )
        ]


def code_rows(seat: str, code: str, expires: str) -> list[Statement]:
    """A seat has one code at a time, of which only the hash is stored."""
    sql = "INSERT INTO discord_codes SELECT id, token, ?, ? FROM seats WHERE id = ? AND token IS NOT NULL"
    return [("DELETE FROM discord_codes WHERE seat = ?", (seat,)), (sql, (hashed(code), expires, seat))]


def link_rows(code: str, seat: str, campaign: str, account: str) -> list[Statement]:
    """Raises Conflict when it is written, if the code has been used meanwhile."""
    former = "DELETE FROM discord_links WHERE seat = ? OR (account = ? AND campaign = ?)"
    link = "INSERT INTO discord_links SELECT seat, token, ?, ? FROM discord_codes WHERE seat = ?"
    return [
        result_row("discord code", hashed(code), None, ""),
        (former, (seat, account, campaign)),
        (link, (account, campaign, seat)),
        ("DELETE FROM discord_whispers WHERE seat = ?", (seat,)),  # another account may have seen them
        ("DELETE FROM discord_codes WHERE seat = ?", (seat,)),
    ]


def unlink_rows(seat: str) -> list[Statement]:
    return [(f"DELETE FROM {name} WHERE seat = ?", (seat,)) for name in ("discord_codes", "discord_links")]


def retry_rows(thread: Thread) -> list[Statement]:
    """The story goes on where it stopped."""
    own, key = "campaign = ? AND recipient = ? AND kind = 'thread'", (thread.campaign, thread.log)
    return [
        (f"UPDATE channels SET disabled = 0, failure = NULL, failed_at = NULL WHERE {own}", key),
        (f"UPDATE outbox SET due = ?, attempts = 0, failing_since = NULL WHERE {own}", (AT_ONCE, *key)),
    ]
