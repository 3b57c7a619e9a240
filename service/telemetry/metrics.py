"""What /metrics tells. With several workers, whichever is asked answers for all."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, multiprocess
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from service.errors import StoreAway

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
OWN = CollectorRegistry()
REQUESTS = Counter("battlelog_requests", "Requests answered.", ("method", "route", "status"), registry=OWN)
LATENCY = Histogram(
    "battlelog_request_seconds",
    "Time until the answer began.",
    ("method", "route"),
    registry=OWN,
    buckets=BUCKETS,
)
OPEN_STREAMS = Gauge(
    "battlelog_open_streams", "Open event streams.", registry=OWN, multiprocess_mode="livesum"
)


class Exposition:
    """Entries are counted in the store, so those of other machines and of commands count too."""

    def __init__(self, count_entries: Callable[[int], tuple[int, int]]) -> None:
        self._count_entries = count_entries
        self._counted = (0, 0)  # so many, up to that position

    def collect(self) -> Iterator[Metric]:
        yield from _of_the_workers()
        count, position = self._counted
        try:
            found = [self._count_entries(position)]
        except StoreAway:
            found = []
        yield GaugeMetricFamily("battlelog_store_up", "Whether the store answers.", len(found))
        for more, last in found:
            self._counted = (count + more, last)
            yield CounterMetricFamily("battlelog_entries", "Entries in the store.", count + more)


def _of_the_workers() -> Iterator[Metric]:
    if not (folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR")):
        yield from OWN.collect()
        return
    for file in Path(folder).glob("gauge_livesum_*.db"):
        if not _is_alive(int(file.stem.rpartition("_")[2])):  # its streams died with it
            file.unlink(missing_ok=True)
    yield from multiprocess.MultiProcessCollector(None, folder).collect()  # type: ignore[no-untyped-call]


def _is_alive(pid: int) -> bool:
    try:
        if os.name == "posix":  # elsewhere this would end it
            os.kill(pid, 0)
    except OSError:
        return False
    return True
