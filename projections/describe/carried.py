"""What a roster entry carries, in words."""

from domain.campaign.carrying import fresh
from domain.messages import N_
from domain.referee.effects import arriving
from domain.rules.cast import Carried, SquadSheet, UnitSheet
from domain.rules.rulebook import name_of
from domain.rules.ruleset import Ruleset
from projections.language.grammar import called, written
from projections.language.i18n import _
from projections.language.vocabulary import word
from projections.view import View

CARRIES = {
    "wounds": N_("Wounds"), "conditions": N_("lasting conditions"), "gear": N_("gear"), "pools": N_("pools"),
    "uses": N_("uses"), "fate": N_("Fate"),
}  # fmt: skip


class Spendable(View):
    """One amount of a sheet's `carried`."""

    field: str
    key: str | None  # within `pools_spent` or `uses_spent`
    name: str
    spent: int
    most: int


def spendables(sheet: UnitSheet | SquadSheet, rules: Ruleset) -> list[Spendable]:
    """Its Wounds, Fate and pools, and the abilities of which it has spent a use."""
    field, who = fresh(sheet, rules)
    carried = arriving.fitted(field, who, sheet.carried or Carried())
    most = arriving.limits_of(field, who, carried)
    found = [
        Spendable("wounds_lost", None, word("wounds"), carried.wounds_lost, most.wounds),
        Spendable("fate_spent", None, word("fate"), carried.fate_spent, most.fate),
    ]
    for pool, size in most.pools.items():
        found.append(
            Spendable("pools_spent", pool, called(pool, "tally"), carried.pools_spent.get(pool, 0), size)
        )
    for path, spent in carried.uses_spent.items():
        section, id = path.split(".")[:2]
        name = written(name_of(getattr(rules, section), id))
        found.append(Spendable("uses_spent", path, name, spent, most.uses[path]))
    return [each for each in found if each.most]


def carried_lines(sheet: UnitSheet | SquadSheet, rules: Ruleset) -> list[str]:
    if not sheet.carried:
        return []
    lines = []
    for each in spendables(sheet, rules):
        most = each.most + (each.field == "wounds_lost")  # the last Wound cannot be carried as lost
        if each.spent:
            lines.append(
                _("%(name)s: %(left)s of %(most)s left", name=each.name, left=most - each.spent, most=most)
            )
    traits = (written(name_of(rules.traits, id)) for id in sheet.carried.traits if id in rules.traits)
    return [*lines, *(word(each).title() for each in sheet.carried.conditions), *traits]
