"""Rules for periods that the reader gives in pieces: ranges, lists and glosses. They follow those of places.py."""

from dataclasses import replace
from datetime import date

from tieout.domain import fiscal
from tieout.domain.meaning import Phrase, Time
from tieout.domain.period import Period
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token, first_with, holds

rules = Rules()


def time_of(token: Token) -> Time:
    return token.meaning.times[0]


def during(calendar: str, meant: str | None = None) -> Phrase:
    return Phrase(times=(Time(calendar, meant or calendar),))


def _are_listed(first: Token, second: Token) -> bool:
    """Beside a plain year, a period after a comma is another one, unless it says when that year ended."""
    plain = [time_of(each).meant(False) for each in (first, second)]
    years = [each.value for each in plain if each.form == "year"]
    return bool(years) and not any(each.form == "year_ended" and each.value.startswith(years[0]) for each in plain)


@rules("in ^both ^TIME >^AND >in? >^TIME")
def in_both(link: Token, _: Token, time: Token, *__: Token | None) -> Made:
    return [link, replace(time, phrase=time.meaning.marked("each"))]


@rules("#all ^of? >^TIME")
def in_each_of_them(_: Token, __: Token | None, time: Token) -> Made:
    return None if time.has("UNTIL") else Token(0, 0, "in", frozenset({"LINK"}))


@rules("each|every_one|every ^of ^TIME")
def each_of_a_run(_: Token, __: Token, time: Token) -> Made:
    return (
        replace(time, phrase=time.meaning.marked("each"))
        if len(time.meaning.times) == 1 and time_of(time).meant(True).form in ("trailing", "range", "fiscal_run")
        else time
    )


@rules("DURATION ^HYPHEN? ^old")
def an_age(*_: Token | None) -> Made:
    return []


@rules("HAS_RANK ^DURATION >^#percent|MOVE|=return|PERCENT_WORD")
def in_one_day(rank: Token, length: Token, _: Token) -> Made:
    """ "Its largest one-day gain" is of any day, and not of the last."""
    return [rank, tagged(phrase=Phrase(unit="day"))] if time_of(length).calendar == "last_1_days" else None


@rules("<SIDE|than|VERSUS|DISTANCE ^#it|their? ^DURATION >^LINE|UNIT?")
def an_average_by_its_length(_: Token, __: Token | None, length: Token, after: Token | None) -> Made:
    """ "Above the 200-day" is of the moving average."""
    period = time_of(length).meant(False)
    is_one = (
        period.form == "trailing" and period.length[1] == "day" and period.length[0] in (20, 50, 100, 200) and not after
    )
    return Phrase(measure=f"sma_{period.length[0]}") if is_one else None


@rules("<OWNER|#it ^DURATION >^MOVE|SIDE|CROSS")
def an_average_that_moves(owner: Token, length: Token, _: Token) -> Made:
    return an_average_by_its_length(owner, None, length, None)


@rules("<LINE ^ma|sma|dma")
def the_average_by_its_initials(average: Token, _: Token) -> Made:
    return [] if str(average.meaning.measure).startswith("sma_") else None


@rules("TIME ^OPEN ^TIME ^CLOSE", "TIME ^COMMA ^TIME ^COMMA|STOP?")
def a_period_twice(first: Token, link: Token, second: Token, after: Token | None) -> Made:
    """As in "fiscal 2025 (year ended September 2025)" and "the December quarter (fiscal Q1)"."""
    one, other = time_of(first).meant(True), time_of(second).meant(True)
    kinds = {one.form, other.form}
    if link.has("COMMA") and _are_listed(first, second):
        return None
    if kinds in ({"fiscal_year", "year_ended"}, {"fiscal_quarter", "quarter_ended"}, {"ttm"}):
        kept = first if one.form != "year_ended" and one.form != "quarter_ended" else second
        return [kept, *([after] if after and not after.has("CLOSE") else [])]
    return None


