"""The standard ruleset of each released edition, as its logs hold it. These files never change."""

from functools import cache
from pkgutil import get_data

from msgspec import json

from domain.editions import LATEST
from domain.rules.rulebook import Rulebook, standard


@cache
def standard_of(edition: int) -> Rulebook:
    if edition == LATEST:
        return standard()
    return json.decode(get_data(__name__, f"edition-{edition}.json") or b"", type=Rulebook)
