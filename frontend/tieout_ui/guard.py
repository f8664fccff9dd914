"""Refuses a foreign Host or Origin, for pages and the websocket alike.

Streamlit's own options cover only the websocket, and to judge a foreign Origin it asks an outside service for this
machine's address.
"""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

REFUSAL = "This app answers only requests addressed to it, and no other site's pages."
# The browser loads nothing from another host, and no other site may frame the app.
POLICY = b"default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'"


class Guard:
    def __init__(self, app: ASGIApp, host: str) -> None:
        """Beyond loopback it cannot know its names, and the key guards it."""
        self._app = app
        self._names = {host, "127.0.0.1", "localhost", "::1"} if _is_loopback(host) else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), (b"content-security-policy", POLICY)]
            await send(message)

        if scope["type"] == "lifespan" or self._admits(Headers(scope=scope)):
            await self._app(scope, receive, with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(REFUSAL, 403)(scope, receive, send)

    def _admits(self, headers: Headers) -> bool:
        try:
            host = urlsplit(f"//{headers.get('host', '')}")
            origin = urlsplit(headers["origin"]) if "origin" in headers else host
            return origin.netloc == host.netloc and (self._names is None or host.hostname in self._names)
        except ValueError:
            return False


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
