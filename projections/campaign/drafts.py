"""What can be told of a setup that has not opened, and perhaps cannot yet."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from msgspec.structs import replace

from domain.aggregates.marks import has
from domain.errors import Rejected
from domain.messages import shipped
from domain.referee.battle import maps
from domain.referee.sheets import muster
from domain.referee.sheets.copies import copies_of
from domain.rules.cast import SquadSheet, UnitSheet
from domain.rules.checking import nodes
from domain.rules.resolving import over, resolved
from domain.rules.ruleset import Ruleset
from domain.setups import MapSheet, stem_of
from domain.words import Side, titled
from projections.campaign.roster import RosterView
from projections.language.i18n import _, named
from projections.language.names import Names
from projections.language.vocabulary import listed
from projections.zones import ZoneView

AnySheet = UnitSheet | SquadSheet


def in_full(sheet: AnySheet, rules: Ruleset, roster: RosterView) -> AnySheet:
    """With a name, and with what its roster entry and its type say."""
    member = (roster.characters if isinstance(sheet, UnitSheet) else roster.squads).get(sheet.roster or "")
    sheet = over(member.sheet, sheet) if member else sheet
    with suppress(Rejected):  # the draft's page says which type is unknown
        sheet = resolved(sheet, rules)
    return replace(
        sheet, name=sheet.name or titled(stem_of(sheet) or "") or shipped("unit", "Without A Name")
    )


def fielded(sheets: Iterable[AnySheet], rules: Ruleset, roster: RosterView) -> dict[str, AnySheet]:
    """By the ids that they would have, each copy by itself."""
    found: dict[str, AnySheet] = {}
    for sheet in sheets:
        with suppress(Rejected):
            found |= {
                id: each
                for each in _copies(in_full(sheet, rules, roster), rules, found)
                if (id := stem_of(each))
            }
    return found


def _copies(sheet: AnySheet, rules: Ruleset, present: Iterable[str]) -> Iterator[AnySheet]:
    if isinstance(sheet, UnitSheet):
        yield from copies_of(sheet, rules, present, "")
    else:
        yield from copies_of(sheet, rules, present, "")


def empty_zones(sheet: MapSheet) -> dict[str, ZoneView]:
    """The map, with nobody on it."""
    zones = maps.drawn(sheet)
    name = Names(names := {zone.id: zone.name for zone in zones}, zones=names)
    return {
        zone.id: ZoneView(
            zone.name, zone.kind, zone.side, zone.cap, zone.links, {"ally": 0, "enemy": 0}, None, "even",
            [], [], [], [], name(zone.id),
        )
        for zone in zones
    }  # fmt: skip


def usual_zone(zones: Mapping[str, ZoneView], side: Side | None) -> str | None:
    """That side's Front, or else another zone of its own, or else one of nobody's at its end of the map."""

    def unfitness(id: str) -> tuple[bool, ...]:
        return zones[id].side != side, zones[id].side is not None, zones[id].kind != "front"

    return min(reversed(list(zones)) if side == "enemy" else zones, key=unfitness, default=None)


def is_idle(sheet: AnySheet, rules: Ruleset) -> bool:
    """Whether it takes no breaths and gets no orders, so that no conduct could play it. `sheet` is in full."""
    placed = replace(sheet, id="any", side="enemy")
    with suppress(Rejected):
        if isinstance(placed, UnitSheet):
            return not (placed.controller or muster.unit_from(placed, rules, "").takes_breaths)
        return not (
            placed.commander or placed.energy or has(muster.squad_from(placed, rules, "").marks, "yoma")
        )
    return False


def _has_a_conduct(sheet: AnySheet) -> bool:
    return bool(sheet.policy and sheet.policy.conduct not in (None, "none"))


def idle_text(parts: object, rules: Ruleset, roster: RosterView) -> str:
    """Of those who are given a conduct or brought on by a cue, and will do nothing."""
    sheets = (
        node
        for node, path in nodes(parts, "")
        if isinstance(node, AnySheet) and ("effects" in path or _has_a_conduct(node))
    )
    whole = (in_full(each, rules, roster) for each in sheets)
    idle = dict.fromkeys(
        named(each.name or "", "unit") for each in whole if each.grade != "object" and is_idle(each, rules)
    )
    return (
        _("These take no breaths, so they hold ground and never attack: %(list)s.", list=listed(idle))
        if idle
        else ""
    )
