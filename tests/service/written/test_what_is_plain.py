"""Files and bodies as people write them: what is plain is taken, and a fault is told by its line."""

import json
import re

import pytest
import yaml
from typer.testing import CliRunner

from domain.actions import Declaration
from domain.errors import Malformed
from domain.reading import read
from domain.rules.ruleset import HouseRules
from domain.setups import Setup
from domain.spelling import id_for
from service.cli import app
from tests.support.serving import succeeded

HANA = "{id: hana, side: ally, grade: lord, zone: ally-front, initiative: 50}"
FOE = "side: enemy, grade: elite, zone: ally-front, wounds: 5"
WOUND = "{type: adjust, stat: wounds, by: –1, target: %s}"


def sending(seat, path, text, format="yaml", code="en"):
    headers = {"Content-Type": f"application/{format}", "Accept-Language": code}
    path = path if path.startswith("/") else f"/campaigns/{seat.campaign}/{path}"
    return seat.send("POST", path, None, headers, content=text.encode())


def opened(gm, text):
    return succeeded(sending(gm, "encounters", text))["id"]


def ruling(gm, log, effect):
    return sending(
        gm, f"/encounters/{log}/entries", f"actions: {{type: ruling, reason: x, effects: {effect}}}"
    )


def wounded(gm, log):
    return [id for id, unit in gm.state(log)["units"].items() if unit["wounds"] < unit["max_wounds"]]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("tags: fire", "tags: [fire]"),
        ("tags: fire, cold", "tags: [fire, cold]"),
        *((f"tags: [火{mark}呪文]", "tags: [火, 呪文]") for mark in "、，､；・／\u3000 "),
        ("tags: ［火、呪文］", "tags: [火, 呪文]"),
        ("tags: [ヒット・アンド・アウェイ]", "tags: [ヒット アンド アウェイ]"),
        ("ideal: [far、near]", "ideal: [far, near]"),
        ("on_hit: {type: push}", "on_hit: [{type: push}]"),
        ("when: {any: {tag: yoma}}", "when: {any: [{tag: yoma}]}"),
        ("when: {near: {links: [０、１]}}", "when: {near: {links: [0, 1]}}"),
        *((f"bonus: {sign}1", "bonus: -1") for sign in ("–", "−", "— ", "‐", "－", "ー")),
        ("bonus: + ２", "bonus: 2"),
        ("area: ｙｅｓ", "area: true"),
        ("skill: military–science", "skill: military-science"),
    ],
)
def test_what_is_plain_is_read_as_meant(typed, meant):
    one, other = (read({"techniques": {"cut": yaml.safe_load(each)}}, HouseRules) for each in (typed, meant))

    assert one == other


@pytest.mark.parametrize(
    ("data", "kind", "said"),
    [
        (
            {"actions": {"type": "plan", "unit": "a", "breaths": [{"type": "pass", "unit": "a"}]}},
            Declaration,
            "a list",
        ),
        ({"units": {"hana": {"side": "ally"}}}, Setup, "units: must be a list"),
        ({"domination": {"mob": "1½"}}, HouseRules, "a number such as"),
        ({"techniques": {"cut": {"bonus": "1 2"}}}, HouseRules, "a whole number"),
        ({"techniques": {"cut": {"when": {"tag": "!yoma"}}}}, HouseRules, "must be an id"),
    ],
)
def test_what_could_mean_two_things_is_refused(data, kind, said):
    with pytest.raises(Malformed, match=said):
        read(data, kind)


def test_a_setup_needs_no_ids(gm):
    log = opened(
        gm,
        f"""
house_rules: {{techniques: {{mc: {{name: Mist Cut}}}}}}
map: {{zones: {{id: flank, name: Goat track}}}}
units:
  - {{name: "Goro, the Bold", side: ally, grade: lord, zone: Goat track, techniques: Mist Cut, weapon: Ｋａｔａｎａ}}
  - {{id: o, name: Red Oni, {FOE}}}
  - {{id: d, type: Red Dragon, side: enemy, zone: Enemy Rear}}
  - {{id: k, name: カッパ, count: 2, {FOE}}}
squads: {{name: Spears, side: ally, zone: Ally Rear, commander: "Goro, the Bold"}}
cues:
  - {{name: Rage, event: wounded, who: Red Oni, effects: [{WOUND % "かっぱ２"}, {WOUND % "Red Dragon"}]}}
""",
    )
    succeeded(ruling(gm, log, WOUND % "red oni"))

    state = gm.state(log)
    assert state["units"]["goro-the-bold"]["zone"] == "flank"
    assert state["squads"]["spears"]["commander"] == "goro-the-bold"
    assert {"o", "k-2"} <= set(wounded(gm, log)) and "k-1" not in wounded(gm, log)


