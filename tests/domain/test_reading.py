"""A formula in words."""

from datetime import date

import pytest

from support.formulas import Formulas
from tieout.domain.formula import parse
from tieout.domain.formula.reading import reading_of, sentence_for

NAMES = {"A": "Acme", "B": "Bolt", "^GSPC": "S&P 500"}


def reading(text):
    return reading_of(parse(text), lambda symbol: NAMES.get(symbol, symbol), date(2013, 3, 1))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pe_ratio(A)", "Acme's latest P/E"),
        ('total_return("^GSPC", worst_day_date(A, 2012))', "the S&P 500's total return on Acme's worst day in 2012"),
        (
            "share(buybacks(A, FY2012) + capex(A, FY2012), revenue(A, FY2012))",
            "Acme's share buybacks plus capital expenditure, as a share of revenue, in fiscal 2012",
        ),
        (
            "not close(A) > sma_50(A)",
            "whether Acme's latest close is at most its latest 50-day simple moving average",
        ),
        (
            "[s for s in [A, B] if net_margin(s, FY2012) >= 0.1]",
            "those of Acme and Bolt whose net margin in fiscal 2012 is at least 10%",
        ),
        (
            "pe_ratio(max([A, B], key=lambda s: revenue(s, FY2012)))",
            "the latest P/E of the one with the highest revenue in fiscal 2012 among Acme and Bolt",
        ),
        (
            "median([net_margin(A, y) for y in fiscal_years(A, last_5_years)])",
            "Acme's median net margin over the last 5 fiscal years",
        ),
        (
            "count([total_return(A, y) > 0 for y in years(since(2008))])",
            "the number of the years since 2008 in which Acme's total return is above 0%",
        ),
        ("grown(revenue(A, FY2012), 0.14, years=5)", "Acme's revenue in fiscal 2012, grown by 14% a year for 5 years"),
        ("-net_debt(A, FY2012)", "Acme's net cash at the end of fiscal 2012"),
        ("buybacks(A, FY2012) > 0", "whether Acme's share buybacks in fiscal 2012 are above 0"),
        (
            "share(close(A) - sma_50(A), sma_50(A))",
            "the percentage by which Acme's latest close is above or below its latest 50-day simple moving average",
        ),
        (
            "total_return(A, min(years(since(2008)), key=lambda y: total_return(B, y)))",
            "Acme's total return in the year since 2008 in which Bolt's total return was lowest",
        ),
        (
            "[s for s in [s for s in [A, B] if pe_ratio(s) < 20] if all([total_return(s, y) > 0 for y in "
            "[2011, 2012]])]",
            "those of Acme and Bolt whose latest P/E is below 20 and whose total return is above 0% in each of 2011 "
            "and 2012",
        ),
        ('performance(A, 2012, measures="max_drawdown")', "the maximum drawdown of Acme in 2012"),
        ("portfolio([A, B], 2012, weights=[0.6, 0.4])", "a portfolio of Acme and Bolt in 2012, weighted 60% and 40%"),
    ],
)
def test_it_reads_as_english(text, words):
    assert reading(text) == words


def test_a_company_that_was_picked_is_not_spelt_out_again():
    picked = "max([A, B], key=pe_ratio)"
    formulas = [parse(picked), parse(f"revenue({picked}, FY2012)")]
    assert sentence_for(formulas, NAMES.get, date(2013, 3, 1)) == (
        "The one with the highest P/E among Acme and Bolt; that company's revenue in fiscal 2012."
    )


def test_formulas_that_differ_read_differently():
    formulas = {
        parse(text): text
        for name in Formulas.FAMILIES
        for seed in range(30)
        for text in [getattr(Formulas(seed), name)()]
    }
    assert len(set(map(reading, formulas.values()))) == len(formulas)
