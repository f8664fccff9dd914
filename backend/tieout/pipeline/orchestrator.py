"""Runs a request: every topic's tool calls at once, then the write-up, then the check."""

import asyncio
import uuid
from pathlib import Path

from tieout.checker import check_against
from tieout.domain.display import listed
from tieout.domain.errors import TieoutError
from tieout.domain.facts import Listing, Problem
from tieout.domain.replies import ChartReply, Reply
from tieout.domain.report import Block, ChartBlock, Check, Headline, Report, Section, Text
from tieout.domain.request import AnalysisRequest, Company, Topic
from tieout.pipeline import images
from tieout.pipeline.client import Answer, ToolClient
from tieout.pipeline.topics import HANDLERS, UNANSWERED
from tieout.pipeline.trace import Trace
from tieout.pipeline.writing.draft import Draft, ToolCall
from tieout.pipeline.writing.markdown import as_markdown

NOT_ADVICE = "This is research, not investment advice."
Answers = list[tuple[ToolCall, Answer[Reply]]]


async def run(request: AnalysisRequest, client: ToolClient, output: Path, trace: Trace) -> Report:
    assert request.as_of
    report = Report(
        success=False,
        request_id=uuid.uuid4().hex,
        as_of=request.as_of,
        summary="",
        extracted_request=request,
        check=Check(status="no_claims", passed=False),
        warnings=list(request.notes),
    )
    if request.outcome != "answer":
        report.errors.append(Problem(code=request.reason or request.outcome, message=request.message or ""))
    else:
        answers = await _gather(request, client, trace)
        with trace.step("writer", "mock"):
            listings = _write(report, answers, output)
        if report.sections:
            with trace.step("checker", "rules"):
                report.check = check_against(report.text, report.facts, listings, report.as_of)
    if not report.sections:
        report.summary = report.text = " ".join(problem.message for problem in report.errors[:3])
    report.warnings = list(dict.fromkeys(report.warnings))
    report.trace = trace.steps
    return report


async def _gather(request: AnalysisRequest, client: ToolClient, trace: Trace) -> dict[Topic, Answers]:
    calls = [(topic, call) for topic in request.topics if topic in HANDLERS for call in HANDLERS[topic].calls(request)]
    # Code, and never a planner, puts the cutoff on every call.
    common = {"as_of": str(request.as_of), "detail": "full"}
    answers = await asyncio.gather(
        *(client.call(call.name, call.arguments | common, call.reply, trace) for _, call in calls)
    )
    by_topic: dict[Topic, Answers] = {}
    for (topic, call), answer in zip(calls, answers, strict=True):
        by_topic.setdefault(topic, []).append((call, answer))
    return by_topic


def _write(report: Report, answers: dict[Topic, Answers], output: Path) -> list[Listing]:
    request = report.extracted_request
    replies = [answer.reply for each in answers.values() for _, answer in each]
    listings = {listing.symbol: listing for reply in replies for listing in reply.listings}
    drafts = {
        topic: HANDLERS[topic].write(request, [(call, answer.reply) for call, answer in each])
        for topic, each in answers.items()
    }
    drafts = {topic: draft for topic, draft in drafts.items() if draft.summary}
    problems = [problem for reply in replies for problem in reply.errors] + [
        draft.unanswered for draft in drafts.values() if draft.unanswered
    ]
    report.errors += {problem.message: problem for problem in problems}.values()
    parts: list[Reply | Draft] = [*replies, *drafts.values()]
    report.warnings += [warning for each in parts for warning in each.warnings]
    report.facts = list({fact.id: fact for each in parts for fact in each.facts}.values())
    caveats = _caveats(report, listings)
    if not drafts:
        return []
    request.companies = [
        Company(symbol=each.symbol, name=listings[each.symbol].name) if each.symbol in listings else each
        for each in request.companies
    ]
    report.success = any(not draft.unanswered for draft in drafts.values())
    if request.unsupported:
        cannot = f"Tieout does not compute {listed(request.unsupported, 'or')}, so what follows is only what it has."
        report.errors.insert(0, Problem(code="not_supported", message=cannot))
        report.success = False
        next(iter(drafts.values())).summary.insert(0, cannot)
    report.summary = " ".join([*(sentence for draft in drafts.values() for sentence in draft.summary), *caveats])
    for topic, draft in drafts.items():
        charts = [_chart(report, answer, output) for _, answer in answers[topic] if answer.image]
        report.sections.append(Section(title=HANDLERS[topic].title, blocks=[*draft.blocks, *charts]))
    report.sections.append(Section(title="Notes", blocks=_notes(list(drafts.values()))))
    report.text = as_markdown(report.summary, report.sections)
    report.metrics = _headlines(answers.get("performance", []))
    return list(listings.values())


def _caveats(report: Report, listings: dict[str, Listing]) -> list[str]:
    """What was asked and is not in the answer."""
    request, caveats = report.extracted_request, []
    if missing := [UNANSWERED[topic] for topic in request.topics if topic not in HANDLERS]:
        cannot = f"This version of Tieout does not cover {listed(missing, 'or')}: it covers prices, returns and risk."
        report.errors.insert(0, Problem(code="not_supported", message=cannot))
        caveats.append(cannot)
    if left_out := [symbol for symbol in request.tickers if symbol not in listings]:
        caveats.append(f"Left out, for lack of data: {listed(left_out)}.")
    if request.currency and any(
        each.currency != request.currency for symbol, each in listings.items() if symbol in request.tickers
    ):
        caveats.append(f"These figures are not converted to {request.currency}: each is in its listing's own currency.")
    if request.ignores_a_number:
        caveats.append("Not every number in the question was used.")
    if invented := [each.symbol for each in listings.values() if each.invented]:
        caveats.append(f"The data of {listed(invented)} is invented.")
    return caveats


def _chart(report: Report, answer: Answer[Reply], output: Path) -> ChartBlock:
    assert isinstance(answer.reply, ChartReply) and answer.reply.chart and answer.image
    report.charts.append(chart := answer.reply.chart)
    try:
        chart.path = str(images.save(chart, answer.image, output))
        report.chart_path = report.chart_path or chart.path
    except TieoutError as error:
        report.errors.append(Problem(code=error.code, message=error.message))
    return ChartBlock(index=len(report.charts) - 1)


def _notes(drafts: list[Draft]) -> list[Block]:
    asides = " ".join(dict.fromkeys(aside for draft in drafts for aside in draft.asides))
    return [Text(text=text, aside=True) for text in (asides, NOT_ADVICE) if text]


def _headlines(answers: Answers) -> dict[str, Headline]:
    headlines: dict[str, Headline] = {}
    for fact in answers[0][1].reply.facts if answers else ():
        if fact.metric in Headline.model_fields:
            setattr(headlines.setdefault(fact.symbol, Headline()), fact.metric, fact.value)
    return headlines
