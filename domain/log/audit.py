"""The audit: checks an export from its first entry, and referees every declaration again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import zip_longest
from typing import Literal

import msgspec
from msgspec.structs import replace

from domain.actions import Checkpoint, Import
from domain.aggregates.fact import Fact
from domain.aggregates.fight import Answered, Lapsed, Rolled, Ruled, RulesSet
from domain.aggregates.table import ReplayBegan, RolledBack
from domain.errors import Forbidden, Rejected
from domain.log import chain, correction, scrutiny
from domain.log.decide import Said, decide
from domain.log.dice import EntryDice, KeptDice
from domain.log.encounter import Encounter, advance, blank, rulebook_in
from domain.log.entry import Entry, decode_entry, facts_in
from domain.log.export import Chained, NotALog, Unsound, check_checkpoint, read_export
from domain.log.past import MemoryLog, entry_at
from domain.log.scribe import Written, salt_for
from domain.words import Seat, Value

Verdict = Literal["sound", "unsound", "not-a-log", "other-referee"]
Topic = Literal[
    "manual-dice", "rulings", "overrides", "fresh-dice", "new-anchors", "imports", "gm-for-player", "played-again",
    "withheld",
]  # fmt: skip

NOTABLE = {Rolled, Ruled, RulesSet, RolledBack}


class Report(Value, omit_defaults=False):
    verdict: Verdict
    detail: str
    entry: int | None  # where it fails, or where the other referee first ruled otherwise
    log: str | None
    entries: int
    receipt: str | None
    key: str | None
    signer_checked: bool
    notes: dict[Topic, list[int]]  # what a table should know even of a sound log, with the entries
    earlier_keys: dict[str, int]  # each alone vouches for the entries up to that one


class Auditor:
    def __init__(self, on_entry: Callable[[Written], None] = lambda written: None) -> None:
        self.log = MemoryLog()
        self.checkpoint: Checkpoint | None = None
        self._on_entry = on_entry
        self._notes: defaultdict[Topic, list[int]] = defaultdict(list)
        self._earlier_keys: dict[str, int] = {}
        self._seats: dict[str, Seat] = {}
        self._to_replay: list[int] = []
        self._otherwise: tuple[int, str] | None = None
        self._size = 0
        self.is_from_ahead = False  # whether a referee that this version does not know ruled otherwise

    def audit(self, lines: Iterable[bytes], head: str | None = None, keys: Collection[str] = ()) -> Report:
        """`head` is a receipt that someone kept, and `keys` are the signers to trust."""
        at, _, digits = (head or "0:").partition(":")
        try:
            for item in read_export(lines):
                if isinstance(item, Checkpoint):
                    self.checkpoint = item
                    continue
                if item.seq == int(at) and not item.hash.startswith(digits):
                    raise Unsound(
                        item.seq, "its hash is not the receipt's, so it or an earlier entry was rewritten."
                    )
                self._take(item)
                self._size = item.seq
            if int(at) > self._size:
                raise Unsound(
                    self._size + 1, f"the log ends before entry {at} of the receipt: its tail was cut."
                )
            if keys and self.checkpoint and self.checkpoint.key not in keys:
                raise Unsound(
                    self._size, f"the checkpoint is signed by {self.checkpoint.key}, not by a key you gave."
                )
        except NotALog as error:
            return self._report("not-a-log", str(error))
        except Unsound as error:
            return self._report("unsound", str(error), error.seq)
        if self._otherwise:
            return self._report("other-referee", self._otherwise[1], self._otherwise[0], bool(keys))
        return self._report("sound", "Hashes, signature, dice and rules all hold.", None, bool(keys))

    def _take(self, item: Chained) -> None:
        if self._size != (self.log.head.seq if self.log.head else 0):
            return  # past an entry that this version cannot read, only the hash chain is left to check
        try:
            entry = item.entry or decode_entry(item.line)
        except msgspec.ValidationError as error:
            self._differs(
                item.seq, item.referee, f"this version cannot read it ({error}), nor referee what follows."
            )
            return
        try:
            state = self._judge(entry)
        except Unsound:
            raise
        except Exception as error:  # forged facts can break a fold in any way at all
            raise Unsound(item.seq, f"it makes no sense where it stands ({type(error).__name__}).") from error
        self._on_entry(Written(entry, item.line, state))

    def _judge(self, entry: Entry) -> Encounter:
        state = self.log.head or blank(entry.body.log, rulebook_in(entry))
        fault = (
            scrutiny.of_form(state, entry)
            or self._of_seat_and_cause(state, entry)
            or scrutiny.of_author(state, entry)
            or scrutiny.of_the_chain(state, entry)
            or scrutiny.of_the_rolls(state, entry, self.log)
        )
        if fault:
            raise Unsound(entry.seq, fault)
        for action in entry.body.declaration.actions:
            if isinstance(action, Import):
                check_checkpoint(action.checkpoint, state.log, state.seq, state.hash)
                self._earlier_keys[action.checkpoint.key] = state.seq
        self._note(state, entry)
        return self.log.append(entry, self._referee(state, entry))

    def _of_seat_and_cause(self, state: Encounter, entry: Entry) -> str | None:
        body = entry.body
        if body.seat and self._seats.setdefault(body.seat.id, body.seat).role != body.seat.role:
            return "its seat had another role earlier in the log."
        voided = entry_at(self.log, self._to_replay.pop(0)) if self._to_replay else None
        self._to_replay += [seq for fact in facts_in(entry, ReplayBegan) for seq in fact.plays]
        if voided or (body.kind == "declare" and body.cause is not None):
            if not voided or body.declaration != correction.declared_again(voided, state):
                return "it is not the voided declaration that the replay was to play again."
        return None

    def _referee(self, state: Encounter, entry: Entry) -> Encounter | None:
        """The state after the entry, if the rules give the very facts that it records."""
        body = entry.body
        link = bytes.fromhex(body.dice.link) if body.dice else bytes(32)
        salt = salt_for(state, body.seat, body.declaration)
        dice = EntryDice(KeptDice(state, self.log), body.declaration.dice, salt, lambda: link)
        try:
            said = Said(body.seat, body.declaration, body.at)
            ref = decide(state, said, dice, self.log, correction.roster_in(entry)).ref
        except Forbidden as error:
            raise Unsound(entry.seq, f"its seat was not allowed to declare this. {error.detail}") from None
        except Rejected as rejection:
            self._differs(entry.seq, body.referee, f"the rules refuse its declaration. {rejection.detail}")
            return None
        if tuple(ref.facts) != body.facts:
            for n, (ours, theirs) in enumerate(zip_longest(ref.facts, body.facts), 1):
                if _substance(ours) != _substance(theirs):
                    why = f"its facts do not follow from the rules. Fact {n} {_difference(ours, theirs)}."
                    self._differs(entry.seq, body.referee, why)
                    return None
            return None
        return advance(state, entry, ref.field, ref.table)

    def _differs(self, seq: int, referee: object, why: str) -> None:
        if referee == chain.REFEREE or type(referee) is not int:
            raise Unsound(seq, why)
        self.is_from_ahead |= not 1 <= referee < chain.REFEREE
        self._otherwise = self._otherwise or (
            seq,
            f"The log is intact, but entry {seq} is by referee version {referee}, and by version {chain.REFEREE} {why}",
        )

    def _note(self, state: Encounter, entry: Entry) -> None:
        body, topics = entry.body, set[Topic]()
        by_the_gm = (
            body.seat is not None and body.seat.is_gm and body.cause is None and body.kind == "declare"
        )
        for fact in (fact for fact in body.facts if type(fact) in NOTABLE):
            match fact:
                case Rolled() if fact.roll.source == "manual":
                    topics.add("manual-dice")
                case Ruled():
                    topics.add("rulings")
                case RulesSet() if "override" in fact.rules.sources.values():
                    topics.add("overrides")
                case RolledBack(dice="fresh"):
                    topics.add("fresh-dice")
        if by_the_gm and body.seat:
            units = [getattr(action, "unit", None) for action in body.declaration.actions]
            units += [fact.unit for fact in facts_in(entry, Answered)]
            if any(state.table.players.get(unit or "", body.seat.id) != body.seat.id for unit in units):
                topics.add("gm-for-player")
        flags: dict[Topic, bool] = {
            "new-anchors": body.kind in ("reanchor", "import"),
            "imports": body.kind == "import",
            "played-again": body.kind == "declare" and body.cause is not None,
            "withheld": body.aside is not None and entry.aside is None,
        }
        for topic in topics.union(topic for topic, applies in flags.items() if applies):
            self._notes[topic].append(entry.seq)

    def _report(
        self, verdict: Verdict, detail: str, entry: int | None = None, checked: bool = False
    ) -> Report:
        head, checkpoint = self.log.head, self.checkpoint
        receipt = chain.receipt(checkpoint.size, checkpoint.hash) if checkpoint else None
        return Report(
            verdict, detail, entry, head.log if head else None, self._size, receipt,
            checkpoint.key if checkpoint else None, checked, dict(sorted(self._notes.items())), self._earlier_keys,
        )  # fmt: skip


def _substance(fact: Fact | None) -> Fact | None:
    """The wording of a lapse's reason is no part of the rules."""
    return replace(fact, reason="") if isinstance(fact, Lapsed) else fact


def _difference(ours: Fact | None, theirs: Fact | None) -> str:
    due, found, path = msgspec.to_builtins(ours), msgspec.to_builtins(theirs), ""
    while isinstance(due, dict | tuple) and isinstance(found, dict | tuple) and type(due) is type(found):
        due, found = (dict(enumerate(each)) if isinstance(each, tuple) else each for each in (due, found))
        key = next(key for key in (*due, *found) if due.get(key) != found.get(key))
        due, found, path = due.get(key), found.get(key), f"{path}.{key}"
    return f"has {found!r:.120}{f' at {path[1:]}' if path else ''}, where the rules give {due!r:.120}"
