"""Answers that are kept for as long as the field stays the same. Pricing one breath asks each hundreds of times."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from domain.aggregates.field import Field
from domain.work import current

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def per_field(work: Callable[[Field], T]) -> Callable[[Field], T]:
    """A field is frozen, so it is known by its identity. Only the latest is kept."""
    latest: tuple[Field | None, Any] = None, None

    @wraps(work)
    def remembered(field: Field) -> Any:
        nonlocal latest
        if (known := latest)[0] is not field:  # read once: another thread may replace it
            known = latest = _of_this_request(field, work)
        return known[1]

    return remembered


def per_holder(work: F) -> F:
    """The same for `work(field, holder, *words)`. Nobody may change an answer, since it is shared."""
    latest: tuple[Field | None, dict[object, tuple[object, object]]] = None, {}

    def no_answers(field: Field) -> dict[object, tuple[object, object]]:
        return {}

    @wraps(work)
    def remembered(field: Field, holder: object, *words: object) -> object:
        nonlocal latest
        if (known := latest)[0] is not field:
            known = latest = _of_this_request(field, no_answers)
        if (found := known[1].get(key := (id(holder), words))) is None:
            # The holder is kept too, so that its id is not used again.
            found = known[1][key] = work(field, holder, *words), holder
        return found[0]

    return cast(F, remembered)


def _of_this_request(field: Field, work: Callable[[Field], T]) -> tuple[Field, T]:
    """A request keeps its own latest, or other tables would make it spend its budget on the same answers again."""
    memos = current().memos
    known: tuple[Field, T] | None = memos.get(work)
    if known is None or known[0] is not field:
        known = memos[work] = field, work(field)
    return known
