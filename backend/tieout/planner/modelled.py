"""The model planner. The model writes formulas; they are parsed like anyone's, and none of its words reach the user."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from string import Template
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

from tieout.domain import catalogue, fiscal
from tieout.domain.errors import InvalidRequest
from tieout.domain.formula import parse
from tieout.domain.formula.functions import FUNCTIONS, MEASURE_OPTIONS, VIEWS, Function
from tieout.domain.formula.nodes import Measure, Node, When, walk
from tieout.domain.meaning import Phrase, Thread, Time
from tieout.domain.request import AnalysisRequest, Outcome
from tieout.english.directory import KnownListings
from tieout.llm.conversation import Conversation
from tieout.planner.formulas import formulas_of
from tieout.planner.outcomes import NoAnswer, clarify, out_of_scope
from tieout.planner.requests import answered, refused
from tieout.planner.subjects import Subjects

REVIEW = (
    "Hold that plan against the question once more. Is a company, period, measure or condition missing or added? Is a "
    "comparison, difference or ratio the wrong way round? Reply with the plan again: the same if it is right."
)
# No rule has a place for this term, so a follow-up that leans on its phrase's measure is left to the model.
_BEYOND_THE_RULES = Phrase(terms={"formulas": "by a model"}, said={"formulas": "the earlier question"})


class Plan(BaseModel):
    """Flat, with every field required and none nullable: the one shape that all vendors enforce."""

    model_config = ConfigDict(extra="forbid", json_schema_extra=lambda schema: schema.pop("description"))

    outcome: Annotated[Outcome, BeforeValidator(lambda given: str(given).lower())]  # Anthropic may vary an enum's case
    formulas: list[str]


@cache
def system_prompt() -> str:
    topics: dict[str, list[str]] = {}
    for metric in map(catalogue.metric, catalogue.computed()):
        if not (metric.is_filed and (metric.follows or metric.length)):  # growth() and cagr() give those
            topics.setdefault(metric.topic, []).append(metric.name)
    return Template(Path(__file__).with_name("prompt.txt").read_text(encoding="utf-8")).substitute(
        measures="\n".join(f"{topic}: {' '.join(names)}" for topic, names in topics.items()),
        options=", ".join(f"{name}=" for name in MEASURE_OPTIONS),
        functions=" ".join(
            _signature(name, each, each.parameters)
            for name, each in FUNCTIONS.items()
            if name.isidentifier() and name not in ("and", "or", "not", "negative")
        ),
        views=" ".join(_signature(name, each, ()) for name, each in VIEWS.items()),
    )


def _signature(name: str, function: Function, parameters: tuple[str, ...]) -> str:
    return f"{name}({', '.join([*parameters, *(f'{option}=' for option in function.options)])})"


async def draft(
    conversation: Conversation, by_rules: AnalysisRequest, held: KnownListings, follows: AnalysisRequest | None
) -> AnalysisRequest:
    """The model's plan of the question that `by_rules` holds. A faulty formula gets one repair."""
    lines = [f"Today is {by_rules.as_of}."]
    if follows and follows.formulas:
        lines += [f"Earlier question: {follows.question}", f"Its formulas: {'; '.join(follows.formulas)}"]
        lines += [f"It found: {', '.join(follows.found)}"] if follows.found else []
    if named := [f"{each.name} is {each.symbol}" for each in by_rules.companies]:
        lines.append(f"Symbols: {'; '.join(named)}")
    text = "\n".join([*lines, f"Question: {by_rules.question}"])
    plan = await conversation.ask("plan", text, Plan, lambda each: _faults(each, by_rules, held))
    return as_request(plan, by_rules, held)


async def revised(conversation: Conversation, by_rules: AnalysisRequest, held: KnownListings) -> AnalysisRequest:
    """The critic's model pass: one revision, and no repair."""
    plan = await conversation.ask("critic", REVIEW, Plan, lambda each: _faults(each, by_rules, held), repairs=0)
    return as_request(plan, by_rules, held)


def _faults(plan: Plan, by_rules: AnalysisRequest, held: KnownListings) -> list[str]:
    if plan.outcome == "answer" and not plan.formulas:
        return ["An answer needs a formula."]
    try:
        as_request(plan, by_rules, held)
    except InvalidRequest as error:
        return [error.message]
    return []


def as_request(plan: Plan, by_rules: AnalysisRequest, held: KnownListings) -> AnalysisRequest:
    """Raises InvalidRequest for a faulty formula."""
    request = AnalysisRequest(question=by_rules.question, as_of=by_rules.as_of, tickers=list(by_rules.tickers))
    if plan.outcome != "answer":
        return refused(request, clarify("unclear") if plan.outcome == "clarify" else out_of_scope("declined"), held)
    formulas = list(dict.fromkeys(map(parse, plan.formulas)))
    try:
        answered(request, formulas, held)
    except NoAnswer as stop:
        return refused(request, stop, held)
    request.thread = _thread(formulas, request, held)
    return request


def _thread(formulas: list[Node], request: AnalysisRequest, held: KnownListings) -> Thread:
    """The companies and periods carry on. So does the question itself, where a phrase gives these very formulas."""
    assert request.as_of
    nodes = [node for formula in formulas for node in walk(formula)]
    periods = dict.fromkeys(each.period for each in nodes if isinstance(each, When))
    times = [Time(period, fiscal.as_fiscal(period)) for period in periods]
    placed = Phrase(subjects=tuple(request.tickers), times=tuple(times))
    asked = _BEYOND_THE_RULES.placed_like(placed)
    for phrase in (placed, *(placed.but(measure=each.name) for each in formulas if isinstance(each, Measure))):
        with suppress(NoAnswer, InvalidRequest):
            if formulas_of([phrase], Subjects(held, (), []), request.as_of) == formulas:
                asked = phrase
    return Thread(asked=[asked], subjects=request.tickers, times=times)
