"""Random setups. Each kind answers with a setup, and with the roster that it draws on."""

from typing import get_args

from domain.reading import read
from domain.rules.cast import SquadSheet, UnitSheet
from domain.rules.rulebook import merged, standard
from domain.words import LADDER, Proficiency
from tests.recorded.record.content import CONTENT, VARIANTS
from tests.support.random_play import sometimes
from tests.support.table import ATTRIBUTES, ONE, TWO, elite, lord, mob, squad, veteran

POLICIES = {
    "fate": ["ask", "ask", "auto", "never"],
    "fate_for": [["save"], ["fumble", "critical"], ["save", "fumble", "critical"]],
    "fate_keep": [0, 0, 1],
    "defend": ["ask", "ask", "always", "reserved", "never"],
    "resist": ["ask", "ask", "always", "worse", "never"],
    "pay": ["ask", "ask", "always", "never"],
    "idle": ["reserve", "ask"],
}
FRONTS = ["ally-front", "enemy-front"]
MAPS = [
    {"zones": [{"id": "flank", "cap": 3}, {"id": "enemy-front", "cap": 4, "name": "The gate"}]},
    {
        "zones": [
            *({"id": id} for id in (*FRONTS, "ally-rear", "enemy-rear", "core")),
            {"id": "bridge", "cap": 2},
            {"id": "camp", "name": "本陣", "kind": "rear", "side": "enemy"},
        ],
        "links": [
            ["ally-rear", "ally-front"], ["ally-front", "bridge"], ["bridge", "enemy-front"], FRONTS,
            ["enemy-front", "enemy-rear"], ["enemy-front", "camp"], ["bridge", "core"], ["core", "camp"],
        ],
    },
]  # fmt: skip


class Sheets:
    """Random sheets under one set of house rules."""

    def __init__(self, rng, house):
        self.rng, self.house_rules = rng, CONTENT if house else {}
        for variant in rng.sample(VARIANTS, rng.randint(0, 3) if house else 0):
            self.house_rules = merged(self.house_rules, variant)
        self.rules = standard().amended(self.house_rules).values

    def some(self, shelf, most):
        return self.rng.sample(sorted(shelf), self.rng.randint(0, most))

    def zone(self, side):
        return self.rng.choice([f"{side}-front"] * 5 + [f"{side}-rear", "core", "core", *FRONTS, "ally-rear"])

    def unit(self, make, id, side, **more):
        rng, rules = self.rng, self.rules
        rare = sometimes(
            rng, 0.15, armor=sorted(rules.armor), shield=[True], defense_bonus=[1, 2], breath_limit=[4, 6],
            initiative=[-1, 3], footwork=[-1, 2], tier=["master", "tatsujin"], proficiency=get_args(Proficiency),
            skills=[{"parry": "master"}, {"strike": "licensed"}], injuries=[["do"], ["kote", "ashi"], ["men"]],
            energy=[4, 6], wounds=[1, 2],
        )  # fmt: skip
        return make(
            id,
            side=side,
            zone=self.zone(side),
            policy=sometimes(rng, 0.7, **POLICIES),
            techniques=self.some(rules.techniques, 3),
            maneuvers=self.some(rules.maneuvers, 3),
            traits=self.some(rules.traits, 2),
            **{name: rng.randint(-1, 3) for name in ATTRIBUTES},
            **sometimes(rng, 0.8, weapon=sorted(rules.weapons)),
            **rare | more,
        )

    def squad(self, id, side, **more):
        rng, tactics = self.rng, self.rules.tactics
        kata = rng.choice([id for id in tactics if tactics[id].kind == "kata"])
        aptitudes = self.some([id for id in tactics if tactics[id].kind == "aptitude"], 1)
        kinds = [
            {"type": rng.choice(sorted(self.rules.squad_types))},
            {"tactics": [kata, *aptitudes], "members": rng.randint(2, 6)},
            {"grade": "veteran", "tactics": [kata, rng.choice(sorted(tactics))]},
        ]
        rare = sometimes(
            rng, 0.2, infiltrating=[True], home_ground=[True], losses=[1], weary=[True], reach=["ranged"],
            cohesion=[1, 5], defense=[8, 13], traits=[["amidas-shield"], ["wind-blade"]],
        )  # fmt: skip
        return squad(id, side, zone=self.zone(side), **rng.choice(kinds), **rare | more)

    def terms(self):
        rng = self.rng
        return {
            "house_rules": self.house_rules,
            **sometimes(rng, 0.6, deadline_seconds=[600, 3600, 86_400]),
            **sometimes(rng, 0.3, manual_dice=[True], pause_at_lull=[True], name=["The ford", "川中島"]),
        }


