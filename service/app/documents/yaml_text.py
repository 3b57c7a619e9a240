"""YAML as people type it: every value as text, and each fault told by its line, in plain words."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from domain.errors import Malformed, TooLarge, printable
from domain.messages import N_, Message, message

PROSE = ("name", "label", "say", "reason", "notes")
BREAK = re.compile("[\n\x85\u2028\u2029]")  # what the parser counts as the end of a line
WIDE_COLON = re.compile(r"[ -]*+[A-Za-z_][A-Za-z_ ]*+：")
TIGHT_COLON = re.compile(r"[ -]*+[A-Za-z_]++:[^\s/]")
USE_A_COLON = N_("line %(line)s has a full-width colon. Write a plain one, and a space after it")
CHARACTERS_A_VALUE = 100  # so that an alias of a long text counts for what it repeats
# By the parser's own words: what they mean, and whether the fault lies where the construct began.
FAULTS = {
    "could not find expected ':'": (
        N_("line %(line)s needs a colon and a space after the field's name"),
        True,
    ),
    "mapping values are not allowed": (
        N_("line %(line)s is indented wrongly, or has a second colon and needs quotes"),
        False,
    ),
    "did not find expected key": (
        N_("line %(line)s does not line up with the fields above it, or goes on after quotes"),
        False,
    ),
    "did not find expected '-'": (N_("line %(line)s does not line up with the list's items above it"), False),
    "did not find expected ',' or ']'": (
        N_("line %(line)s opens a [ that is not closed, or lacks a comma"),
        True,
    ),
    "did not find expected ',' or '}'": (
        N_("line %(line)s opens a { that is not closed, or lacks a comma"),
        True,
    ),
    "found unexpected end of stream": (N_("line %(line)s opens a quote that is not closed"), True),
    "found character that cannot start": (N_("line %(line)s has a tab, or a value that needs quotes"), False),
    "found undefined alias": (
        N_("line %(line)s has a * that names no & above it. Put text that starts with * in quotes"),
        False,
    ),
    "but found another document": (N_("line %(line)s begins a second document. Leave out the ---"), False),
}


class TextLoader(yaml.CSafeLoader):
    """Leaves every value as text for the reader to type, so that a unit named No is not `false`."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }


@dataclass
class Open:
    """A mapping or a list whose end has not come yet."""

    is_mapping: bool
    anchor: str | None
    values_before: int
    nodes: int = 0  # in a mapping, keys and values by turns
    key: str = ""
    lines: dict[str, int] = field(default_factory=dict)  # of its keys


def load(text: str, max_depth: int, max_values: int) -> Any:
    """Raises ValueError for what is not YAML, and RecursionError for what is too deep."""
    lines = BREAK.split(text)
    try:
        _check(text, lines, max_depth, max_values)
        return yaml.load(text, TextLoader)
    except yaml.MarkedYAMLError as error:
        raise ValueError(_explained(error, lines)) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise ValueError(message("line %(line)s holds a control character", line=line)) from None


def _check(text: str, lines: list[str], max_depth: int, max_values: int) -> None:
    """Before anything is built: its depth, the size that its aliases would give it, and what would be misread."""
    sizes: dict[str | None, int] = {}
    unclosed: list[Open] = []
    values = 0
    for event in yaml.parse(text, TextLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            closed = unclosed.pop()
            sizes[closed.anchor] = values - closed.values_before
        elif isinstance(event, yaml.NodeEvent):
            if unclosed:
                unclosed[-1].nodes += 1
            if getattr(event, "tag", None):
                raise Malformed(
                    "", "YAML tags such as !!str are not taken; put the value in quotes."
                ).on_line(event.start_mark.line + 1 if event.start_mark else None)
            if isinstance(event, yaml.ScalarEvent):
                _check_scalar(event, unclosed, lines)
                sizes[event.anchor] = size = 1 + len(event.value) // CHARACTERS_A_VALUE
                values += size
            elif isinstance(event, yaml.AliasEvent):
                values += sizes.get(event.anchor, 1)
            else:
                unclosed.append(Open(isinstance(event, yaml.MappingStartEvent), event.anchor, values))
                sizes[event.anchor] = max_values  # an alias within its own anchor has no end
                values += 1
        if len(unclosed) > max_depth:
            raise RecursionError
        if values > max_values:
            raise TooLarge(
                "A document may hold at most %(most)s values, counting what aliases repeat.",
                most=format(max_values, ","),
            )


def _check_scalar(event: Any, unclosed: list[Open], lines: list[str]) -> None:
    holder, line = unclosed[-1] if unclosed else None, event.start_mark.line + 1
    if holder and holder.is_mapping and holder.nodes % 2 == 0:
        end = event.end_mark
        if holder.key in PROSE and not event.style and end.line < len(lines):
            if re.match(r" #\d", lines[end.line][end.column : end.column + 3]):
                raise Malformed(
                    _path(unclosed),
                    message(
                        "on line %(line)s a # begins a comment, so the rest would be lost. Put the text in"
                        " quotes, or a space after the #.",
                        line=end.line + 1,
                    ),
                )
        return
    if not event.style and WIDE_COLON.match(event.value):
        raise ValueError(message(USE_A_COLON, line=line))
    if holder and holder.is_mapping:
        holder.key = event.value
        if first := holder.lines.get(event.value):
            fault = (
                message("is given twice, on line %(line)s.", line=line)
                if first == line
                else message("is given twice, on lines %(first)s and %(line)s.", first=first, line=line)
            )
            raise Malformed(_path(unclosed), fault)
        holder.lines[event.value] = line


def _path(unclosed: list[Open]) -> str:
    steps = (f".{printable(each.key)}" if each.is_mapping else f"[{each.nodes - 1}]" for each in unclosed)
    return "".join(steps).removeprefix(".")


def _explained(error: yaml.MarkedYAMLError, lines: list[str]) -> Message:
    problem = error.problem or ""
    known = (meaning for words, meaning in FAULTS.items() if problem.startswith(words))
    fault, at_its_start = next(known, (N_("line %(line)s cannot be read (%(typed)s)"), False))
    mark = error.context_mark if at_its_start and error.context_mark else error.problem_mark
    line = mark.line if mark else 0
    # A field without its colon is taken for text, and the parser stumbles only on the next line.
    above = next((n for n in range(min(line, len(lines)) - 1, -1, -1) if lines[n].strip()), line)
    for n in (n for n in (above, line) if n < len(lines)):
        if WIDE_COLON.match(lines[n]):
            return message(USE_A_COLON, line=n + 1)
        if TIGHT_COLON.match(lines[n]):
            return message("line %(line)s needs a space after its colon", line=n + 1)
    return message(fault, line=line + 1, typed=problem)
