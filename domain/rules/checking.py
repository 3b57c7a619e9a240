"""Refusing content that cannot work, with its place."""

from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from msgspec import Struct

from domain.editions import Edition
from domain.errors import Malformed, Unknown, look_up
from domain.messages import Message, message, term
from domain.rules import effects as fx
from domain.rules.cast import UnitSheet
from domain.rules.content import (
    Armor,
    HitLocation,
    Maneuver,
    Priced,
    Skill,
    SquadType,
    Tactic,
    Technique,
    Trait,
    Usable,
    Weapon,
    Written,
)
from domain.rules.ruleset import Ruleset
from domain.rules.terms import ROLES
from domain.rules.when import Each, When
from domain.work import spend

T = TypeVar("T")
Fault = tuple[str, Message]  # a field, and what is wrong with it

SHELVES = {
    "techniques": message("technique"), "maneuvers": message("maneuver"), "traits": message("trait"),
    "tactics": message("Tactic"), "weapons": message("weapon"), "armor": message("armor"),
    "unit_types": message("unit type"), "squad_types": message("squad type"),
}  # fmt: skip
# The fields that name an item, with the shelf that it must be on.
NAMING: dict[type, dict[str, str]] = {
    Weapon: {"techniques": "techniques", "strike": "techniques", "traits": "traits"},
    Armor: {"traits": "traits"},
    Trait: {"techniques": "techniques", "maneuvers": "maneuvers"},
    Skill: {"grants": "traits"},
    SquadType: {"tactics": "tactics", "techniques": "techniques", "traits": "traits"},
    UnitSheet: {
        "techniques": "techniques", "maneuvers": "maneuvers", "traits": "traits", "weapon": "weapons", "armor": "armor",
    },
    fx.Grant: {"trait": "traits"},
    fx.FreeAttack: {"technique": "techniques"},
    fx.Summon: {"unit": "unit_types", "squad": "squad_types"},
}  # fmt: skip
# The fields that hold a role. A ruling may put an id there.
CASTING: dict[type, tuple[str, ...]] = {
    fx.Modify: ("against",), fx.Swap: ("with_",), fx.Deflect: ("to",), fx.MakeRoll: ("by",), fx.Choice: ("by",),
    fx.FreeAttack: ("by",), When: ("of", "target", "is_"),
}  # fmt: skip
OF_A_PLACE = ("id", "roster", "zone", "seat", "type", "controller", "late", "count", "carried")
OF_SQUADS = ("cohesion", "routed", "destroyed")
OF_UNITS = ("max_wounds", "fate_uses", "guard", "down", "dead")
BEFORE_A_BLOW = (
    "attacks",
    "aimed-at",
    "is-hit",
    "parry",
)  # the events at which there is an attack to deflect
NESTING = (Struct, tuple, dict)
MAX_PARTS = 30  # of one test


def nodes(value: Any, where: str) -> Iterator[tuple[Any, str]]:
    """Every struct in `value`, with its place."""
    if isinstance(value, Struct):
        spend(8)
        yield value, where
        for name, stored in zip(value.__struct_fields__, value.__struct_encode_fields__, strict=True):
            if (part := getattr(value, name)) and isinstance(part, NESTING):
                yield from nodes(part, _at(where, stored))
    elif isinstance(value, dict):
        for key, part in value.items():
            yield from nodes(part, f"{where}.{key}")
    elif isinstance(value, tuple):
        for n, part in enumerate(value):
            yield from nodes(part, f"{where}[{n}]")


def named_by(node: Any) -> Iterator[tuple[str, str, str]]:
    """The field, shelf and id of each item that `node` itself names."""
    for name, shelf in NAMING.get(type(node), {}).items():
        given = getattr(node, name) or ()
        ids = [id for each in given.values() for id in each] if isinstance(given, dict) else given
        yield from ((name, shelf, id) for id in ([ids] if isinstance(ids, str) else ids))


def check_content(rules: Ruleset, where: str, edition: int) -> None:
    for node, place in nodes(rules, where):
        check_node(node, place, rules, ROLES if Edition(edition).has_every_role else ROLES[:4])
    for id, kind in rules.unit_types.items():
        for name in OF_A_PLACE:
            if getattr(kind.sheet, name):
                raise Malformed(
                    f"{where}.unit_types.{id}.sheet.{name}", "belongs to a unit, not to its type."
                )
        if not kind.sheet.grade or (
            kind.sheet.grade == "mob" and not (kind.sheet.members or kind.sheet.wounds)
        ):
            raise Malformed(f"{where}.unit_types.{id}.sheet", "needs a grade, and for a Mob its members.")
    for id, weapon in rules.weapons.items():
        if weapon.strike != "strike" and rules.techniques[weapon.strike].kind != "attack":
            raise Malformed(f"{where}.weapons.{id}.strike", "must be an attack.")


