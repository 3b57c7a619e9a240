"""The clock never shortens a wait: an end that was once given is kept as a promise until it has passed.

A promise belongs to one breath or one prompt. It holds whenever play waits for that, so it outlasts a question in
between, a rollback, an import and a new deadline. A pause moves it on. Only switching the clock off drops it.
"""

from datetime import datetime, timedelta

from domain.aggregates.field import Field
from domain.aggregates.table import Clock
from domain.log.format.entry import stamp
from domain.words import Value

MAX_EXTENSION = 10 * 366 * 86_400


class Promises(Value):
    ends: dict[str, str] = {}  # by `wait_key`
    paused_at: str = ""  # while the clock is paused, the ends are counted from this moment


def wait_key(field: Field) -> str:
    if hold := field.hold:
        return f"prompt {hold.id}"
    return f"turn {field.arena.id} {field.fight.round}.{field.fight.breaths} {field.fight.turn}"


def later(moment: str, seconds: float) -> str:
    return stamp(datetime.fromisoformat(moment) + timedelta(seconds=seconds))


def at_least(promises: Promises, key: str, end: str) -> Promises:
    return Promises(promises.ends | {key: max(end, promises.ends.get(key, ""))}, promises.paused_at)


def carried_to(promises: Promises, clock: Clock, at: str) -> Promises:
    """Those that still count at `at`, under the clock as it then is."""
    if not clock.seconds:
        return Promises()
    if clock.paused:
        return Promises(promises.ends, promises.paused_at or at)
    stood = datetime.fromisoformat(at) - datetime.fromisoformat(promises.paused_at or at)
    ends = {key: later(end, stood.total_seconds()) for key, end in promises.ends.items()}
    return Promises({key: end for key, end in ends.items() if end > at})
