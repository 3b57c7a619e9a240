"""Overall Command: one order to every squad of a commander's. The book names it; how it works is the house's."""

from collections.abc import Iterator

from domain.actions import Order, OverallCommand
from domain.aggregates.field import Field
from domain.aggregates.fight import Lapsed, Unit
from domain.aggregates.prompts import Step
from domain.aggregates.squad import Squad
from domain.errors import NeverLegal, Refused
from domain.messages import N_, message, term
from domain.referee.combat.ranking import rankings_in
from domain.referee.effects import prices
from domain.referee.engine.quotes import Quote, Rule, enemies_of, on_the_map
from domain.referee.engine.referee import Referee, step
from domain.referee.squad import orders, volleys

NEEDS = {"advance": "to", "attack": "target", "hold": None}


def squads_under(field: Field, unit: Unit) -> list[Squad]:
    return [squad for squad in field.squads.values() if squad.commander == unit.id and squad.is_active]


def _obeyed(field: Field, unit: Unit, command: OverallCommand) -> list[tuple[Order, Quote]]:
    """The order of each squad that can carry it out."""
    obeyed, reasons = [], []
    for squad in squads_under(field, unit):
        order = Order(unit.id, squad.id, command.order, command.to, command.target)
        try:
            obeyed.append((order, orders.quote_order(field, unit, order)))
        except NeverLegal:
            raise
        except Refused as refusal:
            reasons.append(refusal.message)
    if len(obeyed) < 2:
        why = message(
            "An Overall Command needs two squads of %(name)s's that can carry it out.", name=unit.called
        )
        for reason in reasons[:3]:
            why = message("%(sentence)s %(another)s", sentence=why, another=reason)
        raise Refused("too-few-squads", why)
    return obeyed


def quote_overall(field: Field, unit: Unit, command: OverallCommand) -> Quote:
    """The order is paid for once. What it adds for a squad, such as a Tactic's cost, is paid for each."""
    on_the_map(field, message("Overall Command"))
    for name in ("to", "target"):
        if (getattr(command, name) is None) == (needed := NEEDS[command.order] == name):
            why = N_("An Overall Command to %(word)s takes no `%(id)s`.")
            if needed:
                why = N_("An Overall Command to %(word)s needs `%(id)s`.")
            raise NeverLegal("wrong-order", why, word=term(command.order), id=name)
    quotes, once = [quote for _, quote in _obeyed(field, unit, command)], orders.order_cost(field, unit)
    order = min(once, *(quote.cost for quote in quotes))
    cost = order + field.rules.orders.overall_cost + sum(max(0, quote.cost - once) for quote in quotes)
    return Quote(message("Overall Command"), cost, tuple(check for quote in quotes for check in quote.checks))


def perform(ref: Referee, unit: Unit, command: OverallCommand, quote: Quote) -> None:
    ref.then(*(Step("obey", unit.id, order) for order, _ in _obeyed(ref.field, unit, command)))


@step("obey")
def obey(ref: Referee, step: Step) -> None:
    """In the order of deployment, each as the one before has left things."""
    unit, order = ref.field.unit(step.unit), step.doing(Order)
    try:
        quote = orders.quote_order(ref.field, unit, order)
    except Refused as refusal:
        ref.record(Lapsed(order, refusal.message))
        return
    if prices.pay_for(ref, quote):
        orders.perform(ref, unit, order, quote)


def commands(field: Field, unit: Unit, planning: bool) -> Iterator[OverallCommand]:
    squads = squads_under(field, unit)
    if len(squads) < 2 or field.duelling or not field.edition.has_overall_command:
        return
    yield OverallCommand(unit.id, "hold")
    links = [link for squad in squads for link in field.zone_of(squad).links]
    for to in field.zones if planning else [to for to in dict.fromkeys(links) if links.count(to) > 1]:
        yield OverallCommand(unit.id, "advance", to=to)
    yield from (OverallCommand(unit.id, "attack", target=word) for word in rankings_in(field, planning)[:3])
    for foe in enemies_of(field, unit):
        if planning or sum(volleys.could_attack(field, squad, foe) for squad in squads) > 1:
            yield OverallCommand(unit.id, "attack", target=foe.id)


OVERALL_COMMAND = Rule(
    commands,
    quote_overall,
    perform,
    lambda field, unit, _: orders.order_cost(field, unit) + field.rules.orders.overall_cost,
)
