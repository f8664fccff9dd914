"""Acme, a filer with six years of reports and releases, as the SEC would serve them. Money is in millions.

From 2024 it counts blades under Services and not under Tools, unless `recast` is None.
"""

from datetime import date, timedelta

from support import accounts
from support.data import rows as price_rows
from support.data import weekdays
from support.filing_html import b, p, table
from support.ixbrl import SEGMENTS, Page
from support.sec import filing, submissions, ticker_table
from support.yahoo import chart_body

CIK, YEARS, SHARES = 7, range(2019, 2025), 100
BLADES = 20  # a quarter
RELEASED_Q4_EPS = 0.77  # and not what its income over its shares would give
ORDINALS = ("first", "second", "third", "fourth")
LENGTHS = ("Three Months", "Six Months", "Nine Months", "Year")


def segments(year, quarters, is_recast=False):
    moved = BLADES * len(quarters) * is_recast
    tools, services = (
        sum(base + step * (year - 2019) + each for each in quarters) for base, step in ((200, 10), (100, 20))
    )
    return {"Tools": tools - moved, "Services": services + moved}


def statement(year, quarters):
    revenue = sum(segments(year, quarters).values())
    return {
        "Revenues": ("Revenue", revenue),
        "OperatingIncomeLoss": ("Operating income", revenue // 4),
        "NetIncomeLoss": ("Net income", revenue // 6),
        "WeightedAverageNumberOfSharesOutstandingBasic": ("Basic shares", SHARES),
        "WeightedAverageNumberOfDilutedSharesOutstanding": ("Diluted shares", SHARES),
        "EarningsPerShareDiluted": ("Diluted earnings per share", round(revenue // 6 / SHARES, 2)),
    }


def end_of(year, quarter):
    return date.fromisoformat(f"{year}-{accounts.QUARTER_ENDS[quarter - 1]}")


def span_of(year, quarters):
    return f"{year}-{3 * quarters[0] - 2:02}-01..{end_of(year, quarters[-1])}"


def header_of(year, quarters):
    return f"{LENGTHS[len(quarters) - 1]} Ended {end_of(year, quarters[-1]):%B %d, %Y}"


def columns_of(year, quarter):
    to_date = tuple(range(1, quarter + 1))
    if quarter == 4:
        return [(each, to_date) for each in (year, year - 1, year - 2)]
    return [(each, span) for span in dict.fromkeys([(quarter,), to_date]) for each in (year, year - 1)]


def report(year, quarter, is_recast):
    page = Page(span_of(year, range(1, quarter + 1)), "10-K" if quarter == 4 else "10-Q")
    columns = columns_of(year, quarter)

    def row(label, amount, members=()):
        return [label, *(page.number(amount(*each), period=span_of(*each), members=members) for each in columns)]

    rows = [
        row(name, lambda *column, name=name: segments(*column, is_recast)[name], {SEGMENTS: f"acme:{name}Member"})
        for name in ("Tools", "Services")
    ]
    total = row("Total revenue", lambda *column: statement(*column)["Revenues"][1])
    return page.html(b("Segments"), table(["(in millions)", *(header_of(*each) for each in columns)], *rows, total))


def release(year, quarter, is_recast):
    columns = [(year, (quarter,)), (year - 1, (quarter,))]
    columns += columns_of(year, quarter)[-3 if quarter == 4 else -2 :][:2] if quarter > 1 else []
    headers = ["(in millions, except per share amounts)", *(header_of(*each) for each in columns)]
    rows = [
        [label, *(f"{'' if 'Shares' in tag else '$'}{statement(*each)[tag][1]}" for each in columns)]
        for tag, (label, _) in statement(year, (1,)).items()
    ]
    if (year, quarter) == (2024, 4):
        rows[-1][1] = f"${RELEASED_Q4_EPS}"
    parts = [[name, *(f"${segments(*each, is_recast)[name]}" for each in columns)] for name in ("Tools", "Services")]
    next_year, following = year + quarter // 4, quarter % 4 + 1
    low = statement(next_year, (following,))["Revenues"][1] - 12  # so that each result is above its range
    coming = f"{ORDINALS[following - 1]} quarter of {next_year}"
    outlook = f"For the {coming}, Acme expects revenue of ${low} million to ${low + 10} million."
    body = [b(f"Acme Reports {ORDINALS[quarter - 1].title()} Quarter {year} Results"), b("Outlook"), p(outlook)]
    body += [b("Consolidated Statements of Income"), table(headers, *rows)]
    body += [b("Segment Results"), table(headers, ["Revenue:"], *parts)]
    return f"<html><body>{''.join(body)}</body></html>".encode()


def index_page(*documents):
    """Each is a type and a file's name."""
    rows = (["1", kind, f'<a href="/Archives/edgar/data/7/1/{name}">{name}</a>', kind, "9"] for kind, name in documents)
    return f"<html><body>{table(*rows)}</body></html>".replace("<table>", '<table class="tableFile">').encode()


def files(recast=2024):
    """A release comes 20 days after its quarter, and a report 40."""
    found, listed, facts = {}, [], accounts.Company()
    for year, quarter in ((year, quarter) for year in YEARS for quarter in (1, 2, 3, 4)):
        end, is_recast = end_of(year, quarter), bool(recast) and year >= recast
        form, name = ("10-K", f"10k-{year}.htm") if quarter == 4 else ("10-Q", f"10q-{year}-{quarter}.htm")
        news = filing(str(end + timedelta(days=20)), items="2.02,9.01")
        own = filing(str(end + timedelta(days=40)), form, document=name, period=str(end))
        exhibit = f"release-{year}-{quarter}.htm"
        found[_path(own, name)] = report(year, quarter, is_recast)
        found[_path(news, exhibit)] = release(year, quarter, is_recast)
        found[_path(news, f"{news['accessionNumber']}-index.htm")] = index_page(
            ("8-K", "main.htm"), ("EX-99.1", exhibit)
        )
        columns = {
            span_of(*each).replace("..", "/"): {
                tag: value * (1 if "PerShare" in tag else 10**6) for tag, (_, value) in statement(*each).items()
            }
            for each in columns_of(year, quarter)
        }
        part = "FY" if quarter == 4 else f"Q{quarter}"
        facts.file(form, own["filingDate"], columns, year, part, accession=own["accessionNumber"])
        listed += [news, own]
    found[f"companyfacts/CIK{CIK:010d}.json"] = facts.body()
    return found | submissions(CIK, listed[::-1]) | ticker_table({"ACME": CIK})


def charts():
    days = weekdays("2019-01-02", 1_650)
    return {"ACME": chart_body("ACME", price_rows(days, [50] * len(days)))}


def _path(listed, name):
    return f"filings/{CIK}/{listed['accessionNumber'].replace('-', '')}/{name}"


def documents_asked_of(sec):
    """The names of the reports and releases that the stand-in was asked for, in order."""
    names = (each.path.rpartition("/")[2] for each in sec.requests if "/Archives/" in each.path)
    return [name.removesuffix(".htm") for name in names if not name.endswith("-index.htm")]
