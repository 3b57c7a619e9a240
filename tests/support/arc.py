"""The sample campaign without a server, and a plain way to play it."""

from msgspec import to_builtins

from domain.campaign import between, marching
from domain.campaign.actions import RosterDeclaration
from domain.campaign.ledger import Ledger
from domain.campaign.roster import Campaign
from domain.reading import read
from domain.setups import Setup
from service.app.content import samples, shelf
from tests.support.table import Table


def new_ledger():
    ledger = Ledger(Campaign("campaign"))
    between.decide(ledger, read(samples.arc("campaign"), RosterDeclaration).actions, shelf.items())
    return ledger


def begin(ledger, part, seed):
    setup = marching.prepared(read(samples.arc(part), Setup), ledger.campaign, shelf.items())
    table = Table(to_builtins(setup), seed, marching.free_for(ledger.campaign, "log"))
    for id in marching.on_the_field(table.state):
        marching.march(ledger, "log", id)
    return table


def plain_choice(state):
    """From a state as the API gives it: the likeliest blow, or else nothing."""
    legal, units = state["legal"], state["units"]
    if state["prompts"]:
        return legal[0]

    def foe_of(each):
        target = units.get(each["action"].get("target"))
        return target if target and target["side"] != units[state["turn"]]["side"] else None

    def worth(each):
        return each["checks"][0]["chance"], foe_of(each)["wounds"]

    left = units[state["turn"]]["breath_limit"] - state["spent"]
    blows = [each for each in legal if foe_of(each) and each["checks"] and each["cost"] <= left]
    blows = [each for each in blows if each["action"]["type"] in ("attack", "use")]
    ends = "end_breath" if state["spent"] else "pass"
    return max(blows, key=worth) if blows else next(each for each in legal if each["action"]["type"] == ends)


def play_out(table):
    while (state := to_builtins(table.seen()))["status"] == "active" or state["prompts"]:
        assert all(prompt["unit"] for prompt in state["prompts"]), state["prompts"]
        assert state["round"] < 12, "it goes on and on"
        table.declare(plain_choice(state)["action"])
