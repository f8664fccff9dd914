"""The name and e-mail address that the SEC requires: the setting's, or else the one that the user once gave."""

import os
import re
import tempfile
import unicodedata
from pathlib import Path

from tieout.domain.errors import InvalidRequest, StoreError
from tieout.home import make_private
from tieout.settings import Settings

FILE = "sec-contact"  # in the home. An empty one records that the user would rather not be asked
LONGEST = 200
_ADDRESS = re.compile(r"[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+")


def as_header(contact: str) -> str | None:
    """In the plain letters that a header can carry. None unless it is a name and an e-mail address, on one line."""
    if not contact.isprintable() or len(contact) > LONGEST:
        return None
    plain = unicodedata.normalize("NFKD", contact).encode("ascii", "ignore").decode().strip()
    return plain if _ADDRESS.search(plain) and re.search("[A-Za-z]", _ADDRESS.sub("", plain)) else None


def current(settings: Settings) -> str | None:
    """Read each time, so that a server which is already running takes it up."""
    return settings.sec_contact or _remembered(settings) or None


def can_be_given(settings: Settings) -> bool:
    """There is none, and one kept here would serve: a tool server or a worker elsewhere has a home of its own."""
    is_elsewhere = settings.mcp.startswith("http") or settings.redis_url
    return not (settings.data or is_elsewhere or current(settings))


def is_to_be_asked(settings: Settings) -> bool:
    return can_be_given(settings) and _remembered(settings) is None


def remember(settings: Settings, contact: str) -> None:
    if not as_header(contact := contact.strip()):
        raise InvalidRequest(
            "bad_contact",
            "That is not a name in Latin letters and an e-mail address. Give both, on one line of at most "
            f"{LONGEST} characters.",
        )
    _keep(settings, contact)


def decline(settings: Settings) -> None:
    _keep(settings, "")


def forget(settings: Settings) -> None:
    try:
        (settings.home / FILE).unlink(missing_ok=True)
    except OSError as error:
        raise _not_kept(settings, error) from None


def _remembered(settings: Settings) -> str | None:
    try:
        return (settings.home / FILE).read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError:
        return None


def _keep(settings: Settings, text: str) -> None:
    make_private(settings.home)
    try:
        handle, name = tempfile.mkstemp(dir=settings.home)  # which only its owner can read
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
        Path(name).replace(settings.home / FILE)
    except OSError as error:
        raise _not_kept(settings, error) from None


def _not_kept(settings: Settings, error: OSError) -> StoreError:
    return StoreError(
        "contact_not_kept",
        f"{settings.home / FILE} cannot be written ({error.strerror}). Mend TIEOUT_HOME, or set TIEOUT_SEC_CONTACT.",
    )
