"""Sending over HTTP, and signing as Standard Webhooks has it."""

import asyncio
import hashlib
import json
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any, NamedTuple

import httpx
import msgspec
from standardwebhooks.webhooks import Webhook

from domain.messages import message
from service.errors import Undelivered
from service.notices.notice import Notice

TIMEOUT = 15  # seconds for one request, from connecting to the end of the answer
MOST_BYTES = 16 * 1024  # read of an answer
LONGEST_REST = 86_400
OVERLOADED, THROTTLE = (429, 502, 504), 5  # a receiver that answers so gets so many seconds of rest
HEADERS = {"Content-Type": "application/json", "User-Agent": "battlelog"}


class Answer(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    def field(self, name: str) -> Any:
        """Of a JSON body, or None."""
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            return json.loads(self.body)[name]
        return None

    def rest_asked(self, now: datetime) -> float:
        header = self.headers.get("retry-after", "")
        asked = [seconds(header), seconds(self.field("retry_after"))]
        with suppress(ValueError, TypeError, OverflowError):
            asked.append(seconds((parsedate_to_datetime(header) - now).total_seconds()))
        return max(asked)

    def failure(self, rest: float) -> Undelivered:
        if 300 <= self.status < 400:
            why = message(
                "The webhook answered %(status)s, a redirect, which is never followed.", status=self.status
            )
        else:
            why = message("The webhook answered %(status)s.", status=self.status)
        return Undelivered(why, rest)


class Webhooks:
    async def signed(self, address: str, secret: str, notice: Notice, now: datetime) -> None:
        data = msgspec.to_builtins(notice.subject) | {"text": notice.text}
        body = msgspec.json.encode({"type": notice.type, "timestamp": notice.at, "data": data})
        id = f"msg_{hashlib.sha256(body).hexdigest()[:32]}"  # the same on a retry, for receivers to drop
        headers = {
            "webhook-id": id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(secret).sign(id, now, body.decode()),
        }
        answer = await self.request("POST", httpx.URL(address), body, headers)
        if answer.status == 410:
            raise Undelivered(message("The webhook answered 410: it is gone. Set a new address."), gone=True)
        if not answer.is_success:
            raise answer.failure(answer.rest_asked(now) or THROTTLE * (answer.status in OVERLOADED))

    async def close(self) -> None:
        if "_transport" in vars(self):
            await self._transport.aclose()

    @cached_property
    def _transport(self) -> httpx.AsyncHTTPTransport:
        """Not a client, which would log each URL, keep cookies and take proxies from the environment."""
        return httpx.AsyncHTTPTransport(
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=20)
        )

    async def request(self, method: str, url: httpx.URL, body: bytes, headers: dict[str, str]) -> Answer:
        request = httpx.Request(method, url, content=body, headers=HEADERS | headers)
        try:
            async with asyncio.timeout(TIMEOUT):
                response = await self._transport.handle_async_request(request)
                try:
                    return Answer(response.status_code, response.headers, await _start_of(response))
                finally:
                    await response.aclose()
        except TimeoutError:
            raise Undelivered(
                message("The webhook did not answer within %(seconds)s seconds.", seconds=str(TIMEOUT))
            ) from None
        except httpx.ConnectError:
            raise Undelivered(
                message("The webhook's host could not be reached, or its certificate is not valid.")
            ) from None
        except (httpx.HTTPError, OSError):
            raise Undelivered(message("The connection to the webhook broke.")) from None


async def _start_of(response: httpx.Response) -> bytes:
    """The status has come, so a body that drags on or breaks off changes nothing."""
    body = b""
    with suppress(TimeoutError, httpx.HTTPError):
        async with asyncio.timeout(1):
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) >= MOST_BYTES:
                    break
    return body[:MOST_BYTES]


def seconds(given: str | float | None) -> float:
    with suppress(ValueError, TypeError, OverflowError):
        if (seconds := float(given or 0)) > 0:
            return min(seconds, LONGEST_REST)
    return 0
