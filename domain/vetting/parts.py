"""The parts of what was sent, those within its house rules too."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from domain.rules.checking import nodes
from domain.rules.in_play import stated_in
from domain.rules.ruleset import HouseRules
from domain.rules.stock import STOCK


class Part(NamedTuple):
    node: Any
    where: str
    is_content: bool  # it may be used in any encounter, where a cue or a ruling belongs to one


def parts_of(value: object, where: str, stored: HouseRules) -> Iterator[Part]:
    """Without the items that `stored` has just as they are, so that an old slip holds up nothing new."""
    for node, at in nodes(value, where):
        yield Part(node, at, False)
        for name in ("house_rules", "content"):
            if stated := getattr(node, name, None):
                new = {
                    section: {
                        id: item for id, item in items.items() if stored.get(section, {}).get(id) != item
                    }
                    for section, items in stated.items()
                    if section in STOCK
                }
                yield from content_of(new, f"{at}.{name}".lstrip("."))


def content_of(house_rules: HouseRules, where: str = "house_rules") -> Iterator[Part]:
    rules = stated_in(house_rules, where)
    return (Part(node, at, True) for node, at in nodes(rules, where))
