"""What the runs of a forecast come to, and one of them told a breath at a time."""

from collections import Counter
from math import sqrt
from statistics import median_low
from typing import NamedTuple, get_args

from msgspec.structs import replace

from domain.aggregates import field, table
from domain.forecast.forecast import Breaths, Fortune, Outcome, Result, Scenario
from domain.log.state.encounter import NAMING, Encounter, names_brought_by
from domain.referee.cues import counts_of
from domain.words import SIDES, Side
from projections.history import story
from projections.history.beats import beats_of
from projections.language.names import Names, names_in
from projections.state.cues import is_objective, subject_of
from projections.view import View

Z = 1.96  # 95 times in 100


class Chance(View):
    """A share of the runs, with its Wilson interval."""

    count: int
    share: float
    low: float
    high: float


class Risk(View):
    id: str
    name: str
    side: Side
    falls: Chance  # a squad routs, or worse
    dies: Chance  # a squad is destroyed


class Rounds(View):
    mean: float
    median: int
    counts: dict[int, int]  # how many runs took so many


class CueChance(View):
    id: str
    name: str
    secret: bool
    fires: Chance
    about: str | None = None  # who or what an objective is about


class Figures(View):
    runs: int
    seed: int
    wins: dict[Side, int]
    results: dict[Result, Chance]
    sides: dict[Side, str]  # in a duel, who that is
    rounds: Rounds
    heroes: list[Risk]
    foes: list[Risk]
    squads: list[Risk]
    squads_lost: dict[Side, float]  # destroyed, in the mean
    objectives: list[CueChance]
    cues: list[CueChance]
    typical: int  # the number of a run, from 0


def chance(count: int, runs: int) -> Chance:
    share, spread = count / runs, Z * Z / runs
    middle = (share + spread / 2) / (1 + spread)
    half = Z * sqrt(share * (1 - share) / runs + spread / (4 * runs)) / (1 + spread)
    return Chance(
        count, round(share, 5), round(max(0.0, middle - half), 5), round(min(1.0, middle + half), 5)
    )


class Run(NamedTuple):
    result: Result
    rounds: int
    heroes_fallen: int
    squads_lost: int


class Tally:
    """Give it the outcomes in the order of their numbers."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.runs: list[Run] = []
        self._cast: dict[str, Fortune] = {}
        self._fell, self._died, self._fired = Counter[str](), Counter[str](), Counter[str]()

    def add(self, outcome: Outcome) -> None:
        for each in outcome.fortunes:
            self._cast.setdefault(each.id, each)
            self._fell[each.id] += each.fell
            self._died[each.id] += each.died
        self._fired.update(outcome.fired)
        fallen = sum(each.fell for each in outcome.fortunes if each.kind == "hero")
        lost = sum(each.died for each in outcome.fortunes if each.kind == "squad")
        self.runs.append(Run(outcome.result, outcome.rounds, fallen, lost))

    def figures(self) -> Figures:
        runs, state = len(self.runs), self._scenario.state
        results, rounds = Counter(run.result for run in self.runs), [run.rounds for run in self.runs]
        name = Names(state.names | {id: each.name for id, each in self._cast.items()}, (), state.field.zones)
        squads = self._risks("squad", name)
        return Figures(
            runs,
            self._scenario.seed,
            {side: results[side] for side in SIDES},
            {result: chance(results[result], runs) for result in get_args(Result)},
            {} if state.field.battle else {unit.side: name(id) for id, unit in state.field.units.items()},
            Rounds(round(sum(rounds) / runs, 2), median_low(rounds), dict(sorted(Counter(rounds).items()))),
            self._risks("hero", name),
            self._risks("foe", name),
            squads,
            {
                side: round(sum(each.dies.count for each in squads if each.side == side) / runs, 2)
                for side in SIDES
            },
            self._cues(objectives=True),
            self._cues(objectives=False),
            self._typical(results.most_common(1)[0][0]),
        )

    def _risks(self, kind: str, name: Names) -> list[Risk]:
        runs = len(self.runs)
        return [
            Risk(id, name(id), each.side, chance(self._fell[id], runs), chance(self._died[id], runs))
            for id, each in self._cast.items()
            if each.kind == kind
        ]

    def _cues(self, objectives: bool) -> list[CueChance]:
        """A cue that has fired already has done so in every run. An objective that has, ended nothing by it."""
        runs, state = len(self.runs), self._scenario.state
        return [
            CueChance(
                cue.id,
                cue.title,
                cue.secret,
                chance(
                    runs if counts_of(state.field, each)[0] and not objectives else self._fired[each.key],
                    runs,
                ),
                state.names.get(subject_of(cue)) if objectives else None,
            )
            for each in self._scenario.cues
            if is_objective(cue := each.cue) == objectives
        ]

    def _typical(self, result: Result) -> int:
        """Of the runs with the commonest result, the first that is nearest to their medians."""
        alike = {number: run[1:] for number, run in enumerate(self.runs) if run.result == result}
        medians = [median_low(column) for column in zip(*alike.values(), strict=True)]
        return min(alike, key=lambda n: sum(abs(a - b) for a, b in zip(alike[n], medians, strict=True)))


class Moment(NamedTuple):
    state: Encounter  # just after it
    lines: list[str]


def moments(state: Encounter, breaths: Breaths) -> list[Moment]:
    """The start, and then each breath. Like loading a log, it folds facts and runs no rule."""
    told = [Moment(state, [])]
    for facts in breaths:
        now, seated, names, rules = state.field, state.table, state.names, state.field.rulebook
        for fact in facts:
            if fact.aggregate == "table":
                seated = table.evolve(seated, fact)
            else:
                now = field.evolve(now, fact)
            if isinstance(fact, NAMING):
                names = names | names_brought_by(fact)
        state = replace(state, field=now, table=seated, names=names)
        name = names_in(state)
        told.append(
            Moment(state, [each.text for each in beats_of(story.lines_of(facts, name, "", rules), name)])
        )
    return told
