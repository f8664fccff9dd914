"""No test reaches the network or the user's own folders."""

import gc
import os
import runpy
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from support import shortcuts
from support.loopback import free_port
from support.models import FakeModel
from support.news import FakeGdelt, FakeNewsApi, FakeYahooNews
from support.sec import FakeSec
from support.servers import Postgres, Redis, required
from support.world_bank import FakeWorldBank
from support.yahoo import FakeYahoo

REDIRECT = Path(__file__).parent / "support" / "redirect"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

# A shell starts a background job deaf to Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("user")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("TIEOUT_", "LLM_", "CRITIC_", "OPENAI_", "ANTHROPIC_")) or name.endswith("_API_KEY"):
                patch.delenv(name)
        patch.chdir(scratch)
        patch.setenv("TIEOUT_HOME", str(scratch / "home"))
        patch.setenv("TIEOUT_MCP", "inprocess")
        patch.setenv("TIEOUT_EMBEDDINGS", "off")
        patch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{free_port()}")  # for a test that sets it to auto
        for service in ("YAHOO", "SEC", "GDELT", "NEWSAPI", "WORLD_BANK"):
            patch.setenv(f"TEST_{service}_URL", f"http://127.0.0.1:{free_port()}")
        patch.setenv("PYTHONPATH", str(REDIRECT))
        patch.setenv("SSL_CERT_DIR", str(scratch))  # no test speaks TLS, and each client would load every authority
        patch.delenv("SSL_CERT_FILE", raising=False)
        runpy.run_path(str(REDIRECT / "sitecustomize.py"))
        shortcuts.parse_each_price_file_once(patch)
        shortcuts.retry_yahoo_at_once(patch)
        yield


@pytest.fixture(autouse=True)
def _drawing(request):
    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("draws"):
            shortcuts.draw_each_sort_of_chart_once(patch)
        yield


def pytest_collection_finish():
    """The imported libraries are most of the heap, and none of it is garbage."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def yahoo(monkeypatch, tmp_path):
    """A stand-in for Yahoo, and an empty cache."""
    server = FakeYahoo()
    monkeypatch.setenv("TEST_YAHOO_URL", server.url)
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path / "home"))
    yield server
    server.stop()
    from yfinance.data import YfData

    YfData.cache_get.cache_clear()


@pytest.fixture
def stand_in(monkeypatch, tmp_path):
    """Puts a server in a service's place for one test, with an empty cache."""
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path / "home"))
    servers = []

    def place(service, server):
        monkeypatch.setenv(f"TEST_{service}_URL", server.url)
        servers.append(server)
        return server

    yield place
    for server in servers:
        server.stop()


@pytest.fixture
def sec(stand_in):
    return stand_in("SEC", FakeSec())


@pytest.fixture
def gdelt(stand_in):
    return stand_in("GDELT", FakeGdelt())


@pytest.fixture
def newsapi(stand_in):
    return stand_in("NEWSAPI", FakeNewsApi())


@pytest.fixture
def yahoo_news(stand_in):
    return stand_in("YAHOO", FakeYahooNews())


@pytest.fixture
def world_bank(stand_in):
    return stand_in("WORLD_BANK", FakeWorldBank())


@pytest.fixture
def stdio(monkeypatch):
    """The tool server as a real child process, as users get it."""
    monkeypatch.delenv("TIEOUT_MCP")


@pytest.fixture
def model(monkeypatch):
    """Every provider, with a key of its own, at one stand-in."""
    server = FakeModel()
    for name in ("OPENAI", "ANTHROPIC", "GEMINI", "LOCAL"):
        monkeypatch.setenv(f"TIEOUT_{name}_URL", server.url)
    for name in ("OPENAI", "ANTHROPIC", "GEMINI"):
        monkeypatch.setenv(f"{name}_API_KEY", f"secret-{name.lower()}")
    yield server
    server.stop()


@pytest.fixture(scope="session")
def postgres():
    """One server for all tests: each takes a `new_database()`."""
    required(Postgres.program(), "PostgreSQL")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis_server():
    """One server for all tests: one that kills it starts it again."""
    required(Redis.program(), "Redis")
    with Redis() as server:
        yield server
