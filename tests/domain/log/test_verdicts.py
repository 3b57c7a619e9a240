"""`verify` and `replay` say no more than they know."""

import json

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from domain.editions import LATEST
from domain.log.format import chain
from domain.rules.released import standard_of
from domain.rules.rulebook import standard
from service.cli import app
from tests.recorded.editions import EDITIONS, old_table
from tests.support.cues import PIT
from tests.support.exports import KEY, as_bytes, assert_sound, audit, export_for, export_of, resigned
from tests.support.table import GM, ONE, TWO, Table, act, battle, elite, lord, pass_, rollback

PUBLIC = KEY.public_key().public_bytes_raw().hex()
POST, WHISPER, CHECK, PLAN = 2, 3, 4, 5


def a_game(sealed=False):
    table = battle(lord("hana", seat=ONE.id, finesse=2), elite("oni"), cues=[PIT], seed=1)
    table.declare(say="We hold the ford.", seat=ONE)
    table.declare(say="Not for long.", to=[TWO.id])
    table.declare(act("check", "oni", attribute="wisdom", target_number=11, secret=True))
    table.declare(act("plan", "oni", breaths=[[pass_("oni")]]))
    table.declare(pass_("hana"), seat=ONE)
    if sealed:
        table.declare({"type": "end"}, {"type": "seal"})
    return table


@pytest.fixture
def run(tmp_path):
    def run(command, rows, *arguments):
        (path := tmp_path / "log.jsonl").write_bytes(as_bytes(rows))
        return CliRunner().invoke(app, [command, str(path), *arguments])

    return run


def receipt(rows, seq):
    return chain.receipt(seq, rows[seq - 1]["hash"])


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_only_a_key_or_the_last_receipt_makes_a_log_sound(run, command):
    rows = export_of(a_game())
    last = len(rows) - 1
    assert run(command, rows, "--key", PUBLIC).exit_code == 0
    assert run(command, rows, "--head", receipt(rows, last)).exit_code == 0
    assert run(command, rows, "--key", "0" * 64).exit_code == 1
    for arguments, doubted in (
        ((), f"entries 1 to {last}"),
        (("--head", receipt(rows, last - 1)), f"entry {last}"),
    ):
        result = run(command, rows, *arguments)
        first = result.stdout.splitlines()[0]
        assert result.exit_code == 4
        assert first.startswith("Not fully checked.") and doubted in first and "--key" in first
        assert "Sound" not in result.output


def test_a_program_is_told_what_was_not_checked(run):
    report = json.loads(run("verify", resigned(export_of(a_game())[:2]), "--json").stdout)
    assert (report["verdict"], report["unchecked"]) == ("incomplete", {"signer": [1, 2]})


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize("seat", [GM, ONE, TWO])
def test_every_seats_own_export_is_sound(seat, sealed):
    report = audit(export_for(a_game(sealed), seat), keys=[PUBLIC])
    assert report.verdict == "sound"
    assert ("only after the seal" in report.detail) == (seat is not GM and not sealed)


@pytest.mark.parametrize(
    ("seq", "sealed", "unchecked"),
    [
        (1, True, {"secrets": [1, CHECK]}),
        (CHECK, True, {"secrets": [CHECK]}),
        (PLAN, True, {"secrets": [PLAN]}),
        (POST, True, {"posts": [POST]}),
        (POST, False, {"posts": [POST]}),
    ],
)
def test_an_aside_that_is_cut_without_a_reason_leaves_the_log_not_fully_checked(run, seq, sealed, unchecked):
    rows = export_of(a_game(sealed))
    del rows[seq - 1]["aside"]
    assert audit(rows, keys=[PUBLIC]).unchecked == unchecked
    assert run("verify", rows, "--key", PUBLIC, "--head", receipt(rows, len(rows) - 1)).exit_code == 4


@pytest.mark.parametrize(("edition", "verdict"), [(1, "incomplete"), (2, "sound")])
def test_a_missing_post_can_pass_for_a_whisper_only_where_whispers_are_not_marked(edition, verdict):
    table = old_table(lord("hana"), elite("oni"), edition=edition)
    table.declare(say="Hold!")
    rows = export_of(table)
    del rows[1]["aside"]
    assert (audit(rows).verdict, audit(rows).notes["withheld"]) == (verdict, [2])


