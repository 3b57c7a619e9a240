"""A small battle in which to try one ability, and short ways to write effects."""

from tests.support.table import act, battle, elite, lord


def tally(name, target="self", **more):
    return {"type": "tally", "tally": name, "target": target, **more}


def condition(target, condition, **more):
    return {"type": "condition", "target": target, "condition": condition, **more}


def trait(event, *effects, **more):
    return {"triggers": [{"event": event, "effects": effects, **more}]}


def cast(target=None, unit="hana", **more):
    return act("use", unit, maneuver="spell", **({"target": target} if target else {}), **more)


def with_spell(*effects, spell=(), hana=(), oni=(), others=(), rules=(), **setup):
    """It is Hana's breath, and she has the Kata `spell`. She and the oni have 6 Wounds, and neither defends."""
    calm = {"wounds": 6, "defense": 10, "policy": {"fate": "never", "defend": "never", "idle": "ask"}}
    house_rules = dict(rules)
    house_rules["maneuvers"] = {
        "spell": {"effects": effects, **dict(spell)},
        **house_rules.get("maneuvers", {}),
    }
    return battle(
        lord(
            "hana",
            **calm | {"energy": 12, "breath_limit": 12, "wisdom": 2, "maneuvers": ["spell"]} | dict(hana),
        ),
        elite("oni", **calm | {"energy": 5} | dict(oni)),
        *others,
        house_rules=house_rules,
        **setup,
    )


def tallies(table, id):
    view = table.seen().squads.get(id) or table.unit(id)
    return {name: pool.left for name, pool in view.pools.items()}
