"""The entries of untagged tables and sentences. A number whose period or scale is in doubt makes none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from tieout.domain.places import Place
from tieout.sources.disclosures import phrases, row_kinds, scales, times, words
from tieout.sources.disclosures.amounts import Amount, amounts_in
from tieout.sources.disclosures.entries import NEAR, Entry, Name, Qualifier
from tieout.sources.disclosures.parts import is_a_place
from tieout.sources.disclosures.records import Cell, Content, Paragraph, Row, Table
from tieout.sources.disclosures.tables import UNKNOWN
from tieout.sources.disclosures.tagged import UNASKED_MEMBER, heading_of, place_in, statement_in
from tieout.sources.disclosures.times import Own, Said, When
from tieout.sources.documents.sentences import sentences

UNASKED_SECTION, UNASKED_PART, UNASKED_BASIS = 0.6, 2.1, 3.0
LONGEST_CAPTION = 10  # words
JUST_AFTER = 65  # days from a quarter's end to the end of the month of its release
MOST_CELLS = 1_500
_AHEAD = re.compile(r"(?i)\b(?:guidance|outlook|targets?|forecasts?|expectations)\b")
_EXPECTS = re.compile(
    r"(?i)\b(?:expect(?:s|ing)?|(?:expect|anticipat)ed (?=to|in)\w+|anticipat(?:es?|ing)|guidance|outlook|"
    r"forecast(?:s|ing)?|"
    r"project(?:s|ed)|targeting)\b"
)
_SUPPOSES = re.compile(r"(?i)\b(?:would|could|(?-i:may)|might|if|hypothetical|will|up to|plans?|intends?)\b")
_ADJUSTED = re.compile(r"(?i)non-gaap|adjusted")
_BOTH = re.compile(r"(?i)reconcil|gaap (?:to|and) non")
_OTHER_BASIS = words.stems("adjusted growth percent forma excluding currency organic")
_OF_RESULTS = words.stems("results financial operational highlights selected follows")
_CHANGE = words.stems("growth")
_SINCE_THE_YEAR_BEFORE = re.compile(r"from (?:fiscal )?20\d\d to (?=(?:fiscal )?20\d\d:?$)")
_TRAILING = re.compile(r"(?i)\b(?:trailing|[tl]tm|(?:last|rolling) (?:twelve|12|four))\b")
_REVENUE = words.stems("revenue")
_PAST = re.compile(
    r"\b(?:was|were|had|grew|rose|fell|paid|(?:(?:in|de)creas|declin|total|return|generat|deliver|repurchas|record)ed)\b"
)
_OLD_GUIDANCE = re.compile(r"(?i)\b(?:prior|previous|original|initial)\b(?![ -](?:year|quarter))")
_A_BOUND = re.compile(r"(?i)(?:(?P<low>(?:greater|more) than|at least|\bover|in excess of|>)|less than|<) ?$")
_BRINGS_IN_A_TABLE = re.compile(r"(?i):$|\b(?:table|below|following|follows)\b")
_ITS_RESULTS = re.compile(r"(?i)(?!consolidated|condensed)[\w &]+ [-–—] [\w ]*results")
_END_OF_A_RANGE = re.compile(r"(?i)(?:low|high)(?:[ -]end)?")


@dataclass(frozen=True)
class Reader:
    content: Content
    own: Own
    is_a_release: bool
    own_name: words.Stems
    parts: Sequence[Name]  # of the company; what stands under one's name is that part's alone

    def table(self, table: Table) -> Iterator[Entry]:
        if sum(len(row.cells) for row in table.rows) > MOST_CELLS:  # each cell's unit is sought among all above it
            return
        table = scales.with_its_note(table, self.content.tables) if self.is_a_release else table
        above = (*table.headings, table.lead, table.corner)
        caption = f"{heading_of(table.headings)} {table.corner}"
        looks_ahead = _looks_ahead(f"{caption} {table.lead}")
        table = table._replace(rows=tuple(map(self._as_now_guided, table.rows))) if looks_ahead else table
        outer = _merged(table.corner, table.lead, *reversed(table.headings))
        outer = outer._replace(months=0) if "balance" in (statement_in(table) or "").lower() else outer
        qualifiers = self._under(table)
        has_both = _BOTH.search(caption) or any(_ADJUSTED.search(row.label) for row in table.rows)
        if _ADJUSTED.search(caption) and not has_both:
            qualifiers += (Qualifier((Name.of("non-GAAP"),), UNASKED_BASIS),)
        # A title may name anything, and so may a sentence that only happens to stand before the table.
        near = (each for each in above if len(each.split()) <= LONGEST_CAPTION or _BRINGS_IN_A_TABLE.search(each))
        context = words.stems(*near)
        for row, kind in zip(_under_their_lists(table.rows), row_kinds.of(table), strict=True):
            periods = _periods_of(row, outer)
            for cell, said in zip(row.cells, periods, strict=True):
                is_headed = cell.headers or not any(each.headers for each in row.cells)
                if cell.tagged or UNKNOWN in cell.headers or not is_headed:
                    continue
                is_ahead = looks_ahead or bool(_AHEAD.search(" ".join((*cell.headers, *row.sections))))
                if not (amount := _amount_of(table, row, cell)):
                    continue
                said = self._by_default(said, amount, is_ahead) if not self.is_a_release else said
                if when := self._when(said, is_ahead):
                    yield _of_its_kind(self._of_a_cell(table, row, cell, amount, when, qualifiers, context), kind)

    def _as_now_guided(self, row: Row) -> Row:
        """Columns may date the guidance itself, as "Previous" and "Updated" do, or "January 2025" and "April 2025"."""
        cells = list[Cell]()
        for cell in row.cells:
            said = times.said_in(header := " ".join(cell.headers))
            given = times.when(said, self.own) if said.month and said.months is None else None
            is_a_vintage = given and (given.end - self.own.end).days < JUST_AFTER
            if not (_OLD_GUIDANCE.search(header) or (given and given.end <= self.own.end)):
                cells.append(cell._replace(headers=()) if is_a_vintage else cell)
        return row._replace(label=re.split(r"(?i) ?/ ?mid", row.label)[0], cells=tuple(cells))

    def _of_a_cell(
        self,
        table: Table,
        row: Row,
        cell: Cell,
        amount: Amount,
        when: When,
        outer: tuple[Qualifier, ...],
        context: words.Stems,
    ) -> Entry:
        basis = cell.text[: amount.start].strip(": ") if "gaap" in cell.text.lower() else ""
        label, sections = times.without_periods(row.label), [_named(each) for each in row.sections]
        headers = [_named(each) for each in (*cell.headers, basis) if not _END_OF_A_RANGE.fullmatch(each)]
        if not words.firm(words.stems(label)):
            label = f"{sections.pop().text} {label.lower()}" if sections else f"{label} {row_kinds.summed(table, row)}"
        name = Name.of(label)
        qualifiers = [
            *(Qualifier((each,), UNASKED_BASIS if each.stems & _OTHER_BASIS else UNASKED_MEMBER) for each in headers),
            *(Qualifier((each,), cost := self._cost_of(each), cost > UNASKED_SECTION) for each in sections),
        ]
        is_gaap = re.match(r"(?i)(?:U\.S\. )?GAAP|(?:as )?reported", row.label) or basis.upper() == "GAAP"
        every = (*qualifiers, *outer)
        kept = tuple(
            each
            for each in every
            if words.firm(each.names[0].stems) and not (is_gaap and _ADJUSTED.search(each.names[0].text))
        )
        kept += _bound(cell.text[: amount.start])
        entry = self._entry(amount, when, place_in(table, row, cell), name, kept, context | words.stems(row.label))
        return replace(entry, names=(name, *Name.in_brackets(label)), is_in_a_statement=bool(statement_in(table)))

    def paragraph(self, paragraph: Paragraph) -> Iterator[Entry]:
        heading = heading_of(paragraph.headings)
        outer, qualifiers = times.said_in(heading.partition(" compared ")[0]), self._under(paragraph)
        if heading.endswith(":") and (outer.is_unclear or outer.is_empty) and _looks_ahead(heading):
            outer = times.said_in(heading_of(paragraph.headings[:-1]))
        dated = times.when(outer, self.own)
        is_about_it = _looks_ahead(heading) or (dated and abs((dated.end - self.own.end).days) <= NEAR)
        outer = outer if is_about_it and not outer.is_unclear else Said()
        for sentence in sentences(paragraph.text):
            is_ahead = bool(_EXPECTS.search(sentence) or (_looks_ahead(heading) and not _PAST.search(sentence)))
            found = phrases.phrases_of(sentence) if is_ahead or not _SUPPOSES.search(sentence) else []
            for amount, text, said, around, more in found:
                if amount.unit == "money" and amount.scale == 1 and abs(amount.value) >= 1000:
                    continue  # under a table, it may be in that table's thousands
                stands_alone = said.year and (said.months is not None or not said.month)
                said = self._by_default(said if stands_alone else said.within(outer), amount, is_ahead)
                if (when := self._when(said, is_ahead)) and (when.end > self.own.end or not _EXPECTS.search(sentence)):
                    place = Place(sentence[amount.start : amount.end], heading, sentence=sentence)
                    name = self._less_its_owner(text)
                    told = (*qualifiers, *_bound(sentence[: amount.start]), *_where(more))
                    entry = self._entry(amount, when, place, name, told, words.stems(around, heading))
                    names = (name, Name.of(f"{name.text} {more}"))
                    yield replace(entry, names=names, line=(entry.line, more)) if more else entry
            if not (own := times.its_own_in(re.split(r"(?i)compared|versus|\d%", sentence)[0])).is_empty:
                outer = own

    def _less_its_owner(self, text: str) -> Name:
        """As in "AMD expects revenue"."""
        said = text.split()
        while said[1:] and words.stems(said[0]) <= self.own_name | words.stems("company incorporated inc"):
            said.pop(0)
        return Name.of(" ".join(said))

    def _by_default(self, said: Said, amount: Amount, is_ahead: bool) -> Said:
        """A release is about its quarter, and an annual report's counts are those at its year's end."""
        if not said.is_empty or is_ahead:
            return said
        if self.is_a_release:
            return Said(3)
        return (
            Said(0, self.own.end.month, self.own.end.day) if amount.unit == "number" and self.own.quarter == 4 else said
        )

    def _when(self, said: Said, is_ahead: bool) -> When | None:
        """Only a release's guidance may be of a period that has yet to end."""
        when = times.when(said, self.own, is_ahead)
        is_to_come = when and (when.end - self.own.end).days > (NEAR if when.months else 75)
        return when if not is_to_come or (is_ahead and self.is_a_release) else None

    def _entry(
        self,
        amount: Amount,
        when: When,
        place: Place,
        name: Name,
        qualifiers: tuple[Qualifier, ...],
        context: words.Stems,
    ) -> Entry:
        if amount.unit == "number":  # what a segment counts, the others seldom have
            qualifiers = tuple(
                each._replace(cost=UNASKED_SECTION) if each.cost == UNASKED_PART else each for each in qualifiers
            )
        return Entry(
            amount.value,
            amount.step,
            amount.unit,
            amount.currency,
            when,
            place,
            (name.stems, tuple(each.names[0].stems for each in qualifiers), amount.unit),
            (name,),
            qualifiers,
            context,
            ends=amount.ends,
            is_guidance=bool(when.months) and (when.end - self.own.end).days > NEAR,
        )

    def _under(self, block: Table | Paragraph) -> tuple[Qualifier, ...]:
        return (Qualifier((name,), UNASKED_PART),) if (name := self._sections.get(block.order)) else ()

    @cached_property
    def _sections(self) -> dict[int, Name]:
        """A heading that names a part opens its section, which runs on under headings such as "Revenues"."""
        blocks: list[Table | Paragraph] = [*self.content.tables, *self.content.paragraphs]
        found, part = dict[int, Name](), None
        for block in sorted(blocks, key=lambda each: each.order):
            for text, heading in zip(block.headings, map(_named, block.headings), strict=True):
                is_within = words.firm(heading.stems) <= words.listed("subheadings") and not _AHEAD.search(text)
                part = heading if self._is_a_part(heading) else part if is_within else None
            found |= {block.order: part} if part else {}
        return found

    def _is_a_part(self, heading: Name) -> bool:
        """A release lists no parts, so there "Aflac Japan" and "Parks segment" are known by their form."""
        own = words.firm(heading.stems) - _OF_RESULTS
        if not self.is_a_release:
            return bool(own) and any(own == words.firm(each.stems) for each in self.parts)
        is_named = heading.stems & words.stems("segment") or _ITS_RESULTS.fullmatch(heading.text)
        is_marked = is_named or own in self._segments or (is_a_place(heading) and "GAAP" not in heading.text)
        rest = (
            own
            - self.own_name
            - words.listed("subheadings")
            - words.stems("disaggregated information data selected summarized")
        )
        return bool(is_marked and 0 < len(rest) <= 4)

    @cached_property
    def _segments(self) -> set[words.Stems]:
        """The rows of a release's tables of segments."""
        tables = (each for each in self.content.tables if "segment" in " ".join((*each.headings, each.lead)).lower())
        labels = (words.firm(words.stems(row.label)) for table in tables for row in table.rows if row.cells)
        return {each for each in labels if not each & words.listed("narrowing")}

    def _cost_of(self, section: Name) -> float:
        if section.stems & _OTHER_BASIS and not _BOTH.search(section.text):
            return UNASKED_BASIS
        return UNASKED_MEMBER if self._is_a_part(section) else UNASKED_SECTION


