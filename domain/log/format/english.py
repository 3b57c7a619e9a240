"""Editions 1 and 2 store each message as its English."""

from typing import Any

from msgspec import Struct, structs

from domain.aggregates.rolls import Modifier
from domain.messages import Message
from domain.rules.rulebook import Rulebook


def in_english(value: Any) -> Any:
    match value:
        case Message():
            return str(value)
        case Modifier():
            return structs.replace(value, words=None)
        case tuple():
            return tuple(map(in_english, value))
        case Struct() if not isinstance(value, Rulebook):
            return structs.replace(
                value, **{name: in_english(part) for name, part in structs.asdict(value).items()}
            )
    return value
