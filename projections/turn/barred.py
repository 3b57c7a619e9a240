"""What a player may look for in a breath and not find, each with the referee's own reason."""

from collections.abc import Iterator
from contextlib import suppress

from domain import work
from domain.actions import AnyAction, Attack, BreathAction, Move, Order, Stance, Use
from domain.aggregates.field import Field
from domain.aggregates.fight import Unit
from domain.referee import breath
from domain.referee.combat import defence
from domain.referee.engine.quotes import enemies_of
from domain.rules.rulebook import name_of
from projections.describe.wording import Names, declared_text
from projections.language.i18n import named, translated
from projections.turn.legal import Legal
from projections.view import View

EXPLAINING = 40_000  # work


class Barred(View):
    about: str | None  # the foe, the zone or the squad, if it is about one
    label: str
    why: str


def barred_for(field: Field, legal: list[Legal], name: Names) -> list[Barred]:
    """One for each foe, zone, squad and ability with which nothing can be done."""
    if field.hold or field.is_over or not field.fight.turn or not legal:
        return []
    unit, offered = field.unit(field.fight.turn), {_kind_of(each.action) for each in legal}
    found = []
    with suppress(work.Overrun), work.share(EXPLAINING):
        for about, action, title in _sought(field, unit):
            if _kind_of(action) not in offered and (refusal := breath.refusal_of(field, unit, action)):
                work.spend(50)
                offered.add(_kind_of(action))
                found.append(
                    Barred(
                        about,
                        named(title, "content") or declared_text(action, name),
                        translated(refusal.message),
                    )
                )
    return found


def _kind_of(action: AnyAction) -> tuple[str, object]:
    names = ("maneuver",) if isinstance(action, Use | Stance) else ("squad", "target", "to", "direction")
    return action.type, next(filter(None, (getattr(action, each, None) for each in names)), None)


def _sought(field: Field, unit: Unit) -> Iterator[tuple[str | None, BreathAction, str]]:
    strike = defence.plain_strike(field, unit)
    foes = enemies_of(field, unit)
    if unit.grade != "pack":
        yield from ((foe.id, Attack(unit.id, foe.id, strike), "") for foe in foes)
    if field.duelling:
        for kind in breath.OF_A_DUEL:
            yield from ((None, action, "") for action in breath.RULES[kind].options(field, unit))
    elif unit.grade != "pack":
        yield from ((zone, Move(unit.id, zone), "") for zone in field.zones if zone != unit.zone)
        squads = (squad for squad in field.squads.values() if squad.side == unit.side and squad.is_active)
        yield from ((squad.id, Order(unit.id, squad.id, "hold"), "") for squad in squads)
    for using in (Use, Stance):
        for action in breath.RULES[using].options(field, unit):
            if id := getattr(action, "maneuver", None):
                yield None, action, name_of(field.rules.maneuvers, id)
