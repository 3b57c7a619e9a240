"""A store of each kind, written by a real server. Each function answers with what it held, then its files."""

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from service.store.schema import schema
from tests.recorded.record.campaign import Campaign
from tests.recorded.stores import run
from tests.support import postgres
from tests.support.discord import Discord
from tests.support.serving import Server

# psql's own commands, and a setting that servers before 17 do not know.
NOT_PORTABLE = re.compile(rb"^(\\(un)?restrict |SET transaction_timeout ).*\n", re.MULTILINE)


def fill(db, foreign_export):
    # Mail must be set up for an address to be taken. Without a courier, none is sent.
    mail = {"smtp_url": "smtp://127.0.0.1", "mail_from": "battlelog@localhost.localdomain"}
    discord = Discord()
    server = Server(db, admin_token=None, webhook_hosts="127.0.0.1", **mail, **discord.settings)
    try:
        campaign = Campaign(server)
        campaign.play(foreign_export)
        for table in {*schema.RECORDS, *schema.READ_MODELS, *schema.SCRATCH, "snapshots"} - {"afresh"}:
            assert server.core.store.db.query(f"SELECT 1 FROM {table}"), f"{table} is empty"
        return campaign.recorded()
    finally:
        server.stop()
        discord.stop()


def sqlite(foreign_export):
    with TemporaryDirectory() as folder:
        db, backup = Path(folder, "store.db"), Path(folder, "backup")
        recorded = fill(str(db), foreign_export)
        run("backup", backup, "--db", db)
        assert not Path(f"{db}-wal").exists(), "the file is not the whole store"
        return recorded, db.read_bytes(), backup.read_bytes()


def postgresql(foreign_export):
    cluster = postgres.Cluster()
    try:
        recorded = fill(db := cluster.new_database(), foreign_export)
        command = [postgres.binaries() / "pg_dump", "--inserts", "--no-owner", "--no-privileges", db]
        return recorded, NOT_PORTABLE.sub(
            b"", subprocess.run(command, check=True, capture_output=True).stdout
        )
    finally:
        cluster.remove()
