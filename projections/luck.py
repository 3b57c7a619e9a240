"""Luck: each seat's dice beside what was to be expected of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import erfc, sqrt
from typing import Literal

from domain.aggregates.rolls import PAIRS
from projections.rolls import ListedRoll
from projections.view import View
from projections.wording import Names

MEAN, VARIANCE = 11, 16.5  # of 2d10
SHARES = {total: count / len(PAIRS) for total, count in sorted(Counter(map(sum, PAIRS)).items())}
ENOUGH = 10
UNCOMMON, REMARKABLE = 0.01, 0.0001


class Total(View):
    total: int
    rolled: int
    expected: float


class SeatLuck(View):
    seat: str | None  # null is the GM
    name: str
    rolls: int
    not_counted: int  # manual and kept dice are no draws
    mean: float | None
    usual_mean: tuple[float, float] | None  # where 19 in 20 fair seats land after as many rolls
    chance: float | None  # that fair dice leave some seat of this table as far from 11
    totals: list[Total]
    verdict: Literal["too-few", "ordinary", "uncommon", "remarkable"]
    text: str


class Luck(View):
    seats: list[SeatLuck]


def luck(rolls: Iterable[ListedRoll], seats: Iterable[str | None], name: Names) -> Luck:
    """Voided rolls count, since they were drawn, and dice count as they fell, before Fate."""
    drawn: defaultdict[str | None, list[int]] = defaultdict(list, {seat: [] for seat in seats})
    others: Counter[str | None] = Counter()
    for roll in rolls:
        if len(roll.dice) == 2:
            drawn[roll.seat] += [sum(roll.dice)] if roll.source == "server" else []
            others[roll.seat] += roll.source != "server"
    judged = sum(len(totals) >= ENOUGH for totals in drawn.values())
    return Luck([_judge(seat, name(seat), totals, others[seat], judged) for seat, totals in drawn.items()])


def _judge(seat: str | None, name: str, totals: list[int], not_counted: int, seats: int) -> SeatLuck:
    n, counts = len(totals), Counter(totals)
    spread = [Total(total, counts[total], round(n * share, 2)) for total, share in SHARES.items()]
    mean = round(sum(totals) / n, 2) if n else None
    if n < ENOUGH:
        text = f"{n} roll{'s' * (n != 1)} so far: too few to say anything about luck."
        return SeatLuck(seat, name, n, not_counted, mean, None, None, spread, "too-few", text)
    error = sqrt(VARIANCE / n)
    usual = (round(MEAN - 1.96 * error, 1), round(MEAN + 1.96 * error, 1))
    alone = erfc(max(0, abs(sum(totals) - MEAN * n) - 0.5) / sqrt(2 * VARIANCE * n))
    chance = 1 - (1 - alone) ** seats  # at a full table, somebody is always the unluckiest
    said = f"{n} rolls average {mean}; fair dice usually give {usual[0]} to {usual[1]}."
    way = "high" if sum(totals) > MEAN * n else "low"
    if chance >= UNCOMMON:
        text = f"{said} This is ordinary luck."
        return SeatLuck(seat, name, n, not_counted, mean, usual, chance, spread, "ordinary", text)
    if chance >= REMARKABLE:
        text = f"{said} That is uncommonly {way}, though fair dice do it at about 1 table in {round(1 / chance):,}."
        return SeatLuck(seat, name, n, not_counted, mean, usual, chance, spread, "uncommon", text)
    text = f"{said} Fair dice run so {way} at fewer than 1 table in 10,000. Verify the export, and play with nonces."
    return SeatLuck(seat, name, n, not_counted, mean, usual, chance, spread, "remarkable", text)
