"""Walks Markdown: headings set the context, sentences carry it on, and a table's cells take it from their headers."""

import re
from dataclasses import replace
from datetime import date
from itertools import groupby

from tieout.checker.claims import About, TextClaim, ValueClaim
from tieout.checker.comparisons import comparisons_in, unread_in
from tieout.checker.labels import Labels
from tieout.checker.lines import LineReader
from tieout.checker.named_clauses import Context
from tieout.checker.named_facts import NamedFacts
from tieout.checker.prose import has_markup, without_markup
from tieout.domain.period import Period
from tieout.english.directory import KnownListings
from tieout.english.figures import find_figures
from tieout.english.spans import Figure, When

_LINE = re.compile(r"^[^\S\n]*(\S.*)$", re.M)
_CELL = re.compile(r"\|((?:\\.|[^|\\])*)(?=\|)")
_RULE = re.compile(r"[|:\s-]+")
_LINK = re.compile(r"https?://[^\s)>\]]+|\[\^?\d{1,3}\]")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_BULLET = re.compile(r"^(?:[-*+•>]|\d{1,3}[.)]) +")
_HEADS = re.compile(r"#|\*\*[^*]+\*\*:?\s*$|__[^_]+__:?\s*$|.*:\**\s*$")
_UNIT = re.compile(
    r"[(,] ?(?:in )?(%|(?:US)?\$|USD|(?:(?:US)?\$|USD) ?(?:in )?(?:m|mn|b|bn|millions?|billions?))\)?$", re.I
)
_SENTENCE_END = re.compile(r"[.!?:] ")
_BRACKETS = re.compile(r"^\[|\]\( *\)$")
_WORDS = re.compile(r"[^\W\d]{2}")


def claims_in(text: str, today: date, held: KnownListings, labels: Labels, named: NamedFacts) -> list[TextClaim]:
    walker, text = _Walker(today, held, labels, named), _LINK.sub(lambda link: " " * len(link[0]), text)
    headings = {line.start(1) for line in _LINE.finditer(text) if _HEADS.match(line[1])}
    plain, places = without_markup(text) if has_markup(text) else (text, range(len(text)))
    for is_table, lines in groupby(_LINE.finditer(plain), key=lambda line: line[1].startswith("|")):
        if is_table:
            walker.table(list(lines))
            continue
        for line in lines:
            start = text.rfind("\n", 0, places[line.start(1)]) + 1
            heads = any(place in headings for place in range(start, places[line.start(1)] + 1))
            walker.line(_BULLET.sub(lambda mark: " " * len(mark[0]), line[1]), line.start(1), heads)
    if plain is text:
        return walker.claims
    return [replace(claim, start=places[claim.start], end=places[claim.end - 1] + 1) for claim in walker.claims]


