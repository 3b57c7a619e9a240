"""The two ways in which a rule differs between editions."""

import ast
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from domain.editions import LATEST, Edition, absent_up_to, revised

ROOT = Path(__file__).parents[2]


def sources(*folders):
    return [path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.py")]


def in_each_edition(rule):
    return [rule(SimpleNamespace(edition=edition)) for edition in (1, 2, LATEST)]


@pytest.mark.parametrize(
    ("editions", "forms"),
    [
        ((1,), [1, "today", "today"]),
        ((2,), [2, 2, "today"]),
        ((1, 2), [1, 2, "today"]),
        ((2, 1), [1, 2, "today"]),
    ],
)
def test_an_edition_has_its_own_form_or_else_the_next_ones(editions, forms):
    rule = revised(lambda field: "today")
    for edition in editions:
        rule.up_to(edition)(lambda field, edition=edition: edition)

    assert in_each_edition(rule) == forms


def test_an_absent_rule_does_nothing():
    absent_up_to(1, rule := revised(lambda field: "done"))

    assert in_each_edition(rule) == [None, "done", "done"]


def test_every_revised_rule_has_an_old_form():
    functions = (node for source in sources("domain") for node in ast.walk(ast.parse(source)))
    marked = {
        node.name for node in functions if "revised" in map(ast.unparse, getattr(node, "decorator_list", ()))
    }
    old = "".join(sources("domain/referee/editions"))

    assert marked == {*re.findall(r"(\w+)\.up_to\(", old), *re.findall(r"absent_up_to\(\d, \w+\.(\w+)", old)}


def test_every_flag_is_asked_and_no_rule_compares_editions():
    source = "".join(sources("domain", "projections", "service"))
    source += "".join(path.read_text() for path in (ROOT / "service").rglob("*.html"))
    flags = [name for name, each in vars(Edition).items() if isinstance(each, property)]

    assert [flag for flag in flags if f".{flag}" not in source] == []
    assert not re.findall(r"\.edition [<>=!]=? \d", source)
