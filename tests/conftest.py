import gc
import os
import random
import secrets
from functools import cache

import pytest

from tests.support import postgres
from tests.support.serving import Server, new_campaign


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


@pytest.fixture(scope="session")
def cluster():
    need(postgres.binaries(), "PostgreSQL (initdb)")
    cluster = postgres.Cluster()
    yield cluster
    cluster.remove()


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_db(request, tmp_path_factory):
    """Makes the address of an empty store. Whatever uses it runs once on each kind."""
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
    entropy = cache(random.Random)  # one for each size, so that a page's keys do not move the dice
    monkeypatch.setattr(secrets, "token_bytes", lambda size: entropy(size).randbytes(size))


def pytest_collection_finish():
    gc.freeze()  # what was collected lives to the end, and would slow every collection of garbage
