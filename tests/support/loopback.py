"""A small HTTP server on loopback, for standing in for a service."""

import json
import socket
import ssl
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx2

_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # the default loads every authority, for each try


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(url):
    for _ in range(600):
        try:
            return httpx2.get(url, trust_env=False, timeout=30, verify=_NO_TLS)
        except httpx2.TransportError:
            time.sleep(0.1)
    raise TimeoutError(url)


@dataclass
class Raw:
    """A reply's own bytes and headers. `fault` is silent, slow_headers, stalled, trickling or truncated."""

    content: bytes = b" " * 10_000
    fault: str | None = None
    headers: dict = field(default_factory=dict)

    def send(self, status, wire, stopping):
        headers = {"content-length": len(self.content)} | self.headers
        if self.fault == "slow_headers":
            headers["padding"] = "x" * 10_000
        lines = [f"HTTP/1.1 {status} X", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        whole = "\r\n".join(lines).encode() + self.content
        at_once = {None: len(whole), "silent": 0, "slow_headers": 1}.get(self.fault, -len(self.content) // 2)
        wire.write(whole[:at_once])
        if self.fault in ("silent", "stalled"):
            stopping.wait()
        elif self.fault in ("slow_headers", "trickling"):
            for byte in whole[at_once:]:
                if stopping.wait(0.02):
                    break
                wire.write(bytes([byte]))


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # past the usual five, a connection waits a second to be tried again


class Loopback:
    """Subclasses give `respond(path, headers, body)`, which returns a status and JSON, text, bytes or a Raw."""

    protocol = "HTTP/1.0"

    def __init__(self):
        owner = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = owner.protocol
            disable_nagle_algorithm = True

            def handle(self):
                owner.connections += 1
                with suppress(ConnectionError):
                    super().handle()

            def do_GET(self):
                if owner.stopping.is_set():
                    self.close_connection = True
                    return
                sent = self.rfile.read(int(self.headers.get("content-length", 0)))
                status, reply = owner.respond(self.path, self.headers, sent)
                if isinstance(reply, bytes | Raw):
                    raw = Raw(reply) if isinstance(reply, bytes) else reply
                    self.close_connection |= bool(raw.fault)
                    raw.send(status, self.wfile, owner.stopping)
                    return
                content = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
                with suppress(OSError):
                    self.send_response(status)
                    self.send_header("content-type", "text/html" if isinstance(reply, str) else "application/json")
                    self.send_header("content-length", str(len(content)))
                    self.send_header("retry-after-ms", "1")
                    self.end_headers()
                    self.wfile.write(content)

            do_POST = do_HEAD = do_GET

            def log_message(self, *_):
                pass

        self.connections = 0
        self.stopping = threading.Event()
        self._server = _Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        if not self.stopping.is_set():
            self.stopping.set()
            self._server.shutdown()
            self._server.server_close()


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    arrived: float = field(default_factory=time.monotonic)


class Service(Loopback):
    """Keeps its connections, and a list of requests. Subclasses give `answer(request)`."""

    protocol = "HTTP/1.1"

    def __init__(self):
        self.requests = []
        self.failures = []  # replies to give first, as (status, body)
        self.always = None
        super().__init__()

    def respond(self, path, headers, body):
        url = urlsplit(path)
        request = Request(unquote(url.path), dict(parse_qsl(url.query)), {k.lower(): v for k, v in headers.items()})
        self.requests.append(request)
        return self.always or (self.failures.pop(0) if self.failures else self.answer(request))


class Clock:
    def __init__(self, moment):
        self.now = datetime.fromisoformat(moment).timestamp()

    def __call__(self):
        return self.now
