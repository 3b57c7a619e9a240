"""Each request is answered in the language that it accepts, until its seat turns out to have chosen one."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from projections.language.i18n import reading_in
from service.languages import accepted, spoken


class InTheReadersLanguage:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        header = Headers(scope=scope).get("accept-language", "") if scope["type"] == "http" else ""
        with reading_in(spoken(accepted(header))):
            await self._app(scope, receive, send)
