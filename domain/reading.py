"""Reads what people type into the domain's values: `Lord` for `lord`, `"+2"` for 2, `1.5` for `3/2`."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect as shapes

from domain.errors import Malformed, printable, unknown
from domain.messages import message
from domain.spelling import id_for, needs_an_id
from domain.words import MAX_NUMBER
from domain.work import spend

T = TypeVar("T")
MAX_NESTING = 20

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
WHOLE = re.compile(r"[+-]?[0-9]{1,15}(\.0*)?")
FRACTION = re.compile(r"\+?[0-9]{0,4}(\.[0-9]{1,3}|/[1-9][0-9]{0,3})?")
BETWEEN_DICE = re.compile(r"[\s,;+、・]+")
FIELDED = re.compile(
    r"(\b(units|squads)\[[0-9]+\])$"
)  # a sheet that stands for itself, and is no edit or type
ZEROS = {"0": "10", "00": "100"}  # as a d10 and percentile dice show their highest face
TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read(data: object, kind: type[T], where: str = "", as_typed: bool = True) -> T:
    """`data` as a `kind`, or a Malformed that names the field."""
    shape = _shape(cast(Any, kind))
    tidy = _tidy(data, shape, where, partial=False)
    if as_typed:
        _complete(tidy)
    return msgspec.convert(tidy, kind)


def _complete(tidy: Any) -> None:
    """`lulls: 1` is also the default, so only here can it be told that it was typed, and means `until: lull`."""
    if isinstance(tidy, dict) and isinstance(tidy.get("lulls"), int) and "type" in tidy:
        tidy.setdefault("until", "lull")
    for part in tidy.values() if isinstance(tidy, dict) else tidy if isinstance(tidy, list) else ():
        _complete(part)


@cache
def _shape(kind: Any) -> shapes.Type:
    return shapes.type_info(kind)


def _tidy(value: Any, shape: shapes.Type, where: str, partial: bool) -> Any:
    spend(2)
    match shape:
        case shapes.Metadata():
            return _annotated(value, shape, where, partial)
        case shapes.UnionType():
            return _one_of(value, shape, where, partial)
        case shapes.StructType():
            return _struct(_mapping(value, where), shape, where, partial)
        case shapes.LiteralType() if isinstance(shape.values[0], str):
            return _choice(_text(value, where), map(str, shape.values), where, message("choice"))
        case shapes.LiteralType():
            if (number := _whole(value, where)) not in shape.values:
                others, last = ", ".join(map(str, shape.values[:-1])), shape.values[-1]
                raise Malformed(where, message("must be %(others)s or %(last)d.", others=others, last=last))
            return number
        case shapes.StrType():
            return _bounded_text(_text(value, where), shape, where)
        case shapes.IntType():
            number = _whole(value, where)
            if shape.ge is not None and shape.le is not None and not shape.ge <= number <= shape.le:
                raise Malformed(
                    where, message("must be from %(least)s to %(most)s.", least=shape.ge, most=shape.le)
                )
            return number
        case shapes.BoolType():
            if not isinstance(value, bool | str) or (truth := TRUTH.get(str(value).strip().lower())) is None:
                raise Malformed(where, message("must be true or false."))
            return truth
        case shapes.VarTupleType():
            items = _list(value, where, shape.min_length, shape.max_length)
            return [_tidy(item, shape.item_type, f"{where}[{n}]", False) for n, item in enumerate(items)]
        case shapes.TupleType():
            items = _list(value, where, len(shape.item_types), len(shape.item_types))
            return [_tidy(item, shape.item_types[n], f"{where}[{n}]", False) for n, item in enumerate(items)]
        case shapes.DictType():
            return _dictionary(_mapping(value, where), shape, where, partial)
    raise TypeError(f"no reader for {shape}")


def _annotated(value: Any, shape: shapes.Metadata, where: str, partial: bool) -> Any:
    extra = shape.extra or {}
    if "amends" in extra:
        return _tidy(value, _shape(extra["amends"]), where, partial=True)
    match extra.get("read"):
        case "slug" if needs_an_id(value):
            value = id_for(_text(value, where))
        case "slug":
            value = "-".join(_plain(_text(value, where)).split())
        case "all" if isinstance(value, str) and _plain(value) == "all":
            value = MAX_NUMBER
        case "trimmed":
            value = _text(value, where).strip()
        case "ratio":
            text = _plain(str(value)) if isinstance(value, int | float | str) else ""
            if not FRACTION.fullmatch(text) or not re.match(r"\+?\.?[0-9]", text):
                raise Malformed(where, message("must be a number such as 2, 1.5 or 3/2."))
            value = str(Fraction(text))
    return _tidy(value, shape.type, where, partial)


def _one_of(value: Any, shape: shapes.UnionType, where: str, partial: bool) -> Any:
    if value is None and shape.includes_none:
        return None
    options = [option for option in shape.types if not isinstance(option, shapes.NoneType)]
    if len(options) == 1:
        return _tidy(value, options[0], where, partial)
    if any(isinstance(option, shapes.IntType) for option in options):  # a number, or a word
        is_word = isinstance(value, str) and not WHOLE.fullmatch(_plain(value))
        return _tidy(
            value, next(each for each in options if isinstance(each, shapes.IntType) != is_word), where, False
        )
    if tests := [each for each in options if isinstance(each, shapes.Metadata)]:  # a word, or a whole test
        word = next(each for each in options if each is not tests[0])
        return _tidy(value, tests[0] if isinstance(value, dict) else word, where, False)
    if isinstance(options[0], shapes.LiteralType):
        words = [
            str(word) for each in options if isinstance(each, shapes.LiteralType) for word in each.values
        ]
        return _choice(_text(value, where), words, where, message("choice"))
    tagged = {str(option.tag): option for option in options if isinstance(option, shapes.StructType)}
    given = _mapping(value, where)
    tag = given.get("type") or next((item for key, item in given.items() if _fold(str(key)) == "type"), None)
    if tag is None:
        raise Malformed(_at(where, "type"), message("is required: one of %(ids)s.", ids=", ".join(tagged)))
    chosen = _choice(_text(tag, _at(where, "type")), tagged, _at(where, "type"), message("type"))
    return _struct(given, tagged[chosen], where, partial=False)


def _struct(given: dict[Any, Any], shape: shapes.StructType, where: str, partial: bool) -> dict[str, Any]:
    if where.count(".") > MAX_NESTING:
        raise Malformed(where[:100], message("is nested too deep."), "over-limit")
    fields = {field.encode_name: field for field in shape.fields}
    if "id" in fields and "name" in fields:
        given = _named(given, fields["id"].required or bool(FIELDED.search(where)))
    tidy: dict[str, Any] = {}
    seen = set()
    for key, value in given.items():
        if shape.tag_field and key not in fields and _fold(str(key)) == shape.tag_field:
            name = shape.tag_field
        else:
            name = key if key in fields else _choice(str(key), fields, _at(where, str(key)), message("field"))
        if name in seen:
            raise Malformed(_at(where, name), message("is given twice."))
        seen.add(name)
        if name == shape.tag_field:
            tidy[name] = shape.tag
        elif value is not None:  # a field left blank is a field left out
            if name == "dice" and isinstance(fields[name].type, shapes.VarTupleType):
                value = _typed_dice(value)
            tidy[name] = _tidy(value, fields[name].type, _at(where, name), partial)
    for name, field in fields.items():
        if field.required and not partial and name not in tidy:
            raise Malformed(_at(where, name), message("is required."))
    return tidy


def _named(given: dict[Any, Any], needs_id: bool) -> dict[Any, Any]:
    """In Japanese or Korean, a name does for an id, and an id for a name."""
    if needs_an_id(given.get("id")) and not {"name", "roster"} & {_fold(str(key)) for key in given}:
        return given | {"name": given["id"]}
    has_stem = {"id", "roster"} & {_fold(str(key)) for key in given} or (
        given.get("count") and given.get("type")
    )
    return (
        given | {"id": given["name"]}
        if needs_id and needs_an_id(given.get("name")) and not has_stem
        else given
    )


def _typed_dice(value: Any) -> Any:
    """Text is read as people type it, `６、５` or `0 7`. A program's number stays as it is, so its 0 is refused."""
    if isinstance(value, str):
        faces = BETWEEN_DICE.split(unicodedata.normalize("NFKC", value))
        return [ZEROS.get(face, face) for face in faces if face]
    if isinstance(value, list | tuple):
        return [face for each in value for face in (_typed_dice(each) if isinstance(each, str) else [each])]
    return value


