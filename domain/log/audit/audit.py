"""The audit: checks an export from its first entry, and referees every declaration again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from itertools import zip_longest

import msgspec

from domain import work
from domain.actions import Checkpoint, Import
from domain.aggregates.fight import Answered, Lapsed, Rolled, Ruled, RulesSet
from domain.aggregates.table import ConductPlayed, ReplayBegan, RolledBack, SecretsSet, Sprung
from domain.errors import Forbidden, Rejected
from domain.log.audit import scrutiny
from domain.log.audit.newer import DiceOnly
from domain.log.audit.report import Report, Topic, Verdict, concluded
from domain.log.audit.substance import substance
from domain.log.audit.withheld import withheld_from
from domain.log.format import chain
from domain.log.format.entry import Entry, decode_entry, facts_in
from domain.log.format.export import Chained, NotALog, Unsound, check_checkpoint, read_export
from domain.log.state.encounter import Encounter, advance, blank
from domain.log.state.past import MemoryLog, entry_at
from domain.log.state.secrets import Known, with_aside
from domain.log.table import correction, secret_checks
from domain.log.table.dice import EntryDice, KeptDice
from domain.log.write.decide import Said, decide
from domain.log.write.scribe import Written, salt_for
from domain.rules.released import standard_of
from domain.rules.stock import STOCK
from domain.words import Seat

NOTABLE = {Rolled, Ruled, RulesSet, RolledBack, Sprung, ConductPlayed}
MOST_WORK = 50 * work.ENTRY  # for one entry. Earlier releases wrote them without a limit


class Auditor:
    def __init__(
        self, on_entry: Callable[[Written], None] = lambda written: None, most_work: int = work.NO_LIMIT
    ) -> None:
        """Past `most_work` in all, the later entries are not refereed."""
        self._most_work = most_work
        self.log = MemoryLog()
        self.checkpoint: Checkpoint | None = None
        self._on_entry = on_entry
        self._notes: defaultdict[Topic, list[int]] = defaultdict(list)
        self._earlier_keys: dict[str, int] = {}
        self._seats: dict[str, Seat] = {}
        self._to_replay: list[int] = []
        self._edition: int | None = None
        self._dice_only = DiceOnly()
        self._size = self._refereed = 0
        self.is_from_ahead = False  # whether the log is of an edition that this release does not know

    def audit(
        self, lines: Iterable[bytes], head: str | None = None, keys: Collection[str] | None = None
    ) -> Report:
        """`head` is a receipt that someone kept, and `keys` are the signers to trust: None does not ask who signed."""
        at, _, digits = (head or "0:").partition(":")
        try:
            with work.at_most(work.NO_LIMIT):  # one budget, so that its memos outlast an entry
                self._read(lines, int(at), digits)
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
        if self.is_from_ahead:
            detail = (
                f"Edition {self._edition} of the referee opened this log, and this release knows editions up to"
                f" {chain.REFEREE}. Its hashes, signature and dice chain hold, but nothing that it says happened"
                " has been checked. Verify it with a newer battlelog."
            )
            return self._report("other-referee", detail, 1, bool(keys), head)
        assert self.log.head
        report, vouched_for = self._report("sound", "", None, bool(keys), head), int(at)
        if keys or keys is None:
            vouched_for = self._size
        return concluded(report, withheld_from(self.log.head, self.log), vouched_for, self._refereed)

    def _read(self, lines: Iterable[bytes], at: int, digits: str) -> None:
        for item in read_export(lines):
            if isinstance(item, Checkpoint):
                self.checkpoint = item
                continue
            if item.seq == at and not item.hash.startswith(digits):
                raise Unsound(
                    item.seq, "its hash is not the receipt's, so it or an earlier entry was rewritten."
                )
            self._take(item)
            self._size = item.seq

    def _take(self, item: Chained) -> None:
        if item.seq == 1 and type(item.referee) is int and item.referee > 0:
            self._edition, self.is_from_ahead = item.referee, item.referee > chain.REFEREE
        if type(item.referee) is not int or item.referee != self._edition:
            opened = f"but edition {self._edition} opened the log, and a log keeps its edition"
            why = opened if self._edition else "which is no edition"
            raise Unsound(item.seq, f"it names referee {item.referee!r:.20}, {why}.")
        try:
            if self.is_from_ahead:
                if fault := self._dice_only.fault_in(item.line):
                    raise Unsound(item.seq, fault)
                return
            entry = item.entry or decode_entry(item.line)
            state = self._judge(entry)
        except Unsound:
            raise
        except msgspec.ValidationError as error:
            raise Unsound(
                item.seq, f"edition {self._edition} of the referee cannot read it ({error})."
            ) from None
        except Exception as error:  # forged facts can break a fold in any way at all
            raise Unsound(item.seq, f"it makes no sense where it stands ({type(error).__name__}).") from error
        self._on_entry(Written(entry, item.line, state))

    def _judge(self, entry: Entry) -> Encounter:
        state = self.log.head or blank(entry.body.log, standard_of(entry.body.referee))
        fault = (
            scrutiny.of_form(state, entry)
            or self._of_seat_and_cause(state, entry)
            or scrutiny.of_the_chain(state, entry)
            or scrutiny.of_the_rolls(state, entry, self.log)
            or scrutiny.of_the_secrets(state, entry, self.log)
        )
        if fault:
            raise Unsound(entry.seq, fault)
        for action in entry.body.declaration.actions:
            if isinstance(action, Import):
                check_checkpoint(action.checkpoint, state.log, state.seq, state.hash)
                self._earlier_keys[action.checkpoint.key] = state.seq
        self._note(state, entry)
        after = None
        if self._refereed == state.seq:
            with suppress(work.Overrun), work.at_most(min(MOST_WORK, self._most_work - work.spent())):
                after = self._referee(state, entry)
                self._refereed = entry.seq
        return self.log.append(entry, after)

    def _of_seat_and_cause(self, state: Encounter, entry: Entry) -> str | None:
        body = entry.body
        if body.seat and self._seats.setdefault(body.seat.id, body.seat).role != body.seat.role:
            return "its seat had another role earlier in the log."
        voided = entry_at(self.log, self._to_replay.pop(0)) if self._to_replay else None
        self._to_replay += [seq for fact in facts_in(entry, ReplayBegan) for seq in fact.plays]
        if voided and facts_in(entry, Sprung):
            self._to_replay.clear()
        if voided or (body.kind == "declare" and body.cause is not None):
            if not voided or body.declaration != correction.declared_again(voided, state):
                return "it is not the voided declaration that the replay was to play again."
        return None

    def _referee(self, state: Encounter, entry: Entry) -> Encounter | None:
        """The state after the entry, unless its wording differs, and its own facts must be folded."""
        body = entry.body
        if fault := scrutiny.of_author(state, entry) or scrutiny.of_the_ruleset(state, entry):
            raise Unsound(entry.seq, fault)
        link = bytes.fromhex(body.dice.link) if body.dice else bytes(32)
        salt = salt_for(state, body.seat, body.declaration)
        dice = EntryDice(KeptDice(state, self.log), body.declaration.dice, salt, lambda: link)
        try:
            said = Said(body.seat, body.declaration, body.at)
            roster, known = correction.roster_in(entry), _known_for(state, entry)
            ref = decide(state, said, dice, self.log, roster, known=known).ref
            if body.seat and entry.aside and entry.aside.checks and state.secrets.salt:
                due = secret_checks.rolls_of(state, body.seat, entry.aside, salt, lambda: link)
                if substance(due) != substance(entry.aside.rolls):
                    raise Unsound(entry.seq, "its secret check did not come out as its aside says.")
        except Forbidden as error:
            raise Unsound(entry.seq, f"its seat was not allowed to declare this. {error.detail}") from None
        except Rejected as rejection:
            raise Unsound(entry.seq, f"the rules refuse its declaration. {rejection.detail}") from None
        if tuple(ref.facts) == body.facts:
            return advance(state, entry, ref.field, ref.table)
        pairs = enumerate(zip_longest(ref.facts, body.facts), 1)
        differing = [(n, ours, theirs) for n, (ours, theirs) in pairs if ours != theirs]
        for n, ours, theirs in differing:
            if (right := substance(ours)) != (found := substance(theirs)):
                if isinstance(ours, Sprung) and not isinstance(theirs, Sprung):
                    raise Unsound(
                        entry.seq,
                        f"the secret cue '{ours.secret.prepared.cue.id}' was due, and did not fire.",
                    )
                if isinstance(theirs, Sprung) and not isinstance(ours, Sprung):
                    raise Unsound(
                        entry.seq, f"the secret cue '{theirs.secret.prepared.cue.id}' fired, and was not due."
                    )
                raise Unsound(
                    entry.seq,
                    f"its facts do not follow from the rules. Fact {n} {scrutiny.difference(right, found)}.",
                )
        if not all(
            isinstance(ours, Lapsed) for _, ours, _ in differing
        ):  # refusals are reworded too often to note
            self._notes["other-words"].append(entry.seq)
        return None

    def _note(self, state: Encounter, entry: Entry) -> None:
        body, topics = entry.body, set[Topic]()
        by_the_gm = (
            body.seat is not None and body.seat.is_gm and body.cause is None and body.kind == "declare"
        )
        for fact in (fact for fact in body.facts if type(fact) in NOTABLE):
            match fact:
                case Rolled() if fact.roll.source == "manual":
                    topics.add("manual-dice")
                case Sprung():
                    topics.add("sprung")
                case ConductPlayed():
                    topics.add("conducts")
                case Ruled():
                    topics.add("rulings")
                case RulesSet():
                    overrides = (path for path, source in fact.rules.sources.items() if source == "override")
                    topics.update(
                        "content" if _is_an_added_piece(path) else "overrides" for path in overrides
                    )
                case RolledBack(dice="fresh"):
                    topics.add("fresh-dice")
        if by_the_gm and body.seat:
            units = [getattr(action, "unit", None) for action in body.declaration.actions]
            units += [fact.unit for fact in facts_in(entry, Answered)]
            if any(state.table.players.get(unit or "", body.seat.id) != body.seat.id for unit in units):
                topics.add("gm-for-player")
        if entry.aside and any(roll.source == "manual" for roll in entry.aside.rolls):
            topics.add("manual-dice")
        flags: dict[Topic, bool] = {
            "new-anchors": body.kind in ("reanchor", "import"),
            "imports": body.kind == "import",
            "played-again": body.kind == "declare" and body.cause is not None,
        }
        for topic in topics.union(topic for topic, applies in flags.items() if applies):
            self._notes[topic].append(entry.seq)

    def _report(
        self,
        verdict: Verdict,
        detail: str,
        entry: int | None = None,
        checked: bool = False,
        kept: str | None = None,
    ) -> Report:
        head, checkpoint = self.log.head or self.checkpoint, self.checkpoint
        receipt = chain.receipt(checkpoint.size, checkpoint.hash) if checkpoint else None
        return Report(
            verdict, detail, entry, head.log if head else None, self._size, receipt,
            checkpoint.key if checkpoint else None, checked, dict(sorted(self._notes.items())), self._earlier_keys,
            is_sealed=bool(self.log.head and self.log.head.table.sealed), head=kept,
        )  # fmt: skip


def _known_for(state: Encounter, entry: Entry) -> Known:
    """The secrets that the asides show, and of those that are withheld, the ones that this entry springs."""
    body, secrets, digest = entry.body, state.secrets, ""
    if not (body.aside or secrets.withheld):
        return Known(secrets.cues)
    for fact in facts_in(entry, SecretsSet)[:1]:
        secrets, digest = with_aside(secrets, body.declaration, entry.aside, entry.seq, body.at)
        digest = digest or fact.digest
    shown = (fact.secret for fact in facts_in(entry, Sprung) if fact.secret.prepared.seq <= secrets.withheld)
    return Known((*secrets.cues, *shown), digest)


def _is_an_added_piece(path: str) -> bool:
    section, _, id = path.partition(".")
    return section in STOCK and "." not in id and id not in STOCK[section]
