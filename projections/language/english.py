"""The English words that depend on the value beside them."""

import re
from collections.abc import Mapping

OWNER = re.compile(r"%\((\w+)\)s's")
PLURAL = re.compile(r"[^\Ws]s$")
ARTICLE = re.compile(r"\ba(?= %\((label|word)\)s)")


def agreeing(template: str, values: Mapping[str, object]) -> str:
    """The Spears' guard; an Advance order."""
    if "s's" in template:
        template = OWNER.sub(
            lambda at: at[0][:-1] if PLURAL.search(str(values.get(at[1]))) else at[0], template
        )
    if "a %(" in template:
        template = ARTICLE.sub(
            lambda at: "an" if str(values.get(at[1]))[:1] in tuple("AEIOU") else "a", template
        )
    return template
