"""Screens over a list, a group, the holdings and the data folder."""

import pytest

import tieout
from support.data import answered, call_tool, falsified, make_folder, rows, values, weekdays

DAYS = weekdays("2023-01-02", 300)


def line(first, last, days=DAYS, **columns):
    return rows(days, [round(first + (last - first) * n / (len(days) - 1), 2) for n in range(len(days))], **columns)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    paid = [0.5 * (n % 63 == 5) for n in range(300)]
    files = {
        "AAPL": line(100, 200), "MSFT": line(100, 150), "KO": line(100, 50, adjusted=None, dividends=paid),
        "PEP": line(100, 90), "SPY": line(100, 120), "^GSPC": line(100, 900), "NKE": line(10, 90, DAYS[280:]),
        "IBM": line(10, 90, DAYS[:100]),
    }  # fmt: skip
    return make_folder(tmp_path_factory.mktemp("screened"), **files)


def passed(question, folder, **more):
    return answered(f"{question} No chart.", folder, as_of=DAYS[-1], **more).extracted_request.found


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which of AAPL, MSFT, KO and PEP have an RSI under 30?", {"KO", "PEP"}),
        ("Which of AAPL, MSFT and KO are oversold?", {"KO"}),
        ("Which of AAPL, MSFT and KO have RSI > 70 and a price below $160?", {"MSFT"}),
        ("Which of AAPL, MSFT and KO are above their 200-day?", {"AAPL", "MSFT"}),
        ("Which of AAPL, KO and PEP fell more than 20% in 2023?", {"KO"}),
        ("Which of AAPL, KO and PEP were down in 2023?", {"KO", "PEP"}),
        ("Which of AAPL, MSFT, KO and PEP beat SPY in 2023?", {"AAPL", "MSFT"}),
        ("Which of AAPL, MSFT and KO are within 5% of their 52-week high?", {"AAPL", "MSFT"}),
        ("Which of AAPL, KO and PEP had a drawdown of more than 20% in 2023?", {"KO"}),
        ("Which of AAPL, MSFT and KO trade between $100 and $160?", {"MSFT"}),
        ("Which stocks yield more than 3%?", {"KO"}),
        ("Which of AAPL and MSFT have an RSI under 30?", set()),
        ("Which of AAPL, MSFT and KO are not above their 200-day?", {"KO"}),
        ("Which of AAPL, MSFT and KO have a price below $60 or above $160?", {"AAPL", "KO"}),
        ("Which of AAPL, MSFT and KO cost at least $150?", {"AAPL", "MSFT"}),
        ("Which of AAPL, KO and PEP are down more than 20% from their high?", {"KO"}),
        ("Which tech stocks were up in 2023, except Apple?", {"MSFT"}),
    ],
)
def test_conditions(folder, question, expected):
    assert set(passed(question, folder)) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Top three by return this year", ["AAPL", "MSFT", "SPY"]),
        ("The 2 worst stocks in 2023", ["KO", "PEP"]),
        ("Bottom two by return this year", ["KO", "PEP"]),
        ("Top 2 stocks by return in 2023 with a price under $160", ["MSFT", "PEP"]),
    ],
)
def test_rankings_of_the_data_folder(folder, question, expected):
    assert passed(question, folder) == expected


def test_what_cannot_be_judged_is_set_aside_by_name_and_shortens_nothing(folder):
    report = answered("Top three by return this year, no chart", folder, as_of=DAYS[-1])
    reasons = ("Nike: its data starts", "IBM: its data", "S&P 500: it is a price index")
    assert all(words in report.summary for words in reasons)
    assert "so far in 2024" in report.summary


def test_in_a_named_list_a_price_index_puts_all_on_price(folder):
    reply = call_tool(
        "screen_symbols", folder, symbols=["KO", "^GSPC"], metrics=["total_return"], as_of=DAYS[-1]
    ).structured_content
    assert (reply["metrics"], reply["passed"]) == (["price_return"], ["^GSPC", "KO"])


def test_these_are_the_holdings_or_the_last_questions_companies(folder):
    question = "Which of these have an RSI under 30?"
    assert passed(question, folder, holdings=[{"symbol": "AAPL"}, {"symbol": "KO"}]) == ["KO"]
    earlier = answered("Compare MSFT and PEP, no chart", folder, as_of=DAYS[-1])
    assert passed(question, folder, follows=earlier) == ["PEP"]


def test_after_a_screen_those_are_the_ones_that_passed(folder):
    earlier = answered("Which stocks were down in 2023? No chart.", folder, as_of=DAYS[-1])
    assert passed("Which of those have a price above $60?", folder, follows=earlier) == ["PEP"]


