"""Forms that edit something. Each carries a record of what it showed, so that only the difference is sent.

A form without the record, such as a script's, states all that it holds and clears nothing.
"""

from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any, NamedTuple

from domain.errors import Refused, Rejected
from domain.reading import read
from service.app.documents import documents
from service.web.forms.form import SHOWN, Data, Form, digest, record_of


class Changes(NamedTuple):
    form: Form  # with every control blank that was left as it was shown
    cleared: list[str]  # the controls that were emptied
    made: bool

    def cleared_in(self, parent: str) -> list[str]:
        return [path.removeprefix(f"{parent}.") for path in self.cleared if path.startswith(f"{parent}.")]


def changes_in(form: Form, current: Data) -> Changes:
    """`current` is what the form would show now. The controls that were left alone are brought up to it."""
    if form.shown is None:
        return Changes(form, [], True)
    now, stated = Form("", current), Form(form.id, deepcopy(form.data))
    typed = {path: form.value(path) for path in form.shown if form.touched(path)}
    values = {path: now.value(path) for path in form.shown}
    for path in form.shown.keys() - typed.keys():
        stated.put(path, "")
        form.put(path, values[path])
    check_current(form, values, typed)
    cleared = [path for path, value in typed.items() if not value]
    return Changes(stated, cleared, any(not path.endswith("reason") for path in typed))


def is_changed(form: Form, current: Data, wanted: Data) -> bool:
    """For what is edited as a whole, such as a plan: whether the form holds another than it was drawn with."""
    if all((form.shown or {}).get(path) == digest(value) for path, value in wanted.items()):
        return False
    check_current(form, current, wanted)
    return True


def check_current(form: Form, current: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    """Refuses to overwrite what has changed since the form was drawn. Sent once more, the form goes through."""
    if (shown := form.shown) is None:
        return
    form.data[SHOWN] = record_of(current)
    for path, value in wanted.items():
        now = current.get(path, "")
        if shown.get(path, digest("")) != digest(now) and _meaning(now) != _meaning(value):
            form.outdated[path] = now
    if form.outdated:
        raise Refused(
            "outdated",
            "This page was out of date: what you changed has been changed elsewhere since it was"
            " drawn. What you typed is kept. Send it again to replace the other change.",
        )


def _meaning(value: Any) -> Any:
    """A second click finds its own change made, though perhaps not as it was typed."""
    if not isinstance(value, str):
        return digest(value)
    with suppress(Rejected):
        return read(value, int)
    with suppress(Rejected):
        if isinstance(document := documents.parse(value.encode(), "yaml"), dict):
            return document
    return digest(value)
