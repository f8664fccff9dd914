"""What a question takes from the conversation, and leaves to it. A whole question takes nothing."""

from datetime import date

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase, Thread, Time
from tieout.domain.period import LATEST, Period
from tieout.english.grammar.senses import says
from tieout.planner.asking import is_a_test
from tieout.planner.binding.parts import listed
from tieout.planner.conversation.clauses import (
    HOLDINGS,
    OF_ONE_TURN,
    OF_SEVERAL,
    asks,
    is_of_holdings,
    names_a_period,
    names_a_subject,
    picks_a_time,
    picks_subjects,
    subjects_of,
    times_of,
    with_previous,
)
from tieout.planner.conversation.repeats import in_its_year, moved, supposed_again, with_times
from tieout.planner.measures import BUNDLES, MOVES, MULTIPLES, is_of_filings, settled
from tieout.planner.outcomes import clarify, unused
from tieout.planner.scenarios import ASSUMED, is_a_scenario
from tieout.planner.spans import widened


def following(clauses: list[Phrase], thread: Thread, found: list[str], today: date) -> list[Phrase]:
    """A question's clauses, with what they leave to the conversation."""
    if len(clauses) == 2 and not clauses[0].slots:  # "fine, I have ..."
        clauses = [clauses[1].marked(*clauses[0].marks)]
    clauses = [_with_the_one_meant(each, thread) for each in clauses]
    first = clauses[0] if clauses else Phrase()
    if (
        not thread.asked
        and "then" in first.marks
        and not first.when
        and any(each.meant(False).form == "range" for each in first.times)
    ):
        raise unused(first, "then")  # "that year" of several, with nothing to pick it
    if thread.pending and not asks(first) and thread.awaits in first.slots:
        return [
            each.but(subjects=tuple(dict.fromkeys([*each.subjects, *first.subjects])), times=first.times or each.times)
            for each in thread.pending
        ]
    earlier = thread.asked
    if (
        earlier
        and times_of(earlier[-1])
        and len(clauses) == 1
        and "no_year" in first.marks
        and says(first, "the_one_before")
    ):
        shift = f"-{first.times[0].meant(False).form}"  # after 2025 "the prior year" is 2024, whatever today is
        first = first.but(times=(), terms=first.terms | {"shift": shift})
        clauses = [first := first.marked("versus") if first.steps & MOVES else first]
    if earlier and says(first, "the_one_before") and any(each.meant(True).year for each in times_of(earlier[-1])):
        if any(each.meant(False).form == "trailing" for each in first.times):
            raise clarify("unknown_period", first.said["times"])  # before today, or before that year?
    if thread.figures and (
        first.marks & {"leaving"}
        or ("then" in first.marks and not times_of(earlier[-1]))
        or (first.measure and first.measure == thread.figures[-1].measure)
    ):
        earlier = thread.figures
    if {"leaving", "then"} <= first.marks and thread.before and subjects_of(first) == subjects_of(thread.before[-1]):
        earlier = thread.before  # "back to Marvell: what was its margin that year?"
    is_whole = (
        names_a_subject(first)
        and asks(first)
        and not first.marks & {"continuing", "correcting", "then", "previous", "add", "them"}
    )
    if thread.failed is not None and not first.marks & {"leaving"} and not is_whole:
        if (
            not asks(first)
            or not (first.has_value or first.hints or first.views or (thread.refusal == "forecast" and first.times))
            or "previous" in first.marks
            or (first.hints == ("return",) and "versus" in first.marks)
        ):
            raise clarify("after_a_refusal")
        lacks_its_subject = "subjects" in thread.lost and not names_a_subject(first) and "it" not in first.marks
        lacks_its_period = "times" in thread.lost and not names_a_period(first) and "present" not in first.marks
        if earlier and (
            (lacks_its_subject and set(thread.failed) != set(subjects_of(earlier[-1]))) or lacks_its_period
        ):
            raise clarify("after_a_refusal")  # the turn that was not understood may have changed it
        if thread.failed and not names_a_subject(first) and (not earlier or "it" in first.marks):
            earlier = [Phrase(subjects=tuple(thread.failed), times=tuple(thread.failed_times))]
    elif not earlier and thread.failed and not names_a_subject(first):
        earlier = [Phrase(subjects=tuple(thread.failed), times=tuple(thread.failed_times))]
    if (
        not earlier
        or (is_whole and not _leans_back(first))
        or ("macro" in first.views and first.has_value and not first.marks & {"continuing"})
    ):
        return clauses
    if any(
        each.operator == "given" or each.terms.keys() & ASSUMED or each.measure == "dcf_value" for each in earlier
    ) and all(each.operator == "given" or not asks(each) or each.terms.keys() & ASSUMED for each in clauses):
        return supposed_again(earlier, clauses)
    if is_a_scenario(earlier) and all(each.measure == "upside" for each in clauses):
        return [*earlier, *clauses]
    if (
        "correcting" in first.marks
        and first.times
        and first.views == ("filings",)
        and is_of_filings(settled(earlier[-1]))
    ):
        first = first.without("query", "forms", "about").but(views=())  # the report is only where the figure stands
    if kind := first.terms.get("kind"):
        clauses = [first := _of_that_kind(first.without("kind"), kind, earlier[-1]), *clauses[1:]]
    if "on" in first.marks and first.measure in MULTIPLES and settled(earlier[-1]).measure in MULTIPLES.values():
        clauses = [
            first := first.but(measure=MULTIPLES[first.measure]).marked("correcting"),
            *clauses[1:],
        ]  # "and on sales?"
    if first.terms.get("dividends") == "with" and not first.has_value and is_of_filings(settled(earlier[-1])):
        first = first.without("dividends").but(measure="dividends").marked("add")  # beside buybacks they are a sum paid
        clauses = [first, *clauses[1:]]
    if isinstance(figure := first.terms.get("figure"), Amount) and figure.unit == "shares" and asks(first):
        clauses = [
            first := first.without("figure", "mine", "them").but(terms=first.without("figure").terms | {"size": figure})
        ]
    is_only_a_measure = len(clauses) == 1 and first.slots == {"measure"} and not first.marks & {"it", "them", "present"}
    if is_only_a_measure and picks_subjects(earlier[-1]) and (earlier[-1].rank or first.measure in BUNDLES["margin"]):
        clauses = [first := first.marked("correcting")]  # "which has the highest ROE? What about ROA?"
    if len(clauses) <= 1 and not asks(first):
        return [moved(each, first, today) for each in earlier]
    return [
        each if names_a_subject(each) and place else _asked_again(earlier[-1], each, thread, found, today)
        for place, each in enumerate(clauses)
    ]


