"""`battlelog demo`."""

import typer

from service.cli import serve
from service.cli.common import Db, opened
from service.cli.serve import Host, Port

ROLES = {"gm": "GM", "player": "Player", "spectator": "Spectator"}


def demo(host: Host = "127.0.0.1", port: Port = 8000, db: Db = None) -> None:
    """Serve a sample campaign in the middle of a battle, and print a link for each seat."""
    from service.app.demo import links

    with opened(db=db, rate_limit=0) as core:  # the sample is played faster than any person may
        url = serve.prepare(core, host, port)
        typer.echo(
            "Open a link to take that seat in the sample campaign. They stay the same after a restart."
        )
        typer.echo("Start as the first player, who is about to cross a causeway at dusk.")
        for seat, token in links(core.app, core.store.meta):
            role = ROLES[seat.role]
            who = role if seat.name == role else f"{role} ({seat.name})"
            link = f"{url}/join/{token}" if token else "has had a new link made, under Seats"
            typer.echo(f"  {who + ':':<24} {link}")
    serve.run(host, port, quiet=True)  # a line for each request would scroll the links away
