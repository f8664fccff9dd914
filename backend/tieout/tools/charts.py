"""What a chart shows: its lines and its words. drawing.py turns that into a picture."""

import numpy as np

from tieout.analytics import Series, returns, risk
from tieout.analytics.series import Values
from tieout.domain import periods
from tieout.domain.display import currency_name, listed, named
from tieout.domain.errors import InvalidRequest, MissingData, Withheld
from tieout.domain.replies import Chart, ChartReply, Line
from tieout.domain.request import ChartKind
from tieout.sources.history import History
from tieout.tools.inputs import best_series, like_series
from tieout.tools.market import Call


def chart(call: Call, written: list[str], period: str, kind: ChartKind, dividends: bool) -> ChartReply:
    window = periods.resolve(period, call.as_of)
    if periods.is_day(period):
        raise InvalidRequest("bad_period", f"{period} is one day, and a chart needs a window, such as last_6_months.")
    histories, days = call.shared(call.histories(written), window)
    if not days:
        return call.reply(ChartReply)
    units = {history.listing.price_currency for history in histories}
    if kind == "price" and len(units) > 1:
        kind = "normalized"
        call.warnings.append("These prices are in different units, so the chart shows them rebased to 100.")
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
                dates=each.days.tolist(),
                values=_values(each, kind).tolist(),
            )
            for each in series
        ]
    except Withheld as reason:
        raise MissingData("no_chart", f"This chart cannot be drawn: {reason}. Ask for a price chart.") from None
    for history in histories:
        call.use(history, days.first, days.last)
    reply = call.reply(ChartReply)
    currency = units.pop() if kind == "price" else None
    invented = " Invented data." if any(history.listing.invented for history in histories) else ""
    reply.chart = Chart(
        kind=kind,
        title=f"{_subjects(histories)}: {_measure(kind, series)}",
        subtitle=_subtitle(kind, series, histories, currency),
        footer=f"Source: {reply.source}. Closes {periods.between(days.first, days.last)}.{invented}",
        unit="price" if kind == "price" else "number" if kind == "normalized" else "fraction",
        currency=currency,
        lines=lines,
    )
    return reply


def _values(series: Series, kind: ChartKind) -> Values:
    if kind == "price":
        return series.values
    if kind == "drawdown":
        return np.round(risk.drawdowns(series), 8)
    relative = returns.relative_to_start(series)
    return np.round(relative * 100 if kind == "normalized" else relative - 1, 8)


def _subjects(histories: list[History]) -> str:
    if len(histories) == 1:
        return named(histories[0].listing.name, histories[0].symbol)
    for names in ([history.listing.name for history in histories], [history.symbol for history in histories]):
        if len(set(names)) == len(names) and len(listed(names)) <= 56:
            return listed(names)
    return f"{len(histories)} symbols"


def _measure(kind: ChartKind, series: list[Series]) -> str:
    basis = "total" if series[0].column == "adjusted" else "price"
    return {"price": "closing price", "drawdown": "drawdown"}.get(kind, f"{kind.partition('_')[0]} {basis} return")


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
    return f"{lead[kind]}, {dividends}{', each in its own currency' if len(currencies) > 1 else ''}"