def _with_the_one_meant(phrase: Phrase, thread: Thread) -> Phrase:
    """ "The former", "the latter" or "the other one", of the companies that were asked about."""
    which = next(iter(phrase.marks & {"former", "latter", "other"}), None)
    last = subjects_of(thread.asked[-1]) if thread.asked else ()
    both = last if len(last) > 1 else subjects_of(thread.before[-1]) if thread.before else ()
    both = both if len(both) > 1 else tuple(thread.subjects)
    if not which or len(both) < 2 or phrase.has_subject:
        return phrase
    found = [each for each in both if each not in last] if which == "other" else [both[which == "latter"]]
    if len(found) != 1:
        raise clarify("no_subject")
    return phrase.without(which).but(subjects=tuple(found)).marked("continuing")


def _of_that_kind(phrase: Phrase, kind: str, earlier: Phrase) -> Phrase:
    """After one margin or profit, "and net?" asks for another."""
    for family in (BUNDLES["margin"], ("gross_profit", "operating_income", "net_income")):
        if settled(earlier).measure in family:
            return phrase.but(measure=next(each for each in family if each.startswith(kind))).marked("correcting")
    raise clarify("not_understood", kind)


def _leans_back(phrase: Phrase) -> bool:
    """ "How does that compare with Microsoft?" and "its beta to QQQ" name only the other side."""
    if "it" not in phrase.marks:
        return False
    metric = catalogue.find(phrase.measure or "")
    if metric and metric.relative:
        return len(phrase.subjects) == 1 and "owner" not in phrase.marks
    return not phrase.has_value and "versus" in phrase.marks


