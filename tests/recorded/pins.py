"""What is pinned of a state or an answer: its data, and none of its wording."""

import json

import msgspec

from projections.sight import Sight
from projections.state.state import state_view
from tests.support.table import GM

WORDING = {"text", "label", "lines", "effects", "reason"}


def within(found, expected):
    """`found`, without the fields that a later version has added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: within(found[key], each) for key, each in expected.items() if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return [within(*pair) for pair in zip(found, expected, strict=True)]
    return found


def without(data, keys):
    if isinstance(data, dict):
        return {key: without(each, keys) for key, each in data.items() if key not in keys}
    return [without(each, keys) for each in data] if isinstance(data, list) else data


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def state_of(state):
    """As the GM sees it. The view has marks only in words, so they come from the field."""
    field = state.field
    marks = {
        id: [[mark.stat, mark.by, mark.until, mark.lulls, mark.dormant] for mark in holder.marks]
        for id, holder in (field.units | field.squads | field.zones).items()
    }
    return as_json(state_view(state, Sight(GM))) | {"marks": marks}


def legal_of(state):
    """In an order of its own, since the list's is a matter of presentation."""
    legal = [
        {
            "action": as_json(each.action),
            "cost": each.cost,
            "checks": [[check.purpose, check.target, check.bonus] for check in each.checks],
        }
        for each in state_view(state, Sight(GM)).legal
    ]
    return sorted(legal, key=lambda each: json.dumps(each["action"], sort_keys=True))
