"""Correcting without erasing: after a rollback and a ruling, the voided declarations are played again."""

from collections.abc import Callable, Iterator
from itertools import islice

from msgspec.structs import replace

from domain import actions
from domain.actions import Again, AnyAction, Declared, Replay
from domain.aggregates.fact import Fact
from domain.aggregates.field import Field
from domain.aggregates.fight import Answered, Asked, Lapsed, Rolled, Settled
from domain.aggregates.rolls import Check
from domain.aggregates.table import Enlisted, PlanResumed, PlayAgainBegan, RolledBack
from domain.errors import Refused, Rejected
from domain.log.format.entry import Entry, facts_in
from domain.log.state.encounter import Encounter
from domain.log.state.past import Past, entry_at
from domain.log.table.dice import KeptDice
from domain.log.table.rollback import BY_A_ROLLBACK, voidable
from domain.messages import Words, message
from domain.referee.engine.referee import AT_ONCE, Dice, Referee, Roster, Throw

MAX_PLAYED_AGAIN = 500
MAX_LOAD = 4_000  # facts and effects, played again at once
Rehearse = Callable[[Encounter, Declared, Dice, Roster], Referee]


class NeedsNewDie(Exception):
    pass


class OnlyKeptDice:
    def __init__(self, kept: KeptDice) -> None:
        self._kept = kept

    def throw(self, check: Check, field: Field) -> Throw:
        if kept := self._kept.take(check, field):
            return kept
        raise NeedsNewDie

    def put_aside(self) -> tuple[int, ...]:
        return ()

    def take_up(self, faces: tuple[int, ...]) -> None:
        """Playing again has no use for manual dice: those that were rolled are kept."""


def begin(ref: Referee, state: Encounter, past: Past, replay: Replay, rehearse: Rehearse) -> None:
    """Finds out, without a new die, how many entries can be played again."""
    rollback = replay.rollback or state.table.correcting
    entries = list(islice(candidates(state, past, replay.skip, rollback), MAX_PLAYED_AGAIN + 1))
    if not entries:
        raise Refused("nothing-to-replay", "No rollback there has left a voided declaration to play again.")
    seqs = tuple(each.seq for each in entries)
    trial = replace(state, seq=ref.seq, table=ref.table)
    if stop := _first_stop(entries, trial, OnlyKeptDice(KeptDice(state, past)), rehearse):
        n, why = stop
        ref.record(PlayAgainBegan(rollback, seqs[:n], seqs[n], why))
        return
    ref.record(PlayAgainBegan(rollback, seqs))
    for plan in ref.table.plans:
        if plan.paused == BY_A_ROLLBACK:
            ref.record(PlanResumed(plan.unit, plan.seq, plan.watch))


def _first_stop(
    entries: list[Entry], trial: Encounter, dice: Dice, rehearse: Rehearse
) -> tuple[int, Words] | None:
    """The place of the first that cannot be played again now, and why."""
    load = 0
    for n, entry in enumerate(entries):
        load += len(entry.body.facts)
        if n and load > MAX_LOAD and trial.field.edition.replays_go_in_parts:
            return n, message("That is as much as one replay plays; declare another to go on.")
        try:
            played = rehearse(trial, declared_again(entry, trial), dice, roster_in(entry))
        except NeedsNewDie:
            return n, message("It would need a roll that was not made the first time.")
        except Rejected as rejection:
            return n, message("It is no longer legal. %(why)s", why=rejection.message)
        if _course(played.facts) != _course(entry.body.facts):
            return n, message("It would come out differently.")
        if n == MAX_PLAYED_AGAIN:
            return n, message("One replay plays at most %(most)s entries; declare another to go on.", most=n)
        load += played.work
        trial = replace(trial, seq=trial.seq + 1, field=played.field, table=played.table)
    return None


def candidates(
    state: Encounter, past: Past, skip: tuple[int, ...] = (), rollback: int = 0
) -> Iterator[Entry]:
    """What a rollback voided that is still void, and has not yet been played again."""
    table, seq = state.table, rollback or state.table.correcting
    done, timeline = table.replayed if seq == table.correcting else 0, past.timeline()
    for fact in facts_in(entry_at(past, seq), RolledBack) if 0 < seq <= state.seq else ():
        for entry in voidable(past, tuple((max(first, done + 1), last) for first, last in fact.voids)):
            if entry.seq not in skip and timeline.voided_by(entry.seq) and not facts_in(entry, RolledBack):
                yield entry


def declared_again(entry: Entry, state: Encounter) -> Declared:
    """Its actions on the field, with each answer turned to the prompt that now stands for the old one."""
    asked = {fact.prompt: (fact.kind, fact.unit) for fact in facts_in(entry, Answered)}
    now = {(str(prompt.kind), prompt.unit): prompt.id for prompt in reversed(state.field.prompts)}
    again: list[AnyAction] = [Again(entry.seq)]
    for action in entry.body.declaration.actions:
        if isinstance(action, actions.Answer) and action.prompt in asked:
            again.append(replace(action, prompt=now.get(asked[action.prompt], action.prompt)))
        elif not isinstance(action, (*AT_ONCE, Again, actions.Timeout)):
            again.append(action)
    return Declared(tuple(again), fate=entry.body.declaration.fate)


def roster_in(entry: Entry) -> Roster:
    """The sheets that the roster gave when `entry` was made."""
    return {fact.roster: sheet for fact in facts_in(entry, Enlisted) if (sheet := fact.unit or fact.squad)}


def _course(facts: list[Fact] | tuple[Fact, ...]) -> list[object]:
    """What a player decided by: how each roll came out, what lapsed, and who was asked what."""
    course: list[object] = []
    for fact in facts:
        match fact:
            case Rolled() | Settled():
                course.append((fact.roll.unit, fact.roll.purpose, fact.roll.about, fact.roll.outcome))
            case Lapsed():
                course.append(fact.action)
            case Asked():
                course.append((fact.prompt.kind, fact.prompt.unit))
    return course
