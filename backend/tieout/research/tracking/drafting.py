"""Turns a statement's claims into tests with fixed periods, and says how each was read."""

import re
from dataclasses import asdict, dataclass, field
from datetime import date

from tieout.checker.claims import ANY_RETURN, About, Comparison, ValueClaim
from tieout.checker.tolerance import unit_fits
from tieout.domain import catalogue, fiscal, periods
from tieout.domain.catalogue import Metric
from tieout.domain.display import currency_name, show
from tieout.domain.errors import MissingData
from tieout.domain.facts import Fact
from tieout.domain.periods import DAY, Unit, long_date, months_before
from tieout.domain.symbols import TOTAL_RETURN_INDICES, kind_of, whole_currency
from tieout.domain.theses import Measure, Test
from tieout.english.spans import Figure
from tieout.research.tracking import levels as ranges
from tieout.research.tracking.calls import Calls, of
from tieout.research.tracking.levels import Levels
from tieout.research.tracking.reading import Bound, abouts_of, refusal
from tieout.research.tracking.wording import Wording

LAST_DAY = date(2999, 12, 31)
MOST_TESTS = 10
_UNSCORABLE = frozenset({"amount_invested", "invested_value", "below_high", "last_price", "target_gap", "threshold"})
_UNITS = {"fraction": "a percentage, such as 12%", "points": "points, such as 5 points", "price": "", "money": ""}


@dataclass(frozen=True)
class _Side:
    measure: Measure
    ends: date
    like: Fact  # one of its unit and currency, by which a level is printed


