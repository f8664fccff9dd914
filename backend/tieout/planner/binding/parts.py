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
        part = part.but(steps=part.steps | {"sum"}) if _is_the_total(part, phrase) else part
        part = _with_a_subject(_with_a_measure(part, phrase, others), phrase, others)
        part = _in_the_wholes_year(_with_a_period(part, phrase, others), phrase, others)
        lent_unit = next((each.unit for each in others if "lent" in part.marks and each.unit), None)
        terms = {name: phrase.terms[name] for name in PASSED_DOWN if name in phrase.terms} | part.terms
        part = part.but(unit=part.unit or phrase.unit or lent_unit, terms=terms)
        found.append(part.marked(*phrase.marks & {"each", "trend", "stock", "at_end", "wants_a_run", "gathered"}))
    return found


def _is_the_total(part: Phrase, whole: Phrase) -> bool:
    """In "Nike's share of the revenue of Nike and Adidas" the two are summed."""
    first = whole.parts[0]
    is_one_of_them = len(first.subjects) == 1 < len(part.subjects) and not first.has_value
    return whole.operator == "share" and part is not first and is_one_of_them and first.subjects[0] in part.subjects


def _with_a_measure(part: Phrase, whole: Phrase, others: list[Phrase]) -> Phrase:
    if not part.has_value and part.sign and "stock" in part.marks:
        return part.but(measure="return")
    is_its_own_move = (
        part.sign and "verb" in part.marks and whole.operator in ("and", "or") and not any(map(_lends_its_move, others))
    )
    is_its_own_test = part.test and (
        part.test.side in ("better", "worse") or (part.test.other.has_value and not part.test.other.number)
    )
    like = next((each for each in others if (each.has_value and not each.number) or each.hints), None)
    if not like or part.has_value or part.hints or is_its_own_move or is_its_own_test:
        return part
    return part.measured_like(like).but(hints=like.hints, steps=part.steps or like.steps)


def _lends_its_move(phrase: Phrase) -> bool:
    """As "revenue rose" does to "but fell in 2024". A fall from a peak is no figure that rises."""
    metric = catalogue.find(phrase.measure or "")
    return bool(phrase.sign) and not (metric and metric.by_size)


def _with_a_subject(part: Phrase, whole: Phrase, others: list[Phrase]) -> Phrase:
    rival = next((each.test.other for each in others if each.test and each.test.other.has_subject), None)
    if rival and part.test and part.test.other.marks & {"it", "them"} and not part.test.other.has_value:  # "beat it"
        part = part.but(test=replace(part.test, other=part.test.other.but(subjects=rival.subjects)))
    owners = (part, whole, *others, *(one for each in others for one in each.parts))
    owner = next((each for each in owners if each.has_subject), part)
    return part.but(subjects=owner.subjects, among=owner.among)


def _with_a_period(part: Phrase, whole: Phrase, others: list[Phrase]) -> Phrase:
    other = part.test and part.test.other
    if part.has_period or (other and other.has_period and other.has_subject and not other.has_value):
        return part
    metric = catalogue.find(settled(part, True).measure or "")
    is_of_a_day = bool(metric and metric.scope == "day")

    def may_lend(neighbour: Phrase) -> bool:
        """Today's price is held against a past year's figures, and does not take their period."""
        if not is_of_a_day:
            return True
        if neighbour.steps & set(GATHERS) or neighbour.measure in ("high", "low") or is_of_filings(neighbour):
            return False
        is_another_test = whole.operator in ("and", "or") and "then" not in part.marks
        return not is_another_test or all(each.meant(False).is_day for each in neighbour.times[:1])

    lenders = sorted(filter(may_lend, map(_dated, others)), key=lambda each: len(each.times))
    lender = next((each for each in (whole, *lenders) if each.has_period), part)
    return part.but(times=widened(lender.times, part), when=lender.when, said=lender.said | part.said).marked("lent")


def _in_the_wholes_year(part: Phrase, whole: Phrase, others: list[Phrase]) -> Phrase:
    """As in "of 2025's, how much came in Q4?"."""
    year = next(
        (each.times[0] for each in others if each.times and each.times[0].meant(True).form == "fiscal_year"), None
    )
    if not year or whole.operator != "share" or "no_year" not in part.marks or "lent" in part.marks:
        return part
    if part.times[0].meant(True).form != "latest_quarter":
        raise clarify("unknown_period", part.said.get("times", ""))
    return part.but(times=(Time.of(f"{year.fiscal}-{part.times[0].fiscal}"),))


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
