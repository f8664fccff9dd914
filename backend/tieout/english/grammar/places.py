"""Rules for whom and when: lists of companies, and periods that the reader gives in pieces."""

from dataclasses import replace
from datetime import date

from tieout.domain import fiscal
from tieout.domain.meaning import Amount, Phrase, Time
from tieout.domain.period import Period
from tieout.english import directory
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import NOTHING, Token, holds

rules = Rules()


def _time(token: Token) -> Time:
    return token.meaning.times[0]


def _at(calendar: str, meant: str | None = None) -> Phrase:
    return Phrase(times=(Time(calendar, meant or calendar),))


@rules("COUNT ^PERCENT_WORD")
def percent_in_words(count: Token, _: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value / 100, "percent"))


@rules("COUNT|PLAIN ^HYPHEN? ^#points|#basis_points")
def points_in_words(count: Token, _: Token, unit: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value / (100 if unit.has("#points") else 1e4), "points"))


@rules("PLAIN ^times|x")
def so_many_times(count: Token, _: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value, "times"))


@rules("PLAIN ^times_earnings|times_sales|times_book|times_trailing_earnings")
def so_many_times_a_line(count: Token, multiple: Token) -> Made:
    return [replace(count, amount=Amount(count.figure.value, "times")), multiple]


@rules("PLAIN ^shares|share|shs|sh|units")
def so_many_shares(count: Token, _: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value, "shares"))


@rules("how_many ^PERCENT_WORD? ^#points|#basis_points|dollars|percent|euros")
def how_many_points(_: Token, __: Token | None, unit: Token) -> Made:
    return Phrase(marks=frozenset({"how_much", *(unit.meaning.marks or {"dollars"})}))


@rules("<MULTIPLE|SIDE ^book")
def book_value(_: Token, __: Token) -> Made:
    return Token(0, 0, "book", phrase=Phrase(measure="equity"))


@rules("PEERS ^UNKNOWN? ^CLASSES|CLASS ^sector|#many?", "<#it|SIDE|VERSUS ^UNKNOWN ^PEERS", tags="PEERS")
def rivals_of_a_kind(*tokens: Token | None) -> Made:
    return next(each for each in tokens if each and each.has("PEERS")).meaning


@rules("CLASS|CLASSES ^#many|#stock? >TIME? >^OPEN|COLON >^NAMED")
def a_class_that_is_listed(*_: Token | None) -> Made:
    return []


@rules("<#it|their ^peer|rival|competitor >^NAMED")
def its_rival(*_: Token) -> Made:
    return []


@rules("COUNT ^holdings|#many|#stock|positions >^COLON|OPEN|COMMA >^NAMED")
def so_many_that_are_listed(*_: Token) -> Made:
    return []


@rules("CLASS >^NAMED", "NAME ^OWNER >^NAMED")
def a_description(*_: Token) -> Made:
    """As in "the semiconductor fund SMH" and "Vanguard's VFIAX"."""
    return []


@rules("CLASS ^#many|#stock|sector|HAS_VIEWS", "CLASSES ^#many?", tags="NAMED CLASS_NAMED")
def an_industry(word: Token, noun: Token | None) -> Made:
    if noun and noun.has("investors", "shareholders", "holders"):
        return None
    if noun and noun.has("HAS_VIEWS") and not noun.has("#comps", "holdings"):
        return None
    named = Phrase(subjects=(f"@{word.word}",), said={"subjects": word.word})
    return join(named, noun if noun and noun.has("HAS_VIEWS") else None)


@rules("<NAMED ^a|b|c ^#stock")
def a_class_of_shares(_: Token, __: Token, noun: Token) -> Made:
    return [noun]


@rules("<NAMED ^OWNER? ^#stock|#many")
def a_companys_stock(_: Token, owner: Token | None, noun: Token) -> Made:
    return tagged("LINK", "ITS_STOCK", *(["OWNER"] if owner else []), *(["MEMBERS"] if noun.has("#many") else []))


