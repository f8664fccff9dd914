"""Which period a figure is of."""

import re
from contextlib import suppress
from datetime import date

from tieout.checker.claims import ANY_RETURN, UNKNOWN
from tieout.checker.clauses import Clauses
from tieout.domain import catalogue, periods
from tieout.domain.catalogue import RETURNS
from tieout.domain.errors import InvalidRequest
from tieout.domain.period import Period
from tieout.english.spans import Span, Term, Unplaced, When

_TO_ITS_PERIOD = re.compile(r" (?:so far )?(?:(?:in|on|over|during|for) (?:the |its )?)?")
_HANGS = re.compile(r" (?:so far )?(?:(?:in|on|over|during|for) |(?:against|with|to|versus) (?:the )?)?")
_ENDED = re.compile(r"\b(year|quarter)(?: that| which)? (?:ended|ending|closed|closing|to|through)(?: on)? $", re.I)
_HELD = re.compile(r"\b(?:h[eo]ld\w*|own\w+|kept|stuck|stay\w+|sat)\b", re.I)
_OF_A_REPORT = re.compile(r"\b(?:[Ff]iscal|[Ii]ts|[Tt]he) (year|quarter)\b")
# Before a period's name, these make it a part of that period, or another one.
_NOT_THE_WHOLE = re.compile(
    r"\b(?:(?:part|much|stretch|eve|(?<!first )day|days|weeks?|months?|quarter) of "
    r"|(?:decade|years|months) (?:to|through) )$",
    re.I,
)
_BESIDE_IT = re.compile(
    r"\b(?:excluding|except(?: for| in)?|apart from|other than|beyond|(?:going|heading) into|before|after|since"
    r"|prior to) $",
    re.I,
)
_VAGUE = re.compile(r"(?:(?:the|that) (?:same )?(?:year|quarter|month|day|period)|a (?:day|week|month|year))")


