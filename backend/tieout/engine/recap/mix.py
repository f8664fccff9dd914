"""What the revenue is made of: segments, products and regions, and the largest customer."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import combinations

from tieout.domain.errors import MissingData, Withheld
from tieout.domain.facts import Fact, with_inputs
from tieout.domain.formula.nodes import call
from tieout.domain.parts import Division
from tieout.domain.parts import name_of as name_of_a_part
from tieout.domain.period import Period
from tieout.domain.recaps import PartLine, Recap
from tieout.engine.company import parts
from tieout.engine.company.documents import NEAR
from tieout.engine.company.periods import name_of
from tieout.engine.recap.subject import Subject
from tieout.sources.disclosures import standard, words
from tieout.sources.disclosures.disclosure import Disclosure
from tieout.sources.disclosures.tagged import LARGEST_CUSTOMER
from tieout.sources.disclosures.times import When

# Segments that are places count as regions.
DIVISIONS: tuple[Division, ...] = ("regions", "segments", "products")
OUT_OF_DATE = timedelta(days=500)
MOST_CANDIDATES, FOOTS = 12, 0.0005


def add_parts(subject: Subject, recap: Recap) -> None:
    recap.parts = list(_lines(subject, subject.period))
    if not recap.parts:
        report = subject.documents.report_ending(subject.end)
        raise Withheld(
            "its filings at hand do not divide that quarter's revenue"
            if report or subject.release
            else "neither the report nor the earnings release of that quarter is at hand"
        )


def add_latest(subject: Subject, recap: Recap) -> None:
    """Over the latest report's own period, which needs no other document."""
    report, books = next(subject.documents.newest_reports(), None), subject.company.newest_books()
    if not report or not report.own or subject.call.as_of - report.own.end > OUT_OF_DATE:
        release = subject.documents.newest_release()
        if not release or subject.call.as_of - release.filing.filed > OUT_OF_DATE:
            raise Withheld("no recent report with tagged figures is at hand")
        add_parts(subject, recap)
        return
    among = books.years if report.own.quarter == 4 else books.quarters
    if name := next((name_of(each) for each in among if abs(each.end - report.own.end) <= NEAR), None):
        recap.parts = list(_lines(subject, Period(name)))
        recap.largest_customer = _largest_customer(subject, report, Period(name))
    if not recap.parts:
        raise Withheld(f"its {report} does not divide its revenue")


def _largest_customer(subject: Subject, report: Disclosure, period: Period) -> str | None:
    if not any("Concentration" in each.tag for each in report.content.tagged):
        return None
    found = subject.figure(subject.measure("own_rate", period, label="largest customer"))
    return found.id if found and found.params["label"] == LARGEST_CUSTOMER else None


def _lines(subject: Subject, period: Period) -> Iterator[PartLine]:
    whole, seen = subject.measure("revenue", period), set[str]()
    for division, symbol in _parts(subject, period):
        revenue = subject.measure("revenue", period, symbol)
        if symbol not in seen and (key := subject.id_of(revenue)):
            seen.add(symbol)
            margins = (subject.measure(each, period, symbol) for each in ("operating_margin", "gross_margin"))
            yield PartLine(
                division=division,
                revenue=key,
                growth=subject.id_of(call("growth", revenue)),
                share=subject.id_of(call("share", revenue, whole)),
                margin=next(
                    (each.id for each in map(subject.figure, margins) if each and _is_its_own(subject, each)), None
                ),
            )


def _is_its_own(subject: Subject, margin: Fact) -> bool:
    """An untagged row such as "North and South" gives the profit of neither alone."""
    facts = with_inputs(margin.inputs, subject.call.supporting | subject.call.facts)
    rows = (str(each.params.get("row", "")).split(" / ") for each in facts if "untagged" in (each.formula or ""))
    own = words.stems(name_of_a_part(margin.symbol))
    lists = (words.firm(words.stems(each)) for row in rows for each in row if " and " in each or "&" in each)
    return not any(own < each - words.stems("operating income gross revenue") for each in lists)


def _parts(subject: Subject, period: Period) -> Iterator[tuple[Division, str]]:
    if not any(subject.documents.newest_reports()):
        if (release := subject.release) and (whole := subject.figure(subject.measure("revenue", period))):
            yield from (("segments", each) for each in _of_a_release(subject, release, whole))
        return
    for division in DIVISIONS:
        if parts.divided(subject.call, subject.symbol, division):
            yield from ((division, each) for each in parts.parts_of(subject.call, subject.symbol, division))


def _of_a_release(subject: Subject, release: Disclosure, whole: Fact) -> list[str]:
    """A release tags nothing. Its segments are the fewest names of its tables whose revenues add up to the whole."""
    assert whole.start and whole.end
    found = dict[str, float]()
    for name in dict.fromkeys(filter(None, (standard.has_a_revenue(release, each) for each in _names_in(release)))):
        figure = standard.by_its_label(release, "revenue", When(3, whole.end), whole.start, name)
        if (
            figure
            and 0 < figure.value < whole.number
            and figure.value not in found.values()
            and len(found) < MOST_CANDIDATES
        ):
            found[name] = figure.value
    sets = (names for count in range(2, len(found) + 1) for names in combinations(found, count))
    names = next((each for each in sets if abs(sum(map(found.__getitem__, each)) / whole.number - 1) < FOOTS), ())
    try:
        return [parts.part_of(subject.call, subject.symbol, each) for each in names]
    except MissingData:
        return []


def _names_in(release: Disclosure) -> list[str]:
    tables = [
        table
        for table in release.content.tables
        if words.stems("segment") <= words.stems(*table.headings, table.lead, *(row.label for row in table.rows))
    ]
    labels = (words.without_asides(row.label).strip(" :") for table in tables for row in table.rows)
    return list(dict.fromkeys(each.removeprefix("Total ") for each in labels))
