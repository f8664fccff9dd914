"""Statements as reported: which of a company's reports give them, and a fact for each of their figures."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from tieout.domain import fiscal, reported
from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest, MissingData, Withheld
from tieout.domain.facts import Fact, Params
from tieout.domain.limits import printable_line
from tieout.domain.period import Period
from tieout.domain.periods import long_date
from tieout.domain.replies import FinancialsReply
from tieout.domain.reported import KINDS, NAMES, Kind, ReportedLine, ReportedStatement
from tieout.domain.request import Statement as Asked
from tieout.engine.company.documents import NEAR, documents_of
from tieout.engine.company.periods import checked, name_of, periods_of
from tieout.engine.company.reports import Company, companies_of
from tieout.engine.market import Call
from tieout.sources.accounts import Filed, FiscalPeriod
from tieout.sources.disclosures.footing import foot
from tieout.sources.disclosures.statements import Number, Statement, statements_of

if TYPE_CHECKING:
    from tieout.sources.disclosures.disclosure import Disclosure

MOST_STATEMENTS = 24


def as_reported(
    call: Call, written: list[str], metrics: list[str], statements: list[Asked], periods: list[str]
) -> FinancialsReply:
    """With no period, those of the latest report. A statement comes whole, with all of its columns."""
    if metrics or "ratios" in statements:
        raise InvalidRequest(
            "bad_metric", "Only the three statements come as reported, and each whole. Ask for ratios or figures apart."
        )
    asked, found = list(map(checked, periods)) or [fiscal.TRAILING], list[ReportedStatement]()
    for company in companies_of(call, call.symbols(written)):
        for kind in [each for each in KINDS if each in statements] or KINDS:
            for report, statement in _chosen(company, kind, asked):
                if len(found) == MOST_STATEMENTS:
                    call.warn(f"Only the first {MOST_STATEMENTS} statements are given. Ask about less at a time.")
                    break
                found.append(_written_out(company, report, statement))
    reply = call.reply(FinancialsReply)
    reply.reported = found
    return reply


def _chosen(company: Company, kind: Kind, asked: list[str]) -> Iterator[tuple["Disclosure", Statement]]:
    """The newest first. A period that stands in one of them as a comparative needs no other."""
    documents, given = documents_of(company.call, company.symbol), list[Statement]()
    for period in _periods(company, asked):
        if period and any(_has(each, period) for each in given):
            continue
        known, lacking = len(documents.failures), ""
        for report in _reports(company, period):
            if not (statement := statements_of(report.content).get(kind)):
                lacking = lacking or f" No tagged table of its {report} could be told to be one."
            elif not period or _has(statement, period):
                if statement not in given:
                    given.append(statement)
                    yield report, statement
                if not period and len(documents.failures) > known:
                    company.call.warn(f"{company.symbol} has filed a newer report.{documents.cause(known)}")
                break
        else:
            _say_it_is_missing(company, kind, period, lacking + documents.cause(known))


def _periods(company: Company, asked: list[str]) -> list[FiscalPeriod | None]:
    """None stands for the latest report."""
    call, found = company.call, list[FiscalPeriod]()
    for words in (each for each in asked if each != fiscal.TRAILING):
        books = company.newest_books()
        try:
            own = periods_of(books, words)
        except Withheld as reason:
            call.fail(MissingData("no_statement", f"{company.symbol} has no statement as reported: {reason}."))
            continue
        if not own and Period(words).form == "on":  # the last that had ended by then
            ended = (each for each in (*books.years, *books.quarters) if each.end <= Period(words).day)
            with suppress(ValueError):
                own = [max(ended, key=lambda each: each.end)]
        found += own
    latest: list[FiscalPeriod | None] = [None] if fiscal.TRAILING in asked else []
    return [*latest, *sorted(set(found), key=lambda each: (each.end, each.start), reverse=True)]


def _reports(company: Company, period: FiscalPeriod | None) -> Iterator["Disclosure"]:
    """The period's own, and then later ones that compare with it."""
    documents = documents_of(company.call, company.symbol)
    if not company.statements.cik:
        return
    if not period:
        yield from filter(None, [next(documents.newest_reports(), None)])
        return
    yield from filter(None, [documents.report_ending(period.end)])
    yield from documents.reports_with(period.end, 12 if period.kind == "year" or period.quarter == 4 else 3)


def _has(statement: Statement, period: FiscalPeriod) -> bool:
    """A quarter's flows may stand only within its year to date, and a fourth quarter's within its year."""
    return any(
        abs(span.end - period.end) <= NEAR and (not span.start or span.start <= period.start + NEAR)
        for span in statement.columns
    )


