"""Scripted openings, for what random play would seldom reach. Each asserts that it got there."""

from domain.rules.rulebook import merged
from tests.recorded.record.content import CONTENT, RENAMED_ROW
from tests.support.cues import AMBUSH
from tests.support.table import (
    ONE,
    act,
    adjust,
    attack,
    elite,
    lord,
    mob,
    modifier,
    move,
    order,
    squad,
    veteran,
)

HIT, MISS, NEAR_MISS = [8, 7], [2, 4], [4, 6]  # against 11, Fate can turn the last
ASKS = {"fate": "ask", "defend": "ask", "pay": "ask"}
SPOT = act("check", "hana", attribute="wisdom", target_number=11)
SCENES = {}


def scene(*sheets, **more):
    """The scene's setup. Hana has the first breath, and Energy to spare."""
    units = [sheet for sheet in sheets if "attributes" in sheet]
    setup = {"units": units, "squads": [sheet for sheet in sheets if sheet not in units]}

    def register(script):
        SCENES[script.__name__.replace("_", "-")] = (
            {"manual_dice": True, "house_rules": CONTENT, **setup, **more},
            script,
        )
        return script

    return register


def hana(**more):
    return lord("hana", seat=ONE.id, energy=14, breath_limit=14, **more)


def status(target, status):
    return {"type": "status", "target": target, "status": status}


def marks(table, id):
    return [mark.label for mark in table.state.field.combatant(id).marks]


def stored_steps(table):
    return {step.do for step in table.state.field.hold.steps}


@scene(hana(techniques=["tap"]), elite("oni"), squad("levy", "enemy"), mob("rabble", 3))
def no_wounds_on_minions(table):
    table.declare(
        attack("hana", "levy", technique="tap"), attack("hana", "rabble", technique="tap"), dice=HIT
    )
    assert table.squad("levy").members == 5


@scene(hana(maneuvers=["high-guard", "banner"]), lord("goro"), elite("oni"))
def dropped_stances(table):
    for stance in ("high-guard", "banner"):
        table.declare(act("stance", "hana", maneuver=stance), act("stance", "hana"))
    assert marks(table, "hana") == []
    table.declare(attack("hana", "oni"), dice=[5, 6])


@scene(hana(), elite("oni", traits=["aura"]), squad("band", commander="hana", tactics=["drums"]))
def each_in_always(table):
    assert (marks(table, "oni"), marks(table, "hana")) == (["Aura"], [])
    table.declare(attack("hana", "oni"), dice=[5, 7])


@scene(hana(), elite("oni", techniques=["riposte"], policy={"defend": "always"}))
def defence_with_cost_and_on_hit(table):
    table.declare(attack("hana", "oni"), dice=[*HIT, 9, 8])
    assert (table.last_roll.label, table.unit("hana").wounds) == ("Riposte", 2)
    table.give_breath("oni")
    table.declare(act("reserve", "oni", technique="riposte"))


@scene(hana(maneuvers=["bribe"]), elite("oni"), gold={"ally": 2})
def kata_on_an_empty_purse(table):
    bribe = act("use", "hana", maneuver="bribe")
    assert table.declare(SPOT, bribe, bribe, dice=HIT).lapsed
    assert table.seen().gold == {"ally": 0}


@scene(
    hana(traits=["wind-blade"]),
    elite("oni"),
    squad("wall", "enemy", commander="oni", type="ashigaru-spears"),
)
def at_a_blockade(table):
    table.give_breath("oni")
    table.declare(order("oni", "wall", "three-tier-spear-wall"))
    table.give_breath("hana")
    assert table.declare(SPOT, act("forced_charge", "hana"), dice=HIT).lapsed
    table.declare(SPOT, move("hana", "enemy-front"), dice=HIT)


@scene(hana(), elite("oni", wounds=1, policy={"defend": "never"}), squad("wall", "enemy", commander="oni"))
def elite_felled_in_an_ikkiuchi(table):
    table.declare(act("challenge", "hana", target="oni"), attack("hana", "wall"))
    table.answer("accept")
    table.declare(attack("hana", "oni"), dice=HIT)
    table.declare({"type": "end", "winner": "ally"})
    assert table.unit("oni").status == "down"


@scene(
    hana(),
    lord("rival", side="enemy"),
    squad("thieves", commander="hana", type="bandit-band", infiltrating=True),
)
def ambush_plunder_on_a_lord(table):
    assert table.declare(SPOT, order("hana", "thieves", "ambush-plunder", target="rival"), dice=HIT).lapsed


@scene(hana(zone=None, late=True), lord("rival", zone=None), kind="duel", before_lord=True, distance="near")
def late_before_the_lord(table):
    assert (table.duel.guard["rival"], table.duel.regard["hana"]) == (3, -1)
    table.rule(adjust("hana", "regard", 2))
    table.declare(act("yield", "rival"))
    table.rule(adjust("hana", "regard", -5))


def _off_balance(table):
    table.declare(attack("hana", "oni"), dice=[1, 1, 55])
    table.finish_round()
    return any(getattr(each.action, "maneuver", None) == "steady" for each in table.seen().legal)


