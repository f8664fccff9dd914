"""Scores a thesis, and only on the whole of its period: anything less leaves it open, with the reason."""

from dataclasses import dataclass
from datetime import date

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.display import capitalized, show
from tieout.domain.errors import MissingData
from tieout.domain.facts import Fact, Listing, with_inputs
from tieout.domain.periods import DAY, long_date
from tieout.domain.theses import Finding, Measure, Score, Test, Thesis
from tieout.research.tracking import figures
from tieout.research.tracking.calls import Calls, of
from tieout.research.tracking.drafting import LAST_DAY, described

MOST_HOLIDAYS = 3  # weekdays in a row; a longer gap at a period's end may be missing data
MOST_REFILINGS = 12


class _Open(Exception):
    """The text is the reason."""


@dataclass(frozen=True)
class _Found:
    fact: Fact
    known: date  # the first cutoff at which it could be had
    facts: list[Fact]  # with its inputs


async def score(thesis: Thesis, calls: Calls) -> Score:
    """It raises where a source fails. Every test has to be in, so that a verdict is of the whole statement."""
    try:
        found = [await _sides(test, calls) for test in thesis.tests]
    except _Open as reason:
        return Score(status="open", reason=str(reason))
    held, findings = True, dict[str, Finding]()
    for test, sides in zip(thesis.tests, found, strict=True):
        facts = [await _on_the_basis_of(side.fact, thesis.as_of, calls) for side in sides]
        values = [abs(fact.number) if test.by_size else fact.number for fact in facts]
        held &= test.passes(values[0] - sum(values[1:]))
        digits = _digits_that_tell(test, facts)
        for measure, fact, side in zip(_measures(test), facts, sides, strict=True):
            text = show(fact, digits)
            if fact.value != side.fact.value and side.fact.share_basis:
                text += f" on the share basis of {long_date(thesis.as_of)}"
                text += f" ({show(side.fact)} on that of {long_date(side.fact.share_basis)})"
            findings[fact.id] = Finding(label=_label(measure, fact), value=fact.number, text=text, fact_id=fact.id)
    every = [side for sides in found for side in sides]
    return Score(
        status="held" if held else "failed",
        reason="; ".join(f"{each.label} was {each.text}" for each in findings.values()) + ".",
        decided=max(side.known for side in every),
        findings=list(findings.values()),
        facts=list({fact.id: fact for side in every for fact in side.facts}.values()),
    )


async def restatements(thesis: Thesis, calls: Calls) -> list[str]:
    """Notes on the filed figures behind a verdict that a later filing has changed."""
    notes = []
    decisive = {each.fact_id for each in thesis.score.findings}
    for old in (fact for fact in thesis.score.facts if fact.id in decisive and figures.is_filed(fact)):
        try:
            new = (await _filed(Measure(symbol=old.symbol, metric=old.metric, period=old.period), calls)).fact
        except _Open:
            continue
        before, after = [await _on_the_basis_of(fact, thesis.as_of, calls) for fact in (old, new)]
        if figures.is_restated(await _on_the_basis_of(old, new.share_basis, calls), new):
            change = figures.change(before, after)
            notes.append(
                f"{old.symbol}'s {figures.label_of(old)} for {change.old.period} has since been restated from "
                f"{change.old.text} to {change.new.text}. The verdict stands on the figure as first filed."
            )
    return notes


def _measures(test: Test) -> list[Measure]:
    return [test.measure, *filter(None, [test.rival])]


async def _sides(test: Test, calls: Calls) -> list[_Found]:
    if not catalogue.metric(test.measure.metric).is_filed:
        return [await _of_the_market(measure, calls) for measure in _measures(test)]
    # As they stood when the last of them was first filed, so that the day of scoring makes no difference.
    found = [await _filed(measure, calls) for measure in _measures(test)]
    for _ in range(MOST_REFILINGS):
        if not all(each.fact.published for each in found):
            break
        try:
            before = max(each.known for each in found) - DAY
            found = [await _filed(measure, calls, before) for measure in _measures(test)]
        except _Open:
            break
    return found


