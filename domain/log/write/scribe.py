"""The scribe turns a declaration into entries: its own, and those that plans and defaults add to it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from domain import work
from domain.actions import (
    Answer,
    ByConduct,
    Checkpoint,
    Declaration,
    Declared,
    Import,
    Open,
    SetCues,
)
from domain.aggregates.table import PlayAgainBegan, RolledBack, Sprung
from domain.conduct.playing import Breath
from domain.errors import Refused
from domain.log.format import chain
from domain.log.format.commitment import numbered
from domain.log.format.english import in_english
from domain.log.format.entry import (
    Aside,
    BodyOf,
    Drawn,
    Entry,
    Kind,
    chained_after,
    decode_entry,
    facts_in,
    stamp,
)
from domain.log.state.encounter import Encounter, advance, is_stalled
from domain.log.state.past import Past, entry_at
from domain.log.state.secrets import Known, apart, commits, with_aside
from domain.log.table import conducts, correction, cues, disputes, plans, secret_checks, waits
from domain.log.table.dice import NO_DICE, EntryDice, KeptDice
from domain.log.write.decide import Said, decide
from domain.log.write.guards import vetted
from domain.referee.engine.referee import Roster
from domain.rules.cues import Cue
from domain.setups import Setup
from domain.words import Seat

EMPTY = Aside("")
MAX_UNATTENDED_BYTES = 4 * 2**20
WRITING = 200  # the work of chaining and storing an entry, without its bytes
A_LOOK = 20_000  # the work of seeing whether anything is left to play


class Secrets(Protocol):
    """The randomness that the server keeps outside the log."""

    def link(self, anchor: str, number: int) -> bytes:
        """The link of that chain which is revealed as its `number`th, from 1."""

    def new_anchor(self) -> str: ...

    def salt(self) -> str: ...


class Written(NamedTuple):
    entry: Entry
    line: bytes
    state: Encounter  # just after it


class Scribe:
    """Writes the entries of one commit. Nothing is stored until the caller stores `written`."""

    def __init__(self, state: Encounter, past: Past, secrets: Secrets, now: datetime, roster: Roster) -> None:
        self.state = state
        self.written: list[Written] = []
        self._past, self._secrets, self._roster = past, secrets, roster
        self.at = max(stamp(now), state.at)
        self._kept = KeptDice(state, past)

    def begin(self, seat: Seat, setup: Setup, key: str | None = None) -> None:
        """Up to the first automatic entry."""
        with within_budget():
            self.set_up(seat, setup, key)
            if (
                hold := self.state.field.hold
            ) and hold.kind == "begin":  # the dice chain starts after entry 1
                self._write("declare", seat, Declared((Answer(hold.id, hold.options[0]),)))

    def set_up(self, seat: Seat, setup: Setup, key: str | None = None) -> None:
        """Entry 1 alone."""
        if setup.cues:
            unfired = tuple(Cue(cue.id) for cue in setup.cues)
            bare = Said(seat, Declared((Open(replace(setup, cues=unfired)),)), self.at)
            ref = decide(self.state, bare, NO_DICE, self._past, self._roster).ref
            cues.vet(replace(self.state, field=ref.field), SetCues(setup.cues), self._roster)
        self._write("open", seat, Declared((Open(setup),)), key=key)

    def declare(self, seat: Seat, declaration: Declaration, key: str | None = None) -> None:
        declaration = disputes.in_confidence(self.state, self._past, seat, declaration)
        with within_budget():
            declared, say, plan = vetted(self.state, seat, declaration, self._past, self._roster)
            entry = self._write(
                "declare", seat, declared, key=key, aside=Aside("", say, plan, declaration.to)
            )
        for began in facts_in(entry, PlayAgainBegan):
            for seq in began.plays:
                voided = entry_at(self._past, seq)
                again = correction.declared_again(voided, self.state)
                with within_budget():
                    played = self._write(
                        "declare", seat, again, cause=entry.seq, roster=correction.roster_in(voided)
                    )
                if facts_in(played, Sprung):
                    return  # the turns after it were taken on another field
            if began.stops_at:
                return  # that turn goes back to its seat
        if not facts_in(entry, RolledBack):
            self.go_on(entry.seq)

    def time_out(self) -> None:
        """The deadline has passed: the first who is waited for gets the harmless default."""
        cause = self.state.changed
        for wait in waits.on_the_clock(self.state)[:1]:
            with self._or_stall(cause):
                self._write("deadline", None, waits.default_for(self.state, wait), cause=cause)
            self.go_on(self.state.seq)

    def play_on(self) -> None:
        """Takes up the automatic entries where an earlier request had to leave them."""
        if is_playing_on(self.state):
            last = entry_at(self._past, self.state.seq).body
            self.go_on(last.cause if last.cause and last.kind == "plan-step" else last.seq)

    def take_in(self, seat: Seat, checkpoint: Checkpoint) -> None:
        self._write("import", seat, Declared((Import(checkpoint, bool(self.state.secrets.withheld)),)))

    def reanchor(self) -> None:
        self._write("reanchor", None, Declared(()))

    def go_on(self, cause: int) -> None:
        """At least one entry if any is due, by which `is_playing_on` knows that the rest are."""
        with work.at_most(work.NO_LIMIT):  # outside a request too, they are counted together
            while True:
                with self._or_stall(cause):
                    if not (automatic := next_automatic(self.state)):
                        return
                    if self.state.pace.size > MAX_UNATTENDED_BYTES:
                        raise work.Overrun
                    self._write(automatic[0], None, automatic[1], cause=cause)
                if work.spent() > work.AUTOMATIC:
                    return

    @contextmanager
    def _or_stall(self, cause: int) -> Iterator[None]:
        """Nobody is there to be refused, so the log says that play has stopped."""
        try:
            with work.at_most(work.ENTRY):
                yield
        except work.Overrun:
            self._write("stall", None, Declared(()), cause=cause)

    def _write(
        self,
        kind: Kind,
        seat: Seat | None,
        declared: Declared,
        key: str | None = None,
        cause: int | None = None,
        aside: Aside | None = None,
        roster: Roster | None = None,
    ) -> Entry:
        state, secrets = self.state, self._secrets
        declared, aside = apart(declared, state.table, aside or EMPTY)
        commits_to_secrets = state.field.edition.has_cues and commits(declared)
        aside = replace(aside, salt=secrets.salt()) if commits_to_secrets or aside != EMPTY else None
        if aside and aside.cues and state.field.edition.secrets_keep_their_order:
            aside = replace(aside, cues=numbered(aside.cues, aside.salt))
        known = Known(state.secrets.cues)
        if commits_to_secrets:
            written, digest = with_aside(state.secrets, declared, aside, state.seq + 1, self.at)
            known = Known(written.cues, digest)
        salt, link = (
            salt_for(state, seat, declared),
            partial(secrets.link, state.chain.anchor, state.chain.revealed + 1),
        )
        dice = EntryDice(self._kept, declared.dice, salt, link)
        roster = self._roster if roster is None else roster
        breath, first = None, declared.actions[:1]
        if first and isinstance(by := first[0], ByConduct):
            breath = Breath(state.field, state.table, by.unit, by.conduct)
        ref = decide(
            state, Said(seat, declared, self.at), dice, self._past, roster, known=known, follow=breath
        ).ref
        if breath:
            declared = Declared(
                (ByConduct(breath.unit, breath.conduct, tuple(breath.why)), *breath.actions), fate=breath.fate
            )
        drawn = dice.drawn
        if seat and aside and aside.checks:
            aside = replace(aside, rolls=secret_checks.rolls_of(state, seat, aside, salt, link))
            drawn = Drawn(link().hex(), salt, ())
        anchor = secrets.new_anchor() if needs_anchor(state, kind, drawn is not None) else None
        facts = tuple(ref.facts) if state.field.edition.logs_store_messages else in_english(tuple(ref.facts))
        body = BodyOf(
            chain.FORMAT, state.field.rulebook.edition, state.log, ref.seq, self.at, kind, cause, seat, key,
            declared, facts, anchor, drawn, whisper=is_marked_as_a_whisper(state, aside),
        )  # fmt: skip
        entry, line = chained_after(state.hash, body, aside, decode_entry)
        work.spend(WRITING + len(line) // 8)
        self.state = advance(state, entry, ref.field, ref.table)
        self.written.append(Written(entry, line, self.state))
        return entry


@contextmanager
def within_budget(units: int = work.ENTRY) -> Iterator[None]:
    try:
        with work.at_most(units):
            yield
    except work.Overrun:
        raise Refused(
            "too-many-effects",
            "That is too much work for one entry, so nothing was stored. Declare less at once, or have the GM"
            " simplify the abilities, cues or auras that it sets off.",
        ) from None


def next_automatic(state: Encounter) -> tuple[Kind, Declared] | None:
    """What is played without waiting: a plan's next breath, a conduct's, or the default of a seat that is away."""
    table = state.table
    if table.sealed or is_stalled(state):
        return None
    if planned := plans.next_breath(state.field, table):
        return "plan-step", planned
    if conduct := conducts.next_up(state.field, table):
        return "plan-step", Declared((conduct,))
    for wait in waits.on_the_clock(state) if state.due and not state.promised else ():
        if table.seat_of(wait.unit) in table.away:
            return "deadline", waits.default_for(state, wait)
    return None


def is_playing_on(state: Encounter) -> bool:
    """Whether automatic entries are under way, and so nobody is waited for."""
    with suppress(work.Overrun), work.at_most(A_LOOK):
        return bool(state.pace.entries and next_automatic(state))
    return True


def salt_for(state: Encounter, seat: Seat | None, declared: Declared) -> str:
    return declared.nonce if declared.nonce and seat and seat.role == "player" else state.chain.salt


def is_marked_as_a_whisper(state: Encounter, aside: Aside | None) -> bool:
    return state.field.edition.whispers_are_marked and aside is not None and aside.to is not None


def needs_anchor(state: Encounter, kind: Kind, draws: bool) -> bool:
    return kind in ("open", "import", "reanchor") or (draws and state.chain.revealed + 1 == chain.LINKS)
