"""What a player may look for in a breath and not find, each with the referee's own reason."""

from collections.abc import Iterator
from contextlib import suppress

from domain import work
from domain.actions import AnyAction, Attack, BreathAction, HalfStep, Move, Order, Stance, Use
from domain.aggregates.field import Field
from domain.aggregates.fight import Unit
from domain.errors import Refused
from domain.referee import breath
from projections.describe.wording import declared_text
from projections.language.i18n import translated
from projections.language.names import Names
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
        for action in _sought(field, unit):
            if (kind := _kind_of(action)) not in offered:
                try:
                    breath.price(field, action)
                except Refused as refusal:
                    work.spend(50)
                    offered.add(kind)
                    found.append(_barred(action, translated(refusal.message), name))
    return found


def _barred(action: BreathAction, why: str, name: Names) -> Barred:
    if maneuver := getattr(action, "maneuver", None):
        return Barred(None, name.piece(maneuver, "maneuvers"), why)
    about = None if isinstance(action, HalfStep) else _kind_of(action)[1]
    return Barred(about, declared_text(action, name), why)


def _kind_of(action: AnyAction) -> tuple[str, str | None]:
    names = ("maneuver",) if isinstance(action, Use | Stance) else ("squad", "target", "to", "direction")
    return action.type, next(filter(None, (getattr(action, each, None) for each in names)), None)


def _sought(field: Field, unit: Unit) -> Iterator[BreathAction]:
    def planned(*kinds: type) -> Iterator[BreathAction]:
        """What a plan could name, without its rankings."""
        for action in breath.candidates(field, unit, kinds, planning=True):
            aim = getattr(action, "target", None) or getattr(action, "to", None)
            if action.unit == unit.id and (aim is None or field.holder(aim)) and aim != unit.zone:
                yield action

    yield from planned(Attack, *(breath.OF_A_DUEL if field.duelling else [Move]))
    if unit.grade != "pack" and not field.duelling:  # also the squads that others command
        squads = (squad for squad in field.squads.values() if squad.side == unit.side and squad.is_active)
        yield from (Order(unit.id, squad.id, "hold") for squad in squads)
    yield from planned(Use, Stance)