def test_an_aside_holds_nothing_that_its_body_denies():
    def forged(seq, change):
        rows = export_of(a_game())
        change(rows[seq - 1], rows)
        rows[seq - 1]["body"]["aside"] = chain.digest(chain.canonical(rows[seq - 1]["aside"]))
        report = audit(resigned(rows))
        return report.verdict, report.entry

    assert forged(POST, lambda row, rows: None) == ("sound", None)
    made_up_roll = forged(
        POST, lambda row, rows: row["aside"].update(rolls=rows[CHECK - 1]["aside"]["rolls"])
    )
    assert made_up_roll == ("unsound", POST)
    assert forged(POST, lambda row, rows: row["body"].update(whisper=True)) == ("unsound", POST)
    assert forged(WHISPER, lambda row, rows: row["body"].pop("whisper")) == ("unsound", WHISPER)


def with_tougher_lords(rules):
    units = replace(rules.values.units, lord_wounds=rules.values.units.lord_wounds + 2)
    return replace(rules, values=replace(rules.values, units=units))


def with_a_cheaper_strike(rules):
    techniques = rules.values.techniques
    return replace(
        rules,
        values=replace(
            rules.values, techniques=techniques | {"strike": replace(techniques["strike"], cost=1)}
        ),
    )


def all_marked_as_the_books(rules):
    return replace(rules, sources=dict.fromkeys(rules.sources, "book"))


@pytest.mark.parametrize("edition", range(1, LATEST + 1))
@pytest.mark.parametrize("change", [with_tougher_lords, with_a_cheaper_strike, all_marked_as_the_books])
def test_a_server_with_other_rules_than_it_declares_is_found_out(edition, change):
    setup = {"units": [lord("hana"), elite("oni")], "house_rules": {"move": {"cost": 1}}}
    assert audit(export_of(Table(setup, rulebook=standard_of(edition)))).verdict == "sound"
    report = audit(export_of(Table(setup, rulebook=change(standard_of(edition)))))
    assert (report.verdict, report.entry) == ("unsound", 1)
    assert "standard" in report.detail


def test_an_older_editions_standard_does_not_follow_todays(monkeypatch):
    monkeypatch.setattr("domain.rules.released.standard", lambda: with_tougher_lords(standard()))
    standard_of.cache_clear()
    try:
        assert {audit(each.exports["battle-01"]).verdict for each in EDITIONS.values()} == {"sound"}
    finally:
        standard_of.cache_clear()


def test_an_entry_that_is_too_much_work_is_neither_sound_nor_forged(monkeypatch):
    monkeypatch.setattr("domain.log.audit.audit.MOST_WORK", 1)
    rows = export_of(a_game())
    report = audit(rows, keys=[PUBLIC])
    assert (report.verdict, report.unchecked) == ("incomplete", {"rules": list(range(1, len(rows)))})
    rows[CHECK - 1]["body"]["dice"]["link"] = "00" * 32
    assert audit(resigned(rows)).verdict == "unsound"


def test_an_older_game_is_guarded_against_an_untrue_outcome_and_never_shows_one():
    table = old_table(lord("hana", seat=ONE.id), elite("oni"), edition=2)
    check = act("check", "hana", attribute="wisdom", target_number=11)
    table.declare(check, dice=[3, 4], seat=ONE)
    table.declare(check | {"secret": True}, dice=[3, 4], seat=ONE)
    dispute = {"type": "dispute", "roll": "2.1", "reason": "Too high"}
    closing = dispute | {"type": "close_dispute"}
    assert table.refusal(dispute | {"roll": "3.1"}, seat=ONE).code == "needs-newer-edition"
    table.declare(dispute, seat=ONE)
    table.declare(rollback(1))
    assert table.refusal(closing | {"resolution": "upheld"}).code == "not-standing"
    table.declare(closing | {"resolution": "rolled-back"})
    table.declare(rollback(2))
    assert [each.resolution for each in table.record("2.1").disputes] == ["overtaken"]
    table.declare(dispute, seat=ONE)
    table.declare({"type": "end"}, {"type": "seal"})
    assert table.refusal(closing | {"resolution": "corrected"}).code == "not-corrected"
    assert_sound(table)
