"""What can be told of a setup that has not opened, and perhaps cannot yet."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from msgspec.structs import replace

from domain.errors import Rejected
from domain.messages import shipped
from domain.referee import maps
from domain.referee.copies import copies_of
from domain.referee.copies import stem_of as stem_of
from domain.rules.resolving import over, resolved
from domain.rules.ruleset import Ruleset
from domain.sheets import MapSheet, SquadSheet, UnitSheet
from domain.words import Side, titled
from projections.names import Names
from projections.roster import RosterView
from projections.zones import ZoneView

AnySheet = UnitSheet | SquadSheet


def in_full(sheet: AnySheet, rules: Ruleset, roster: RosterView) -> AnySheet:
    """With a name, and with what its roster entry and its type say."""
    member = (roster.characters if isinstance(sheet, UnitSheet) else roster.squads).get(sheet.roster or "")
    sheet = over(member.sheet, sheet) if member else sheet
    with suppress(Rejected):  # the draft's page says which type is unknown
        sheet = resolved(sheet, rules)
    return replace(sheet, name=sheet.name or titled(stem_of(sheet) or "") or shipped("Without A Name"))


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
    name = Names({zone.id: zone.name for zone in zones})
    return {
        zone.id: ZoneView(
            zone.name, zone.kind, zone.side, zone.cap, zone.links, {"ally": 0, "enemy": 0}, None, "even",
            [], [], [], [], name(zone.id),
        )
        for zone in zones
    }  # fmt: skip


def usual_zone(zones: Mapping[str, ZoneView], side: Side | None) -> str | None:
    """That side's Front, or the nearest thing to it."""
    return min(zones, key=lambda id: (zones[id].side != side, zones[id].kind != "front"), default=None)
