import re

import pytest

from domain.rules.cues import Cue
from domain.rules.effects import Modify
from domain.setups import Setup
from projections.language.i18n import reading_in
from service.app.content.catalogue import SECTIONS, kind_of
from service.languages import spoken
from service.web.editors.starting_points import CUES, OBJECTIVES
from service.web.forms.parts import part_for

ENGLISH = re.compile(r"\b(?!YAML|GM|ID)[A-Za-z]{3,}", re.ASCII)
WITH_IDS = {"tags", "weapons", "tally"}  # their hints give ids as examples


def words_of(part, seen):
    yield from (part.label, part.hint * (part.name not in WITH_IDS), *dict(part.options).values())
    for each in part.within:
        yield from words_of(each, seen)
    for tag, struct in part.structs.items():
        if struct not in seen:
            seen.add(struct)
            yield from part.title(tag) if tag else ()
            for each in part.fields(tag):
                yield from words_of(each, seen)


@pytest.mark.parametrize("code", ["ja", "ko"])
def test_every_field_of_a_form_drawn_from_a_type_has_a_translated_label(code):
    kinds, seen = (*map(kind_of, SECTIONS), Cue, Setup, *CUES.values(), *OBJECTIVES.values()), set()
    with reading_in(spoken(code)):
        words = {text for kind in kinds for text in words_of(part_for(kind), seen)}
    assert len(words) > 400
    assert {text for text in words if ENGLISH.search(text)} == set()


def test_an_option_is_not_worded_as_the_field_of_its_name():
    [stat] = (each for each in part_for(Modify).fields() if each.name == "stat")
    assert dict(stat.options)["count"] == "Place in the count"
