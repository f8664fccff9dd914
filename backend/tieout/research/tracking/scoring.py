"""Scores a thesis, and only on the whole of its period: anything less leaves it open, with the reason."""

from dataclasses import dataclass, replace
from datetime import date

from tieout.domain import catalogue
from tieout.domain.display import capitalized, show
from tieout.domain.errors import MissingData
from tieout.domain.facts import CONSTANT, STEP, Fact, Listing, with_inputs
from tieout.domain.formula import parse
from tieout.domain.formula.functions import OVER_DAYS
from tieout.domain.formula.nodes import Call, Measure, Node, Number, Symbol, When, call
from tieout.domain.formula.reading import reading_of
from tieout.domain.period import LAST_DAY, Period
from tieout.domain.periods import DAY, long_date
from tieout.domain.replies import CalculationReply
from tieout.domain.theses import Finding, Score, Thesis
from tieout.render.text.sentences import Wording, digits_that_tell
from tieout.research.tracking import figures
from tieout.research.tracking.calls import Calls
from tieout.research.tracking.comparisons import comparisons_in, holds, measures_in, period_of, symbol_of

MOST_HOLIDAYS = 3  # weekdays in a row; a longer gap at a period's end may be missing data
MOST_REFILINGS = 12
Factors = dict[tuple[str, str, bool], float]  # by symbol, unit, and whether the figure is filed


class _Open(Exception):
    """The text is the reason."""


@dataclass(frozen=True)
class _Worked:
    """A formula, as `calculate` gave it at one cutoff."""

    reply: CalculationReply
    fact: Fact
    facts: list[Fact]  # with all of its inputs
    known: date  # the first cutoff at which it could be had
    is_rebased: bool = False

    @property
    def measured(self) -> list[Fact]:
        return _measured([self.fact], self.facts)


async def score(thesis: Thesis, calls: Calls) -> Score:
    """It raises where a source fails. Every comparison has to be in, so that a verdict is of the whole statement."""
    formula = parse(thesis.formula)
    try:
        worked = {each: await _decided(each, thesis.as_of, calls) for each in comparisons_in(formula)}
    except _Open as reason:
        return Score(status="open", reason=str(reason))
    clauses, findings = list[str](), dict[str, Finding]()
    for each in worked.values():
        wording = Wording(each.facts, each.reply.listings, each.reply.as_of)
        clauses.append(wording.sentence(wording.verdict(each.fact)[1]))
        sides = wording.inputs(each.fact)
        for side in (side for side in sides if side.metric != CONSTANT):
            label, text = capitalized(wording.title(side).words()), show(side, digits_that_tell(*sides))
            findings.setdefault(side.id, Finding(label=label, value=side.number, text=text, fact_id=side.id))
    if any(each.is_rebased for each in worked.values()):
        clauses.append(f"Per-share figures are multiplied back to the share basis of {long_date(thesis.as_of)}.")
    facts = [fact for each in worked.values() for fact in (*each.measured, *each.facts)]
    return Score(
        status="held" if holds(formula, {part: bool(each.fact.value) for part, each in worked.items()}) else "failed",
        reason=" ".join(dict.fromkeys(clauses)),
        decided=max(each.known for each in worked.values()),
        findings=list(findings.values()),
        facts=list({fact.id: fact for fact in facts}.values()),
    )


def decisive(score: Score) -> list[Fact]:
    """The measures behind a verdict."""
    ids = {each.fact_id for each in score.findings}
    return _measured([fact for fact in score.facts if fact.id in ids], score.facts)


async def restatements(thesis: Thesis, calls: Calls) -> list[str]:
    """Notes on the filed figures behind a verdict that a later filing has changed."""
    notes = []
    for old in filter(figures.is_filed, decisive(thesis.score)):
        period = When(Period(old.params.get("fiscal", old.period)))
        try:
            new = (await _worked(Measure(old.metric, Symbol(old.symbol), period), calls)).fact
        except _Open:
            continue
        before, after = [figures.rebased(fact, await _factor(fact, thesis.as_of, calls)) for fact in (old, new)]
        if new.end == old.end and figures.is_restated(
            figures.rebased(old, await _factor(old, new.share_basis, calls)), new
        ):
            change = figures.change(before, after)
            notes.append(
                f"{old.symbol}'s {figures.label_of(old)} for {change.old.period} has since been restated from "
                f"{change.old.text} to {change.new.text}. The verdict stands on the figure as first filed."
            )
    return notes


def _measured(facts: list[Fact], among: list[Fact]) -> list[Fact]:
    """Those under a formula's steps that were read from prices or statements."""
    by_id, found = {each.id: each for each in among}, dict[str, Fact]()
    for fact in facts:
        if fact.metric == STEP and fact.params["operation"] not in OVER_DAYS:
            found |= {each.id: each for each in _measured([by_id[key] for key in fact.inputs], among)}
        elif fact.metric != CONSTANT:
            found[fact.id] = fact
    return list(found.values())


