"""A portfolio's return and risk against a benchmark, each holding's part in them, and how concentrated it is."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import combinations

import numpy as np

from tieout.domain import catalogue
from tieout.domain.errors import InvalidRequest, MissingData, StoppedPaying, TieoutError, Withheld
from tieout.domain.facts import Fact, Listing
from tieout.domain.replies import AnalysisReply, Chart
from tieout.domain.request import Holding, Rebalancing
from tieout.domain.symbols import CASH, PORTFOLIO, whole_currency
from tieout.engine import charts
from tieout.engine.evaluator import computed, evaluate, gather, on_day, stated
from tieout.engine.inputs import Scope, Terms, benchmark_of, no_total_return
from tieout.engine.market import Call
from tieout.engine.maths import Series
from tieout.engine.maths import portfolio as maths
from tieout.engine.positions import Positions, positions_of
from tieout.engine.tasks import helpers, need_a_window
from tieout.english import industries
from tieout.sources.history import History, Note, days_a_year

METRICS = [
    "total_return", "price_return", "cagr", "annualized_volatility", "max_drawdown", "sharpe_ratio", "beta",
    "correlation", "excess_return",
]  # fmt: skip
MOST_PAIRED = 8
MOST_PROFILES = 25
_KIND_NAMES = {
    "fund": "Funds",
    "index": "Indices",
    "crypto": "Crypto",
    "commodity": "Commodities",
    "currency": "Currencies",
}


def analyze(
    call: Call,
    holdings: list[Holding],
    period: str,
    metrics: list[str] | None,
    terms: Terms,
    rebalancing: Rebalancing | None,
    cash_weight: float,
    chart: bool,
) -> AnalysisReply:
    need_a_window(period, call.as_of)
    wants_income, metrics = (
        "portfolio_yield" in (metrics or ()),
        [name for name in metrics or () if name != "portfolio_yield"],
    )
    names = list(dict.fromkeys([*(["invested_value"] if terms.amount else []), *metrics, *METRICS]))
    entries = map(catalogue.metric, names)
    if wrong := [each.name for each in entries if each.scope != "window" or each.unit in ("price", "shares")]:
        raise InvalidRequest("bad_metric", f"{wrong[0]} belongs to a share, not to a portfolio. Use get_facts.")
    call.fetch(helpers(names, terms))
    positions = positions_of(call, holdings, period, terms, cash_weight)
    book = _Book(positions, rebalancing)
    whole = replace(positions.scopes[0], history=book.history, facts={})
    call.used = {PORTFOLIO: book.history} | {each.history.symbol: each.history for each in positions.scopes} | call.used
    gather(whole, names)
    gather(whole, ["end_close"], optional=True)
    benchmark = _benchmark(whole, names)
    weights = book.weigh(whole)
    _concentration(whole, weights)
    _sectors(whole, positions, weights)
    book.attribute(whole)
    if wants_income:
        _income(whole, positions)
    listed = [scope for scope in positions.scopes if scope.history.symbol != CASH]
    for one, other in combinations(listed[:MOST_PAIRED], 2):
        gather(replace(one, terms=Terms(benchmark=other.history.symbol), facts={}), ["correlation"], optional=True)
    drawn: list[Chart] = []
    if chart:
        kind = "drawdown" if (metrics or [""])[0] == "max_drawdown" else "normalized"
        drawn.append(charts.line_chart(call, [book.history, *benchmark], whole.days, kind, terms.dividends))  # type: ignore[arg-type]
        drawn += [charts.heat_map(call, [scope.history for scope in listed], whole.days)] if len(listed) > 1 else []
    reply = call.reply(AnalysisReply)
    reply.charts = drawn
    return reply


class _Book:
    """The portfolio's path over the days on which every holding traded, on price and with dividends reinvested."""

    def __init__(self, positions: Positions, rebalancing: Rebalancing | None) -> None:
        self._positions, self._is_held = positions, not rebalancing
        first, histories = positions.scopes[0], [scope.history for scope in positions.scopes]
        self._days = days = first.days
        self._common = reduce(
            lambda a, b: np.intersect1d(a, b, assume_unique=True),
            (each.series("close", days.first, days.last).days for each in histories),
        )
        lacking = [each.symbol for each in histories if no_total_return(each, days.first, days.last)]
        ends = maths.period_ends(self._common, rebalancing)
        for history in histories:
            if len(breaks := history.series("close", days.first, days.last).breaks):
                raise MissingData(
                    "no_data",
                    f"The close of {history.symbol} jumps on {breaks[-1]}, as at a split that is not listed. "
                    "List the split in its file, or name a later window.",
                )
        paths = {
            column: maths.simulate(self._prices(histories, column), positions.stakes, ends)
            for column in (["close"] if lacking else ["close", "adjusted"])
        }
        why_none = Note(f"it holds {', '.join(lacking[:4])}, for which there is no total return")
        self._basis = "adjusted" if first.terms.dividends and not lacking else "close"
        self._values, self._gains = paths["close"][0], paths[self._basis][1]
        invented = any(each.listing.invented for each in histories)
        listing = Listing(
            symbol=PORTFOLIO, name="Portfolio", kind="composite", currency=positions.currency, invented=invented
        )
        self.history = History(
            listing,
            histories[0].source,
            self._common,
            {column: values.sum(axis=0) for column, (values, _) in paths.items()},
            no_total_return=(why_none,) if lacking else (),
            days_a_year=days_a_year(self._common, listing),
            missing=reduce(np.union1d, (each.missing_in(days.first, days.last) for each in histories)),
        )

    def _prices(self, histories: list[History], column: str) -> np.ndarray:
        prices = np.array([each.columns[column][np.searchsorted(each.days, self._common)] for each in histories])
        if prices.min() <= 0:
            symbol = histories[int(prices.min(axis=1).argmin())].symbol
            raise InvalidRequest(
                "bad_holding", f"The price of {symbol} was zero or negative in this window. Leave it out."
            )
        return prices

    def _series(self, symbol: str, column: str, values: np.ndarray) -> Series:
        return Series(symbol, column, self._common, values, self.history.days_a_year, self.history.missing)

    def weigh(self, whole: Scope) -> list[Fact]:
        """The weights that describe it: as they were given, or for counts of shares as they stand at the end."""
        total, weights = self._series(PORTFOLIO, "close", self.history.columns["close"]), []
        is_counted = bool(self._positions.shares) and self._is_held
        if is_counted:
            whole.facts["holding_value"] = computed(whole, "holding_value", [total])
        for scope, values in zip(self._positions.scopes, self._values, strict=True):
            own = self._series(scope.history.symbol, "value", values)
            start, end = (computed(scope, name, [own, total]) for name in ("start_weight", "end_weight"))
            scope.facts["end_weight"] = end
            weights.append(end if is_counted else start)
            if shares := self._positions.shares.get(scope.history.symbol):
                dates = {
                    "start": self._days.first,
                    "end": self._days.last,
                    "params": {"cut_short": True} if self._days.cut_short else {},
                }
                stated(scope, catalogue.metric("shares_held"), shares, "assumption", source="the holdings", **dates)
            if is_counted:
                computed(scope, "holding_value", [own], currency=whole_currency(self._positions.currency))
        return weights

    def attribute(self, whole: Scope) -> None:
        total = self._series(PORTFOLIO, self._basis, self.history.columns[self._basis])
        basis = "total" if self._basis == "adjusted" else "price"
        for scope, gains in zip(self._positions.scopes, self._gains, strict=True):
            gather(scope, [f"{basis}_return"])
            own = self._series(scope.history.symbol, "gain", gains)
            for name in ("return_contribution", "return_share", "risk_share"):
                try:
                    computed(scope, name, [own, total], {"basis": basis})
                except Withheld as reason:
                    whole.call.withhold(PORTFOLIO, name, str(reason))


