import json
import re

import pytest
from msgspec import convert
from msgspec.structs import replace

from domain.actions import Checkpoint
from domain.log.audit.audit import Auditor
from domain.log.format import chain
from domain.log.format.commitment import committed, digest_shown_by
from domain.log.state.secrets import Secrets
from domain.rules.cues import Cue
from tests.support.cues import HOLD, HORNS, PIT, set_cues, table_with
from tests.support.exports import as_bytes, audit, export_for, export_of, resigned
from tests.support.table import GM, ONE, TWO, act, move

CHECK = act("check", "hana", attribute="wisdom", target_number=13, label="Eyes in the reeds", secret=True)


def sealed(table):
    table.declare({"type": "end"}, {"type": "seal"})
    return table


def shape(rows):
    return re.sub("[0-9a-f]{64,}", "digest", json.dumps(rows))


def with_other_secrets(table, *cues):
    """A host who plays on with cues other than those that the log committed to."""
    _, secrets = committed([convert(cue, Cue) for cue in cues], "salt", 1, table.state.at)
    table.log.head = table.state = replace(table.state, secrets=Secrets(secrets, table.state.secrets.salt))


def test_each_cue_of_a_full_entry_leads_to_its_digest():
    digest, secrets = committed([Cue(f"c{n}") for n in range(50)], "salt", 1, "")
    assert {(digest_shown_by(each), len(each.path)) for each in secrets} == {(digest, 6)}


def test_a_players_export_is_the_same_with_any_secrets_or_none():
    def played(*secrets):
        table = table_with(HOLD, PIT, *secrets)
        table.declare(move("hana", "flank"), seat=ONE)
        table.finish_round()
        return shape(export_for(table, ONE))

    late = {**HORNS, "when": {"round": 3}}
    assert played() == played(late) == played({**late, "id": "a"}, {**PIT, "id": "b", "event": "down"})


def test_a_players_export_is_sound_in_play_and_whole_after_the_seal():
    table = table_with(PIT)
    set_cues(table, HORNS)
    table.declare(move("hana", "flank"), seat=ONE)
    table.declare(CHECK, dice=[4, 5])
    export = export_for(table, ONE)
    assert b"kappa" not in as_bytes(export) and b"reeds" not in as_bytes(export)
    report = audit(export)
    assert (report.verdict, report.still_secret, report.notes["sprung"]) == ("sound", [1, 2, 4], [3])
    assert "withheld" not in report.notes
    report = audit(export_for(sealed(table), ONE))
    assert (report.verdict, report.still_secret) == ("sound", [])


def test_an_ambush_that_is_made_up_on_the_spot_is_caught_at_once():
    table = table_with(HORNS)
    with_other_secrets(table, PIT)
    table.declare(move("hana", "flank"), seat=ONE)
    report = audit(export_for(table, ONE))
    assert (report.verdict, report.entry) == ("unsound", 2)
    assert "did not commit to the secret cue 'pit'" in report.detail


def test_a_trap_that_was_made_worse_since_is_caught():
    table = table_with(PIT)
    table.declare(move("hana", "flank"), seat=ONE)
    export = export_for(table, ONE)
    sprung = next(fact for fact in export[1]["body"]["facts"] if fact["type"] == "sprung")
    sprung["secret"]["prepared"]["cue"]["uses"] = 9
    assert "did not commit" in audit(resigned(export)).detail


def test_a_cue_that_was_held_back_is_caught_after_the_seal():
    table = table_with(PIT)
    with_other_secrets(table)
    table.declare(move("hana", "flank"), seat=ONE)
    assert audit(export_for(table, ONE)).verdict == "sound"
    report = audit(export_for(sealed(table), ONE))
    assert (report.verdict, report.detail) == (
        "unsound",
        "Entry 2: the secret cue 'pit' was due, and did not fire.",
    )


def test_a_cue_that_was_dropped_and_fired_all_the_same_is_caught_after_the_seal():
    table = table_with(PIT)
    secrets = table.state.secrets
    set_cues(table, drop=["pit"])
    table.log.head = table.state = replace(table.state, secrets=secrets)
    table.declare(move("hana", "flank"), seat=ONE)
    assert "fired, and was not due" in audit(export_for(sealed(table), ONE)).detail


def test_a_sealed_export_without_its_secrets_says_so():
    export = export_of(sealed(table_with(PIT)))
    del export[0]["aside"]
    report = audit(export)
    assert (report.verdict, report.still_secret, report.is_sealed) == ("incomplete", [1], True)


