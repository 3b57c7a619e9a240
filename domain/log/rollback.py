"""Undo that appends: rollbacks, a player's own undo, and requests to the GM."""

from collections.abc import Iterator

from domain.actions import Answer, Rollback
from domain.aggregates.fight import Rolled, Settled
from domain.aggregates.table import PlanPaused, Request, RequestClosed, RollbackRequested, RolledBack, Span
from domain.errors import Refused
from domain.log import plans
from domain.log.entry import Entry, can_be_voided
from domain.log.past import Past
from domain.log.waits import holding_up
from domain.referee.play import chosen
from domain.referee.referee import Referee
from domain.words import Seat

OPTIONS = ("grant", "deny")
BY_A_ROLLBACK = "rollback"


def voidable(past: Past, spans: tuple[Span, ...]) -> Iterator[Entry]:
    return (entry for first, last in spans for entry in past.entries(first, last) if can_be_voided(entry))


def declare(ref: Referee, past: Past, seat: Seat, at: str, rollback: Rollback) -> None:
    if rollback.to >= ref.seq:
        raise Refused(
            "no-such-entry", f"The log ends at entry {ref.seq - 1}; there is no entry {rollback.to}."
        )
    voids, restores = past.timeline().between(ref.seq - 1, rollback.to)
    if seat.is_gm:
        _roll_back(ref, past, rollback, voids, restores)
    elif rollback.dice == "fresh" or restores or not _all_their_own(past, seat, voids):
        ref.record(RollbackRequested(Request(ref.next_prompt_id(), seat, rollback, at), voids))
    elif any(voidable(past, voids)):
        _roll_back(ref, past, rollback, voids, restores, undo=True)
    else:
        raise Refused("nothing-to-undo", f"Nothing has happened on the field since entry {rollback.to}.")


def decide_request(ref: Referee, past: Past, request: Request, answer: Answer) -> None:
    granted = chosen(answer, OPTIONS) == "grant"
    ref.record(RequestClosed(request.id, granted))
    if granted:
        _roll_back(ref, past, request.rollback, *past.timeline().between(ref.seq - 1, request.rollback.to))


def _all_their_own(past: Past, seat: Seat, voids: tuple[Span, ...]) -> bool:
    return all(
        entry.body.seat is not None
        and entry.body.seat.id == seat.id
        and not any(isinstance(fact, Rolled | Settled | RolledBack) for fact in entry.body.facts)
        for entry in voidable(past, voids)
    )


def _roll_back(
    ref: Referee,
    past: Past,
    rollback: Rollback,
    voids: tuple[Span, ...],
    restores: tuple[Span, ...],
    undo: bool = False,
) -> None:
    before, after, table = ref.field, past.state_at(rollback.to).field, ref.table
    round = 0 if rollback.dice == "fresh" else max(table.kept_through_round, before.host.fight.round)
    awaited = {table.seat_of(wait.unit) for wait in holding_up(after)}
    recalls = tuple(seat for seat in table.away if seat in awaited)
    ref.record(
        RolledBack(
            ref.seq, rollback.to, rollback.reason, rollback.dice, voids, restores, round, undo, recalls
        )
    )
    ref.field = after
    for plan in table.plans:
        rewound = plans.progress_of(before, plan) != plans.progress_of(after, plan)
        if not plan.paused and (
            rewound or plan is plans.plan_at_turn(after, table)
        ):  # so that none fires at once
            ref.record(PlanPaused(plan.unit, plan.seq, BY_A_ROLLBACK))
