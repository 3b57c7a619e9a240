import copy
import json
import os
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain import work
from domain.editions import LATEST
from domain.log.audit.audit import MOST_WORK, Auditor, Handover, Rest
from domain.log.audit.refereeing import referee_again
from domain.log.format import chain
from tests.support.exports import KEY, as_bytes, audit, export_of, resigned
from tests.support.table import (
    ONE,
    TWO,
    act,
    attack,
    battle,
    elite,
    end_breath,
    lord,
    modifier,
    move,
    rollback,
)

CHECK = act("check", "hana", attribute="fate", target_number=11)


def played():
    table = battle(
        lord("hana", finesse=1, courage=2, seat=ONE.id), elite("oni", wounds=9), seed=5, deadline_seconds=60
    )
    table.declare(attack("hana", "oni"), say="間を詰める。", nonce="abc", seat=ONE)  # 2
    table.declare(CHECK, seat=ONE)  # 3
    table.declare(rollback(2))  # 4
    table.declare(CHECK, seat=ONE)  # 5, with kept dice
    table.rule(modifier("oni", "defense", 1))  # 6
    table.declare(act("plan", "oni", breaths=[[move("oni", "enemy-rear")]]))  # 7
    table.declare(end_breath("hana"))  # 8, and 9 by the plan
    table.now += timedelta(minutes=5)
    table.write(lambda scribe: scribe.time_out())  # 10
    table.write(lambda scribe: scribe.reanchor())
    table.declare(rollback(8, dice="fresh"))
    return table


TABLE = played()
EXPORT = export_of(TABLE)
SIZE = len(EXPORT) - 1
FORGERIES = int(os.environ.get("AUDIT_EXAMPLES", 100))
seeded = settings(max_examples=FORGERIES, derandomize=True, database=None, deadline=None)


def paths(value, path=()):
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths(value[key], (*path, key))
    else:
        yield path


PATHS = [st.sampled_from(list(paths(row))) for row in EXPORT]


def altered(value):
    return not value if isinstance(value, bool) else value + 1 if isinstance(value, int) else f"{value}0"


def forged_export(*changes):
    export = copy.deepcopy(EXPORT)
    for change in changes:
        change([None, *(row.get("body") for row in export)])
    return resigned(export)


def forged(change):
    return audit(forged_export(change))


def roll_of(body):
    return next(fact["roll"] for fact in body["facts"] if fact["type"] == "rolled")


def test_a_sound_log_lists_what_a_table_should_know():
    report = audit(
        EXPORT, head=chain.receipt(3, EXPORT[2]["hash"]), keys=[KEY.public_key().public_bytes_raw().hex()]
    )
    assert (report.verdict, report.entries, report.signer_checked) == ("sound", SIZE, True)
    assert report.notes == {
        "rulings": [6],
        "gm-for-player": [8],
        "new-anchors": [SIZE - 1],
        "fresh-dice": [SIZE],
    }
    assert not audit(EXPORT).signer_checked


@seeded
@given(st.data())
def test_any_one_altered_value_fails_at_its_entry(data):
    n = data.draw(st.integers(0, SIZE - 1))
    *parents, last = data.draw(PATHS[n])
    holder = row = json.loads(TABLE.lines[n])
    for key in parents:
        holder = holder[key]
    holder[last] = altered(holder[last])
    rows = [*EXPORT[:n], row, *EXPORT[n + 1 :]]
    as_exported = b"\n".join(
        json.dumps(each, separators=(",", ":"), ensure_ascii=False).encode() for each in rows
    )
    for report in (audit(rows), audit(as_exported)):
        assert (report.verdict, report.entry) == ("unsound", n + 1)


@seeded
@given(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1), st.sampled_from(["drop", "swap", "repeat"]))
def test_a_dropped_swapped_or_repeated_entry_fails_at_that_place(n, m, how):
    rows, place = list(EXPORT), n + 1
    if how == "swap" and n != m:
        rows[n], rows[m], place = rows[m], rows[n], min(n, m) + 1
    elif how == "repeat":
        rows.insert(n, rows[n])
        place = n + 2
    else:
        del rows[n]
    report = audit(rows)
    assert (report.verdict, report.entry) == ("unsound", place)


@pytest.mark.parametrize("name", ["log", "size", "hash", "key", "signature"])
def test_an_altered_checkpoint_fails(name):
    checkpoint = EXPORT[-1]["checkpoint"]
    assert (
        audit([*EXPORT[:-1], {"checkpoint": {**checkpoint, name: altered(checkpoint[name])}}]).verdict
        == "unsound"
    )


