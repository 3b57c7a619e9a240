"""What the owner of an email address has said, by the link in each mail. Any seat may have typed the address."""

import hmac
import re
import secrets
from datetime import datetime, timedelta
from typing import Literal, cast

from domain.errors import NotFound
from domain.messages import message
from service.store.records.meta import Allowance
from service.store.store import Store

Consent = Literal["unconfirmed", "confirmed", "stopped"]
UNCONFIRMED = Allowance("mail", 30, timedelta(minutes=15))
TOKEN = re.compile(r"[0-9a-f]{48}")  # as long as a seat's, which a proxy's log leaves out
KEY = "mail key"
STOPPED = message(
    "The owner of this address has stopped the mail. The link at the end of any earlier one allows it again."
)


class Mailboxes:
    def __init__(self, store: Store) -> None:
        self._db, self._meta = store.db, store.meta

    def token(self, address: str) -> str:
        """The same in every campaign, and however the address is capitalised or tagged with a `+`."""
        key = self._kept(KEY, secrets.token_hex(32))
        mailbox = re.sub(r"\+[^@]*", "", address.lower())
        token = hmac.new(key.encode(), mailbox.encode(), "sha256").hexdigest()[:48]
        self._kept(f"mailbox {token}", "unconfirmed")
        return token

    def consent(self, token: str) -> Consent:
        if not (TOKEN.fullmatch(token) and (found := self._meta.get(f"mailbox {token}"))):
            raise NotFound(
                "That link is cut short, or from another server. Open the one at the end of a mail."
            )
        return cast(Consent, found)

    def choose(self, token: str, consent: Consent) -> None:
        if self.consent(token) != consent:
            self._meta.set(f"mailbox {token}", consent)

    def wait(self, token: str, now: datetime) -> int:
        """Counts a mail and answers 0, or answers with the seconds for which it must be held back."""
        return 0 if self.consent(token) == "confirmed" else UNCONFIRMED.spend(self._db, token, now)

    def _kept(self, name: str, first: str) -> str:
        while (found := self._meta.get(name)) is None:
            self._meta.set_if_new(name, first)
        return found
