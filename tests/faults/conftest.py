import os
import signal
from contextlib import suppress

import pytest

from tests.support.serving import Process


@pytest.fixture
def serve(tmp_path):
    """Starts `battlelog serve`. Whatever is left of it afterwards is killed, with its workers."""
    started = []

    def start(db, *flags, **settings):
        started.append(process := Process(db, tmp_path / f"server-{len(started)}.log", *flags, **settings))
        return process

    yield start
    for each in started:
        each.http.close()
        if each.process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(each.process.pid, signal.SIGKILL)
            each.process.wait()
