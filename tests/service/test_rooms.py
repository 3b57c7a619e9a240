"""What import-linter cannot see of the service's layout, and the hooks into `eventsourcing`."""

import ast
import re
from pathlib import Path

import msgspec
import pytest

from domain.aggregates.field import Field
from domain.aggregates.fight import Unit
from domain.aggregates.table import Table
from domain.campaign.roster import Campaign, Member
from domain.log.format.entry import EntryOf
from domain.log.state.encounter import Encounter
from service.app.queries.reader import Reader
from service.app.use_cases import UseCases
from service.errors import Conflict
from service.store.logs.mapper import Event
from service.store.store import Store
from service.web.rendering import templates
from service.web.routing import router
from service.web.visit import Visit
from tests.service.web.browsing import Browser
from tests.support.serving import Server, new_campaign
from tests.support.table import attack, elite, lord, rollback

SERVICE = Path(__file__).parents[2] / "service"
SQL = re.compile(r"\b(SELECT .* FROM|INSERT INTO|DELETE FROM|UPDATE \w+ SET|CREATE TABLE)\b")
RAW = (Encounter, Field, Table, Unit, Campaign, Member, EntryOf, Reader, Visit, UseCases)


def test_all_sql_is_in_the_store():
    rooms = {
        path.relative_to(SERVICE).parts[0] for path in SERVICE.rglob("*.py") if SQL.search(path.read_text())
    }
    assert rooms == {"store"}


def test_one_file_subclasses_the_librarys_recorders_and_pools():
    classes = (
        (path, node) for path in SERVICE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))
    )
    assert {
        path.name
        for path, node in classes
        if isinstance(node, ast.ClassDef)
        and any(ast.unparse(base).endswith(("Recorder", "Pool")) for base in node.bases)
    } == {"recorders.py"}


@pytest.mark.both_stores
def test_our_rows_are_committed_with_the_entries_or_not_at_all(new_db):
    store = Store(new_db())

    def save(seq, *names):
        rows = [("INSERT INTO meta VALUES (?, 'x')", [name]) for name in names]
        with store.db.translating():
            store.logs.events.put([Event("log", seq, "topic", None, b"line")], rows=rows)

    save(1, "first")
    for seq, names in ((1, ["with a taken place"]), (2, ["with a taken row", "first"])):
        with pytest.raises(Conflict):
            save(seq, *names)
        assert (store.logs.size("log"), store.meta.get(names[0])) == (1, None)
    assert store.meta.get("first") == "x"

    store.db.follow("reader", 1, [("INSERT INTO meta VALUES ('followed', 'x')", ())])
    with pytest.raises(Conflict):
        store.db.follow("reader", 1, [("INSERT INTO meta VALUES ('followed again', 'x')", ())])
    assert (store.db.followed("reader"), store.meta.get("followed"), store.meta.get("followed again")) == (
        1,
        "x",
        None,
    )
    store.close()


def parts(value):
    yield value
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.astuple(value)
    for part in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    ):
        yield from parts(part)


def test_no_template_is_given_raw_state(tmp_path, monkeypatch):
    given, render = {}, templates.template_class.render

    def watched(template, **context):
        given[template.name] = context
        return render(template, **context)

    monkeypatch.setattr(templates.template_class, "render", watched)
    server = Server(str(tmp_path / "battlelog.db"))
    gm = new_campaign(server)
    gm.change_roster({"type": "enrol", "squad": {"id": "spears"}})
    log = gm.battle(lord("hana"), elite("oni"))
    gm.declare(log, attack("hana", "oni"), dice=[8, 7])
    gm.declare(log, rollback(1))
    browser = Browser(server, gm)
    for path in {route.path for route in router.routes if not route.path.endswith(("stream", "export"))}:
        id = log if path.startswith("/encounters") else gm.campaign
        browser.http.get(re.sub(r"{\w+}", "spears", path.replace("{id}", id).replace("{roll}", "2.1")))
    server.stop()

    assert len(given) >= 17
    assert {
        (name, type(part))
        for name, context in given.items()
        for part in parts(context)
        if isinstance(part, RAW)
    } == set()
