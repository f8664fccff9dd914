"""Candles with overlays, above panels of volume, RSI and MACD. Days with no trading take no room."""

from datetime import date

import numpy as np

from tieout.domain.display import price_digits
from tieout.domain.replies import Bars, Chart, Line
from tieout.render.drawing.canvas import (
    BOTTOM,
    COLOURS,
    HEADING,
    INK,
    MUTED,
    Canvas,
    Panel,
    date_ticks,
    label_end,
    left_edge,
    right_edge,
)

PRICE_HEIGHT, PANEL_HEIGHT, GAP = 400, 100, 26
LABEL_SIZE = 9.5
# A rising candle is hollow and a falling one filled, so that colour is not the only sign.
RISE, FALL = "#00795A", "#C44A00"
OVERLAY_COLOURS = (COLOURS[0], COLOURS[3], COLOURS[4], COLOURS[5], MUTED, INK)


def draw(chart: Chart) -> Canvas:
    assert chart.candles
    return _Candles(chart, chart.candles).canvas


class _Candles:
    def __init__(self, chart: Chart, bars: Bars) -> None:
        self._days = [day for row in bars.rows if isinstance(day := row[0], date)]
        self._ordinals = [day.toordinal() for day in self._days]
        cells = np.array([row[1:] for row in bars.rows], float).T
        self._columns = {
            name: values for name, values in zip(bars.columns[1:], cells, strict=True) if (values > 0).any()
        }
        self._has_range = all((self._columns.get(name, np.zeros(1)) > 0).all() for name in ("open", "high", "low"))
        lines = {name: [line for line in chart.lines if line.panel == name] for name in ("main", "rsi", "macd")}
        below = [name for name in ("macd", "rsi", "volume") if lines.get(name) or name in self._columns]
        floor = BOTTOM + len(below) * (PANEL_HEIGHT + GAP)
        self.canvas = Canvas(floor + PRICE_HEIGHT + HEADING)
        panels = {"main": self._price_panel(chart, lines["main"], floor)}
        panels |= {
            name: self._panel(name, lines.get(name, []), BOTTOM + place * (PANEL_HEIGHT + GAP))
            for place, name in enumerate(below)
        }
        ticks = {
            name: {30.0: "30", 70.0: "70"} if name == "rsi" else panel.ticks(7 if name == "main" else 3)
            for name, panel in panels.items()
        }
        close = Line(
            symbol=bars.symbol, series="", label="Close", dates=self._days, values=self._columns["close"].tolist()
        )
        lines["main"].append(close)
        labels = {name: [self._label(panels[name], line) for line in each] for name, each in lines.items() if each}
        self._left, self._right = (
            left_edge(*ticks.values()),
            right_edge([text for each in labels.values() for text in each], LABEL_SIZE),
        )
        self._step = (self._right - self._left) / len(self._days)
        for name, panel in panels.items():
            panel.draw_grid(self.canvas, self._left, self._right, ticks[name], baseline=0)
        self._draw_bars(panels)
        for name, texts in labels.items():
            self._draw_lines(panels[name], lines[name], texts, close)
        self.canvas.date_axis(
            self._left,
            self._right,
            [(self._xs([day])[0], text) for day, text in date_ticks(self._days[0], self._days[-1])],
        )
        self.canvas.caption(chart, panels["main"].log)

    def _price_panel(self, chart: Chart, overlays: list[Line], floor: float) -> Panel:
        own = [self._columns[name] for name in (("high", "low", "close") if self._has_range else ("close",))]
        values = np.concatenate([*own, *(line.values for line in overlays)])
        return Panel(floor, floor + PRICE_HEIGHT, values.min(), values.max(), "price", chart.currency, may_be_log=True)

    def _panel(self, name: str, lines: list[Line], floor: float) -> Panel:
        values = self._columns["volume"] if name == "volume" else np.concatenate([line.values for line in lines])
        low, high = (10, 90) if name == "rsi" else (0, 0)
        return Panel(floor, floor + PANEL_HEIGHT, min(np.nanmin(values), low), max(np.nanmax(values), high), "number")

    @staticmethod
    def _label(panel: Panel, line: Line) -> str:
        return f"{line.label}  {panel.written(line.values[-1], price_digits(abs(line.values[-1])))}"

    def _xs(self, days: list[date]) -> np.ndarray:
        places = np.interp([day.toordinal() for day in days], self._ordinals, np.arange(len(self._days)))
        return np.asarray(self._left + (places + 0.5) * self._step)

    def _draw_bars(self, panels: dict[str, Panel]) -> None:
        xs, half, closes = self._xs(self._days), min(self._step * 0.33, 9), self._columns["close"]
        opens = self._columns["open"] if self._has_range else np.concatenate([closes[:1], closes[:-1]])
        colours = np.where(closes >= opens, RISE, FALL)
        if self._has_range:
            lows, highs, starts, ends = (
                panels["main"].y(values) for values in (self._columns["low"], self._columns["high"], opens, closes)
            )
            self.canvas.rules(np.array([[xs, lows], [xs, highs]]).transpose(2, 0, 1), colours, 0.8)
            faces = np.where(closes >= opens, "#FFFFFF", FALL)
            self.canvas.boxes(
                xs - half, xs + half, starts, ends, facecolors=faces, edgecolors=colours, linewidths=0.8, zorder=1.5
            )
        if volume := panels.get("volume"):
            heights = volume.y(np.nan_to_num(self._columns["volume"]))
            self.canvas.boxes(
                xs - half, xs + half, volume.y(0.0), heights, facecolors=colours, linewidths=0, alpha=0.55, zorder=1.5
            )
            self.canvas.text(self._right + 23, volume.bottom + PANEL_HEIGHT / 2, "Volume", LABEL_SIZE, INK)

    def _draw_lines(self, panel: Panel, lines: list[Line], labels: list[str], close: Line) -> None:
        heights = [panel.y(line.values) for line in lines]
        places = panel.spread([float(each[-1]) for each in heights], LABEL_SIZE * 1.9)
        for index, (line, ys) in enumerate(zip(lines, heights, strict=True)):
            xs, colour = self._xs(line.dates), INK if line is close else OVERLAY_COLOURS[index]
            if line is not close or not self._has_range:
                self.canvas.line(xs, ys, color=colour, linewidth=1.3)
            label_end(self.canvas, (xs[-1], ys[-1]), (self._right, places[index]), labels[index], LABEL_SIZE, colour)
