"""`make catalogues` brings the catalogues up to date with the source. What is new in them is left to translate."""

import ast
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from projections.language.vocabulary import WORDS
from service.discord.commands import COMMANDS
from service.languages import LANGUAGES, STORED
from tests.shipped import shipped

ROOT = Path(__file__).parents[1]
KEYWORDS = {
    **dict.fromkeys(("_", "N_", "gettext", "message", "must_be_gm", "the_gm")),
    "ngettext": (1, 2),
    "pgettext": ((1, "c"), 2),
    "shipped": ((1, "c"), 2),
}
# A refusal takes the key itself, as this argument.
REFUSALS = {
    **dict.fromkeys(("Forbidden", "NotFound", "TooLarge", "HeadTooLarge", "TooSlow", "Unauthorized"), (1,)),
    **dict.fromkeys(("Rejected", "Refused", "NeverLegal", "Malformed"), (2,)),
}
# Read by an operator, or by Discord itself.
FOR_OPERATORS = ("service/cli/", "service/maintenance/", "service/discord/interactions.py")
STORING = ("domain/", "service/notices/", "service/store/notices/", "projections/language/old_labels.py")
JINJA = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
TRANSLATED = [code for code in LANGUAGES if code != "en"]


def path_of(code):
    return ROOT / "service" / "locale" / code / "LC_MESSAGES" / "battlelog.po"


def marked_in_python(file, keywords, comment_tags, options):
    """Babel's own extractor reads tokens, and so stumbles over the expression before a refusal's key."""
    calls = (node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if (name := getattr(call.func, "id", None) or getattr(call.func, "attr", None)) in keywords:
            texts = (each.value if isinstance(each, ast.Constant) else None for each in call.args)
            yield call.lineno, name, tuple(text or None for text in texts), []


def phrases():
    """Each as its English, its context, its file, and whether the referee stores it."""
    for package in ("domain", "projections", "service"):
        for path in sorted(each for each in (ROOT / package).rglob("*") if each.suffix in (".py", ".html")):
            place = path.relative_to(ROOT).as_posix()
            method = marked_in_python if path.suffix == ".py" else "jinja2.ext:babel_extract"
            keywords = KEYWORDS if place.startswith(FOR_OPERATORS) else KEYWORDS | REFUSALS
            for _, english, _, context in extract_from_file(method, path, keywords, options=JINJA):
                yield english, context, place, place.startswith(STORING) and not context
    for (sense, _), english in WORDS.items():
        yield english, sense, "projections/language/vocabulary.py", False
    for name, command in COMMANDS.items():
        for english, context in ((name, "command"), *((each.name, "option") for each in command.options)):
            yield english, context, "service/discord/commands.py", False
    for english, context, place in shipped():
        yield english, context, place, False


def template():
    catalogue = Catalog()
    for english, context, place, is_stored in phrases():
        catalogue.add(english, None, [(place, None)], auto_comments=[STORED] * is_stored, context=context)
    return catalogue


def read(code):
    with path_of(code).open("rb") as file:
        return read_po(file)


def write(code, catalogue):
    with path_of(code).open("wb") as file:
        write_po(file, catalogue, width=None, sort_output=False, ignore_obsolete=True, include_lineno=False)


def updated(code, source):
    """A phrase that was reworded keeps its translation, marked as fuzzy."""
    catalogue = read(code)
    catalogue.update(source, update_creation_date=False)
    return catalogue


if __name__ == "__main__":
    source = template()
    for code in TRANSLATED:
        write(code, updated(code, source))
