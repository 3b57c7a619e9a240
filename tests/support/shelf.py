"""A table whose setup may name the shelf's pieces, as it may on a server."""

from domain.reading import read
from domain.setups import Setup
from service.app.content import shelf
from tests.support.table import Table, act, end_breath

HIT, MISS, CRITICAL = [9, 8], [1, 2], [9, 9]


class ShelfTable(Table):
    def __init__(self, setup, seed=None):
        super().__init__(setup | {"house_rules": shelf.completed({}, read(setup, Setup))}, seed)

    def play(self, action, *dice):
        """In a new breath of its unit's, or in the one that it has."""
        unit = self.state.field.units[action["unit"]]
        self.give_breath(unit.controller or unit.id)
        return self.declare(action, dice=[face for throw in dice for face in throw])

    def wind_up(self, action, *dice, dispersed=False):
        """Pays for the first half, which rolls nothing, and then for the second."""
        self.play(action)
        self.declare(end_breath(action["unit"]))
        if dispersed:
            self.finish_round()
        return self.play(action, *dice)

    def wounds(self, *ids):
        return [self.unit(id).wounds for id in ids]

    def left(self, id, pool):
        return self.unit(id).pools[pool].left

    @property
    def modifiers(self):
        return {each.label: each.value for each in self.last_roll.modifiers}


def battle(*sheets, **setup):
    units = [sheet for sheet in sheets if "attributes" in sheet]
    return ShelfTable({"units": units, "squads": [each for each in sheets if each not in units], **setup})


def of_type(type, id, side="enemy", **more):
    place = {"side": side, "zone": f"{side}-front", "attributes": None, "policy": {"fate": "never"}}
    return {"id": id, "type": type, **place, **more}


def ground(zone, *traits, **more):
    return {"zones": [{"id": zone, "traits": traits, **more}]}


def use(unit, maneuver, target=None, **more):
    return act("use", unit, maneuver=maneuver, target=target, **more)


def stance(unit, maneuver=None):
    return act("stance", unit, maneuver=maneuver)


def reserve(unit, technique="parry"):
    return act("reserve", unit, technique=technique)
