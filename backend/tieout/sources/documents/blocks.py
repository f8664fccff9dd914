"""HTML to blocks: the runs of text that a browser would set apart, with how each one is emphasised."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

HEADING_TAGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BLOCK_TAGS = {"p", "div", "li", "ul", "ol", "dt", "dd", "center", "blockquote", "pre", "table", "hr", *HEADING_TAGS}
UNSEEN_TAGS = {"head", "title", "script", "style", "ix:header"}
MARK_OF_TAG = {"b": "b", "strong": "b", "i": "i", "em": "i", "u": "u"} | dict.fromkeys(HEADING_TAGS, "b")
MARK_STYLES = {  # what turns a mark on, and what turns it off
    "b": (re.compile(r"font(-weight)?:(italic)?(bold|[6-9]00)"), re.compile(r"font-weight:(normal|[1-5]00)")),
    "i": (re.compile(r"font(-style)?:(bold)?italic"), re.compile(r"font-style:normal")),
    "u": (re.compile(r"text-decoration:underline"), re.compile(r"text-decoration:none")),
}
INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff\u00ad"))
LONGEST_ROW = 1500  # characters; a longer row lays out a page rather than a line


@dataclass(frozen=True)
class Block:
    text: str
    lead: str  # the emphasised words that the text opens with, which may be all of it or none
    marks: str  # the lead's emphasis: b, i and u for bold, italic and underlined
    page: int
    table: int  # the number of the table that it is a row of, or 0
    after_break: bool  # only a line break parts it from the block before


class Run(NamedTuple):
    text: str
    marks: str


def parse_html(body: bytes) -> "Element | None":
    """The HTML parser knows no DTD, so it fetches and expands nothing."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    return etree.fromstring(_as_utf8(body), parser) if body.strip() else None


def read_blocks(body: bytes) -> list[Block]:
    from lxml import etree

    if (root := parse_html(body)) is None:
        return []
    walk = _Walk()
    for event, element in etree.iterwalk(root, events=("start", "end")):
        (walk.enter if event == "start" else walk.leave)(element)
    walk.flush()
    return walk.blocks


def _as_utf8(body: bytes) -> bytes:
    """Old filings are in the Windows code page, whatever they declare."""
    try:
        body.decode("utf-8")
    except UnicodeDecodeError:
        return body.decode("cp1252", errors="replace").encode()
    return body


class _Context(NamedTuple):
    marks: str = ""
    hidden: bool = False
    in_row: bool = False
    preformatted: bool = False
    table: int = 0
    parts_text: bool = False
    ends_page: bool = False


class _Walk:
    """Keeps its own stack, since unclosed tags nest old filings deeper than Python may recurse."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._stack = [_Context()]
        self._runs: list[Run] = []
        self._page = 0
        self._tables = 0
        self._after_break = False

    def enter(self, element: "Element") -> None:
        tag, outer = str(element.tag), self._stack[-1]
        style = "".join(element.get("style", "").lower().split())
        parts_text = tag in BLOCK_TAGS or tag in ("tr", "td", "th", "br", "page")
        if parts_text and not outer.hidden:
            self._part(line_break=tag == "br")
        self._page += tag in ("hr", "page") or "break-before:always" in style or "break-before:page" in style
        self._tables += tag == "table"
        self._stack.append(
            _Context(
                marks=_marks(outer.marks, tag, style),
                hidden=outer.hidden or tag in UNSEEN_TAGS or "display:none" in style,
                in_row=outer.in_row or (tag == "tr" and _is_one_line(element)),
                preformatted=outer.preformatted or tag == "pre",
                table=self._tables if tag == "table" else outer.table,
                parts_text=parts_text and tag != "br",
                ends_page="break-after:always" in style or "break-after:page" in style,
            )
        )
        self._write("• " if tag == "li" else None)
        self._write(element.text)

    def leave(self, element: "Element") -> None:
        inner = self._stack[-1]
        if inner.parts_text and not inner.hidden:
            if self._stack[-2].in_row:
                self._write(" ")
            else:
                self.flush()
        self._stack.pop()
        self._page += inner.ends_page
        self._write(element.tail)

    def flush(self) -> None:
        runs, self._runs = self._runs, []
        if text := _normalised(runs):
            lead = list(takewhile(lambda run: run.marks or not _has_words(run), runs))
            marks = max(filter(_has_words, lead), key=lambda run: len(run.text), default=Run("", "")).marks
            context = self._stack[-1]
            table = context.table if context.in_row else 0
            opening = _normalised(lead) if marks else ""
            self.blocks.append(Block(text, opening, marks, self._page, table, self._after_break))
        self._after_break = False

    def _part(self, line_break: bool) -> None:
        if self._stack[-1].in_row:
            self._write(" ")
        else:
            had_text = any(run.text.strip() for run in self._runs)
            self.flush()
            self._after_break = line_break and had_text

    def _write(self, text: str | None) -> None:
        context = self._stack[-1]
        if not text or context.hidden:
            return
        first, *others = re.split(r"\n\s*\n", text) if context.preformatted else [text]
        self._runs.append(Run(first, context.marks))
        for other in others:
            self.flush()
            self._runs.append(Run(other, context.marks))


def _marks(inherited: str, tag: str, style: str) -> str:
    marks = inherited + MARK_OF_TAG.get(tag, "")
    if style:
        for mark, (on, off) in MARK_STYLES.items():
            marks = marks + mark if on.search(style) else marks.replace(mark, "") if off.search(style) else marks
    return "".join(sorted(set(marks)))


def _is_one_line(row: "Element") -> bool:
    if row.find(".//table") is not None:
        return False
    if sum(map(len, row.itertext())) > LONGEST_ROW:
        return False
    prose = [part for part in row.iter("p", "div") if "".join(map(str, part.itertext())).rstrip().endswith(".")]
    return not any(part.getprevious() is not None for part in prose)


def _has_words(run: Run) -> bool:
    return any(map(str.isalnum, run.text))


def _normalised(runs: list[Run]) -> str:
    return " ".join("".join(run.text for run in runs).translate(INVISIBLE).split())
