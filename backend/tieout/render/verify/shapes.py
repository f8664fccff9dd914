"""Reads a chart's SVG into lines and shapes, and its labels into numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tieout.domain.display import money
from tieout.render.charts.axes import SUFFIXES, Scale
from tieout.render.export.markup import Element
from tieout.render.verify.audit import quoted

_N = r"-?\d{1,4}(?:\.\d{1,2})?"
_POINTS = re.compile(rf"M{_N},{_N}(?: {_N},{_N})*+")
_STEP = re.compile(rf"M(?P<x>{_N}),(?P<y>{_N})(?:h(?P<width>{_N}))?V(?P<end>{_N})(?(width)h-(?P=width)Z)")
_FRAME = '<svg preserveaspectratio="none" viewbox="0 0 1000 1000">'
_PLACES = {"text": {"x", "y"}, "rect": {"x", "y", "width", "height"}, "line": {"x1", "x2", "y1", "y2"}}
_BOXES = ("bar ", "cell ")
_AMOUNT = re.compile(r"(−?)\D?([\d,]+(?:\.(\d+))?)([TBM%]?).*")


class Misdrawn(Exception):
    """Its text says what is wrong."""


class Shape(NamedTuple):
    """A label, a rule, a bar or a part of a candle: its centre along the chart, and its two ends across it."""

    style: str
    x: float
    high: float
    low: float
    text: str | float = ""  # a number stands for any text that is true of it
    width: float = 0


@dataclass
class Drawn:
    """In percentages of the panel, counted from its foot."""

    lines: list[tuple[str, list[tuple[float, float]]]] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)


def read(svg: Element, lies_down: bool) -> Drawn:
    drawn = Drawn()
    for each in svg.content:
        if isinstance(each, str):
            raise added(each)
        if each.start != _FRAME:
            drawn.shapes.append(_shape(each, lies_down))
            continue
        path = each.content[0] if len(each.content) == 1 else each
        if (
            isinstance(path, str)
            or path.content
            or (path.tag, *(n for n, _ in path.attributes)) != ("path", "class", "d")
        ):
            raise added(path)
        style, steps = path.get("class"), path.get("d")
        if _POINTS.fullmatch(points := steps.removesuffix("Z") if style.startswith("area ") else steps):
            pairs = (point.split(",") for point in points[1:].split(" "))
            drawn.lines.append((style, [(float(x) / 10, 100 - float(y) / 10) for x, y in pairs]))
        elif lies_down or _STEP.sub("", steps):
            raise added(path)
        else:
            drawn.shapes += _boxes(style, steps)
    return drawn


def added(what: Element | str) -> Misdrawn:
    return Misdrawn(f"{quoted(what, 160)} is no part of such a chart.")


def _boxes(style: str, steps: str) -> Iterator[Shape]:
    for step in _STEP.finditer(steps):
        width, ends = float(step["width"] or 0) / 10, [100 - float(step[name]) / 10 for name in ("y", "end")]
        kind = style if step["width"] else f"{style} wick"
        yield Shape(kind, float(step["x"]) / 10 + width / 2, max(ends), min(ends), width=width)


def _shape(element: Element, lies_down: bool) -> Shape:
    given = dict(element.attributes)
    style, text = given.pop("class", ""), element.text
    # A style that is due on one element would look otherwise, or not show, on another.
    tag = "text" if text else "line" if style in ("grid", "base") else "rect" if style.startswith(_BOXES) else None
    has_only_places = len(given) + 1 == len(element.attributes) and given.keys() <= _PLACES.get(element.tag, set())
    if element.tag != tag or not has_only_places or not all(re.fullmatch(f"{_N}%", each) for each in given.values()):
        raise added(element)
    at = {name: float(given.get(name, "0%")[:-1]) for name in _PLACES[element.tag]}
    if element.tag == "line":
        left, right, top, bottom = at["x1"], at["x2"], at["y1"], at["y2"]
    else:
        left, right, top, bottom = at["x"], at["x"] + at.get("width", 0), at["y"], at["y"] + at.get("height", 0)
    style = {"x wide": "x", "over wide": "over"}.get(style, style)  # labels for which a narrow page has no room
    if lies_down:
        return Shape(style, (top + bottom) / 2, right, left, text, bottom - top)
    return Shape(style, (left + right) / 2, 100 - top, 100 - bottom, text, right - left)


def amount(text: str, scale: Scale) -> tuple[float, float]:
    """The value that a label gives, and half of its last digit. It must be written in the chart's unit."""
    if text == "0":
        return 0, 0
    if found := _AMOUNT.fullmatch(text):
        sign, number, decimals, suffix = found.groups("")
        size = float(number.replace(",", "") or 0)
        if text == sign + money(size, scale.currency, len(decimals), suffix) and (suffix == "%") == (
            scale.unit == "fraction"
        ):
            return (-size if sign else size) * SUFFIXES[suffix], 0.5 * 10 ** -len(decimals) * SUFFIXES[suffix]
    raise Misdrawn(f"Its label {quoted(text)} is no value in the chart's unit.")


def is_true_of(text: str, value: float, scale: Scale) -> bool:
    """To the digits written, of which there is a decimal at the least."""
    said, rounding = amount(text, scale)
    return "." in text and abs(said - value) <= rounding * (1 + 1e-6)
