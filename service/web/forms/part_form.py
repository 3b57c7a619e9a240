"""The general form, for one struct within something larger: a draft's sheet, its terms, a cue."""

from collections.abc import Collection
from typing import Generic, TypeVar

import msgspec

from domain.errors import Malformed, Rejected
from domain.reading import read
from domain.words import Value
from service.web.forms import values
from service.web.forms.form import Data, Form
from service.web.forms.parts import Part, part_for

V = TypeVar("V", bound=Value)
AT = "part"  # the form's id, and where the struct stands in it


class PartForm(Generic[V]):
    """The fields in `hidden` have no control, and stay as they are in `start`."""

    def __init__(self, start: V, hidden: Collection[str] = (), root: Part | None = None) -> None:
        self.start, self.root = start, root or part_for(type(start))
        self.hidden = [name for name in hidden if name in start.__struct_fields__]

    def shown(self, value: V) -> Data:
        return {
            name: each for name, each in values.as_form(self.root, value).items() if name not in self.hidden
        }

    def typed(self, form: Form) -> V:
        typed = values.typed_in(form, AT, self.root)
        kept = msgspec.json.decode(msgspec.json.encode(self.start))
        stated = {name: each for name, each in typed.items() if name not in self.hidden}
        return read(stated | {name: kept.get(name) for name in self.hidden}, type(self.start), AT)

    def merged(self, form: Form) -> V:
        """What was changed in the form, over whatever has been changed elsewhere since it was drawn."""
        values.merged_in(form, AT, self.shown(self.typed(form)), self.shown(self.start))
        return self.typed(form)

    def context(self) -> Data:
        """For `parts/part.html`."""
        shown, owner = self.shown(self.start), type(self.start).__name__
        return {
            "root": self.root,
            "shown": {AT: shown},
            "version": {AT: values.version_of(shown)},
            "without": [f"{owner}.{name}" for name in self.hidden],
        }


def as_its_own(error: Rejected, where: str) -> Malformed | None:
    """If the fault lies within the part at `where`, with its place in the form."""
    if isinstance(error, Malformed) and f"{error.field}.".startswith(f"{where}."):
        return Malformed(AT + error.field.removeprefix(where), error.fault, error.code)
    return None
