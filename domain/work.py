"""Counting work, so that no content can make a request run on.

Whatever grows with the content or the crowd calls `spend`, in units of about a microsecond. Whoever can do without
a result asks for it within `at_most` or `share`, and catches `Overrun`. No rule reads the count: it decides whether
an entry is written now, never what the entry says.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

REQUEST = 1_000_000  # past it, a request's views get only a little each
ENTRY = 600_000  # to decide one entry, with a conduct's thinking
AUTOMATIC = 300_000  # past it, a request begins no further automatic entry
ORDINARY = 30_000  # past it, a request gives way to others after each slice
SLICE = 1_000
NO_LIMIT = 2**62


class Overrun(Exception):
    """Not a `Rejected`, which rules catch and go on from."""


class Budget:
    __slots__ = ("give_way", "limit", "memo", "next_pause", "spent", "stop")

    def __init__(self, give_way: Callable[[], None] | None = None) -> None:
        self.spent, self.give_way = 0, give_way
        self.next_pause = ORDINARY if give_way else NO_LIMIT
        self.memo: tuple[object, dict[object, Any]] = None, {}  # see referee/sheets/memo.py
        self.limit_to(NO_LIMIT)

    def limit_to(self, limit: int) -> None:
        self.limit, self.stop = limit, min(limit, self.next_pause)

    def check(self) -> None:
        if self.spent > self.limit:
            raise Overrun
        if self.give_way:
            self.next_pause = self.spent + SLICE
            self.limit_to(self.limit)
            self.give_way()


_OUTSIDE = Budget()  # of any request
_current = ContextVar("budget", default=_OUTSIDE)
current = _current.get


def spend(units: int) -> None:
    budget = current()
    budget.spent += units
    if budget.spent > budget.stop:
        budget.check()


def spent() -> int:
    return 0 if (budget := current()) is _OUTSIDE else budget.spent


def left() -> int:
    """Until the next `Overrun`."""
    return (budget := current()).limit - budget.spent


@contextmanager
def request(give_way: Callable[[], None] | None = None) -> Iterator[None]:
    """A new budget, for all that is done within."""
    token = _current.set(Budget(give_way))
    try:
        yield
    finally:
        _current.reset(token)


class at_most:
    """Within it, `Overrun` is raised once so much has been spent, or an outer limit is reached."""

    __slots__ = ("_outer", "_token", "_units")

    def __init__(self, units: int) -> None:
        self._units = units

    def __enter__(self) -> None:
        self._token = _current.set(Budget()) if current() is _OUTSIDE else None
        self._outer = (budget := current()).limit
        budget.limit_to(min(self._outer, budget.spent + self._units))

    def __exit__(self, *raised: object) -> None:
        current().limit_to(self._outer)
        if self._token:
            _current.reset(self._token)


def portion(units: int) -> int:
    """So many, or fewer if the request has little left."""
    return max(units // 8, min(units, REQUEST - spent()))


def share(units: int) -> at_most:
    return at_most(portion(units))