def _looks_ahead(heading: str) -> bool:
    """A title, and one such as "Q3 results and Q4 forecast", stand above results as well."""
    return bool(_AHEAD.search(heading) or (heading.endswith(":") and _EXPECTS.search(heading))) and not re.search(
        r"(?i)\bresults,? (?:and|&)|announces|reports|;", heading
    )


def _bound(before: str) -> tuple[Qualifier, ...]:
    """ "Greater than $4 billion" is no forecast of $4 billion."""
    side = _A_BOUND.search(before)
    return (
        (Qualifier((Name(f"{'a floor' if side['low'] else 'a ceiling'}", frozenset({"bound"})),), 0.0),) if side else ()
    )


def _where(more: str) -> tuple[Qualifier, ...]:
    """Stores "in Canada" are not all of them."""
    place = Name.of(more.removeprefix("in "))
    return (Qualifier((place,), UNASKED_MEMBER),) if more.startswith("in ") and is_a_place(place) else ()


def _of_its_kind(entry: Entry, kind: str) -> Entry:
    """A row says only "Coal", and its table whether that is revenue or carloads."""
    name, said = entry.names[0], words.stems(kind)
    is_a_level = entry.unit in ("money", "number") and not name.stems & words.listed("narrowing")
    if not (words.firm(said) - name.stems and is_a_level) or (entry.unit == "number" and words.firm(said) == _REVENUE):
        return entry
    kind = "revenue" if words.in_order(kind)[-1:] == tuple(_REVENUE) and words.firm(name.stems) else kind
    whole = Name.of(f"{name.text} {kind.lower()}" if words.firm(name.stems) else f"{kind} {name.text.lower()}")
    return replace(entry, names=(*entry.names, whole) if words.firm(name.stems) else (whole,), line=(entry.line, said))


