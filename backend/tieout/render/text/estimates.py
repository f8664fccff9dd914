"""The earnings and analysts topics: report dates, estimates and surprises; ratings, targets and holders."""

from tieout.domain import catalogue
from tieout.domain.display import capitalized, listed, show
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


def _asked(request: View, topic: Topic) -> list[str]:
    asked = [name for name in request.metrics if catalogue.metric(name).topic == topic]
    is_of_a_period = any(each.startswith(("FY", "range:", "quarter_")) for each in request.fiscal_periods)
    return list(dict.fromkeys("report_date" if name in DATES and is_of_a_period else name for name in asked))


def _last_quarter(request: View) -> View:
    wanted = {"metrics": LAST_QUARTER, "fiscal_periods": request.fiscal_periods or ["last_1_quarters"]}
    return request.model_copy(update=wanted | {"chart": request.chart or "none"})


def earnings_calls(request: View) -> list[ToolCall]:
    """The bare word asks for the last quarter's results too, and beside the statements for nothing more."""
    is_bare = not _asked(request, "earnings")
    if is_bare and "fundamentals" in request.topics:
        return []
    filed = fundamentals.calls(_last_quarter(request)) if is_bare else []
    named = request.fiscal_periods if "report_date" in _asked(request, "earnings") else None
    return [*filed, ToolCall("get_estimates", given(symbols=request.tickers, parts=["earnings"], fiscal_periods=named))]


def write_earnings(request: View, results: Results) -> Draft:
    has_filed = isinstance(results[0][1], FinancialsReply)
    draft = fundamentals.write(_last_quarter(request), results[:1]) if has_filed else Draft()
    sheet = _sheet(results[-1][1], request)
    asked = _asked(request, "earnings")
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


def analysts_calls(request: View) -> list[ToolCall]:
    asked = _asked(request, "analysts")
    parts = {"holders" if name in (*HOLDERS, "holder_stake") else "analysts" for name in asked} or {"analysts"}
    return [ToolCall("get_estimates", {"symbols": request.tickers, "parts": sorted(parts)})]


def write_analysts(request: View, results: Results) -> Draft:
    draft, (call, reply) = Draft(), results[0]
    sheet = _sheet(reply, request)
    asked = _asked(request, "analysts") or ["target_mean", "target_gap", *RATINGS]
    _tell(sheet, asked, "target_mean" if "analysts" in call.arguments["parts"] else HOLDERS[0], True, draft)
    for title, names in (("The analysts' view", [*TARGETS, *RATINGS]), ("Holders and short sellers", HOLDERS)):
        if facts := [fact for name in names for fact in sheet.across(name)]:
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


def _sheet(reply: Reply, request: View) -> Sheet:
    return Sheet([reply], request.tickers, reply.as_of).with_the_unanswered()


def _row(fact: Fact) -> str:
    return capitalized(str(fact.params["of"]))


def _column(fact: Fact) -> str:
    return capitalized(catalogue.metric(fact.metric).label)


def _tell(sheet: Sheet, asked: list[str], stands_for_all: str, is_needed: bool, draft: Draft) -> None:
    """Where the source is closed altogether, the reason stands under one metric for all."""
    told, missing = [], []
    for symbol in sheet.symbols[:MOST_TOLD]:
        facts = [fact for name in asked if (fact := sheet.get(symbol, name))]
        plain = [_clause(fact) for fact in facts if "of" not in fact.params]
        told += [f"for {sheet.names[symbol]}, {listed(plain)}"] if plain else []
        told += [f"for {sheet.names[symbol]}, {_clause(fact)}" for fact in facts if "of" in fact.params]
        if not sheet.get(symbol, asked[0]):
            reason = sheet.reasons.get((symbol, asked[0])) or sheet.reasons.get((symbol, stands_for_all))
            label = catalogue.metric(asked[0]).label
            missing.append(f"no {label} is given for {sheet.names[symbol]}: {reason or 'Yahoo has none'}")
            if asked[0] not in DATES[1:] and "last_report_date" not in asked and (last := sheet.get(symbol, DATES[1])):
                told.append(f"for {sheet.names[symbol]}, {_clause(last)}")
    if missing and is_needed and not sheet.across(asked[0]):
        draft.unanswered = Problem(code="withheld", message=sheet.sentence(missing[0]))
    draft.summary += map(sheet.sentence, [*missing, *told] if is_needed else [*told, *missing])


def _clause(fact: Fact) -> str:
    label = f"{catalogue.metric(fact.metric).label} {fact.params.get('of', '')}".strip()
    if fact.metric == "holder_stake":
        return f"the first holder listed is {fact.params['of']}, with a reported stake of {show(fact)}"
    if fact.metric == "report_date":
        return f"{fact.params['of']}, the date of the release was {show(fact)}"
    is_past = fact.metric in ("last_report_date", "eps_surprise", "eps_actual")
    return f"the {label} {'was' if is_past else 'is'} {show(fact)}"
