"""A token's requests take turns, so that however many it sends, it has the share of one seat.

A token has three queues: reads, writes, and whole logs going out or in. So a read never waits for a write, nor
either of them for a long download.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import ExitStack
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from domain.errors import Rejected
from domain.messages import message
from service.errors import StoreAway, TooFast
from service.http.problems import HeadTooLarge

MAX_QUEUED = 100
MAX_TOKENS = 200  # each is looked up, and no browser keeps so many cookies for a site
PATIENCE = 20  # seconds


class Queue:
    def __init__(self) -> None:
        self.lock, self.length = asyncio.Lock(), 0

    async def join(self, until: ExitStack) -> None:
        if self.length >= MAX_QUEUED:
            raise TooFast(
                message("A seat may have at most %(most)s requests under way at once.", most=MAX_QUEUED), 1
            )
        self.length += 1
        until.callback(self._leave)
        await self.lock.acquire()
        until.callback(self.lock.release)

    def _leave(self) -> None:
        self.length -= 1


class QueuePerToken:
    def __init__(
        self,
        app: ASGIApp,
        tokens_in: Callable[[Request], Collection[str]],
        on_failure: Callable[[Request, Exception], Awaitable[ASGIApp]],
    ) -> None:
        self._app, self._tokens_in, self._on_failure = app, tokens_in, on_failure
        self._queues: WeakValueDictionary[tuple[str, str], Queue] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].startswith("/static/"):
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        kind = _kind_of(request)
        with ExitStack() as turn:

            async def answering(message: Message) -> None:
                if kind != "file":  # the work is done, and a stream lasts for hours
                    turn.close()
                await send(message)

            try:
                await self._wait(self._tokens_in(request), kind, turn)
            except Rejected as error:
                turn.close()
                answer = await self._on_failure(request, error)
                return await answer(scope, receive, send)
            return await self._app(scope, receive, answering)

    async def _wait(self, tokens: Collection[str], kind: str, turn: ExitStack) -> None:
        if len(tokens) > MAX_TOKENS:
            raise HeadTooLarge("A request may carry at most %(most)s seats' cookies.", most=MAX_TOKENS)
        try:
            async with asyncio.timeout(PATIENCE):
                for token in sorted(set(tokens)):  # in one order, or two requests could block each other
                    await self._queues.setdefault((token, kind), Queue()).join(turn)
        except TimeoutError:
            raise StoreAway(
                message("This seat's earlier requests are still at work. Try again shortly.")
            ) from None


def _kind_of(request: Request) -> str:
    is_upload = request.headers.get("content-type", "").startswith("multipart/")
    if is_upload or request.scope["path"].endswith(("/export", "/imports")):
        return "file"
    return "read" if request.method == "GET" else "write"
