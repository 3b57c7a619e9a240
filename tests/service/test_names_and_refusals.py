"""The API as a Japanese or a Korean table uses it: their names, and refusals in their words."""

import re
from pathlib import Path

import pytest
import yaml

from domain.spelling import id_for, spelled_out
from service.app.content.samples import sample
from tests.support.serving import succeeded

MANUAL = (Path(__file__).parents[2] / "docs" / "setup.md").read_text()
BRIDGE = yaml.safe_load(re.search(r"```yaml\n(name: 橋の戦い.*?)```", MANUAL, re.S)[1])
HANA = {"name": "花", "side": "ally", "grade": "lord"}


def reading(code):
    return {"Accept-Language": code}


def opening(gm, setup, code="en"):
    return gm.send("POST", f"/campaigns/{gm.campaign}/encounters", setup, reading(code))


def attempt(gm, log, code, *actions):
    return gm.send("POST", f"/encounters/{log}/entries", {"actions": actions}, reading(code))


def story(gm, log, code):
    entries = succeeded(gm.send("GET", f"/encounters/{log}/history", headers=reading(code)))["entries"]
    return " ".join(line for entry in entries for line in entry["lines"])


@pytest.mark.parametrize("name", ["花", "하나의 창병대", "第3隊", "オニ"])
def test_a_name_is_read_back_from_its_id(name):
    assert re.fullmatch("[a-z0-9-]+", id_for(name))
    assert spelled_out(f"'{id_for(name)}'") == f"'{name}'"


def test_width_and_length_do_not_spoil_an_id():
    assert id_for("ｵﾆ　２") == f"{id_for('オニ')}-2"
    assert len({id_for("花" * 150 + last) for last in "一二"}) == 2
    assert len(id_for("".join(map(chr, range(0x4E00, 0x4EC0))))) < 64


def test_the_manuals_setup_needs_no_id(gm):
    state = gm.state(gm.open(BRIDGE))
    hana, (spears,) = state["units"][id_for("花")], state["squads"].values()
    assert (hana["zone"], hana["weapon"]) == ("ally-front", "katana")
    assert (spears["commander"], spears["tactics"]) == (id_for("花"), ["three-tier-spear-wall"])


def test_zones_links_cues_and_copies_go_by_name(gm):
    log = gm.open(
        {
            "map": {"zones": [{"name": "陣"}, {"id": "bridge", "name": "橋"}], "links": [["陣", "橋"]]},
            "units": [
                HANA | {"id": "hana", "zone": "陣", "skills": {"剣術": "trained"}},
                {"name": "河童", "count": 2, "side": "enemy", "grade": "elite", "zone": "橋"},
            ],
            "squads": [{"name": "手下", "side": "enemy", "zone": "橋", "commander": "河童 2"}],
            "cues": [{"name": "花の最期", "event": "down", "who": "花", "say": "散る。"}],
        }
    )
    state = gm.state(log)
    assert state["units"]["hana"]["skills"] == {"swordsmanship": "trained"}
    assert state["units"][state["squads"][id_for("手下")]["commander"]]["name"] == "河童 2"
    gm.declare(
        log,
        {
            "type": "ruling",
            "reason": "霧",
            "effects": [{"type": "status", "target": "手下", "status": "withdrawn"}],
        },
    )
    assert gm.state(log)["squads"][id_for("手下")]["status"] == "withdrawn"


def test_a_default_zone_is_changed_by_name(gm):
    setup = {"map": {"zones": [{"id": "측면", "cap": 3}]}, "units": [HANA | {"zone": "側面"}]}
    assert gm.state(gm.open(setup))["units"][id_for("花")]["zone"] == "flank"


def test_a_mistyped_name_is_quoted_as_it_was_typed(gm):
    setup = {"map": {"zones": [{"name": "北の橋"}], "links": []}, "units": [HANA | {"zone": "北の端"}]}
    problem = opening(gm, setup, "ja").json()
    assert problem["detail"] == "units[0].zone: '北の端'という区域はありません。'北の橋'のことですか？"
    assert "Did you mean '北の橋'?" in opening(gm, setup).json()["detail"]


def test_each_reader_sees_the_name_in_their_language(gm):
    log, other = gm.open(BRIDGE), gm.open({"units": [HANA | {"zone": "flank"}]})
    wound = {"type": "adjust", "target": "花", "stat": "wounds", "by": -1}
    for each in (log, other):
        gm.declare(each, {"type": "ruling", "reason": "矢", "effects": [wound]})
    assert "하나" in story(gm, log, "ko") and "Hana" in story(gm, log, "en")
    assert "하나" not in story(gm, other, "ko") and "하나" not in story(gm, log, "ja")
    refusal = attempt(gm, log, "ko", {"type": "attack", "unit": "花", "target": "花", "technique": "霞斬り"})
    assert "하나" in refusal.json()["detail"]


@pytest.mark.parametrize("code", ["ja", "ko"])
@pytest.mark.parametrize(
    "action",
    [
        {"type": "attack", "unit": "gaki", "target": "hana"},
        {"type": "plan", "unit": "hana", "breaths": [[{"type": "attack", "unit": "hana", "target": "goro"}]]},
        {"type": "plan", "unit": "hana", "breaths": [[{"type": "feint", "unit": "hana"}]]},
        {"type": "rollback", "to": 99, "reason": "?"},
        {"type": "rollback", "to": "soon", "reason": "?"},
        {"type": "seal"},
    ],
)
def test_only_the_detail_of_a_problem_changes(gm, code, action):
    log = succeeded(opening(gm, sample("ford")))["id"]
    english, theirs = (attempt(gm, log, each, action).json() for each in ("en", code))
    assert english | {"detail": ""} == theirs | {"detail": ""}
    assert not re.search("[A-Za-z]{3}", theirs["detail"].removeprefix(theirs.get("field", "")))


def test_a_fault_in_yaml_is_told_with_its_hint(gm):
    headers, text = reading("ja") | {"Content-Type": "application/yaml"}, "units:\n  - name：花\u3000子"
    problem = gm.send(
        "POST", f"/campaigns/{gm.campaign}/encounters", None, headers, content=text.encode()
    ).json()
    assert re.fullmatch(
        "正しいYAMLではありません。2行目に全角のコロン[^a-z]*全角空白[^a-z]*", problem["detail"]
    )
