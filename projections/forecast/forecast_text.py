"""One or two forecasts as rows of words and shares, for the page and the terminal alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from domain.forecast.forecast import Result
from domain.forecast.simulation import LAST_ROUND
from domain.messages import N_
from projections.forecast.forecast import Chance, CueChance, Figures, Risk, chance
from projections.language.grammar import percent
from projections.language.i18n import _, named, ngettext
from projections.state.cues import with_subject

CAVEAT = N_("The heroes are played by conducts, not by people, who may do much better or much worse.")
RESULTS: dict[Result, str] = {
    "ally": N_("The allies win"),
    "enemy": N_("The enemy wins"),
    "draw": N_("Nobody wins"),
    "undecided": N_("Undecided after %(rounds)s more rounds"),
}
NEVER_FIRES = N_("Nobody set it off, so these figures leave it out")
FALLS = N_("Falls %(falls)s, dies %(dies)s")


class Cell(NamedTuple):
    text: str
    chance: Chance | None = None  # to draw, with its interval
    worse: Chance | None = None  # a part of it, drawn darker
    side: str = ""


class Row(NamedTuple):
    label: str
    cells: list[Cell | None]  # one for each forecast, unless that has no such row


class Section(NamedTuple):
    id: str
    title: str
    rows: list[Row]


Cells = Iterator[tuple[object, str, Cell]]  # with a key, by which two forecasts' rows are paired, and a label


def sections(forecasts: Sequence[Figures]) -> list[Section]:
    occurring = {result for each in forecasts for result, seen in each.results.items() if seen.count}
    lengths = [rounds for each in forecasts for rounds in each.rounds.counts]
    parts: list[tuple[str, str, Callable[[Figures], Cells]]] = [
        ("results", _("Who wins"), lambda each: _results(each, {"ally", "enemy", *occurring})),
        ("rounds", _("Rounds"), lambda each: _rounds(each, range(min(lengths), max(lengths) + 1))),
        ("heroes", _("The heroes"), lambda each: _risks(each.heroes, FALLS)),
        ("foes", _("Their foes"), lambda each: _risks(each.foes, FALLS)),
        ("squads", _("Squads"), _squads),
        ("objectives", _("Objectives met"), lambda each: _cues(each.objectives, N_("Never met"))),
        ("cues", _("Cues that fire"), lambda each: _cues(each.cues, NEVER_FIRES)),
    ]
    found = (Section(id, title, _paired([cells(each) for each in forecasts])) for id, title, cells in parts)
    return [section for section in found if section.rows]


def verdict(first: Figures, second: Figures) -> str:
    """Whether their chances for the allies can be told apart."""
    one, other = first.results["ally"], second.results["ally"]
    if one.low <= other.high and other.low <= one.high:
        return _("The intervals for who wins overlap, so the difference may be chance. More runs would tell.")
    if one.share > other.share:
        return _("The ally side wins more often in A, by more than chance would explain.")
    return _("The ally side wins more often in B, by more than chance would explain.")


def _paired(columns: list[Cells]) -> list[Row]:
    rows: dict[object, Row] = {}
    for n, cells in enumerate(columns):
        for key, label, cell in cells:
            rows.setdefault(key, Row(label, [None] * len(columns))).cells[n] = cell
    return list(rows.values())


def _within(share: Chance, side: str = "") -> Cell:
    low, high = percent(share.low), percent(share.high)
    text = _("%(share)s (%(low)s to %(high)s)", share=percent(share.share), low=low, high=high)
    return Cell(low if low == high else text, share, None, side)


def _results(figures: Figures, shown: set[str]) -> Cells:
    for result, share in figures.results.items():
        duelist = next((name for side, name in figures.sides.items() if side == result), None)
        label = (
            _("%(name)s wins", name=named(duelist, "unit"))
            if duelist
            else _(RESULTS[result], rounds=LAST_ROUND)
        )
        if result in shown:
            yield label, label, _within(share, result)


def _rounds(figures: Figures, lengths: Iterable[int]) -> Cells:
    yield "mean", _("In the mean"), Cell(f"{figures.rounds.mean:.1f}")
    for rounds in lengths:
        share = chance(figures.rounds.counts.get(rounds, 0), figures.runs)
        label = ngettext("%(num)s round", "%(num)s rounds", rounds)
        yield rounds, label, Cell(percent(share.share), share)


def _risks(risks: list[Risk], words: str) -> Cells:
    for each in risks:
        text = _(words, falls=percent(each.falls.share), dies=percent(each.dies.share))
        yield each.id, named(each.name, "unit"), Cell(text, each.falls, each.dies, each.side)


def _squads(figures: Figures) -> Cells:
    labels = {
        "ally": _("Allied squads destroyed, in the mean"),
        "enemy": _("Enemy squads destroyed, in the mean"),
    }
    for side, lost in figures.squads_lost.items():
        if own := [each for each in figures.squads if each.side == side]:
            mean = f"{lost:.1f}"
            yield (side,), labels[side], Cell(_("%(lost)s of %(squads)s", lost=mean, squads=len(own)))
            yield from _risks(own, N_("Breaks %(falls)s, destroyed %(dies)s"))


def _cues(cues: list[CueChance], never: str) -> Cells:
    for each in cues:
        name = with_subject(named(each.name, "cue"), named(each.about or "", "unit"))
        cell = _within(each.fires) if each.fires.count else Cell(_(never), each.fires)
        yield each.id, _("%(name)s (secret)", name=name) if each.secret else name, cell
