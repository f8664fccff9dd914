"""A report's charts as ECharts options: lines, candles with their panels, bars, and a heat map."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

import streamlit as st

from tieout_ui import words
from tieout_ui.api import Json

RISE, FALL, NEUTRAL = "#14976f", "#dd5f1f", "#8a919b"
BASELINES = {"normalized": 100, "cumulative_return": 0}
DASHES = ("solid", "dashed", "dotted")
COLOURS = 8  # in the theme
TOP, MAIN, PANEL, GAP, BOTTOM = 36, 230, 64, 26, 62  # pixels
MARGINS = {"left": 52, "right": 12, "outerBoundsMode": "auto"}
_SCALES = ((1e12, "tn"), (1e9, "bn"), (1e6, "m"))
_SHAPES = {1: ("triangle", "diamond", "pin"), -1: ("path://M0 0h2L1 2z", "rect", "arrow"), 0: ("circle", "roundRect")}


@dataclass(frozen=True)
class Unit:
    """How values are scaled and printed. The formats are printf's, which is what Streamlit adds to ECharts."""

    scale: float
    axis: str
    exact: str

    @classmethod
    def of(cls, unit: str, currency: str | None, values: Iterable[float | None]) -> "Unit":
        known = [each for each in values if each is not None] or [0.0]
        largest, scale, suffix = max(map(abs, known)), 1.0, ""
        if unit == "fraction":
            scale, suffix = 0.01, "%%"
        elif unit != "price":
            scale, suffix = next((each for each in _SCALES if largest >= each[0]), (1.0, ""))
        before, after = words.affixes(currency if unit in ("price", "money") else None)
        spread = (max(known) - min(known) or largest) / scale
        ticks = next((digits for digits in range(6) if spread >= 6 / 10**digits), 6)
        exact = 1 if unit == "fraction" else 4 if unit == "price" and largest < 2 else 2
        ticks = 2 if ticks == 1 and unit == "price" else ticks
        return cls(scale, *(f"{before}%,.{digits}f{suffix}{after}" for digits in (ticks, max(exact, ticks))))

    def scaled(self, value: float | None) -> float | None:
        return None if value is None else round(value / self.scale, 8)


def draw(chart: Json, key: str) -> None:
    spec, height = option(chart)
    with st.container(gap="xsmall"):
        st.html(
            f'<div class="chart-title"><b>{escape(chart["title"])}</b><span>{escape(chart["subtitle"])}</span></div>'
        )
        st.echarts_chart(spec, height=height, key=key, renderer="svg", alt=f"{chart['title']}. {chart['subtitle']}")
        st.html(f'<p class="chart-footer">{escape(chart["footer"])}</p>')


def option(chart: Json) -> tuple[Json, int]:
    """With its height in pixels."""
    if chart["grid"]:
        spec, height = _heat_map(chart["grid"]) if chart["kind"] == "correlation" else _bars(chart)
    else:
        spec, height = _candles(chart) if chart["candles"] else _lines(chart)
    return {"animation": False} | spec, height


def _frame(axes: int, names: list[str]) -> Json:
    """The slider zooms. The wheel is left to scroll the page."""
    zoom = {"type": "slider", "xAxisIndex": list(range(axes)), "height": 20, "bottom": 10, "showDetail": False}
    return {
        "tooltip": {"trigger": "axis", "confine": True},
        "legend": {
            "show": len(names) > 1,
            "data": names,
            "type": "scroll",
            "top": 0,
            "left": 0,
            "itemHeight": 9,
            "itemWidth": 14,
        },
        "dataZoom": [zoom | {"left": MARGINS["left"], "right": MARGINS["right"], "brushSelect": False}],
    }


