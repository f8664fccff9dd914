"""A short 10-K or 10-Q in inline XBRL. Its prose is in data/, and its figures come from the books."""

from invented import notes, prose
from invented.edgar import COVER_DATE_LAG, SHARE_COUNT
from invented.ledger import Books
from invented.markup import Figure, Period, TaggedPage, bold, long_date, paragraphs, row, table, text, wide
from invented.schedule import Quarter
from invented.spec import Company, read
from invented.tables import Tables, headers, period_of

Fields = dict[str, object]


def html(company: Company, books: Books, quarter: Quarter) -> str:
    wording, is_annual = read("report.toml"), quarter.number == 4
    name = "10-K" if is_annual else "10-Q"
    page = TaggedPage(company, name, period_of(books.year_to(quarter.year, quarter.number)))
    tables, form = Tables(page, books, quarter, is_annual), wording[name]
    fields = prose.fields(tables)
    body = [paragraphs(wording["cover"], fields | _cover(page, tables, name) | {"kind": form["kind"]})]
    statements = tables.statements() + notes.html(tables)
    if is_annual:
        bodies = _annual(tables, form, fields | company.report.years[quarter.year]) | {"8": statements}
    else:
        bodies = {"1": statements, "2": _headed(form["discussion"], fields)}
    body += [_contents(form["items"]), "" if is_annual else bold("PART I. FINANCIAL INFORMATION")]
    for number, title in form["items"].items():
        body += [f'<p id="item{number}"><b>Item {number}. {text(title)}</b></p>\n', bodies[number]]
    body += [bold("SIGNATURES"), paragraphs(wording["signatures"], fields)]
    hidden = {
        "EntityCentralIndexKey": company.cik,
        "DocumentFiscalYearFocus": quarter.year,
        "DocumentFiscalPeriodFocus": "FY" if is_annual else f"Q{quarter.number}",
    }
    return page.html("".join(body), "".join(page.field(*each) for each in hidden.items()))


def _cover(page: TaggedPage, tables: Tables, form: str) -> Fields:
    end, counted = tables.quarter.end, tables.day - COVER_DATE_LAG
    shares = tables.books.balance(end, tables.day)["shares"]
    return {
        "form": page.field("DocumentType", form),
        "registrant": page.field("EntityRegistrantName", page.company.legal_name),
        "symbol": page.field("TradingSymbol", page.company.symbol),
        "end": page.field("DocumentPeriodEndDate", long_date(end), "date-monthname-day-year-en"),
        "counted": long_date(counted),
        "shares": page.number(Figure(f"dei:{SHARE_COUNT.tag}", shares, Period(None, counted), "shares"), (0, 0)),
    }


def _annual(tables: Tables, form: dict[str, dict[str, str]], fields: Fields) -> dict[str, str]:
    report = tables.company.report
    return {
        "1": _headed(report.business, fields) + _operations(tables),
        "1A": paragraphs(str(form["risks"]), fields) + _risks(tables.company, tables.quarter.year),
        "2": paragraphs(report.properties, fields),
        "3": paragraphs(str(fields["legal"]), fields),
        "7": _headed(form["discussion"], fields),
        "7A": paragraphs(report.market_risk, fields),
    }


def _operations(tables: Tables) -> str:
    """Filers do not tag these."""
    spans, counts = tables.to_date[:2], tables.company.report.operations
    rows = [row(label, [wide(f"{years[span[0].year]:,}") for span in spans]) for label, years in counts.items()]
    return bold("Operating Data") + table([*headers(spans), *rows])


def _headed(passages: dict[str, str], fields: Fields) -> str:
    return "".join(bold(heading) + paragraphs(each, fields) for heading, each in passages.items())


def _risks(company: Company, year: int) -> str:
    risks = [risk.reworded.get(year, risk) for risk in company.report.risks if risk.only in (None, year)]
    return _headed({risk.heading: risk.text for risk in risks}, {})


def _contents(items: dict[str, str]) -> str:
    link = '<tr><td><a href="#item{0}">Item {0}.</a></td><td>{1}</td></tr>\n'
    return bold("Table of Contents") + table([link.format(number, text(title)) for number, title in items.items()])
