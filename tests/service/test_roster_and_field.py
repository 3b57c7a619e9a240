"""The roster and the field agree."""

import pytest
from typer.testing import CliRunner

from domain.campaign import marching
from domain.campaign.roster import Campaign
from domain.log.audit.audit import Auditor
from domain.reading import read
from domain.setups import Setup
from service.app.content.validation import warnings_of
from service.cli import app
from tests.support.serving import new_campaign
from tests.support.table import adjust, elite, lord, rollback

SEAL = {"type": "end", "winner": "ally"}, {"type": "seal"}
BAND = {"id": "unit-1", "name": "赤備え", "type": "militia", "commander": "hana"}


@pytest.fixture
def gm(gm):
    lords = (
        {"type": "enrol", "unit": {"id": id, "name": id.title(), "grade": "lord"}} for id in ("hana", "goro")
    )
    gm.change_roster(
        {"type": "gold", "by": 10, "reason": "A stipend"}, *lords, {"type": "enrol", "squad": BAND}
    )
    return gm


def placed(id):
    return {"roster": id, "zone": "ally-front"}


def battle_of(*ids, **more):
    return {"units": [*map(placed, ids), elite("oni")], **more}


def rule(gm, log, *effects):
    return gm.declare(log, {"type": "ruling", "reason": "So be it", "effects": effects})


def spend(gold):
    return adjust("ally", "gold", -gold)


def roster(gm):
    return gm.get(f"/campaigns/{gm.campaign}")


def where(gm, id):
    return roster(gm)["characters"][id]["encounter"]


@pytest.mark.parametrize(("lost", "home"), [(5, ("alive", 3)), (8, ("dead", 0))])
def test_a_mob_comes_home_with_the_heads_that_it_has(gm, lost, home):
    gm.change_roster({"type": "enrol", "unit": {"id": "crowd", "grade": "mob", "members": 8}})
    log = gm.open(battle_of("hana", "crowd"))
    rule(gm, log, adjust("crowd", "wounds", -lost))
    gm.declare(log, *SEAL)
    crowd = roster(gm)["characters"]["crowd"]
    assert (crowd["status"], crowd["members"]) == home


@pytest.mark.parametrize("revival", [rollback(2), {"type": "replay"}], ids=["redo", "replay"])
def test_a_reinforcement_is_free_when_rolled_back_and_taken_when_revived(gm, revival):
    log = gm.open(battle_of("hana"))
    rule(gm, log, {"type": "deploy", "units": [placed("goro")]})
    gm.declare(log, rollback(1))
    assert (where(gm, "hana"), where(gm, "goro")) == (log, None)

    other = gm.open(battle_of("goro"))
    refusal = gm.attempt(log, revival)
    assert (refusal.status_code, refusal.json()["code"]) == (409, "in-an-encounter")
    assert "goro" not in gm.state(log)["units"]

    gm.declare(other, *SEAL)
    gm.declare(log, revival)
    assert where(gm, "goro") == log


def test_a_battles_own_purse_is_not_the_treasury(gm):
    log = gm.open(battle_of("hana", gold={"ally": 100}))
    rule(gm, log, spend(60))
    gm.declare(log, *SEAL)
    assert roster(gm)["gold"] == 10


@pytest.mark.both_stores
def test_two_battles_do_not_get_the_same_gold(gm):
    first, second = gm.open(battle_of("hana")), gm.open(battle_of("goro"))
    assert [gm.state(log)["gold"]["ally"] for log in (first, second)] == [10, 0]
    rule(gm, first, spend(4))
    gm.declare(first, *SEAL)
    assert gm.state(gm.open(battle_of("hana")))["gold"]["ally"] == roster(gm)["gold"] == 6


def test_the_treasury_pays_no_more_than_it_has(gm, monkeypatch):
    log = gm.open(battle_of("hana"))
    with monkeypatch.context() as as_in_edition_2:
        as_in_edition_2.setattr(Campaign, "gold_at_home", 10)
        gm.change_roster({"type": "gold", "by": -7, "reason": "A bribe"})
    rule(gm, log, spend(10))
    gm.declare(log, *SEAL)
    assert roster(gm)["gold"] == 0