@rules("UNIT ^out? ^of ^TIME >^to|through|HYPHEN|DASH >^TIME")
def one_of_a_run(unit: Token, _: Token | None, __: Token, time: Token, *___: Token) -> Made:
    """In "its best year of FY22-FY26" the unit is not the first period's."""
    return [unit, Token(0, 0, "among", frozenset({"LINK"})), time]


@rules("TIME ^OWNER? ^HYPHEN? ^UNIT", "UNIT ^that|which? ^ended|ending|END_OF|to|of? ^in|on? ^TIME")
def a_period_with_its_unit(*tokens: Token | None) -> Made:
    """As in "the September quarter", "full year 2025" and "the year ended June 2024"."""
    time = first_with(tokens, "TIME")
    unit = first_with(tokens, "UNIT")
    period, kind, link = time_of(time).meant(False), unit.meaning.unit, tokens[-3]
    if unit.has("ADJECTIVE|#each") or len(time.meaning.times) > 1:
        return None
    if period.form == "range" and kind == "quarter" and all(each and each.form == "month" for each in period.ends):
        window = period.window(date.max)  # "the October to December quarter"
        return (
            replace(time, phrase=during(period, Period.ended(kind, window.end)))
            if (window.end - window.start).days < 93
            else None
        )
    is_ended = bool(link and link.has("ended|ending|END_OF|to"))
    if period.form in ("month", "on") and kind in ("quarter", "year") and (is_ended or tokens[0] is time):
        end = Period.ended(kind, period.window(date.max).end)
        return replace(time, phrase=during(end))
    if (period.form, kind) in (
        ("year", "year"),
        ("fiscal_year", "year"),
        ("quarter", "quarter"),
        ("fiscal_quarter", "quarter"),
        ("month", "month"),
        ("on", "day"),
    ):
        meant = _as_a_calendar_year(time_of(time)) if "calendar" in unit.word else time_of(time)
        is_fiscal = unit.word.startswith(("fiscal", "financial", "fy"))
        return replace(time, phrase=during(time_of(time).fiscal if is_fiscal else period, meant.fiscal))
    return None


@rules("TIME ^OPEN ^TIME ^CLOSE", "TIME ^COMMA TIME >^COMMA|STOP >^AND? >^TIME?")
def a_quarter_glossed(first: Token, link: Token, second: Token, *after: Token | None) -> Made:
    if link.has("COMMA") and (after[-1] or _are_listed(first, second)):
        return None
    kinds = {time_of(each).meant(True).form: each for each in (first, second)}
    named = next((kinds[form] for form in ("fiscal_year", "fiscal_quarter", "latest_quarter") if form in kinds), None)
    return (
        named if len(kinds) == 2 and kinds.keys() & {"quarter_ended", "year_ended", "month", "trailing", "on"} else None
    )


@rules("calendar ^TIME")
def a_calendar_half(_: Token, time: Token) -> Made:
    period = time_of(time).meant(False)
    if period.form != "half":
        return None
    window = period.window(date.max)
    return replace(
        time, phrase=during(period, Period(f"month:{window.start:%Y-%m}").until(Period(f"month:{window.end:%Y-%m}")))
    )


@rules("TIME ^OWNER? ^TIME", "TIME ^of|in ^TIME")
def a_quarter_of_a_year(first: Token, _: Token | None, second: Token) -> Made:
    by_form = {time_of(each).meant(True).form: each for each in (first, second)}
    year = by_form.get("fiscal_year")
    if year and (quarter := by_form.get("latest_quarter")):
        named = f"{time_of(year).fiscal}-{time_of(quarter).fiscal}"
        return during(named if time_of(year).meant(False).is_fiscal else f"quarter:{named[2:]}", named)
    if year and (ended := by_form.get("on")) and "q" in ended.word:  # "the end of Q2 FY2025"
        month = time_of(ended).meant(False).window(date.max).end.month
        return during(f"{time_of(year).fiscal}-Q{(month + 2) // 3}")
    if first.has("trailing") and second.has("DURATION"):
        return replace(second, own_tags=frozenset())
    if len(by_form) == 1 and "ttm" in by_form:
        return second if first.has("NOW") else first
    if year and by_form.keys() & {"year_ended"}:
        return year
    return None


