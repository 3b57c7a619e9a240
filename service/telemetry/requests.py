"""A log line and a count for each request, and an answer for one that fails unexpectedly."""

import logging
from collections.abc import Awaitable, Callable
from functools import cache
from time import perf_counter

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.telemetry.metrics import LATENCY, REQUESTS

API = "/api/v1"
METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))
POLLED = ("/healthz", "/metrics")  # logged only when they fail
log = logging.getLogger("battlelog.requests")


class RequestLogging:
    def __init__(self, app: ASGIApp, on_failure: Callable[[Request, Exception], Awaitable[ASGIApp]]) -> None:
        self._app, self._on_failure = app, on_failure

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, seconds, status = perf_counter(), 0.0, 0

        async def watching(message: Message) -> None:
            nonlocal seconds, status
            if not status:  # timed to the first message, since a stream lasts for hours
                seconds, status = perf_counter() - began, message["status"]
            await send(message)

        try:
            await self._app(scope, receive, watching)
        except Exception as error:
            if status:
                raise  # only a broken connection can still tell the client that the answer is not whole
            log.exception("A request to %s failed.", _route(scope))
            answer = await self._on_failure(Request(scope, receive), error)
            await answer(scope, receive, watching)
        finally:
            if status:
                _note(
                    scope["method"] if scope["method"] in METHODS else "other", _route(scope), status, seconds
                )


def _route(scope: Scope) -> str:
    """The template, never the path, which can hold a seat's link."""
    template: str | None = getattr(scope.get("route"), "path", None)
    if template is None:
        return "/static" if scope["path"].startswith("/static/") else "other"
    # A route does not know the prefix that its router was included under.
    return API + template if scope["path"].startswith(API) and not template.startswith(API) else template


def _note(method: str, route: str, status: int, seconds: float) -> None:
    count, observe = _series(method, route, status)
    count()
    observe(seconds)
    if log.isEnabledFor(logging.INFO) and (status != 200 or route not in POLLED):
        # Not by `log.info`, which would walk the stack to find this line.
        record = logging.LogRecord(log.name, logging.INFO, "", 0, "request", None, None)
        record.request = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
        log.handle(record)


@cache
def _series(method: str, route: str, status: int) -> tuple[Callable[[], None], Callable[[float], None]]:
    return REQUESTS.labels(method, route, status).inc, LATENCY.labels(method, route).observe