def _benchmark(whole: Scope, names: list[str]) -> list[History]:
    try:
        history, days = benchmark_of(whole)
    except Withheld:
        return []
    days = replace(whole.days, first=days.first, last=days.last)
    own = [name for name in names if not catalogue.metric(name).relative]
    gather(replace(whole, history=history, days=days, facts={}), own, optional=True)
    return [history]


def _concentration(whole: Scope, weights: list[Fact]) -> None:
    computed(whole, "largest_weight", weights)
    if len(weights) > 5:
        computed(whole, "top_five_weight", weights)
    computed(whole, "effective_holdings", [computed(whole, "herfindahl", weights)])


def _income(whole: Scope, positions: Positions) -> None:
    weights, yields = [], []
    for scope in (scope for scope in positions.scopes if scope.history.listing.kind in ("equity", "fund")):
        try:
            yields.append(evaluate(on_day(scope, whole.days.last), "dividend_yield"))
        except StoppedPaying:
            whole.call.warn(f"{scope.history.symbol} has stopped paying, and adds nothing to the income.")
            continue
        except Withheld as reason:
            whole.call.withhold(PORTFOLIO, "portfolio_yield", f"it holds {scope.history.symbol}, and {reason}")
            return
        weights.append(scope.facts["end_weight"])
    if not weights:
        whole.call.withhold(PORTFOLIO, "portfolio_yield", "none of its holdings pays a dividend")
        return
    weighted = computed(whole, "portfolio_yield", [*weights, *yields])
    if value := whole.facts.get("holding_value"):
        computed(whole, "dividend_income", [value, weighted])


def _sectors(whole: Scope, positions: Positions, weights: list[Fact]) -> None:
    call, listings = whole.call, [scope.history.listing for scope in positions.scopes]
    sectors = {each.symbol: placing.sector for each in listings if (placing := industries.placing_of(each))}
    unknown = [each.symbol for each in listings if each.kind == "equity" and each.symbol not in sectors][:MOST_PROFILES]

    def at_yahoo(symbol: str) -> str | None:
        with suppress(TieoutError):
            return call.market.source.profile(symbol).text("assetProfile.sector")
        return None

    sectors |= zip(unknown, call.each(at_yahoo, unknown), strict=True)
    by_sector = defaultdict(list)
    for listing, weight in zip(listings, weights, strict=True):
        name = (
            "Not invested" if listing.symbol == CASH else sectors.get(listing.symbol) or _KIND_NAMES.get(listing.kind)
        )
        by_sector[name or "Unclassified"].append(weight)
    for name, members in sorted(by_sector.items(), key=lambda item: -sum(fact.number for fact in item[1])):
        computed(whole, "sector_weight", members, {"of": name})