@dataclass
class Draft:
    wording: Wording
    by: date | None
    calls: Calls
    tests: list[Test] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    due: date = date.min

    async def add(self, claims: list[Bound]) -> None:
        values = (each for each in claims if isinstance(each, ValueClaim))
        margins = [abouts_of(each) for each in values if each.minus and (each.negated or each.hedge != "below")]
        denials = 0
        for claim in claims:
            others = [claim.minus] if isinstance(claim, ValueClaim) else _rivals(claim)
            # "Beats it by 5 points" needs no second test that it beats it, and "by less than 5 points" does.
            if isinstance(claim, Comparison) and abouts_of(claim) in margins:
                others = others[1:]
            for other in others:
                await self._add(claim, other)
                denials += claim.negated
        if denials > 1:
            raise refusal("It is not clear whether all of its parts are denied, or one.", "Deny one claim a thesis.")
        if self.by and self.by < self.due - 10 * DAY:
            raise refusal(
                f"Its own period ends on {long_date(self.due)}, after {long_date(self.by)}.",
                "Leave --by out, or name an earlier period.",
                "bad_thesis_date",
            )

    async def _add(self, claim: Bound, other: About | None) -> None:
        if len(self.tests) == MOST_TESTS:
            raise refusal(f"That makes more than {MOST_TESTS} claims.", "Record them as several theses.")
        metric = self._metric(claim.about, other)
        if claim.negated and metric.scope == "day" and not periods.is_day(claim.about.period or periods.LATEST):
            raise refusal(
                "It is not clear whether that is of every day of the period, or of its last.",
                'Name one day, or write it like "AAPL\'s lowest close in 2026 is above $150".',
            )
        own = await self._side(claim.about, metric)
        rival = await self._side(other._replace(basis=claim.about.basis), metric) if other else None
        if isinstance(claim, Comparison):
            levels = ranges.of_a_comparison(claim, metric)
        else:
            levels = ranges.of_a_value(claim, metric, self.wording.text[: claim.start].lower())
        like = own.like
        if rival:
            _check_comparable(own, rival)
            like = like.model_copy(update={"unit": "points" if like.unit == "fraction" else like.unit})
        else:
            ranges.check_can_go_either_way(levels, metric)
        if isinstance(claim, ValueClaim) and isinstance(claim.value, Figure) and not claim.bounds:
            _check_unit(claim.value, like, metric)
        if levels.low is not None and levels.high is not None:
            self._note('A bare figure is read by its digits. For a floor or a ceiling, say "at least" or "at most".')
        if metric.unit in ("price", "shares") and kind_of(like.symbol) == "equity":
            self._note(f"Per-share figures are on the basis of {long_date(self.calls.as_of)}, whatever splits follow.")
        text = _sentence(own, levels, like, rival)
        self.tests.append(Test(measure=own.measure, rival=rival and rival.measure, text=text, **asdict(levels)))
        self.due = max(self.due, own.ends, rival.ends if rival else date.min)

    def _note(self, note: str) -> None:
        self.notes += [note] * (note not in self.notes)

    def _metric(self, about: About, other: About | None) -> Metric:
        name = about.metric or ""
        if name == ANY_RETURN and periods.is_day(about.period or "") and " on " in f" {self.wording.text.lower()}":
            name = "day_return"
        elif name == ANY_RETURN:
            symbols = [about.symbol or "", *([other.symbol or ""] if other else [])]
            indices = [each for each in symbols if kind_of(each) == "index" and each not in TOTAL_RETURN_INDICES]
            if indices and other and not about.basis:
                self._note(f"{indices[0]} leaves dividends out, so price returns are compared.")
            name = f"{about.basis or ('price' if indices else 'total')}_return"
        metric = catalogue.metric(name)
        if not metric.is_computed or metric.profile or metric.plural or metric.unit == "date" or name in _UNSCORABLE:
            raise refusal(
                f"The {metric.label} cannot be looked up for a past date, so it could not be scored.",
                "Use a price, a return, a risk figure, an indicator, a multiple or a filed figure.",
            )
        return metric

    async def _side(self, about: About, metric: Metric) -> _Side:
        symbol = about.symbol or ""
        try:
            if metric.is_filed:
                return await self._filed(symbol, about, metric)
            listing = (await self.calls("get_quote", symbol)).listings[0]
        except MissingData as error:
            raise refusal("It could never be scored.", error.message, error.code) from None
        if metric.relative and not about.benchmark:
            raise refusal(f"It is not clear against what the {metric.label} is taken.", 'Add "against SPY".')
        if about.benchmark == symbol:
            raise refusal(f"That sets {symbol} against itself.", "Name another.", "unfalsifiable_thesis")
        if self.wording.says_fiscal:
            raise refusal(f"The {metric.label} goes by the calendar, and not by fiscal periods.", "Name the dates.")
        period = self._calendar_period(about.period, metric)
        convert_to = about.currency if about.currency != listing.currency else None
        measure = Measure(
            symbol=symbol,
            metric=metric.name,
            period=period,
            benchmark=about.benchmark,
            dividends=about.basis != "price",
            convert_to=convert_to,
        )
        own = convert_to or listing.price_currency
        currency = {"price": own, "money": whole_currency(own)}.get(metric.unit)
        like = Fact(symbol=symbol, metric=metric.name, value=0, unit=metric.unit, currency=currency)
        return _Side(measure, periods.resolve(period, LAST_DAY).end, like)

    def _calendar_period(self, period: str | None, metric: Metric) -> str:
        today, by = self.calls.as_of, self.by
        form, _, days = (period or "").partition(":")
        if period in (None, periods.LATEST, "max") or form == "since":
            if not by or period in (periods.LATEST, "max"):
                raise _undated()
            period = f"range:{days}..{by}" if days else f"on:{by}"
        elif form.endswith("_ended"):
            period = f"range:{months_before(date.fromisoformat(days), 12 if form == 'year_ended' else 3)}..{days}"
        elif form.startswith("FY") or form == fiscal.TRAILING:
            raise refusal(f"The {metric.label} goes by the calendar, and not by fiscal periods.", "Name the dates.")
        elif not days:  # counted back from today, or from the date given
            window = periods.resolve(form, by or today)
            period = f"range:{window.anchor}..{window.end}"
        assert period
        end = periods.resolve(period, LAST_DAY).end
        if metric.scope != "window":
            if not periods.is_day(period) or self.by or re.search(r"\bby ", self.wording.text):
                self._note(f"Only {long_date(end)} counts, or the last trading day before it.")
            return f"on:{end}"
        if not periods.is_day(period):
            return period
        if end <= today:
            raise refusal(
                f"The {metric.label} needs a window, and {long_date(end)} is not after {long_date(today)}.",
                'Name the window, as in "in 2025" or "from 3 March 2025 to 30 June 2025".',
                "bad_thesis_date",
            )
        return f"range:{today}..{end}"

    async def _filed(self, symbol: str, about: About, metric: Metric) -> _Side:
        asked = about.period or ""
        period = fiscal.as_fiscal(asked)
        if not (fiscal.NAME.fullmatch(period) or "_ended:" in period):
            raise refusal(
                f"The {metric.label} is filed for a fiscal year or quarter, and the statement names neither.",
                'Add one, such as "for fiscal 2026" or "in Q2 of fiscal 2026".',
                "undated_thesis",
            )
        is_a_quarter = "Q" in period or period.startswith("quarter")
        lately = ["last_4_quarters" if is_a_quarter else "last_3_years"]
        reply = await self.calls("get_financials", symbol, metrics=[metric.name], periods=lately)
        known = [fact for fact in of(reply, metric.name) if fiscal.NAME.fullmatch(str(fact.params.get("fiscal")))]
        if not known:
            cause = next((gap.reason for gap in reply.withheld), "its reports do not give it")
            raise refusal(f"{symbol}'s {metric.label} could not be scored: {cause}.", "Choose another figure.")
        latest = max(known, key=lambda fact: fact.end or date.min)
        if about.currency not in (None, latest.currency):
            raise refusal("Filed figures are not converted.", "Give the level in the currency of the accounts.")
        if asked in self.wording.relative:
            period = _running(latest, self.calls.as_of, self.wording.relative[asked])
        if period != asked:
            self._note(f"The period is taken for {symbol}'s own {fiscal.name_of(period)}.")
        ends = date.fromisoformat(period[-10:]) if "_ended:" in period else _end_of(period, latest)
        return _Side(Measure(symbol=symbol, metric=metric.name, period=period), ends, latest)


