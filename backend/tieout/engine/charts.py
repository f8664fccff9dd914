"""What a chart shows: its lines and its words. `render.charts` turns that into a picture."""

from datetime import date
from itertools import combinations

import numpy as np

from tieout.domain import periods
from tieout.domain.charts import line_label, measure, subjects
from tieout.domain.display import currency_name, in_currency, listed
from tieout.domain.errors import MissingData, Withheld
from tieout.domain.replies import Chart, Grid, Line
from tieout.domain.request import ChartKind
from tieout.engine.inputs import best_series, like_series
from tieout.engine.market import Call
from tieout.engine.maths import METHODS, Series, returns, risk
from tieout.engine.maths.gaps import check_it_stands
from tieout.engine.maths.series import Values
from tieout.engine.windows import TradingWindow
from tieout.sources.history import History

MOST_CHARTS = 4  # where each symbol gets its own
MOST_CORRELATED = 20


def source_line(histories: list[History], dates: str) -> str:
    invented = " Invented data." if any(history.listing.invented for history in histories) else ""
    invented = "" if "invented" in histories[0].source else invented
    return f"Source: {histories[0].source}. {dates}{invented}"


def footer(histories: list[History], first: date, last: date) -> str:
    return source_line(histories, f"Closes {periods.between(first, last)}.")


def line_chart(call: Call, histories: list[History], days: TradingWindow, kind: ChartKind, dividends: bool) -> Chart:
    units = {history.listing.price_currency for history in histories}
    if kind == "price" and len(units) > 1:
        kind = "normalized"
        call.warn("These prices are in different units, so the chart shows them rebased to 100.")
    if kind == "price" or not dividends:
        series = [history.series("close", days.first, days.last) for history in histories]
    elif kind == "drawdown":
        series = [best_series(history, days.first, days.last) for history in histories]
    else:
        series = like_series(histories, days.first, days.last)
    try:
        lines = [
            Line(
                symbol=each.symbol,
                series=call.publish(each),
                label=line_label(history.listing),
                dates=each.days.tolist(),
                values=_values(each, kind).tolist(),
            )
            for history, each in zip(histories, series, strict=True)
        ]
    except Withheld as reason:
        raise MissingData("no_chart", f"This chart cannot be drawn: {reason}. Ask for a price chart.") from None
    for history in histories:
        call.use(history, days.first, days.last)
    currency = units.pop() if kind == "price" else None
    return Chart(
        kind=kind,
        title=f"{subjects([each.listing for each in histories])}: {measure(kind, series[0].column)}",
        subtitle=_subtitle(kind, series, histories, currency),
        footer=footer(histories, days.first, days.last),
        unit="price" if kind == "price" else "number" if kind == "normalized" else "fraction",
        currency=currency,
        lines=lines,
    )


def heat_map(call: Call, histories: list[History], days: TradingWindow) -> Chart:
    shown = histories[:MOST_CORRELATED]
    series = [best_series(history, days.first, days.last) for history in shown]
    cells: list[list[float | None]] = [[1.0] * len(shown) for _ in shown]
    for one, other in combinations(range(len(shown)), 2):
        try:
            cells[one][other] = cells[other][one] = round(_correlation([series[one], series[other]]), 6)
        except Withheld:
            cells[one][other] = cells[other][one] = None
    for history in shown:
        call.use(history, days.first, days.last)
    symbols = [history.symbol for history in shown]
    some = f"; the first {len(shown)} of {len(histories)}" if len(shown) < len(histories) else ""
    return Chart(
        kind="correlation",
        title=f"{subjects([each.listing for each in shown])}: correlation",
        subtitle=f"Daily returns between the days on which both traded{some}",
        footer=footer(shown, days.first, days.last),
        unit="number",
        grid=Grid(rows=symbols, columns=symbols, values=cells),
    )


def _correlation(pair: list[Series]) -> float:
    check_it_stands(value := risk.correlation(*pair), "ratio", METHODS["correlation"], pair, {})
    return value


def _values(series: Series, kind: ChartKind) -> Values:
    if kind == "price":
        return series.values
    if kind == "drawdown":
        return np.round(risk.drawdowns(series), 8)
    relative = returns.relative_to_start(series)
    return np.round(relative * 100 if kind == "normalized" else relative - 1, 8)


def _subtitle(kind: ChartKind, series: list[Series], histories: list[History], currency: str | None) -> str:
    if kind == "price":
        unit = f" in {currency_name(currency)}" if currency else ""
        shares = any(history.listing.kind in ("equity", "fund") for history in histories)
        return f"Close{unit}{', without dividends' if shares else ''}"
    on_price = [each.symbol for each in series if each.column == "close"]
    dividends = "dividends reinvested" if not on_price else "without dividends"
    if 0 < len(on_price) < len(series):
        dividends = f"dividends reinvested, except for {listed(on_price)}"
    start = periods.long_date(series[0].day(0))
    lead = {
        "normalized": f"{start} = 100",
        "cumulative_return": f"Change since {start}",
        "drawdown": "Fall from the highest value so far (labels give the last day's)",
    }
    currencies = {history.listing.currency for history in histories} - {None}
    converted = next((f", {in_currency(each.listing.currency or '')}" for each in histories if each.native), "")
    return f"{lead[kind]}, {dividends}{', each in its own currency' if len(currencies) > 1 else converted}"
