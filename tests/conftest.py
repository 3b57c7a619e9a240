import gc
import os
import random
import secrets
from functools import cache

import pytest
from jinja2 import FileSystemBytecodeCache

from service.web.rendering import templates
from tests.support import postgres
from tests.support.serving import Server, new_campaign

LONGEST_FIRST = (
    "tests/browser/",
    "tests/service/crawl/",
    "tests/faults/",
    "tests/service/web/",
    "tests/recorded/",
    "tests/service/",
    "tests/test_",
    "",  # short files that never wait, so that both cores are busy to the end
)
IN_A_SECOND_BROWSER = ("test_guides", "test_slow_link")  # or one worker could outlast the others


def pytest_addoption(parser):
    parser.addoption(
        "--both-stores", action="store_true", help="run every test that has a store on both kinds"
    )


def pytest_generate_tests(metafunc):
    if "new_db" in metafunc.fixturenames:
        marked = metafunc.definition.get_closest_marker
        stores = ["postgresql"] if marked("on_postgresql") else ["sqlite"]
        if marked("both_stores") or metafunc.config.option.both_stores:
            stores = ["sqlite", "postgresql"]
        metafunc.parametrize("new_db", stores, indirect=True)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """A worker takes a file at a time. It takes a folder's cases together if they share a cluster or a browser."""
    for item in items:
        shares = "postgresql" in item.name or {"cluster", "chromium"} & {*item.fixturenames}
        half = "-2" * (item.path.stem in IN_A_SECOND_BROWSER)
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name + half if shares else item.path.stem))
    yield
    items.sort(key=lambda item: [item.nodeid.startswith(folder) for folder in LONGEST_FIRST].index(True))


def pytest_collection_finish():
    gc.freeze()  # what was collected lives to the end, and would slow every collection of garbage
    gc.set_threshold(50_000, 100)


def need(found, what):
    """Skips a test whose real part is missing. In CI that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


@pytest.fixture(scope="session")
def needs():
    return need


@pytest.fixture(scope="session", autouse=True)
def backups_stay_out_of_the_working_folder(tmp_path_factory):
    """That is where they go when an old PostgreSQL store is upgraded."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BATTLELOG_BACKUP_DIR", str(tmp_path_factory.mktemp("backups")))
        patch.setenv("BATTLELOG_DAILY_BACKUPS", "0")
        yield


@pytest.fixture(scope="session", autouse=True)
def workers_share_compiled_templates(tmp_path_factory, worker_id):
    if worker_id != "master":  # and so the folder above its own is this run's
        templates.bytecode_cache = FileSystemBytecodeCache(tmp_path_factory.getbasetemp().parent)


@pytest.fixture(scope="session")
def cluster():
    need(postgres.binaries(), "PostgreSQL (initdb)")
    cluster = postgres.Cluster()
    yield cluster
    cluster.remove()


@pytest.fixture(scope="session")
def new_db(request, tmp_path_factory):
    """Makes the address of an empty store. It is SQLite, unless the test has a mark that says otherwise."""
    if request.param == "postgresql":
        return request.getfixturevalue("cluster").new_database
    return lambda: str(tmp_path_factory.mktemp("store") / "battlelog.db")


@pytest.fixture(scope="session")
def server(new_db):
    """Shared: tests keep apart by each having a campaign of their own."""
    server = Server(new_db())
    yield server
    server.stop()


@pytest.fixture
def own_server(new_db):
    """For a test that restarts the server, moves its clock or damages its store."""
    server = Server(new_db())
    yield server
    server.stop()


@pytest.fixture
def gm(server):
    return new_campaign(server)


@pytest.fixture
def seeded_server_dice(monkeypatch):
    """Ids are seeded too, so a server can take only one such test."""
    entropy = cache(random.Random)  # one for each size, so that a page's keys do not move the dice
    monkeypatch.setattr(secrets, "token_bytes", lambda size: entropy(size).randbytes(size))
