"""The CPU time of each request to a table with heavy content. The server is in this process, with no background."""

import time

from service.web.visit import SEAT
from tests.support import heavy
from tests.support.serving import Server, new_campaign
from tests.support.table import act, attack

HAND_OVER = act("conduct", "hero", conduct="fierce")


def costs_of(server, make):
    """Seconds, by the request and its status."""
    gm, costs = new_campaign(server), {}
    headers = {"Authorization": f"Bearer {gm.token}", "Cookie": f"{SEAT}{gm.campaign}={gm.token}"}

    def timed(name, path, body=None):
        before = time.process_time()
        answer = server.http.request(
            "POST" if body else "GET", path, json=body, headers=headers | {"Idempotency-Key": name}
        )
        assert answer.status_code < 500, answer.text
        costs[f"{name} ({answer.status_code}, {len(answer.content) / 1e6:.1f} MB)"] = (
            time.process_time() - before
        )
        return answer

    setup = make(conduct="fierce", seat=gm.seat("Player").id)
    if log := timed("opening", f"/api/v1/campaigns/{gm.campaign}/encounters", setup).json().get("id"):
        page, api = f"/encounters/{log}", f"/api/v1/encounters/{log}"
        spell = act("use", "hero", maneuver="spell-0", target="foe-0")
        timed("state", f"{api}/state")
        timed("page", page)
        deed = spell if "maneuvers" in setup["house_rules"] else attack("hero", "foe-0")
        timed("preview", f"{api}/preview", {"actions": [deed]})
        timed("hand-over", f"{api}/entries", {"actions": [HAND_OVER]})
        timed("post", f"{api}/entries", {"say": "hi"})
        timed("later page", page)
        timed("replay", f"{api}/replay?limit=500")
    return costs


def main(folder):
    server = Server(str(folder / "heavy.db"))
    try:
        print("Heavy content: the CPU time of the costliest request (target 2 s)")
        for make in heavy.HEAVY:
            worst, seconds = max(costs_of(server, make).items(), key=lambda each: each[1])
            print(f"  {make.__name__:20} {seconds:5.2f} s  {worst}")
    finally:
        server.stop()
