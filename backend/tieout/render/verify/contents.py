"""What a report's page must show, piece by piece and in order: the other side of `reading`."""

import html
from collections.abc import Iterator
from dataclasses import replace

from tieout.domain.replies import Chart
from tieout.domain.report import ChartBlock, Figure, Quote, Section, Table, Text
from tieout.render.charts import svg
from tieout.render.charts.plot import Plot, plot_of
from tieout.render.export.markup import tidy
from tieout.render.export.pages import in_ascii
from tieout.render.html import titles, words
from tieout.render.html.cards import Card, Cards
from tieout.render.html.layout import pieces
from tieout.render.verify.audit import Audit
from tieout.render.verify.reading import Layout, Piece, released

Pieces = Iterator[Piece]


def as_shown(text: str) -> str:
    """Without what a page cannot hold."""
    return tidy(text if text.isascii() and text.isprintable() else html.unescape(in_ascii(html.escape(text))))


class Contents:
    def __init__(self, audit: Audit, layout: Layout) -> None:
        self._report, self._layout = audit.report, layout
        title = titles.plain_title if layout.has_plain_titles else titles.title
        self.cards = Cards(audit.report.facts, audit.series, audit.report.inputs.listings, title)
        self.charts: list[tuple[Chart, Plot]] = []
        worded = map(self._as_worded, self._page())
        self.pieces = [each for each in worded if each.text or not each.kind.startswith("+")]

    def _as_worded(self, piece: Piece) -> Piece:
        text = as_shown(piece.text)
        for now, then in self._layout.reworded.get(piece.kind, {}).items():
            text = text.replace(now, then)
        return replace(piece, text=text)

    def _page(self) -> Pieces:
        report, title = self._report, words.title(self._report, self.cards.listings)
        yield Piece("!doctype[html=]")
        yield from (Piece("+", each.format(style=self._layout.style)) for each in released().head)
        yield from [Piece("seal")] if self._layout.is_sealed else []
        yield from (Piece("title", title), Piece("style", self._layout.style), Piece(f"body.{report.kind}"))
        yield from (Piece("main"), Piece("p.kicker", " ".join(words.kicker(report))), Piece("h1", title))
        yield from self._opening()
        for section in report.sections:
            yield from self._section(section)
        yield from self._footer()
        for anchor, card in self.cards:
            yield from self._card(anchor, card)
        yield Piece("script[id][type=application/json]", link="tieout-report")

    def _opening(self) -> Pieces:
        report, check = self._report, self._report.check
        verdict = [Piece("p.verdict"), Piece(f"b.{check.status}", words.verdict(check, bool(report.sections)))]
        cautions = words.cautions(report, self.cards.listings)
        parts = {
            "summary": list(self._paragraph("p.summary", report.summary, report.figures)),
            "meaning": list(self._meaning()),
            "verdict": [*verdict, Piece("span.screen", words.HINT)] if check.claims else verdict,
            "caution": [Piece("p.caution", " ".join(cautions))] if cautions else [],
        }
        for name in self._layout.opening:
            yield from parts[name]
        for doubt in words.doubts(check):
            yield from (Piece("li"), Piece("mark", doubt.text), Piece("+li", doubt.reason))
        yield from (Piece("li", text) for text in words.remarks(report))

    def _meaning(self) -> Pieces:
        if meaning := self._report.meaning():
            reading, *formulas = meaning
            yield from (Piece("p"), Piece("b", words.MEANING), Piece("+p", reading))
            yield from (Piece("p", each) for each in formulas)

    def _paragraph(self, kind: str, text: str, figures: list[Figure]) -> Pieces:
        found = [Piece(kind)]
        for part, mark in pieces(text, figures):
            link = mark and self.cards.link(mark.fact_ids)
            figure = [Piece("a.figure[href]", part, link)] if link else []
            if mark and mark.verdict != "supported":
                doubt = f"[{mark.verdict}]"
                found += [Piece("mark"), *figure, Piece("+mark", doubt)] if link else [Piece("mark", f"{part} {doubt}")]
            elif link:
                found += figure
            elif found[-1].kind in (kind, f"+{kind}"):
                found[-1] = Piece(found[-1].kind, found[-1].text + part)
            else:
                found.append(Piece(f"+{kind}", part))
        return iter(found)

    def _section(self, section: Section) -> Pieces:
        yield Piece("section")
        yield from [Piece("h2", section.title)] if section.title else []
        for block in section.blocks:
            if isinstance(block, Table | Quote) and block.title:
                yield Piece("h3", block.title)
            if isinstance(block, Text):
                yield from self._paragraph("p.aside" if block.aside else "p", block.text, block.figures)
            elif isinstance(block, Table):
                yield from self._table(block)
            elif isinstance(block, ChartBlock):
                yield from self._chart(self._report.charts[block.index])
            else:
                quoted = block.quotation
                yield Piece("blockquote", f"“{quoted.text}”")
                yield from _linked("cite", quoted.source, quoted.url, block.citation.removeprefix(quoted.source))

    def _table(self, table: Table) -> Pieces:
        yield from (Piece("table"), Piece("tr"), *(Piece("th[scope=col]", name) for name in table.columns))
        for row in table.rows:
            yield Piece("tr")
            for cell in row:
                if link := self.cards.link([cell.fact_id]):
                    yield from (Piece("td"), Piece("a.figure[href]", cell.text, link))
                else:
                    yield from _linked("td", cell.text, cell.url)

    def _chart(self, chart: Chart) -> Pieces:
        self.charts.append((chart, plot := plot_of(chart)))
        for marks in (layer for panel in plot.panels for layer in panel.layers if layer.kind == "marks"):
            marks.colour = (marks.colour or 0) % self._layout.signs_a_side
        for key in (key for panel in plot.panels for key in svg.legend(plot, panel)):
            self.cards.link([key.series])  # its card takes its number here
        yield from (Piece("figure"), Piece("b", chart.title), Piece("+figcaption", chart.subtitle))
        yield Piece("p.aside", chart.footer)

    def _footer(self) -> Pieces:
        report, stamp = self._report, self._report.export
        yield Piece("footer")
        if report.sources:
            yield from (Piece("p"), Piece("b", "Sources:"), Piece("+p", f"{'; '.join(report.sources)}."))
        for url, label in words.documents(report).items():
            yield from _linked("li", label, url)
        yield Piece("p", words.small_print(report))
        yield Piece("p", f"Tieout {stamp.version}, run {report.request_id[:8]}. Hash {stamp.hash}")

    def _card(self, anchor: str, card: Card) -> Pieces:
        yield from (Piece("aside[id]", link=anchor), Piece("a.close[href]", "Close", "#_"))
        title = Piece("h2", card.title, is_a_title=True)
        yield from (Piece("p", card.subject), title, Piece("p.value", card.value)) if card.value else [title]
        yield from _place(card) if card.place or card.url else ()
        for name, text, url in card.details:
            yield from (Piece("dt", name), *_linked("dd", text, url))
        if card.uri:
            yield Piece("table")
            for day, value in card.ends:
                yield from (Piece("tr"), Piece("td", day), Piece("td", value))
            yield Piece("p", f"This file holds every value, as {card.uri}.")
        if card.inputs and card.value:
            yield Piece("h3", "Computed from")
        for key in card.inputs:
            row = self.cards[key]
            yield from (Piece("li"), Piece("a[href]", row.title, self.cards.link([key]) or "", is_a_title=True))
            yield from (Piece("b", row.value), Piece("small", row.when))


def _place(card: Card) -> Pieces:
    yield Piece("h3", words.PLACE)
    if place := card.place:
        yield from [Piece("p", place.heading)] if place.heading else []
        if place.sentence:
            before, shown, after = place.around_the_figure()
            yield Piece("blockquote", before)
            yield from (Piece("mark", shown), Piece("+blockquote", after)) if shown else ()
        else:
            yield from (Piece("table"), Piece("tr"), Piece("th[scope=col]"), Piece("th[scope=col]", place.headers))
            yield from (Piece("tr"), Piece("td", place.row), Piece("td"), Piece("mark", place.shown))
    if card.url:
        yield from _linked("p", words.TO_THE_PLACE if place else words.TO_THE_DOCUMENT, card.url)


def _linked(kind: str, text: str, url: str | None, after: str = "") -> Pieces:
    if link := words.link(url):
        yield from (Piece(kind), Piece("a[href]", text, link), Piece(f"+{kind}", after))
    else:
        yield Piece(kind, text + after)
