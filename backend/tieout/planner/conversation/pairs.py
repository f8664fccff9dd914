"""Neighbouring clauses that make one figure, or stand as two requests, or are asked about."""

from itertools import pairwise, permutations

from tieout.domain.meaning import Phrase, Time
from tieout.english.grammar.senses import says
from tieout.english.grammar.values import operation
from tieout.planner.asking import is_a_test
from tieout.planner.conversation.clauses import OF_SEVERAL, as_a_figure, asks, names_a_subject, with_previous
from tieout.planner.measures import BUNDLES, MOVES
from tieout.planner.outcomes import clarify, unused


def merged(clauses: list[Phrase]) -> list[Phrase]:
    """Those that are halves of one, before any leans on another."""
    if len(clauses) > 1 and clauses[-2].rank and _only_points_back(clauses[-1], clauses[-2]):
        clauses = clauses[:-1]  # "which is cheapest, and what is its ratio?"
    if len(clauses) == 2 and "relative" in clauses[0].marks and says(last := clauses[1], "an_outcome"):
        clauses = [clauses[0], last.without("why", "query", "about").but(views=(), hints=("return",))]  # on that day
    return _with_averages_folded(_with_tests_joined(_with_sides_measured(clauses)))


def as_requests(clauses: list[Phrase]) -> list[Phrase]:
    if len(clauses) == 2 and (
        one := _upside_to_a_target(*clauses) or _valued_later(*clauses) or _the_dividends_part(clauses)
    ):
        return [one]
    for place, (first, second) in enumerate(pairwise(clauses), 1):
        if "previous" in second.marks and first.has_value and not (first.rank or first.test):  # "how much of that ..."
            return [
                *clauses[:place],
                with_previous(second, [as_a_figure(first)]).placed_like(first),
                *clauses[place + 1 :],
            ]
        is_a_part = "portion" in second.marks or ("whole" in first.marks and "how_much" in second.marks)
        if is_a_part and first.has_value and second.has_value and not second.operator:
            part, whole = (first, second) if "whole" in second.marks - first.marks else (second, first)
            return [operation("share", part, whole)]  # "of its profit, what percentage went on dividends?"
    kept = _with_no_stray_measure(clauses)
    for first, second in pairwise(list(kept)):
        if first.measure in BUNDLES and second.measure in BUNDLES[first.measure]:  # "its liquidity, by the quick ratio"
            kept[kept.index(second)] = second.but(rank=second.rank or first.rank).marked(*first.marks & {"which"})
            kept.remove(first)
        else:
            _check_they_are_two(first, second)
    return kept


def _with_no_stray_measure(clauses: list[Phrase]) -> list[Phrase]:
    """Beside a formula that is spelt out, a bare measure may be the rest of it."""
    if len(clauses) > 2 and any(each.operator in ("+", "-", "/", "share") for each in clauses):
        clauses = [each.marked("defined") if each.operator else each for each in clauses]
    strays = [each for each in clauses if each.has_value and not each.marks & {"defined", "it", "owner"}]
    if strays and any("defined" in each.marks for each in clauses):
        raise unused(strays[0], "measure")
    return list(clauses)


def _check_they_are_two(first: Phrase, second: Phrase) -> None:
    is_picked = second.when or (second.among and (second.among != first or second.marks & {"it", "them"}))
    is_apart = first.views or second.views or "versus" in first.marks or ("owner" in second.marks and first.has_subject)
    if "run_on" in second.marks and first.has_value and second.has_value and not (is_picked or is_apart):
        raise unused(second, "measure")  # two measures with nothing between them are a name that is not known
    is_its_rest = second.subjects and not second.has_value and second.hints and second.hints == first.hints
    if first.steps & OF_SEVERAL and is_its_rest:
        raise clarify("not_used", second.subjects[0])  # "add up a share of A, of B and a share of C"
    if "defined" in first.marks & second.marks and "after_and" not in second.marks:
        raise clarify("no_measure")  # each was a term of a definition that was not understood
    if "after_or" in second.marks and is_a_test(first) != is_a_test(second) and not second.views:
        raise unused(second, "measure")
    if second.marks & {"run_on", "unjoined"} and not _may_stand_unjoined(first, second):
        raise clarify("two_things", second.said.get("measure") or min(second.said.values(), default="the second part"))


