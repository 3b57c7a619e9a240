import json

import pytest

from tests.support.table import act, adjust, attack, elite, lord, move

YAML = """\
name: 渡し場
house_rules: {domination: {lord: 3/2}}
units:
  - {id: hana, name: 花, side: ally, grade: lord, zone: ally-front, attributes: {courage: 2}, shield: true}
  - &oni {id: oni, name: 도깨비, side: enemy, grade: elite, zone: enemy-front}
  - {<<: *oni, id: "no", name: "No"}
"""
TYPED = """\

Name: 渡し場
House Rules: {Domination: {Lord: 1.5}}
Units:
  - {ID: Hana, name: 花, side: Ally, grade: Lord, zone: Ally Front, attributes: {Courage: +2}, shield: Yes}

  - &oni {id: oni, name: 도깨비, side: ENEMY, grade: elite, zone: enemy-front, weapon: }
  - {<<: *oni, id: no, name: No}
"""
TOML = """\
name = "渡し場"
house_rules.domination.lord = 1.5
units = [
  {id="hana", name="花", side="ally", grade="Lord", zone="ally-front", attributes.courage=+2, shield=true},
  {id = "oni", name = "도깨비", side = "enemy", grade = "elite", zone = "enemy-front"},
  {id = "no", name = "No", side = "enemy", grade = "elite", zone = "enemy-front"},
]
"""
JSON = """{"name": "渡し場", "house_rules": {"domination": {"lord": "1.5"}}, "units": [
 {"id": "hana", "name": "花", "side": "ally", "grade": "LORD", "zone": "ally-front",
  "attributes": {"courage": "＋２"}, "shield": true},
 {"id": "oni", "name": "도깨비", "side": "enemy", "grade": "elite", "zone": "enemy-front"},
 {"id": "no", "name": "No", "side": "enemy", "grade": "elite", "zone": "enemy-front"}]}
"""


def send_setup(gm, data, format="json"):
    headers = {"Content-Type": f"application/{format}"}
    return gm.send("POST", f"/campaigns/{gm.campaign}/encounters", content=data, headers=headers)


@pytest.mark.parametrize(
    ("text", "format"), [(TYPED, "yaml"), (TOML, "toml"), (JSON, "json")], ids=["yaml", "toml", "json"]
)
def test_a_setup_as_people_type_and_save_it_gives_the_clean_result(gm, text, format):
    clean = gm.history(send_setup(gm, YAML, "yaml").json()["id"])[0]
    saved = send_setup(gm, text.replace("\n", "\r\n").encode("utf-8-sig"), format)
    assert saved.status_code == 201, saved.text
    assert gm.history(saved.json()["id"])[0]["actions"] == clean["actions"]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("data", "format", "status", "says"),
    [
        ("units: [\n", "yaml", 422, "not valid YAML"),
        ("name: A\nname: B\nunits: []", "yaml", 422, "name: is given twice"),
        ("units: !!python/object/apply:int []", "yaml", 422, "tags"),
        ("units: &loop [*loop]", "yaml", 413, "aliases"),
        ("? [a]\n: b", "yaml", 422, "not valid YAML"),
        (BOMB, "yaml", 413, "aliases"),
        ("[" * 200_000, "yaml", 422, "nest"),
        ("[" * 200_000, "json", 422, "nested"),
        ("a = " + "[" * 200_000, "toml", 422, "nested"),
        ("a" + ".a" * 200_000 + " = 1", "toml", 422, "nested"),
        ("name = 2026-01-31\nunits = []", "toml", 422, "name: must be text"),
        (YAML, "json", 422, "their own Content-Type"),
        (YAML.encode("shift_jis", "replace"), "yaml", 422, "Save it as UTF-8"),
        ("", "json", 422, "is empty"),
        ("units:\n\t- id: hana", "yaml", 422, "not tabs"),
        ("```yaml\nunits: []\n```", "yaml", 422, "Leave out the ```"),
        ('name =\u00a0"A"', "toml", 422, "no-break"),
        ("[]", "json", 422, "must be an object"),
        ('{"units": [], "gold": {"ally": NaN}}', "json", 422, "gold.ally: must be a whole number"),
        ('{"units": [], "gold": {"ally": ' + "9" * 5000 + "}}", "json", 422, "not valid JSON"),
        ('{"units": [], "name": "\\ud800"}', "json", 422, "name: holds a NUL or half"),
        ('{"units": [], "\\ud800\\u0000": 1}', "json", 422, "no field"),
        (" " * (2**20 + 1), "json", 413, "at most 1,048,576 bytes"),
    ],
    ids=range(23),
)
def test_a_document_that_cannot_be_read_is_told_why(gm, data, format, status, says):
    response = send_setup(gm, data, format)
    assert (response.status_code, says in response.json()["detail"]) == (status, True), response.text
    assert gm.get(f"/campaigns/{gm.campaign}/encounters")["encounters"] == []


