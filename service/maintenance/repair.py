"""Putting damaged entries back from a backup, without losing the entries that came after it."""

from collections import defaultdict
from typing import IO

import msgspec

from domain.log.format import chain
from domain.log.format.entry import Line
from service.maintenance.backup import hash_if_chained
from service.maintenance.backup_file import Reader
from service.store.database.database import Database, Row
from service.store.logs.entries import put_back, stored_row


def mend(db: Database, file: IO[bytes]) -> list[tuple[str, int]]:
    """Answers with the log and seq of each entry that was put back."""
    copies: defaultdict[str, dict[int, Row]] = defaultdict(dict)  # only those that differ from the store's
    for table in Reader(file).tables(db.columns):
        for row in table.rows:
            if table.name == "entries" and (stored := stored_row(db, row[0], row[1])) and stored != row:
                copies[row[0]][row[1]] = row
    fitting = [row for log, rows in copies.items() for row in _fitting(db, log, rows)]
    if fitting:
        put_back(db, fitting)
    return [row[:2] for row in fitting]


def _fitting(db: Database, log: str, copies: dict[int, Row]) -> list[Row]:
    """Copies count once a sound entry follows from them: the backup could be of a log that went another way."""
    previous, fitting, unproven, disputed = chain.ORIGIN, list[Row](), list[Row](), False
    for seq in range(1, max(copies) + 2):
        if not (stored := stored_row(db, log, seq)):
            return fitting if disputed else fitting + unproven  # at the log's end nothing can follow
        if hash := hash_if_chained(stored[3], previous):
            fitting, unproven, disputed = fitting + unproven, [], False
        elif seq in copies and (hash := hash_if_chained(copies[seq][3], previous)):
            # A whole line that does not follow from a copy may be sound, and the copy wrong.
            disputed = disputed or (bool(unproven) and _is_whole(stored[3]))
            unproven.append(copies[seq])
        else:
            break
        previous = hash
    return fitting


def _is_whole(data: bytes) -> bool:
    try:
        msgspec.json.decode(data, type=Line)
    except (TypeError, ValueError):
        return False
    return True
