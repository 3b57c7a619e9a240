"""The connection to the store breaks around a commit."""

import select
import socket
import socketserver
import threading

import pytest

from service.errors import StoreAway
from tests.faults.aftermath import assert_sound
from tests.faults.load import CHECK, skirmish
from tests.support.serving import Server, new_campaign

pytestmark = pytest.mark.both_stores

KEY = "the-unlucky-key"


class Relay(socketserver.BaseRequestHandler):
    """Between us and PostgreSQL. Once, it hangs up at the statement that commits an entry with KEY."""

    def handle(self):
        proxy, ours = self.server, self.request
        with socket.create_connection(("127.0.0.1", proxy.target)) as theirs:
            for each in (ours, theirs):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                for source in select.select([ours, theirs], [], [])[0]:
                    if not (data := source.recv(1 << 20)):
                        return
                    if source is ours and KEY.encode() in data and not proxy.has_cut:
                        proxy.has_cut = True
                        if proxy.loses == "reply":
                            theirs.sendall(data)
                            theirs.recv(1 << 20)
                        return
                    (theirs if source is ours else ours).sendall(data)


@pytest.mark.parametrize(("loses", "first_answer"), [("reply", 201), ("commit", 503)])
def test_the_wire_to_postgresql_is_cut_at_a_commit(cluster, serve, loses, first_answer):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads, proxy.target, proxy.loses, proxy.has_cut = True, cluster.port, loses, False
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        db = cluster.new_database()
        server = serve(db.replace(f":{cluster.port}/", f":{proxy.server_address[1]}/"))
        gm = new_campaign(server)
        log = skirmish(gm)

        first = gm.attempt(log, CHECK, key=KEY)
        entry = gm.declare(log, CHECK, key=KEY)["entry"]

        assert (proxy.has_cut, first.status_code, entry["seq"]) == (True, first_answer, 2)
        assert ("rolls" in first.text) == (first_answer == 201)  # no look at dice that were not stored
        assert_sound(gm, {KEY: (log, 2, entry["hash"])})
        server.stop()
        proxy.shutdown()


def test_the_store_goes_away_between_a_commit_and_its_reply(new_db, monkeypatch):
    server = Server(new_db())
    gm, db = new_campaign(server), server.core.store.db
    log, write = skirmish(gm), server.core.store.logs.events.put

    def away(*_):
        raise StoreAway

    def commit_and_go(*arguments, **more):
        write(*arguments, **more)
        patch.setattr(db, "query", away)
        away()

    with monkeypatch.context() as patch:
        patch.setattr(server.core.store.logs.events, "put", commit_and_go)
        assert gm.attempt(log, CHECK, key=KEY).status_code == 503
    assert gm.state(log)["seq"] == 2
    entry = gm.declare(log, CHECK, key=KEY)["entry"]

    assert_sound(gm, {KEY: (log, 2, entry["hash"])})
    server.stop()
