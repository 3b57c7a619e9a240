"""Export, import, and the commands that read an export."""

import json

import pytest
from typer.testing import CliRunner

from domain.editions import LATEST
from service.cli import app
from tests.support.exports import as_bytes, audit, resigned
from tests.support.serving import new_campaign
from tests.support.table import act, elite, lord, move, rollback


def a_game(gm):
    player = gm.seat("Player")
    log = gm.battle(lord("hana", name="花", seat=player.id), elite("oni", wounds=9), manual_dice=False)
    player.declare(
        log,
        act("check", "hana", attribute="fate", target_number=11),
        say="An omen?\x1b[2J\nRoll 9.1",
        nonce="n",
    )
    gm.declare(log, rollback(1))
    gm.declare(log, act("plan", "oni", breaths=[[move("oni", "flank")]]))
    player.declare(log, move("hana", "ally-rear"), say="Something regrettable")
    return player, log


def run(*arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments])


def test_an_export_leaves_out_what_its_reader_may_not_see_and_still_verifies(gm):
    player, log = a_game(gm)
    gm.declare(log, {"type": "hide", "entry": 5})
    keys = gm.get("/keys")["keys"]
    assert (audit(player.export(log), keys=keys).verdict, audit(player.export(log)).notes["withheld"]) == (
        "sound",
        [4, 5],
    )
    assert (b"breaths" in player.export(log), b"breaths" in gm.export(log)) == (False, True)
    assert b"regrettable" not in gm.export(log)
    assert [(entry["say"], entry["hidden"]) for entry in player.history(log)[4:5]] == [(None, True)]
    gm.declare(log, {"type": "end"}, {"type": "seal"})
    assert b"breaths" in player.export(log)


def test_no_token_or_unrevealed_link_is_in_an_export(server, gm):
    player, log = a_game(gm)
    export = gm.export(log).decode()
    secrets = [row[0] for row in server.core.store.db.query("SELECT secret FROM chains")]
    assert not any(secret in export for secret in (gm.token, player.token, *secrets))


@pytest.mark.both_stores
def test_an_import_lets_play_go_on_at_another_server(gm, own_server):
    _, log = a_game(gm)
    export, there = gm.export(log), new_campaign(own_server)
    imports = f"/campaigns/{there.campaign}/imports"
    rows = [json.loads(line) for line in export.splitlines()]
    rows[4]["body"] |= {"referee": 0, "facts": rows[4]["body"]["facts"][:1]}
    for bad in (
        as_bytes(resigned(rows)),
        export.replace(b'"salt":"n"', b'"salt":"m"'),
        export[:-200],
        b"Dear GM",
    ):
        assert there.send("POST", imports, content=bad).status_code == 422
    assert own_server.core.store.logs.size(log) == 0

    assert there.post(imports, content=b"\xef\xbb\xbf" + export.replace(b"\n", b"\r\n")) == {"id": log}

    assert there.send("POST", imports, content=export).status_code == 409
    assert [item["unit"] for item in there.get("/waiting")["items"]] == ["hana"]
    again = there.declare(
        log,
        act("check", "hana", attribute="fate", target_number=11),
        act("check", "oni", attribute="fate", target_number=9),
    )
    assert [roll["source"] for roll in again["entry"]["rolls"]] == ["kept", "server"]
    there.declare(log, rollback(2))
    report = audit(there.export(log), keys=there.get("/keys")["keys"], head=gm.history(log)[-1]["receipt"])
    assert (report.verdict, report.earlier_keys, report.notes["imports"]) == (
        "sound",
        {gm.get("/keys")["keys"][0]: 5},
        [6],
    )


@pytest.fixture
def saved(gm, tmp_path):
    path = tmp_path / "ford.jsonl"
    path.write_bytes(gm.export(a_game(gm)[1]))
    return path


def test_verify_speaks_to_people_and_to_programs(gm, saved):
    plain = run("verify", saved)
    assert (plain.exit_code, "The signer was not checked" in plain.output) == (4, True)
    report = json.loads(run("verify", saved, "--json").output)
    checked = run(
        "verify", saved, "--key", gm.get("/keys")["keys"][0].upper(), "--head", f" {report['receipt']} "
    )
    assert (checked.exit_code, "not checked" in checked.output, report["entries"]) == (0, False, 5)


def test_verify_exits_by_what_it_finds(saved):
    rows = [json.loads(line) for line in saved.read_bytes().splitlines()]
    assert run("verify", saved, "--head", "3:" + "0" * 24).exit_code == 1
    assert (
        run("verify", saved, "--head", "three").exit_code
        == run("verify", saved.parent / "missing").exit_code
        == 2
    )
    rows[4]["body"]["facts"][0]["cost"] = 1
    for referee, code in ((0, 1), (LATEST, 1), (LATEST + 1, 1)):
        rows[4]["body"]["referee"] = referee
        saved.write_bytes(as_bytes(resigned(rows)))
        result = run("verify", saved)
        assert (result.exit_code, "ntry 5" in result.output) == (code, True)
    for row in rows[:-1]:
        row["body"]["referee"] = LATEST + 1
    saved.write_bytes(as_bytes(resigned(rows)))
    assert run("verify", saved).exit_code == run("replay", saved).exit_code == 3
    saved.write_text("name: The ford")
    assert run("verify", saved).exit_code == run("replay", saved).exit_code == 2


def test_replay_tells_the_story_and_shows_the_field(saved):
    whole, early = run("replay", saved).output, run("replay", saved, "--at", 2).output
    assert "(voided by 3)\n  > An omen?\ufffd[2J\n  > Roll 9.1\n" in whole
    assert "Ally Rear (ally 2, enemy 0): 花 (ally, 3/3 Wounds left, Energy 8)" in whole
    assert ("Roll 2.1" in early, "Roll 2.1" in whole, "Ally Front (ally 2" in early) == (True, False, True)
    assert run("replay", saved, "--at", 9).exit_code == 2
