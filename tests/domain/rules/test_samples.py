from pathlib import Path

import pytest
import yaml

from tests.support.table import Table

SAMPLES = Path(__file__).parents[3] / "service" / "samples"


def sample(name):
    return yaml.safe_load((SAMPLES / f"{name}.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["ford", "hard", "sparring"])
def test_a_sample_opens_with_somebody_to_act(name):
    table = Table(sample(name))
    assert (table.seen().round, table.prompts) == (1, [])
    assert table.turn is not None


def test_the_hard_sample_has_the_books_hard_size():
    seen = Table(sample("hard")).seen()
    foes = [who.grade for who in (*seen.units.values(), *seen.squads.values()) if who.side == "enemy"]
    lords = {id for id, unit in seen.units.items() if unit.grade == "lord"}
    assert foes == ["elite", "elite", "veteran", "minion", "minion"]
    assert len(lords) == 4
    assert {each.commander for each in seen.squads.values() if each.side == "ally"} == lords


def test_ganryujima_opens_late_and_level():
    table = Table(sample("ganryujima"))
    assert (table.duel.max_guard["kojiro"], table.duel.guard["kojiro"]) == (8, 6)
    assert any("cancels Sasaki Kojiro's reach advantage" in line for line in table.history()[0].lines)
    assert [unit.energy for unit in table.seen().units.values()] == [13, 13]
    assert (table.turn, table.duel.distance) == (None, "far")


def test_ganryujima_plays_to_the_blow_on_the_face():
    table = Table(sample("ganryujima"))
    entries = [table.declare(*each.pop("actions"), **each) for each in sample("ganryujima.play")]
    facts = [fact for entry in table.log.entries(1, table.state.seq) for fact in entry.body.facts]
    guard = [fact.now for fact in facts if getattr(fact, "stat", "") == "guard" and fact.unit == "kojiro"]
    assert guard == [6, 5, 4, 3, 1, 0]
    assert not any(entry.lapsed for entry in entries)
    assert [roll.outcome for roll in entries[4].rolls] == ["failure", "failure"]
    blow = entries[-1].rolls[0]
    assert (blow.target, blow.outcome) == (14 - 2, "critical")
    assert table.last_basis("attack")["Direct 2"] == -2
    assert (table.seen().status, table.duel.winner) == ("ended", "musashi")
    assert (table.unit("kojiro").status, table.unit("kojiro").injuries) == ("dead", ("men",))
    assert table.unit("musashi").wounds == 5
