"""`battlelog simulate`, which reads a setup and needs no server."""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer
from rich.console import Console
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from domain.errors import Malformed, Rejected
from domain.forecast.forecast import Conducts, Scenario, replay_of, scenario_of
from domain.reading import read
from domain.sheets import Setup
from service.cli.common import fail

if TYPE_CHECKING:
    from projections.forecast.forecast import Figures


def simulate(
    setup: Annotated[Path, typer.Argument(help="A setup in YAML, JSON or TOML, or the name of a sample.")],
    runs: Annotated[int, typer.Option(min=1, max=1_000_000)] = 1000,
    seed: Annotated[
        int, typer.Option(min=0, max=2**53 - 1, help="The same seed gives the same figures.")
    ] = 1,
    conduct: Annotated[
        list[str] | None, typer.Option(help="For a side or a unit, as enemy=wary. It may be given again.")
    ] = None,
    against: Annotated[Path | None, typer.Option(help="A second setup, to stand beside the first.")] = None,
    replay: Annotated[bool, typer.Option("--replay", help="Tell a typical run of the first too.")] = False,
    cores: Annotated[int, typer.Option(min=0, max=256, show_default="all")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Forecast a fight, by playing it many times with everybody on a conduct."""
    from projections.forecast.forecast import moments

    if any("=" not in each for each in conduct or ()):
        fail("--conduct takes a side or a unit and its conduct, such as enemy=wary.", 2)
    conducts = dict(each.split("=", 1) for each in conduct or ())
    paths = [setup, against] if against else [setup]
    scenarios = [_scenario(path, seed, conducts) for path in paths]
    figures = [_figures(each, runs, cores) for each in scenarios]
    told = moments(scenarios[0].state, replay_of(scenarios[0], figures[0].typical)) if replay else []
    lines = [line for moment in told for line in moment.lines]
    if as_json:
        more = ({"against": figures[1]} if against else {}) | ({"replay": lines} if replay else {})
        typer.echo(msgspec.json.encode(msgspec.to_builtins(figures[0]) | more).decode())
        return
    _print([path.name for path in paths], figures)
    if replay:
        typer.echo("\n".join(["", "A typical run:", *lines]))


def _scenario(path: Path, seed: int, conducts: dict[str, str]) -> Scenario:
    from msgspec import json

    from domain.campaign.roster import Campaign
    from domain.rules.checking import nodes
    from service.app.campaign.forecasts import unplayed
    from service.app.content.samples import SAMPLES, sample
    from service.app.documents import documents
    from service.app.queries import by_name

    try:
        if str(path) in SAMPLES and not path.is_file():
            data = json.encode(sample(str(path)))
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


def _figures(scenario: Scenario, runs: int, cores: int) -> "Figures":
    from projections.forecast.forecast import Tally
    from service.workers.runners import RunnerLost, Runners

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


def _print(names: list[str], figures: list["Figures"]) -> None:
    from projections.forecast.forecast_text import CAVEAT, sections

    console = Console(file=sys.stdout, highlight=False)
    table = Table("", *(Column(Text(name)) for name in names), box=None, pad_edge=False)
    for section in sections(figures):
        table.add_row(Text(section.title, "bold"))
        for row in section.rows:
            table.add_row(Text(f"  {row.label}"), *(Text(cell.text if cell else "—") for cell in row.cells))
    console.print(table)
    console.print(Text(f"\nRuns: {figures[0].runs:,}. Seed: {figures[0].seed}. {CAVEAT}"))
