"""The fundamentals topic: filed figures and their ratios, for one period or many."""

import re
from datetime import date

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.display import capitalized, listed, show
from tieout.domain.replies import FinancialsReply
from tieout.domain.request import Statement
from tieout.domain.views import View
from tieout.render.text import answers, clauses, fiscal_tables, runs
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

TITLES: dict[Statement, str] = {
    "income": "Income statement", "balance": "Balance sheet", "cash_flow": "Cash flow", "ratios": "Ratios",
}  # fmt: skip
LEADS_OF_ALL = ["revenue", "revenue_growth", "net_income", "eps_diluted", "free_cash_flow"]
LEADS: dict[Statement, list[str]] = {
    "income": ["revenue", "operating_income", "net_income", "eps_diluted"],
    "balance": ["total_assets", "total_liabilities", "equity", "cash", "total_debt"],
    "cash_flow": ["operating_cash_flow", "capex", "free_cash_flow"],
    "ratios": ["gross_margin", "operating_margin", "net_margin", "return_on_equity"],
}
MOST_TOLD = 3


def calls(request: View) -> list[ToolCall]:
    asked = answers.asked_of(request, "fundamentals")
    wanted = request.fiscal_periods or _default_periods(request, asked)
    drawn = request.chart != "none" and bool(request.chart or request.fiscal_periods or not asked)
    arguments = given(symbols=request.tickers, metrics=asked, statement=request.statements, periods=wanted, chart=drawn)
    return [ToolCall("get_financials", arguments, FinancialsReply)]


def _default_periods(request: View, asked: list[str]) -> list[str]:
    if len(request.tickers) > 1 or request.threshold is not None:
        return [fiscal.TRAILING]
    return [fiscal.TRAILING, "last_1_years" if asked else "last_3_years"]


def write(request: View, results: Results) -> Draft:
    draft, reply = Draft(), results[0][1]
    assert isinstance(reply, FinancialsReply)
    whole = Sheet([reply], request.tickers, reply.as_of).with_the_unanswered()
    if not whole.symbols:
        return draft
    asked = answers.asked_of(request, "fundamentals")
    sheets = by_period(whole, reply)
    leads = asked or [name for kind in request.statements for name in LEADS[kind]][:6] or LEADS_OF_ALL
    if not asked:
        leads = [name for name in leads if any(sheet.across(name) for sheet in sheets)] or leads[:1]
    _tell(whole, sheets, leads, request, draft)
    _tell_the_periods(sheets, leads[0], draft)
    _tell_as_first_filed(whole, draft)
    for title, names in _tables_wanted(request, asked):
        draft.blocks += fiscal_tables.figures(title, sheets, names)
    draft.blocks += fiscal_tables.filings(
        sheets, [name for _, names in _tables_wanted(request, asked) for name in names]
    )
    if request.currency and any(fact.currency not in (None, request.currency) for fact in whole.facts):
        draft.summary.append("Filed figures are in the currency of the accounts, and are not converted.")
    draft.asides += _definitions(asked)
    draft.asides.append(
        "Years and quarters bear the company's own names. Figures are as last restated by the cutoff, and "
        "those per share count later splits."
    )
    return draft


def _definitions(asked: list[str]) -> list[str]:
    entries = [entry for entry in map(catalogue.metric, asked[:4]) if entry.formula and not entry.follows]
    found = [
        f"{capitalized(each.label)} is {each.formula}." for each in entries if not re.search(r"\d", each.formula or "")
    ]
    if any("debt" in name for name in asked):
        found.append("Debt leaves out leases, unless the company reports the two as one line.")
    return found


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


def _tell(whole: Sheet, sheets: list[Sheet], leads: list[str], request: View, draft: Draft) -> None:
    """The latest period leads; of many, the first is told too, with the change between them."""
    having = [sheet for sheet in sheets if sheet.across(leads[0])] or sheets
    fullest = max((len(sheet.across(leads[0])) for sheet in having), default=0)
    having = [sheet for sheet in having if len(sheet.across(leads[0])) == fullest]
    if not having:
        return answers.answer(whole, leads, request, draft)
    if request.rank and len(whole.symbols) == 1 and len(having) > 1 and fullest:
        best = clauses.ranked([sheet.across(leads[0])[0] for sheet in having], request.rank)[0]
        label = f"{request.rank} {catalogue.metric(best.metric).label}"
        draft.summary.append(
            whole.sentence(f"{whole.when(best)}, {whole.names[best.symbol]} had its {label} of these, at {show(best)}")
        )
        return None
    latest, is_asked = having[-1], bool(answers.asked_of(request, "fundamentals"))
    # A reason belongs to a period that lacks the figure, which need not be the one told.
    latest.reasons = {key: reason for key, reason in whole.reasons.items() if not latest.get(*key)}
    draft.warnings += [
        f"{symbol}, {catalogue.metric(name).label}: some periods are left out, as {reason}."
        for (symbol, name), reason in whole.reasons.items()
        if latest.get(symbol, name)
    ]
    is_of_the_run = request.fiscal_periods and len(sheets) > 1 and runs.summary_asked(leads[0], request)
    unjudged = request.model_copy(update={"threshold": None, "rank": None})
    answers.answer(latest, leads, unjudged if is_of_the_run else request, draft)
    earlier = (having[-2::-1] if len(having) <= MOST_TOLD else having[:1]) if is_asked else []
    for sheet in earlier if fullest and len(whole.symbols) <= MOST_TOLD else ():
        if request.fiscal_periods or sheet.across(leads[0])[0].start:
            told = [name for name in leads if sheet.across(name)]
            draft.summary += map(
                sheet.sentence, answers.answers_to(sheet, told, View(name="", as_of=date.min), draft)[1]
            )
    if request.fiscal_periods and (is_of_the_run or len(whole.symbols) <= MOST_TOLD):
        runs.tell(whole, leads[0], request, draft)
    return None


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


def _tell_as_first_filed(whole: Sheet, draft: Draft) -> None:
    for fact in [fact for fact in whole.facts if fact.params.get("of") == "as first filed"][-2:]:
        cause = "it was restated or regrouped" if fact.unit == "money" else "a later split or restatement"
        label, when = catalogue.metric(fact.metric).label, whole.when(fact, as_asked=True)
        draft.summary.append(f"As first filed, before {cause}, the {label} of {fact.symbol} {when} was {show(fact)}.")


def _tables_wanted(request: View, asked: list[str]) -> list[tuple[str, list[str]]]:
    inputs = [each for name in asked[:2] for each in catalogue.metric(name).parts]
    shown = list(dict.fromkeys([*asked, *inputs * (len(request.tickers) == 1)]))
    found = [("From the statements", shown or catalogue.OVERVIEW)] if asked or not request.statements else []
    entries = catalogue.metrics().items()
    return found + [
        (TITLES[kind], [name for name, entry in entries if entry.statement == kind]) for kind in request.statements
    ]
