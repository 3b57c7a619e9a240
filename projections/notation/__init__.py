"""Actions as a line that a person would type: `move enemy front; attack oni; end`. See docs/notation.md."""

from projections.notation.completing import Completion, complete, split_last
from projections.notation.explaining import LineView, explained
from projections.notation.reading import read_line
from projections.notation.scope import Scope
from projections.notation.writing import write, write_for_reader

__all__ = [
    "Completion",
    "LineView",
    "Scope",
    "complete",
    "explained",
    "read_line",
    "split_last",
    "write",
    "write_for_reader",
]
