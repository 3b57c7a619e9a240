"""The index of the recorded games: how each ends, where they pause, and what was legal on the way."""

import random

from domain.aggregates.fight import Asked
from domain.log.audit.audit import Auditor
from domain.log.format.entry import facts_in
from domain.referee.engine.referee import STEPS
from tests.recorded.pins import WORDING, legal_of, state_of, without

PAUSES_OF_A_STEP = 3
POSITIONS_OF_A_LOG = 2


def index_of(exports):
    logs, positions, pauses = {}, [], {}
    for id, export in exports.items():
        written = []
        report = Auditor(written.append).audit(export.splitlines())
        assert report.verdict == "sound", f"{id}: {report.detail}"
        logs[id] = {
            "receipt": report.receipt,
            "state": without(state_of(written[-1].state), {*WORDING, "legal"}),
        }
        states = [each.state for each in written if each.state.status == "active"]
        chosen = random.Random(id).sample(states, min(len(states), POSITIONS_OF_A_LOG))
        for state in states[:12] if id.startswith("scene-") else chosen:
            positions.append({"log": id, "seq": state.seq, "legal": legal_of(state)})
        for step, pause in pauses_in(written):
            pauses.setdefault(step, []).append(pause)
    return {
        "key": report.key,
        "steps": sorted(STEPS),
        "logs": logs,
        "positions": positions,
        "pauses": {step: varied(found) for step, found in sorted(pauses.items())},
    }


def pauses_in(written):
    # The entries of one commit share their time, and no game rests between them.
    for entry, _, state in {each.state.at: each for each in written}.values():
        for prompt in (fact.prompt for fact in facts_in(entry, Asked) if fact.prompt in state.field.prompts):
            arena = "ikkiuchi" if state.field.battle and state.field.duelling else state.kind
            pause = {"log": state.log, "seq": state.seq, "prompt": prompt.id, "options": prompt.options}
            pause |= {"kind": prompt.kind, "arena": arena, "actions_wait": bool(prompt.acts)}
            yield from ((step.do, pause) for step in prompt.steps)


def varied(pauses):
    """A few that differ in their circumstances."""
    unlike = {(each["kind"], each["arena"], each["actions_wait"]): each for each in pauses}
    return random.Random(0).sample(list(unlike.values()), min(len(unlike), PAUSES_OF_A_STEP))