@rules("SUBJECT ^ITS_STOCK")
def with_its_stock(subject: Token, noun: Token) -> Made:
    return replace(subject, phrase=subject.meaning.marked("members" if noun.has("MEMBERS") else "stock"))


@rules(
    "SUBJECT in|on ^VENUE ^exchange|listing?",
    "SUBJECT ^OWNER? ^VENUE ^HYPHEN? ^listing|listed|line|#stock",
    "VENUE ^HYPHEN? ^listed ^SUBJECT",
)
def listed_there(*tokens: Token | None) -> Made:
    """ "Toyota in Tokyo" is 7203.T."""
    subject, venue = (next(each for each in tokens if each and each.has(tag)) for tag in ("SUBJECT", "VENUE"))
    symbol = subject.meaning.subjects[0]
    there = symbol if symbol.endswith(venue.word) else directory.listing_at(symbol, venue.word)
    return replace(subject, phrase=subject.meaning.but(subjects=(there,)).marked("listed_there")) if there else None


@rules("<a|an SUBJECT ^like|such_as|companies_like ^SUBJECT")
def for_example(_: Token, __: Token, ___: Token, example: Token) -> Made:
    """In "an S&P fund like SPY" the first only describes the second."""
    return example


@rules("SUBJECT ^OPEN ^SUBJECT ^CLOSE")
def glossed(name: Token, _: Token, symbol: Token, __: Token) -> Made:
    return symbol if name.has("MARKET") or name.meaning.subjects == symbol.meaning.subjects else None


@rules("SWAP SUBJECT for|with|to SUBJECT")
def swapped(_: Token, old: Token, __: Token, new: Token) -> Made:
    return new.meaning.but(terms={"excluded": old.meaning.subjects}).marked("add")


@rules("<#yearly|#sequential ^COMMA? ^not ^#yearly|#sequential")
def not_that_comparison(*_: Token | None) -> Made:
    return []


@rules("not ^HAS_TERMS")
def not_what_is_declined(_: Token, word: Token) -> Made:
    return [] if "refuse" in word.meaning.terms and word.meaning.terms["refuse"] in ("intraday", "forecast") else None


@rules("HAS_RANK ^first|on_top|at_the_top")
def which_end_first(rank: Token, _: Token) -> Made:
    return (
        Phrase(marks=frozenset({"sorted"}), terms={"order": str(rank.meaning.rank)})
        if rank.word.endswith("st")
        else None
    )


@rules("PLAIN ^bucks|dollars")
def so_many_dollars(count: Token, _: Token) -> Made:
    return Token(0, 0, "", amount=Amount(count.figure.value, "money", "USD"))


@rules("<#correcting|LINE|COMMA ^COMMA? ^not ^LINE|TIME >^STOP|COMMA?")
def not_that_measure(before: Token, *_: Token | None) -> Made:
    """ "Return on equity, not assets" names what is not wanted."""
    return tagged("LINK", phrase=Phrase(marks=frozenset({"correcting"}))) if before.has("LINE", "COMMA") else None


@rules("COUNT|PLAIN ^more|further ^UNIT", tags="DURATION")
def so_many_more_years(count: Token, _: Token, unit: Token) -> Made:
    is_a_length = count.figure.value in range(1, 41) and unit.meaning.unit == "year"
    return _at(Period.last(int(count.figure.value), "year")).but(said={"times": "more years"}) if is_a_length else None


@rules("SLASH ^yr|year", tags="A_YEAR")
def a_year(*_: Token) -> Made:
    return Phrase(marks=frozenset({"a_year"}))


@rules("DURATION ^before|earlier|prior|later|after ^that|#it? >^STOP|COMMA?")
def so_long_before(length: Token, way: Token, that: Token | None, _: Token | None) -> Made:
    period = _time(length).meant(False)
    if period.form != "trailing" or period.length[1] != "year" or not (that or way.has("earlier", "later")):
        return None
    return Phrase(terms={"shift": "+year" if way.has("later", "after") else "-year", "shifts": period.length[0]})


