"""Answers that are kept for as long as the field stays the same. Pricing one breath asks each hundreds of times.

A field is frozen, so it is known by its identity. Each request keeps the answers with the field that it has at hand:
no table takes away another's, and they are never more than one budget could work out. Nobody may change an answer.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from domain.aggregates.field import Field
from domain.work import current

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
_OF_MARKS: list[object] = []


def per_field(work: Callable[[Field], T]) -> Callable[[Field], T]:
    @wraps(work)
    def remembered(field: Field) -> Any:
        of, answers = current().memo
        if of is not field:
            current().memo = field, (answers := {})
        if work not in answers:
            answers[work] = work(field)
        return answers[work]

    return remembered


def per_marks(work: Callable[[Field], T]) -> Callable[[Field], T]:
    """For an answer that depends only on who bears which marks, and so outlasts most facts."""
    _OF_MARKS.append(work)
    return per_field(work)


def marks_are_unchanged(before: Field, after: Field) -> None:
    of, answers = (budget := current()).memo
    if of is before and before is not after:
        budget.memo = after, {work: answers[work] for work in _OF_MARKS if work in answers}


def per_holder(work: F) -> F:
    """For `work(field, holder, *words)`."""

    @wraps(work)
    def remembered(field: Field, holder: object, *words: object) -> object:
        of, answers = current().memo
        if of is not field:
            current().memo = field, (answers := {})
        if (found := answers.get(key := (work, id(holder), words))) is None:
            # The holder is kept too, so that its id is not used again.
            found = answers[key] = work(field, holder, *words), holder
        return found[0]

    return cast(F, remembered)
