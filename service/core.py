"""The one place where the service's parts are wired together."""

from collections.abc import Callable
from datetime import UTC, datetime

from service.board import Board
from service.seats import Seats
from service.settings import Settings
from service.store import schema
from service.store.database import open_database
from service.store.logs import Logs
from service.store.shelf import Shelf
from service.throttle import Throttle
from service.vault import Vault


class Core:
    def __init__(self, settings: Settings, now: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.settings, self.now = settings, now
        self.db = open_database(settings.db)
        try:
            schema.prepare(self.db)
        except BaseException:
            self.db.close()
            raise
        self.logs = Logs(self.db)
        self.shelf = Shelf(self.logs)
        self.vault = Vault(self.db)
        self.seats = Seats(self.db, settings.admin_token)
        self.board = Board(self.shelf)
        self.throttle = Throttle(settings.rate_limit)
        self.on_commit: list[
            Callable[[str], None]
        ] = []  # told the log's id; a hint, never the only way to learn

    def close(self) -> None:
        self.db.close()
