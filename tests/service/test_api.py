import pytest

from tests.support.table import attack, elite, end_breath, lord, move, rollback


@pytest.mark.both_stores
def test_a_battle_from_setup_to_rollback(gm):
    player = gm.seat("Player")
    log = gm.battle(lord("hana", courage=2, finesse=1, seat=player.id), elite("oni", wounds=4, defense=14))
    assert [item["unit"] for item in player.get("/waiting")["items"]] == ["hana"]

    breath = (move("hana", "enemy-front"), attack("hana", "oni"), end_breath("hana"))
    answer = player.declare(log, *breath, say="Hana wades in.", dice=[6, 5, 9, 4])

    assert [(roll["id"], roll["total"], roll["target"]) for roll in answer["entry"]["rolls"]] == [
        ("2.1", 13, 11),
        ("2.2", 15, 14),
    ]
    assert answer["entry"]["receipt"] == f"2:{answer['entry']['hash'][:24]}"
    assert (answer["state"]["turn"], answer["state"]["units"]["oni"]["wounds"]) == ("oni", 3)
    front = player.get(f"/encounters/{log}/zones")["zones"]["enemy-front"]
    assert (front["domination"], front["occupants"]) == ({"ally": 2, "enemy": 4}, ["hana", "oni"])

    gm.declare(log, rollback(1))

    assert player.state(log)["units"] == player.state(log, at=1)["units"]
    assert player.state(log, at=2)["units"]["oni"]["wounds"] == 3
    assert [entry["voided_by"] for entry in player.history(log)] == [None, 3, None]
    assert [frame["seq"] for frame in player.get(f"/encounters/{log}/replay")["frames"]] == [1, 3]
    assert len(player.get(f"/encounters/{log}/replay", voided=True)["frames"]) == 3


def test_the_schema_lists_the_routes(server):
    schema = server.http.get("/openapi.json").json()
    body = schema["paths"]["/api/v1/encounters/{id}/entries"]["post"]["requestBody"]
    assert body["content"]["application/json"]["schema"] == {"$ref": "#/components/schemas/Declaration"}
    assert "ForcedCharge" in str(schema["components"]["schemas"].keys())
