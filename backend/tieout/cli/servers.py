"""The commands mcp, serve and ui."""

import gc
import ipaddress
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from argparse import Namespace
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from tieout.domain.errors import InvalidRequest, TieoutError
from tieout.domain.limits import checked_as_of
from tieout.settings import SAMPLE_FOLDER, Settings

if TYPE_CHECKING:
    import uvicorn

LOOPBACK = "127.0.0.1"
APP_PORT = 8501


def mcp(arguments: Namespace) -> int:
    settings = _settings(arguments)
    from tieout.tools.stdio import serve as serve_tools

    serve_tools(settings)


def serve(arguments: Namespace) -> int:
    settings = _settings(arguments)
    listener = _listen(arguments.host, arguments.port)
    host = f"[{arguments.host}]" if ":" in arguments.host else arguments.host
    print(f"Tieout's API is at http://{host}:{arguments.port} (reference: /docs). Ctrl-C stops it.", file=sys.stderr)
    _api_server(settings, arguments.host).run([listener])
    return 0


def ui(arguments: Namespace) -> int:
    if arguments.demo:
        arguments.data = SAMPLE_FOLDER
    settings, listener = _settings(arguments), _listen(LOOPBACK, 0)
    port = _free_port(arguments.port)
    environment = settings.for_child() | {"TIEOUT_API_URL": f"http://{LOOPBACK}:{listener.getsockname()[1]}"}
    # The app exits when this pipe closes, so it cannot outlive this process.
    app = subprocess.Popen(
        [sys.executable, "-P", "-m", "tieout_ui", str(port)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=environment,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as running, suppress(KeyboardInterrupt):
        running.callback(app.wait)
        running.callback(app.kill)
        server = _api_server(settings, LOOPBACK)
        api = threading.Thread(target=server.run, args=([listener],), daemon=True)
        api.start()
        running.callback(api.join, 10)
        running.callback(setattr, server, "should_exit", True)
        _announce(app, port)
        app.wait()
        raise TieoutError("app_failed", "The web app stopped; the messages above say why.")
    return 0


def _settings(arguments: Namespace) -> Settings:
    as_of = checked_as_of(arguments.as_of) if arguments.as_of is not None else None
    return replace(Settings.load(arguments.data), as_of=as_of, provider=getattr(arguments, "provider", None))


def _api_server(settings: Settings, host: str) -> "uvicorn.Server":
    import uvicorn

    from tieout.api.app import create_app

    app = create_app(settings, hosts={host, LOOPBACK, "localhost", "::1"})
    gc.freeze()
    gc.enable()
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5))


def _listen(host: str, port: int) -> socket.socket:
    try:
        is_loopback = host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        is_loopback = False
    if not is_loopback:
        raise InvalidRequest(
            "bad_host", f"The API has no sign-in, so it listens only on this machine. Use --host {LOOPBACK}."
        )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InvalidRequest(
            "bad_port", f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another with --port."
        ) from None
    # Accepted connections inherit this; without it a reply can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _free_port(asked: int | None) -> int:
    try:
        listener = _listen(LOOPBACK, asked or APP_PORT)
    except InvalidRequest:
        if asked:
            raise
        listener = _listen(LOOPBACK, 0)
    with listener:
        return int(listener.getsockname()[1])


def _announce(app: "subprocess.Popen[bytes]", port: int) -> None:
    while app.poll() is None:
        try:
            socket.create_connection((LOOPBACK, port), timeout=1).close()
        except OSError:
            time.sleep(0.1)
            continue
        url = f"http://{LOOPBACK}:{port}"
        print(f"Tieout is at {url}. Ctrl-C stops it.", flush=True)
        if sys.stdout.isatty() and (
            sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        ):
            import webbrowser

            webbrowser.open(url)
        return
