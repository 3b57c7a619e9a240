"""Plays the store's forecasts, outside any request."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime, timedelta
from threading import Thread

from domain.forecast.forecast import Breaths, Scenario
from projections.forecast.forecast import Tally
from service.errors import Conflict, StoreAway
from service.store.database.database import Database
from service.store.records.forecasts import Claim
from service.workers.runners import RunnerLost, Runners

TIME_LIMIT = timedelta(minutes=5)
TICKS_A_REPORT = 4
log = logging.getLogger("battlelog")


class Job(Thread):
    """It only listens to the runners. The store is the forecaster's business."""

    def __init__(self, claim: Claim, scenario: Scenario, runs: int, cores: int, ends: datetime) -> None:
        super().__init__(name="forecast", daemon=True)
        self.claim, self.ends, self.ticks = claim, ends, 0
        self.tally, self.runners = Tally(scenario), Runners(scenario, runs, cores)
        self.replay: Breaths | None = None

    def run(self) -> None:
        with closing(self.runners), suppress(RunnerLost):
            for outcome in self.runners.outcomes():
                self.tally.add(outcome)
            self.replay = self.runners.replay(self.tally.figures().typical)

    def stop(self) -> None:
        self.runners.kill()
        self.join()


class Forecaster:
    def __init__(self, db: Database, now: Callable[[], datetime], cores: int) -> None:
        self._db, self._now, self._cores = db, now, cores
        self._jobs: list[Job] = []

    def tick(self) -> None:
        for job in self._jobs[:]:
            job.ticks += 1
            is_late = self._now() >= job.ends
            if is_late or not job.is_alive():
                self._finish(job, is_late)
            elif job.ticks % TICKS_A_REPORT == 0 and not job.claim.renew(len(job.tally.runs)):
                job.stop()
                self._jobs.remove(job)
        self._begin()

    def close(self) -> None:
        """Whichever worker comes next begins them again, and the seed gives the same figures."""
        for job in self._jobs:
            job.stop()
            with suppress(StoreAway):  # the lease then runs out
                job.claim.release()

    def _begin(self) -> None:
        claim = Claim(self._db, self._now)
        with suppress(Conflict):
            if taken := claim.take(but=[job.claim.id for job in self._jobs]):
                cores = self._cores if claim.lane == 1 else 1
                self._jobs.append(job := Job(claim, *taken, cores, self._now() + TIME_LIMIT))
                job.start()

    def _finish(self, job: Job, is_late: bool) -> None:
        job.stop()
        if job.replay is not None:
            job.claim.finish("done", job.tally.figures(), job.replay)
        elif is_late:
            job.claim.finish("cut-short", job.tally.figures() if job.tally.runs else None)
        else:
            log.error("Forecast %s failed after %d runs.", job.claim.id, len(job.tally.runs))
            job.claim.finish("failed")
        self._jobs.remove(job)
