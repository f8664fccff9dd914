"""What faults.py runs on: two API processes, two workers, PostgreSQL, Redis and the stand-in for all upstream."""

import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import httpx2

from stand_ins import INDUSTRY_SIZE, Api, Postgres, Redis, Worker, World, running, until

CACHE_MB, OUTPUT_MB = 2, 1
Figure = tuple[str, object, bool | None]  # what was measured, its value, and whether it held; null is only told
Item = TypeVar("Item")
Result = TypeVar("Result")


def missing_programs() -> list[str]:
    needs = {
        "Linux": sys.platform == "linux",
        "PostgreSQL": Postgres.program(),
        "Redis": Redis.program(),
        'the extra "team"': find_spec("celery") and find_spec("psycopg"),
    }
    return [name for name, found in needs.items() if not found]


class Rig:
    def __init__(self, started: ExitStack, folder: Path, sizes: Namespace) -> None:
        """Whatever it starts is ended when `started` closes."""
        self.sizes = sizes
        first_for_briefs = -(-sizes.clients // INDUSTRY_SIZE) * INDUSTRY_SIZE  # so that none of theirs is cached
        self.world = World(first_for_briefs + max(sizes.briefs, INDUSTRY_SIZE))
        started.callback(self.world.stop)
        self.asked_about: list[str] = self.world.symbols[: sizes.clients]
        self.briefed: list[str] = self.world.symbols[first_for_briefs:][: sizes.briefs]
        self.postgres, self.redis = started.enter_context(Postgres()), started.enter_context(Redis())
        settings = self.world.environment() | {
            "TIEOUT_DATABASE_URL": self.postgres.new_database(),
            "TIEOUT_REDIS_URL": self.redis.url,
            "TIEOUT_CACHE_MB": str(CACHE_MB),
            "TIEOUT_OUTPUT_MB": str(OUTPUT_MB),
        }
        self.apis = [Api(folder / f"api-{number}", settings) for number in (1, 2)]
        self.workers = [Worker(folder / f"worker-{number}", settings) for number in (1, 2)]
        self.members = [*self.apis, *self.workers]
        started.callback(self._end)
        for member in self.members:
            member.start()
        for member in self.members:
            member.ready()
        # A kept connection that the server closes as it is reused would count as a failure.
        limits = httpx2.Limits(max_connections=None, keepalive_expiry=1)
        self._web = started.enter_context(httpx2.Client(trust_env=False, timeout=90, limits=limits))

    def send(self, turn: int, path: str, body: dict[str, Any] | None = None) -> httpx2.Response:
        """To each API process in turn. No answer at all is given as status 599."""
        try:
            return self._web.request("POST" if body else "GET", self.apis[turn % 2].url + path, json=body)
        except httpx2.TransportError as error:
            return httpx2.Response(599, json={"errors": [{"code": "no_reply", "message": repr(error)}]})

    def _end(self) -> None:
        children = [child for member in self.members if member.process for child in member.children()]
        for member in self.members:
            member.kill()
            if self.sizes.keep and member.process:
                self.sizes.keep.mkdir(parents=True, exist_ok=True)
                shutil.copy(member.folder / "log", self.sizes.keep / f"{member.folder.name}.log")
        with suppress(TimeoutError):  # a tool server follows its parent, and writes in the folder until then
            until(lambda: not running(children), 10)


def at_once(count: int, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    pool = ThreadPoolExecutor(count)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # an interrupted run goes straight on to its cleaning


def is_about(rig: Rig, report: dict[str, Any], symbol: str) -> bool:
    """Every company of the stand-in has a price of its own, which any latest close in the report has to be."""
    closes = [fact for fact in report["facts"] if fact["metric"] == "close" and fact["symbol"] == symbol]
    latest = max(closes, key=lambda fact: str(fact["end"]), default=None)
    is_its_price = not latest or abs(latest["value"] - rig.world.last_close(symbol)) < 0.005
    return report["extracted_request"]["tickers"] == [symbol] and is_its_price


def tally(counts: dict[Any, int]) -> str:
    return ", ".join(f"{number} × {name}" for name, number in sorted(counts.items())) or "none"
