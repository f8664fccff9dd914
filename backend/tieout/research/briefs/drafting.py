"""Writes one section by its template, from the tools that it may call and the sections that it builds on."""

from datetime import date
from itertools import chain

from tieout.checker import read_text
from tieout.domain.display import listed
from tieout.domain.formula.nodes import Symbol, call
from tieout.domain.replies import Reply
from tieout.domain.report import NOT_ADVICE, Section, Text
from tieout.domain.request import AnalysisRequest, Holding
from tieout.domain.runs import Order, SectionPlan
from tieout.domain.views import View
from tieout.english.directory import KnownListings
from tieout.mcp.client import Caller
from tieout.planner import rules
from tieout.planner.requests import answered
from tieout.render.text.draft import ToolCall
from tieout.render.text.markdown import escaped
from tieout.research import orchestrator
from tieout.research.briefs.dossier import Dossier
from tieout.research.briefs.gate import Gate
from tieout.research.briefs.merging import distinct, merged
from tieout.research.briefs.orders import ALSO_ASKED, rest_of
from tieout.research.briefs.part import Part
from tieout.research.briefs.remarks import add_remarks
from tieout.research.briefs.vetting import NOTHING_TO_SAY, vet
from tieout.research.briefs.write_ups import DIGEST, TOOLS, WRITE_UPS, WriteUp, coverage
from tieout.research.topics import view_part
from tieout.settings import Settings
from tieout.trace import Trace


async def draft(order: Order, plan: SectionPlan, earlier: list[Part], client: Caller, settings: Settings) -> Part:
    """Drafts and checks one section, and removes any sentence that does not tie out."""
    gate, trace = Gate(client, plan), Trace()
    if plan.write_up in WRITE_UPS or not plan.tools + plan.without:
        part = await _by_write_up(
            WRITE_UPS.get(plan.write_up or "", DIGEST), order, plan, earlier, gate, settings, trace
        )
    else:
        part = await _as_a_question(order, plan, gate, settings, trace)
    report, symbol = part.report, order.subject.symbol
    part.heard = [each for made, reply in gate.results for each in coverage.outcomes_of(made, reply, symbol)]
    report.errors = [problem for problem in report.errors if problem.code != coverage.TAKEN_AWAY]
    _note_missing_inputs(part, gate.refused)
    report.extracted_request = order.request.model_copy(
        update={
            "question": f'Write the section "{plan.title}" of a brief on {symbol}. {plan.instructions}',
            "found": report.extracted_request.found,
        }
    )
    vet(part, trace)
    if add_remarks(part, earlier):
        vet(part, trace)
    report.trace = trace.steps
    return part


async def _by_write_up(
    write_up: WriteUp,
    order: Order,
    plan: SectionPlan,
    earlier: list[Part],
    gate: Gate,
    settings: Settings,
    trace: Trace,
) -> Part:
    calls = [
        ToolCall(each.name, {"symbols": [order.subject.symbol]} | each.arguments, each.reply, each.optional)
        for each in write_up.calls(order)
    ]
    answers = await orchestrator.gather(calls, order.request, gate, trace)
    results = [(made, answer.reply) for made, answer in answers]
    replies, own = [reply for _, reply in results], orchestrator.inputs_of(answers)
    inputs = merged([own, *(part.inputs.model_copy(update={"series": {}}) for part in earlier)])
    report = orchestrator.blank_report(order.request.model_copy(update={"notes": []}))
    known = Reply(
        as_of=report.as_of,
        listings=inputs.listings,
        quotations=inputs.quotations,
        facts=distinct(chain(*(reply.facts for reply in replies), *(part.report.facts for part in earlier))),
        withheld=[gap for reply in replies for gap in reply.withheld],
    )
    with trace.step("writer", "mock", {"section": plan.id}):
        dossier = Dossier(order, results, earlier, known)
        written = write_up.write(dossier)
    inputs.listings = list({each.symbol: each for each in (dossier.subject, *inputs.listings)}.values())
    report.success = bool(written.summary)
    report.facts = [*known.facts, *written.facts]
    report.sources = orchestrator.sources_of(replies, [fact for reply in replies for fact in reply.facts])
    report.metrics = orchestrator.headlines_of(replies) if plan.write_up == "price" else {}
    report.extracted_request.found = written.found
    report.warnings = list(dict.fromkeys(warning for reply in replies for warning in reply.warnings))
    blocks = [*written.blocks, *orchestrator.charts_of(report, answers, settings)]
    report.sections = [Section(id=plan.id, title="", blocks=blocks)]
    is_expected = dossier.is_a_company or not write_up.of_companies
    if is_expected:  # that a fund has no statements is no failure
        report.errors += [each for made, reply in results if not made.optional for each in reply.errors]
        report.sections[0].blocks += [Text(text=text, aside=True) for text in written.warnings]
    applies = is_expected or report.success
    return Part(
        report=report,
        inputs=inputs,
        notices=[notice for reply in replies for notice in reply.notices],
        sentences=written.summary,
        plan=plan,
        recap=dossier.recap if plan.write_up == "business" else None,
        asides=written.asides if report.success else [],
        applies=applies,
    )


