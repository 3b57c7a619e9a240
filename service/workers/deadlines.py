"""Deadlines: noticing that one has passed, and telling a silent seat from a silent server."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from time import monotonic

from domain.log.format.entry import stamp
from domain.log.write.scribe import Scribe
from service.app.play.writing import Writer
from service.errors import StoreAway, Unreadable
from service.store.logs.entries import APPEND_NOTHING
from service.store.logs.summaries import Due, restart_all_clocks, restart_clock
from service.store.records.meta import meta_row
from service.store.store import Store
from service.workers.chores import Jobs
from service.workers.follower import Follower

HEARTBEAT = timedelta(seconds=30)
PROBE = timedelta(seconds=1)  # the heartbeat while a deadline is near, which shows a lock that reads do not
STALL = timedelta(seconds=3)
OUTAGE = timedelta(minutes=5)
RETRY = timedelta(minutes=5)  # of a deadline that could not be played
MOST_DEFAULTS, MOST_PLAYING = 8, 2  # logs at once
CLOSING = 3  # seconds

log = logging.getLogger("battlelog.deadlines")


class Silence:
    """The last stretch in which this worker could have taken no answer: it or the store was stopped or stuck."""

    def __init__(self, now: Callable[[], datetime]) -> None:
        self._now = now
        self._began = self._ended = self._served = now()
        self._served_monotonic = monotonic()
        self.refused = False

    def serving(self) -> datetime:
        """Notes that the store has just answered, and gives the time."""
        now, running = self._now(), monotonic()
        gap = now - self._served
        stalled = min(gap, timedelta(seconds=running - self._served_monotonic)) > STALL
        if self.refused or stalled or gap > HEARTBEAT:  # the monotonic clock sleeps with the machine
            self._began = self._began if self._ended == self._served else self._served
            self._ended = now
        self._served, self._served_monotonic, self.refused = now, running, False
        return now

    def spoils(self, due: Due) -> bool:
        """The deadline fell in it, or it took most of the time that was left."""
        ran_in_it = due.at - due.clock < self._ended - STALL
        return due.at < self._ended or (ran_in_it and due.at - self._ended < self._ended - self._began)


class Deadlines:
    """Also takes up the automatic entries that a request had no budget left for.

    A tick waits `patience` seconds for a log, and then leaves it to go on in its own thread.
    """

    def __init__(self, store: Store, writer: Writer, follower: Follower, now: Callable[[], datetime]) -> None:
        self._store, self._writer, self._follower, self._now = store, writer, follower, now
        self.patience = 60.0
        self._silence = Silence(now)
        self._last_beat: datetime | None = None
        self._failed: dict[str, datetime] = {}
        self._refused: set[str] = set()  # the store would not take their default, so perhaps no answer either
        self._defaults, self._playing = Jobs(MOST_DEFAULTS), Jobs(MOST_PLAYING)

    def tick(self) -> None:
        try:
            self._tick()
        except StoreAway:
            self._silence.refused = True
            raise

    def at_work(self) -> float:
        return max(self._defaults.longest(), self._playing.longest())

    def close(self) -> None:
        """What is not done by then is still due at the next start."""
        for jobs in (self._defaults, self._playing):
            jobs.finish(CLOSING)

    def _tick(self) -> None:
        self._follower.catch_up()
        now = self._now()
        near = [
            due for due in self._store.summaries.due_by(stamp(now + HEARTBEAT)) if self._is_free(due.log, now)
        ]
        playing, near = [due for due in near if not due.clock], [due for due in near if due.clock]
        passed = [due for due in near if due.at <= now]
        if passed or not self._last_beat or now - self._last_beat >= (PROBE if near else HEARTBEAT):
            self._beat(now)
        for due in passed:
            now = self._silence.serving()
            if self._silence.spoils(due) or due.log in self._refused:
                self._store.db.write([restart_clock(due.log, stamp(now))])
                self._refused.discard(due.log)
            else:
                self._start(self._defaults, due.log, self._time_out)
                if due.log in self._refused:  # at once, so it is the store, and not that log's lock
                    raise StoreAway
        for due in sorted(playing, key=lambda due: due.at):  # whichever has waited longest
            self._refused.discard(due.log)
            self._start(self._playing, due.log, Scribe.play_on)
        self._silence.serving()

    def _is_free(self, id: str, now: datetime) -> bool:
        if id in self._failed and now - self._failed[id] >= RETRY:
            del self._failed[id]
        return not (id in self._failed or id in self._defaults or id in self._playing)

    def _beat(self, now: datetime) -> None:
        """After a long silence of all workers, every running clock starts afresh."""
        last, rows = self._store.meta.get("heartbeat"), [APPEND_NOTHING, meta_row("heartbeat", stamp(now))]
        if last and last < stamp(now - OUTAGE):
            rows.append(restart_all_clocks(stamp(now)))
        self._store.db.write(rows)
        self._last_beat = now

    def _time_out(self, scribe: Scribe) -> None:
        # Looked at again with the log in hand: an answer, or another worker, may have come first.
        deadlines = (
            wait.deadline for wait in self._store.summaries.waiting_in(scribe.state) if wait.deadline
        )
        if any(deadline <= scribe.at for deadline in deadlines):
            scribe.time_out()

    def _start(self, jobs: Jobs, id: str, work: Callable[[Scribe], None]) -> None:
        def write() -> None:
            try:
                self._writer.write(id, work)
            except StoreAway:
                self._refused.add(id)
            except Exception as error:  # the other logs' deadlines go on
                self._failed[id] = self._now()
                why = error.detail if isinstance(error, Unreadable) else "It will be tried again."
                log.exception("The deadline of log %s could not be played. %s", id, why)

        if jobs.start(id, write):
            jobs.wait(id, self.patience)
