"""The page that a reader sees, against the report that it carries. Nothing is rendered: the page is read."""

import html
import re
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from tieout.domain.errors import InvalidRequest
from tieout.render.export import markup
from tieout.render.export.markup import Element
from tieout.render.verify import drawings, reading
from tieout.render.verify.audit import Audit, contrasted, quoted
from tieout.render.verify.contents import Contents
from tieout.render.verify.reading import Piece

MOST_ALIGNED, MOST_FINDINGS = 100_000, 20
MOST_SHAPES = 250_000  # tags and texts in a page's charts, beyond the few that each piece of its text takes
# Only before the first element is it a comment for sure. Inside a tag or a stylesheet, a browser would act on it.
_SAVED_FROM = re.compile(
    r"(?:<!(?i:doctype html)>[ \t\r\n\f]*)?(?P<comment><!-- saved from url=\(\d{1,5}\)(?P<url>[^\s<>]{1,2000}) -->)"
)


def check(audit: Audit, text: str) -> None:
    layouts = reading.released().layouts
    if (number := audit.report.export.layout) > max(layouts):
        raise InvalidRequest(
            "report_too_new",
            f"The page has layout {number}, and this version of Tieout reads up to layout {max(layouts)}. "
            "Upgrade Tieout to verify it.",
        )
    if any(each.effect == "altered" and each.kind in ("chart", "mark") for each in audit.findings):
        return  # such data gives no page, or one without end
    with audit.reading("page", "the page"):
        due = Contents(audit, layout := layouts[number])
        page = markup.parse(_as_before_saving(audit, text), 5 * len(due.pieces) + MOST_SHAPES)
        shown = list(reading.pieces(page))
        if layout.is_sealed and not audit.is_of_this_version:
            shown = _with_todays_titles(audit, due.pieces, shown)
        _compare(audit, due.pieces, shown)
        for figure, (chart, plot) in zip(page.all("figure"), due.charts, strict=False):
            if fault := drawings.fault(figure, chart, plot, due.cards):
                audit.altered("page", reading.place_of(figure, ""), fault)
        if layout.is_sealed and not any(each.effect == "altered" for each in audit.findings):
            _check_seal(audit, page)


def _as_before_saving(audit: Audit, page: str) -> str:
    if not (saved := _SAVED_FROM.match(page)):
        return page
    page = page[: saved.start("comment")] + page[saved.end() :]
    address = f'href="{html.escape(saved["url"].partition("#")[0])}#'
    if address in page:
        message = (
            f"A browser saved this copy, and pointed its figures at {quoted(saved['url'])}, so they open that "
            "page's cards and not these. Verify the file as it was sent, or save it as “HTML only”."
        )
        audit.add("incomplete", "resaved", "the page", message)
    return page.replace(address, 'href="#')


def _check_seal(audit: Audit, page: Element) -> None:
    """It notices what reading lets pass, such as a cell's alignment."""
    if [each.get("content") for each in page.all("meta") if markup.SEAL in each.attributes] != [markup.page_hash(page)]:
        audit.altered("page", "the page", "Its markup does not match its hash, so it was changed after the export.")


def _with_todays_titles(audit: Audit, due: list[Piece], shown: list[Piece]) -> list[Piece]:
    """Another version may call a metric otherwise. That is no sign of an edit, and no proof that there was none."""
    if len(due) != len(shown):
        return shown
    pairs = list(zip(due, shown, strict=True))
    for now, then in {ours.text: theirs for ours, theirs in pairs if ours.is_a_title and ours != theirs}.items():
        audit.differs("page", then.place, f"It names {quoted(then.text)}, where this version has {quoted(now)}.")
    return [replace(theirs, text=ours.text) if ours.is_a_title else theirs for ours, theirs in pairs]


def _compare(audit: Audit, due: list[Piece], shown: list[Piece]) -> None:
    if due == shown:
        return
    start = next((n for n, pair in enumerate(zip(due, shown, strict=False)) if pair[0] != pair[1]), None)
    start = max((min(len(due), len(shown)) if start is None else start) - 1, 0)
    due, shown = due[start : start + MOST_ALIGNED], shown[start : start + MOST_ALIGNED]
    numbers: dict[Piece, int] = {}
    ours, theirs = ([numbers.setdefault(piece, len(numbers)) for piece in each] for each in (due, shown))
    changes: list[list[int]] = []
    for step in Levenshtein.opcodes(ours, theirs):
        if step.tag == "equal":
            continue
        if changes and step.src_start - changes[-1][1] <= 1:
            changes[-1][1::2] = step.src_end, step.dest_end
        else:
            changes.append([step.src_start, step.src_end, step.dest_start, step.dest_end])
    for first, last, their_first, their_last in changes[:MOST_FINDINGS]:
        ours_here, theirs_here = due[first:last], shown[their_first:their_last]
        if theirs_here:
            place = theirs_here[0].place
        elif ours_here[0].kind in ("section", "figure", "aside[id]"):
            place = "the page"
        else:  # it was in the same part as what stood before it
            place = shown[max(their_first - 1, 0)].place
        audit.altered("page", place, _change(ours_here, theirs_here))


def _change(due: list[Piece], shown: list[Piece]) -> str:
    if [each.kind for each in due] == ["style"] and shown:
        return "It is not the stylesheet that Tieout released, so it could hide or add anything."
    are_words = [(each.kind, each.link) for each in due] == [(each.kind, each.link) for each in shown]
    ours, theirs = (" ".join(p.text if are_words else str(p) for p in each[:40]) for each in (due, shown))
    if not due:
        return f"{quoted(theirs, 160)} was added."
    if not shown:
        return f"{quoted(ours, 160)} was removed."
    theirs, ours = contrasted(theirs, ours)
    return f"The page has {theirs}, where its data gives {ours}."