@rules("<TIME ^COMMA|AND|SLASH ^AND? ^PLAIN")
def a_year_in_two_digits(earlier: Token, link: Token, _: Token | None, number: Token) -> Made:
    """As in "2021, 22 and 23"."""
    time, year = _time(earlier), _time(earlier).meant(True).year
    if not year or number.figure.value != year % 100 + 1 or time.meant(True).form != "fiscal_year":
        return None
    later = _at(*(each.replace(str(year), str(year + 1)) for each in (time.calendar, time.fiscal)))
    return [link, replace(number, amount=None, phrase=later)]


@rules("divide ORDINAL|latter|first|former|#it|LINE by")
def divide_one_by(_: Token, top: Token, __: Token) -> Made:
    return [top, tagged("DIVIDED")]


@rules(
    "ORDINAL|latter|first|former >^as|in|DIVIDED|MINUS|OVER|SHARE|LESS",
    "<of|DIVIDED|MINUS|OVER|SHARE|LESS ^ORDINAL|latter|first|former >STOP",
)
def one_of_the_last_two(*tokens: Token) -> Made:
    word = next(each for each in tokens if each.has("ORDINAL", "latter", "first", "former"))
    which = "latter" if word.has("second", "latter") else "former" if word.has("first", "former") else None
    return Phrase(measure=which, marks=frozenset({"previous"})) if which else None


@rules("ADD LINE to|onto ^that|this|#it")
def added_to_that(_: Token, line: Token, *__: Token) -> Made:
    return [tagged("PLUS"), line]


@rules("out|of|for ^of? ^every? ^MONEY|PLAIN ^dollars?")
def of_every_hundred(lead: Token, _: Token | None, __: Token | None, size: Token, ___: Token | None) -> Made:
    return [] if lead.has("out") and size.figure.value == 100 else None


@rules("<last|latest|past|recent ^COUNT|PLAIN ^UNIT", "COUNT ^UNIT")
def so_many_periods(*tokens: Token) -> Made:
    count, unit = tokens[-2:]
    if count.figure.value not in range(2, 41) or unit.has("#each") or unit.meaning.unit == "day":
        return None
    period = Period.last(int(count.figure.value), unit.meaning.unit or "year")
    calendar = Period.last(period.length[0] * 3, "month") if unit.meaning.unit == "quarter" else period
    is_of_each = len(tokens) == 2 or unit.has("ADJECTIVE")
    return tagged(
        *(["DURATION"] if len(tokens) == 2 else []),
        phrase=_at(calendar, period).but(unit=unit.meaning.unit if is_of_each else None),
    )


@rules("not|forget ^SUBJECT >^COMMA")
def not_that_one(_: Token, subject: Token, __: Token) -> Made:
    """ "Not Apple, Amazon" leaves out only the first."""
    return Phrase(terms={"excluded": subject.meaning.subjects}, marks=frozenset({"correcting"}))


@rules(
    "SUBJECT ^COMMA? ^AND|OR|VERSUS|SLASH|PLUS|nor|with|to? ^SUBJECT",
    "SUBJECT ^OWNER ^AND|OR|VERSUS|COMMA ^SUBJECT",
    tags="NAMED",
)
def companies(first: Token, between: Token | None, link: Token | None, second: Token) -> Made:
    is_far = not link and second.start - first.end > 6  # words that were passed over stand between
    if is_far or (between and between.has("COLON")) or first.has("CLASS_NAMED") != second.has("CLASS_NAMED"):
        return None
    marks = first.meaning.marks | second.meaning.marks
    marks |= (
        {"versus"} if link and link.has("VERSUS", "to", "with") else {"either"} if link and link.has("OR") else set()
    )
    terms = {"last_versus": second.meaning.subjects[0]} if link and link.has("VERSUS") else {}
    subjects = tuple(dict.fromkeys([*first.meaning.subjects, *second.meaning.subjects]))
    return Phrase(subjects=subjects, marks=marks | {f"against {each}" for each in terms.values()})