async def _as_a_question(order: Order, plan: SectionPlan, gate: Gate, settings: Settings, trace: Trace) -> Part:
    subject, as_of = order.subject, order.request.as_of
    assert as_of
    held, parts = KnownListings([subject]), None
    if plan.write_up == ALSO_ASKED and order.also_asked:
        request = order.also_asked.model_copy(deep=True)
    elif plan.question:
        request = rules.plan(plan.question.replace("{symbol}", f"ticker {subject.symbol}"), as_of, held)
        request.as_of = min(request.as_of or as_of, as_of)
        if "brief" in request.topics:  # a brief holds no other
            request = rest_of(request, held) or answered(request, [call("performance", Symbol(subject.symbol))], held)
    else:
        request = AnalysisRequest(as_of=as_of, tickers=[subject.symbol])
        parts = list(map(view_part, _views_for([*plan.tools, *plan.without], subject.symbol, as_of)))
    drafted = await orchestrator.draft(request, gate, settings, trace, parts)
    report = drafted.report
    report.as_of = as_of
    blocks = [block for section in report.sections for block in section.blocks]
    asides = [block.text for block in blocks if isinstance(block, Text) and block.text != NOT_ADVICE]
    report.sections = [Section(id=plan.id, title="", blocks=[each for each in blocks if not isinstance(each, Text)])]
    report.metrics = {}
    if not plan.question:  # a view asks for more tools than the one that stands for it
        gate.refused = [tool for tool in gate.refused if tool in plan.without or not drafted.sentences]
    return Part(report=report, inputs=drafted.inputs, sentences=drafted.sentences, plan=plan, asides=asides)


def _views_for(tools: list[str], symbol: str, as_of: date) -> list[View]:
    """Each tool's usual answer."""
    return [
        View(
            name=name,
            as_of=as_of,
            tickers=[symbol],
            holdings=[Holding(symbol=symbol)],
            interval="monthly" if "get_price_history" in tools else None,
            chart=None if "plot_chart" in tools else "none",
        )
        for name in dict.fromkeys(name for tool in tools for name in TOOLS[tool])
    ]


def _note_missing_inputs(part: Part, refused: list[str]) -> None:
    report, plan = part.report, part.plan
    remarks = []
    if taken := [tool for tool in dict.fromkeys(refused) if tool in plan.without]:
        remarks.append(f"Written without {listed(taken)}, which the request took away.")
    if undeclared := [tool for tool in dict.fromkeys(refused) if tool not in plan.without]:
        remarks.append(f"Written without {listed(undeclared)}, which the outline does not give this section.")
    if plan.goes_without and not plan.tools:
        remarks.append(f"Written without what was left out: {listed([title.lower() for title in plan.goes_without])}.")
    report.errors = list({problem.message: problem for problem in report.errors}.values())
    for problem in report.errors[:2]:
        if problem.code == "sec_contact":  # many sections meet it, so the remedy is given once for all
            remarks.append("This needs the SEC, which was not asked: see the notes.")
            continue
        read = read_text(escaped(problem.message), report.as_of, part.inputs.listings)
        # A status code or a time limit in it would be a figure with no fact behind it.
        is_plain = not (read.claims or read.quotations or read.flags)
        remarks.append(problem.message if is_plain else "A source failed. The cause is given with the brief's notes.")
    remarks = [each for each in dict.fromkeys(remarks) if each not in part.sentences]
    blocks = report.sections[0].blocks
    blocks += [Text(text=text, aside=True) for text in remarks]
    if not part.sentences:
        said = [block for block in blocks if isinstance(block, Text)]
        part.sentences = [block.text for block in said] or [NOTHING_TO_SAY]
        report.sections[0].blocks = [block for block in blocks if block not in said]
