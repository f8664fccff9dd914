"""A chart as the page draws it, against its plot.

It is read as a person reads it: the labels of its value axis must be true of one scale, and on that scale each line,
bar and candle must stand at its values. So its margins and its choice of ticks are the layout's own affair.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import pairwise

from tieout.domain.periods import MONTHS
from tieout.domain.replies import Chart, Grid
from tieout.render.charts import svg
from tieout.render.charts.axes import Scale, Timeline, centres
from tieout.render.charts.plot import Panel, Plot
from tieout.render.export.markup import Element
from tieout.render.html.cards import Cards
from tieout.render.verify import shapes
from tieout.render.verify.audit import quoted
from tieout.render.verify.contents import as_shown
from tieout.render.verify.reading import is_of_a_drawing, kind_of
from tieout.render.verify.shapes import Drawn, Misdrawn, Shape

ALONG, ACROSS = 0.016, 0.11  # in percent of a panel: what the rounding of its places can come to
LEAST_FILLED = 40  # percent of a panel's height; less would flatten what it shows
FEWEST_STRETCHES = 400  # of which a long line may show only the highest and the lowest point
MOST_DATES = 20
_NAMES = ("x", "y name")  # the styles of the labels along a chart
Points = list[tuple[float, float]]


def fault(figure: Element, chart: Chart, plot: Plot, cards: Cards) -> str | None:
    parts = [each for each in figure.content if isinstance(each, Element) and is_of_a_drawing(each)]
    try:
        for number, panel in enumerate(plot.panels):
            legend = parts.pop(0) if parts and parts[0].tag == "ul" else None
            is_log = _check_legend(legend, list(svg.legend(plot, panel)), panel.scale, cards)
            _check_panel(_drawn(parts, chart, plot, number), plot, panel, is_log)
        if plot.grid:
            drawn = _drawn(parts, chart, plot, 0)
            _check_lines(drawn, [], float)
            _check_shapes(drawn.shapes, list(_cells(plot.grid)), float, Scale([1], "number"), plot)
        if parts:
            raise shapes.added(parts[0])
    except Misdrawn as found:
        return str(found)
    return None


def _drawn(parts: list[Element], chart: Chart, plot: Plot, number: int) -> Drawn:
    """What the next panel holds, once its frame is seen to be one that shows it."""
    if not parts:
        raise Misdrawn("One of its panels was removed.")
    frame, has_rows = parts.pop(0), plot.form in ("ranking", "heat")
    style = plot.form if has_rows else "low" if number else "main"
    dated = ".dated" if plot.form != "ranking" and number >= len(plot.panels) - 1 else ""
    inner = frame.content[0] if len(frame.content) == 1 else frame
    kind = kind_of(frame).replace("heat.dated.many", "heat.dated").replace("ranking.worded", "ranking")
    if kind != f"div.panel.{style}{dated}" or isinstance(inner, str):
        raise shapes.added(frame)
    height, rows = inner.get("height"), len(plot.grid.rows if plot.grid else plot.stops)
    has_room = height.isascii() and height.isdecimal() and 20 * rows <= int(height[:9]) <= 40 * rows
    due = [("aria-label", as_shown(chart.title)), *([("height", height)] if has_rows else []), ("role", "img")]
    if inner.tag != "svg" or [(name, as_shown(v)) for name, v in inner.attributes] != due or has_room != has_rows:
        raise shapes.added(inner.start)
    return shapes.read(inner, lies_down=plot.form == "ranking")


def _check_legend(legend: Element | None, keys: list[svg.Key], scale: Scale, cards: Cards) -> bool:
    """Returns whether it calls the scale a logarithmic one."""
    if legend and (kind_of(legend) != "ul.legend" or not legend.content):
        raise shapes.added(legend)
    items = legend.content if legend else []
    is_log = bool(items) and str(items[-1]) == f"<li>{svg.LOG_SCALE}</li>"
    if len(items) != len(keys) + is_log:
        raise Misdrawn(f"Its legend has {len(items) - is_log} entries, and its data gives {len(keys)}.")
    for item, key in zip(items, keys, strict=False):
        label, link = as_shown(key.label), cards.link([key.series])
        due: list[Element | str] = [Element("a", [("class", "figure"), ("href", link)], [label]) if link else label]
        if key.style:
            due.insert(0, Element("span" if key.sign else "i", [("class", key.style)], [key.sign]))
        found = item.content if isinstance(item, Element) and item.start == "<li>" else []
        if key.value is not None:
            value = found[-1].text if found and isinstance(found[-1], Element) else ""
            is_true = value and shapes.is_true_of(value, key.value, scale)
            due.append(Element("b", children=[value if is_true else scale.written(key.value)]))
        if list(map(_said, found)) != list(map(_said, due)):
            ours = "".join(map(str, due))
            raise Misdrawn(f"Its legend has {quoted(item, 160)}, where its data gives {quoted(ours, 160)}.")
    return is_log


def _said(part: Element | str) -> object:
    return part if isinstance(part, str) else (part.start, part.content)


def _check_panel(drawn: Drawn, plot: Plot, panel: Panel, is_log: bool) -> None:
    _check_names([each for each in drawn.shapes if each.style in _NAMES], plot, is_due=panel is plot.panels[-1])
    drawn.shapes = [each for each in drawn.shapes if each.style not in _NAMES]
    due, lines = [*_ticks(drawn, plot, panel), *_shapes(plot, panel)], list(_lines(panel))
    values = _extent(due, [points for _, _, points in lines])
    heights = _extent(drawn.shapes, [points for _, points in drawn.lines])
    height = _scale_between(values, heights, is_log)
    _check_lines(drawn, lines, height)
    _check_shapes(drawn.shapes, due, height, panel.scale, plot)


def _extent(boxes: list[Shape], lines: list[Points]) -> list[float]:
    return [end for each in boxes for end in (each.high, each.low)] + [y for line in lines for _, y in line]


def _scale_between(values: list[float], heights: list[float], is_log: bool) -> Callable[[float], float]:
    """The one that puts the least value at the lowest place drawn, and the greatest at the highest."""
    if is_log and min(values) <= 0:
        raise Misdrawn("Its legend calls the scale logarithmic, which its values do not allow.")
    scaled: Callable[[float], float] = math.log if is_log else float
    least, span = scaled(min(values)), scaled(max(values)) - scaled(min(values))
    foot, top = min(heights, default=0), max(heights, default=0)
    if foot < -ACROSS or top > 100 + ACROSS or (span and top - foot < LEAST_FILLED):
        raise Misdrawn("What it draws does not fill its panel, or lies outside it.")
    return lambda value: foot + (top - foot) * (scaled(value) - least) / (span or 1)


def _ticks(drawn: Drawn, plot: Plot, panel: Panel) -> Iterator[Shape]:
    """Each label that the page has must stand at the value that it gives, with its rule."""
    if plot.form == "ranking":
        yield Shape("base", 50, 0, 0, width=100)
        return
    labels = [each for each in drawn.shapes if each.style == "y"]
    if not labels or _has_a_gap([each.high for each in labels], 0, 100):
        raise Misdrawn("A label of its value axis was removed, added or moved.")
    for label in labels:
        value, _ = shapes.amount(str(label.text), panel.scale)
        yield Shape("y", 0, value, value, label.text)
        yield Shape("base" if value == panel.baseline else "grid", 50, value, value, width=100)


def _has_a_gap(places: list[float], start: float, end: float) -> bool:
    """Labels come at even steps, from one end of an axis to the other."""
    steps = [after - before for before, after in pairwise(sorted(places))]
    return bool(steps) and max(*steps, min(places) - start, end - max(places)) > 1.2 * min(steps)


def _shapes(plot: Plot, panel: Panel) -> Iterator[Shape]:
    for candle in panel.candles:
        style, body = f"candle {'rise' if candle.rose else 'fall'}", (candle.open, candle.close)
        yield Shape(f"{style} wick", candle.x, max(candle.high, candle.low), min(candle.high, candle.low))
        yield Shape(style, candle.x, max(body), min(body), width=panel.layers[0].width)
    for layer in panel.layers:
        for x, value in layer.points if layer.kind in ("marks", "bars") else ():
            if layer.kind == "marks":
                yield Shape(svg.style_of(layer), x, value, value, svg.sign_of(layer))
            else:
                yield Shape(svg.style_of(layer), x + layer.offset, max(value, 0), min(value, 0), width=layer.width)
        labelled = layer.points if plot.form == "ranking" else svg.labelled_bars(plot, layer)
        for x, said in labelled:
            top, style = max(said or 0, 0), "after" if plot.form == "ranking" else "over"
            yield Shape(style, x, top, top, "n/a" if said is None else said)


def _lines(panel: Panel) -> Iterator[tuple[str, str, Points]]:
    for layer in panel.layers[1:] if panel.candles else panel.layers:
        if layer.kind == "shaded_line":
            yield f"area {svg.colour_of(layer)}", layer.label, [(0, 0), *layer.points, (100, 0)]
        if layer.kind in ("line", "shaded_line"):
            yield svg.style_of(layer), layer.label, layer.points


def _cells(grid: Grid) -> Iterator[Shape]:
    places, side = centres(len(grid.rows)), 100 / len(grid.rows)
    for place, row, column, values in zip(places, grid.rows, grid.columns, grid.values, strict=True):
        y = 100 - place
        yield from (Shape("y name", 0, y, y, row), Shape("x name", place, 0, 0, column))
        for x, value in zip(places, values, strict=True):
            yield Shape(svg.shade_of(value), x, y + side / 2, y - side / 2, width=side)
            yield Shape("inside", x, y, y, "n/a" if value is None else value)


def _check_shapes(
    found: list[Shape], due: list[Shape], height: Callable[[float], float], scale: Scale, plot: Plot
) -> None:
    by_style: dict[str, tuple[list[Shape], list[Shape]]] = defaultdict(lambda: ([], []))
    for side, own in enumerate((found, due)):
        for each in own:
            by_style[each.style][side].append(each)
    for style, (theirs, ours) in by_style.items():
        if len(theirs) != len(ours):
            raise Misdrawn(f"It draws {len(theirs)} of the kind {quoted(style)}, and its data gives {len(ours)}.")
        for shown, wanted in zip(theirs, ours, strict=True):
            slack = _slack(wanted)
            is_placed = max(abs(shown.x - wanted.x), abs(shown.width - wanted.width)) <= slack
            is_placed &= max(abs(shown.high - height(wanted.high)), abs(shown.low - height(wanted.low))) <= ACROSS
            if isinstance(wanted.text, str):
                is_true = shown.text == as_shown(wanted.text)
            else:
                is_true = shapes.is_true_of(str(shown.text), wanted.text, scale)
            if not (is_placed and is_true):
                what = f"label {quoted(shown.text)}" if shown.text else f"shape {quoted(style)}"
                stop = min(plot.stops, key=lambda x: abs(x - wanted.x), default=None)
                where = "" if stop is None or style in ("y", "grid", "base") else f" at {plot.stops[stop]}"
                raise Misdrawn(f"Its {what}{where} is not as its data gives it.")


def _slack(shape: Shape) -> float:
    """A layout may leave a gap beside each bar, and the value over a bar moves with it."""
    if shape.style.startswith(("bar", "volume")):
        return ALONG + 0.07 * shape.width
    return 0.3 if shape.style == "over" else ALONG


def _check_lines(drawn: Drawn, due: list[tuple[str, str, Points]], height: Callable[[float], float]) -> None:
    if [style for style, _ in drawn.lines] != [style for style, _, _ in due]:
        raise Misdrawn(f"Its {len(drawn.lines)} lines are not the {len(due)} of its legend, in their colours.")
    for (_, points), (_, label, values) in zip(drawn.lines, due, strict=True):
        if not _follows(points, [(x, height(value)) for x, value in values]):
            raise Misdrawn(f"Its line {quoted(label)} is not drawn at its values, by the labels of its axis.")


def _follows(drawn: Points, due: Points) -> bool:
    """Each point drawn is one of the line's, in order. A long line may leave some out, but no peak or trough."""

    def is_at(one: tuple[float, float], other: tuple[float, float]) -> bool:
        return abs(one[0] - other[0]) <= ALONG and abs(one[1] - other[1]) <= ACROSS

    waiting = iter(due)
    if not all(any(is_at(point, each) for each in waiting) for point in drawn):
        return False
    if (stride := math.ceil(len(due) / FEWEST_STRETCHES)) == 1:
        return len(drawn) == len(due)
    xs, ys = [x for x, _ in drawn], [y for _, y in drawn]
    for place, (_, y) in enumerate(due):
        first, last = due[max(place - stride, 0)][0], due[min(place + stride, len(due) - 1)][0]
        near = ys[bisect_left(xs, first - ALONG) : bisect_right(xs, last + ALONG)]
        if not near or not min(near) - ACROSS <= y <= max(near) + ACROSS:
            return False
    return is_at(drawn[0], due[0]) and is_at(drawn[-1], due[-1])


