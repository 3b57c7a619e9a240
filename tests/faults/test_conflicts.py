from contextlib import closing

import pytest

from service.errors import Conflict
from service.store.logs.mapper import Event
from service.store.store import Store


def test_postgresql_tells_a_taken_key_as_a_conflict_whenever_its_answer_arrives(cluster):
    """Statements are pipelined, so which of them raises the error is a race."""
    with closing(Store(cluster.new_database())) as store:
        for n in range(100):
            names = ["free", "schema", "later"][: 2 + n % 2]
            rows = [("INSERT INTO meta VALUES (?, 'x')", [name]) for name in names]
            with pytest.raises(Conflict), store.db.translating():
                store.logs.save(Event("log", 1, "topic", None, b"line"), rows=rows)
            with pytest.raises(Conflict):
                store.db.write(rows)
            with pytest.raises(Conflict):
                store.db.follow("reader", 1, rows)
