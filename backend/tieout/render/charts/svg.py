"""Draws a plot as SVG. Its places are percentages, and its colours come from the stylesheet."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from markupsafe import Markup

from tieout.domain.replies import Grid
from tieout.render.charts.axes import centres
from tieout.render.charts.plot import Layer, Panel, Plot, correlation_text

COLOURS, ROW = 7, 24  # a row is in pixels
MOST_POINTS, MOST_LABELLED_BARS, MOST_READINGS = 800, 12, 1_000
LONGEST_SYMBOL = 10  # a longer name needs a wider margin
LOG_SCALE = "Log scale"
_SIGNS = {1: "▲△+", -1: "▼▽×", 0: "●◆■"}


@dataclass
class Key:
    """An entry of a legend. Its swatch has the style, and is a line unless there is a sign."""

    label: str
    style: str = ""
    sign: str = ""
    series: str | None = None
    value: float | None = None


@dataclass
class Drawing:
    style: str
    shapes: list[Markup]
    keys: list[tuple[Key, str]]  # each with its value, written
    height: int | None = None


def drawings(plot: Plot) -> Iterator[Drawing]:
    """One for each panel."""
    if plot.grid:
        count = len(plot.grid.rows)
        style = "heat dated many" if count > 7 else "heat dated"
        yield Drawing(style, list(_heat_map(plot.grid)), [], min(ROW * 3 // 2 * count, 480))
    elif plot.form == "ranking":
        style = "ranking worded" if max(map(len, plot.stops.values())) > LONGEST_SYMBOL else "ranking"
        yield Drawing(style, list(_ranking(plot)), [], ROW * len(plot.stops))
    else:
        for panel in plot.panels:
            style, shapes = "main" if panel is plot.panels[0] else "low", list(_panel(plot, panel))
            if panel is plot.panels[-1]:
                style, shapes = f"{style} dated", [*shapes, *_names(plot)]
            keys = [*legend(plot, panel), *([Key(LOG_SCALE)] if panel.scale.is_log else [])]
            written = [(key, "" if key.value is None else panel.scale.written(key.value)) for key in keys]
            yield Drawing(style, shapes, written)


def legend(plot: Plot, panel: Panel) -> Iterator[Key]:
    for layer in panel.layers:
        if layer.kind == "marks":
            yield Key(layer.label, style_of(layer), sign_of(layer))
        elif layer.kind != "bars":
            swatch = "" if layer.colour is None else colour_of(layer)
            yield Key(layer.label, swatch, series=layer.series, value=layer.points[-1][1])
        elif plot.form == "timeline":
            yield Key(layer.label, series=layer.series)
        elif len(panel.layers) > 1:
            yield Key(layer.label, f"block {colour_of(layer)}")


def readings(plot: Plot) -> list[tuple[float, str, list[tuple[str, str]]]]:
    """What the app shows under the pointer: for places along the chart, their day or name, and each value there."""
    stride = len(plot.stops) // MOST_READINGS + 1
    places = sorted(list(plot.stops)[::-stride])  # with the last
    told: dict[float, list[tuple[str, str]]] = {x: [] for x in places}
    for panel in plot.panels:
        for each in (candle for candle in panel.candles if candle.x in told):
            prices = {"Open": each.open, "High": each.high, "Low": each.low}
            told[each.x] += [(name, panel.scale.written(price)) for name, price in prices.items()]
        for layer in panel.layers:
            for x, value in dict(layer.points).items():
                if x in told:
                    told[x].append((layer.label, panel.scale.written(value)))
    return [(round(x, 2), plot.stops[x], values) for x, values in told.items()]


def colour_of(layer: Layer) -> str:
    """Past the palette, dashes tell lines apart."""
    if layer.colour is None:
        return "even"
    return f"c{layer.colour % COLOURS}" + ("", " dashed", " dotted")[layer.colour // COLOURS % 3]


def style_of(layer: Layer) -> str:
    if layer.kind == "marks":
        return f"mark {('even', 'rise', 'fall')[layer.side]}"
    if layer.kind == "bars":
        return "volume" if layer.colour is None else f"bar {colour_of(layer)}"
    return f"line {colour_of(layer)}"


def sign_of(marks: Layer) -> str:
    return _SIGNS[marks.side][(marks.colour or 0) % 3]


def shade_of(correlation: float | None) -> str:
    return f"cell {'c1' if (correlation or 0) < 0 else 'c0'} s{min(int(abs(correlation or 0) * 5), 4)}"


def _shape(tag: str, style: str, text: str = "", **places: float) -> Markup:
    where = "".join(f' {name}="{place:z.2f}%"' for name, place in places.items())
    return Markup(f'<{tag} class="{style}"{where}>{{}}</{tag}>').format(text)


def _path(style: str, steps: Iterable[str]) -> Markup:
    """A path cannot be given in percentages, so it is in thousandths, in a frame that stretches with the panel."""
    frame = '<svg viewBox="0 0 1000 1000" preserveAspectRatio="none"><path class="{}" d="{}"></path></svg>'
    return Markup(frame).format(style, "".join(steps))


def _box(x: float, width: float, top: float, bottom: float) -> str:
    return f"M{(x - width / 2) * 10:.1f},{top * 10:z.0f}h{width * 10:.1f}V{bottom * 10:z.0f}h{-width * 10:.1f}Z"


def _panel(plot: Plot, panel: Panel) -> Iterator[Markup]:
    y = panel.scale.y
    for tick, label in panel.ticks.items():
        yield _shape("line", "base" if tick == panel.baseline else "grid", x2=100, y1=y(tick), y2=y(tick))
        yield _shape("text", "y", label, y=y(tick))
    for style, rose in (("candle rise", True), ("candle fall", False)) if panel.candles else ():
        own = [each for each in panel.candles if each.rose == rose]
        yield _path(style, (f"M{each.x * 10:.1f},{y(each.high) * 10:.0f}V{y(each.low) * 10:.0f}" for each in own))
        yield _path(style, (_box(each.x, panel.layers[0].width, y(each.open), y(each.close)) for each in own))
    for layer in panel.layers[1:] if panel.candles else panel.layers:
        if layer.kind == "marks":
            yield from (_shape("text", style_of(layer), sign_of(layer), x=x, y=y(value)) for x, value in layer.points)
        elif layer.kind == "bars":
            yield _path(
                style_of(layer), (_box(x + layer.offset, layer.width * 0.94, y(v), y(0)) for x, v in layer.points)
            )
            yield from _bar_labels(plot, layer)
        else:
            points = " ".join(f"{x * 10:z.1f},{y(value) * 10:z.0f}" for x, value in _thinned(layer.points))
            if layer.kind == "shaded_line":
                yield _path(f"area {colour_of(layer)}", [f"M0,{y(0) * 10:.0f} {points} 1000,{y(0) * 10:.0f}Z"])
            yield _path(style_of(layer), ["M", points])


def _thinned(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """A long line keeps the highest and the lowest of each short stretch."""
    stride, kept = math.ceil(len(points) * 2 / MOST_POINTS), {0, len(points) - 1}
    for start in range(0, len(points), stride):
        stretch = sorted(range(start, min(start + stride, len(points))), key=lambda place: points[place][1])
        kept |= {stretch[0], stretch[-1]}
    return [points[place] for place in sorted(kept)]


def labelled_bars(plot: Plot, layer: Layer) -> list[tuple[float, float | None]]:
    """The place and value of each upright bar that has room for its value. One that is missing is said to be."""
    if plot.form != "columns" or plot.bar_count > MOST_LABELLED_BARS:
        return []
    values, is_alone = dict(layer.points), len(plot.panels[0].layers) == 1
    return [(x + layer.offset, values.get(x)) for x in plot.stops if x in values or is_alone]


def _bar_labels(plot: Plot, layer: Layer) -> Iterator[Markup]:
    scale, style = plot.panels[0].scale, "over wide" if plot.bar_count > 6 else "over"
    for x, value in labelled_bars(plot, layer):
        text = "n/a" if value is None else scale.written(value)
        yield _shape("text", style, text, x=x, y=scale.y(max(value or 0, 0)))


def _names(plot: Plot) -> Iterator[Markup]:
    """A narrow page hides what has the class `wide`."""
    is_crowded = plot.form == "columns" and len(plot.ticks) > 5
    for turn, (x, name) in enumerate(plot.ticks.items()):
        yield _shape("text", "x wide" if is_crowded and turn % 2 else "x", name, x=x, y=100)


def _ranking(plot: Plot) -> Iterator[Markup]:
    scale, layer = plot.panels[0].scale, plot.panels[0].layers[0]
    zero = 100 - scale.y(0)
    yield from (_shape("text", "y name", name, y=y) for y, name in plot.stops.items())
    for y, value in layer.points:
        left, right = sorted([zero, 100 - scale.y(value)])
        yield _shape("rect", style_of(layer), x=left, y=y - layer.width / 2, width=right - left, height=layer.width)
        yield _shape("text", "after", scale.written(value), x=right, y=y)
    yield _shape("line", "base", x1=zero, x2=zero, y2=100)


def _heat_map(grid: Grid) -> Iterator[Markup]:
    places, side = centres(len(grid.rows)), 100 / len(grid.rows)
    for y, row, column, values in zip(places, grid.rows, grid.columns, grid.values, strict=True):
        yield _shape("text", "y name", row, y=y)
        yield _shape("text", "x name", column, x=y, y=100)
        for x, value in zip(places, values, strict=True):
            yield _shape("rect", shade_of(value), x=x - side / 2, y=y - side / 2, width=side, height=side)
            yield _shape("text", "inside", correlation_text(value), x=x, y=y)
