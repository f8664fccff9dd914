"""Clauses that ask nothing, such as "in 2024," and "among KO and PEP", join one that does."""

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase
from tieout.domain.period import LATEST
from tieout.english.grammar.senses import says
from tieout.english.grammar.values import operation
from tieout.planner.asking import has_a_set
from tieout.planner.conversation.clauses import OF_SEVERAL, asks, names_a_period, names_a_subject
from tieout.planner.outcomes import clarify, unused


def without_loose_parts(clauses: list[Phrase]) -> list[Phrase]:
    """A clause that names only companies or a period adds them to the nearest that asks something."""
    if any(each.has_value for each in clauses):  # "comparing 2025 with 2022, ..." asks for no return
        clauses = [
            each.but(hints=())
            if "versus" in each.marks and each.slots <= {"hints", "times", "subjects"} and says(each, "a_comparison")
            else each
            for each in clauses
        ]
    clauses = [
        each
        for n, each in enumerate(clauses)
        if not (
            each.slots == {"steps"}
            and any(
                each.steps <= other.steps | ({"gap"} if other.test and "how_much" in other.marks else set())
                for other in clauses[:n]
            )
        )
    ]  # it only repeats a word
    found = [each for each in clauses if asks(each)] or clauses[:1]
    for place, loose in enumerate(clauses):
        if asks(loose) or loose is found[0]:
            continue
        nearest = max(sum(map(asks, clauses[:place])) - 1, 0)
        lacking = [
            n
            for n, each in enumerate(found)
            if not (
                (names_a_subject(each) and loose.has_subject and not _names_only_a_benchmark(each))
                or (names_a_period(each) and loose.has_period)
            )
        ]
        target = nearest if nearest in lacking or not lacking else lacking[0]
        own = found[target]
        if loose.subjects and loose.times and own.subjects and own.times and loose.subjects != own.subjects:
            found.insert(
                target + 1, own.but(subjects=loose.subjects, times=loose.times).without("run_on")
            )  # "Apple in 2023 and IBM in 2024"
        elif "whole" in own.marks and "portion" in loose.marks and loose.slots == {"times"}:
            found[target] = operation("share", loose.without("portion"), own)  # "of 2025's, what share came in Q1?"
        elif _is_a_later_period(own, loose):
            found[target] = Phrase(hints=("return",), among=own, times=loose.times)
        else:
            own = _with_its_times(_with_its_subjects(own, loose, is_first=not any(map(asks, clauses[:place]))), loose)
            rest = loose.without("run_on", "unjoined", "after_and", "after_or").but(
                subjects=() if own.subjects else loose.subjects, times=() if own.times else loose.times
            )
            if not (whole := own.joined(rest)):
                raise unused(rest, min(rest.slots, default="times"))
            found[target] = whole
    return found


def _names_only_a_benchmark(phrase: Phrase) -> bool:
    """As in "which was least correlated with SPY?"."""
    metric = catalogue.find(phrase.measure or "")
    return bool(metric and metric.relative and len(phrase.subjects) == 1 and "which" in phrase.marks)


def _is_a_later_period(own: Phrase, loose: Phrase) -> bool:
    """As in "how did the best of 2022 do in 2023?"."""
    if own.rank and len(own.subjects) > 1 and own.times and loose.times and {"it", "stock"} <= loose.marks:
        return True  # "..., how did its shares go in 2025?"
    picks = own.rank and "return" in own.hints and len(own.subjects) > 1 and "which" not in own.marks
    return bool(
        picks
        and "run_on" in loose.marks
        and len({each for each in (*own.times, *loose.times) if each.calendar != LATEST}) > 1
        and own.times
    )


def _with_its_subjects(own: Phrase, loose: Phrase, is_first: bool) -> Phrase:
    if not (loose.subjects and (own.subjects or any(map(has_a_set, own.parts)))) or set(loose.subjects) == set(
        own.subjects
    ):
        return own
    if any(map(has_a_set, own.everything())) and len(loose.subjects) > 1 and not has_a_set(loose):
        parts = tuple(each.but(subjects=()) if has_a_set(each) else each for each in own.parts)
        return own.but(subjects=loose.subjects, parts=parts)  # "which banks...? The universe is JPM, BAC and GS"
    metric, is_among = catalogue.find(own.measure or ""), len(loose.subjects) > len(own.subjects) == 1
    compares = (
        own.rank
        or own.test
        or "versus" in own.marks | loose.marks
        or own.steps & OF_SEVERAL
        or (metric and metric.relative)
    )
    if own.rank and own.unit and len(own.subjects) == len(loose.subjects) == 1 and "it" in loose.marks:
        raise clarify("two_things", loose.subjects[0])  # "in Intel's worst year, how did it go for Nvidia?"
    if "run_on" in loose.marks and "owner" in own.marks - loose.marks and len(own.subjects) == 1 and not compares:
        raise clarify("two_things", loose.subjects[0])  # "Morgan Stanley's price target for Nike"
    if (
        own.marks & {"it", "which"}
        and "owner" not in own.marks
        and metric
        and metric.relative
        and len(own.subjects) == 1
    ):  # "... its beta to SPY"
        return own.but(subjects=(*loose.subjects, *own.subjects)).marked(f"against {own.subjects[-1]}")
    against = (own if is_among and "owner" not in own.marks else loose).subjects[0]
    terms = own.terms | ({"own": own.subjects[0]} if own.rank and is_among else {})
    in_order = (
        [*loose.subjects, *own.subjects] if is_first and own.steps & OF_SEVERAL else [*own.subjects, *loose.subjects]
    )
    whole = own.but(subjects=tuple(dict.fromkeys(in_order)), terms=terms)
    return whole if "sizes" in own.terms and "versus" not in loose.marks else whole.marked(f"against {against}")


def _with_its_times(own: Phrase, loose: Phrase) -> Phrase:
    if not (loose.times and own.times) or loose.times == own.times:
        return own
    times = (*own.times, *loose.times)
    dated = tuple(each for each in times if each.calendar != LATEST)
    if "size" in own.terms | loose.terms or "bought" in own.marks | loose.marks:
        return own.marked("until_now").but(times=dated)
    for length, run in ((own, loose), (loose, own)):  # "its five yearly returns, 2021 to 2025"
        if _is_a_mere_length(length) and (run.times[1:] or run.times[0].meant(False).form in ("range", "fiscal_run")):
            return own.but(times=run.times)
    if any(map(_is_a_mere_length, (own, loose))) and "rates" not in own.terms | loose.terms:
        raise clarify("one_period")  # "one month in 2024"
    if "leaving" in loose.marks and len(dated) == len(own.times):
        return own  # "something else now"
    if "run_on" not in loose.marks or "rates" in own.terms:  # a projection runs from the one to the other
        return own.but(times=times)
    if len(dated) != 1:
        raise clarify("unknown_period", loose.said.get("times", ""))
    return own.but(times=dated).marked("present")  # "so far this year now"


def _is_a_mere_length(phrase: Phrase) -> bool:
    return phrase.times[0].meant(False).form == "trailing" and not says(phrase, "the_past")
