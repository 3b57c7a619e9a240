"""What a GM writes down before a fight: sheets, the map and the setup that holds them."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, structs

from domain.rules.ruleset import HouseRules
from domain.words import (
    MAX_COMBATANTS,
    MAX_LIST,
    MAX_ZONES,
    Aim,
    Count,
    Distance,
    FatePolicy,
    Mode,
    Name,
    Positive,
    Proficiency,
    Reach,
    Seconds,
    Side,
    Signed,
    Slug,
    Slugs,
    SquadGrade,
    UnitGrade,
    Value,
    ZoneKind,
)

Score = Annotated[int, Meta(ge=-10, le=30)]
FateUse = Literal["save", "fumble", "critical"]
V = TypeVar("V", bound=Value)


class Attributes(Value):
    courage: Score = 0
    finesse: Score = 0
    physique: Score = 0
    wisdom: Score = 0
    presence: Score = 0
    fate: Score = 0


class Policy(Value):
    """Answers given in advance. What is left out keeps its present value."""

    fate: FatePolicy | None = None
    fate_for: Annotated[tuple[FateUse, ...], Meta(max_length=3)] | None = None
    fate_keep: Count | None = None
    defend: Literal["reserved", "always", "ask", "never"] | None = None
    resist: Literal["worse", "always", "ask", "never"] | None = None
    pay: Literal["always", "ask", "never"] | None = None
    idle: Literal["reserve", "ask"] | None = None


class Sheet(Value, kw_only=True):
    id: Slug | None = None
    roster: Slug | None = None
    name: Name | None = None
    side: Side | None = None
    zone: Slug | None = None
    seat: Slug | None = None
    policy: Policy | None = None
    wounds: Positive | None = None
    members: Positive | None = None
    defense: Positive | None = None
    defense_bonus: Count | None = None
    traits: Slugs | None = None
    yoma: bool | None = None


class UnitSheet(Sheet):
    grade: UnitGrade | None = None
    attributes: Attributes | None = None
    armor: Slug | None = None
    shield: bool | None = None
    energy: Count | None = None
    breath_limit: Positive | None = None
    initiative: Signed | None = None
    weapon: Slug | None = None
    proficiency: Proficiency | None = None
    skills: Annotated[dict[Slug, Proficiency], Meta(max_length=MAX_LIST)] | None = None
    techniques: Slugs | None = None
    maneuvers: Slugs | None = None
    footwork: Signed | None = None
    tier: Literal["master", "tatsujin"] | None = None
    late: bool | None = None
    injuries: Annotated[tuple[Aim, ...], Meta(max_length=4)] | None = None


class SquadSheet(Sheet):
    type: Slug | None = None
    grade: SquadGrade | None = None
    commander: Slug | None = None
    lieutenant: Slug | None = None
    cohesion: Positive | None = None
    reach: Reach | None = None
    tactics: Slugs | None = None
    infiltrating: bool | None = None
    home_ground: bool | None = None
    losses: Count | None = None
    weary: bool | None = None


class ZoneSheet(Value):
    id: Slug
    name: Name | None = None
    kind: ZoneKind | None = None
    side: Side | None = None
    cap: Count | None = None


class MapSheet(Value):
    """With `links`, a map of its own. Without, changes to the zones of the default map."""

    zones: Annotated[tuple[ZoneSheet, ...], Meta(max_length=MAX_ZONES)] = ()
    links: Annotated[tuple[tuple[Slug, Slug], ...], Meta(max_length=MAX_ZONES * 10)] | None = None


UnitSheets = Annotated[tuple[UnitSheet, ...], Meta(max_length=MAX_COMBATANTS)]
SquadSheets = Annotated[tuple[SquadSheet, ...], Meta(max_length=MAX_COMBATANTS)]


class Setup(Value):
    units: UnitSheets
    kind: Literal["battle", "duel"] = "battle"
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


def overlaid(base: V, changes: Value) -> V:
    """`base`, with every value that `changes` states."""
    stated = {name: getattr(changes, name, None) for name in base.__struct_fields__}
    return structs.replace(base, **{name: value for name, value in stated.items() if value is not None})
