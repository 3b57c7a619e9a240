"""Every use case, as an entry point is handed them."""

from collections.abc import Callable
from typing import NamedTuple

from service.app.caller import Caller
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
from service.app.queries.by_name import Names
from service.app.queries.overview import Overview
from service.app.queries.queries import Reader
from service.app.seats.channels import Channels
from service.app.seats.languages import Languages
from service.app.seats.seats import Seats


class UseCases(NamedTuple):
    campaigns: Campaigns
    seats: Seats
    roster: Rosters
    encounters: Encounters
    declarations: Declarations
    read: Callable[[Caller, str], Reader]
    overview: Overview
    channels: Channels
    public_keys: Callable[[], list[str]]
    content_files: ContentFiles
    discord: Discord
    drafts: Drafts
    notes: Notebook
    forecasts: Forecasts
    languages: Languages
    imports: Imports
    names: Names
