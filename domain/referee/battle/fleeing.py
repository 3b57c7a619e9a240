"""Flight from the field, for a unit whose policy names the Wounds at which it flees. It is the house's rule."""

from domain.actions import Flee
from domain.aggregates.field import Field
from domain.aggregates.fight import Unit
from domain.errors import Refused
from domain.messages import message
from domain.referee.battle.movement import free_to_move
from domain.referee.combat.ranking import left_of
from domain.referee.combat.reach import in_reach
from domain.referee.effects import adjusting
from domain.referee.engine.quotes import Quote, Rule, enemies_of, on_the_map
from domain.referee.engine.referee import Referee
from domain.rules.cast import Policy


def is_broken(field: Field, unit: Unit, policy: Policy) -> bool:
    return bool(policy.flee_at) and left_of(field.combatant(unit.id)) <= (policy.flee_at or 0)


def quote_flight(field: Field, unit: Unit, flee: Flee) -> Quote:
    on_the_map(field, message("flight"))
    who = field.combatant(unit.id)
    free_to_move(field, who)
    if near := next((foe for foe in enemies_of(field, who) if in_reach(field, foe, who, "melee")), None):
        raise Refused(
            "beset",
            "%(name)s must first get out of the reach of %(other)s.",
            name=who.called,
            other=near.called,
        )
    return Quote(message("Flight"), field.rules.move.cost)


def flee(ref: Referee, unit: Unit, action: Flee, quote: Quote) -> None:
    if not is_broken(ref.field, unit, ref.table.policy_of(unit.id)):
        raise Refused(
            "not-broken",
            "%(name)s flees only at the Wounds that its policy's `flee_at` names.",
            name=unit.called,
        )
    adjusting.set_status(ref, ref.field.combatant(unit.id), "withdrawn", message("flight"))


FLEE = Rule(lambda field, unit, _: (), quote_flight, flee)