def test_the_players_do_not_pay_for_an_enemy_squad(gm):
    foes = {"id": "foes", "side": "enemy", "type": "militia"}
    assert gm.change_roster({"type": "hire", "squad": foes, "price": 50})["gold"] == 10


def test_a_setup_is_warned_of_what_it_does_not_show(server, gm):
    def warnings(*ids):
        setup = read(battle_of(*ids, squads=[placed("unit-1")]), Setup)
        return warnings_of(server.core.store, gm.campaign, setup)

    player = gm.seat("Aiko")
    gm.change_roster({"type": "edit", "id": "hana", "reason": "Hers", "unit": {"seat": player.id}})
    assert warnings("hana") == []
    assert warnings() == ["赤備え marches without a commander: Hana is left at home."]
    assert gm.send("DELETE", f"/campaigns/{gm.campaign}/seats/{player.id}").is_success
    assert warnings("hana")[0].startswith("The seat of Hana is revoked.")
    gm.change_roster({"type": "edit", "id": "hana", "reason": "Fever", "status": "dead"})
    gm.open(battle_of("goro"))
    assert warnings() == [
        "赤備え marches without a commander: Hana is dead.",
        "This battle has 0 of the treasury's 10 gold. The rest is with another battle, until that is sealed.",
    ]


def test_an_edit_clears_a_field(gm):
    edit = {"type": "edit", "id": "unit-1", "reason": "Relieved"}
    assert "commander" not in gm.change_roster({**edit, "clear": ["commander"]})["squads"]["unit-1"]["sheet"]
    refusal = gm.send(
        "POST", f"/campaigns/{gm.campaign}/entries", {"actions": [{**edit, "clear": ["comander"]}]}
    )
    assert (refusal.status_code, "Did you mean 'commander'?" in refusal.json()["detail"]) == (422, True)


def test_the_rosters_history_goes_by_names(gm):
    gm.declare(gm.open({"units": [lord("ren"), elite("oni")], "squads": [placed("unit-1")]}), *SEAL)
    record = gm.get(f"/campaigns/{gm.campaign}/squads/unit-1")
    assert record["milestones"][-1]["text"].startswith("赤備え fought in")
    gm.change_roster({"type": "dismiss", "id": "unit-1", "reason": "Peace"})
    lines = [
        line for entry in gm.get(f"/campaigns/{gm.campaign}/history")["entries"] for line in entry["lines"]
    ]
    assert "赤備え is dismissed." in lines
    assert not [line for line in lines if "unit-1" in line]


def test_a_roster_entry_that_is_copied_stays_at_home(gm):
    gm.change_roster({"type": "enrol", "unit": {"id": "gaki", "side": "enemy", "grade": "elite"}})
    wave = {"roster": "gaki", "count": 2, "zone": "flank"}
    log, other = (gm.open({"units": [placed(id), wave]}) for id in ("hana", "goro"))
    rule(
        gm, log, {"type": "deploy", "units": [wave]}, {"type": "status", "target": "gaki-4", "status": "dead"}
    )
    gm.declare(log, rollback(1))
    gm.declare(log, rollback(2))
    assert list(gm.state(other)["units"]) == ["goro", "gaki-1", "gaki-2"]
    assert where(gm, "gaki") is None
    gm.declare(log, *SEAL)
    assert roster(gm)["characters"]["gaki"]["status"] == "alive"
    assert Auditor().audit([gm.export(log)]).verdict == "sound"


def test_enrolling_with_a_count_makes_so_many_entries(gm):
    hired = gm.change_roster({"type": "hire", "squad": {"type": "militia", "count": 2}, "price": 3})
    assert (hired["gold"], hired["squads"]["militia-2"]["name"]) == (4, "Militia 2")


