"""Turns a statement's claims into one formula whose periods are absolute, so that it means the same on any day."""

from dataclasses import replace
from datetime import date
from functools import reduce

from tieout.domain import catalogue, fiscal
from tieout.domain.errors import MissingData
from tieout.domain.facts import Fact
from tieout.domain.formula import type_of
from tieout.domain.formula.functions import OVER_DAYS
from tieout.domain.formula.nodes import Call, FormulaError, Measure, Node, Symbol, When, Words, call, symbols_in, walk
from tieout.domain.meaning import Phrase, Test, Time
from tieout.domain.period import LAST_DAY, Period
from tieout.domain.periods import DAY, long_date
from tieout.domain.symbols import TOTAL_RETURN_INDICES, kind_of
from tieout.english.directory import KnownListings
from tieout.english.grammar.deadlines import Due
from tieout.planner.formulas import Binder, Several
from tieout.planner.measures import MOVES
from tieout.planner.outcomes import NoAnswer
from tieout.planner.subjects import Subjects
from tieout.research.tracking import falsifiable
from tieout.research.tracking.calls import Calls
from tieout.research.tracking.comparisons import comparisons_in, measures_in, period_of, symbol_of, with_measures
from tieout.research.tracking.fiscal_calendar import FiscalCalendar
from tieout.research.tracking.refusals import already_over, not_of_every_day, refusal, undated, unread, without_a_report
from tieout.research.tracking.statements import read_statement

_UNSCORABLE = frozenset({"amount_invested", "invested_value", "below_high", "last_price", "target_gap", "threshold"})
_OF_ANY_DAY = frozenset({"ever", "always"})
_OF_ONE_REPORT = ("fiscal_year", "fiscal_quarter", "year_ended", "quarter_ended")
_DENIALS = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}
_DIVIDEND_NOTE = (
    "The latest regular dividend at the period's end is held against that at its start, by ex-date. "
    "One that is suspended stays the latest."
)


