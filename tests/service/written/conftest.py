import pytest

from tests.support.serving import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Reading does not depend on the store, so one kind will do."""
    server = Server(str(tmp_path_factory.mktemp("store") / "battlelog.db"))
    yield server
    server.stop()
