"""A refusal in a form's own terms: which control is at fault, and what to say of it."""

import re
from collections.abc import Callable, Mapping
from itertools import groupby
from typing import NamedTuple

from domain.errors import Malformed, Rejected
from domain.messages import Message, Words, message
from projections.language.i18n import _, language, translated
from projections.language.vocabulary import listed, word

# For those whose own words are meant for a program.
REWORDED = {
    "stale": message(
        "This page was out of date: play had moved on, so nothing was done. Look again, then send anew."
    ),
    "key-reused": message("This form had been sent once already. See what it did before you send it again."),
    "store-away": message(
        "The server cannot reach its store. Nothing you typed is lost: send it again shortly."
    ),
    "prompt-open": message("A question to the table is still open. It must be answered first."),
    "no-such-prompt": message("That question is no longer open."),
    "no-such-option": message("That is no longer one of the answers."),
    "not-ended": message("End the encounter first. It is sealed once, after it has ended."),
    "no-manual-dice": message("The server rolls all the dice in this encounter."),
}
# The rules name no field when they refuse. These are the fields that each refusal is about.
ABOUT = {
    "no-deadline": "extend_seconds", "not-rolled-back": "resolution", "not-corrected": "resolution",
    "not-standing": "resolution",
    "not-enough-gold": "price by", "no-squad-slot": "commander", "no-tactic-slot": "tactics tactic",
    "no-manual-dice": "dice", "wrong-pupil": "target", "cannot-breathe": "target", "no-such-stat": "stat",
    "not-for-a-zone": "target", "nothing-to-clear": "label",
    "unauthorized": "admin_token link", "forbidden": "admin_token",
}  # fmt: skip
BOX = "more"  # the box of YAML, which takes whatever has no control
DOCUMENTS = ("code", "file")  # in these, people type the paths and ids themselves


class Control(NamedTuple):
    label: str
    kind: str
    default: str


class Fault(NamedTuple):
    control: str
    inner: str  # where in the control's document, if it holds one
    text: Words


def locate(error: Rejected, controls: Mapping[str, Control], origins: Mapping[str, str]) -> Fault | None:
    """`origins` gives the form's path for each part of the declaration that stood elsewhere in the form."""
    if error.code == "key-reused":
        return None
    if not isinstance(error, Malformed):
        if isinstance(why := error.message, Message) and why.values.keys() >= {"breath", "step"}:  # of a plan
            breath, step = (int(str(why.values[each])) - 1 for each in ("breath", "step"))
            name, inner_why = f"breaths.{breath}.steps.{step}.do", why.values.get("why")
            return (
                Fault(name, "", inner_why if isinstance(inner_why, Message) else why)
                if name in controls
                else None
            )
        for field in ABOUT.get(error.code, "").split():
            if len(found := [name for name in controls if f".{name}".endswith(f".{field}")]) == 1:
                return Fault(found[0], "", REWORDED.get(error.code, error.message))
        return None
    path = re.sub(r"\[(\d+)\]", r".\1", error.field)
    if origin := max((each for each in origins if _within(path, each)), key=len, default=None):
        path = origins[origin] + path.removeprefix(origin)
    elif "" in origins:
        path = f"{origins['']}.{path}".rstrip(".")
    for each in filter(None, (path, path.removeprefix("actions.0."))):
        around = [name for name in controls if _within(each, name)]
        if each not in controls and f"{each}.0" in controls:
            around.append(f"{each}.0")
        if name := max(around, key=len, default=""):
            kind = controls[name].kind
            inner = each[len(name) + 1 :] if kind in DOCUMENTS else ""
            gone = error.code == "unknown-name" and kind in ("select", "boxes", "picks")
            return Fault(
                name, inner, message("that choice is not open here. Choose again.") if gone else error.fault
            )
    return None


def place_of(fault: Fault, controls: Mapping[str, Control], rows: Mapping[str, str]) -> str:
    """Such as "Unit 2, Name": the titles of the rows around the control, then its label."""
    around = [rows[row] for row in sorted(rows, key=len) if fault.control.startswith(f"{row}.")]
    label = rows.get(fault.control) or controls[fault.control].label
    return listed(words for words, _same in groupby(filter(None, (*around, label, counted(fault.inner)))))


def text_of(fault: Fault, controls: Mapping[str, Control]) -> str:
    """With the label of any other field that it mentions."""
    parent = "".join(fault.control.rpartition(".")[:2])

    def labelled(found: re.Match[str]) -> str:
        sibling = controls.get(parent + (found[1] or found[2]))
        return _("“%(name)s”", name=sibling.label) if sibling else found[0]

    if controls[fault.control].kind in DOCUMENTS:
        return translated(fault.text)
    text = translated(fault.text)
    # A translation puts every field's name in backquotes.
    return re.sub(r"(?<=with )(\w+)|`(\w+)`", labelled, text).replace(_(", in quotes"), "")


def unplaced(error: Rejected) -> str:
    if error.code in REWORDED:
        return translated(REWORDED[error.code])
    if not isinstance(error, Malformed):
        return translated(error.message)
    path = re.sub(r"\[(\d+)\]", r".\1", re.sub(r"^actions(\[\d+\])?\.?|^text$", "", error.field))
    return f"{_place(path)}: {translated(error.fault)}" if path else translated(error.fault)


def _place(path: str) -> str:
    if language().code == "en":
        return counted(path).replace("_", " ").capitalize()
    steps = re.findall(r"([^.]+)(?:\.(\d{1,9})\b)?", path)
    return listed(f"{word(name)} {int(row) + 1}" if row else word(name) for name, row in steps)


def without_ids(text: str, name: Callable[[str], str]) -> str:
    """A bare id that reads as a plain word is left alone, since it may be one."""

    def named(found: re.Match[str]) -> str:
        id = found[1] or found[0]
        return found[0] if name(id) == id else _("“%(name)s”", name=name(id))

    return re.sub(
        r"'([a-z0-9][a-z0-9_-]*)'|\b[a-z0-9]+(?:-[a-z0-9]+)+\b|\b[0-9a-f]{16}\b", named, text, flags=re.ASCII
    )


def _within(path: str, parent: str) -> bool:
    return f"{path}.".startswith(f"{parent}.")


def counted(path: str) -> str:
    """`units.0.name` as "unit 1, name"."""
    return re.sub(r"s?\.(\d{1,9})\b", lambda row: f" {int(row[1]) + 1}", path).replace(".", ", ")