@rules("with|using NAMED as #it? PEERS")
def with_these_peers(_: Token, named: Token, *rest: Token | None) -> Made:
    return join(rest[-1], Phrase(terms={"versus": named.meaning.subjects}))


@rules("but_not ^in|for|during|over? ^TIME")
def but_not_then(word: Token, _: Token | None, time: Token) -> Made:
    return [replace(word, word="but", own_tags=frozenset({"BREAK"})), replace(time, phrase=time.meaning.marked("not"))]


@rules("leave|leaving|take|keep SUBJECT out|aside #it?")
def left_aside(_: Token, subject: Token, *__: Token) -> Made:
    return Phrase(terms={"excluded": subject.meaning.subjects})


@rules(
    "<GROUP|CLASS_NAMED|#them|#mine ^COMMA? ^MINUS|LESS ^SUBJECT",
    "<PHRASE? COMMA? EXCEPT|drop|dropped|not|sold SUBJECT",
)
def left_out(before: Token | None, _: Token | None, word: Token, subject: Token) -> Made:
    if word.has("drop", "dropped", "sold") and (before or subject.start - word.end > 1):
        return None
    return Phrase(terms={"excluded": subject.meaning.subjects})


@rules("HAS_TERMS ^COMMA|AND? ^AND? ^HAS_TERMS")
def several_left_out(first: Token, _: Token | None, __: Token | None, second: Token) -> Made:
    one, other = (each.meaning.terms.get("excluded") for each in (first, second))
    return (
        first.meaning.but(terms={"excluded": (*one, *other)})
        if one and other and not second.has("HAS_SUBJECTS")
        else None
    )


@rules("#all ^of? >^TIME")
def in_each_of_them(_: Token, __: Token | None, time: Token) -> Made:
    return None if time.has("UNTIL") else Token(0, 0, "in", frozenset({"LINK"}))


@rules("each|every_one|every ^of ^TIME")
def each_of_a_run(_: Token, __: Token, time: Token) -> Made:
    return (
        replace(time, phrase=time.meaning.marked("each"))
        if len(time.meaning.times) == 1 and _time(time).meant(True).form in ("trailing", "range", "fiscal_run")
        else time
    )


@rules("<SIDE|than|VERSUS|DISTANCE ^#it|their? ^DURATION >^LINE|UNIT?")
def an_average_by_its_length(_: Token, __: Token | None, length: Token, after: Token | None) -> Made:
    """ "Above the 200-day" is of the moving average."""
    period = _time(length).meant(False)
    is_one = (
        period.form == "trailing" and period.length[1] == "day" and period.length[0] in (20, 50, 100, 200) and not after
    )
    return Phrase(measure=f"sma_{period.length[0]}") if is_one else None


@rules("TIME ^OPEN ^TIME ^CLOSE", "TIME ^COMMA ^TIME ^COMMA|STOP?")
def a_period_twice(first: Token, _: Token, second: Token, after: Token | None) -> Made:
    """As in "fiscal 2025 (year ended September 2025)" and "the December quarter (fiscal Q1)"."""
    one, other = _time(first).meant(True), _time(second).meant(True)
    kinds = {one.form, other.form}
    if kinds in ({"fiscal_year", "year_ended"}, {"fiscal_quarter", "quarter_ended"}, {"ttm"}):
        kept = first if one.form != "year_ended" and one.form != "quarter_ended" else second
        return [kept, *([after] if after and not after.has("CLOSE") else [])]
    return None


