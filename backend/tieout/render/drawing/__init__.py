"""Draws a chart as a PNG.

The layout is fixed and the axes are drawn by hand: matplotlib's own ticks and automatic layout would take as long as
all the rest.
"""

import os
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from tieout.domain.replies import Chart
from tieout.render.drawing import candles, grids, lines

_DRAWERS = {"candlestick": candles.draw, "correlation": grids.draw_heat_map, "bars": grids.draw_bars}
_choosing = threading.Lock()


def png(chart: Chart) -> bytes:
    with _choosing:
        painter = _painter(os.getpid())  # a forked process has none of its parent's threads
    return painter.submit(_draw, chart).result()


@cache
def _painter(_: int) -> ThreadPoolExecutor:
    """One thread: matplotlib shares its fonts between figures, and keeps their files open for each thread that drew."""
    return ThreadPoolExecutor(1, thread_name_prefix="drawing")


def _draw(chart: Chart) -> bytes:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return _DRAWERS.get(chart.kind, lines.draw)(chart).png()
