"""One budget for all that a request sets off."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.workers.pacing import paced


class OneBudgetEach:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        with paced() as turn:

            async def answering(message: Message) -> None:
                turn.stand_back()  # a stream lasts for hours
                await send(message)

            return await self._app(scope, receive, answering)
