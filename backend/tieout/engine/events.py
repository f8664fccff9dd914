"""Events and dividends over a window: a count of each kind, and a dated fact for each of the latest."""

from dataclasses import replace
from datetime import date

import numpy as np

from tieout.domain import catalogue, periods
from tieout.domain.catalogue import Metric
from tieout.domain.display import capitalized, currency_name, named
from tieout.domain.errors import InvalidRequest, Withheld
from tieout.domain.period import Period
from tieout.domain.replies import AnalysisReply, Chart, Grid, Mark
from tieout.engine import charts
from tieout.engine.evaluator import day_scopes, evaluate, gather, on_day, window_scopes
from tieout.engine.inputs import SERIES, Scope, Terms
from tieout.engine.market import Call
from tieout.engine.maths import events as detectors
from tieout.engine.maths.series import Days
from tieout.engine.windows import TradingWindow

KINDS = [name for name, entry in catalogue.metrics().items() if entry.plural]
ONLY_WHEN_ASKED = ("large_rise", "large_fall", "upward_cross", "downward_cross")
DIVIDEND_FIGURES = [
    "dividend_yield",
    "regular_dividend",
    "last_dividend",
    "dividend_growth_1",
    "dividend_growth_5",
    "next_ex_date",
]
A_YEAR = 365 * periods.DAY
MOST_YEARS = 12
MOST_KINDS_MARKED = 6


def events(
    call: Call, written: list[str], period: str, kinds: list[str] | None, terms: Terms, latest: int, chart: bool
) -> AnalysisReply:
    if wrong := [kind for kind in kinds or () if kind not in KINDS]:
        raise InvalidRequest("bad_event", f"{wrong[0]!a:.40} is not a kind of event. Use any of: {', '.join(KINDS)}.")
    periods.resolve(period, call.as_of)
    wanted = [catalogue.metric(kind) for kind in kinds or KINDS if kinds or kind not in ONLY_WHEN_ASKED]
    histories = call.histories(written)
    if Period(period).is_day:
        scopes = [replace(scope, terms=terms) for scope in day_scopes(call, histories, period)]
    else:
        scopes = [scope for history in histories for scope in window_scopes(call, [history], period, terms)]
    for scope in scopes:
        gather(scope, [f"{kind.name}_count" for kind in wanted])
    drawn: list[Chart | None] = []
    for scope in scopes:
        found = {kind.name: _days_of(scope, kind) for kind in wanted if f"{kind.name}_count" in scope.facts}
        by_year = _dividends(scope) if "dividend" in (kinds or ()) else {}
        for kind, days in found.items():
            for day in reversed(days[-latest:].tolist()):
                gather(on_day(scope, day), [kind])
                if kind == "dividend":
                    gather(on_day(scope, day), ["special_part"], optional=True)
        if chart and len(drawn) < charts.MOST_CHARTS and not Period(period).is_day and any(map(len, found.values())):
            drawn += [_dividend_chart(scope, by_year)] if kinds == ["dividend"] else [_marked(scope, found)]
    reply = call.reply(AnalysisReply)
    reply.charts = [each for each in drawn if each]
    if any(fact.metric.endswith("_count") and fact.number > latest for fact in reply.facts):
        reply.left_out = (
            f'Only the latest {latest} of a kind are dated. For more: detail="full", fewer symbols, a shorter period.'
        )
    return reply


def _days_of(scope: Scope, kind: Metric) -> Days:
    given = [SERIES[name](scope, kind) for name in kind.inputs]
    options = {name: value for name, value in (kind.arguments | given[0].params).items() if name != "of"}
    series = [each.series[0] for each in given]
    sizes, days = detectors.sizes(series, **options), series[-1].days  # type: ignore[arg-type]
    inside = days >= np.datetime64(scope.days.inside_from)
    judged = days[inside & np.isfinite(sizes)]
    if inside.sum() - len(judged) > 1 and scope.period != "max":
        scope.call.warn(
            f"{scope.history.symbol}: {kind.plural} are counted on only {len(judged):,} of the window's "
            f"{inside.sum():,} days, from {judged[0]}. The others lack the data that it takes to tell.",
            "events_partly_counted",
        )
    if kind.name == "split" and any(abs(size * 20 - round(size * 20)) > 0.01 and size > 0.5 for size in sizes[inside]):
        scope.call.warn(
            f"{scope.history.symbol}: an odd split ratio is usually how Yahoo lists a spin-off.", "odd_split"
        )
    return np.asarray(days[inside & (np.nan_to_num(sizes) != 0)])


