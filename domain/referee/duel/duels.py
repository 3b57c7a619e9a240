"""How a duel opens, goes from bout to bout and closes, on its own or as an ikkiuchi within a battle."""

from collections.abc import Iterator

from msgspec.structs import replace

from domain.actions import Challenge, Yield
from domain.aggregates.battle import Resumed, Suspended
from domain.aggregates.duel import BoutBegan, Duel, DuelOpened, ReachCancelled, StoodOff, Terms, Verdict
from domain.aggregates.field import Field
from domain.aggregates.fight import Unit
from domain.aggregates.marks import Mark, Marks
from domain.aggregates.prompts import Step
from domain.errors import NeverLegal
from domain.messages import message
from domain.referee.battle import endings
from domain.referee.combat import defence, guard
from domain.referee.effects import adjusting, harm
from domain.referee.effects.arriving import OLD_WOUNDS
from domain.referee.engine import count, marking
from domain.referee.engine.quotes import Quote, Rule, enemies_of, enemy_of, in_a_duel, must_carry, on_the_map
from domain.referee.engine.referee import Referee, step
from domain.referee.sheets.traits import tally_of
from domain.rules.content import Blade, Weapon
from domain.rules.ruleset import Ruleset

REACH = message("Reach advantage")


def guard_of(unit: Unit, rules: Ruleset) -> int:
    mastery: int = getattr(rules.guard, unit.tier) if unit.tier else 0
    return max(1, rules.guard.base + max(unit.attributes.finesse, unit.attributes.wisdom) + mastery)


def outcome_matrix(rules: Ruleset) -> tuple[Verdict, ...]:
    regard = rules.regard
    bands = ((regard.high, regard.most), (regard.low + 1, regard.high - 1), (-regard.most, regard.low))
    words = {
        True: (regard.high_win, regard.middle_win, regard.low_win),
        False: (regard.high_loss, regard.middle_loss, regard.low_loss),
    }
    return tuple(
        Verdict(won, *band, word) for won in words for band, word in zip(bands, words[won], strict=True)
    )


def open_duel(ref: Referee, id: str, terms: Terms, duelists: tuple[Unit, ...]) -> None:
    ref.record(DuelOpened(terms, duelists, {unit.id: guard_of(unit, ref.rules) for unit in duelists}), id)


def begin_bout(ref: Referee) -> None:
    first, second = ref.field.fight.units.values()
    _weigh_reach(ref, first, second)
    _weigh_reach(ref, second, first)
    count.begin_round(ref)
    level = {
        (count.place_of(ref.field, unit), unit.attributes.finesse) for unit in ref.field.fight.units.values()
    }
    if len(level) == 1:
        ref.record(StoodOff(level.pop()[0]))


def _weigh_reach(ref: Referee, unit: Unit, rival: Unit) -> None:
    """The longer weapon cancels the shorter one's reach benefits."""
    field = ref.field
    blades: list[Blade] = [
        guard.weapon_of(field, unit) or Weapon(),
        *(ref.rules.techniques[id] for id in defence.techniques_of(field, unit, "attack")),
    ]
    initiative = max(each.reach_initiative for each in blades)
    penalty = max(each.reach_penalty for each in blades)
    if (initiative or penalty) and guard.is_outreached(field, unit, rival):
        ref.record(ReachCancelled(unit.id, rival.id))
        return
    if initiative:
        marking.lay(ref, unit, Mark("initiative", REACH, initiative, "breath", rule="weapons"))
    if penalty:
        marking.lay(ref, rival, Mark("approach", REACH, -penalty, "attack", rule="weapons"))


