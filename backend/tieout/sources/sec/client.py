"""Requests to the SEC under its rules: a declared contact, under ten a second, and silence after a 429."""

import re
from collections.abc import Callable

from tieout.contact import as_header
from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.domain.limits import MAX_UNPACKED_BYTES
from tieout.sources.fetched import MINUTE, Json
from tieout.sources.pacing import Pacer
from tieout.sources.sec.base import Parser
from tieout.sources.web import Reply, Web

BLOCK_SECONDS = 10 * MINUTE
WEB = Web("The SEC", deadline=45, max_bytes=MAX_UNPACKED_BYTES)
# The SEC's own notices, which would otherwise pass for a filing when they come with status 200.
_NOTICE = re.compile(rb"<title>\s*SEC\.gov\s*\|([^<]*)|<Error>\s*<Code>(\w+)", re.I)
_ASK = (
    "Run `tieout contact` with your own name and e-mail address, or set TIEOUT_SEC_CONTACT to them. "
    "They are sent to the SEC only."
)
Contact = str | None | Callable[[], str | None]  # a function, where it may be given after the start


def new_pacer(interval: float = 0.17, back_off: tuple[float, ...] = (0.5,)) -> Pacer:
    refusals = {"rate_limited": BLOCK_SECONDS, "refused": MINUTE}
    return Pacer(interval, burst=8, most_a_second=9, back_off=back_off, refusals=refusals)


PACER = new_pacer()  # one for the whole process


class SecClient:
    def __init__(self, contact: Contact, web: Web, pacer: Pacer) -> None:
        self._contact, self._web, self._pacer = contact, web, pacer

    def get(self, url: str, subject: str, parse: Parser) -> Json:
        headers = {"User-Agent": _user_agent(self._contact() if callable(self._contact) else self._contact)}
        body = self._pacer.call(lambda: self._body(self._web.get(url, headers=headers), subject))
        with self._web.reading():
            return parse(body)

    def _body(self, reply: Reply, subject: str) -> bytes:
        status = _status(reply)
        if status == 429:
            raise _blocked()
        if status == 403:
            raise SourceUnavailable(
                "refused",
                "The SEC refused the request (403). That usually means that it did not accept the contact, or that "
                "this network has sent too many requests. Check TIEOUT_SEC_CONTACT or `tieout contact`, and wait "
                "ten minutes.",
            )
        if status == 404:
            raise MissingData("not_at_sec", f"The SEC has no {subject}.")
        if status != 200:
            raise self._web.unusable("an error page" if reply.status == 200 else f"status {status}")
        return reply.body


def _status(reply: Reply) -> int:
    """The status that the reply has, or that its text amounts to."""
    notice = _NOTICE.search(reply.body[:3_000]) if reply.status in (200, 403) else None
    if not notice:
        return reply.status
    said = (notice[1] or notice[2] or b"").lower()
    meanings = {b"rate threshold": 429, b"automated tool": 403, b"nosuchkey": 404}
    return next((status for words, status in meanings.items() if words in said), 403 if reply.status == 403 else 503)


def _blocked() -> SourceUnavailable:
    return SourceUnavailable(
        "rate_limited",
        "The SEC has blocked this network for too many requests (429). More would prolong the block, so none is "
        "sent for ten minutes. Try again after that.",
    )


def _user_agent(contact: str | None) -> str:
    if not (contact := (contact or "").strip()):
        raise SourceUnavailable("sec_contact", f"The SEC requires a contact with every request. {_ASK}")
    if not (plain := as_header(contact)):
        raise SourceUnavailable(
            "sec_contact", f"The contact for the SEC is not a name in Latin letters and an e-mail address. {_ASK}"
        )
    return plain
