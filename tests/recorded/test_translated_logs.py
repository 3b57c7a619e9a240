"""A released log reads in the other languages, wherever its words are the referee's own."""

import json
import re

import pytest

from domain.rules.stock import STOCK
from domain.words import titled
from projections.describe.wording import label
from projections.language.i18n import named, reading_in
from projections.language.vocabulary import WORDS
from service.languages import spoken
from tests.recorded.editions import EDITIONS

WORDED = ("label", "labels", "cause", "name", "text", "reason", "why")
EVERY = 6  # of the logs
CODES = {"rollback", *(value for _, value in WORDS)}  # why a plan was paused, which the story words
NOT_ENGLISH = re.compile(r"^\S+: |'[a-z0-9_-]+'|`\w+`|GM")


def texts(data, keys, wanted=False):
    if isinstance(data, dict):
        for key, value in data.items():
            if key != "rules":
                yield from texts(value, keys, key in keys)
    elif isinstance(data, list):
        for each in data:
            yield from texts(each, keys, wanted)
    elif wanted and isinstance(data, str):
        yield data


def typed_in(bodies):
    """The table's own names and words, the longest first."""
    found = set()
    for body in bodies:
        found |= {*texts({**body, "facts": None}, (*WORDED, "id", "skill"))}
        for fact in body["facts"]:  # a sheet may come from a roster, which is in no log
            found |= {*texts([fact.get(part) for part in ("unit", "squad")], ("name",))}
        for fact in (each for each in body["facts"] if "rules" in each):
            for section, stock in STOCK.items():
                own = {
                    id: item
                    for id, item in fact["rules"]["values"].get(section, {}).items()
                    if id not in stock
                }
                found |= {*own, *texts(own, WORDED)}
    return sorted(found | {*map(titled, found)}, key=len, reverse=True)


@pytest.mark.parametrize("code", ["ja", "ko"])
def test_no_stored_label_is_left_in_english(code):
    left, seen = {}, set()
    with reading_in(spoken(code)):
        for export in list(EDITIONS["edition-1"].exports.values())[::EVERY]:
            bodies = [json.loads(line)["body"] for line in export.splitlines()[:-1]]
            typed = re.compile("|".join(map(re.escape, filter(None, typed_in(bodies)))))
            for text in {text for body in bodies for text in texts(body["facts"], WORDED)} - CODES:
                seen.add(text)
                if re.search(
                    "[A-Za-z]{2}", typed.sub("", NOT_ENGLISH.sub("", said := label(named(text, "zone"))))
                ):
                    left[text] = said
    assert len(seen) > 200
    assert not left
