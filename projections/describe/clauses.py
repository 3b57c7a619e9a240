"""Roles, groups and tests in words, made from their data.

In Japanese and Korean a test ends so that a noun may follow it, as in `%(test)s場合` and `%(test)s 경우`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from typing import Self, get_args

from domain.messages import N_
from domain.referee.battle.maps import ZONES
from domain.rules.content import Content
from domain.rules.rulebook import name_of
from domain.rules.ruleset import Ruleset
from domain.rules.when import Each, When
from domain.words import MAX_ZONES, ZoneKind
from projections.language.grammar import (
    AND,
    OR,
    called,
    joined,
    links,
    noted,
    singular,
    with_article,
    without_subject,
    written,
)
from projections.language.i18n import _, named
from projections.language.vocabulary import either, word

ROLES = {
    "self": N_("the user"), "target": N_("the target"), "here": N_("the user's zone"),
    "there": N_("the target's zone"), "other": N_("the other one"), "leader": N_("the user's leader"),
}  # fmt: skip
OF_A_SIDE = {
    "own": N_("allied %(noun)s"), "opposing": N_("enemy %(noun)s"), "ally": N_("ally-side %(noun)s"),
    "enemy": N_("enemy-side %(noun)s"),
}  # fmt: skip
SIDES = {
    "own": N_("the allied side"), "opposing": N_("the opposing side"), "ally": N_("the ally side"),
    "enemy": N_("the enemy side"),
}  # fmt: skip
KINDS = {
    "any": N_("unit or squad"), "squads": N_("squad"), "minions": N_("Minion squad"), "individuals": N_("individual"),
    "leaders": N_("Lord or Elite"), "mobs": N_("Mob"),
}  # fmt: skip
FRIEND_OR_FOE = {"own": N_("ally"), "opposing": N_("enemy")}
SOME = {"each": N_("each %(noun)s"), "one": N_("one %(noun)s")}
FIRST = {"target-first": N_("itself first"), "target-last": N_("another first")}
STATS = {
    "wounds": N_("Wounds"), "max_wounds": N_("maximum Wounds"), "energy": N_("Energy"),
    "max_energy": N_("maximum Energy"), "fate_uses": N_("Fate uses"), "defense": N_("Defense"),
    "domination": N_("Domination"), "domination_percent": N_("%% Domination"), "regard": N_("Regard"),
    "hazard": N_("Wounds lost each lull"), "dread": N_("Cohesion lost each lull"), "ranged": N_("to shots"),
    "attack": N_("to attacks"), "approach": N_("to the first approach or attack"), "cohesion": N_("Cohesion"),
    "all_rolls": N_("to all rolls"), "saves": N_("to saves"), "damage": N_("Wounds dealt"),
    "damage_taken": N_("Wounds taken"), "pierce": N_("Pierce"), "direct": N_("Direct"),
    "critical_window": N_("to the Critical window"), "range": N_("links of range"), "count": N_("in the count"),
    "move_cost": N_("Energy to move"), "order_cost": N_("Energy for orders"),
    "maneuver_cost": N_("Energy for maneuvers"), "reserve_cost": N_("Energy to reserve a defence"),
    "improvise_cost": N_("Energy to improvise a defence"), "armor": N_("to its armor, if it has any"),
    "squad_attacks": N_("attacks a round"),
}  # fmt: skip
STATES = {
    "active": N_("in the fight"), "out": N_("out of the fight"), "guard-broken": N_("without guard"),
    "wounded": N_("wounded"), "defenseless": N_("defenseless"),
}  # fmt: skip
CONTROL = {
    "ours": N_("led by us"), "theirs": N_("led by them"), "even": N_("even"), "not-ours": N_("not ours"),
    "not-theirs": N_("not theirs"),
}  # fmt: skip
BLOCKADES = {"ours": N_("its side blockades %(zone)s"), "theirs": N_("the enemy blockades %(zone)s")}
# Each test, and its opposite.
IS = N_("%(who)s is %(what)s"), N_("%(who)s is not %(what)s")
ON_SIDE = N_("%(who)s is on %(side)s"), N_("%(who)s is not on %(side)s")
BEARS = N_("%(who)s has the trait %(trait)s"), N_("%(who)s does not have the trait %(trait)s")
TAGGED = N_("%(who)s is tagged %(trait)s"), N_("%(who)s is not tagged %(trait)s")
WIELDS = N_("%(who)s wields %(weapon)s"), N_("%(who)s does not wield %(weapon)s")
HOLDS = N_("%(who)s holds %(stance)s"), N_("%(who)s does not hold %(stance)s")
STANDS = (
    N_("%(who)s stands in a zone marked %(trait)s"),
    N_("%(who)s does not stand in a zone marked %(trait)s"),
)
WITHIN = N_("%(who)s is within %(links)s"), N_("%(who)s is not within %(links)s")
IN_ZONE = N_("%(who)s is in %(zone)s"), N_("%(who)s is not in %(zone)s")
NEAR = N_("there is %(somebody)s"), N_("there is no %(nobody)s")
USING = N_("it comes from %(source)s"), N_("it does not come from %(source)s")


def stat_name(stat: str) -> str:
    return _(STATS[stat]) if stat in STATS else word(stat).lower()


class Clauses:
    """`user` is what `self` is called. `name` knows the ids that a ruling or a cue may use in place of roles."""

    def __init__(
        self, rules: Ruleset | None = None, user: str | None = None, name: Callable[[str], str] | None = None
    ) -> None:
        self._rules, self._name = rules, name
        self._user, self._target = _("it") if user == "it" else user or _("the user"), _("the target")

    def unaimed(self) -> Self:
        """For what nobody aims, such as a trigger, whose `target` is whoever else has a part in the event."""
        words = copy(self)
        words._target = _("the other party")
        return words

    def item(self, shelf: str, id: str) -> str:
        items: Mapping[str, Content] = getattr(self._rules, shelf, {})
        return written(name_of(items, id)) if id in items else called(id)

    def role(self, role: str) -> str:
        match role:
            case "self" | "target":
                return self._user if role == "self" else self._target
            case "here" | "there":
                return self.zone("self" if role == "here" else "target")
            case "leader":
                return _("%(who)s's leader", who=self._user)
            case "other":
                return _("the other one")
        if self._name:
            return self._name(role)
        return named(ZONES[role].name, "zone") if role in ZONES else called(role)

    def zone(self, role: str) -> str:
        if role not in ROLES or role in ("here", "there"):
            return self.role(role)
        return _("its zone") if (who := self.role(role)) == _("it") else _("%(who)s's zone", who=who)

    def group(self, each: Each, centre: str, some: str = "each") -> str:
        """`some` is `each`, `one`, `a`, or empty."""
        some = "one" if each.one and some == "each" else some
        nearest = _("the nearest %(num)s", num=each.most) if each.most else None
        noun = noted(
            self._placed(self.members(each), each, centre), _(FIRST[each.one]) if each.one else nearest
        )
        noun = self.that(noun, each.when)
        return with_article(noun) if some == "a" else _(SOME[some], noun=noun) if some else noun

    def members(self, each: Each) -> str:
        if each.kind == "any" and each.side in FRIEND_OR_FOE:
            noun = _(FRIEND_OR_FOE[each.side])
        else:
            noun = _(OF_A_SIDE[each.side], noun=_(KINDS[each.kind])) if each.side else _(KINDS[each.kind])
        return _("other %(noun)s", noun=noun) if each.others else noun

    def _placed(self, group: str, each: Each, centre: str) -> str:
        nearest, farthest = each.links
        who = self.role({"here": "self", "there": "target"}.get(centre, centre))
        if farthest == 0 and centre in ROLES:
            return _("%(group)s in %(zone)s", group=group, zone=self.zone(centre))
        if farthest == 0:
            return _("%(group)s at %(who)s", group=group, who=who)
        if nearest == 0 and farthest >= MAX_ZONES:
            return _("%(group)s on the field", group=group)
        if nearest == 0:
            return _("%(group)s within %(links)s of %(who)s", group=group, links=links(farthest), who=who)
        span = _("%(least)s to %(links)s", least=nearest, links=links(farthest))
        span = span if nearest < farthest else links(farthest)
        return _("%(group)s %(links)s from %(who)s", group=group, links=span, who=who)

    def that(self, group: str, when: When | None) -> str:
        """A group, with a test on each of its members."""
        if not when:
            return group
        test = self.test(when, _("it"))
        if (short := without_subject(test, _("it"))) != test:
            return _("%(group)s that %(test)s", group=group, test=short)
        return _("%(group)s (if %(test)s)", group=group, test=test)

    def test(self, when: When, subject: str | None = None) -> str:
        who = self.role(when.of) if when.of else subject or self._user
        parts = [text for text, _opposite in self._parts(when, who)]
        if len(parts) > 1 and when.any and not _only_using(when.any):
            parts[-1] = _("either %(tests)s", tests=parts[-1])
        short = [
            without_subject(part, who) if before != without_subject(before, who) else part
            for before, part in zip(["", *parts], parts, strict=False)
        ]
        return joined(AND, short).replace(" and is a", " and a") or _("anything goes")

    def _parts(self, when: When, who: str) -> Iterator[tuple[str, str]]:
        """Each with its opposite, if that can be said as briefly."""
        yield from self._said_of(when, who)
        if when.state:
            yield _both(IS, who=self.role(when.target) if when.target else who, what=_(STATES[when.state]))
        zone = self.role(when.zone) if when.zone else _("the zone")
        if when.control:
            yield _both(IS, who=zone, what=_(CONTROL[when.control]))
        if when.blockade:
            yield _(BLOCKADES[when.blockade], zone=zone), ""
        if when.near:
            somebody, nobody = (self.group(when.near, when.of or "self", some) for some in ("a", ""))
            yield _both(NEAR, somebody=somebody, nobody=nobody)
        if when.using:
            yield _using([when.using])
        if when.round:
            yield _("it is round %(num)s", num=when.round), ""
        if when.round_at_least:
            yield _("it is round %(num)s or later", num=when.round_at_least), ""
        yield from ((self.test(part, who), "") for part in when.all)
        if when.not_:
            yield self._negated(when.not_, who), ""
        if using := _only_using(when.any):
            yield _using(using)
        elif when.any:
            yield joined(OR, (self.test(part, who) for part in when.any)), ""

    def _negated(self, when: When, who: str) -> str:
        who = self.role(when.of) if when.of else who
        if when.any and when == When(any=when.any, of=when.of) and not _only_using(when.any):
            return joined(AND, (self._negated(part, who) for part in when.any))
        match list(self._parts(when, who)):
            case [(_text, opposite)] if opposite:
                return opposite
        return _("it is not so that %(test)s", test=self.test(when, who))

    def _said_of(self, when: When, who: str) -> Iterator[tuple[str, str]]:
        if when.side and when.side not in FRIEND_OR_FOE:
            yield _both(ON_SIDE, who=who, side=_(SIDES[when.side]))
        for what in (
            when.is_ and self.role(when.is_),
            when.side in FRIEND_OR_FOE and with_article(_(FRIEND_OR_FOE[when.side])),
            when.grade and with_article(word(when.grade)),
            when.kind and with_article(_(KINDS[when.kind])),
            when.condition and in_condition(when.condition),
        ):
            yield from [_both(IS, who=who, what=what)] if what else []
        if when.tag:
            is_a_trait = when.tag in getattr(self._rules, "traits", ())
            yield _both(BEARS if is_a_trait else TAGGED, who=who, trait=self.item("traits", when.tag))
        if when.weapon:
            yield _both(WIELDS, who=who, weapon=self.item("weapons", when.weapon))
        if when.stance:
            yield _both(HOLDS, who=who, stance=self.item("maneuvers", when.stance))
        if when.ground:
            is_a_kind = when.ground in get_args(ZoneKind)
            yield _both(
                STANDS, who=who, trait=word(when.ground) if is_a_kind else self.item("traits", when.ground)
            )
        if when.within:
            yield _both(WITHIN, who=who, links=links(when.within))
        elif when.within == 0:
            yield _both(IN_ZONE, who=who, zone=_("the same zone"))
        if (most := when.wounds_at_most) is not None:
            yield _("%(who)s has at most %(num)s %(wounds)s left", who=who, num=most, wounds=wounds(most)), ""
        if (least := when.wounds_at_least) is not None:
            yield (
                _("%(who)s has at least %(num)s %(wounds)s left", who=who, num=least, wounds=wounds(least)),
                "",
            )
        if when.zone and not (when.control or when.blockade):
            yield _both(IN_ZONE, who=who, zone=self.role(when.zone))
        if what := called(when.tally) if when.tally else when.stat and stat_name(when.stat):
            yield _(_bounds(when), who=who, what=what, least=when.at_least, most=when.at_most), ""


def in_condition(condition: str) -> str:
    """What follows "is"."""
    return with_article(word(condition).lower()) if condition == "yoma" else word(condition).lower()


def wounds(number: int) -> str:
    """The noun alone."""
    return singular(number, _("Wounds"))


def _bounds(when: When) -> str:
    match when.at_least, when.at_most:
        case None, None:
            return N_("%(who)s has any %(what)s")
        case None, 0:
            return N_("%(who)s has no %(what)s")
        case None, _:
            return N_("%(who)s has at most %(most)s %(what)s")
        case _, None:
            return N_("%(who)s has at least %(least)s %(what)s")
    return N_("%(who)s has at least %(least)s and at most %(most)s %(what)s")


def _both(templates: tuple[str, str], **values: object) -> tuple[str, str]:
    return _(templates[0], **values), _(templates[1], **values)


OWN_SOURCES = {"critical": N_("a Critical Hit"), "move": N_("a move"), "attack": N_("an attack")}


def _using(slugs: Sequence[str]) -> tuple[str, str]:
    sources = (_(OWN_SOURCES[slug]) if slug in OWN_SOURCES else called(slug) for slug in slugs)
    text, opposite = _both(USING, source=either(sources))
    return _("it is a Critical Hit") if list(slugs) == ["critical"] else text, opposite


def _only_using(tests: Sequence[When]) -> list[str]:
    """Their words, if each asks only what is being used."""
    words = [test.using for test in tests if test.using and test == When(using=test.using)]
    return words if len(words) == len(tests) else []
