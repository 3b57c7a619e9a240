"""What Discord's documentation allows in a command, a message and a modal. Nothing here comes from `service`."""

import re

WORDED = "name name_localizations description description_localizations"
LOCALES = ("ja", "ko")


class Invalid(AssertionError):
    """Discord's 50035, Invalid Form Body."""


def need(holds, what):
    if not holds:
        raise Invalid(what)


def text(owner, name, most, least=1):
    value = owner.get(name, "")
    need(isinstance(value, str), f"{name} is no string")
    need(least <= len(value.strip().encode("utf-16-le")) // 2 <= most, f"{name} does not fit: {value!r}")


def only(owner, names):
    need(set(owner) <= set(names.split()), f"unknown fields among {list(owner)}")


def distinct(items, name):
    need(len({each[name] for each in items}) == len(items), f"a {name} is repeated")


def as_shown(value, locale):
    """A command, or any part of one, as a reader in that locale sees it."""
    if isinstance(value, list):
        return [as_shown(each, locale) for each in value]
    if not isinstance(value, dict):
        return value
    need(
        all(set(each) <= set(LOCALES) for key, each in value.items() if key.endswith("_localizations")),
        "locale",
    )
    return {
        key: value.get(f"{key}_localizations", {}).get(locale, as_shown(each, locale))
        for key, each in value.items()
    }


def check_commands(commands):
    for locale in ("en-US", *LOCALES):
        _check_commands(as_shown(commands, locale))


def _check_commands(commands):
    need(len(commands) <= 100, "too many commands")
    distinct(commands, "name")
    for command in commands:
        only(command, f"{WORDED} options contexts")
        options = command.get("options", [])
        need(len(options) <= 25, "too many options")
        distinct(options, "name")
        required = [bool(each.get("required")) for each in options]
        need(required == sorted(required, reverse=True), "required options come first")
        for each in (command, *options):
            need(
                re.fullmatch(r"[-_'\w]{1,32}", each["name"]) and each["name"] == each["name"].lower(), "name"
            )
            text(each, "description", 100)
        for option in options:
            only(option, f"{WORDED} type required choices autocomplete")
            need(not (option.get("choices") and option.get("autocomplete")), "choices exclude autocomplete")
            check_choices(option.get("choices", []))


def check_choices(choices):
    need(len(choices) <= 25, "too many choices")
    for choice in choices:
        only(choice, "name name_localizations value")
        text(choice, "name", 100)
        text(choice, "value", 100)


def check_message(message):
    only(message, "content components allowed_mentions flags nonce enforce_nonce")
    rows = message.get("components", [])
    text(message, "content", 2000, least=0 if rows else 1)
    text(message, "nonce", 25, least=0)
    need(len(message.get("allowed_mentions", {}).get("users", ())) <= 100, "too many users")
    need(len(rows) <= 5, "too many rows")
    for row in rows:
        kinds = [each["type"] for each in row["components"]]
        need(
            row["type"] == 1 and (kinds == [3] or (set(kinds) == {2} and len(kinds) <= 5)),
            f"a row of {kinds}",
        )
    distinct(controls_of(message), "custom_id")
    for control in controls_of(message):
        text(control, "custom_id", 100)
        if control["type"] == 2:
            only(control, "type style custom_id label")
            text(control, "label", 80)
            continue
        only(control, "type custom_id placeholder options")
        text(control, "placeholder", 150, least=0)
        need(1 <= len(control["options"]) <= 25, "a menu has 1 to 25 options")
        distinct(control["options"], "value")
        for option in control["options"]:
            only(option, "label value description")
            text(option, "label", 100)
            text(option, "value", 100)
            text(option, "description", 100, least=0)


def check_modal(modal):
    only(modal, "custom_id title components")
    text(modal, "custom_id", 100)
    text(modal, "title", 45)
    need(1 <= len(modal["components"]) <= 5, "a modal has 1 to 5 components")
    distinct([label["component"] for label in modal["components"]], "custom_id")
    for label in modal["components"]:
        need(label["type"] == 18 and label["component"]["type"] == 4, "a text input stands in a label")
        text(label, "label", 45)
        text(label, "description", 100, least=0)
        need(label["component"].get("max_length", 1) <= 4000, "the input is too long")
        need(
            len(label["component"].get("value", "")) <= label["component"].get("max_length", 4000),
            "its value too",
        )


def controls_of(message):
    return [each for row in message.get("components", []) for each in row["components"]]