@pytest.mark.parametrize(("typed", "meant"), [("Bandit", "b"), ("bandit", "bandit"), ("chief", "bandit")])
def test_a_name_is_not_taken_for_an_id_nor_an_id_for_a_name(gm, typed, meant):
    log = opened(gm, f"units: [{HANA}, {{id: bandit, name: Chief, {FOE}}}, {{id: b, name: Bandit, {FOE}}}]")

    succeeded(ruling(gm, log, WOUND % typed))

    assert wounded(gm, log) == [meant]


def test_a_name_that_two_have_is_asked_about(gm):
    units = f"units: [{HANA}, {{id: a, name: Guard, {FOE}}}, {{id: b, name: Guard, {FOE}}}]\n"

    problem = sending(gm, "encounters", units + "cues: {id: c, event: down, who: Guard, say: x}").json()
    log = opened(gm, units)
    succeeded(ruling(gm, log, WOUND % "Guard (2)"))

    assert (problem["field"], problem["code"]) == ("cues[0].who", "ambiguous") and "a, b" in problem["detail"]
    assert wounded(gm, log) == ["b"]


def test_a_zone_that_is_written_by_its_name_is_the_one_that_is_there(gm):
    log = opened(gm, f"units: {HANA}\nmap: {{zones: {{id: flank, name: Goat track}}}}")

    succeeded(ruling(gm, log, "{type: zone, zone: {name: Goat track, cap: 2}}"))

    zones = gm.get(f"/encounters/{log}/zones")["zones"]
    assert len(zones) == 6 and "Goat track" in json.dumps(zones)


def test_a_player_names_what_is_on_the_field_and_learns_nothing_else(gm):
    player = gm.seat("Mori")
    gm.change_roster({"type": "enrol", "unit": {"name": "The Boss", "side": "enemy", "grade": "lord"}})
    hidden = f"{{id: c, secret: true, effects: {{type: deploy, units: {{id: k, name: Lurker, {FOE}}}}}}}"
    log = opened(gm, f"units: [{HANA[:-1]}, seat: Mori}}, {{id: o, name: 赤鬼, {FOE}}}]\ncues: {hidden}")

    def attack(name):
        return player.attempt(log, {"type": "attack", "unit": "Hana", "target": name})

    told = {
        attack(name).json()["detail"].replace(name.lower().replace(" ", "-"), "")
        for name in ("Lurker", "The Boss", "Zzz")
    }
    assert len(told) == 1
    assert attack("赤鬼").status_code == 201


def test_the_roster_and_content_go_by_name_too(gm):
    succeeded(
        sending(gm, "content", "techniques: {mc: {name: 霞斬り}}\nweapons: {Old Blade: {techniques: 霞斬り}}")
    )
    hero = {"name": "花", "side": "ally", "grade": "lord", "weapon": "Old Blade"}
    gm.change_roster({"type": "enrol", "unit": hero})

    roster = gm.change_roster({"type": "edit", "id": "花", "reason": "x", "unit": {"name": "Hanako"}})
    log = opened(gm, "units: {roster: Hanako, zone: Core}\ncues: {id: c, event: down, who: Hanako, say: x}")

    assert roster["house_rules"]["weapons"]["old-blade"]["techniques"] == ["mc"]
    assert list(gm.state(log)["units"]) == [id_for("花")]


