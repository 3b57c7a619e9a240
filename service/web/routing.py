"""How a page is served. A form is posted to the page that shows it, so a refusal can show it again."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Callable
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.formparsers import MultiPartException, MultiPartParser

from domain.errors import Malformed, Rejected, TooLarge
from domain.messages import message
from service.app.documents.documents import MAX_BYTES
from service.http.bodies import body_of
from service.http.problems import status_of
from service.web.forms.form import Form
from service.web.visit import Visit

Work = Callable[[Visit], Response]
MAX_FIELDS = 20_000
MAX_ROWS, MAX_ITEMS = 500, 5_000  # in one list of a form, and in all its lists
TOO_MANY_ROWS = message(
    "A form may hold at most %(most)s rows in a list, and %(most_too)s in all.",
    most=MAX_ROWS,
    most_too=format(MAX_ITEMS, ","),
)
SMALL_FORM = 16 * 1024  # enough for a seat's own settings
PIECE = 16 * 1024
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}
router = APIRouter(include_in_schema=False)


def page(path: str, act: Work | None = None, upload: int = 0) -> Callable[[Work], Work]:
    """Serves the decorated function at `path`. `act` carries out its forms; the GM's may hold a file."""

    def register(show: Work) -> Work:
        async def serve(request: Request) -> Response:
            if act and request.method == "POST":
                limit = await run_in_threadpool(_allowance, Visit(request), path, upload)
                form = await _form(request, limit, upload)
                response = await run_in_threadpool(_submit, request, form, show, act)
            else:
                response = await run_in_threadpool(show, Visit(request))
            response.headers.update(HEADERS)
            return response

        router.add_api_route(path, serve, methods=["GET", "POST"] if act else ["GET"], name=show.__name__)
        return show

    return register


def _allowance(visit: Visit, path: str, upload: int) -> int:
    """How large a form this browser may send there. Whoever may send none is refused before it is read."""
    if path.startswith("/encounters/{id}"):
        visit.reader.must_write()
        return MAX_BYTES
    if upload:
        visit.caller.must_be_gm("send a file")
    # A form without a seat founds a campaign, or is a second click that comes with the token just replaced.
    is_gm = any(each.campaign == visit.id and each.seat.is_gm for each in visit.callers)
    return MAX_BYTES if is_gm else SMALL_FORM


def _submit(request: Request, form: Form, show: Work, act: Work) -> Response:
    visit = Visit(request, form)
    visit.check_origin()
    rearranged = form.rearrange()
    if _items_in(form.data) > MAX_ITEMS:
        raise TooLarge(TOO_MANY_ROWS)
    if rearranged:
        return show(visit)
    try:
        return act(visit)
    except Rejected as error:
        form.refuse(error)
        response = show(Visit(request, form))  # afresh, since play may have moved on
        response.status_code = status_of(error)
        return response


def _items_in(node: object) -> int:
    """A page draws controls for each row that it is sent, so a few bytes could ask for a very large one."""
    if isinstance(node, list):
        return len(node) + sum(map(_items_in, node)) if len(node) <= MAX_ROWS else MAX_ITEMS + 1
    return sum(map(_items_in, node.values())) if isinstance(node, dict) else 0


def typed_form(body: bytes) -> Form:
    pairs = parse_qsl(body.decode(), keep_blank_values=True, max_num_fields=MAX_FIELDS)
    if max(Counter(name for name, _ in pairs).values(), default=0) > MAX_ROWS:
        raise TooLarge(TOO_MANY_ROWS)
    return Form.posted(pairs)


async def _form(request: Request, limit: int, upload: int) -> Form:
    has_file = upload and request.headers.get("content-type", "").startswith("multipart/")
    request.state.sent = b""  # what a failure's page hands back
    body = await body_of(request, limit + upload if has_file else limit)
    request.state.sent = b"" if has_file else body

    async def whole() -> AsyncGenerator[bytes, None]:
        for start in range(0, len(body), PIECE):
            yield body[start : start + PIECE]
            await asyncio.sleep(0)  # the parser runs in the event loop

    try:
        if not has_file:
            return await run_in_threadpool(typed_form, body)
        parts = await MultiPartParser(request.headers, whole(), max_files=1, max_fields=20).parse()
    except (ValueError, MultiPartException):
        raise Malformed("", "The form could not be read.") from None
    try:
        form = Form.posted((name, part) for name, part in parts.multi_items() if isinstance(part, str))
        for name, part in parts.items():
            if not isinstance(part, str) and part.filename:
                form.files[name] = part.filename, await part.read()
        return form
    finally:
        await parts.close()
