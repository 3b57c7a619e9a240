"""What is sent is held against all that it could mean: see `domain/vetting/`."""

from functools import cache

from domain.actions import Action, Plan
from domain.campaign.roster import Campaign
from domain.errors import Rejected
from domain.log.state.encounter import Encounter
from domain.rules.checking import nodes
from domain.setups import Setup
from domain.spelling import spelled_out
from domain.vetting.parts import Part
from domain.vetting.sense import check_sense
from domain.vetting.vet import doubts_about, vet
from domain.vetting.words import Vocabulary, asked_in, check_words, on_the_field
from projections.language.i18n import _
from service.app.content import shelf


def check(value: object, campaign: Campaign, state: Encounter | None = None, where: str = "") -> None:
    """For what a GM writes."""
    vet(value, where, campaign, state, shelf.items(), _shipped())


def check_plans(actions: tuple[Action, ...], state: Encounter) -> None:
    """Against what every seat sees, so that a refusal tells no secret. A foe yet to come may have any tag."""
    for n, plan in enumerate(actions):
        if isinstance(plan, Plan):
            parts = [Part(node, at, is_content=True) for node, at in nodes(plan, f"actions[{n}]")]
            if asked := list(asked_in(parts)):
                check_words(asked, Vocabulary(on_the_field(state.field), _shipped()))
            check_sense(parts, Vocabulary())


def warnings_of(setup: Setup, campaign: Campaign) -> list[str]:
    try:
        doubts = doubts_about(setup, campaign, _shipped()) if setup.house_rules else []
    except Rejected:
        return []  # opening it says so
    words = dict.fromkeys(spelled_out(each.word) for each in doubts[:5])
    return [
        _("Nothing here or in the campaign has “%(word)s” yet, so what asks for it does nothing.", word=word)
        for word in words
    ]


@cache
def _shipped() -> Vocabulary:
    return Vocabulary(node for node, _where in nodes(shelf.rulebook().values, ""))
