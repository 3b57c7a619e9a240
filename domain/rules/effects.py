"""The closed set of effects that techniques, Tactics, traits, d100 rows and rulings are made of.

In a ruling, `target` is the id of a unit, squad, zone or side. In content it is a role: `self`,
`target`, `here` (the zone of `self`) or `there` (the zone of `target`).
"""

from typing import Annotated, Literal

from msgspec import Meta

from domain.words import MAX_LIST, Attribute, Count, Name, Positive, Signed, Slug, Value, ZoneKind

Resource = Literal[
    "wounds", "max_wounds", "energy", "max_energy", "fate_uses", "members", "cohesion", "guard", "regard",
    "score", "gold",
]  # fmt: skip
Stat = Literal[
    "domination", "domination_percent", "defense", "attack", "attack_cost", "ranged", "parry", "breakthrough",
    "core_entry", "core_exit", "forced_charge", "forced_charge_cost", "engage_cost", "overload", "breath_limit",
    "initiative", "energy", "footwork", "approach", "feint", "morale", "rescue", "survival", "check", "hazard",
    "dread", Attribute,
]  # fmt: skip
Condition = Literal[
    "defenseless", "disarmed", "exposed", "rooted", "thrown-back", "infiltrating", "blockading", "cut-off",
    "free-core-entry", "wind-blade", "yoma", "rout-ward", "self-rallying",
]  # fmt: skip
Until = Literal["lull", "end", "move", "lull-or-move", "breath", "breath-end", "attack", "stance"]
Whose = Literal["own", "opposing", "ally", "enemy"]
ROLES = ("self", "target", "here", "there")


class Each(Value):
    """Spreads an effect over those who stand around its target."""

    side: Whose | None = None
    kind: Literal["any", "squads", "minions", "individuals", "leaders", "mobs"] = "any"
    links: tuple[Count, Count] = (0, 0)
    one: Literal["target-first", "target-last"] | None = None


class Aimed(Value, kw_only=True, tag_field="type"):
    target: Slug = "self"
    each: Each | None = None


class Adjust(Aimed, tag="adjust"):
    stat: Resource
    by: Signed


class Lasting(Aimed, kw_only=True):
    until: Until = "end"
    lulls: Positive = 1
    next_round: bool = False
    label: Name | None = None


class Modify(Lasting, tag="modifier"):
    stat: Stat
    by: Signed
    category: Slug | None = None
    side: Whose | None = None
    where: ZoneKind | None = None
    against: Slug | None = None


class Impose(Lasting, tag="condition"):
    condition: Condition


class Clear(Aimed, tag="clear"):
    """Ends the modifiers and conditions with this label or name, now or at the lull."""

    label: Name
    at_lull: bool = False


class SetStatus(Aimed, tag="status"):
    status: Literal["active", "down", "dead", "routed", "destroyed"]


class Place(Aimed, tag="place"):
    zone: Slug


class Refer(Aimed, tag="refer"):
    """Puts something to the GM, without holding up play."""

    text: Name


Effect = Adjust | Modify | Impose | Clear | SetStatus | Place | Refer
Effects = Annotated[tuple[Effect, ...], Meta(max_length=MAX_LIST)]
Always = Annotated[tuple[Modify | Impose, ...], Meta(max_length=10)]
