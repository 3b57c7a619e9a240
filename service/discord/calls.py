"""One interaction: who sent it, and in which encounter's thread."""

from contextlib import suppress
from functools import cached_property

from domain.errors import Forbidden, NotFound, Refused, Rejected
from service.app.caller import Caller
from service.app.idempotency import Key
from service.app.queries.reader import Reader
from service.app.use_cases import UseCases
from service.discord.interactions import COMPONENT, Interaction
from service.languages import accepted, speak
from service.notices.components import Control, mark
from service.store.records.discord import Thread


class Call:
    """Its properties touch the store, so they are for work in the thread pool."""

    def __init__(self, app: UseCases, interaction: Interaction) -> None:
        self.app, self.interaction = app, interaction
        self.key = Key(f"discord-{interaction.id}")  # a repeated delivery has the same id
        self.verb = interaction.data.custom_id.partition(":")[0]
        self.has_written = False
        self.stand_for(interaction.data.name or "do", {})  # a post from /turn can be sent again as one of /do

    def stand_for(self, command: str, earlier: dict[str, str]) -> None:
        """`earlier` is what was typed at a former try. All that is typed now takes its place."""
        self.command = command
        self.typed = {
            name: text for name, text in (earlier | self.interaction.typed()).items() if text.strip()
        }

    def speak(self) -> None:
        """From here on in the seat's language, or else in that of the sender's Discord."""
        speak(accepted(self.interaction.locale))
        with suppress(Rejected):  # what was asked for meets the same trouble, and says so
            self.speak_as(self.callers)

    def speak_as(self, callers: list[Caller]) -> None:
        """Of several seats the one at this thread's table counts, or else the newest that has chosen."""
        here = [each for each in callers if self.bound and each.campaign == self.bound.campaign]
        speak(next((each.language for each in reversed(here or callers) if each.language), None))

    @cached_property
    def bound(self) -> Thread | None:
        return self.app.discord.thread(self.interaction.place)

    @property
    def thread(self) -> Thread:
        if not self.bound:
            raise NotFound("No encounter is played here. The GM can choose one with /bind.")
        return self.bound

    @cached_property
    def callers(self) -> list[Caller]:
        return self.app.discord.callers(self.interaction.account)

    @cached_property
    def caller(self) -> Caller:
        campaign = self.thread.campaign
        for caller in self.callers:
            if caller.campaign == campaign:
                return caller
        raise Forbidden(
            "This account has no seat at this table. Get a code on your seat's page, under My seat, and use /link."
        )

    @cached_property
    def reader(self) -> Reader:
        return self.read_again()

    def read_again(self) -> Reader:
        return self.app.read(self.caller, self.thread.log)

    @cached_property
    def control(self) -> Control:
        """The button, menu or modal that was used."""
        control = Control.of(self.interaction.data.custom_id)
        if control.log != mark(self.thread.log):
            raise Refused("stale", "That button is from an encounter that is no longer played here.")
        return control

    @property
    def chosen(self) -> str:
        """In a menu."""
        return next(iter(self.interaction.data.values), "")

    @property
    def page(self) -> int:
        """Of a long reply: a command asks for the first, and its button for another."""
        return int(self.control.marks[-1]) if self.interaction.type == COMPONENT else 0

    def new_control(self, verb: str, seq: int = 0, *marks: str) -> Control:
        return Control(verb, mark(self.thread.log), seq, marks)
