"""What a GM writes down before a fight: sheets, the map and the setup that holds them."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, structs

from domain.editions import SINCE_2
from domain.rules.cast import Attributes as Attributes
from domain.rules.cast import Carried as Carried
from domain.rules.cast import FateUse as FateUse
from domain.rules.cast import Policy as Policy
from domain.rules.cast import Score as Score
from domain.rules.cast import Scores as Scores
from domain.rules.cast import Sheet as Sheet
from domain.rules.cast import SquadSheet as SquadSheet
from domain.rules.cast import SquadSheets as SquadSheets
from domain.rules.cast import UnitSheet as UnitSheet
from domain.rules.cast import UnitSheets as UnitSheets
from domain.rules.cast import ZoneSheet as ZoneSheet
from domain.rules.cues import Cues
from domain.rules.ruleset import HouseRules
from domain.words import (
    MAX_ZONES,
    Count,
    Distance,
    Ending,
    Mode,
    Name,
    Seconds,
    Side,
    Slug,
    Slugs,
    Value,
)

V = TypeVar("V", bound=Value)


class MapSheet(Value):
    """With `links`, a map of its own. Without, changes to the zones of the default map."""

    zones: Annotated[tuple[ZoneSheet, ...], Meta(max_length=MAX_ZONES)] = ()
    links: Annotated[tuple[tuple[Slug, Slug], ...], Meta(max_length=MAX_ZONES * 10)] | None = None
    traits: Annotated[Slugs, SINCE_2] = ()  # of every zone, such as night


class Setup(Value):
    units: UnitSheets
    kind: Literal["battle", "duel", "interlude"] = "battle"
    name: Name | None = None
    squads: SquadSheets = ()
    map: MapSheet | None = None
    gold: dict[Side, Count] = {}
    house_rules: HouseRules = {}
    manual_dice: bool = False
    deadline_seconds: Seconds | None = None
    pause_at_lull: bool = False
    mode: Mode | None = None
    bouts: Literal[1, 3] = 1
    distance: Distance | None = None
    before_lord: bool = False
    sparring_wounds: bool = False
    skip_survival: bool = False
    cues: Annotated[Cues, SINCE_2] = ()
    ending: Annotated[Ending, SINCE_2] = "ask"


def overlaid(base: V, changes: Value) -> V:
    """`base`, with every value that `changes` states."""
    stated = {name: getattr(changes, name, None) for name in base.__struct_fields__}
    return structs.replace(base, **{name: value for name, value in stated.items() if value is not None})
