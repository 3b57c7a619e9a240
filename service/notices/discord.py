"""Discord's webhooks: what is sent to one, and what its answers mean."""

import re
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from typing import Any

import httpx
import msgspec

from domain.messages import Message, Words, message
from projections.transcript.layout import Row, content
from service.errors import Dropped, Undelivered
from service.notices.webhooks import Answer, Webhooks, seconds
from service.settings import DISCORD_HOSTS

HOSTS = DISCORD_HOSTS.split(",")
API = "/api/v10/"  # a copied URL names no version, and so means v6
ANY_API = re.compile(r"^/api/(v[0-9]+/)?")
RELEASE = version("battlelog")
SUPPRESS_EMBEDS = 1 << 2

# By Discord's code: why no message will ever arrive at this address,
GONE = {
    10003: message("its thread does not exist. Set the address again, with another thread_id"),
    10015: message("the webhook has been deleted. Set a new address"),
    50027: message("the webhook's token is wrong. Copy its URL again"),
    220001: message(
        "a forum channel needs a thread. Make a post there, and add ?thread_id= and its ID to the address"
    ),
}
NO_WEBHOOK = message("the webhook is gone. Set a new address")
# why none will until a moderator acts,
BARRED = {
    50001: message("the webhook has no access to that channel"),
    50013: message("the webhook may not post there"),
    50083: message("its thread is archived"),
    160005: message("its thread is locked"),
}
# and why this one message did not.
UNFIT = {
    50035: message("it, or the address's thread_id, is not valid"),
    200000: message("the server's AutoMod blocked it"),
    240000: message("the filter for harmful links blocked it"),
}


async def send(webhooks: Webhooks, address: str, rows: list[Row], site: str, now: datetime) -> float:
    """Answers with the seconds for which Discord wants no further message."""
    url = _endpoint(address)
    answer = await webhooks.request("POST", url, msgspec.json.encode(message_of(rows)), user_agent(site))
    rest = bucket_rest(answer)
    if answer.is_success:
        return rest
    # Behind a relay's address may be v6, whose other delays are in milliseconds.
    if not rest or url.path.startswith(API):
        rest = max(rest, answer.rest_asked(now))
    raise _refusal(answer, rest)


def message_of(rows: list[Row]) -> dict[str, Any]:
    """It pings only those whom the server itself has named."""
    users = list(dict.fromkeys(row.ping for row in rows if row.ping))
    mentions = {"parse": [], **({"users": users} if users else {})}
    return {"content": content(rows), "allowed_mentions": mentions, "flags": SUPPRESS_EMBEDS}


def user_agent(site: str) -> dict[str, str]:
    return {"User-Agent": f"DiscordBot ({httpx.URL(site)}, {RELEASE})"}


def bucket_rest(answer: Answer) -> float:
    spent = answer.headers.get("x-ratelimit-remaining") == "0"
    return seconds(answer.headers.get("x-ratelimit-reset-after")) if spent else 0


def code_of(answer: Answer) -> int:
    with suppress(TypeError, ValueError, OverflowError):
        return int(answer.field("code"))
    return 0


def _endpoint(address: str) -> httpx.URL:
    """A look-alike on another host may know no versions, so its path stays as it was given."""
    url = httpx.URL(address).copy_set_param("wait", "true")  # else a message may be dropped in silence
    return url.copy_with(path=ANY_API.sub(API, url.path)) if url.host in HOSTS else url


def _refusal(answer: Answer, rest: float) -> Undelivered:
    status, code = answer.status, code_of(answer)

    def because(why: Words) -> Message:
        return message("Discord answered %(what)s: %(why)s.", what=_said(answer), why=why)

    if status in (401, 404, 410) or (status == 400 and code in GONE):
        return Undelivered(because(GONE.get(code, NO_WEBHOOK)), gone=True)
    if status in (400, 403) and code in BARRED:
        return Undelivered(because(BARRED[code]), rest, final=True)
    if status in (400, 413) or (status == 403 and code in UNFIT):
        return left_out(answer, rest, UNFIT.get(code))
    return answer.failure(rest)


def left_out(answer: Answer, rest: float, why: Words | None = None) -> Dropped:
    said = _said(answer)
    if why:
        return Dropped(
            message("Discord refused a message (%(what)s): %(why)s. It is left out.", what=said, why=why),
            rest,
        )
    return Dropped(message("Discord refused a message (%(what)s). It is left out.", what=said), rest)


def _said(answer: Answer) -> Words:
    status, code = answer.status, code_of(answer)
    return message("%(status)s, code %(code)s", status=status, code=code) if 0 < code < 10**7 else str(status)
