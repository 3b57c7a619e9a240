"""Lays out any map in two columns, which stay legible on a phone.

The shortest way from the enemy's Rear to one's own runs down the left. Every other zone stands on the
right, level with those that it touches, and the links between the columns cross the gap.
"""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple
from unicodedata import east_asian_width

from projections.zones import ZoneView

Zones = Mapping[str, ZoneView]
WIDTH, MAIN, GAP, MARGIN = 340, 168, 30, 2
HEAD, ROW, FOOT, BETWEEN = 61, 19, 4, 20
LETTER = 6.1  # the width of a narrow letter


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def middle(self) -> float:
        return self.y + self.height / 2


class Drawing(NamedTuple):
    width: int
    height: float
    boxes: dict[str, Box]
    links: list[str]  # SVG paths


def draw(zones: Zones) -> Drawing:
    line = _main_line(zones)
    others = [id for id in zones if id not in line]
    boxes: dict[str, Box] = {}
    y: float = MARGIN
    for id in line:
        boxes[id] = Box(MARGIN, y, MAIN if others else WIDTH - 2 * MARGIN, _height(zones[id]))
        y += boxes[id].height + BETWEEN
    boxes |= _beside(zones, others, boxes, y)
    pairs = [(id, other) for id in boxes for other in zones[id].links if id < other]
    links = [_link(boxes[id], boxes[other], list(boxes.values())) for id, other in pairs]
    return Drawing(WIDTH, max(box.y + box.height for box in boxes.values()) + MARGIN, boxes, links)


def fitted(text: str, width: float) -> str:
    """As much of `text` as fits, since SVG does not wrap."""
    used = 0.0
    for n, letter in enumerate(text):
        used += LETTER * (2 if east_asian_width(letter) in "WF" else 1.25 if letter.isupper() else 1)
        if used > width:
            return text[: max(n - 1, 1)].rstrip() + "…"
    return text


def _height(zone: ZoneView) -> int:
    return HEAD + ROW * len(zone.occupants) + FOOT


def _ways_from(zones: Zones, start: str) -> dict[str, list[str]]:
    ways, queue = {start: [start]}, [start]
    for id in queue:
        for other in zones[id].links:
            if other not in ways:
                ways[other] = [*ways[id], other]
                queue.append(other)
    return ways


def _main_line(zones: Zones) -> list[str]:
    def depth(id: str) -> int:
        zone = zones[id]
        return {"enemy": -1, "ally": 1, None: 0}[zone.side] * (2 if zone.kind == "rear" else 1)

    ways = (way for id in zones for way in _ways_from(zones, id).values())
    return max(ways, key=lambda way: (depth(way[-1]) - depth(way[0]), len(way)))


def _beside(zones: Zones, others: list[str], line: dict[str, Box], bottom: float) -> dict[str, Box]:
    def level(id: str) -> float:
        reached = {other: len(way) for other, way in _ways_from(zones, id).items() if other in line}
        nearest = [line[other].middle for other, steps in reached.items() if steps == min(reached.values())]
        return fmean(nearest or [bottom])

    levels = {id: level(id) for id in others}
    x, boxes = MARGIN + MAIN + GAP, {}
    y: float = MARGIN
    for id in sorted(others, key=levels.__getitem__):
        height = _height(zones[id])
        boxes[id] = Box(x, max(y, levels[id] - height / 2), WIDTH - MARGIN - x, height)
        y = boxes[id].y + height + BETWEEN
    if not boxes:
        return boxes
    # Those that want the same place have pushed each other down; share the distance out.
    top = min(box.y for box in boxes.values()) - MARGIN
    lift = min(top, fmean(box.middle - levels[id] for id, box in boxes.items()))
    return {id: box._replace(y=round(box.y - lift)) for id, box in boxes.items()}


def _link(one: Box, other: Box, boxes: list[Box]) -> str:
    if one.x != other.x:
        left, right = sorted((one, other))
        lean = max(-14, min(14, (right.middle - left.middle) / 6))
        start, end, half = left.middle + lean, right.middle - lean, right.x - GAP / 2
        return f"M{left.x + left.width} {start:.0f}C{half} {start:.0f} {half} {end:.0f} {right.x} {end:.0f}"
    upper, lower = sorted((one, other))
    if not any(box.x == one.x and upper.y < box.y < lower.y for box in boxes):
        return f"M{one.x + one.width / 2} {upper.y + upper.height}V{lower.y}"
    edge, bow = (
        (one.x, one.x - GAP * 0.7) if one.x > MARGIN else (one.x + one.width, one.x + one.width + GAP * 0.7)
    )
    return f"M{edge} {upper.middle}C{bow} {upper.middle} {bow} {lower.middle} {edge} {lower.middle}"
