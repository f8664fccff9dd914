"""The commands mcp, serve and ui."""

import ipaddress
import logging
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from argparse import Namespace
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from tieout.cli import common, startup
from tieout.domain.errors import InvalidRequest, TieoutError
from tieout.environment import without_keys
from tieout.mcp import child
from tieout.settings import DEMO_SOURCE, Settings

if TYPE_CHECKING:
    import uvicorn
    from starlette.types import ASGIApp

LOOPBACK = "127.0.0.1"
APP_PORT = 8501


def mcp(arguments: Namespace) -> int:
    child.take_settings()
    settings = _settings(arguments).replace(vendor_variables=())  # there is no model in the tool server
    if not arguments.http:
        from tieout.mcp import stdio
        from tieout.mcp.server import build_server

        tools = build_server(settings)
        startup.resume_collector()
        stdio.serve(tools)
    listener = _listen(arguments.host, arguments.port, settings)

    from tieout.api.guard import Guard
    from tieout.api.mcp_http import mcp_app

    server = _server(Guard(mcp_app(settings), settings, _allowed_hosts(arguments.host)), settings)
    print(f"Tieout's MCP server is at {_url(arguments.host, arguments.port)}/mcp. Ctrl-C stops it.", file=sys.stderr)
    server.run([listener])
    return 0


def serve(arguments: Namespace) -> int:
    settings = _settings(arguments)
    listener = _listen(arguments.host, arguments.port, settings)
    server = _api_server(settings, arguments.host)
    print(
        f"Tieout's API is at {_url(arguments.host, arguments.port)} (reference: /docs). Ctrl-C stops it.",
        file=sys.stderr,
    )
    server.run([listener])
    return 0


def ui(arguments: Namespace) -> int:
    settings = _settings(arguments)
    if arguments.api and (arguments.data or arguments.demo or arguments.as_of or arguments.provider):
        raise InvalidRequest("bad_flags", "With --api the server chooses the data. Give its flags to `tieout serve`.")
    if arguments.api and not re.fullmatch(r"https?://[^\s?#]+", arguments.api):
        raise InvalidRequest("bad_flags", "--api needs a URL, such as http://127.0.0.1:8000.")
    port, own = _free_port(arguments.host, arguments.port, settings), dict[str, Settings]()
    if not arguments.api:
        own["TIEOUT_API_URL"] = settings
    if not arguments.api and settings.data is None and not settings.mcp.startswith("http"):
        own["TIEOUT_DEMO_API_URL"] = settings.replace(as_of=None).with_source(DEMO_SOURCE)  # for want of a network
    listeners = {name: _listen(LOOPBACK, 0, settings) for name in own}
    addresses = {name: _url(LOOPBACK, each.getsockname()[1]) for name, each in listeners.items()}
    shared = {"TIEOUT_API_URL": (arguments.api or "").rstrip("/"), "TIEOUT_API_KEY": settings.api_key or ""}
    # The app exits when this pipe closes, so it cannot outlive this process.
    app = subprocess.Popen(
        [sys.executable, "-P", "-m", "tieout_ui", str(port), arguments.host],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=without_keys() | settings.for_child() | shared | addresses,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as running, suppress(KeyboardInterrupt):
        running.callback(app.wait)
        running.callback(app.kill)
        for name, each in own.items():
            server = _api_server(each, LOOPBACK, logging.WARNING)
            api = threading.Thread(target=server.run, args=([listeners[name]],), daemon=True)
            api.start()
            running.callback(api.join, 10)
            running.callback(setattr, server, "should_exit", True)
        _announce_when_ready(app, arguments.host, port)
        app.wait()
        raise TieoutError("app_failed", "The web app stopped; the messages above say why.")
    return 0


def _settings(arguments: Namespace) -> Settings:
    return common.settings_of(arguments).replace(as_of=common.as_of(arguments), provider=arguments.provider)


def _api_server(settings: Settings, host: str, level: int = logging.INFO) -> "uvicorn.Server":
    from tieout.api.app import create_app

    return _server(create_app(settings, _allowed_hosts(host)), settings, level)


def _server(app: "ASGIApp", settings: Settings, level: int = logging.INFO) -> "uvicorn.Server":
    import uvicorn

    from tieout import logs

    logs.start(settings, level)
    startup.resume_collector()
    # A forwarded address is the caller's own word, and would let it choose its bucket in the rate limit.
    options: dict[str, Any] = {"log_config": None, "access_log": False, "proxy_headers": False, "server_header": False}
    return uvicorn.Server(uvicorn.Config(app, timeout_graceful_shutdown=5, **options))


def _allowed_hosts(host: str) -> set[str] | None:
    """On loopback, only loopback's names. Elsewhere its names are unknown, so any is allowed and a key is required."""
    return {host, LOOPBACK, "localhost", "::1"} if _is_loopback(host) else None


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _listen(host: str, port: int, settings: Settings) -> socket.socket:
    if not (_is_loopback(host) or settings.api_key):
        raise InvalidRequest(
            "bad_host",
            f"Other machines can reach {host!a:.60}, so it needs a key. Set TIEOUT_API_KEY to a long secret, "
            f"or use --host {LOOPBACK}.",
        )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InvalidRequest(
            "bad_port",
            f"Port {port} cannot be used on {host} ({error.strerror}). Choose another with --port, or check --host.",
        ) from None
    # Accepted connections inherit this; asyncio sets it only on a listener that it has made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _free_port(host: str, asked: int | None, settings: Settings) -> int:
    try:
        listener = _listen(host, asked or APP_PORT, settings)
    except InvalidRequest:
        if asked:
            raise
        listener = _listen(host, 0, settings)
    with listener:
        return int(listener.getsockname()[1])


def _announce_when_ready(app: "subprocess.Popen[bytes]", host: str, port: int) -> None:
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    while app.poll() is None:
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.1)
            continue
        url = _url(host, port)
        print(f"Tieout is at {url}. Ctrl-C stops it.", flush=True)
        if sys.stdout.isatty() and (
            sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        ):
            import webbrowser

            webbrowser.open(url)
        return