SETUPS = {
    "yaml": """\
units:
  - id: hana
    side: ally
    grade: lord
    zone: ally-front
  - id: oni
    side: enemy
    grade: elite
    zone: enemy-front
    wounds: 4
    traits:
      - yoma
      - oni-roar
squads:
  - {id: spears, side: ally, zone: core, tactics: [smoke-screen]}
map:
  zones: [{id: flank, traits: [swamp]}]
house_rules:
  techniques:
    霞斬り:
      on_hit:
        - {type: push, links: 7}
""",
    "toml": """\
# a = [comment
name = '''
[one] = "two"
'''
map.zones = [
  {id = "flank", traits = ["swamp"]},
]
[[units]]
id = "hana"
side = "ally"
grade = "lord"
zone = "ally-front"
[[units]]  # the foe
id = "oni"
side = "enemy"
grade = "elite"
zone = "enemy-front"
wounds = 4
traits = ["yoma", "oni-roar"]
[[squads]]
id = "spears"
side = "ally"
zone = "core"
tactics = ["smoke-screen"]
[house_rules.techniques."霞斬り"]
on_hit = [{type = "push", links = 7}]
""",
}
SETUPS["json"] = json.dumps(yaml.safe_load(SETUPS["yaml"]) | {"name": "👹"}, indent="\t")


@pytest.mark.parametrize("format", SETUPS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("wounds", "wonds"),
        ("enemy-front", "enemy-frnt"),
        ("oni-roar", "oni-rore"),
        ("swamp", "swmap"),
        (" 7", " 777"),
    ],
)
def test_a_fault_is_told_by_its_line(gm, format, newline, right, wrong):
    text = SETUPS[format].replace(right, wrong)
    line = text[: text.index(wrong)].count("\n") + 1

    problem = sending(gm, "encounters", "\ufeff" + text.replace("\n", newline), format).json()

    assert problem["detail"].endswith(f"(line {line})")


@pytest.mark.parametrize(
    ("path", "format", "text", "line"),
    [
        ("encounters", "yaml", SETUPS["yaml"].replace("    grade: elite\n", ""), 6),
        ("encounters", "toml", SETUPS["toml"].replace('grade = "elite"\n', ""), 13),
        ("encounters", "yaml", SETUPS["yaml"].replace("smoke-screen", "smoke-screen, exorcism-sutra"), 15),
        ("encounters", "yaml", "units:\n  - &a\n    id: a\n    zone: moon\n  - <<: *a\n    zon: x", 6),
        ("encounters", "yaml", "name: x\nunits: !!set {}", 2),
        ("encounters", "json", '{"units": [],\n"name": "a",\n"name": "b"}', 3),
        ("drafts", "yaml", "name: x\nunits:\n  wonds: 3", 3),
        ("drafts", "yaml", "setup:\n  name: x\n  unts: []", 3),
        ("content", "yaml", "weapons:\n  Old Blade:\n    techniques: nothing", 3),
        ("content/preview", "yaml", "house_rules:\n  weapons:\n    a:\n      lenght: 3", 4),
        ("entries", "yaml", "actions:\n  - type: season\n  - type: dismiss\n    id: x\n    reason: y", 4),
    ],
)
def test_every_kind_of_fault_and_of_file_has_its_line(gm, path, format, text, line):
    assert sending(gm, path, text, format).json()["detail"].endswith(f"(line {line})")


def test_a_drafts_obstacle_is_told_by_its_line(gm):
    draft = succeeded(sending(gm, "drafts", SETUPS["yaml"].replace("enemy-front", "enemy-frnt")))

    assert draft["obstacle"]["detail"].endswith("(line 9)")


def test_simulate_takes_names_and_gives_lines(tmp_path):
    good, bad = tmp_path / "good.yaml", tmp_path / "bad.yaml"
    good.write_text(SETUPS["yaml"].replace("enemy-front", "敵前列"), "utf-8")
    bad.write_text(SETUPS["yaml"].replace("enemy-front", "enemy-frnt"), "utf-8")

    played, refused = (
        CliRunner().invoke(app, ["simulate", str(each), "--runs", "1"]) for each in (good, bad)
    )

    assert played.exit_code == 0 and "(line 9)" in refused.output


@pytest.mark.parametrize("code", ["ja", "ko"])
def test_the_line_is_told_in_the_readers_language(gm, code):
    problem = sending(gm, "encounters", SETUPS["yaml"].replace("wounds: 4", "wounds: x"), code=code).json()

    said = problem["detail"].removeprefix(problem["field"])
    assert "10" in said and not re.search("[a-z]", said)