def _under_their_lists(rows: Sequence[Row]) -> Iterator[Row]:
    """A heading that ends with a colon holds over those that do not, up to its total."""
    opening = ""
    for row in rows:
        if not row.cells and (row.label.endswith(":") or " by " in row.label.lower()):
            opening = row.label if row.label.endswith(":") else ""
        yield row._replace(sections=(opening, *row.sections)) if opening and opening not in row.sections else row
        if (row.cells and row.label.lower().startswith("total") and words.stems(opening) <= words.stems(row.label)) or (
            row.cells and opening in row.sections[-1:] and row.label.lower().startswith(("total", "net "))
        ):
            opening = ""


def _named(text: str) -> Name:
    """A header or a heading, less its period and its scale."""
    text = re.sub(
        r"(?i)\b(?:for the|as of|ended|ending|fiscal|period|continuing operations|(?:income statement |"
        r"financial )?summary|forecast|guidance|outlook|updated|"
        r"versus|vs?)\b\.?|\$",
        " ",
        times.without_periods(scales.without_notes(text)),
    )
    return Name.of(re.split(r"(?i) by (?!operat|invest|financ)", text)[0])


def _merged(*texts: str) -> Said:
    """The first that says anything has the last word."""
    said = (times.said_in(_SINCE_THE_YEAR_BEFORE.sub("", each)) for each in texts)
    # "Fourth quarter 2024 and 2023" leaves the year to each column.
    clear = (
        each._replace(is_unclear=False) if each.months and not each.year else Said() if each.is_unclear else each
        for each in said
    )
    return reduce(Said.within, clear, Said())


