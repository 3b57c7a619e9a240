"""Setups that are within every limit on their size, and ask for as much work as they can.

In each, `hero` takes the first breath. `conduct` is given to everybody else, and to the hero unless it has a `seat`.
"""

from tests.support.table import adjust, elite, lord, modifier

EVERYBODY = {"links": [0, 9]}
SCRATCH = adjust("target", "wounds", -1)
TALLY = {"type": "tally", "target": "target", "tally": "seen"}
NOBODY_NEAR = {"near": EVERYBODY | {"when": {"any": [{"wounds_at_most": 0}] * 25}}}


def nested(depth, *effects):
    for _ in range(depth):
        effects = [{"type": "group", "each": EVERYBODY, "effects": effects}]
    return list(effects)


def save(*failure, **more):
    return {"type": "save", "attribute": "finesse", "against": 12, "failure": failure, **more}


def crowd(size, house_rules=None, hero=None, everybody=None, conduct=None, seat=None, **setup):
    sheet = {"wounds": 99, **(everybody or {})}
    played = sheet | ({"policy": {"conduct": conduct}} if conduct else {})
    units = [
        lord(
            "hero",
            **{"finesse": 5, "energy": 12, **(sheet | {"seat": seat} if seat else played), **(hero or {})},
        ),
        *(lord(f"ally-{n}", **played) for n in range(size // 2 - 1)),
        *(elite(f"foe-{n}", **played) for n in range(size // 2)),
    ]
    return {"units": units, "house_rules": house_rules or {}, **setup}


def with_spells(size, spells, **more):
    maneuvers = {f"spell-{n}": {"cost": 1, "effects": each} for n, each in enumerate(spells)}
    return crowd(size, {"maneuvers": maneuvers}, {"maneuvers": list(maneuvers)}, **more)


def with_traits(size, traits, **more):
    named = {f"trait-{n}": each for n, each in enumerate(traits)}
    return crowd(size, {"traits": named}, everybody={"traits": list(named)}, **more)


def seven_groups(**more):
    return with_spells(
        20, [nested(7, adjust("target", "wounds", -1) | {"each": {"side": "opposing"}})], **more
    )


def chain_lightning(**more):
    foes = EVERYBODY | {"side": "opposing"}
    return with_spells(100, [[save(SCRATCH, save(SCRATCH, each=foes), each=foes)]], **more)


def ten_nested_spells(**more):
    aimed = [adjust("target", "energy", 1), *nested(2, TALLY), save(SCRATCH)]
    return with_spells(60, [aimed] * 10, **more)


def tireless(**more):
    trigger = {"event": "breath-end", "effects": [*nested(2, TALLY), adjust("self", "energy", 9)]}
    return with_traits(
        20, [{"always": [{"type": "condition", "condition": "immune"}], "triggers": [trigger]}], **more
    )


def plain_300(**more):
    return crowd(300, **more)


def fifty_abilities(**more):
    spells = {f"spell-{n}": {"cost": 1, "effects": [save(SCRATCH, target="target")]} for n in range(50)}
    return crowd(120, {"maneuvers": spells}, everybody={"maneuvers": list(spells)}, **more)


def wide_spells(**more):
    spells = {
        f"spell-{n}": {"cost": 1, "effects": [save(*[SCRATCH] * 20, target="target")] * 20} for n in range(4)
    }
    return crowd(300, {"maneuvers": spells}, everybody={"maneuvers": list(spells)}, **more)


def searching_tests(**more):
    return with_spells(200, [nested(2, TALLY | {"when": NOBODY_NEAR})], **more)


def searching_marks(**more):
    return with_traits(100, [{"always": [modifier("self", "defense", 1, when=NOBODY_NEAR)]}], **more)


def searching_auras(**more):
    aura = {"always": [modifier("self", "defense", 1, each=EVERYBODY, when=NOBODY_NEAR)] * 10}
    return crowd(200, {"traits": {"aura": aura}}, {"traits": ["aura"]}, **more)


def many_marks(**more):
    return with_traits(120, [{"always": [modifier("self", "defense", 1)] * 10}] * 20, **more)


def onlookers(**more):
    echo = {"event": "wounded", "of": EVERYBODY, "effects": [adjust("self", "wounds", -1)]}
    return with_traits(100, [{"triggers": [echo] * 10}] * 10, **more)


def heavy_lull(**more):
    return with_traits(60, [{"upkeep": [TALLY | {"each": EVERYBODY, "when": NOBODY_NEAR}] * 20}] * 5, **more)


def many_questions(**more):
    ask = {"type": "ask", "text": "Well?", "options": [{"name": "Yes", "effects": [SCRATCH] * 50}] * 10}
    return with_spells(300, [nested(3, ask)], **more)


def summons(**more):
    brood = {"type": "summon", "unit": "imp", "count": 10}
    rules = {
        "traits": {"brood": {"triggers": [{"event": "arrives", "effects": [brood]}]}},
        "unit_types": {"imp": {"sheet": {"grade": "veteran", "traits": ["brood"], "maneuvers": ["spell-0"]}}},
        "maneuvers": {"spell-0": {"cost": 1, "effects": [brood]}},
    }
    return crowd(4, rules, {"maneuvers": ["spell-0"]}, **more)


def many_cues(**more):
    cues = [
        {"id": f"cue-{n}", "event": "wounded", "uses": 9999, "effects": [
            {"type": "house_rules", "house_rules": {"move": {"cost": 1 + n % 2}}}, SCRATCH | {"each": EVERYBODY},
        ]}
        for n in range(40)
    ]  # fmt: skip
    return crowd(60, cues=cues, **more)


def many_zones(**more):
    ids = [f"zone-{n}" for n in range(60)]
    shots = {f"shot-{n}": {"cost": 2, "range": n} for n in range(50)}
    setup = crowd(300, {"techniques": shots}, everybody={"techniques": list(shots)}, **more)
    links = [[id, other] for n, id in enumerate(ids) for other in ids[n + 1 : n + 4]]
    units = [unit | {"zone": ids[n % 60]} for n, unit in enumerate(setup["units"])]
    return setup | {"units": units, "map": {"zones": [{"id": id} for id in ids], "links": links}}


def dense_content(spells=68, **more):
    """Just within the limit on a document's fields."""
    effects = [save(*[SCRATCH] * 10, target="target")] * 10
    maneuvers = {f"spell-{n}": {"cost": 1, "effects": effects} for n in range(spells)}
    return crowd(2, {"maneuvers": maneuvers}, {"maneuvers": ["spell-0"]}, **more)


HEAVY = (
    seven_groups, chain_lightning, ten_nested_spells, tireless, plain_300, fifty_abilities, wide_spells,
    searching_tests, searching_marks, searching_auras, many_marks, onlookers, heavy_lull, many_questions, summons,
    many_cues, many_zones, dense_content,
)  # fmt: skip
