"""Charts of a grid of values: a heat map, and bars."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from tieout.domain.display import price_digits
from tieout.domain.replies import Chart
from tieout.render.drawing.canvas import BOTTOM, COLOURS, INK, MARGIN, WIDTH, Canvas, Panel, left_edge

_SHADES = LinearSegmentedColormap.from_list("correlation", [COLOURS[1], "#FFFFFF", COLOURS[0]])
LETTER = 1.0  # a letter's width in pixels, for each point of its size


def draw_heat_map(chart: Chart) -> Canvas:
    assert chart.grid
    count, values = len(chart.grid.rows), np.array(chart.grid.values, float)
    canvas, longest = Canvas(675 if count <= 10 else 860), max(map(len, chart.grid.rows))
    left, top = MARGIN + 14 + 11 * longest, canvas.top - 22
    width, height = min((WIDTH - MARGIN - left) / count, 260), (top - 50) / count
    size = min(12, width / 5.6)
    rows, columns = np.indices(values.shape).reshape(2, -1)
    lefts, tops = left + columns * width, top - rows * height
    shades = _SHADES((np.nan_to_num(values.ravel()) + 1) / 2)
    canvas.boxes(lefts, lefts + width, tops - height, tops, facecolors=shades, edgecolors="white", linewidths=1)
    for x, y, value in zip(lefts + width / 2, tops - height / 2 - size * 0.6, values.ravel(), strict=True):
        text = "n/a" if np.isnan(value) else f"{value:.2f}".replace("-0.00", "0.00").replace("-", "−")
        canvas.text(x, y, text, size, "white" if abs(value) > 0.75 else INK, ha="center")
    for place, symbol in enumerate(chart.grid.rows):
        canvas.text(left - 8, top - (place + 0.5) * height - 6, symbol, min(size + 1, 11), INK, ha="right")
        canvas.text(
            left + (place + 0.5) * width, top + 8, symbol, min(11, width / (1.25 * len(symbol))), INK, ha="center"
        )
    canvas.caption(chart)
    return canvas


def draw_bars(chart: Chart) -> Canvas:
    assert chart.grid
    canvas, grid, values = Canvas(), chart.grid, np.array(chart.grid.values, float)
    low, high = min(np.nanmin(values), 0), max(np.nanmax(values), 0)
    room = (high - low) * 0.05  # for the figures at the bars' ends
    has_legend = len(grid.rows) > 1
    panel = Panel(BOTTOM, canvas.top - 26 * has_legend, low - room * (low < 0), high + room, chart.unit, chart.currency)
    left, right = left_edge(ticks := panel.ticks()), WIDTH - MARGIN
    panel.draw_grid(canvas, left, right, ticks, baseline=0)
    step = (right - left) / len(grid.columns)
    width, centres = min(step * 0.72 / len(values), 120), left + (np.arange(len(grid.columns)) + 0.5) * step
    digits = max(map(price_digits, np.abs(np.nan_to_num(values)).ravel())) if chart.unit == "price" else 1
    texts = [["" if np.isnan(value) else panel.written(value, digits) for value in row] for row in values]
    size = min(10, (width if has_legend else step) / (LETTER * 1.08 * max(len(text) for row in texts for text in row)))
    legend_at = left
    for index, row in enumerate(values):
        xs, ys = centres + (index - (len(values) - 1) / 2) * width, panel.y(np.nan_to_num(row))
        colour = COLOURS[index % len(COLOURS)]
        canvas.boxes(
            xs - width / 2,
            xs + width / 2,
            panel.y(0.0),
            ys,
            facecolors=colour,
            edgecolors="white",
            linewidths=0.5,
            zorder=1.5,
        )
        for x, y, value, text in zip(xs, ys, row, texts[index], strict=True) if size >= 6 else ():
            canvas.text(x, y + 5 if value >= 0 else y - 5 - size * 1.3, text, size, INK, ha="center")
        if has_legend:
            canvas.boxes([legend_at], legend_at + 12, canvas.top - 10, canvas.top + 2, facecolors=colour)
            canvas.text(legend_at + 18, canvas.top - 9, grid.rows[index], 9.5, INK)
            legend_at += 44 + 9.5 * len(grid.rows[index])
    for x, text in zip(centres, grid.columns, strict=True):
        canvas.text(x, BOTTOM - 20, text, min(9.5, step / (LETTER * 1.12 * len(text))), ha="center")
    canvas.caption(chart)
    return canvas
