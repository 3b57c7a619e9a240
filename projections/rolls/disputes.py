"""A roll's disputes, with outcomes that are true now."""

from msgspec.structs import replace

from domain.actions import Resolution
from domain.aggregates.rolls import position
from domain.aggregates.table import DisputeClosed, Disputed
from domain.log.format.entry import Entry, can_be_voided
from domain.log.state.past import Past, entry_at, is_played_again, roll_tag
from domain.log.table.disputes import WHISPERED, true_outcomes
from domain.messages import N_
from domain.words import Seat
from projections.describe.wording import RESOLUTIONS
from projections.language.i18n import _
from projections.language.names import Names
from projections.sight import Sight
from projections.view import View

OVERTAKEN = {
    "upheld": N_("Closed, and the roll is void now"),
    "corrected": N_("Closed, but no ruling stands for it"),
    "rolled-back": N_("Closed, but the roll counts again"),
}


class DisputeView(View):
    entry: int
    seat: Seat
    reason: str
    resolution: str | None = None  # `overtaken` if the one that the GM gave is not true now
    answer: str | None = None
    byline: str = ""
    resolution_text: str | None = None


class Disputes(View):
    roll: str
    disputes: list[DisputeView]
    resolutions: list[Resolution]  # those that the GM could give now
    can_be_voided: bool


def disputes_of(roll: str, past: Past, sight: Sight, name: Names) -> Disputes:
    found, outcomes = list[DisputeView](), true_outcomes(past, roll)
    for entry in past.pick(past.tagged(roll_tag(roll))):
        for fact in entry.body.facts:
            if isinstance(fact, Disputed) and fact.dispute.roll == roll:
                seat = fact.dispute.seat
                reason = _said(fact.dispute.reason, entry, sight)
                view = DisputeView(entry.seq, seat, reason, byline=name.seat(seat))
                if fact.again:
                    earlier = [each for each in found if each.seat.id == seat.id][-1]
                    found.remove(earlier)
                    view = replace(view, entry=earlier.entry, reason=earlier.reason)
                found.append(view)
            elif isinstance(fact, DisputeClosed) and fact.roll == roll:
                resolution, text = _outcome(fact, outcomes, past)
                answer = _said(fact.reason, entry, sight)
                closed = {"resolution": resolution, "answer": answer, "resolution_text": text}
                found = [each if each.resolution else replace(each, **closed) for each in found]
    return Disputes(
        roll, found, outcomes, "upheld" in outcomes and can_be_voided(entry_at(past, position(roll)[0]))
    )


def _said(reason: str, entry: Entry, sight: Sight) -> str:
    aside = sight.aside(entry)
    return aside.say if reason == WHISPERED and aside and aside.to is not None and aside.say else reason


def _outcome(closing: DisputeClosed, outcomes: list[Resolution], past: Past) -> tuple[str, str]:
    given = closing.resolution
    if given not in outcomes:
        return "overtaken", _(OVERTAKEN[given])
    if given == "rolled-back" and is_played_again(past, position(closing.roll)[0]):
        return given, _("Rolled back, and played again with the same dice")
    return given, _(RESOLUTIONS[given])
