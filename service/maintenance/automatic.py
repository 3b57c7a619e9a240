"""The backups that nobody has to ask for: one before each upgrade, and one a day."""

import logging
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from domain.log.format.entry import stamp
from service.errors import CannotStart
from service.maintenance.backup import back_up
from service.maintenance.backup_file import BackupError
from service.settings import Settings
from service.store.database.database import Database, is_postgres
from service.store.schema.migrations import version_of

RETRY = timedelta(hours=1)
DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"
log = logging.getLogger("battlelog.backups")


class Backups:
    """Each file's name begins with the store's, so that several stores can share a folder."""

    def __init__(self, settings: Settings, now: Callable[[], datetime], say: Callable[[str], None]) -> None:
        self._now, self._say = now, say
        if is_postgres(settings.db):  # daily ones only where the operator has said that they should go
            default, self._kept = "battlelog.backups", settings.daily_backups if settings.backup_dir else 0
        else:
            default, self._kept = f"{settings.db}.backups", settings.daily_backups
        self._folder = Path(settings.backup_dir or default).expanduser().resolve()
        self._done_for, self._not_before = "", ""

    def before_upgrade(self, db: Database) -> None:
        """The old release cannot open a migrated store, so without this way back there is no migration."""
        now = self._now()
        path = self._folder / f"{_stem(db)}-schema-{version_of(db)}-{now:%Y-%m-%d}.jsonl"
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            back_up(db, path, stamp(now))
        except (OSError, BackupError) as error:
            raise CannotStart(
                f"The store needs an upgrade, but the backup that comes first could not be written to {path}:"
                f" {_reason(error)} Nothing was changed. BATTLELOG_BACKUP_DIR names another folder."
            ) from None
        self._say(f"Upgrading the store. To go back, restore this backup with the old release: {path}")

    def daily(self, db: Database) -> None:
        """Call it often. An empty store is passed over, so that it cannot push out the backups of a lost one."""
        now = self._now()
        today = f"{now:%Y-%m-%d}"
        if not self._kept or self._done_for == today or stamp(now) < self._not_before or not db.position():
            return
        self._not_before = stamp(now + RETRY)
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            with suppress(Timeout), FileLock(self._folder / ".lock", timeout=0):  # else another worker has it
                if not any(self._path(db, series, today).exists() for series in ("daily", "damaged")):
                    self._write(db, today, stamp(now))
                self._done_for, self._not_before = today, ""
        except (OSError, BackupError) as error:
            log.error(
                "No backup was written to %s: %s It is tried again in an hour.", self._folder, _reason(error)
            )

    def _write(self, db: Database, today: str, made: str) -> None:
        path, series = self._path(db, "daily", today), "daily"
        for leftover in self._folder.glob(f".{self._path(db, series, DAY).name}.*.part"):  # after a kill
            leftover.unlink()
        if shutil.disk_usage(self._folder).free < 2 * db.size():
            raise BackupError("the disk is too full, and the store needs what is left.")
        if damaged := back_up(db, path, made).damaged:  # kept apart, since mending takes a sound one
            path = path.replace(self._path(db, series := "damaged", today))
            log.error("These logs are damaged: %s. Mend them from an earlier backup.", ", ".join(damaged))
        log.info("Wrote the day's backup to %s.", path)
        others = sorted(set(self._folder.glob(self._path(db, series, DAY).name)) - {path}, reverse=True)
        for old in others[self._kept - 1 :]:
            old.unlink()

    def _path(self, db: Database, series: str, day: str) -> Path:
        return self._folder / f"{_stem(db)}-{series}-{day}.jsonl"


def _stem(db: Database) -> str:
    return re.sub(r"[^\w.-]", "_", db.name)


def _reason(error: OSError | BackupError) -> str:
    return f"{error.strerror}." if isinstance(error, OSError) else str(error)
