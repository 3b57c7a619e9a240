"""Random events beyond the field: undo, corrections, disputes, the clock, seats, posts, imports, the seal."""

from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from domain.aggregates.fight import Rolled
from domain.errors import Rejected
from domain.log.format import chain
from domain.log.format.entry import facts_in
from tests.recorded.record.setups import POLICIES
from tests.support.random_play import anyone, end, legal_move, recent, rule, seat_of, sometimes
from tests.support.table import GM, ONE, TWO, modifier, rollback

EARLIER_KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(1, 33)))


def undo(table, rng):
    """A player's own where it may be, and else a request."""
    seat = table.entry.body.seat
    if seat and not seat.is_gm:
        table.declare(rollback(table.state.seq - 1), seat=seat)


def request_rollback(table, rng):
    to = recent(table, rng, 5)
    table.declare(rollback(to, **sometimes(rng, 0.2, dice=["fresh"])), seat=rng.choice([ONE, TWO]))
    if table.state.table.requests and to > 1 and rng.random() < 0.4:  # the request goes stale
        request = table.state.table.requests[-1]
        table.declare(rollback(to - 1))
        legal_move(table, rng)
        table.declare({"type": "answer", "prompt": request.id, "option": "grant"})


def correct(table, rng):
    to = recent(table, rng, 8)
    voiding = table.declare(rollback(to)).seq
    table.rule(modifier(anyone(table, rng), rng.choice(["defense", "attack", "morale"]), rng.choice([-1, 1])))
    more = sometimes(rng, 0.3, skip=[[rng.randint(to, voiding)]])
    if rng.random() < 0.3:  # the ruling was mistyped
        table.declare(rollback(voiding))
        rule(table, rng)
        more |= sometimes(rng, 0.6, rollback=[voiding])
    table.declare({"type": "replay", **more})


def dispute(table, rng):
    entries = table.log.entries(max(1, table.state.seq - 8), table.state.seq)
    if rolls := [fact.roll.id for entry in entries for fact in facts_in(entry, Rolled)]:
        action = {"type": "dispute", "roll": rng.choice(rolls), "reason": "The target was too high"}
        table.declare(action, seat=rng.choice([ONE, TWO]))


def close_dispute(table, rng):
    for each in table.state.table.disputes[:1]:
        resolution = rng.choice(["upheld", "corrected", "rolled-back"])
        if resolution == "rolled-back":
            table.declare(rollback(max(1, int(each.roll.partition(".")[0]) - 1)))
        elif resolution == "corrected" and not table.state.table.sealed:
            ruling = table.rule(modifier(anyone(table, rng), "defense", 1))
            if rng.random() < 0.3:
                table.declare(rollback(ruling.seq - 1))
        table.declare(
            {"type": "close_dispute", "roll": each.roll, "resolution": resolution, "reason": "Looked"}
        )


def set_clock(table, rng):
    changes = [
        [{"paused": not table.state.table.clock.paused}],
        [{"extend_seconds": 3600}],
        [{"extend_seconds": 7 * 86_400}, {"paused": True}, {"paused": False}],
        [{"deadline_seconds": rng.choice([0, 600, 7200]), **sometimes(rng, 0.3, paused=[False])}],
        [{"pause_at_lull": rng.random() < 0.5}],
    ]
    for change in rng.choice(changes):
        table.declare({"type": "clock", **change})


def assign(table, rng):
    unit = rng.choice([table.turn or anyone(table, rng), anyone(table, rng)])
    table.declare({"type": "assign", "unit": unit, "seat": rng.choice([ONE.id, TWO.id, None])})


def set_policy(table, rng):
    unit = rng.choice(list(table.state.field.units))
    action = {"type": "policy", "unit": unit, "policy": sometimes(rng, 0.4, **POLICIES)}
    table.declare(action, seat=seat_of(table, unit))


def post(table, rng):
    posted = table.declare(say="花は**「退け！」**と叫ぶ。", seat=rng.choice([ONE, TWO, GM]))
    if rng.random() < 0.3:
        table.declare({"type": "hide", "entry": posted.seq})


def move_server(table, rng):
    state = table.state
    table.write(
        lambda scribe: scribe.take_in(GM, chain.signed(state.log, state.seq, state.hash, EARLIER_KEY))
    )
    table.declare({"type": "assign", "unit": next(iter(state.field.units)), "seat": ONE.id})


def reanchor(table, rng):
    table.write(lambda scribe: scribe.reanchor())


def seal(table, rng):
    """Ends whatever is being fought, seals the log, and adds what a sealed log still takes."""
    for _ in range(20):
        if table.prompts:
            table.answer(rng.choice(table.prompts[0].options).id)
        elif table.state.status == "active":
            end(table, rng)
    table.declare({"type": "seal"})
    for event in rng.sample([post, dispute, close_dispute, move_server], 2):
        with suppress(Rejected):
            event(table, rng)


EVENTS = {
    undo: 3, request_rollback: 1, correct: 1.2, dispute: 1.2, close_dispute: 3, set_clock: 1.5, assign: 1,
    set_policy: 1, post: 1.5, move_server: 0.2, reanchor: 0.2,
}  # fmt: skip
