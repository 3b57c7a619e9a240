"""What an encounter's Discord thread is told, from views that any spectator may see."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from msgspec.structs import replace

from projections.history.beats import Beat
from projections.history.history import EntryView
from projections.language.i18n import _
from projections.transcript.layout import Block, Row, packed, rows_of
from projections.transcript.transcript import entry_blocks
from projections.waits.prompts import PromptView
from projections.waits.waiting import Waiting
from service.notices.components import PRIMARY, Component, Control, button, mark, prompt_row, row

MOST_LINES = 20
LOOK_EVERY = timedelta(minutes=5)  # at a thread that waits: Discord does not say when it archives one


def story_blocks(entry: EntryView, url: str) -> list[Block]:
    """A long entry, such as a lull among many, keeps its beginning and its end. A post is always whole."""
    if len(entry.story) <= MOST_LINES:
        return entry_blocks(entry)
    kept = MOST_LINES // 2 - 1
    gap = _(
        "%(count)s lines are left out here. The link leads to them all.", count=len(entry.story) - 2 * kept
    )
    brief = replace(entry, story=[*entry.story[:kept], Beat(gap, []), *entry.story[-kept:]])
    return [*entry_blocks(brief), Block(f"link {entry.seq}", "link", [url])]


def controls_for(wait: Waiting, prompts: Sequence[PromptView], seq: int) -> list[Component]:
    if wait.kind == "turn":
        return [row([button(Control("turn", mark(wait.encounter), seq), _("Take the turn"), PRIMARY)])]
    return [prompt_row(wait.encounter, seq, each) for each in prompts if wait.is_for(each.id)]


def in_messages(
    blocks: Sequence[Block], controls: Mapping[str, list[Component]], arrived: Mapping[str, int]
) -> list[tuple[list[Row], list[Component]]]:
    """A block with controls ends its message, so that they stand under their own question."""
    messages: list[tuple[list[Row], list[Component]]] = []
    rows: list[Row] = []
    for block in blocks:
        rest = rows_of(block)[arrived.get(block.key, 0) :]
        rows += rest
        if rest and controls.get(block.key):
            *before, last = packed(rows)
            messages += [*((each, []) for each in before), (last, controls[block.key])]
            rows = []
    return messages + [(each, []) for each in packed(rows)]
