"""A small HTTP server on loopback, for standing in for a service."""

import json
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(url):
    for _ in range(600):
        try:
            return httpx2.get(url, trust_env=False, timeout=30)
        except httpx2.TransportError:
            time.sleep(0.1)
    raise TimeoutError(url)


class Loopback:
    """Subclasses give `respond(path, headers, body)`, which returns a status and JSON or text."""

    def __init__(self):
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                sent = self.rfile.read(int(self.headers.get("content-length", 0)))
                status, reply = owner.respond(self.path, self.headers, sent)
                content = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
                with suppress(OSError):
                    self.send_response(status)
                    self.send_header("content-type", "text/html" if isinstance(reply, str) else "application/json")
                    self.send_header("content-length", str(len(content)))
                    self.send_header("retry-after-ms", "1")
                    self.end_headers()
                    self.wfile.write(content)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self.stopping = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        if not self.stopping.is_set():
            self.stopping.set()
            self._server.shutdown()
            self._server.server_close()
