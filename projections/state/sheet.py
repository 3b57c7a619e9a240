"""What a unit, a squad or a zone has of abilities, and what it has left of their uses and its pools."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from domain import work
from domain.aggregates.battle import Zone
from domain.aggregates.field import Combatant, Field
from domain.aggregates.fight import Unit
from domain.referee.combat import defence, guard, maneuvers
from domain.referee.effects import prices
from domain.referee.sheets.memo import per_field
from domain.referee.sheets.traits import Holder, pools_of, tally_of, traits_of
from domain.rules.content import Priced
from domain.rules.effects import Trigger
from domain.rules.rulebook import name_of
from domain.rules.ruleset import Ruleset
from projections.describe.abilities import PLAIN, brief, sentence
from projections.language.i18n import language, named
from projections.view import View

MOST_RULESETS, MOST_KITS = 16, 400


class UsesView(View):
    left: int
    of: int
    per: str


class AbilityView(View):
    id: str
    name: str
    kind: Literal["attack", "defence", "kata", "stance", "aptitude", "trait"]
    text: str
    uses: list[UsesView]  # its own, or those of its triggers


class PoolView(View):
    left: int
    size: int | None  # null for a tally, which has none


class Listed(NamedTuple):
    view: AbilityView  # without its uses
    limited: list[tuple[Priced | Trigger, str]]  # what has uses, with the name of its tally


# Every state view lists the same few kits. The ruleset is known by its identity, and so is kept with them.
_kits: dict[int, tuple[Ruleset, dict[object, list[Listed]]]] = {}


def abilities_of(field: Field, who: Holder) -> list[AbilityView]:
    if (known := _kits.get(id(field.rules))) is None or len(known[1]) >= MOST_KITS:
        if len(_kits) >= MOST_RULESETS:
            _kits.clear()
        known = _kits[id(field.rules)] = field.rules, {}
    if (kit := known[1].get(key := (language(), *_what_gives_abilities(field, who)))) is None:
        kit = known[1][key] = [_listed(field.rules, shelf, id) for shelf, id in _held(field, who)]
    work.spend(sum([2 + 5 * len(limited) + len(view.text) // 16 for view, limited in kit]))
    return [
        replace(view, uses=[_uses(field, who, *each) for each in limited]) if limited else view
        for view, limited in kit
    ]


def pools_left(field: Field, who: Holder) -> dict[str, PoolView]:
    sizes = pools_of(field, who)
    names = (*sizes, *_tallies(field).get(who.id, ()))
    return {name: PoolView(tally_of(field, who, name), sizes.get(name)) for name in names}


@per_field
def _tallies(field: Field) -> dict[str, list[str]]:
    """By holder, without the counts of uses, whose names are paths."""
    found: dict[str, list[str]] = {}
    for key in field.host.fight.tallies:
        holder, _, name = key.partition(" ")
        if "." not in name:
            found.setdefault(holder, []).append(name)
    return found


def _what_gives_abilities(field: Field, who: Holder) -> tuple[object, ...]:
    if isinstance(who, Zone):
        return who.traits, who.marks
    if isinstance(who, Unit):
        return (
            who.traits,
            who.marks,
            who.techniques,
            who.maneuvers,
            who.grade,
            who.weapon,
            guard.weapon_id(field, who),
        )
    return who.traits, who.marks, who.techniques, who.tactics


def _held(field: Field, who: Holder) -> list[tuple[str, str]]:
    held = []
    if not isinstance(who, Zone):
        for kind in ("attack", "defence"):
            held += [("techniques", id) for id in defence.techniques_of(field, who, kind) if id not in PLAIN]
    held += [("traits", id) for id in traits_of(field, who)]
    if isinstance(who, Unit):
        for kind in ("kata", "stance"):
            held += [("maneuvers", id) for id in maneuvers.maneuvers_of(field, who, kind)]
    return held + [("tactics", id) for id in getattr(who, "tactics", ())]


def _listed(rules: Ruleset, shelf: str, id: str) -> Listed:
    items = getattr(rules, shelf)
    item, rule = items[id], f"{shelf}.{id}"
    triggers = [(each, f"{rule}.triggers.{n}") for n, each in enumerate(getattr(item, "triggers", ()))]
    return Listed(
        AbilityView(
            id,
            named(name_of(items, id), "content"),
            getattr(item, "kind", "trait"),
            brief(rules, shelf, id),
            [],
        ),
        [(each, name) for each, name in ((item, rule), *triggers) if getattr(each, "uses", None)],
    )


def _uses(field: Field, who: Holder, item: Priced | Trigger, rule: str) -> UsesView:
    return UsesView(max(0, prices.uses_left(field, who, item, rule)), item.uses or 0, item.per)


def abilities_at_home(who: Combatant, rules: Ruleset) -> list[AbilityView]:
    """Between encounters, where there is no field to count uses on."""
    weapons = [rules.weapons[who.weapon]] if isinstance(who, Unit) and who.weapon else []
    traits = [*who.traits, *(id for weapon in weapons for id in weapon.traits)]
    sources = (who, *weapons, *(rules.traits[id] for id in traits))
    held = {
        shelf: [id for source in sources for id in getattr(source, shelf, ())]
        for shelf in ("techniques", "maneuvers", "tactics")
    }
    return [
        AbilityView(
            id,
            named(name_of(items, id), "content"),
            getattr(items[id], "kind", "trait"),
            sentence(rules, shelf, id),
            [],
        )
        for shelf, ids in (held | {"traits": traits}).items()
        for items in [getattr(rules, shelf)]
        for id in dict.fromkeys(ids)
    ]
