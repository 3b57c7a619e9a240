"""Finds the template that an English sentence was made from, and the values that went into it."""

import re
from collections.abc import Iterable, Iterator

PLACE = re.compile(r"%\((\w+)\)[sd]")
WHOLE = re.compile(r"-?[0-9]{1,15}")


class Templates:
    def __init__(self, templates: Iterable[str]) -> None:
        self._plain: dict[str, str] = {}
        self._split: list[tuple[str, list[str], list[str]]] = []
        for template in templates:
            parts = PLACE.split(template)
            fixed, names = [each.replace("%%", "%") for each in parts[::2]], parts[1::2]
            if names:
                self._split.append((template, fixed, names))
            else:
                self._plain[fixed[0]] = template
        # One that holds a whole sentence comes before that sentence's own. Then the most particular.
        self._split.sort(key=lambda each: ("%(why)s" not in each[0], -sum(map(len, each[1]))))

    def matches(self, text: str) -> Iterator[tuple[str, dict[str, str | int]]]:
        """The likeliest first. A `%(count)d` takes only a number, and gives it as one."""
        if text in self._plain:
            yield self._plain[text], {}
        for template, fixed, names in self._split:
            if text.startswith(fixed[0]) and text.endswith(fixed[-1]) and (parts := _between(fixed, text)):
                values = dict(zip(names, parts, strict=True))
                numbers = [name for name in names if f"%({name})d" in template]
                if all(WHOLE.fullmatch(values[name]) for name in numbers):
                    yield template, values | {name: int(values[name]) for name in numbers}


def _between(fixed: list[str], text: str) -> list[str] | None:
    """From left to right and without going back, so that a long text costs no more than its length."""
    values, start, end = [], len(fixed[0]), len(text) - len(fixed[-1])
    for part in fixed[1:-1]:
        if (found := text.find(part, start, end)) < 0:
            return None
        values.append(text[start:found])
        start = found + len(part)
    return [*values, text[start:end]] if start <= end else None
