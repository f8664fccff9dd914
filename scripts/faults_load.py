"""Many clients at once, many requests in a row, and more than there is room for. See faults.py."""

import os
import random
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import httpx2

from faults_rig import CACHE_MB, OUTPUT_MB, Figure, Rig, at_once, is_about, tally
from stand_ins import running, until
from tieout.domain.limits import MAX_REQUESTS_IN_HAND, MAX_WAITING_BRIEFS
from tieout.domain.runs import ACTIVE
from tieout.sources.web import in_background

SOAK_CLIENTS = 4
MEMORY_GROWTH = 0.10  # allowed in the second half of the soak
MORE_FILES = 10  # likewise: connections come and go
PAST_CAPACITY = 30
REFUSAL_SECONDS = 1


def crowd(rig: Rig) -> Iterator[Figure]:
    """Each client asks about a company of its own, and reads every answer back from the other API process."""
    together, statuses = threading.Barrier(len(rig.asked_about)), list[int]()

    def client(turn: int) -> list[bool]:
        symbol, verdicts = rig.asked_about[turn], []
        together.wait(60)
        for path, body in (
            ("/analyze", {"prompt": f"What is the price of ${symbol}?"}),
            ("/analyze", {"prompt": f"Chart ${symbol} over the last 6 months"}),
            ("/research", {"ticker": symbol, "sections": ["price"], "provider": "openai"}),
        ):
            reply = rig.send(turn, path, body)
            again = rig.send(turn + 1, f"/runs/{reply.headers.get('x-request-id')}")
            statuses.extend((reply.status_code, again.status_code))
            report = reply.json()
            verdicts.append(bool(report.get("success")) and is_about(rig, report, symbol) and again.json() == report)
        return verdicts

    verdicts = [each for own in at_once(together.parties, client, range(together.parties)) for each in own]
    yield f"replies to {together.parties} clients at once", tally(Counter(statuses)), set(statuses) == {200}
    yield "answers that are the client's own", f"{sum(verdicts)} of {len(verdicts)}", all(verdicts)


