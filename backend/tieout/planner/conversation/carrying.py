"""Another thing is asked of the same companies: "and its P/E?", "as a % of sales?", "which is lowest?"."""

from datetime import date

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase, Thread, Time
from tieout.domain.period import LATEST, Period
from tieout.planner.asking import is_a_test
from tieout.planner.binding.parts import listed
from tieout.planner.conversation.clauses import (
    HOLDINGS,
    OF_SEVERAL,
    as_a_figure,
    is_of_holdings,
    names_a_period,
    names_a_subject,
    picks_a_time,
    picks_subjects,
    subjects_of,
    times_of,
    with_previous,
)
from tieout.planner.conversation.ellipses import (
    as_a_comparison,
    as_a_distance,
    as_a_pair,
    as_a_part_of_all,
    as_another_test,
    with_its_measure,
)
from tieout.planner.conversation.repeats import in_its_year, moved, with_times
from tieout.planner.measures import MOVES, is_of_filings, settled
from tieout.planner.spans import widened

_UNDATED_VIEWS = frozenset({"news", "filings", "analysts", "earnings", "brief"})


def asked_again(earlier: Phrase, new: Phrase, thread: Thread, found: list[str], today: date) -> Phrase:
    """The new clause, with the companies, the measure and the period that it leaves unsaid."""
    earlier = settled(earlier) if not earlier.has_value and earlier.steps == {"per_share"} else earlier
    earlier, new = _shifted(earlier, new, today)
    if new.measure in ("price_change", "price_return") and "them" in new.marks and len(thread.times) > 1:
        unit = "dollars" if new.measure == "price_change" else "percent"  # "between those two"
        new = new.but(measure=None, steps=frozenset({"move"})).marked(unit)
    everyone = subjects_of(earlier) if len(subjects_of(earlier)) > 1 else tuple(thread.subjects)
    if (
        whole := as_a_comparison(earlier, new)
        or as_another_test(earlier, new)
        or as_a_part_of_all(earlier, new, everyone)
    ):
        return whole
    if "guidance" in new.steps and "recap" in earlier.views:  # new guidance is not of the quarter that was told
        earlier = earlier.but(views=(), times=earlier.times if "against_guidance" in new.marks else ())
    new = with_its_measure(earlier, new, thread)
    if whole := as_a_distance(earlier, new) or as_a_pair(earlier, new, thread):
        return whole
    subjects, among = _subjects_meant(earlier, new, thread, found)
    new, base = _with_subjects(new, subjects, among), _as_a_base(earlier)
    if whole := _built_on(base, new, thread):
        return whole
    has_its_own = _names_its_own_measure(earlier, base, new)
    if new.subjects == subjects:
        new = _with_the_holdings(earlier, new)
    new = _corrected(earlier, new) if has_its_own else _measured_like(base, new)
    return _with_a_period(earlier, new, thread.times if len(subjects) == 1 else [], has_its_own)


def leans_back(phrase: Phrase) -> bool:
    """ "How does that compare with Microsoft?" and "its beta to QQQ" name only the other side."""
    if "it" not in phrase.marks:
        return False
    metric = catalogue.find(phrase.measure or "")
    if metric and metric.relative:
        return len(phrase.subjects) == 1 and "owner" not in phrase.marks
    return not phrase.has_value and "versus" in phrase.marks


def _shifted(earlier: Phrase, new: Phrase, today: date) -> tuple[Phrase, Phrase]:
    """The two, once "the year before" and "since then" are counted from the earlier period."""
    if "size" in new.terms and "back" in new.terms:  # "invested at the start of that year"
        new = new.without("back").marked("then", *(["at_end"] if "it" in new.marks else []))
    shift = new.terms.get("shift")
    if shift in ("-year", "-quarter") and "versus" in new.marks and is_of_filings(settled(earlier)):
        change = new.without("shift", "versus").but(hints=(), steps=new.steps or frozenset({"move"}))
        return earlier, change.marked("yearly" if shift == "-year" else "sequential")
    if shift:
        return moved(earlier, Phrase(terms={"shift": shift}), today), new.without("shift").marked("then")
    if "from_there" in new.marks and (times := times_of(earlier)) and not picks_a_time(earlier):
        period = times[-1].meant(False)
        start = period if period.is_fiscal else Period.on(period.window(today).end)
        return earlier, new.but(times=(Time.of(start.until(None)),))
    return earlier, new


