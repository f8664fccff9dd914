"""A cold brief, a long history, and a second worker. See bench.py.

A cold brief has an empty cache and store, the real clients, and a stand-in that adds 200 ms to every upstream and model
call. It has two yardsticks. "In turn" is the same brief with its tool, upstream and model calls made one at a time.
"Its latencies" is 200 ms for each upstream and model call that it made, and leaves out all work of our own.
"""

import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from json import loads
from pathlib import Path
from typing import Any

import httpx2

import tieout
from stand_ins import INDUSTRY_SIZE, ORIGINALS, Api, Postgres, Redis, Worker, World, environment
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.store.runs import insert_run, new_row, outcome_of
from tieout.store.store import Store

LATENCY = 0.2
ROUNDS = 3
BATCH = 2 * INDUSTRY_SIZE
AS_QUICK = 1.2  # which leaves room for noise; a query that read every run would be near 10
AS_IT_IS = ("-m", "tieout")
IN_TURN = """
import asyncio
from tieout.cli.main import run
from tieout.mcp.client import ToolClient
from tieout.llm.conversation import Conversation

turn = asyncio.Lock()

def in_turn(call):
    async def waiting(*arguments):
        async with turn:
            return await call(*arguments)
    return waiting

ToolClient.call, Conversation._complete = in_turn(ToolClient.call), in_turn(Conversation._complete)
run()
"""
Row = tuple[str, float, float, float | None]
Writer = Callable[[str], dict[str, Any]]


def cold_brief(scratch: Path) -> Iterator[Row]:
    """As a command, start-up is counted. In a server it is not: that has written a brief of another industry."""
    world = World(INDUSTRY_SIZE * (ROUNDS + 1), LATENCY)
    world.prepare()
    first, *subjects = world.symbols[::INDUSTRY_SIZE]
    programs = AS_IT_IS, ("-c", IN_TURN)

    def command(program: tuple[str, ...], symbol: str) -> Any:
        (folder := scratch / uuid.uuid4().hex).mkdir()
        arguments = [sys.executable, *program, "brief", symbol, "--provider", "openai", "--json"]
        env = environment(folder, world.environment())
        return loads(subprocess.run(arguments, env=env, cwd=folder, capture_output=True, check=True).stdout)

    def served(api: Any, symbol: str) -> Any:
        report = web.post(f"{api.url}/research", json={"ticker": symbol, "provider": "openai"}).json()
        web.delete(f"{api.url}/runs/last")
        for entry in (api.folder / "home" / "cache").rglob("*.npz"):
            entry.unlink()
        return report

    with ExitStack() as started:
        started.callback(world.stop)
        web = started.enter_context(httpx2.Client(trust_env=False, timeout=300))
        yield from _against_turns(
            "a cold brief, whole command", world, subjects, *(partial(command, p) for p in programs)
        )
        apis = [Api(scratch / f"api-{number}", world.environment()) for number in range(2)]
        for api, program in zip(apis, programs, strict=True):
            api.program = program
            served(started.enter_context(api).ready(), first)
        yield from _against_turns("a cold brief, served", world, subjects, *(partial(served, api) for api in apis))


def _against_turns(label: str, world: Any, subjects: list[str], *writers: Writer) -> Iterator[Row]:
    def timed(write: Writer, symbol: str) -> tuple[float, int]:
        world.one_at_a_time = write is not writers[0]
        before, started = len(world.calls), time.perf_counter()
        report = write(symbol)
        taken, calls = time.perf_counter() - started, world.calls[before:]
        if report["errors"] or not report["check"]["passed"] or len({service for service, *_ in calls}) < 4:
            raise SystemExit(f"The brief on {symbol} was not whole: {report['errors']} {report['warnings']}")
        world.one_at_a_time = False
        return taken, len(calls)

    rounds = [(*timed(writers[0], symbol), timed(writers[1], symbol)[0]) for symbol in subjects]
    ours, calls, in_turn = map(statistics.median, zip(*rounds, strict=True))
    yield f"{label} / in turn", ours, in_turn, 1 / 3
    yield f"{label} / its {calls:.0f} latencies", ours, calls * LATENCY, 1 / 3


def history(scratch: Path) -> Iterator[Row]:
    """A full page, of all runs and of one symbol among ten."""
    yield from _history("SQLite", scratch, [f"sqlite:///{scratch / name}" for name in ("long.db", "short.db")])
    if Postgres.program():
        with Postgres() as postgres:
            yield from _history("PostgreSQL", scratch, [postgres.new_database() for _ in range(2)])


