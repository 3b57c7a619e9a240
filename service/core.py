"""The one place where the service's parts are wired together."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from service.app.campaign.campaigns import Campaigns
from service.app.campaign.content_files import ContentFiles
from service.app.campaign.drafts import Drafts
from service.app.campaign.forecasts import Forecasts
from service.app.campaign.roster import Rosters
from service.app.play.declare import Declarations
from service.app.play.discord import Discord
from service.app.play.encounters import Encounters
from service.app.play.imports import Imports
from service.app.play.notes import Notebook
from service.app.play.writing import Writer
from service.app.queries.by_name import Names
from service.app.queries.overview import Overview
from service.app.queries.queries import Reader
from service.app.rate_limit import RateLimit
from service.app.seats.channels import Channels
from service.app.seats.languages import Languages
from service.app.seats.seats import Seats
from service.app.use_cases import UseCases
from service.maintenance.automatic import Backups
from service.settings import Settings
from service.store.store import Store
from service.workers.deadlines import Deadlines
from service.workers.follower import summaries_follower
from service.workers.forecaster import Forecaster

log = logging.getLogger("battlelog")


class Core:
    def __init__(
        self,
        settings: Settings,
        now: Callable[[], datetime] = lambda: datetime.now(UTC),
        say: Callable[[str], None] = log.warning,
    ) -> None:
        """`say` tells the operator where the backup is, if the store has to be upgraded."""
        self.settings, self.now = settings, now
        backups = Backups(settings, now, say)
        self.store = store = Store(settings.db, backups.before_upgrade)
        self.back_up_daily: Callable[[], None] = partial(backups.daily, store.db)
        # Each is told the log's id after a commit: a hint, never the only way to learn of one.
        self.on_commit: list[Callable[[str], None]] = []
        self.writer = writer = Writer(store, now, self.on_commit)
        self.follower = summaries_follower(store)
        limit = RateLimit(settings.rate_limit)
        self.seats = seats = Seats(store, now, limit, settings.admin_token)
        self.app = UseCases(
            Campaigns(store, now, limit),
            seats,
            rosters := Rosters(store, now, limit),
            encounters := Encounters(store, writer, limit),
            Declarations(store, writer, limit),
            partial(Reader, store),
            Overview(store, self.follower),
            Channels(store, seats, limit, settings, now),
            store.secrets.public_keys,
            ContentFiles(store, rosters),
            Discord(store, limit, settings, now),
            drafts := Drafts(store, encounters, now, limit),
            Notebook(store, limit),
            Forecasts(store, drafts, now, limit),
            Languages(store, seats, limit),
            Imports(store, writer, limit),
            Names(store),
        )

    def deadlines(self) -> Deadlines:
        """For a worker that serves from now on."""
        return Deadlines(self.store, self.writer, self.follower, self.now)

    def forecaster(self) -> Forecaster:
        return Forecaster(self.store.db, self.now, self.settings.forecast_cores)

    def close(self) -> None:
        self.store.close()
