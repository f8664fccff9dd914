"""Draws a chart as a PNG, with matplotlib."""

import io
import os
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from tieout.domain.replies import Chart, Grid
from tieout.render.charts.plot import Layer, Panel, Plot, correlation_text, plot_of

DPI, MOST_LABELLED_BARS = 120, 20
# In inches. The margins are fixed, since matplotlib's automatic layout would draw the figure twice.
WIDTH, MAIN, LOW, TOP, BOTTOM, MARGIN, LETTER = 10, 4.075, 1.0, 0.9, 0.65, 0.24, 0.085
# Okabe and Ito's colours, which stay apart under colour blindness. Past them, dashes tell lines apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("solid", "dashed", "dotted", "dashdot")
INK, MUTED, PLAIN, GRID, RISE, FALL = "#1A1A1A", "#595959", "#8A8A8A", "#E4E4E4", "#00795A", "#C44A00"
MARKS = {1: (RISE, "^P*"), -1: (FALL, "vXd"), 0: (INK, "osD")}
_choosing = threading.Lock()


def png(chart: Chart) -> bytes:
    with _choosing:
        painter = _painter(os.getpid())  # a forked process has none of its parent's threads
    return painter.submit(_png, chart).result()


@cache
def _painter(_: int) -> ThreadPoolExecutor:
    """One thread: matplotlib shares its fonts between figures, and keeps their files open for each thread that drew."""
    return ThreadPoolExecutor(1, thread_name_prefix="drawing")


def _png(chart: Chart) -> bytes:
    file = io.BytesIO()
    style = rc_context({"text.parse_math": False, "text.color": INK, "font.size": 9.5})  # a $ is no formula
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure_of(chart).savefig(file, format="png", dpi=DPI, pil_kwargs={"compress_level": 1})
    return file.getvalue()


def figure_of(chart: Chart) -> Figure:
    plot = plot_of(chart)
    rows = len(plot.grid.rows) if plot.grid else len(plot.stops) if plot.form == "ranking" else 0
    heights = [max(MAIN, min(rows * 0.27, 12)), *(LOW for _ in plot.panels[1:])]
    figure = Figure((WIDTH, height := TOP + sum(heights) + BOTTOM))
    named = [layer for panel in plot.panels[:1] for layer in panel.layers if _is_in_the_legend(layer, panel)]
    left, right = _margins(plot)
    top = TOP + (0.25 if named else 0)
    figure.subplots_adjust(left / WIDTH, BOTTOM / height, 1 - right / WIDTH, 1 - top / height, hspace=0.1)
    axes = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    for each in axes:
        each.set_frame_on(False)
        each.tick_params(length=0, pad=6, labelcolor=MUTED)
    if plot.grid:
        _heat_map(axes[0], plot.grid)
    elif plot.form == "ranking":
        _ranking(axes[0], plot)
    else:
        for each, panel, inches in zip(axes, plot.panels, heights, strict=True):
            _panel(each, plot, panel)
            _label_ends(each, plot, panel, inches)
        axes[-1].set_xticks(list(plot.ticks), plot.ticks.values())
    if named:
        axes[0].legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=8, frameon=False, borderpad=0, handlelength=1)
    subtitle = chart.subtitle + (" (log scale)" if plot.panels and plot.panels[0].scale.is_log else "")
    _caption(figure, height - 0.38, chart.title, 15, INK, "bold")
    _caption(figure, height - 0.62, subtitle, 10.5)
    _caption(figure, 0.15, chart.footer, 8.5)
    return figure


def _caption(figure: Figure, y: float, text: str, size: float, colour: str = MUTED, weight: str = "normal") -> None:
    fitting = (1020 if weight == "bold" else 1200) / max(len(text), 1)  # the size in points that fills the width
    figure.text(MARGIN, y, text, size=min(size, fitting), color=colour, weight=weight, transform=figure.dpi_scale_trans)


def _margins(plot: Plot) -> tuple[float, float]:
    """Room for the labels at the left and at the right."""
    if plot.grid or plot.form == "ranking":
        left = plot.grid.rows if plot.grid else list(plot.stops.values())
    else:
        left = [label for panel in plot.panels for label in panel.ticks.values()]
    right = [label for panel in plot.panels for _, label in _end_labels(plot, panel)]
    if plot.form == "ranking":
        right = [plot.panels[0].scale.written(plot.panels[0].scale.high)]
    before, after = (min(max(map(len, labels), default=0), 40) * LETTER for labels in (left, right))
    return MARGIN + 0.1 + before, MARGIN + 0.1 + after


def _is_in_the_legend(layer: Layer, panel: Panel) -> bool:
    return layer.kind == "marks" or (layer.kind == "bars" and len(panel.layers) > 1)


def _colour(layer: Layer) -> str:
    return PLAIN if layer.colour is None else COLOURS[layer.colour % len(COLOURS)]