def _periods_of(row: Row, outer: Said) -> list[Said]:
    """A column of changes is of the first period beside it, unless its own header names two."""
    if _TRAILING.search(" ".join((row.label, *row.sections))):
        return [Said(is_unclear=True)] * len(row.cells)
    beside = times.said_in(row.label)
    beside = (Said() if beside.is_unclear and not beside.month else beside).within(_merged(*reversed(row.sections)))
    found = list[Said]()
    for place, cell in enumerate(row.cells):
        header = " ".join(cell.headers)
        said = times.said_in(header)
        if _is_a_change(cell) and not (said.year and not said.is_unclear):
            levels = [
                n for n in range(place) if not _is_a_change(row.cells[n]) and _shares_a_header(row.cells[n], cell)
            ]
            years = list(map(int, re.findall(r"\b20\d\d\b", header)))
            own = [found[n] for n in levels if found[n].year and (not years or found[n].year == max(years))]
            alike = [each for each in own if each.months == own[-1].months]
            found.append(
                max(
                    alike,
                    key=lambda each: (each.year, each.quarter or each.month or 0),
                    default=times.its_own_in(header).within(outer),
                )
            )
        else:
            is_a_years = said.year and said.months is None and "total" in header.lower() and _has_quarters(row)
            said = said._replace(months=12) if is_a_years else said.within(beside).within(outer)
            found.append(said if said.year or said.quarter or said.is_empty else Said(is_unclear=True))
    return found


