"""What a seat could declare now, with each action's cost, target and exact odds."""

from domain.actions import Answer, AnyAction, Reserve
from domain.aggregates.field import Combatant, Field
from domain.aggregates.rolls import SUCCESSES, Check, Outcome, Purpose, contest_odds
from domain.log.encounter import Encounter
from domain.referee.breath import legal_actions
from domain.referee.fate import DECLINE
from domain.referee.memo import per_holder
from domain.referee.prices import wound_up
from domain.referee.quotes import Quote
from domain.rules.content import Usable
from domain.rules.rulebook import name_of
from domain.words import Seat
from projections.abilities import PLAIN, sentence
from projections.chances import ROLLING, rolls_ahead
from projections.i18n import _
from projections.notation import Scope, write
from projections.prompts import PromptView
from projections.view import View
from projections.wording import Names, deed_text, reserve_text


class Odds(View):
    """`success` counts Critical Hits too; `outcomes` keeps them apart. Both are shares of 1."""

    success: float
    outcomes: dict[Outcome, float]


class Ahead(View):
    purpose: Purpose
    target: int | None
    bonus: int
    chance: float


class Legal(View):
    action: AnyAction
    label: str
    cost: int
    checks: list[Ahead]
    text: str = ""  # the action as a line of the notation
    does: str | None = None  # what the ability does, if it is one


def odds_of(check: Check) -> Odds:
    counts = check.odds()
    throws = sum(counts.values())
    return Odds(_hits(counts) / throws, {outcome: count / throws for outcome, count in counts.items()})


def odds_in_contest(mine: Check, theirs: Check, ties_are_repeated: bool, wins_ties: bool = False) -> Odds:
    """Over both sides' throws, since neither total is known beforehand."""
    lead = mine.bonus - theirs.bonus
    wins, losses = contest_odds(lead), contest_odds(-lead)
    if ties_are_repeated:
        return either_way(wins / (wins + losses))
    return either_way((10_000 - losses if wins_ties else wins) / 10_000)


def either_way(chance: float) -> Odds:
    return Odds(round(chance, 6), {"success": round(chance, 6), "failure": round(1 - chance, 6)})


def legal_for(state: Encounter, seat: Seat, prompts: list[PromptView], name: Names) -> list[Legal]:
    field, table = state.field, state.table
    if table.sealed:
        return []
    behind = [prompt.id for prompt in field.prompts if prompt.holds][:-1]  # the latest is answered first
    legal = [
        Legal(answer, option.label, 0, [], write(answer))
        for prompt in prompts
        if table.lets(seat, prompt.unit) and prompt.id not in behind
        for option in prompt.options
        if prompt.kind != "fate" or option.id == DECLINE or field.unit(prompt.unit or "").fate_uses
        for answer in [Answer(prompt.id, option.id)]
    ]
    if field.hold or field.is_over or field.is_interlude:
        return legal
    plain_unit = field.fight.turn if table.lets(seat, field.fight.turn) else None
    scope = Scope(state, seat)
    for id in field.fight.units if field.duelling else [field.fight.turn or ""]:
        if table.lets(seat, id):
            for action, quote in legal_actions(field, field.unit(id)):
                checks = [
                    Ahead(each.purpose, each.target, each.bonus, _hits(each.odds()) / 100)
                    for each in quote.checks
                ]
                if quote.rule and _rolls_now(field, field.combatant(quote.user or ""), quote.rule):
                    checks += [
                        Ahead(each.check.purpose, each.check.target, each.check.bonus, each.chance(field))
                        for each in rolls_ahead(field, action)
                        if each.check.purpose != "die"
                    ]
                deed = deed_text(action, quote.name, name)
                if isinstance(action, Reserve):
                    deed = reserve_text(name_of(field.rules.techniques, action.technique))
                label = (
                    deed if action.unit == id else _("%(who)s: %(what)s", who=name(action.unit), what=deed)
                )
                text = write(action, plain_unit, scope)
                legal.append(Legal(action, label, quote.cost, checks, text, _does(field, action, quote)))
    return legal


@per_holder
def _rolls_now(field: Field, user: Combatant, rule: str) -> bool:
    """Whether the ability has rolls among its effects, and this breath does more than prepare it."""
    item = field.rulebook.item(rule)
    if not isinstance(item, Usable) or wound_up(user, rule) + 1 < item.windup:
        return False
    return any(isinstance(effect, ROLLING) for effect in item.effects)


def _does(field: Field, action: AnyAction, quote: Quote) -> str | None:
    if rule := f"techniques.{action.technique}" if isinstance(action, Reserve) else quote.rule:
        shelf, _, id = rule.partition(".")
        return None if id in PLAIN else sentence(field.rules, shelf, id)
    return None


def _hits(counts: dict[Outcome, int]) -> int:
    return sum([count for outcome, count in counts.items() if outcome in SUCCESSES])
