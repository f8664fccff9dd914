"""Rules for a statement about the future: its dates lie ahead, "by" sets a deadline, and none of it is chatter."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from itertools import pairwise
from typing import Literal

from tieout.domain.meaning import Phrase, Test, Time
from tieout.domain.period import Period
from tieout.domain.periods import DAY, Unit, months_before
from tieout.english.dates import find_periods
from tieout.english.grammar.lexicon import entry_of
from tieout.english.grammar.rules import Made, Rules, tagged
from tieout.english.grammar.tokens import Token
from tieout.english.points import Point, find_points
from tieout.english.reader import Reading
from tieout.english.spans import Figure, When
from tieout.english.words import data_file, split

MOST_WORDS = 6  # of a phrase in the table
_MONTHS = {"year": 12, "quarter": 3, "month": 1}
_LOOKS_BACK = frozenset({"last", "past", "previous", "prior", "since", "ago", "back", "yesterday"})
# A figure before one of these is no level by itself: "20% or more", "10% above its average".
_QUALIFIES = ("AT_LEAST", "AT_MOST", "PLUS", "TIMES", "SIDE", "HAS_RANK", "DISTANCE", "MOVE", "HYPHEN", "times", "to")
_UP_TO = ("until", "till", "through", "before")
_DROPPED_BY_A_QUESTION = ("FILLER", "LINK", "BREAK", "DEFINE", "DEFINES", "IDLE_ASSUMPTION")
Counts = Literal["any day", "last day"]
rules = Rules()


@dataclass(frozen=True)
class Due(Time):
    """A period that leans on the day of the statement."""

    from_now: bool = False  # it starts on that day; `calendar` is then its last day, or its length
    counts: Counts | None = None  # for a level, such as a price; null where the words leave it open
    ahead: int | None = None  # for filings: so many of the company's own years or quarters after the running one

    def period(self, today: date) -> Period:
        """In the calendar. One that was to start today and is already over is only its last day."""
        period = Period(self.calendar)
        if not self.from_now:
            return period
        last = _counted_on(today, *period.length) if period.form == "trailing" else period.whole.end
        return Period.on(today).until(Period.on(last)) if last > today else Period.on(last)


def as_stated(tokens: list[Token], reading: Reading, today: date) -> list[Token]:
    tokens = [_dated(each, reading.text, today) for each in _looked_up(tokens, reading.text)]
    qualified = {each.start for each, after in pairwise(tokens) if after.has(*_QUALIFIES)}
    bare = {span.start: span for span in reading.all(Figure) if span.start not in qualified}
    tokens = rules.apply([replace(each, span=bare.get(each.start, each.span)) for each in tokens])
    # The other rules join tests only in a clause that wants a yes or no.
    first = next((each for each in tokens if each.has("NAMED")), None)
    return [replace(each, phrase=each.meaning.marked("yes_no")) if each is first else each for each in tokens]


@cache
def _table() -> dict[tuple[str, ...], str]:
    entries = data_file("grammar.toml")["deadlines"].items()
    return {tuple(word.low for word in split(each)): key for key, phrases in entries for each in phrases.split(",")}


def _looked_up(tokens: list[Token], text: str) -> Iterator[Token]:
    """The table's longest phrase at each place. A word that only a question may drop is not understood."""
    place = 0
    while place < len(tokens):
        token, taken = tokens[place], 1
        for count in range(min(MOST_WORDS, len(tokens) - place), 0, -1):
            last = tokens[place + count - 1]
            said = text[token.start : last.end]
            words = tuple(word.low for word in split(said))
            if words in _table() and said[0].isalnum() and said[-1].isalnum() and not token.has("NAMED"):
                tags, phrase = entry_of(_table()[words])
                named = dict.fromkeys([*phrase.slots, *phrase.steps, *phrase.marks], said) if phrase else {}
                tags |= token.own_tags & {"OWNER"}
                token = Token(token.start, last.end, " ".join(words), tags, phrase and phrase.but(said=named))
                taken = count
                break
        else:
            if token.has(*_DROPPED_BY_A_QUESTION) and token.word[:1].isalnum():
                token = Token(token.start, token.end, token.word, frozenset({"UNKNOWN"}))
        place += taken
        yield token


def _timed(token: Token, time: Time, *tags: str) -> Token:
    return replace(token, own_tags=frozenset(tags), phrase=Phrase(times=(time,), said={"times": token.word}), span=None)


def _time(token: Token) -> Due:
    time = token.meaning.times[0]
    return time if isinstance(time, Due) else Due(time.calendar, time.fiscal)


def _counted_on(today: date, count: int, unit: str) -> date:
    if unit in _MONTHS:
        return months_before(today, -min(count * _MONTHS[unit], 1_200))
    return today + min(count * (7 if unit == "week" else 1), 36_500) * DAY


def _dated(token: Token, text: str, today: date) -> Token:
    if token.has("AHEAD"):
        return _from_the_running_one(token, today)
    if token.has("COMING"):
        return _timed(token, replace(_time(token), from_now=True), "COMING")
    if not token.has("TIME|NO_PERIOD") or token.has("DURATION"):
        return token
    words = [word.low for word in split(token.word)]
    points = [each for each in find_points(text, today) if token.start <= each.start < token.end]
    if len(points) == 1 and text[token.start : points[0].start].lower().strip() in _UP_TO:
        return _up_to(token, points[0], words[0] == "before", today)
    has_a_year = any(each.year for each in points) and any(map(str.isdigit, token.word))
    if points and not has_a_year and _LOOKS_BACK.isdisjoint(words):
        token = _the_next_such(token, text, today)
    if token.has("TIME") and len(points) == 1 and points[0].edge == "end" and _time(token).meant(False).is_day:
        return _timed(token, replace(_time(token), from_now=True, counts="last day"))
    return token


