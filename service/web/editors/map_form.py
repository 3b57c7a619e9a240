"""A map as a form: a row for each zone, which ticks the zones above it that it is linked to."""

from collections.abc import Collection
from contextlib import suppress

import msgspec

from domain.errors import Malformed, Rejected
from domain.reading import read
from domain.setups import MapSheet
from projections.campaign.drafts import empty_zones
from service.web.forms.form import Data, Form
from service.web.forms.ids import give_ids

USUAL = empty_zones(MapSheet())
FIELDS = ("name", "kind", "side", "cap")


def as_form(sheet: MapSheet) -> Data:
    rows: list[Data] = [msgspec.to_builtins(zone) for zone in sheet.zones]
    links = {frozenset(pair) for pair in sheet.links or ()}
    with suppress(Rejected):  # one that cannot be drawn is shown as it was written
        zones, ground = empty_zones(sheet), {zone.id: zone.traits for zone in sheet.zones}
        rows = [
            {"id": id, "traits": ground.get(id) or ()} | {name: getattr(zone, name) for name in FIELDS}
            for id, zone in zones.items()
        ]
        links = {frozenset((id, other)) for id, zone in zones.items() for other in zone.links}
    for n, row in enumerate(rows):
        row["links"] = [each["id"] for each in rows[:n] if frozenset((row["id"], each["id"])) in links]
    return {"map": {"zones": rows, "traits": sheet.traits}}


def link_upwards(form: Form) -> None:
    """After a row has moved, each link is ticked in the lower of its two rows again."""
    rows = {form.text(f"{row}.id"): row for row in form.rows("map.zones")}
    links = {frozenset((id, other)) for id, row in rows.items() for other in form.ticked(f"{row}.links")}
    for n, (id, row) in enumerate(rows.items()):
        form.put(f"{row}.links", [other for other in list(rows)[:n] if frozenset((id, other)) in links])


def typed_in(form: Form, taken: Collection[str]) -> MapSheet:
    """The usual map is stated only by what differs from it."""
    rows = form.rows("map.zones")
    if not rows:
        raise Malformed("", "A map needs at least one zone.")
    zones: list[Data] = [
        {name: form.part(row).get(name) for name in ("id", "traits", *FIELDS)} for row in rows
    ]
    for n, zone in enumerate(zones):
        if not zone["name"]:
            raise Malformed(f"map.zones[{n}].name", "is required.")
        if (usual := USUAL.get(str(zone["id"]))) and usual.side and not zone["side"]:
            raise Malformed(f"map.zones[{n}].side", "is required for a Front or a Rear of the usual map.")
        zone["traits"] = zone["traits"] or None
    give_ids(form, taken, zones, nameless="zone")
    ids = {form.text(f"{row}.id"): zone["id"] for row, zone in zip(rows, zones, strict=True)}
    links = [
        [ids[other], zone["id"]]
        for row, zone in zip(rows, zones, strict=True)
        for other in form.ticked(f"{row}.links")
        if other in ids
    ]
    sheet = read({"zones": zones, "links": links, "traits": form.ticked("map.traits")}, MapSheet, "map")
    drawn = empty_zones(sheet)
    if [(id, {*each.links}) for id, each in drawn.items()] != [
        (id, {*each.links}) for id, each in USUAL.items()
    ]:
        return sheet
    changed = (
        zone
        for zone in sheet.zones
        if zone.traits or any(getattr(zone, name) != getattr(USUAL[zone.id], name) for name in FIELDS)
    )
    return MapSheet(tuple(changed), None, sheet.traits)