@scene(hana(), elite("oni"))
def off_balance(table):
    assert _off_balance(table)
    table.declare(act("use", "hana", maneuver="steady"))


@scene(hana(), elite("oni"), house_rules=merged(CONTENT, RENAMED_ROW))
def off_balance_renamed(table):
    assert _off_balance(table)
    table.declare(attack("hana", "oni"), dice=HIT)


@scene(hana(), elite("oni"))
def lulls_without_until(table):
    table.rule({"type": "condition", "target": "hana", "condition": "rooted", "lulls": 2})
    for _ in range(4):
        table.finish_round()
    assert table.unit("hana").conditions == []


@scene(hana(), elite("oni"), squad("levy", commander="hana"))
def clearing_the_referees_labels(table):
    table.declare(order("hana", "levy", "hold"), act("forced_charge", "hana"), dice=MISS)
    table.rule(modifier("oni", "defense", 2), modifier("oni", "attack", 1))
    cleared = (("levy", "Hold"), ("oni", "Ruling"), ("hana", "Stranded"), ("hana", "Defenseless"))
    table.rule(*({"type": "clear", "target": id, "label": label} for id, label in cleared))
    assert not any(marks(table, id) for id, _ in cleared)


@scene(
    hana(fate=9, policy=ASKS),
    lord("goro", fate=9, policy=ASKS),
    elite("oni"),
    *(squad(f"{id}-hired", commander=id, type="mercenary-band") for id in ("hana", "goro")),
    *(squad(f"{id}-levy", commander=id) for id in ("hana", "goro")),
    gold={"ally": 4},
    pause_at_lull=True,
)
def every_question_of_a_lull(table):
    table.rule(status("hana-levy", "routed"), status("goro-levy", "routed"))
    table.finish_round()
    assert "wage" in stored_steps(table)
    table.answer("withhold")
    table.answer("withhold", dice=NEAR_MISS)
    assert {"boost", "boosted"} <= stored_steps(table)
    table.answer("first+1", dice=NEAR_MISS)
    table.answer("decline", dice=[5, 7])
    assert {"rescue", "rescued"} <= stored_steps(table)


@scene(hana(policy=ASKS), lord("goro", policy=ASKS), elite("oni"))
def two_survival_checks(table):
    table.rule(status("hana", "down"), status("goro", "down"))
    table.answer("end", dice=NEAR_MISS)
    assert {"survival", "survived"} <= stored_steps(table)


@scene(hana(fate=9, policy=ASKS), elite("oni"))
def fate_on_a_free_check_and_a_charge(table):
    table.declare(act("check", "hana", attribute="wisdom", target_number=11), dice=NEAR_MISS)
    table.declare(act("forced_charge", "hana"), attack("hana", "oni"), dice=[6, 8])
    assert "charged" in stored_steps(table)
    table.rule(status("hana", "down"))


@scene(lord("hana", breath_limit=1, energy=14, policy=ASKS), elite("oni"), elite("kappa"))
def ruling_during_an_overload(table):
    table.declare(attack("hana", "oni", overload=True), dice=[5, 6])
    assert "overloaded" in stored_steps(table)
    table.rule(status("oni", "down"))
    assert table.answer("first+1").lapsed


@scene(hana(), elite("oni"))
def rounds_without_energy(table):
    table.rule(modifier("hana", "energy", -20, until="lull", lulls=3), modifier("oni", "energy", -20))
    table.finish_round()
    assert "standstill" in stored_steps(table)


@scene(hana(zone=None), lord("rival", zone=None), kind="duel", mode="shinken", skip_survival=True)
def death_without_a_survival_check(table):
    table.rule(adjust("rival", "wounds", -3))
    assert table.unit("rival").status == "dead"


@scene(hana(), elite("oni"), squad("monks", type="monks", commander="hana"), squad("levy"))
def squad_stance_and_command(table):
    table.declare(*[order("hana", "monks", "turtle")] * 2, act("take_command", "hana", target="levy"))
    table.rule(status("monks", "routed"))
    assert (table.squad("levy").commander, marks(table, "monks")) == ("hana", [])


ASK = {"type": "ask", "text": "Does the bridge hold?"}
FOES = {"side": "opposing", "links": [0, 9]}
SPELLS = {
    "volley": [{"type": "attack", "each": FOES, "target": "self"}],
    "hex": [
        {
            "type": "roll",
            "attribute": "wisdom",
            "against": 11,
            "each": FOES,
            "target": "self",
            "success": [ASK],
        }
    ],
    "call": [{"type": "summon", "unit": "imp", "each": FOES, "effects": [ASK]}],
    "triumph": [{"type": "group", "each": FOES, "effects": [ASK, {"type": "win", "side": "own"}]}],
}
GRIMOIRE = merged(
    CONTENT,
    {
        "maneuvers": {id: {"cost": 1, "effects": effects} for id, effects in SPELLS.items()},
        "unit_types": {"imp": {"sheet": {"grade": "veteran"}}},
    },
)
NEAR = [elite(id, zone="ally-front", policy={"defend": "ask"}) for id in ("oni", "kappa")]


