from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from service.errors import Conflict
from service.store.database.recorders import IN_COMMIT_ORDER
from service.store.logs.mapper import Event
from service.store.store import Store
from tests.support.serving import until


def test_postgresql_tells_a_taken_key_as_a_conflict_whenever_its_answer_arrives(cluster):
    """Statements are pipelined, so which of them raises the error is a race."""
    with closing(Store(cluster.new_database())) as store:
        for n in range(100):
            names = ["free", "schema", "later"][: 2 + n % 2]
            rows = [("INSERT INTO meta VALUES (?, 'x')", [name]) for name in names]
            with pytest.raises(Conflict), store.db.translating():
                store.logs.events.put([Event("log", 1, "topic", None, b"line")], rows=rows)
            with pytest.raises(Conflict):
                store.db.write(rows)
            with pytest.raises(Conflict):
                store.db.follow("reader", 1, rows)


@pytest.mark.parametrize("entries", [1, 2])
def test_an_entry_takes_its_position_only_when_the_writer_before_it_has_committed(cluster, entries):
    """Or a follower could pass over the other writer's."""
    address = cluster.new_database()
    events = [Event("log", seq + 1, "topic", None, b"line") for seq in range(entries)]
    with closing(Store(address)) as store, ThreadPoolExecutor() as threads, psycopg.connect(address) as other:
        other.execute(IN_COMMIT_ORDER)
        saving = threads.submit(
            store.logs.events.put, events, rows=[("INSERT INTO meta VALUES ('row', 'x')", ())]
        )
        until(lambda: store.db.query("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"))
        other.execute("INSERT INTO entries VALUES ('other', 1, 'topic', 'line')")
        other.execute("INSERT INTO meta VALUES ('row', 'x')")  # would wait, had the other writer got that far
        other.execute("DELETE FROM meta WHERE name = 'row'")
        other.commit()
        saving.result()

        assert [log for _, log, _ in store.db.changes(0)] == ["other", *["log"] * entries]