async def _decided(comparison: Call, basis: date, calls: Calls) -> _Worked:
    measures = measures_in(comparison)
    ends = [period_of(each).whole.end for each in measures if not catalogue.metric(each.name).is_filed]
    last = max(ends, default=date.min)
    if calls.as_of < last:
        raise _Open(f"Its date, {long_date(last)}, has not come.")
    worked = await _worked(comparison, calls)
    for fact in worked.measured:
        if not figures.is_filed(fact):
            _check_whole(fact, worked.reply.listings)
    # As they stood when the last of them was first filed, so that the day of scoring makes no difference.
    for _ in range(MOST_REFILINGS):
        if worked.known <= last or not all(each.published for each in filter(figures.is_filed, worked.measured)):
            break
        try:
            worked = await _worked(comparison, calls, worked.known - DAY)
        except _Open:
            break
    factors: Factors = {
        (fact.symbol, fact.unit, figures.is_filed(fact)): await _factor(fact, basis, calls) for fact in worked.measured
    }
    if (rebased := _rebased(comparison, factors)) == comparison:
        return worked
    return replace(await _worked(rebased, calls, worked.reply.as_of), is_rebased=True)


async def _worked(formula: Node, calls: Calls, cutoff: date | None = None) -> _Worked:
    try:
        reply = await calls.calculate(formula, cutoff)
    except MissingData as error:
        raise _Open(error.message) from None
    result, measures = reply.results[0], measures_in(formula)
    # Where a total return is withheld, `calculate` gives the price return, and that is another claim.
    gaps = [*result.withheld, *(gap for gap in reply.withheld if gap.metric == "total_return")]
    for gap in gaps:
        own = [each for each in measures if symbol_of(each) == gap.symbol and gap.metric.startswith(each.name)]
        if gap in result.withheld or own:
            words = reading_of(max(own, key=period_of), str, LAST_DAY) if own else "A figure"
            is_to_come = gap.reason.startswith("no report of that period")
            raise _Open(f"No filing gives {words} yet." if is_to_come else f"{words} is withheld: {gap.reason}.")
    facts = with_inputs(result.fact_ids, {each.id: each for each in reply.facts})
    if any(each.params.get("remark") == "derived" for each in facts):
        raise _Open("No filing gives that quarter's EPS, and a final verdict does not rest on a derived one.")
    days = (
        (each.published or reply.as_of) if figures.is_filed(each) else Period(each.period).whole.end
        for each in _measured(facts[:1], facts)
    )
    return _Worked(reply, facts[0], facts, max(days))


def _check_whole(fact: Fact, listings: list[Listing]) -> None:
    assert fact.end
    period, listing = Period(fact.period), next(each for each in listings if each.symbol == fact.symbol)
    window, label = period.whole, fact.params.get("label") or figures.label_of(fact)
    missed = _trading_days(fact.end, window.end, listing)
    # Only a later close shows that a weekday with none was a holiday.
    goes_on = all(each.last > window.end for each in listings if each.last)
    if missed > MOST_HOLIDAYS or (missed and not goes_on):
        raise _Open(
            f"The prices at hand give {fact.symbol}'s {label} only to {long_date(fact.end)}, "
            f"short of {long_date(window.end)}."
        )
    if fact.start and not period.is_day:
        first, last = sorted((fact.start, window.anchor))
        if fact.params.get("cut_short") or _trading_days(first, last, listing) > MOST_HOLIDAYS:
            raise _Open(
                f"The prices at hand give {fact.symbol}'s {label} only from {figures.period_of(fact)}, "
                "which is not the whole period."
            )


def _trading_days(after: date, last: date, listing: Listing) -> int:
    days = (after + step * DAY for step in range(1, (last - after).days + 1))
    return sum(listing.kind == "crypto" or day.weekday() < 5 for day in days)


async def _factor(fact: Fact, basis: date | None, calls: Calls) -> float:
    """What one share of the fact's basis is on that day's."""
    if not (basis and fact.share_basis and figures.follows_splits(fact)):
        return 1.0
    return await calls.shares_per_share(fact.symbol, fact.share_basis, basis, figures.is_filed(fact))


def _rebased(formula: Node, factors: Factors) -> Node:
    """With each per-share figure multiplied back to the share basis of the thesis. A rate needs none."""
    if isinstance(formula, Call) and formula.function not in OVER_DAYS:
        is_a_rate = formula.function in ("growth", "cagr")
        return (
            formula
            if is_a_rate
            else replace(formula, arguments=tuple(_rebased(each, factors) for each in formula.arguments))
        )
    for measure in measures_in(formula)[:1]:
        metric = catalogue.metric(measure.name)
        if (factor := factors.get((symbol_of(measure), metric.unit, metric.is_filed), 1)) != 1:
            return call("/" if metric.unit == "shares" else "*", formula, Number(1 / factor))
    return formula
