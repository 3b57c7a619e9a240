from datetime import UTC, datetime

import pytest

from service.notices import discord
from tests.support.mocks import MailServer, WebhookHost
from tests.support.serving import Server, deliver_notices, new_campaign, succeeded
from tests.support.table import elite, lord


class Game:
    """A campaign with two players. Nothing is sent but by `deliver`, so that a test can say "and no more"."""

    def __init__(self, server, host):
        self.server, self.host, self.clock = server, host, server.clock
        self.gm = new_campaign(server)
        self.one, self.two = self.gm.seat("One"), self.gm.seat("Two")

    def battle(self, *more, **setup):
        """Hana (One's) has the first breath, then Ren (Two's), then the GM's Oni."""
        hana, ren = lord("hana", finesse=3, seat=self.one.id), lord("ren", finesse=2, seat=self.two.id)
        return self.gm.battle(hana, ren, elite("oni", energy=5), *more, **{"name": "The ford", **setup})

    def path(self, seat):
        return f"/campaigns/{self.gm.campaign}{f'/seats/{seat.id}' if seat else ''}/notices"

    def set(self, seat, **addresses):
        """Without a seat, the table's."""
        return succeeded((seat or self.gm).send("PUT", self.path(seat), addresses))

    def settings(self, seat):
        return (seat or self.gm).get(self.path(seat))

    def discord(self, seat, **more):
        hook = self.host.discord()
        self.set(seat, webhook=hook.url, **more)
        return hook

    def deliver(self, *cores, **later):
        """Moves the clock on, and has a courier on each core send all that is due."""
        self.clock.advance(**later)
        deliver_notices(*cores or [self.server.core])


@pytest.fixture(scope="session")
def host():
    host = WebhookHost()
    yield host
    host.stop()


@pytest.fixture(scope="session")
def mail():
    mail = MailServer()
    yield mail
    mail.stop()


@pytest.fixture(scope="session")
def notifying(new_db, host, mail):
    server = Server(new_db(), webhook_hosts=host.host, smtp_url=mail.url, mail_from="battlelog@example.org")
    yield server
    server.stop()


@pytest.fixture
def game(notifying, host, mail, monkeypatch):
    monkeypatch.setattr(discord, "HOSTS", ["127.0.0.1"])  # the stand-in is treated as Discord itself
    notifying.clock.now = datetime.now(UTC)  # a receiver checks a signature's time against its own clock
    mail.letters, mail.recipients, mail.refused, mail.refusal = [], [], [], None
    yield Game(notifying, host)
    for rows in ("channels", "outbox", "meta WHERE name <> 'schema'"):
        notifying.core.store.db.execute(f"DELETE FROM {rows}")


@pytest.fixture
def own_game(new_db, host):
    """Makes a game on a server of its own, for a test that runs the chores or damages the store."""
    servers = []

    def make(**options):
        servers.append(Server(new_db(), webhook_hosts=host.host, **options))
        return Game(servers[-1], host)

    yield make
    for server in servers:
        server.stop()
