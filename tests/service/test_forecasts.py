"""Forecasts on a server and on the command line."""

import json
import subprocess

import pytest

from service.app.content.samples import sample
from tests.support.serving import BATTLELOG, Server, new_campaign, until
from tests.support.table import act, elite, lord, rollback


@pytest.fixture
def worker(new_db):
    server = Server(new_db(), chores=True)
    yield server
    server.stop()


def ask(gm, **wanted):
    here = f"/campaigns/{gm.campaign}/forecasts"
    return f"{here}/{gm.post(here, {'runs': 40} | wanted)['id']}"


def finished(gm, job):
    return until(lambda: (found := gm.get(job))["status"] not in ("waiting", "running") and found, 90)


def draft_of(gm, **stated):
    return gm.post(f"/campaigns/{gm.campaign}/drafts", stated)["id"]


def simulate(*arguments):
    return subprocess.run([BATTLELOG, "simulate", *map(str, arguments)], capture_output=True, text=True)


def test_a_draft_gets_the_figures_of_the_command_line_even_across_a_restart(worker):
    gm = new_campaign(worker)
    job = ask(gm, draft=draft_of(gm, sample="ford"), seed=7)
    until(lambda: gm.get(job)["status"] != "waiting")
    worker.restart()
    printed = json.loads(simulate("ford", "--runs=40", "--seed=7", "--cores=1", "--json").stdout)
    assert finished(gm, job)["figures"] == printed and sum(printed["wins"].values()) == printed["runs"] == 40
    last = len(gm.get(f"{job}/replay")["breaths"]) - 1
    assert gm.get(f"{job}/replay", at=last)["state"]["status"] == "ended"
    assert gm.send("GET", f"{job}/replay?at={last + 1}").status_code == 404


def test_the_field_is_forecast_as_it_stands_and_its_log_and_dice_are_untouched(worker):
    gm = new_campaign(worker)
    log, player = gm.battle(lord("hana"), elite("oni", wounds=90), manual_dice=False), gm.seat("Player")
    weakened = {"type": "adjust", "target": "oni", "stat": "wounds", "by": -89}
    gm.declare(log, {"type": "ruling", "reason": "A rockfall", "effects": [weakened]})
    before = gm.export(log).splitlines()[:-1]
    job = ask(gm, encounter=log)
    assert finished(gm, job)["figures"]["wins"]["ally"] > 25
    assert gm.export(log).splitlines()[:-1] == before
    gm.declare(log, rollback(1))
    assert finished(gm, ask(gm, encounter=log))["figures"]["wins"]["ally"] == 0
    assert {
        player.send("GET", each).status_code for each in (job, f"{job}/replay", job.rpartition("/")[0])
    } == {403}


@pytest.mark.both_stores
def test_a_long_one_is_stopped_by_deleting_it_and_the_next_by_the_time_limit(worker):
    gm = new_campaign(worker)
    draft = draft_of(gm, sample="hard")
    first, second = (ask(gm, draft=draft, runs=10_000) for _ in range(2))
    until(lambda: gm.get(first)["status"] == "running")
    assert gm.get(second)["status"] == "waiting"
    assert gm.send("DELETE", first).status_code == 204
    until(lambda: gm.get(second)["done"], 90)
    worker.clock.advance(minutes=6)
    found = finished(gm, second)
    assert found["status"] == "cut-short" and 0 < found["figures"]["runs"] < 10_000


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        ({"runs": 10_001}, "runs"),
        ({"conducts": {"ally": "brave"}}, "fierce"),
        ({"conducts": {"onni": "wary"}}, "Did you mean 'oni'"),
        ({"draft": None}, "Name the `draft` or the `encounter`"),
        ({"encounter": "other"}, "Give one of them"),
    ],
)
def test_a_bad_request_names_its_cause_and_stores_nothing(gm, wanted, cause):
    here = f"/campaigns/{gm.campaign}/forecasts"
    refused = gm.send("POST", here, {"draft": draft_of(gm, sample="ford")} | wanted)
    assert refused.status_code == 422 and cause in refused.json()["detail"]
    assert gm.get(here)["forecasts"] == []


@pytest.mark.both_stores
def test_three_may_be_under_way_and_an_ended_fight_has_no_forecast(gm):
    log, here = gm.battle(lord("hana"), elite("oni")), f"/campaigns/{gm.campaign}/forecasts"
    answers = [gm.send("POST", here, {"encounter": log}) for _ in range(4)]
    assert [each.status_code for each in answers] == [202, 202, 202, 409]
    gm.send("DELETE", f"{here}/{answers[0].json()['id']}")
    gm.declare(log, act("pass", gm.state(log)["turn"]), {"type": "end", "winner": "ally"})
    assert gm.send("POST", here, {"encounter": log}).json()["code"] == "ended"


def test_the_command_compares_two_files_and_names_what_is_wrong(tmp_path):
    (path := tmp_path / "渡し.json").write_bytes(b"\xef\xbb\xbf" + json.dumps(sample("sparring")).encode())
    run = simulate(path, "--against=ganryujima", "--runs=4", "--replay")
    assert run.returncode == 0 and "A typical run:" in run.stdout and "not by people" in run.stdout
    for arguments, cause in ((["fort"], "The samples are ford"), (["ford", "--conduct=wary"], "enemy=wary")):
        refused = simulate(*arguments)
        assert refused.returncode == 2 and cause in refused.stderr