def _dictionary(given: dict[Any, Any], shape: shapes.DictType, where: str, partial: bool) -> dict[str, Any]:
    if shape.max_length is not None and len(given) > shape.max_length:
        raise Malformed(
            where, message("may hold at most %(most)s items.", most=shape.max_length), code="over-limit"
        )
    tidy: dict[str, Any] = {}
    for key, value in given.items():
        name = _tidy(key, shape.key_type, _at(where, str(key)), False)
        if name in tidy:
            raise Malformed(_at(where, name), message("is given twice."))
        if needs_an_id(key) and isinstance(shape.value_type, shapes.StructType) and isinstance(value, dict):
            value = value if any(_fold(str(each)) == "name" for each in value) else value | {"name": key}
        tidy[name] = _tidy(value, shape.value_type, _at(where, name), partial)
    return tidy


def _choice(word: str, choices: Iterable[str], where: str, what: str) -> str:
    known = list(choices)
    if word in known:
        return word
    folded = _fold(word)
    for choice in known:
        if _fold(choice) == folded:
            return choice
    raise unknown(where, what, word.lower(), known)


def _mapping(value: Any, where: str) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise Malformed(where or "body", message("must be an object with named fields."))
    return value


def _list(value: Any, where: str, least: int | None, most: int | None) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise Malformed(where, message("must be a list."))
    if most is not None and len(value) > most:
        raise Malformed(
            where,
            message("may hold at most %(most)s items, not %(count)s.", most=most, count=len(value)),
            code="over-limit",
        )
    if least is not None and len(value) < least:
        raise Malformed(
            where,
            message("needs at least %(least)s items.", least=least)
            if least > 1
            else message("needs at least 1 item."),
        )
    return list(value)


