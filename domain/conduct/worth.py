"""What effects are worth to a side, read from their own data, so that a conduct can use a spell it has never met."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from domain import work
from domain.aggregates.battle import Zone
from domain.aggregates.field import Combatant
from domain.aggregates.marks import Mark
from domain.aggregates.prompts import Cause
from domain.aggregates.squad import Squad
from domain.conduct.judgement import Judgement, chance
from domain.referee.combat.ranking import left_of
from domain.referee.effects.effects import centre_of, holders_of
from domain.referee.sheets.traits import pools_of, side_meant, tally_of, traits_of
from domain.referee.sheets.when import around, cast, holds
from domain.rules import effects as fx
from domain.rules.effects import Effect
from domain.rules.when import Each
from domain.words import SIDES

# The share of its bearer's worth that a condition, or a point of a stat, adds for a round.
CONDITIONS = {
    "stunned": -0.35, "disarmed": -0.1, "defenseless": -0.12, "exposed": -0.12, "rooted": -0.04, "undying": 0.15,
    "immune": 0.3, "unerring": 0.25, "untargetable": 0.2, "blockading": 0.01, "gravely-wounded": -0.05,
}  # fmt: skip
STATS = {
    "attack": 0.03, "defense": 0.03, "armor": 0.02, "all_rolls": 0.04, "courage": 0.03, "damage": 0.15, "energy": 0.04,
    "damage_taken": -0.12, "hazard": -0.2, "dread": -0.2, "attack_cost": -0.1, "domination_percent": 0.0001,
}  # fmt: skip
OTHER = 0.004
RESOURCES = {
    "cohesion": 0.25,
    "energy": 0.04,
    "guard": 0.03,
    "fate_uses": 0.03,
    "score": 1,
    "max_wounds": 0.1,
}


A_GLANCE = 15_000  # the work that a hasty conduct gives to one ability
KEPT_BACK = 20_000  # for its moves, and for pricing


def worth_of(mind: Judgement, effects: Iterable[Effect], cause: Cause) -> float:
    """In haste, what takes too long to judge is worth nothing."""
    if not mind.is_hasty:
        return _sum(mind, effects, cause)
    with suppress(work.Overrun), work.at_most(min(A_GLANCE, work.left() - KEPT_BACK)):
        return _sum(mind, effects, cause)
    return 0


def _sum(mind: Judgement, effects: Iterable[Effect], cause: Cause) -> float:
    return sum([_worth(mind, effect, cause) for effect in effects])


def _worth(mind: Judgement, effect: Effect, cause: Cause) -> float:
    field = mind.field
    work.spend(8)
    if not holds(field, effect.when, cause):
        return _sum(mind, getattr(effect, "otherwise", ()), cause)
    if (centre := centre_of(field, effect, cause)) is None:
        return 0
    match effect:
        case fx.Win():
            return 100 if side_meant(effect.side, mind.side) == mind.side else -100
        case fx.Summon():
            return effect.count * (2 if side_meant(effect.side, mind.side) == mind.side else -2)
    if getattr(effect, "aura", False) or (isinstance(centre, Zone) and not effect.each):
        reached = around(field, centre, effect.each or Each(), mind.side, cause)
    else:
        reached = [
            who for who in holders_of(field, effect, centre, mind.side, cause) if not isinstance(who, Zone)
        ]
    work.spend(3 * len(reached))
    weighed = _standing_for(reached) if mind.is_hasty else [(who, 1) for who in reached]
    if isinstance(effect, fx.Pick):
        return max(
            (_sum(mind, effect.effects, replace(cause, other=who.id)) for who, _ in weighed), default=0
        )
    if isinstance(effect, fx.STEPWISE):
        is_aimed = bool(effect.each) or effect.target != "self"
        return sum(
            [
                count * _of_branches(mind, effect, who, replace(cause, target=who.id) if is_aimed else cause)
                for who, count in weighed
            ]
        )
    return sum([_to(mind, effect, who, cause) * (n if who.side == mind.side else -n) for who, n in weighed])


def _standing_for(crowd: list[Combatant]) -> list[tuple[Combatant, int]]:
    """One of each side, with how many it stands for."""
    sides = ([who for who in crowd if who.side == side] for side in SIDES)
    return [(each[0], len(each)) for each in sides if each]


def _of_branches(mind: Judgement, effect: Effect, who: Combatant, cause: Cause) -> float:
    match effect:
        case fx.MakeRoll() | fx.Save():
            odds = _odds(mind, effect, who, cause)
            return odds * _sum(mind, effect.success, cause) + (1 - odds) * _sum(mind, effect.failure, cause)
        case fx.Die():
            work.spend(len(effect.rows))
            firsts = (0, *(row.up_to for row in effect.rows))
            rows = zip(firsts, effect.rows, strict=False)
            return (
                sum((row.up_to - first) * _sum(mind, row.effects, cause) for first, row in rows)
                / effect.sides
            )
        case fx.Choice():
            options = (each for each in effect.options if holds(mind.field, each.when, cause))
            return max((_sum(mind, each.effects, cause) for each in options), default=0)
        case fx.FreeAttack():
            technique = mind.field.rules.techniques[effect.technique]
            odds = chance(who.defense - technique.bonus - effect.bonus - 2)
            harm = mind.stake(who) * min(left_of(who), technique.wounds * technique.strikes)
            return odds * harm * (-1 if who.side == mind.side else 1)
        case fx.Group():
            return _sum(mind, effect.effects, cause)
    return 0  # what the GM will say to a question, or a cue will do, is not for a conduct to know


def _odds(mind: Judgement, effect: fx.MakeRoll | fx.Save, who: Combatant, cause: Cause) -> float:
    def score(holder: object, attribute: str | None) -> int:
        return getattr(getattr(holder, "attributes", None), attribute or "", 0)

    if isinstance(effect, fx.Save):
        return chance(effect.against - score(who, effect.attribute) - effect.bonus)
    target, against = mind.field.holder(cause.target), effect.against
    if isinstance(against, int):
        bar = against + score(target, effect.plus)
    else:
        bar = getattr(target, "defense", 10) if against == "defense" else 11 + score(target, against)
    skill = bool(effect.skill or effect.proficiency)
    return chance(bar - score(cast(mind.field, effect.by, cause), effect.attribute) - effect.bonus - skill)


def _to(mind: Judgement, effect: Effect, who: Combatant, cause: Cause) -> float:
    """To the side of the one that it falls on."""
    field, threat = mind.field, mind.threat(who)
    work.spend(len(who.marks))
    if not who.is_active:
        return threat / 2 if _revives(effect) else 0
    match effect:
        case fx.Adjust():
            return _of_a_change(mind, effect, who, cause)
        case fx.Modify() | fx.Impose():
            stat = effect.stat if isinstance(effect, fx.Modify) else effect.condition
            if any(mark.stat == stat and (mark.rule == cause.rule or not mark.by) for mark in who.marks):
                return 0  # it bears that already
            return threat * _share(stat, getattr(effect, "by", 0)) * _rounds(effect)
        case fx.Grant() if effect.trait not in traits_of(field, who):
            return _of_a_trait(mind, effect.trait, who) * _rounds(effect)
        case fx.Clear():
            return -sum(_of_a_mark(mind, mark, who) for mark in who.marks if _is_cleared(mark, effect))
        case fx.SetStatus() if effect.status != "active":
            return -threat
        case fx.Turn() if side_meant(effect.to, mind.side) != who.side:
            return -2 * threat
        case fx.Push():
            return -0.03 * threat
        case fx.Tally() if effect.tally in pools_of(field, who) and not tally_of(field, who, effect.tally):
            return 0.25 * threat * ((effect.by if effect.to is None else effect.to) > 0)  # such as a reload
    return 0


def _of_a_change(mind: Judgement, effect: fx.Adjust, who: Combatant, cause: Cause) -> float:
    user, by = mind.field.holder(cause.user), effect.by
    if effect.stat in ("wounds", "members") and by < 0:
        return -mind.harm(who if user is None or isinstance(user, Zone) else user, who, -by, cause.using)
    if effect.stat in ("wounds", "members"):
        full = who.max_strength if isinstance(who, Squad) else who.max_wounds
        return mind.threat(who) / (left_of(who) + 1) * min(by, full - left_of(who)) / 2
    if effect.stat == "cohesion":
        by = min(by, max(0, who.starting_cohesion - who.cohesion)) if isinstance(who, Squad) else 0
    return mind.threat(who) * RESOURCES.get(effect.stat, 0) * by


def _of_a_trait(mind: Judgement, id: str, who: Combatant) -> float:
    trait = mind.field.rules.traits[id]
    always = sum(
        _share(getattr(each, "stat", "") or getattr(each, "condition", ""), getattr(each, "by", 0))
        for each in trait.always
    )
    ticks = (*trait.upkeep, *(effect for trigger in trait.triggers for effect in trigger.effects))
    work.spend(len(trait.always) + len(ticks) // 4)
    own = (
        each
        for each in ticks
        if isinstance(each, fx.Adjust) and each.target == "self" and each.stat == "wounds"
    )
    gives = 0.03 * bool(trait.techniques or trait.maneuvers)
    return mind.threat(who) * (always + gives + 0.2 * sum(each.by for each in own))


def _of_a_mark(mind: Judgement, mark: Mark, who: Combatant) -> float:
    if mark.stat == "trait" and mark.trait:
        return _of_a_trait(mind, mark.trait, who)
    return 2 * mind.threat(who) * _share(mark.stat, mark.by)


def _is_cleared(mark: Mark, effect: fx.Clear) -> bool:
    return effect.label.casefold() in (mark.key.casefold(), mark.stat, mark.trait)


def _share(stat: str, by: int) -> float:
    if not by:
        return CONDITIONS.get(stat, 0)
    return max(-0.5, min(0.5, by * STATS.get(stat, -OTHER if stat.endswith("_cost") else OTHER)))


def _rounds(effect: fx.Lasting | fx.Grant) -> float:
    if effect.until in ("end", "stance") and effect.lulls == 1:
        return 2
    return min(2, effect.lulls) if effect.until in ("lull", "end", "lull-or-move", "move") else 0.4


def _revives(effect: Effect) -> bool:
    if isinstance(effect, fx.Adjust):
        return effect.stat == "wounds" and effect.by > 0
    return isinstance(effect, fx.SetStatus) and effect.status == "active"
