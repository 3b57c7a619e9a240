"""From an address to the right kind of database."""

from contextlib import closing
from pathlib import Path

from service.store.database.database import Database, is_postgres
from service.store.database.postgres import Postgres
from service.store.database.sqlite import SQLite


def holds_a_store(address: str) -> bool:
    """Finds out without making one."""
    if "://" not in address and not Path(address).expanduser().is_file():
        return False
    with closing(open_database(address)) as db:
        return db.has_table("meta") and db.has_table("entries")


def open_database(address: str) -> Database:
    """`address` is a postgresql:// URL, or the path of a SQLite file."""
    return Postgres(address) if is_postgres(address) else SQLite(address)
