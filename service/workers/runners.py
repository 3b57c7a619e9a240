"""A forecast's runs, shared out among processes that give way to the server."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress

from msgspec import json

from domain.forecast.forecast import Breaths, Outcome, Scenario
from service.workers import runner
from service.workers.runner import Order

RUNS_EACH = 20  # fewer are not worth starting a process for
NICENESS = 4  # on a busy core it still gets two fifths of what another process does
_decode = json.Decoder(Outcome).decode


class RunnerLost(Exception):
    """A process was killed, or failed and has said why on standard error."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runners:
    """Another thread may `kill` them at any time.

    `ProcessPoolExecutor` cannot be ended in the middle of a run, and `multiprocessing.Pool` hangs when it loses a
    process. Neither's processes give way while they import.
    """

    def __init__(self, scenario: Scenario, runs: int, most: int = 0) -> None:
        self._scenario, self._runs = scenario, runs
        self._processes = [_started() for _ in range(max(1, min(most or cores(), runs // RUNS_EACH)))]

    def outcomes(self) -> Iterator[Outcome]:
        """In the order of their numbers."""
        processes, scenario = self._processes, json.encode(self._scenario)
        for n, process in enumerate(processes):
            _tell(process, scenario, json.encode(Order(n, self._runs, len(processes))))
        for number in range(self._runs):
            yield _decode(_answer(processes[number % len(processes)]))

    def replay(self, number: int) -> Breaths:
        """Once all outcomes are in."""
        _tell(self._processes[0], json.encode(Order(number, number + 1, replay=True)))
        return json.decode(_answer(self._processes[0]), type=Breaths)

    def kill(self) -> None:
        for process in self._processes:
            process.kill()

    def close(self) -> None:
        self.kill()
        for process in self._processes:
            with suppress(OSError), process:
                pass  # leaving it closes its pipes and waits for it


def _started() -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", runner.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )
    with suppress(AttributeError, OSError):  # not every system has this, or allows it
        os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
    return process


def _tell(process: "subprocess.Popen[bytes]", *lines: bytes) -> None:
    assert process.stdin
    try:
        process.stdin.write(b"\n".join((*lines, b"")))
        process.stdin.flush()
    except OSError as error:
        raise RunnerLost from error


def _answer(process: "subprocess.Popen[bytes]") -> bytes:
    assert process.stdout
    if not (line := process.stdout.readline()).endswith(b"\n"):
        raise RunnerLost
    return line
