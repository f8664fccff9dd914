"""Who gets in: the Host, the Origin, the rate, the key and the size are settled before a route sees a request."""

import hmac
import logging
import math
import time
import uuid
from collections import OrderedDict
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tieout.api.errors import failure
from tieout.domain.limits import MAX_BODY_BYTES, MAX_FILE_BYTES, MAX_REQUESTS_IN_HAND
from tieout.domain.runs import REQUEST_ID
from tieout.settings import Settings

UPLOAD_ROUTES = ("/holdings", "/verify", "/render")
OPEN_ROUTES = ("/docs", "/openapi.json")  # a browser cannot send the key for them, and they hold no data
MOST_CALLERS = 10_000
log = logging.getLogger("tieout")


class Rates:
    """A bucket for each address, which holds a minute's allowance."""

    def __init__(self, a_minute: int) -> None:
        self._a_minute = a_minute
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def wait_for(self, caller: str) -> int:
        """Seconds until it may ask. Zero counts the request."""
        now = time.monotonic()
        left, then = self._buckets.pop(caller, (self._a_minute, now))
        left = min(self._a_minute, left + (now - then) * self._a_minute / 60)
        self._buckets[caller] = (left - (left >= 1), now)
        if len(self._buckets) > MOST_CALLERS:
            self._buckets.popitem(last=False)
        return 0 if left >= 1 else math.ceil((1 - left) * 60 / self._a_minute)


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, hosts: set[str] | None) -> None:
        """`hosts` are the names under which it answers; null allows any."""
        self._app, self._hosts, self._key = app, hosts, settings.api_key
        self._rates, self._in_hand = Rates(settings.rate_limit), 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request_id, started, status = uuid.uuid4().hex, time.perf_counter(), 0
        REQUEST_ID.set(request_id)

        async def stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                ours = [(b"x-request-id", request_id.encode()), (b"x-content-type-options", b"nosniff")]
                message["headers"] = [*message.get("headers", ()), *ours]
            await send(message)

        try:
            await self._admit(scope, receive, stamped)
        except Exception:
            log.exception("fault")
            if not status:
                cause = f"This is a fault in Tieout. The server's log has it under the request id {request_id}."
                await failure(500, "internal", cause)(scope, receive, stamped)
        finally:
            # The route's pattern, since the path itself is a stranger's text.
            route = getattr(scope.get("route"), "path", None)
            fields = {"method": scope["method"], "route": route, "status": status}
            log.info("request", extra={"fields": fields | {"ms": round((time.perf_counter() - started) * 1000, 1)}})

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, works = Headers(scope=scope), scope["method"] == "POST" and not _is_a_control(scope["path"])
        if refusal := self._refusal(scope, headers, works):
            return await refusal(scope, receive, send)
        most = MAX_FILE_BYTES if scope["path"] in UPLOAD_ROUTES else MAX_BODY_BYTES
        self._in_hand += works
        try:
            if (body := await _body(receive, headers, most)) is None:
                limit = f"The request is over the limit of {most // 10**6} MB. Send a shorter one."
                return await failure(413, "body_too_large", limit)(scope, receive, send)
            waiting: list[Message] = [{"type": "http.request", "body": body}]

            async def replay() -> Message:
                return waiting.pop() if waiting else await receive()

            return await self._app(scope, replay, send)
        finally:
            self._in_hand -= works

    def _refusal(self, scope: Scope, headers: Headers, works: bool) -> Response | None:
        if self._is_foreign(headers):
            return failure(
                403, "foreign_host", "This server answers only requests addressed to it, and no other site's pages."
            )
        if wait := self._rates.wait_for((scope.get("client") or ("",))[0]):
            cause = f"Too many requests. Wait {wait} seconds, or raise TIEOUT_RATE_LIMIT."
            return failure(429, "rate_limited", cause, {"Retry-After": str(wait)})
        if self._key and scope["path"] not in OPEN_ROUTES and not _shows(headers, self._key):
            cause = 'This server needs its key. Send TIEOUT_API_KEY\'s value as "Authorization: Bearer KEY".'
            return failure(401, "key_needed", cause, {"WWW-Authenticate": "Bearer"})
        if works and self._in_hand >= MAX_REQUESTS_IN_HAND:
            cause = (
                f"The server has {MAX_REQUESTS_IN_HAND} requests in hand, which is its limit. Try again in a moment."
            )
            return failure(429, "server_busy", cause, {"Retry-After": "2"})
        return None

    def _is_foreign(self, headers: Headers) -> bool:
        """Otherwise any web page could reach a server on this machine, by rebinding its own name to it."""
        try:
            host = urlsplit(f"//{headers.get('host', '')}").hostname
            origin = urlsplit(headers["origin"]).hostname if "origin" in headers else host
        except ValueError:
            return True
        return origin != host if self._hosts is None else not {host, origin} <= self._hosts


def _is_a_control(path: str) -> bool:
    """A busy server must still let its work be stopped."""
    return path.endswith(("/pause", "/cancel"))


def _shows(headers: Headers, key: str) -> bool:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    shown = token.strip() if scheme.lower() == "bearer" else headers.get("x-api-key", "")
    return hmac.compare_digest(shown.encode("latin-1"), key.encode())


async def _body(receive: Receive, headers: Headers, most: int) -> bytes | None:
    """Null where it is too large, which a stated length tells before anything is read."""
    stated = headers.get("content-length", "0")
    if stated.isdecimal() and int(stated[:20]) > most:
        return None
    body, more = bytearray(), True
    while more and len(body) <= most:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
    return bytes(body) if len(body) <= most else None
