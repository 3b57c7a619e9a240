"""Random legal play, with rollbacks, rulings, plans and deadlines thrown in, on every kind of field."""

import random
from contextlib import suppress
from datetime import timedelta

import msgspec
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from domain.errors import Rejected
from domain.log.entry import decode_entry
from domain.log.past import MemoryLog
from projections.rolls import roll_record
from projections.summary import field_lines, next_line
from projections.waiting import waiting
from tests.support.exports import audit, export_of
from tests.support.table import (
    ONE,
    adjust,
    battle,
    duel,
    elite,
    lord,
    mob,
    modifier,
    rollback,
    squad,
    veteran,
)

ASKS = {"fate": "ask", "defend": "ask", "resist": "ask", "pay": "ask"}
FIELDS = {
    "battle": lambda seed: battle(
        lord(
            "hana",
            courage=2,
            fate=3,
            wisdom=2,
            presence=1,
            weapon="yari",
            policy=ASKS,
            seat=ONE.id,
            maneuvers=["checking-stance", "yari-set"],
        ),
        lord(
            "goro",
            finesse=1,
            weapon="bow",
            zone="ally-rear",
            traits=["wind-blade", "amidas-shield"],
            policy={"fate": "auto"},
        ),
        elite("oni", weapon="kanabo", traits=["oni-roar", "yoma"], defense=9, policy={"defend": "always"}),
        veteran("guard", zone="core"),
        mob("rabble", 3),
        squad("hired", commander="hana", type="mercenary-band"),
        squad("bows", commander="goro", type="ashigaru-bows", zone="ally-rear"),
        squad("thieves", commander="hana", type="bandit-band", infiltrating=True, zone="core"),
        squad(
            "wall", "enemy", commander="oni", grade="veteran", tactics=["shield-wall-charge", "smoke-screen"]
        ),
        squad("pack", "enemy", yoma=True, members=3),
        map={"zones": [{"id": "flank", "cap": 3}]},
        gold={"ally": 2},
        deadline_seconds=60,
        seed=seed,
    ),
    "skirmish": lambda seed: battle(
        lord("hana", courage=3, fate=2, physique=-2, policy=ASKS, seat=ONE.id),
        lord("rival", side="enemy", courage=3, physique=-1, policy={"fate": "auto"}),
        squad("militia", commander="hana", type="militia"),
        pause_at_lull=True,
        deadline_seconds=60,
        seed=seed,
    ),
    "sparring": lambda seed: duel(
        lord("hana", fate=3, policy=ASKS, seat=ONE.id),
        lord("rival", policy={"fate": "auto"}),
        mode="sparring",
        bouts=3,
        before_lord=True,
        sparring_wounds=True,
        deadline_seconds=60,
        seed=seed,
    ),
    "shinken": lambda seed: duel(
        lord("hana", courage=3, fate=2, policy=ASKS, seat=ONE.id, techniques=["flurry"]),
        lord("rival", courage=2, weapon="nodachi"),
        mode="shinken",
        house_rules={"techniques": {"flurry": {"strikes": 3, "widens": 1}}},
        deadline_seconds=60,
        seed=seed,
    ),
}
WEIGHTS = {"attack": 8, "order": 3, "answer": 5, "challenge": 0.7, "yield": 0.1, "pass": 0.7}


def legal_action(table, dice):
    legal = [msgspec.to_builtins(each.action) for each in table.seen().legal]
    return dice.choices(legal, [WEIGHTS.get(action["type"], 1) for action in legal])[0]


def meddle(table, dice):
    """Something that may well be refused."""
    field = table.state.field
    who = dice.choice([*field.units, *field.squads])
    effect = dice.choice(
        [
            adjust(
                who,
                dice.choice(["wounds", "energy", "cohesion", "guard", "fate_uses", "score"]),
                dice.choice([-9, -1, 1]),
            ),
            modifier(
                who, dice.choice(["defense", "energy", "hazard", "breath_limit"]), dice.choice([-20, -3, 2])
            ),
            {
                "type": "status",
                "target": who,
                "status": dice.choice(["active", "down", "routed", "destroyed"]),
            },
            {"type": "breath", "target": who},
            {"type": "deploy", "units": [elite(f"late-{table.state.seq}")]},
        ]
    )
    actions = [
        {"type": "ruling", "reason": "Why not", "effects": [effect]},
        {"type": "check", "unit": who, "attribute": "fate", "target_number": 11},
        {"type": "replay"},
        {"type": "resume_plan", "unit": who},
    ]
    if table.turn and not table.state.field.hold:
        breaths = [[legal_action(table, dice)] for _ in range(2)]
        actions.append(
            {
                "type": "plan",
                "unit": table.turn,
                "breaths": breaths,
                "repeat": dice.random() < 0.5,
                "alarms": ["wounded"],
            }
        )
    with suppress(Rejected):
        table.declare(*dice.choice([[dice.choice(actions)]] * 12 + [[{"type": "end"}]]))


def play(table, dice, steps):
    fields = {1: table.state.field}
    for _ in range(steps):
        draw = dice.random()
        if draw < 0.06 or not table.seen().legal:
            assert table.seen().legal or table.state.status == "ended", "nobody can act"
            to = dice.choice(
                [seq for seq in fields if seq > table.state.seq - 12] if draw > 0.02 else list(fields)
            )
            table.declare(rollback(to, dice=dice.choice(["keep", "keep", "fresh"])))
            assert table.state.field == fields[to]
        elif draw < 0.2:
            meddle(table, dice)
        elif draw < 0.22:
            table.now += timedelta(minutes=2)
            table.write(lambda scribe: scribe.time_out())
        else:
            first, second = legal_action(table, dice), legal_action(table, dice)
            table.preview(first)
            try:
                table.declare(first, second)
            except Rejected:
                table.declare(first)
        fields |= {entry.seq: table.log.state_at(entry.seq).field for entry in table.written}
        assert field_lines(table.state) and next_line(table.state)
        assert table.state.status == "ended" or any(wait.holds for wait in waiting(table.state))


@pytest.mark.parametrize("field", FIELDS)
@settings(
    max_examples=12,
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(seed=st.integers(0, 2**32))
def test_random_play_never_breaks_and_always_verifies(field, seed):
    table = FIELDS[field](seed)  # at each entry, the table checks its state against a fold of the stored line

    play(table, random.Random(seed), steps=120)

    from_nothing = MemoryLog()
    for line in table.lines:
        from_nothing.append(decode_entry(line))
    assert from_nothing.head == table.state
    report = audit(export_of(table))
    assert report.verdict == "sound", report.detail
    for roll in (roll for entry in table.history() for roll in entry.rolls):
        assert roll_record(roll.id, table.state, table.log).dice == roll.dice
