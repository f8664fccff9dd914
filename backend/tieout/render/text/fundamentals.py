"""The statements view: filed figures and their ratios, for one period or many."""

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.display import capitalized, listed
from tieout.domain.facts import Fact
from tieout.domain.replies import FinancialsReply
from tieout.domain.request import Statement
from tieout.domain.views import View
from tieout.render.text import answers, as_reported, calculations, fiscal_tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

TITLES: dict[Statement, str] = {
    "income": "Income statement", "balance": "Balance sheet", "cash_flow": "Cash flow", "ratios": "Ratios",
}  # fmt: skip
STANDARD_LINES = """These are standard lines. Add "as reported" for every line, in the company's own order and words."""
LEADS_OF_ALL = ["revenue", "revenue_growth", "net_income", "eps_diluted", "free_cash_flow"]
LEADS: dict[Statement, list[str]] = {
    "income": ["revenue", "operating_income", "net_income", "eps_diluted"],
    "balance": ["total_assets", "total_liabilities", "equity", "cash", "total_debt"],
    "cash_flow": ["operating_cash_flow", "capex", "free_cash_flow"],
    "ratios": ["gross_margin", "operating_margin", "net_margin", "return_on_equity"],
}
BANK_LEADS_OF_ALL = ["revenue", "net_interest_income", "net_income", "eps_diluted", "return_on_tangible_equity"]
BANK_LEADS: dict[Statement, list[str]] = {
    "income": ["revenue", "net_interest_income", "credit_loss_provision", "net_income", "eps_diluted"],
    "balance": ["total_assets", "loans", "deposits", "equity"],
    "cash_flow": ["operating_cash_flow", "buybacks", "dividends_paid"],
    "ratios": ["efficiency_ratio", "return_on_assets", "return_on_tangible_equity", "loans_to_deposits"],
}


def calls(view: View) -> list[ToolCall]:
    if view.as_reported:
        return as_reported.calls(view)
    asked = answers.asked_of(view, "fundamentals")
    wanted = view.fiscal_periods or _default_periods(view, asked)
    drawn = view.chart != "none" and bool(view.chart or view.fiscal_periods or not asked)
    arguments = given(symbols=view.tickers, metrics=asked, statement=view.statements, periods=wanted, chart=drawn)
    return [ToolCall("get_financials", arguments, FinancialsReply)]


def _default_periods(view: View, asked: list[str]) -> list[str]:
    if len(view.tickers) > 1:
        return [fiscal.TRAILING]
    return [fiscal.TRAILING, "last_1_years" if asked else "last_3_years"]


