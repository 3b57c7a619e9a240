"""Refusals that come before `decide`. `verify` does not run them, so they may grow stricter in any edition."""

from domain.actions import Answer, CloseDispute, Declaration, Declared, Plan, Ruling, SetCues
from domain.additions import check_known, too_old
from domain.errors import Malformed, Refused, inside
from domain.log.format.entry import parted
from domain.log.state.encounter import Encounter
from domain.log.state.past import Past
from domain.log.table import cues, disputes, plans, rights
from domain.messages import message
from domain.referee.engine.referee import Roster
from domain.words import Seat


def vetted(
    state: Encounter, seat: Seat, declaration: Declaration, past: Past, roster: Roster
) -> tuple[Declared, str | None, Plan | None]:
    """A seat's declaration in its parts, once those that the referee never sees have been checked."""
    if declaration.text is not None:
        raise Malformed("text", "must be read into actions before it is declared.")
    declared, say, plan = parted(declaration)
    if not declared.actions and not say:
        raise Malformed("actions", "declare at least one action, or say something.")
    if seat.is_gm:
        _check_requests_stand(state, declared)
        _check_outcomes_are_true(state, declared, past)
    if plan:
        rights.admit(state, seat, declared)
        check_known(plan, Plan, state.field.edition, "actions[0]")
        plans.vet(state.field, plan)
    if declaration.to is not None:
        if not state.field.edition.has_whispers:
            raise too_old(state.field.edition, message("A whisper"), needs=2)
        if not say:
            raise Malformed("to", "needs a post to whisper.")
    if any(isinstance(each, SetCues | Ruling) or getattr(each, "secret", False) for each in declared.actions):
        check_known(declared, Declared, state.field.edition)
        _vet_secrets(state, seat, declared, say, roster)
    return declared, say, plan


def _vet_secrets(state: Encounter, seat: Seat, declared: Declared, say: str | None, roster: Roster) -> None:
    rights.admit(state, seat, declared)  # first, since the other refusals are for the GM's eyes
    cues.check_calls(state, [each for each in declared.actions if isinstance(each, Ruling)])
    if len({getattr(each, "secret", False) for each in declared.actions}) > 1:
        raise Malformed(
            "actions", "a secret check stands alone in its declaration, or with other secret checks."
        )
    if isinstance(action := declared.actions[0], SetCues):
        if say:  # were the post hidden, the cues in the same aside could never be shown
            raise Malformed("say", "cannot go with cues. Post it by itself.")
        if not (action.cues or action.drop):
            raise Malformed("actions[0].cues", "write or drop at least one cue.")
        with inside("actions[0]"):
            cues.vet(state, action, roster)


def _check_requests_stand(state: Encounter, declared: Declared) -> None:
    lapsed = {each.id for each in state.table.requests} - {each.id for each in state.table.open_requests}
    if any(isinstance(action, Answer) and action.prompt in lapsed for action in declared.actions):
        raise Refused("no-such-prompt", "That request has lapsed: a rollback took away what it was about.")


def _check_outcomes_are_true(state: Encounter, declared: Declared, past: Past) -> None:
    ruled_now, disputed = False, {each.roll for each in state.table.disputes}
    for action in declared.actions:
        ruled_now = ruled_now or isinstance(action, Ruling)
        if isinstance(action, CloseDispute) and action.roll in disputed:
            disputes.check_true(past, action, ruled_now)
