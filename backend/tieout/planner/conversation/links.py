"""How the clauses of one question lean on one another."""

from contextlib import suppress

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase
from tieout.domain.period import LATEST
from tieout.planner.asking import is_a_test
from tieout.planner.conversation.clauses import (
    HOLDINGS,
    asks_for_a_measure,
    has_several,
    is_of_holdings,
    names_a_period,
    names_a_subject,
    picks_a_time,
    picks_subjects,
    times_of,
)
from tieout.planner.conversation.ellipses import as_a_part_of_all
from tieout.planner.conversation.loose import without_loose_parts
from tieout.planner.conversation.pairs import as_requests, merged
from tieout.planner.conversation.sources import without_inputs, without_sources
from tieout.planner.measures import MOVES, is_of_filings, settled
from tieout.planner.outcomes import clarify, unused
from tieout.planner.scenarios import is_a_scenario
from tieout.planner.spans import shifted, widened


def linked(clauses: list[Phrase]) -> list[Phrase]:
    """One question's clauses, each with what it takes from the others. One that only picks for another is folded in."""
    found = _linked(without_loose_parts(without_inputs(without_sources(clauses))))
    kept = [each for clause in found for each in clause.everything()]
    for phrase in (each for clause in clauses for each in clause.everything()):
        if any(time.calendar != LATEST and not any(time in each.times for each in kept) for time in phrase.times):
            raise unused(phrase, "times")
        if lost := [
            name for name in phrase.subjects if name[0] != "@" and not any(name in each.subjects for each in kept)
        ]:
            raise clarify("not_used", lost[0])
    return found


def _linked(clauses: list[Phrase]) -> list[Phrase]:
    clauses, folded = merged(clauses), set[int]()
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
    return kept if is_a_scenario(kept) else as_requests(kept)


def _leaning(own: Phrase, theirs: Phrase, is_joined: bool, is_after: bool) -> tuple[Phrase, Phrase, bool]:
    """The two once `own` has what it needs of the other, and whether the other now only picks for it."""
    if is_after and (part := as_a_part_of_all(theirs, own, theirs.subjects)):
        return part, theirs, False
    if _wants_its_time(own, theirs, is_joined, is_after):
        return _at_its_time(own, theirs, is_after)
    is_folded, is_a_ranking = False, theirs.rank and not theirs.has_subject and (theirs.has_value or theirs.hints)
    if is_joined and is_a_ranking and own.has_subject and has_several(own) and not (own.rank or own.test):
        theirs, is_folded = theirs.but(subjects=own.subjects), True  # "among these, the P/E of the largest"
        own = own.but(subjects=(), among=theirs)
    elif not names_a_subject(own) and names_a_subject(theirs) and "macro" not in own.views:
        own, is_folded = _of_its_subject(own, theirs, is_joined, is_after)
    if (shift := own.terms.get("shift")) and is_after and theirs.times and not own.times:  # "... and the year after?"
        with suppress(ValueError):
            own = own.without("shift").but(times=tuple(shifted(each, shift) for each in theirs.times))
    times = times_of(theirs) if "then" in own.marks else theirs.times
    if not names_a_period(own) and times and _shares_the_period(own, theirs, is_after):
        own = own.but(times=widened(times, own), said=theirs.said | own.said)
    return own, theirs, is_folded


def _at_its_time(own: Phrase, picker: Phrase, is_after: bool) -> tuple[Phrase, Phrase, bool]:
    is_of_a_day = (metric := catalogue.find(picker.measure or "")) and metric.dated_by and not picker.unit
    if is_of_a_day and own.unit not in (None, "day") and not is_of_filings(settled(own)):
        raise unused(own, "unit")  # "in the month of its worst day"
    picker = picker if picker.has_subject else picker.but(subjects=own.subjects, among=own.among)
    picker = picker if picker.has_period or not own.times else picker.but(times=own.times)
    picker = picker.marked("since") if "from_there" in own.marks else picker
    is_asked_too = is_after and picker.marks & {"which", "when"} and "whichever" not in picker.marks
    dated = own.but(when=picker, times=(), unit=None).without("then").placed_like(picker)
    return dated, picker, not is_asked_too or "unjoined" in own.marks


def _of_its_subject(own: Phrase, theirs: Phrase, is_joined: bool, is_after: bool) -> tuple[Phrase, bool]:
    """With the other's companies or the one that it picks, and its measure too where `own` names none."""
    is_folded, picks = False, bool(own.rank or own.test)
    if picks_subjects(theirs) and (is_after or is_joined or not picks):
        is_asked_too = is_after and "which" in theirs.marks and "whichever" not in theirs.marks
        own, is_folded = own.but(among=theirs), picks or not is_asked_too
    else:
        owner = next(each for each in theirs.everything() if each.has_subject)
        held = {name: theirs.terms[name] for name in HOLDINGS if name in theirs.terms and is_of_holdings(own)}
        own = own.but(subjects=owner.subjects, among=owner.among, terms=held | own.terms)
    is_its_return = own.among and "verb" in own.marks and not is_of_filings(settled(theirs))  # "how much did it gain?"
    if asks_for_a_measure(own) or own.views or is_its_return or not (theirs.has_value and (picks or own.steps)):
        return own, is_folded
    own = own.measured_like(theirs).but(steps=own.steps | theirs.steps & MOVES)
    if "versus" in theirs.marks and own.times and theirs.times and own.steps & MOVES:
        return own.but(times=tuple(dict.fromkeys([*own.times, *theirs.times]))), True
    return own, is_folded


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
