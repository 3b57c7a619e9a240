"""Background work on logs, each in a thread of its own, so that none waits for another."""

from collections.abc import Callable
from threading import Thread
from time import monotonic

from service.workers.pacing import paced


class Jobs:
    """For one thread to use. Its threads do not keep the process alive: a commit is whole or is not made."""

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