def _has_quarters(row: Row) -> bool:
    return any(times.said_in(" ".join(each.headers)).quarter for each in row.cells)


def _is_a_change(cell: Cell) -> bool:
    return bool(words.stems(*cell.headers) & _CHANGE) or any(" vs" in each.lower() for each in cell.headers)


def _shares_a_header(level: Cell, change: Cell) -> bool:
    return (
        len(change.headers) < 2
        or _is_a_change(change._replace(headers=change.headers[:1]))
        or level.headers[:1] == change.headers[:1]
    )


def _amount_of(table: Table, row: Row, cell: Cell) -> Amount | None:
    """With its table's unit and scale. Of a "Low" column and a "High" one, the first gives the range."""
    found = amounts_in(cell.text)
    found = found[:1] if " / " in cell.text and found and found[0].ends else found  # its midpoint follows
    if len(found) != 1 or not (scaled := scales.applied(found[0], table, row, cell)):
        return None
    if cell.text.lower().startswith("down") and not scaled.ends:
        scaled = scaled._replace(value=-abs(scaled.value))
    if not any(map(_END_OF_A_RANGE.fullmatch, cell.headers)):
        return scaled
    pair = row.cells[row.cells.index(cell) + 1 :][:1] if cell.headers[-1].lower().startswith("low") else ()
    high = next((scales.applied(each, table, row, other) for other in pair for each in amounts_in(other.text)), None)
    return high and scaled._replace(value=round((scaled.value + high.value) / 2, 10), ends=(scaled.value, high.value))