def _line(name: str, data: list[object], unit: Unit, place: int = 0) -> Json:
    style = {"width": 1.7, "type": DASHES[place // COLOURS % len(DASHES)]}
    shown = {"showSymbol": len(data) <= 15, "symbol": "circle", "tooltip": {"valueFormatter": unit.exact}}
    return {"type": "line", "name": name, "data": data, "lineStyle": style} | shown


def _value_axis(unit: Unit, **more: object) -> Json:
    return {"type": "value", "scale": True, "axisLabel": {"formatter": unit.axis}} | more


def _level(*values: float) -> Json:
    style = {"color": NEUTRAL, "type": "dashed", "width": 1}
    data = [{"yAxis": each} for each in values]
    return {"silent": True, "symbol": "none", "label": {"show": False}, "lineStyle": style, "data": data}


def _lines(chart: Json) -> tuple[Json, int]:
    unit = Unit.of(chart["unit"], chart["currency"], (value for line in chart["lines"] for value in line["values"]))
    series = [
        _line(line["label"] or line["symbol"], [[day, unit.scaled(v)] for day, v in _points(line).items()], unit, place)
        for place, line in enumerate(chart["lines"])
    ]
    if len(series) == 1:
        series[0]["areaStyle"] = {"opacity": 0.08}
    if series and chart["kind"] in BASELINES:
        series[0]["markLine"] = _level(BASELINES[chart["kind"]])
    series += _marks(chart, unit)
    top = TOP if len(series) > 1 else 12
    days = {"hideOverlap": True, "formatter": {"year": "{yyyy}", "month": "{MMM}", "day": "{d} {MMM}"}}
    return _frame(1, [each["name"] for each in series]) | {
        "grid": {**MARGINS, "top": top, "bottom": BOTTOM},
        "xAxis": {"type": "time", "axisLabel": days, "minInterval": 86_400_000},
        "yAxis": _value_axis(unit),
        "series": series,
    }, top + MAIN + BOTTOM


def _points(line: Json) -> dict[str, float]:
    return dict(zip(line["dates"], line["values"], strict=True))


def _marks(chart: Json, unit: Unit) -> list[Json]:
    """Events, on the first line. Each kind has a shape of its own."""
    if not chart["marks"]:
        return []
    points, series, used = _points(chart["lines"][0]), [], {1: 0, -1: 0, 0: 0}
    for label, side in dict.fromkeys((mark["label"], mark["side"]) for mark in chart["marks"]):
        days = [mark["day"] for mark in chart["marks"] if mark["label"] == label and mark["day"] in points]
        look = {
            "symbol": _SHAPES[side][used[side] % len(_SHAPES[side])],
            "symbolSize": 11,
            "itemStyle": {"color": {1: RISE, -1: FALL, 0: NEUTRAL}[side], "opacity": 1},
            "tooltip": {"valueFormatter": unit.exact},
            "z": 5,
        }
        series.append({"type": "scatter", "name": label, "data": [[d, unit.scaled(points[d])] for d in days]} | look)
        used[side] += 1
    return series


def _candles(chart: Json) -> tuple[Json, int]:
    """Days with no trading take no room. A rising candle is hollow, so that colour is not the only sign."""
    bars = chart["candles"]
    columns = {name: [row[place] for row in bars["rows"]] for place, name in enumerate(bars["columns"])}
    days, volumes = columns[bars["columns"][0]], columns.get("volume", [])
    lines = {name: [line for line in chart["lines"] if line["panel"] == name] for name in ("main", "rsi", "macd")}
    units = {"main": Unit.of("price", chart["currency"], columns["close"])}
    units |= {"volume": Unit.of("number", None, volumes)} if any(volumes) else {}
    for name in ("rsi", "macd"):
        units |= {name: Unit.of("number", None, lines[name][0]["values"])} if lines[name] else {}
    series = [_prices(bars["symbol"], columns, units["main"])]
    for place, (name, unit) in enumerate(units.items()):
        on_its_panel = {"xAxisIndex": place, "yAxisIndex": place}
        if name == "volume":
            look = {"itemStyle": {"color": NEUTRAL, "opacity": 0.6}, "tooltip": {"valueFormatter": unit.exact}}
            series.append(
                {"type": "bar", "name": "Volume", "data": list(map(unit.scaled, volumes))} | look | on_its_panel
            )
        for line in lines.get(name, ()):
            values = list(map(_points(line).get, days))
            levels = {"markLine": _level(30, 70)} if name == "rsi" else {}
            series.append(_line(line["label"], list(map(unit.scaled, values)), unit) | on_its_panel | levels)
    tops = [TOP, *(TOP + MAIN + GAP + place * (PANEL + GAP) for place in range(len(units) - 1))]
    lower: dict[str, Json] = {"volume": {"min": 0}, "rsi": {"min": 0, "max": 100, "interval": 50}, "macd": {}}
    dates = {"type": "category", "data": list(map(words.day, days)), "axisTick": {"show": False}}
    return _frame(len(units), [each["name"] for each in series if each["type"] != "candlestick"]) | {
        "axisPointer": {"link": [{"xAxisIndex": "all"}]},
        "grid": [{**MARGINS, "top": top, "height": PANEL if top > TOP else MAIN} for top in tops],
        "xAxis": [
            dates | {"gridIndex": place, "axisLabel": {"show": top == tops[-1], "hideOverlap": True}}
            for place, top in enumerate(tops)
        ],
        "yAxis": [
            _value_axis(unit, gridIndex=place, **({"splitNumber": 2} | lower[name] if place else {}))
            for place, (name, unit) in enumerate(units.items())
        ],
        "series": series,
    }, tops[-1] + (PANEL if len(tops) > 1 else MAIN) + BOTTOM


def _prices(symbol: str, columns: dict[str, list[float | None]], unit: Unit) -> Json:
    if not all(all(columns.get(name) or [None]) for name in ("open", "high", "low")):
        return _line("Close", list(columns["close"]), unit)
    return {
        "type": "candlestick",
        "name": symbol,
        "data": [list(bar) for bar in zip(*(columns[name] for name in ("open", "close", "low", "high")), strict=True)],
        "itemStyle": {"color": "transparent", "borderColor": RISE, "color0": FALL, "borderColor0": FALL},
        "tooltip": {"valueFormatter": unit.exact},
    }


def _bars(chart: Json) -> tuple[Json, int]:
    grid = chart["grid"]
    unit = Unit.of(chart["unit"], chart["currency"], [0, *(value for row in grid["values"] for value in row)])
    count = len(grid["rows"]) * len(grid["columns"])
    label = {"show": count <= 8, "position": "top", "formatter": unit.exact, "color": "inherit"}
    series: list[Json] = [
        {"type": "bar", "name": words.spaced(name), "data": list(map(unit.scaled, row)), "barMaxWidth": 64}
        | {"label": label, "labelLayout": {"hideOverlap": True}, "tooltip": {"valueFormatter": unit.exact}}
        for name, row in zip(grid["rows"], grid["values"], strict=True)
    ]
    top, bottom = TOP if len(series) > 1 else 22, BOTTOM if count > 8 else 30
    bottom += 30 * bool(_every_name(grid["columns"]))
    frame: Json = _frame(1, [each["name"] for each in series]) | ({} if count > 8 else {"dataZoom": []})
    return frame | {
        "grid": {**MARGINS, "top": top, "bottom": bottom},
        "xAxis": {"type": "category", "data": grid["columns"], "axisLabel": _every_name(grid["columns"])},
        "yAxis": _value_axis(unit, scale=False),
        "series": series,
    }, top + MAIN + bottom - 30


def _every_name(names: list[str]) -> Json:
    return {"interval": 0, "rotate": 45} if 8 < len(names) <= 30 else {}


def _heat_map(grid: Json) -> tuple[Json, int]:
    cells = [
        {"name": f"{row} and {column}", "value": [x, y, round(value, 2)]}
        for y, (row, values) in enumerate(zip(grid["rows"], grid["values"], strict=True))
        for x, (column, value) in enumerate(zip(grid["columns"], values, strict=True))
        if value is not None
    ]
    count, axis = len(grid["rows"]), {"type": "category", "axisLine": {"show": False}, "axisTick": {"show": False}}
    label = {"show": count <= 12, "formatter": "%.2f", "color": "#1c1f24"}
    zoom = {"type": "slider", "height": 20, "bottom": 10, "showDetail": False}
    return {
        "tooltip": {"confine": True, "formatter": "{b}: {@[2]}"},
        "grid": {"left": 0, "right": 0, "top": 30, "bottom": 40 if count > 12 else 8},
        "xAxis": axis | {"data": grid["columns"], "position": "top", "axisLabel": _every_name(grid["columns"])},
        "yAxis": axis | {"data": grid["rows"], "inverse": True, "axisLabel": {"interval": 0}},
        "visualMap": {"show": False, "min": -1, "max": 1, "inRange": {"color": ["#ee9550", "#f7f7f5", "#5ea7d6"]}},
        "dataZoom": [zoom] if count > 12 else [],
        "series": [{"type": "heatmap", "data": cells, "label": label, "itemStyle": {"borderWidth": 1}}],
    }, 70 + min(count * 48, max(420, count * 22))
