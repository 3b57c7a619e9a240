"""Upgrading a released store, on both kinds. `test_frozen_stores.py` shows that it is whole afterwards."""

from contextlib import closing
from pathlib import Path

import pytest

from domain.rules.cast import Scores
from service.errors import CannotStart
from service.maintenance.rebuild import rebuild
from service.store.logs.commit import WHISPER
from service.store.records.seats import token_rows
from service.store.schema import migrations, schema
from service.store.store import Store, open_database
from tests.faults.aftermath import contents, sql
from tests.recorded.editions import EDITIONS
from tests.recorded.stores import load_store

pytestmark = pytest.mark.both_stores

TABLES = [*schema.RECORDS, *schema.READ_MODELS]


def released(new_db):
    load_store(EDITIONS["edition-1"], db := new_db())
    return db


def columns(address):
    with closing(Store(address)) as store:
        return {table: store.db.columns(table) for table in TABLES}, store.meta.get("schema")


def test_the_steps_are_numbered_and_lead_to_the_schema_of_a_new_store(new_db):
    assert list(migrations.MIGRATIONS) == list(range(2, schema.VERSION + 1))
    old = released(new_db)
    entries = contents(old, ["entries"])
    assert columns(old) == columns(new_db())
    assert contents(old, ["entries"]) == entries


@pytest.mark.parametrize("number", migrations.MIGRATIONS)
def test_an_interrupted_step_is_taken_again_at_the_next_start(new_db, monkeypatch, number):
    whole, broken, step = released(new_db), released(new_db), migrations.MIGRATIONS[number]

    def cut_off(db):
        step(db)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setitem(migrations.MIGRATIONS, number, cut_off)
        Store(broken)
    with closing(open_database(broken)) as db:
        assert migrations.version_of(db) == number - 1

    assert columns(broken) == columns(whole)
    assert contents(broken, TABLES) == contents(whole, TABLES)


def test_a_store_of_a_newer_release_is_refused_untouched(new_db):
    db = released(new_db)
    sql(db, "UPDATE meta SET value = '99' WHERE name = 'schema'")

    def everything():
        if "://" not in db:
            return Path(db).read_bytes()
        return contents(db, ["meta", "entries"]), sql(db, "SELECT relname FROM pg_class ORDER BY 1")

    before = everything()
    with pytest.raises(CannotStart, match=r"schema version 99.*Upgrade"):
        Store(db)
    assert everything() == before


def test_schema_6_finds_old_whispers_wakes_old_threads_and_ends_old_channels_with_a_token(new_db):
    load_store(EDITIONS["edition-2"], db := new_db())
    sql(db, "UPDATE outbox SET due = NULL")
    with closing(Store(db)) as store:
        migrated = contents(db, ["tags"])
        rebuild(store)
        assert contents(db, ["tags"]) == migrated and WHISPER in {tag for _, tag, _ in migrated["tags"]}
        assert sql(db, "SELECT kind FROM outbox WHERE due IS NOT NULL") == [("thread",)]

        seats = sql(db, "SELECT id FROM seats")
        for (seat,) in seats:
            store.db.write(token_rows(seat, None))
        assert contents(db, ["channels", "outbox"]) == {"channels": [], "outbox": []}


def test_an_old_drafts_attributes_mean_what_they_did(new_db):
    load_store(EDITIONS["edition-2"], db := new_db())
    sql(db, """UPDATE drafts SET setup = '{"units": [{"type": "samurai", "attributes": {"wisdom": 2}}]}'""")
    with closing(Store(db)) as store:
        id, campaign = store.db.query("SELECT id, campaign FROM drafts")[0]
        assert store.drafts.find(campaign, id).setup.units[0].attributes == Scores(0, 0, 0, 2, 0, 0)
