"""What could never work is refused as it is written, and what may be meant is not."""

import pytest
import yaml

from domain.campaign.actions import Load
from domain.campaign.roster import Campaign
from service.app.content import shelf, vetting
from tests.service.written.test_what_is_plain import FOE, HANA, opened, ruling, sending
from tests.support.serving import succeeded

UNITS = f"units: [{HANA}, {{id: oni, {FOE}, tags: [horned, カッパ], pools: {{rage: 2}}}}]\n"
SQUADS = "squads: {id: spears, side: ally, zone: core}\n"
SAY = "say: x"


def refused(response):
    assert response.status_code == 422, response.text
    return response.json()["field"], response.json()["detail"]


def with_trait(trait):
    return f"{UNITS}house_rules: {{traits: {{t: {trait}}}}}"


def asking(test):
    return with_trait(f"{{always: {{type: modifier, stat: attack, by: 1, when: {test}}}}}")


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("tag", "yomma", "yoma"),
        ("tag", "hornde", "horned"),
        ("using", "fier", "fire"),
        ("using", "critcal", "critical"),
        ("weapon", "katanna", "katana"),
        ("stance", "checking-stanse", "checking-stance"),
        ("ground", "swmap", "swamp"),
        ("zone", "enemy-frnt", "enemy-front"),
        ("tally", "rgae", "rage"),
    ],
)
def test_a_slip_in_a_test_is_refused_wherever_it_stands(gm, name, typed, meant):
    test, log = f"{{of: self, not: {{{name}: {typed}}}}}", opened(gm, UNITS)
    cue = f"{{id: c, event: enters, when: {test}, {SAY}}}"
    plan = {
        "type": "plan",
        "unit": "hana",
        "breaths": [[{"type": "pass", "unit": "hana", "when": {name: typed}}]],
    }

    for response in (
        sending(gm, "encounters", asking(test)),
        sending(gm, "encounters", f"{UNITS}cues: {cue}"),
        sending(gm, f"/encounters/{log}/entries", f"actions: {{type: cues, cues: {cue}}}"),
        ruling(gm, log, f"{{type: adjust, target: oni, stat: wounds, by: -1, when: {test}}}"),
        gm.attempt(log, plan),
    ):
        field, detail = refused(response)
        assert field.endswith(f".{name}") and f"Did you mean '{meant}'?" in detail


@pytest.mark.parametrize(
    ("content", "field", "said"),
    [
        ("maneuvers: {m: {spends: {first-dan-slot: 1}}}", "spends.first-dan-slot", "'first-dan-slots'?"),
        ("maneuvers: {m: {effects: {type: tally, tally: first-dan-slot}}}", "tally", "'first-dan-slots'?"),
        ("maneuvers: {m: {effects: {type: clear, label: Rootd}}}", "label", "'rooted'?"),
        ("maneuvers: {m: {effects: {type: place, zone: flnak}}}", "zone", "'flank'?"),
        ("maneuvers: {m: {effects: {type: save, against: 9, skill: sorcey}}}", "skill", "'sorcery'?"),
        (
            "maneuvers: {m: {remedies: venom bite}}\ntraits: {v: {name: Venom Bite}}",
            "remedies",
            "'Venom Bite'?",
        ),
        ("maneuvers: {m: {when: {stance: great-fireball}}}", "stance", "no Stance"),
        ("maneuvers: {m: {effects: {type: push, target: other}}}", "target", "`pick`"),
        ("maneuvers: {m: {when: {wounds_at_least: 3, wounds_at_most: 2}}}", "wounds_at_least", "never hold"),
        ("maneuvers: {m: {when: {kind: squads, grade: lord}}}", "grade", "never hold"),
        ("weapons: {w: {tags: fier}}", "tags", "'fire'?"),
        (
            "unit_types: {u: {sheet: {grade: lord, pools: {first-dan-slot: 2}}}}",
            "pools",
            "'first-dan-slots'?",
        ),
        ("skills: {s: {weapons: yarri}}", "weapons", "'yari'?"),
        ("traits: {t: {replaces: nothing}}", "replaces", "no trait"),
        ("traits: {t: {triggers: {event: round, when: {using: fire}, effects: []}}}", "using", "never hold"),
        (
            "traits: {t: {triggers: {event: lull, when: {of: target, tag: yoma}, effects: []}}}",
            "of",
            "nobody",
        ),
        ("traits: {t: {triggers: {event: hit, of: {links: [2, 1]}, effects: []}}}", "links", "nobody"),
    ],
)
def test_content_that_cannot_work_is_refused_however_it_is_saved(gm, content, field, said):
    rules = yaml.safe_load(content)

    for response in (
        sending(gm, "content", content),
        sending(gm, "content/preview", content),
        sending(gm, "entries", yaml.dump({"actions": [{"type": "house_rules", "house_rules": rules}]})),
        sending(gm, "encounters", UNITS + yaml.dump({"house_rules": rules})),
    ):
        at, detail = refused(response)
        assert at.endswith(field) and said in detail
    assert gm.change_roster({"type": "season"})["house_rules"] == {}


