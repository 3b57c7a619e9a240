"""A GM and two players in one thread of the stand-in."""

import asyncio

from service.discord.registering import register
from tests.support.discord import Person
from tests.support.serving import Server, deliver_notices, new_campaign
from tests.support.table import elite, lord


def serve(discord, db, **options):
    server = Server(db, **discord.settings, **options)
    discord.now = server.clock
    assert not [each for each in asyncio.run(register(server.settings)) if each.is_wrong]
    return server


def code_for(seat):
    return seat.post(f"/campaigns/{seat.campaign}/discord/code")["code"]


class Game:
    """Each person has their `seat`, for a look through the API. Nothing reaches the thread but by `news`."""

    def __init__(self, discord, server, seat=None):
        self.discord, self.server, self.channel, self._read = discord, server, discord.new_id(), 0
        seat = seat or new_campaign(server)
        self.gm, self.one, self.two = map(self.linked, (seat, seat.seat("One"), seat.seat("Two")))

    def stranger(self):
        return Person(self.discord, self.channel)

    def linked(self, seat):
        person = self.stranger()
        person.seat = seat
        assert "now plays as" in person("link", code=code_for(seat)).text
        return person

    def battle(self, *more, hana=None, **setup):
        """Hana (One's) has the first breath, then Ren (Two's), then the GM's Oni, who stands among them."""
        return self.bind(
            lord("hana", finesse=3, seat=self.one.seat.id, **hana or {}),
            lord("ren", finesse=2, seat=self.two.seat.id),
            elite("oni", energy=5, wounds=3, zone="ally-front", policy={"defend": "never"}),
            *more,
            **{"name": "The ford", **setup},
        )

    def bind(self, *sheets, **setup):
        self.log = self.gm.seat.battle(*sheets, **setup)
        assert "is now played here" in self.gm("bind", encounter=self.log).text
        return self.log

    @property
    def state(self):
        return self.gm.seat.state(self.log)

    @property
    def thread(self):
        return self.discord.channels[self.channel]

    def news(self, **later):
        """Moves the clock on, sends all that is due, and answers with the thread's new messages."""
        self.server.clock.advance(**later)
        deliver_notices(self.server.core)
        new, self._read = self.thread[self._read :], len(self.thread)
        return new


def text_of(messages):
    return "\n".join(each.text for each in messages)