def _dividends(scope: Scope) -> dict[str, float]:
    """The figures of the window's last day, and the sum of each calendar year that the data wholly covers."""
    history, last = scope.history, scope.days.last
    if not Period(scope.period).is_day:
        gather(scope, ["dividends_per_share"])
    gather(on_day(scope, last), [*DIVIDEND_FIGURES, "forward_dividend_yield"])
    if has_specials := _has_specials(scope):
        gather(scope, catalogue.KINDS_OF_DIVIDEND)
    if "gains" in history.columns and history.series("gains", min(scope.days.first, last - A_YEAR), last).values.any():
        scope.call.warn(
            f"{history.symbol} also paid out capital gains. They count in its total return, and are no dividends.",
            "capital_gains",
        )
    sums = {}
    for year in range(max(scope.days.inside_from.year, last.year - MOST_YEARS), last.year + 1):
        first, end = date(year, 1, 1), min(date(year, 12, 31), last)
        window = periods.resolve(f"year:{year}", scope.call.as_of)
        if history.day(0) <= first + 4 * periods.DAY and end >= window.end - 4 * periods.DAY:
            days = TradingWindow(first, end, first)
            in_the_year = replace(scope, period=f"year:{year}", window=window, days=days, facts={})
            try:
                fact = evaluate(in_the_year, "dividends_per_share")
            except Withheld:
                continue
            if has_specials:
                gather(in_the_year, catalogue.KINDS_OF_DIVIDEND, optional=True)
            sums[f"{year}{'' if end >= date(year, 12, 27) else ' so far'}"] = fact.number
    return sums


def _has_specials(scope: Scope) -> bool:
    history, days = scope.history, scope.days
    if Period(scope.period).is_day or "dividends" not in history.columns:
        return False
    inside = slice(history.position(days.inside_from - periods.DAY) + 1, history.position(days.last) + 1)
    return bool((history.columns["dividends"][inside] - history.regular_dividends[inside] > 1e-8).any())


def _dividend_chart(scope: Scope, by_year: dict[str, float]) -> Chart | None:
    if len(by_year) < 3:
        return None
    history, currency = scope.history, scope.history.listing.currency
    unit = f", in {currency_name(currency)}" if currency else ""
    return Chart(
        kind="bars",
        title=f"{named(history.listing.name, history.symbol)}: dividends per share",
        subtitle=f"By the calendar year of the ex-date{unit}, counting later splits and any special dividends",
        footer=charts.source_line([history], f"To {periods.long_date(scope.days.last)}."),
        unit="price",
        currency=currency,
        grid=Grid(rows=[history.symbol], columns=list(by_year), values=[list(by_year.values())]),
    )


def _marked(scope: Scope, found: dict[str, Days]) -> Chart:
    """Of many kinds the rarest are marked, since spikes would bury the rest."""
    chart = charts.line_chart(scope.call, [scope.history], scope.days, "price", dividends=False)
    kinds = sorted((kind for kind, days in found.items() if len(days)), key=lambda kind: len(found[kind]))
    chart.title = f"{named(scope.history.listing.name, scope.history.symbol)}: closing price and events"
    if len(kinds) > MOST_KINDS_MARKED:
        chart.subtitle += "; the most frequent kinds are not marked"
    chart.marks = [
        Mark.model_validate({"day": day, "label": capitalized(entry.label), "side": entry.arguments.get("side", 0)})
        for entry in map(catalogue.metric, found)
        if entry.name in kinds[:MOST_KINDS_MARKED]
        for day in found[entry.name].tolist()
    ]
    return chart