async def _filed(measure: Measure, calls: Calls, cutoff: date | None = None) -> _Found:
    try:
        reply = await calls(
            "get_financials", measure.symbol, cutoff, metrics=[measure.metric], periods=[measure.period]
        )
    except MissingData as error:
        raise _Open(error.message) from None
    facts = [fact for fact in of(reply, measure.metric) if "of" not in fact.params]
    if fact := next((fact for fact in facts if fiscal.is_of(fact, measure.period)), None):
        return _Found(fact, fact.published or calls.as_of, _with_inputs(fact, reply.facts))
    cause = next((gap.reason for gap in reply.withheld), "its reports do not give it")
    if cause.startswith("no report of that period"):
        raise _Open(f"No filing gives {described(measure)} yet.")
    raise _Open(f"{described(measure)} is withheld: {cause}.")


async def _of_the_market(measure: Measure, calls: Calls) -> _Found:
    window = periods.resolve(measure.period, LAST_DAY)
    if calls.as_of < window.end:
        raise _Open(f"Its date, {long_date(window.end)}, has not come.")
    terms = measure.model_dump(exclude={"symbol", "metric"})
    try:
        reply = await calls("get_facts", measure.symbol, metrics=[measure.metric], **terms)
    except MissingData as error:
        raise _Open(error.message) from None
    fact = next((fact for fact in of(reply, measure.metric) if fact.period == measure.period), None)
    if not fact or not fact.end:
        cause = next((gap.reason for gap in reply.withheld), "the data does not give it")
        raise _Open(f"{described(measure)} is withheld: {cause}.")
    listing = next(each for each in reply.listings if each.symbol == measure.symbol)
    missed = _trading_days(fact.end, window.end, listing)
    # Only a later close shows that a weekday with none was a holiday.
    goes_on = all(each.last > window.end for each in reply.listings if each.last)
    if missed > MOST_HOLIDAYS or (missed and not goes_on):
        raise _Open(
            f"The prices at hand give {measure.symbol}'s {figures.label_of(fact)} only to {long_date(fact.end)}, "
            f"short of {long_date(window.end)}."
        )
    if fact.start and not periods.is_day(measure.period):
        first, last = sorted((fact.start, window.anchor))
        if fact.params.get("cut_short") or _trading_days(first, last, listing) > MOST_HOLIDAYS:
            raise _Open(
                f"The prices at hand give {measure.symbol}'s {figures.label_of(fact)} only from "
                f"{figures.period_of(fact)}, which is not the whole period."
            )
    return _Found(fact, window.end, _with_inputs(fact, reply.facts))


def _trading_days(after: date, last: date, listing: Listing) -> int:
    days = (after + step * DAY for step in range(1, (last - after).days + 1))
    return sum(listing.kind == "crypto" or day.weekday() < 5 for day in days)


def _with_inputs(fact: Fact, among: list[Fact]) -> list[Fact]:
    return with_inputs([fact.id], {each.id: each for each in (*among, fact)})


async def _on_the_basis_of(fact: Fact, basis: date | None, calls: Calls) -> Fact:
    if not (basis and fact.share_basis and figures.follows_splits(fact)):
        return fact
    factor = await calls.shares_per_share(fact.symbol, fact.share_basis, basis, figures.is_filed(fact))
    return figures.rebased(fact, factor)


def _digits_that_tell(test: Test, facts: list[Fact]) -> int:
    """A figure that missed "above 70%" by a hair is not printed as 70.0%."""
    levels = [level for level in (test.low, test.high) if level is not None]
    against = facts[1:] or [facts[0].model_copy(update={"value": level}) for level in levels]
    return next((n for n in range(4) if all(show(facts[0], n) != show(each, n) for each in against)), 0)


def _label(measure: Measure, fact: Fact) -> str:
    if figures.is_filed(fact):
        return f"{described(measure)}{f', filed on {long_date(fact.published)},' if fact.published else ''}"
    label = f"{fact.symbol}'s {figures.label_of(fact)}{f' in {measure.convert_to}' if measure.convert_to else ''}"
    return capitalized(f"{label} {'from' if fact.start else 'on'} {figures.period_of(fact)}")
