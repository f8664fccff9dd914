"""Draws a chart as a PNG.

The layout is fixed and the axes are drawn by hand: matplotlib's own ticks and automatic layout would take as long as
all the rest.
"""

import io
import math
import threading
import warnings
from datetime import date, timedelta
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D
from PIL import Image

from tieout.domain.display import money, price_digits
from tieout.domain.periods import MONTHS, months_before
from tieout.domain.replies import Chart

WIDTH, HEIGHT, DPI = 1200, 675, 120
BOTTOM, TOP, MARGIN = 78, 572, 28  # pixels
# Okabe and Ito's colours, which stay apart under colour blindness. Past them, dashes tell lines apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES: tuple[Any, ...] = ("solid", (0, (5, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)))
MARKERS = ("o", "s", "^", "D")
INK, MUTED, GRID = "#1A1A1A", "#595959", "#E4E4E4"
LOG_SCALE_FROM = 25  # the ratio of highest to lowest beyond which a straight axis would flatten the early years
BASELINES = {"normalized": 100.0, "cumulative_return": 0.0, "drawdown": 0.0}

_drawing = threading.Lock()  # matplotlib shares its fonts between figures


def png(chart: Chart) -> bytes:
    with _drawing, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = FigureCanvasAgg(_Drawing(chart).figure)
        canvas.draw()  # type: ignore[no-untyped-call]
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1, dpi=(DPI, DPI))
    return file.getvalue()


