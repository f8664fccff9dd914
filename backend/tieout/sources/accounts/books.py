"""A company's statements as they stood on one day."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from tieout.domain.errors import Withheld
from tieout.sources.accounts.columns import Column
from tieout.sources.accounts.debt import DEBT_ITEMS
from tieout.sources.accounts.figures import Figure, Filed, FiscalPeriod
from tieout.sources.accounts.filings import DAY, YEAR_DAYS, Filing, near
from tieout.sources.accounts.fiscal import Calendar
from tieout.sources.accounts.items import Item, line_items
from tieout.sources.accounts.ledger import Ledger
from tieout.sources.accounts.routes import routes
from tieout.sources.accounts.shares import FLOAT_TAG, shares_outstanding

FINANCIAL_KINDS = ("bank", "insurer", "broker")

# How far comparatives may have been revised before a sum across the revision is withheld. A quarter is a small
# difference of large figures, which magnifies the error.
TOLERANCE = {"quarter": 0.01, "ttm": 0.03, "year": 0.01}


class Books:
    """Made by `Accounts.known_on`. Lists of periods are oldest first."""

    def __init__(self, filings: Sequence[Filing], by_end: Mapping[date, Sequence[Column]], calendar: Calendar) -> None:
        reports = [f for f in filings if f.statements and f.currency and f.role != "recast"] or filings
        self.currency = reports[-1].currency
        self.last_filed = reports[-1].filed
        self.years = calendar.years
        self.quarters = calendar.quarters
        self.financial_kind = _financial_kind(reports)
        self._filings = filings
        self._calendar = calendar
        self._ledger = Ledger(by_end, len(filings), self.currency)

    def trailing(self, ending: FiscalPeriod | None = None) -> FiscalPeriod:
        """The twelve months that end with a period, by default the latest. At a year's end, that is the year."""
        whole = [*self._calendar.trailing, *self.years]
        last = ending or max([*self.quarters, *whole], key=lambda period: period.end)
        if found := next((period for period in reversed(whole) if period.end == last.end), None):
            return found
        for start in [q.end + DAY for q in self.quarters] + [q.start for q in self.quarters]:
            if (last.end - start).days + 1 in YEAR_DAYS:
                return replace(last, kind="ttm", start=start)
        raise Withheld(f"its reports do not cover the twelve months to {last.end}")

    def year_before(self, period: FiscalPeriod) -> FiscalPeriod:
        among = {"year": self.years, "quarter": self.quarters, "ttm": [*self._calendar.trailing, *self.quarters]}
        for earlier in among[period.kind]:
            if (period.end - earlier.end).days in YEAR_DAYS:
                return self.trailing(earlier) if period.kind == "ttm" else earlier
        raise Withheld(f"its reports hold no like period a year before the one that ended on {period.end}")

    def figure(self, item: str, period: FiscalPeriod) -> Figure:
        """A flow over the period, or a balance at its end."""
        line = line_items()[item]
        if line.instant:
            return self._balance(line, period.end)
        return self._ledger.latest(item, period.start, period.end) or self._derived(line, period)

    def opening(self, item: str, period: FiscalPeriod) -> Figure:
        """The balance with which the period began."""
        ends = (earlier.end for earlier in (*self.years, *self.quarters) if near(earlier.end, period.start))
        return self._balance(line_items()[item], next(ends, period.start - DAY))

    def shares_outstanding(self) -> Figure:
        """The cover page's count, or else the balance sheet's, or else the latest average; the tag says which."""
        periods = [*self.quarters[-1:], *self.years[-1:]]
        latest = [period for period in periods if period.end == max(other.end for other in periods)]
        return shares_outstanding(self._filings, self._ledger, latest)

    def public_float(self) -> Filed | None:
        for filing in reversed(self._filings):
            if filing.public_float:
                day, worth = filing.public_float
                return Filed(worth, None, day, filing.filed, filing.accession, filing.form, FLOAT_TAG)
        return None

    def _balance(self, line: Item, day: date) -> Figure:
        debt = line.name in DEBT_ITEMS
        if figure := self._ledger.debt(line.name, day) if debt else self._ledger.latest(line.name, None, day):
            return figure
        if debt:
            raise Withheld(f"its reports show no debt on {day}, or too little of it to give its {line.label}")
        raise Withheld(f"the lines read from its statements give no {line.label} for {day}")

    def _derived(self, line: Item, period: FiscalPeriod) -> Figure:
        missing = f"the lines read from its statements give no {line.label} for {period.start} to {period.end}"
        if not line.additive and (line.unit == "shares" or period.kind != "ttm"):
            raise Withheld(f"{missing}, and that cannot be worked out from other periods")
        open_routes = [route for route in routes(period, self._calendar) if self._ledger.covers(line.name, route)]
        if not open_routes:
            raise Withheld(missing)
        # A split changes per-share comparatives but not the basis of the accounts, and the caller rebases for it.
        rebased = line.unit == "per_share" and period.kind == "ttm"
        for route in open_routes:
            figure = self._ledger.combine(
                line.name, route, "net_income" if rebased else line.name, TOLERANCE[period.kind]
            )
            if figure and (line.signed or rebased or figure.value >= 0):
                return figure
        raise Withheld(
            f"its {line.label} for {period.start} to {period.end} would mix figures from before and after "
            "a restatement or a change of presentation"
        )


def _financial_kind(reports: Sequence[Filing]) -> str | None:
    """Tells a financial company by its last year of reports, since one quarter's may lack the telling tags."""
    whole = [filing for filing in reports[-4:] if len(filing.tags) * 2 >= max(len(f.tags) for f in reports[-4:])]
    return next((filing.kind for filing in reversed(whole) if filing.kind in FINANCIAL_KINDS), None)