def _rivals(claim: Comparison) -> list[About | None]:
    listed = ((claim.other or claim.about)._replace(symbol=symbol) for symbol in claim.rivals)
    return [*filter(None, [claim.other]), *listed]


def _undated() -> Exception:
    return refusal(
        "That has no date, so it could never be settled.",
        'Name its period, such as "in 2026" or "on 30 June 2026", or give --by DATE.',
        "undated_thesis",
    )


def _quarters(name: object) -> int:
    """From the year nought to the end of a fiscal period."""
    named = fiscal.NAME.fullmatch(str(name))
    assert named
    return int(named[1]) * 4 + int(named[2] or 4)


def _end_of(period: str, known: Fact) -> date:
    assert known.end
    months = 3 * (_quarters(period) - _quarters(known.params["fiscal"]))
    day = months_before(known.end, -months)
    return Unit.holding(day, "month").last if (known.end + DAY).day == 1 else day


def _running(known: Fact, today: date, steps: int) -> str:
    """The fiscal period, of the kind that `known` is of, that holds today; or so many from that one."""
    name = str(known.params["fiscal"])
    stride = 1 if "Q" in name else 4
    while _end_of(name, known) < today:
        name = fiscal.shifted(name, stride)
    return fiscal.shifted(name, steps * stride)


def _check_comparable(own: _Side, rival: _Side) -> None:
    if own.measure == rival.measure:
        raise refusal(f"That sets {own.measure.symbol} against itself.", "Name another.", "unfalsifiable_thesis")
    if own.like.currency != rival.like.currency:
        raise refusal("The two figures are in different currencies.", "Compare returns or ratios.")


def _check_unit(figure: Figure, like: Fact, metric: Metric) -> None:
    is_too_small = like.unit == "money" and 0 < abs(figure.value) < 10_000
    if is_too_small or not unit_fits(figure, like):
        unit = _UNITS.get(like.unit, "a bare number") or currency_name(like.currency or "a bare number")
        remedy = f"Give it as {unit}{', with its scale, such as million' * (like.unit == 'money')}."
        raise refusal(f"The level is not in the unit of {like.symbol}'s {metric.label}.", remedy)


def described(measure: Measure) -> str:
    form, _, day = measure.period.partition(":")
    if name := fiscal.name_of(measure.period):
        when = f"for {name}"
    elif form.endswith("_ended"):
        when = f"for the {form.removesuffix('_ended')} that ends nearest {long_date(date.fromisoformat(day))}"
    else:
        when = periods.describe(measure.period, LAST_DAY)
    words = [f"{measure.symbol}'s {catalogue.metric(measure.metric).label}"]
    words += [f"against {measure.benchmark}"] if measure.benchmark else []
    words += [f"in {measure.convert_to}"] if measure.convert_to else []
    words += ["without dividends"] if not measure.dividends and measure.metric not in catalogue.RETURNS else []
    return " ".join([*words, when])


def _sentence(own: _Side, levels: Levels, like: Fact, rival: _Side | None) -> str:
    def printed(level: float) -> str:
        """With as many digits as it takes to be exact."""
        fact = like.model_copy(update={"value": level})
        return next((show(fact, n) for n in range(4) if re.search(r"\.\d*0000\D*$", show(fact, n + 4))), show(fact, 4))

    sides = [
        (level, words)
        for level, words in (
            (levels.low, "at least" if levels.includes_low else "above"),
            (levels.high, "at most" if levels.includes_high else "below"),
        )
        if level is not None
    ]
    size = " in size" * levels.by_size
    if rival and [level for level, _ in sides] == [0]:
        return f"{described(own.measure)} is {sides[0][1]} {described(rival.measure)}{size}"
    limits = " and ".join(f"{words} {printed(level)}" for level, words in sides) + size
    return f"{described(own.measure)}{f' minus {described(rival.measure)}' if rival else ''} is {limits}"
