"""How the clauses of one question lean on one another."""

from contextlib import suppress
from itertools import pairwise, permutations

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase, Time
from tieout.domain.period import LATEST
from tieout.english.grammar.values import operation
from tieout.planner.asking import is_a_test
from tieout.planner.conversation.clauses import (
    HOLDINGS,
    OF_ONE_TURN,
    OF_SEVERAL,
    asks,
    asks_for_a_measure,
    has_several,
    is_of_holdings,
    names_a_period,
    names_a_subject,
    picks_a_time,
    picks_subjects,
    times_of,
    with_previous,
)
from tieout.planner.conversation.loose import without_loose_parts
from tieout.planner.measures import BUNDLES, MOVES, is_of_filings, settled
from tieout.planner.outcomes import clarify, unused
from tieout.planner.scenarios import is_a_scenario
from tieout.planner.spans import shifted, widened


def linked(clauses: list[Phrase]) -> list[Phrase]:
    """One question's clauses, each with what it takes from the others. One that only picks for another is folded in."""
    found = _linked(without_loose_parts(_without_sources(clauses)))
    kept = [each for clause in found for each in clause.everything()]
    for phrase in (each for clause in clauses for each in clause.everything()):
        if any(time.calendar != LATEST and not any(time in each.times for each in kept) for time in phrase.times):
            raise unused(phrase, "times")
        if lost := [
            name for name in phrase.subjects if name[0] != "@" and not any(name in each.subjects for each in kept)
        ]:
            raise clarify("not_used", lost[0])
    return found


def _without_sources(clauses: list[Phrase]) -> list[Phrase]:
    """Beside a formula, a clause that names only a statement says where its figures stand."""
    is_worked_on = any(each.operator or each.test for each in clauses)
    is_a_second_request = any("kinds" in each.terms and "after_and" in each.marks for each in clauses)
    if not is_worked_on and (is_a_second_request or not any(is_of_filings(settled(each)) for each in clauses[:1])):
        return clauses
    return [
        each.without("kinds", "query").but(views=()) if "kinds" in each.terms and not each.has_value else each
        for each in clauses
    ]


def _linked(clauses: list[Phrase]) -> list[Phrase]:
    folded = set[int]()
    if len(clauses) > 1 and clauses[-2].rank and _only_points_back(clauses[-1], clauses[-2]):
        clauses = clauses[:-1]  # "which is cheapest, and what is its ratio?"
    clauses = _with_averages_folded(_with_tests_joined(_with_sides_measured(clauses)))
    if len(clauses) == 2 and not any(map(names_a_subject, clauses)) and clauses[0].rank and is_a_test(clauses[1]):
        return [clauses[0].but(among=clauses[1].marked("many"))]  # "the top 2 by return with a price under $160"
    for place in range(len(clauses)):
        for other in [*reversed(range(place)), *range(place + 1, len(clauses))]:
            if other in folded and other > place:
                continue
            is_joined = "run_on" in clauses[max(place, other)].marks and abs(place - other) == 1
            own, theirs, is_folded = _leaning(clauses[place], clauses[other], is_joined, is_after=other < place)
            clauses[place], clauses[other] = own, theirs
            folded |= {other} if is_folded else set()
    kept = [each for place, each in enumerate(clauses) if place not in folded]
    return kept if is_a_scenario(kept) else _as_requests(kept)


def _leaning(own: Phrase, theirs: Phrase, is_joined: bool, is_after: bool) -> tuple[Phrase, Phrase, bool]:
    """The two once `own` has what it needs of the other, and whether the other now only picks for it."""
    is_folded, picks = False, own.rank or own.test
    if _wants_its_time(own, theirs, is_joined, is_after):
        picker = theirs if theirs.has_subject else theirs.but(subjects=own.subjects, among=own.among)
        picker = picker if picker.has_period or not own.times else picker.but(times=own.times)
        picker = picker.marked("since") if "from_there" in own.marks else picker
        is_asked_too = (
            picker.marks & {"which", "when"}
            and is_after
            and "unjoined" not in own.marks
            and "whichever" not in picker.marks
        )
        return own.but(when=picker, times=(), unit=None).without("then").placed_like(picker), picker, not is_asked_too
    if (
        is_joined
        and has_several(own)
        and own.has_subject
        and not picks
        and theirs.rank
        and not theirs.has_subject
        and (theirs.has_value or theirs.hints)
    ):
        theirs, is_folded = theirs.but(subjects=own.subjects), True  # "among these, the P/E of the largest"
        own = own.but(subjects=(), among=theirs)
    elif not names_a_subject(own) and names_a_subject(theirs) and "macro" not in own.views:
        if picks_subjects(theirs) and (is_after or is_joined or not picks):
            own, is_folded = (
                own.but(among=theirs),
                bool(picks or "which" not in theirs.marks or "whichever" in theirs.marks or not is_after),
            )
        else:
            owner = next(each for each in theirs.everything() if each.has_subject)
            held = {name: theirs.terms[name] for name in HOLDINGS if name in theirs.terms and is_of_holdings(own)}
            own = own.but(subjects=owner.subjects, among=owner.among, terms=held | own.terms)
        is_its_move = (
            own.among and "verb" in own.marks and not is_of_filings(settled(theirs))
        )  # "how much did it gain?"
        if (
            not asks_for_a_measure(own)
            and theirs.has_value
            and not own.views
            and (picks or own.steps)
            and not is_its_move
        ):
            own = own.measured_like(theirs).but(steps=own.steps | theirs.steps & MOVES)
            if "versus" in theirs.marks and own.times and theirs.times and own.steps & MOVES:
                own, is_folded = own.but(times=tuple(dict.fromkeys([*own.times, *theirs.times]))), True
    if (shift := own.terms.get("shift")) and is_after and theirs.times and not own.times:  # "... and the year after?"
        with suppress(ValueError):
            own = own.without("shift").but(times=tuple(shifted(each, shift) for each in theirs.times))
    times = times_of(theirs) if "then" in own.marks else theirs.times
    if not names_a_period(own) and times and _shares_the_period(own, theirs, is_after):
        own = own.but(times=widened(times, own), said=theirs.said | own.said)
    return own, theirs, is_folded


