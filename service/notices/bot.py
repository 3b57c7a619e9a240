"""Discord's API, as the operator's application calls it."""

import hashlib
from datetime import datetime

import httpx
import msgspec

from domain.messages import message
from projections.language.i18n import _
from projections.transcript.layout import Block, Row, rows_of
from service.errors import Undelivered
from service.notices.components import Component
from service.notices.discord import bucket_rest, code_of, left_out, message_of, user_agent
from service.notices.webhooks import Answer, Webhooks
from service.settings import Settings

OFF = message("This server is no longer set up for Discord. Tell its operator.")
WRONG_TOKEN = message("Discord refuses the bot's token. Tell this server's operator.")
GONE = message("Discord knows no such channel. Use /bind in another.")
BARRED = message(
    "The bot may not post there. Let it see the channel and send messages in it, then use /bind again."
)
CLOSED = message("The thread is archived or locked. Open it, then use /bind again.")
CLOSED_CODES, AUTOMOD_CODES = (50083, 160005), (200000, 240000)


class Bot:
    def __init__(self, settings: Settings) -> None:
        self._webhooks, self._settings = Webhooks(), settings

    async def aclose(self) -> None:
        await self._webhooks.close()

    async def call(self, method: str, path: str, body: object = None, as_bot: bool = True) -> Answer:
        settings = self._settings
        headers = user_agent(settings.site)
        if as_bot:
            headers["Authorization"] = f"Bot {settings.discord_bot_token}"
        url = httpx.URL(settings.discord_api.rstrip("/") + path)
        return await self._webhooks.request(
            method, url, b"" if body is None else msgspec.json.encode(body), headers
        )

    async def post(
        self, channel: str, rows: list[Row], components: list[Component], place: str, now: datetime
    ) -> float:
        """Answers with the seconds to wait. `place` is how far the story has got, which only a retry shares."""
        if not self._settings.plays_on_discord:
            raise Undelivered(OFF, final=True)
        # For some minutes Discord drops a second message with this nonce, as when its answer was lost.
        nonce = hashlib.sha256(repr((channel, place, rows)).encode()).hexdigest()[:24]
        body = message_of(rows) | {"components": components, "nonce": nonce, "enforce_nonce": True}
        answer = await self.call("POST", f"/channels/{channel}/messages", body)
        if answer.is_success:
            return bucket_rest(answer)
        raise _refusal(answer, max(bucket_rest(answer), answer.rest_asked(now)))

    async def keep_open(self, channel: str, now: datetime) -> float:
        """Opens a thread that Discord has archived, since commands fail there. Answers with the seconds to wait."""
        if not self._settings.plays_on_discord:
            return 0
        answer = await self.call("GET", path := f"/channels/{channel}")
        thread = answer.field("thread_metadata")
        if isinstance(thread, dict) and thread.get("archived") and not thread.get("locked"):
            answer = await self.call("PATCH", path, {"archived": False})
            if answer.status in (400, 403):  # a message opens it too, and takes no other permission
                rows = rows_of(
                    Block("", "story", [_("Play still waits here, so this thread is open again.")])
                )
                return await self.post(channel, rows, [], now.isoformat(), now)
        return max(bucket_rest(answer), answer.rest_asked(now))


def _refusal(answer: Answer, rest: float) -> Undelivered:
    status, code = answer.status, code_of(answer)
    if status == 401:
        return Undelivered(WRONG_TOKEN, rest, final=True)
    if status == 404:
        return Undelivered(GONE, gone=True)
    if code in CLOSED_CODES:
        return Undelivered(CLOSED, rest, final=True)
    if status in (400, 413) or code in AUTOMOD_CODES:
        return left_out(answer, rest)
    if status == 403:
        return Undelivered(BARRED, rest, final=True)
    return Undelivered(message("Discord answered %(status)s.", status=status), rest)
