"""The portfolio topic: the whole against its benchmark, then each holding's part, concentration and sectors."""

from datetime import date

from tieout.domain import catalogue
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact
from tieout.domain.replies import AnalysisReply
from tieout.domain.report import Table
from tieout.domain.request import Holding
from tieout.domain.symbols import PORTFOLIO
from tieout.domain.views import View
from tieout.render.text import answers, clauses, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given, sum_of, terms_of
from tieout.render.text.performance import conventions, windows_of
from tieout.render.text.performance_summary import shortfall
from tieout.render.text.sheet import Sheet

WHOLE = [
    "invested_value", "total_return", "price_return", "cagr", "annualized_volatility", "max_drawdown", "sharpe_ratio",
    "beta", "correlation", "excess_return",
]  # fmt: skip
PARTS = ["return_contribution", "return_share", "risk_share"]
CONCENTRATION = ["largest_weight", "top_five_weight", "herfindahl", "effective_holdings"]
MOST_NAMED = 5
INCOME = frozenset({"portfolio_yield", "dividend_income"})
STANDING = frozenset({*INCOME, *CONCENTRATION, "holding_value", "sector_weight", "end_weight"})
MOST_WINDOWS = 12


def _asked_of_the_whole(request: View) -> list[str]:
    asked = answers.asked_of(request, "performance")
    return [name for name in asked if catalogue.metric(name).unit not in ("price", "shares") and name != "below_high"]


def calls(request: View) -> list[ToolCall]:
    holdings = request.holdings or [
        Holding(symbol=symbol, weight=request.weights.get(symbol))
        for symbol in request.weights or [symbol for symbol in request.tickers if symbol != request.benchmark]
    ]
    arguments = given(
        holdings=[each.model_dump(exclude_none=True) for each in holdings],
        metrics=[name for name in catalogue.with_companions(_asked_of_the_whole(request)) if name != "invested_value"]
        + ["portfolio_yield"] * bool(INCOME & set(request.metrics)),
        rebalancing=request.rebalancing,
        cash_weight=request.cash_weight,
    )
    windows = windows_of(request)[-MOST_WINDOWS:]
    arguments |= terms_of(request) | sum_of(request) | {"chart": request.chart != "none" and len(windows) == 1}
    return [ToolCall("analyze_portfolio", arguments | {"period": window}, AnalysisReply) for window in windows]


def write(request: View, results: Results) -> Draft:
    draft = Draft()
    replies = [reply for _, reply in results if reply.facts]
    for reply in replies:
        held = [fact.symbol for fact in reply.facts if fact.metric == "start_weight"]
        whole, parts = Sheet([reply], [PORTFOLIO], reply.as_of), Sheet([reply], held, reply.as_of)
        found = _sentences(whole, parts, request, draft, in_full=len(replies) == 1)
        found[0] = _shortfall(parts, request, held) + found[0]
        draft.summary += map(whole.sentence, found)
        draft.blocks += _tables(whole, parts, request) if len(replies) == 1 else [_beside_the_benchmark(whole, request)]
    if not replies:
        return draft
    kept = f"rebalanced {request.rebalancing}, at no cost" if request.rebalancing else "bought at the start and held"
    window = "" if request.periods else " No window was named, so this covers one year."
    is_unsized = not request.weights and not any(each.weight or each.shares or each.value for each in request.holdings)
    if not set(request.metrics) or not set(request.metrics) <= STANDING:
        draft.summary.append(f"It is taken as {kept}{', with equal weights' * (is_unsized and len(held) > 1)}.{window}")
    is_counted = parts.across("holding_value")
    draft.asides += [
        *conventions([whole], request),
        f"Concentration and sectors go by the {'final' if is_counted else 'starting'} weights. Final weights "
        "go by price alone.",
    ]
    if len(windows_of(request)) > MOST_WINDOWS:
        draft.warnings.append(f"Only the last {MOST_WINDOWS} windows are given for a portfolio.")
    return draft


def _shortfall(parts: Sheet, request: View, held: list[str]) -> str:
    missing = [symbol for symbol in request.tickers if symbol not in held and symbol != request.benchmark]
    names = listed(missing[:6] + ["others"] * (len(missing) > 6))
    without = f"there are no prices for {names}, so the rest is scaled up to the whole; " if missing else ""
    return without + shortfall(parts.about([PORTFOLIO, *held]))


def _benchmark(whole: Sheet) -> str | None:
    gap = whole.get(PORTFOLIO, "excess_return")
    return str(gap.params["benchmark"]) if gap else None


def _sentences(whole: Sheet, parts: Sheet, request: View, draft: Draft, in_full: bool) -> list[str]:
    """What was asked for, and then the rest of the picture."""
    asked, own = [name for name in _asked_of_the_whole(request) if name != "correlation"], Draft()
    if asked:
        answers.answer(whole, asked, request, own)
        draft.facts, draft.unanswered = draft.facts + own.facts, own.unanswered
    direct = [sentence.removesuffix(".") for sentence in own.summary]
    by_metric = [_about(name, whole, parts, request) for name in request.metrics]
    standing = _against_the_benchmark(whole, request, says_yes_or_no=not asked or set(asked) <= catalogue.RETURNS)
    if not direct or (set(asked) <= catalogue.RETURNS and request.threshold is None):
        direct = [] if any(by_metric) else [standing, *direct[1:]]
    risks = [
        fact
        for name in ("annualized_volatility", "max_drawdown")
        if name not in asked and (fact := whole.get(PORTFOLIO, name))
    ]
    rest = [
        standing,
        f"the portfolio had {listed([whole.phrase(fact) for fact in risks])}" if risks else None,
        _about("return_contribution", whole, parts, View(name="", as_of=date.min)),
    ]
    is_open = in_full and not any(by_metric)
    return [each for each in dict.fromkeys([*direct, *by_metric, *(rest if is_open else ())]) if each]


