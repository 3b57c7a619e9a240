"""The names and texts that the product ships as data, for the catalogues."""

from collections.abc import Iterator

from msgspec import to_builtins

from domain.referee.battle.maps import ZONES
from domain.rules.rulebook import name_of
from domain.rules.stock import STOCK
from domain.words import titled
from service.app.content import samples, shelf

READ = ("name", "label", "text", "say", "reason")
SLUGS = ("tags", "pools", "spends", "tag", "pool", "tally", "category", "using", "remedies", "ground")


def shipped() -> Iterator[tuple[str, str]]:
    """Each with the place that it comes from."""
    rules = shelf.rulebook().values
    for section in STOCK:
        for id, item in (items := getattr(rules, section)).items():
            place = "domain/rules/stock.py" if id in STOCK[section] else "service/shelf"
            yield from ((text, place) for text in (name_of(items, id), *_texts(to_builtins(item))))
    yield from ((zone.name, "domain/referee/battle/maps.py") for zone in ZONES.values())
    yield from (
        (kind.title(), "domain/referee/opening/deployment.py") for kind in ("battle", "duel", "interlude")
    )
    documents = [*map(samples.sample, samples.SAMPLES), *map(samples.arc, ("campaign", *samples.ARC))]
    for text in (*_texts(documents), *samples.ARC.values(), *samples.RULE_SETS.values()):
        yield text, "service/samples"


def _texts(data) -> Iterator[str]:
    if isinstance(data, list | tuple):
        for each in data:
            yield from _texts(each)
    elif isinstance(data, dict):
        for key, value in data.items():
            if key in READ and isinstance(value, str):
                yield value
            elif key in SLUGS and value and isinstance(value, str | list | tuple | dict):
                yield from map(titled, [value] if isinstance(value, str) else value)
            elif key == "weapons" and isinstance(value, list | tuple):  # a skill's, by id or by tag
                yield from (titled(id) for id in value if id not in shelf.rulebook().values.weapons)
            elif key in STOCK and isinstance(value, dict):
                yield from (
                    titled(id) for id, item in value.items() if isinstance(item, dict) and "name" not in item
                )
            elif key == "cues":
                yield from (titled(cue["id"]) for cue in value if "name" not in cue)
            yield from _texts(value)
