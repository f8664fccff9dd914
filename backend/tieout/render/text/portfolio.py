"""The portfolio view: the whole against its benchmark, then each holding's part, concentration and sectors."""

from functools import partial

from tieout.domain import catalogue
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact
from tieout.domain.replies import AnalysisReply
from tieout.domain.report import Table
from tieout.domain.request import Rank
from tieout.domain.symbols import PORTFOLIO
from tieout.domain.views import View
from tieout.render.text import answers, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given, sum_of, terms_of
from tieout.render.text.performance import conventions, stated, windows_of
from tieout.render.text.sentences import MOST_TOLD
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


def _asked_of_the_whole(view: View) -> list[str]:
    asked = answers.asked_of(view, "performance")
    return [name for name in asked if catalogue.metric(name).unit not in ("price", "shares") and name != "below_high"]


def calls(view: View) -> list[ToolCall]:
    metrics = [name for name in catalogue.with_companions(_asked_of_the_whole(view)) if name != "invested_value"]
    if INCOME & set(view.metrics):
        metrics.append("portfolio_yield")
    arguments = given(
        holdings=[each.model_dump(exclude_none=True) for each in view.holdings],
        metrics=metrics,
        rebalancing=view.rebalancing,
        cash_weight=view.cash_weight,
    )
    windows = windows_of(view)[-MOST_WINDOWS:]
    arguments |= terms_of(view) | sum_of(view) | {"chart": view.chart != "none" and len(windows) == 1}
    return [ToolCall("analyze_portfolio", arguments | {"period": window}, AnalysisReply) for window in windows]


def write(view: View, results: Results) -> Draft:
    draft = Draft()
    replies = [reply for _, reply in results if reply.facts]
    for reply in replies:
        held = [fact.symbol for fact in reply.facts if fact.metric == "start_weight"]
        whole, parts = Sheet([reply], [PORTFOLIO], reply.as_of), Sheet([reply], held, reply.as_of)
        _tell(whole, parts, view, draft, in_full=len(replies) == 1)
        draft.blocks += _tables(whole, parts, view) if len(replies) == 1 else [_beside_the_benchmark(whole, view)]
    if not replies:
        return draft
    kept = f"rebalanced {view.rebalancing}, at no cost" if view.rebalancing else "bought at the start and held"
    window = "" if view.periods else f" {answers.ONE_YEAR}"
    is_unsized = not any(each.weight or each.shares or each.value for each in view.holdings)
    if not set(view.metrics) or not set(view.metrics) <= STANDING:
        draft.summary.append(f"It is taken as {kept}{', with equal weights' * (is_unsized and len(held) > 1)}.{window}")
    is_counted = parts.across("holding_value")
    draft.asides += [
        *conventions(whole, view),
        f"Concentration and sectors go by the {'final' if is_counted else 'starting'} weights. Final weights "
        "go by price alone.",
    ]
    if len(windows_of(view)) > MOST_WINDOWS:
        draft.warnings.append(f"Only the last {MOST_WINDOWS} windows are given for a portfolio.")
    return draft


def _benchmark(whole: Sheet) -> str | None:
    gap = whole.get(PORTFOLIO, "excess_return")
    return str(gap.params["benchmark"]) if gap else None


def _tell(whole: Sheet, parts: Sheet, view: View, draft: Draft, in_full: bool) -> None:
    """What was asked for, and then the rest of the picture."""
    asked = [name for name in _asked_of_the_whole(view) if name != "correlation" or len(parts.symbols) == 1]
    own = "; ".join(filter(None, dict.fromkeys(_about(name, whole, parts, view.rank) for name in view.metrics)))
    standing, is_a_race = _against_the_benchmark(whole, view), view.benchmark and set(asked) <= catalogue.RETURNS
    found = answers.opening(whole, asked, draft, partial(stated, whole)) if asked and not is_a_race else []
    # Against an index the race is on price, which would leave the portfolio's own dividends out of the first sentence.
    gap, total = (whole.get(PORTFOLIO, name) for name in ("excess_return", "total_return"))
    is_on_price = gap and gap.params["basis"] == "price" and view.dividends and not view.benchmark
    unasked = whole.stated([total]) if total and is_on_price else standing
    found = ["; ".join(filter(None, [*found[:1], own])) or unasked, *found[1:]]
    if in_full and not own:
        risks = whole.among(name for name in ("annualized_volatility", "max_drawdown") if name not in asked)
        found += [standing, whole.stated(risks), _about("return_contribution", whole, parts)]
    first, *rest = dict.fromkeys(found)
    missing = [symbol for symbol in view.tickers if symbol not in parts.symbols]
    names = listed(missing[:6] + ["others"] * (len(missing) > 6))
    without = f"there are no prices for {names}, so the rest is scaled up to the whole: " if missing else ""
    draft.summary += whole.sentences(without + answers.shortfall(parts, [PORTFOLIO, *parts.symbols]) + first, *rest)


