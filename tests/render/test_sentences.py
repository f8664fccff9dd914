"""Each kind of answer opens as a person would say it. The checker proves that opening, and catches it when changed."""

import gzip
import shutil

import pytest

from support.accounts import without_facts_after
from support.data import copy_of_the_sample, falsified, make_folder, rows, weekdays
from support.formulas import calc
from tieout.domain.formula import parse, text_of
from tieout.domain.formula.naming import is_plural
from tieout.domain.formula.simplifying import simplified

DAYS = "365 * average({}(ZORV, FY2012)) / revenue(ZORV, FY2012)"
CYCLE = f"{DAYS.format('inventory')} + {DAYS.format('receivables')} - {DAYS.format('accounts_payable')}"

# A formula, its opening, and words of the opening with others that make it false.
OPENINGS = [
    (
        "per_share(-net_debt(QUOR, FY2012))",
        "Quorbel's net cash per share was $1.25 at the end of fiscal 2012",
        {"net cash": "net debt"},
    ),
    (
        "change(current_ratio(ZORV, FY2012))",
        "Zorvane's current ratio fell by 0.068 in fiscal 2012, from 2.68 to 2.61.",
        {"0.068": "0.058", "2.68 to 2.61": "2.61 to 2.68", "fiscal 2012": "fiscal 2011"},
    ),
    (
        "growth(revenue(ZORV, last_1_quarters), quarters=1)",
        "Zorvane's revenue rose by 8.57%, from $806.70 million in Q3 of fiscal 2012 to $875.80 million in Q4 of",
        {"in Q3": "in Q4", "8.57%": "8.57% a year", "rose by 8.57%": "was unchanged"},
    ),
    (
        "change(total_debt(ZORV, FY2012))",
        "Zorvane's total debt was unchanged in fiscal 2012, at $550.00 million.",
        {"$550": "$500", "fiscal 2012": "fiscal 2011"},
    ),
    (
        "total_return(AAPL, 2012) - total_return(MSFT, 2012)",
        "Apple's total return was +32.6% in 2012, 26.8 points above Microsoft's +5.8%.",
        {"above": "below", "26.8 points": "26.8%", "points above": "times"},
    ),
    (
        "revenue(ZORV, FY2012) / revenue(PEMV, FY2012)",
        "Zorvane's revenue was $3.27 billion in fiscal 2012, 2.93 times Pemvolo's $1.12 billion.",
        {"times": "above", "2.93": "3.93"},
    ),
    (
        "share(close(AAPL) - high(AAPL, 2012), high(AAPL, 2012))",
        "Apple's close was $430.47 on 1 March 2013, 38.7% below its highest close of $702.10 in 2012.",
        {"below": "above", "38.7%": "63.1%"},
    ),
    (
        "grown(close(IBM), -0.2) * shares(250)",
        "The value of 250 shares of IBM at the close on 1 March 2013, cut by 20%, would be $40,582.",
        {"cut": "grown", "250": "200", "of IBM": "of Apple"},
    ),
    (
        "dividends_per_share(PEMV, 2012) * shares(40)",
        "The dividends on 40 shares of Pemvolo were $32 in 2012.",
        {"$32": "$23"},
    ),
    (
        "count([total_return(IBM, y) > 0 for y in years(since(2008))])",
        "The number of years in which IBM had a positive total return was 4 from 2008 to 2012.",
        {"positive": "negative", "was 4": "was 5"},
    ),
    (
        "mean([total_return(IBM, y) for y in years(between(2010, 2012))])",
        "IBM's average annual total return was 15.9% from 2010 to 2012.",
        {"15.9%": "19.5%"},
    ),
    (
        "[s for s in [ZORV, PEMV, DRUV] if net_debt(s) < 0]",
        "Zorvane and Pemvolo had net cash at the latest report. Druvano did not.",
        {"net cash": "net debt", "and Pemvolo": "and Druvano"},
    ),
    (
        "[s for s in [ZORV, PEMV, DRUV] if not max_drawdown(s, 2012) < -0.25]",
        "None of them had a maximum drawdown within 25% in 2012.",
        {"within": "deeper than", "had": "did not have"},
    ),
    (
        "[s for s in [ZORV, PEMV] if not change(revenue(s, FY2012)) > 0]",
        "None of them passed the test of no rise in revenue in fiscal 2012.",
        {"no rise": "a rise"},
    ),
    (
        "min([ZORV, PEMV], key=pe_ratio)",
        "Pemvolo had the lower P/E on 1 March 2013, at 14.1, against 18.9 for Zorvane.",
        {"lower": "higher"},
    ),
    (
        "per_share(dcf(free_cash_flow(ZORV, FY2012), growth=0.08, years=5, discount=0.1, exit_multiple=15))",
        "Zorvane's DCF value per share would be $35.65. That DCF value per share is the discounted value of Zorvane's",
        {"$35.65": "$53.65", "growing 8%": "growing 9%", "That DCF value per share": "That DCF value"},
    ),
    (CYCLE, "The result for Zorvane was ", {"plus (365": "less (365"}),
    (
        "performance([MSFT, AAPL, IBM], 2012)",
        "Apple's total return was +32.6% in 2012, ahead of +5.9% for IBM and +5.8% for Microsoft.",
        {"Apple's total return was +32.6%": "Microsoft's total return was +5.8%"},
    ),
    (
        'performance(AAPL, 2012, measures="max_drawdown")',
        "Apple's maximum drawdown was -27.1% in 2012. It fell from a peak on 19 September 2012",
        {"19 September": "18 September"},
    ),
]


