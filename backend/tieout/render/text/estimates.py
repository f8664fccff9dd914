"""The earnings and analysts views: report dates, estimates and surprises; ratings, targets and holders."""

from tieout.domain import catalogue
from tieout.domain.display import capitalized, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.replies import FinancialsReply, Reply
from tieout.domain.report import Cell, Table
from tieout.domain.request import Topic
from tieout.domain.views import View
from tieout.render.text import fundamentals, quotations, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

DATES = ["next_report_date", "last_report_date"]
TARGETS = ["target_mean", "target_gap", "target_median", "target_low", "target_high", "analyst_count"]
RATINGS = ["ratings_strong_buy", "ratings_buy", "ratings_hold", "ratings_sell", "ratings_strong_sell"]
HOLDERS = [
    "institutional_share",
    "insider_share",
    "short_float",
    "shares_short",
    "days_to_cover",
    "short_interest_date",
]
LAST_QUARTER = ["revenue", "revenue_growth", "net_income", "eps_diluted"]
MOST_TOLD = 4


def _asked(view: View, topic: Topic) -> list[str]:
    asked = [name for name in view.metrics if catalogue.metric(name).topic == topic]
    is_of_a_period = any(each.startswith(("FY", "range:", "quarter_")) for each in view.fiscal_periods)
    return list(dict.fromkeys("report_date" if name in DATES and is_of_a_period else name for name in asked))


def _last_quarter(view: View) -> View:
    wanted = {"metrics": LAST_QUARTER, "fiscal_periods": view.fiscal_periods or ["last_1_quarters"]}
    return view.model_copy(update=wanted | {"chart": view.chart or "none"})


def earnings_calls(view: View) -> list[ToolCall]:
    """The bare word asks for the last quarter's results too."""
    filed = fundamentals.calls(_last_quarter(view)) if not _asked(view, "earnings") else []
    named = view.fiscal_periods if "report_date" in _asked(view, "earnings") else None
    return [*filed, ToolCall("get_estimates", given(symbols=view.tickers, parts=["earnings"], fiscal_periods=named))]


def write_earnings(view: View, results: Results) -> Draft:
    has_filed = isinstance(results[0][1], FinancialsReply)
    draft = fundamentals.write(_last_quarter(view), results[:1]) if has_filed else Draft()
    sheet = _sheet(results[-1][1], view)
    asked = _asked(view, "earnings")
    _tell(sheet, asked or [*DATES, "eps_estimate", "eps_surprise"], "next_report_date", bool(asked), draft)
    draft.blocks += _dates(sheet)
    for symbol in sheet.symbols:
        own = [fact for fact in sheet.facts if fact.symbol == symbol and "of" in fact.params and fact.unit != "date"]
        reported = {fact.params["of"] for fact in own if fact.metric == "eps_actual"}
        for title, are_reported in (("Analysts' estimates", False), ("Announced against expected", True)):
            if facts := [fact for fact in own if (fact.params["of"] in reported) == are_reported]:
                draft.blocks.append(tables.grid(f"{title}: {sheet.headers[symbol]}", "", facts, _row, _column))
    if sheet.across("eps_estimate"):
        draft.asides.append(
            "Estimates are the analysts', as Yahoo gives them today. They and the announced EPS are often "
            "adjusted, and so differ from the filings."
        )
    return draft


def _dates(sheet: Sheet) -> list[Table]:
    def row(fact: Fact) -> list[Cell]:
        name = Cell(text=f"{fact.symbol} {catalogue.metric(fact.metric).label} {fact.params.get('of', '')}".strip())
        return [name, Cell(text=show(fact), fact_id=fact.id, url=fact.link)]

    rows = [row(fact) for fact in sheet.facts if fact.metric in (*DATES, "report_date")]
    return [Table(title="Releases of results", columns=["", "Date"], rows=rows)] if rows else []


def analysts_calls(view: View) -> list[ToolCall]:
    asked = _asked(view, "analysts")
    parts = {"holders" if name in (*HOLDERS, "holder_stake") else "analysts" for name in asked} or {"analysts"}
    return [ToolCall("get_estimates", {"symbols": view.tickers, "parts": sorted(parts)})]


def write_analysts(view: View, results: Results) -> Draft:
    draft, (call, reply) = Draft(), results[0]
    sheet = _sheet(reply, view)
    asked = _asked(view, "analysts") or ["target_mean", "target_gap", *RATINGS]
    _tell(sheet, asked, "target_mean" if "analysts" in call.arguments["parts"] else HOLDERS[0], True, draft)
    for title, names in (("The analysts' view", [*TARGETS, *RATINGS]), ("Holders and short sellers", HOLDERS)):
        if facts := sheet.among(names):
            draft.blocks.append(tables.by_symbol(sheet, title, facts, sheet.symbols))
    for symbol in sheet.symbols:
        if stakes := [fact for fact in sheet.facts if (fact.symbol, fact.metric) == (symbol, "holder_stake")]:
            title = f"Largest institutional holders of {sheet.headers[symbol]}"
            draft.blocks.append(tables.grid(title, "", stakes, _row, _column))
        if changes := [each for each in reply.quotations if each.symbol == symbol]:
            title = f"Latest rating changes for {sheet.headers[symbol]}"
            draft.blocks.append(quotations.records(title, ["Date", "Firm", "Change"], changes))
    if sheet.across("target_mean") or sheet.across(RATINGS[0]):
        draft.summary.append("Ratings and targets are the analysts' own, as Yahoo reports them, and not Tieout's.")
    return draft


def _sheet(reply: Reply, view: View) -> Sheet:
    return Sheet([reply], view.tickers, reply.as_of).with_the_unanswered()


def _row(fact: Fact) -> str:
    return capitalized(str(fact.params["of"]))


def _column(fact: Fact) -> str:
    return capitalized(catalogue.metric(fact.metric).label)


def _tell(sheet: Sheet, asked: list[str], stands_for_all: str, is_needed: bool, draft: Draft) -> None:
    """Where the source is closed altogether, the reason stands under one metric for all."""
    symbols = sheet.symbols[:MOST_TOLD]
    facts, missing = sheet.among(asked, symbols), []
    for symbol in (symbol for symbol in symbols if not sheet.get(symbol, asked[0])):
        reason = sheet.reasons.get((symbol, asked[0])) or sheet.reasons.get((symbol, stands_for_all))
        missing.append(sheet.wording.refusal(asked[0], [symbol], reason or "Yahoo has none"))
        facts += sheet.across("last_report_date", [symbol]) if "last_report_date" not in asked else []
    if missing and is_needed and not sheet.across(asked[0]):
        draft.unanswered = Problem(code="withheld", message=sheet.wording.sentence(missing[0]))
    # A figure that is told from its like by a phrase, as a holder's stake is by the holder, has a clause of its own.
    apart = [fact for fact in facts if "of" in fact.params]
    clauses = [sheet.stated([fact for fact in facts if fact not in apart]), *(_one(sheet, fact) for fact in apart)]
    told = "; ".join(filter(None, clauses))
    draft.summary += sheet.sentences(*missing, told) if is_needed else sheet.sentences(told, *missing)


def _one(sheet: Sheet, fact: Fact) -> str:
    if fact.metric != "holder_stake":
        return sheet.wording.one(fact)
    holder = f"the first holder listed is {fact.params['of']}"
    return f"for {sheet.names[fact.symbol]}, {holder}, with a reported stake of {show(fact)}"
