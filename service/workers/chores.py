"""Background work: a chore that is done over and over, and jobs on logs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from threading import Thread
from time import monotonic

from service.errors import StoreAway
from service.workers.pacing import paced

TICK = 0.25  # seconds between looks at the store
STUCK = 60  # seconds
log = logging.getLogger("battlelog")


async def repeat(tick: Callable[[], Awaitable[None]], stopping: asyncio.Event) -> None:
    """A tick is run to its end when the server stops. After a failure the next one comes later."""
    while not stopping.is_set():
        pause = TICK * 4
        try:
            await tick()
            pause = TICK
        except StoreAway:
            pass
        except Exception:
            log.exception("A background chore failed, and will be tried again.")
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), pause)


class Chore:
    """`at_work` says for how long something that it started has been running."""

    def __init__(self, name: str, tick: Callable[[], None], at_work: Callable[[], float] = lambda: 0) -> None:
        self.name, self._tick, self._at_work, self._done = name, tick, at_work, monotonic()

    @property
    def is_stuck(self) -> bool:
        return max(monotonic() - self._done, self._at_work()) > STUCK

    async def keep_doing(self, stopping: asyncio.Event) -> None:
        await repeat(self._once, stopping)

    async def _once(self) -> None:
        await asyncio.to_thread(self._tick)  # a thread that is not the requests'
        self._done = monotonic()


class Jobs:
    """Work on logs, each in a thread of its own, so that none waits for another. For one thread to use.

    Its threads do not keep the process alive: a commit is whole or is not made.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._running: dict[str, tuple[Thread, float]] = {}

    def __contains__(self, log: str) -> bool:
        return log in self._running and self._running[log][0].is_alive()

    def start(self, log: str, job: Callable[[], None]) -> bool:
        """False if there is no room for it now."""

        def run() -> None:
            with paced():
                job()

        self._running = {id: each for id, each in self._running.items() if id in self}
        if len(self._running) >= self._most:
            return False
        thread = Thread(target=run, name=f"log {log}", daemon=True)
        thread.start()
        self._running = self._running | {log: (thread, monotonic())}
        return True

    def wait(self, log: str, seconds: float) -> None:
        self._running[log][0].join(seconds)

    def finish(self, seconds: float) -> None:
        give_up = monotonic() + seconds
        for log in self._running:
            self.wait(log, max(0, give_up - monotonic()))

    def longest(self) -> float:
        """For how many seconds the oldest has been running. Any thread may ask."""
        return max(
            (monotonic() - began for thread, began in self._running.values() if thread.is_alive()), default=0
        )
