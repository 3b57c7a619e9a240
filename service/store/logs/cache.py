"""The states that this worker has at hand: frozen, bounded, and caught up from the store before use."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TypeVar
from weakref import WeakValueDictionary

from eventsourcing.application import LRUCache

from domain.aggregates.table import RolledBack
from domain.campaign.roster import Campaign
from domain.log.format.entry import facts_in
from domain.log.state.encounter import Encounter
from domain.log.state.past import ROLLBACK
from domain.log.state.timeline import Timeline
from domain.messages import message
from service.errors import Conflict, StoreAway, Unreadable
from service.store.logs.commit import SNAPSHOT_EVERY, Commit
from service.store.logs.logs import Logs, folded
from service.store.logs.recent import RecentStates

T = TypeVar("T")
CAPACITY = 1024
MEMORY = 80 * 2**20  # for encounters
PATIENCE = 10  # seconds that a writer waits for its turn


class StateCache:
    def __init__(self, logs: Logs) -> None:
        self.logs, self.db = logs, logs.db
        self._encounters = RecentStates(CAPACITY, MEMORY)
        self._campaigns = LRUCache[str, Campaign](CAPACITY)
        self._timelines = LRUCache[str, Timeline](CAPACITY)
        self._locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._guard = Lock()

    def size(self, log: str) -> int:
        return self.logs.size(log)

    def encounter(self, log: str, seq: int | None = None) -> Encounter:
        """As of its last entry. A caller who has just read which that is can say so."""
        seq = seq or self.size(log)
        state = self._encounters.get(log)
        if state and state.seq == seq:
            return state
        if state and state.seq > seq:
            return self.logs.encounter(log, seq)
        if state and seq - state.seq <= SNAPSHOT_EVERY:
            for event in self.logs.read(log, state.seq + 1, seq):
                state = folded(state, event.value, lambda to: self.logs.encounter(log, to).field)
        else:
            state = self.logs.encounter(log, seq)
        self.publish(state)
        return state

    def campaign(self, log: str) -> Campaign:
        state, seq = _held(self._campaigns, log), self.size(log)
        if state is None or state.seq != seq:
            self._campaigns.put(log, state := self.logs.campaign(log, seq))
        return state

    def campaign_name(self, log: str) -> str:
        """For a list or a heading, which a damaged roster must not take down."""
        try:
            return self.campaign(log).name
        except Unreadable:
            return "(unreadable)"

    def publish(self, state: Encounter) -> None:
        """Only ever what has been committed."""
        self._encounters.put(state)

    def timeline(self, state: Encounter) -> Timeline:
        timeline, last = _held(self._timelines, state.log) or Timeline(), state.table.last_rollback
        if timeline.last_rollback == last:
            return timeline
        timeline = timeline if timeline.last_rollback < last else Timeline()
        seqs = [seq for seq in self.tagged(state.log, ROLLBACK, last) if seq > timeline.last_rollback]
        entries = self.logs.pick(state.log, seqs)
        timeline = timeline.after(fact for entry in entries for fact in facts_in(entry, RolledBack))
        self._timelines.put(state.log, timeline)
        return timeline

    def tagged(self, log: str, tag: str, last: int) -> list[int]:
        return self.logs.tagged(log, tag, last)

    def writing(self, log: str, attempt: Callable[[], T]) -> T:
        """Runs `attempt` alone in this worker, and again after a pause while other workers get in first."""
        give_up = time.monotonic() + PATIENCE
        with self._alone(log):
            pause = 0.002
            while time.monotonic() < give_up:
                try:
                    return attempt()
                except Conflict:
                    time.sleep(random.uniform(0, pause))
                    pause = min(0.05, pause * 2)
        raise StoreAway(message("This log is too busy. Try again shortly, with the same Idempotency-Key."))

    def store(self, commit: Commit) -> None:
        self.logs.append(commit)

    @contextmanager
    def _alone(self, log: str) -> Iterator[None]:
        with self._guard:
            lock = self._locks.setdefault(log, Lock())
        if not lock.acquire(timeout=PATIENCE):
            raise StoreAway
        try:
            yield
        finally:
            lock.release()


def _held(cache: LRUCache[str, T], log: str) -> T | None:
    try:
        return cache.get(log)
    except KeyError:
        return None