@pytest.mark.parametrize(("formula", "opening", "falsehoods"), OPENINGS, ids=[each[0][:60] for each in OPENINGS])
def test_its_opening_is_proved_and_each_falsehood_is_caught(formula, opening, falsehoods):
    report = calc(formula)
    assert report.summary.startswith(opening) and report.check.passed, report.summary
    assert [false for true, false in falsehoods.items() if falsified(report, true, false) == "passed"] == []


def test_the_short_name_of_a_long_formula_is_not_that_of_its_parts():
    report = calc(CYCLE)
    result, part = (calc(each).summary.split(" was ")[1].split()[0] for each in (CYCLE, CYCLE.rpartition(" - ")[0]))
    assert falsified(report, f"was {result}", f"was {part}") == "failed"


def test_a_flow_and_a_balance_share_their_years_row():
    both = calc([f"[{name}(ZORV, y) for y in [FY2011, FY2012]]" for name in ("revenue", "cash")])
    assert both.check.passed
    assert [row[1].text for row in both.sections[0].blocks[0].rows] == ["In fiscal 2011", "In fiscal 2012"]


def test_a_move_that_rounds_to_nothing_has_no_sign(tmp_path):
    data = make_folder(tmp_path, AAA=rows(weekdays("2024-01-01", 3), [50000, 50000, 49999.9]))
    report = calc("quote(AAA)", data, as_of="2024-01-03")
    assert "little changed on the day" in report.summary and "| 0.00% |" in report.text and report.check.passed


@pytest.fixture
def with_old_statements(tmp_path):
    """Pemvolo's stop in 2011."""
    data = copy_of_the_sample(tmp_path)
    file = data / "sec" / "companyfacts" / "CIK9900000002.json.gz"
    file.write_bytes(gzip.compress(without_facts_after(gzip.decompress(file.read_bytes()), "2011-03-01")))
    shutil.rmtree(data / "sec" / "filings" / "9900000002")
    return data


def test_a_screen_of_a_folder_sets_old_statements_aside(with_old_statements):
    report = calc("[s for s in stocks if net_margin(s) > 0.05]", with_old_statements)
    assert report.summary.startswith("Zorvane had a net margin above 5%") and report.check.passed
    assert "for Pemvolo: the latest statements at hand are out of date" in report.text


def test_a_named_company_with_old_statements_is_told_with_its_dates(with_old_statements):
    report = calc("[s for s in [ZORV, PEMV] if net_margin(s) > 0.05]", with_old_statements)
    assert "; Pemvolo had a net margin above 5% in the twelve months to 25 December 2010." in report.summary


def test_a_reason_that_gives_the_first_day_of_data_passes_the_check():
    report = calc("[high_52w(s) for s in [AAPL, META]]")
    assert "needs a year of prices, and the data starts on" in report.summary and report.check.passed


def test_reasons_that_repeat_go_to_the_notes():
    report = calc(["revenue(ZORV)", *(f"deposits(ZORV, FY{year})" for year in (2011, 2012))])
    assert report.summary.count("No figure") == 1 and report.text.count("No figure") == 2 and report.check.passed


@pytest.mark.parametrize(
    ("measure", "is_so"),
    [("operating expenses", True), ("dividends per share", True), ("EV/sales", False), ("debt to assets", False)],
)
def test_a_measure_is_plural_where_its_head_noun_is(measure, is_so):
    assert is_plural(measure) == is_so


@pytest.mark.parametrize(
    ("formula", "plainer"),
    [
        ("not close(A) >= 5", "close(A) < 5"),
        ("price(120) * 1", "price(120)"),
        (
            "[s for s in [s for s in [A, B] if close(s) > 1] if beta(s) > 1]",
            "[s for s in [A, B] if close(s) > 1 and beta(s) > 1]",
        ),
    ],
)
def test_a_formula_is_told_in_its_plainest_form(formula, plainer):
    assert text_of(simplified(parse(formula))) == plainer
