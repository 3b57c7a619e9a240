"""Taking a backup: one moment of a running store, into a file that is whole or absent."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec

from domain.log.format import chain
from domain.log.format.entry import Line, line_of
from service.maintenance import backup_file
from service.maintenance.backup_file import MAGIC, BackupError
from service.store.database.database import Database, Row
from service.store.schema.migrations import version_of
from service.store.schema.tables import KEPT, tables_of


class Hashed(msgspec.Struct):
    """What a body says of the rest of its line."""

    seq: int
    aside: str | None = None


_decode = msgspec.json.Decoder(Line).decode
_decode_body = msgspec.json.Decoder(Hashed).decode


class Census:
    """Follows each log's hash chain as it goes by, so that damage is found while an older backup is still kept."""

    def __init__(self) -> None:
        self.entries = 0
        self.heads: dict[str, tuple[int, str]] = {}
        self.damaged: dict[str, int] = {}  # each log's first bad entry

    def of(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            log, seq, _, line = row
            last, previous = self.heads.get(log, (0, chain.ORIGIN))
            hash = hash_if_chained(line, previous)
            if seq != last + 1 or not hash:
                self.damaged.setdefault(log, last + 1)
            self.heads[log] = (last + 1, hash)
            self.entries += 1
            yield row


def back_up(db: Database, path: Path, made: str) -> Census:
    """It only reads, and writes the schema that the store has, so the store's own release can restore it."""
    census, version = Census(), version_of(db)
    with _replacing(path) as file, db.at_one_moment() as select:
        tables = (
            table._replace(rows=census.of(table.rows)) if table.name == "entries" else table
            for table in tables_of(db, select, KEPT, version)
        )
        backup_file.write(file, tables, version, made)
    return census


def hash_if_chained(data: bytes, previous: str) -> str:
    """The entry's hash if every byte of its line is as it was written, and else nothing."""
    try:
        line = _decode(data)
        body, aside = bytes(line.body), bytes(line.aside)
        hashed = _decode_body(body)
    except (TypeError, ValueError):
        return ""
    hash = chain.chained(previous, body)
    if aside and chain.digest(aside) != hashed.aside:
        return ""
    return hash if data == line_of(hashed.seq, hash, body, aside) else ""


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not _may_replace(path):  # it could be the store itself
        raise BackupError(f"{path} exists and is not a backup, so it is left alone.")
    path = path.resolve()
    handle, part = tempfile.mkstemp(".part", f".{path.name}.", path.parent)  # with mode 0600
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(part).replace(path)
    finally:
        Path(part).unlink(missing_ok=True)
    if os.name == "posix":  # the new name must outlast a power cut too
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _may_replace(path: Path) -> bool:
    if not path.is_file() or path.name.endswith(("-wal", "-shm")):  # SQLite's own can be empty
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) in (MAGIC, b"")
