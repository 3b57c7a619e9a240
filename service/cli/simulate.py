"""What `battlelog simulate` does: it plays setups many times, and prints their figures."""

import sys
from contextlib import closing
from pathlib import Path

import msgspec
import typer
from rich.console import Console
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from domain.campaign.roster import Campaign
from domain.errors import Malformed, Rejected
from domain.forecast.forecast import Conducts, Scenario, replay_of, scenario_of
from domain.reading import read
from domain.rules.checking import nodes
from domain.setups import Setup
from projections.forecast.forecast import Figures, Tally, moments
from projections.forecast.forecast_text import CAVEAT, sections
from service.app.campaign.forecasts import unplayed
from service.app.content.samples import SAMPLES, sample
from service.app.documents import documents
from service.app.queries import by_name
from service.cli.common import fail
from service.workers.runners import RunnerLost, Runners


def forecast(
    paths: list[Path], conducts: dict[str, str], seed: int, runs: int, cores: int, replay: bool, as_json: bool
) -> None:
    scenarios = [_scenario(path, seed, conducts) for path in paths]
    figures = [_figures(each, runs, cores) for each in scenarios]
    told = moments(scenarios[0].state, replay_of(scenarios[0], figures[0].typical)) if replay else []
    lines = [line for moment in told for line in moment.lines]
    if as_json:
        more = ({"against": figures[1]} if figures[1:] else {}) | ({"replay": lines} if replay else {})
        typer.echo(msgspec.json.encode(msgspec.to_builtins(figures[0]) | more).decode())
        return
    _print([path.name for path in paths], figures)
    if replay:
        typer.echo("\n".join(["", "A typical run:", *lines]))


def _scenario(path: Path, seed: int, conducts: dict[str, str]) -> Scenario:
    try:
        if str(path) in SAMPLES and not path.is_file():
            data = msgspec.json.encode(sample(str(path)))
        else:
            with path.open("rb") as file:
                data = file.read(documents.MAX_BYTES + 1)
        with documents.giving_lines(data, format := documents.format_of(path.name)):
            setup = documents.load(data, Setup, format, by_name.naming(lambda: by_name.at_home(Campaign(""))))
            for node, where in nodes(setup, ""):
                if getattr(node, "roster", None):
                    raise Malformed(
                        f"{where}.roster".lstrip("."),
                        "needs a campaign. Forecast this setup as a draft on its server.",
                    )
            start = unplayed(setup, Campaign(""))
        return scenario_of(start, {}, seed, read(conducts, Conducts, "conducts"))
    except OSError as error:
        fail(f"{path} cannot be read: {error.strerror}. The samples are {', '.join(SAMPLES)}.", 2)
    except Rejected as error:
        fail(f"{path}: {error.detail}", 2)


def _figures(scenario: Scenario, runs: int, cores: int) -> Figures:
    tally, console = Tally(scenario), Console(stderr=True)
    with closing(Runners(scenario, runs, cores)) as runners:
        try:
            for outcome in track(
                runners.outcomes(),
                "Playing",
                runs,
                console=console,
                transient=True,
                disable=not console.is_terminal,
            ):
                tally.add(outcome)
        except RunnerLost:
            fail(f"A process that played the runs has ended, after {len(tally.runs):,} of them.")
    return tally.figures()


def _print(names: list[str], figures: list[Figures]) -> None:
    console = Console(file=sys.stdout, highlight=False)
    table = Table("", *(Column(Text(name)) for name in names), box=None, pad_edge=False)
    for section in sections(figures):
        table.add_row(Text(section.title, "bold"))
        for row in section.rows:
            table.add_row(Text(f"  {row.label}"), *(Text(cell.text if cell else "—") for cell in row.cells))
    console.print(table)
    console.print(Text(f"\nRuns: {figures[0].runs:,}. Seed: {figures[0].seed}. {CAVEAT}"))
