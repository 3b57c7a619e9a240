"""A process that plays runs of a forecast: `python -m service.workers.runner`.

It reads a scenario and then orders, a line of JSON each, and writes a line for each run. It ends with its input,
even in the middle of a run, so it does not outlive whoever started it.
"""

import gc
import os
import signal
import sys
from queue import SimpleQueue
from threading import Thread

from msgspec import json

from domain.forecast.forecast import Scenario, outcome_of, replay_of
from domain.words import Value


class Order(Value):
    first: int
    stop: int
    step: int = 1
    replay: bool = False


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for its parent
    lines, out = SimpleQueue[bytes](), sys.stdout.buffer
    Thread(target=_listen, args=(lines,), daemon=True).start()
    scenario = json.decode(lines.get(), type=Scenario)
    gc.freeze()
    gc.set_threshold(20_000)  # a run makes many objects, and hardly any in a cycle
    while True:
        order = json.decode(lines.get(), type=Order)
        for number in range(order.first, order.stop, order.step):
            out.write(json.encode((replay_of if order.replay else outcome_of)(scenario, number)) + b"\n")
            out.flush()


def _listen(lines: SimpleQueue[bytes]) -> None:
    # Not sys.stdin itself, whose lock the interpreter needs in order to exit.
    with os.fdopen(sys.stdin.fileno(), "rb") as source:
        for line in source:
            lines.put(line)
    os._exit(0)


if __name__ == "__main__":
    main()
