"""The HTTP session that yfinance is given, in which each request waits for its turn."""

from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

from curl_cffi.requests import Response, Session

from tieout.domain.errors import SourceUnavailable
from tieout.sources.pacing import Pacer

COOKIE_HOST = "fc.yahoo.com"
OFFLINE_REMEDY = "To work offline, try `tieout demo`, or --data with a folder of prices."
current_pacer: ContextVar[Pacer] = ContextVar("pacer")


class PacedSession(Session[Response]):
    """One call of yfinance can send several requests: for a cookie, a crumb and a second try."""

    def __init__(self) -> None:
        super().__init__(impersonate="chrome")  # as yfinance's own does
        self._cookieless_reply: Response | None = None

    def request(self, method: Any, url: str, *arguments: Any, **options: Any) -> Any:
        if not (pacer := current_pacer.get(None)):  # the host program's own use of yfinance
            return super().request(method, url, *arguments, **options)
        address = urlsplit(url)
        # Where Yahoo sets no cookie, yfinance asks again before every request, which doubles a download's time.
        if address.hostname == COOKIE_HOST and self._cookieless_reply is not None:
            return self._cookieless_reply
        with pacer.turn():
            response = super().request(method, url, *arguments, **options)
        if response.status_code == 429:  # yfinance would try again at once, with a new cookie
            pacer.cool_down_after(refusal := rate_limited())
            raise refusal
        if response.status_code == 404 and "/finance/" in address.path:  # likewise
            response.raise_for_status()  # type: ignore[no-untyped-call]
        if address.hostname == COOKIE_HOST:
            self._cookieless_reply = None if self.cookies else response
        elif response.status_code >= 400:  # a cookie may be wanted after all
            self._cookieless_reply = None
        return response


def rate_limited() -> SourceUnavailable:
    return SourceUnavailable(
        "rate_limited", f"Yahoo is refusing requests for now (429, too many). Wait a few minutes. {OFFLINE_REMEDY}"
    )
