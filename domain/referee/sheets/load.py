"""How much the marks on a field may ask to be judged. Every view of the field judges them."""

from functools import lru_cache

from domain.aggregates.field import Field
from domain.aggregates.marks import Mark
from domain.editions import revised
from domain.errors import Refused
from domain.rules.checking import nodes
from domain.rules.when import Each, When
from domain.work import spend

MAX_LOAD = 300_000  # enough for an aura with a test on each of 300 units


def check_load(field: Field) -> None:
    everyone = field.units | field.squads
    holders = (*everyone.values(), *field.zones.values())
    marks = [mark for holder in holders for mark in holder.marks if mark.each or mark.when]
    spend(len(holders) + 3 * len(marks))
    if sum(load_of_mark(field, mark, len(everyone)) for mark in marks) > MAX_LOAD:
        raise Refused(
            "over-limit",
            "That is too many auras and tests for a field of %(count)s. Use fewer, or simpler ones.",
            count=len(everyone),
        )


@revised
def load_of_mark(field: Field, mark: Mark, crowd: int) -> int:
    """An aura's test is judged for each that it reaches."""
    return load_of(mark.each, crowd) + load_of(mark.when, crowd) * (crowd if mark.each else 1)


def load_of(test: When | Each | None, crowd: int) -> int:
    """How many parts may have to be judged for it."""
    parts, looks_around = size_of(test)
    return parts * crowd if looks_around else parts


@lru_cache(maxsize=1024)
def size_of(test: When | Each | None) -> tuple[int, bool]:
    parts = [node for node, _ in nodes(test, "")]
    return len(parts), any(isinstance(part, Each) for part in parts)
