"""The line of a document on which a field stands. It is looked for only when something is wrong there."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from domain.errors import printable
from domain.scalars import fold, slug
from service.app.documents.yaml_text import TextLoader

STEP = re.compile(r"\[([0-9]+)\]|([^.\[\]]+)")
WRAPPERS = ("house_rules", "setup")  # a file may leave these out, or add them
SURROGATE = re.compile(r"\\u(?=[dD][89a-fA-F])")  # JSON has these escapes, and YAML has not
TOML_PART = re.compile(
    r"""#[^\n]*+|(?P<header>(?m:^)[ \t]*+\[\[?[^\n=,]*\][ \t]*+(?=#|(?m:$)))"""
    r'''|"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5}'''
    r"""|'''(?:[^']|'(?!''))*+'{3,5}"""
    r"""|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|(?P<mark>[=\[\]\n])"""
)
MARK = "@ line "


class Node(NamedTuple):
    line: int
    parts: "dict[str, Node] | list[Node] | str"


def line_of(text: str, is_toml: bool, field: str, value: str = "") -> int | None:
    """As near as the document has it: a field that is missing is told by the line of what should hold it.

    `value` is the id at fault, which tells one item of a list from the rest.
    """
    try:
        root = node = _of_toml(tomllib.loads(_marked(text)), 1) if is_toml else _of_yaml(composed(text))
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
    for index, name in STEP.findall(field):
        if (found := _part(node, index, name)) is None and name not in WRAPPERS:
            break
        node = found or node
    if node is root:
        return None
    return next((each.line for each in _leaves(node) if value and _is(each.parts, value)), node.line)


def composed(text: str) -> yaml.Node | None:
    """JSON is YAML too."""
    is_json = text.lstrip().startswith("{")
    node: yaml.Node | None = yaml.compose(
        SURROGATE.sub("u", text).replace("\t", " ") if is_json else text, TextLoader
    )
    return node


def _part(node: Node, index: str, name: str) -> Node | None:
    if isinstance(node.parts, list):
        return node.parts[int(index)] if index and int(index) < len(node.parts) else None
    if index or isinstance(node.parts, str):
        return node if index else None  # one value, without its list
    if found := node.parts.get(name) or next(
        (part for key, part in node.parts.items() if _is(key, name)), None
    ):
        return found
    return next((_part(node.parts[each], "", name) for each in WRAPPERS if each in node.parts), None)


def _is(typed: object, name: str) -> bool:
    return isinstance(typed, str) and (
        fold(printable(typed)) == fold(name) or slug(printable(typed), "") == name
    )


def _leaves(node: Node) -> Iterator[Node]:
    if isinstance(node.parts, str):
        yield node
    else:
        for part in node.parts.values() if isinstance(node.parts, dict) else node.parts:
            yield from _leaves(part)


def _of_yaml(node: yaml.Node | None, line: int | None = None) -> Node:
    """A field's line is that of its name."""
    if node is None:
        return Node(1, "")
    line = line or node.start_mark.line + 1
    if isinstance(node, yaml.SequenceNode):
        return Node(line, [_of_yaml(each) for each in node.value])
    if not isinstance(node, yaml.MappingNode):
        return Node(line, str(node.value))
    parts = {str(key.value): _of_yaml(value, key.start_mark.line + 1) for key, value in node.value}
    merged = parts.pop("<<", Node(line, [])).parts
    for each in [Node(line, merged)] if isinstance(merged, dict) else merged:
        parts = each.parts | parts if isinstance(each, Node) and isinstance(each.parts, dict) else parts
    return Node(line, parts)


def _marked(text: str) -> str:
    """tomllib keeps no places, so each key is given a last part that holds its line, and each table a key."""
    line, depth, due = 1, 0, ""

    def marked(found: re.Match[str]) -> str:
        nonlocal line, depth, due
        text, mark = found[0], found["mark"]
        depth += (mark == "[") - (mark == "]")
        if mark == "=":
            text = f'."{MARK}{line}" ='
        elif found["header"] and not depth:
            due = f'\n"{MARK}" = {line}'
        elif mark == "\n":
            text, due = due + text, ""
        line += found[0].count("\n")
        return text

    return TOML_PART.sub(marked, text + "\n")


def _of_toml(value: Any, line: int) -> Node:
    if isinstance(value, list):
        return Node(line, [_of_toml(each, line) for each in value])
    if not isinstance(value, dict):
        return Node(line, str(value))
    if marked := next((key for key in value if key.startswith(MARK) and key != MARK), None):
        return _of_toml(value[marked], int(marked.removeprefix(MARK)))
    parts = {key: _of_toml(part, line) for key, part in value.items() if key != MARK}
    return Node(value.get(MARK) or min((each.line for each in parts.values()), default=line), parts)


def repeated_key(text: str) -> int | None:
    """The line on which a JSON object has a key for the second time."""

    def lines(node: Any) -> Iterator[int]:
        seen = set()
        for part in node.value if isinstance(node, yaml.CollectionNode) else ():
            key, value = part if isinstance(part, tuple) else (None, part)
            yield from lines(value)
            if key and key.value in seen:
                yield key.start_mark.line + 1
            seen.add(key and key.value)

    try:
        return next(lines(composed(text)), None)
    except (yaml.YAMLError, RecursionError):
        return None
