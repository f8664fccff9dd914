"""A company's fiscal years and quarters, and its names for them, worked out from the filings at hand."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from tieout.sources.accounts.figures import FiscalPeriod
from tieout.sources.accounts.filings import DAY, QUARTER_DAYS, SLACK_DAYS, YEAR_DAYS, Filing, Span, near

A_YEAR = 365.25
RECENT_VOTES = 9  # an annual report has three and a quarterly one


@dataclass(frozen=True)
class Calendar:
    """Each list is oldest first. `frames` are the spans from whose starts year-to-date figures count: the fiscal
    years, reported or under way, and transition periods. `trailing` are twelve months that the source gives whole.
    """

    frames: list[Span]
    years: list[FiscalPeriod]
    quarters: list[FiscalPeriod]
    trailing: list[FiscalPeriod]


def filed_calendar(filings: Sequence[Filing]) -> Calendar:
    years = _years(filings)
    frames = _frames(years, filings)
    parts: Counter[Span] = Counter()
    for filing in filings:
        for span, size in filing.parts_of_years if filing.role != "recast" else ():
            parts[span] += size
    names = _names(frames, filings)
    quarters = [quarter for frame in frames for quarter in _quarters(frame, names[frame], parts)]
    return Calendar(frames, [FiscalPeriod("year", *year, names[year]) for year in years], _distinct(quarters), [])


def ending_year(span: Span) -> int:
    """The calendar year in which a span ends, where the first days of January count as December."""
    return (span.end - timedelta(days=10)).year


def _years(filings: Sequence[Filing]) -> list[Span]:
    """Years that had a report of their own, then earlier columns that fit between them."""
    years: list[Span] = []
    for filing in filings:
        if (own := filing.current) in filing.years and own and all(abs((own.end - y.end).days) > 20 for y in years):
            years.append(own)
    for span in dict.fromkeys(span for filing in filings for span in reversed(filing.years)):
        if span not in years and not any(_overlap(span, year) for year in years):
            years.append(span)
    return sorted(years)


def _overlap(one: Span, other: Span) -> bool:
    return (min(one.end, other.end) - max(one.start, other.start)).days > SLACK_DAYS


def _frames(years: list[Span], filings: Sequence[Filing]) -> list[Span]:
    """A frame that is not a reported year runs until the next begins, or for a year at most."""
    starts = {year.start for year in years}
    for start in [year.end + DAY for year in years] + _stated_starts(filings):
        inside = any(year.start <= start < year.end for year in years)
        if not inside and not any(near(start, known) for known in starts):
            starts.add(start)
    reported = {year.start: year for year in years}
    return [
        reported.get(start) or Span(start, min(following - DAY, start + timedelta(days=371)))
        for start, following in pairwise([*sorted(starts), date.max])
    ]


def _stated_starts(filings: Sequence[Filing]) -> list[date]:
    """Where reports say that a year began: after a transition period, and at the start of a year to date."""
    starts = []
    for filing in filings:
        if not (own := filing.current) or own.days in YEAR_DAYS:
            continue
        if filing.role != "interim":
            starts += [own.start, own.end + DAY]
        elif filing.fiscal_part == f"Q{own.quarters}":
            starts += [
                span.start
                for span in filing.statements
                if span == own or (own.start - span.start).days in YEAR_DAYS
                if span.quarters == own.quarters
            ]
    return list(dict.fromkeys(starts))


def _names(frames: list[Span], filings: Sequence[Filing]) -> dict[Span, int]:
    """Numbers the fiscal years from the latest reports, since filers mistype the year, some for years on end."""
    said = [
        (own.start, year, 3 if filing.role == "annual" else 1)
        for filing in reversed(filings)
        if (own := filing.current) and (year := _stated_fiscal_year(filing))
    ]
    return {frame: _name(frame, said) if frame.days >= YEAR_DAYS.start else ending_year(frame) for frame in frames}


def _name(frame: Span, said: list[tuple[date, int, int]]) -> int:
    votes: Counter[int] = Counter()
    for start, year, weight in said:
        apart = (frame.start - start).days / A_YEAR
        if abs(apart - round(apart)) * A_YEAR <= 20:
            votes[year + round(apart)] += weight
            if votes.total() >= RECENT_VOTES:
                break
    return votes.most_common(1)[0][0] if votes else ending_year(Span(frame.start, frame.start + timedelta(days=364)))


def _stated_fiscal_year(filing: Filing) -> int | None:
    """The fiscal year that the filing states, if its dates make that plausible."""
    if not filing.current or filing.role == "transition":
        return None
    year = Span(filing.current.start, filing.current.start + timedelta(days=364))
    by_its_start = {year.end.year - 1} if year.end.month <= 6 else set()
    return filing.fiscal_year if filing.fiscal_year in {year.end.year, ending_year(year), *by_its_start} else None


def _quarters(frame: Span, name: int, parts: Counter[Span]) -> list[FiscalPeriod]:
    ends = _quarter_ends(frame, parts)
    whole = frame.days >= YEAR_DAYS.start
    spans = {n: Span(ends[n - 1] + DAY, ends[n]) for n in range(1, 5) if n in ends and n - 1 in ends}
    return [
        FiscalPeriod("quarter", *span, name, number if whole else None)
        for number, span in spans.items()
        if span.days in QUARTER_DAYS
    ]


def _quarter_ends(frame: Span, parts: Counter[Span]) -> dict[int, date]:
    """By number, with the eve of the frame as 0. Where filings disagree, the day with most figures wins."""
    votes: dict[int, Counter[date]] = defaultdict(Counter)
    for span, size in parts.items():
        if not frame.start < span.end <= frame.end or (frame.start - span.start).days > SLACK_DAYS:
            continue
        if near(span.start, frame.start) or span.days in QUARTER_DAYS:
            votes[Span(frame.start, span.end).quarters][span.end] += size
        if span.days in QUARTER_DAYS:
            votes[Span(frame.start, span.start).quarters].setdefault(span.start - DAY, 0)
    ends = {number: days.most_common(1)[0][0] for number, days in votes.items()}
    closed = {frame.quarters: frame.end} if frame.days < 372 else {}
    return ends | closed | {0: frame.start - DAY}


def _distinct(quarters: list[FiscalPeriod]) -> list[FiscalPeriod]:
    """Years overlap where a company recasts them to a new year end; the later year's names win."""
    return sorted({quarter.end: quarter for quarter in quarters}.values(), key=lambda quarter: quarter.end)
