"""Reading what `tests.recorded.record` froze of each edition. Those files are never recorded again."""

import json
import lzma
import os
import random
import tarfile
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from domain.log.audit.audit import Auditor
from domain.log.format.entry import decode_entry
from domain.log.state.encounter import blank
from domain.log.state.past import MemoryLog
from domain.reading import read
from domain.rules.released import standard_of
from domain.rules.rulebook import standard
from domain.setups import Setup
from tests.support.exports import signed_export
from tests.support.random_play import legal_move, offered
from tests.support.table import START, SeededSecrets, Table, open_with

MOVES = int(os.environ.get("FROZEN_PLAY_MOVES", 3))  # after a pause has been answered
RUNAWAY = 1000  # entries, in a duel where conducts answer each move with a thousand more


class Edition:
    def __init__(self, folder):
        self.folder, self.name = folder, folder.name

    def read(self, name):
        """The bytes of a file, whether or not it is stored compressed."""
        plain = self.folder / name
        return plain.read_bytes() if plain.exists() else lzma.decompress(Path(f"{plain}.xz").read_bytes())

    def json(self, name):
        return json.loads(self.read(name))

    @cached_property
    def exports(self):
        """The bytes of each log's export, by its id."""
        with tarfile.open(self.folder / "logs.tar.xz") as archive:
            return {Path(member.name).stem: archive.extractfile(member).read() for member in archive}

    @cached_property
    def index(self):
        """`key` signed the exports. `steps`, `logs`, `pauses` and `positions` are what is pinned of them."""
        return self.json("index.json")

    def table(self, log, seq=None):
        """The game as it stood just after that entry, ready to be played on."""
        return SeededTable(log, self.exports[log].splitlines()[:-1][:seq])

    @cached_property
    def pauses(self):
        """Each once, by a name, with the `steps` that it stands for."""
        found = {}
        for step, pauses in self.index["pauses"].items():
            for pause in pauses:
                name = f"{pause['log']}_{pause['seq']}_{pause['prompt']}"
                found.setdefault(name, pause | {"steps": set()})["steps"].add(step)
        return found

    def continuations(self, name):
        """(option, report) for each option of that pause: answered, played on at random, and audited."""
        pause = self.pauses[name]
        for option in pause["options"] if pause["seq"] < RUNAWAY else ():
            table, rng = self.table(pause["log"], pause["seq"]), random.Random(name + option)
            paused = table.state
            table.declare({"type": "answer", "prompt": pause["prompt"], "option": option})
            for _ in range(MOVES):
                if offered(table).prompts or (
                    table.state.status == "active" and table.state.kind != "interlude"
                ):
                    legal_move(table, rng)
            yield option, audit_after(paused, table)


class SeededTable(Table):
    """A table after `lines`, or yet to be opened. Its id seeds its dice, so they go on where they stopped."""

    def __init__(self, id, lines=(), roster=None):
        self.scripted, self.secrets, self.log, self.roster = (
            False,
            SeededSecrets(id),
            MemoryLog(),
            roster or {},
        )
        self.lines, self.written, self.state, self.now = list(lines), [], blank(id, standard()), START
        for entry in map(decode_entry, lines):
            self.state = self.log.append(entry)
            self.now = datetime.fromisoformat(entry.body.at) + timedelta(minutes=1)
            if entry.body.anchor:
                self.secrets.new_anchor()


def audit_after(paused, table):
    """The frozen entries are refereed in test_frozen_logs.py, so here they are only folded."""
    lines = signed_export(table.state, table.lines).splitlines()
    rest = Auditor().audit_rest(lines, None, None, split=sum(map(len, lines[: paused.seq])))
    assert rest.after == paused.hash
    return rest.report


EDITIONS = {folder.name: Edition(folder) for folder in sorted(Path(__file__).parent.glob("edition-*"))}


def old_table(*sheets, edition=1, **setup):
    """A new game under a released edition, with that edition's own ruleset."""
    table = SeededTable("old")
    table.state = blank("old", standard_of(edition))
    table.write(
        lambda scribe: open_with(scribe, read({"units": sheets, "manual_dice": True, **setup}, Setup))
    )
    return table