class _Drawing:
    """Everything is placed in pixels."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.figure = Figure(figsize=(WIDTH / DPI, HEIGHT / DPI), dpi=DPI, facecolor="white")
        self.pixels = Affine2D()
        self.first, self.last = min(line.dates[0] for line in chart.lines), max(line.dates[-1] for line in chart.lines)
        values = [np.array(line.values) for line in chart.lines]
        low, high = min(each.min() for each in values), max(each.max() for each in values)
        self.log = chart.unit != "fraction" and low > 0 and high / low > LOG_SCALE_FROM
        padding = (self._scaled(high) - self._scaled(low)) * 0.04 or abs(high) * 0.01 or 0.01
        self.low, self.high = self._scaled(low) - padding, self._scaled(high) + padding
        ticks = self._value_ticks()
        labels = [f"{line.symbol}  {self._end_text(line.values[-1])}" for line in chart.lines]
        self.label_size = 10.5 if len(labels) <= 14 else 8.5
        self.left = MARGIN + 10 + 9.6 * max(len(text) for text in ticks.values())
        self.right = WIDTH - MARGIN - 12 - self.label_size * 1.09 * max(map(len, labels))
        self._draw_grid(ticks)
        self._draw_lines(values, labels)
        self._draw_words()

    def _scaled(self, value: float) -> float:
        return math.log10(value) if self.log else value

    def _x(self, day: date) -> float:
        return self.left + (day - self.first).days / max((self.last - self.first).days, 1) * (self.right - self.left)

    def _y(self, values: np.ndarray) -> np.ndarray:
        scaled = np.log10(values) if self.log else values
        return np.asarray(BOTTOM + (scaled - self.low) / (self.high - self.low) * (TOP - BOTTOM))

    def _text(self, x: float, y: float, text: str, size: float, color: str = MUTED, **style: Any) -> None:
        self.figure.text(x, y, text, transform=self.pixels, size=size, color=color, parse_math=False, **style)

    def _value_ticks(self) -> dict[float, str]:
        if self.log:
            steps = (1, 2, 5) if self.high - self.low < 3.6 else (1,)
            ticks = [
                step * 10.0**power for power in range(math.floor(self.low), math.ceil(self.high)) for step in steps
            ]
        else:
            ticks = MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(self.low, self.high).tolist()  # type: ignore[attr-defined]
        ticks = [tick for tick in ticks if self.low <= self._scaled(tick) <= self.high] or [self.low]
        scale = 100 if self.chart.unit == "fraction" else 1
        digits = next((n for n in range(9) if all(abs(round(t * scale, n) - t * scale) < 1e-9 for t in ticks)), 2)
        return {tick: self._value_text(tick, digits) for tick in ticks}

    def _value_text(self, value: float, digits: int) -> str:
        sign = "−" if round(value, 9) < 0 else "+" if self.chart.kind == "cumulative_return" and round(value, 9) else ""
        if self.chart.unit == "fraction":
            return f"{sign}{abs(value) * 100:,.{digits}f}%"
        return sign + money(abs(value), self.chart.currency, digits)

    def _end_text(self, value: float) -> str:
        return self._value_text(
            value,
            max(price_digits(abs(value)), 4 if self.high < 2 and not self.log else 0)
            if self.chart.unit == "price"
            else 1,
        )

    def _draw_grid(self, ticks: dict[float, str]) -> None:
        rules, colours = [], []
        for tick, text in ticks.items():
            y = float(self._y(np.array(tick)))
            rules.append([(self.left, y), (self.right, y)])
            colours.append(
                MUTED if math.isclose(tick, BASELINES.get(self.chart.kind, math.nan), abs_tol=1e-9) else GRID
            )
            self._text(self.left - 8, y - 5, text, 9.5, ha="right")
        rules.append([(self.left, BOTTOM), (self.right, BOTTOM)])
        for day, text in _date_ticks(self.first, self.last):
            rules.append([(self._x(day), BOTTOM), (self._x(day), BOTTOM - 5)])
            self._text(self._x(day), BOTTOM - 23, text, 9.5, ha="center")
        colours += [MUTED] * (len(rules) - len(colours))
        self.figure.add_artist(LineCollection(rules, colors=colours, linewidths=0.7, transform=self.pixels, zorder=1))

    def _draw_lines(self, values: list[np.ndarray], labels: list[str]) -> None:
        heights = [self._y(each) for each in values]
        places = _spread([float(each[-1]) for each in heights], self.label_size * 1.9)
        width = 1.8 if len(values) <= 4 and len(values[0]) < 800 else 1.2
        for index, line in enumerate(self.chart.lines):
            colour, dash = COLOURS[index % len(COLOURS)], DASHES[index // len(COLOURS) % len(DASHES)]
            days = np.fromiter(map(date.toordinal, line.dates), float) - self.first.toordinal()
            xs, ys = self.left + days / max((self.last - self.first).days, 1) * (self.right - self.left), heights[index]
            if self.chart.kind == "drawdown" and len(values) == 1:
                zero = float(self._y(np.array(0.0)))
                area = np.column_stack([[xs[0], *xs, xs[-1]], [zero, *ys, zero]])
                self.figure.add_artist(PolyCollection([area], facecolors=colour, alpha=0.15, transform=self.pixels))
            self.figure.add_artist(
                Line2D(
                    xs,
                    ys,
                    color=colour,
                    linewidth=width,
                    linestyle=dash,
                    marker="." if len(xs) <= 15 else "",
                    transform=self.pixels,
                )
            )
            # Pale colours make poor text, so the label is dark and a leader in the line's colour points to it.
            leader = ([xs[-1], self.right + 14], [ys[-1], places[index]])
            self.figure.add_artist(
                Line2D(
                    *leader,
                    color=colour,
                    linewidth=0.8,
                    marker=MARKERS[index // len(COLOURS) % len(MARKERS)],
                    markersize=4.5,
                    markevery=[1],
                    transform=self.pixels,
                )
            )
            self._text(self.right + 23, places[index] - self.label_size * 0.6, labels[index], self.label_size, INK)

    def _draw_words(self) -> None:
        chart = self.chart
        self._text(MARGIN, HEIGHT - 45, chart.title, min(15, 1020 / len(chart.title)), INK, weight="bold")
        self._text(
            MARGIN,
            HEIGHT - 74,
            chart.subtitle + (" (log scale)" if self.log else ""),
            min(10.5, 1150 / len(chart.subtitle)),
        )
        self._text(MARGIN, 18, chart.footer, min(8.5, 1250 / len(chart.footer)))


def _spread(wanted: list[float], gap: float) -> list[float]:
    """Heights near those wanted, at least `gap` apart and inside the plot."""
    order, places = sorted(range(len(wanted)), key=wanted.__getitem__), list(wanted)
    floor = BOTTOM - gap
    for index in order:
        floor = places[index] = max(places[index], floor + gap)
    ceiling = TOP + gap
    for index in reversed(order):
        ceiling = places[index] = min(places[index], ceiling - gap)
    return places


def _date_ticks(first: date, last: date) -> list[tuple[date, str]]:
    days = (last - first).days
    if days < 70:
        step = next(step for step in (1, 2, 7, 14) if days / step <= 8)
        start = first + timedelta(days=-first.weekday() % 7 if step >= 7 else 0)
        ticks = [start + timedelta(days=offset) for offset in range(0, (last - start).days + 1, step)]
        return [(day, f"{day.day} {MONTHS[day.month - 1][:3]}") for day in ticks]
    step = next((step for step in (1, 2, 3, 6, 12, 24, 60, 120) if days / 30.5 / step <= 8.5), 240)
    start = date(first.year - first.year % max(step // 12, 1), 1, 1)
    ticks = [day for count in range(24) if first <= (day := months_before(start, -count * step)) <= last]
    return [
        (
            day,
            str(day.year)
            if step >= 12
            else MONTHS[day.month - 1][:3] + (f" {day.year}" if day.month == 1 or day == ticks[0] else ""),
        )
        for day in ticks
    ]
