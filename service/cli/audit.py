"""`battlelog verify` and `battlelog replay`, which read an export and need no server."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
import typer
from rich.console import Console
from rich.progress import wrap_file

from domain.log.audit.audit import Auditor
from domain.log.audit.report import Report, Topic, Verdict, listed
from projections.replay import story
from service.cli.common import fail

File = Annotated[Path, typer.Argument(help="An export, or - for standard input.", allow_dash=True)]
Head = Annotated[str | None, typer.Option(help="A receipt that someone kept, such as 12:3fa9….")]
Keys = Annotated[list[str] | None, typer.Option("--key", help="A public key to trust, from /api/v1/keys.")]
EXIT: dict[Verdict, int] = {"sound": 0, "unsound": 1, "not-a-log": 2, "other-referee": 3, "incomplete": 4}
HEADLINE: dict[Verdict, str] = {
    "sound": "Sound.", "unsound": "Altered or forged.", "not-a-log": "Not a log.",
    "other-referee": "From a newer release.", "incomplete": "Not fully checked.",
}  # fmt: skip
NOTES: dict[Topic, str] = {
    "manual-dice": "Manual dice, which nothing proves",
    "rulings": "Rulings by the GM",
    "overrides": "House rules that override the standard ruleset",
    "content": "Classes, foes and other pieces beyond the standard ones, published or the GM's",
    "fresh-dice": "Rollbacks with fresh dice",
    "new-anchors": "A new anchor for the dice chain (an import or a reanchor)",
    "imports": "An import from another server",
    "gm-for-player": "The GM acted for a player's unit",
    "played-again": "Voided declarations played again",
    "other-words": "Labels in other words than this release would use, which change no result",
    "withheld": "Posts or plans are left out, as a hidden post, a whisper or a secret plan may be",
    "conducts": "A conduct played. Its actions were legal, but its choice of them is not checked",
    "sprung": "Secrets came out, each just as the GM had set it beforehand",
}
MAX_LINE = 256 * 1024 * 1024
LONG = 2_000_000  # bytes from which progress is shown


def verify(
    file: File,
    head: Head = None,
    keys: Keys = None,
    json: Annotated[bool, typer.Option("--json", help="Answer for a program.")] = False,
) -> None:
    """Audit an export offline.

    Exit 0 sound, 1 altered or forged, 2 not a log, 3 from a newer release, 4 not fully checked.
    """
    report = _audited(Auditor(), file, head, keys)
    if json:
        typer.echo(msgspec.json.encode(report))
    else:
        _say(_in_words(report))
    raise typer.Exit(EXIT[report.verdict])


def replay(
    file: File,
    at: Annotated[int | None, typer.Option(min=1, help="Stop after this entry.")] = None,
    voided: Annotated[bool, typer.Option("--voided", help="Also tell what was rolled back.")] = False,
    head: Head = None,
    keys: Keys = None,
) -> None:
    """Print an export as a story, and the field at its end or at an entry. It exits as `verify` does."""
    auditor = Auditor()
    report, log = _audited(auditor, file, head, keys), auditor.log
    if report.verdict in ("unsound", "not-a-log") or log.head is None:
        fail(f"{HEADLINE[report.verdict]} {report.detail}", EXIT[report.verdict])
    if (last := at or log.head.seq) > log.head.seq:
        fail(f"The log has entries 1 to {log.head.seq}.", 2)
    if report.verdict != "sound":
        _say([f"{HEADLINE[report.verdict]} {report.detail}", ""])
    _say(story(log.head, log, last, voided))
    raise typer.Exit(EXIT[report.verdict])


def _audited(auditor: Auditor, file: Path, head: str | None, keys: list[str] | None) -> Report:
    head, keys = head and head.strip(" `'\"").lower(), [each.strip().lower() for each in keys or ()]
    if head is not None and not re.fullmatch(r"[1-9][0-9]{0,9}:[0-9a-f]{24,64}", head):
        fail("--head must be a receipt: an entry's number, a colon, and 24 hex digits.", 2)
    if not all(re.fullmatch(r"[0-9a-f]{64}", each) for each in keys):
        fail("--key must be a public key of 64 hex digits.", 2)
    with _reading(file) as lines:
        return auditor.audit(lines, head, keys)


@contextmanager
def _reading(file: Path) -> Iterator[Iterator[bytes]]:
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as lines:
            if str(file) != "-" and sys.stderr.isatty() and (size := file.stat().st_size) > LONG:
                with wrap_file(
                    lines, size, description="Checking", console=Console(stderr=True), transient=True
                ) as shown:
                    yield _lines(shown)
            else:
                yield _lines(lines)
    except OSError as error:
        fail(f"Cannot read {file}: {error.strerror}.", 2)


def _lines(file: BinaryIO) -> Iterator[bytes]:
    while line := file.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            fail(f"{HEADLINE['not-a-log']} It has a line of more than {MAX_LINE:,} bytes.", EXIT["not-a-log"])
        yield line


def _in_words(report: Report) -> Iterator[str]:
    yield f"{HEADLINE[report.verdict]} {report.detail}"
    if report.verdict in ("unsound", "not-a-log"):
        return
    yield f"Log {report.log}, {report.entries} entries, receipt {report.receipt}."
    if report.signer_checked:
        yield f"Signed by {report.key}, a key that you gave."
    else:
        yield f"The signer was not checked. The file's own key is {report.key}, which anybody could have made."
    if report.head:
        yield f"It holds your receipt {report.head}, so nothing up to that entry was rewritten."
    else:
        yield "No receipt was checked. Only one that you kept (--head) shows that the signer rewrote nothing."
    for key, last in report.earlier_keys.items():
        yield f"Entries up to {last} were imported, and are vouched for only by the key {key}."
    yield from (f"- {NOTES[topic]}: {listed(seqs)}" for topic, seqs in report.notes.items())
    if report.still_secret and not report.is_sealed:
        yield (
            f"- Still sealed: whatever secret cues or checks stand in {listed(report.still_secret)}. Nothing here"
            " shows that none should have fired, or how a secret check came out. Verify again after the seal."
        )
    elif "sprung" in report.notes and not report.still_secret:
        yield "- Every secret is shown. Each cue fired when it was due, and never else."


def _say(lines: Iterable[str]) -> None:
    """Users' text must not steer the terminal, nor stop at one that lacks its letters."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        shown = re.sub("[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "\ufffd", line)
        typer.echo(shown.encode(encoding, "backslashreplace").decode(encoding))