@rules("between =close on|of TIME ^AND =close on|of TIME")
def between_two_closes(*tokens: Token) -> Made:
    return a_range(*tokens)


@rules("<from TIME ^close_to TIME ^=close?")
def from_one_close_to_another(_: Token, first: Token, __: Token, last: Token, ___: Token | None) -> Made:
    return a_range(first, last)


@rules("<from|to|since|through|until|between|AND ^=close ^on|of >^TIME", "<at ^=close ^of >^TIME")
def the_close_of_a_day(link: Token, close: Token, *_: Token) -> Made:
    """In "from the close on 3 May to ..." the word only says when in the day."""
    return Token(0, 0, "of", frozenset({"LINK"})) if close.word == "close" and not link.has("AND") else None


@rules("<between|from|AND|to|since TIME ^=close >^AND|to|through|STOP|COMMA?")
def a_days_close(_: Token, time: Token, close: Token, __: Token | None) -> Made:
    return [time] if close.word == "close" and time_of(time).meant(False).form == "on" else None


@rules("<at TIME ^=close >^STOP|COMMA?")
def at_a_days_close(_: Token, time: Token, close: Token, __: Token | None) -> Made:
    is_a_day = close.word == "close" and time_of(time).meant(False).form == "on"
    return [time, tagged(phrase=Phrase(hints=("close",)))] if is_a_day else None


@rules("since|between|from|after? #it? VAGUE|=split|=last_split_date TIME", "since? TIME ^VAGUE")
def an_occasion_with_its_date(*tokens: Token | None) -> Made:
    """In "since the election in November 2024" the date says all."""
    time = first_with(tokens, "TIME")
    is_led = bool(tokens[0] and not tokens[0].has("TIME")) or holds(tokens, "VAGUE")
    return time if is_led and time_of(time).meant(False).form in ("since", "range") else None


@rules("VERSUS|than|from|over #then ^of|in? TIME")
def against_the_same_part(_: Token, __: Token, ___: Token | None, time: Token) -> Made:
    """As in "the same quarter of the prior year"."""
    is_a_year_before = time.word.endswith(("prior year", "previous year", "last year", "preceding year"))
    return (
        Phrase(steps=frozenset({"move"}), marks=frozenset({"yearly", "against_before"})) if is_a_year_before else None
    )


@rules("at ^the? ^start|beginning ^of ^TIME", "entering ^TIME", "going ^into ^TIME")
def at_the_start_of_a_fiscal_period(*tokens: Token) -> Made:
    period = time_of(tokens[-1]).meant(True)
    if period.form not in ("fiscal_year", "fiscal_quarter"):
        return tagged("UNKNOWN")
    return tokens[-1].meaning.but(terms={"back": 1 if period.quarter else 4})


@rules("when TIME ^closed|ended|finished")
def when_it_ended(_: Token, time: Token, __: Token) -> Made:
    return time.meaning.marked("at_end")


@rules("COUNT >^#each >TIME", "COUNT >^TIME >^UNIT")
def so_many_in_that_span(*_: Token) -> Made:
    return []


@rules("at ^PLAIN ^COLON ^PLAIN")
def a_time_of_day(*_: Token) -> Made:
    return Phrase(terms={"refuse": "intraday"})


@rules("from? TIME ^onwards|onward|on >^STOP|COMMA?")
def from_then_on(link: Token | None, time: Token, word: Token, _: Token | None) -> Made:
    if word.has("on") and not (link and _):
        return None
    return (
        during(*(time_of(time).meant(each).until(None) for each in (False, True)))
        if time_of(time).meant(True).year
        else None
    )


@rules("before ^TIME")
def before_a_period(_: Token, time: Token) -> Made:
    return Token(0, 0, f"before {time.word}", frozenset({"NO_PERIOD"}))


