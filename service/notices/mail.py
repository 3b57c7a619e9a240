"""Sending by the operator's SMTP server."""

import hashlib
import re
from contextlib import closing, suppress
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP as SMTP_POLICY
from email.utils import format_datetime, formataddr, parseaddr
from email.utils import unquote as without_quotes
from ipaddress import ip_address
from urllib.parse import SplitResult, unquote_to_bytes, urlsplit

import httpx
from aiosmtplib import (
    SMTP,
    SMTPAuthenticationError,
    SMTPDataError,
    SMTPException,
    SMTPRecipientRefused,
    SMTPRecipientsRefused,
    SMTPResponseException,
)

from domain.messages import message
from projections.language.i18n import _, language
from projections.transcript.escaping import escaped
from service.errors import Dropped, Undelivered
from service.notices.notice import Notice
from service.settings import Settings

PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
# Seconds for each reply: the longest of RFC 5321's. To give up sooner is to send a second copy.
TIMEOUT = 600
GOODBYE = 1
LONGEST_SUBJECT = 150
NO_SUCH_MAILBOX = re.compile(r"5\.(1\.(1|2|3|6|10)|2\.1)\b")  # RFC 3463's codes
MISSET = message("The server's mail settings are wrong. Tell its operator.")
IN_CLEAR = message(
    "The mail server offers no encryption, so it was not given the password. Tell this server's operator."
)


async def send(
    settings: Settings, public_url: str, address: str, token: str, notice: Notice, now: datetime
) -> None:
    """`token` is that of the address's own page."""
    try:
        site, url = httpx.URL(public_url), urlsplit(settings.smtp_url or "")
        sender = _sender(settings.mail_from or "")
        letter = _letter(formataddr(sender), address, site, token, notice, now)
        with closing(_client(url, _domain(site))) as server:
            await server.connect()
            await _log_in(server, url)
            await server.sendmail(sender[1], [address], letter.as_bytes())
            with suppress(SMTPException, OSError):  # the mail has been taken, however the goodbye goes
                await server.quit(timeout=GOODBYE)
    except SMTPRecipientsRefused as error:
        raise _refusal(error.recipients[0]) from None
    except SMTPResponseException as error:
        raise _refusal(error) from None
    except TimeoutError:
        raise Undelivered(message("The mail server did not answer in time.")) from None
    except OSError:
        raise Undelivered(
            message("The mail server could not be reached, or its certificate is not valid.")
        ) from None
    except (ValueError, httpx.InvalidURL, SMTPException):
        raise Undelivered(MISSET) from None


def _refusal(error: SMTPResponseException) -> Undelivered:
    code = error.code
    final = code >= 500
    if isinstance(error, SMTPRecipientRefused):
        gone = final and bool(NO_SUCH_MAILBOX.match(error.message))
        if gone:
            why = message(
                "The mail server refused the address (%(code)s). There is no such mailbox.", code=code
            )
        else:
            why = message("The mail server refused the address (%(code)s).", code=code)
        return Undelivered(why, gone=gone, final=final)
    if isinstance(error, SMTPDataError) and final:
        return Dropped(message("The mail server refused a notice (%(code)s), which is left out.", code=code))
    if isinstance(error, SMTPAuthenticationError):
        return Undelivered(
            message("The mail server refused the login (%(code)s). Tell this server's operator.", code=code),
            final=final,
        )
    return Undelivered(message("The mail server answered %(code)s.", code=code), final=final)


def _sender(given: str) -> tuple[str, str]:
    """The name and the address. A name needs no quotes, whatever signs it holds."""
    name, bracket, address = " ".join(given.split()).rpartition("<")
    return (without_quotes(name.strip()), address.removesuffix(">").strip()) if bracket else parseaddr(given)


def _domain(site: httpx.URL) -> str:
    """As EHLO and a Message-ID take it, where a bare IP address stands in brackets."""
    host = site.raw_host.decode() or "localhost"
    try:
        return f"[{'IPv6:' * (ip_address(host).version == 6)}{host}]"
    except ValueError:
        return host


def _letter(
    sender: str, address: str, site: httpx.URL, token: str, notice: Notice, now: datetime
) -> EmailMessage:
    own_page = f"{str(site).rstrip('/')}/mail/{token}"
    # The same on a retry, so that a mailbox can drop the second copy.
    id = hashlib.sha256(repr((address, notice.subject.seat, notice.at, notice.text)).encode()).hexdigest()[
        :32
    ]
    letter = EmailMessage(SMTP_POLICY.clone(cte_type="7bit", refold_source="none"))
    # "=?" opens an encoded word, which would be decoded into whatever a name has put there.
    letter["Subject"] = escaped(notice.headline, "text").replace("=?", "= ?")[:LONGEST_SUBJECT]
    for name, value in {
        "From": sender,
        "To": address,
        "Date": format_datetime(now),
        "Message-ID": f"<{id}@{_domain(site)}>",
        "Auto-Submitted": "auto-generated",
        "List-Unsubscribe": f"<{own_page}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }.items():
        letter.set_raw(name, value)  # folding would turn a long one into encoded words
    footer = _("To stop this mail, or to confirm that you want it:")
    letter.set_content(f"{notice.text}\n\n{footer}\n{own_page}", cte="quoted-printable")
    letter["Content-Language"] = language().code  # after the content, which clears such headers
    return letter


def _client(url: SplitResult, own_domain: str) -> SMTP:
    if url.scheme not in PORTS or not url.hostname:
        raise Undelivered(MISSET)
    return SMTP(
        hostname=url.hostname,
        port=url.port or PORTS[url.scheme],
        local_hostname=own_domain,
        timeout=TIMEOUT,
        use_tls=url.scheme == "smtps",
        start_tls=url.scheme == "smtp+starttls",
    )


async def _log_in(server: SMTP, url: SplitResult) -> None:
    if not url.username:
        return
    if url.scheme == "smtp":
        await server.ehlo()
        local = _is_this_machine(server.get_transport_info("peername")[0])
        if server.supports_extension("starttls"):
            await server.starttls(validate_certs=not local)  # a local relay's is rarely for "localhost"
        elif not local:
            raise Undelivered(IN_CLEAR, final=True)
    await server.login(unquote_to_bytes(url.username), unquote_to_bytes(url.password or ""))


def _is_this_machine(peer: str) -> bool:
    return ip_address(peer).is_loopback
