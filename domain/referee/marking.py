"""Laying marks on units, squads and zones, and lifting them when their time is up."""

from msgspec.structs import replace

from domain.aggregates.battle import Zone, ZoneMarked
from domain.aggregates.field import Combatant
from domain.aggregates.fight import Marked, Unit
from domain.aggregates.marks import Mark, Marks
from domain.aggregates.squad import Squad, SquadMarked
from domain.referee.referee import Referee
from domain.rules.effects import Until

Holder = Combatant | Zone


def exchange(ref: Referee, holder: Holder, old: Mark | None, new: Mark | None) -> None:
    if isinstance(holder, Zone):
        ref.record(ZoneMarked(holder.id, old, new))
    elif isinstance(holder, Squad):
        ref.record(SquadMarked(old, new), holder)
    else:
        ref.record(Marked(holder.id, old, new))


def marks_on(ref: Referee, holder: Holder) -> Marks:
    """As they are now, which may be later than `holder`."""
    return (ref.field.zones[holder.id] if isinstance(holder, Zone) else ref.field.combatant(holder.id)).marks


def lay(ref: Referee, holder: Holder, mark: Mark) -> None:
    """A rule that is applied again renews its mark. Only rulings pile up."""
    same = (old for old in marks_on(ref, holder) if mark.rule and _identity(old) == _identity(mark))
    if (old := next(same, None)) != mark:
        exchange(ref, holder, old, mark)


def lift(ref: Referee, holder: Holder, *until: Until) -> None:
    for mark in marks_on(ref, holder):
        if mark.until in until:
            exchange(ref, holder, mark, None)


def leave_defenseless(ref: Referee, who: Combatant) -> None:
    until: Until = "breath" if isinstance(who, Unit) and who.takes_breaths else "lull"
    lay(ref, who, Mark("defenseless", "Defenseless", until=until, rule="defense.defenseless"))


def age(ref: Referee, holder: Holder) -> None:
    """At the lull, dormant marks wake and those that count lulls lose one."""
    for mark in marks_on(ref, holder):
        if mark.dormant:
            exchange(ref, holder, mark, replace(mark, dormant=False))
        elif mark.until in ("lull", "lull-or-move"):
            exchange(ref, holder, mark, replace(mark, lulls=mark.lulls - 1) if mark.lulls > 1 else None)


def _identity(mark: Mark) -> object:
    return mark.rule, mark.stat, mark.label, mark.side, mark.against, mark.where, mark.dormant
