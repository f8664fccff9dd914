"""The one description of a chart: its panels, their scales, and what each holds at which place.

All that is decided about a chart is decided here. The PNG and the SVG only draw it, and `verify` holds a page to it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, TypeVar

from tieout.domain import parts
from tieout.domain.periods import long_date
from tieout.domain.replies import Bars, Chart, Grid, Line
from tieout.render.charts.axes import Scale, Timeline, centres

T = TypeVar("T")
Zoom = tuple[float, float]  # from and to, as percentages of the chart's days or columns
WHOLE: Zoom = (0, 100)
MOST_COLUMN_NAMES = 8
LONGEST_PART = 28


@dataclass
class Layer:
    """A line, one colour's bars, or the marks of one kind of event."""

    kind: Literal["line", "shaded_line", "bars", "marks"]
    label: str
    points: list[tuple[float, float]]  # each is a place along the chart, and a value
    colour: int | None = None  # its turn in the palette, or None for a plain one; of marks, the turn on their side
    series: str | None = None
    side: int = 0  # of marks: up, neither or down
    width: float = 0  # of a bar
    offset: float = 0  # of a bar, from the centre of its group


@dataclass
class Candle:
    x: float
    open: float
    high: float
    low: float
    close: float

    @property
    def rose(self) -> bool:
        return self.close >= self.open


@dataclass
class Panel:
    scale: Scale
    ticks: dict[float, str]
    layers: list[Layer]
    baseline: float = 0
    candles: list[Candle] = field(default_factory=list)  # they stand in for the first layer, which is their closes


@dataclass
class Plot:
    """The first panel is the main one, and any others are low ones beneath it. A heat map has only its grid."""

    form: Literal["timeline", "columns", "ranking", "heat"]
    panels: list[Panel] = field(default_factory=list)
    stops: dict[float, str] = field(default_factory=dict)  # each place that has values, with its day or name
    ticks: dict[float, str] = field(default_factory=dict)
    timeline: Timeline | None = None
    grid: Grid | None = None

    @property
    def bar_count(self) -> int:
        """With those that are missing. It tells whether there is room to write their values."""
        return len(self.stops) * len(self.panels[0].layers) if self.form in ("columns", "ranking") else 0


def plot_of(chart: Chart, zoom: Zoom = WHOLE) -> Plot:
    if chart.candles:
        return _candlestick(chart, chart.candles, zoom)
    if chart.grid:
        return Plot("heat", grid=chart.grid) if chart.kind == "correlation" else _bars(chart, chart.grid, zoom)
    return _lines(chart, zoom)


def _zoomed(items: Sequence[T], zoom: Zoom) -> Sequence[T]:
    """At least two."""
    start = max(min(math.floor(len(items) * zoom[0] / 100), len(items) - 2), 0)
    return items[start : max(math.ceil(len(items) * zoom[1] / 100), start + 2)]


def _over_time(timeline: Timeline, panels: list[Panel]) -> Plot:
    stops = dict(zip(timeline.xs(timeline.days), map(long_date, timeline.days), strict=True))
    return Plot("timeline", panels, stops, timeline.ticks(), timeline)


def _line_layers(lines: list[Line], timeline: Timeline, since: date) -> list[Layer]:
    layers = []
    for turn, line in enumerate(lines):
        kept = {day: v for day, v in zip(line.dates, line.values, strict=True) if since <= day <= timeline.days[-1]}
        if points := list(zip(timeline.xs(list(kept)), kept.values(), strict=True)):
            layers.append(Layer("line", line.label or line.symbol, points, turn, line.series))
    return layers


def _values(layers: list[Layer]) -> list[float]:
    return [value for layer in layers for _, value in layer.points]


def _lines(chart: Chart, zoom: Zoom) -> Plot:
    timeline = Timeline(_zoomed(sorted({day for line in chart.lines for day in line.dates}), zoom))
    layers = _line_layers(chart.lines, timeline, timeline.days[0])
    values = _values(layers)
    if chart.kind == "drawdown" and len(chart.lines) == 1:
        layers[0].kind = "shaded_line"
        values.append(0)
    scale = Scale(values, chart.unit, chart.currency, may_be_log=chart.unit != "fraction")
    baseline = 100 if chart.kind == "normalized" else 0
    return _over_time(timeline, [Panel(scale, scale.ticks(9), layers + _marks(chart, timeline), baseline)])