class Draft:
    def __init__(self, calls: Calls, held: KnownListings, by: date | None) -> None:
        self.notes: list[str] = []
        self.due = date.min
        self._calls, self._held, self._by = calls, held, by
        self._subjects = Subjects(held, (), self.notes)
        self._binder = Binder(LAST_DAY, self._subjects.members)
        self._calendar = FiscalCalendar(calls)

    async def formula(self, text: str) -> Node:
        try:
            statement = read_statement(text, self._calls.as_of, self._subjects, self._held)
            self.notes += statement.notes
            formula = _joined(statement.joined_by, [await self._claim(each) for each in statement.claims])
            type_of(formula)
        except NoAnswer as stop:
            raise unread(list(stop.unplaced)) if stop.unplaced else refusal(stop.message) from None
        except FormulaError as error:
            raise refusal(error.message, "Give the level in the unit of the figure.") from None
        except MissingData as error:
            raise refusal("It could never be scored.", error.message, error.code) from None
        if idle := statement.symbols - set(symbols_in([formula])):
            raise refusal(f"No claim that was read takes account of {min(idle)}.")
        falsifiable.check(formula)
        if self._by and self._by < self.due - 10 * DAY:
            raise refusal(
                f"Its own period ends on {long_date(self.due)}, after {long_date(self._by)}.",
                "Leave --by out, or name an earlier period.",
                "bad_thesis_date",
            )
        self.notes[:] = dict.fromkeys(self.notes)
        return formula

    async def _claim(self, claim: Phrase) -> Node:
        assert claim.test
        test, margin = claim.test, claim.terms.get("by_side")
        if test.side == "digits":
            self.notes.append(
                'A bare figure is read by its digits. For a floor or a ceiling, say "at least" or "at most".'
            )
            tests = [claim.but(test=each.test) for each in test.other.parts]
        elif test.side == "between":
            tests = [claim.but(test=Test(side, end)) for side, end in zip((">=", "<="), test.other.parts, strict=True)]
        elif margin in ("<", "<=", "lowest"):  # to win by less than 5 points, it has to win
            tests = [claim.without("by", "by_side"), claim]
        else:
            return await self._comparison(claim, is_alone=True)
        if "not" in claim.marks:
            raise refusal("The denial of one value or of a range cannot be scored.", 'Say "above" or "below" a level.')
        return _joined("and", [await self._comparison(each, is_alone=False) for each in tests])

    async def _comparison(self, claim: Phrase, is_alone: bool) -> Node:
        """A test that is not alone is one end of a range, and the two ends have to be of the same day."""
        if claim.measure in ("dividends", "regular_dividend") and "verb" in claim.marks and claim.steps:
            claim = claim.but(measure="regular_dividend")
            self.notes.append(_DIVIDEND_NOTE)
        claim = self._with_a_date(claim)
        counts = {each.counts for each in _times(claim) if isinstance(each, Due)}
        measures = measures_in(self._bound(_with_any_periods(claim)))
        for measure in measures:
            _check_scorable(measure)
        filed = next((each for each in measures if catalogue.metric(each.name).is_filed), None)
        if not filed and (unit := next((each for each in claim.everything() if each.unit), None)):
            raise unread([unit.said.get("unit", str(unit.unit))])
        if filed and "any day" in counts and claim.steps & MOVES:
            raise refusal(
                "It is not clear from which report it counts.", 'Name both: "from fiscal 2024 to fiscal 2027".'
            )
        claim = await self._pinned(claim, filed, symbol_of(measures[0]) if measures else "")
        found = self._bound(claim.without("not", *_OF_ANY_DAY))
        if levels := _levels_over_a_window(found):
            is_of_each_day = claim.marks & _OF_ANY_DAY or "any day" in counts or "not" in claim.marks
            if is_of_each_day and "last day" not in counts:
                found = await self._on_any_day(claim, levels[0], is_alone)
        elif claim.marks & _OF_ANY_DAY and not filed and not all(map(_is_of_one_day_or_an_extreme, measures_in(found))):
            raise not_of_every_day()
        found = self._on_like_terms(with_measures(found, lambda each: self._dated(each, bool(counts))))
        await self._check_with_the_source(found)
        return _denied(found) if "not" in claim.marks else found

    def _bound(self, claim: Phrase) -> Node:
        try:
            found = self._binder.truth(claim, {})
        except Several:
            found = None
        if found is None or any(not isinstance(each.subject, Symbol) for each in measures_in(found)):
            raise refusal("A claim is of companies that it names, in one period each.", "Name each, or record several.")
        return found

    def _with_a_date(self, claim: Phrase) -> Phrase:
        if _times(claim) or not self._by:
            return claim
        day = Period.on(self._by)
        return claim.but(times=(Due(day, day, from_now=True, counts="any day"),))

    async def _pinned(self, claim: Phrase, filed: Measure | None, symbol: str) -> Phrase:
        """Each company's "next quarter" is its own, so both sides of a test are given their periods."""
        assert claim.test
        test, other = claim.test, claim.test.other
        if not _times(claim):
            raise without_a_report(filed) if filed else undated()
        if other.subjects:
            claim, other = claim.but(times=claim.times or other.times), other.but(times=other.times or claim.times)

        async def pinned(phrase: Phrase, owner: str) -> Phrase:
            owner = next(iter(phrase.subjects), owner)
            times = [
                await self._of_filings(each, filed, owner) if filed else self._of_prices(each) for each in phrase.times
            ]
            return phrase.but(times=tuple(times), parts=tuple([await pinned(each, owner) for each in phrase.parts]))

        return (await pinned(claim, symbol)).but(test=replace(test, other=await pinned(other, symbol)))

    def _of_prices(self, time: Time) -> Time:
        today, by, period = self._calls.as_of, self._by, time.meant(False)
        if isinstance(time, Due):
            period = time.period(today)
            if time.counts == "any day" and period.is_day:
                raise already_over(period, today)
        if period.form in ("latest", "max") or (period.form == "since" and not by):
            raise undated()
        if period.is_fiscal and period.form not in ("year_ended", "quarter_ended"):
            raise refusal("Prices go by the calendar, and not by fiscal periods.", "Name the dates.")
        return Time.of(period.absolute(by or today))

    async def _of_filings(self, time: Time, filed: Measure, symbol: str) -> Time:
        period = time.meant(True).as_fiscal
        if isinstance(time, Due) and time.ahead is not None:
            period = await self._calendar.running(symbol, filed.name, bool(period.quarter), time.ahead)
        elif period.form == "latest_quarter":
            period = await self._calendar.next_quarter_numbered(symbol, filed.name, period.quarter or 1)
        elif isinstance(time, Due) and period.form not in _OF_ONE_REPORT:
            raise without_a_report(filed)
        if period != time.calendar and (name := fiscal.name_of(period)):
            self.notes.append(f"The period is taken for {symbol}'s own {name}.")
        return Time.of(period)

    async def _on_any_day(self, claim: Phrase, level: Measure, is_alone: bool) -> Node:
        """The highest or the lowest day decides. A level below the price at the outset is hit from above."""
        assert claim.test
        test = claim.test
        if not test.other.number or (not is_alone and "always" not in claim.marks):
            raise not_of_every_day()
        window, today = period_of(level).whole, self._calls.as_of
        if "touches" in claim.marks:
            outset = Period.on(window.anchor if window.end <= today else today)
            at_the_outset = with_measures(
                self._bound(claim.without("not", *_OF_ANY_DAY)), lambda each: replace(each, period=When(outset))
            )
            if (await self._calls.calculate(at_the_outset)).results[0].answer == [True]:
                claim = claim.but(test=replace(test, side="<="))
                self.notes.append(
                    f"It stood above that level on {long_date(outset.whole.end)}, so it has to fall to it."
                )
        found = self._bound(claim.without("not").marked(*([] if "always" in claim.marks else ["ever"])))
        if _levels_over_a_window(found):
            raise not_of_every_day()
        return found

    def _dated(self, measure: Measure, is_due: bool) -> Measure:
        metric = catalogue.metric(measure.name)
        if not isinstance(measure.period, When):
            raise without_a_report(measure) if metric.is_filed else undated()
        period = measure.period.period
        if metric.is_filed and period.form not in _OF_ONE_REPORT:
            raise without_a_report(measure)
        if not metric.is_filed and period.is_fiscal:
            raise refusal(f"The {metric.label} goes by the calendar, and not by fiscal periods.", "Name the dates.")
        if not metric.is_filed and period != period.absolute(LAST_DAY):
            raise undated()
        if metric.scope == "window" and period.is_day and is_due:
            raise already_over(period, self._calls.as_of)
        return measure

    def _on_like_terms(self, found: Node) -> Node:
        """With the day that counts spelt out, and with price returns where one side has no other."""
        kinds = {symbol: kind_of(symbol) for symbol in symbols_in([found])}
        index = next((each for each in kinds if kinds[each] == "index" and each not in TOTAL_RETURN_INDICES), None)
        levels = _levels_over_a_window(found)

        def alike(measure: Measure) -> Measure:
            if measure in levels:
                last = period_of(measure).whole.end
                self.notes.append(f"Only {long_date(last)} counts, or the last trading day before it.")
                return replace(measure, period=When(Period.on(last)))
            if measure.name == "total_return" and (index or kinds[symbol_of(measure)] in ("currency", "commodity")):
                if index and len(kinds) > 1:
                    self.notes.append(f"{index} leaves dividends out, so price returns are compared.")
                return replace(measure, name="price_return")
            return measure

        return with_measures(found, alike)

    async def _check_with_the_source(self, formula: Node) -> None:
        """It holds each company and figure, and in the currency of the level."""
        for comparison in comparisons_in(formula):
            likes = [await self._like(each) for each in measures_in(comparison)]
            falsifiable.check_units(comparison, likes)

    async def _like(self, measure: Measure) -> Fact:
        """A fact with the measure's unit and currency."""
        metric, symbol, period = catalogue.metric(measure.name), symbol_of(measure), period_of(measure)
        if metric.unit in ("price", "shares") and kind_of(symbol) == "equity":
            day = long_date(self._calls.as_of)
            self.notes.append(f"Per-share figures are on the basis of {day}, whatever splits follow.")
        if metric.is_filed:
            self.due = max(self.due, await self._calendar.end_of(symbol, metric.name, period))
            return await self._calendar.latest(symbol, metric.name, period.is_a_quarter)
        self.due = max(self.due, period.whole.end)
        listing = (await self._calls("get_quote", symbol)).listings[0]
        if metric.name == "regular_dividend":
            for gap in (await self._calls.calculate(replace(measure, period=None))).results[0].withheld:
                raise refusal(
                    f"{symbol} has no regular dividend to start from: {gap.reason}.", "Choose another figure."
                )
        wanted = dict(measure.options).get("currency")
        currency = wanted.text if isinstance(wanted, Words) else listing.price_currency
        return Fact(symbol=symbol, metric=metric.name, value=0, unit=metric.unit, currency=currency)