def _subjects_meant(
    earlier: Phrase, new: Phrase, thread: Thread, found: list[str]
) -> tuple[tuple[str, ...], Phrase | None]:
    """Those that the last answer picked, all that were asked about in turn, or the last question's."""
    ranks_them = new.rank and not (new.test or new.unit or "picks_time" in new.marks)
    is_of_several = ranks_them or (new.steps & OF_SEVERAL and not new.times) or new.marks & {"them", "which"}
    if found and "mentioned" in earlier.terms and "them" in new.marks and "all" not in new.marks:
        return tuple(found), None
    if found and (picks_subjects(earlier) or not names_a_subject(earlier) or "peers" in earlier.views):
        is_of_those = "them" in new.marks and is_a_test(earlier)
        asks_of_them = (len(found) > 1 or not is_of_several) and (new.has_value or new.hints)
        if "it" in new.marks or ("all" not in new.marks and (is_of_those or asks_of_them)):
            return tuple(found), None
    subjects = () if earlier.among else subjects_of(earlier)
    subjects = (*subjects, *earlier.terms.get("versus", ())) if is_of_several else subjects
    rival = earlier.test.other if earlier.test else Phrase()
    if not rival.has_value and new.has_value and not (new.test or new.marks & {"it", "yes_no"}):
        subjects = (*subjects, *rival.subjects)  # after "did it beat Pepsi?", "and revenue growth?" is of both
    is_of_each_asked = is_of_several and len(subjects) == 1 and len(thread.subjects) > 1
    return tuple(thread.subjects) if is_of_each_asked else subjects, earlier.among


def _with_subjects(new: Phrase, subjects: tuple[str, ...], among: Phrase | None) -> Phrase:
    if not names_a_subject(new):
        return new.but(subjects=subjects, among=among)
    if not (new.marks & {"add", "them"} or leans_back(new)):
        return new
    against = [f"against {new.subjects[0]}"] if new.has_value and leans_back(new) else []
    others = (each for each in subjects if each not in new.subjects or "add" in new.marks)
    return new.but(subjects=tuple(dict.fromkeys([*others, *new.subjects]))).marked(*against)


def _as_a_base(earlier: Phrase) -> Phrase:
    """Its figure, less the ranking, the test or the average that was asked of it."""
    if earlier.operator in ("and", "or"):
        return Phrase(times=times_of(earlier))
    base = (
        as_a_figure(earlier)
        .but(rank=None, test=None, sign=0)
        .without("count", "place", "by", "by_side", "order", "own")
    )
    return base.but(steps=base.steps - OF_SEVERAL) if len(subjects_of(earlier)) > 1 else base


def _built_on(base: Phrase, new: Phrase, thread: Thread) -> Phrase | None:
    """Arithmetic that has earlier figures for its sides: "as a % of sales?", "the first over the second"."""
    if new.operator == "list" and "versus" in new.marks and new.parts[0].slots <= {"hints"}:  # "that against sales"
        new = new.but(operator="share", parts=(Phrase(marks=frozenset({"previous"})), *new.parts[1:]))
    if not (new.operator and any("previous" in each.marks for each in new.everything())):
        return None
    is_of_its_parts = base.operator == "list" and any(each.measure == "former" for each in new.everything())
    figures = listed(base) if is_of_its_parts else [*thread.before[-1:], base]
    unplaced = [as_a_figure(each).but(views=(), subjects=(), among=None) for each in figures]
    return with_previous(new, unplaced).but(subjects=new.subjects, among=new.among)


def _names_its_own_measure(earlier: Phrase, base: Phrase, new: Phrase) -> bool:
    metric = catalogue.find(settled(base).measure or "")
    is_by_a_multiple = new.rank in ("cheap", "dear") and not (metric and metric.topic == "valuation")
    is_a_dividend = "spend" in new.marks and new.steps == {"per_share"} and not is_of_filings(settled(earlier))
    is_a_view = new.views and not (new.views == ("performance",) and "chart" in new.terms)
    is_hinted = set(new.hints) - {"market_cap"} and (new.rank or "versus" not in new.marks)
    return bool(new.has_value or is_by_a_multiple or is_a_dividend or is_a_view or is_hinted)


