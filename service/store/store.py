"""An open store, with each of its parts."""

from collections.abc import Callable

from service.store.database.database import Database
from service.store.database.opening import open_database
from service.store.logs.cache import StateCache
from service.store.logs.encounters import EncounterIndex
from service.store.logs.logs import Logs
from service.store.logs.rolls import RollIndex
from service.store.logs.summaries import SummaryStore
from service.store.notices.channels import ChannelStore
from service.store.records.discord import DiscordStore
from service.store.records.drafts import DraftStore
from service.store.records.forecasts import ForecastStore
from service.store.records.idempotency import IdempotencyStore
from service.store.records.languages import LanguageStore
from service.store.records.meta import Meta
from service.store.records.seats import SeatStore
from service.store.records.secrets import SecretStore
from service.store.records.unsent import UnsentStore
from service.store.schema.migrations import migrate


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
