"""A page of a list, bounded by its size and its work as well as its count."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

import msgspec

from domain import work

T = TypeVar("T")
PAGE_BYTES = 16 * 1024 * 1024  # 500 frames of a battle of 40 fit
PAGE_WORK = work.REQUEST * 2 // 3


def page_of(items: Iterable[T], limit: int, size: int = PAGE_BYTES) -> list[T]:
    """It ends with the item that fills it, so it is empty only at the end of the list."""
    page, enough = [], work.spent() + PAGE_WORK
    for item in islice(items, limit):
        page.append(item)
        if (size := size - len(msgspec.json.encode(item))) <= 0 or work.spent() > enough:
            break
    return page
