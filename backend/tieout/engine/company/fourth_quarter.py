"""A fourth quarter's EPS where no report gives one, since a 10-K states only the year's.

The year's EPS less that of nine months is out by cents wherever the share count moved. So the quarter's income is set
against the quarter's own average count, which follows from the averages of the year and of the nine months.
"""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from tieout.domain import catalogue
from tieout.domain.catalogue import Metric
from tieout.domain.errors import Withheld
from tieout.domain.facts import Fact, Params
from tieout.domain.periods import DAY
from tieout.engine.company import figures
from tieout.engine.company.figures import ONE_BASIS, Ledger
from tieout.engine.maths.accounts import average_of_the_rest

if TYPE_CHECKING:
    from tieout.sources.accounts import Books, FiscalPeriod

INCOMES = {"eps_basic": ["income_to_common", "net_income"]}
INCOMES["eps_diluted"] = [*INCOMES["eps_basic"], "diluted_income"]
COUNTS = {"eps_basic": "basic_shares", "eps_diluted": "diluted_shares"}
CENT, CLOSE = 0.01, 0.01  # how nearly income over shares must give the EPS that was filed
STEADY_DILUTION = 0.015  # of the basic count; subtraction triples it
MOST_PUT_BACK = 0.1
HOW = (
    "fourth-quarter EPS is derived, as no filing gives it: it is the quarter's income over its average share count, "
    "each worked out from the year and the year to date. The company's own figure may differ"
)


def can_derive(ledger: Ledger, metric: Metric) -> bool:
    period = ledger.period
    is_a_fourth = period.kind == "quarter" and any(year.end == period.end for year in ledger.books.years)
    return metric.item in COUNTS and is_a_fourth


def derived_eps(ledger: Ledger, metric: Metric) -> Fact:
    books, quarter, name = ledger.books, ledger.period, metric.item or ""
    year = next(each for each in books.years if each.end == quarter.end)
    earlier = replace(quarter, kind="to_date", quarter=3, start=year.start, end=quarter.start - DAY)
    income, wanted = _income_behind(books, name, [year, earlier]), [(COUNTS[name], year), (COUNTS[name], earlier)]
    if name == "eps_diluted" and _dilution_changed(books, quarter, year, earlier):
        # A loss has no dilution, and a profit takes the year's. What is put back for it changes with the dilution.
        common = _income_behind(books, "eps_basic", [year, earlier])
        is_a_profit = books.figure(common, quarter).value > 0
        whole, own = (books.figure(each, year).value for each in (income, common))
        if is_a_profit and abs(whole - own) > MOST_PUT_BACK * abs(whole):
            raise Withheld("no filing gives it, and its dilution changed too much in that year for it to be derived")
        income = common
        wanted = [("basic_shares", year), ("basic_shares", earlier), *(wanted[:1] if is_a_profit else [])]
    earned = books.figure(income, quarter)
    found = [books.figure(item, period) for item, period in wanted]
    counts = [figures.as_an_input(ledger, catalogue.metric("share_count"), each) for each in found]
    days: Params = {"days": _days(year), "earlier_days": _days(earlier)}
    count = average_of_the_rest(counts[0].number, counts[1].number, _days(year), _days(earlier))
    if not 1 / ONE_BASIS < count / counts[1].number < ONE_BASIS:
        raise Withheld("no filing gives it, and its share count moved too far in that year for it to be derived")
    ledger.call.warn(f"For {ledger.symbol}, {HOW}.", "remark")
    return figures.computed(
        ledger,
        metric,
        [figures.as_an_input(ledger, catalogue.metric("net_income"), earned), *counts],
        days | {"remark": "derived"},
        method="eps_of_the_rest",
        formula="derived: the quarter's income / the average shares that those of the year and of nine months leave it",
        share_basis=figures.share_basis(ledger, found[0]),
    )


def _dilution_changed(books: "Books", quarter: "FiscalPeriod", year: "FiscalPeriod", earlier: "FiscalPeriod") -> bool:
    """Then the diluted counts of the year and of nine months hold different things, and cannot be subtracted."""
    if any(books.figure("net_income", each).value < 0 for each in (quarter, earlier)):
        return True
    whole, before = (
        books.figure("diluted_shares", each).value / books.figure("basic_shares", each).value
        for each in (year, earlier)
    )
    return abs(whole - before) > STEADY_DILUTION


def _income_behind(books: "Books", eps: str, periods: list["FiscalPeriod"]) -> str:
    """The line of income that gives the EPS which the company did file, as it has preferred dividends or not."""
    misses = {}
    for item in INCOMES[eps]:
        with suppress(Withheld):
            misses[item] = max(_miss(books, item, eps, period) for period in periods)
    if not misses:
        raise Withheld("no filing gives it, nor all the figures of the year and the year to date that it follows from")
    if misses[best := min(misses, key=misses.__getitem__)] > 1:
        raise Withheld("no filing gives it, and its income and share count do not bear out the EPS that it did file")
    return best


def _miss(books: "Books", income: str, eps: str, period: "FiscalPeriod") -> float:
    """As a multiple of what rounding allows."""
    filed, earned, count = (books.figure(item, period).value for item in (eps, income, COUNTS[eps]))
    return abs(earned / count - filed) / (CENT + CLOSE * abs(filed))


def _days(period: "FiscalPeriod") -> int:
    return (period.end - period.start).days + 1
