"""An invented 10-K with tagged statements, and a data folder that holds only such reports."""

from html import escape

from support.sec import filing, submissions, ticker_table, write_files

CIK = 7
OPERATING, INVESTING, FINANCING = (
    f"NetCashProvidedByUsedIn{each}Activities" for each in ("Operating", "Investing", "Financing")
)
CASH = "CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents"

# A heading, or a label with its tag and what is printed for the year and the year before, in millions. A tag may name
# its period after "@". A cost in brackets is tagged as positive, as filers do.
INCOME = [
    ("Net sales", "Revenues", "1,200", "1,000"),
    ("Cost of sales", "CostOfRevenue", "700", "610"),
    ("Gross margin", "GrossProfit", "500", "390"),
    "Operating expenses:",
    ("Research", "ResearchAndDevelopmentExpense", "120", "95"),
    ("Other", "OtherCostAndExpenseOperating", "85", "62"),
    ("Total operating expenses", "OperatingExpenses", "205", "157"),
    ("Operating income", "OperatingIncomeLoss", "295", "233"),
    ("Income taxes", "IncomeTaxExpenseBenefit", "(61)", "(48)"),
    ("Net income", "NetIncomeLoss", "$234", "$185"),
    ("Diluted earnings per share", "EarningsPerShareDiluted", "$2.34", "$1.85"),
]
BALANCE = [
    ("Cash", "CashAndCashEquivalentsAtCarryingValue", "410", "300"),
    ("Receivables, net of $12 and $9 (“Allowance”)", "AccountsReceivableNetCurrent", "190", "170"),
    ("Total current assets", "AssetsCurrent", "600", "470"),
    ("Plant", "PropertyPlantAndEquipmentNet", "905", "880"),
    ("Total assets", "Assets", "1,505", "1,350"),
    ("Payables", "AccountsPayableCurrent", "215", "204"),
    ("Debt", "LongTermDebtNoncurrent", "400", "420"),
    ("Total liabilities", "Liabilities", "615", "624"),
    "Commitments (Note 7)",
    ("Common stock", "CommonStockValue", "350", "350"),
    ("Retained earnings", "RetainedEarningsAccumulatedDeficit", "540", "376"),
    ("Total equity", "StockholdersEquity", "890", "726"),
    ("Total liabilities and equity", "LiabilitiesAndStockholdersEquity", "1,505", "1,350"),
]
CASH_FLOW = [
    ("Net income", "NetIncomeLoss", "234", "185"),
    ("Depreciation", "DepreciationDepletionAndAmortization", "76", "71"),
    ("Cash from operations", OPERATING, "310", "256"),
    ("Plant bought", "PaymentsToAcquirePropertyPlantAndEquipment", "(110)", "(104)"),
    ("Cash used in investing", INVESTING, "(110)", "(104)"),
    ("Dividends", "PaymentsOfDividends", "(70)", "(66)"),
    ("Debt repaid", "RepaymentsOfLongTermDebt", "(20)", "—"),
    ("Cash used in financing", FINANCING, "(90)", "(66)"),
    ("Increase in cash", f"{CASH}PeriodIncreaseDecreaseIncludingExchangeRateEffect", "110", "86"),
    ("Cash at the start", f"{CASH}@opening", "300", "214"),
    ("Cash at the end", f"{CASH}@closing", "410", "300"),
]


def changed(rows, label, *printed):
    return [(*row[:2], *printed) if row[0] == label else row for row in rows]


def _number(tag, period, year, text):
    context = {"year": f"y{year}", "closing": f"d{year}", "opening": f"d{year - 1}", "part": f"p{year}"}[period]
    unit, scale, decimals = ("each", 0, 2) if "PerShare" in tag else ("usd", 6, -6)
    digits = text.strip("$()")
    sign = ' sign="-"' if "(" in text and tag.startswith("Net") else ""
    kind = "fixed-zero" if digits == "—" else "num-dot-decimal"
    number = (
        f'<ix:nonFraction id="{tag}-{context}" name="us-gaap:{tag}" contextRef="{context}" unitRef="{unit}" '
        f'scale="{scale}" decimals="{decimals}" format="ixt:{kind}"{sign}>{digits}</ix:nonFraction>'
    )
    return text.replace(digits, number) if tag else text


def statement(title, rows, period="year", year=2024):
    lines = [f"<tr><td></td><td>{year}</td><td>{year - 1}</td></tr>"]
    for row in rows:
        label, named, *printed = (row, "") if isinstance(row, str) else row
        tag, _, own = named.partition("@")
        cells = "".join(
            f"<td>{_number(tag, own or period, year - back, text)}</td>" for back, text in enumerate(printed)
        )
        lines.append(f"<tr><td>{escape(label)}</td>{cells}</tr>")
    return f"<p>{title}</p><table>{''.join(lines)}</table>"


def statements(income=INCOME, balance=BALANCE, year=2024):
    return (
        statement("Consolidated Statements of Operations", income, year=year)
        + statement("Consolidated Balance Sheets", balance, "closing", year)
        + statement("Consolidated Statements of Cash Flows", CASH_FLOW, year=year)
    )


def document(body, year=2024):
    part = '<xbrldi:explicitMember dimension="dei:LegalEntityAxis">srt:ParentCompanyMember</xbrldi:explicitMember>'
    contexts = "".join(
        f'<xbrli:context id="{name}{each}">{inside}</xbrli:context>'
        for each in range(year - 2, year + 1)
        for days in [f"<xbrli:startDate>{each}-01-01</xbrli:startDate><xbrli:endDate>{each}-12-31</xbrli:endDate>"]
        for name, inside in (("y", days), ("p", part + days), ("d", f"<xbrli:instant>{each}-12-31</xbrli:instant>"))
    )
    dollars, shares = (f"<xbrli:measure>{each}</xbrli:measure>" for each in ("iso4217:USD", "xbrli:shares"))
    units = "".join(
        f'<xbrli:unit id="{name}">{each}</xbrli:unit>'
        for name, each in (("usd", dollars), ("each", dollars + shares), ("shares", shares))
    )
    cover = "".join(
        f'<ix:nonNumeric name="dei:Document{name}" contextRef="y{year}">{value}</ix:nonNumeric> '
        for name, value in (("Type", "10-K"), ("FiscalYearFocus", year), ("FiscalPeriodFocus", "FY"))
    )
    count = (
        f'<ix:nonFraction name="dei:EntityCommonStockSharesOutstanding" contextRef="d{year}" unitRef="shares" '
        'decimals="INF" format="ixt:num-dot-decimal">100,000,000</ix:nonFraction>'
    )
    return (
        '<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"><head><meta charset="utf-8"></head><body><ix:header>'
        f"<ix:resources>{contexts}{units}</ix:resources></ix:header><p>{cover}{count} shares.</p>{body}</body></html>"
    ).encode()


def folder(root, **bodies):
    """Nike's 10-Ks, each filed on 14 February after its year, which is given as in y2024."""
    files, listed = ticker_table({"NKE": CIK}), []
    for name, body in sorted(bodies.items(), reverse=True):
        year = int(name[1:])
        listed.append(each := filing(f"{year + 1}-02-14", "10-K", period=f"{year}-12-31"))
        files[f"filings/{CIK}/{each['accessionNumber'].replace('-', '')}/main.htm"] = document(body, year)
    write_files(root / "sec", files | submissions(CIK, listed, name="Nike", tickers=["NKE"]))
    return root
