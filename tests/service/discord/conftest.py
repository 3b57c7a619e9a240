import pytest

from service.discord import endpoint
from tests.service.discord.game import Game, serve
from tests.support.discord import Discord


def _serving(db):
    discord = Discord()
    discord.server = serve(discord, db)
    yield discord
    discord.server.stop()
    discord.stop()


def _playing(discord):
    yield Game(discord, discord.server)
    for table in ("outbox", "channels"):
        discord.server.core.store.db.execute(f"DELETE FROM {table}")
    assert not discord.invalid


@pytest.fixture(scope="session")
def stand_in(tmp_path_factory):
    yield from _serving(str(tmp_path_factory.mktemp("discord") / "battlelog.db"))


@pytest.fixture(scope="session")
def stand_in_on_each_store(new_db):
    yield from _serving(new_db())


@pytest.fixture
def game(stand_in):
    yield from _playing(stand_in)


@pytest.fixture
def stored_game(stand_in_on_each_store):
    """For what has SQL of its own."""
    yield from _playing(stand_in_on_each_store)


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """So that a busy machine changes no test."""
    monkeypatch.setattr(endpoint, "PATIENCE", 30)


@pytest.fixture
def discord():
    """One of the test's own, which no server has registered with."""
    discord = Discord()
    yield discord
    discord.stop()
    assert not discord.invalid
