"""Names and dates a company's coming years and quarters, by counting on from its latest report."""

from datetime import date

from tieout.domain import catalogue, fiscal
from tieout.domain.facts import Fact
from tieout.domain.period import Period
from tieout.domain.periods import DAY, Unit, months_before
from tieout.research.tracking.calls import Calls, of
from tieout.research.tracking.refusals import refusal


class FiscalCalendar:
    def __init__(self, calls: Calls) -> None:
        self._calls = calls
        self._latest: dict[tuple[str, str, bool], Fact] = {}

    async def latest(self, symbol: str, metric: str, of_quarters: bool) -> Fact:
        """The figure in the newest report that gives it. Without one, a thesis on it is refused."""
        key = (symbol, metric, of_quarters)
        if key not in self._latest:
            lately = ["last_4_quarters" if of_quarters else "last_3_years"]
            reply = await self._calls("get_financials", symbol, metrics=[metric], periods=lately)
            known = [fact for fact in of(reply, metric) if fiscal.name_of(_name(fact))]
            if not known:
                cause = next((gap.reason for gap in reply.withheld), "its reports do not give it")
                label = catalogue.metric(metric).label
                raise refusal(f"{symbol}'s {label} could not be scored: {cause}.", "Choose another figure.")
            self._latest[key] = max(known, key=lambda fact: fact.end or date.min)
        return self._latest[key]

    async def end_of(self, symbol: str, metric: str, period: Period) -> date:
        """An estimate, for a period that is not filed yet."""
        if period.is_ended:
            return period.day
        return _end_of(period, await self.latest(symbol, metric, period.is_a_quarter))

    async def running(self, symbol: str, metric: str, of_quarters: bool, ahead: int) -> Period:
        """The year or quarter that holds the cutoff, or so many after that one."""
        known, stride = await self.latest(symbol, metric, of_quarters), 1 if of_quarters else 4
        name = _name(known)
        while _end_of(name, known) < self._calls.as_of:
            name = Period(fiscal.shifted(name, stride))
        return Period(fiscal.shifted(name, ahead * stride))

    async def next_quarter_numbered(self, symbol: str, metric: str, number: int) -> Period:
        """The first such that is not filed yet."""
        last = _name(await self.latest(symbol, metric, True))
        return Period(fiscal.shifted(last, (number - (last.quarter or 0) - 1) % 4 + 1))


def _name(fact: Fact) -> Period:
    return Period(fact.params.get("fiscal", ""))


def _end_of(period: Period, known: Fact) -> date:
    assert known.end
    wanted, own = ((each.year or 0) * 4 + (each.quarter or 4) for each in (period, _name(known)))
    day = months_before(known.end, 3 * (own - wanted))
    return Unit.holding(day, "month").last if (known.end + DAY).day == 1 else day