def judge(ref: Referee, duel: Duel) -> bool:
    """Ends the duel or the bout if it has been decided, and says whether it had."""
    units = duel.fight.units.values()
    standing = [unit.id for unit in units if unit.is_active]
    champions = [unit.id for unit in units if duel.score[unit.id] > duel.terms.bouts // 2]
    if len(standing) < 2:
        endings.end_fight(ref, next(iter(standing), None))
    elif champions:
        endings.end_fight(ref, champions[0])
    elif duel.bout_won:
        count.cut_breath_short(ref, message("The bout is over."))
        ref.record(BoutBegan(duel.bout + 1))
        for unit in units:
            harm.drop_stance(ref, unit)
            marking.lift(ref, unit, "lull", "breath", "attack")
            if duel.terms.sparring_wounds:
                whole = unit.max_wounds - tally_of(ref.field, unit, OLD_WOUNDS)
                adjusting.change(ref, unit.id, "wounds", max(0, whole - unit.wounds), message("a new bout"))
            if duel.guard[unit.id] and not ref.rules.guard.restored_each_bout:
                guard.erode(
                    ref, unit.id, duel.max_guard[unit.id] - duel.guard[unit.id], message("the last bout")
                )
        begin_bout(ref)
    else:
        return False
    return True


def quote_yield(field: Field, unit: Unit, action: Yield) -> Quote:
    in_a_duel(field, message("Yielding"))
    return Quote(message("Yield"), 0)


def give_in(ref: Referee, unit: Unit, action: Yield, quote: Quote) -> None:
    endings.end_fight(ref, in_a_duel(ref.field, message("Yielding")).rival_of(unit.id).id)


def quote_challenge(field: Field, unit: Unit, challenge: Challenge) -> Quote:
    on_the_map(field, message("challenge"))
    for who in (field.combatant(unit.id), enemy_of(field, unit, challenge.target)):
        if not isinstance(who, Unit) or not who.takes_breaths:
            raise NeverLegal(
                "cannot-duel",
                "An ikkiuchi needs two individuals with Energy; %(name)s is none.",
                name=who.called,
            )
    if challenge.bouts != 1 and challenge.mode != "sparring":
        raise NeverLegal("one-bout", "Only sparring has more than one bout.")
    rules = field.rules.duel
    must_carry(field, unit, field.combatant(challenge.target), rules.challenge_within, message("A challenge"))
    return Quote(
        message("Challenge"), rules.challenge_cost, once="challenge" if rules.challenge_once_a_round else None
    )


def challenges(field: Field, unit: Unit, planning: bool) -> Iterator[Challenge]:
    if not field.duelling and (planning or "challenge" not in unit.used):
        for foe in enemies_of(field, unit):
            if isinstance(foe, Unit) and foe.takes_breaths:
                yield from (Challenge(unit.id, foe.id), Challenge(unit.id, foe.id, "sparring"))


def challenge(ref: Referee, unit: Unit, action: Challenge, quote: Quote) -> None:
    ref.then(Step("challenged", unit.id, action, action.target))
    ref.ask("challenge", action.target, "accept", "decline")


@step("challenged")
def challenged(ref: Referee, step: Step) -> None:
    assert isinstance(step.action, Challenge) and ref.field.battle is not None
    pair = (ref.field.unit(step.unit), ref.field.unit(step.target))
    if step.option != "accept" or not all(unit.is_active for unit in pair):
        return
    id = f"ikkiuchi-{ref.field.battle.duels + 1}"
    ref.record(Suspended(tuple(act for act in ref.acts if act.waited)))
    ref.acts = [act for act in ref.acts if not act.waited]
    duelists = (
        replace(unit, zone="", marks=_lasting(unit.marks), stance=None, has_acted=False) for unit in pair
    )
    matrix = outcome_matrix(ref.rules) if step.action.before_lord else ()
    open_duel(
        ref, id, Terms(step.action.mode, "issoku-itto", step.action.bouts, matrix=matrix), tuple(duelists)
    )
    begin_bout(ref)


@step("back-to-the-battle")
def back_to_the_battle(ref: Referee, step: Step) -> None:
    """Wounds, injuries and Fate uses carry over; each returns with the Energy that they left with."""
    battle, duel = ref.field.battle, ref.field.duel
    assert battle is not None and duel is not None
    left = [battle.fight.units[id] for id in duel.fight.units]
    ref.record(Resumed(tuple(_returned(unit, duel.fight.units[unit.id]) for unit in left)))
    ref.acts[:0] = battle.held
    for unit in left:
        if ref.rules.duel.ikkiuchi_spends_energy:
            beyond = max(0, unit.energy - duel.fight.units[unit.id].energy)
            adjusting.change(ref, unit.id, "energy", -beyond, message("the ikkiuchi"))
        if not duel.fight.units[unit.id].is_active:
            harm.drop_stance(ref, unit)
            harm.mourn(ref, unit)
            endings.felled_in_a_duel(ref, unit.id)


def _returned(before: Unit, after: Unit) -> Unit:
    marks = (*(mark for mark in before.marks if mark.until != "end"), *_lasting(after.marks))
    return replace(
        after,
        zone=before.zone, energy=before.energy, marks=marks, stance=before.stance, reserved=before.reserved,
        used=before.used, has_acted=before.has_acted,
    )  # fmt: skip


def _lasting(marks: Marks) -> Marks:
    return tuple(mark for mark in marks if mark.until == "end")


CHALLENGE = Rule(challenges, quote_challenge, challenge)
YIELD = Rule(lambda field, unit, _: [Yield(unit.id)] if field.duelling else [], quote_yield, give_in)