@pytest.mark.parametrize(
    ("cue", "field"),
    [
        (f"event: round, when: {{wounds_at_most: 2}}, {SAY}", "when.of"),
        (f"event: lull, when: {{any: [{{round: 2}}, {{not: {{state: out}}}}]}}, {SAY}", "when.any[1].not.of"),
        (f"event: lull, when: {{control: ours}}, {SAY}", "when.of"),
        (f"event: round, when: {{of: target, tag: yoma}}, {SAY}", "when.of"),
        ("event: round, effects: {type: push, target: oni, when: {wounds_at_most: 2}}", "effects[0].when.of"),
        (f"event: round, when: {{round: 2}}, times: 2, {SAY}", "times"),
        (f"event: routed, who: oni, {SAY}", "event"),
        ("event: round, effects: {type: adjust, target: oni, stat: cohesion, by: -1}", "effects[0].stat"),
        ("event: round, effects: {type: status, target: spears, status: dead}", "effects[0].status"),
        (f"event: enters, when: {{tag: nobody-at-all}}, {SAY}", "when.tag"),
        (f"event: hit, when: {{using: horned}}, {SAY}", "when.using"),
        (f"event: lull, when: {{tally: never-counted}}, {SAY}", "when.tally"),
    ],
)
def test_a_cue_that_could_never_fire_is_refused(gm, cue, field):
    response = sending(gm, "encounters", f"{UNITS}{SQUADS}cues: {{id: c, {cue}}}")

    assert refused(response)[0] == f"cues[0].{field}"


@pytest.mark.parametrize(
    "cue",
    [
        f"event: round, when: {{of: oni, all: [{{wounds_at_most: 2}}]}}, {SAY}",
        f"event: round, when: {{target: oni, state: out}}, {SAY}",
        f"event: lull, when: {{near: {{when: {{tag: horned}}}}}}, {SAY}",
        "event: lull, when: {tally: omens, at_most: 3}, effects: {type: tally, tally: omens}",
        "event: lull, effects: {type: group, each: {}, effects: "
        + "{type: tally, tally: n, when: {of: target, tag: yoma}}}",
        f"event: enters, when: {{tag: かっぱ}}, {SAY}",
        f"event: enters, when: {{tag: yomma}}, content: {{traits: {{later: {{tags: yomma}}}}}}, {SAY}",
        f"event: enters, when: {{tag: drowned}}, effects: {{type: deploy, units: {{id: k, {FOE}, tags: drowned}}}}",
        f"event: enters, when: {{tag: of-the-roster}}, {SAY}",
    ],
)
def test_a_cue_may_ask_for_what_is_yet_to_come(gm, cue):
    gm.change_roster(
        {"type": "enrol", "unit": {"id": "x", "side": "enemy", "grade": "lord", "tags": "of-the-roster"}}
    )

    assert opened(gm, f"{UNITS}cues: {{id: c, {cue}}}")


@pytest.mark.parametrize("test", ["{using: acid}", "{using: bold}", "{tally: rage-2}"])
def test_content_may_wait_for_a_word_and_the_gm_is_told(gm, test):
    [warning] = succeeded(sending(gm, "encounters", asking(test)))["warnings"]

    assert test.split()[1][:-1] in warning


def test_a_trait_vouches_for_a_word_that_looks_like_a_slip(gm):
    succeeded(sending(gm, "content", "traits: {t: {tags: firm}}"))

    assert opened(gm, f"units: {HANA[:-1]}, tags: firm}}")


def test_an_ability_is_not_handed_out_while_nobody_has_its_pool(gm):
    spell, mage = "maneuvers: {zap: {spends: {mana: 1}}}", HANA[:-1] + ", maneuvers: zap%s}"
    own = refused(sending(gm, "encounters", f"units: {mage % ''}\nhouse_rules: {{{spell}}}"))
    succeeded(sending(gm, "content", spell))

    assert own[0] == "house_rules.maneuvers.zap.spends.mana" and "`pools`" in own[1]
    assert refused(sending(gm, "encounters", f"units: {mage % ''}"))[0] == "units[0].maneuvers"
    assert (
        "nobody has"
        in refused(ruling(gm, opened(gm, UNITS), "{type: teach, target: hana, maneuvers: zap}"))[1]
    )
    assert (
        "nobody has"
        in refused(sending(gm, "encounters", f"units: {HANA[:-1]}, maneuvers: great-fireball}}"))[1]
    )
    assert opened(gm, f"units: {mage % ', pools: {mana: 0}'}")
    assert opened(gm, f"units: {HANA[:-1]}, maneuvers: great-fireball, skills: {{sorcery: master}}}}")


def test_a_slip_that_is_stored_holds_up_nothing(gm, monkeypatch):
    slip = {"always": [{"type": "modifier", "stat": "attack", "by": 1, "when": {"tag": "yomma"}}]}
    rules = {"traits": {"old": slip}, "maneuvers": {"zap": {"spends": {"mana": 1}}}}
    hero = {"id": "hana", "side": "ally", "grade": "lord", "traits": ["old"], "maneuvers": ["zap"]}
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(vetting, "check", lambda *_, **__: None)
        gm.change_roster({"type": "house_rules", "house_rules": rules}, {"type": "enrol", "unit": hero})

    gm.change_roster(
        {"type": "house_rules", "house_rules": rules | {"weapons": {"new": {}}}},
        {"type": "edit", "id": "hana", "reason": "x", "unit": {"maneuvers": ["zap", "steady"]}},
    )
    assert opened(gm, "units: {roster: hana, zone: core}")


def test_a_refusal_of_a_plan_tells_nothing_of_a_secret(gm):
    player = gm.seat("Mori")
    hidden = f"{{id: c, secret: true, effects: {{type: deploy, units: {{id: k, {FOE}, tags: drowned}}}}}}"
    log = opened(gm, f"units: [{HANA[:-1]}, seat: Mori}}, {{id: o, {FOE}}}]\ncues: {hidden}")
    step = {"type": "attack", "unit": "hana", "target": "o", "when": {"of": "o", "tag": "drownd"}}

    assert player.attempt(log, {"type": "plan", "unit": "hana", "breaths": [[step]]}).status_code == 201


def test_nothing_on_the_shelf_would_be_refused():
    assert vetting.check(Load(shelf.items()), Campaign("")) is None
