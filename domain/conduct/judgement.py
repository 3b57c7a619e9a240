"""What the field looks like to one unit: who matters how much, and what a blow would do.

Worth is counted in attacks a round. One who can make five, and keeps its side in the fight, is worth 8.
"""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from domain.aggregates.field import Combatant, Field
from domain.aggregates.fight import Unit
from domain.aggregates.squad import Squad
from domain.conduct.styles import STYLES, Reason
from domain.referee.combat.ranking import left_of, ranked
from domain.referee.sheets.modifiers import bears, total_of
from domain.rules.cast import Policy
from domain.rules.cues import Prepared
from domain.rules.effects import Win
from domain.words import Conduct, Side
from domain.work import spend

FOR_THE_SIDE = 3  # a battle is lost with the last who takes breaths
PREFERRED = 3
AT_A_GLANCE = 4
AT_LEAST = [1 - ways / 100 for ways in accumulate([0, 0, 0, *range(1, 11), *range(9, 0, -1)])]


def chance(needed: int) -> float:
    """That 2d10 reach this."""
    return AT_LEAST[min(21, max(0, needed))]


class Goals(NamedTuple):
    """What the open objectives ask of a unit."""

    fell: tuple[str, ...] = ()
    post: str | None = None  # a zone to reach or to hold


def goals_of(unit: Unit, cues: Iterable[Prepared]) -> Goals:
    fell, post = [], None
    for cue in (each.cue for each in cues):
        winner: Side | None = None
        for effect in cue.effects:
            if isinstance(effect, Win) and (effect.side == "ally" or effect.side == "enemy"):
                winner = effect.side
        if winner is None:
            continue
        zone = cue.when.zone if cue.when else None
        if cue.who and (cue.event in ("down", "wounded", "routed")) == (winner == unit.side):
            fell.append(cue.who)  # its fall wins for us, or its escape for them
        elif zone and winner == unit.side and cue.who in (None, unit.id):
            post = zone
    return Goals(tuple(fell), post)


class Judgement:
    """One that is `hasty` looks only at the nearest foes, and judges a crowd by one of each side."""

    def __init__(
        self, field: Field, unit: Unit, conduct: Conduct, policy: Policy, goals: Goals, hasty: bool = False
    ) -> None:
        self.is_hasty = hasty
        self.field, self.unit, self.conduct, self.policy, self.goals = field, unit, conduct, policy, goals
        self.style, self.side = STYLES[conduct], unit.side
        self._units = field.fight.units
        if duel := field.duelling:
            self.foes: list[Combatant] = [duel.rival_of(unit.id)]
        elif hasty:
            self.foes = ranked(field, unit, "nearest")[:AT_A_GLANCE]
        else:
            self.foes = [who for who in field.standing() if who.side != unit.side]
        spend(10 + 2 * len(self.foes))
        self.wanted = self._preferred()
        self.stakes = {foe.id: self._stake(foe) for foe in self.foes}

    def threat(self, who: Combatant) -> float:
        """What it is worth to its side."""
        if (own := self._units.get(who.id)) and own.max_energy:
            return own.max_energy / 2 + FOR_THE_SIDE
        if isinstance(who, Squad):
            return 1.5 if who.commander else 0.5
        if who.controller:
            return 2
        return 0.15 * who.wounds if who.grade == "mob" else 1.5 if who.traits else 0.4

    def stake(self, who: Combatant) -> float:
        """What one of its Wounds is worth. The fewer it has left, the more."""
        return self.stakes.get(who.id) or self.threat(who) / max(1, left_of(who))

    def harm(self, by: Combatant, who: Combatant, wounds: float, using: tuple[str, ...]) -> float:
        """The worth of so many Wounds. One that seems to shrug them off is still worth trying."""
        field, left = self.field, left_of(who)
        if wounds and (who.marks or by.marks):
            spend(6)
            if bears(field, who, "immune", by.id, using):
                return 0
            change = total_of(field, who, "damage_taken", by.id, using) + total_of(
                field, by, "damage", who.id, using
            )
            wounds = max(min(wounds, field.rules.attack.least_wounds), wounds + change)
            left -= bears(field, who, "undying", by.id, using)
            wounds, left = max(wounds, 0.1), max(left, 1)
        return self.stake(who) * min(wounds, left)

    def why_at(self, foe: Combatant) -> Reason:
        if foe.id in self.goals.fell:
            return "objective"
        return "preferred" if foe.id in self.wanted else "finishes" if left_of(foe) == 1 else "best-blow"

    def _stake(self, foe: Combatant) -> float:
        threat = self.threat(foe)
        if foe.id in self.goals.fell or foe.id in self.wanted:
            threat = PREFERRED * max(threat, 5 + FOR_THE_SIDE)
        return threat / max(1, left_of(foe))

    def _preferred(self) -> list[str]:
        """The foes that the policy's `prefer` points at."""
        if not (word := self.policy.prefer) or self.field.duelling:
            return []
        if word == "squads":
            return [foe.id for foe in self.foes if isinstance(foe, Squad)]
        return [foe.id for foe in ranked(self.field, self.unit, word)[:1]] or [word]
