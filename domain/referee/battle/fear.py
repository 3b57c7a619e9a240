"""Fear: on meeting a yoma, Courage against its fear value."""

from domain.aggregates.field import Combatant, Field
from domain.aggregates.fight import Counted, Unit
from domain.aggregates.prompts import Cause, Step
from domain.aggregates.rolls import Modifier
from domain.messages import message
from domain.referee.effects.effects import apply_all
from domain.referee.engine.checks import check_for, make_check
from domain.referee.engine.referee import Referee, step
from domain.referee.sheets.traits import has_tag, tally_of
from domain.rules.effects import Grant

FACED = "fear.faced"  # the highest fear value that a unit has saved against
USING = ("fear",)


def meet(ref: Referee) -> None:
    """Once somebody has taken the field."""
    if any(who.fear for who in _present(ref.field)):
        ref.queue.append(Step("meeting"))


def _present(field: Field) -> list[Combatant]:
    return field.standing() if field.battle else list(field.fight.units.values())


@step("meeting")
def meeting(ref: Referee, step: Step) -> None:
    """Each saves against the most fearsome foe, and again only if a worse one comes."""
    field, saves = ref.field, []
    present = _present(field)
    for unit in present:
        if isinstance(unit, Unit) and unit.takes_breaths and not has_tag(field, unit, "yoma"):
            faced = tally_of(field, unit, FACED)
            fears = {who.id: who.fear for who in present if who.side != unit.side and who.fear}
            if (fear := max(fears.values(), default=0)) > faced:
                ref.record(Counted(unit.id, FACED, fear - faced, fear))
                saves.append(Step("fear", unit.id, target=max(fears, key=fears.__getitem__), number=fear))
    ref.then(*saves)


@step("fear")
def save(ref: Referee, step: Step) -> None:
    if (unit := ref.field.unit(step.unit)).is_active:
        target, label = Modifier.of(message("Fear value"), step.number), message("fear")
        check = check_for(
            ref.field, unit, "save", "courage", target, using=USING, about=step.target, label=label
        )
        make_check(ref, check, Step("faced-fear", unit.id, target=step.target))


@step("faced-fear")
def faced_fear(ref: Referee, step: Step) -> None:
    if not step.rolled.succeeded:
        fright = Grant(target="target", trait="frightened", until="lull", lulls=ref.rules.checks.fear_lulls)
        apply_all(
            ref, [fright], Cause(message("Fear"), "traits.frightened", step.target, step.unit, using=USING)
        )
