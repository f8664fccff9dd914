"""The tables that reports and releases share: the three statements, and revenue by segment, product and region."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from invented import parts
from invented.ledger import Books, Figures
from invented.lines import Line, lines_of
from invented.markup import Figure, Members, Page, Period, bold, long_date, row, table, wide
from invented.schedule import DAY, Quarter
from invented.spec import Share

Span = list[Quarter]
LENGTHS = {1: "Three Months Ended", 2: "Six Months Ended", 3: "Nine Months Ended", 4: "Year Ended"}
IN_MILLIONS = "<p>(In millions)</p>\n"
SEGMENTS = "us-gaap:StatementBusinessSegmentsAxis"
OPERATING = ("srt:ConsolidationItemsAxis", "us-gaap:OperatingSegmentsMember")
CORPORATE = ("srt:ConsolidationItemsAxis", "us-gaap:CorporateNonSegmentMember")


class Tables:
    def __init__(self, page: Page, books: Books, quarter: Quarter, is_annual: bool = False) -> None:
        """An annual report gives three years. Any other gives two quarters, and their years to date."""
        self.page, self.books, self.quarter = page, books, quarter
        self.company, self.day = page.company, quarter.filed.date()
        years = range(quarter.year, quarter.year - (3 if is_annual else 2), -1)
        self.to_date = [books.year_to(year, quarter.number) for year in years]
        alone = [] if is_annual or quarter.number == 1 else [span[-1:] for span in self.to_date]
        self.spans = alone + self.to_date
        self.ends = [quarter.end, self.to_date[0][0].start - DAY]

    def statements(self) -> str:
        titles = self.company.report.titles
        return "".join(
            [
                bold(titles["income"]) + "<p>(In millions, except per share amounts)</p>\n" + self._income(),
                bold(titles["balance"]) + IN_MILLIONS + self._balance(),
                bold(titles["cash_flow"]) + IN_MILLIONS + self._cash_flow(),
            ]
        )

    def _income(self) -> str:
        columns = {period_of(span): self.books.flows(span, self.day) for span in self.spans}
        return table([*headers(self.spans), *self._lines(self.lines("income"), columns)])

    def _balance(self) -> str:
        columns = {Period(None, end): self.books.balance(end, self.day) for end in self.ends}
        return table([days(self.ends), *self._lines(self.lines("balance"), columns)])

    def _cash_flow(self) -> str:
        columns = {period_of(span): self.books.flows(span, self.day) for span in self.to_date}
        opening = self.lines("income")["net_income"].model_copy(update={"heading": "Operating activities:"})
        rows = self._lines({"net_income": opening} | self.lines("cash_flow"), columns)
        cash = self.lines("balance")["cash"]
        starts, ends = [span[0].start - DAY for span in self.to_date], [span[-1].end for span in self.to_date]
        for moment, dates in (("beginning", starts), ("end", ends)):
            held = [Figure(cash.tag, self.books.balance(day, self.day)["cash"], Period(None, day)) for day in dates]
            rows.append(self.row(f"{cash.label}, {moment} of period", held, moment == "end"))
        return table([*headers(self.to_date), *rows])

    def lines(self, statement: str) -> dict[str, Line]:
        """In the company's own words."""
        own = self.company.report.labels
        return {
            name: line.model_copy(update={"label": own.get(name, line.printed or line.label)})
            for name, line in lines_of(self.company, statement, self.day).items()
        }

    def _lines(self, lines: dict[str, Line], columns: dict[Period, Figures]) -> list[str]:
        rows = list[str]()
        for place, (name, line) in enumerate(lines.items()):
            figures = [Figure(line.tag, each[name], period, line.unit) for period, each in columns.items()]
            rows += [row(line.heading)] if line.heading else []
            rows.append(self.row(line.label, figures, place == 0, line.is_negated))
        return rows

    def row(self, label: str, figures: Sequence[Figure], has_a_dollar: bool = False, is_negated: bool = False) -> str:
        return row(label, [self.page.cells(each, has_a_dollar, is_negated) for each in figures])

    def segments(self) -> str:
        company, books, day = self.company, self.books, self.day
        sales = [parts.revenue(company.parts.products, books, span, day) for span in self.spans]
        earned = [parts.operating_income(company, books, span, day) for span in self.spans]
        sales, earned = ([parts.by_segment(company, each, self.quarter.year) for each in of] for of in (sales, earned))
        members: dict[str, Members] = {name: (OPERATING, (SEGMENTS, self.member(name))) for name in sales[0]}
        revenue, income = (self.lines("income")[name] for name in ("revenue", "operating_income"))
        corporate = [
            Figure(income.tag, -parts.corporate_costs(books, span, day), period_of(span), members=(CORPORATE,))
            for span in self.spans
        ]
        rows = [row(f"{revenue.label}:"), *self._parts(revenue.tag, sales, members), self._total("revenue")]
        rows += [row(f"{income.label}:"), *self._parts(income.tag, earned, members)]
        rows += [self.row("Corporate and unallocated", corporate), self._total("operating_income")]
        return table([*headers(self.spans), *rows])

    def revenue_by(self, shares: Sequence[Share], axis: str) -> str:
        columns = [parts.revenue(shares, self.books, span, self.day) for span in self.spans]
        members: dict[str, Members] = {each.name: ((axis, each.member or self.member(each.name)),) for each in shares}
        rows = self._parts(self.lines("income")["revenue"].tag, columns, members)
        return table([*headers(self.spans), *rows, self._total("revenue")])

    def member(self, name: str) -> str:
        return f"{self.company.symbol.lower()}:{''.join(filter(str.isalnum, name.title()))}Member"

    def _parts(self, tag: str, columns: list[dict[str, int]], members: dict[str, Members]) -> list[str]:
        rows = []
        for place, name in enumerate(members):
            pairs = zip(self.spans, columns, strict=True)
            figures = [Figure(tag, each[name], period_of(span), members=members[name]) for span, each in pairs]
            rows.append(self.row(name, figures, place == 0))
        return rows

    def _total(self, name: str) -> str:
        line = self.lines("income")[name]
        figures = [Figure(line.tag, self.books.flows(span, self.day)[name], period_of(span)) for span in self.spans]
        return self.row(f"Total {line.label.lower()}", figures, True)


def period_of(span: Span) -> Period:
    return Period(span[0].start, span[-1].end)


def headers(spans: Sequence[Span]) -> list[str]:
    lengths = [wide(LENGTHS[length], len(list(alike))) for length, alike in groupby(spans, len)]
    return [row("", lengths), days([span[-1].end for span in spans])]


def days(ends: Sequence[date]) -> str:
    return row("", [wide(long_date(end)) for end in ends])
