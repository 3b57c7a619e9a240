"""Ids for the sheets of a form, so that nobody has to make them up."""

import re
import unicodedata
from typing import Any

UNNAMED = "_"  # a new row's id begins so, and other rows may refer to it by that


def give_ids(*lists: Any) -> None:
    """Puts an id made from the name in place of each new row's, and of every mention of it."""
    sheets = [sheet for each in lists if isinstance(each, list) for sheet in each if isinstance(sheet, dict)]
    taken = {str(sheet.get("id") or sheet.get("roster")) for sheet in sheets}
    renamed = {}
    for sheet in sheets:
        if (old := str(sheet.get("id", ""))).startswith(UNNAMED):
            letters = unicodedata.normalize("NFKD", str(sheet.get("name") or sheet.get("type") or ""))
            id = "-".join(re.findall("[a-z0-9]+", re.sub("['’\u0300-\u036f]", "", letters.lower())))[:40]
            renamed[old] = id if id and id not in taken else f"{id or 'unit'}-{old[1:]}"
            taken.add(renamed[old])
    for sheet in sheets:
        sheet |= {
            key: renamed[str(sheet[key])] for key in ("id", "commander") if str(sheet.get(key)) in renamed
        }