@pytest.mark.parametrize("question", ["Best lithium stocks in 2023", "Which Dow stocks have an RSI under 30?"])
def test_a_set_that_is_not_known_is_not_taken_for_the_whole_folder(folder, question):
    assert tieout.ask(question, data=folder, as_of=DAYS[-1]).extracted_request.outcome == "clarify"


def test_with_no_set_at_hand_it_asks_for_one():
    assert tieout.ask("Which stocks have an RSI under 30?").extracted_request.reason == "no_subject"


def test_the_level_is_a_fact_and_who_passed_is_checked(folder):
    report = answered("Which of AAPL, MSFT and KO have a price above $120? No chart.", folder, as_of=DAYS[-1])
    assert [(fact.value, fact.kind) for fact in report.facts if fact.metric == "constant"] == [(120, "assumption")]
    assert falsified(report, "and Microsoft had", "and Coca-Cola had") == "failed"
    assert falsified(report, "above $120", "above $220") != "passed"


def screened(folder, **arguments):
    return call_tool("screen_symbols", folder, as_of=DAYS[-1], **arguments).structured_content


def condition(metric, side, level, **more):
    return {"metric": metric, "side": side, "level": level} | more


@pytest.mark.parametrize(
    ("arguments", "passing", "failing"),
    [
        ({"where": [condition("close", "at_least", 150)]}, ["AAPL", "MSFT"], ["PEP", "KO"]),
        ({"where": [condition("close", "above", 150, currency="USD")]}, ["AAPL"], ["MSFT", "PEP", "KO"]),
        (
            {"where": [condition("close", "below", 160), condition("rsi_14", "above", 70)]},
            ["MSFT"],
            ["KO", "PEP", "AAPL"],
        ),
        (
            {"where": [condition("close", "below", 60), condition("close", "above", 160)], "any_of": True},
            ["KO", "AAPL"],
            ["PEP", "MSFT"],
        ),
        ({"where": [condition("max_drawdown", "above", 0.05)], "exclude": ["msft"]}, ["KO", "PEP"], ["AAPL"]),
        ({"metrics": ["total_return"], "top": 1, "rank": "lowest"}, ["KO"], ["PEP", "MSFT", "AAPL"]),
    ],
)  # fmt: skip
def test_the_tool_orders_those_that_pass_and_those_that_fail(folder, arguments, passing, failing):
    reply = screened(folder, symbols=["AAPL", "MSFT", "KO", "PEP"], **arguments)
    assert (reply["passed"], reply.get("failed", [])) == (passing, failing)


@pytest.mark.parametrize("symbols", [None, ["AAPL", "MSFT", "KO", "NKE", "IBM"]])
def test_the_tool_sets_short_data_aside_and_shortens_no_window(folder, symbols):
    reply = screened(folder, symbols=symbols, metrics=["total_return", "close"], chart=True)
    assert reply["passed"][:2] == ["AAPL", "MSFT"] and reply["metrics"] == ["total_return", "close"]
    assert {"NKE", "IBM"} <= {gap["symbol"] for gap in reply["withheld"]} - {*reply["passed"], *reply.get("failed", [])}
    assert max(fact["start"] for fact in reply["facts"] if fact["metric"] == "total_return") < "2023-03"


def test_the_tool_takes_a_symbol_with_no_close_in_the_window_for_no_error(folder):
    reply = screened(folder, symbols=["AAPL", "IBM"], metrics=["total_return"], period="ytd")
    assert (reply["passed"], reply["withheld"][0]["symbol"]) == (["AAPL"], "IBM") and "errors" not in reply


def test_the_tool_sets_a_price_in_another_currency_aside(tmp_path):
    reply = screened(
        make_folder(tmp_path, KO=line(9, 50), PEP=line(9, 90), **{"VOD.L": line(9, 70)}), metrics=["close"]
    )
    assert reply["passed"] == ["PEP", "KO"] and "not in USD" in reply["withheld"][0]["reason"]


def test_the_tool_reads_filed_figures_in_one_fiscal_period():
    asked = {"symbols": ["ZORV", "PEMV"], "where": [condition("revenue", "above", 3e9)]}
    whens = [{}, {"fiscal_period": "FY2011"}, {"period": "year:2011"}, {"period": "last_6_months"}]
    found = [call_tool("screen_symbols", **asked | when).structured_content.get("passed", []) for when in whens]
    assert found == [["ZORV"], [], [], ["ZORV"]]


def test_the_screening_tool_takes_one_fiscal_period():
    asked = {"symbols": ["ZORV"], "metrics": ["revenue"]}
    found = values(call_tool("screen_symbols", fiscal_period="FY2011", **asked))
    assert found["ZORV", "revenue"] == pytest.approx(2883e6, abs=1e6)
    refused = call_tool("screen_symbols", fiscal_period="FY2010..FY2012", **asked)
    assert refused.is_error and "not one fiscal period" in refused.content[0].text
