"""Every refusal and stored label is written so that it reaches the catalogues."""

import ast
import re
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.extract import extract

from tests.catalogues import FOR_OPERATORS, KEYWORDS, REFUSALS, marked_in_python

ROOT = Path(__file__).parents[1]
# By what takes it, the place of the text among its arguments.
TEXT_AT = {
    **{name: place - 1 for name, (place,) in REFUSALS.items()},
    **dict.fromkeys(("TooFast", "StoreAway", "Modifier", "Quote", "Cause"), 0),
    **dict.fromkeys(("Unknown", "Lapsed", "Mark"), 1),
    "look_up": 3,
}
MARKS = ("message", "N_", "_", "ngettext", "pgettext")


def unmarked(source):
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and (at := TEXT_AT.get(getattr(call.func, "id", ""))) is not None:
            for argument in call.args[at : at + 1]:
                if not (call.func.id in REFUSALS and isinstance(argument, ast.Constant)):
                    yield from bare_words(argument)


def bare_words(node):
    if isinstance(node, ast.Constant) and re.search("[A-Za-z]{2}", str(node.value or "")):
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*bare_words(node.body), *bare_words(node.orelse))
    elif isinstance(node, ast.JoinedStr | ast.BinOp | ast.BoolOp):
        yield from (text for part in ast.iter_child_nodes(node) for text in bare_words(part))
    elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKS:
        yield from bare_words(node.args[0]) if isinstance(node.args[0], ast.JoinedStr) else ()


def test_no_refusal_or_stored_label_is_unmarked():
    found = {
        place: texts
        for package in ("domain", "projections", "service")
        for path in (ROOT / package).rglob("*.py")
        if not (place := path.relative_to(ROOT).as_posix()).startswith(FOR_OPERATORS)
        if (texts := list(unmarked(path.read_text())))
    }
    assert not found


@pytest.mark.parametrize(
    ("source", "is_found"),
    [
        ('Quote("Not now", 1)', True),
        ('Refused("code", "Not now." if a else "Never.")', True),
        ('Refused("code", "%(name)s is gone.", name=name)', False),
        ('Malformed("field", f"{name} is taken.")', True),
        ('Forbidden(message("No.") if a else "Never.")', True),
        ('NotFound(message(f"{name} is gone."))', True),
        ('Refused("code", message("%(name)s is gone.", name=name))', False),
        ('Malformed("field", error.fault)', False),
    ],
)
def test_an_unmarked_one_is_found(source, is_found):
    assert bool(list(unmarked(source))) == is_found


def test_a_phrase_is_extracted_however_deep_it_stands():
    source = b'Malformed(f"{where}.id", "is %(what)s.", what=told(test, _("taken")))'

    found = extract(marked_in_python, BytesIO(source), KEYWORDS | REFUSALS)

    assert [english for _, english, _, _ in found] == ["is %(what)s.", "taken"]