@rules("TIME ^OWNER? ^HYPHEN? ^UNIT", "UNIT ^that|which? ^ended|ending|END_OF|to|of? ^in|on? ^TIME")
def a_period_with_its_unit(*tokens: Token | None) -> Made:
    """As in "the September quarter", "full year 2025" and "the year ended June 2024"."""
    time = next(each for each in tokens if each and each.has("TIME"))
    unit = next(each for each in tokens if each and each.has("UNIT"))
    period, kind, link = _time(time).meant(False), unit.meaning.unit, tokens[-3]
    if unit.has("ADJECTIVE", "#each") or len(time.meaning.times) > 1:
        return None
    if period.form == "range" and kind == "quarter" and all(each and each.form == "month" for each in period.ends):
        window = period.window(date.max)  # "the October to December quarter"
        return (
            replace(time, phrase=_at(period, Period.ended(kind, window.end)))
            if (window.end - window.start).days < 93
            else None
        )
    is_ended = bool(link and link.has("ended", "ending", "END_OF", "to"))
    if period.form in ("month", "on") and kind in ("quarter", "year") and (is_ended or tokens[0] is time):
        end = Period.ended(kind, period.window(date.max).end)
        return replace(time, phrase=_at(end))
    if (period.form, kind) in (
        ("year", "year"),
        ("fiscal_year", "year"),
        ("quarter", "quarter"),
        ("fiscal_quarter", "quarter"),
        ("month", "month"),
    ):
        calendar = (
            Period.ended("year", period.window(date.max).end)
            if "calendar" in unit.word and period.form == "year"
            else None
        )
        is_fiscal = unit.word.startswith(("fiscal", "financial", "fy"))
        return replace(time, phrase=_at(_time(time).fiscal if is_fiscal else period, calendar or _time(time).fiscal))
    return None


@rules("TIME ^OPEN ^TIME ^CLOSE", "TIME ^COMMA TIME >^COMMA|STOP")
def a_quarter_glossed(first: Token, _: Token, second: Token, __: Token) -> Made:
    kinds = {_time(each).meant(True).form: each for each in (first, second)}
    named = next((kinds[form] for form in ("fiscal_year", "fiscal_quarter", "latest_quarter") if form in kinds), None)
    return (
        named if len(kinds) == 2 and kinds.keys() & {"quarter_ended", "year_ended", "month", "trailing", "on"} else None
    )


@rules("calendar ^TIME")
def a_calendar_half(_: Token, time: Token) -> Made:
    period = _time(time).meant(False)
    if period.form != "half":
        return None
    window = period.window(date.max)
    return replace(
        time, phrase=_at(period, Period(f"month:{window.start:%Y-%m}").until(Period(f"month:{window.end:%Y-%m}")))
    )


@rules("TIME ^OWNER? ^TIME", "TIME ^of|in ^TIME")
def a_quarter_of_a_year(first: Token, _: Token | None, second: Token) -> Made:
    by_form = {_time(each).meant(True).form: each for each in (first, second)}
    year = by_form.get("fiscal_year")
    if year and (quarter := by_form.get("latest_quarter")):
        named = f"{_time(year).fiscal}-{_time(quarter).fiscal}"
        return _at(named if _time(year).meant(False).is_fiscal else f"quarter:{named[2:]}", named)
    if year and (ended := by_form.get("on")) and "q" in ended.word:  # "the end of Q2 FY2025"
        month = _time(ended).meant(False).window(date.max).end.month
        return _at(f"{_time(year).fiscal}-Q{(month + 2) // 3}")
    if len(by_form) == 1 and "ttm" in by_form:
        return second if first.has("NOW") else first
    if year and by_form.keys() & {"year_ended"}:
        return year
    return None


@rules("<from|to|since|through|until|between|AND ^=close ^on|of >^TIME", "<at ^=close ^of >^TIME")
def the_close_of_a_day(link: Token, close: Token, *_: Token) -> Made:
    """In "from the close on 3 May to ..." the word only says when in the day."""
    return Token(0, 0, "of", frozenset({"LINK"})) if close.word == "close" and not link.has("AND") else None


@rules("<between|from|AND|to|since TIME ^=close >^AND|to|through|STOP|COMMA?")
def a_days_close(_: Token, time: Token, close: Token, __: Token | None) -> Made:
    return [time] if close.word == "close" and _time(time).meant(False).form == "on" else None


@rules("since|between|from|after? #it? VAGUE|=split|=last_split_date TIME", "TIME ^VAGUE")
def an_occasion_with_its_date(*tokens: Token | None) -> Made:
    """In "since the election in November 2024" the date says all."""
    time = next(each for each in tokens if each and each.has("TIME"))
    is_led = bool(tokens[0] and not tokens[0].has("TIME")) or holds(filter(None, tokens), "VAGUE")
    return time if is_led and _time(time).meant(False).form in ("since", "range") else None


