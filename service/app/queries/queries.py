"""One encounter as one seat may read it, as of one moment."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import msgspec
from msgspec.structs import replace

from domain.actions import Action, BreathAction, Declaration
from domain.aggregates.fight import Rolled
from domain.aggregates.rolls import position
from domain.aggregates.table import Span
from domain.errors import Forbidden, NotFound
from domain.log.format import chain
from domain.log.format.entry import Entry, Line, line_of
from domain.log.state.encounter import Encounter
from domain.log.table import correction
from domain.log.table.correction import MAX_PLAYED_AGAIN as MAX_PLAYED_AGAIN
from domain.log.table.rollback import is_their_own_to_undo, last_move, voidable
from domain.messages import message
from domain.rules.rulebook import Rulebook
from domain.words import Seat
from projections import notation
from projections.describe.wording import Names
from projections.history.history import EntryView, Told, entry_view, told
from projections.language.names import names_in
from projections.language.own_names import use_names_of
from projections.replay import Frame, frames, next_live
from projections.rolls.disputes import Disputes, disputes_of
from projections.rolls.luck import Luck, luck_from
from projections.rolls.rolls import ListedRoll, RollRecord, roll_record
from projections.sight import ONLOOKER, Sight
from projections.state.excerpts import with_excerpts
from projections.state.state import StateView, state_view
from projections.transcript import summary
from projections.transcript.escaping import Format
from projections.transcript.transcript import Transcript, transcript
from projections.turn.barred import Barred, barred_for
from projections.turn.legal import Legal
from projections.turn.planning import plannable
from projections.turn.preview import Preview
from projections.turn.turn import TurnView, following, turn_view
from projections.waits.overview import Heading, heading_of
from projections.waits.waiting import Waiting, with_revoked
from projections.zones import ZonesView, zones_view
from service.app.caller import Caller
from service.app.content import validation
from service.app.queries.paging import PAGE_BYTES, page_of
from service.app.queries.roll_search import search
from service.store.logs.logs import folded
from service.store.logs.past import ReadablePast
from service.store.logs.rolls import RollFilter as RollFilter
from service.store.records.seats import SeatView
from service.store.store import Store

CHUNK_BYTES = 256 * 1024
TRANSCRIPT_BYTES = 2 * 1024 * 1024
STORY_FACTS, BRIEF_FACTS = 1_500, 30
ANY_ROLL = RollFilter()
LAST_NUMBER = 2**31 - 1


def head_of(store: Store, caller: Caller, log: str) -> Encounter:
    head = store.states.encounter(log, _size_of(store, caller, log))
    use_names_of(head)  # a refusal may name them
    return head


def _size_of(store: Store, caller: Caller, log: str) -> int:
    validation.check_id(log, message("encounter"))
    if (size := store.encounters.size(caller.campaign, log)) is None:
        raise NotFound(message("This campaign has no such encounter."))
    return size


def names_at(store: Store, campaign: str, state: Encounter) -> Names:
    """An imported log's seats are not the campaign's, and go by the names in their entries."""
    ours = store.seats.of(campaign)
    seats = {seat.id: Seat(seat.id, seat.name, seat.role) for seat in ours}
    theirs = store.logs.pick_readable(
        state.log, sorted(seq for id, seq in state.acted.items() if id not in seats)
    )
    strangers = sorted((each.body.seat for each in theirs if each.body.seat), key=lambda seat: seat.id)
    return names_in(state, [*seats.values(), *strangers], {seat.id for seat in ours if seat.revoked})


class Reader:
    def __init__(self, store: Store, caller: Caller, log: str) -> None:
        self._store, self.caller = store, caller
        self.past = ReadablePast(store.states, log, _size_of(store, caller, log))

    @property
    def head(self) -> Encounter:
        """The state now. What only looks back takes `past.last`, which a damaged log has too."""
        if self.past.damage:
            raise self.past.damage
        return self.past.last

    @cached_property
    def seats(self) -> list[SeatView]:
        return self._store.seats.of(self.caller.campaign)

    @cached_property
    def name(self) -> Names:
        return names_at(self._store, self.caller.campaign, self.past.last)

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.caller.seat, self.past.last.table.sealed, self.past.hidden())

    @cached_property
    def heading(self) -> Heading:
        return heading_of(self.past.last, self.sight)

    def must_write(self) -> None:
        if self.caller.seat.role == "spectator":
            raise Forbidden(message("A spectator reads the log, but does not write in it."))

    def existing(self, seq: int) -> int:
        if not 1 <= seq <= self.past.last.seq:
            raise NotFound(message("The log has entries 1 to %(last)s.", last=self.head.seq))
        return seq

    def at(self, seq: int | None) -> Encounter:
        return self.head if seq is None else self.past.state_at(self.existing(seq))

    def state(self, at: int | None = None, about: str | None = None) -> StateView:
        sight = Sight(self.caller.seat, self.past.last.table.sealed)
        return with_excerpts(state_view(self.at(at), sight, self.name, about))

    def zones(self, at: int | None = None) -> ZonesView:
        return zones_view(self.at(at))

    def field_lines(self) -> list[str]:
        return summary.field_lines(self.head)

    def explained(self, actions: Iterable[Action]) -> list[str]:
        return notation.explained(actions, self.head, self.name)

    def next_line(self) -> str:
        return summary.next_line(self.head)

    def rules(self, at: int | None = None) -> Rulebook:
        use_names_of(state := self.at(at))
        return state.field.rulebook

    def waiting(self) -> list[Waiting]:
        return with_revoked(self._store.summaries.waiting_in(self.head, self.name), self.name.revoked)

    def transcript(self, format: Format, after: int = 0, limit: int = 500, full: bool = False) -> Transcript:
        """It is for pasting into a thread, so it holds no whisper and no secret, whoever asks for it."""
        public = Reader(self._store, Caller(ONLOOKER, self.caller.campaign), self.head.log)
        last = min(after + limit, self.head.seq)
        return transcript(
            self.head, public.history(after, max(0, last - after), TRANSCRIPT_BYTES), format, full
        )

    def view(self, entry: Entry) -> EntryView:
        return entry_view(entry, self.sight, self.name, self.past.timeline().voided_by(entry.seq), self.past)

    def history(self, after: int = 0, limit: int = 100, size: int = PAGE_BYTES) -> list[EntryView]:
        return page_of(map(self.view, self.past.until_damage(after + 1, after + limit)), limit, size)

    def told(self, first: int, last: int) -> list[Told]:
        return [
            told(entry, self.view(entry), self.name) for entry in self.past.around_damage(max(1, first), last)
        ]

    def latest(self, most: int) -> list[Told]:
        """Fewer if they are long."""
        found: list[Told] = []
        facts, last = 0, self.head.seq
        for entry in reversed(list(self.past.around_damage(max(1, last - most + 1), last))):
            if facts < STORY_FACTS:
                found.append(told(entry, self.view(entry), self.name))
                facts += len(entry.body.facts) * (entry.seq > 1)
        return found[::-1]

    def briefs(self, first: int, last: int) -> list[EntryView]:
        return [self._brief(entry) for entry in self.past.around_damage(max(1, first), last)]

    def _brief(self, entry: Entry) -> EntryView:
        """For a list that shows how each entry begins, and whether it has dice."""
        facts = (
            *entry.body.facts[:BRIEF_FACTS],
            *[each for each in entry.body.facts[BRIEF_FACTS:] if isinstance(each, Rolled)][:1],
        )
        return self.view(replace(entry, body=replace(entry.body, facts=facts)))

    def next_live(self, seqs: range) -> int | None:
        return next_live(seqs, self.past, self.sight)

    def voidable(self, spans: tuple[Span, ...], limit: int) -> list[EntryView]:
        return [self._brief(entry) for entry in islice(voidable(self.past, spans), limit)]

    def to_play_again(self, limit: int = MAX_PLAYED_AGAIN) -> list[EntryView]:
        return [self._brief(entry) for entry in islice(correction.candidates(self.head, self.past), limit)]

    def turn(self) -> TurnView:
        return turn_view(self.head, self.sight, self.name.revoked)

    def following(self, draft: Declaration, preview: Preview, now: list[Legal]) -> list[Legal]:
        return following(self.head, draft, preview, now)

    def barred(self, legal: list[Legal]) -> list[Barred]:
        return barred_for(self.head.field, legal, self.name)

    def undoable(self) -> tuple[EntryView, bool] | None:
        """This seat's last move, and whether it has neither dice nor anybody else's play after it."""
        move = last_move(self.head, self.past, seat := self.caller.seat)
        return (self.view(move), is_their_own_to_undo(self.head, self.past, seat, move)) if move else None

    def seen_by_all(self, at: int) -> StateView:
        return state_view(self.at(at), Sight(), self.name)

    def plannable(self, unit: str, about: str | None = None) -> list[BreathAction]:
        return plannable(self.head.field, self.head.field.unit(unit), about)

    def replay(self, after: int = 0, limit: int = 100, voided: bool = False) -> list[Frame]:
        entries = self.past.until_damage(after + 1, self.past.size)
        return page_of(frames(entries, self.past, self.sight, self.name, voided, folded), limit)

    def roll(self, id: str) -> RollRecord:
        return roll_record(id, self.head, self.past, self.name, self.sight)

    def disputed(self) -> list[Disputes]:
        """The rolls that have an open dispute."""
        rolls = dict.fromkeys(each.roll for each in self.head.table.disputes)
        return [disputes_of(roll, self.past, self.sight, self.name) for roll in rolls]

    @cached_property
    def rolls(self) -> list[ListedRoll]:
        return list(self.find_rolls())

    def find_rolls(self, wanted: RollFilter = ANY_ROLL, after: int = 0) -> Iterator[ListedRoll]:
        """Those of the entries after `after`, oldest first."""
        return search(self._store.rolls, self.head, self.past, self.name, wanted, (after, LAST_NUMBER), False)

    def latest_rolls(self, wanted: RollFilter = ANY_ROLL, before: str | None = None) -> Iterator[ListedRoll]:
        """Those before the roll with that id, latest first."""
        beyond = position(before) if before else (self.head.seq, LAST_NUMBER)
        return search(self._store.rolls, self.head, self.past, self.name, wanted, beyond, True)

    def rollers(self) -> list[str]:
        return self._store.rolls.rollers(self.head.log)

    def luck(self) -> Luck:
        seats = [*dict.fromkeys(self.head.table.players.values()), None]
        return luck_from(self._store.rolls.tally(self.head.log), seats, self.name)

    @cached_property
    def exported(self) -> tuple[Entry, int | None]:
        """The last entry that an export holds, and the damaged one that it stops at, if any."""
        [last] = deque(self.past.until_damage(1, self.past.size), maxlen=1)
        return last, last.seq + 1 if last.seq < self.past.size else None

    def export(self) -> Iterator[bytes]:
        """In chunks of whole lines. All that can be refused is, before the first."""
        log, (last, _), sight = self.past.last.log, self.exported, self.sight
        checkpoint = chain.signed(log, last.seq, last.hash, self._store.secrets.signing_key())

        def chunks() -> Iterator[bytes]:
            chunk = bytearray()
            for each in self._store.logs.read(log, 1, last.seq):
                chunk += _as_seen(each.value, each.data, sight) + b"\n"
                if len(chunk) >= CHUNK_BYTES:
                    yield bytes(chunk)
                    chunk.clear()
            yield bytes(chunk) + chain.canonical({"checkpoint": checkpoint}) + b"\n"

        return chunks()


def _as_seen(entry: Entry, line: bytes, sight: Sight) -> bytes:
    """An aside is hashed whole, so it goes out whole or not at all."""
    if sight.aside(entry) == entry.aside:
        return line
    return line_of(entry.seq, entry.hash, bytes(msgspec.json.decode(line, type=Line).body), None)
