"""The one editor of a unit's or a squad's sheet, on the roster, in a setup, a draft or a ruling."""

from dataclasses import replace

from domain.errors import Malformed
from domain.messages import message
from domain.sheets import SquadSheet, UnitSheet
from service.web.forms import Data, Form
from service.web.naming import UNNAMED
from service.web.tree.parts import Part, part_for
from service.web.tree.values import typed_in

SHEETS: dict[str, Part] = {"unit": part_for(UnitSheet), "squad": part_for(SquadSheet)}


def sheet_part(form: Form, path: str, kind: str) -> Part:
    """`kind` is unit or squad. A unit of no type is a Lord, or as an enemy an Elite, unless it says otherwise."""
    usual = {"grade": "elite" if form.text(f"{path}.side") == "enemy" else "lord"} if kind == "unit" else {}
    return replace(SHEETS[kind], inherited=usual)


def sheet_in(form: Form, path: str, kind: str) -> Data:
    sheet: Data = typed_in(form, path, part := sheet_part(form, path, kind))
    if not sheet.keys() & {"type", "roster"}:
        sheet = part.inherited | sheet
    if is_nameless(sheet):
        raise Malformed(f"{path}.name", message("is required."))
    return sheet


def is_nameless(sheet: Data) -> bool:
    """An id that a form made up would be all that the table knew it by."""
    has_an_id = not str(sheet.get("id") or UNNAMED).startswith(UNNAMED)
    return not (has_an_id or any(sheet.get(name) for name in ("name", "type", "roster")))
