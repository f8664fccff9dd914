"""Charts as SVG. Colours come from the stylesheet, so they follow a light or a dark page."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date

from markupsafe import Markup

from tieout.domain.replies import Bars, Chart, Grid, Line
from tieout.render.export.layout_1 import words
from tieout.render.export.layout_1.scales import Scale, date_ticks

COLOURS, MOST_POINTS, ROW = 7, 800, 24  # a row is in pixels
_BASELINES = {"normalized": 100.0}
_MARKS = {1: "▲△", -1: "▼▽", 0: "●◆"}
Placer = Callable[[date], float]


@dataclass
class Key:
    """An entry of a legend."""

    style: str
    label: str
    value: str = ""
    series: str | None = None
    sign: str = ""


@dataclass
class Panel:
    style: str
    shapes: list[Markup] = field(default_factory=list)
    keys: list[Key] = field(default_factory=list)
    height: int | None = None

    def add(self, tag: str, style: str, text: str = "", **places: float) -> None:
        where = "".join(f' {name}="{place:z.2f}%"' for name, place in places.items())
        self.shapes.append(Markup(f'<{tag} class="{style}"{where}>{{}}</{tag}>').format(text))

    def path(self, style: str, steps: Iterable[str]) -> None:
        """Its places are thousandths, and it stretches with the panel."""
        frame = '<svg viewBox="0 0 1000 1000" preserveAspectRatio="none"><path class="{}" d="{}"></path></svg>'
        self.shapes.append(Markup(frame).format(style, "".join(steps)))

    def rule(self, scale: Scale, ticks: dict[float, str], baseline: float = 0) -> None:
        for tick, text in ticks.items():
            self.add("line", "base" if tick == baseline else "grid", x2=100, y1=scale.y(tick), y2=scale.y(tick))
            self.add("text", "y", text, y=scale.y(tick))

    def dates(self, first: date, last: date, x: Placer) -> None:
        self.style += " dated"
        for day, text in date_ticks(first, last):
            self.add("text", "x", text, x=x(day), y=100)

    def lines(self, lines: list[Line], scale: Scale, x: Placer) -> None:
        for place, line in enumerate(lines):
            self.path(f"line {_colour(place)}", ["M", _points(line, scale, x)])
            self.keys.append(
                Key(_colour(place), line.label or line.symbol, scale.written(line.values[-1]), line.series)
            )


def draw(chart: Chart) -> list[Panel]:
    if chart.candles:
        return _candles(chart, chart.candles)
    if not (grid := chart.grid):
        return [_lines(chart)] if chart.lines else []
    if chart.kind == "correlation":
        return [_heat_map(grid)]
    are_periods = all(name.startswith(("FY", "TTM", "19", "20")) and "." not in name for name in grid.columns)
    return [_columns(chart, grid) if are_periods or len(grid.rows) > 1 else _ranking(chart, grid)]


def _colour(place: int) -> str:
    return f"c{place % COLOURS}" + ("", " dashed", " dotted")[place // COLOURS % 3]


def _points(line: Line, scale: Scale, x: Placer) -> str:
    """A long line keeps the highest and the lowest of each short stretch."""
    count = len(line.values)
    stretch = -(-count * 2 // MOST_POINTS)
    stretches = [range(start, min(start + stretch, count)) for start in range(0, count, stretch)]
    kept = {0, count - 1} | {pick(each, key=line.values.__getitem__) for each in stretches for pick in (min, max)}
    return " ".join(f"{x(line.dates[n]) * 10:z.1f},{scale.y(line.values[n]) * 10:z.0f}" for n in sorted(kept))


def _lines(chart: Chart) -> Panel:
    first, last = min(line.dates[0] for line in chart.lines), max(line.dates[-1] for line in chart.lines)
    values = [value for line in chart.lines for value in line.values]
    panel, scale = Panel("main"), Scale(values, chart.unit, chart.currency, may_be_log=chart.unit != "fraction")

    def x(day: date) -> float:
        return 100 * (day - first).days / max((last - first).days, 1)

    panel.rule(scale, scale.ticks(), _BASELINES.get(chart.kind, 0))
    panel.dates(first, last, x)
    if chart.kind == "drawdown" and len(chart.lines) == 1:
        zero = f"{scale.y(0) * 10:.0f}"
        panel.path("area c0", [f"M0,{zero} {_points(chart.lines[0], scale, x)} 1000,{zero}Z"])
    panel.lines(chart.lines, scale, x)
    heights = dict(zip(chart.lines[0].dates, chart.lines[0].values, strict=True))
    kinds = list(dict.fromkeys((mark.label, mark.side) for mark in chart.marks))
    for place, (label, side) in enumerate(kinds):
        sign = _MARKS[side][sum(each[1] == side for each in kinds[:place]) % 2]
        style = f"mark {('even', 'rise', 'fall')[side]}"
        panel.keys.append(Key(style, label, sign=sign))
        for mark in chart.marks:
            if (mark.label, mark.side) == (label, side) and mark.day in heights:
                panel.add("text", style, sign, x=x(mark.day), y=scale.y(heights[mark.day]))
    panel.keys += [Key("", "Log scale")] * scale.is_log
    return panel


def _candles(chart: Chart, bars: Bars) -> list[Panel]:
    days = [day for row in bars.rows if isinstance(day := row[0], date)]
    columns = {
        name: [cell if isinstance(cell := row[place], float) else 0.0 for row in bars.rows]
        for place, name in enumerate(bars.columns)
    }
    closes, step = columns["close"], 100 / len(days)
    has_range = all(min(columns.get(name, [0])) > 0 for name in ("open", "high", "low"))
    opens, highs, lows = (columns[name] if has_range else closes for name in ("open", "high", "low"))

    def x(day: date) -> float:
        """Days with no trading take no room."""
        after = min(bisect_left(days, day), len(days) - 1)
        early = (days[after] - day).days / (days[after] - days[after - 1]).days if after else 0
        return (after - early + 0.5) * step

    def box(place: int, top: float, bottom: float) -> str:
        left, width = (place + 0.18) * step * 10, step * 6.4
        return f"M{left:.1f},{top * 10:z.0f}h{width:.1f}V{bottom * 10:z.0f}h{-width:.1f}Z"

    overlays = [line for line in chart.lines if line.panel == "main"]
    values = [*highs, *lows, *(value for line in overlays for value in line.values)]
    panels, scale = [price := Panel("main")], Scale(values, "price", chart.currency, may_be_log=True)
    price.rule(scale, scale.ticks())
    price.keys.append(Key("", "Close", scale.written(closes[-1]), bars.series.get("close")))
    for style, rose in (("rise", True), ("fall", False)) if has_range else ():
        places = [n for n in range(len(days)) if (closes[n] >= opens[n]) == rose]
        wicks = (f"M{x(days[n]) * 10:.1f},{scale.y(highs[n]) * 10:.0f}V{scale.y(lows[n]) * 10:.0f}" for n in places)
        price.path(f"candle {style}", wicks)
        price.path(f"candle {style}", (box(n, scale.y(opens[n]), scale.y(closes[n])) for n in places))
    if not has_range:
        price.path("line even", ["M", _points(Line(symbol="", series="", dates=days, values=closes), scale, x)])
    price.lines(overlays, scale, x)
    price.keys += [Key("", "Log scale")] * scale.is_log
    if any(volumes := columns.get("volume", [])):
        panels.append(panel := Panel("low", keys=[Key("", "Volume", series=bars.series.get("volume"))]))
        scale = Scale([0, *volumes], "number")
        panel.rule(scale, scale.ticks(2))
        panel.path("volume", (box(place, scale.y(each), 100) for place, each in enumerate(volumes)))
    for name, reach in (("rsi", [20.0, 80.0]), ("macd", [0.0])):
        if lines := [line for line in chart.lines if line.panel == name]:
            panels.append(panel := Panel("low"))
            scale = Scale([*reach, *(value for line in lines for value in line.values)], "number")
            panel.rule(scale, {30: "30", 70: "70"} if name == "rsi" else scale.ticks(3))
            panel.lines(lines, scale, x)
    panels[-1].dates(days[0], days[-1], x)
    return panels


def _grid_scale(chart: Chart, grid: Grid) -> Scale:
    return Scale([0, *(each for row in grid.values for each in row if each is not None)], chart.unit, chart.currency)


def _columns(chart: Chart, grid: Grid) -> Panel:
    panel, scale = Panel("main dated"), _grid_scale(chart, grid)
    step, count = 100 / len(grid.columns), len(grid.columns) * len(grid.rows)
    width = min(step * 0.72 / len(grid.rows), 9)
    panel.rule(scale, scale.ticks(5))
    for row, (name, values) in enumerate(zip(grid.rows, grid.values, strict=True)):
        panel.keys += [Key(f"block {_colour(row)}", name)] * (len(grid.rows) > 1)
        for column, value in enumerate(values):
            if value is None:
                if len(grid.rows) == 1 and count <= 12:
                    panel.add("text", "over", "n/a", x=(column + 0.5) * step, y=scale.y(0))
                continue
            left, (top, bottom) = (
                (column + 0.5) * step + (row - len(grid.rows) / 2) * width,
                sorted([scale.y(value), scale.y(0)]),
            )
            panel.add("rect", f"bar {_colour(row)}", x=left, y=top, width=width * 0.94, height=bottom - top)
            if count <= 12:
                style = "over wide" if count > 6 else "over"
                panel.add("text", style, scale.written(value), x=left + width * 0.47, y=top)
    every = -(-len(grid.columns) // 8)
    named = list(enumerate(grid.columns))[::-every]
    for turn, (column, name) in enumerate(named):
        panel.add("text", "x wide" if turn % 2 and len(named) > 5 else "x", name, x=(column + 0.5) * step, y=100)
    return panel


def _ranking(chart: Chart, grid: Grid) -> Panel:
    panel, scale = Panel("ranking", height=ROW * len(grid.columns)), _grid_scale(chart, grid)
    step, zero = 100 / len(grid.columns), 100 - scale.y(0)
    for place, (name, value) in enumerate(zip(grid.columns, grid.values[0], strict=True)):
        panel.add("text", "y name", name, y=(place + 0.5) * step)
        if value is not None:
            left, right = sorted([zero, 100 - scale.y(value)])
            panel.add("rect", "bar c0", x=left, y=(place + 0.18) * step, width=right - left, height=step * 0.64)
            panel.add("text", "after", scale.written(value), x=right, y=(place + 0.5) * step)
    panel.add("line", "base", x1=zero, x2=zero, y2=100)
    return panel


def _heat_map(grid: Grid) -> Panel:
    panel = Panel("heat dated" + " many" * (len(grid.rows) > 7), height=min(ROW * 3 // 2 * len(grid.rows), 480))
    step = 100 / len(grid.rows)
    for row, (name, values) in enumerate(zip(grid.rows, grid.values, strict=True)):
        panel.add("text", "y name", name, y=(row + 0.5) * step)
        panel.add("text", "x name", grid.columns[row], x=(row + 0.5) * step, y=100)
        for column, value in enumerate(values):
            shade = f"cell {'c1' if (value or 0) < 0 else 'c0'} s{min(int(abs(value or 0) * 5), 4)}"
            panel.add("rect", shade, x=column * step, y=row * step, width=step, height=step)
            text = "n/a" if value is None else words.number(round(value, 2), 2)
            panel.add("text", "inside", text, x=(column + 0.5) * step, y=(row + 0.5) * step)
    return panel
