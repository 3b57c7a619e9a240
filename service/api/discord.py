"""Routes for linking a seat to a Discord account."""

from service.api.calls import Call, Router
from service.app.play.discord import Code, DiscordView

router = Router(tags=["discord"])


@router.serve("GET", "/campaigns/{id}/discord")
def discord(call: Call, id: str) -> DiscordView:
    """The Discord account that is linked to this seat, and the campaign's threads."""
    return call.app.discord.view(call.caller(id))


@router.serve("POST", "/campaigns/{id}/discord/code", 201, keyed=True)
def new_discord_code(call: Call, id: str) -> Code:
    """A one-time code for `/link`, in place of this seat's last."""
    return call.app.discord.new_code(call.caller(id), call.key)


@router.serve("DELETE", "/campaigns/{id}/discord", 204)
def unlink_discord(call: Call, id: str) -> None:
    """Parts this seat from its Discord account."""
    call.app.discord.unlink(call.caller(id))