def _marks(chart: Chart, timeline: Timeline) -> list[Layer]:
    """Events stand on the first line."""
    line, layers = chart.lines[0], list[Layer]()
    heights = {day: v for day, v in zip(line.dates, line.values, strict=True) if day >= timeline.days[0]}
    for label, side in dict.fromkeys((mark.label, mark.side) for mark in chart.marks):
        days = [mark.day for mark in chart.marks if (mark.label, mark.side) == (label, side)]
        days = [day for day in days if day in heights and day <= timeline.days[-1]]
        points = list(zip(timeline.xs(days), (heights[day] for day in days), strict=True))
        layers.append(Layer("marks", label, points, sum(each.side == side for each in layers), side=side))
    return layers


def _candlestick(chart: Chart, bars: Bars, zoom: Zoom) -> Plot:
    """Prices with their overlays, above panels of volume, RSI and MACD."""
    rows = _zoomed(bars.rows, zoom)
    timeline = Timeline([day for row in rows if isinstance(day := row[0], date)], slots=True)
    xs, since = centres(len(rows)), timeline.days[0] if zoom[0] else date.min
    columns = {
        name: [cell if isinstance(cell := row[place], float) else 0.0 for row in rows]
        for place, name in enumerate(bars.columns)
    }

    def lines_on(panel: str) -> list[Layer]:
        return _line_layers([line for line in chart.lines if line.panel == panel], timeline, since)

    def layer_of(name: str, kind: Literal["line", "bars"]) -> Layer:
        points = list(zip(xs, columns[name], strict=True))
        return Layer(kind, name.capitalize(), points, series=bars.series.get(name), width=64 / len(rows))

    prices = [columns.get(name, [0]) for name in ("open", "high", "low", "close")]
    candles = [Candle(*each) for each in zip(xs, *prices, strict=True)] if min(map(min, prices)) > 0 else []
    layers = [layer_of("close", "line"), *lines_on("main")]
    reach = [price for candle in candles for price in (candle.high, candle.low)]
    scale = Scale(reach + _values(layers), "price", chart.currency, may_be_log=True)
    panels = [Panel(scale, scale.ticks(9), layers, candles=candles)]
    if any(columns.get("volume", [])):
        scale = Scale([0, *columns["volume"]], "number")
        panels.append(Panel(scale, scale.ticks(3), [layer_of("volume", "bars")]))
    if layers := lines_on("rsi"):
        panels.append(Panel(Scale([20, 80, *_values(layers)], "number"), {30: "30", 70: "70"}, layers))
    if layers := lines_on("macd"):
        scale = Scale([0, *_values(layers)], "number")
        panels.append(Panel(scale, scale.ticks(3), layers))
    return _over_time(timeline, panels)


def _bars(chart: Chart, grid: Grid, zoom: Zoom) -> Plot:
    """Periods stand side by side, with a colour for each row. One figure for each company is a ranking, lying down."""
    names = _zoomed(_for_an_axis(grid.columns), zoom)
    xs, count = centres(len(names)), len(grid.rows)
    are_periods = all(name.startswith(("FY", "TTM", "19", "20")) and "." not in name for name in grid.columns)
    is_upright = are_periods or count > 1
    width = min(72 / len(names) / count, 9) if is_upright else 64 / len(names)
    layers, labels = [], _for_an_axis(grid.rows) if is_upright else grid.rows
    for turn, (label, row) in enumerate(zip(labels, grid.values, strict=True)):
        points = [(x, value) for x, value in zip(xs, _zoomed(row, zoom), strict=True) if value is not None]
        layers.append(Layer("bars", label, points, turn, width=width, offset=(turn - (count - 1) / 2) * width))
    scale, stops = Scale([0, *_values(layers)], chart.unit, chart.currency), dict(zip(xs, names, strict=True))
    if not is_upright:
        return Plot("ranking", [Panel(scale, {}, layers)], stops, stops)
    named = list(stops.items())[:: -math.ceil(len(names) / MOST_COLUMN_NAMES)]  # from the last, which matters most
    return Plot("columns", [Panel(scale, scale.ticks(6), layers)], stops, dict(named))


def _for_an_axis(names: list[str]) -> list[str]:
    """A part goes by its own name, which may be a long one."""
    short = (parts.short_name(each, names) for each in names)
    return [
        f"{each[: LONGEST_PART - 1]}…" if len(each) > LONGEST_PART and parts.is_a_part(name) else each
        for name, each in zip(names, short, strict=True)
    ]


def correlation_text(value: float | None) -> str:
    return "n/a" if value is None else f"{value:z.2f}".replace("-", "−")
