"""A form's menus, and the words for their options."""

from collections.abc import Callable, Iterable, Mapping

from domain.messages import N_
from domain.rules.cast import Sheet
from projections.describe.wording import RESOLUTIONS
from projections.language import vocabulary
from projections.language.grammar import called
from projections.language.i18n import _
from service.web.forms.form import Options

# Values of which a form says more than the word itself.
WORDS = {
    "shinken": N_("Shinken shobu (live blades)"),
    "men": N_("Men (face)"),
    "do": N_("Do (torso)"),
    "kote": N_("Kote (wrist)"),
    "ashi": N_("Ashi (leg)"),
    "members": N_("Members or heads"),
    "squad-routed": N_("A squad of mine routs"),
    "ally-down": N_("An ally goes down"),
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
        held = [(id, self.others.get(id) or _("%(name)s (not there)", name=called(id))) for id in lacking]
        return Menu([*self, *held], self.texts, self.headings, self.is_open, self.others, self.sheets)


def resolution_menu(true: Iterable[str]) -> Menu:
    words = {id: _(text) for id, text in RESOLUTIONS.items()}
    return Menu(((id, words[id]) for id in true), others=words)


def worded(word: str) -> str:
    return _(WORDS[word]) if word in WORDS else vocabulary.word(word)


def listed(words: Iterable[str]) -> Options:
    return [(word, worded(word)) for word in words]
