"""Screens over a list, a group, the holdings and the data folder."""

import pytest

import tieout
from support.data import answered, call_tool, falsified, make_folder, rows, weekdays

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
    report = answered(f"{question} No chart.", folder, as_of=DAYS[-1], **more)
    table = report.sections[0].blocks[0]
    return (
        [row[0].text.strip(")").rpartition("(")[2] for row in table.rows] if not table.title.startswith("The") else []
    )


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
    (note,) = [each for each in report.warnings if each.startswith("Set aside")]
    assert all(words in note for words in ("NKE (its data starts", "IBM (its data ends", "^GSPC (it is a price index"))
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


def test_the_level_is_a_fact_and_the_figures_are_checked(folder):
    report = answered("Which of AAPL, MSFT and KO have a price above $120? No chart.", folder, as_of=DAYS[-1])
    assert [(fact.value, fact.kind) for fact in report.facts if fact.metric == "threshold"] == [(120, "assumption")]
    assert (
        falsified(report, "$150.00 for MSFT", "$150.00 for KO")
        == falsified(report, "above $120", "above $220")
        == "failed"
    )
