"""Runs a request: every part's tool calls at once, then the write-up, then the check, then any model's rewrite."""

import asyncio
from collections.abc import Iterable

from tieout.checker import check_against
from tieout.domain.display import listed
from tieout.domain.errors import TieoutError
from tieout.domain.facts import Fact, Listing, Problem
from tieout.domain.inputs import Inputs
from tieout.domain.replies import Chart, FilingsReply, Reply
from tieout.domain.report import NOT_ADVICE, Block, ChartBlock, Check, Headline, Report, Section, Text
from tieout.domain.request import AnalysisRequest, Company
from tieout.domain.runs import new_run_id
from tieout.domain.symbols import MADE_OF_OTHERS, PEERS_SUFFIX, UNLISTED
from tieout.mcp.client import Answer, Caller
from tieout.render.text.draft import Draft, Drafted, ToolCall
from tieout.render.text.markdown import as_markdown, mark_figures
from tieout.research import images, locations
from tieout.research.prose.author import Author
from tieout.research.topics import Part, parts_of
from tieout.settings import Settings
from tieout.trace import Trace

Answers = list[tuple[ToolCall, Answer[Reply]]]
MOST_REMARKS = 3


async def run(request: AnalysisRequest, client: Caller, settings: Settings, trace: Trace, author: Author) -> Drafted:
    drafted = await draft(request, client, settings, trace, locates=True)
    report = drafted.report
    if report.sections:
        check(drafted, trace)
        await author.rewrite(drafted, trace)
        mark_figures(report)
    else:
        report.summary = report.text = " ".join(problem.message for problem in report.errors[:3])
    report.warnings = list(dict.fromkeys(report.warnings))
    report.trace = trace.steps
    return drafted


async def draft(
    request: AnalysisRequest,
    client: Caller,
    settings: Settings,
    trace: Trace,
    parts: list[Part] | None = None,
    locates: bool = False,
) -> Drafted:
    """The template's answer, not yet checked. By default its parts are those of the request's formulas."""
    report = blank_report(request)
    if request.outcome != "answer":
        report.errors.append(Problem(code=request.reason or request.outcome, message=request.message or ""))
        return Drafted(report=report)
    calls = [(part, call) for part in parts or parts_of(request) for call in part.calls]
    answers = await gather([call for _, call in calls], request, client, trace)
    if locates:
        await locations.for_an_answer([answer.reply for _, answer in answers], report.as_of, client, settings)
    by_part: dict[Part, Answers] = {}
    for (part, _), answer in zip(calls, answers, strict=True):
        by_part.setdefault(part, []).append(answer)
    with trace.step("writer", "mock"):
        sentences = _write(report, by_part, settings)
    return Drafted(report=report, inputs=inputs_of(answers), sentences=sentences)


def check(drafted: Drafted, trace: Trace) -> None:
    report, inputs = drafted.report, drafted.inputs
    with trace.step("checker", "rules"):
        report.check = check_against(report.text, report.facts, inputs.listings, report.as_of, inputs.quotations)


def blank_report(request: AnalysisRequest) -> Report:
    assert request.as_of
    return Report(
        success=False,
        request_id=new_run_id(),
        as_of=request.as_of,
        summary="",
        extracted_request=request,
        check=Check(status="no_claims", passed=False),
        warnings=list(request.notes),
    )


async def gather(calls: list[ToolCall], request: AnalysisRequest, client: Caller, trace: Trace) -> Answers:
    # Code, and never a planner, puts the cutoff on every call.
    common = {"as_of": str(request.as_of), "detail": "full"}
    answers = await asyncio.gather(
        *(client.call(call.name, call.arguments | common, call.reply, trace) for call in calls)
    )
    return list(zip(calls, answers, strict=True))


def inputs_of(answers: Answers) -> Inputs:
    return Inputs(
        series={uri: series for _, answer in answers for uri, series in answer.series.items()},
        listings=list({each.symbol: each for _, answer in answers for each in answer.reply.listings}.values()),
        quotations=[each for _, answer in answers for each in answer.reply.quotations],
    )


def charts_of(report: Report, answers: Answers, settings: Settings) -> list[Block]:
    """Saves their images, and adds them to the report."""
    drawn = [each for _, answer in answers for each in zip(answer.reply.drawn(), answer.images, strict=True)]
    return [_chart(report, chart, image, settings) for chart, image in drawn]


