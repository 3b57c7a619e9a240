"""A log as a signed file, with all that one seat may see of it."""

from collections import deque
from collections.abc import Iterator

import msgspec

from domain.log.format import chain
from domain.log.format.entry import Entry, Line, line_of
from service.app.queries.reader import Reader

CHUNK_BYTES = 256 * 1024


class Export:
    """All that can be refused is, before the first chunk."""

    def __init__(self, reader: Reader) -> None:
        self._logs, self._sight, self.log = reader.store.logs, reader.sight, reader.past.last.log
        [last] = deque(reader.past.until_damage(1, reader.past.size), maxlen=1)
        self.damaged = last.seq + 1 if last.seq < reader.past.size else None  # the entry that it stops at
        self._checkpoint = chain.signed(self.log, last.seq, last.hash, reader.store.secrets.signing_key())
        self._size = last.seq

    def chunks(self) -> Iterator[bytes]:
        """Of whole lines."""
        chunk = bytearray()
        for each in self._logs.read(self.log, 1, self._size):
            chunk += self._as_seen(each.value, each.data) + b"\n"
            if len(chunk) >= CHUNK_BYTES:
                yield bytes(chunk)
                chunk.clear()
        yield bytes(chunk) + chain.canonical({"checkpoint": self._checkpoint}) + b"\n"

    def _as_seen(self, entry: Entry, line: bytes) -> bytes:
        """An aside is hashed whole, so it goes out whole or not at all."""
        if self._sight.aside(entry) == entry.aside:
            return line
        return line_of(entry.seq, entry.hash, bytes(msgspec.json.decode(line, type=Line).body), None)
