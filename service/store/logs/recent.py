"""The encounters' states that were used last, bounded by their memory as well as their number."""

from collections import OrderedDict
from threading import Lock

from msgspec import json

from domain.log.state.encounter import Encounter

WEIGHED_EVERY = 25  # entries
A_STRUCT = 128  # bytes, on average


class RecentStates:
    def __init__(self, most: int, most_bytes: int) -> None:
        self._most, self._room, self._lock = most, most_bytes, Lock()
        self._held: OrderedDict[str, tuple[Encounter, int]] = OrderedDict()

    def get(self, log: str) -> Encounter | None:
        with self._lock:
            if log not in self._held:
                return None
            self._held.move_to_end(log)
            return self._held[log][0]

    def put(self, state: Encounter) -> None:
        before = self._held.get(state.log)
        weight = before[1] if before and _is_much_the_same(before[0], state) else _weight_of(state)
        with self._lock:
            self._room += self._held.pop(state.log, (None, 0))[1] - weight
            self._held[state.log] = state, weight
            while len(self._held) > self._most or (self._room < 0 and len(self._held) > 1):
                self._room += self._held.popitem(last=False)[1][1]


def _is_much_the_same(before: Encounter, after: Encounter) -> bool:
    is_soon = before.seq // WEIGHED_EVERY == after.seq // WEIGHED_EVERY
    return is_soon and before.field.rulebook is after.field.rulebook


def _weight_of(state: Encounter) -> int:
    encoded = json.encode(state)
    return len(encoded) + A_STRUCT * encoded.count(b"{")
