"""A picture on which everything is placed in pixels, and a panel with a value axis."""

import io
import math
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike
from PIL import Image

from tieout.domain.display import money
from tieout.domain.periods import MONTHS, months_before
from tieout.domain.replies import Chart

WIDTH, HEIGHT, DPI = 1200, 675, 120
BOTTOM, HEADING, MARGIN = 78, 103, 28  # pixels
# Okabe and Ito's colours, which stay apart under colour blindness. Past them, dashes tell lines apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
INK, MUTED, GRID = "#1A1A1A", "#595959", "#E4E4E4"
LOG_SCALE_FROM = 25  # the ratio of highest to lowest beyond which a straight axis would flatten the early years
_SCALES = ((1e12, "T"), (1e9, "B"), (1e6, "M"))
_PIXELS = Affine2D()


class Canvas:
    """It paints on matplotlib's renderer. A Figure would lay out every text first, and import every kind of axes."""

    def __init__(self, height: int = HEIGHT) -> None:
        self.height, self.top = height, height - HEADING
        self._renderer: Any = RendererAgg(WIDTH, height, DPI)  # type: ignore[no-untyped-call]
        self._strokes: list[tuple[float, Callable[[], None]]] = []  # each with its layer; the highest is painted last

    def text(
        self, x: float, y: float, text: str, size: float, color: str = MUTED, ha: str = "left", weight: str = "normal"
    ) -> None:
        def paint() -> None:
            font, pen = FontProperties(size=size, weight=weight), self._renderer.new_gc()
            width = 0 if ha == "left" else self._renderer.get_text_width_height_descent(text, font, False)[0]
            pen.set_foreground(color)
            self._renderer.draw_text(pen, x - width / (2 if ha == "center" else 1), self.height - y, text, font, 0)

        self._strokes.append((3, paint))

    def line(self, xs: ArrayLike, ys: ArrayLike, **style: Any) -> None:
        self._strokes.append((2, partial(Line2D(xs, ys, transform=_PIXELS, **style).draw, self._renderer)))

    def rules(self, segments: Any, colours: Any, width: float = 0.7) -> None:
        for segment, colour in zip(segments, cycle(to_rgba_array(colours))):
            self._strokes.append((1, partial(self._paint, Path(segment), None, colour, width)))

    def shapes(
        self,
        corners: Any,
        facecolors: Any,
        edgecolors: Any = None,
        linewidths: float = 1,
        alpha: float | None = None,
        zorder: float = 1,
    ) -> None:
        faces = cycle(to_rgba_array(facecolors, alpha))
        edges = cycle([None] if edgecolors is None else to_rgba_array(edgecolors, alpha))
        for points, face, edge in zip(corners, faces, edges, strict=False):
            outline = Path(np.concatenate([points, points[:1]]), closed=True)
            self._strokes.append((zorder, partial(self._paint, outline, tuple(face), edge, linewidths)))

    def _paint(self, path: Path, face: Any, edge: Any, width: float) -> None:
        pen = self._renderer.new_gc()
        pen.set_linewidth(0 if edge is None else width)
        if edge is not None:
            pen.set_foreground(tuple(edge), isRGBA=True)
        self._renderer.draw_path(pen, path, _PIXELS, face)

    def boxes(self, lefts: ArrayLike, rights: ArrayLike, lows: ArrayLike, highs: ArrayLike, **style: Any) -> None:
        left, right, low, high = np.broadcast_arrays(lefts, rights, lows, highs)
        self.shapes(np.array([[left, low], [right, low], [right, high], [left, high]]).transpose(2, 0, 1), **style)

    def date_axis(self, left: float, right: float, ticks: Sequence[tuple[float, str]]) -> None:
        self.rules([[(left, BOTTOM), (right, BOTTOM)], *([(x, BOTTOM), (x, BOTTOM - 5)] for x, _ in ticks)], MUTED)
        for x, text in ticks:
            self.text(x, BOTTOM - 23, text, 9.5, ha="center")

    def caption(self, chart: Chart, log: bool = False) -> None:
        subtitle = chart.subtitle + (" (log scale)" if log else "")
        self.text(MARGIN, self.height - 45, chart.title, min(15, 1020 / len(chart.title)), INK, weight="bold")
        self.text(MARGIN, self.height - 74, subtitle, min(10.5, 1150 / len(subtitle)))
        self.text(MARGIN, 18, chart.footer, min(8.5, 1250 / len(chart.footer)))

    def png(self) -> bytes:
        pixels = np.asarray(self._renderer.buffer_rgba())
        pixels.fill(255)
        for _, paint in sorted(self._strokes, key=lambda stroke: stroke[0]):
            paint()
        self._strokes.clear()  # they refer back to the canvas, whose megabytes would otherwise wait for the collector
        image = Image.frombytes("RGB", (WIDTH, self.height), pixels.data, "raw", "RGBX")
        file = io.BytesIO()
        image.save(file, "PNG", compress_level=1, dpi=(DPI, DPI))
        return file.getvalue()


