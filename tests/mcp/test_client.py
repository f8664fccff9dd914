"""Our MCP client against a real child process."""

import asyncio
import os
import signal
import subprocess
import sys
import time

import pytest

import tieout
from support.data import rows, weekdays
from support.loopback import free_port, wait_for
from support.yahoo import chart_body
from tieout.domain.errors import ToolServerDown
from tieout.domain.replies import Reply
from tieout.mcp.child import Child
from tieout.mcp.client import ToolClient
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.trace import Trace

pytestmark = pytest.mark.usefixtures("stdio")
posix_only = pytest.mark.skipif(os.name != "posix", reason="it uses POSIX signals")


def run(work, data=SAMPLE_FOLDER, command=None, **settings):
    """`work(quote, children)`: `quote(symbol)` gives the reply and its step in the trace."""
    children = []

    def spawn():
        children.append(Child(command) if command else Child())
        return children[-1]

    async def session():
        client = ToolClient(Settings.load(data).replace(**settings), spawn=spawn)

        async def quote(symbol="IBM"):
            trace = Trace()
            answer = await client.call("get_quote", {"symbols": [symbol], "as_of": "2024-01-09"}, Reply, trace)
            return answer.reply, trace.steps[0]

        try:
            await work(quote, children)
        finally:
            await client.close()

    asyncio.run(session())
    assert all(child.process.poll() is not None for child in children)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.02)


@pytest.fixture
def slow_yahoo(yahoo):
    yahoo.charts["KO"] = chart_body("KO", rows(weekdays("2024-01-08", 2), [60, 61]))
    yahoo.delay = 60
    return yahoo


def test_concurrent_calls_share_one_child_and_a_dead_child_is_replaced():
    async def work(quote, children):
        symbols = ["IBM", "AAPL", "MSFT"] * 4
        answers = await asyncio.gather(*map(quote, symbols))
        assert [reply.facts[0].symbol for reply, _ in answers] == symbols and len(children) == 1
        step = answers[0][1]
        assert (step.name, step.arguments["symbols"], step.outcome) == (
            "get_quote",
            ["IBM"],
            "ok",
        ) and step.duration_ms > 0
        children[0].process.kill()
        assert all(reply.facts for reply, _ in await asyncio.gather(*map(quote, symbols))) and len(children) == 2

    run(work)


def test_a_call_in_flight_is_repeated_when_the_child_dies(slow_yahoo):
    async def work(quote, children):
        pending = asyncio.create_task(quote("KO"))
        await until(lambda: slow_yahoo.downloads)
        slow_yahoo.delay = 0
        children[0].process.kill()
        reply, step = await pending
        assert reply.facts[0].value == 61 and step.attempts == 2

    run(work, data=None)


def test_a_slow_call_times_out_and_leaves_the_child_in_use(slow_yahoo):
    async def work(quote, children):
        reply, step = await quote("KO")
        assert step.outcome == "timeout" and "TIEOUT_TOOL_TIMEOUT" in reply.errors[0].message
        assert (await quote("not a symbol"))[0].errors[0].code == "bad_symbol" and len(children) == 1

    run(work, data=None, tool_timeout=1.5)


@posix_only
def test_a_frozen_child_is_replaced():
    async def work(quote, children):
        await quote()
        children[0].process.send_signal(signal.SIGSTOP)
        assert (await quote())[0].facts and len(children) == 2

    run(work, tool_timeout=2)


def test_a_server_that_cannot_start_is_reported_with_the_end_of_its_stderr():
    async def work(quote, children):
        with pytest.raises(ToolServerDown, match="no such luck"):
            await quote()
        assert len(children) == 3

    run(work, command=(sys.executable, "-c", "raise SystemExit('no such luck')"))


@posix_only
def test_no_child_outlives_a_killed_parent_even_during_a_download(slow_yahoo):
    parent = subprocess.Popen([sys.executable, "-m", "tieout", "ask", "KO price"])
    asyncio.run(until(lambda: slow_yahoo.downloads))
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True).splitlines()
    (child,) = [line.split()[0] for line in table if int(line.split()[1]) == parent.pid]
    parent.kill()
    parent.wait()

    def is_gone():
        state = subprocess.run(["ps", "-o", "stat=", "-p", child], capture_output=True, text=True).stdout.strip()
        return state[:1] in ("", "Z")

    # The download's own time limit is longer than this, so the child did not merely wait it out.
    deadline = time.monotonic() + 6
    asyncio.run(until(lambda: is_gone() or time.monotonic() > deadline))
    assert is_gone()


def test_no_models_key_reaches_the_child(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    child = Child((sys.executable, "-S", "-c", "import os; print(os.environ, input())")).configure(Settings.load())
    seen = child.stdout.read().decode()
    child.stop()
    assert "TIEOUT_CACHE_MB" in seen and "secret" not in seen


def test_the_client_can_use_a_server_at_a_url(monkeypatch):
    port = free_port()
    code = (
        "from tieout.settings import SAMPLE_FOLDER, Settings; from tieout.mcp.server import build_server;"
        f"build_server(Settings.load(SAMPLE_FOLDER)).run('streamable-http', port={port})"
    )
    monkeypatch.setenv("TIEOUT_MCP", f"http://127.0.0.1:{port}/mcp")
    with pytest.raises(ToolServerDown, match="TIEOUT_MCP"):
        tieout.ask("IBM price")
    server = subprocess.Popen([sys.executable, "-c", code])
    try:
        wait_for(f"http://127.0.0.1:{port}/")
        assert "$202.91" in tieout.ask("IBM price").summary
    finally:
        server.kill()
        server.wait()
