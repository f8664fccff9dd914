"""The MCP server, through the SDK's own client."""

import base64
import io
import json
from datetime import date

import pytest
from mcp.server.mcpserver.utilities.func_metadata import StrictJsonSchema
from PIL import Image

from support.data import call_tool, make_folder, recomputed, values, with_tools
from support.yahoo import rows_of
from tieout.domain import catalogue, recaps, replies
from tieout.settings import SAMPLE_FOLDER

TOOLS = {"search_symbols", "get_facts", "get_quote", "get_price_history", "compare_performance", "plot_chart"}


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """25 symbols, one with a split, and a bill's yield."""
    prices = rows_of(SAMPLE_FOLDER / "prices" / "MSFT.csv.gz")
    files = {f"S{number}": prices for number in range(24)}
    files["SPLIT"] = [
        row | {"Stock Splits": 2 * (row["Date"] == "2013-02-01")}
        for row in rows_of(SAMPLE_FOLDER / "prices" / "IBM.csv.gz")
    ]
    files["SPY"] = rows_of(SAMPLE_FOLDER / "prices" / "AAPL.csv.gz")
    files["^IRX"] = [{"Date": row["Date"], "Close": 1.5} for row in prices]
    return make_folder(tmp_path_factory.mktemp("wide"), **files)


def test_every_tool_is_read_only_typed_and_names_the_tool_to_use_instead():
    tools = with_tools(lambda client: client.list_tools()).tools
    assert {tool.name for tool in tools} >= TOOLS
    for tool in tools:
        assert tool.annotations.read_only_hint and tool.output_schema and "as_of" in tool.input_schema["properties"]
        assert any(other.name in tool.description for other in tools if other is not tool)


def test_each_result_schema_is_the_one_that_the_sdk_derives_from_its_reply():
    for tool in with_tools(lambda client: client.list_tools()).tools:
        reply = (vars(replies) | vars(recaps))[tool.output_schema["title"]]
        assert tool.output_schema == reply.model_json_schema(schema_generator=StrictJsonSchema)


def test_every_derived_fact_can_be_computed_again_from_its_method_and_inputs_alone(wide):
    metrics = catalogue.computed("quote", "performance", "technicals")
    facts = recomputed(
        "get_facts", wide, symbols=["SPLIT", "S1"], metrics=metrics, period="range:2008..2011", amount=500
    )
    assert {fact.metric for fact in facts} >= {name for name in metrics if catalogue.metric(name).method}


def test_a_full_reply_repeats_its_warnings_with_codes_and_a_compact_one_does_not():
    arguments = {"symbols": ["IBM"], "kinds": ["golden_cross"], "period": "range:2007..2008"}
    full = call_tool("get_events", **arguments, detail="full").structured_content
    assert full["notices"] == [{"message": full["warnings"][0], "code": "events_partly_counted"}]
    compact = call_tool("get_events", **arguments).structured_content
    assert compact["warnings"] == full["warnings"] and "notices" not in compact


def test_a_facts_id_follows_from_what_it_is_about():
    def ids(tool, **more):
        facts = call_tool(tool, symbols=["IBM"], metrics=["total_return"], detail="full", **more).structured_content[
            "facts"
        ]
        return [fact["id"] for fact in facts]

    assert (
        ids("get_facts", period="year:2010")
        == ids("compare_performance", period="year:2010")
        != ids("get_facts", period="year:2011")
    )


def test_a_quote_on_a_holiday_is_the_last_close_before_it():
    facts = call_tool("get_quote", symbols=["ibm"], date="2012-12-25").structured_content["facts"]
    assert (facts[0]["symbol"], facts[0]["value"], facts[0]["end"]) == ("IBM", 192.4, "2012-12-24")


@pytest.mark.parametrize(
    ("interval", "count", "first"),
    [("daily", 20, "2012-02-01"), ("weekly", 5, "2012-02-03"), ("monthly", 1, "2012-02-29")],
)
def test_bars_are_rolled_up_to_the_interval(interval, count, first):
    (bars,) = call_tool(
        "get_price_history", symbols=["IBM"], period="month:2012-02", interval=interval
    ).structured_content["bars"]
    days = [row for row in rows_of(SAMPLE_FOLDER / "prices" / "IBM.csv.gz") if "2012-02-01" <= row["Date"] <= first]
    bar = dict(zip(bars["columns"], bars["rows"][0], strict=True))
    assert (len(bars["rows"]), bar["date"]) == (count, first)
    assert (bar["open"], bar["close"]) == (float(days[0]["Open"]), float(days[-1]["Close"]))
    assert (bar["high"], bar["volume"]) == (
        max(float(day["High"]) for day in days),
        sum(int(day["Volume"]) for day in days),
    )


