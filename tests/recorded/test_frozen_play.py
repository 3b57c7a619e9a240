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
MOVES = {"edition-1": 12, "edition-2": 3}  # after the answer. With abilities, each costs far more
PAUSES = [(name, step) for name, edition in EDITIONS.items() for step in edition.index["pauses"]]


@pytest.mark.parametrize("name", EDITIONS)
def test_every_step_that_can_be_stored_has_a_pause_and_keeps_its_name(name):
    index = EDITIONS[name].index
    assert set(index["steps"]) - set(index["pauses"]) == set(NEVER_STORED[name])
    assert set(index["pauses"]) <= set(STEPS)


@pytest.mark.parametrize(("name", "step"), PAUSES)
def test_every_option_of_a_pause_can_be_answered_and_play_goes_on(name, step):
    edition = EDITIONS[name]
    for pause in edition.index["pauses"][step]:
        prompts = {each.id: each for each in edition.table(pause["log"], pause["seq"]).state.field.prompts}
        assert step in [each.do for each in prompts[pause["prompt"]].steps]

    for continuation, report in edition.continuations(step, MOVES[name]):
        assert report.verdict == "sound", f"{continuation}: {report.detail}"
