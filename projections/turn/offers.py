"""Choosing which actions to offer, where there are too many to offer all."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from domain import work
from domain.actions import BreathAction, EndBreath, Pass

T = TypeVar("T")
MOST_CANDIDATES = 20_000
OFFERING = 150_000  # work


def some_of(
    candidates: Iterable[BreathAction],
    offer: Callable[[BreathAction], T | None],
    about: str | None,
    most: int,
) -> tuple[list[T], bool]:
    """What `offer` makes of them, in their order, and whether any were left out.

    The ends of a breath are tried first, and then those that are `about` an id. After that each
    ability gets one target before any gets a second.
    """
    offers: dict[int, T] = {}
    is_partial = True
    with suppress(work.Overrun), work.share(OFFERING):
        actions = list(islice(candidates, MOST_CANDIDATES))
        for n in _in_turns(actions, about) if len(actions) > most else reversed(range(len(actions))):
            if len(offers) == most:
                break
            if (offered := offer(actions[n])) is not None:
                offers[n] = offered
        else:
            is_partial = len(actions) == MOST_CANDIDATES
    return [offers[n] for n in sorted(offers)], is_partial


def _in_turns(actions: list[BreathAction], about: str | None) -> list[int]:
    work.spend(2 * len(actions))
    seen, turns = Counter[object](), []
    for action in actions:
        unit, *what = (
            getattr(action, name, None) for name in ("unit", "squad", "technique", "maneuver", "order")
        )
        aim = getattr(action, "target", None) or getattr(action, "to", None)
        seen[kind := (type(action), unit, *what)] += 1
        is_about = about and about in (aim, what[0])
        turns.append(-1 if isinstance(action, EndBreath | Pass) else 0 if is_about else seen[kind])
    return sorted(range(len(actions)), key=turns.__getitem__)
