"""Refusals that protect a game of any edition. `verify` does not run them, as an old log may have gone past one."""

from domain.actions import Answer, CloseDispute, Declared, Ruling
from domain.errors import Refused
from domain.log.state.encounter import Encounter
from domain.log.state.past import Past
from domain.log.table import disputes
from domain.messages import message


def check_requests_stand(state: Encounter, declared: Declared) -> None:
    lapsed = {each.id for each in state.table.requests} - {each.id for each in state.table.open_requests}
    if any(isinstance(action, Answer) and action.prompt in lapsed for action in declared.actions):
        raise Refused(
            "no-such-prompt", message("That request has lapsed: a rollback took away what it was about.")
        )


def check_outcomes_are_true(state: Encounter, declared: Declared, past: Past) -> None:
    ruled_now, disputed = False, {each.roll for each in state.table.disputes}
    for action in declared.actions:
        ruled_now = ruled_now or isinstance(action, Ruling)
        if isinstance(action, CloseDispute) and action.roll in disputed:
            disputes.check_true(past, action, ruled_now)
