"""A ruling as a form: rows of effects, and a box for anything from one effect to a whole declaration."""

from collections.abc import Collection, Mapping
from typing import Any

from domain.errors import Malformed
from domain.messages import N_
from domain.rules.effects import Effect
from projections.language.i18n import _
from projections.zones import ZoneView
from service.store.records.seats import hashed
from service.web.editors.sheet_form import SHEETS, sheet_in
from service.web.forms.form import Data, Form, Options
from service.web.forms.ids import UNNAMED, give_ids
from service.web.forms.labels import places, roles
from service.web.forms.menus import Menu
from service.web.forms.parts import part_for
from service.web.forms.refusals import BOX
from service.web.forms.values import typed_in
from service.web.forms.yaml_box import joined

# Those that abilities have too. A ruling has no user, so it must name whom each falls on.
EFFECT = part_for(Effect, N_("Effect")).with_field(
    "target", words=N_("Target"), required=True, is_common=True, default=None, menu="target"
)


def menus_for(options: Mapping[str, Options]) -> dict[str, Menu]:
    """Within an effect, whoever it falls on is the user."""
    everything = [*options["target"], *options["zone"]]
    return {name: each for name, each in options.items() if isinstance(each, Menu)} | {
        "target": Menu([*everything, ("ally", _("The allies' gold")), ("enemy", _("The enemy's gold"))]),
        "role": Menu([*everything, *roles()]),
        "zone": Menu(options["zone"]),
        "fighter": Menu(options["target"]),
        "officer": Menu(options["commander"]),
        "guard": Menu(everything),
        "place": Menu([*options["zone"], *places()]),
    }


def declared_in(form: Form, taken: Collection[str], zones: Mapping[str, ZoneView]) -> Data:
    """`taken` has the ids that are on the field."""
    pasted, declaration = _pasted(form.written(BOX))
    reasons = [form.text("reason").strip(), pasted.pop("reason", None)]
    effects = [_effect_in(form, row, zones) for row in form.rows("effects")]
    for n, zone in enumerate(effect.get("zone") for effect in effects):
        if isinstance(zone, dict) and "id" not in zone:
            if "name" not in zone:
                raise Malformed(f"effects.{n}.zone.name", "is required for a new zone.")
            zone["id"] = UNNAMED + hashed(f"{form.key} {n}")[:6]
    ruling = joined(form, {"type": "ruling", "effects": effects}, pasted, "actions.0", "")
    if isinstance(reasons[1], dict | list):
        raise Malformed(f"{BOX}.reason", "must be text.")
    ruling["reason"] = "\n".join(dict.fromkeys(filter(None, reasons))) or None
    sheets = [effect.get(key) for effect in effects for key in ("units", "squads")]
    give_ids(form, taken, *sheets, [effect.get("zone") for effect in effects])
    others = declaration.get("actions", ())
    form.origins |= {key: f"{BOX}.{key}" for key in declaration.keys() - {"actions"}}
    form.origins |= {f"actions.{n + 1}": f"{BOX}.actions.{n + 1}" for n in range(len(others))}
    return form.stated("after") | declaration | {"actions": [ruling, *others]}


def _effect_in(form: Form, row: str, zones: Mapping[str, ZoneView]) -> Any:
    if EFFECT.struct(form.text(f"{row}.type")):
        return typed_in(form, row, EFFECT)
    sheets = {
        f"{kind}s": [sheet_in(form, at, kind, zones) for at in form.rows(f"{row}.{kind}s")] for kind in SHEETS
    }
    return form.part(row) | {name: listed for name, listed in sheets.items() if listed}


def _pasted(written: Any) -> tuple[Data, Data]:
    """The ruling in the box, and whatever else is declared with it."""
    if not isinstance(written, dict):
        rows = [] if written is None else written if isinstance(written, list) else None
        if rows is None:
            raise Malformed(BOX, "must be YAML with named fields, as in the example.")
        return (
            _pasted({"actions": rows}) if rows and _type_of(rows[0]) == "ruling" else ({"effects": rows}, {})
        )
    if _type_of(written) not in (None, "ruling"):
        return {"effects": [written]}, {}
    given = {str(key).lower(): value for key, value in written.items()}
    if len(given) < len(written):
        raise Malformed(BOX, "gives one of its fields twice.")
    if "actions" in given:
        actions = _rows(given["actions"])
        if not actions or _type_of(actions[0]) != "ruling":
            raise Malformed(f"{BOX}.actions", "must begin with a ruling.")
        return _pasted(actions[0])[0], given | {"actions": actions[1:]}
    given["effects"] = _rows(given.get("effects")) + _rows(given.pop("effect", None))
    given.pop("type", None)
    return given, {}


def _rows(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _type_of(value: Any) -> str | None:
    items = value.items() if isinstance(value, dict) else ()
    return next((str(each).lower() for key, each in items if str(key).lower() == "type"), None)
