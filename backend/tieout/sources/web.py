"""HTTP GET over kept connections, with a deadline, a size limit and typed errors.

Keys travel in headers, which no message repeats. Redirects are not followed, so they reach no other host.
"""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from tieout.domain.errors import SourceUnavailable

if TYPE_CHECKING:
    import httpx2

CONNECT_SECONDS = 8
# What reading a body of the wrong shape raises. A parser of markup raises a SyntaxError.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, SyntaxError)
Result = TypeVar("Result")
_opening = threading.Lock()


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes


@dataclass(frozen=True)
class Web:
    service: str  # as it opens a sentence
    deadline: float  # seconds for the whole exchange
    max_bytes: int  # once unpacked

    def get(
        self, url: str, params: Mapping[str, str | int] | None = None, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """The reply, whatever its status."""
        import httpx2

        client = self._client()
        # httpx2 times each read and not the whole, so a trickle of headers could hold this thread for ever.
        pending = in_background(lambda: self._exchange(client, url, params, headers))
        try:
            return pending.result(self.deadline)
        except (TimeoutError, httpx2.TimeoutException):
            raise SourceUnavailable("timeout", f"{self.service} did not answer in time. Try later.") from None
        except (httpx2.RemoteProtocolError, httpx2.DecodingError, httpx2.ReadError):
            raise self.unusable("cut off or garbled") from None
        except httpx2.HTTPError as error:
            raise self._unreachable(error) from None

    def unusable(self, cause: str) -> SourceUnavailable:
        return SourceUnavailable("bad_reply", f"{self.service} sent an unusable reply ({cause}). Try later.")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turns an error in parsing a body into an unusable-reply error."""
        try:
            yield
        except MALFORMED as error:
            raise self.unusable("malformed or cut off") from error

    def _client(self) -> "httpx2.Client":
        try:
            with _opening:
                return _shared_client()
        except (ValueError, ImportError, OSError) as error:  # a bad proxy or certificate setting
            raise self._unreachable(error) from None

    def _unreachable(self, error: Exception) -> SourceUnavailable:
        return SourceUnavailable(
            "network", f"{self.service} cannot be reached ({type(error).__name__}). Check the connection or proxy."
        )

    def _exchange(
        self,
        client: "httpx2.Client",
        url: str,
        params: Mapping[str, str | int] | None,
        headers: Mapping[str, str] | None,
    ) -> Reply:
        import httpx2

        ends, body = time.monotonic() + self.deadline, bytearray()
        timeout = httpx2.Timeout(self.deadline, connect=min(self.deadline, CONNECT_SECONDS))
        with client.stream("GET", url, params=params, headers=headers, timeout=timeout) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > self.max_bytes:
                    raise SourceUnavailable(
                        "bad_reply", f"{self.service} sent more than the limit of {self.max_bytes / 1e6:g} MB."
                    )
                if time.monotonic() > ends:
                    raise TimeoutError
            return Reply(response.status_code, bytes(body))


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """Runs work on a daemon thread, so that abandoned work never delays the program's exit."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


@cache
def _shared_client() -> "httpx2.Client":
    import httpx2

    return httpx2.Client(headers={"User-Agent": "Tieout"}, limits=httpx2.Limits(keepalive_expiry=30))
