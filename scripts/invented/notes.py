"""The notes to a report's statements."""

from invented.ledger import money
from invented.markup import Figure, Period, bold, long_date, paragraphs, table
from invented.spec import read
from invented.tables import Tables, days, period_of

INVENTORY = {
    "Raw materials": ("InventoryRawMaterialsNetOfReserves", 0.3),
    "Work in process": ("InventoryWorkInProcessNetOfReserves", 0.55),
    "Finished goods": ("InventoryFinishedGoodsNetOfReserves", None),  # the rest
}
CONCENTRATION = (
    ("us-gaap:ConcentrationRiskByBenchmarkAxis", "us-gaap:SalesRevenueNetMember"),
    ("us-gaap:ConcentrationRiskByTypeAxis", "us-gaap:CustomerConcentrationRiskMember"),
)


def html(tables: Tables) -> str:
    prose, parts = read("report.toml")["notes"], tables.company.parts
    is_annual = tables.quarter.number == 4
    recast = parts.recast.text if parts.recast and tables.quarter.year == parts.recast.year else ""
    return "".join(
        [
            bold("Note 1. Revenue"),
            paragraphs(prose["products"], {}) + tables.revenue_by(parts.products, "srt:ProductOrServiceAxis"),
            paragraphs(prose["regions"], {}) + tables.revenue_by(parts.regions, "srt:StatementGeographicalAxis"),
            _backlog(tables, prose["backlog"]) if is_annual else "",
            _customer(tables, prose["customer"]) if is_annual and parts.customer else "",
            bold("Note 2. Inventory"),
            paragraphs(prose["inventory"], {}) + _inventory(tables),
            bold("Note 3. Segment Information"),
            paragraphs(prose["segments"], {"recast": recast}) + tables.segments(),
        ]
    )


def _backlog(tables: Tables, prose: str) -> str:
    end = tables.quarter.end
    digits, size = tables.company.report.years[tables.quarter.year]["backlog"].removeprefix("$").split()
    scale = {"million": 6, "billion": 9}[size]
    figure = Figure("RevenueRemainingPerformanceObligation", float(digits) * 10**scale, Period(None, end))
    amount = tables.page.number(figure, (scale, len(digits.partition(".")[2])))
    return paragraphs(prose, {"backlog": f"${amount} {size}", "end": long_date(end)})


def _customer(tables: Tables, prose: str) -> str:
    name, year = tables.company.parts.customer, tables.quarter.year
    share = int(tables.company.report.years[year]["largest"].removesuffix("%")) / 100
    members = (("srt:MajorCustomersAxis", tables.member(name)), *CONCENTRATION)
    figure = Figure("ConcentrationRiskPercentage1", share, period_of(tables.to_date[0]), "pure", members)
    return paragraphs(prose, {"customer": name, "share": f"{tables.page.number(figure)}%", "year": year})


def _inventory(tables: Tables) -> str:
    whole = {Period(None, end): tables.books.balance(end, tables.day)["inventory"] for end in tables.ends}
    left, rows = dict(whole), [days(tables.ends)]
    for label, (tag, share) in INVENTORY.items():
        amounts = {period: money(total * share) if share else left[period] for period, total in whole.items()}
        left = {period: left[period] - amounts[period] for period in whole}
        rows.append(tables.row(label, [Figure(tag, each, period) for period, each in amounts.items()], not rows[1:]))
    total = [Figure("InventoryNet", each, period) for period, each in whole.items()]
    return table([*rows, tables.row("Total inventory", total, True)])