def choose_a_face(bodies):
    face = bodies[2]["dice"]["faces"][0][1] % 10 + 1
    bodies[2]["dice"]["faces"][0][1] = roll_of(bodies[2])["dice"][0] = face


def skip_a_link(bodies):
    bodies[3]["dice"]["link"] = TABLE.secrets.link(bodies[1]["anchor"], 3).hex()


def change_a_modifier(bodies):
    roll_of(bodies[2])["modifiers"][0]["value"] += 1
    roll_of(bodies[2])["total"] += 1


FORGERIES = {
    "a chosen face": (choose_a_face, 2, "the link and the salt give"),
    "a skipped link": (skip_a_link, 3, "not the next of the dice chain"),
    "an early anchor": (lambda b: b[3].update(anchor="ab" * 32), 3, "before the chain is used up"),
    "a changed modifier": (change_a_modifier, 2, "modifiers.0.value, where the rules give 2"),
    "other dice in the facts": (
        lambda b: roll_of(b[3])["dice"].append(roll_of(b[3])["dice"].pop(0) % 10 + 1),
        3,
        "not the dice that were drawn",
    ),
    "another salt": (lambda b: b[3]["dice"].update(salt="mine"), 3, "latest nonce"),
    "other kept dice": (lambda b: roll_of(b[5]).update(dice=[10, 10]), 5, "not those of a voided roll"),
    "kept dice of a live roll": (
        lambda b: roll_of(b[5]).update(kept_from="2.1", dice=roll_of(b[2])["dice"]),
        5,
        "voided roll",
    ),
    "manual dice": (lambda b: roll_of(b[5]).update(source="manual"), 5, "does not allow"),
    "another player's act": (lambda b: b[2]["seat"].update(id=TWO.id), 2, "not allowed"),
    "a player's ruling": (lambda b: b[6].update(seat=b[2]["seat"]), 6, "Only the GM"),
    "a player turned GM": (lambda b: b[6]["seat"].update(id=ONE.id), 6, "another role"),
    "a step that was not planned": (
        lambda b: b[9]["declaration"]["actions"][1].update(to="core"),
        9,
        "no plan",
    ),
    "an early deadline": (lambda b: b[10].update(at=b[9]["at"]), 10, "no deadline had passed"),
    "a dropped fact": (lambda b: b[6]["facts"].pop(), 6, "do not follow from the rules"),
    "a made-up fact": (lambda b: b[6]["facts"][1].update(type="smitten"), 6, "cannot read it"),
    "a fact about nobody": (lambda b: b[1]["facts"].clear(), 1, "makes no sense"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forger_who_holds_the_key_is_caught(forgery):
    change, seq, says = FORGERIES[forgery]
    report = forged(change)
    assert (report.verdict, report.entry, says in report.detail) == ("unsound", seq, True), report.detail


@pytest.mark.parametrize("referee", [0, -1, 1, LATEST + 1, 99, "2", True, None])
def test_an_entry_that_names_another_referee_is_unsound_even_if_it_is_honest(referee):
    for change in (lambda bodies: None, change_a_modifier):
        report = forged(lambda bodies: (change(bodies), bodies[2].update(referee=referee)))  # noqa: B023
        assert (report.verdict, report.entry) == ("unsound", 2)


def under_edition(referee, change=lambda bodies: None):
    return forged(lambda bodies: (change(bodies), [body.update(referee=referee) for body in bodies[1:-1]]))


@pytest.mark.parametrize("referee", [0, -1, 1, "3", None])
def test_a_whole_log_cannot_pass_for_an_edition_that_did_not_write_it(referee):
    assert (under_edition(referee).verdict, under_edition(referee).entry) == ("unsound", 1)


def test_of_a_newer_release_only_the_chains_are_checked_and_the_report_says_so():
    report = under_edition(LATEST + 1, lambda bodies: bodies[2]["facts"].append({"type": "unheard-of"}))
    assert (report.verdict, report.entries, report.log) == ("other-referee", SIZE, "log")
    assert "nothing that it says happened has been checked" in report.detail
    for forgery in ("a chosen face", "a skipped link", "other dice in the facts", "another salt"):
        change, seq, _ = FORGERIES[forgery]
        assert (under_edition(LATEST + 1, change).verdict, under_edition(3, change).entry) == ("unsound", seq)


def test_other_words_are_noted_and_hide_no_forgery_behind_them():
    def reword(bodies):
        bodies[2]["facts"][0]["name"] = "一撃"
        roll_of(bodies[2])["modifiers"][0]["label"] = "勇"

    assert (forged(reword).verdict, forged(reword).notes["other-words"]) == ("sound", [2])
    assert forged(lambda bodies: (reword(bodies), change_a_modifier(bodies))).verdict == "unsound"
    later = forged(lambda bodies: (reword(bodies), bodies[6]["facts"].pop()))
    assert (later.verdict, later.entry) == ("unsound", 6)


@pytest.mark.parametrize(
    "reword",
    [
        lambda body: roll_of(body)["modifiers"][0].update(words={"key": "Loaded dice"}),
        lambda body: body["facts"][0]["name"].update(kind="own"),
        lambda body: body["facts"][0]["name"].update(values={"unseen": "Loaded dice"}),
    ],
)
def test_another_message_is_noted_though_its_english_is_the_same(reword):
    report = forged(lambda bodies: reword(bodies[2]))

    assert (report.verdict, report.notes["other-words"]) == ("sound", [2])


def test_a_default_that_is_spelled_out_is_no_other_word():
    report = forged(lambda bodies: bodies[2]["facts"][0]["action"].update(technique="strike"))

    assert report.verdict == "sound" and "other-words" not in report.notes


def nested(depth, places):
    inner = nested(depth - 1, places) if depth else "x"
    return {"key": "%(a)s" * places, "values": {"a": inner}}


@pytest.mark.parametrize("message", [nested(3, 16), nested(40, 1)], ids=["repeated", "deep"])
@pytest.mark.parametrize(
    "put",
    [
        lambda body, message: roll_of(body)["modifiers"][0].update(words=message),
        lambda body, message: body["facts"][0]["name"].update(values={"unseen": [message]}),
    ],
)
def test_a_message_that_would_swell_when_it_is_worded_is_a_forgery(put, message):
    report = forged(lambda bodies: put(bodies[2], message))

    assert (report.verdict, report.entry) == ("unsound", 2)
    assert "nests or repeats" in report.detail


def test_only_a_receipt_shows_a_cut_tail_or_a_rewritten_post():
    receipt = chain.receipt(SIZE, EXPORT[-2]["hash"])
    cut = resigned(copy.deepcopy(EXPORT[:5]))
    assert audit(cut).verdict == "sound"
    assert "its tail was cut" in audit(cut, head=receipt).detail
    rewritten = copy.deepcopy(EXPORT)
    rewritten[5]["body"]["seat"]["name"] = "Somebody else"
    assert audit(resigned(rewritten), head=receipt).entry == SIZE


def test_a_signer_that_was_not_named_is_refused():
    assert "not by a key you gave" in audit(EXPORT, keys=["00" * 32]).detail


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"\xef\xbb\xbf\r\n" + data,
        lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
        lambda data: data.rstrip(),
        lambda data: b"\n".join(
            json.dumps(json.loads(line, object_pairs_hook=lambda pairs: dict(pairs[::-1]))).encode()
            for line in data.splitlines()
        ),
    ],
    ids=[
        "CRLF",
        "BOM",
        "BOM and a blank line",
        "blank lines",
        "no last newline",
        "reordered keys and escapes",
    ],
)
def test_an_export_verifies_however_it_was_saved(saved):
    assert audit(saved(as_bytes(EXPORT))) == audit(EXPORT)


