"""What edition 2 did differently from edition 3. So did edition 1, unless `first.py` says otherwise."""

from msgspec.structs import astuple, replace

from domain.aggregates.field import Field
from domain.aggregates.fight import Unit
from domain.aggregates.marks import Mark
from domain.aggregates.prompts import Cause
from domain.aggregates.squad import Squad
from domain.messages import Message
from domain.referee.effects.effects import apply_all
from domain.referee.engine import referee
from domain.referee.engine.referee import Referee
from domain.referee.opening import deployment, summoning
from domain.referee.sheets import load
from domain.rules.cast import Scores, SquadSheet, UnitSheet
from domain.rules.effects import Refer
from domain.rules.resolving import resolved
from domain.rules.when import Each, When
from domain.words import MAX_NAME


@referee.work_of.up_to(2)
def tests_are_no_work(field: Field, *tests: When | Each | None) -> int:
    return referee.work_of.in_edition(3)(field)


@load.load_of_mark.up_to(2)
def an_aura_is_judged_once_for_each(field: Field, mark: Mark, crowd: int) -> int:
    (parts, looks_around), (more, looks_too) = load.size_of(mark.each), load.size_of(mark.when)
    return (parts + more) * (crowd if looks_around or looks_too else 1)


@summoning.give_up.up_to(2)
def a_failed_summons_is_one_more_effect(ref: Referee, why: Message, cause: Cause) -> None:
    apply_all(ref, [Refer(str(why)[:MAX_NAME])], cause)


@deployment.unit_of.up_to(2)
def a_unit_inherits_less(ref: Referee, sheet: UnitSheet, where: str) -> tuple[Unit, UnitSheet]:
    """Stated attributes and policies replace all of its type's, and a Mob's members leave its type's Wounds."""
    of_its_type = resolved(UnitSheet(type=sheet.type), ref.rules, where)
    stated = replace(sheet, attributes=_all_six(sheet.attributes), wounds=sheet.wounds or of_its_type.wounds)
    unit, whole = deployment.unit_of.in_edition(3)(ref, stated, where)
    return unit, replace(whole, policy=sheet.policy or whole.policy)


@deployment.squad_of.up_to(2)
def a_squad_inherits_less(ref: Referee, sheet: SquadSheet, where: str) -> Squad:
    """Stated attributes replace all of its type's, and it does not have its type's name."""
    stated = replace(sheet, attributes=_all_six(sheet.attributes), name=sheet.name or sheet.id)
    return deployment.squad_of.in_edition(3)(ref, stated, where)


@deployment.duelists_sheet.up_to(2)
def a_duelist_inherits_no_side_or_policy(ref: Referee, sheet: UnitSheet, where: str) -> UnitSheet:
    sheet = deployment.enlisted(ref, sheet, where)
    return replace(sheet, grade=resolved(sheet, ref.rules, where).grade)


def _all_six(scores: Scores | None) -> Scores | None:
    return scores and Scores(*astuple(scores.whole))
