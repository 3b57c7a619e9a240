"""A quote: what an action costs and asks. The legal list, the preview and the decision all start from it."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from domain.actions import BreathAction
from domain.aggregates.battle import Battle
from domain.aggregates.duel import Duel
from domain.aggregates.field import Combatant, Field
from domain.aggregates.fight import Unit
from domain.aggregates.rolls import Check
from domain.errors import NeverLegal, Refused
from domain.messages import Words, term
from domain.referee.engine.referee import Referee
from domain.referee.sheets.modifiers import bears
from domain.words import Value


class Quote(Value):
    name: Words
    cost: int
    checks: tuple[Check, ...] = ()
    once: str | None = None  # set where it may be done only once a round
    rule: str | None = None  # the ability, if it is one
    user: str | None = None  # who pays its other prices


class Rule(NamedTuple):
    """One kind of action within a breath. It lists, prices and plays its own.

    `options` are the candidates that `quote` then judges. For a plan (its third argument) they are all that might
    be open in a breath to come. `least` is what one would cost wherever the unit stood, before any discount.
    """

    options: Callable[[Field, Unit, bool], Iterable[BreathAction]]
    quote: Callable[[Field, Unit, Any], Quote]
    perform: Callable[[Referee, Unit, Any, Quote], None]
    least: Callable[[Field, Unit, Any], int | None] = lambda field, unit, action: None


def on_the_map(field: Field, what: Words) -> Battle:
    if field.duelling or field.battle is None:
        raise NeverLegal(
            "no-zones-in-duel", "A duel has a distance, not zones, so there is no %(what)s in it.", what=what
        )
    return field.battle


def in_a_duel(field: Field, what: Words) -> Duel:
    if (duel := field.duelling) is None:
        raise NeverLegal("only-in-duel", "%(what)s belongs to a duel, and none is being fought.", what=what)
    return duel


def standing(field: Field, id: str) -> Combatant:
    who = field.find(id, "target")
    if duel := field.duelling:
        if id not in duel.fight.units:
            raise NeverLegal("not-in-duel", "%(name)s is not in this duel.", name=who.called)
    if not who.is_active:
        raise Refused("target-out", "%(name)s is %(word)s.", name=who.called, word=term(who.status))
    return who


def enemy_of(field: Field, who: Combatant, id: str) -> Combatant:
    target = field.find(id, "target")
    if id == who.id or (target.side == who.side and not field.duelling):
        raise NeverLegal(
            "own-side", "%(target)s is on %(name)s's own side.", target=target.called, name=who.called
        )
    if bears(field, target, "untargetable", who.id):
        raise Refused("untargetable", "%(target)s cannot be aimed at now.", target=target.called)
    return standing(field, id)


def enemies_of(field: Field, who: Combatant) -> list[Combatant]:
    if duel := field.duelling:
        return [duel.rival_of(who.id)]
    return [other for other in field.standing() if other.side != who.side]


def must_carry(field: Field, unit: Unit, to: Combatant, links: int, what: Words) -> None:
    """For a word that is called across the field."""
    if field.battle and links < len(field.zones) and to.zone not in field.battle.links_from(unit.zone, links):
        raise Refused(
            "out-of-reach",
            "%(what)s carries %(links)s link(s); %(target)s is farther.",
            what=what,
            links=links,
            target=to.called,
        )


def names(things: Iterable[Words]) -> tuple[Words, ...]:
    return tuple(things) or (term("none"),)
