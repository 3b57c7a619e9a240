"""What the commands that open a store share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

if TYPE_CHECKING:
    from service.core import Core

Db = Annotated[
    str | None,
    typer.Option(help="A SQLite path or a postgresql:// URL.", show_default="BATTLELOG_DB, or battlelog.db"),
]


def fail(message: str, code: int = 1) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(code)


@contextmanager
def opened(**flags: Any) -> Iterator["Core"]:
    """The service's core, with flags over the environment. Imported late: `verify` needs none of it."""
    from pydantic import ValidationError

    from domain.errors import Rejected
    from service.core import Core
    from service.errors import CannotStart
    from service.settings import Settings

    try:
        core = Core(Settings(**{name: value for name, value in flags.items() if value is not None}))
        try:
            yield core
        finally:
            core.close()
    except ValidationError as error:
        fail(
            "\n".join(f"BATTLELOG_{str(each['loc'][0]).upper()}: {each['msg']}." for each in error.errors()),
            2,
        )
    except (CannotStart, Rejected) as error:
        fail(str(error))