class Panel:
    """Maps values from `low` to `high` onto the heights from `bottom` to `top`."""

    def __init__(
        self,
        bottom: float,
        top: float,
        low: float,
        high: float,
        unit: str,
        currency: str | None = None,
        may_be_log: bool = False,
    ) -> None:
        self.bottom, self.top, self._unit, self._currency = bottom, top, unit, currency
        self.log = may_be_log and low > 0 and high / low > LOG_SCALE_FROM
        self.signed = False
        self._scale, self._suffix = next((each for each in _SCALES if max(high, -low) >= each[0]), (1.0, ""))
        if unit in ("price", "fraction") or self.log:
            self._scale, self._suffix = (0.01, "%") if unit == "fraction" else (1, "")
        padding = (self._scaled(high) - self._scaled(low)) * 0.04 or abs(high) * 0.01 or 0.01
        self._low, self._high = self._scaled(low) - padding, self._scaled(high) + padding

    def _scaled(self, value: float) -> float:
        return math.log10(value) if self.log else value

    def y(self, values: ArrayLike) -> np.ndarray:
        scaled = np.log10(values) if self.log else np.asarray(values)
        return np.asarray(self.bottom + (scaled - self._low) / (self._high - self._low) * (self.top - self.bottom))

    def ticks(self, most: int = 7) -> dict[float, str]:
        if self.log:
            steps = (1, 2, 5) if self._high - self._low < 3.6 else (1,)
            ticks = [
                step * 10.0**power for power in range(math.floor(self._low), math.ceil(self._high)) for step in steps
            ]
        else:
            ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(self._low, self._high).tolist()  # type: ignore[attr-defined]
        ticks = [tick for tick in ticks if self._low <= self._scaled(tick) <= self._high] or [self._low]
        shown = [tick / self._scale for tick in ticks]
        digits = next((n for n in range(9) if all(abs(round(each, n) - each) < 1e-9 for each in shown)), 2)
        digits = 2 if digits == 1 and self._unit == "price" else digits
        return {tick: self.written(tick, digits) if tick or self._scale <= 1 else "0" for tick in ticks}

    def written(self, value: float, digits: int) -> str:
        sign = "−" if round(value, 9) < 0 else "+" if self.signed and round(value, 9) else ""
        return sign + money(abs(value) / self._scale, self._currency, digits, self._suffix)

    def draw_grid(
        self, canvas: Canvas, left: float, right: float, ticks: dict[float, str], baseline: float = math.nan
    ) -> None:
        heights = self.y(list(ticks)).tolist()
        colours = [MUTED if math.isclose(tick, baseline, abs_tol=1e-9) else GRID for tick in ticks]
        canvas.rules([[(left, y), (right, y)] for y in heights], colours)
        for y, text in zip(heights, ticks.values(), strict=True):
            canvas.text(left - 8, y - 5, text, 9.5, ha="right")

    def spread(self, wanted: list[float], gap: float) -> list[float]:
        """Heights near those wanted, at least `gap` apart and inside the panel."""
        order, places = sorted(range(len(wanted)), key=wanted.__getitem__), list(wanted)
        floor = self.bottom - gap
        for index in order:
            floor = places[index] = max(places[index], floor + gap)
        ceiling = self.top + gap
        for index in reversed(order):
            ceiling = places[index] = min(places[index], ceiling - gap)
        return places


def left_edge(*ticks: dict[float, str]) -> float:
    return MARGIN + 10 + 9.6 * max(len(text) for each in ticks for text in each.values())


def right_edge(labels: Sequence[str], size: float) -> float:
    return WIDTH - MARGIN - 12 - size * 1.09 * max(map(len, labels))


def label_end(
    canvas: Canvas,
    end: tuple[float, float],
    at: tuple[float, float],
    text: str,
    size: float,
    colour: str,
    marker: str = "o",
) -> None:
    """Pale colours make poor text, so the label is dark and a leader in the line's colour points to it."""
    style = {"color": colour, "linewidth": 0.8, "marker": marker, "markersize": 4.5, "markevery": [1]}
    canvas.line([end[0], at[0] + 14], [end[1], at[1]], **style)
    canvas.text(at[0] + 23, at[1] - size * 0.6, text, size, INK)


def date_ticks(first: date, last: date) -> list[tuple[date, str]]:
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
