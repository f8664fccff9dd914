"""Indicators on a day, and the candlestick chart."""

from datetime import date

import numpy as np

from tieout.domain import catalogue, periods
from tieout.domain.catalogue import Metric
from tieout.domain.charts import OVERLAYS, indicator_label
from tieout.domain.display import currency_name, named
from tieout.domain.errors import InvalidRequest, MissingData
from tieout.domain.period import Period
from tieout.domain.replies import AnalysisReply, Chart, Line
from tieout.domain.request import Interval
from tieout.engine.bars import bars_of
from tieout.engine.charts import MOST_CHARTS, footer
from tieout.engine.evaluator import day_scopes, gather
from tieout.engine.inputs import Scope
from tieout.engine.market import Call
from tieout.engine.maths import Series, indicators
from tieout.engine.maths.series import Values
from tieout.engine.tasks import scopes_of
from tieout.engine.windows import trading_window
from tieout.sources.history import History

# Most useful first: a compact reply drops from the end.
INDICATORS = [
    "rsi_14", "sma_50", "sma_200", "sma_distance_50", "sma_distance_200", "macd", "high_52w_distance",
    "low_52w_distance", "support", "resistance", "atr_14", "bollinger_20", "sma_20", "ema_20", "volume_sma_20",
]  # fmt: skip
DEFAULT_OVERLAYS = ["sma_50", "sma_200"]
MOST_OVERLAYS = 6
MOST_CANDLES = 270


def technicals(
    call: Call, written: list[str], metrics: list[str] | None, period: str | None, chart: bool
) -> AnalysisReply:
    """On the period's last day. The chart covers the period, or else the six months before that day."""
    by_scope = scopes_of(catalogue.with_companions(metrics or INDICATORS))
    if wrong := by_scope["window"] + by_scope["fiscal"]:
        raise InvalidRequest("bad_metric", f"{wrong[0]} does not belong to one day. Use get_facts.")
    period = period or periods.LATEST
    periods.resolve(period, call.as_of)
    scopes = day_scopes(call, call.histories(written), period)
    for scope in scopes:
        gather(scope, ["close", *by_scope["day"]])
        gather(scope, ["close_as_traded"], optional=True)
    drawn = []
    for scope in scopes[:MOST_CHARTS] if chart else ():
        recent = f"range:{periods.months_before(scope.days.last, 6)}..{scope.days.last}"
        try:
            drawn.append(candlesticks(call, scope.history, recent if Period(period).is_day else period, metrics or []))
        except MissingData as error:
            call.warn(f"No chart was drawn. {error}")
    reply = call.reply(AnalysisReply)
    reply.charts = drawn
    return reply


def candlesticks(call: Call, history: History, period: str, metrics: list[str]) -> Chart:
    window = periods.resolve(period, call.as_of)
    scope = Scope(call, history, period, window, days := trading_window([history], window, call.as_of))
    call.use(history, days.first, days.last)
    count = len(history.series("close", days.inside_from, days.last))
    interval: Interval = "daily" if count <= MOST_CANDLES else "weekly" if count <= 5 * MOST_CANDLES else "monthly"
    candles = bars_of(scope, interval)
    entries = [catalogue.metric(name) for name in catalogue.with_companions(metrics)]
    overlays = [entry for entry in entries if entry.family in OVERLAYS][:MOST_OVERLAYS]
    panels = [next((entry for entry in entries if entry.family == "rsi"), catalogue.metric("rsi"))]
    if any(entry.name.startswith("macd") for entry in entries):
        panels += [catalogue.metric("macd"), catalogue.metric("macd_signal")]
    wanted = [*(overlays or map(catalogue.metric, DEFAULT_OVERLAYS)), *panels] if history.days_a_year else []
    currency = history.listing.price_currency
    has_range = {"open", "high", "low"} <= set(candles.series)
    shown = f"{interval.title()} {'candles' if has_range else 'closes (the data has no full open, high and low)'}"
    return Chart(
        kind="candlestick",
        title=f"{named(history.listing.name, history.symbol)}: price and indicators",
        subtitle=f"{shown}{f' in {currency_name(currency)}' if currency else ''}; indicators are on daily closes",
        footer=footer([history], _first_day_from(history, days.inside_from), days.last),
        unit="price",
        currency=currency,
        lines=[line for entry in wanted if (line := _line(scope, entry))],
        candles=candles,
    )


def _first_day_from(history: History, day: date) -> date:
    return history.day(history.position(day - periods.DAY) + 1)


def _line(scope: Scope, metric: Metric) -> Line | None:
    history, days = scope.history, scope.days
    inside = history.series("close", days.inside_from, days.last)
    start = max(history.position(days.last) - len(inside) - metric.bars, 0)
    closes = history.series("close", history.day(start), days.last)
    values = _values(closes.values, metric)[-len(inside) :]
    if not (known := np.isfinite(values)).any():
        return None
    series = Series(history.symbol, metric.name, inside.days[known], values[known], history.days_a_year)
    return Line(
        symbol=history.symbol,
        series=scope.call.publish(series),
        label=indicator_label(metric.name),
        panel="main" if metric.family in OVERLAYS else "rsi" if metric.family == "rsi" else "macd",
        dates=series.days.tolist(),
        values=series.values.round(8).tolist(),
    )


def _values(closes: Values, metric: Metric) -> Values:
    length = metric.length or 0
    if metric.method == "bollinger":
        return indicators.bollinger_line(closes, length, float(metric.arguments["deviations"]))
    if metric.method in ("macd", "macd_signal"):
        return indicators.macd_lines(closes)[metric.method == "macd_signal"]
    return {"sma": indicators.sma_line, "ema": indicators.ema_line, "rsi": indicators.rsi_line}[metric.method or ""](
        closes, length
    )
