"""Deadlines: noticing that one has passed, and telling a silent seat from a silent server."""

import logging
from datetime import datetime, timedelta

from domain.log.entry import stamp
from domain.log.scribe import Scribe
from projections.waiting import after_outage
from service.core import Core
from service.errors import Unreadable
from service.writing import write

HEARTBEAT = timedelta(seconds=30)
OUTAGE = timedelta(minutes=5)
AFRESH = "INSERT INTO afresh {} ON CONFLICT (log) DO UPDATE SET at = excluded.at"
log = logging.getLogger("battlelog.deadlines")


class Deadlines:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._serving_since = self._last_look = core.now()
        self._last_beat: datetime | None = None

    def tick(self) -> None:
        core, now = self._core, self._core.now()
        core.board.follower.catch_up()
        self._beat(now)
        if now - self._last_look > HEARTBEAT:  # the store was away, or the machine asleep
            self._serving_since = now
        self._last_look = now
        sql = "SELECT log, due, seconds, at FROM board LEFT JOIN afresh USING (log) WHERE due <= ?"
        for id, due, seconds, afresh in core.db.query(sql, stamp(now)):
            due = after_outage(due, seconds, afresh) or due
            if due < stamp(self._serving_since):  # it fell while nobody could have answered
                core.db.execute(AFRESH.format("VALUES (?, ?)"), id, stamp(now))
            elif due <= stamp(now):
                self._fire(id)

    def _beat(self, now: datetime) -> None:
        """After a long silence of all workers, every running clock starts afresh."""
        if self._last_beat and now - self._last_beat < HEARTBEAT:
            return
        db = self._core.db
        last = db.query("SELECT value FROM meta WHERE name = 'heartbeat'")
        beat = (
            "INSERT INTO meta VALUES ('heartbeat', ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
        )
        statements = [(beat, [stamp(now)])]
        if last and last[0][0] < stamp(now - OUTAGE):
            statements.append((AFRESH.format("SELECT log, ? FROM board WHERE due IS NOT NULL"), [stamp(now)]))
        db.write(statements)
        self._last_beat = now

    def _fire(self, id: str) -> None:
        def time_out(scribe: Scribe) -> None:
            # Looked at again with the log in hand: an answer, or another worker, may have come first.
            deadlines = (wait.deadline for wait in self._core.board.waiting_in(scribe.state) if wait.deadline)
            if any(deadline <= scribe.at for deadline in deadlines):
                scribe.time_out()

        try:
            write(self._core, id, time_out)
        except Unreadable as error:
            log.error("%s", error.detail)
