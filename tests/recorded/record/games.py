"""The recorded games: seeded random play, exported as one of the seats would get it."""

import random
from contextlib import suppress

import msgspec

from domain.errors import Rejected
from domain.log.format.entry import Line, line_of
from domain.log.state.past import hidden_in
from domain.reading import read
from domain.setups import Setup
from projections.sight import Sight
from tests.recorded.editions import SeededTable
from tests.recorded.record import abilities, business, secrets, setups
from tests.recorded.record.scenes import SCENES
from tests.support import random_play
from tests.support.exports import signed_export
from tests.support.table import GM, ONE, open_with

# How many games of each kind, and after how many entries each stops.
KINDS = {
    setups.battle: (12, 60),
    setups.skirmish: (8, 60),
    setups.sparring: (7, 40),
    setups.shinken: (7, 40),
    setups.roster_battle: (3, 40),
    setups.roster_duel: (2, 30),
    abilities.content_battle: (45, 50),
    abilities.content_duel: (10, 40),
    abilities.shelf_battle: (30, 50),
    abilities.cued_battle: (12, 50),
    abilities.sample: (6, 40),
    abilities.interlude: (4, 25),
}
WITH_THEIR_OWN_RULES = (abilities.shelf_battle, abilities.sample)
EVENTFUL = random_play.EVENTS | business.EVENTS | secrets.EVENTS
# Rollbacks keep a game in its first rounds, so some games have few.
CALM = {event: weight * (4 if event is random_play.legal_move else 1) for event, weight in EVENTFUL.items()}


def opened(id, setup, roster=None):
    table = SeededTable(id, roster=roster)
    table.write(lambda scribe: open_with(scribe, read(setup, Setup)))
    return table


def played(table, rng, entries):
    events = rng.choice([EVENTFUL, EVENTFUL, CALM])
    if table.state.field.is_interlude:
        events = {event: weight for event, weight in events.items() if event is not random_play.legal_move}
    while table.state.seq < entries and not (table.state.status == "ended" and rng.random() < 0.2):
        random_play.play_one(table, rng, events)
    if rng.random() < 0.3:
        with suppress(Rejected):
            business.seal(table, rng)
    return export_for(table, rng.choice([GM, ONE]))


def export_for(table, seat):
    sight = Sight(seat, table.state.table.sealed, hidden_in(table.log))
    lines = [
        line
        if sight.aside(entry) == entry.aside
        else line_of(entry.seq, entry.hash, bytes(msgspec.json.decode(line, type=Line).body), None)
        for entry, line in zip(table.log.entries(1, table.state.seq), table.lines, strict=True)
    ]
    return signed_export(table.state, lines)


def exports():
    for name, (setup, script) in SCENES.items():
        table = opened(id := f"scene-{name}", setup)
        script(table)
        yield id, played(table, random.Random(id), table.state.seq + 20)
    for kind, (games, entries) in KINDS.items():
        for number in range(games):
            rng = random.Random(id := f"{kind.__name__.replace('_', '-')}-{number:02}")
            sheets = setups.Sheets(rng, house=number % 3 > 0 and kind not in WITH_THEIR_OWN_RULES)
            setup, roster = kind(sheets)
            yield id, played(opened(id, sheets.terms() | setup, roster), rng, entries)