@pytest.mark.parametrize(
    ("data", "verdict", "says"),
    [
        (b"", "not-a-log", "empty"),
        (b"Dear GM,\n", "not-a-log", "not an entry"),
        (b'{"name": 1.5}', "not-a-log", "not an entry"),
        (b"[" * 100_000, "not-a-log", "not an entry"),
        (as_bytes(EXPORT).decode().encode("utf-16"), "not-a-log", "UTF-8"),
        (as_bytes(EXPORT[:4]), "unsound", "cut off after entry 4"),
        (as_bytes(EXPORT[:4])[:-40], "unsound", "Entry 4: the line is cut off"),
        (as_bytes([*EXPORT, EXPORT[1]]), "unsound", "goes on after its checkpoint"),
        (as_bytes(EXPORT).replace(b'"seq": 3,', b'"seq": 3, "seq": 3,', 1), "unsound", "repeated"),
        (
            as_bytes(resigned([{**EXPORT[0], "body": {**EXPORT[0]["body"], "format": 2}}])),
            "not-a-log",
            "later format",
        ),
    ],
    ids=range(10),
)
def test_a_file_that_is_no_whole_log_is_told_why(data, verdict, says):
    report = audit(data)
    assert (report.verdict, says in report.detail) == (verdict, True), report.detail


