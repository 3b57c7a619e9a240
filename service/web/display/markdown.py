"""A post as HTML."""

import re
from functools import lru_cache
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markupsafe import Markup, escape

MAX_NESTING = 10  # the parser's work on unclosed brackets grows with it
MAX_MARKS = 1000  # of those that may begin a tag; a post with more is no prose
MARKS = re.compile(r"[\[<>*_~`]|^[ \t]*+[-+0-9]", re.MULTILINE)
ADDRESS = re.compile(r"https?:|mailto:|[/#]", re.IGNORECASE)


class PostParser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """So `[Hana](aside)` stays the text that it is."""
        return bool(ADDRESS.match(url))


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**「…」**`, which Japanese, Chinese and Korean do not write."""
    start, known = state.pos, len(state.delimiters)
    if not (emphasis.tokenize(state, silent) or strikethrough.tokenize(state, silent)):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src[start] != "_" and any(east_asian_width(each) in "WFH" for each in before + after):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


# Without headings and rules: a post is a quotation, and must not look like a part of the page.
# Without link references: they swallow a line such as `[Hana]: Back!`, and repeat an address without bound.
_parser = PostParser("js-default", {"breaks": True, "maxNesting": MAX_NESTING}).disable(
    ["image", "heading", "lheading", "hr", "table", "reference", "strikethrough"]
)
_parser.inline.ruler.at("emphasis", _emphasis)
_parser.inline.ruler2.enable("strikethrough")


@lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    """Where Markdown would cost too much or lose words, the post is shown as it was typed."""
    if len(MARKS.findall(text)) <= MAX_MARKS:
        tokens = _parser.parse(text)
        is_cut = any(token.nesting == 1 and token.level >= MAX_NESTING - 1 for token in tokens)
        if not is_cut and any(token.content.strip() for token in tokens):
            return Markup(_parser.renderer.render(tokens, _parser.options, {}))
    return Markup("<p>{}</p>\n").format(Markup("<br>\n").join(map(escape, text.splitlines())))
