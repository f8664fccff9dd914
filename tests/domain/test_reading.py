"""A formula in words."""

from datetime import date

import pytest

from support.formulas import Formulas
from tieout.domain.formula import parse
from tieout.domain.formula.reading import reading_of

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
            "Acme's share buybacks plus capital expenditure, as a share of revenue in fiscal 2012",
        ),
        (
            "not close(A) > sma_50(A)",
            "whether Acme's latest close is not above its latest 50-day simple moving average",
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
            "the median of Acme's net margin across the last 5 fiscal years",
        ),
        (
            "count([total_return(A, y) > 0 for y in years(since(2008))])",
            "the number of the years since 2008 in which Acme's total return is above 0%",
        ),
        ("grown(revenue(A, FY2012), 0.14, years=5)", "Acme's revenue in fiscal 2012 grown by 14% a year for 5 years"),
    ],
)
def test_it_reads_as_english(text, words):
    assert reading(text) == words


def test_formulas_that_differ_read_differently():
    formulas = {
        parse(text): text
        for name in Formulas.FAMILIES
        for seed in range(30)
        for text in [getattr(Formulas(seed), name)()]
    }
    assert len(set(map(reading, formulas.values()))) == len(formulas)
