"""Clients that keep declaring through a fault, as a careful bot would: the same key until it is answered."""

import itertools
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.serving import Client, until
from tests.support.table import act, elite, lord, rollback

CHECK = act("check", "hana", attribute="courage", target_number=11)  # legal at any time, and draws dice


def skirmish(gm, **setup):
    return gm.battle(lord("hana", courage=2), elite("oni"), **{"manual_dice": False, **setup})


def through(server, client):
    """The same seat, at another worker."""
    return Client(server, client.token, client.campaign, client.id)


def played(gm, entries=30):
    """A log with dice, posts, snapshots and a rollback."""
    log = skirmish(gm)
    for seq in range(2, entries + 1):
        gm.declare(log, rollback(5) if seq == 12 else CHECK, say=f'間 "{seq}" \\ 🎲', key=f"key-{seq}")
    return log


class Load:
    """A thread for each client and log given. On leaving, each first has its last declaration answered."""

    def __init__(self, writers, each=None):
        self.acknowledged = {}  # key: (log, seq, hash)
        self.failures = Counter()  # by problem code, or "connection"
        self._writers, self._each, self._stopping = writers, each, threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self._writers))
        self._running = [self._pool.submit(self._work, *writer) for writer in self._writers]
        return self

    def __exit__(self, *error):
        self._stopping.set()
        self._pool.shutdown()
        for future in self._running:
            future.result()

    def goes_on(self, entries=20):
        goal = len(self.acknowledged) + entries
        until(lambda: len(self.acknowledged) >= goal or any(future.done() for future in self._running), 60)

    def _work(self, client, log):
        for n in range(self._each) if self._each else itertools.count():
            if self._stopping.is_set() and not self._each:
                return
            self._declare(client, log, rollback(1, dice="fresh") if n % 9 == 8 else CHECK, uuid.uuid4().hex)

    def _declare(self, client, log, action, key):
        give_up = time.monotonic() + 90
        while time.monotonic() < give_up:
            try:
                response = client.attempt(log, action, key=key)
            except httpx.TransportError:
                self.failures["connection"] += 1
            else:
                if response.status_code == 201:
                    entry = response.json()["entry"]
                    self.acknowledged[key] = (log, entry["seq"], entry["hash"])
                    return
                assert response.status_code == 503, response.text
                self.failures[response.json()["code"]] += 1
            time.sleep(0.1)
        raise AssertionError(f"never answered: {self.failures}")
