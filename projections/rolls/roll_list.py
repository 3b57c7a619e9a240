"""Rolls as a list shows them."""

from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from domain.aggregates.field import Field
from domain.aggregates.fight import Rolled, Settled
from domain.aggregates.rolls import Roll, position
from domain.aggregates.squad import CommandTaken, Mustered
from domain.aggregates.table import Assigned, Imported
from domain.log.format.entry import Entry
from domain.log.state.encounter import Encounter
from domain.log.state.timeline import Timeline
from projections.describe import wording
from projections.describe.wording import Names
from projections.history.history import RollView, roll_view


class ListedRoll(RollView):
    seq: int
    round: int
    seat: str | None  # who played the unit then; null is the GM
    text: str
    voided_by: int | None


def all_rolls(entries: Iterable[Entry], timeline: Timeline, name: Names) -> Iterator[ListedRoll]:
    """Every roll of a log from its first entry, voided ones too, each as it was settled."""
    players: dict[str, str] = {}
    commanders: dict[str, str | None] = {}
    found: dict[str, tuple[Roll, str | None]] = {}
    for entry in entries:
        for fact in entry.body.facts:
            match fact:
                case Rolled():
                    found[fact.roll.id] = fact.roll, player_of(fact.roll.unit, players, commanders)
                case Settled() if not timeline.voided_by(entry.seq) or timeline.voided_by(
                    position(fact.roll.id)[0]
                ):
                    found[fact.roll.id] = fact.roll, found[fact.roll.id][1]
                case Assigned():
                    players[fact.unit] = fact.seat or ""
                case Imported():
                    players = {}
                case Mustered():
                    commanders[fact.id] = fact.squad.commander
                case CommandTaken():
                    commanders[fact.id] = fact.commander
    return (listed(roll, seat, timeline, name) for roll, seat in found.values())


def attributed(entry: Entry, before: Encounter) -> list[tuple[Roll, str | None]]:
    """Each roll that the entry draws or settles, as it leaves it, with the seat that played the unit then."""
    players, commanders = dict(before.table.players), commanders_in(before.field)
    found: dict[str, tuple[Roll, str | None]] = {}
    for fact in entry.body.facts:
        match fact:
            case Settled() if fact.roll.id in found:
                found[fact.roll.id] = fact.roll, found[fact.roll.id][1]
            case Rolled() | Settled():
                found[fact.roll.id] = fact.roll, player_of(fact.roll.unit, players, commanders)
            case Assigned():
                players[fact.unit] = fact.seat or ""
            case Mustered():
                commanders[fact.id] = fact.squad.commander
            case CommandTaken():
                commanders[fact.id] = fact.commander
    return list(found.values())


def listed(roll: Roll, seat: str | None, timeline: Timeline, name: Names) -> ListedRoll:
    seq, text = position(roll.id)[0], wording.roll_text(roll, name)
    return ListedRoll(
        **asdict(roll_view(roll)),
        seq=seq,
        round=roll.round,
        seat=seat,
        text=text,
        voided_by=timeline.voided_by(seq),
    )


def commanders_in(field: Field) -> dict[str, str | None]:
    return {id: squad.commander for id, squad in field.squads.items()}


def player_of(unit: str, players: dict[str, str], commanders: dict[str, str | None]) -> str | None:
    return players.get(commanders.get(unit) or unit) or None
