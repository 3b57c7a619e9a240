"""What every request passes through: its language, HEAD as GET, and its budget."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from projections.language.i18n import reading_in
from service.languages import accepted, spoken
from service.workers.pacing import paced


class Middleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app


class InTheReadersLanguage(Middleware):
    """The one that the request accepts, until its seat turns out to have chosen one."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        header = Headers(scope=scope).get("accept-language", "") if scope["type"] == "http" else ""
        with reading_in(spoken(accepted(header))):
            await self._app(scope, receive, send)


class HeadAsGet(Middleware):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "HEAD":
            return await self._app(scope, receive, send)

        async def without_the_body(message: Message) -> None:
            if message["type"] == "http.response.start":
                await send(message)
                await send({"type": "http.response.body"})  # a stream takes this for its reader's leaving

        as_get = {**scope, "method": "GET"}
        try:
            await self._app(as_get, receive, without_the_body)
        finally:
            scope["route"] = as_get.get("route")  # for the request's log line


class OneBudgetEach(Middleware):
    """One budget for all that a request sets off."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        with paced() as turn:

            async def answering(message: Message) -> None:
                turn.stand_back()  # a stream lasts for hours
                await send(message)

            return await self._app(scope, receive, answering)
