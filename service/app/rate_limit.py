"""The limit on writes per minute and token."""

import time
from collections import deque
from math import ceil, inf
from threading import Lock

from cachetools import TTLCache

from domain.messages import message
from service.errors import TooFast

MINUTE = 60


class RateLimit:
    """Each worker counts for itself."""

    def __init__(self, per_minute: int) -> None:
        self._limit = per_minute
        self._recent = TTLCache[str, deque[float]](inf, MINUTE)
        self._lock = Lock()

    def count(self, who: str) -> None:
        if not self._limit:
            return
        now = time.monotonic()
        with self._lock:
            times = self._recent.get(who) or deque(maxlen=self._limit)
            if len(times) == self._limit and (wait := ceil(times[0] + MINUTE - now)) > 0:
                why = message(
                    "At most %(most)s writes a minute. Try again in %(wait)s s.", most=self._limit, wait=wait
                )
                raise TooFast(why, wait)
            times.append(now)
            self._recent[who] = times