def _against_the_benchmark(whole: Sheet, view: View) -> str:
    gap, benchmark = whole.get(PORTFOLIO, "excess_return"), _benchmark(whole)
    on_price = not view.dividends or "price_return" in view.metrics or (gap and gap.params["basis"] == "price")
    name = "price_return" if on_price else answers.common_metric(whole, "total_return")
    own, *markets = whole.across(name, [PORTFOLIO, benchmark or ""])
    if not markets or whole.when(own) != whole.when(market := markets[0]):
        return whole.stated([own])
    verb = "matched" if show(own) == show(market) else "beat" if own.number > market.number else "trailed"
    return (
        f"the portfolio {verb} {whole.names[market.symbol]} {whole.when(own)} on {catalogue.metric(name).label}: "
        f"the portfolio {show(own)}, {market.symbol} {show(market)}"
    )


def _about(name: str, whole: Sheet, parts: Sheet, rank: Rank | None = None) -> str:
    """A clause on a metric that only a portfolio has."""
    first: Rank = rank or "highest"
    if name in (*PARTS, "start_weight", "end_weight") and len(facts := parts.across(name)) > 1:
        ranked = answers.ranked(facts, first)
        said = [f"{show(fact)} for {parts.names[fact.symbol]}" for fact in ranked]
        values = listed(said) if len(said) <= MOST_NAMED else f"{', '.join(said[:3])} and so on to {said[-1]}"
        when = parts.when(_as_dated(ranked[0], parts))
        return f"{when}, the {catalogue.metric(name).label}, {first} first, was {values}"
    if name in (*CONCENTRATION, *INCOME, "holding_value"):
        return _at_the_end(name, whole, parts)
    if name == "sector_weight":
        facts = answers.ranked([fact for fact in whole.facts if fact.metric == name], first)[:MOST_TOLD]
        mix = listed([f"{show(fact)} in {fact.params['of']}" for fact in facts])
        return f"{parts.when(_as_dated(facts[0], parts))}, the sector mix of the portfolio was {mix}"
    return answers.correlated_pairs(parts, first) if name == "correlation" else ""


def _at_the_end(name: str, whole: Sheet, parts: Sheet) -> str:
    facts = whole.among(catalogue.with_companions([name]))
    if not facts:
        reason = whole.reasons.get((PORTFOLIO, "portfolio_yield"), "no counts of shares were given")
        return whole.wording.refusal(name, [], reason)
    clause = whole.stated([_as_dated(fact, parts) for fact in facts])
    if name == "largest_weight":
        weights = parts.across("end_weight" if parts.across("holding_value") else "start_weight")
        clause += f": the largest holding is {parts.names[answers.ranked(weights, 'highest')[0].symbol]}"
    return clause


def _as_dated(fact: Fact, parts: Sheet) -> Fact:
    """Weights that were given belong to the window, and those that follow from the closes to its last day."""
    is_final = fact.metric in (*INCOME, "end_weight") or parts.across("holding_value")
    is_of_a_day = catalogue.metric(fact.metric).at_the_end and is_final and fact.end
    return fact.model_copy(update={"period": f"on:{fact.end}"}) if is_of_a_day else fact


def _beside_the_benchmark(whole: Sheet, view: View) -> Table:
    symbols = [PORTFOLIO, *filter(None, [_benchmark(whole)])]
    names = dict.fromkeys([*catalogue.with_companions(_asked_of_the_whole(view)), *WHOLE])
    when = whole.when(whole.across("price_return")[0])
    facts = [fact for fact in whole.among(names, symbols) if whole.when(fact) == when]
    facts = [fact for fact in facts if fact.symbol == PORTFOLIO or not catalogue.metric(fact.metric).relative]
    return tables.by_symbol(whole, f"Return and risk {when}", facts, symbols)


def _tables(whole: Sheet, parts: Sheet, view: View) -> list[Table]:
    returns = f"{parts.across('return_contribution')[0].params['basis']}_return"
    sizes = (
        ["shares_held", "holding_value", "end_weight"]
        if parts.across("holding_value")
        else ["start_weight", "end_weight"]
    )
    when = whole.when(whole.across("price_return")[0])
    sectors = [fact for fact in whole.facts if fact.metric == "sector_weight"]
    spread = whole.among(["holding_value", *CONCENTRATION, *sorted(INCOME)])
    found = [
        _beside_the_benchmark(whole, view),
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
    if "correlation" in view.metrics and pairs:
        found.append(
            tables.grid(f"Between holdings {parts.when(pairs[0])}", "", pairs, lambda fact: fact.symbol, parts.label)
        )
    return found