def _history(name: str, scratch: Path, urls: list[str]) -> Iterator[Row]:
    report = tieout.ask("How did Apple do in 2012? No chart", data=SAMPLE_FOLDER)
    with ExitStack() as started:
        web = started.enter_context(httpx2.Client(trust_env=False))
        stores = [started.enter_context(closing(Store(Settings.load().replace(database_url=url)))) for url in urls]
        for store, count in zip(stores, (10_000, 1_000), strict=True):
            with store.database.writing() as connection:
                row = new_row("", report.kind, report.extracted_request, "demo") | outcome_of(report)
                for number in range(count):
                    own = {"id": uuid.uuid4().hex, "tickers": f"S{number % 10}", "report_hash": None}
                    insert_run(connection, row | own)
                if not store.database.is_sqlite:  # as its autovacuum does within a minute
                    connection.exec_driver_sql("ANALYZE")
        apis = [started.enter_context(Api(scratch / uuid.uuid4().hex, {"TIEOUT_DATABASE_URL": url})) for url in urls]
        pages = {
            "GET /history": [partial(lambda url: web.get(url).json(), f"{api.ready().url}/history/S3") for api in apis],
            "tieout runs": [partial(store.history, 50) for store in stores],
        }
        for label, reads in pages.items():
            rounds = [[_seconds_for_a_page(read) for read in reads] for _ in range(200)]
            long, short = map(statistics.median, zip(*rounds, strict=True))
            yield f"{label} on {name}, 10,000 / 1,000 runs", long, short, AS_QUICK


def _seconds_for_a_page(read: Callable[[], Any]) -> float:
    started = time.perf_counter()
    if len(read()) != 50:
        raise SystemExit("A page of the history was not full.")
    return time.perf_counter() - started


def workers(scratch: Path) -> Iterator[Row]:
    """Workers that are already running. 1.6 times faster is a ratio of 0.625.

    Each upstream and model call takes 200 ms. The sources' pace is shared, so a second worker cannot add to it.
    """
    if not (Postgres.program() and Redis.program()):
        print("workers: skipped, since PostgreSQL or Redis is not installed.")
        return
    world = World(3 * BATCH, LATENCY)
    world.prepare()
    with ExitStack() as started:
        started.callback(world.stop)
        postgres = started.enter_context(Postgres())
        upstream = world.environment() | {"LLM_PROVIDER": "openai"}
        folder, repeated = {"TIEOUT_DATA": str(SAMPLE_FOLDER)}, list(ORIGINALS) * BATCH
        for label, settings, symbols in (
            ("1 job each, cold sources and a model", upstream | {"TIEOUT_JOBS": "1"}, world.symbols),
            ("4 jobs each, cold sources and a model", upstream, world.symbols),
            ("1 job each, a folder and a model", upstream | folder | {"TIEOUT_JOBS": "1"}, repeated),
            ("4 jobs each, a folder, CPU alone", folder, repeated),
        ):
            with Redis() as redis:
                shared = {"TIEOUT_DATABASE_URL": postgres.new_database(), "TIEOUT_REDIS_URL": redis.url}
                two, one = _two_then_one(scratch / uuid.uuid4().hex, settings | shared, symbols)
            yield f"two workers / one, {label}", two, one, 1 / 1.6


def _two_then_one(folder: Path, settings: dict[str, str], symbols: list[str]) -> tuple[float, float]:
    """Each batch has its own part of `symbols`, so that no download is cached for it."""

    def batch(symbols: list[str]) -> float:
        began = time.perf_counter()
        for symbol in symbols:
            web.post("/research/async", json={"ticker": symbol}).raise_for_status()
        while (statuses := {run["status"] for run in web.get("/runs").json()}) != {"done"}:
            if statuses - {"done", "queued", "running"} or time.perf_counter() - began > 600:
                raise SystemExit(f"A batch did not finish: {statuses}")
            time.sleep(0.2)
        return time.perf_counter() - began

    with Api(folder / "api", settings) as api, Worker(folder / "a", settings) as a, Worker(folder / "b", settings) as b:
        for member in (api, a, b):
            member.ready()
        with httpx2.Client(base_url=api.url, trust_env=False, timeout=60) as web:
            batch(symbols[:INDUSTRY_SIZE])  # so that each has imported what it needs
            two = batch(symbols[BATCH : 2 * BATCH])
            b.process.terminate()
            b.process.wait()
            return two, batch(symbols[2 * BATCH : 3 * BATCH])
