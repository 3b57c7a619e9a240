"""An encounter's cues as a seat may see them, and how near each objective is."""

from typing import NamedTuple

from domain.aggregates.field import Combatant, Field
from domain.aggregates.squad import Squad
from domain.log.state.encounter import Encounter
from domain.messages import N_
from domain.referee.cues import counts_of
from domain.referee.sheets.when import FAR, links_between
from domain.rules import effects as fx
from domain.rules.checking import nodes
from domain.rules.cues import OF_NOBODY, Cue, Prepared
from domain.rules.when import When
from domain.words import SIDES, Side
from projections.describe.cue_text import CuePhrases
from projections.language.grammar import links, noted, sentences
from projections.language.i18n import _, named, ngettext, pgettext
from projections.language.names import Names
from projections.language.vocabulary import word
from projections.sight import Sight
from projections.view import View

# By whether rounds are counted, and whether they must be in a row.
REPEATS = {
    (True, False): N_("%(done)s of %(num)s rounds"), (True, True): N_("%(done)s of %(num)s rounds in a row"),
    (False, False): N_("%(done)s of %(num)s times"), (False, True): N_("%(done)s of %(num)s times in a row"),
}  # fmt: skip
LEFT = {
    "minion": N_("%(who)s has %(left)s of %(full)s members left"),
    "mob": N_("%(who)s has %(left)s of %(full)s heads left"),
}


class CueView(View):
    id: str
    name: str
    text: str
    secret: bool  # it has not sprung, so only the GM knows of it until the seal
    written: int  # the entry
    at: str
    fired: int
    uses: int
    cue: Cue


class ObjectiveView(View):
    id: str
    name: str
    side: Side | None  # that wins by it
    text: str
    progress: str
    done: int | None  # so many of `needed`, where that can be counted
    needed: int | None
    met: bool
    label: str = ""  # the name, with who or what it is about


class Progress(NamedTuple):
    text: str
    done: int | None = None
    needed: int | None = None


def cues_view(state: Encounter, sight: Sight, name: Names) -> list[CueView]:
    secret = [each.prepared for each in state.secrets.cues] if sight.sees_secrets else []
    known = [each.cue for each in (*state.table.cues, *secret)]
    return [
        CueView(
            each.cue.id, named(each.cue.title, "cue"), _phrases(each.cue, state.field, name, known).text(), is_secret,
            each.seq, each.at, counts_of(state.field, each)[0], each.cue.uses, each.cue,
        )
        for is_secret, some in ((False, state.table.cues), (True, secret))
        for each in some
    ]  # fmt: skip


def objectives_view(state: Encounter, name: Names) -> list[ObjectiveView]:
    """An objective is an open cue that can end the encounter."""
    wins = ((each, _win_of(each.cue)) for each in state.table.cues)
    return [_objective(state.field, each, win, name) for each, win in wins if win]


def is_objective(cue: Cue) -> bool:
    return not cue.secret and _win_of(cue) is not None


def subject_of(cue: Cue) -> str:
    return cue.who or (cue.when and cue.when.zone) or ""


def with_subject(title: str, subject: str) -> str:
    """A form puts no name in a title, where a renaming would leave it behind. So the present one is added."""
    return title if subject.casefold() in title.casefold() else noted(title, subject)


def _phrases(cue: Cue, field: Field, name: Names, known: list[Cue]) -> CuePhrases:
    return CuePhrases(cue, field.rules, lambda id: name(id) if field.holder(id) else None, known)


def _win_of(cue: Cue) -> fx.Win | None:
    return next((node for node, _ in nodes(cue.effects, "") if isinstance(node, fx.Win)), None)


def _objective(field: Field, prepared: Prepared, win: fx.Win, name: Names) -> ObjectiveView:
    cue, progress = prepared.cue, _progress(field, prepared, name)
    side = next((side for side in SIDES if side == win.side), None)
    # Its `win` may hang on a roll or a question, so that it can fire without ending anything.
    if is_met := field.is_over and counts_of(field, prepared)[0] > 0:
        progress = Progress(pgettext("objective", "Met"), progress.needed, progress.needed)
    title, subject = named(cue.title, "cue"), subject_of(cue)
    label = with_subject(title, name(subject) if subject and field.holder(subject) else "")
    occasion = sentences([_phrases(cue, field, name, []).occasion()])
    return ObjectiveView(cue.id, title, side, occasion, *progress, is_met, label)


def _progress(field: Field, prepared: Prepared, name: Names) -> Progress:
    cue, when = prepared.cue, prepared.cue.when or When()
    if cue.times > 1:
        met, form = counts_of(field, prepared)[1], REPEATS[cue.event in OF_NOBODY, cue.in_a_row]
        return Progress(_(form, done=met, num=cue.times), met, cue.times)
    if cue.event in OF_NOBODY and (due := when.round or when.round_at_least):
        needed = due - 1 if cue.event == "round" else due
        over = min(field.host.fight.round - 1, needed)
        text = ngettext(
            "%(done)s of %(num)s round over", "%(done)s of %(num)s rounds over", needed, done=over
        )
        return Progress(text, over, needed)
    who = field.holder(cue.who or when.of or when.target or "")
    if who is None or who.id in field.zones:
        return Progress(_("Not yet"))
    who = field.combatant(who.id)
    if when.zone in field.zones and not when.control:
        return Progress(_way_to(field, who, name(who.id), when.zone))
    left, full = (who.strength, who.max_strength) if isinstance(who, Squad) else (who.wounds, who.max_wounds)
    form = LEFT.get(who.grade) or N_("%(who)s has %(left)s of %(full)s Wounds left")
    needed = max(0, full - (when.wounds_at_most or 0))
    return Progress(_(form, who=name(who.id), left=left, full=full), min(full - left, needed), needed)


def _way_to(field: Field, who: Combatant, name: str, zone: str) -> str:
    if not who.is_active:
        return _("%(who)s is %(status)s", who=name, status=word(who.status).lower())
    if (way := links_between(field, who, field.zones[zone])) > FAR:
        return _("%(who)s has no way there", who=name)
    return _("%(who)s is %(links)s away", who=name, links=links(way))