@pytest.mark.parametrize(
    "tool", ["compare_performance", "get_price_history", "plot_chart", "get_quote", "get_technicals", "get_events"]
)
@pytest.mark.parametrize("count", [1, 25])
def test_a_reply_is_under_20_kb_and_says_what_it_left_out(wide, tool, count):
    symbols = ["SPLIT", *(f"S{number}" for number in range(count - 1))]
    over = {} if tool == "get_quote" else {"period": "max"}
    result = call_tool(tool, wide, symbols=symbols, as_of="2013-03-01", **over)
    assert not result.is_error and "full" in result.structured_content["left_out"]
    assert len(json.dumps(result.structured_content)) + len(json.dumps(result.content[0].text)) < 20_000
    assert {each["symbol"] for each in result.structured_content["listings"]} >= set(symbols)


@pytest.mark.parametrize("kind", ["price", "normalized", "cumulative_return", "drawdown"])
@pytest.mark.draws
def test_a_chart_is_an_image_whose_lines_agree_with_the_facts(kind):
    over = {"symbols": ["IBM", "MSFT"], "period": "year:2008"}
    result, facts = (
        call_tool("plot_chart", **over, kind=kind, detail="full"),
        values(call_tool("compare_performance", **over)),
    )
    chart, line = result.structured_content["chart"], result.structured_content["chart"]["lines"][0]["values"]
    drawn, expected = {
        "price": (line[-1], facts["IBM", "end_close"]),
        "normalized": (line[-1], 100 + 100 * facts["IBM", "total_return"]),
        "cumulative_return": (line[-1], facts["IBM", "total_return"]),
        "drawdown": (min(line), facts["IBM", "max_drawdown"]),
    }[kind]
    assert drawn == pytest.approx(expected)
    assert "31 December 2007 to 31 December 2008" in chart["footer"] and "Source" in chart["footer"]
    image = Image.open(io.BytesIO(base64.b64decode(result.content[1].data))).convert("RGB")
    colours = {colour for _, colour in image.getcolors(10**6)}
    assert {(0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00)} <= colours


def test_one_bad_symbol_costs_only_its_own_part():
    result = call_tool("compare_performance", symbols=["IBM", "../../etc/passwd", "NOPE"], period="year:2010")
    assert not result.is_error and ("IBM", "total_return") in values(result)
    assert [error["code"] for error in result.structured_content["errors"]] == ["bad_symbol", "unknown_symbol"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"period": "whenever"}, "is not a period"),
        ({"period": "year:2020"}, "in the future"),
        ({"period": "range:2011..2010"}, "before it starts"),
        ({"period": "year:1999"}, "its data runs from 2006-12-29"),
        ({"metrics": ["sharp_ratio"]}, "Did you mean sharpe_ratio"),
        ({"symbols": ["IBM"] * 26}, "25"),
        ({"start": "2010-01-01"}, "has no argument 'start'"),
        ({"currency": "EUR"}, "not converted"),
        ({"symbols": ["Microsoft"]}, "Did you mean MSFT"),
        ({"benchmark": "a/b/c"}, "is not a symbol"),
        ({"as_of": str(date(2999, 1, 1))}, "out of range"),
    ],
)
def test_a_call_that_answers_nothing_is_an_error_with_its_cause(arguments, words):
    result = call_tool("compare_performance", **{"symbols": ["IBM"]} | arguments)
    assert result.is_error and words in result.content[0].text


@pytest.mark.parametrize(
    ("query", "symbol"), [("microsoft", "MSFT"), ("brk.b", "BRK-B"), ("Nestle", "NESN.SW"), ("costko", "COST")]
)
def test_search_finds_the_symbol_for_a_name(query, symbol):
    assert call_tool("search_symbols", query=query).structured_content["listings"][0]["symbol"] == symbol
