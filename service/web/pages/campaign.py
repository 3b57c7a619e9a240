"""A campaign's own page, and its seats."""

from typing import Any

from fastapi import Response

from domain.errors import Malformed
from domain.reading import read
from service.api.campaigns import NewSeat
from service.web.once import once
from service.web.routing import page
from service.web.visit import Visit


def campaign_page(visit: Visit, template: str, **context: Any) -> Response:
    desk = visit.desk
    return visit.page(template, desk=desk, seat=desk.holder.seat, roster=desk.roster(), **context)


@page("/campaigns/{id}")
def campaign(visit: Visit) -> Response:
    return campaign_page(visit, "campaign")


@once
def manage_seats(visit: Visit) -> Response:
    desk, form, here = visit.desk, visit.posted, f"/campaigns/{visit.id}/seats"
    desk.holder.must_be_gm("manage the seats")
    if id := form.text("revoke"):
        desk.revoke_seat(id)
        return visit.go(here, "The seat is revoked: its link no longer works.")
    if id := form.text("reissue"):
        issued = desk.reissue_seat(id)
    else:
        wanted = read(form.stated("name", "role"), NewSeat)
        issued = desk.add_seat(_unused(visit, wanted.name), wanted.role)
    name = visit.core.seats.find(desk.id, issued.id).name
    response = visit.go(
        here, f"Send this link to {name}, in private. It is shown only this once.", visit.link(issued.token)
    )
    return visit.seat(response, desk.id, issued.token) if issued.id == desk.holder.seat.id else response


@page("/campaigns/{id}/seats", manage_seats)
def seats(visit: Visit) -> Response:
    visit.desk.holder.must_be_gm("manage the seats")
    return campaign_page(visit, "seats")


def _unused(visit: Visit, name: str) -> str:
    """The pages know a seat by its name alone."""
    if any(seat.name == name for seat in visit.desk.seats()):
        raise Malformed(
            "name", "is taken by another seat. Give that seat a new link, or choose another name."
        )
    return name
