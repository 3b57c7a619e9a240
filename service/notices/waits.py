"""Which of an encounter's waits are news to a recipient, when to remind it of them, and in what words."""

from datetime import datetime, timedelta

from babel.dates import format_date
from msgspec.structs import replace

from domain.log.format.entry import stamp
from domain.log.state.encounter import Encounter
from projections.language.i18n import _, language, named
from projections.language.vocabulary import either
from projections.waits.waiting import Waiting
from service.store.notices.outbox import Told

REMIND_WITH = 1 / 4  # of the clock's time left
OVERDUE = timedelta(minutes=1)


class Waits:
    def __init__(self, waits: list[Waiting], head: Encounter, told: Told, now: datetime) -> None:
        self._head, self._told = head, told
        lead, at = timedelta(seconds=head.table.clock.seconds * REMIND_WITH), stamp(now)
        # A deadline in the past is about to give its default, or to start afresh after an outage.
        overdue = [wait for wait in waits if wait.deadline and wait.deadline <= at]
        self.all = [replace(wait, deadline=None) if wait in overdue else wait for wait in waits]
        reminders = {
            key_of(wait): stamp(datetime.fromisoformat(wait.deadline) - lead)
            for wait in self.all
            if wait.deadline
        }
        self._pressing = tuple(key for key, time in reminders.items() if time <= at)
        self.fresh = [wait for wait in self.all if self._is_fresh(wait)]
        self.to_remind = [
            wait
            for wait in self.all
            if key_of(wait) in self._pressing and key_of(wait) not in told.reminded and wait not in self.fresh
        ]
        looks = [time for time in reminders.values() if time > at] + [stamp(now + OVERDUE) for _ in overdue]
        self.look_again = min(looks, default=None)

    @property
    def told(self) -> Told:
        """Once all of this has been told."""
        return Told(self._head.seq, {key_of(wait): wait.since for wait in self.all}, self._pressing)

    def _is_fresh(self, wait: Waiting) -> bool:
        since = self._told.waits.get(key_of(wait))
        # A turn keeps its key while a prompt interrupts it, and is news again when it comes back.
        came_back = wait.holds and since != wait.since and self._head.changed > self._told.seq
        return since is None or came_back


def key_of(wait: Waiting) -> str:
    """With the seat, since a wait that is handed to another is news to the table."""
    return f"{wait.seat} {wait.key}"


def wait_text(wait: Waiting, awaited: list[str], is_own: bool, revoked: str | None, reminds: bool) -> str:
    """`awaited` are the seats' names, and `revoked` that of the seat whose wait they have taken over."""
    who = (
        _("you")
        if is_own
        else either(named(each, "title") for each in awaited)
        if awaited
        else _("a revoked seat")
    )
    if revoked and awaited:
        who = _("%(who)s, since %(seat)s's seat is revoked", who=who, seat=named(revoked, "title"))
    if reminds:
        text = _("Reminder: still waiting on %(who)s. %(wait)s", who=who, wait=wait.text)
    else:
        text = _("Waiting on %(who)s. %(wait)s", who=who, wait=wait.text)
    if not wait.deadline:
        return text
    at, code = datetime.fromisoformat(wait.deadline), language().code
    day, clock = f"{at:%Y-%m-%d}" if code == "en" else format_date(at, "long", code), f"{at:%H:%M}"
    return _("%(wait)s The deadline is %(day)s %(time)s UTC.", wait=text, day=day, time=clock)
