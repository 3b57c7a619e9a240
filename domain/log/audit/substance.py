"""A fact without its wording, which is no part of a verdict."""

from functools import cache
from typing import Any, get_args

from msgspec import Struct, structs

from domain.aggregates.marks import Mark
from domain.aggregates.rolls import Check
from domain.messages import Message
from domain.words import WORDING


def substance(value: Any) -> Any:
    if isinstance(value, Mark):
        return value.unworded
    if isinstance(value, Message):
        return str(value)
    if isinstance(value, tuple):
        return tuple(map(substance, value))
    if not isinstance(value, Struct):
        return value
    # A free check's label is its player's, and picks its kept dice.
    worded = () if isinstance(value, Check) and value.purpose == "check" else _worded_fields(type(value))
    parts = {name: "" if name in worded else substance(part) for name, part in structs.asdict(value).items()}
    return structs.replace(value, **parts)


@cache
def _worded_fields(kind: type[Struct]) -> tuple[str, ...]:
    return tuple(field.name for field in structs.fields(kind) if WORDING in get_args(field.type))