@pytest.mark.parametrize(
    ("value", "says"),
    [
        (r'{"a": "\"", "a": "\u0022\u0022"}', "repeated"),
        (r'{"a\\": 1, "\u0061\\": 1}', "repeated"),
        ('{"間a": 1}', "not ASCII"),
        (r'{"\u9593": 1}', "not ASCII"),
        (f"[{2**53 + 1}]", "past 2^53"),
        (f"[-{2**53 + 1}]", "past 2^53"),
        ("9" * 5000, "past 2^53"),
        ("1.0", "not whole"),
        ("NaN", "not whole"),
        (r'"\ud800"', "damaged"),
        (f'[{2**53}, "{2**60}", "間\\": 1", "\\\\"]', "its hash does not follow"),
    ],
    ids=range(11),
)
def test_a_line_holds_only_json_that_has_one_canonical_form(value, says):
    lines = as_bytes(EXPORT).splitlines(keepends=True)
    lines[2] = lines[2].replace(b'"body": {', b'"body": {"more": %b, ' % value.encode())
    report = audit(b"".join(lines))
    assert (report.verdict, report.entry, says in report.detail) == ("unsound", 3, True), report.detail


def reword_a_label(bodies):
    for seq in (2, 5):
        roll_of(bodies[seq])["modifiers"][0]["label"] = "勇"


def a_rollback(bodies):
    return next(fact for fact in bodies[4]["facts"] if fact["type"] == "rolled-back")


def in_two_parts(rows, **options):
    """The report for each place at which the log can be split, and whether a second auditor gave it."""
    lines, split = as_bytes(rows).splitlines(), 1
    for row in rows:
        first = Auditor()
        handover = Handover(split, lambda: Auditor().audit_rest(lines, split=split, **options))  # noqa: B023
        report = first.audit(lines, handover=handover, **options)
        yield report, report.entries > (first.log.head.seq if first.log.head else 0)
        split += len(chain.canonical(row))


OPTIONS = {"head": chain.receipt(3, EXPORT[2]["hash"]), "keys": [KEY.public_key().public_bytes_raw().hex()]}
NO_OPTIONS = {"head": None, "keys": []}


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (EXPORT, OPTIONS),
        (EXPORT, NO_OPTIONS),
        (EXPORT, OPTIONS | {"keys": ["00" * 32]}),
        (EXPORT[:-1], OPTIONS),
        (forged_export(reword_a_label), NO_OPTIONS),
    ],
)
def test_two_auditors_share_an_honest_log_and_report_as_one(rows, options):
    reports, shared = zip(*in_two_parts(rows, **options), strict=True)
    assert {chain.canonical(report) for report in reports} == {chain.canonical(audit(rows, **options))}
    assert all(list(report.notes) == sorted(report.notes) for report in reports)
    assert all(shared[: SIZE - 1])


@pytest.mark.parametrize("forgery", FORGERIES)
def test_two_auditors_name_the_same_first_fault_as_one(forgery):
    rows = forged_export(reword_a_label, lambda b: b[SIZE]["facts"].clear(), FORGERIES[forgery][0])
    alone = audit(rows, **NO_OPTIONS)
    assert alone.verdict == "unsound"
    assert all(report == alone for report, _ in in_two_parts(rows, **NO_OPTIONS))


@pytest.mark.parametrize("rest", [None, Rest("another hash", audit(b""))])
def test_the_first_auditor_goes_on_alone_if_the_second_is_lost_or_read_another_log(rest):
    assert audit(EXPORT, handover=Handover(1, lambda: rest)) == audit(EXPORT)


@pytest.mark.parametrize("seq", [1, 6, SIZE])
def test_too_much_work_ends_the_refereeing_in_either_part(monkeypatch, seq):
    def heavy_at_seq(state, entry, past):
        work.spend(MOST_WORK + 1 if entry.seq == seq else 0)
        return referee_again(state, entry, past)

    monkeypatch.setattr("domain.log.audit.audit.referee_again", heavy_at_seq)
    alone = audit(EXPORT, **OPTIONS)
    assert alone.unchecked["rules"][0] == seq
    assert all(report == alone for report, _ in in_two_parts(EXPORT, **OPTIONS))


@pytest.mark.parametrize("names", [{"to": 2**50}, {"seq": 2**50}, {"voids": [[1, 2**50]]}])
def test_a_rollback_that_nobody_referees_cannot_name_entries_beyond_the_log(monkeypatch, names):
    monkeypatch.setattr("domain.log.audit.audit.MOST_WORK", 1)
    report = forged(lambda bodies: a_rollback(bodies).update(names))
    assert (report.verdict, report.entry, "ValueError" in report.detail) == ("unsound", 4, True)
