"""The planner that needs no model: the grammar's clauses, the conversation's state, and a formula for each."""

from collections.abc import Sequence
from datetime import date

from tieout.domain import catalogue
from tieout.domain.errors import InvalidRequest
from tieout.domain.formula import type_of
from tieout.domain.formula.nodes import FormulaError, Node, call
from tieout.domain.meaning import Phrase, Thread, Time
from tieout.domain.period import Period
from tieout.domain.request import AnalysisRequest, Holding
from tieout.english.directory import KnownListings
from tieout.english.grammar import Understood, understand
from tieout.english.grammar.tokens import holds
from tieout.english.reader import NOTHING_HELD
from tieout.planner import conversation, leftovers, lots, scenarios, shapes, suggestions
from tieout.planner.asking import constant
from tieout.planner.binding import Binder, Several
from tieout.planner.measures import settled
from tieout.planner.outcomes import NoAnswer, clarify
from tieout.planner.requests import answered, refused, thread_of
from tieout.planner.subjects import Subjects
from tieout.planner.views import Context, formula_of, names_in, view_of

SAME_CUTOFF = "The earlier question's cutoff still holds."


def plan(
    text: str,
    today: date,
    held: KnownListings = NOTHING_HELD,
    follows: AnalysisRequest | None = None,
    owned: Sequence[Holding] = (),
    suggests: bool = True,
) -> AnalysisRequest:
    request, thread = AnalysisRequest(question=text, as_of=today), thread_of(follows) if follows else Thread()
    supposes = scenarios.is_a_scenario(thread.asked)
    understood, asked = understand(text, today, held, in_a_scenario=supposes), list[Phrase]()
    text = understood.text
    try:
        cutoff, is_whole = (
            _cutoff(understood, today),
            any(each.has_subject and conversation.asks(each) for each in understood.clauses),
        )
        carried = thread.cutoff if not (cutoff or is_whole or holds(understood.tokens, "NOW")) else None
        if carried and carried < today:
            request.as_of, understood = carried, understand(text, carried, held, in_a_scenario=supposes)
            understood.notes.append(SAME_CUTOFF)
        elif cutoff:
            request.as_of, understood = cutoff, understand(text, cutoff, held, in_a_scenario=supposes)
        said = leftovers.clauses_of(understood, text, bool(cutoff))
        request.tickers = _named_in(understood)
        subjects = Subjects(held, owned or (follows.holdings if follows else ()), understood.notes)
        asked = said
        leftovers.check(understood, said, held, has_a_thread=bool(thread.asked or owned))
        asked = conversation.linked(said)
        own, asked = (
            asked,
            conversation.following(asked, thread, follows.found if follows else [], request.as_of or today),
        )
        formulas = formulas_of(asked, subjects, request.as_of or today)
        shapes.check_the_whole(understood, formulas)
        if asked != own and thread.failed is None:
            shapes.check_a_follow_up(understood, formulas, follows.formulas if follows else [])
        if owned and not subjects.holdings:
            understood.notes.insert(0, "The question names its own subject, so the holdings were not used.")
        request.thread, request.notes, request.holdings = (
            conversation.remembered(thread, asked, said),
            understood.notes,
            subjects.holdings,
        )
        request.thread.cutoff = cutoff or carried
        request.charted = not any(each.terms.get("chart") == "none" for each in asked)
        return answered(request, formulas, held)
    except FormulaError as error:
        stop = clarify("no_sense", error.message)
    except InvalidRequest as error:
        stop = NoAnswer("clarify", error.code, error.message)
    except Several:
        stop = clarify("one_period")
    except NoAnswer as error:
        stop = error
    request.tickers, request.thread = _named_in(understood), _after_no_answer(thread, stop, asked, understood)
    request.found = follows.found if follows else []
    if suggests:
        request.suggestions = suggestions.near(
            understood, stop, lambda each: plan(each, today, held, suggests=False), held
        )
    return refused(request, stop, held)


def _after_no_answer(thread: Thread, stop: NoAnswer, asked: list[Phrase], understood: Understood) -> Thread:
    """An off-topic turn, or one that is all chatter, leaves the thread as it was."""
    is_idle = stop.reason == "off_topic" or not (understood.clauses or understood.left)
    was_a_follow_up = stop.outcome == "clarify" and len(understood.left) < 2 and not holds(understood.left, "NAME")
    named = {"subjects": "NAMED", "times": "TIME|HAS_TERMS"} if was_a_follow_up else {}
    update = {
        "pending": asked if stop.awaits_a_reply else [],
        "awaits": "times" if stop.reason in ("unknown_period", "no_such_date") else "subjects",
        "failed": thread.failed if is_idle else [] if stop.reason == "lots" else _named_in(understood),
        "failed_times": [time for each in understood.asking if not is_idle for time in each.meaning.times][:1],
        "refusal": stop.reason,
        "lost": sorted({*thread.lost, *(slot for slot, tag in named.items() if holds(understood.tokens, tag))}),
    }
    return thread.model_copy(update=update)


def _named_in(understood: Understood) -> list[str]:
    return list(
        dict.fromkeys(symbol for each in understood.tokens if each.has("NAMED") for symbol in each.meaning.subjects)
    )