@dataclass
class _Usage:
    """Of one process with its children: a sample after each twentieth of the requests."""

    memory: list[float] = field(default_factory=list)
    files: list[int] = field(default_factory=list)
    children: list[int] = field(default_factory=list)

    def sample(self, member: Any) -> None:
        pids = [member.process.pid, *member.children()]
        pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in pids)
        self.memory.append(pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
        self.files.append(sum(len(list(Path(f"/proc/{pid}/fd").iterdir())) for pid in pids))
        self.children.append(len(pids) - 1)


class _Folders:
    """Watches one folder of each process."""

    def __init__(self, folders: list[Path], limit_mb: int) -> None:
        self._folders, self._limit, self._largest = folders, limit_mb * 10**6, 0
        self._seen: list[dict[Path, int]] = [{} for _ in folders]

    def look(self) -> None:
        for folder, seen in zip(self._folders, self._seen, strict=True):
            sizes = {}
            for path in list(folder.rglob("*.*")):
                with suppress(FileNotFoundError):
                    sizes[path] = path.stat().st_size
            sizes = {path: size for path, size in sizes.items() if path.exists()}  # not one and its replacement
            seen |= {path: size for path, size in sizes.items() if path.suffix != ".part"}
            self._largest = max(self._largest, sum(sizes.values()))

    def figures(self, name: str) -> Iterator[Figure]:
        written = max(sum(seen.values()) for seen in self._seen)
        label = f"{name} at its largest (limit {self._limit / 1e6:g} MB)"
        yield label, f"{self._largest / 1e6:.2f} MB", self._largest <= self._limit
        yield "written to it, which must be more", f"{written / 1e6:.2f} MB", written > self._limit


def _short_brief(symbol: str) -> dict[str, Any]:
    return {"ticker": symbol, "sections": ["price", "financials"], "provider": "openai"}


def _mixed_request(rig: Rig, number: int) -> httpx2.Response:
    draw = random.Random(number)
    (one, other), turn = draw.sample(rig.asked_about, 2), draw.randrange(2)
    year = date.today().year - draw.randint(1, 4)
    requests: list[tuple[int, str, dict[str, Any] | None]] = [
        (20, "/analyze", {"prompt": f"Compare ${one} with ${other} during {year} and plot them"}),
        (20, "/analyze", {"prompt": f"Volatility of ${one} in {year}, no chart"}),
        (5, "/analyze/stream", {"prompt": f"What is the RSI of ${one}? No chart"}),
        (10, "/check", {"text": f"${one} rose {draw.randint(1, 40)}% in {year}."}),
        (10, "/tools/get_quote", {"symbols": [one]}),
        (10, "/plan", {"prompt": f"How did ${one} do in {year}?"}),
        (15, f"/history/{one}", None),
        (7, "/health", None),
        (3, "/research/async", _short_brief(one)),
    ]
    _, path, body = draw.choices(requests, [weight for weight, *_ in requests])[0]
    return rig.send(turn, path, body)


def soak(rig: Rig) -> Iterator[Figure]:
    total, statuses = rig.sizes.requests, Counter[int]()
    usage = {member: _Usage() for member in rig.members}
    cache = _Folders([member.folder / "home" / "cache" for member in rig.members], CACHE_MB)
    output = _Folders([member.folder / "output" for member in rig.members], OUTPUT_MB)

    def request(number: int) -> int:
        if number % 10 == 0:
            cache.look()
            output.look()
        return _mixed_request(rig, number).status_code

    # A worker's first briefs load its libraries and open its connections.
    for turn, symbol in enumerate(rig.asked_about[:12]):
        rig.send(turn, "/research/async", _short_brief(symbol))
    until(lambda: all(run["status"] not in ACTIVE for run in rig.send(0, "/runs").json()), 120)
    for step in range(20):
        statuses.update(at_once(SOAK_CLIENTS, request, range(total * step // 20, total * (step + 1) // 20)))
        for member, used in usage.items():
            used.sample(member)
    yield f"replies to {total} requests", tally(statuses), set(statuses) <= {200, 202}
    for member, used in usage.items():
        for what, samples, allowed in (
            ("memory in MB", used.memory, max(used.memory[:10]) * (1 + MEMORY_GROWTH)),
            ("open files", used.files, max(used.files[:10]) + MORE_FILES),
            ("children", used.children, 1),
        ):
            quarters = " ".join(f"{max(samples[start : start + 5]):.0f}" for start in range(0, 20, 5))
            yield f"{member.folder.name}, {what}, by quarter", quarters, max(samples[10:]) <= allowed
    yield from cache.figures("the cache")
    yield from output.figures("output/")


def capacity(rig: Rig) -> Iterator[Figure]:
    # Each of these waits for the model, which is held back.
    slow, before = {"prompt": "How did Apple do in 2012?", "provider": "openai"}, rig.world.asked["model"]
    rig.world.model_gate.clear()
    held = [in_background(lambda: rig.send(0, "/plan", slow)) for _ in range(MAX_REQUESTS_IN_HAND)]
    with suppress(TimeoutError):
        until(lambda: rig.world.asked["model"] - before >= MAX_REQUESTS_IN_HAND, 25)
    yield from _refusals(rig, f"past {MAX_REQUESTS_IN_HAND} requests in hand", "/plan", slow | {"provider": "mock"})
    yield "/health meanwhile", (status := rig.send(0, "/health").status_code), status == 200
    rig.world.model_gate.set()
    statuses = Counter(each.result().status_code for each in held)
    yield "those in hand", tally(statuses), set(statuses) == {200}

    children = [child for worker in rig.workers for child in worker.children()]
    for worker in rig.workers:
        worker.process.terminate()
    exits, left = [worker.process.wait() for worker in rig.workers], running(children)
    yield "workers after SIGTERM", f"exit statuses {exits}, {len(left)} children left", not (any(exits) or left)
    job = {"ticker": rig.briefed[0]}
    statuses = Counter(rig.send(turn, "/research/async", job).status_code for turn in range(MAX_WAITING_BRIEFS))
    yield "jobs with no worker to take them", tally(statuses), set(statuses) <= {202, 429}
    yield from _refusals(rig, f"past {MAX_WAITING_BRIEFS} waiting jobs", "/research/async", job)


def _refusals(rig: Rig, label: str, path: str, body: dict[str, Any]) -> Iterator[Figure]:
    refused, slowest = 0, 0.0
    for _ in range(PAST_CAPACITY):
        started = time.monotonic()
        reply = rig.send(0, path, body)
        slowest = max(slowest, time.monotonic() - started)
        refused += reply.status_code == 429 and "retry-after" in reply.headers
    value = f"{refused} of {PAST_CAPACITY} refused with Retry-After, the slowest in {slowest * 1000:.0f} ms"
    yield label, value, refused == PAST_CAPACITY and slowest < REFUSAL_SECONDS
