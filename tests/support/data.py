"""Small data folders of the tests' own, and ways to ask the product about them."""

import asyncio
import json
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest
from mcp import Client

import tieout
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.tools.stdio import server_for

ROOT = Path(__file__).resolve().parents[2]
RECORDINGS = ROOT.parent / "shared" / "data"
needs_recordings = pytest.mark.skipif(not RECORDINGS.is_dir(), reason="the recordings in ../shared/data are absent")


def weekdays(first, count):
    days = (date.fromisoformat(first) + timedelta(days=offset) for offset in range(count * 2 + 7))
    return [str(day) for day in days if day.weekday() < 5][:count]


def rows(days, closes, **columns):
    """The adjusted close is the close, unless `adjusted` gives it or is None."""
    names = {"adjusted": "Adj Close", "dividends": "Dividends", "splits": "Stock Splits"}
    columns = {"Date": days, "Close": closes} | {
        names.get(name, name.title()): values for name, values in ({"adjusted": closes} | columns).items() if values
    }
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def make_folder(root, manifest=None, **files):
    """Each file is a list of rows; pass names such as "VOD.L" with **."""
    (root / "prices").mkdir(parents=True, exist_ok=True)
    for symbol, lines in files.items():
        text = "\n".join(",".join(map(str, line)) for line in [lines[0], *(row.values() for row in lines)])
        (root / "prices" / f"{symbol}.csv").write_text(text + "\n")
    if manifest:
        (root / "prices" / "manifest.json").write_text(json.dumps(manifest))
    return root


def demo(question, **options):
    return tieout.ask(question, data=SAMPLE_FOLDER, **options)


def recorded(question, as_of="2026-03-13"):
    return tieout.ask(question, data=RECORDINGS, as_of=as_of)


def value(report, symbol, metric):
    return next((fact.value for fact in report.facts if (fact.symbol, fact.metric) == (symbol, metric)), None)


def first_sentence(report):
    return report.summary.split(". ")[0]


def with_tools(work, data=SAMPLE_FOLDER):
    """Run `work(client)` against the real server, through the SDK's own client."""

    async def run():
        async with Client(server_for(replace(Settings.load(), data=data))) as client:
            return await work(client)

    return asyncio.run(run())


def call_tool(name, data=SAMPLE_FOLDER, **arguments):
    return with_tools(lambda client: client.call_tool(name, arguments), data)
