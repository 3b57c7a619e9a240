"""Open disputes as every state, frame and snapshot repeats them. The roll's record has each reason whole."""

from typing import TypeVar

from msgspec.structs import replace

from domain.aggregates.table import Table
from projections.state.state import StateView

T = TypeVar("T", Table, StateView)
EXCERPT = 500  # characters


def with_excerpts(holder: T) -> T:
    if all(len(each.reason) <= EXCERPT for each in holder.disputes):
        return holder
    return replace(
        holder, disputes=tuple(replace(each, reason=_cut(each.reason)) for each in holder.disputes)
    )


def _cut(text: str) -> str:
    return text if len(text) <= EXCERPT else f"{text[: EXCERPT - 1]}…"
