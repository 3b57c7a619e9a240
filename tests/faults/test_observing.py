"""Logs, metrics, and the stop of a server."""

import json
import logging
import os
import signal
from contextlib import ExitStack

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from service.telemetry.json_logs import Formatter
from tests.faults.aftermath import assert_sound
from tests.faults.load import CHECK, Load, skirmish
from tests.support.serving import ADMIN, new_campaign, until

ENTRIES = "/api/v1/encounters/{id}/entries"


def measured(server, name, **labels):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())


def logged(server):
    return [json.loads(line) for line in server.log.read_text().splitlines()]


def open_streams(stack, gm, log, count):
    url, headers = f"/api/v1/encounters/{log}/stream", {"Authorization": f"Bearer {gm.token}"}
    return [stack.enter_context(gm.server.http.stream("GET", url, headers=headers)) for _ in range(count)]


def test_logs_are_json_and_hold_templates_but_no_secret(cluster, serve):
    server = serve(cluster.new_database().replace("battlelog@", "battlelog:hunter2@"))
    gm = new_campaign(server)
    log = skirmish(gm)
    gm.declare(log, say="A marker in a post")
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    server.http.get(f"/join/{gm.token}", headers=upgrade | {"Sec-WebSocket-Key": "a" * 22 + "=="})
    for path in (f"/join/{gm.token}", f"/{gm.token}/marker", "/api/v1/keys?marker=1"):
        server.http.get(path)
    server.stop()

    requests = [(line["method"], line["route"], line["status"]) for line in logged(server) if "route" in line]
    assert {("POST", ENTRIES, 201), ("GET", "other", 404), ("GET", "/api/v1/keys", 200)} <= set(requests)
    assert "/join/{token}" in {route for _, route, _ in requests}
    assert ("GET", "/healthz", 200) not in requests
    assert any(line["logger"].startswith("uvicorn") for line in logged(server))
    assert [
        secret
        for secret in (gm.token, ADMIN, "hunter2", "marker", "[hidden]")
        if secret in server.log.read_text()
    ] == []


def test_what_a_library_logs_is_stripped_of_secrets():
    secrets = (
        "postgresql://me:hunter2@db/x",
        "https://hooks.example/api/hunter2",
        "hunter2@example.org",
        "0f" * 24,
    )
    error = ValueError("hunter2")
    record = logging.LogRecord(
        "library", logging.ERROR, "", 0, "Of %s %s %s %s", secrets, (ValueError, error, None)
    )
    line = Formatter().format(record)
    assert "hunter2" not in line
    assert "0f0f" not in line
    assert json.loads(line)["errors"][0]["type"] == "ValueError"


def test_an_unexpected_exception_is_a_problem_document(own_server, monkeypatch, caplog):
    gm = new_campaign(own_server)
    log = skirmish(gm)
    before = measured(own_server, "battlelog_requests_total", route=ENTRIES, status="500")
    with monkeypatch.context() as patch:
        patch.setattr(own_server.core.store.logs, "append", lambda commit: {}["a marker"])
        response = gm.attempt(log, CHECK)

    assert (response.status_code, response.headers["content-type"]) == (500, "application/problem+json")
    assert response.json()["code"] == "internal-error"
    assert "marker" not in response.text
    assert f"A request to {ENTRIES} failed" in caplog.text
    assert measured(own_server, "battlelog_requests_total", route=ENTRIES, status="500") == before + 1
    assert gm.declare(log, CHECK)["entry"]["seq"] == 2


def test_metrics_are_of_all_workers_and_outlive_one(cluster, serve):
    server = serve(cluster.new_database(), "--workers", "2")
    server.http.headers["Connection"] = "close"  # so that requests are spread over the workers
    gm = new_campaign(server)
    log = skirmish(gm)

    def busy():
        return [line["pid"] for line in logged(server) if line.get("route") == ENTRIES]

    with Load([(gm, log)] * 4) as load:
        until(lambda: len(set(busy())) == 2, 60)
    sent = len(load.acknowledged)
    until(lambda: len(busy()) >= sent)
    with ExitStack() as stack:
        open_streams(stack, gm, log, 6)
        until(lambda: measured(server, "battlelog_open_streams") == 6)
        for pid in set(busy()):
            os.kill(pid, signal.SIGKILL)
        server.http.timeout = 60  # the parent holds the socket, and starts new workers
        until(lambda: _answers(server) and measured(server, "battlelog_open_streams") == 0, 60)

    assert measured(server, "battlelog_requests_total", route=ENTRIES, status="201") == sent
    assert measured(server, "battlelog_request_seconds_count", route=ENTRIES) == len(busy())
    assert measured(server, "battlelog_entries_total") == sent + 2
    assert_sound(gm, load.acknowledged)
    server.stop()
    assert server.process.returncode == 0


def _answers(server):
    try:
        return server.http.get("/healthz").is_success
    except httpx.TransportError:
        return False


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_stop_ends_open_streams_properly_and_loses_nothing(serve, tmp_path, workers):
    server = serve(str(tmp_path / "battlelog.db"), "--workers", workers)
    gm = new_campaign(server)
    quiet, busy = skirmish(gm), skirmish(gm)
    with ExitStack() as stack, Load([(gm, busy)] * 3) as load:
        streams = open_streams(stack, gm, quiet, 10)
        load.goes_on()
        server.stop()
        said = logged(server)
        server.start()
        for stream in streams:
            assert b"data:" not in stream.read()  # and it raises if the stream was merely cut
        load.goes_on()

    # Had uvicorn run out of patience and cancelled them, it would have logged an error.
    assert [line for line in said if line["level"] == "error"] == []
    assert "Application shutdown complete." in [line.get("message") for line in said]
    assert_sound(gm, load.acknowledged)
