"""Lines over time, each labelled at its end, with any events marked on the first."""

import math
from datetime import date
from itertools import cycle
from typing import Any

import numpy as np

from tieout.domain.display import price_digits
from tieout.domain.replies import Chart
from tieout.render.drawing.canvas import (
    BOTTOM,
    COLOURS,
    INK,
    MUTED,
    Canvas,
    Panel,
    date_ticks,
    label_end,
    left_edge,
    right_edge,
)

DASHES: tuple[Any, ...] = ("solid", (0, (5, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)))
MARKERS = ("o", "s", "^", "D")
BASELINES = {"normalized": 100.0, "cumulative_return": 0.0, "drawdown": 0.0}
LEGEND = 26  # pixels


def draw(chart: Chart) -> Canvas:
    canvas, values = Canvas(), [np.array(line.values) for line in chart.lines]
    first, last = min(line.dates[0] for line in chart.lines), max(line.dates[-1] for line in chart.lines)
    low, high = min(each.min() for each in values), max(each.max() for each in values)
    panel = Panel(
        BOTTOM, canvas.top - LEGEND * bool(chart.marks), low, high, chart.unit, chart.currency, chart.unit != "fraction"
    )
    panel.signed = chart.kind == "cumulative_return"
    ticks = panel.ticks()
    labels = [
        f"{line.label or line.symbol}  {panel.written(line.values[-1], _digits(chart, line.values[-1], high))}"
        for line in chart.lines
    ]
    size = 10.5 if len(labels) <= 14 else 8.5
    left, right = left_edge(ticks), right_edge(labels, size)

    def xs_of(days: list[date]) -> np.ndarray:
        passed = np.fromiter(map(date.toordinal, days), float) - first.toordinal()
        return np.asarray(left + passed / max((last - first).days, 1) * (right - left))

    panel.draw_grid(canvas, left, right, ticks, BASELINES.get(chart.kind, math.nan))
    canvas.date_axis(left, right, [(xs_of([day])[0], text) for day, text in date_ticks(first, last)])
    heights = [panel.y(each) for each in values]
    places = panel.spread([float(each[-1]) for each in heights], size * 1.9)
    width = 1.8 if len(values) <= 4 and len(values[0]) < 800 and not chart.marks else 1.2
    for index, (line, ys) in enumerate(zip(chart.lines, heights, strict=True)):
        colour, round_of_colours, xs = (
            COLOURS[index % len(COLOURS)],
            index // len(COLOURS) % len(DASHES),
            xs_of(line.dates),
        )
        if chart.kind == "drawdown" and len(values) == 1:
            zero = float(panel.y(0.0))
            canvas.shapes([np.column_stack([[xs[0], *xs, xs[-1]], [zero, *ys, zero]])], facecolors=colour, alpha=0.15)
        canvas.line(
            xs,
            ys,
            color=colour,
            linewidth=width,
            linestyle=DASHES[round_of_colours],
            marker="." if len(xs) <= 15 else "",
        )
        label_end(
            canvas, (xs[-1], ys[-1]), (right, places[index]), labels[index], size, colour, MARKERS[round_of_colours]
        )
    if chart.marks:
        line = chart.lines[0]
        _draw_marks(
            canvas, chart, dict(zip(line.dates, zip(xs_of(line.dates), heights[0], strict=True), strict=True)), left
        )
    canvas.caption(chart, panel.log)
    return canvas


def _digits(chart: Chart, value: float, high: float) -> int:
    return max(price_digits(abs(value)), 4 if high < 2 else 0) if chart.unit == "price" else 1


def _draw_marks(canvas: Canvas, chart: Chart, points: dict[date, tuple[float, float]], left: float) -> None:
    x, y = left + 6, canvas.top - 4
    shapes = {1: iter("^P*h<>"), -1: iter("vXdp<>"), 0: iter("osD8<>")}
    colours = {
        1: cycle(("#00795A", "#56B4E9", INK)),
        -1: cycle(("#D55E00", "#CC79A7", INK)),
        0: cycle((INK, MUTED) if len(chart.lines) > 1 else ("#E69F00", MUTED)),
    }
    for label, side in dict.fromkeys((mark.label, mark.side) for mark in chart.marks):
        places = [(x, y), *(points[mark.day] for mark in chart.marks if mark.label == label and mark.day in points)]
        style = {"marker": next(shapes[side]), "markersize": 7.5, "markeredgecolor": "white", "markeredgewidth": 0.5}
        xs, ys = np.array(places).T
        canvas.line(xs, ys, linestyle="", color=next(colours[side]), **style)
        canvas.text(x + 11, y - 5, label, 9.5, INK)
        x += 38 + 8.6 * len(label)
