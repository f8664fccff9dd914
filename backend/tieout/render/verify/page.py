"""The page that a reader sees, against the page that its layout draws from the data.

Both are cut into tags and runs of text by a strict grammar, and must agree piece by piece. A forgiving parser would
mend or drop odd markup that a browser shows.
"""

import html
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from tieout.domain.errors import InvalidRequest
from tieout.render.export.pages import LAYOUTS
from tieout.render.verify.audit import Audit, contrasted, quoted

MOST_ALIGNED, MOST_FINDINGS = 100_000, 20
_SPACE = " \t\r\n\f"
_ATTRIBUTE = rf"""[{_SPACE}]++([a-zA-Z][\w:-]*+)(?:="([^"]*+)"|='([^']*+)')?"""
_PIECE = re.compile(
    rf"<(?P<tag>/?[a-zA-Z][a-zA-Z0-9]*+|!(?i:doctype))(?P<attributes>(?:{_ATTRIBUTE}){{0,12}}+)[{_SPACE}]*+(?P<slash>/?)>"
    r"|<?[^<]*+",
    re.A,
)
# Only before the first element is it a comment for sure. Inside a tag or a stylesheet, a browser would act on it.
_SAVED_FROM = re.compile(
    rf"(?:<!(?i:doctype html)>[{_SPACE}]*)?(?P<comment><!-- saved from url=\(\d{{1,5}}\)(?P<url>[^\s<>]{{1,2000}}) -->)"
)


class Piece(NamedTuple):
    tag: str  # empty for text
    attributes: tuple[tuple[str, str], ...] = ()
    text: str = ""

    def __str__(self) -> str:
        attributes = "".join(f' {name}="{value}"' for name, value in self.attributes)
        return f"<{self.tag}{attributes}>" if self.tag else self.text


# A browser that saves the page names its encoding anew.
_ENCODINGS = {
    '<meta charset="utf-8">',
    '<meta content="text/html; charset=utf-8" http-equiv="content-type">',
}


def check(audit: Audit, page: str) -> None:
    if (layout := audit.report.export.layout) > max(LAYOUTS):
        raise InvalidRequest(
            "report_too_new",
            f"The page has layout {layout}, and this version of Tieout reads up to layout {max(LAYOUTS)}. "
            "Upgrade Tieout to verify it.",
        )
    if any(each.effect == "altered" and each.kind in ("chart", "mark") for each in audit.findings):
        return  # such data draws no page, or one without end
    with audit.reading("page", "the page"):
        drawn = LAYOUTS[layout](audit.report, "")
        if saved := _SAVED_FROM.match(page):
            page = _as_before_saving(audit, page, saved)
        wanted = list(_pieces(drawn))
        found = list(islice(_pieces(page), len(wanted) + MOST_ALIGNED))
        if wanted != found:
            _tell(audit, wanted, found)


def _as_before_saving(audit: Audit, page: str, saved: re.Match[str]) -> str:
    page = page[: saved.start("comment")] + page[saved.end() :]
    address = f'href="{html.escape(saved["url"].partition("#")[0])}#'
    if address in page:
        message = (
            f"A browser saved this copy, and pointed its figures at {quoted(saved['url'])}, so they open that "
            "page's cards and not these. Verify the file as it was sent, or save it as “HTML only”."
        )
        audit.add("incomplete", "resaved", "the page", message)
    return page.replace(address, 'href="#')


def _pieces(page: str) -> Iterator[Piece]:
    is_raw = False
    for match in _PIECE.finditer(page):
        if not match["tag"]:
            # In a stylesheet a browser reads no entities.
            if text := re.sub(f"[{_SPACE}]+", " ", match[0] if is_raw else html.unescape(match[0])).strip(" "):
                yield Piece("markup", (("text", text),)) if match[0].startswith("<") else Piece("", text=text)
            continue
        tag = match["tag"].lower()
        is_raw = tag == "style"
        found = re.findall(_ATTRIBUTE, match["attributes"], re.A)
        attributes = tuple(sorted((name.lower(), html.unescape(one or other)) for name, one, other in found))
        piece = Piece(tag + match["slash"] * (tag != "meta"), attributes)
        if tag != "meta" or str(piece).lower() not in _ENCODINGS:
            yield piece


def _tell(audit: Audit, wanted: list[Piece], found: list[Piece]) -> None:
    start = next((n for n, pair in enumerate(zip(wanted, found, strict=False)) if pair[0] != pair[1]), 0)
    numbers: dict[Piece, int] = {}
    ours, theirs = (
        [numbers.setdefault(piece, len(numbers)) for piece in each[start : start + MOST_ALIGNED]]
        for each in (wanted, found)
    )
    changes: list[list[int]] = []
    for step in Levenshtein.opcodes(ours, theirs):
        if step.tag == "equal":
            continue
        if changes and step.src_start - changes[-1][1] <= 1:
            changes[-1][1::2] = step.src_end, step.dest_end
        else:
            changes.append([step.src_start, step.src_end, step.dest_start, step.dest_end])
    if not changes:
        audit.altered("page", "the end of the page", "It is not as its layout draws it.")
    for first, last, their_first, their_last in changes[:MOST_FINDINGS]:
        due, shown = wanted[start + first : start + last], found[start + their_first : start + their_last]
        audit.altered("page", _place(wanted, start + first), _change(due, shown))


def _change(due: list[Piece], shown: list[Piece]) -> str:
    ours, theirs = (" ".join(map(_written, each[:40])) for each in (due, shown))
    if not due:
        return f"{quoted(theirs, 160)} was added."
    if not shown:
        return f"{quoted(ours, 160)} was removed."
    theirs, ours = contrasted(theirs, ours)
    return f"The page has {theirs}, where its data gives {ours}."


def _written(piece: Piece) -> str:
    return piece.attributes[0][1] if piece.tag == "markup" and piece.attributes else str(piece)


def _place(pieces: list[Piece], at: int) -> str:
    """The innermost part that is open there."""
    names = {"style": "the stylesheet", "head": "the page's head", "header": "the heading", "footer": "the footer"}
    titled = {"aside": ("the pop-up", "h2"), "figure": ("the chart", "b"), "section": ("the section", "h2")}
    closed: set[str] = set()
    for place in range(min(at, len(pieces)) - 1, -1, -1):
        piece = pieces[place]
        if piece.tag.startswith("/"):
            closed.add(piece.tag[1:])
        elif piece.tag in closed:
            closed.discard(piece.tag)
        elif piece.tag in names:
            return names[piece.tag]
        elif piece.tag in titled:
            name, tag = titled[piece.tag]
            near = pieces[place : place + 12]
            title = next((after.text for each, after in pairwise(near) if each.tag == tag), "")
            return f"{name} {quoted(title, 60)}" if title else name
        elif piece.attributes == (("class", "summary"),):
            return "the summary"
    return "the page"