@rules("TIME ^to|through|thru|until|till|HYPHEN|DASH ^end? ^of? ^TIME", "between ^TIME ^AND ^end? ^TIME", tags="RANGE")
def a_range(*tokens: Token | None) -> Made:
    first, last = (each for each in tokens if each and each.has("TIME"))
    start, end = time_of(first).meant(False), time_of(last).meant(False)
    if (
        start.form == "trailing"
        and (start.length == (12, "month") or first.word.endswith("12 months"))
        and end.form in ("month", "on")
    ):
        return during(Period.ended("year", end.window(date.max).end))
    if start.form == "trailing" and start.length[1] == "year":  # "three years through 2023"
        return last.meaning.but(terms={"span": start.length[0]})
    if start.form == "since":
        start = start.ends[0]
    try:
        return during(start.until(None if last.has("NOW") else end))
    except ValueError:
        return Phrase(times=(time_of(first), time_of(last)), marks=frozenset({"from_to"}))


@rules("TIME ^UNTIL", tags="RANGE")
def from_one_until_another(first: Token, last: Token) -> Made:
    return a_range(first, last)


@rules("since|after end? of? TIME")
def since_a_fiscal_period(link: Token, __: Token, ___: Token, time: Token) -> Made:
    period = time_of(time).meant(True)
    if link.has("after") and period.form in ("fiscal_year", "fiscal_quarter"):
        period = Period(fiscal.shifted(period, 1 if period.quarter else 4))
    return during(period.until(None)) if period.form in ("fiscal_year", "fiscal_quarter", "on") else None


@rules("HAS_RANK|MOVE ^than #it? TIME")
def than_on_a_day(way: Token, _: Token, __: Token | None, time: Token) -> Made:
    """ "Is it higher than a year ago?" asks of its move since."""
    period = time_of(time).meant(False)
    if period.form != "on" or way.word not in ("higher", "lower", "higher or lower"):
        return None
    sign = {"higher": 1, "lower": -1}.get(way.word, 0)
    return Phrase(times=(Time.of(period.until(None)),), steps=frozenset({"move"}), sign=sign, marks=frozenset({"verb"}))


@rules("from|using TIME ^of ^prices|data|closes|#table")
def from_so_much_data(_: Token, time: Token, *__: Token) -> Made:
    return [time]


@rules("VERSUS|than|over|from|on|with|to BEFORE|NO_YEAR|TIME")
def against_the_period_before(link: Token, time: Token) -> Made:
    """ "Revenue vs last year" is its change."""
    is_last_year = time.word in ("last year", "a year ago", "1 year ago", "one year ago", "this time last year")
    is_prior = (
        any(each in time.word.split() for each in ("prior", "previous", "preceding"))
        and link.has("VERSUS|than|SIDE")
        and not any(map(str.isdigit, time.word))
    )
    shift = str(
        time.meaning.terms.get(
            "shift",
            "-year" if is_last_year and link.has("VERSUS|than") else f"-{time.word.split()[-1]}" if is_prior else "",
        )
    )
    marks = {"-year": "yearly", "-quarter": "sequential"}
    return (
        Phrase(steps=frozenset({"move"}), marks=frozenset({marks[shift], "against_before"})) if shift in marks else None
    )


@rules("SIDE BEFORE|NO_YEAR ^OWNER?")
def above_the_period_before(side: Token, time: Token, _: Token | None) -> Made:
    moved, sign = against_the_period_before(side, time), {">": 1, "<": -1}.get(side.meaning.terms["side"])
    return moved.but(sign=sign).marked("verb") if isinstance(moved, Phrase) and sign else None


@rules("how_many ^of TIME")
def in_how_many_of_them(asking: Token, _: Token, time: Token) -> Made:
    """As in "in how many of the last 8 quarters"."""
    period = time_of(time).meant(True)
    unit = period.length[1] if period.form == "trailing" and period.length[0] > 1 else None
    return join(asking, time, Phrase(unit=unit)) if unit in ("quarter", "year") else None


