"""`battlelog verify` shares a long export between two processes, and says what one would."""

import json
import multiprocessing
import subprocess
import sys

import msgspec
import pytest

from service.cli import export_file
from tests.bench.long_log import export_of_length
from tests.support.exports import as_bytes, audit, resigned
from tests.support.serving import BATTLELOG

ENTRIES = 160  # with two rollbacks


@pytest.fixture(scope="module")
def export():
    return export_of_length(ENTRIES, "log")


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(export_file, "LONG", 0)
    return tmp_path / "log.jsonl"


def with_forged_entries(export, seqs):
    rows = [json.loads(line) for line in export.splitlines()]
    for seq in seqs:
        rows[seq - 1]["body"]["facts"].pop()
    return as_bytes(resigned(rows))


@pytest.mark.parametrize("forged", [[], [5], [155], [5, 155]], ids=str)
def test_the_report_is_that_of_one_process_and_none_is_left_behind(export, path, forged):
    path.write_bytes(data := with_forged_entries(export, forged))

    report = export_file.audit_file(path, None, [])

    assert report == audit(data, keys=[])
    assert report.entry == min(forged, default=None)
    assert not multiprocessing.active_children()


def test_a_second_process_that_ends_without_an_answer_is_not_waited_for(export, path, monkeypatch):
    monkeypatch.setattr(export_file, "_send_rest", print)
    path.write_bytes(export)
    assert export_file.audit_file(path, None, []) == audit(export, keys=[])


def test_the_command_says_the_same_of_a_file_and_of_standard_input(export, tmp_path):
    (path := tmp_path / "log.jsonl").write_bytes(export + b" " * export_file.LONG)

    def said(name):
        command = [BATTLELOG, "verify", name, "--json"]
        return subprocess.run(command, input=path.read_bytes(), capture_output=True).stdout.strip()

    assert said(path) == said("-") == msgspec.json.encode(audit(export, keys=[]))


def test_the_help_imports_no_rule():
    code = "import sys, service.cli; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not [name for name in imported if name.startswith(("domain", "projections"))]