class _Walker:
    def __init__(self, today: date, held: KnownListings, labels: Labels, named: NamedFacts) -> None:
        self._lines = LineReader(today, held, labels)
        self._named = named
        self.context = About()
        self._headings: dict[int, About] = {}  # by depth
        self._benchmark: str | None = None  # of the last sentence that named a company
        self.claims: list[TextClaim] = []
        self._labels: dict[str, tuple[About, list[TextClaim]]] = {
            f"{name} ({symbol})": (About(symbol), []) for symbol, name in held.names.items()
        }

    def line(self, line: str, offset: int, heads: bool) -> None:
        """Sentences that name their facts in full are read strictly, and the stretches between them as prose."""
        context, unread, place = Context(), 0, 0
        while place < len(line) and not heads:
            if found := self._named.sentence(line, place, context):
                if line[unread:place].strip():
                    self.prose(line[unread:place], offset + unread, heads)
                self._add([*found[0]], offset)
                unread = place = found[1]
                if context.last:
                    self.context = About(context.last.symbol or None, period=context.last.period or None)
            else:
                context, place = Context(), end.end() if (end := _SENTENCE_END.search(line, place)) else len(line)
        if line[unread:].strip():
            self.prose(line[unread:], offset + unread, heads)

    def prose(self, line: str, offset: int, heads: bool) -> None:
        """A heading, or a line that leads into a list, also lends its metric to what follows."""
        if level := len(line) - len(line.lstrip("#")):
            self._headings = {depth: about for depth, about in self._headings.items() if depth < level}
            self.context = self._headings[max(self._headings)] if self._headings else About()
        for sentence in self._lines.sentences(line):
            places = [place for place in sentence.subjects.places if getattr(sentence.spans[place], "name", "")]
            context = (
                self.context if places else self.context._replace(benchmark=self.context.benchmark or self._benchmark)
            )
            bound = [*sentence.claims(context), *comparisons_in(sentence, context, self._lines.named)]
            self._add([*bound, *([] if heads else unread_in(sentence, bound))], offset)
            stated = sentence.topic
            self.context = (stated if heads else About(stated.symbol, period=stated.period)).within(self.context)
            named = tuple(dict.fromkeys(filter(None, map(sentence.subjects.symbol, places))))
            self._lines.named = named if len(named) > 1 else self._lines.named
            self._benchmark = stated.benchmark if places else self._benchmark
        if level:
            self._headings[level] = About(self.context.symbol, period=self.context.period)

    def table(self, lines: list[re.Match[str]]) -> None:
        rows = [self._cells(line) for line in lines if not _RULE.fullmatch(line[1])]
        # Of a link, only the brackets are left.
        if rows and (read := self._named.table([[(_BRACKETS.sub("", text), at) for text, at in row] for row in rows])):
            self.claims += read
            return
        headers = [self._label(*cell) for cell in rows[0]] if rows else [About()]
        # The corner, or the one header with a period, may say what the whole table is of.
        whens = {each.period for each in headers} - {None}
        shared = headers[0].within(About(period=whens.pop() if len(whens) == 1 and not self.context.period else None))
        columns = [each.within(shared).within(self.context) for each in headers]
        for row in rows[1:]:
            label, told = self._label(*row[0]) if row else About(), About()
            for place, (text, offset) in enumerate(row[1:], 1):
                about = label.within(columns[place] if place < len(columns) else About()).within(told)
                if about.metric or not _WORDS.match(text):
                    self._cell(text, offset, about)
                else:  # words under a header that names no metric may name it for the cells after them
                    said = self._label(text, offset)
                    told = About(metric=said.metric, label=said.label).within(told)

    @staticmethod
    def _cells(line: re.Match[str]) -> list[tuple[str, int]]:
        cells = _CELL.finditer(line[1] if line[1].rstrip().endswith("|") else line[1] + "|")
        # A link's target has been blanked, and only its opening bracket is left.
        texts = ((cell, cell[1].lstrip(" " if "]" in cell[1] else " [")) for cell in cells)
        return [(text.rstrip(), line.start(1) + cell.end(1) - len(text)) for cell, text in texts]

    def _label(self, text: str, offset: int) -> About:
        """A figure in a header is still accounted for."""
        if _ISO_DAY.fullmatch(text):
            return About(period=f"on:{text}")
        if text not in self._labels:
            about, claims = About(), list[TextClaim]()
            for sentence in self._lines.sentences(text):
                about = sentence.topic.within(about)
                claims += sentence.claims(About())
            self._labels[text] = about, claims
        self._add(self._labels[text][1], offset)
        unit = _UNIT.search(text)
        return self._labels[text][0]._replace(unit=unit[1]) if unit else self._labels[text][0]

    def _cell(self, text: str, offset: int, about: About) -> None:
        if not any(map(str.isdigit, text)):
            return
        figure = next(find_figures(text), None)
        if figure and figure.end - figure.start == len(text):
            self.claims.append(ValueClaim(offset, offset + len(text), about, _in_the_unit(figure, about.unit)))
            return
        for sentence in self._lines.sentences(text):
            only = sentence.spans[0]
            if len(sentence.spans) == 1 and isinstance(only, When) and Period(only.period).form == "on":
                self._add([ValueClaim(only.start, only.end, about, Period(only.period).day)], offset)
            else:
                self._add(sentence.claims(about), offset)

    def _add(self, claims: list[TextClaim], offset: int) -> None:
        self.claims += [replace(claim, start=claim.start + offset, end=claim.end + offset) for claim in claims]


def _in_the_unit(figure: Figure, unit: str | None) -> Figure:
    """Under a header such as "Revenue ($bn)", a bare number is in that unit."""
    if not unit or figure.unit not in ("plain", "money") or abs(figure.step) > 1:
        return figure
    scale = 0.01 if unit == "%" else 1e9 if "b" in unit.lower() else 1e6 if "m" in unit.lower() else 1
    figure = replace(figure, unit="percent") if unit == "%" else replace(figure, unit="money", currency="USD")
    return replace(figure, value=figure.value * scale, step=figure.step * scale)
