import re
from functools import reduce
from pathlib import Path

import pytest
import yaml
from msgspec import to_builtins

from domain.rules.rulebook import standard
from domain.rules.stock import STOCK
from tests.support.table import Table, lord

DOCS = Path(__file__).parents[3] / "docs"
RULES, SETUP, ABILITIES, CUES = (
    (DOCS / f"{name}.md").read_text("utf-8") for name in ("rules", "setup", "abilities", "cues")
)
EXAMPLES = [
    yaml.safe_load(text) for text in re.findall(r"```yaml\n(.*?)```", SETUP + ABILITIES + CUES, re.DOTALL)
]


def rows(page, start, end):
    """What stands in backticks in the first two cells of each table row between two headings."""
    lines = page[page.index(start) : page.index(end)].splitlines()
    cells = (line.split("|")[1:3] for line in lines if line.startswith("| `"))
    return [[re.findall("`(.+?)`", cell) for cell in pair] for pair in cells]


@pytest.mark.parametrize(
    "example", [each for each in EXAMPLES if "actions" not in each and each.get("name", "").isascii()]
)
def test_each_example_of_a_setup_or_a_part_of_one_opens_an_encounter(example):
    zone = example["map"]["zones"][0]["id"] if "map" in example else "ally-front"
    assert Table({"units": [lord("hana", zone=zone)], **example}).seen().status == "active"


@pytest.mark.parametrize("example", [each for each in EXAMPLES if "actions" in each])
def test_each_example_of_a_declaration_fits_the_first_battle(example):
    assert Table(EXAMPLES[0]).declare(*example["actions"]).lapsed == []


def test_the_stock_that_is_listed_is_the_stock():
    listed = {shelf: ids for (shelf,), ids in rows(SETUP, "| Shelf |", "## Names for ids")}
    assert listed == {shelf: list(items) for shelf, items in STOCK.items() if items}


def test_the_house_defaults_that_are_listed_are_those_of_the_ruleset():
    listed = [path for paths, _ in rows(RULES, "## House defaults", "## Fixed readings") for path in paths]
    assert sorted(listed) == sorted(path for path, source in standard().sources.items() if source == "house")


def test_each_house_number_is_listed_with_its_value():
    ruleset = to_builtins(standard().values)
    for paths, values in rows(RULES, "### Numbers", "### Content"):
        for path, listed in zip(paths, values, strict=True):
            value = reduce(dict.__getitem__, path.split("."), ruleset)
            text = f"[{', '.join(map(str, value))}]" if isinstance(value, tuple) else str(value).lower()
            assert (path, listed) == (path, text)
