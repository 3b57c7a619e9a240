"""The Battle aggregate: a fight on a map of zones."""

from msgspec.structs import replace

from domain.aggregates import fight
from domain.aggregates.fact import Fact
from domain.aggregates.fight import Fight, FightFact, Unit
from domain.aggregates.marks import Mark, Marks, exchanged
from domain.aggregates.prompts import Act
from domain.messages import Message, name_of_a
from domain.words import Side, Title, Translations, Value, Wording, ZoneKind


class Zone(Value):
    id: str
    name: Title
    kind: ZoneKind = "open"
    side: Side | None = None
    cap: int | None = None  # a narrow path
    links: tuple[str, ...] = ()
    marks: Marks = ()
    traits: tuple[str, ...] = ()
    names: Translations | None = None

    @property
    def called(self) -> Message:
        return name_of_a("zone", self.name)


class Battle(Value):
    id: str
    fight: Fight
    zones: dict[str, Zone]
    gold: dict[Side, int]
    duels: int = 0
    held: tuple[Act, ...] = ()  # the actions that wait for an ikkiuchi to end

    def links_from(self, start: str, within: int) -> dict[str, int]:
        """Each zone at most `within` links from `start`, with its number of links."""
        found = {start: 0}
        queue = [start]
        for zone in queue:
            if found[zone] < within:
                for link in self.zones[zone].links:
                    if link not in found:
                        found[link] = found[zone] + 1
                        queue.append(link)
        return found


class BattleFact(Fact):
    pass


class BattleOpened(BattleFact, tag="battle-opened"):
    zones: tuple[Zone, ...]
    gold: dict[Side, int]


class Moved(BattleFact, tag="moved"):
    unit: str
    to: str


class ZoneSet(BattleFact, tag="zone-set"):
    zone: Zone


class ZoneMarked(BattleFact, tag="zone-marked"):
    zone: str
    old: Mark | None = None
    new: Mark | None = None


class GoldChanged(BattleFact, tag="gold-changed"):
    side: Side
    by: int
    now: int
    cause: Wording


class Suspended(BattleFact, tag="suspended"):
    held: tuple[Act, ...]


class Resumed(BattleFact, tag="resumed"):
    duelists: tuple[Unit, ...]


def evolve(battle: Battle | None, fact: Fact) -> Battle:
    if isinstance(fact, BattleOpened):
        return Battle(fact.id, Fight(), {zone.id: zone for zone in fact.zones}, fact.gold)
    assert battle is not None
    match fact:
        case FightFact():
            after = fight.evolve(battle.fight, fact)
            return battle if after is battle.fight else replace(battle, fight=after)
        case Moved():
            return replace(battle, fight=battle.fight.changed(fact.unit, zone=fact.to))
        case ZoneSet():
            return replace(battle, zones=battle.zones | {fact.zone.id: fact.zone})
        case ZoneMarked():
            zone = battle.zones[fact.zone]
            marked = replace(zone, marks=exchanged(zone.marks, fact.old, fact.new))
            return replace(battle, zones=battle.zones | {zone.id: marked})
        case GoldChanged():
            return replace(battle, gold=battle.gold | {fact.side: fact.now})
        case Suspended():
            return replace(battle, duels=battle.duels + 1, held=fact.held)
        case Resumed():
            units = battle.fight.units | {unit.id: unit for unit in fact.duelists}
            return replace(battle, fight=replace(battle.fight, units=units), held=())
    return battle