def _asked_again(earlier: Phrase, new: Phrase, thread: Thread, found: list[str], today: date) -> Phrase:
    """Another thing is asked of the same companies: "and its P/E?", "as a % of sales?", "which is lowest?"."""
    if "size" in new.terms and "back" in new.terms:  # "invested at the start of that year"
        new = new.without("back").marked("then", *(["at_end"] if "it" in new.marks else []))
    if new.terms.get("shift") in ("-year", "-quarter") and "versus" in new.marks and is_of_filings(settled(earlier)):
        against = (
            "yearly" if new.terms["shift"] == "-year" else "sequential"
        )  # "how does that compare with a year before?"
        new = new.without("shift", "versus").but(hints=(), steps=new.steps or frozenset({"move"})).marked(against)
    if not earlier.has_value and earlier.steps == {"per_share"}:
        earlier = settled(earlier)
    if new.operator == "given" and not new.parts[0].has_value:  # "suppose it had been 25%"
        new = new.but(parts=(new.parts[0].measured_like(earlier),))
    if shift := new.terms.get("shift"):
        earlier, new = moved(earlier, Phrase(terms={"shift": shift}), today), new.without("shift").marked("then")
    if earlier.measure in BUNDLES.get(new.measure or "", ()) and not says(new, "every_margin"):
        new = new.but(measure=None)  # "at what margin?"
    if "from_there" in new.marks and earlier.measure in ("high", "low", "high_52w", "low_52w") and not new.has_value:
        name = {"high": "below_high", "low": "above_low"}.get(earlier.measure, f"{earlier.measure}_distance")
        return earlier.but(measure=name, marks=frozenset())
    level = catalogue.find(earlier.measure or "")
    is_a_distance = not new.has_value and (says(new, "a_distance") or "percent" in new.marks)
    if level and level.distance and (is_a_distance or ("against_it" in new.marks and new.measure in (None, "close"))):
        return earlier.but(measure=level.distance, marks=frozenset())  # "how far from it is the stock?"
    if "from_there" in new.marks and (days := times_of(earlier)) and not picks_a_time(earlier):
        period = days[-1].meant(False)
        new = new.but(
            times=(Time.of((period if period.is_fiscal else Period.on(period.window(today).end)).until(None)),)
        )
    if (
        new.steps & OF_SEVERAL
        and not new.has_value
        and len(thread.subjects) < 2
        and len(thread.times) < 2
        and "them" in new.marks
    ):
        if not (thread.before and thread.before[-1].has_value and earlier.has_value):
            raise clarify("no_measure")
        both = (each.but(marks=each.marks - OF_ONE_TURN) for each in (thread.before[-1], earlier))  # "the two combined"
        return new.but(operator="list", parts=tuple(both))
    if (
        earlier.measure in ("best_day", "worst_day")
        and new.rank in ("better", "worse")
        and not new.has_value
        and len(earlier.subjects) == 1
    ):
        new = new.but(measure="best_day" if new.rank == "better" else "worst_day", rank=None, unit=None)
    if (
        earlier.measure in ("high", "low")
        and new.rank in ("highest", "lowest")
        and not new.has_value
        and ("it" in new.marks or len({*earlier.subjects, *thread.subjects}) < 2)
    ):
        new = new.but(measure="high" if new.rank == "highest" else "low", rank=None).without(
            "then"
        )  # "and its lowest?"
    if (
        "add" in new.marks
        and new.measure
        and earlier.measure not in (None, new.measure)
        and not new.has_subject
        and not (earlier.rank or earlier.test)
    ):
        two = (
            earlier.but(marks=earlier.marks - OF_ONE_TURN),
            new.without("add", *OF_SEVERAL).but(subjects=earlier.subjects),
        )  # "add the buybacks"
        is_side_by_side = {"all", "weak_sum"} <= new.marks  # "both numbers together"
        return Phrase(
            operator="list",
            parts=two,
            steps=frozenset() if is_side_by_side else new.steps & OF_SEVERAL,
            subjects=earlier.subjects,
            said=new.said,
        )
    if "money" in new.hints and not is_of_filings(settled(earlier)):
        new = new.marked("stock")  # after returns, "which lost money?" is of their holders
    if "size" in earlier.terms and new.measure == "net_income" and not new.marks & {"it", "owner"}:
        new = new.but(measure=None, hints=("return",)).marked("gain")  # "what was the profit?"
    if says(new, "losing") and not new.has_value and "stock" not in new.marks and is_of_filings(settled(earlier)):
        new = new.without(*MOVES).but(measure="net_income", sign=0)  # "how much did they lose?"
    was_a_pick = picks_subjects(earlier) or not names_a_subject(earlier) or "peers" in earlier.views
    is_of_several = bool(
        (new.rank and not new.test and "picks_time" not in new.marks and not new.unit)
        or (new.steps & OF_SEVERAL and not new.times)
        or new.marks & {"them", "which"}
    )
    subjects, among = subjects_of(earlier) if not earlier.among else (), earlier.among
    if (
        was_a_pick
        and found
        and (
            new.marks & {"it"}
            or ("them" in new.marks and "all" not in new.marks and is_a_test(earlier))
            or ((len(found) > 1 or not is_of_several) and "all" not in new.marks and (new.has_value or new.hints))
        )
    ):
        subjects, among = tuple(found), None
    elif is_of_several and len(subjects) == 1 and len(thread.subjects) > 1:
        subjects = tuple(thread.subjects)
    if not names_a_subject(new):
        new = new.but(subjects=subjects, among=among)
    elif new.marks & {"add", "them"} or _leans_back(new):
        against = [f"against {new.subjects[0]}"] if new.has_value and _leans_back(new) else []
        new = new.but(subjects=tuple(dict.fromkeys([*subjects, *new.subjects]))).marked(*against)
    base = earlier.but(
        rank=None,
        test=None,
        sign=0,
        marks=earlier.marks - OF_ONE_TURN,
        steps=earlier.steps - (OF_SEVERAL if len(subjects_of(earlier)) > 1 else set()),
    )
    base = (
        base.without("count", "place", "by", "by_side", "order", "own")
        if base.operator not in ("and", "or")
        else Phrase(times=times_of(earlier))
    )
    if new.operator == "list" and "versus" in new.marks and new.parts[0].slots <= {"hints"}:  # "that against sales"
        new = new.but(operator="share", parts=(Phrase(marks=frozenset({"previous"})), *new.parts[1:]))
    if new.operator and any("previous" in each.marks for each in new.everything()):
        is_of_its_parts = base.operator == "list" and any(each.measure == "former" for each in new.everything())
        earlier_two = [
            each.but(views=(), subjects=(), among=None, marks=each.marks - OF_ONE_TURN)
            for each in (listed(base) if is_of_its_parts else (*thread.before[-1:], base))
        ]
        return with_previous(new, earlier_two).but(subjects=new.subjects, among=new.among)
    names_its_own = (
        new.has_value
        or ("spend" in new.marks and new.steps == {"per_share"} and not is_of_filings(settled(earlier)))
        or (new.views and not (new.views == ("performance",) and "chart" in new.terms))
        or (set(new.hints) - {"market_cap"} and not ("versus" in new.marks and not new.rank))
    )
    if (
        new.rank in ("cheap", "dear")
        and catalogue.metric(settled(base).measure if catalogue.find(settled(base).measure or "") else "close").topic
        != "valuation"
    ):
        names_its_own = True
    is_a_holding = any(name in earlier.terms for name in HOLDINGS) or "portfolio" in earlier.views
    if is_a_holding and new.subjects == subjects and is_of_holdings(new):
        held = {name: earlier.terms[name] for name in (*HOLDINGS, "benchmark") if name in earlier.terms}
        is_of_each = new.rank and not (
            catalogue.find(new.measure or "") and catalogue.metric(new.measure or "").topic == "portfolio"
        )
        new = (
            new
            if is_of_each
            else new.but(
                terms=held | new.terms,
                views=earlier.views,
                marks=new.marks | earlier.marks & {"bought", "mine", "until_now", "equal"},
                times=earlier.times if new.times == (Time.of(LATEST),) and "size" in held else new.times,
            )
        )
    if not names_its_own:
        base = base.but(steps=base.steps - MOVES) if new.steps & MOVES else base
        new = new.measured_like(base).but(
            hints=base.hints,
            steps=new.steps | base.steps,
            terms=base.terms | new.terms,
            marks=new.marks | base.marks,
            said=base.said | new.said,
            views=new.views or (() if base.views in (("performance",), ("statements",)) else base.views),
        )
        if new.rank and not new.has_value and not new.hints and base.times:
            new = new.but(hints=("return",))
    elif (
        "correcting" in new.marks and new.has_value and not new.steps and not new.rank and not new.test
    ):  # "no, I meant net margin"
        new = new.but(
            steps=earlier.steps,
            rank=earlier.rank,
            test=earlier.test,
            unit=new.unit or earlier.unit,
            terms=earlier.terms | new.terms,
            marks=new.marks | earlier.marks,
        )
    if new.steps & MOVES and "versus" in new.marks and len(new.times) == 1 and not names_its_own:  # "up on 2023?"
        new = new.without("base").but(times=tuple(dict.fromkeys([*new.times, *times_of(earlier)])))
    if new.rank and not names_its_own and all(each.calendar == LATEST for each in new.times):
        new = new.but(times=())  # "who is on top now?" is of the same period
    if names_a_period(new):
        if new.parts and not names_its_own and new.times:
            new = with_times(new, new.times)
        return new.but(times=tuple(in_its_year(each, times_of(earlier), new) for each in new.times))
    if "then" in new.marks and picks_a_time(picker := earlier.but(test=None) if "ever" in earlier.marks else earlier):
        return new.but(when=picker.without("ever"), unit=None).without("then")
    metric = catalogue.find(settled(new).measure or "")
    is_of_today = (
        "present" in new.marks
        and "then" not in new.marks
        and names_its_own
        and (
            (not metric and bool(new.test))
            or bool(metric and metric.scope == "day")
            or bool(set(new.views) - {"performance", "portfolio"})
        )
    )
    is_of_today = (
        is_of_today
        or "latest" in new.marks
        or new.measure == "dcf_value"
        or bool(metric and metric.profile and "then" not in new.marks)
    )
    times = widened(times_of(earlier), new)
    if (
        len(subjects) == 1
        and len(thread.times) > 1
        and not names_its_own
        and (new.steps & {*MOVES, *OF_SEVERAL} or new.rank)
    ):
        times = tuple(thread.times[-2:] if new.steps & {*MOVES, "gap", "ratio"} else thread.times)
    if is_of_today or (
        names_its_own
        and set(new.views) & {"news", "filings", "analysts", "earnings", "brief"}
        and "then" not in new.marks
        and "why" not in new.marks
    ):
        return new
    return new.but(
        times=times,
        when=earlier.when,
        unit=new.unit or (earlier.unit if "picks_time" not in earlier.marks else None),
        said=earlier.said | new.said if not names_its_own else new.said,
    )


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