@rules("<up|down ^on ^TIME", "<PERCENT_WORD|#how_much ^on ^TIME")
def up_on_a_year(_: Token, __: Token, time: Token) -> Made:
    is_a_year = time_of(time).meant(False).form in ("fiscal_year", "year") and not time.has("NO_YEAR")
    return time.meaning.marked("versus", "base") if is_a_year else None


@rules("TIME ^COMMA|OPEN? ^DEFINES ^COMMA? TIME")
def a_period_explained(*tokens: Token | None) -> Made:
    """As in "4Q25, i.e. October to December"."""
    first = tokens[0]
    return first if first and time_of(first).meant(False).is_fiscal else tokens[-1]


@rules("TIME ^COMMA? ^AND|OR|VERSUS|SLASH|OVER|with? ^in|for|on|at|over? ^end? ^of? ^TIME")
def periods(first: Token, comma: Token | None, link: Token | None, *rest: Token | None) -> Made:
    second = rest[-1]
    assert second
    are_years = (
        all(time.meant(True).form == "fiscal_year" for time in (*first.meaning.times, *second.meaning.times))
        and second.start - first.end == 1
    )
    if (
        not (comma or link or are_years)
        or (comma and comma.has("COLON|DASH"))
        or (link and link.has("OVER") and not (time_of(second).meant(True).year or time_of(second).meant(False).year))
    ):
        return None
    if first.meaning.times == second.meaning.times:
        return None  # "up in 2025 with 2025 volatility under 40%" says it again for another measure
    times = [*first.meaning.times, *second.meaning.times]
    year = Period(fiscal.as_fiscal(times[-1].fiscal)).year
    if (
        first.has("NO_YEAR")
        and Period(times[0].fiscal).form == "latest_quarter"
        and Period(times[-1].fiscal).quarter
        and year
    ):
        times[0] = Time.of(f"FY{year}-{times[0].fiscal}")  # "Q1 and Q2 of fiscal 2025"
    if times[0].meant(False).form == "year" and times[0].meant(True).form == "year_ended":
        times = [_as_a_calendar_year(each) for each in times]  # "calendar 2021 and 2022" says it of both
    marks = {"versus"} if link and link.has("VERSUS|OVER|with") else set()
    return Phrase(times=tuple(dict.fromkeys(times)), marks=first.meaning.marks | marks)


def _as_a_calendar_year(time: Time) -> Time:
    period = time.meant(False)
    return Time(period, Period.ended("year", period.window(date.max).end)) if period.form == "year" else time


@rules("COUNTRY ^COMMA? ^AND|OR|VERSUS? ^COUNTRY", tags="COUNTRY")
def economies(first: Token, _: Token, __: Token, second: Token) -> Made:
    return Phrase(terms={"countries": (*first.meaning.terms["countries"], *second.meaning.terms["countries"])})


@rules(
    "all|#all|those|these|#them ^COUNT|PLAIN",
    "<of|among|between|across ^COUNT >^COMMA|STOP|BREAK|LINK|#many|UNIT|ADJECTIVE",
)
def so_many_of_them(lead: Token, count: Token, *_: Token) -> Made:
    is_a_count = count.figure.value in range(2, 13)
    return Phrase(marks=frozenset({"them", *lead.meaning.marks})) if is_a_count else None


@rules("first ^DURATION TIME")
def the_first_months_of_a_year(_: Token, length: Token, year: Token) -> Made:
    months = {"last_3_months": 3, "last_6_months": 6, "last_9_months": 9, "last_2_quarters": 6, "last_3_quarters": 9}
    count, named = months.get(length.meaning.times[0].fiscal), year.meaning.times[0].meant(True)
    if not count or named.form != "fiscal_year":
        return None
    run = f"{named}-Q1..{named}-Q{count // 3}" if count > 3 else f"{named}-Q1"
    is_fiscal = year.meaning.times[0].meant(False).is_fiscal
    time = Time(run if is_fiscal else f"range:{named.year}-01..{named.year}-{count:02}", run)
    return Phrase(times=(time,), said={"times": f"first {length.word} {year.word}"})
