"""Answers that are kept for as long as the field stays the same. Pricing one breath asks each hundreds of times."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from domain.aggregates.field import Field
from domain.work import current

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def per_field(work: Callable[[Field], T]) -> Callable[[Field], T]:
    """A field is frozen, so it is known by its identity. A request keeps the answer for its latest."""

    @wraps(work)
    def remembered(field: Field) -> T:
        memos = current().memos
        known: tuple[Field, T] | None = memos.get(work)
        if known is None or known[0] is not field:
            known = memos[work] = field, work(field)
        return known[1]

    return remembered


def per_holder(work: F) -> F:
    """The same for `work(field, holder, *words)`. Nobody may change an answer, since it is shared."""

    @wraps(work)
    def remembered(field: Field, holder: object, *words: object) -> object:
        memos = current().memos
        known: tuple[Field, dict[object, tuple[object, object]]] | None = memos.get(work)
        if known is None or known[0] is not field:
            known = memos[work] = field, {}
        if (found := known[1].get(key := (id(holder), words))) is None:
            found = known[1][key] = (
                work(field, holder, *words),
                holder,
            )  # which keeps its id from being used again
        return found[0]

    return cast(F, remembered)
