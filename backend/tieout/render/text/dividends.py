"""The dividends view: yield, growth, the next ex-date, and what was paid."""

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized
from tieout.domain.facts import Fact
from tieout.domain.replies import AnalysisReply, Reply
from tieout.domain.report import Table
from tieout.domain.views import View
from tieout.render.text import answers, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

HISTORY = "last_5_years"
STANDING = [
    "dividend_yield", "trailing_dividend", "regular_dividend", "last_dividend", "dividend_growth_1",
    "dividend_growth_5", "forward_dividend_yield", "next_ex_date",
]  # fmt: skip
PAID = ["dividends_per_share", "dividend_count"]
FEW_PAYMENTS, MOST_PAYMENTS = 8, 300


def _asked(view: View) -> list[str]:
    return [name for name in answers.asked_of(view, "dividends") if name != "dividend"]


def calls(view: View) -> list[ToolCall]:
    asked, common = _asked(view), given(symbols=view.tickers, convert_to=view.currency)
    wants_history = not asked or asked[0] in PAID or asked[0].startswith("dividend_growth")
    found = []
    for place, period in enumerate(view.periods or [HISTORY]):
        drawn = view.chart != "none" and not place and (bool(view.chart) or (wants_history and len(view.tickers) <= 2))
        latest = MOST_PAYMENTS if wants_history and len(view.tickers) <= tables.MOST_SYMBOL_COLUMNS else FEW_PAYMENTS
        arguments = {"period": period, "kinds": ["dividend"], "latest": latest, "chart": drawn}
        found.append(ToolCall("get_events", common | arguments, AnalysisReply))
        if others := [name for name in asked if name not in (*STANDING, *PAID)]:
            found.append(ToolCall("get_facts", common | {"period": period, "metrics": others}))
    return found


def write(view: View, results: Results) -> Draft:
    draft, by_period = Draft(), dict[str, list[Reply]]()
    for call, reply in results:
        by_period.setdefault(call.arguments["period"], []).append(reply)
    for period, replies in by_period.items():
        sheet = Sheet(replies, view.tickers, replies[0].as_of).with_the_unanswered()
        if not sheet.symbols:
            continue
        is_a_window = bool(view.periods) and not periods.is_day(period)
        default = PAID if is_a_window else ["dividend_yield", "trailing_dividend"]
        if sheet.across("dividend_count"):
            answers.answer(sheet, _with_its_kinds(sheet, _asked(view) or default), draft)
            _add_standing(sheet, view, is_a_window, draft)
        else:
            answers.answer(sheet, (_asked(view) or default)[:1], draft)
        values = [[fact.value for fact in sheet.across(name)] for name in ("regular_dividend", "last_dividend")]
        standing = [name for name in STANDING if name != "last_dividend" or values[0] != values[1]]
        draft.blocks += tables.by_period(sheet, "Dividends", list(dict.fromkeys([*_asked(view), *standing])))
        if len(by_period) == 1 and len(sheet.symbols) <= tables.MOST_SYMBOL_COLUMNS:
            draft.blocks += _history(sheet)
    if draft.blocks:
        draft.asides.append(
            "Dividends are dated by their ex-date, and count later splits. The yield, the trailing dividend and its "
            "growth take each regular payment of a year once, and leave out special dividends."
        )
    return draft


def _with_its_kinds(sheet: Sheet, names: list[str]) -> list[str]:
    """A sum that holds a special dividend is not given without its parts."""
    is_mixed = "dividends_per_share" in names and any(fact.number for fact in sheet.across("special_dividends"))
    return list(dict.fromkeys([*names, *catalogue.KINDS_OF_DIVIDEND])) if is_mixed else names


def _add_standing(sheet: Sheet, view: View, is_a_window: bool, draft: Draft) -> None:
    if _asked(view) or len(sheet.symbols) > 2:
        return
    for symbol in sheet.symbols:
        count = sheet.across("dividend_count", [symbol])
        names = ["dividend_yield"] if is_a_window else ["regular_dividend", "dividend_growth_1", "dividend_growth_5"]
        facts = sheet.among(names, [symbol])
        if count and not count[0].number and not is_a_window:
            facts = count
        draft.summary += sheet.sentences(sheet.stated(facts), sheet.stated(sheet.across("next_ex_date", [symbol])))


def _history(sheet: Sheet) -> list[Table]:
    def of(*metrics: str) -> list[Fact]:
        facts = (fact for fact in sheet.facts if fact.metric in metrics and fact.symbol in sheet.symbols)
        return sorted(facts, key=lambda fact: (str(fact.end), -metrics.index(fact.metric)), reverse=True)

    def header(fact: Fact) -> str:
        return f"{fact.symbol} {catalogue.metric(fact.metric).label}"

    found = []
    paying = {fact.symbol for fact in of("dividend")}
    years = [
        fact
        for fact in of("dividends_per_share", *catalogue.KINDS_OF_DIVIDEND)
        if fact.period.startswith("year:") and fact.symbol in paying
    ]
    if len({fact.period for fact in years}) > 1:
        found.append(tables.grid("By calendar year", "Year", years, lambda fact: capitalized(sheet.when(fact)), header))
    for symbol in (symbol for symbol in sheet.symbols if symbol in paying):
        payments = [fact for fact in of("dividend", "special_part", "dividend_as_paid") if fact.symbol == symbol]
        listed = sum(fact.metric == "dividend" for fact in payments)
        latest = "Latest payments" if listed < sheet.across("dividend_count", [symbol])[0].number else "Payments"
        found.append(
            tables.grid(
                f"{latest} of {sheet.headers[symbol]}", "Date", payments, lambda fact: str(fact.end), sheet.label
            )
        )
    return found
