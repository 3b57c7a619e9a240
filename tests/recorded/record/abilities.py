"""Random setups with abilities, cues and conducts: drawn content, the shelf's pieces, the samples and interludes."""

from typing import get_args

from domain.reading import read
from domain.setups import Setup
from domain.words import Conduct, Ending, Leaderless
from service.app.content import samples, shelf
from tests.recorded.record.setups import POLICIES
from tests.support import random_content as drawn
from tests.support.cues import AMBUSH, HOLD, HORNS, PIT
from tests.support.random_play import sometimes
from tests.support.table import ONE, TWO, elite, lord, mob, squad, veteran

ASKS = {"fate": "ask", "defend": "ask", "resist": "ask", "pay": "ask"}
HABITS = {
    "conduct": get_args(Conduct),
    "away": get_args(Conduct),
    "prefer": ["nearest", "weakest", "strongest", "squads"],
    "flee_at": [1, 2],
}


def _foe_policy(rng):
    return sometimes(rng, 0.4, **POLICIES, **HABITS)


def _gifted(rng):
    return {
        "traits": rng.sample(drawn.TRAITS, 2),
        "techniques": drawn.TECHNIQUES,
        "maneuvers": drawn.MANEUVERS,
        "fate": rng.choice([3, 9]),
    }


def content_battle(sheets):
    rng = sheets.rng
    units = [
        lord("hana", courage=2, wisdom=2, weapon="yari", policy=ASKS, seat=ONE.id, **_gifted(rng)),
        lord("goro", weapon="bow", zone="ally-rear", policy=ASKS, seat=TWO.id, **_gifted(rng)),
        elite("oni", wounds=6, defense=9, policy=_foe_policy(rng), **_gifted(rng)),
        veteran("guard", zone="core", traits=["blood"], **sometimes(rng, 0.3, fear=[11])),
        mob("rabble", 3, traits=["omen"]),
    ]
    squads = [
        squad("spears", commander="hana", grade="veteran", tactics=drawn.TACTICS, traits=["gift"]),
        squad("wall", "enemy", commander="oni", tactics=["drill", "habit"], techniques=drawn.TECHNIQUES),
        squad("pack", "enemy", yoma=True, members=3, tactics=["drill"], traits=["curse"], techniques=["cut"]),
    ]
    return {
        "units": units,
        "squads": squads,
        "map": {"zones": [{"id": rng.choice(["flank", "enemy-front"]), "traits": ["mire"]}]},
        "gold": {"ally": 3},
        "house_rules": drawn.random_house_rules(rng),
        "cues": drawn.random_cues(rng),
    }, {}


def content_duel(sheets):
    rng = sheets.rng
    units = [
        lord("hana", zone=None, policy=ASKS, seat=ONE.id, **_gifted(rng)),
        lord("rival", zone=None, side="enemy", policy=ASKS | _foe_policy(rng), **_gifted(rng)),
    ]
    terms = {"mode": rng.choice(["sparring", "shinken"]), **sometimes(rng, 0.7, distance=["near"])}
    return {"kind": "duel", "units": units, "house_rules": drawn.random_house_rules(rng), **terms}, {}


def _with_the_shelf(setup):
    return setup | {"house_rules": shelf.completed(setup.get("house_rules", {}), read(setup, Setup))}, {}


def shelf_battle(sheets):
    rng, pieces = sheets.rng, shelf.items()
    classes = sorted(shelf.topics()["classes"]["unit_types"])
    foes, ground = sorted(shelf.topics()["foes"]["unit_types"]), sorted(shelf.topics()["ground"]["traits"])
    spells = [id for topic in ("sorcery", "exorcism") for id in shelf.topics()[topic]["maneuvers"]]

    def hero(id, seat):
        skills = dict.fromkeys(rng.sample(sorted(pieces["skills"]), 3), rng.choice(["licensed", "master"]))
        school = sometimes(rng, 0.6, traits=[[id] for id in shelf.topics()["schools"]["traits"]])
        more = sometimes(rng, 0.3, weapon=sorted(pieces["weapons"]))
        more |= {"dan": 5, "growth": {"courage": 1, "wisdom": 1}} if rng.random() < 0.3 else {}
        if rng.random() < 0.6:
            more |= {"maneuvers": rng.sample(spells, 4), "traits": ["spell-slots", *school.get("traits", ())]}
        sheet = lord(id, type=rng.choice(classes), seat=seat.id, policy=ASKS, fate=6, wisdom=2, courage=1)
        return sheet | {"skills": skills, "zone": sheets.zone("ally")} | school | more

    def foe(id):
        place = {"side": "enemy", "zone": sheets.zone(rng.choice(["enemy", "ally"]))}
        return {"id": id, "type": rng.choice(foes), "policy": _foe_policy(rng), **place}

    types = sorted(pieces["squad_types"])
    squads = [
        squad("spears", commander="hana", type=rng.choice(types)),
        sheets.squad("levy", "ally", commander="hana"),
        squad("pack", "enemy", type=rng.choice(types)),
    ]
    zones = [
        {"id": id, "traits": [rng.choice(ground)]} for id in rng.sample(["core", "enemy-front", "flank"], 2)
    ]
    return _with_the_shelf(
        {
            "units": [hero("hana", ONE), hero("goro", TWO), foe("oni"), foe("second")],
            "squads": rng.sample(squads, rng.randint(0, 3)),
            "map": {"zones": zones, **sometimes(rng, 0.2, traits=[["night"]])},
            "gold": {"ally": 6},
        }
    )


def cued_battle(sheets):
    """Its foes play themselves, and some lie in wait."""
    rng = sheets.rng
    units = [
        lord("hana", seat=ONE.id, policy=ASKS, fate=9, wisdom=2, **sometimes(rng, 0.5, zone=["flank"])),
        sheets.unit(lord, "goro", "ally", seat=TWO.id),
        elite("oni", wounds=4, policy=_foe_policy(rng) | {"conduct": rng.choice(get_args(Conduct))}),
        veteran("bandit", count=2, zone="core", **sometimes(rng, 0.5, fear=[12])),
    ]
    leaderless = sometimes(rng, 0.7, leaderless=get_args(Leaderless))
    squads = [sheets.squad(id, "ally", commander="hana") for id in ("spears", "levy")]
    squads += [sheets.squad("wall", "enemy", commander="oni", **leaderless)]
    cues = [*rng.sample([HOLD, PIT], rng.randint(0, 2)), rng.choice([HORNS, AMBUSH, AMBUSH])]
    return {"units": units, "squads": squads, "cues": cues, "ending": rng.choice(get_args(Ending))}, {}


def sample(sheets):
    return _with_the_shelf(samples.sample(sheets.rng.choice([*samples.SAMPLES, "dragon", "dragon"])))


def interlude(sheets):
    units = [
        sheets.unit(lord, "hana", "ally", seat=ONE.id, skills={"perception": "master"}),
        sheets.unit(lord, "goro", "ally", seat=TWO.id),
        sheets.unit(elite, "keeper", "enemy"),
    ]
    return {
        "kind": "interlude",
        "units": [unit | {"zone": None} for unit in units],
        "pause_at_lull": False,
    }, {}
