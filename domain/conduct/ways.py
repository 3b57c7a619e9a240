"""How far it is across a map: to a zone, or to somewhere from which that zone is in reach."""

from functools import lru_cache

from domain.aggregates.field import Field
from domain.referee.combat.reach import carries
from domain.words import Reach

NO_WAY = 99
Range = tuple[Reach, int | None]


class Ways:
    """The Core counts as two steps, since it is dear to enter and to leave."""

    def __init__(self, links: dict[str, tuple[str, ...]], cores: frozenset[str]) -> None:
        self._links, self._cores = links, cores
        self._known: dict[object, dict[str, int]] = {}

    def to(self, zone: str) -> dict[str, int]:
        """The steps from each zone."""
        if zone not in self._known:
            self._known[zone] = self._steps_to([zone])
        return self._known[zone]

    def to_reach(self, field: Field, zone: str, range: Range) -> dict[str, int]:
        if (key := (zone, range)) not in self._known:
            there = field.zones[zone]
            self._known[key] = self._steps_to(
                [id for id, here in field.zones.items() if carries(field, here, there, *range)]
            )
        return self._known[key]

    def _steps_to(self, goals: list[str]) -> dict[str, int]:
        steps, queue = dict.fromkeys(self._links, NO_WAY) | dict.fromkeys(goals, 0), goals[:]
        for zone in queue:
            further = steps[zone] + 1 + (zone in self._cores)
            for link in self._links[zone]:
                if further < steps[link]:
                    steps[link] = further
                    queue.append(link)
        return steps


def ways_on(field: Field) -> Ways:
    shape = tuple([(zone.id, zone.links, zone.kind, zone.side) for zone in field.zones.values()])
    return _ways(shape, field.rules.attack.ranged_links)


@lru_cache(maxsize=64)
def _ways(shape: tuple[tuple[str, tuple[str, ...], str, str | None], ...], shot: int) -> Ways:
    """`shot` is only part of the key: what is in reach depends on it."""
    return Ways(
        {id: links for id, links, *_ in shape}, frozenset(id for id, _, kind, _ in shape if kind == "core")
    )
