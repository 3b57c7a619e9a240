"""Log lines as JSON, without secrets."""

import logging
import re
from datetime import UTC, datetime
from traceback import walk_tb
from typing import Any

import msgspec

from domain.log.format.entry import stamp

# No message of ours holds any of these. This is for those of libraries.
SECRETS = re.compile(
    r"(?<=://)[^\s/]*@"  # a user and password
    r"|(?<=://)(?P<host>[^\s/@]*/)\S+"  # a webhook's path
    r"|(?<![\w.+-])[\w.+-]+@[\w.-]+"  # a mail address
    r"|\b[0-9a-f]{48}\b"  # a token
)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": stamp(datetime.fromtimestamp(record.created, UTC)),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
        }
        if fields := getattr(record, "request", None):
            line |= fields
        else:
            message = record.getMessage().strip().encode(errors="replace").decode()
            line["message"] = SECRETS.sub(r"\g<host>[hidden]", message)
        if record.exc_info:
            line["errors"] = _chain(record.exc_info[1])
        return msgspec.json.encode(line).decode()


def _chain(error: BaseException | None) -> Any:
    """Each cause's type and place, but not its text, which can quote any input."""
    found: list[dict[str, object]] = []
    while error and len(found) < 10:
        frames = [
            f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}"
            for frame, line in walk_tb(error.__traceback__)
        ]
        found.append({"type": type(error).__qualname__, "stack": frames})
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
    return found


CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": f"{__name__}.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"level": "WARNING", "handlers": ["stderr"]},  # httpx names each webhook at INFO
    "loggers": {"battlelog": {"level": "INFO"}, "uvicorn": {"level": "INFO"}},
}
QUIET: dict[str, Any] = CONFIG | {"loggers": {}}  # only warnings and errors