def check_node(node: Any, where: str, rules: Ruleset, roles: Collection[str]) -> None:
    for name, shelf, id in named_by(node):
        look_up(getattr(rules, shelf), id, _at(where, name), SHELVES[shelf])
    for name in (*["target"] * isinstance(node, fx.Aimed), *CASTING.get(type(node), ())):
        if (role := getattr(node, name)) and role not in roles:
            raise Unknown(_at(where, name.rstrip("_")), message("role"), role, roles)
    if fault := _fault_in(node, rules) or _idle_deflection(node):
        raise Malformed(_at(where, fault[0]), fault[1])


def _at(where: str, name: str) -> str:
    return f"{where}.{name}" if where else name


def _fault_in(node: Any, rules: Ruleset) -> Fault | None:
    match node:
        case When():
            return fault_in_test(node)
        case Each():
            return fault_in_group(node)
        case SquadType(elite=True, grade="minion"):
            return "grade", message("must be veteran, for an elite squad.")
        case fx.Aimed():
            return _fault_in_effect(node, rules)
        case fx.Trigger() if node.of and (name := _stated(node.of, "one", "most")):
            return f"of.{name}", message("chooses among several, and an event happens to one.")
        case fx.Trigger() if node.of and node.event in ("round", "lull"):
            return "of", message("cannot narrow `%(id)s`, which happens to everybody.", id=node.event)
        case Technique() | Maneuver() | Tactic() | fx.Trigger() if node.per != "battle" and not node.uses:
            return "uses", message("is required with `per`.")
        case Technique() | Maneuver() | Tactic() | Trait() | HitLocation():
            return _fault_in_item(node)
    return None


def _fault_in_effect(effect: fx.Aimed, rules: Ruleset) -> Fault | None:
    match effect:
        case fx.Summon() if (effect.unit is None) == (effect.squad is None):
            return "unit", message("give either a unit's type or a squad's.")
        case fx.Pick(each=None):
            return "each", message("is required: it says among whom to pick.")
        case fx.Lasting(aura=True, each=None):
            return "each", message("is required for an aura: it says whom the aura reaches.")
        case fx.FreeAttack() if rules.techniques[effect.technique].kind != "attack":
            return "technique", message("must be an attack.")
        case fx.Group(when=None) if effect.otherwise:
            return "when", message("is required with `otherwise`.")
        case fx.Tally() if effect.to is not None and effect.by != 1:
            return "by", message("cannot go with `to`, which sets the tally outright.")
        case fx.Deflect() if effect.is_aimed:
            return (
                "each" if effect.each else "target",
                message("has no meaning here: there is one attack, and `to` says on whom it turns."),
            )
        case fx.MakeRoll():
            return _fault_in_roll(effect)
        case fx.Die():
            faces = [row.up_to for row in effect.rows]
            if faces != sorted(set(faces)) or faces[-1] > effect.sides:
                return "rows", message("must rise by `up_to`, to at most %(most)s.", most=effect.sides)
        case fx.Modify(stat="domination" | "domination_percent") | fx.Impose(condition="blockading"):
            tests = _among((effect.when, effect.while_, effect.each), When)
            if any(test.control or test.blockade for test in tests):
                return "when", message("cannot ask who holds a zone, since that depends on this very effect.")
    return None


def _fault_in_roll(roll: fx.MakeRoll) -> Fault | None:
    if roll.plus and not isinstance(roll.against, int):
        return "plus", message("adds to a number, and `against` is none.")
    if roll.against != "defense" and (name := _stated(roll, "pierce", "direct")):
        return name, message("counts only against Defense.")
    if roll.their_skill and not is_opposed(roll):
        return "their_skill", message("belongs to an opposed roll, whose `against` is an attribute.")
    if is_opposed(roll) and (name := _stated(roll, "critical", "fumble")):
        return name, message("cannot happen: doubles mean nothing in an opposed roll.")
    return None


def _fault_in_item(item: Priced | Trait | HitLocation) -> Fault | None:
    always = "injury" if isinstance(item, HitLocation) else "always"
    for n, effect in enumerate(getattr(item, always, ())):
        if _stated(effect, "plus"):
            return (
                f"{always}[{n}].plus",
                message("has no user to take an attribute from. Lay it by a trigger on `arrives`."),
            )
        if getattr(effect, "against", None) in ("other", "leader"):
            return f"{always}[{n}].against", message(
                "names nobody here. Narrow it by `when: {of: target, …}`."
            )
        if effect.target in ("other", "leader"):
            return f"{always}[{n}].target", message("must be its bearer. `each` reaches those around it.")
    match item:
        case Maneuver(kind="kata") if item.triggers:
            return (
                "triggers",
                message("belong to a Stance, a trait or a Tactic. A Kata can give a trait that has them."),
            )
        case Maneuver(kind="kata") if item.ideal or item.reach_penalty:
            return "kind", message("must be stance, for `ideal` or `reach_penalty`.")
        case Maneuver(kind="kata") if name := _stated(item, "ideal", "reach_penalty"):
            return name, message("belongs to a Stance, and this is a Kata.")
        case Technique(kind="defence") if item.grazes_within is not None:
            return "grazes_within", message("belongs to an attack, and this is a defence.")
        case Technique(kind="attack") if (item.reduces, item.reserve_cost, item.improvise_cost) != (
            None,
        ) * 3:
            return "kind", message("must be defence, for `reduces`, `reserve_cost` or `improvise_cost`.")
        case Technique(kind="defence") | Tactic(kind="aptitude") if item.windup > 1:
            return "windup", message("needs something that is declared in a breath.")
        case Technique(kind="defence") if item.range is not None:
            return "range", message(
                "belongs to an attack. A defence can ask `when: {of: target, within: …}`."
            )
        case Tactic(kind="aptitude") if name := _stated(item, "uses", "spends", "gold", "when", "reach"):
            return name, message("belongs to what is ordered, and an Aptitude is always on.")
        case Technique() | Usable() if item.dispersed and item.windup == 1:
            return "windup", message("must be 2 or more, to be dispersed.")
    return None