@scene(hana(fate=9, policy=ASKS, maneuvers=list(SPELLS)), *NEAR, house_rules=GRIMOIRE)
def spells_that_wait_between_targets(table):
    for spell, dice, step in (
        ("volley", HIT, "attack"),
        ("hex", NEAR_MISS, "branch"),
        ("call", [], "summon"),
    ):
        table.declare(act("use", "hana", maneuver=spell), dice=dice)
        assert step in stored_steps(table)
        while table.prompts:
            table.answer(table.prompts[0].options[-1].id)
    table.declare(act("use", "hana", maneuver="triumph"))


@scene(
    hana(),
    elite("oni"),
    cues=[{"id": "horn", "effects": [ASK, {"type": "link", "between": ["core", "flank"]}]}],
)
def a_ruling_and_a_cue_that_wait(table):
    table.rule({"type": "cue", "cue": "horn"}, ASK, adjust("oni", "wounds", -1))
    assert {"cue-effect", "ruling"} <= stored_steps(table)


@scene(
    hana(fate=9, policy=ASKS, zone="core"),
    elite("oni"),
    cues=[AMBUSH | {"id": id, "found": {"against": 5, "effects": [ASK]}} for id in ("reeds", "rushes")],
)
def two_secrets_found_at_once(table):
    table.declare(SPOT, dice=HIT)
    assert table.prompts


@scene(hana(fate=9, policy=ASKS), elite("oni"), squad("wall", "enemy"), mob("rabble", 6))
def fate_on_a_breakthrough(table):
    table.declare(move("hana", "enemy-front"), dice=[5, 7])
    assert "tried-the-way" in stored_steps(table)


@scene(
    hana(zone=None, fate=9, policy=ASKS, finesse=1, maneuvers=["yari-set"], weapon="yari"),
    lord("rival", zone=None, fate=9, policy=ASKS | {"resist": "always"}, finesse=1, initiative=-5),
    kind="duel",
    distance="issoku-itto",
)
def fate_on_both_sides_of_a_half_step(table):
    table.declare(act("half_step", "hana", direction="in"), dice=[4, 7, 4, 7])
    assert "answer-half-step" in stored_steps(table)
    table.answer("first+1")
    assert "contested" in stored_steps(table)


@scene(
    hana(zone=None, maneuvers=["point"], weapon="yari"),
    lord("rival", zone=None, maneuvers=["point"]),
    kind="duel",
    house_rules={"maneuvers": {"point": {"kind": "stance", "cost": 1, "reach_penalty": 1}}},
)
def kept_at_bay(table):
    for unit in ("hana", "rival"):
        table.give_breath(unit)
        table.declare(act("stance", unit, maneuver="point"))
    table.rule(adjust("rival", "guard", -9))
    for _ in range(2):
        table.finish_round()


@scene(
    hana(),
    *NEAR,
    *(squad(id, commander="hana", grade="veteran") for id in ("spears", "levy")),
    *(squad(how, "enemy", leaderless=how, zone="ally-front") for how in ("fight", "fall-back", "hold")),
    cues=[{"id": "dust", "event": "leaves", "effects": [ASK], "uses": 9}],
)
def squads_together_and_alone(table):
    table.declare(act("overall_command", "hana", order="attack", target="oni"), dice=HIT)
    assert "obey" in stored_steps(table)
    while table.prompts:
        table.answer(table.prompts[0].options[-1].id)
    table.finish_round()


@scene(lord("hana", breath_limit=1, energy=14), *NEAR, house_rules={"breath": {"failed_overload_acts": True}})
def a_failed_overload_that_acts(table):
    table.declare(attack("hana", "oni", overload=True), dice=[*MISS, *HIT])
    assert "overstrained" in stored_steps(table)


@scene(
    hana(
        fate=2,
        pools={"ki": 3},
        maneuvers=["once"],
        carried={
            "wounds_lost": 1, "fate_spent": 1, "conditions": ["rooted"], "traits": ["regrowth"],
            "pools_spent": {"ki": 2}, "uses_spent": {"maneuvers.once": 1},
        },
    ),
    elite("oni"),
    squad("levy", commander="hana", carried={"conditions": ["rooted"]}),
    house_rules=merged(CONTENT, {"maneuvers": {"once": {"uses": 1, "per": "battle"}}}),
)  # fmt: skip
def arriving_spent(table):
    assert table.unit("hana").wounds == 2


SWEEP = {"type": "tally", "tally": "ki", "by": 1, "target": "target"}
for _ in range(6):
    SWEEP = {"type": "group", "each": {"links": [0, 9]}, "effects": [SWEEP]}


@scene(
    hana(maneuvers=["storm"]),
    veteran("bandit", count=5),
    house_rules={"maneuvers": {"storm": {"effects": [SWEEP]}}},
)
def effects_past_their_budget(table):
    table.declare(act("use", "hana", maneuver="storm"))