def _write(report: Report, answers: dict[Part, Answers], settings: Settings) -> list[str]:
    """Fills the report, and gives its summary's sentences."""
    request = report.extracted_request
    replies = [answer.reply for each in answers.values() for _, answer in each]
    needed = [answer.reply for each in answers.values() for call, answer in each if not call.optional]
    listings = {listing.symbol: listing for reply in replies for listing in reply.listings}
    drafts = {part: part.write([(call, answer.reply) for call, answer in each]) for part, each in answers.items()}
    unanswered = [draft.unanswered for draft in drafts.values() if draft.unanswered]
    has_words = any(draft.summary for draft in drafts.values())
    drafts = {
        part: draft
        for part, draft in drafts.items()
        if draft.summary or (has_words and draft.is_background and draft.blocks)
    }
    problems = [*(problem for reply in needed for problem in reply.errors), *unanswered]
    report.errors += {problem.message: problem for problem in problems}.values()
    parts: list[Reply | Draft] = [*replies, *drafts.values()]
    report.warnings += [warning for each in needed for warning in each.warnings]
    report.warnings += [warning for each in drafts.values() for warning in each.warnings]
    report.needs_sec_contact = any(each.lacks_sec_contact() for each in needed)
    report.facts = list({fact.id: fact for each in parts for fact in each.facts}.values())
    caveats = _caveats(report, listings, not {"Portfolio", "Calculation"} & {part.title for part in answers})
    if not drafts:
        gaps = [gap for reply in replies for gap in reply.withheld][:1] if not report.errors else []
        report.errors += [
            Problem(code="withheld", message=f"No figure is given for {gap.symbol}: {gap.reason}.") for gap in gaps
        ]
        return []
    report.sources = sources_of(replies, report.facts)
    request.companies = [
        Company(symbol=each.symbol, name=listings[each.symbol].name) if each.symbol in listings else each
        for each in request.companies
    ]
    request.found = list(dict.fromkeys(symbol for draft in drafts.values() for symbol in draft.found))
    report.success = any(not draft.unanswered and not draft.is_background for draft in drafts.values())
    if unconverted := _unconverted(report, [call for part in answers for call in part.calls], listings):
        report.success = False
        next(iter(drafts.values())).summary.insert(0, unconverted)
    remarks = _remarks(report, needed)
    sentences = [*(sentence for draft in drafts.values() for sentence in draft.summary), *remarks, *caveats]
    report.summary = " ".join(sentences)
    for part, draft in drafts.items():
        charts = charts_of(report, answers[part], settings)
        report.sections.append(Section(title=part.title, blocks=[*draft.blocks, *charts]))
    report.sections.append(notes_of(aside for draft in drafts.values() for aside in draft.asides))
    report.text = as_markdown(report.summary, report.sections)
    report.metrics = headlines_of(replies)
    return sentences


def _remarks(report: Report, replies: list[Reply]) -> list[str]:
    """Moves the first remarks on figures from the warnings to the summary, so that none passes for plain fact."""
    found = list(dict.fromkeys(each.message for reply in replies for each in reply.notices if each.code == "remark"))
    told = found[:MOST_REMARKS]
    report.warnings = [each for each in report.warnings if each not in told]
    return told + (["Other figures are not plainly as filed, and the warnings say which."] if found != told else [])


def sources_of(replies: list[Reply], facts: list[Fact]) -> list[str]:
    named = [fact.source.partition(": ")[0] for fact in facts if fact.kind != "assumption"]
    quoted = {each.kind for reply in replies for each in reply.quotations}
    named += [reply.source for reply in replies if isinstance(reply, FilingsReply)]
    if "headline" in quoted:
        named.append("the publishers named")
    return list(dict.fromkeys(filter(None, named)))


def _unconverted(report: Report, calls: list[ToolCall], listings: dict[str, Listing]) -> str | None:
    wanted = next((step.arguments["convert_to"] for step in calls if "convert_to" in step.arguments), None)
    own = [each.symbol for each in listings.values() if each.currency != wanted and each.kind not in UNLISTED]
    if wanted and own and any(problem.code == "no_rate" for problem in report.errors):
        return f"There is no exchange rate, so the figures of {listed(own[:12])} are not converted to {wanted}."
    return None


def _caveats(report: Report, listings: dict[str, Listing], says_who_is_missing: bool) -> list[str]:
    """What was asked and is not in the answer."""
    request, caveats = report.extracted_request, []
    if "brief" in request.topics:
        caveats.append("Tieout never advises buying or selling, and a full brief is of one company at a time.")
    left_out = [symbol for symbol in request.tickers if symbol not in listings]
    if left_out and says_who_is_missing:
        shown = [*left_out[:12], "others"] if len(left_out) > 12 else left_out
        caveats.append(f"Left out, for lack of data: {listed(shown)}.")
    if invented := [each.symbol for each in listings.values() if each.invented and each.kind not in MADE_OF_OTHERS]:
        caveats.append(f"The data of {listed(invented)} is invented.")
    return caveats


def _chart(report: Report, chart: Chart, image: bytes, settings: Settings) -> ChartBlock:
    report.charts.append(chart)
    try:
        chart.path = str(images.save(chart, image, settings))
        report.chart_path = report.chart_path or chart.path
    except TieoutError as error:
        report.errors.append(Problem(code=error.code, message=error.message))
    return ChartBlock(index=len(report.charts) - 1)


def notes_of(asides: Iterable[str]) -> Section:
    texts = (" ".join(dict.fromkeys(asides)), NOT_ADVICE)
    return Section(title="Notes", blocks=[Text(text=text, aside=True) for text in texts if text])


def headlines_of(replies: list[Reply]) -> dict[str, Headline]:
    """Of the first window that any reply tells of, and of that reply's symbols."""
    found = [[fact for fact in reply.facts if fact.metric in Headline.model_fields] for reply in replies]
    first = [fact for fact in next(filter(None, found), []) if not fact.symbol.endswith(PEERS_SUFFIX)]
    days = {fact.symbol: (fact.start, fact.end) for fact in first if fact.period == first[0].period}
    headlines = {symbol: Headline() for symbol in days}
    for fact in (fact for facts in reversed(found) for fact in facts):
        if days.get(fact.symbol) == (fact.start, fact.end):
            setattr(headlines[fact.symbol], fact.metric, fact.value)
    return headlines