def _say_it_is_missing(company: Company, kind: Kind, period: FiscalPeriod | None, cause: str) -> None:
    when = f" for {fiscal.name_of(name_of(period) or '') or f'the period to {long_date(period.end)}'}" if period else ""
    company.call.fail(
        MissingData(
            "no_statement",
            f"No 10-K, 10-Q or 20-F at hand gives the {NAMES[kind]} of {company.symbol}{when} as reported.{cause} "
            "The standard statements may still have its main lines.",
        )
    )


def _written_out(company: Company, report: "Disclosure", statement: Statement) -> ReportedStatement:
    footing, scales = foot(statement), _scales(statement)
    columns = {span: reported.column_name(*span) for span in statement.columns}
    form, filed = report.filing.form, report.filing.filed
    shared: Params = {"statement": statement.kind, "form": form}
    lines, facts, headings = list[ReportedLine](), list[Fact](), list[str]()
    for place, line in enumerate(statement.lines):
        label, faults = printable_line(line.label), footing.faults.get(place, set())
        if not line.numbers:
            lines.append(ReportedLine(label=label))
            headings.append(label)
            continue
        own: dict[str, Fact] = {}
        for span, number in line.numbers.items():
            params: Params = {
                **shared,
                "line": float(place),
                "label": label,
                "column": columns[span],
                "above": "\n".join(headings),
            }
            params |= {"remark": "unfooted"} if span in faults else {}
            if (scale := _scale(number)) and scale == scales.get(number.tagged.unit):
                params["scale"] = float(scale)
            own[columns[span]] = _fact(company, report, number, params)
        cells, facts, headings = [own.get(name) for name in columns.values()], [*facts, *own.values()], []
        lines.append(
            ReportedLine(
                label=label,
                figures=[reported.as_printed(each) if each else "" for each in cells],
                fact_ids=[each and each.id for each in cells],
                terms=list(footing.terms.get(place, ())),
                unfooted=[name for span, name in columns.items() if span in faults],
            )
        )
    written = ReportedStatement(
        symbol=company.symbol,
        kind=statement.kind,
        title=printable_line(statement.title),
        form=form,
        filed=filed,
        scale=reported.scale_words(facts),
        columns=list(columns.values()),
        lines=lines,
        is_balanced=footing.is_balanced,
    )
    _warn_of_faults(company.call, f"{company.symbol}, {NAMES[statement.kind]} in the {report}", statement, written)
    return written


def _warn_of_faults(call: Call, where: str, statement: Statement, written: ReportedStatement) -> None:
    if written.is_balanced is False:
        call.warn(f"{where}: assets do not equal liabilities and equity.")
    for line in (each for each in written.lines if each.unfooted):
        call.warn(f'{where}: "{line.label or "a subtotal"}" does not foot ({listed(line.unfooted)}).')
    if unread := [f'"{printable_line(each.label)}"' for each in statement.lines if each.untagged]:
        call.warn(f"{where}: figures of {listed(unread[:5])} are left out, as no tag ties them to a column's period.")


def _scale(number: Number) -> int | None:
    """What its printed figure has to be multiplied by."""
    printed = reported.printed_number(number.shown)
    return next((each for each in reported.SCALES if printed and math.isclose(printed * each, number.value)), None)


def _scales(statement: Statement) -> dict[str, int]:
    """The usual one of each unit."""
    numbers = (each for line in statement.lines for each in line.numbers.values())
    counts = Counter((each.tagged.unit, scale) for each in numbers if (scale := _scale(each)))
    return {unit: scale for (unit, scale), _ in reversed(counts.most_common()) if unit in reported.SCALED}


def _fact(company: Company, report: "Disclosure", number: Number, params: Params) -> Fact:
    """It stands as filed, whatever splits have come since."""
    tagged, filing, place = number.tagged, report.filing, report.places[number.place]
    origin = Filed(
        number.value,
        tagged.start,
        tagged.end,
        filing.filed,
        filing.accession,
        filing.form,
        tagged.tag,
        url=place.link(filing.url),
    )
    sign = ", with the sign that it prints" if number.value != tagged.value else ""
    fact = Fact.about(
        symbol=company.symbol,
        metric=reported.METRIC,
        period=f"range:{tagged.start}..{tagged.end}" if tagged.start else f"on:{tagged.end}",
        params={name: each for name, each in params.items() if each != ""}
        | place.as_params()
        | {"filing": filing.accession},
        value=number.value,
        unit=tagged.unit,
        currency=tagged.measure if tagged.unit in ("money", "price") else None,
        start=tagged.start,
        end=tagged.end,
        share_basis=filing.filed if tagged.unit in ("price", "shares") else None,
        published=filing.filed,
        kind="invented" if company.listing.invented else "reported",
        source=company.source_of(origin),
        formula=f"{tagged.tag}, as the {filing.form} gives it{sign}",
    )
    company.call.facts[fact.id] = fact
    return fact