def _check_names(names: list[Shape], plot: Plot, is_due: bool) -> None:
    """The labels along the chart: its days, or its bars' names."""
    style, places = "y name" if plot.form == "ranking" else "x", [each.x for each in names]
    if bool(names) != is_due or any((each.style, each.high) != (style, 0) for each in names):
        raise Misdrawn("The labels along it were removed, added or moved.")
    if plot.timeline:
        days = [_day_of(each, plot.timeline).toordinal() for each in names[:MOST_DATES]]
        ends = (plot.timeline.days[0].toordinal(), plot.timeline.days[-1].toordinal())
        if len(names) > MOST_DATES or (_has_a_gap(places, 0, 100) and _has_a_gap(list(days), *ends)):
            raise Misdrawn("One of the dates along it was removed or added.")
    elif len(names) != len(plot.ticks):
        raise Misdrawn(f"It has {len(names)} names along it, and its data gives {len(plot.ticks)}.")
    for each, (x, name) in zip(names, () if plot.timeline else plot.ticks.items(), strict=False):
        if abs(each.x - x) > ALONG or each.text != as_shown(name):
            raise Misdrawn(f"It has the name {quoted(each.text)} where its data gives {quoted(name)}.")


def _day_of(label: Shape, timeline: Timeline) -> date:
    """A label gives a day, or the month or year that begins there."""
    first, count = timeline.days[0], (timeline.days[-1] - timeline.days[0]).days + 1

    def x_of(offset: int) -> float:
        return timeline.xs([first + timedelta(offset)])[0]

    for offset in range(bisect_left(range(count), label.x - ALONG, key=x_of), count):
        day, month = first + timedelta(offset), MONTHS[(first + timedelta(offset)).month - 1][:3]
        if x_of(offset) > label.x + ALONG:
            break
        if label.text in (f"{day.day} {month}", day.day == 1 and (str(day.year) if day.month == 1 else month)):
            return day
    raise Misdrawn(f"Its label {quoted(label.text)} does not stand at that date.")
