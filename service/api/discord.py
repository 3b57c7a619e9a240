"""Routes for linking a seat to a Discord account."""

from fastapi import APIRouter, Request, Response

from service.api.calls import answer
from service.api.schema import described
from service.app.play.discord import Code, DiscordView

router = APIRouter(tags=["discord"])


@router.get("/campaigns/{id}/discord", **described(DiscordView))
async def discord(request: Request, id: str) -> Response:
    """The Discord account that is linked to this seat, and the campaign's threads."""
    return await answer(request, lambda call: call.app.discord.view(call.caller(id)))


@router.post("/campaigns/{id}/discord/code", **described(Code, status=201, keyed=True))
async def new_discord_code(request: Request, id: str) -> Response:
    """A one-time code for `/link`, in place of this seat's last."""
    return await answer(request, lambda call: call.app.discord.new_code(call.caller(id), call.key), 201)


@router.delete("/campaigns/{id}/discord", **described(status=204))
async def unlink_discord(request: Request, id: str) -> Response:
    """Parts this seat from its Discord account."""
    return await answer(request, lambda call: call.app.discord.unlink(call.caller(id)), 204)
