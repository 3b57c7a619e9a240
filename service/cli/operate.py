"""The operator's commands. All but `restore` are safe beside a running server."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from service.cli.common import ADMIN_SOURCE, Db, as_it_is, existing, explained, fail, settings_from

File = Annotated[Path, typer.Argument(metavar="FILE")]


def backup(file: File, db: Db = None) -> None:
    """Write a consistent copy of everything to FILE. It holds secrets. The store is not changed."""
    from domain.log.format.entry import stamp
    from service.maintenance.backup import back_up

    with as_it_is(db) as database, _using(file):
        census = back_up(database, file, stamp(datetime.now(UTC)))
    typer.echo(f"Wrote {census.entries} entries of {len(census.heads)} logs to {file}.")
    _name_faults(
        [
            f"Entry {seq} of log {log} is damaged in the store, and was copied as it is. Mend it from an older backup."
            for log, seq in census.damaged.items()
        ]
    )


def restore(file: File, db: Db = None) -> None:
    """Fill an empty store, of either kind, from a backup. Every unsealed log gets new dice."""
    from service.maintenance.restore import restore

    with explained(), _using(file), file.open("rb") as backup:
        done = restore(backup, settings_from(db=db).db, partial(datetime.now, UTC))
    typer.echo(f"Restored {done.logs} logs as of {done.made}, and gave {done.reanchored} of them new dice.")
    _name_faults(done.faults)


def reanchor(db: Db = None) -> None:
    """Give every unsealed log new dice, as after a leak of the store or of a backup."""
    from service.maintenance.restore import reanchor

    with existing(db) as core:
        done, faults = reanchor(core.store, core.writer)
    typer.echo(f"Gave {done} logs new dice.")
    _name_faults(faults)


def rebuild(db: Db = None) -> None:
    """Derive every snapshot and read model again from the entries."""
    from service.maintenance.rebuild import rebuild

    with existing(db) as core:
        done, faults = rebuild(core.store)
    typer.echo(f"Rebuilt {done} logs.")
    _name_faults(faults)


def mend(file: File, db: Db = None) -> None:
    """Put damaged entries back from a backup, keeping all that came after it."""
    from service.maintenance.repair import mend

    with _using(file), file.open("rb") as backup, existing(db) as core:
        mended = mend(core.store.db, backup)
    if not mended:
        fail("This backup holds no sound copy of any entry that is damaged in the store.")
    for log, seq in mended:
        typer.echo(f"Put back entry {seq} of log {log}.")
    rebuild(db)


def admin_token(db: Db = None) -> None:
    """Print a new admin token. The old one stops working."""
    with existing(db) as core:
        if core.settings.admin_token or core.store.meta.get(ADMIN_SOURCE) == "settings":
            fail(
                "BATTLELOG_ADMIN_TOKEN is set for the server, as in /etc/battlelog.env or deploy/.env,"
                " and is the admin token. Change it there, and restart."
            )
        typer.echo(core.app.seats.new_admin_token())


def gm_token(
    campaign: Annotated[str | None, typer.Argument(help="Its id. Without one, campaigns are listed.")] = None,
    seat: Annotated[str | None, typer.Option(help="Which GM seat, if there are several.")] = None,
    db: Db = None,
) -> None:
    """Print a new token for a campaign's GM. The old one stops working, and so do the channels that it set."""
    from domain.errors import printable
    from service.store.logs.cache import StateCache
    from service.store.logs.logs import Logs
    from service.store.records.seats import SeatStore

    with as_it_is(db) as database:
        if campaign is None:
            for id in SeatStore(database).campaigns():
                typer.echo(f"{id}  {printable(StateCache(Logs(database)).campaign_name(id))}")
            return
        if not (gms := [each for each in SeatStore(database).of(campaign) if each.role == "gm"]):
            fail("There is no such campaign. `battlelog gm-token` alone lists them.")
        chosen = [each for each in gms if (each.id == seat if seat else not each.revoked)]
        if len(chosen) != 1:
            seats = (f"{each.id}  {printable(each.name)}{' (revoked)' * each.revoked}" for each in gms)
            fail("\n".join(["Name one of the campaign's GM seats with --seat:", *seats]))
    with existing(db) as core:
        typer.echo(core.app.seats.reissue(chosen[0].id).token)


def rotate_key(db: Db = None) -> None:
    """Sign exports with a new key from now on, and print its public half. The old one stays listed."""
    with existing(db) as core:
        core.store.secrets.rotate_key()
        typer.echo(core.store.secrets.public_keys()[0])


def discord() -> None:
    """Register the commands and the endpoint with Discord, and say what is still wrong."""
    import asyncio

    from service.discord.registering import register

    with explained():
        findings = asyncio.run(register(settings_from()))
    for text, is_wrong in findings:
        typer.echo(f"Still wrong: {text}" if is_wrong else text)
    raise typer.Exit(int(any(each.is_wrong for each in findings)))


@contextmanager
def _using(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fail(f"{file}: {error.strerror}.")


def _name_faults(faults: Sequence[str]) -> None:
    """The work is done for every other log, but a script must notice."""
    if faults:
        fail("\n".join(faults), 3)
