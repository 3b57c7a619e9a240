"""Paying out of the campaign's gold."""

from domain.campaign.ledger import Ledger
from domain.campaign.roster import (
    Company,
    TreasuryChanged,
    called,
)
from domain.errors import Refused
from domain.messages import Words, message


def pay_for(ledger: Ledger, company: Company, gold: int, what: tuple[str, str]) -> None:
    """`what` is worded for the log, and for the start of a refusal."""
    if company.sheet.side == "ally":  # the treasury is the players'
        pay(ledger, gold, *(message(each, name=called(company)) for each in what))


def pay(ledger: Ledger, gold: int, cause: Words, what: Words) -> None:
    """Only from what is at home. The rest is in open battles' purses, and theirs to spend."""
    at_home = max(0, ledger.campaign.gold_at_home - ledger.in_old_purses)
    if gold > at_home:
        away = ledger.campaign.gold - at_home
        raise Refused(
            "not-enough-gold",
            message(
                "%(what)s costs %(gold)s gold, and %(gold_left)s is at home."
                " The other %(away)s is with an open battle, until that is sealed.",
                what=what,
                gold=gold,
                gold_left=at_home,
                away=away,
            )
            if away
            else message(
                "%(what)s costs %(gold)s gold, and the campaign has %(gold_left)s.",
                what=what,
                gold=gold,
                gold_left=at_home,
            ),
        )
    ledger.record(TreasuryChanged(-gold, ledger.campaign.gold - gold, cause))
