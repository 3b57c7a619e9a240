"""A game in which the table names all that it can, and words that could be taken for the product's."""

import re

from tests.support.table import act, adjust, attack, elite, lord, modifier, move, order, squad

PLACES = (
    "title", "seat", "hero", "foe", "squad", "zone", "cue", "cue_text", "cue_label", "trait", "kata", "kata_label",
    "technique", "row", "option", "question", "ruling_label", "reason", "post", "check", "dispute", "verdict",
)  # fmt: skip
OF_PIECES = ("trait", "kata", "kata_label", "technique", "row", "option", "question")
TRICKY = [
    "Parry", "Night", "Feint", "Surprise", "Courage", "Armor", "Defenseless", "Move", "Hold", "Strike", "Core", "Duel",
    "Enemy Rear", "Oni", "Hana", "night", "PARRY", "it", "open", "Wounds", "Chaos", "He who has No Name",
    "Death is Near", "Injured pride", "Capped at +3", "Their finest hour", "100% sure", "%(name)s %s", "{0} {name}",
    "Kappa (the elder)", "A is out of reach.", "Hold the gate",
]  # fmt: skip
PLAIN = {place: f"Zq{chr(ord('a') + n)}zq" for n, place in enumerate(PLACES)}


def dealt(first, edition):
    """Each place with a tricky word of its own, but for those that nothing tells from the product's."""
    words = {place: TRICKY[(first + n) % len(TRICKY)] for n, place in enumerate(PLACES)}
    alike = dict.fromkeys(OF_PIECES, ("Parry", "Strike"))  # two pieces in play of one name
    if edition < 3:  # its log holds one English label for both
        alike = dict.fromkeys((*OF_PIECES, "cue", "cue_label"), ("Parry", "Strike", "Hold", "Move"))
        alike["ruling_label"] = ("Courage", "Armor")
    return {place: f"{word}!" if word in alike.get(place, ()) else word for place, word in words.items()}


def with_words(text, words):
    """What was told of a game with PLAIN words, as it should be told of the same game with these."""
    by_plain = {PLAIN[place]: word for place, word in words.items()}
    return re.sub("Zq.zq", lambda found: by_plain[found[0]], text)


def setup_with(words, seat):
    die = {
        "type": "die",
        "sides": 6,
        "rows": [{"up_to": 6, "name": words["row"], "effects": [adjust("self", "energy", 1)]}],
    }
    choice = {
        "type": "choice",
        "text": words["question"],
        "options": [{"name": words["option"]}, {"name": "Zqzq"}],
    }
    lasting = modifier("self", "attack", 1, label=words["kata_label"], until="lull")
    return {
        "name": words["title"],
        "manual_dice": True,
        "map": {
            "zones": [
                {"id": "ally-front", "name": words["zone"]},
                {"id": "enemy-front", "name": "Zqzq"},
                {"id": "enemy-rear", "name": "Zqzqzq"},
            ],
            "links": [["ally-front", "enemy-front"], ["enemy-front", "enemy-rear"]],
        },
        "units": [
            lord(
                "hero",
                name=words["hero"],
                seat=seat,
                finesse=3,
                physique=3,
                traits=["mine"],
                maneuvers=["trick"],
                techniques=["cut"],
            ),
            elite("foe", name=words["foe"], wounds=2, policy={"defend": "never"}),
            elite("far", name="Zqzq", zone="enemy-rear", energy=3),
        ],
        "squads": [squad("band", name=words["squad"], commander="hero")],
        "house_rules": {
            "traits": {"mine": {"name": words["trait"], "always": [modifier("self", "attack", 1)]}},
            "techniques": {"cut": {"name": words["technique"], "kind": "attack", "cost": 1, "bonus": 1}},
            "maneuvers": {
                "trick": {"name": words["kata"], "cost": 0, "uses": 1, "effects": [lasting, die, choice]}
            },
            "regard": {"high_win": words["verdict"]},
        },
        "cues": [
            {
                "id": "sign",
                "name": words["cue"],
                "event": "uses",
                "who": "hero",
                "say": words["cue_text"],
                "effects": [
                    modifier("hero", "attack", 1, label=words["cue_label"], until="lull"),
                    adjust("hero", "energy", 1),
                ],
            },
            {
                "id": "later",
                "name": "Zqzq",
                "event": "down",
                "who": "hero",
                "effects": [{"type": "cue", "cue": "sign"}],
            },
        ],
    }


def declarations_with(words):
    """Each as its actions and the rest of it. Its first is entry 2."""
    effects = [
        modifier("hero", "attack", 1, label=words["ruling_label"], until="lull"),
        modifier("foe", "defense", -1),
        adjust("foe", "energy", -1),
        {"type": "breath", "target": "hero"},
    ]
    cut, trick = attack("hero", "foe", technique="cut"), act("use", "hero", maneuver="trick")
    return [
        ([{"type": "ruling", "reason": words["reason"], "effects": effects}], {"say": words["post"]}),
        ([act("check", "hero", attribute="wisdom", target_number=5, label=words["check"])], {"dice": [5, 6]}),
        ([trick], {"dice": [3]}),
        ([{"type": "answer", "prompt": "4-1", "option": "1"}], {}),
        (
            [
                order("hero", "band", "hold"),
                cut,
                cut,
                attack("hero", "foe"),
                trick,
                attack("hero", "far"),
                move("hero", "ally-front"),
            ],
            {"dice": [9, 8, 9, 8]},
        ),
        ([{"type": "dispute", "roll": "6.1", "reason": words["dispute"]}], {}),
    ]
