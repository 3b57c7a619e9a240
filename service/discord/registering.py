"""Telling Discord the commands and the endpoint, and finding out what is still wrong."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import NamedTuple

from service.discord.commands import definitions
from service.discord.endpoint import PATH
from service.errors import Undelivered
from service.notices.bot import Bot
from service.notices.discord import code_of
from service.notices.webhooks import Answer
from service.settings import Settings

PERMISSIONS = 1 << 10 | 1 << 11 | 1 << 38  # View Channel, Send Messages, Send Messages in Threads
INVITATION = (
    "https://discord.com/oauth2/authorize?client_id={id}&scope=bot+applications.commands&permissions={bits}"
)
NO_TOKEN = (
    "BATTLELOG_DISCORD_BOT_TOKEN is not set. Make an application at https://discord.com/developers/applications,"
    " and copy its token from the page Bot."
)
WRONG_TOKEN = "Discord refuses BATTLELOG_DISCORD_BOT_TOKEN. Reset it on the application's page Bot."
NO_APPLICATION = "Discord refused to describe the application ({status}, code {code})."
NO_COMMANDS = "Discord refused the commands ({status}, code {code})."
NO_ENDPOINT = "Discord refused the endpoint ({status}, code {code})."


class Finding(NamedTuple):
    text: str
    is_wrong: bool = False


async def register(settings: Settings) -> list[Finding]:
    """Does all that can be done yet, and can be run again."""
    if not settings.discord_bot_token:
        return [Finding(NO_TOKEN, True)]
    found: list[Finding] = []
    async with aclosing(Bot(settings)) as bot:
        try:
            async for finding in _steps(bot, settings):
                found.append(finding)
        except Undelivered:
            found.append(Finding(f"Discord could not be reached at {settings.discord_api}.", True))
    return found


async def _steps(bot: Bot, settings: Settings) -> AsyncIterator[Finding]:
    application = await bot.call("GET", "/applications/@me")
    if application.status == 401:
        yield Finding(WRONG_TOKEN, True)
        return
    if not (application.is_success and (id := application.field("id"))):
        yield _refusal(NO_APPLICATION, application)
        return
    commands = definitions()
    answer = await bot.call("PUT", f"/applications/{id}/commands", commands)
    yield (
        Finding(f"Registered {len(commands)} commands.")
        if answer.is_success
        else _refusal(NO_COMMANDS, answer)
    )
    key = str(application.field("verify_key"))
    if key.lower() != (settings.discord_public_key or "").lower():
        yield Finding(f"Set BATTLELOG_DISCORD_PUBLIC_KEY={key}, and restart the server.", True)
    else:
        yield await _set_endpoint(bot, settings.site + PATH)
    invitation = INVITATION.format(id=id, bits=PERMISSIONS)
    if application.field("approximate_guild_count") == 0:
        yield Finding(f"The bot is in no Discord server yet. Add it to yours at {invitation}", True)
    else:
        yield Finding(f"To add the bot to a Discord server, open {invitation}")


async def _set_endpoint(bot: Bot, url: str) -> Finding:
    """Discord takes it only after trying it, with a sound signature and a forged one."""
    answer = await bot.call("PATCH", "/applications/@me", {"interactions_endpoint_url": url})
    if answer.is_success:
        return Finding(f"Discord sends interactions to {url}.")
    if answer.status != 400:
        return _refusal(NO_ENDPOINT, answer)
    return Finding(
        f"Discord could not verify {url}. BATTLELOG_PUBLIC_URL must be the server's public https:// address,"
        " and the server must be running there with these settings and a true clock.",
        True,
    )


def _refusal(sentence: str, answer: Answer) -> Finding:
    return Finding(sentence.format(status=answer.status, code=code_of(answer)), True)
