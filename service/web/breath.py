"""The breath that a player is putting together: its steps so far, and what could follow them."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from domain.actions import Answer, Attack, Declaration, Deed, EndBreath, Order, Yield
from domain.aggregates.fight import Unit
from domain.aggregates.table import DEFAULT_POLICY
from domain.errors import Rejected
from domain.log.decide import Said, decide
from domain.log.dice import KeptDice
from domain.log.entry import parted
from domain.reading import read
from domain.referee.breath import limit_of
from projections.legal import Legal, legal_for
from projections.preview import ActionPreview, Preview, SupposedDice
from projections.wording import declared_text
from service.declaring import look_ahead
from service.reader import Reader
from service.web.forms import Data, Form
from service.web.visit import Visit

UNRESISTING = replace(DEFAULT_POLICY, fate="never", defend="never", resist="never", idle="ask")
NOT_REACHED = "Play would stop before it."
CLOSING = ("pass", "yield", "challenge")
GROUPS = {
    "attack": "Attack", "move": "Move", "forced_charge": "Move", "half_step": "Distance",
    "feint": "Wear down the guard", "threaten": "Wear down the guard",
}  # fmt: skip


class Breath(NamedTuple):
    steps: Preview | None
    trouble: str
    options: dict[str, list[Legal]]  # by group


def steps_in(form: Form) -> list[Data]:
    return [form.document(row) for row in form.rows("steps")]


def declared_in(form: Form) -> Data:
    """From the form alone, whatever the state, so that a second click declares the very same."""
    actions: list[Any] = []
    if "answer" in form.data:
        actions = [form.document("answer")]
    elif form.text("send") != "post":
        actions = steps_in(form)
        if (unit := form.text("end")) and not (actions and actions[-1].get("type") in CLOSING):
            actions.append({"type": "end_breath", "unit": unit})
    dice = form.text("dice").replace(",", " ").split()
    return form.stated("say") | (
        {"actions": actions, "dice": dice} | form.stated("fate", "after") if actions else {}
    )


def breath_so_far(visit: Visit, legal: list[Legal]) -> Breath:
    reader, form = visit.reader, visit.form("turn-form")
    if not form.rows("steps"):
        return Breath(None, "", _grouped(reader, legal))
    try:
        declaration = read({"actions": steps_in(form)}, Declaration)
        preview = look_ahead(visit.core, reader.holder, visit.id, declaration)
        unreached = [
            ActionPreview(action, declared_text(action, reader.name), 0, [], NOT_REACHED, None)
            for action in declaration.actions[len(preview.actions) :]
        ]
        preview = replace(preview, actions=preview.actions + unreached)
        return Breath(preview, "", _grouped(reader, _following(reader, declaration, legal)))
    except Rejected as error:
        return Breath(None, error.detail, {})


def _following(reader: Reader, declaration: Declaration, now: list[Legal]) -> list[Legal]:
    """What would be legal if every step so far succeeded, as the preview supposes."""
    head, seat = reader.head, reader.holder.seat
    if not all(isinstance(action, Deed) for action in declaration.actions):
        return []
    table = replace(head.table, policies=dict.fromkeys(head.field.units, UNRESISTING))
    said = Said(seat, parted(declaration)[0], head.at)
    dice = SupposedDice(KeptDice(head, reader.past))
    field = decide(replace(head, table=table), said, dice, reader.past, {})[0].field
    before, after = head.field.fight, field.fight
    if (after.turn, after.round, after.breaths) != (before.turn, before.round, before.breaths):
        return []
    then = legal_for(replace(head, field=field), seat, [], reader.name)
    # The blow that is supposed to fell its target may miss, so it can be declared again.
    again = [
        each
        for each in now
        if isinstance(each.action, Attack) and each.action in declaration.actions
        if not field.combatant(each.action.target).is_active
        if each.cost <= _room(field.unit(each.action.unit), after.spent)
    ]
    return then + again


def _room(unit: Unit, spent: int) -> int:
    return min(unit.energy, limit_of(unit) - spent)


def _grouped(reader: Reader, legal: list[Legal]) -> dict[str, list[Legal]]:
    groups: dict[str, list[Legal]] = {}
    others: list[Legal] = []
    for each in legal:
        action = each.action
        if isinstance(action, Answer | EndBreath) or not isinstance(action, Deed):
            continue
        if isinstance(action, Yield) or reader.head.field.fight.turn is None:
            each = replace(each, label=f"{reader.name(action.unit)}: {each.label}")
        if isinstance(action, Order):
            groups.setdefault(f"Order {reader.name(action.squad)}", []).append(each)
        else:
            (groups.setdefault(GROUPS[action.type], []) if action.type in GROUPS else others).append(each)
    return groups | ({"Defend, and more": others} if others else {})
