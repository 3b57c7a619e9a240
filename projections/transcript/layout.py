"""Blocks of plain lines, set in a format and cut into messages."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from projections.language.i18n import _
from projections.language.names import one_line
from projections.transcript.escaping import GAP, Format, escaped

DISCORD_LIMIT = 2000
ROOM = DISCORD_LIMIT - 100  # the rest is for what stands around a line: quote marks, a ping, a label
FORUM_LIMIT = 60_000  # phpBB's, for a post
JOINERS = "\u200d\ufe0f"
Kind = Literal["heading", "story", "voided", "post", "link"]


class Block(NamedTuple):
    key: str  # the same whenever the same thing is told, so that a notice can go on where it stopped
    kind: Kind
    lines: Sequence[str]  # escaped when they are set, except in a `link`, which is the server's own
    ping: str | None = None  # a Discord user's id


class Row(NamedTuple):
    """One line of a Discord message."""

    key: str
    text: str
    ping: str | None


def messages(blocks: Iterable[Block], format: Format) -> list[str]:
    if format == "discord":
        return [content(rows) for rows in packed(row for block in blocks for row in rows_of(block))]
    if format == "bbcode":
        return [_joined(post, format) for post in _forum_posts(blocks)]
    return [_joined(blocks, format)]


def _joined(blocks: Iterable[Block], format: Format) -> str:
    parts: list[str] = []
    for block in (each for each in blocks if each.lines):
        parts += "\n\n" if format == "markdown" or block.kind == "heading" else "\n", _set(block, format)
    return "".join(parts[1:])


def _forum_posts(blocks: Iterable[Block]) -> list[list[Block]]:
    """Each is set by itself, so that no tag is left open."""
    posts: list[list[Block]] = [[]]
    room = FORUM_LIMIT
    for block in blocks:
        for part, size in _forum_parts(block) if block.lines else ():
            if size > room:
                posts.append([])
                room = FORUM_LIMIT
            posts[-1].append(part)
            room -= size
    return posts


def _forum_parts(block: Block) -> Iterator[tuple[Block, int]]:
    """The block with its size, or its halves if it is too large for a post."""
    text, lines = _set(block, "bbcode"), block.lines
    # phpBB counts after it has turned some signs into HTML entities, of up to six letters.
    size = units(text) + 5 * sum(map(text.count, '"&>:')) + text.count("\n") + len("\r\n\r\n")
    if size <= FORUM_LIMIT:
        yield block, size
        return
    if len(lines) == 1:
        seam = _seam(lines[0], len(lines[0]) // 2)
        lines = [lines[0][:seam], "… " * (block.kind != "post") + lines[0][seam:].lstrip()]
    for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :]):
        yield from _forum_parts(block._replace(lines=half))


def rows_of(block: Block) -> list[Row]:
    texts = [
        _dressed(piece, block.kind, "discord", goes_on=n > 0)
        for line in block.lines
        for n, piece in enumerate(_pieces(one_line(line)))
    ]
    rows = [Row(block.key, text, None) for text in texts]
    return [Row(block.key, f"<@{block.ping}> {texts[0]}", block.ping), *rows[1:]] if block.ping else rows


def packed(rows: Iterable[Row], limit: int = DISCORD_LIMIT) -> list[list[Row]]:
    filled: list[list[Row]] = []
    room = 0
    for row in rows:
        if (needs := units(row.text) + 1) > room:
            filled.append([])
            room = limit + 1  # the last line needs no line break
        filled[-1].append(row)
        room -= needs
    return filled


def content(rows: Iterable[Row]) -> str:
    return "\n".join(row.text for row in rows)


def units(text: str) -> int:
    """The length in UTF-16, where an emoji counts twice: the stricter way to count."""
    return len(text.encode("utf-16-le")) // 2


def _set(block: Block, format: Format) -> str:
    lines = [_dressed(line, block.kind, format) for line in block.lines]
    if block.kind == "post" and format == "bbcode":
        return "\n".join(["[quote]", *lines, "[/quote]"])
    return ("  \n" if block.kind == "post" and format == "markdown" else "\n").join(lines)


def _dressed(line: str, kind: Kind, format: Format, goes_on: bool = False) -> str:
    if kind == "link":
        return f"<{line}>" if format in ("markdown", "discord") else line
    text = escaped(line, format)
    if kind == "post":
        return f"> {text or GAP * (format == 'discord')}"  # Discord shows a bare ">" as it is
    if kind == "heading":
        return {"text": "{}", "bbcode": "[b]{}[/b]"}.get(format, "**{}**").format(text)
    # The rest of a cut line may be anyone's words, and must not pass for a line of its own.
    text = "… " * goes_on + text
    return "- " * (format == "markdown") + (_("(voided) %(line)s", line=text) if kind == "voided" else text)


def _pieces(line: str) -> Iterator[str]:
    """Cut before it is escaped, so that no escape is parted from its sign."""
    while True:
        size = min(len(line), ROOM)
        while units(escaped(line[:size], "discord")) > ROOM:
            size = size * 9 // 10
        if size == len(line):
            yield line
            return
        size = _seam(line, size)
        yield line[:size]
        line = line[size:].lstrip()


def _seam(line: str, most: int) -> int:
    """Between items or words if there are any, and else not inside an emoji or before an accent."""
    for gap in ("; ", "。", ", ", "、", " "):
        if (found := line.rfind(gap, most // 2, most)) > 0:
            return found + len(gap.rstrip())
    return next((at for at in range(most, most // 2, -1) if not _is_joined(line[at - 1], line[at])), most)


def _is_joined(before: str, letter: str) -> bool:
    return (
        before == JOINERS[0] or letter in JOINERS or unicodedata.category(letter) in ("Mn", "Mc", "Me", "Sk")
    )
