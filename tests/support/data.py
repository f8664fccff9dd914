"""Small data folders of the tests' own, and ways to ask the product about them."""

import asyncio
import json
import shutil
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import tieout
from mcp import Client
from tieout.checker import check_against
from tieout.domain.facts import Fact, Listing
from tieout.engine.maths import Series, recompute
from tieout.mcp.server import build_server
from tieout.settings import SAMPLE_FOLDER, Settings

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


def with_tools(work, data=SAMPLE_FOLDER, **options):
    """Run `work(client)` against the real server, through the SDK's own client."""

    async def run():
        async with Client(build_server(Settings.load().replace(data=data)), **options) as client:
            return await work(client)

    return asyncio.run(run())


def call_tool(name, data=SAMPLE_FOLDER, **arguments):
    """The result is held to its published schema. The SDK's client would list and compile the schemas for each call."""
    result = with_tools(lambda client: client.call_tool(name, arguments), data, validate_tool_results=False)
    if not result.is_error:
        _result_validators()[name].validate(result.structured_content)
    return result


@cache
def _result_validators():
    tools = with_tools(lambda client: client.list_tools()).tools
    return {tool.name: Draft202012Validator(tool.output_schema) for tool in tools}


def values(result):
    return {(fact["symbol"], fact["metric"]): fact["value"] for fact in result.structured_content["facts"]}


def recomputed(name, data=SAMPLE_FOLDER, **arguments):
    """The tool's facts, once each that has a method has been computed again from its inputs alone."""

    async def fetch(client):
        result = await client.call_tool(name, arguments | {"detail": "full"})
        facts = [Fact(**fact) for fact in result.structured_content["facts"]]
        uris = {name for fact in facts for name in fact.inputs if "://" in name}
        return facts, {
            uri: Series.from_json(json.loads((await client.read_resource(uri)).contents[0].text)) for uri in uris
        }

    facts, series = with_tools(fetch, data)
    assert facts and all(uri == each.uri for uri, each in series.items())
    assert len({fact.id for fact in facts}) == len(facts)
    for fact in (fact for fact in facts if fact.method):
        assert fact.formula and recompute(fact, series | {each.id: each for each in facts}) == fact.value, fact.id
    return facts


def answered(question, data=SAMPLE_FOLDER, **options):
    """A report that succeeded and passed its check."""
    report = tieout.ask(question, data=data, **options)
    doubts = [(claim.text, claim.reason) for claim in report.check.claims if claim.verdict != "supported"]
    assert report.success and report.check.passed, (report.summary, doubts)
    return report


def falsified(report, true, false):
    """The check's status once the summary's words are changed."""
    assert true in report.text
    listings = [Listing(symbol=each.symbol, name=each.name) for each in report.extracted_request.companies]
    for symbol in {fact.symbol for fact in report.facts}:
        if symbol == "PORTFOLIO" or symbol.endswith(":PEERS"):
            listings.append(Listing(symbol=symbol, name=symbol.replace(":PEERS", " peer median"), kind="composite"))
    return check_against(report.text.replace(true, false, 1), report.facts, listings, report.as_of).status


def copy_of_the_sample(root):
    return shutil.copytree(SAMPLE_FOLDER, root / "sample")