def _up_to(token: Token, point: Point, is_before: bool, today: date) -> Token:
    """In a question "until June" has no start, and here it starts with the statement."""
    try:
        unit = point.unit(today, today.year + (point.unit(today, today.year).last < today))
    except ValueError:
        return token
    day = Period.on(unit.first - DAY if is_before and point.edge != "end" else unit.last)
    return _timed(token, Due(day, day, from_now=True, counts="any day" if is_before else None))


def _the_next_such(token: Token, text: str, today: date) -> Token:
    """The reader takes a weekday or a date with no year for the latest such, so it is read again from later days."""
    is_a_quarter = token.has("TIME") and _time(token).meant(True).form == "latest_quarter"
    for later in (today, today + 6 * DAY, months_before(today, -12)):
        for span in find_periods(text, later):
            if isinstance(span, When) and (span.start, span.end) == (token.start, token.end):
                period = Period(span.period)
                if period.is_fiscal and not period.is_ended:
                    return token
                if (period.day if period.is_ended else period.whole.end) >= today:
                    time = Time(period, _time(token).fiscal if is_a_quarter else period)
                    return _timed(token, time, *(token.own_tags & {"NO_YEAR", "NOW", "CUTOFF"}))
    return Token(token.start, token.end, token.word, frozenset({"UNKNOWN"}))


def _from_the_running_one(token: Token, today: date) -> Token:
    kind, steps = str(token.meaning.unit), int(str(token.meaning.terms["ahead"]))
    day = _counted_on(today, steps, kind)
    if kind == "week":
        period = Period(f"week:{day - day.weekday() * DAY}")
    else:
        period = Period(Unit.holding(day, "on" if kind == "day" else kind).period)
    if token.has("AT_ITS_END|BY_ITS_END"):
        last = Period.on(period.whole.end)
        return _timed(token, Due(last, last, True, "any day" if token.has("BY_ITS_END") else "last day"))
    if kind not in ("year", "quarter"):
        return _timed(token, Time.of(period))
    return _timed(token, Due(period.as_fiscal if token.has("FISCAL") else period, period.as_fiscal, ahead=steps))


def _due(token: Token, counts: Counts | None, from_now: bool = True) -> Made:
    time, is_a_length = _time(token), token.has("DURATION|COMING")
    period = time.meant(False)
    if period.form in ("since", "range", "max", "to_date") or (period.form == "trailing") != is_a_length:
        return None
    if is_a_length and period.length[1] == "session":  # holidays to come are not known
        return None
    due = replace(time, from_now=from_now and not period.is_fiscal, counts=counts)
    return _timed(token, due, *(["COMING"] if is_a_length else []))


@rules("in ^DURATION")
def in_six_months(_: Token, length: Token) -> Made:
    made = _due(length, "last day")
    return replace(made, own_tags=frozenset()) if isinstance(made, Token) else None


@rules("NEXT ^DURATION")
def the_next_six_months(_: Token, length: Token) -> Made:
    return _due(length, None)


@rules("the? ^end|THE_END ^of ^TIME")
def at_the_end_of(_: Token | None, __: Token, ___: Token, time: Token) -> Made:
    return _due(time, "last day")


@rules("by|DEADLINE|in ^the? ^TIME")
def by_a_deadline(link: Token, _: Token | None, time: Token) -> Made:
    """As in "by June", "within a year" and "in the next 6 months"."""
    return _due(time, "any day") if link.has("WITHIN|in") == time.has("DURATION|COMING") else None


@rules("until|till|through ^TIME")
def until_then(_: Token, time: Token) -> Made:
    return _due(time, None)


@rules("ENDS ^TIME")
def ends_the_year(_: Token, time: Token) -> Made:
    return _due(time, "last day", from_now=False)


@rules("MOVE ^to|above|below|under >^FIGURE|#it|SUBJECT|LINE")
def moves_past_a_level(verb: Token, way: Token, level: Token) -> Made:
    """ "Falls below $150" is of the price, and "grows below 5%" of the growth."""
    if not verb.meaning.sign or (level.has("PERCENT") and (verb.has("#growth") or way.has("under"))):
        return None
    side = way.meaning.terms.get("side") or (">=" if verb.meaning.sign > 0 else "<=")
    return tagged("SIDE", phrase=Phrase(terms={"side": side}, marks=frozenset({"ever"})))


@rules("AT_LEAST|AT_MOST >^FIGURE")
def or_past_another_level(words: Token, _: Token) -> Made:
    """In "above $200 or below $150", "or below" does not belong to the first level."""
    link, way = words.word.split()
    if way not in ("above", "below", "under"):
        return None
    side = Token(
        words.start, words.end, way, frozenset({"SIDE"}), Phrase(terms={"side": ">" if way == "above" else "<"})
    )
    return [Token(words.start, words.start, link, frozenset({"BREAK", link.upper()})), side]


@rules("<PHRASE is|are|was|were|be|at|of ^FIGURE")
def a_bare_figure(before: Token, _: Token, level: Token) -> Made:
    """It is true of what rounds to it, or is cut short to it: 46% is from 45.5% to under 47%."""
    if before.has("SIDE") or not isinstance(level.span, Figure):
        return None
    value, step = level.figure.value, level.span.step
    ends = {">=": value - step / 2, "<": value + step} if value >= 0 else {">": value - step, "<=": value + step / 2}
    tests = (Test(side, Phrase(number=replace(level.figure, value=round(end, 10)))) for side, end in ends.items())
    return Phrase(test=Test("digits", Phrase(operator="list", parts=tuple(Phrase(test=each) for each in tests))))
