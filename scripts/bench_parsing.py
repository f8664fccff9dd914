"""A first and a second question about one company's facts, and about one filing. See bench.py.

The SEC's stand-in serves the recordings in ../shared/data, and counts its requests.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tieout.research.researcher import Ask, Researcher
from tieout.settings import Settings

TESTS = Path(__file__).resolve().parents[1] / "tests"
RECORDINGS = TESTS.parents[1] / "shared" / "data" / "sec"
AS_OF = "2025-06-30"
ROUNDS = 5
PAIRS = {
    "a company's facts": ("{}'s revenue in 2023", "{}'s net income in 2022"),
    "a filing": ("What does {}'s 10-K say about competition?", "What does {}'s 10-K say about suppliers?"),
}
Row = tuple[str, float, float, float | None]


async def _round(requests: list[object]) -> dict[str, tuple[float, float]]:
    """In an empty home, on a server that another company has warmed up."""
    found = {}
    with tempfile.TemporaryDirectory() as home:
        os.environ["TIEOUT_HOME"] = home
        async with Researcher(Settings.load()) as engine:

            async def timed(question: str) -> float:
                started = time.perf_counter()
                report = await engine.ask(Ask(f"{question} as of {AS_OF}"))
                if not report.check.passed:
                    raise SystemExit(f"{question}: {report.summary}")
                return time.perf_counter() - started

            for label, (first, second) in PAIRS.items():
                await timed(first.format("Apple"))
                await asyncio.sleep(0.5)  # so that the first waits for no turn at the SEC
                taken, asked = await timed(first.format("Nvidia")), len(requests)
                found[label] = await timed(second.format("Nvidia")), taken
                if len(requests) > asked:
                    raise SystemExit(f"The second question about {label} went to the SEC.")
    return found


def measure() -> list[Row]:
    if not RECORDINGS.is_dir():
        print("parsing: skipped, since the recordings in ../shared/data are absent")
        return []
    sys.path.insert(0, str(TESTS))
    from support.sec import CONTACT, FakeSec

    sec, before = FakeSec(), dict(os.environ)
    sec.folder = RECORDINGS
    os.environ |= {
        "PYTHONPATH": str(TESTS / "support" / "redirect"),
        "TEST_SEC_URL": sec.url,
        "TEST_YAHOO_URL": sec.url,
        "TIEOUT_SEC_CONTACT": CONTACT,
        "TIEOUT_EMBEDDINGS": "off",
    }
    try:
        rounds = [asyncio.run(_round(sec.requests)) for _ in range(ROUNDS)]
    finally:
        sec.stop()
        os.environ.clear()
        os.environ |= before
    medians = {label: [statistics.median(each[label][side] for each in rounds) for side in (0, 1)] for label in PAIRS}
    return [
        (f"a second question about {label} / the first", second, first, 0.1)
        for label, (second, first) in medians.items()
    ]