def write(view: View, results: Results) -> Draft:
    if view.as_reported:
        return as_reported.write(view, results)
    draft, reply = Draft(), results[0][1]
    assert isinstance(reply, FinancialsReply)
    whole = Sheet([reply], view.tickers, reply.as_of).with_the_unanswered()
    if not whole.symbols:
        return draft
    asked = answers.asked_of(view, "fundamentals")
    sheets = by_period(whole, reply)
    banks = [symbol in reply.banks for symbol in whole.symbols]
    by_kind, of_all = (BANK_LEADS, BANK_LEADS_OF_ALL) if all(banks) else (LEADS, LEADS_OF_ALL)
    leads = asked or [name for kind in view.statements for name in by_kind[kind][: 6 // len(view.statements)]] or of_all
    if not asked:
        leads = [name for name in leads if any(sheet.across(name) for sheet in sheets)] or leads[:1]
    _tell(whole, sheets, leads, view, draft)
    _tell_the_periods(sheets, leads[0], draft)
    first_filed = [fact for fact in whole.facts if fact.params.get("of") == "as first filed"]
    draft.summary += whole.sentences(*(whole.wording.one(fact, dated=False) for fact in first_filed[-2:]))
    wanted = _tables_wanted(view, asked, sorted(set(banks)))
    for title, names in wanted:
        draft.blocks += fiscal_tables.figures(title, sheets, names)
    draft.blocks += fiscal_tables.filings(sheets, [name for _, names in wanted for name in names])
    if view.currency and any(fact.currency not in (None, view.currency) for fact in whole.facts):
        draft.summary.append("Filed figures are in the currency of the accounts, and are not converted.")
    is_a_filers = any(not fact.source.startswith("Yahoo") for fact in whole.facts)
    if is_a_filers and set(view.statements) - {"ratios"}:
        draft.asides.append(STANDARD_LINES)
    draft.asides += calculations.asides_of(whole.facts, whole.among(asked))
    return draft


def by_period(whole: Sheet, reply: FinancialsReply) -> list[Sheet]:
    """Oldest first, each with only the figures of its own period."""

    def of(period: str) -> Sheet:
        return whole.only(
            lambda fact: fact.period == period and period in reply.periods[fact.symbol] and "of" not in fact.params
        )

    sheets = [of(period) for period in dict.fromkeys(each for own in reply.periods.values() for each in own)]
    sheets = [sheet for sheet in sheets if sheet.facts]
    if all(fiscal.NAME.fullmatch(sheet.facts[0].period) for sheet in sheets):
        return sorted(sheets, key=lambda sheet: (len(sheet.facts[0].period), sheet.facts[0].period))
    return sorted(sheets, key=lambda sheet: max(str(fact.end) for fact in sheet.facts))


def _tell(whole: Sheet, sheets: list[Sheet], leads: list[str], view: View, draft: Draft) -> None:
    """The latest period that most companies have. A measure that was named is told for each period named."""
    latest = max(reversed(sheets), key=lambda sheet: len(sheet.across(leads[0])), default=whole)
    # A reason belongs to a period that lacks the figure, which need not be the one told.
    latest.reasons = {key: reason for key, reason in whole.reasons.items() if not latest.get(*key)}
    draft.warnings += [
        f"{symbol}, {catalogue.metric(name).label}: some periods are left out, as {reason}."
        for (symbol, name), reason in whole.reasons.items()
        if latest.get(symbol, name)
    ]

    def in_each_period(_: list[Fact]) -> str:
        return whole.stated([fact for name in leads for sheet in sheets for fact in sheet.across(name)])

    answers.answer(latest, leads, draft, in_each_period if view.metrics and view.fiscal_periods else None)


def _tell_the_periods(sheets: list[Sheet], lead: str, draft: Draft) -> None:
    """Two companies' years of one name can lie months apart."""
    facts = max(reversed([sheet.across(lead) for sheet in sheets]), key=len, default=[])
    if (
        len(sheets[0].symbols if sheets else ()) > 1
        and facts
        and not any(fact.params.get("cut_short") for fact in facts)
    ):
        ends = [f"on {periods.long_date(fact.end)} for {fact.symbol}" for fact in facts[:8] if fact.end]
        name = fiscal.name_of(facts[0].period) or "the period"
        is_shared = len({fact.end for fact in facts}) == 1
        draft.summary.append(
            f"{capitalized(name)} ends {ends[0].partition(' for ')[0] if is_shared else listed(ends)}."
        )


def _tables_wanted(view: View, asked: list[str], banks: list[bool]) -> list[tuple[str, list[str]]]:
    """`banks` holds True if any of the companies is a bank, and False if any is not."""
    inputs = [each for name in asked[:2] for each in catalogue.metric(name).parts]
    shown = list(dict.fromkeys([*asked, *inputs * (len(view.tickers) == 1)]))
    overview = [name for each in banks for name in (catalogue.BANK_OVERVIEW if each else catalogue.OVERVIEW)]
    found = [("From the statements", shown or overview)] if asked or not view.statements else []
    for kind in view.statements:
        found.append((TITLES[kind], [name for each in banks for name in catalogue.lines_of(kind, each)]))
    return [(title, list(dict.fromkeys(names))) for title, names in found]