def test_a_manual_die_that_does_not_fit_a_trap_is_no_way_to_look_for_it():
    save = {"type": "save", "attribute": "finesse", "against": 11}
    table = table_with({**PIT, "effects": [save]}, seed=1, manual_dice=True)
    assert table.declare(move("hana", "flank"), dice=[99], seat=ONE).rolls[0].source == "server"


def test_a_preview_runs_no_secret_cue():
    looked = [table_with(*cues).preview(move("hana", "flank"), seat=ONE) for cues in ((), (PIT,))]
    assert looked[0] == looked[1]


def test_a_secret_check_is_for_the_gm_and_whoever_made_it_until_the_seal():
    table = table_with(seed=3)
    entry = table.declare(CHECK, CHECK, say="You listen.", seat=ONE)
    assert [roll.id for roll in entry.secret_rolls] == ["2.1", "2.2"]
    other = table.history(TWO)[-1]
    assert (other.say, other.rolls, other.secret_rolls) == ("You listen.", [], [])
    assert other.lines == ["Player one makes a secret check."]
    assert table.history(ONE)[-1] == entry
    assert audit(export_for(table, ONE)).still_secret == [1, 2]
    assert audit(export_for(table, GM)).still_secret == []


def test_the_open_link_does_not_give_a_secret_rolls_faces():
    table = table_with(seed=3)
    table.declare(*[CHECK] * 6)
    drawn, thrown = table.entry.body.dice, [face for roll in table.entry.aside.rolls for face in roll.dice]
    link, secret = bytes.fromhex(drawn.link), table.state.secrets.salt
    assert drawn.faces == ()
    assert thrown == [chain.face(link, f"{drawn.salt}:{secret}", k, 10) for k in range(12)]
    assert thrown != [chain.face(link, drawn.salt, k, 10) for k in range(12)]


def test_a_secret_check_that_was_fudged_is_caught():
    table = table_with(seed=3)
    table.declare(CHECK)
    export = export_of(table)
    export[1]["aside"]["rolls"][0]["total"] += 1
    export[1]["body"]["aside"] = chain.digest(chain.canonical(export[1]["aside"]))
    assert "secret check did not come out" in audit(resigned(export)).detail


def test_a_secret_check_keeps_its_manual_dice_to_itself_and_may_be_opposed():
    table = table_with()
    opposed = {**CHECK, "target_number": None, "opposed_by": "oni"}
    entry = table.declare(opposed, dice=[7, 6, 2, 3])
    assert [(roll.unit, roll.outcome) for roll in entry.secret_rolls] == [
        ("hana", "success"),
        ("oni", "failure"),
    ]
    assert table.entry.body.declaration.dice == ()
    assert "stands alone" in table.malformed(CHECK, move("hana", "flank"))
    assert table.refusal({**CHECK, "unit": "oni"}, seat=ONE).code == "forbidden"


def test_a_whisper_stays_among_its_seats_and_the_gm_for_good():
    table = table_with()
    table.declare(say="Psst", to=[ONE.id])
    table.declare(say="For the GM", to=[], seat=ONE)
    sealed(table)
    said = {seat.name: [each.say for each in table.history(seat)[1:3]] for seat in (GM, ONE, TWO)}
    assert said == {
        "GM": ["Psst", "For the GM"],
        "Player one": ["Psst", "For the GM"],
        "Player two": [None, None],
    }
    assert b"Psst" not in as_bytes(export_for(table, TWO))
    assert (table.history(TWO)[1].to, table.history(TWO)[1].lines) == (None, ["GM whispers."])
    assert "needs a post" in table.malformed(move("hana", "flank"), to=[ONE.id])


@pytest.mark.parametrize(("seat", "wounds"), [(GM, 2), (ONE, 3)])
def test_secrets_go_to_another_server_only_in_the_gms_export(seat, wounds):
    table = table_with(PIT)
    export, auditor = export_for(table, seat), Auditor()
    auditor.audit(as_bytes(export).splitlines())
    table.log, table.state = auditor.log, auditor.log.head
    table.write(lambda scribe: scribe.take_in(GM, convert(export[-1]["checkpoint"], Checkpoint)))
    table.declare(move("hana", "flank"))
    assert table.unit("hana").wounds == wounds
    assert audit(export_of(table)).verdict == audit(export_for(table, ONE)).verdict == "sound"
