"""What must hold after any fault, and the means to cause some."""

import json
import sqlite3
from contextlib import closing, contextmanager

import psycopg

from domain.log.audit.audit import Auditor
from service.store.database.database import is_postgres
from service.store.schema.tables import DERIVED
from service.store.store import open_database
from tests.support.serving import battlelog


@contextmanager
def connected(db):
    """As an operator's own SQL shell would be."""
    connection = (
        psycopg.connect(db, autocommit=True)
        if is_postgres(db)
        else sqlite3.connect(db, 30, isolation_level=None)
    )
    with closing(connection):
        yield connection


def sql(db, statement, *values):
    with connected(db) as connection:
        cursor = connection.execute(statement.replace("?", "%s") if is_postgres(db) else statement, values)
        return cursor.fetchall() if cursor.description else []


def contents(db, tables):
    found = {table: sorted(sql(db, f"SELECT * FROM {table}"), key=repr) for table in tables}
    if "snapshots" in found:  # by value: a ruleset that was read from an entry has its keys sorted
        found["snapshots"] = [(*row[:3], json.loads(row[3])) for row in found["snapshots"]]
    return found


def lines_in(db):
    return sql(db, "SELECT originator_id, originator_version, topic, state FROM entries ORDER BY 1, 2")


def overwrite(db, log, seq, state):
    """Damages or mends an entry, past the database's own guard. Answers with what it held."""
    where = "WHERE originator_id = ? AND originator_version = ?"
    [(before,)] = sql(db, f"SELECT state FROM entries {where}", log, seq)
    with closing(open_database(db)) as store:
        update = (f"UPDATE entries SET state = ? {where}", (state, log, seq))
        store.write([(store.LIFT_GUARD, ()), update, *((each, ()) for each in store.APPEND_ONLY)])
    return before


def verified(gm, log):
    """The entries of a log whose export verifies."""
    lines = gm.export(log).splitlines()
    report = Auditor().audit(lines, keys=gm.get("/keys")["keys"])
    assert report.verdict == "sound", report.detail
    return [json.loads(line) for line in lines[:-1]]


def assert_sound(gm, acknowledged=None):
    """Every log verifies, each acknowledged entry is there once, and rebuilt read models equal the live ones."""
    db = gm.server.db
    logs = [log for (log,) in sql(db, "SELECT id FROM encounters WHERE campaign = ?", gm.campaign)]
    assert logs
    stored = [
        (each["body"]["key"], (log, each["seq"], each["hash"])) for log in logs for each in verified(gm, log)
    ]
    keyed = sorted(each for each in stored if each[0])
    assert len({(key, log) for key, (log, _, _) in keyed}) == len(keyed)
    if acknowledged is not None:
        assert keyed == sorted(acknowledged.items())

    gm.get("/waiting")  # brings the board up to date
    live = contents(db, DERIVED)
    for table in DERIVED:
        sql(db, f"DELETE FROM {table}")
    battlelog("rebuild", "--db", db)
    assert contents(db, DERIVED) == live
