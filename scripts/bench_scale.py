"""How the tools' cost grows with the work, the size of their replies, and the server's peak memory. See bench.py."""

import json
import re
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from mcp import Client, StdioServerParameters

DAYS = np.array([day for day in np.arange("2014-01-02", "2026-01-01", dtype="datetime64[D]") if np.is_busday(day)])
SYMBOLS = [f"S{number}" for number in range(200)]
ROUNDS = 7
Row = tuple[str, float, float, float | None]


def write_prices(folder: Path) -> None:
    (folder / "prices").mkdir(parents=True)
    for seed, symbol in enumerate([*SYMBOLS, "SPY"]):
        draw = np.random.default_rng(seed)
        closes = (50 * np.cumprod(1 + draw.normal(0.0004, 0.015, len(DAYS)))).round(2)
        opens, volumes = closes * draw.normal(1, 0.005, len(DAYS)), draw.lognormal(14, 0.4, len(DAYS))
        lines = (
            f"{day},{start:.2f},{max(start, close) * 1.01:.2f},{min(start, close) * 0.99:.2f},"
            f"{close},{close},{volume:.0f}\n"
            for day, start, close, volume in zip(DAYS, opens, closes, volumes, strict=True)
        )
        (folder / "prices" / f"{symbol}.csv").write_text("Date,Open,High,Low,Close,Adj Close,Volume\n" + "".join(lines))


def works() -> dict[str, tuple[str, list[dict[str, Any]]]]:
    """Each is the whole work, and ten calls that share it out."""
    ten_years = {"period": "last_10_years"}
    # Ten calls of two or three symbols make up the 25.
    tenths = [SYMBOLS[place * 25 // 10 : (place + 1) * 25 // 10] for place in range(10)]
    found = {
        f"{tool}, 25 symbols": (tool, [ten_years | {"symbols": each} for each in (SYMBOLS[:25], *tenths)])
        for tool in ("compare_performance", "get_technicals", "get_events")
    }
    groups = [SYMBOLS, *(SYMBOLS[start : start + 20] for start in range(0, 200, 20))]
    holdings = [ten_years | {"holdings": [{"symbol": symbol, "shares": 10} for symbol in group]} for group in groups]
    return found | {"analyze_portfolio, 200 holdings": ("analyze_portfolio", holdings)}


async def measure(folder: Path) -> list[Row]:
    write_prices(folder)
    pid_file = folder / "pid"
    start = f"import os; open({str(pid_file)!r}, 'w').write(str(os.getpid())); from tieout.cli.main import run; run()"
    server = StdioServerParameters(
        command=sys.executable, args=["-c", start, "mcp", "--data", str(folder), "--as-of", "2025-12-31"]
    )
    rows: list[Row] = []
    largest = 0
    async with Client(server, validate_tool_results=False, cache=None) as client:
        for label, (tool, calls) in works().items():
            for detail in ("compact", "full"):
                times: list[list[float]] = [[] for _ in calls]
                for _ in range(ROUNDS + 1):
                    for arguments, taken in zip(calls, times, strict=True):
                        started = time.perf_counter()
                        result = await client.call_tool(tool, arguments | {"detail": detail})
                        taken.append(time.perf_counter() - started)
                        if result.is_error:
                            raise SystemExit(f"{tool} failed: {result.content}")
                        if detail == "compact":
                            largest = max(largest, len(json.dumps(result.model_dump(mode="json", exclude_none=True))))
                whole, *tenths = (statistics.median(taken[1:]) for taken in times)
                rows.append((f"{label}, {detail} / a tenth", whole, statistics.fmean(tenths), 12))
            if "holdings" in label:
                await client.call_tool(tool, calls[0] | {"detail": "full", "chart": True})
        rows.append(("the largest compact reply / 20 kB", largest / 1000, 20, 1))
        status = Path(f"/proc/{pid_file.read_text()}/status")  # only Linux tells
        if status.exists() and (peak := re.search(r"VmHWM:\s+(\d+)", status.read_text())):
            rows.append(("the server's peak memory / 500 MB", int(peak[1]) * 1024 / 1e6, 500, 1))
    return rows
