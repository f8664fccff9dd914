"""The sections on financial health and valuation."""

from tieout.domain import fiscal
from tieout.domain.facts import Fact
from tieout.domain.replies import AnalysisReply, FinancialsReply
from tieout.domain.runs import Order
from tieout.render.text import fiscal_tables, tables
from tieout.render.text.draft import Draft, ToolCall
from tieout.render.text.fundamentals import by_period
from tieout.render.text.sheet import Sheet
from tieout.research.briefs.dossier import Dossier
from tieout.research.briefs.write_ups.wording import (
    IT,
    Paragraph,
    grew,
    lead_multiple,
    multiple_against_median,
    sales,
)

QUARTER = "last_1_quarters"
IN_THE_TABLE = [
    "revenue", "revenue_growth", "gross_margin", "operating_margin", "net_income", "eps_diluted", "free_cash_flow",
    "return_on_equity",
]  # fmt: skip
OF_THE_LATEST = [
    "net_margin", "eps_diluted_growth", "free_cash_flow_margin", "operating_cash_flow", "buybacks", "dividends_paid",
    "share_count_growth", "cash", "short_term_investments", "total_debt", "equity", "debt_to_equity",
    "net_interest_income", "deposits", "total_assets", "net_debt",
]  # fmt: skip
WITH_A_PAST = ["pe_ratio", "ps_ratio"]
OTHER_MULTIPLES = ["pb_ratio", "ev_to_ebitda", "free_cash_flow_yield"]


def financials_calls(_: Order) -> list[ToolCall]:
    years = {"metrics": IN_THE_TABLE, "periods": [fiscal.TRAILING, "last_4_years"], "chart": True}
    return [
        ToolCall("get_financials", years, FinancialsReply),
        ToolCall("get_financials", {"metrics": OF_THE_LATEST, "periods": [fiscal.TRAILING]}, FinancialsReply),
        ToolCall("get_financials", {"metrics": ["revenue", "revenue_growth"], "periods": [QUARTER]}, FinancialsReply),
    ]


def write_financials(dossier: Dossier) -> Draft:
    paragraph, years = Paragraph(dossier), dossier.results[0][1]
    for add_sentences in (_sales, _profit, _cash, _pace, _balance_sheet):
        add_sentences(dossier, paragraph)
    draft = Draft(
        paragraph.sentences, asides=["Fiscal years bear the company's own names, and figures are as last restated."]
    )
    if draft.summary and isinstance(years, FinancialsReply) and years.facts:
        sheets = by_period(Sheet([years], [dossier.symbol], dossier.as_of), years)
        draft.blocks += fiscal_tables.figures("From the statements", sheets[-4:], IN_THE_TABLE)
    return draft


def _sales(dossier: Dossier, paragraph: Paragraph) -> None:
    if revenue := dossier.get("revenue"):
        paragraph.add(revenue, sales(revenue, dossier.get("revenue_growth")))


def _profit(dossier: Dossier, paragraph: Paragraph) -> None:
    if income := dossier.get("net_income"):
        behind = _nonzero(dossier, "gross_margin", "operating_margin")
        behind = behind or _nonzero(dossier, "net_interest_income", "net_margin")
        paragraph.state([*behind, income])


def _cash(dossier: Dossier, paragraph: Paragraph) -> None:
    paid = [fact for fact in map(dossier.get, ("buybacks", "dividends_paid")) if fact and fact.number > 0]
    paragraph.state([dossier.get("free_cash_flow"), *paid])


def _pace(dossier: Dossier, paragraph: Paragraph) -> None:
    year, quarter = dossier.get("revenue_growth"), dossier.get("revenue_growth", QUARTER)
    if year and quarter and quarter.end and year.end and quarter.end >= year.end:
        paragraph.add(quarter, f"revenue {grew(quarter)} year on year")


def _balance_sheet(dossier: Dossier, paragraph: Paragraph) -> None:
    if dossier.get("deposits"):
        paragraph.state(_nonzero(dossier, "total_assets", "deposits", "equity"))
    elif dossier.get("cash"):
        paragraph.state(_nonzero(dossier, "cash", "short_term_investments", "total_debt"))
        if "it had short-term investments" in (dossier.reason("net_debt") or ""):
            paragraph.add(None, "that leaves out any securities that it holds, for which no figure is at hand")


def _nonzero(dossier: Dossier, *metrics: str) -> list[Fact]:
    return [fact for fact in map(dossier.get, metrics) if fact and fact.number]


def valuation_calls(_: Order) -> list[ToolCall]:
    return [
        ToolCall("get_valuation", {"metrics": WITH_A_PAST, "history": True}, AnalysisReply),
        ToolCall("get_valuation", {"metrics": ["market_cap", *OTHER_MULTIPLES]}, AnalysisReply),
        ToolCall("get_facts", {"metrics": ["dividend_yield"]}),
    ]


def write_valuation(dossier: Dossier) -> Draft:
    paragraph, lead = Paragraph(dossier), lead_multiple(dossier)
    draft = Draft(paragraph.sentences)
    if lead:
        multiple = lead[0]
        paragraph.add(multiple, f"{IT} traded at {multiple_against_median(*lead)}")
        paragraph.state(dossier.get(f"{multiple.metric}_{end}") for end in ("low", "high"))
        if (earnings := dossier.get("eps_diluted")) and earnings.number <= 0:
            paragraph.add(None, "there is no P/E, for lack of earnings")
        shown = filter(None, map(dossier.get, ("market_cap", *WITH_A_PAST, *OTHER_MULTIPLES)))
        title = f"Multiples {dossier.when(multiple)}"
        draft.blocks.append(tables.grid(title, "", shown, lambda _: dossier.header, dossier.sheet.label))
        draft.asides.append("A multiple sets the close against the trailing figures of the filings dated before it.")
    elif reason := dossier.reason("pe_ratio"):
        draft.warnings.append(f"No multiple is given: {reason}.")
    paragraph.state(_nonzero(dossier, "free_cash_flow_yield", "dividend_yield"))
    return draft
