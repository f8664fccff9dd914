"""One symbol's part of a look. Each of its four parts has a mark of its own, which follows the data that was seen."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from datetime import date

from tieout.domain import catalogue
from tieout.domain.changes import Event, Mark, NextReport, Part, SymbolChanges
from tieout.domain.display import capitalized, show
from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.domain.facts import LONGEST_CLOSURE, Fact, Problem
from tieout.domain.formula.nodes import Measure, Symbol, When, call
from tieout.domain.notices import NoticeCode
from tieout.domain.period import Period
from tieout.domain.periods import DAY, long_date
from tieout.domain.replies import Quotation, Reply
from tieout.domain.splits import is_a_true_split
from tieout.domain.symbols import kind_of
from tieout.render.text.sentences import Wording
from tieout.research.tracking import figures
from tieout.research.tracking.calls import Calls, of

ACTIONS = ["split", "dividend"]
NOTABLE = [
    "new_high", "new_low", "golden_cross", "death_cross", "gap_up", "gap_down", "spike_up", "spike_down",
    "volume_spike",
]  # fmt: skip
FIGURES = ["revenue", "operating_income", "net_income", "eps_diluted", "operating_cash_flow", "total_assets", "equity"]
HEADLINE_FIGURES = ["revenue", "revenue_growth", "net_income", "eps_diluted"]
FISCAL_PERIODS = ["last_3_years", "last_8_quarters"]
LATE_LISTED = 7 * DAY  # a filing may reach the list after the day that it bears
MOST_FILINGS = 200
A_YEAR_ON = 364 * DAY  # companies keep to a weekday
# Said of every call, and of no concern to a look.
_IGNORED: set[NoticeCode] = {"routine_filings_hidden", "events_partly_counted", "odd_split", "capital_gains"}


class Looker:
    def __init__(self, symbol: str, mark: Mark | None, calls: Calls) -> None:
        self._symbol, self._calls, self._is_first = symbol, calls, mark is None
        self.changes = SymbolChanges(symbol=symbol, name=symbol, since=mark.as_of if mark else None)
        self.mark = mark.model_copy(deep=True) if mark else Mark(first=calls.as_of, as_of=calls.as_of)
        self.next_report: NextReport | None = None
        self.warnings: list[str] = []
        self._move = ""

    async def look(self) -> None:
        changes, today = self.changes, self._calls.as_of
        if today < self.mark.as_of:
            changes.summary = (
                f"The last look was as of {long_date(self.mark.as_of)}, so nothing is new as of {long_date(today)}."
            )
            self.warnings.append("An earlier cutoff moves no mark. To see an earlier stretch, add --since DATE.")
            return
        parts = [self._price, self._events]
        if kind_of(self._symbol) == "equity":
            parts += [self._filings, self._figures, self._next_report]
        problems = await asyncio.gather(*map(self._tried, parts))
        changes.errors = list({each.message: each for each in problems if each}.values())
        self.mark.as_of = today
        found = (changes.actions, changes.events, changes.new_filings, changes.new_figures, changes.restated)
        changes.changed = bool(changes.price and changes.price.change) or any(found)
        changes.summary = self._move or "Its price could not be looked up."

    async def _tried(self, part: Callable[[], Awaitable[None]]) -> Problem | None:
        try:
            await part()
        except (MissingData, SourceUnavailable) as error:
            if error.code == "sec_contact":  # a setting, which no later look would mend
                self.warnings.append(error.message)
            elif part == self._price or isinstance(error, SourceUnavailable):
                return Problem(code=error.code, message=error.message)
            elif self._is_first and part in (self._filings, self._figures):
                what = "filings" if part == self._filings else "statements"
                self.changes.notes.append(f"The source has no {what} of it.")
        return None

    def _seen(self, part: Part) -> date:
        return self.mark.through.get(part, self.mark.first)

    def _heed(self, reply: Reply) -> Reply:
        """An old copy cannot tell that nothing is new, so a source that is down fails its part."""
        if outage := next((each.message for each in reply.notices if each.code == "stale_cache"), None):
            raise SourceUnavailable("source_down", capitalized(outage))
        notes = self.changes.notes
        notes += [each.message for each in reply.notices if each.message not in notes and each.code not in _IGNORED]
        return reply

    async def _price(self) -> None:
        """The earlier close is fetched again, so that both stand on one share basis."""
        reply = self._heed(await self._calls("get_quote", self._symbol))
        close, seen = of(reply, "close")[0], self._seen("price")
        assert close.end
        self.changes.name, self.changes.close = reply.listings[0].name, figures.shown(close)
        if close.end < self._calls.as_of - LONGEST_CLOSURE:
            self.changes.notes.append(f"Its prices stop on {long_date(close.end)}.")
        wording = Wording(reply.facts, reply.listings, reply.as_of)
        latest = wording.sentence(wording.one(close))
        if close.end <= seen:
            self._move = f"{'First look' if self._is_first else 'No new close'}. {latest}"
        elif (first_day := reply.listings[0].first) and first_day > seen:
            self._move = f"{latest} Its prices begin on {long_date(first_day)}."
        else:
            self._move = await self._moved(seen, close.end) or latest
        self.mark.through["price"] = close.end if "price" not in self.mark.through else max(close.end, seen)

    async def _moved(self, seen: date, latest: date) -> str | None:
        """A yield moves by points, and so does a price that was not above zero."""
        closes = [Measure("close", Symbol(self._symbol), When(Period.on(day))) for day in (seen, latest)]
        for way in ("change",) if kind_of(self._symbol) == "rate" else ("growth", "change"):
            reply = await self._calls.calculate(call(way, *closes))
            wording = Wording(reply.facts, reply.listings, reply.as_of)
            for move in (wording.facts[key] for key in reply.results[0].fact_ids):
                self.changes.price = figures.change(*wording.inputs(move))
                return wording.sentence(wording.one(move))
        return None

    async def _events(self) -> None:
        seen = self._seen("events")
        if self._is_first:  # from the last close, since today's may be still to come
            self.mark.through["events"] = of(await self._calls("get_quote", self._symbol), "close")[0].end or seen
            return
        if seen >= self._calls.as_of:
            return
        period = f"range:{seen}..{self._calls.as_of}"
        reply = self._heed(await self._calls("get_events", self._symbol, period=period, kinds=[*ACTIONS, *NOTABLE]))
        fresh = sorted((each for each in reply.facts if each.end and each.end > seen), key=lambda each: str(each.end))
        self.changes.actions = [_action(fact) for fact in fresh if fact.metric in ACTIONS]
        self.changes.events = [
            _notable(found) for kind in NOTABLE if (found := [fact for fact in fresh if fact.metric == kind])
        ]
        counted = [fact.end for fact in fresh if fact.metric.endswith("_count") and fact.end]
        self.mark.through["events"] = max(counted, default=seen)

    async def _filings(self) -> None:
        seen, today = self._seen("filings"), self._calls.as_of
        try:
            period = f"range:{seen - LATE_LISTED}..{today}"
            found = self._heed(
                await self._calls("get_filings", self._symbol, period=period, limit=MOST_FILINGS)
            ).quotations
        except MissingData as error:
            if error.code != "no_filings":
                raise
            found = []
        known = self.mark.filings
        known = [each for each in found if each.day and each.day <= seen] if known is None else known
        self.changes.new_filings = unseen(found, known)
        if len(found) == MOST_FILINGS:
            self.changes.notes.append(f"Only its newest {MOST_FILINGS} filings are listed.")
        self.mark.through["filings"] = seen = max([seen, *(each.day for each in found if each.day)])
        self.mark.filings = [
            each for each in (*known, *self.changes.new_filings) if each.day and each.day >= seen - LATE_LISTED
        ]

    async def _statements(self, cutoff: date) -> list[Fact]:
        metrics = list(dict.fromkeys([*HEADLINE_FIGURES, *FIGURES]))
        reply = await self._calls("get_financials", self._symbol, cutoff, metrics=metrics, periods=FISCAL_PERIODS)
        found = (fact for fact in self._heed(reply).facts if fact.metric in metrics and "of" not in fact.params)
        return list({(fact.metric, fact.start, fact.end): fact for fact in found}.values())

    async def _figures(self) -> None:
        today, seen = self._calls.as_of, self._seen("figures")
        now, before = await self._statements(today), self.mark.figures
        if before is None:
            try:
                before = now if seen == today else await self._statements(seen)
            except MissingData:
                before = []
        newest = max((fact.end for fact in before if fact.end), default=date.min)
        fresh = [fact for fact in now if fact.metric in HEADLINE_FIGURES and fact.end and fact.end > newest]
        fresh.sort(key=lambda fact: (str(fact.end), -(fact.start or date.min).toordinal()), reverse=True)
        factor = await self._calls.shares_per_share(self._symbol, seen, today, is_filed=True)
        earlier = {(fact.metric, fact.start, fact.end): fact for fact in before if fact.metric in FIGURES}
        pairs = [
            (figures.rebased(old, factor if old.share_basis != new.share_basis else 1), new)
            for new in now
            if (old := earlier.get((new.metric, new.start, new.end)))
        ]
        self.changes.new_figures = list(map(figures.shown, fresh))
        self.changes.restated = [figures.change(*pair) for pair in figures.restatements(pairs, factor)]
        self.mark.figures, self.mark.through["figures"] = now or before, today if now else seen

    async def _next_report(self) -> None:
        today = self._calls.as_of
        reply = await self._calls("get_estimates", self._symbol, parts=["earnings"], fiscal_periods=["last_4_quarters"])
        last = max((_day(fact) for fact in of(reply, "last_report_date")), default=date.min)
        if told := [day for day in map(_day, of(reply, "next_report_date")) if day >= today and day > last]:
            is_a_guess = any(each.code == "unconfirmed_date" for each in reply.notices)
            day, how = told[0], ", by Yahoo's guess" if is_a_guess else ""
        else:
            # A quarter's release can come weeks before last year's did.
            ahead = [
                day + A_YEAR_ON for day in map(_day, of(reply, "report_date")) if day + A_YEAR_ON - 45 * DAY > last
            ]
            if not ahead or min(ahead) < today - 21 * DAY:
                return
            day, how = min(ahead), ", going by last year"
            if day < today:
                how += "; it is not out yet"
        text = f"about {long_date(day)}{how}" if how else long_date(day)
        self.next_report = NextReport(symbol=self._symbol, day=day, estimated=bool(how), text=text)


def unseen(filings: list[Quotation], known: list[Quotation]) -> list[Quotation]:
    """Two filings of one day may read alike and have no link, so they are counted."""

    def key(filing: Quotation) -> object:
        return filing.url or (filing.day, filing.source, filing.text)

    left, fresh = Counter(map(key, known)), []
    for filing in filings:
        left[key(filing)] -= 1
        if left[key(filing)] < 0:
            fresh.append(filing)
    return fresh


def _day(fact: Fact) -> date:
    assert isinstance(fact.value, date)
    return fact.value


def _action(fact: Fact) -> Event:
    assert fact.end
    if fact.metric == "dividend":
        text = f"Dividend of {show(fact)} a share, ex-date {long_date(fact.end)}."
    else:
        kind = "Split" if is_a_true_split(fact.number) else "Spin-off or the like, listed as a split of"
        text = f"{kind} {show(fact)} on {long_date(fact.end)}. Earlier prices here are adjusted for it."
    return Event(kind=fact.metric, day=fact.end, value=fact.number, text=text)


def _notable(found: list[Fact]) -> Event:
    """The largest move of a kind stands for the rest, as does the latest high, low or cross."""
    entry = catalogue.metric(found[0].metric)
    is_a_size = entry.unit != "price"
    fact = max(found, key=lambda each: abs(each.number)) if is_a_size else found[-1]
    assert fact.end
    value = "" if "cross" in entry.name else f" {'of' if is_a_size else 'at'} {show(fact)}"
    text = f"{capitalized(entry.label)}{value} on {long_date(fact.end)}."
    if len(found) > 1:
        text = (
            f"{len(found)} {entry.plural}, the {'largest' if is_a_size else 'latest'}{value} on {long_date(fact.end)}."
        )
    return Event(kind=entry.name, day=fact.end, value=fact.number, count=len(found), text=text)