def _as_requests(clauses: list[Phrase]) -> list[Phrase]:
    """Neighbours make one figure, or stand as two requests, or are asked about."""
    if len(clauses) == 2 and clauses[0].measure == "upside" and "analysts" in clauses[1].views:
        return [
            clauses[1].but(
                operator="list", parts=(Phrase(measure="upside"), Phrase(measure=clauses[1].measure)), measure=None
            )
        ]
    if len(clauses) == 2 and (held := _valued_later(*clauses)):
        return [held]
    if part := _the_dividends_part(clauses):
        return [part]
    for place, (first, second) in enumerate(pairwise(clauses), 1):
        if (
            "previous" in second.marks and first.has_value and not (first.rank or first.test)
        ):  # "how much of that went on R&D?"
            whole = with_previous(second, [first.but(marks=first.marks - OF_ONE_TURN)]).placed_like(first)
            return [*clauses[:place], whole, *clauses[place + 1 :]]
        is_a_part = "portion" in second.marks or ("whole" in first.marks and "how_much" in second.marks)
        if is_a_part and first.has_value and second.has_value and not second.operator:
            part, whole = (first, second) if "whole" in second.marks - first.marks else (second, first)
            return [operation("share", part, whole)]  # "of its profit, what percentage went on dividends?"
    if len(clauses) > 2 and any(each.operator in ("+", "-", "/", "share") for each in clauses):
        clauses = [each.marked("defined") if each.operator else each for each in clauses]
    if any("defined" in each.marks for each in clauses):
        if stray := next(
            (
                each
                for each in clauses
                if each.has_value and "defined" not in each.marks and not each.marks & {"it", "owner"}
            ),
            None,
        ):
            raise unused(stray, "measure")  # it may be the rest of the definition
    kept = list(clauses)
    for first, second in pairwise(clauses):
        is_bare = not (
            first.views
            or second.views
            or (second.among and (second.among != first or second.marks & {"it", "them"}))
            or second.when
            or ("owner" in second.marks and first.has_subject)
            or "versus" in first.marks
        )
        if first.measure in BUNDLES and second.measure in BUNDLES[first.measure]:  # "its liquidity, by the quick ratio"
            kept[kept.index(second)] = second.but(rank=second.rank or first.rank).marked(*first.marks & {"which"})
            kept.remove(first)
        elif "run_on" in second.marks and first.has_value and second.has_value and is_bare:
            raise unused(second, "measure")  # two measures with nothing between them are a name that is not known
        elif "after_or" in second.marks and is_a_test(first) != is_a_test(second) and not second.views:
            raise unused(second, "measure")
        elif second.marks & {"run_on", "unjoined"} and not _may_stand_unjoined(first, second):
            raise clarify(
                "two_things", second.said.get("measure") or min(second.said.values(), default="the second part")
            )
    return kept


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
    if len(clauses) != 2 or not whole or "dividends" not in by_measure or not marks & {"points", "contributes"}:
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


def _wants_its_time(own: Phrase, theirs: Phrase, is_joined: bool, is_after: bool) -> bool:
    if (
        own.when
        or theirs.when
        or not picks_a_time(theirs)
        or ("relative" in own.marks or ("picks_time" in own.marks and "then" not in own.marks))
    ):
        return False
    is_another = (
        own.has_value
        or own.hints
        or own.steps
        or (own.has_subject and own.subjects != theirs.subjects)
        or "relative" in theirs.marks
    )
    is_undated = is_after and not own.times
    is_on_their_day = (
        is_undated
        and "owner" in theirs.marks
        and "when" not in theirs.marks
        and own.has_subject
        and own.subjects != theirs.subjects
    )
    points = (
        "then" in own.marks
        or ("when" in theirs.marks and theirs.rank and is_after and "unjoined" in own.marks)
        or theirs.marks & {"whichever", "relative"}
        or (
            (is_joined or is_on_their_day)
            and not picks_a_time(own)
            and (own.subjects != theirs.subjects or theirs.measure not in ("high", "low"))
        )
    )
    return bool(
        is_another
        and (
            points
            or (
                is_undated
                and "picks_time" in theirs.marks
                and not ("which" in theirs.marks and (picks_a_time(own) or "present" in own.marks))
            )
        )
    )


def _shares_the_period(own: Phrase, theirs: Phrase, is_after: bool) -> bool:
    if "then" in own.marks or (not is_after and theirs.views and not theirs.has_value and not theirs.has_subject):
        return True
    metric = catalogue.find(settled(own).measure or "")
    is_of_today = bool(metric and metric.scope == "day") or bool(
        set(own.views) & {"analysts", "earnings", "valuation", "technicals", "brief"}
    )
    if (
        is_of_today
        or (own.among and "present" in own.marks)
        or (own.views != theirs.views and "news" in own.views and "why" not in own.marks)
    ):
        return False
    if not is_after and "versus" in own.marks and "run_on" in theirs.marks:
        return True
    is_alike = is_of_filings(settled(own)) == is_of_filings(settled(theirs))
    return is_alike and (is_after or not (own.among or theirs.among or picks_subjects(theirs)))
