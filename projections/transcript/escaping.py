"""People's text, made to stay text in each format."""

import re
from typing import Literal

from projections.language.names import one_line

Format = Literal["markdown", "bbcode", "discord", "text"]

GAP = "\u200b"  # a zero-width space: mentions and links are found after backslashes are read
# Control codes drive terminals, and direction overrides can show a line in another order than it has.
UNSHOWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
LINK = re.compile(r"(?<=:)(?=//)|(?<=www)(?=\.)|(?<=[a-z0-9])(?=\.[a-z]{2,24}(?:/|\b))", re.IGNORECASE)
OPENS_A_BLOCK = re.compile(r"^(?:[0-9]+(?=[.)](?: |$))|(?=[-+#=:]))")
MARKDOWN = str.maketrans(
    {sign: f"\\{sign}" for sign in "\\`*_~|[]$^"} | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": f"@{GAP}"}
)
DISCORD = str.maketrans({sign: f"\\{sign}" for sign in "\\`*_~|[]<>"} | {"@": f"@{GAP}"})
# Forums share no way to escape a tag, so its signs become their full-width twins.
BBCODE = str.maketrans("[]<>@", "［］＜＞＠")


def escaped(text: str, format: Format) -> str:
    """One line that shows as `text` does, and can neither format, mention, link nor break."""
    line = UNSHOWABLE.sub("\ufffd", one_line(text))
    if format == "text":
        return line
    line = LINK.sub(GAP, line)
    if format == "bbcode":
        return line.translate(BBCODE)
    return OPENS_A_BLOCK.sub(r"\g<0>\\", line.translate(MARKDOWN if format == "markdown" else DISCORD), 1)