def _text(value: Any, where: str) -> str:
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < 2**53:
        return str(value)
    if not isinstance(value, str):
        raise Malformed(where, message("must be text."))
    if UNSTORABLE.search(value):
        raise Malformed(where, message("holds a NUL or half of a surrogate pair, which cannot be stored."))
    return value


def _bounded_text(text: str, shape: shapes.StrType, where: str) -> str:
    if shape.max_length is not None and len(text) > shape.max_length:
        raise Malformed(
            where,
            message("may be at most %(most)s characters long.", most=format(shape.max_length, ",")),
            code="over-limit",
        )
    if shape.min_length and not text:
        raise Malformed(where, message("must not be empty."))
    if shape.pattern and not re.fullmatch(shape.pattern, text):
        if "a-z" in shape.pattern:
            raise Malformed(where, message("must be an id of up to 64 ASCII letters, digits, '-' and '_'."))
        raise Malformed(where, message("must match %(typed)s.", typed=shape.pattern))
    return text


def _whole(value: Any, where: str) -> int:
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    if isinstance(value, str | float) and WHOLE.fullmatch(text := _plain(str(value))):
        return int(text.partition(".")[0])
    raise Malformed(where, message("must be a whole number."))


def _plain(text: str) -> str:
    """Without the full-width letters and typographic minus that Japanese and Korean keyboards give."""
    return unicodedata.normalize("NFKC", text[:200]).replace("−", "-").strip().lower()


@lru_cache(maxsize=1024)
def _folded(word: str) -> str:
    return re.sub(r"[\s_-]+", "", _plain(word))


def _fold(word: str) -> str:
    return _folded(word[:200])


def _at(where: str, name: str) -> str:
    name = name if name.isidentifier() and len(name) < 64 else printable(name)
    return f"{where}.{name}" if where else name
