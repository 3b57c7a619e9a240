"""A log of an edition newer than this release. Its rules are unknown, but format 1 still fixes its dice."""

from msgspec import Struct, convert, json
from msgspec.structs import astuple, replace

from domain.actions import Declared
from domain.log.audit import scrutiny
from domain.log.format.entry import BodyOf, Drawn, Entry, EntryOf, Kind
from domain.log.state.encounter import Encounter, blank, chain_after
from domain.rules.rulebook import standard
from domain.words import Role, Seat


# Only the fields that every edition has. Any others are passed over.
class _Seat(Struct):
    role: Role


class _Declaration(Struct):
    nonce: str | None = None


class _Dice(Struct):
    link: str
    salt: str
    faces: tuple[tuple[int, int], ...]


class _Roll(Struct):
    dice: tuple[int, ...]
    sides: tuple[int, ...] = (10, 10)
    drawn: int = 0


class _Rolled(Struct):
    roll: _Roll


class _Body(Struct):
    kind: Kind
    seat: _Seat | None
    declaration: _Declaration
    facts: list[dict[str, object]]
    anchor: str | None = None
    dice: _Dice | None = None


class _Line(Struct):
    body: _Body


class DiceOnly:
    def __init__(self) -> None:
        self._state: Encounter = blank("", standard())

    def fault_in(self, line: bytes) -> str | None:
        body = json.decode(line, type=_Line).body
        seat = Seat("", "", body.seat.role) if body.seat else None
        dice = Drawn(*astuple(body.dice)) if body.dice else None
        declared = Declared((), body.declaration.nonce)
        entry: Entry = EntryOf(
            0, "", BodyOf(0, 0, "", 0, "", body.kind, None, seat, None, declared, (), body.anchor, dice)
        )
        rolls = (convert(fact, _Rolled).roll for fact in body.facts if fact.get("type") == "rolled")
        fault = scrutiny.of_the_chain(self._state, entry) or scrutiny.of_the_drawn(rolls, dice)
        self._state = replace(self._state, chain=chain_after(self._state.chain, entry))
        return fault
