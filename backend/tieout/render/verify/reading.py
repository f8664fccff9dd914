"""What a page shows, as a list of its pieces of text in order, whatever its layout."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from tieout.render.export.markup import SEAL, Element, style_hash, tidy
from tieout.render.verify.audit import quoted

_PLACES = {
    "!doctype[html=]": "the page's head",
    "head": "the page's head",
    "header": "the heading",
    "footer": "the footer",
    "p.summary": "the summary",
    "div.meaning": "the question's meaning",
}
_TITLED = {"aside": ("the pop-up", "h2"), "figure": ("the chart", "b"), "section": ("the section", "h2")}


class Layout(BaseModel):
    style: str
    opening: list[str]
    has_plain_titles: bool = False
    is_sealed: bool = False
    signs_a_side: int = 3
    reworded: dict[str, dict[str, str]] = {}


class Released(BaseModel):
    head: list[str]
    groups: set[str]
    inline: set[str]
    layouts: dict[int, Layout]
    looks: dict[str, set[str]]
    holds: dict[str, set[str]]


@cache
def released() -> Released:
    return Released(**tomllib.loads(Path(__file__).with_name("released.toml").read_text(encoding="utf-8")))


@dataclass(frozen=True, slots=True)
class Piece:
    """An element with the text that it starts with; or, if its kind begins with +, more text of that element."""

    kind: str
    text: str = ""
    link: str = ""  # or the element's id
    place: str = field(default="", compare=False)
    is_a_title: bool = field(default=False, compare=False)  # of a card, in the catalogue's words

    def __str__(self) -> str:
        tag = (
            "" if self.kind.startswith("+") else f"<{' '.join(filter(None, [self.kind.partition('[')[0], self.link]))}>"
        )
        return tag + self.text


def kind_of(element: Element) -> str:
    """Its tag, classes and attributes, as in `a.figure[href]`."""
    looks, kind = released().looks.get(element.tag, ()), element.tag
    for name, value in element.attributes:
        if name == "class" and value == element.get("class") and kind == element.tag:
            kind += "".join(f".{each}" for each in value.split(" ") if each not in looks)
        else:
            kind += f"[{name}]" if name in ("href", "id") else f"[{name}={value}]"
    return kind


def is_of_a_drawing(element: Element) -> bool:
    """A chart's legends and panels are read by `drawings`."""
    return (element.tag, element.get("class").partition(" ")[0]) in (("ul", "legend"), ("div", "panel"))


def place_of(element: Element, outer: str) -> str:
    if element.tag not in _TITLED:
        return _PLACES.get(kind_of(element), outer)
    name, tag = _TITLED[element.tag]
    return f"{name} {quoted(title.text, 60)}" if (title := next(element.all(tag), None)) else name


def pieces(element: Element, place: str = "the page") -> Iterator[Piece]:
    kind, place, known = kind_of(element), place_of(element, place), released()
    runs = _runs(element, kind)
    lead = runs.pop(0)
    is_empty = not runs and kind != "tbody"  # only a table may lack rows
    if kind not in known.groups or lead or is_empty:
        yield Piece(kind, str(lead), element.get("href") or element.get("id"), place)
    for each in runs:
        if isinstance(each, str):
            yield from [Piece(f"+{kind}", each, place=place)] if each else []
        elif kind_of(each) in known.holds.get(kind, ()):
            yield from pieces(each, place)
        elif (kind, each.start) == ("head", "<style>") and len(each.children) == 1:
            yield Piece("style", style_hash(str(each.children[0])), place="the stylesheet")
        elif (kind, each.tag) == ("head", "meta") and len(each.attributes) == 2 and SEAL in each.attributes:
            yield Piece("seal", place=place)
        elif kind != "figure" or not is_of_a_drawing(each):
            yield Piece("+", str(each), place="the stylesheet" if each.tag == "style" else place_of(each, place))


def _runs(element: Element, kind: str) -> list[Element | str]:
    """Texts and elements by turns, from a text. An inline element that holds only words is part of its text."""
    inline = released().inline & released().holds.get(kind, set())
    runs: list[Element | str] = []
    words: list[str] = []
    for each in element.children:
        if isinstance(each, str):
            words.append(each)
        elif inline and kind_of(each) in inline and all(isinstance(child, str) for child in each.children):
            words += map(str, each.children)
        else:
            runs += [tidy("".join(words)), each]
            words = []
    return [*runs, tidy("".join(words))]
