"""The commands that replace a lost or leaked secret."""

import pytest

from tests.faults.aftermath import assert_sound, verified
from tests.faults.load import CHECK, skirmish
from tests.support.serving import Client, Server, battlelog, new_campaign

pytestmark = pytest.mark.both_stores


def test_reanchor_gives_new_dice_beside_a_running_server(own_server):
    gm = new_campaign(own_server)
    running, ended, sealed = (skirmish(gm) for _ in range(3))
    gm.declare(running, CHECK)
    for log, action in ((ended, "end"), (sealed, "end"), (sealed, "seal")):
        gm.declare(log, {"type": action})
    before = gm.state(running)

    assert "2 logs" in battlelog("reanchor", "--db", own_server.db)

    assert [verified(gm, log)[-1]["body"]["kind"] for log in (running, ended, sealed)] == [
        "reanchor",
        "reanchor",
        "declare",
    ]
    assert gm.state(running)["units"] == before["units"]
    assert gm.declare(running, CHECK, after=2)["entry"]["seq"] == 4
    assert_sound(gm)


def test_a_lost_admin_token_is_replaced(new_db, monkeypatch):
    server = Server(new_db(), admin_token=None)
    tokens = [server.core.app.seats.first_admin_token(), battlelog("admin-token", "--db", server.db).strip()]
    answers = [Client(server, token).send("POST", "/campaigns", {"name": "A war"}) for token in tokens]
    server.stop()
    assert [each.status_code for each in answers] == [401, 201]

    monkeypatch.setenv("BATTLELOG_ADMIN_TOKEN", "from the environment")
    assert "Change it there" in battlelog("admin-token", "--db", server.db, exits=1)


def test_a_lost_gm_token_is_replaced(own_server):
    gm, db = new_campaign(own_server), own_server.db
    assert battlelog("gm-token", "--db", db) == f"{gm.campaign}  The river war\n"
    other = new_campaign(own_server, "The hill war")
    assert f"{other.campaign}  The hill war\n" in battlelog("gm-token", "--db", db)
    assert "no such campaign" in battlelog("gm-token", "nowhere", "--db", db, exits=1)

    again = Client(own_server, battlelog("gm-token", gm.campaign, "--db", db).strip(), gm.campaign)
    assert (gm.send("GET", "/me").status_code, again.get("/me")["seat"]["id"]) == (401, gm.id)

    second = again.seat("Second", "gm")
    assert f"{second.id}  Second" in battlelog("gm-token", gm.campaign, "--db", db, exits=1)
    token = battlelog("gm-token", gm.campaign, "--seat", second.id, "--db", db).strip()
    assert Client(own_server, token).get("/me")["seat"]["id"] == second.id


def test_after_a_rotation_the_new_key_signs_and_the_old_stays_listed(own_server):
    gm = new_campaign(own_server)
    log, [old] = skirmish(gm), gm.get("/keys")["keys"]
    new = battlelog("rotate-key", "--db", own_server.db).strip()
    assert gm.get("/keys")["keys"] == [new, old]
    assert new.encode() in gm.export(log)


def test_two_rotations_at_once_leave_a_key_that_signs(own_server, monkeypatch):
    vault = own_server.core.store.secrets
    seen_by_both = vault.public_keys()
    monkeypatch.setattr(vault, "public_keys", lambda: seen_by_both)
    vault.rotate_key()
    vault.rotate_key()
    assert vault.signing_key().public_key().public_bytes_raw().hex() not in seen_by_both


@pytest.mark.parametrize(
    "command", ["backup out", "rebuild", "reanchor", "admin-token", "gm-token", "rotate-key"]
)
def test_a_mistyped_path_makes_no_store(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "no battlelog store at typo.db" in battlelog(*command.split(), "--db", "typo.db", exits=1)
    assert not list(tmp_path.iterdir())


def test_nor_is_an_empty_database_or_another_file_taken_for_a_store(cluster, tmp_path):
    assert "no battlelog store" in battlelog("rebuild", "--db", cluster.new_database(), exits=1)
    (notes := tmp_path / "notes").write_text("Not a database. " * 100)
    for command in ("rebuild", "serve"):
        assert "not a database" in battlelog(command, "--db", notes, exits=1)
    assert notes.read_text() == "Not a database. " * 100
