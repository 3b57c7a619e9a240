"""What somebody typed in Discord and the server refused. Discord itself keeps nothing of it."""

from typing import NamedTuple

import msgspec

from service.store.database.database import StorePart

MOST = 20  # for an account in an encounter; the oldest go
OWN = "account = ? AND log = ?"
NEWEST_FIRST = "ORDER BY made DESC, id DESC"


class Unsent(NamedTuple):
    id: str  # the interaction's
    command: str
    typed: dict[str, str]  # by option
    seq: int  # the log's last entry at the time


class UnsentStore(StorePart):
    def of(self, account: str, log: str) -> list[Unsent]:
        """The newest first."""
        sql = f"SELECT id, command, typed, seq FROM discord_unsent WHERE {OWN} {NEWEST_FIRST}"
        return [
            Unsent(id, command, msgspec.json.decode(typed), seq)
            for id, command, typed, seq in self._db.query(sql, account, log)
        ]

    def keep(self, account: str, log: str, unsent: Unsent, now: str) -> None:
        typed = msgspec.json.encode(unsent.typed).decode()
        add = "INSERT INTO discord_unsent VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
        newest = f"SELECT id FROM discord_unsent WHERE {OWN} {NEWEST_FIRST} LIMIT {MOST}"
        self._db.write(
            [
                (add, (account, log, unsent.id, now, unsent.seq, unsent.command, typed)),
                (f"DELETE FROM discord_unsent WHERE {OWN} AND id NOT IN ({newest})", (account, log) * 2),
            ]
        )