def _upside_to_a_target(first: Phrase, second: Phrase) -> Phrase | None:
    if first.measure != "upside" or "analysts" not in second.views:
        return None
    return second.but(measure=None, operator="list", parts=(Phrase(measure="upside"), Phrase(measure=second.measure)))


def _valued_later(bought: Phrase, valued: Phrase) -> Phrase | None:
    """As in "$1,000 put in on 1 May 2020: its value on 1 May 2025?"."""
    if "size" not in bought.terms or "worth" not in valued.marks or not len(bought.times) == len(valued.times) == 1:
        return None
    first, last = (each.times[0].meant(False) for each in (bought, valued))
    return bought.but(times=(Time.of(first.until(last)),)) if first.form == last.form == "on" and first < last else None


def _the_dividends_part(clauses: list[Phrase]) -> Phrase | None:
    """As in "how many points did dividends add to its return?"."""
    by_measure = {each.measure: each for each in clauses}
    whole = by_measure.get("return") or by_measure.get("total_return")
    marks = frozenset[str]().union(*(each.marks for each in clauses))
    if not whole or "dividends" not in by_measure or not marks & {"points", "contributes"}:
        return None
    return whole.placed_like(by_measure["dividends"]).but(measure="dividend_return").without("add", "run_on")


def _with_sides_measured(clauses: list[Phrase]) -> list[Phrase]:
    """In "GM minus Ford, total return" one clause has the arithmetic, and the other its measure."""
    for sides, figure in permutations(clauses) if len(clauses) == 2 else ():
        is_bare = sides.operator in ("-", "+", "/") and not any(map(asks, sides.parts))
        if is_bare and figure.has_value and not names_a_subject(figure) and not (figure.rank or figure.test):
            figure = figure.without("gap") if sides.operator == "-" else figure
            parts = tuple(
                figure.but(subjects=each.subjects or (), times=each.times or figure.times) for each in sides.parts
            )
            return [sides.but(parts=parts, marks=sides.marks | figure.marks - {"unjoined", "run_on"})]
    return clauses


def _with_tests_joined(clauses: list[Phrase]) -> list[Phrase]:
    """Two conditions with "and" between them, and one list of companies, are one screen."""
    if len(clauses) != 2 or not all(each.test for each in clauses):
        return clauses
    first, second = clauses
    if (
        "after_and" not in second.marks
        or second.marks & {"which", "yes_no", "how_many"}
        or (first.has_subject and second.has_subject)
    ):
        return clauses
    parts = tuple(each.but(subjects=()) for each in clauses)
    return [
        Phrase(
            operator="and",
            parts=parts,
            subjects=first.subjects or second.subjects,
            marks=first.marks - {"not", "ever", "always"},
        )
    ]


def _with_averages_folded(clauses: list[Phrase]) -> list[Phrase]:
    """ "...then the average of those margins" is of the figures just asked for."""
    if len(clauses) < 2:
        return clauses
    *rest, figures, last = clauses
    is_of_them = (
        last.steps
        and last.steps <= OF_SEVERAL
        and last.marks & {"them", "it"}
        and (not last.has_value or last.measure in BUNDLES)
    )
    if not (is_of_them and figures.has_value) or figures.rank or figures.test or last.has_subject:
        return clauses
    return [*rest, figures.but(steps=figures.steps | last.steps)]


def _may_stand_unjoined(first: Phrase, second: Phrase) -> bool:
    """With no "and" between them, clauses are two requests only as items of a list. Else one bears on the other."""
    is_worked_on = any(
        each.rank or each.test or each.steps - MOVES or each.marks & {"yes_no", "which", "when", "how_many"}
        for each in (first, second)
    )
    is_alike = first.subjects == second.subjects or first.measure == second.measure
    picks_for_it = second.among == first or second.when == first
    return bool(
        picks_for_it
        or set(first.views + second.views) - {"performance", "statements"}
        or (is_alike and not is_worked_on)
    )


def _only_points_back(phrase: Phrase, earlier: Phrase) -> bool:
    """It names the earlier measure by its kind alone."""
    is_its_kind = earlier.measure in BUNDLES.get(phrase.measure or "", ()) or (
        phrase.slots == {"steps"} and phrase.steps == {"ratio"}
    )
    return is_its_kind and not (phrase.has_period or phrase.has_subject)