def _stated(node: Any, *names: str) -> str | None:
    """The first of these fields that holds anything."""
    return next((name for name in names if getattr(node, name, None)), None)


def _among(value: Any, kind: type[T]) -> list[T]:
    return [node for node, _ in nodes(value, "") if isinstance(node, kind)]


def fault_in_group(each: Each) -> Fault | None:
    if each.one and each.most:
        return "most", message("cannot go with `one`.")
    if any(test.near for test in _among(each.when, When)):  # everybody would be held against everybody
        return (
            "when",
            message("cannot ask who is `near` within a group. Ask it in the effect's own `when` or `while`."),
        )
    return None


def fault_in_test(when: When) -> Fault | None:
    if len(_among(when, When)) > MAX_PARTS:
        return _stated(when, "all", "any", "near") or "not", message(
            "makes a test of over %(most)s parts.", most=MAX_PARTS
        )
    if when.near and (name := _stated(when.near, "one", "most")):
        return f"near.{name}", message(
            "chooses among several, and `near` asks only whether there is anybody."
        )
    if when.near and (fault := fault_in_group(when.near)):
        return f"near.{fault[0]}", fault[1]
    bounded = when.at_least is not None or when.at_most is not None
    if when.target and not when.state:
        return "state", message(
            "is required with %(id_of_field)s. To turn the whole test on another, use `of`.",
            id_of_field="target",
        )
    if bounded and bool(when.tally) == bool(when.stat):
        return "tally", message("give either a tally or a stat for `at_least` and `at_most` to bound.")
    if when.stat and not bounded:
        return "at_least", message("or `at_most` is required with %(id_of_field)s.", id_of_field="stat")
    return None


def is_opposed(roll: fx.MakeRoll) -> bool:
    return isinstance(roll.against, str) and roll.against != "defense"


def check_fit(rules: Ruleset, stated: dict[str, Any], where: str = "house_rules") -> None:
    """For content as it is saved: an effect must fit somebody, and a trigger must be able to act on it."""
    for shelf, items in stated.items():
        for id in items if isinstance(getattr(rules, shelf), dict) else ():
            for node, place in nodes(getattr(rules, shelf)[id], f"{where}.{shelf}.{id}"):
                if isinstance(node, fx.Adjust | fx.SetStatus) and (why := fits_nobody(node, shelf)):
                    raise Malformed(place, why)
                if isinstance(node, Each) and node.links[0] > node.links[1]:
                    raise Malformed(f"{place}.links", "reaches nobody: give the nearer bound first.")


def _idle_deflection(node: Any) -> Fault | None:
    for name in _with_no_attack(node):
        for part, at in nodes(getattr(node, name), name):
            if isinstance(part, fx.Deflect):
                return (
                    at,
                    message(
                        "has no attack to deflect. It belongs to a trigger on: %(ids)s.",
                        ids=", ".join(BEFORE_A_BLOW),
                    ),
                )
    return None


def _with_no_attack(node: Any) -> tuple[str, ...]:
    """Its lists of effects that are carried out when no attack is on its way."""
    if isinstance(node, fx.Trigger):
        return () if node.event in BEFORE_A_BLOW else ("effects",)
    if isinstance(node, Technique):  # a counter may land before the blow that it answers
        return ()
    lists = ("effects", "upkeep", "on_hit") if isinstance(node, Written) else ()
    return tuple(name for name in lists if hasattr(node, name))


def fits_nobody(effect: fx.Adjust | fx.SetStatus, shelf: str) -> Message | None:
    what = effect.stat if isinstance(effect, fx.Adjust) else effect.status
    own = {"maneuvers": "individuals", "tactics": "squads"}.get(shelf) if effect.target == "self" else None
    kind = effect.each.kind if effect.each else own
    if what in OF_SQUADS and kind in ("individuals", "leaders", "mobs"):
        return message(
            "fits no target: `%(id)s` is for squads, and this reaches only %(word)s.",
            id=what,
            word=term(kind),
        )
    if what in OF_UNITS and kind in ("squads", "minions"):
        return message(
            "fits no target: `%(id)s` is for individuals, and this reaches only %(word)s.",
            id=what,
            word=term(kind),
        )
    return None
