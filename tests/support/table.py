"""A table without a server, for tests of the rules: set up, declare with scripted dice, look."""

import hashlib
from datetime import UTC, datetime, timedelta
from functools import lru_cache

import pytest

from domain.actions import Declaration
from domain.errors import Malformed, Refused, Rejected
from domain.log.format import chain
from domain.log.format.entry import decode_entry
from domain.log.state.encounter import blank
from domain.log.state.past import MemoryLog
from domain.log.write.scribe import Scribe, is_playing_on
from domain.reading import read
from domain.rules.rulebook import standard
from domain.setups import Setup
from domain.words import Seat
from projections.history.history import entry_view
from projections.history.story import rolls_in
from projections.language.names import names_in
from projections.rolls.rolls import roll_record
from projections.sight import Sight
from projections.state.state import state_view
from projections.turn.preview import preview
from projections.zones import zones_view

GM = Seat("seat-gm", "GM", "gm")
ONE = Seat("seat-one", "Player one", "player")
TWO = Seat("seat-two", "Player two", "player")
START = datetime(2026, 1, 31, 9, 30, tzinfo=UTC)


@lru_cache(maxsize=64)
def dice_chain(seed):
    """From its anchor on."""
    links = [hashlib.sha256(seed.encode()).digest()]
    for _ in range(chain.LINKS):
        links.append(chain.before(links[-1]))
    return links[::-1]


class SeededSecrets:
    def __init__(self, seed=0):
        self.seed, self.chains, self.salts = seed, {}, 0

    def new_anchor(self):
        links = dice_chain(f"{self.seed} {len(self.chains)}")
        self.chains[links[0].hex()] = links
        return links[0].hex()

    def link(self, anchor, number):
        return self.chains[anchor][number]

    def salt(self):
        self.salts += 1
        return f"{self.salts:032x}"


def open_with(scribe, setup):
    scribe.begin(GM, setup)
    scribe.go_on(scribe.state.seq)


class Table:
    """With `seed`, the dice chain rolls. Without, every die must be scripted, and every scripted die used."""

    def __init__(self, setup, seed=None, roster=None, rulebook=None):
        self.scripted = seed is None
        self.secrets, self.log, self.now, self.roster = SeededSecrets(seed), MemoryLog(), START, roster or {}
        self.lines, self.written = [], []
        self.state = blank("log", rulebook or standard())
        setup = read({"manual_dice": self.scripted, **setup}, Setup)
        self.write(lambda scribe: open_with(scribe, setup))

    def write(self, work):
        """As a server does, it takes up the automatic entries that did not fit in the request."""
        self.written = self.request(work)
        while is_playing_on(self.state):
            self.written += self.request(Scribe.play_on)
        self.now += timedelta(minutes=1)
        return self.view(self.written[0]) if self.written else None

    def request(self, work):
        scribe = Scribe(self.state, self.log, self.secrets, self.now, self.roster)
        work(scribe)
        for entry, line, state in scribe.written:
            assert self.log.append(decode_entry(line)) == state, "a fold of the stored line differs"
            self.lines.append(line)
            self.state, self.entry = state, entry
        return [each.entry for each in scribe.written]

    def declare(self, *actions, seat=GM, **more):
        """Answers with the declaration's own entry; `written` also has those that plans added."""
        declaration = read({"actions": actions, **more}, Declaration)
        entry = self.write(lambda scribe: scribe.declare(seat, declaration))
        if self.scripted and not entry.secret_rolls:
            own = self.written[0]
            assert own.body.dice is None, f"a die was not scripted: {entry.lines}"
            used = sum(
                len(roll.dice)
                for roll in entry.rolls
                if roll.source == "manual" and roll.id.startswith(f"{own.seq}.")
            )
            assert used >= len(declaration.dice) or self.prompts, (
                f"a scripted die was not rolled: {entry.lines}"
            )
        return entry

    def refusal(self, *actions, **more):
        before = self.state
        with pytest.raises(Rejected) as raised:
            self.declare(*actions, **more)
        assert self.state is before
        return raised.value

    def answer(self, option, **more):
        return self.declare({"type": "answer", "prompt": self.prompts[0].id, "option": option}, **more)

    def rule(self, *effects, **more):
        return self.declare({"type": "ruling", "reason": "For the test", "effects": effects}, **more)

    def give_breath(self, unit):
        if self.turn != unit:
            self.rule({"type": "breath", "target": unit})

    def finish_round(self, **more):
        """Everyone passes. `dice` are for the lull."""
        while len(count := self.seen().count) > 1:
            self.declare(pass_(self.turn))
        return self.declare(pass_(count[0]), **more)

    def preview(self, *actions, seat=GM):
        return preview(self.state, seat, read({"actions": actions}, Declaration), self.log, self.roster)

    def view(self, entry, seat=GM):
        return entry_view(
            entry, Sight(seat), names_in(self.state), self.log.timeline().voided_by(entry.seq), self.log
        )

    def record(self, roll):
        return roll_record(roll, self.state, self.log, names_in(self.state), Sight())

    def history(self, seat=GM):
        return [self.view(entry, seat) for entry in self.log.entries(1, self.state.seq)]

    def seen(self, seat=GM):
        return state_view(self.state, Sight(seat))

    def unit(self, id):
        return self.seen().units[id]

    def squad(self, id):
        return self.seen().squads[id]

    def domination(self, zone, side):
        return zones_view(self.state).zones[zone].domination[side]

    @property
    def turn(self):
        return self.state.field.fight.turn

    @property
    def prompts(self):
        return self.seen().prompts

    @property
    def duel(self):
        return self.seen().duel

    @property
    def last_roll(self):
        return next(entry.rolls[-1] for entry in reversed(self.history()) if entry.rolls)

    def last_basis(self, purpose):
        """What the target of the latest roll for `purpose` added up from."""
        rolls = [roll for entry in self.log.entries(1, self.state.seq) for roll in rolls_in(entry)]
        roll = next(roll for roll in reversed(rolls) if roll.purpose == purpose)
        return {part.label: part.value for part in roll.basis}

    def refused(self, *actions, **more):
        """The code and message of a refusal by the rules, which the API answers with 409."""
        refusal = self.refusal(*actions, **more)
        assert isinstance(refusal, Refused), refusal.detail
        return f"{refusal.code}: {refusal.detail}"

    def malformed(self, *actions, **more):
        """The message of a refusal for its form, which the API answers with 422."""
        refusal = self.refusal(*actions, **more)
        assert isinstance(refusal, Malformed), refusal.detail
        return refusal.detail


