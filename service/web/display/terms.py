"""Makes the game's terms in a text into buttons that explain them."""

import re
from functools import cache

from markupsafe import Markup

from projections.language.glossary import terms
from projections.language.i18n import Language, language

QUOTATION = "“[^“”]*+”|「[^「」]*+」"  # somebody's own words, which only look like the game's
BUTTON = Markup('<button type="button" class="term" popovertarget="term-{}">{}</button>')


def explained(text: str) -> Markup:
    pattern, ids = _finder(language())
    parts = pattern.split(str(text))  # by threes: plain text, a quotation, a term
    keep = Markup if isinstance(text, Markup) else str  # it has been escaped already
    return Markup().join(
        BUTTON.format(ids.get(part) or ids[part[:-1]], part) if n % 3 == 2 else keep(part)
        for n, part in enumerate(parts)
        if part
    )


@cache
def _finder(spoken: Language) -> tuple[re.Pattern[str], dict[str, str]]:
    """A term of one syllable or character counts only where it is no part of a longer word, such as a name."""
    ids = {form: id for id, (term, _) in terms().items() for form in (term, term[0].upper() + term[1:])}
    alone = {"en": r"\b{}s?\b", "ja": r"(?<![一-鿿]){}(?![一-鿿])", "ko": r"(?<![가-힣]){}(?![가-힣])"}[
        spoken.code
    ]
    forms = (
        alone.format(re.escape(term)) if spoken.code == "en" or len(term) == 1 else re.escape(term)
        for term in sorted(ids, key=len, reverse=True)
    )
    return re.compile(f"({QUOTATION})|({'|'.join(forms)})(?![^<>]*>)", re.ASCII), ids
