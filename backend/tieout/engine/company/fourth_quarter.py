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
HOW = (
    "is derived, as no filing gives it: the quarter's income over its average share count, each worked out from the "
    "year and the year to date. The company's own figure may differ slightly"
)


def can_derive(ledger: Ledger, metric: Metric) -> bool:
    period = ledger.period
    is_a_fourth = period.kind == "quarter" and any(year.end == period.end for year in ledger.books.years)
    return metric.item in COUNTS and is_a_fourth


def derived_eps(ledger: Ledger, metric: Metric) -> Fact:
    books, quarter, name = ledger.books, ledger.period, metric.item or ""
    year = next(each for each in books.years if each.end == quarter.end)
    earlier = replace(quarter, start=year.start, end=quarter.start - DAY)
    earned = books.figure(_income_behind(books, name, [year, earlier]), quarter)
    wanted = [(COUNTS[name], year), (COUNTS[name], earlier)]
    # A period with a loss counts no dilution. So a loss has none, and a profit after losses takes the year's.
    if name == "eps_diluted" and (earned.value < 0 or books.figure(name, earlier).value < 0):
        wanted = [("basic_shares", year), ("basic_shares", earlier), *(wanted[:1] if earned.value > 0 else [])]
    found = [books.figure(item, period) for item, period in wanted]
    counts = [figures.as_an_input(ledger, catalogue.metric("share_count"), each) for each in found]
    days: Params = {"days": _days(year), "earlier_days": _days(earlier)}
    own = average_of_the_rest(counts[0].number, counts[1].number, _days(year), _days(earlier))
    if not 1 / ONE_BASIS < own / counts[1].number < ONE_BASIS:
        raise Withheld("no filing gives it, and its share count moved too far in that year for it to be derived")
    fact = figures.computed(
        ledger,
        metric,
        [figures.as_an_input(ledger, catalogue.metric("net_income"), earned), *counts],
        days | {"remark": "derived"},
        method="eps_of_the_rest",
        formula="derived: the quarter's income / the average shares that those of the year and of nine months leave it",
        share_basis=figures.share_basis(ledger, found[0]),
    )
    figures.remark_on(ledger, fact, "derived", HOW)
    return fact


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
