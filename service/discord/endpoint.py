"""The one address that Discord calls. It answers within Discord's three seconds, or says that it will later."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool

from domain.errors import NotFound
from projections.language.i18n import _
from service.discord import commands, turn, unsent
from service.discord.calls import Call
from service.discord.interactions import AUTOCOMPLETE, EPHEMERAL, PING, Interaction, verified
from service.discord.replies import Reply, said
from service.errors import StoreAway, Undelivered
from service.http.bodies import body_of
from service.notices.bot import Bot
from service.notices.components import Control
from service.notices.discord import SUPPRESS_EMBEDS
from service.notices.webhooks import Answer
from service.settings import Settings

PATH = "/discord/interactions"
PONG, MESSAGE, DEFERRED_MESSAGE, DEFERRED_UPDATE, UPDATE, SUGGESTIONS, MODAL = 1, 4, 5, 6, 7, 8, 9
PRIVATE = SUPPRESS_EMBEDS | EPHEMERAL
PATIENCE = 1.5  # seconds, which leaves as much for the way there and back
PAUSES = (0.5, 2, 5)  # seconds before each further try of a deferred reply
LONGEST_REST = 60
MAX_BYTES = 256 * 1024
router = APIRouter(include_in_schema=False)
log = logging.getLogger("battlelog.discord")


class Worded(NamedTuple):
    """A reply, set while its reader's language is still at hand."""

    messages: list[dict[str, Any]]
    arrived: Callable[[], None] | None


@router.post(PATH)
async def interact(request: Request) -> Response:
    state = request.app.state
    settings: Settings = state.settings
    if not (settings.plays_on_discord and settings.discord_public_key):
        raise NotFound("This server is not set up for Discord.")
    body, now = await body_of(request, MAX_BYTES), state.now()
    interaction = verified(body, request.headers, settings.discord_public_key, now)
    if interaction.type == PING:
        return JSONResponse({"type": PONG})
    call = Call(state.use_cases, interaction)
    if interaction.type == AUTOCOMPLETE:
        suggesting = asyncio.ensure_future(run_in_threadpool(commands.suggestions, call))
        choices = suggesting.result() if await _in_time(suggesting) else []
        return JSONResponse({"type": SUGGESTIONS, "data": {"choices": choices}})
    if commands.opens_a_modal(interaction):
        return await _modal(call)
    # A private message is changed in place. Anything else gets a new private one.
    in_place = interaction.is_on_a_private_message
    replying = asyncio.ensure_future(run_in_threadpool(_reply, call))
    if is_answered := await _in_time(replying):
        first = replying.result().messages[0] | {"flags": SUPPRESS_EMBEDS if in_place else PRIVATE}
        answer = {"type": UPDATE if in_place else MESSAGE, "data": first}
    else:
        answer = (
            {"type": DEFERRED_UPDATE}
            if in_place
            else {"type": DEFERRED_MESSAGE, "data": {"flags": EPHEMERAL}}
        )
    rest = BackgroundTask(_send_the_rest, settings, interaction, replying, is_answered, now)
    return JSONResponse(answer, background=rest)


async def _modal(call: Call) -> Response:
    """It cannot be deferred. If the store is slow, a post's opens blank, and in the language of the request."""
    opening = asyncio.ensure_future(run_in_threadpool(commands.modal, call))
    if await _in_time(opening):
        opened = opening.result()
    elif call.verb.startswith(turn.WITH_A_POST):
        opened = turn.post_modal(Control.of(call.interaction.data.custom_id), "")
    else:
        opened = said(_(commands.STORE_AWAY))
    if isinstance(opened, Reply):
        return JSONResponse({"type": MESSAGE, "data": opened.as_messages()[0] | {"flags": PRIVATE}})
    return JSONResponse({"type": MODAL, "data": opened})


async def _in_time(work: asyncio.Future[Any]) -> bool:
    """The work goes on either way."""
    done, _ = await asyncio.wait([work], timeout=PATIENCE)
    return bool(done)


def _reply(call: Call) -> Worded:
    try:
        call.speak()
        reply = commands.carry_out(call)
    except Exception:
        log.exception("An interaction failed.")
        why = _("The server failed. Look at /turn before you try again, and tell its operator if it goes on.")
        reply = unsent.handed_back(call, said(why))
    return Worded(reply.as_messages(), reply.arrived)


async def _send_the_rest(
    settings: Settings,
    interaction: Interaction,
    replying: Awaitable[Worded],
    is_answered: bool,
    now: datetime,
) -> None:
    """The reply if it was deferred, and the further messages of a long one."""
    (first, *further), arrived = await replying
    path = f"/webhooks/{interaction.application_id}/{quote(interaction.token, safe='')}"
    requests = (
        [] if is_answered else [("PATCH", f"{path}/messages/@original", first | {"flags": SUPPRESS_EMBEDS})]
    )
    requests += [("POST", path, each | {"flags": PRIVATE}) for each in further]
    async with aclosing(Bot(settings)) as bot:
        for method, route, body in requests:
            if not await _is_taken(partial(bot.call, method, route, body, as_bot=False), now):
                log.warning("A reply did not reach Discord. What was asked for has been done all the same.")
                return
    if arrived:
        with suppress(StoreAway):
            await run_in_threadpool(arrived)


async def _is_taken(send: Callable[[], Awaitable[Answer]], now: datetime) -> bool:
    for pause in (*PAUSES, None):
        rest = 0.0
        with suppress(Undelivered):
            answer = await send()
            # Discord says 404 until it has taken in the first answer.
            if answer.status not in (404, 429) and answer.status < 500:
                return answer.is_success
            rest = answer.rest_asked(now)
        if pause is None or rest > LONGEST_REST:
            break
        await asyncio.sleep(max(pause, rest))
    return False
