"""What a seat is told although nothing may wait on it: a lapsed step, a paused plan, a deadline gone by."""

from collections.abc import Iterator

from domain.aggregates.fight import Lapsed
from domain.aggregates.table import GM, PlanPaused, TimedOut
from domain.log.format.entry import Entry
from domain.messages import N_
from domain.words import Seat
from projections.describe.wording import declared_text, label
from projections.history.story import ALARMS
from projections.language.i18n import _, ngettext
from service.app.queries.queries import Reader

MOST_ENTRIES = 2000  # more than plans and defaults can add to one declaration
MOST_ALERTS = 20
PLAN_LAPSED = N_("a step of %(unit)s's plan lapsed (%(step)s). %(reason)s")
BREATH_LAPSED = N_("a step of %(unit)s's breath lapsed (%(step)s). %(reason)s")
PAUSED = N_("%(unit)s's plan is paused, because %(reason)s.")
TIMED_OUT = N_("your deadline passed, and %(unit)s took the default.")
NOW_AWAY = N_(
    "your deadline passed, and %(unit)s took the default. You are not waited for again until you post."
)


def alerts_for(seat: Seat, reader: Reader, after: int) -> dict[str, str]:
    """By a key that stays the same. What a rollback has voided since is no longer news."""
    head, timeline = reader.head, reader.past.timeline()
    found = [
        (f"alert {entry.seq}.{n}", _("Entry %(entry)s: %(alert)s", entry=entry.seq, alert=text))
        for entry in reader.past.entries(max(after, head.seq - MOST_ENTRIES) + 1, head.seq)
        if not timeline.voided_by(entry.seq)
        for n, text in _alerts_in(entry, seat, reader)
    ]
    earlier = len(found) - MOST_ALERTS
    gap = ngettext("%(num)s earlier warning is left out.", "%(num)s earlier warnings are left out.", earlier)
    return ({"alerts left out": gap} if earlier > 0 else {}) | dict(found[-MOST_ALERTS:])


def _alerts_in(entry: Entry, seat: Seat, reader: Reader) -> Iterator[tuple[int, str]]:
    table, name, author = reader.head.table, reader.name, entry.body.seat
    own = {seat.id, GM} if seat.is_gm else {seat.id}
    if author and author.id == seat.id:
        return  # it had the entry as its answer
    for n, fact in enumerate(entry.body.facts):
        match fact:
            case Lapsed() if (unit := getattr(fact.action, "unit", None)) and table.seat_of(unit) in own:
                # Outside a plan's own entry, it is a step that waited behind somebody's prompt.
                lapsed = PLAN_LAPSED if entry.body.kind == "plan-step" else BREATH_LAPSED
                step, reason = declared_text(fact.action, name), label(fact.reason)
                yield n, _(lapsed, unit=name(unit), step=step, reason=reason)
            case PlanPaused() if table.seat_of(fact.unit) in own:
                if any(plan.seq == fact.plan and plan.paused for plan in table.plans):
                    yield n, _(PAUSED, unit=name(fact.unit), reason=_(ALARMS[fact.why]))
            case TimedOut(was_away=False) if fact.seat in own:
                yield n, _(NOW_AWAY if fact.seat in table.away else TIMED_OUT, unit=name(fact.unit))
