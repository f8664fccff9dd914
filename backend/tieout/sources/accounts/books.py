"""A company's statements as they stood on one day."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from tieout.domain.errors import NotFiled, Withheld
from tieout.sources.accounts import identities, quarters, sums
from tieout.sources.accounts.columns import Column
from tieout.sources.accounts.debt import DEBT_ITEMS
from tieout.sources.accounts.figures import Figure, Filed, FiscalPeriod, Remark
from tieout.sources.accounts.filings import DAY, YEAR_DAYS, Filing, Span, near
from tieout.sources.accounts.fiscal import Calendar
from tieout.sources.accounts.items import Item, line_items
from tieout.sources.accounts.ledger import Ledger
from tieout.sources.accounts.routes import routes
from tieout.sources.accounts.shares import FLOAT_TAG, shares_outstanding

FINANCIAL_KINDS = ("bank", "insurer", "broker")

# How far comparatives may have been revised before a sum across the revision is withheld. A quarter is a small
# difference of large figures, which magnifies the error.
TOLERANCE = {"quarter": 0.01, "ttm": 0.03, "year": 0.01, "to_date": 0.01}
APART_FROM_ITS_YEAR = Remark("apart_from_its_year", "cannot be added up to the year's, as happens after a restatement")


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
        self._findings: dict[tuple[str, Span], quarters.Findings] = {}
        self._years_that_foot: dict[tuple[str, FiscalPeriod], bool] = {}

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

    def year_to(self, quarter: FiscalPeriod) -> FiscalPeriod | None:
        """The year to date that ends with a second or a third quarter."""
        frame = next((each for each in reversed(self._calendar.frames) if each.start < quarter.end <= each.end), None)
        return replace(quarter, kind="to_date", start=frame.start) if frame and quarter.quarter in (2, 3) else None

    def year_before(self, period: FiscalPeriod) -> FiscalPeriod:
        if period.kind == "to_date" and (earlier := self.year_to(self.year_before(replace(period, kind="quarter")))):
            return earlier
        among = {
            "to_date": [],
            "year": self.years,
            "quarter": self.quarters,
            "ttm": [*self._calendar.trailing, *self.quarters],
        }
        for earlier in among[period.kind]:
            if (period.end - earlier.end).days in YEAR_DAYS:
                return self.trailing(earlier) if period.kind == "ttm" else earlier
        raise Withheld(f"its reports hold no like period a year before the one that ended on {period.end}")

    def figure(self, item: str, period: FiscalPeriod) -> Figure:
        """A flow over the period, or a balance at its end. One that does not foot is withheld, or has a remark."""
        line = line_items()[item]
        if line.instant:
            return self._balance(line, period.end)
        figure = self._flow(line, period)
        is_apart = period.kind == "quarter" and line.unit == "money" and not self._year_foots(line, period)
        return figure.remarked(APART_FROM_ITS_YEAR if is_apart and not figure.remarks else None)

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
        if figure := self._ledger.debt(line.name, day) if debt else self._filed(line.name, None, day):
            return figure
        if debt:
            raise Withheld(f"its reports show no debt on {day}, or too little of it to give its {line.label}")
        raise NotFiled(f"the lines read from its statements give no {line.label} for {day}")

    def _filed(self, name: str, start: date | None, end: date) -> Figure | None:
        if figure := self._ledger.latest(name, start, end):
            return figure.remarked(identities.unexplained(name, lambda other: self._ledger.latest(other, start, end)))
        if fault := self._ledger.fault(name, start, end):
            raise Withheld(fault)
        return None

    def _flow(self, line: Item, period: FiscalPeriod) -> Figure:
        if isinstance(finding := self._finding(line, Span(period.start, period.end)), str):
            raise Withheld(finding)
        return finding or self._filed(line.name, period.start, period.end) or self._derived(line, period)

    def _finding(self, line: Item, span: Span) -> Figure | str | None:
        """What the other periods of its year say against a span's filed figure."""
        frame = next((each for each in reversed(self._calendar.frames) if each.start < span.end <= each.end), None)
        if not frame or not line.additive:
            return None
        if (line.name, frame) not in self._findings:
            inside = [Span(q.start, q.end) for q in self.quarters if frame.start < q.end <= frame.end]
            unbroken = [each for count, each in enumerate(inside, 1) if Span(frame.start, each.end).quarters == count]
            self._findings[line.name, frame] = quarters.findings(line, self._ledger, frame, unbroken)
        return self._findings[line.name, frame].get(span)

    def _year_foots(self, line: Item, quarter: FiscalPeriod) -> bool:
        """True, too, where the year or one of its quarters has no figure."""
        year = next((each for each in self.years if each.start < quarter.end <= each.end), None)
        if not year:
            return True
        if (line.name, year) not in self._years_that_foot:
            parts = [each for each in self.quarters if year.start < each.end <= year.end]
            try:
                terms = [(-1 if each is year else 1, self._flow(line, each).value) for each in (year, *parts)]
                self._years_that_foot[line.name, year] = len(parts) != 4 or sums.adds_up(terms)
            except Withheld:
                self._years_that_foot[line.name, year] = True
        return self._years_that_foot[line.name, year]

    def _derived(self, line: Item, period: FiscalPeriod) -> Figure:
        missing = f"the lines read from its statements give no {line.label} for {period.start} to {period.end}"
        if not line.additive and (line.unit == "shares" or period.kind != "ttm"):
            raise Withheld(f"{missing}, and that cannot be worked out from other periods")
        open_routes = [route for route in routes(period, self._calendar) if self._ledger.covers(line.name, route)]
        if not open_routes:
            raise NotFiled(missing)
        open_routes = [route for route in open_routes if not any(self._finding(line, span) for _, span in route)]
        if not open_routes:
            raise Withheld(f"its {line.label} would be worked out from periods that do not add up as filed")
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
