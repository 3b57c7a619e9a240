"""A game that an edition left unfinished goes on under a later version."""

import pytest

from domain.referee.engine.referee import STEPS
from tests.recorded.editions import EDITIONS

# A prompt stores the steps that are left when it asks. Nothing can ask while one of these is left.
RUNS_NEXT = "It is queued as the last thing that its cause does, and so runs next."
OF_A_SQUAD = "It follows a squad's roll, and a squad has no Fate to be asked about."
NEVER_STORED = {
    "edition-1": {
        "upkeep": "It is the first step of a lull, and runs as soon as the lull begins.",
        "wages": "Only upkeep runs before it, which rolls nothing, and whose referrals to the GM store no steps.",
        "strike-again": RUNS_NEXT,
        "back-to-the-battle": RUNS_NEXT,
        "volley-struck": OF_A_SQUAD,
    },
    "edition-2": {
        "back-to-the-battle": RUNS_NEXT,
        "roll": RUNS_NEXT,
        "win": RUNS_NEXT,
        "volley-struck": OF_A_SQUAD,
        "over-budget": "Every effect before it lapses, so none of them asks.",
    },
}
PAUSES = [(name, pause) for name, edition in EDITIONS.items() for pause in edition.pauses]


@pytest.mark.parametrize("name", EDITIONS)
def test_every_step_that_can_be_stored_has_a_pause_and_keeps_its_name(name):
    index = EDITIONS[name].index
    assert set(index["steps"]) - set(index["pauses"]) == set(NEVER_STORED[name])
    assert set(index["pauses"]) <= set(STEPS)


@pytest.mark.parametrize(("name", "pause"), PAUSES)
def test_every_option_of_a_pause_can_be_answered_and_play_goes_on(name, pause):
    edition = EDITIONS[name]
    pinned = edition.pauses[pause]
    prompts = {each.id: each for each in edition.table(pinned["log"], pinned["seq"]).state.field.prompts}
    assert pinned["steps"] <= {each.do for each in prompts[pinned["prompt"]].steps}

    for option, report in edition.continuations(pause):
        assert report.verdict == "sound", f"{option}: {report.detail}"
