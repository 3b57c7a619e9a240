"""Each request and each background job has a budget. One that turns out heavy gives way to those that are not."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from domain import work

PAUSE = 0.003  # seconds, after each slice of about a millisecond
BRIEF = 0.25  # one that is light after so long waits for something, such as a heavy one's log
_light: dict[object, float] = {}  # those under way in this process, with when they began
_gate = Lock()  # the heavy pause one after another, so that many take no more than one


@contextmanager
def paced() -> Iterator["Turn"]:
    turn = Turn()
    _light[turn] = time.monotonic()
    try:
        with work.request(turn.give_way):
            yield turn
    finally:
        turn.stand_back()


class Turn:
    def stand_back(self) -> None:
        """Nobody need give way to it any more."""
        _light.pop(self, None)

    def give_way(self) -> None:
        self.stand_back()
        if max(_light.copy().values(), default=-BRIEF) > time.monotonic() - BRIEF:
            with _gate:
                time.sleep(PAUSE)
