"""Which entries are live and which are voided, as the rollbacks leave them."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable

from domain.aggregates.table import RolledBack, Span


class Timeline:
    """Never changed once it is built, so that readers can share it."""

    def __init__(self) -> None:
        self._rollbacks: list[int] = []
        self._targets: list[int] = []
        self._voided_by = array("i")
        self._last_fresh = 0

    @property
    def last_rollback(self) -> int:
        return self._rollbacks[-1] if self._rollbacks else 0

    def after(self, rollbacks: Iterable[RolledBack]) -> "Timeline":
        new = Timeline()
        new._rollbacks, new._targets = self._rollbacks[:], self._targets[:]
        new._voided_by, new._last_fresh = self._voided_by[:], self._last_fresh
        for rollback in rollbacks:
            new._rollbacks.append(rollback.seq)
            new._targets.append(rollback.to)
            new._voided_by += array("i", [0]) * (rollback.seq - len(new._voided_by))
            for spans, by in ((rollback.voids, rollback.seq), (rollback.restores, 0)):
                for first, last in spans:
                    new._voided_by[first : last + 1] = array("i", [by]) * (last + 1 - first)
            if rollback.dice == "fresh":
                new._last_fresh = rollback.seq
        return new

    def voided_by(self, seq: int) -> int | None:
        return (self._voided_by[seq] or None) if seq < len(self._voided_by) else None

    def keeps_dice(self, seq: int) -> bool:
        """A rollback with fresh dice lets go of all that were kept until then."""
        return (self.voided_by(seq) or 0) > self._last_fresh

    def between(self, head: int, to: int) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        """What a rollback from `head` to `to` would void, and what it would make live again."""
        voids: list[Span] = []
        restores: list[Span] = []
        while head != to:
            if head > to:
                head = self._walk_back(head, to, voids)
            else:
                to = self._walk_back(to, head, restores)
        return tuple(reversed(voids)), tuple(reversed(restores))

    def _walk_back(self, start: int, goal: int, passed: list[Span]) -> int:
        """A rollback's state follows from its target; any other entry's, from the entry before it."""
        n = bisect_right(self._rollbacks, start) - 1
        if n < 0 or self._rollbacks[n] <= goal:
            passed.append((goal + 1, start))
            return goal
        passed.append((self._rollbacks[n], start))
        return self._targets[n]
