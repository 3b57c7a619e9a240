"""Every use case, as an entry point is handed them."""

from collections.abc import Callable
from typing import NamedTuple

from service.app.by_name import Names
from service.app.caller import Caller
from service.app.campaigns import Campaigns
from service.app.channels import Channels
from service.app.content_files import ContentFiles
from service.app.declare import Declarations
from service.app.discord import Discord
from service.app.drafts import Drafts
from service.app.encounters import Encounters
from service.app.forecasts import Forecasts
from service.app.imports import Imports
from service.app.languages import Languages
from service.app.notes import Notebook
from service.app.overview import Overview
from service.app.queries import Reader
from service.app.roster import Rosters
from service.app.seats import Seats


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
