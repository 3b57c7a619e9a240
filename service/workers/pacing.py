"""Each request and each background job has a budget. One that turns out heavy gives way to those that are not."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from domain import work

PAUSE = 0.003  # seconds, after each slice of about a millisecond
_light: set[object] = set()  # under way in this process
_gate = Lock()  # the heavy pause one after another, so that many take no more than one


@contextmanager
def paced() -> Iterator["Turn"]:
    turn = Turn()
    _light.add(turn)
    try:
        with work.request(turn.give_way):
            yield turn
    finally:
        turn.stand_back()


class Turn:
    def stand_back(self) -> None:
        """Nobody need give way to it any more."""
        _light.discard(self)

    def give_way(self) -> None:
        self.stand_back()
        if _light:
            with _gate:
                time.sleep(PAUSE)