def _with_the_holdings(earlier: Phrase, new: Phrase) -> Phrase:
    """A sum or a portfolio's weights carry, unless its members are ranked against one another."""
    is_held = earlier.terms.keys() & set(HOLDINGS) or "portfolio" in earlier.views
    metric = catalogue.find(new.measure or "")
    if not is_held or not is_of_holdings(new) or (new.rank and not (metric and metric.topic == "portfolio")):
        return new
    held = {name: earlier.terms[name] for name in (*HOLDINGS, "benchmark") if name in earlier.terms}
    return new.but(
        terms=held | new.terms,
        views=earlier.views,
        marks=new.marks | earlier.marks & {"bought", "mine", "until_now", "equal"},
        times=earlier.times if new.times == (Time.of(LATEST),) and "size" in held else new.times,
    )


def _corrected(earlier: Phrase, new: Phrase) -> Phrase:
    """ "No, I meant net margin" changes the measure and nothing else."""
    if "correcting" not in new.marks or not new.has_value or new.steps or new.rank or new.test:
        return new
    return new.but(
        steps=earlier.steps,
        rank=earlier.rank,
        test=earlier.test,
        unit=new.unit or earlier.unit,
        terms=earlier.terms | new.terms,
        marks=new.marks | earlier.marks,
    )


def _measured_like(base: Phrase, new: Phrase) -> Phrase:
    is_by_return = new.rank and not base.has_value and not base.hints and base.times
    return new.measured_like(base).but(
        hints=("return",) if is_by_return else base.hints,
        steps=new.steps | (base.steps - MOVES if new.steps & MOVES else base.steps),
        terms=base.terms | new.terms,
        marks=new.marks | base.marks,
        said=base.said | new.said,
        views=new.views or (() if base.views in (("performance",), ("statements",)) else base.views),
    )


def _with_a_period(earlier: Phrase, new: Phrase, asked: list[Time], has_its_own: bool) -> Phrase:
    """`asked` are all the periods that the same question has been asked of."""
    times = times_of(earlier)
    if not has_its_own and new.steps & MOVES and "versus" in new.marks and len(new.times) == 1:  # "up on 2023?"
        new = new.without("base").but(times=tuple(dict.fromkeys([*new.times, *times])))
    if not has_its_own and new.rank and all(each.calendar == LATEST for each in new.times):
        new = new.but(times=())  # "who is on top now?" is of the same period
    if new.test and new.test.other.times and not new.has_period and len(times) == 1 and not has_its_own:
        return new.but(times=times)  # "was it higher than in 2023?"
    if names_a_period(new):
        new = with_times(new, new.times) if new.parts and new.times and not has_its_own else new
        return new.but(times=tuple(in_its_year(each, times, new) for each in new.times))
    if "then" in new.marks and picks_a_time(picker := earlier.but(test=None) if "ever" in earlier.marks else earlier):
        return new.but(when=picker.without("ever"), unit=None).without("then")
    if _is_of_today(new, has_its_own):
        return new
    times = widened(times, new)
    if len(asked) > 1 and not has_its_own and (new.steps & {*MOVES, *OF_SEVERAL} or new.rank):
        times = tuple(asked[-2:] if new.steps & {*MOVES, "gap", "ratio"} else asked)
    unit = new.unit or (None if "picks_time" in earlier.marks else earlier.unit)
    return new.but(times=times, when=earlier.when, unit=unit, said=new.said if has_its_own else earlier.said | new.said)


def _is_of_today(new: Phrase, has_its_own: bool) -> bool:
    """As "what is its P/E?" is, after a question on 2020."""
    if "latest" in new.marks or new.measure == "dcf_value":
        return True
    if "then" in new.marks:
        return False
    metric, views = catalogue.find(settled(new).measure or ""), set(new.views)
    is_of_a_day = metric.scope == "day" if metric else bool(new.test)
    is_present = "present" in new.marks and (is_of_a_day or views - {"performance", "portfolio"})
    is_undated = views & _UNDATED_VIEWS and "why" not in new.marks
    return bool((metric and metric.profile) or (has_its_own and (is_present or is_undated)))
