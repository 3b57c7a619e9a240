"""The address at which a request reached this server, if a trusted proxy says so."""

import os
import re
from typing import Any

from starlette.datastructures import Headers
from starlette.requests import Request
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from service.settings import Settings

FORWARDED = "battlelog.forwarded"  # in the request's scope
SITE = re.compile(r"https?://([a-z0-9._-]{1,253}|\[[0-9a-f:.]{2,45}\])(:[0-9]{1,5})?")


class BehindAProxy(ProxyHeadersMiddleware):
    """In place of uvicorn's own, which ignores the host and leaves no sign of whom it has believed."""

    def __init__(self, app: Any) -> None:
        super().__init__(app, os.environ.get("FORWARDED_ALLOW_IPS") or "127.0.0.1,::1")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "http" and (peer := scope.get("client")) and peer[0] in self.trusted_hosts:
            headers = Headers(scope=scope)
            scheme = _first(headers.get("x-forwarded-proto", ""))
            host = _first(headers.get("x-forwarded-host") or headers.get("host", ""))
            if SITE.fullmatch(site := f"{scheme}://{host}"):
                scope[FORWARDED] = site.removesuffix(":443" if scheme == "https" else ":80")
        await super().__call__(scope, receive, send)


def forwarded(request: Request) -> str | None:
    """None too if the operator has named the public address, which holds for every request."""
    settings: Settings = request.app.state.settings
    return None if settings.public_url else request.scope.get(FORWARDED)


def site_of(request: Request) -> str:
    """What links begin with."""
    settings: Settings = request.app.state.settings
    return forwarded(request) or settings.site


def is_secure(request: Request) -> bool:
    return request.scope["scheme"] == "https" or site_of(request).startswith("https:")


def _first(header: str) -> str:
    """In a chain of proxies, the one that the browser spoke to."""
    return header.partition(",")[0].strip().lower()
