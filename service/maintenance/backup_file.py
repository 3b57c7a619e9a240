"""The backup format, version 1: JSON Lines.

A header; for each table a line that names it and its columns, then an array for each row; and an end line with
the SHA-256 of all that stands before it.
"""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from typing import IO, TypeVar

import msgspec
from msgspec import Struct

from service.store.database.database import Row
from service.store.schema import schema
from service.store.schema.tables import KEPT, Table

T = TypeVar("T")
FORMAT = 1
MAGIC = b'{"type":"battlelog-backup",'


class BackupError(Exception):
    pass


class Header(Struct, tag="battlelog-backup"):
    format: int
    schema: int = 0
    made: str = ""


class Begin(Struct, tag="table"):
    name: str
    columns: list[str]


class End(Struct, tag="end"):
    sha256: str


class Bytes(Struct, omit_defaults=True):
    """As text wherever they are UTF-8, so that a backup can be read with common tools."""

    utf8: str | None = None
    base64: bytes = b""


Cell = str | int | float | Bytes | None
Item = list[Cell] | Begin | End
_decode: Callable[[bytes], Item] = msgspec.json.Decoder(Item).decode


def write(file: IO[bytes], tables: Iterable[Table], version: int, made: str) -> None:
    digest = sha256()

    def put(value: object) -> None:
        digest.update(line := msgspec.json.encode(value) + b"\n")
        file.write(line)

    put(Header(FORMAT, version, made))
    for name, columns, rows in tables:
        put(Begin(name, list(columns)))
        for row in rows:
            put([_packed(cell) if isinstance(cell, bytes) else cell for cell in row])
    put(End(digest.hexdigest()))


class Reader:
    """Reads once, from start to end. Nothing that it gives is to be trusted until `tables` has ended."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._digest, self._number = file, sha256(), 0
        self._line = file.readline(4096).removeprefix(BOM_UTF8)
        if not self._line.startswith(MAGIC):
            raise BackupError("This is not a battlelog backup.")
        self.header = self._parsed(msgspec.json.Decoder(Header).decode)
        if self.header.format > FORMAT or self.header.schema > schema.VERSION:
            raise BackupError(
                f"A later battlelog made this backup (format {self.header.format}, schema {self.header.schema});"
                f" this one reads format {FORMAT} and schema {schema.VERSION}. Upgrade it."
            )
        self._advance()

    def tables(self, columns_of: Callable[[str], list[str]]) -> Iterator[Table]:
        while isinstance(begin := self._item, Begin):
            # These names go into SQL, so they must be the store's own.
            if (
                begin.name not in KEPT
                or not begin.columns
                or set(begin.columns) - set(columns_of(begin.name))
            ):
                raise self.damaged("it names a table or a column that this version does not have")
            yield Table(begin.name, begin.columns, self._rows(len(begin.columns)))
        if self._item != End(self._digest.hexdigest()):
            raise BackupError("The backup is damaged: its checksum does not match.")
        if any(line.strip() for line in self._file):
            raise self.damaged("it goes on after its end")

    def damaged(self, why: str) -> BackupError:
        return BackupError(f"The backup is damaged at line {self._number}: {why}.")

    def _rows(self, width: int) -> Iterator[Row]:
        while isinstance(row := self._advance(), list):
            if len(row) != width or any(isinstance(cell, int) and cell.bit_length() > 63 for cell in row):
                raise self.damaged("the row does not fit its table")
            yield tuple(_unpacked(cell) if isinstance(cell, Bytes) else cell for cell in row)

    def _advance(self) -> Item:
        # A copy that went through Windows, git or an editor may have other line ends.
        self._digest.update(self._line.rstrip(b"\r\n") + b"\n")
        self._line = self._file.readline()
        self._item = self._parsed(_decode)
        return self._item

    def _parsed(self, decode: Callable[[bytes], T]) -> T:
        self._number += 1
        try:
            return decode(self._line)
        except ValueError:
            if self._line.endswith(b"\n"):
                raise self.damaged("it cannot be read") from None
            raise BackupError(f"The backup is cut off at line {self._number}, before its end.") from None


def _packed(data: bytes) -> Bytes:
    try:
        return Bytes(utf8=data.decode())
    except UnicodeDecodeError:
        return Bytes(base64=data)


def _unpacked(cell: Bytes) -> bytes:
    return cell.base64 if cell.utf8 is None else cell.utf8.encode()