def _joined(operator: str, parts: list[Node]) -> Node:
    return reduce(lambda whole, part: call(operator, whole, part), parts)


def _denied(formula: Node) -> Node:
    assert isinstance(formula, Call)
    if formula.function not in _DENIALS:
        raise refusal("It is not clear what is denied.", 'Say "above" or "below" a level.')
    return replace(formula, function=_DENIALS[formula.function])


def _times(claim: Phrase) -> list[Time]:
    return [time for each in claim.everything() for time in each.times]


def _with_any_periods(phrase: Phrase, year: int = 2001) -> Phrase:
    """To see what it measures, before it is known how its periods are meant."""
    years = range(year, year + len(phrase.times))
    times, parts = (
        tuple(Time(f"year:{each}", f"FY{each}") for each in years),
        tuple(map(_with_any_periods, phrase.parts)),
    )
    test = phrase.test and replace(phrase.test, other=_with_any_periods(phrase.test.other, years.stop))
    return phrase.but(times=times, test=test, parts=parts).without("not", *_OF_ANY_DAY)


def _levels_over_a_window(formula: Node) -> list[Measure]:
    """Figures of one day, such as a close, whose period has several."""
    gathered = [each.arguments[0] for each in walk(formula) if isinstance(each, Call) and each.function in OVER_DAYS]
    return [
        each
        for each in measures_in(formula)
        if catalogue.metric(each.name).scope == "day"
        and isinstance(each.period, When)
        and not (each.period.period.is_day or each.period.period.is_fiscal)
        and each not in gathered
    ]


def _is_of_one_day_or_an_extreme(measure: Measure) -> bool:
    metric = catalogue.metric(measure.name)
    return metric.scope == "day" or metric.by_size or bool(metric.dated_by)


def _check_scorable(measure: Measure) -> None:
    metric = catalogue.metric(measure.name)
    if metric.profile or metric.unit == "date" or metric.name in _UNSCORABLE:
        raise refusal(
            f"The {metric.label} cannot be looked up for a past date, so it could not be scored.",
            "Use a price, a return, a risk figure, an indicator, a multiple or a filed figure.",
        )
    benchmark = dict(measure.options).get("benchmark")
    if metric.relative and not benchmark:
        raise refusal(f"It is not clear against what the {metric.label} is taken.", 'Add "against SPY".')
    if benchmark == measure.subject:
        raise refusal(f"That sets {symbol_of(measure)} against itself.", "Name another.", "unfalsifiable_thesis")
