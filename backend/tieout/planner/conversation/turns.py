"""What a question takes from the conversation, and leaves to it. A whole question takes nothing."""

from datetime import date

from tieout.domain.meaning import Phrase, Thread, Time
from tieout.domain.period import LATEST
from tieout.english.grammar.senses import says
from tieout.planner.conversation.carrying import asked_again, leans_back
from tieout.planner.conversation.clauses import asks, names_a_period, names_a_subject, subjects_of, times_of
from tieout.planner.conversation.ellipses import (
    in_the_light_of,
    is_a_part_of_all,
    with_the_one_meant,
    with_the_period_before,
)
from tieout.planner.conversation.repeats import moved, supposed_again
from tieout.planner.outcomes import clarify, unused
from tieout.planner.scenarios import ASSUMED, is_a_scenario

_NEEDS_THE_THREAD = frozenset({"continuing", "correcting", "then", "previous", "add", "them"})


def following(clauses: list[Phrase], thread: Thread, found: list[str], today: date) -> list[Phrase]:
    """A question's clauses, with what they leave to the conversation. `found` are the last answer's picks."""
    if len(clauses) == 2 and not clauses[0].slots:  # "fine, I have ..."
        clauses = [clauses[1].marked(*clauses[0].marks)]
    clauses = with_the_period_before([with_the_one_meant(each, thread) for each in clauses], thread)
    first = clauses[0] if clauses else Phrase()
    is_of_a_run = any(each.meant(False).form == "range" for each in first.times)
    is_undated = len(clauses) == 1 and not names_a_period(first) and first.said.get("then", "then") != "then"
    if (
        not (thread.asked or thread.failed_times or first.when)
        and "then" in first.marks
        and (is_of_a_run or is_undated)
    ):
        raise unused(first, "then")  # "that year", with nothing to say which
    if thread.pending and not asks(first) and thread.awaits in first.slots:
        return [
            each.but(subjects=tuple(dict.fromkeys([*each.subjects, *first.subjects])), times=first.times or each.times)
            for each in thread.pending
        ]
    earlier = _leant_on(first, thread)
    is_of_an_economy = "macro" in first.views and first.has_value and "continuing" not in first.marks
    if not earlier or (_is_whole(first) and not leans_back(first)) or is_of_an_economy:
        return clauses
    if is_a_scenario(earlier):
        if all(each.operator == "given" or not asks(each) or each.terms.keys() & ASSUMED for each in clauses):
            return supposed_again(earlier, clauses)
        if all(each.measure == "upside" for each in clauses):
            return [*earlier, *clauses]
    first = in_the_light_of(earlier[-1], first, is_alone=len(clauses) == 1)
    if (
        "then" in first.marks
        and first.subjects
        and not asks(first)
        and earlier[-1].measure in ("best_day", "worst_day")
    ):
        first = first.but(hints=("return",))  # "and Pepsi that day?"
    if "all" in first.marks and not first.subjects and len(thread.subjects) > 1 and not asks(first):
        first = first.but(subjects=tuple(thread.subjects)).without("all")  # "both in 2022"
    if len(clauses) <= 1 and not asks(first):
        return [moved(each, first, today) for each in earlier]
    rest = [
        each if names_a_subject(each) else asked_again(earlier[-1], each, thread, found, today) for each in clauses[1:]
    ]
    return [asked_again(earlier[-1], first, thread, found, today), *rest]


def _is_whole(phrase: Phrase) -> bool:
    lacks_a_side = says(phrase, "a_comparative") and "yes_no" in phrase.marks and len(phrase.subjects) == 1
    if lacks_a_side and not (phrase.test or phrase.has_value):
        return False  # "is Pepsi bigger?"
    if is_a_part_of_all(phrase):
        return False
    return names_a_subject(phrase) and asks(phrase) and not phrase.marks & _NEEDS_THE_THREAD


def _leant_on(new: Phrase, thread: Thread) -> list[Phrase]:
    """The last question, unless the new one goes back past it, or to the company of one that got no answer."""
    earlier = thread.asked
    if thread.figures:
        is_undated = "then" in new.marks and not times_of(earlier[-1])
        if "leaving" in new.marks or is_undated or (new.measure and new.measure == thread.figures[-1].measure):
            earlier = thread.figures
    if {"leaving", "then"} <= new.marks and thread.before and subjects_of(new) == subjects_of(thread.before[-1]):
        earlier = thread.before  # "back to Marvell: what was its margin that year?"
    follows_a_refusal = thread.failed is not None and "leaving" not in new.marks and not _is_whole(new)
    if follows_a_refusal and _needs_what_was_refused(new, thread, earlier):
        raise clarify("after_a_refusal")
    if thread.failed and not names_a_subject(new) and (not earlier or (follows_a_refusal and "it" in new.marks)):
        return [Phrase(subjects=tuple(thread.failed), times=tuple(thread.failed_times))]
    return earlier


def _needs_what_was_refused(new: Phrase, thread: Thread, earlier: list[Phrase]) -> bool:
    """Its measure would be that turn's, or that turn may have changed the company or the period."""
    has_its_measure = new.has_value or new.hints or new.views or (thread.refusal == "forecast" and new.times)
    if (
        not (asks(new) and has_its_measure)
        or "previous" in new.marks
        or (new.hints == ("return",) and "versus" in new.marks)
    ):
        return True
    if not earlier:
        return False
    is_of_another = "subjects" in thread.lost and set(thread.failed or ()) != set(subjects_of(earlier[-1]))
    lacks_its_subject = is_of_another and not names_a_subject(new) and "it" not in new.marks
    return lacks_its_subject or ("times" in thread.lost and not names_a_period(new) and "present" not in new.marks)


def remembered(thread: Thread, asked: list[Phrase], said: list[Phrase]) -> Thread:
    """`said` are the question's own clauses, and `asked` the same with what they took from the conversation."""
    first, last = said[0] if said else Phrase(), asked[-1]
    subjects, times = list(subjects_of(last)), list(times_of(last))
    is_the_same_question = not asks(first) and not first.marks & {"correcting"} and "excluded" not in first.terms
    if is_the_same_question or (not names_a_subject(first) and "excluded" not in first.terms):
        subjects = list(dict.fromkeys([*thread.subjects, *subjects]))
    elif "correcting" in first.marks and first.subjects:
        subjects = list(dict.fromkeys([*thread.subjects[:-1], *subjects]))
    if is_the_same_question:
        were = thread.times or ([Time.of(LATEST)] if thread.asked and times else [])
        times = list(dict.fromkeys([*were, *times]))
    figures = (thread.figures or thread.asked) if set(last.views) & {"news", "filings", "analysts", "brief"} else []
    return Thread(asked=asked, before=thread.asked, subjects=subjects, times=times, figures=figures)
