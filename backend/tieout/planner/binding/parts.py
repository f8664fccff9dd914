"""What the parts of a sum, a list or a comparison take from the whole and from one another."""

from dataclasses import replace

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase, Time
from tieout.planner.asking import GATHERS
from tieout.planner.measures import MOVES, is_of_filings, settled
from tieout.planner.outcomes import clarify
from tieout.planner.spans import widened

PASSED_DOWN = ("dividends", "currency", "benchmark", "span")


def parts_of(phrase: Phrase) -> list[Phrase]:
    """Each with the company, period and measure that it leaves to the whole or to its neighbours."""
    found = []
    for place, part in enumerate(phrase.parts):
        others = [*reversed(phrase.parts[:place]), *phrase.parts[place + 1 :]]
        if not part.has_value and part.sign and "stock" in part.marks:
            part = part.but(measure="return")
        if (
            not part.has_value
            and not part.hints
            and not (
                part.sign
                and phrase.operator in ("and", "or")
                and "verb" in part.marks
                and not any(each.sign for each in others)
            )
        ):
            like = next((each for each in others if (each.has_value and not each.number) or each.hints), None)
            is_own_test = part.test and part.test.side in ("better", "worse")
            if (
                like
                and not is_own_test
                and not (part.test and part.test.other.has_value and not part.test.other.number)
            ):
                part = part.measured_like(like).but(hints=like.hints, steps=part.steps or like.steps)
        if part.test and part.test.other.marks & {"it", "them"} and not part.test.other.has_value:
            earlier = next((each.test.other for each in others if each.test and each.test.other.has_subject), None)
            part = (
                part.but(test=replace(part.test, other=part.test.other.but(subjects=earlier.subjects)))
                if earlier
                else part
            )
        if not part.has_subject:
            owner = next(
                (
                    each
                    for each in (phrase, *others, *(one for each in others for one in each.parts))
                    if each.has_subject
                ),
                part,
            )
            part = part.but(subjects=owner.subjects, among=owner.among)
        if not part.has_period and not (
            part.test and part.test.other.has_period and not part.test.other.has_value and part.test.other.has_subject
        ):
            # Today's price is held against a past year's figures, and does not take their period.
            is_priced = (metric := catalogue.find(settled(part, True).measure or "")) and metric.scope == "day"
            lenders = [
                phrase,
                *sorted(
                    (
                        _dated(each)
                        for each in others
                        if not (is_priced and (each.steps & set(GATHERS) or each.measure in ("high", "low")))
                    ),
                    key=lambda each: len(each.times),
                ),
            ]
            lender = next(
                (
                    each
                    for each in lenders
                    if each.has_period
                    and not (
                        is_priced
                        and each is not phrase
                        and (
                            is_of_filings(each)
                            or (
                                phrase.operator in ("and", "or")
                                and "then" not in part.marks
                                and not each.times[0].meant(False).is_day
                            )
                        )
                    )
                ),
                part,
            )
            part = part.but(times=widened(lender.times, part), when=lender.when, said=lender.said | part.said).marked(
                "lent"
            )
        year = next(
            (each.times[0] for each in others if each.times and each.times[0].meant(True).form == "fiscal_year"), None
        )
        if year and "no_year" in part.marks and phrase.operator == "share" and "lent" not in part.marks:
            if part.times[0].meant(True).form != "latest_quarter":
                raise clarify("unknown_period", part.said.get("times", ""))
            part = part.but(
                times=(Time.of(f"{year.fiscal}-{part.times[0].fiscal}"),)
            )  # "of 2025's, how much came in Q4?"
        kept = {name: phrase.terms[name] for name in PASSED_DOWN if name in phrase.terms}
        unit = (
            part.unit or phrase.unit or next((each.unit for each in others if "lent" in part.marks and each.unit), None)
        )
        found.append(
            part.but(
                unit=unit,
                terms=kept | part.terms,
                marks=part.marks | (phrase.marks & {"each", "trend", "stock", "at_end", "wants_a_run", "gathered"}),
            )
        )
    return found


def _dated(phrase: Phrase) -> Phrase:
    """A test's period may stand with its other side: "trailed SPY in 2023"."""
    inner = [*phrase.parts, *([phrase.test.other] if phrase.test else [])]
    lender = next((each for each in map(_dated, inner) if each.has_period), None)
    return phrase if phrase.has_period or not lender else phrase.but(times=lender.times, when=lender.when)


def listed(phrase: Phrase) -> list[Phrase]:
    """What is said of a list is said of each part, and "revenue and EPS growth" is the growth of both."""
    parts, found = parts_of(phrase), []
    for place, part in enumerate(parts):
        metric = catalogue.find(settled(part).measure or "")
        shared = (
            parts[-1].steps & MOVES
            if metric and metric.is_filed and metric.unit in ("money", "price") and not part.steps
            else frozenset()
        )
        whole = part.but(
            steps=part.steps | phrase.steps | shared,
            sign=part.sign or phrase.sign,
            marks=part.marks | phrase.marks - {"versus", "yes_no"},
            terms=phrase.terms | part.terms,
            said=phrase.said | part.said,
        )
        found.append(whole.but(rank=phrase.rank) if phrase.rank and not place else whole.without("order", "count"))
    return found