def _panel(axes: Axes, plot: Plot, panel: Panel) -> None:
    scale = panel.scale
    axes.set(yscale="log" if scale.is_log else "linear", xlim=(0, 100), ylim=(scale.low, scale.high), xticks=[])
    axes.set_yticks(list(panel.ticks), panel.ticks.values())
    axes.minorticks_off()
    axes.set_axisbelow(True)
    axes.grid(axis="y", color=GRID, linewidth=0.7)
    if panel.baseline in panel.ticks:
        axes.axhline(panel.baseline, color=MUTED, linewidth=0.7, clip_on=False)
    if panel.candles:
        _candles(axes, panel)
    for layer in panel.layers[1:] if panel.candles else panel.layers:
        xs, values = np.array(layer.points).reshape(-1, 2).T
        turn, colour = layer.colour or 0, _colour(layer)
        if layer.kind == "marks":
            colour, shapes = MARKS[layer.side]
            shape = shapes[turn % len(shapes)]
            axes.plot(xs, values, shape, color=colour, ms=9, mec="white", mew=0.5, label=layer.label, clip_on=False)
        elif layer.kind == "bars":
            bars = [(x + layer.offset, 0.0, value) for x, value in layer.points]
            _boxes(axes, bars, layer.width * 0.94, facecolors=colour, label=layer.label)
        else:
            dashes = DASHES[turn // len(COLOURS) % len(DASHES)]
            width = 1.8 if len(panel.layers) <= 4 and len(xs) < 800 and len(plot.panels) == 1 else 1.2
            axes.plot(xs, values, color=colour, lw=width, ls=dashes, marker="." if len(xs) <= 15 else "", clip_on=False)
        if layer.kind == "shaded_line":
            axes.fill_between(xs, values, color=colour, alpha=0.15, linewidth=0)
        for x, value in layer.points if 0 < plot.bar_count <= MOST_LABELLED_BARS else ():
            place, size = (x + layer.offset, max(value, 0)), min(9.5, layer.width * 1.4 + 1)
            axes.annotate(scale.written(value), place, (0, 4), textcoords="offset points", ha="center", size=size)


def _boxes(axes: Axes, boxes: list[tuple[float, float, float]], width: float, **style: object) -> None:
    """Each is a centre and two values. `Axes.bar` makes an artist of each, which takes a second for a thousand."""
    half = width / 2
    corners = [[(x - half, a), (x + half, a), (x + half, b), (x - half, b)] for x, a, b in boxes]
    axes.add_collection(PolyCollection(corners, zorder=1.8, **style), autolim=False)  # type: ignore[arg-type]


def _candles(axes: Axes, panel: Panel) -> None:
    """A rising candle is hollow and a falling one filled, so that colour is not the only sign."""
    for colour, face, rose in ((RISE, "white", True), (FALL, FALL, False)):
        own = [each for each in panel.candles if each.rose == rose]
        wicks = [each.x for each in own], [each.low for each in own], [each.high for each in own]
        axes.vlines(*wicks, colors=colour, linewidth=0.8, zorder=1.7)
        bodies = [(each.x, each.open, each.close) for each in own]
        _boxes(axes, bodies, panel.layers[0].width, facecolors=face, edgecolors=colour, linewidths=0.8)


def _end_labels(plot: Plot, panel: Panel) -> list[tuple[Layer, str]]:
    """Lines are named where they end, lowest first, which reads better than a legend."""
    layers = [each for each in panel.layers if each.kind != "marks" and plot.form == "timeline"]
    layers.sort(key=lambda layer: layer.points[-1][1])
    return [(each, f"{each.label}  {panel.scale.written(each.points[-1][1])}") for each in layers]


def _label_ends(axes: Axes, plot: Plot, panel: Panel, inches: float) -> None:
    """Pale colours make poor text, so a label is dark, and a leader in its line's colour points to it."""
    labels = _end_labels(plot, panel)
    gap = min(0.18 / inches, 1 / max(len(labels), 1))
    ends = [1 - panel.scale.y(layer.points[-1][1]) / 100 for layer, _ in labels]
    for (layer, label), end, height in zip(labels, ends, _spread(ends, gap), strict=True):
        leader = [layer.points[-1][0] / 100, 1.015], [end, height]
        axes.plot(
            *leader, "o-", color=_colour(layer), lw=0.8, ms=4, markevery=[1], clip_on=False, transform=axes.transAxes
        )
        axes.text(1.027, height, label, va="center", size=min(9.5, gap * inches * 62), transform=axes.transAxes)


def _spread(wanted: list[float], gap: float) -> list[float]:
    """Heights near the rising ones that are wanted, at least `gap` apart and no higher than 1."""
    places: list[float] = []
    for height in wanted:
        places.append(max(height, places[-1] + gap) if places else height)
    return [min(place, 1 - gap * (len(places) - 1 - turn)) for turn, place in enumerate(places)]


def _ranking(axes: Axes, plot: Plot) -> None:
    scale, layer = plot.panels[0].scale, plot.panels[0].layers[0]
    places, values = np.array(layer.points).reshape(-1, 2).T
    axes.barh(places, values, min(layer.width, 12), color=COLOURS[0])
    axes.axvline(0, color=MUTED, linewidth=0.7, clip_on=False)
    axes.set(xlim=(scale.low, scale.high), ylim=(100, 0), xticks=[])
    axes.set_yticks(list(plot.stops), plot.stops.values(), color=INK)
    for place, value in layer.points:
        axes.annotate(scale.written(value), (max(value, 0), place), (5, 0), textcoords="offset points", va="center")


def _heat_map(axes: Axes, grid: Grid) -> None:
    values, size = np.array(grid.values, float), min(12, 110 / len(grid.rows) + 1.5)
    shades = LinearSegmentedColormap.from_list("correlation", [COLOURS[1], "white", COLOURS[0]])
    xs, ys = np.arange(len(grid.columns)), np.arange(len(grid.rows))
    axes.pcolormesh(xs, ys, values, cmap=shades, vmin=-1, vmax=1, edgecolors="white", linewidth=1)
    axes.invert_yaxis()
    axes.set_xticks(xs, grid.columns, color=INK, size=min(size, 10))
    axes.set_yticks(ys, grid.rows, color=INK, size=min(size, 10))
    for y, row in enumerate(grid.values):
        for x, value in enumerate(row):
            colour = "white" if abs(value or 0) > 0.75 else INK
            axes.text(x, y, correlation_text(value), color=colour, size=size, ha="center", va="center")
