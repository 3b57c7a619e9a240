"""Forecasts, which are also the queue of their own work. Whoever holds one's lease plays it."""

import secrets
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from typing import Literal

from msgspec import json

from domain.forecast.forecast import Breaths, Scenario
from domain.log.format.entry import stamp
from domain.words import Conduct
from projections.forecast.forecast import Figures
from projections.view import View
from service.store.database.database import Database, Row, Statement, StorePart

LEASE = 30  # seconds
LANES = (1, 2)
MOST_ATTEMPTS = 3  # a forecast that takes its worker down must not do so for ever
Status = Literal["waiting", "running", "done", "cut-short", "failed"]
UNFINISHED = "status IN ('waiting', 'running')"


class Basis(View):
    """What a forecast was asked of."""

    name: str
    draft: str | None
    encounter: str | None
    version: int  # the draft's, or the encounter's last entry
    runs: int
    seed: int
    conducts: dict[str, Conduct]
    names: dict[str, str]  # of the units in `conducts`


class ForecastCard(View):
    id: str
    created: str
    status: Status
    done: int  # runs so far
    basis: Basis


class ForecastStore(StorePart):
    def of(self, campaign: str) -> list[ForecastCard]:
        """The latest first."""
        sql = "SELECT id, created, status, done, basis FROM forecasts WHERE campaign = ? ORDER BY number DESC"
        return [_card(row) for row in self._db.query(sql, campaign)]

    def find(self, campaign: str, id: str) -> tuple[ForecastCard, Figures | None] | None:
        sql = "SELECT id, created, status, done, basis, figures FROM forecasts WHERE campaign = ? AND id = ?"
        for row in self._db.query(sql, campaign, id):
            return _card(row), json.decode(row[5], type=Figures) if row[5] else None
        return None

    def replay(self, campaign: str, id: str) -> tuple[Scenario, Breaths] | None:
        sql = "SELECT scenario, replay FROM forecasts WHERE campaign = ? AND id = ? AND replay IS NOT NULL"
        for scenario, replay in self._db.query(sql, campaign, id):
            return json.decode(scenario, type=Scenario), json.decode(replay, type=Breaths)
        return None


def _card(row: Row) -> ForecastCard:
    return ForecastCard(row[0], row[1], row[2], row[3], json.decode(row[4], type=Basis))


def next_number(db: Database, campaign: str) -> int:
    """Read before the limits are checked: of two requests at once, one then conflicts and looks again."""
    sql = "SELECT COALESCE(MAX(number), 0) + 1 FROM forecasts WHERE campaign = ?"
    return int(db.query(sql, campaign)[0][0])


def forecast_row(campaign: str, number: int, card: ForecastCard, scenario: Scenario) -> Statement:
    sql = "INSERT INTO forecasts (id, campaign, number, created, status, basis, scenario) VALUES (?, ?, ?, ?, ?, ?, ?)"
    return sql, (card.id, campaign, number, card.created, card.status, _text(card.basis), _text(scenario))


def deletion(id: str) -> Statement:
    return "DELETE FROM forecasts WHERE id = ?", (id,)


def _text(value: object) -> str:
    return json.encode(value).decode()


class Claim:
    """A lease on one forecast, in one of the store's `LANES`. `busy` is unique, so that holds for any workers.

    A campaign has one lane at a time, so its long forecasts keep no other campaign's waiting.
    """

    def __init__(self, db: Database, now: Callable[[], datetime]) -> None:
        self._db, self._now, self._token, self.id, self.lane = db, now, secrets.token_hex(8), "", 0

    def take(self, but: Collection[str]) -> tuple[Scenario, int] | None:
        """The scenario and its runs. Raises Conflict if another worker was first."""
        sql = f"SELECT id, campaign, busy, busy_until FROM forecasts WHERE {UNFINISHED}"
        rows = self._db.query(f"{sql} ORDER BY status, created, number")
        lanes = {busy: campaign for _, campaign, busy, _ in rows if busy}
        free = next((lane for lane in LANES if lane not in lanes), 0)
        for id, campaign, busy, busy_until in rows:
            has_a_lane = busy or (free and campaign not in lanes.values())
            if id in but or busy_until > self._in(0) or not has_a_lane:
                continue
            self.id, self.lane = id, busy or free
            sql = (
                "UPDATE forecasts SET status = 'running', busy = ?, lease = ?, busy_until = ?, done = 0,"
                f" attempts = attempts + 1 WHERE id = ? AND busy_until = ? AND {UNFINISHED}"
                " RETURNING scenario, basis, attempts"
            )
            for scenario, basis, attempts in self._db.execute(
                sql, self.lane, self._token, self._in(LEASE), id, busy_until
            ):
                if attempts <= MOST_ATTEMPTS:
                    return json.decode(scenario, type=Scenario), json.decode(basis, type=Basis).runs
                self.finish("failed")
            break
        return None

    def renew(self, done: int) -> bool:
        """False once the forecast is deleted, or another worker has it."""
        return self._set("done = ?, busy_until = ?", done, self._in(LEASE))

    def finish(self, status: Status, figures: Figures | None = None, replay: Breaths | None = None) -> None:
        stored = (None if each is None else _text(each) for each in (figures, replay))
        change = "status = ?, done = ?, figures = ?, replay = ?, busy = NULL, lease = NULL"
        self._set(change, status, figures.runs if figures else 0, *stored)

    def release(self) -> None:
        self._set(
            "status = 'waiting', done = 0, busy = NULL, lease = NULL, busy_until = '', attempts = attempts - 1"
        )

    def _set(self, change: str, *values: object) -> bool:
        sql = f"UPDATE forecasts SET {change} WHERE id = ? AND lease = ? RETURNING id"
        return bool(self._db.execute(sql, *values, self.id, self._token))

    def _in(self, seconds: float) -> str:
        return stamp(self._now() + timedelta(seconds=seconds))
