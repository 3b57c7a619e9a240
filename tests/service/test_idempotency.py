"""A request that is sent twice acts once, whichever worker gets it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.serving import ADMIN, Client, Server, new_campaign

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