@pytest.mark.parametrize(
    ("setup", "says"),
    [
        (
            {"units": [lord("hana", armour="light")]},
            "units[0].armour: there is no field 'armour'. Did you mean 'armor'?",
        ),
        ({"units": [lord("hana", zone="ally-frnt")]}, "Did you mean 'ally-front'?"),
        ({"units": [lord("hana", traits=["ronnin"])]}, "Did you mean 'ronin'?"),
        ({"units": [lord("hana", seat="nobody")]}, "units[0].seat"),
        ({"units": [{"roster": "hana"}]}, "units[0].roster"),
        ({"units": [lord("hana!")]}, "units[0].id: must be an id"),
        ({"units": [lord("hana"), elite("HANA")]}, "units[1].id: 'hana' is used twice"),
        ({"units": [lord("hana", courage=2.5)]}, "units[0].attributes.courage: must be a whole number"),
        (
            {"units": [lord("hana")], "house_rules": {"forced_charge": {"targt": 13}}},
            "Did you mean 'target'?",
        ),
        ({"units": [lord(f"lord-{n}") for n in range(301)]}, "at most 300"),
    ],
    ids=range(10),
)
def test_a_malformed_setup_names_the_field(gm, setup, says):
    response = send_setup(gm, json.dumps(setup))
    assert (response.status_code, says in response.json()["detail"]) == (422, True), response.text


@pytest.mark.parametrize(
    ("declaration", "status", "says"),
    [
        ({}, 422, "at least one action"),
        (
            {"actions": [{"type": "atack"}]},
            422,
            "actions[0].type: there is no type 'atack'. Did you mean 'attack'?",
        ),
        ({"actions": [act("attack", "hana")]}, 422, "actions[0].target: is required"),
        ({"actions": [attack("hana", "oni"), attack("hana", "onni")]}, 422, "actions[1].target"),
        ({"actions": [{"type": "timeout"}]}, 422, "no type 'timeout'"),
        ({"actions": [attack("hana", "oni")], "dice": [11, 1]}, 422, "11 is no face of the d10"),
        ({"actions": [move("hana", "flank")] * 51}, 422, "at most 50"),
        (
            {
                "actions": [{"type": "ruling", "reason": "?", "effects": [adjust("oni", "energy", 1)] * 50}]
                * 5
            },
            422,
            "200 effects",
        ),
        ({"say": "x" * 10_001}, 422, "at most 10,000 characters"),
        ({"say": "\x00"}, 422, "say: holds a NUL"),
        ({"actions": [move("hana", "enemy-front")]}, 409, "Hana has 2 Energy; a Breakthrough costs 3"),
        ({"actions": [move("hana", "flank"), move("oni", "flank")]}, 409, "touches"),
    ],
    ids=range(12),
)
@pytest.mark.both_stores
def test_a_bad_declaration_says_why_and_stores_nothing(gm, declaration, status, says):
    log = gm.battle(
        lord("hana", energy=2),
        elite("oni", energy=2, zone="enemy-rear" if says == "touches" else "enemy-front"),
    )
    response = gm.send("POST", f"/encounters/{log}/entries", declaration)
    problem = response.json()
    assert (response.status_code, problem["status"], says in problem["detail"]) == (status, status, True), (
        problem
    )
    assert len(gm.history(log)) == 1


@pytest.mark.both_stores
def test_the_stated_limits_are_within_reach(gm):
    log = gm.battle(*(lord(f"lord-{n}") for n in range(150)), *(elite(f"oni-{n}") for n in range(150)))
    checks = [act("check", "lord-0", attribute="fate", target_number=11)] * 50
    entry = gm.declare(log, *checks, say="🗡" * 10_000)["entry"]
    assert (len(entry["rolls"]), entry["say"]) == (50, "🗡" * 10_000)


@pytest.mark.both_stores
def test_text_that_looks_like_stored_data_stays_text(gm):
    log, text = (
        gm.battle(lord("hana"), elite("oni")),
        '{"_type_": "uuid_hex", "_data_": "?"}\'); DROP TABLE entries; %s ?',
    )
    gm.declare(log, say=text, key=text)
    assert gm.history(log)[1]["say"] == text


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("state?at=0", 422),
        ("state?at=2", 404),
        ("state?at=" + "9" * 30, 422),
        ("history?limit=501", 422),
        ("rolls/x%00", 404),
        ("rolls/1.1", 404),
        ("nothing", 404),
    ],
)
@pytest.mark.both_stores
def test_a_bad_query_is_a_problem_too(gm, path, status):
    response = gm.send("GET", f"/encounters/{gm.battle(lord('hana'), elite('oni'))}/{path}")
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert gm.send("GET", "/encounters/%00/state").status_code == 404
