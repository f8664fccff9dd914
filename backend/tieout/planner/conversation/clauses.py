"""What a clause has of its own, and what it picks for another."""

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase, Time
from tieout.english.grammar.senses import says
from tieout.planner.asking import as_asked, is_a_test
from tieout.planner.measures import as_ranked, is_of_filings, settled
from tieout.planner.outcomes import clarify

OF_SEVERAL = frozenset({"gap", "ratio", "sum", "mean", "median"})
OF_ONE_TURN = frozenset(
    {
        "which",
        "yes_no",
        "how_much",
        "how_many",
        "when",
        "it",
        "them",
        "continuing",
        "correcting",
        "add",
        "any",
        "all",
        "not",
        "sorted",
        "then",
        "run_on",
        "unjoined",
        "after_and",
        "dropping",
        "after_or",
        "latest",
        "picks_time",
        "versus",
        "either",
        "present",
        "past",
        "on",
        "leaving",
        "points",
        "basis_points",
    }
)
HOLDINGS = ("size", "sizes", "sizes_in", "currencies", "paid", "cash", "rebalance")


def asks(phrase: Phrase) -> bool:
    return bool(
        phrase.has_value
        or phrase.views
        or phrase.hints
        or phrase.rank
        or phrase.test
        or phrase.steps
        or {"reports", "when"} <= phrase.marks
        or says(phrase, "a_distance")
    )


def as_a_figure(phrase: Phrase) -> Phrase:
    """Less the way in which it was asked."""
    return phrase.but(marks=phrase.marks - OF_ONE_TURN)


def asks_for_a_measure(phrase: Phrase) -> bool:
    return phrase.has_value or bool(set(phrase.hints) - {"market_cap"})


def has_several(phrase: Phrase) -> bool:
    subjects = next((each.subjects for each in phrase.everything() if each.subjects), ())
    return len(subjects) > 1 or any(each.startswith("@") for each in subjects) or bool(phrase.among)


def picks_subjects(phrase: Phrase) -> bool:
    phrase = as_ranked(phrase)
    plain = as_asked(settled(phrase).marked("which"))
    return (
        bool(
            (
                phrase.rank
                and ("sorted" not in phrase.marks or "place" in phrase.terms)
                and "picks_time" not in phrase.marks
            )
            or is_a_test(plain)
        )
        and has_several(phrase)
        and set(phrase.views) <= ({"portfolio"} if "sizes" not in phrase.terms else set())
    )


def picks_a_time(phrase: Phrase) -> bool:
    metric = catalogue.find(settled(phrase).measure or "")
    is_dated = bool(metric and (metric.dated_by or metric.unit == "date"))
    return (
        "picks_time" in phrase.marks
        or is_dated
        or bool(
            phrase.rank
            and not phrase.test
            and len(phrase.subjects) == 1
            and (phrase.unit or is_of_filings(phrase) or "when" in phrase.marks)
        )
    )


def is_of_holdings(phrase: Phrase) -> bool:
    metric = catalogue.find(settled(phrase.marked("stock")).measure or "")
    return set(phrase.views) <= {"portfolio"} and (not metric or metric.topic in ("quote", "performance", "portfolio"))


def names_a_subject(phrase: Phrase) -> bool:
    return phrase.has_subject or any(map(names_a_subject, phrase.parts))


def names_a_period(phrase: Phrase) -> bool:
    return any(each.has_period for each in (phrase, *phrase.parts, *([phrase.test.other] if phrase.test else [])))


def subjects_of(phrase: Phrase) -> tuple[str, ...]:
    return next((each.subjects for each in phrase.everything() if each.subjects), ())


def times_of(phrase: Phrase) -> tuple[Time, ...]:
    return next((each.times for each in phrase.everything() if each.times), ())


def with_previous(phrase: Phrase, earlier: list[Phrase]) -> Phrase:
    if "previous" in phrase.marks and not phrase.operator:
        if phrase.measure == "former" and len(earlier) < 2:
            raise clarify("no_measure")
        return earlier[0 if phrase.measure == "former" else -1]
    return phrase.without("previous").but(parts=tuple(with_previous(each, earlier) for each in phrase.parts))
