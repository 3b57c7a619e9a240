"""An open store, with each of its parts."""

from collections.abc import Callable

from service.store.cache import StateCache
from service.store.channels import ChannelStore
from service.store.database import Database
from service.store.discord import DiscordStore
from service.store.drafts import DraftStore
from service.store.encounters import EncounterIndex
from service.store.forecasts import ForecastStore
from service.store.idempotency import IdempotencyStore
from service.store.languages import LanguageStore
from service.store.logs import Logs
from service.store.meta import Meta
from service.store.migrations import migrate
from service.store.opening import open_database
from service.store.rolls import RollIndex
from service.store.seats import SeatStore
from service.store.secrets import SecretStore
from service.store.summaries import SummaryStore
from service.store.unsent import UnsentStore


class Store:
    def __init__(self, address: str, before_upgrade: Callable[[Database], None] | None = None) -> None:
        """Makes it if there is none, and migrates it if it is older."""
        self.db = db = open_database(address)
        try:
            migrate(db, before_upgrade)
        except BaseException:
            db.close()
            raise
        self.logs = Logs(db)
        self.states = StateCache(self.logs)
        self.summaries = SummaryStore(self.states)
        self.encounters = EncounterIndex(db)
        self.drafts = DraftStore(db)
        self.forecasts = ForecastStore(db)
        self.rolls = RollIndex(db)
        self.seats = SeatStore(db)
        self.channels = ChannelStore(db)
        self.languages = LanguageStore(db)
        self.discord = DiscordStore(db)
        self.unsent = UnsentStore(db)
        self.secrets = SecretStore(db)
        self.idempotency = IdempotencyStore(db)
        self.meta = Meta(db)

    def close(self) -> None:
        self.db.close()