def battle(sheets):
    rng = sheets.rng
    units = [
        sheets.unit(lord, "hana", "ally", seat=ONE.id),
        sheets.unit(lord, "goro", "ally", seat=TWO.id),
        sheets.unit(elite, "oni", "enemy"),
        *rng.sample(
            [sheets.unit(veteran, "guard", "enemy"), mob("rabble", 3), mob("porters", 2, side="ally")], 2
        ),
    ]
    squads = [
        sheets.squad("spears", "ally", commander="hana", **sometimes(rng, 0.3, lieutenant=["goro"])),
        sheets.squad("hired", "ally", **sometimes(rng, 0.8, commander=["goro", "hana"])),
        sheets.squad("wall", "enemy", commander="oni"),
        sheets.squad("pack", "enemy", yoma=True),
    ]
    more = sometimes(rng, 0.5, map=MAPS, gold=[{"ally": 1}, {"ally": 5, "enemy": 2}])
    return {"units": units, "squads": rng.sample(squads, rng.randint(2, 4)), **more}, {}


def skirmish(sheets):
    """Few take breaths, so it sees many lulls."""
    units = [
        sheets.unit(lord, "hana", "ally", seat=ONE.id, energy=5),
        sheets.unit(sheets.rng.choice([lord, elite]), "rival", "enemy", energy=5),
    ]
    squads = [
        squad("hired", commander="hana", type="mercenary-band"),
        sheets.squad("levy", "ally", commander="hana"),
        sheets.squad("wall", "enemy", commander="rival"),
    ]
    return {"units": units, "squads": squads, "gold": {"ally": sheets.rng.randint(0, 3)}}, {}


def _duel(sheets, **terms):
    rng = sheets.rng
    units = [
        sheets.unit(lord, "hana", "ally", seat=ONE.id),
        sheets.unit(rng.choice([lord, lord, elite]), "rival", "enemy", **sometimes(rng, 0.5, seat=[TWO.id])),
    ]
    if rng.random() < 0.25:  # level, so it opens with a standoff
        units[1] = units[0] | {"id": "rival", "name": "Rival", "seat": TWO.id}
    units = [unit | {"zone": None, "side": None} | sometimes(rng, 0.2, late=[True]) for unit in units]
    more = sometimes(rng, 0.5, distance=LADDER, before_lord=[True])
    return {"kind": "duel", "units": units, **more, **terms}, {}


def sparring(sheets):
    return _duel(sheets, mode="sparring", **sometimes(sheets.rng, 0.6, bouts=[3], sparring_wounds=[True]))


def shinken(sheets):
    return _duel(sheets, mode="shinken", **sometimes(sheets.rng, 0.3, skip_survival=[True]))


def _roster(sheets):
    units = [
        sheets.unit(lord, "goro", "ally", seat=TWO.id),
        sheets.unit(elite, "kappa", "enemy"),
        mob("rabble", 8),
        sheets.unit(lord, "hana", "ally", seat=ONE.id),
        sheets.unit(elite, "oni", "enemy"),
    ]
    squads = [
        sheets.squad("spears", "ally", commander="hana", lieutenant="goro"),
        sheets.squad("hired", "ally", commander="goro"),
    ]
    return {
        each["id"]: read(each | {"zone": None}, UnitSheet if each in units else SquadSheet)
        for each in (*units, *squads)
    }


def roster_battle(sheets):
    """Goro stays at home, so one squad marches without its commander."""
    units = [
        {"roster": "hana", "zone": "ally-front", **sometimes(sheets.rng, 0.5, weapon=["yari"], id=["lady"])},
        *({"roster": id, "zone": "enemy-front"} for id in ("oni", "rabble")),
    ]
    squads = [{"roster": id, "zone": "ally-front"} for id in ("spears", "hired")]
    return {"units": units, "squads": squads, "gold": {"ally": 3}}, _roster(sheets)


def roster_duel(sheets):
    pair = sheets.rng.choice([("hana", "goro"), ("oni", "hana"), ("hana", "goro")])
    mode = sheets.rng.choice(["sparring", "shinken"])
    return {"kind": "duel", "mode": mode, "units": [{"roster": id} for id in pair]}, _roster(sheets)