@rules("VERSUS|than|from|over #then ^of|in? TIME")
def against_the_same_part(_: Token, __: Token, ___: Token | None, time: Token) -> Made:
    """As in "the same quarter of the prior year"."""
    is_a_year_before = time.word.endswith(("prior year", "previous year", "last year", "preceding year"))
    return (
        Phrase(steps=frozenset({"move"}), marks=frozenset({"yearly", "against_before"})) if is_a_year_before else None
    )


@rules("at ^PLAIN ^COLON ^PLAIN")
def a_time_of_day(*_: Token) -> Made:
    return Phrase(terms={"refuse": "intraday"})


@rules("from? TIME ^onwards|onward|on >^STOP|COMMA?")
def from_then_on(link: Token | None, time: Token, word: Token, _: Token | None) -> Made:
    if word.has("on") and not (link and _):
        return None
    return (
        _at(*(_time(time).meant(each).until(None) for each in (False, True))) if _time(time).meant(True).year else None
    )


@rules("before ^TIME")
def before_a_period(_: Token, time: Token) -> Made:
    return Token(0, 0, f"before {time.word}", frozenset({"NO_PERIOD"}))


@rules("TIME ^to|through|thru|until|till|HYPHEN|DASH ^end? ^of? ^TIME", "between ^TIME ^AND ^end? ^TIME", tags="RANGE")
def a_range(*tokens: Token | None) -> Made:
    first, last = (each for each in tokens if each and each.has("TIME"))
    start, end = _time(first).meant(False), _time(last).meant(False)
    if (
        start.form == "trailing"
        and (start.length == (12, "month") or first.word.endswith("12 months"))
        and end.form in ("month", "on")
    ):
        return _at(Period.ended("year", end.window(date.max).end))
    if start.form == "trailing" and start.length[1] == "year":  # "three years through 2023"
        return last.meaning.but(terms={"span": start.length[0]})
    if start.form == "since":
        start = start.ends[0]
    try:
        return _at(start.until(None if last.has("NOW") else end))
    except ValueError:
        return Phrase(times=(_time(first), _time(last)), marks=frozenset({"from_to"}))


@rules("TIME ^UNTIL", tags="RANGE")
def from_one_until_another(first: Token, last: Token) -> Made:
    return a_range(first, last)


@rules("since|after ^end? ^of? ^TIME")
def since_a_fiscal_period(link: Token, __: Token, ___: Token, time: Token) -> Made:
    period = _time(time).meant(True)
    if link.has("after") and period.form in ("fiscal_year", "fiscal_quarter"):
        period = Period(fiscal.shifted(period, 1 if period.quarter else 4))
    return _at(period.until(None)) if period.form in ("fiscal_year", "fiscal_quarter") else None


@rules("HAS_RANK|MOVE ^than #it? TIME")
def than_on_a_day(way: Token, _: Token, __: Token | None, time: Token) -> Made:
    """ "Is it higher than a year ago?" asks of its move since."""
    period = _time(time).meant(False)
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
        and link.has("VERSUS", "than")
        and not any(map(str.isdigit, time.word))
    )
    shift = str(
        time.meaning.terms.get(
            "shift",
            "-year" if is_last_year and link.has("VERSUS", "than") else f"-{time.word.split()[-1]}" if is_prior else "",
        )
    )
    marks = {"-year": "yearly", "-quarter": "sequential"}
    return (
        Phrase(steps=frozenset({"move"}), marks=frozenset({marks[shift], "against_before"})) if shift in marks else None
    )


