"""A form's menus, and the words for their options."""

from collections.abc import Callable, Iterable, Mapping

from domain.messages import N_
from domain.rules.cast import Sheet
from projections.describe.terms import UNTIL
from projections.describe.wording import RESOLUTIONS
from projections.language import names, vocabulary
from projections.language.grammar import called
from projections.language.i18n import _
from service.web.forms.form import Options as Options

WORDS = {
    "shinken": N_("Shinken shobu (live blades)"),
    "men": N_("Men (face)"),
    "do": N_("Do (torso)"),
    "kote": N_("Kote (wrist)"),
    "ashi": N_("Ashi (leg)"),
    "seat": N_("Played by"),
    "by": N_("Change by"),
    "stat": N_("What"),
    "target_number": N_("Target number"),
    "cap": N_("Cap on Domination (a narrow path)"),
    "defense": N_("Defense"),
    "late": N_("Arrives late (shakes the other's guard)"),
    "before_lord": N_("Before the lord (Regard counts)"),
    "manual_dice": N_("Allow dice rolled by hand"),
    "pause_at_lull": N_("Pause at each lull"),
    "slots": N_("Squad slots"),
    "sparring_wounds": N_("Sparring costs Wounds, down to 1"),
    "skip_survival": N_("Skip the survival check"),
    "deadline_seconds": N_("Deadline for each wait"),
    "extend_seconds": N_("Extend the present wait by"),
    "secret": N_("Hidden from players"),
    "notes": N_("Notes (for the GM alone)"),
    "battles": N_("Battles survived"),
    "next_round": N_("Only from the next round"),
    "lulls": N_("For how many lulls"),
    "members": N_("Members or heads"),
    "fear": N_("Fear value"),
    "leaderless": N_("Without a commander"),
    "wounded": N_("Wounded"),
    "squad-routed": N_("A squad of mine routs"),
    "ally-down": N_("An ally goes down"),
    "count": N_("Numbered copies"),
    "ending": N_("When a side has nobody left"),
}
PHRASES = {
    "until": UNTIL,
    "resolution": RESOLUTIONS,
    "fate": {"ask": N_("Ask me"), "auto": N_("Spend it for me"), "never": N_("Never spend it")},
    "fate_for": {
        "save": N_("To save a failure"),
        "fumble": N_("To avoid a Fumble"),
        "critical": N_("To make a Critical Hit"),
    },
    "defend": {
        "reserved": N_("Only if reserved"),
        "always": N_("Always, even improvised"),
        "ask": N_("Ask me"),
    },
    "resist": {"worse": N_("If it worsens my range"), "ask": N_("Ask me")},
    "ending": {
        "ask": N_("Ask me"),
        "decided": N_("That side has lost"),
        "objective": N_("Only the allies can lose that way"),
    },
    "pay": {"ask": N_("Ask me")},
    "idle": {"reserve": N_("Reserve for me, and go on"), "ask": N_("Wait for me")},
    "alarms": {"wounded": N_("I am wounded")},
    "control": {
        "ours": N_("Led by us"),
        "theirs": N_("Led by them"),
        "not-ours": N_("Not ours"),
        "not-theirs": N_("Not theirs"),
    },
}


class Menu(list[tuple[str, str]]):
    """Options that may each have a sentence, and a heading to stand under. An open one only suggests them.

    `others` names those that are not offered, but may be held. `sheets` has what a sheet inherits from each.
    """

    def __init__(
        self,
        options: Iterable[tuple[str, str]] = (),
        texts: Mapping[str, str] = {},
        headings: Mapping[str, str] = {},
        is_open: bool = False,
        others: Mapping[str, str] = {},
        sheets: Callable[[str], Sheet] | None = None,
    ) -> None:
        super().__init__(options)
        self.texts, self.headings, self.is_open = texts, headings, is_open
        self.others, self.sheets = others, sheets

    def holding(self, ids: Iterable[str]) -> "Menu":
        """With those too, so that a form loses no value that it has no option for."""
        known = dict(self)
        lacking = () if self.is_open else (id for id in dict.fromkeys(ids) if id and id not in known)
        held = [(id, self.others.get(id) or _gone(id)) for id in lacking]
        return Menu([*self, *held], self.texts, self.headings, self.is_open, self.others, self.sheets)


def resolution_menu(true: Iterable[str]) -> Menu:
    words = {id: _(text) for id, text in RESOLUTIONS.items()}
    return Menu(((id, words[id]) for id in true), others=words)


def _gone(id: str) -> str:
    return _("%(name)s (not there)", name=called(id))


def worded(word: str) -> str:
    """As a form says it, which may be more than the word itself."""
    return _(WORDS[word]) if word in WORDS else vocabulary.word(word)


def yes_or_no() -> Options:
    return [("yes", _("Yes")), ("no", _("No"))]


def told_apart(options: Iterable[tuple[str, str]]) -> Options:
    """As the story tells namesakes apart."""
    return list(names.told_apart(dict(options)).items())


def listed(words: Iterable[str]) -> Options:
    return [(word, worded(word)) for word in words]
