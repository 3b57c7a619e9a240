"""Hooks for Schemathesis: without real names in them, its declarations would never reach a rule."""

import schemathesis

REAL = {
    "unit": ("hana", "oni", "goro"),
    "target": ("oni", "hana", "raiders"),
    "squad": ("spears", "bows"),
    "to": ("enemy-front", "ally-rear"),
    "roll": ("2.1",),
}
schemathesis.serializer.alias("application/jsonl", "text/plain")


@schemathesis.hook
def map_body(context, body):
    if "/encounters/{id}" in context.operation.path and isinstance(body, dict):
        return {key: _named(value) for key, value in body.items() if key not in ("after", "dice")}
    return body


def _named(value, key=None):
    if isinstance(value, dict):
        return {key: _named(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [_named(each) for each in value]
    return REAL[key][len(value) % len(REAL[key])] if key in REAL and isinstance(value, str) else value