def _cutoff(understood: Understood, today: date) -> date | None:
    """ "As of" moves the cutoff, unless it dates a balance, which is filed only weeks after its day."""
    if not understood.cutoff:
        return None
    metrics = [catalogue.find(each.measure or "") for clause in understood.clauses for each in clause.everything()]
    is_of_a_balance = any(each and each.is_a_balance for each in metrics)
    return None if is_of_a_balance else Period(understood.cutoff.period).window(today).end


def formulas_of(clauses: list[Phrase], subjects: Subjects, today: date) -> list[Node]:
    if not clauses:
        raise clarify("no_subject")
    binder, context = Binder(today, subjects.members), Context(today, subjects.notes)
    found: list[Node] = []
    if scenarios.is_a_scenario(clauses):
        found = scenarios.Scenario(clauses, binder).formulas()
        for clause in clauses:
            shapes.check_its_unit(clause, found)
    elif len(clauses) > 1 and _supposes_in_vain(clauses):
        raise clarify("no_scenario", "answer")
    for clause in [] if found else [part for each in clauses for part in _by_view(subjects.placed(each))]:
        size = clause.terms.get("size")
        if (
            size
            and size.unit == "shares"
            and settled(clause).measure in ("dividends", "dividend_income", "dividends_per_share")
            and clause.times
        ):
            found += lots.dividends_of(clause, binder)
        elif size and size.unit == "shares" and _is_valued_on_a_day(clause):
            found.append(
                call(
                    "*",
                    binder.figure(Phrase(measure="close", subjects=clause.subjects, times=clause.times), {}),
                    constant(size),
                )
            )
        elif _is_a_lot(clause):
            found += lots.bought(clause)
        elif view := view_of(_without_its_source(clause) if "defined" in clause.marks else clause):
            found.append(formula_of(view, clause, context, subjects.members))
            shapes.check(clause, found[-1:])
            if size and "gain" in clause.marks and view == "performance":
                found[-1:] = [lots.gain_of(found[-1], size), found[-1]]
        else:
            found += (figures := binder.formulas(_without_its_source(settled(clause))))
            shapes.check(clause, figures)
    for each in found:
        type_of(each)
    return list(dict.fromkeys(found))


def _supposes_in_vain(clauses: list[Phrase]) -> bool:
    """It asks what would follow from a price, and no scenario was made of it."""
    marks = frozenset[str]().union(*(each.marks for each in clauses))
    is_held = any(each.terms.keys() & {"size", "sizes", "paid"} for each in clauses)
    return {"supposing", "would"} <= marks and not is_held and any(each.measure == "close" for each in clauses)


def _is_valued_on_a_day(clause: Phrase) -> bool:
    is_of_a_day = len(clause.times) == 1 and clause.times[0].meant(False).form == "on"
    is_plain = settled(clause).measure in (None, "close") and not (
        clause.steps or clause.test or clause.rank or "paid" in clause.terms
    )
    return is_of_a_day and is_plain and len(clause.subjects) == 1 and not clause.marks & {"bought", "until_now"}


def _is_a_lot(clause: Phrase) -> bool:
    size = clause.terms.get("size")
    is_dated = any(each.calendar != "latest" for each in clause.times) and "bought" in clause.marks
    return "paid" in clause.terms or (getattr(size, "unit", None) == "shares" and is_dated)


def _by_view(clause: Phrase) -> list[Phrase]:
    """ "Its price, its P/E and its next dividend" are answered by three tools."""
    if clause.test and (rival := catalogue.find(clause.test.other.measure or "")) and rival.topic == "macro":
        own = clause.but(test=None).placed_like(clause.test.other)  # an economy's figures come only side by side
        return [own.but(hints=("return",)), clause.test.other.but(times=own.times)]
    if "why" not in clause.marks and "news" in clause.views and clause.steps and clause.times:
        clause = clause.marked("why")
    if "why" not in clause.marks and "news" in clause.views and (clause.measure == "close" or "close" in clause.hints):
        return [Phrase(subjects=clause.subjects, measure="close"), clause]
    is_a_plain_list = (
        clause.operator == "list" and not (clause.steps or clause.rank or clause.test) and names_in(clause)
    )
    if not is_a_plain_list or set(clause.views) & {"portfolio", "peers", "filings", "news"} or "size" in clause.terms:
        return [clause]
    groups: dict[str | None, list[Phrase]] = {}
    for part in clause.parts:
        groups.setdefault(
            view_of(clause.but(operator=None, parts=(), measure=part.measure, views=part.views or clause.views)), []
        ).append(part)
    return [
        clause.but(parts=tuple(each))
        if each[1:]
        else clause.but(operator=None, parts=(), measure=each[0].measure, said=clause.said | each[0].said)
        for each in groups.values()
    ]


def _without_its_source(clause: Phrase) -> Phrase:
    """A statement or a report that is named beside a figure only says where the figure stands."""
    form = {"10-K": "year", "10-Q": "quarter"}.get(str(clause.terms.get("forms")))
    times = clause.times or ((Time.of(Period.last(1, form)),) if form else ())
    views = tuple(
        each
        for each in clause.views
        if each not in ("statements", "performance", "filings", "valuation", "technicals", "portfolio", "brief")
    )
    return clause.without("kinds", "forms", "query").but(
        views=views, times=times, parts=tuple(map(_without_its_source, clause.parts))
    )
