"""What can go wrong in the service, beside the domain's own refusals."""

from domain.errors import Coded, Rejected
from domain.messages import Words, message


class Unauthorized(Coded):
    code = "unauthorized"


class TooFast(Rejected):
    def __init__(self, why: Words, retry_after: int) -> None:
        super().__init__("rate-limited", why)
        self.retry_after = retry_after


AWAY = message("The store is away. Try again shortly, with the same Idempotency-Key.")


class StoreAway(Rejected):
    def __init__(self, why: Words = AWAY) -> None:
        super().__init__("store-away", why)


class Unreadable(Rejected):
    def __init__(self, log: str, seq: int) -> None:
        why = (
            message(
                "Entry %(seq)s of log %(id)s is unreadable. The operator can put it back with"
                " `battlelog mend`. The entries before it can still be read.",
                seq=seq,
                id=log,
            )
            if seq > 1
            else message(
                "Entry %(seq)s of log %(id)s is unreadable. The operator can put it back with"
                " `battlelog mend`.",
                seq=seq,
                id=log,
            )
        )
        super().__init__("unreadable-entry", why)
        self.seq = seq


class Conflict(Exception):
    """Another writer was first."""


class CannotStart(Exception):
    pass


class Undelivered(Exception):
    """A notice did not arrive. `reason` is in our own words: an endpoint's could repeat the address.

    It is tried again, unless the refusal is `final`, which holds until there is more to tell, or the address is `gone`.
    """

    def __init__(self, reason: Words, rest: float = 0, gone: bool = False, final: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.rest, self.gone, self.final = reason, rest, gone, final


class Dropped(Undelivered):
    """One message was refused for what it holds. It is passed over, so that it holds up no later one."""