ATTRIBUTES = ("courage", "finesse", "physique", "wisdom", "presence", "fate")


def _sheet(id, side, grade, more):
    attributes = {name: more.pop(name) for name in ATTRIBUTES if name in more}
    side = more.pop("side", side)
    return {
        "id": id,
        "name": id.title(),
        "side": side,
        "grade": grade,
        "zone": f"{side}-front",
        "attributes": attributes,
        **more,
    }


def lord(id, **more):
    """An ally in its Front, who leaves Fate alone unless the test gives a policy."""
    return _sheet(id, "ally", "lord", {"policy": {"fate": "never"}, **more})


def elite(id, **more):
    return _sheet(id, "enemy", "elite", more)


def veteran(id, **more):
    return _sheet(id, "enemy", "veteran", more)


def mob(id, members, **more):
    return _sheet(id, "enemy", "mob", {"members": members, **more})


def squad(id, side="ally", **more):
    return {"id": id, "name": id.title(), "side": side, "zone": f"{side}-front", **more}


def battle(*sheets, seed=None, roster=None, **setup):
    units = [sheet for sheet in sheets if "attributes" in sheet]
    return Table(
        {"units": units, "squads": [sheet for sheet in sheets if sheet not in units], **setup}, seed, roster
    )


def duel(first, second, seed=None, **setup):
    units = [{**sheet, "zone": None, "side": None} for sheet in (first, second)]
    return Table({"kind": "duel", "units": units, **setup}, seed)


def act(type, unit, **more):
    return {"type": type, "unit": unit, **more}


def move(unit, to, **more):
    return act("move", unit, to=to, **more)


def attack(unit, target, **more):
    return act("attack", unit, target=target, **more)


def order(unit, squad, order, **more):
    return act("order", unit, squad=squad, order=order, **more)


def end_breath(unit):
    return act("end_breath", unit)


def pass_(unit):
    return act("pass", unit)


def ruling(*effects):
    return {"type": "ruling", "reason": "So be it", "effects": effects}


def rollback(to, **more):
    return {"type": "rollback", "to": to, "reason": "A slip", **more}


def adjust(target, stat, by):
    return {"type": "adjust", "target": target, "stat": stat, "by": by}


def modifier(target, stat, by, **more):
    return {"type": "modifier", "target": target, "stat": stat, "by": by, **more}
