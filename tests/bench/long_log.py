"""A battle of 20 units and squads that can go on for any number of entries."""

import msgspec

from domain.actions import Declaration
from domain.log import chain
from domain.log.encounter import blank
from domain.log.past import MemoryLog
from domain.log.scribe import Scribe
from domain.reading import read
from domain.rules.rulebook import standard
from domain.sheets import Setup
from tests.support.exports import KEY
from tests.support.table import GM, START, SeededSecrets, attack, elite, end_breath, lord, rollback, squad

SETUP = {
    "units": [
        *(
            lord(f"lord-{n}", courage=2, finesse=n % 3, presence=1, armor="light", wounds=9999)
            for n in range(6)
        ),
        *(elite(f"oni-{n}", courage=2, presence=1, wounds=9999) for n in range(6)),
    ],
    "squads": [
        *(squad(f"spears-{n}", commander=f"lord-{n}", type="ashigaru-spears", members=999) for n in range(4)),
        *(squad(f"horde-{n}", "enemy", commander=f"oni-{n}", members=999) for n in range(4)),
    ],
}


def a_breath(turn, energy, prompts, n):
    """One attack by whoever has the breath. The GM also clears what the d100 tables have put to them."""
    answers = [{"type": "answer", "prompt": id, "option": "done"} for id in prompts]
    target = f"{'oni' if turn.startswith('lord') else 'lord'}-{n % 6}"
    return {"actions": [*answers, *[attack(turn, target)] * (energy >= 2), end_breath(turn)]}


def export_of_length(entries, id):
    """With a rollback of a few entries after every hundred."""
    log, secrets, lines = MemoryLog(), SeededSecrets(), []
    state = blank(id, standard())
    while state.seq < entries:
        scribe = Scribe(state, log, secrets, START, {})
        if not state.seq:
            scribe.open(GM, read(SETUP, Setup))
        else:
            field = state.field
            prompts = [prompt.id for prompt in field.prompts]
            breath = a_breath(field.fight.turn, field.unit(field.fight.turn).energy, prompts, state.seq)
            declaration = (
                {"actions": [rollback(state.seq - 3)]} if entries > 100 and state.seq % 100 == 50 else breath
            )
            scribe.declare(GM, read(declaration, Declaration), f"key-{state.seq}")
        for entry, line, state in scribe.written:
            log.append(entry, state)
            lines.append(line)
    checkpoint = msgspec.json.encode({"checkpoint": chain.signed(id, state.seq, state.hash, KEY)})
    return b"\n".join([*lines, checkpoint, b""])