def _against_the_benchmark(whole: Sheet, request: View, says_yes_or_no: bool) -> str:
    gap, benchmark = whole.get(PORTFOLIO, "excess_return"), _benchmark(whole)
    on_price = not request.dividends or "price_return" in request.metrics or (gap and gap.params["basis"] == "price")
    name = "price_return" if on_price else answers.common_metric(whole, "total_return")
    facts = whole.across(name, [PORTFOLIO, benchmark or ""])
    if len(facts) < 2 or whole.when(facts[0]) != whole.when(facts[1]):
        return clauses.stated(whole, facts[:1])
    asks = says_yes_or_no and request.yes_or_no and request.rank
    verdict = f"{clauses.yes_or_no(clauses.is_as_ranked(facts, request.rank or 'highest'))}, " if asks else ""
    return verdict + clauses.compared(whole, facts, "highest", keep_order=True)


def _about(name: str, whole: Sheet, parts: Sheet, request: View) -> str | None:
    """A sentence on a metric that only a portfolio has."""
    if name in (*PARTS, "start_weight", "end_weight") and len(facts := parts.across(name)) > 1:
        ranked = clauses.ranked(facts, request.rank or "highest")
        said = [f"{show(fact)} for {parts.names[fact.symbol]}" for fact in ranked]
        values = listed(said) if len(said) <= MOST_NAMED else f"{', '.join(said[:3])} and so on to {said[-1]}"
        return (
            f"{_when(ranked[0], parts)}, the {catalogue.metric(name).label}, {request.rank or 'highest'} first, was "
            f"{values}"
        )
    if name in (*CONCENTRATION, *INCOME, "holding_value"):
        return _at_the_end(name, whole, parts)
    if name == "sector_weight":
        facts = [fact for fact in whole.facts if fact.metric == name][: clauses.MOST_LISTED]
        mix = listed([f"{show(fact)} in {fact.params['of']}" for fact in facts])
        return f"{_when(facts[0], parts)}, the sector mix of the portfolio was {mix}"
    if name == "correlation" and len(parts.symbols) > 1:
        return answers.pairs_compared(
            parts, View(name="", as_of=request.as_of, tickers=parts.symbols, rank=request.rank)
        )
    return None


def _at_the_end(name: str, whole: Sheet, parts: Sheet) -> str:
    facts = [fact for each in catalogue.with_companions([name]) for fact in whole.across(each)]
    if not facts:
        reason = whole.reasons.get((PORTFOLIO, "portfolio_yield"), "no counts of shares were given")
        return f"no {catalogue.metric(name).label} is given: {reason}"
    clause = f"the portfolio had {listed([whole.phrase(fact) for fact in facts])}"
    if name == "largest_weight":
        weights = parts.across("end_weight" if parts.across("holding_value") else "start_weight")
        clause += f"; that holding is {parts.names[clauses.ranked(weights, 'highest')[0].symbol]}"
    return f"{_when(facts[0], parts)}, {clause}"


def _when(fact: Fact, parts: Sheet) -> str:
    """Weights that were given belong to the window, and those that follow from the closes to its last day."""
    is_final = fact.metric in (*INCOME, "end_weight") or parts.across("holding_value")
    if catalogue.metric(fact.metric).at_the_end and is_final and fact.end:
        return parts.when(fact.model_copy(update={"period": f"on:{fact.end}"}))
    return parts.when(fact)


def _beside_the_benchmark(whole: Sheet, request: View) -> Table:
    symbols = [PORTFOLIO, *filter(None, [_benchmark(whole)])]
    names = dict.fromkeys([*catalogue.with_companions(_asked_of_the_whole(request)), *WHOLE])
    when = whole.when(whole.across("price_return")[0])
    facts = [fact for name in names for fact in whole.across(name, symbols) if whole.when(fact) == when]
    facts = [fact for fact in facts if fact.symbol == PORTFOLIO or not catalogue.metric(fact.metric).relative]
    return tables.by_symbol(whole, f"Return and risk {when}", facts, symbols)


def _tables(whole: Sheet, parts: Sheet, request: View) -> list[Table]:
    returns = f"{parts.across('return_contribution')[0].params['basis']}_return"
    sizes = (
        ["shares_held", "holding_value", "end_weight"]
        if parts.across("holding_value")
        else ["start_weight", "end_weight"]
    )
    when = whole.when(whole.across("price_return")[0])
    sectors = [fact for fact in whole.facts if fact.metric == "sector_weight"]
    spread = [fact for name in ("holding_value", *CONCENTRATION, *sorted(INCOME)) for fact in whole.across(name)]
    found = [
        _beside_the_benchmark(whole, request),
        tables.in_rows(parts, "Each holding", [*sizes, returns, *PARTS], parts.symbols),
        tables.by_symbol(whole, f"Make-up {when}", spread, [PORTFOLIO]),
        tables.grid(
            f"Sectors of the portfolio {when}",
            "",
            sectors,
            lambda fact: str(fact.params["of"]),
            lambda _: "Sector weight",
        ),
    ]
    pairs = [fact for fact in parts.facts if fact.metric == "correlation" and fact.symbol != PORTFOLIO]
    if "correlation" in request.metrics and pairs:
        found.append(
            tables.grid(f"Between holdings {parts.when(pairs[0])}", "", pairs, lambda fact: fact.symbol, parts.label)
        )
    return found
