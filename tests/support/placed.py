"""An invented filer whose company facts and inline XBRL reports tell the same story."""

from html import escape

from support.accounts import Company, year
from support.data import make_folder, rows, weekdays
from support.sec import filing, submissions, ticker_table, write_files

CIK, AS_OF = 7, "2025-03-03"
YEARS = range(2019, 2025)
ROW = "Net sales <img src=x onerror=window.hit=1> & =services"
COVER = "dei:EntityCommonStockSharesOutstanding"
ALIKE = {"A": (700_000_000, 2.0), "B": (290_000_000, 2.0)}  # each class's count and earnings per share
BALANCE_SHEET_SHARES = 995_000_000


def revenue(number):
    return (number - 2010) * 1_000


class Report:
    """A calendar year's 10-K."""

    def __init__(self, number):
        self.number, self._contexts = number, []
        self.listed = filing(f"{number + 1}-02-15", "10-K", document=f"acme-{number}.htm", period=f"{number}-12-31")
        self.accession = self.listed["accessionNumber"]
        self.path = f"filings/{CIK}/{self.accession.replace('-', '')}/acme-{number}.htm"
        self.url = f"https://www.sec.gov/Archives/edgar/data/{self.path.removeprefix('filings/')}"

    def tagged(self, anchor, tag, value, span, unit="usd", scale=6, dimension=None):
        *start, end = span.split("/")
        period = f"<x:startDate>{start[0]}</x:startDate><x:endDate>{end}</x:endDate>" if start else ""
        member = '<d:explicitMember dimension="{}">{}</d:explicitMember>'.format(*dimension) if dimension else ""
        self._contexts.append(
            f'<x:context id="c-{anchor}">{member}{period or f"<x:instant>{end}</x:instant>"}</x:context>'
        )
        return (
            f'<ix:nonFraction id="{anchor}" name="{tag if ":" in tag else f"us-gaap:{tag}"}" contextRef="c-{anchor}" '
            f'unitRef="{unit}" scale="{scale}" decimals="{-scale}" format="ixt:num-dot-decimal">'
            f"{value:,}</ix:nonFraction>"
        )

    def body(self, classes=ALIKE):
        """Its revenue stands first in a sentence and in a table of segments, and only then in its statement."""
        this, last, day = year(self.number), year(self.number - 1), f"{self.number + 1}-02-01"
        own, segment = revenue(self.number), ("us-gaap:StatementBusinessSegmentsAxis", "acme:ToolsMember")
        of = {name: ("us-gaap:StatementClassOfStockAxis", f"us-gaap:CommonClass{name}Member") for name in classes}
        counts = " and ".join(
            f"{self.tagged(f'cover-{name}', COVER, count, day, 'shares', 0, of[name])} Class {name} shares"
            for name, (count, _) in classes.items()
        )
        per_share = {
            name: self.tagged(f"eps-{name}", "EarningsPerShareBasic", eps, this, "each", 0, of[name])
            for name, (_, eps) in classes.items()
        }
        earnings = "".join(f"<tr><td>Class {name}</td><td>{eps}</td></tr>" for name, eps in per_share.items())
        head = f"<tr><td></td><td>Year ended December 31, {self.number}</td>"
        diluted = self.tagged("diluted", "WeightedAverageNumberOfDilutedSharesOutstanding", 1_000, this, "shares")
        text = f"""
            <p>On February 1 there were {counts} outstanding.</p>
            <p>Sales came to ${self.tagged("said", "Revenues", own, this)} million in the year.</p>
            <p>Segments</p><table>{head}</tr>
            <tr><td>Tools</td><td>{self.tagged("tools", "Revenues", own, this, dimension=segment)}</td></tr>
            <tr><td>Total</td><td>{self.tagged("total", "Revenues", own, this)}</td></tr></table>
            <p>Consolidated Statements of Operations</p>
            <table>{head}<td>Year ended December 31, {self.number - 1}</td></tr>
            <tr><td>{escape(ROW)}</td><td>{self.tagged("face", "Revenues", own, this)}</td>
            <td>{self.tagged("before", "Revenues", revenue(self.number - 1), last)}</td></tr>
            <tr><td>Diluted shares</td><td>{diluted}</td><td></td></tr></table>
            <p>Earnings per share</p><table>{head}</tr>{earnings}</table>
            <p>Over the 12,000 hours of the year, &lt;b&gt;we&lt;/b&gt; earned
            ${self.tagged("earned", "NetIncomeLoss", 2_000, this)} million in all.</p>"""
        units = (
            '<x:unit id="usd"><x:measure>iso4217:USD</x:measure></x:unit>'
            '<x:unit id="shares"><x:measure>x:shares</x:measure></x:unit>'
            '<x:unit id="each"><x:measure>iso4217:USD</x:measure><x:measure>x:shares</x:measure></x:unit>'
        )
        header = f"<ix:header><ix:resources>{''.join(self._contexts)}{units}</ix:resources></ix:header>"
        return f"<html><body>{header}{text}</body></html>".encode()


def files(classes=ALIKE, has_a_count=True):
    """As under a data folder's sec/. Like the SEC's, its company facts lack the cover's count by class."""
    company, reports = Company(), [Report(number) for number in YEARS]
    for report in reports:
        values = {"Revenues": revenue(report.number) * 1e6, "NetIncomeLoss": 2e9}
        balance = {"CommonStockSharesOutstanding": BALANCE_SHEET_SHARES} if has_a_count else {}
        before = {"Revenues": revenue(report.number - 1) * 1e6}
        company.annual(report.number, values, before, balance, accession=report.accession)
    return (
        ticker_table({"ACME": CIK})
        | submissions(CIK, [each.listed for each in reversed(reports)])
        | {f"companyfacts/CIK{CIK:010d}.json": company.body()}
        | {each.path: each.body(classes) for each in reports}
    )


def folder(root, **options):
    days = [day for day in weekdays("2019-01-02", 1_650) if day <= AS_OF]
    make_folder(root, {"ACME": {"currency": "USD"}}, ACME=rows(days, [50.0] * len(days), splits=[0] * len(days)))
    write_files(root / "sec", files(**options))
    return root
