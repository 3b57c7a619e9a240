"""/link, /unlink, /bind and /unbind."""

from typing import NamedTuple

from domain.errors import Forbidden, NotFound
from domain.spelling import folded
from projections.language.i18n import _, named
from projections.waits.overview import Card
from service.app.caller import Caller
from service.discord import words
from service.discord.calls import Call
from service.discord.replies import Reply, matching, said
from service.notices.components import Choice


class Bindable(NamedTuple):
    gm: Caller
    card: Card
    choice: Choice


def link(call: Call) -> Reply:
    seat = call.app.discord.link(call.interaction.account, call.typed.get("code", ""), call.key)
    call.speak_as(call.app.discord.callers(call.interaction.account))
    return said(_(words.LINKED, seat=named(seat, "title")))


def unlink(call: Call) -> Reply:
    callers = [call.caller] if call.bound else call.callers
    if not callers:
        raise NotFound(_(words.NO_SEAT))
    for caller in callers:
        call.app.discord.unlink(caller, call.key)
    return said(*(_(words.UNLINKED, seat=named(caller.seat.name, "title")) for caller in callers))


def bind(call: Call) -> Reply:
    """It takes a suggestion, an id, a name, or a part that only one suggestion has."""
    wanted, known = folded(call.typed.get("encounter", "")), _bindable(call)
    found = [each for each in known if wanted in (each.card.id, folded(each.card.name))]
    found = found or [each for each in known if wanted and wanted in folded(each.choice.label)]
    if len(found) != 1:
        raise NotFound(_(words.SEVERAL_ENCOUNTERS) if found else _(words.NO_SUCH_ENCOUNTER))
    gm, card = found[0].gm, found[0].card
    call.app.discord.bind(gm, card.id, call.interaction.place, call.key)
    return said(_(words.BOUND, name=card.name))


def unbind(call: Call) -> Reply:
    call.app.discord.unbind(call.caller, call.thread, call.key)
    return said(_(words.UNBOUND))


def encounters(call: Call, typed: str) -> list[Choice]:
    return matching(typed, (each.choice for each in _bindable(call)))


def _bindable(call: Call) -> list[Bindable]:
    if not (gms := [each for each in call.callers if each.seat.is_gm]):
        raise Forbidden(_(words.NOT_A_GM))
    return [
        Bindable(gm, card, Choice(card.id, label))
        for gm in gms
        for campaign in [call.app.roster.name(gm)]
        for card in call.app.overview.cards(gm.campaign)
        for label in [
            _(
                words.ENCOUNTER,
                name=card.name,
                campaign=named(campaign, "title"),
                date=card.at[:10],
            )
        ]
    ]
