"""The model planner. The model emits names and period patterns; code resolves them, and reads every figure itself."""

from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, WithJsonSchema

from tieout.domain import catalogue, periods, symbols
from tieout.domain.errors import InvalidRequest
from tieout.domain.request import AnalysisRequest, Outcome, Topic
from tieout.english import directory
from tieout.english.directory import KnownListings
from tieout.english.reader import read
from tieout.english.spans import Group, Mention, Unplaced
from tieout.llm.conversation import Conversation
from tieout.planner import details, follow_ups
from tieout.planner.measures import count_compared
from tieout.planner.mock import WINDOW_TOPICS
from tieout.planner.outcomes import clarify, out_of_scope
from tieout.planner.question import Question
from tieout.planner.settle import set_periods, settling
from tieout.planner.subjects import find_subjects, which_company

REVIEW = (
    "Hold that plan against the question once more. Is a company missing, added or swapped? Is a window or a topic "
    "wrong? Reply with the plan again: the same if it is right, else corrected."
)
_OF_THE_TOOLS = ("news", "filings", "fundamentals")  # their other metrics are only ever results


def _lower(value: Any) -> Any:
    """Anthropic may vary an enum's case."""
    return value.lower() if isinstance(value, str) else value


def _offered_metrics() -> list[str]:
    return [
        name
        for name, entry in catalogue.metrics().items()
        if entry.words
        and entry.unit != "date"
        and not entry.follows
        and (entry.scope != "group" or entry.topic not in _OF_THE_TOOLS)
    ]


class Plan(BaseModel):
    """Flat, with every field required and none nullable: the one shape that all vendors enforce."""

    model_config = ConfigDict(extra="forbid", json_schema_extra=lambda schema: schema.pop("description"))

    outcome: Annotated[Outcome, BeforeValidator(_lower)]
    companies: list[str]
    periods: list[str]
    topics: list[Annotated[Topic, BeforeValidator(_lower)]]
    metrics: list[
        Annotated[str, BeforeValidator(_lower), WithJsonSchema({"type": "string", "enum": _offered_metrics()})]
    ]
    rank: Annotated[Literal["none", "highest", "lowest"], BeforeValidator(_lower)]


@cache
def system_prompt() -> str:
    return Path(__file__).with_name("prompt.txt").read_text(encoding="utf-8")


async def draft(conversation: Conversation, question: Question, follows: AnalysisRequest | None) -> Plan:
    lines = [f"Today is {question.today}."]
    if follows:
        tickers = ", ".join(map(symbols.canonical_symbol, follows.tickers))
        lines.append(
            f"It follows a question about {tickers}, with periods {follows.periods} and topics {follows.topics}. "
            "Carry over whatever it leaves out."
        )
    text = "\n".join([*lines, f"Question: {question.text}"])
    return await conversation.ask("plan", text, Plan, lambda plan: _faults(plan, question.today))


async def revised(conversation: Conversation, question: Question) -> Plan:
    """The critic's model pass: one revision, and no repair."""
    return await conversation.ask("critic", REVIEW, Plan, lambda plan: _faults(plan, question.today), repairs=0)


def _faults(plan: Plan, today: date) -> list[str]:
    if plan.outcome != "answer":
        return []
    faults = [] if plan.topics else ["An answer needs a topic."]
    faults += [f"{name!a:.40} is not a metric." for name in plan.metrics if name not in catalogue.metrics()][:3]
    for period in plan.periods:
        try:
            periods.resolve(period, today)
        except InvalidRequest as error:
            faults += [error.message] if error.code == "bad_period" else []
    return faults[:4]


def as_request(plan: Plan, question: Question, by_rules: AnalysisRequest) -> AnalysisRequest:
    """No words of the model's reach the user: a refusal is given in ours, and in the rules' where they agree."""
    request = AnalysisRequest(question=question.text, as_of=question.today)
    with settling(request, question.held):
        if plan.outcome != "answer":
            if by_rules.outcome == plan.outcome:
                return by_rules.model_copy(deep=True)
            raise out_of_scope("declined") if plan.outcome == "out_of_scope" else clarify("unclear")
        names = list(dict.fromkeys(filter(None, map(symbols.tidy_name, plan.companies))))
        symbols.check_symbol_count(len(names))
        request.tickers = list(
            dict.fromkeys(symbol for name in names for symbol in _symbols_of(name, question.held, question.today))
        )
        request.topics = list(dict.fromkeys(plan.topics))
        if not request.tickers and "macro" not in request.topics:
            raise clarify("no_subject")
        if WINDOW_TOPICS & set(request.topics):
            set_periods(request, [period for period in dict.fromkeys(plan.periods) if period != periods.LATEST])
    return request


def _symbols_of(name: str, held: KnownListings, today: date) -> tuple[str, ...]:
    spans = [
        span for span in read(f"{name}'s stock", today, held).spans if isinstance(span, Mention | Group | Unplaced)
    ]
    first = spans[0] if spans else None
    if isinstance(first, Mention | Group) and first.start <= len("the ") and len(name) - first.end < 24:
        return first.symbols if isinstance(first, Group) else (first.symbol,)
    if name.isupper() and symbols.is_symbol(name):
        return (symbols.canonical_symbol(name),)
    rivals = first.candidates if isinstance(first, Unplaced) else ()
    candidates = rivals or tuple(each.symbol for each in directory.search(name, limit=4))
    raise which_company(name, [(held.name_of(symbol), symbol) for symbol in candidates], bool(rivals))


def add_details(request: AnalysisRequest, plan: Plan, question: Question, follows: AnalysisRequest | None) -> None:
    """The reader supplies sums, weights and lengths. The model's metrics count where the reader found none."""
    subjects = find_subjects(question)
    details.add_details(request, question, subjects)
    # The model has read the words that the rules could not, but it supplies no figure.
    if not request.ignores_a_number:
        request.notes = [note for note in request.notes if not note.startswith(details.IGNORED)]
    if not request.metrics:
        entries = [catalogue.metrics()[name] for name in dict.fromkeys(plan.metrics) if name in catalogue.metrics()]
        kept = [
            entry
            for entry in entries
            if entry.topic in request.topics and entry.name not in ("amount_invested", "invested_value")
        ]
        request.metrics = [catalogue.metric(entry.name).name for entry in kept]
        request.benchmark = request.benchmark or details.benchmark_of(request, question, subjects)
    if not request.rank and plan.rank != "none" and count_compared(request) > 1:
        request.rank = plan.rank
    if follows:
        follow_ups.inherit_details(request, question, follows)
    request.notes = [
        *(each.note for each in subjects.mentions if each.note and each.symbol in request.tickers),
        *request.notes,
    ]