@pytest.mark.parametrize(
    "spending",
    [
        {"type": "gold", "by": -3, "reason": "A bribe"},
        {"type": "hire", "squad": {"id": "more", "type": "militia"}, "price": 3},
        {"type": "reform", "squad": "lost"},
    ],
    ids=lambda action: action["type"],
)
def test_gold_that_an_open_battle_has_cannot_be_spent_at_home(gm, spending):
    gm.change_roster(
        {"type": "gold", "by": 3, "reason": "Tax"},
        {"type": "hire", "squad": {"id": "lost", "type": "militia"}, "price": 3},
        {"type": "edit", "id": "lost", "status": "destroyed", "reason": "Long ago"},
    )
    log = gm.open(battle_of("hana"))
    assert gm.change_roster({"type": "gold", "by": 2, "reason": "Rent"})["gold_at_home"] == 2

    refusal = gm.send("POST", f"/campaigns/{gm.campaign}/entries", {"actions": [spending]}).json()
    assert "gold, and 2 is at home. The other 10 is with an open battle" in refusal["detail"]

    rule(gm, log, spend(9))
    gm.declare(log, *SEAL)
    assert gm.change_roster(spending)["gold"] == 0


def test_nor_can_that_of_a_battle_from_before_purses_were_noted(gm, monkeypatch):
    with monkeypatch.context() as as_in_edition_1:
        as_in_edition_1.setattr(marching, "take_purse", lambda *arguments: None)
        gm.open(battle_of("hana"))
    bribe = {"type": "gold", "by": -1, "reason": "A bribe"}
    assert gm.send("POST", f"/campaigns/{gm.campaign}/entries", {"actions": [bribe]}).status_code == 409


def test_a_battle_of_copies_pays_for_what_it_has_spent(gm):
    log = gm.open({"units": [placed("hana") | {"count": 2}, elite("oni")]})
    rule(gm, log, spend(4))
    gm.declare(log, *SEAL)
    assert roster(gm)["gold"] == 6


def test_an_imported_battle_spends_nothing_of_the_treasury(server, gm, own_server):
    log = gm.open(battle_of("hana"))
    other = new_campaign(own_server)
    other.change_roster(
        {"type": "gold", "by": 5, "reason": "Tax"}, {"type": "enrol", "unit": {"id": "kai", "grade": "lord"}}
    )
    other.post(f"/campaigns/{other.campaign}/imports", content=gm.export(log))
    rule(other, log, {"type": "deploy", "units": [placed("kai")]}, spend(4))
    other.change_roster({"type": "gold", "by": -2, "reason": "A bribe"})
    other.declare(log, *SEAL)
    assert roster(other)["gold"] == 3


def test_namesakes_are_told_apart_in_the_waits_and_in_a_replay(gm, tmp_path):
    first, second = gm.seat("Ren"), gm.seat("Ren")
    log = gm.open(
        {
            "units": [
                lord("a", name="Twin", seat=first.id),
                lord("b", name="Twin", seat=second.id),
                elite("oni"),
            ]
        }
    )
    check = {"type": "check", "attribute": "wisdom", "target_number": 11}
    for seat, unit in ((first, "a"), (second, "b")):
        roll = seat.declare(log, {**check, "unit": unit})["entry"]["rolls"][0]["id"]
        told = seat.declare(log, {"type": "dispute", "roll": roll, "reason": "No"})["entry"]["lines"][0]
        assert told.partition(":")[0] + "." in [wait["text"] for wait in gm.get("/waiting")["items"]]
    (export := tmp_path / "log.jsonl").write_bytes(gm.export(log))
    story = CliRunner().invoke(app, ["replay", str(export)]).output
    assert "Twin (2) is played by Ren (2)." in story and "Ren (2) disputes" in story


def test_a_roster_ally_keeps_her_side_as_the_second_duelist(gm):
    units = gm.state(gm.open({"kind": "duel", "units": [{"id": "jubei"}, {"roster": "hana"}]}))["units"]
    assert (units["jubei"]["side"], units["hana"]["side"]) == ("enemy", "ally")
