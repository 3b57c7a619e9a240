import pytest

from service.discord import endpoint
from tests.service.discord.game import Game, serve
from tests.support.discord import Discord


@pytest.fixture(scope="session")
def stand_in(new_db):
    discord = Discord()
    discord.server = serve(discord, new_db())
    yield discord
    discord.server.stop()
    discord.stop()


@pytest.fixture
def game(stand_in):
    yield Game(stand_in, stand_in.server)
    for table in ("outbox", "channels"):
        stand_in.server.core.store.db.execute(f"DELETE FROM {table}")
    assert not stand_in.invalid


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