class Times:
    def __init__(self, sentence: Clauses, claimed: set[int], today: date) -> None:
        """`claimed` are the days that are themselves claims."""
        self._in, self._claimed, self._today = sentence, claimed, today

    def period(self, place: int) -> str | None:
        sentence, span = self._in, self._in.spans[place]
        is_alone = (
            isinstance(span, When | Unplaced) and sum(isinstance(each, When | Unplaced) for each in sentence.spans) == 1
        )
        if isinstance(span, Unplaced) and span.kind == "period":
            year = re.fullmatch(r"through (\d{4})", sentence.said(place))
            return f"year:{year[1]}" if year and is_alone and sentence.holds(_HELD) else UNKNOWN
        if sentence.said(place) == "on the year" and not is_alone:
            return None  # against the year before
        if not isinstance(span, When) or place in self._claimed or _VAGUE.fullmatch(sentence.said(place)):
            return None
        if span.is_rough or self._is_qualified(place):
            return UNKNOWN
        period = Period(span.period)
        if period.form == "since" and is_alone and re.match(r" (?:to|until|through) ", sentence.tail(place)):
            to_its_end = re.match(
                r" \w+ (?:the end of (?:it|th\w+ year)|(?:its |the )?(?:year[- ])?end)\b", sentence.tail(place)
            )
            return period.to_its_years_end if to_its_end else UNKNOWN
        if period.form == "on" and (ended := _ENDED.search(sentence.lead(place))):
            return Period.ended(ended[1].lower(), period.day)
        after = sentence.spans[place + 1] if sentence.gap(place) == " " else None
        if isinstance(after, When) and Period(after.period).form == "range" and period == "last_12_months":
            return None  # "the twelve months from July to June"
        return span.period

    def _is_qualified(self, place: int) -> bool:
        """As in "much of 2024", "the 2022 bear market" and "before fiscal 2024"."""
        sentence = self._in
        earlier = sentence.spans[place - 1] if place and sentence.gap(place - 1) in (" ", " of ", " to ") else None
        later = sentence.spans[place + 1] if sentence.gap(place) == " " else None
        if any(isinstance(each, Term) and "vague_period" in each.cues for each in (earlier, later)):
            return True
        if _NOT_THE_WHOLE.search(sentence.lead(place)):
            return not (isinstance(earlier, When) or _is_a_metric(earlier))  # "its best month of 2024"
        return bool(_BESIDE_IT.search(sentence.lead(place))) and not _is_a_metric(later)  # "after 2024 sales of $5"

    def of(self, place: int, metric: str | None) -> str | None:
        found = (
            self._attached(place)
            or self._in_turn(place)
            or self._in_its_clause(place)
            or self._in.nearest(place, self.period)
        )
        if metric in (ANY_RETURN, *RETURNS) and (window := self._between_two_days(found)):
            return window
        if not found or not metric or metric == ANY_RETURN or catalogue.metric(metric).scope == "window":
            return self._as_a_window(place, found)
        kind = _OF_A_REPORT.search(self._in.text, self._in.whole.start, self._in.whole.end)
        if kind and catalogue.metric(metric).is_filed and Period(found).form == "on":
            return Period.ended(kind[1], Period(found).day)
        if catalogue.metric(metric).scope == "day" and not Period(found).is_day and not self._attached(place):
            return (
                self._in.first(self._in.after(place), self._day) or found
            )  # "ended 2022 at $50, its close on 30 December"
        return found

    def has_its_own(self, place: int) -> bool:
        return bool(self._attached(place) or self._in.first(self._in.own(place, self._in.after(place)), self.period))

    def _day(self, place: int) -> str | None:
        return period if (period := self.period(place)) and Period(period).form == "on" else None

    def _between_two_days(self, found: str | None) -> str | None:
        """As in "from the 3 May close to the 9 June close", and "higher on 9 June than on 3 May"."""
        sentence = self._in
        days = {place: day for place in sentence.everywhere[:80] if (day := Period(self.period(place) or "").named_day)}
        rates = [place for place in sentence.figures[:80] if getattr(sentence.spans[place], "unit", "") == "percent"]
        if len(days) != 2 or found not in map(self.period, days) or len(rates) > 1:
            return None
        one, other = days
        is_apart = re.search(r"coincid|, which|;", sentence.text[sentence.spans[one].end : sentence.spans[other].start])
        first, last = sorted(days.values())
        return f"range:{first}..{last}" if first < last and not is_apart else None

    def _as_a_window(self, place: int, found: str | None) -> str | None:
        """In "its 3-month return as of 1 May" the day ends the window."""
        cutoffs = [span.period for span in self._in.spans[:200] if isinstance(span, When) and span.role == "cutoff"]
        if not cutoffs or not found:
            return found
        window = (
            found
            if found != cutoffs[0]
            else self._in.nearest(place, lambda each: None if self._day(each) else self.period(each))
        )
        with suppress(InvalidRequest):
            if window and (day := Period(cutoffs[0]).day) != self._today and not Period(window).value:
                days = periods.resolve(window, day)
                return f"range:{days.anchor}..{days.end}"
        return window or found

    def _attached(self, place: int) -> str | None:
        def period(each: int) -> str | None:
            return self.period(each) if _TO_ITS_PERIOD.fullmatch(self._in.gap(each - 1)) else None

        return self._in.attached(place, _HANGS, period)

    def _in_turn(self, place: int) -> str | None:
        when = self._in.in_turn(place, self.period, or_after=True)
        return None if when is None else self.period(when)

    def _in_its_clause(self, place: int) -> str | None:
        sentence = self._in
        return sentence.first(
            (*sentence.own(place, sentence.before(place)), *sentence.own(place, sentence.after(place))), self.period
        )

    def looks_back(self, place: int) -> bool:
        """As in "up from $5 a year earlier", and the first figure of "from $5 to $7 in 2024"."""
        sentence = self._in
        near = (*sentence.own(place, sentence.after(place)), *sentence.own(place, sentence.before(place)))
        is_named = any(
            sentence.cue([each], "year_before")
            and "yoy" not in sentence.said(each)
            and not re.search("y/y|o(?:ver|n).year", sentence.said(each))
            for each in near
        )
        is_a_start = re.search(r"\bfrom (?:\w+ )?$", sentence.lead(place)) and not self.has_its_own(place)
        return bool(is_a_start or (is_named and not self.has_its_own(place) and place != sentence.figures[0]))


def _is_a_metric(span: Span | None) -> bool:
    return isinstance(span, Term) and bool(span.metric)