@rules("TIME ^COMMA|OPEN? ^DEFINES ^COMMA? TIME")
def a_period_explained(*tokens: Token | None) -> Made:
    """As in "4Q25, i.e. October to December"."""
    first = tokens[0]
    return first if first and _time(first).meant(False).is_fiscal else tokens[-1]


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
        or (comma and comma.has("COLON", "DASH"))
        or (link and link.has("OVER") and not _time(second).meant(True).year)
    ):
        return None
    times = [*first.meaning.times, *second.meaning.times]
    year = Period(fiscal.as_fiscal(times[-1].fiscal)).year
    if (
        first.has("NO_YEAR")
        and Period(times[0].fiscal).form == "latest_quarter"
        and Period(times[-1].fiscal).quarter
        and year
    ):
        times[0] = Time.of(f"FY{year}-{times[0].fiscal}")  # "Q1 and Q2 of fiscal 2025"
    marks = {"versus"} if link and link.has("VERSUS", "OVER", "with") else set()
    return Phrase(times=tuple(dict.fromkeys(times)), marks=first.meaning.marks | marks)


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


def with_lengths_placed(tokens: list[Token]) -> list[Token]:
    """In "the 3-year CAGR through 2023" one period is given in two parts, and in "3-year, 2021 to 2024" twice."""
    lengths = [
        each
        for each in tokens
        if each.has("DURATION") and _time(each).meant(False).form == "trailing" and len(each.meaning.times) == 1
    ]
    others = [
        each
        for each in tokens
        if each.has("HAS_TIMES") and not each.has("DURATION", "NOW") and _time(each).fiscal != "ttm"
    ]
    if len(lengths) == 1 and others:
        (count, unit), period = _time(lengths[0]).meant(False).length, _time(others[0]).meant(True)
        is_a_run = period.form in ("range", "fiscal_run") or len(others[0].meaning.times) > 1
        if is_a_run or (
            unit == "year"
            and period.form == "fiscal_year"
            and len(others) == 1
            and (others[0].has("UNTIL") or "-" in lengths[0].word)
        ):
            ending = (
                replace(others[0], phrase=others[0].meaning.but(unit=lengths[0].meaning.unit))
                if is_a_run
                else replace(others[0], own_tags=frozenset(), phrase=others[0].meaning.but(terms={"span": count}))
            )
            tokens = [ending if each is others[0] else each for each in tokens if each is not lengths[0]]
    tokens = [
        replace(each, own_tags=frozenset())
        if each.has("UNTIL") and n and tokens[n - 1].has("#all", "held", "right")
        else each
        for n, each in enumerate(tokens)
    ]
    since = [each for each in tokens if each.has("TIME") and _time(each).meant(False).form == "since"]
    until = [each for each in tokens if each.has("UNTIL")]
    if len(since) == len(until) == 1 and isinstance(whole := a_range(since[0], until[0]), Phrase):
        tokens = [replace(each, phrase=whole) if each is since[0] else each for each in tokens if each is not until[0]]
    return [
        Token(each.start, each.end, each.word, frozenset({"NO_PERIOD"})) if each.has("UNTIL") else each
        for each in tokens
    ]


def with_the_market_placed(tokens: list[Token]) -> list[Token]:
    """Beside a company "the market" is the index only where the two are compared, and not in "the market pays"."""
    if not holds(tokens, "NAMED"):
        return tokens
    compares = ("SIDE", "VERSUS", "than", "AND", "OR", "with", "to", "MINUS", "LESS", "as", "OPEN", "COMMA")
    kept = []
    for before, each, after in zip([NOTHING, *tokens], tokens, [*tokens[1:], NOTHING], strict=False):
        is_compared = before.has(*compares) and not after.has("#spend", "then", "HAS_HINTS", "#supposing")
        is_a_subject = after.has("OWNER", "MOVE", "OPEN") or each.word.endswith(" s")
        kept += [each] if not each.has("MARKET") or is_compared or is_a_subject else []
    return kept


def without_the_cutoff(tokens: list[Token]) -> list[Token]:
    """Beside another period, "as of" says only what was known by then."""
    has_another = any(each.has("TIME") and not each.has("CUTOFF", "NOW") for each in tokens)
    return [each for each in tokens if not (has_another and each.has("CUTOFF"))]
