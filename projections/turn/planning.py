"""Every step that a unit might take in a breath to come, wherever it then stands."""

from contextlib import suppress

from msgspec.structs import replace

from domain.actions import BreathAction
from domain.aggregates.field import Field
from domain.aggregates.fight import Unit
from domain.errors import Rejected
from domain.referee.breath import candidates, check_ever_legal
from domain.referee.combat.ranking import as_aimed
from projections.turn.offers import some_of

MOST_STEPS = 600


def plannable(field: Field, unit: Unit, about: str | None = None) -> list[BreathAction]:
    if field.arena_of(unit.id) is not field.arena:  # a bystander of an ikkiuchi plans for the battle
        field = replace(field, duel=None)

    def possible(step: BreathAction) -> BreathAction | None:
        if (actor := field.unit(step.unit)).is_active or actor is unit:
            with suppress(Rejected):
                check_ever_legal(field, actor, as_aimed(field, step, {}) or step)
                return step
        return None

    return some_of(candidates(field, unit, planning=True), possible, about, MOST_STEPS)[0]
