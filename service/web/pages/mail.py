"""The page that every mail links to. It needs no seat: the link shows that its reader gets that mail."""

from fastapi import Request, Response

from service.app.seats.mailboxes import Consent
from service.web.routing import HEADERS, page, router
from service.web.visit import Visit


@page("/mail/{token}")
def mailbox(visit: Visit) -> Response:
    """Changes nothing, since mail programs and scanners open links unasked."""
    token = visit.params["token"]
    return visit.page("mail", token=token, consent=visit.app.channels.mailboxes.consent(token))


@router.post("/mail/{token}")
def stop_mail(request: Request, token: str) -> Response:
    """Also RFC 8058's one click, which comes without cookies and must not be redirected."""
    return _choose(request, token, "stopped")


@router.post("/mail/{token}/confirm")
def confirm_mail(request: Request, token: str) -> Response:
    return _choose(request, token, "confirmed")


def _choose(request: Request, token: str, consent: Consent) -> Response:
    visit = Visit(request)
    visit.app.channels.mailboxes.choose(token, consent)
    response = mailbox(visit)
    response.headers.update(HEADERS)
    return response
