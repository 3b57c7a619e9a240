"""The costliest requests and content that are known, sent over loopback to a server of our own with 1 GB of memory.

Each is repeated for a few seconds while another table plays, whose times are set against its usual ones.
"""

import http.client
import json
import multiprocessing
import re
import resource
import socket
import statistics
import time
import uuid
from collections import Counter
from contextlib import ExitStack, suppress
from itertools import chain, cycle, islice
from pathlib import Path

from service.web.visit import SEAT
from tests.bench.long_log import export_of_length
from tests.bench.speed import Battle, Wire
from tests.support import heavy
from tests.support.serving import Process, new_campaign
from tests.support.table import act, elite, lord

SECONDS, CAP = 3, 2**30
MOST_ROUNDS = 200
KEY = "a-new-key"


def request(method, path, seat=None, body=b"", **headers):
    if seat:
        headers |= {"Authorization": f"Bearer {seat.token}", "Cookie": f"{SEAT}{seat.campaign}={seat.token}"}
    lines = (
        f"{name.replace('_', '-')}: {value}\r\n"
        for name, value in ({"Content_Length": len(body)} | headers).items()
    )
    return f"{method} {path} HTTP/1.1\r\nHost: bench\r\n{''.join(lines)}\r\n".encode() + body


def cases(gm):
    """By name: what is sent, on how many connections at once, and whether an answer is waited for."""
    player, watcher = gm.seat("Player"), gm.seat("Watcher", "spectator")
    log = gm.battle(lord("hana", seat=player.id), elite("oni"))
    gm.declare(log, *[act("check", "oni", attribute="fate", target_number=11)] * 50)
    for n in range(1, 51):
        player.declare(log, {"type": "dispute", "roll": f"2.{n}", "reason": "🎲" * 10_000})
    for n in range(500):
        player.declare(log, say=f"[a]: https://example.org/{n}{'x' * 5000}\n\n{'[a]' * 990}")
    crowd = gm.battle(*(lord(f"lord-{n}") for n in range(150)), *(elite(f"oni-{n}") for n in range(150)))
    for _ in range(200):
        gm.declare(crowd, say="On.")
    api, imports = f"/api/v1/encounters/{log}", f"/api/v1/campaigns/{gm.campaign}/imports"

    def preview(seat, format, body):
        return request("POST", f"{api}/preview", seat, body, Content_Type=f"application/{format}")

    spaces, values = b" " * 1_000_000 + b'say="x"', b"[" + b"a," * 500_000 + b"a]"
    yield "1 MB of spaces as TOML, by a spectator", preview(watcher, "toml", spaces), 1, True
    yield "The same by a player", preview(player, "toml", spaces), 1, True
    yield "500,000 values as YAML", preview(player, "yaml", values), 1, True
    yield "The same on 8 connections", preview(player, "yaml", values), 8, True
    yield "An import of one 60 MiB line", request("POST", imports, gm, b"[" + b"{}," * 20 * 2**20), 1, True
    yield "An import of one 15 MiB line", request("POST", imports, gm, b"[" + b"{}," * 5 * 2**20), 1, True
    yield "A header of 100 MiB", request("GET", "/healthz", X_Long="a" * 100 * 2**20), 1, True
    yield (
        "300 unfinished bodies, no token",
        request("POST", f"{api}/entries", Content_Length=10**6),
        300,
        True,
    )
    yield (
        "300 unfinished bodies, a player",
        request("POST", f"{api}/entries", player, Content_Length=10**6),
        300,
        False,
    )
    yield "2,000 streams of one seat", request("GET", f"{api}/stream", watcher), 2000, True
    yield (
        "Replay of 50 disputes and 500 posts",
        request("GET", f"{api}/replay?limit=500&after=52", watcher),
        1,
        True,
    )
    yield (
        "Replay of 300 units",
        request("GET", f"/api/v1/encounters/{crowd}/replay?limit=500", watcher),
        1,
        True,
    )
    yield "A page of posts with link references", request("GET", f"/encounters/{log}", watcher), 1, True


def heavy_cases(server):
    """A player posts and reads the table in turn. With the first post, conducts begin to play everybody."""
    for make in heavy.HEAVY:
        player = (gm := new_campaign(server)).seat("Player")
        opened = gm.send(
            "POST", f"/campaigns/{gm.campaign}/encounters", make(conduct="fierce", seat=player.id)
        )
        if log := opened.json().get("id"):
            policy = {"actions": [act("policy", "hero", policy={"conduct": "fierce"})], "say": "hi"}
            entries = f"/api/v1/encounters/{log}/entries"
            post = request("POST", entries, player, json.dumps(policy).encode(), Idempotency_Key=KEY)
            yield make.__name__, [post, request("GET", f"/encounters/{log}", player)], 1, True
            gm.attempt(log, {"type": "end"})


def send(port, requests, connections, is_answered, results):
    """Several requests are sent in turn."""
    statuses, slowest, largest, stop = Counter(), 0, 0, time.monotonic() + SECONDS
    for data in islice(cycle(requests if isinstance(requests, list) else [requests]), MOST_ROUNDS):
        data = data.replace(KEY.encode(), uuid.uuid4().hex.encode())
        with ExitStack() as wires:
            sent = []
            for _ in range(connections):
                sent.append(wires.enter_context(socket.create_connection(("127.0.0.1", port), 60)))
                began = time.monotonic()
                with suppress(ConnectionError):  # refused, and cut off
                    sent[-1].sendall(data)
            for wire in sent if is_answered else ():
                with http.client.HTTPResponse(wire) as response:
                    response.begin()
                    statuses[response.status] += 1
                    slowest, began = max(slowest, time.monotonic() - began), time.monotonic()
                    largest = max(largest, response.length or 0)
            time.sleep(max(0, stop - time.monotonic()) if connections > 100 else 0.01)
        if time.monotonic() > stop:
            break
    results.put((sorted(statuses), slowest, largest))


def paced(battle, wire):
    time.sleep(0.02)
    return battle.attack(wire)


def main(folder):
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))
    server = Process(str(folder / "hostile.db"), folder / "server.log")
    try:
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (CAP, CAP))
        other, processes = new_campaign(server), multiprocessing.get_context("fork")
        battle = Battle(other, export_of_length(100, "other"))
        print(
            "Hostile requests: the slowest answer (target for a refusal 1 s), and another table's attacks (target 3)"
        )
        for name, *case in chain(cases(new_campaign(server)), heavy_cases(server)):
            wire, during, results = Wire(server.port, other.token), [], processes.SimpleQueue()
            usual = statistics.median(paced(battle, wire) for _ in range(50))
            (sender := processes.Process(target=send, args=(server.port, *case, results))).start()
            while sender.is_alive():
                during.append(paced(battle, wire))
            assert sender.exitcode == 0
            statuses, slowest, largest = results.get()
            print(
                f"  {name:40} {'/'.join(map(str, statuses)):8} {slowest:5.2f} s {largest / 1e6:5.1f} MB"
                f" {statistics.median(during) / usual:5.1f} times, {max(during):.2f} s at worst"
            )
        peak = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])
        print(f"  The server's peak memory: {peak / 1000:.0f} MB")
    finally:
        server.stop()
