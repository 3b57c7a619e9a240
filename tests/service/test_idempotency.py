"""A request that is sent twice acts once, whichever worker gets it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.serving import ADMIN, Client, Server, new_campaign
from tests.support.table import elite, lord

pytestmark = pytest.mark.both_stores

KEY = {"Idempotency-Key": "once"}


@pytest.fixture(scope="module")
def workers(new_db):
    db = new_db()
    both = [Server(db, webhook_hosts="hooks.example"), Server(db, webhook_hosts="hooks.example")]
    yield both
    for each in both:
        each.stop()


def sent_to_both(workers, token, method, path, json=None):
    def send(server):
        answer = Client(server, token).send(method, path, json, KEY)
        return answer.status_code, answer.text

    with ThreadPoolExecutor(4) as pool:
        (answer,) = set(pool.map(send, workers * 2))
    assert answer[0] < 300, answer
    return Client(workers[0], token).send(method, path, json, KEY).json()


def test_a_secret_is_made_once_and_is_not_stored_in_clear(workers):
    founded = sent_to_both(workers, ADMIN, "POST", "/campaigns", {"name": "The river war"})
    gm, here = Client(workers[0], founded["token"]), f"/campaigns/{founded['id']}"
    seat = sent_to_both(workers, gm.token, "POST", f"{here}/seats", {"name": "Hana"})
    assert [each["name"] for each in gm.get(f"{here}/seats")["seats"]] == ["GM", "Hana"]
    reissued = sent_to_both(workers, gm.token, "POST", f"{here}/seats/{seat['id']}/token")
    assert Client(workers[1], reissued["token"]).get("/me")["seat"]["id"] == seat["id"]
    hook = sent_to_both(
        workers, gm.token, "PUT", f"{here}/notices", {"signed_webhook": "https://hooks.example/a"}
    )

    stored = str(workers[0].core.store.db.query("SELECT * FROM idempotency"))
    assert not any(
        each in stored for each in (founded["token"], seat["token"], reissued["token"], hook["secret"])
    )


def test_a_key_with_another_request_is_refused(workers):
    gm = new_campaign(workers[0])
    seats = f"/campaigns/{gm.campaign}/seats"
    gm.post(seats, {"name": "Hana"}, headers=KEY)
    assert gm.send("POST", seats, {"name": "Goro"}, KEY).json()["code"] == "key-reused"
    assert len(gm.get(seats)["seats"]) == 2


def test_a_repeat_may_ask_for_the_entry_alone_or_for_the_state_too(gm):
    path = f"/encounters/{gm.battle(lord('hana'), elite('oni'))}/entries"
    key = {"Idempotency-Key": "one"}

    first, again, whole = (
        gm.send("POST", path, {"say": "Hello"}, key | prefer)
        for prefer in ({"Prefer": "return=minimal"}, {"Prefer": "return=minimal"}, {})
    )

    assert first.json() == again.json() == {"entry": whole.json()["entry"]}
    assert whole.json()["state"]["seq"] == 2
    applied = [each.headers.get("Preference-Applied") for each in (first, again, whole)]
    assert applied == ["return=minimal", "return=minimal", None]


def test_a_preference_is_read_among_others(gm, server):
    path = f"/api/v1/encounters/{gm.battle(lord('hana'), elite('oni'))}/entries"
    for preferences, is_minimal in (
        (["respond-async, wait=10, return=minimal"], True),
        (["wait=10", 'RETURN = "minimal"; why="a, b"'], True),
        (["return=minimal, return=representation"], True),
        (["return=representation", "return=minimal"], False),
        (['note="a, return=minimal"'], False),
        (["wait=10; return=minimal"], False),
        (["return=MINIMAL"], False),
        (['return, ,"'], False),
    ):
        headers = [("Authorization", f"Bearer {gm.token}"), *(("Prefer", each) for each in preferences)]
        response = server.http.post(path, json={"say": "Hello"}, headers=headers)
        assert list(response.json()) == (["entry"] if is_minimal else ["entry", "state"]), preferences
        assert ("Preference-Applied" in response.headers) == is_minimal

    schema = server.http.get("/openapi.json").json()
    route = schema["paths"]["/api/v1/encounters/{id}/entries"]["post"]
    assert "Prefer" in [each["name"] for each in route["parameters"]]
