"""What a phrase asks, whatever its formula: a test or a figure, the greater or the lesser, one period or a run."""

from tieout.domain import catalogue
from tieout.domain.formula.nodes import Node, Number, call
from tieout.domain.meaning import Amount, Phrase, Test
from tieout.english.grammar.senses import says
from tieout.planner import measures
from tieout.planner.measures import is_of_filings, settled

GATHERS = ("mean", "median", "sum")


def is_a_test(phrase: Phrase) -> bool:
    return bool(phrase.test or phrase.operator in ("and", "or"))


def has_a_set(phrase: Phrase) -> bool:
    """An industry, the data folder or the user's holdings."""
    return any(each.startswith("@") for each in phrase.subjects)


def as_asked(phrase: Phrase) -> Phrase:
    """ "Did it fall?" and "who has net cash?" are tests against zero."""
    is_of_one = (
        len(phrase.subjects) == 1
        and not has_a_set(phrase)
        and not (phrase.test or phrase.unit or phrase.steps or phrase.marks & {"which", "picks_time", "when", "yes_no"})
    )
    if (
        says(phrase, "a_comparative")
        and is_of_one
        and (
            len(phrase.times) == 2
            or any(each.meant(False).form in ("range", "fiscal_run", "since") for each in phrase.times)
        )
    ):
        return settled(
            phrase.but(rank=None, steps=frozenset({"move"}))
        )  # "how much more did it spend from 2021 to 2024?"
    if {"yes_no", "how_much"} <= phrase.marks and phrase.test == Test(">", measures.zero()):
        return phrase.but(test=None)  # "does it make a profit? How much?"
    is_of_a_rate = "cagr" in phrase.steps and len(phrase.subjects) == 1 and not has_a_set(phrase)  # "at which rate"
    choosing = {"yes_no", "any", "how_many", "many", *([] if is_of_a_rate else ["which"])}
    asks = phrase.marks & choosing and "how_much" not in phrase.marks
    if not asks or phrase.test or phrase.operator in ("and", "or"):
        return phrase
    if (
        says(phrase, "a_loss")
        and is_of_filings(phrase)
        and not phrase.rank
        and not phrase.steps
        and phrase.marks & {"yes_no", "which", "any", "how_many"}
    ):
        return phrase.but(test=Test("<", measures.zero()))
    if phrase.measure == "dividends" and {"which", "spend"} <= phrase.marks and not (phrase.rank or phrase.steps):
        return phrase.but(measure="dividends_per_share", test=Test(">", measures.zero()))
    if phrase.measure == "net_cash" and not phrase.rank and not phrase.steps:
        return phrase.but(measure="net_debt", test=Test("<", measures.zero()))
    is_a_comparative = (
        phrase.rank in ("highest", "lowest")
        and len(phrase.subjects) == 1
        and says(phrase, "a_direction")
        and "yes_no" in phrase.marks
    )
    is_of_a_size = "how_many" in phrase.marks and phrase.marks & {"points", "basis_points", "dollars", "percent"}
    sign = phrase.sign if "verb" in phrase.marks and not phrase.rank and not is_of_a_size else 0
    if is_a_comparative:
        sign, phrase = (
            1 if phrase.rank == "highest" else -1,
            settled(phrase.but(rank=None, steps=phrase.steps | {"move"})),
        )
    if sign and "by" in phrase.terms:  # "who raised it by more than 8%?"
        return phrase.without("by", "by_side").but(
            test=Test(phrase.terms["by_side"], Phrase(number=phrase.terms["by"]))
        )
    if says(phrase, "a_loss") and is_of_filings(phrase):
        sign = -sign  # a loss that widens is an income that falls
    return phrase.but(test=Test(">" if sign > 0 else "<", measures.zero()), sign=0) if sign else phrase


def is_a_run(phrase: Phrase) -> bool:
    periods = [each.meant(True) for each in phrase.times]
    return len(periods) > 1 or any(
        each.form in ("range", "since", "fiscal_run", "half") or (each.form == "trailing" and each.length[0] > 1)
        for each in periods
    )


def is_upward(rank: str, phrase: Phrase) -> bool:
    """Whether the word asks for the greater value. Of a fall or a drawdown, "more" is the lower."""
    metric = catalogue.find(phrase.measure or "")
    if rank in ("cheap", "dear"):
        return (rank == "cheap") == bool((metric and metric.unit == "fraction") or phrase.operator == "share")
    if rank in ("better", "worse"):
        return (rank == "better") != measures.lower_is_better(phrase)
    if says(phrase, "a_loss") and metric and metric.is_filed:
        return rank == "lowest"  # the biggest loss is the lowest income
    if metric and metric.name in ("high_52w_distance", "below_high") and says(phrase, "nearness"):
        return True
    return (rank == "highest") != (phrase.sign < 0 or bool(metric and (metric.by_size or metric.name == "worst_day")))


def constant(amount: Amount, beside: str = "") -> Node:
    """A bare number beside a percentage is one too: a margin "above 30" is above 30%."""
    if amount.unit in ("percent", "points") or (
        amount.unit == "plain" and beside in ("fraction", "points") and abs(amount.value) > 1
    ):
        value = amount.value * 100 if amount.unit != "plain" else amount.value
        return call("points" if amount.unit == "points" else "percent", Number(round(value, 10)))
    if amount.unit == "money":
        is_per_share = beside == "price" or (beside != "money" and abs(amount.value) < 1e5)
        return call("price" if is_per_share else "money", Number(amount.value), currency=amount.currency)
    return call("shares", Number(amount.value)) if amount.unit == "shares" else Number(amount.value)
