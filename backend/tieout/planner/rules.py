"""The planner that needs no model: the grammar's clauses, the conversation's state, and a formula for each."""

from collections.abc import Sequence
from datetime import date

from tieout.domain import catalogue
from tieout.domain.errors import InvalidRequest
from tieout.domain.formula.nodes import FormulaError
from tieout.domain.meaning import Phrase, Thread
from tieout.domain.parts import owner_of
from tieout.domain.period import Period
from tieout.domain.request import AnalysisRequest, Holding
from tieout.english.directory import KnownListings
from tieout.english.grammar import Understood, understand
from tieout.english.grammar.own_words import OwnWords
from tieout.english.grammar.tokens import holds
from tieout.english.reader import NOTHING_HELD
from tieout.planner import accounting, conversation, leftovers, scenarios, suggestions
from tieout.planner.binding import Several
from tieout.planner.formulas import formulas_of
from tieout.planner.outcomes import NoAnswer, clarify
from tieout.planner.requests import answered, refused, thread_of
from tieout.planner.subjects import Subjects

SAME_CUTOFF = "The earlier question's cutoff still holds."


def plan(
    text: str,
    today: date,
    held: KnownListings = NOTHING_HELD,
    follows: AnalysisRequest | None = None,
    owned: Sequence[Holding] = (),
    suggests: bool = True,
    own: OwnWords | None = None,
) -> AnalysisRequest:
    request, thread = AnalysisRequest(question=text, as_of=today), thread_of(follows) if follows else Thread()
    understood, asked = (
        understand(text, today, held, in_a_scenario=scenarios.is_a_scenario(thread.asked), own=own),
        list[Phrase](),
    )
    try:
        stated = _cutoff(understood, today)
        cutoff = stated or _carried_cutoff(understood, thread)
        if cutoff and (stated or cutoff < today):
            request.as_of = cutoff
            understood = understand(
                understood.text, cutoff, held, in_a_scenario=scenarios.is_a_scenario(thread.asked), own=own
            )
            understood.notes += [] if stated else [SAME_CUTOFF]
        as_of, request.tickers = request.as_of or today, _named_in(understood)
        subjects = Subjects(held, owned or (follows.holdings if follows else ()), understood.notes)
        said = asked = leftovers.clauses_of(understood, understood.text, bool(stated))
        leftovers.check(understood, said, held, has_a_thread=bool(thread.asked or owned))
        linked = asked = conversation.linked(said)
        asked = conversation.following(linked, thread, follows.found if follows else [], as_of)
        formulas = formulas_of(asked, subjects, as_of)
        accounting.check(understood, formulas)
        accounting.check_its_remarks(understood, formulas)
        if not scenarios.is_a_scenario(asked):
            accounting.check_its_ratios(understood, formulas)
        if follows and asked != linked and thread.failed is None:
            accounting.check_a_follow_up(understood, formulas, follows.formulas)
        if owned and not subjects.holdings:
            understood.notes.insert(0, "The question names its own subject, so the holdings were not used.")
        request.thread = conversation.remembered(thread, asked, said).model_copy(update={"cutoff": cutoff})
        request.notes, request.holdings = understood.notes, subjects.holdings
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
    is_nearly_read = len(understood.left) < 2 and not holds(understood.left, "NAME")
    is_only_a_period = holds(understood.tokens, "TIME") and not holds(understood.tokens, "VALUE|HAS_HINTS|NAMED")
    was_a_follow_up = (stop.outcome == "clarify" and is_nearly_read) or (is_only_a_period and stop.reason != "forecast")
    named = {"subjects": "NAMED", "times": "TIME|HAS_TERMS"} if was_a_follow_up else {}
    if holds(understood.tokens, "ticker|symbol"):  # "another ticker: ...", and its name was not known
        named["subjects"] = "ticker|symbol"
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
        dict.fromkeys(
            owner_of(symbol) for each in understood.tokens if each.has("NAMED") for symbol in each.meaning.subjects
        )
    )


def _cutoff(understood: Understood, today: date) -> date | None:
    """ "As of" moves the cutoff, unless it dates a balance, which is filed only weeks after its day."""
    if not understood.cutoff:
        return None
    metrics = [catalogue.find(each.measure or "") for clause in understood.clauses for each in clause.everything()]
    is_of_a_balance = any(each and (each.is_a_balance or each.is_labelled) for each in metrics)
    return None if is_of_a_balance else Period(understood.cutoff.period).window(today).end


def _carried_cutoff(understood: Understood, thread: Thread) -> date | None:
    is_whole = any(each.has_subject and conversation.asks(each) for each in understood.clauses)
    return None if is_whole or holds(understood.tokens, "NOW") else thread.cutoff
