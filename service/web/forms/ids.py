"""Ids for the sheets of a form, so that nobody has to make them up."""

import re
import unicodedata
from collections.abc import Collection
from typing import Any

from domain.rules.terms import ROLES
from domain.setups import MapSheet
from domain.words import SIDES
from projections.zones import zone_names
from service.web.forms.form import Form

UNNAMED = "_"  # a new row's id begins so, and other rows may refer to it by that
RESERVED = {*zone_names(MapSheet()), *ROLES, *SIDES, "gm"}
MENTIONS = ("id", "commander", "lieutenant")


def give_ids(form: Form, taken: Collection[str], *lists: Any, nameless: str = "unit") -> None:
    """Puts an id made from the name in place of each new row's, and of every mention of it.

    The same form and `taken` give the same ids, so that a second click declares the very same.
    """
    sheets = [sheet for each in lists if isinstance(each, list) for sheet in each if isinstance(sheet, dict)]
    used = {*taken, *RESERVED, *(str(sheet.get("id") or sheet.get("roster")) for sheet in sheets)}
    renamed: dict[str, str] = {}
    for sheet in sheets:
        if "id" not in sheet and (member := str(sheet.get("roster"))) in taken:
            sheet["id"] = renamed[member] = _free(f"{member[:50]}-roster", used)
        if (old := str(sheet.get("id", ""))).startswith(UNNAMED):
            name = str(sheet.get("name") or sheet.get("type") or "")
            id = slug_of(name)
            renamed[old] = _free(id if id and id not in used else f"{id or nameless}-{old[1:]}", used)
            form.names[renamed[old]] = name
    for sheet in sheets:
        sheet |= {key: renamed[str(sheet[key])] for key in MENTIONS if str(sheet.get(key)) in renamed}


def slug_of(name: str) -> str:
    """Nothing for a name without Latin letters: its digits alone would not stand for it."""
    letters = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).lower())
    return "-".join(re.findall("[a-z0-9]+", letters))[:40] if re.search("[a-z]", letters) else ""


def _free(id: str, used: set[str]) -> str:
    free = next(each for n in range(len(used) + 1) if (each := f"{id}-{n + 1}" if n else id) not in used)
    used.add(free)
    return free
