"""Doing a chore over and over, and knowing when one has stopped getting done."""

import asyncio
import logging
from collections.abc import Callable
from time import monotonic

from service.errors import StoreAway

TICK = 0.25  # seconds between looks at the store
STUCK = 60  # seconds
log = logging.getLogger("battlelog")


class Chore:
    """`at_work` says for how long something that it started has been running."""

    def __init__(self, name: str, tick: Callable[[], None], at_work: Callable[[], float] = lambda: 0) -> None:
        self.name, self._tick, self._at_work, self._done = name, tick, at_work, monotonic()

    @property
    def is_stuck(self) -> bool:
        return max(monotonic() - self._done, self._at_work()) > STUCK

    async def keep_doing(self, stopping: asyncio.Event) -> None:
        """In a thread that is not the requests', and to its end when the server stops."""
        while not stopping.is_set():
            try:
                await asyncio.to_thread(self._tick)
                self._done = monotonic()
            except StoreAway:
                await asyncio.sleep(TICK * 4)
            except Exception:
                log.exception("A background chore failed, and will be tried again.")
                await asyncio.sleep(TICK * 4)
            await asyncio.sleep(TICK)
