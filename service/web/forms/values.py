"""From a value to a form's data, and back."""

import re
from typing import Any

import msgspec
import yaml

from domain.errors import Malformed
from service.web.forms.form import Data, Form
from service.web.forms.parts import Part


def as_form(part: Part, value: Any) -> Any:
    """Without the defaults, which a form shows as blanks."""
    return _as_form(part, msgspec.to_builtins(value))


def _as_form(part: Part, value: Any) -> Any:
    match part.kind:
        case "group":
            tag = "" if "" in part.structs else value["type"]
            return ({"type": tag} if tag else {}) | {
                each.name: _as_form(each, value[each.name])
                for each in part.fields(tag)
                if value.get(each.name) not in (None, msgspec.to_builtins(each.default))
            }
        case "rows":
            return [_as_form(part.within[0], row) for row in (value.items() if part.is_mapping else value)]
        case "pair":
            return list(map(_as_form, part.within, value))
        case "code":
            return yaml.safe_dump(msgspec.json.decode(msgspec.json.encode(value)), allow_unicode=True)
    return list(value) if isinstance(value, tuple) else value


def typed_in(form: Form, path: str, part: Part) -> Any:
    """What the form holds there, for `read`. None if it is blank or the default."""
    match part.kind:
        case "group":
            return _group(form, path, part)
        case "rows" if part.is_mapping:
            return _mapping(form, path, part.within[0]) or None
        case "rows":
            return [typed_in(form, row, part.within[0]) for row in form.rows(path)] or None
        case "pair":
            return _pair(form, path, part)
        case "code":
            return form.document(path) or None
        case "boxes" | "words":
            words = form.ticked(path) or re.split("[,、，]", form.text(path))
            return list(dict.fromkeys(filter(None, map(str.strip, words)))) or None
    return None if (text := form.text(path).strip()) in ("", part.default_text) else text


def _group(form: Form, path: str, part: Part) -> Data | None:
    if part.may_be_absent and not isinstance(form.get(path), dict):
        return None
    tag = form.text(f"{path}.type")
    typed = {each.name: typed_in(form, f"{path}.{each.name}", each) for each in part.fields(tag)}
    stated = {name: value for name, value in typed.items() if value is not None}
    if part.is_inline and not stated:
        return None
    return stated if "" in part.structs else {"type": tag or None} | stated


def _pair(form: Form, path: str, part: Part) -> list[Any] | None:
    halves = [typed_in(form, f"{path}.{n}", half) for n, half in enumerate(part.within)]
    if not part.required and all(half is None for half in halves):
        return None
    for n, half in enumerate(part.within):
        if halves[n] is None and half.default is None:
            raise Malformed(f"{path}.{n}", "is required.")
    return [half.default if typed is None else typed for typed, half in zip(halves, part.within, strict=True)]


def _mapping(form: Form, path: str, entry: Part) -> Data:
    found: Data = {}
    for row in form.rows(path):
        key, value = typed_in(form, row, entry)
        if key in found:
            raise Malformed(f"{row}.0", "is given twice.")
        found[key] = value
        form.origins[f"{path}.{key}"] = row
    return found
