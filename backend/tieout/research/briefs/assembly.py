"""Joins the finished sections into one report, and checks the whole of it."""

from tieout.domain.authorship import Writing
from tieout.domain.display import listed, named
from tieout.domain.errors import TieoutError
from tieout.domain.facts import Problem
from tieout.domain.report import Block, ChartBlock, Report, Section, Text
from tieout.domain.request import Company
from tieout.domain.runs import Order
from tieout.render.text.draft import Drafted
from tieout.render.text.markdown import as_markdown, mark_figures
from tieout.research import orchestrator
from tieout.research.briefs.merging import distinct, merged
from tieout.research.briefs.orders import ALSO_ASKED
from tieout.research.briefs.outline import COVERAGE
from tieout.research.briefs.part import Part
from tieout.research.briefs.vetting import unsupported_offsets
from tieout.trace import Trace

NO_RATING = "This brief gives no rating and no advice."


def disagree(parts: list[Part]) -> bool:
    """Whether two sections hold different values of one fact, which means that the data changed between them."""
    values: dict[str, object] = {}
    return any(values.setdefault(fact.id, fact.value) != fact.value for part in parts for fact in part.report.facts)


def assemble(order: Order, parts: list[Part], trace: Trace) -> Drafted:
    """Each section has passed alone. Where a model's words fail beside the rest, the template's are used."""
    drafted = _joined(order, parts, trace)
    if unsupported_offsets(drafted.report) and (
        worded := [part for part in parts if part.report.summary != _template(part)]
    ):
        for part in worded:
            part.report.summary, part.report.writing = _template(part), Writing(provider=order.provider)
            part.remarks.append("The model's text did not pass the check of the whole. This is the template's text.")
        drafted = _joined(order, parts, trace)
    if (
        doubts := [claim for claim in drafted.report.check.claims if claim.verdict != "supported"]
        or drafted.report.check.flags
    ):
        raise TieoutError(
            "check_failed",
            f'The brief was not published, as "{doubts[0].text}" does not tie out. {doubts[0].reason} '
            "If the outline is your own, reword that section's title; else this is a fault in Tieout.",
        )
    return drafted


def _template(part: Part) -> str:
    return " ".join(part.sentences)


def _joined(order: Order, parts: list[Part], trace: Trace) -> Drafted:
    report = orchestrator.blank_report(order.request.model_copy(deep=True))
    drafted = Drafted(report=report, inputs=merged([part.inputs for part in parts]))
    shown = [part for part in parts if part.applies]
    report.kind = "brief"
    errors = {each.message: each for part in shown for each in part.report.errors}
    no_contact = sorted((message for message, each in errors.items() if each.code == "sec_contact"), key=len)
    report.errors = [each for message, each in errors.items() if message not in no_contact[1:]]
    warnings = dict.fromkeys([*report.warnings, *(each for part in shown for each in part.report.warnings)])
    in_errors = {each.message for part in shown for each in part.notices if no_contact and each.code == "sec_contact"}
    report.warnings = [
        each for each in warnings if each not in in_errors | {one for part in shown for one in part.footings}
    ]
    report.warnings += _remarks(parts)
    noticed = {each.code for part in shown for each in part.notices}
    report.needs_sec_contact = bool(no_contact) or "sec_contact" in noticed
    report.success = any(
        part.report.success and part.report.check.claims for part in shown if part.plan.write_up != COVERAGE
    )
    if not report.success:
        _explain_failure(report, shown)
        return drafted
    report.facts = distinct(fact for part in shown for fact in part.report.facts)
    report.sources = list(dict.fromkeys(source for part in shown for source in part.report.sources))
    report.metrics = next(filter(None, (part.report.metrics for part in shown)), {})
    report.writing = _writing([part.report.writing for part in parts if part.report.writing])
    subject = next(each for each in (*drafted.inputs.listings, order.subject) if each.symbol == order.subject.symbol)
    request = report.extracted_request
    own = Company(symbol=subject.symbol, name=subject.name)
    request.companies = [own if each.symbol == own.symbol else each for each in request.companies]
    request.found = list(dict.fromkeys(each for part in shown for each in part.report.extracted_request.found))
    shown = [part for part in shown if part.plan.is_shown] or shown
    opens = shown[0].plan.write_up == "summary" and shown[0].report.success
    opening = shown[0].report.summary if opens else f"A brief on {named(subject.name, subject.symbol)}."
    invented = [f"The data of {subject.symbol} is invented."] if subject.invented else []
    report.summary = " ".join(
        [*_direct_answer(order, shown), opening, *(shown[0].footings if opens else ()), *invented, NO_RATING]
    )
    report.sections = [_section(part, report) for part in (shown[1:] if opens else shown)]
    report.sections.append(orchestrator.notes_of(aside for part in shown for aside in part.asides))
    report.text = as_markdown(report.summary, report.sections)
    orchestrator.check(drafted, trace)
    mark_figures(report)
    return drafted


def _direct_answer(order: Order, parts: list[Part]) -> list[str]:
    """What else was asked is answered in the first sentence, unless the summary gives that figure anyway."""
    asked = next((part for part in parts[1:] if part.plan.write_up == ALSO_ASKED and part.report.check.claims), None)
    # After "should I buy?", a winner or a "Yes" in first place would read as advice.
    if not asked or len(order.request.tickers) > 1 or asked.sentences[0].startswith(("Yes.", "No.", "Yes,", "No,")):
        return []
    told = {each for claim in parts[0].report.check.claims for each in claim.fact_ids}
    return [] if told.issuperset(asked.report.check.claims[0].fact_ids) else asked.sentences[:1]


def _explain_failure(report: Report, parts: list[Part]) -> None:
    if not report.errors:
        said = " ".join(dict.fromkeys(part.report.summary for part in parts if part.plan.tools + part.plan.without))
        report.errors.append(Problem(code="nothing_found", message=f"No section had anything to tell. {said}".strip()))
    report.summary = report.text = report.errors[0].message


def _section(part: Part, report: Report) -> Section:
    blocks: list[Block] = [Text(text=part.report.summary)]
    for block in part.report.sections[0].blocks:
        if isinstance(block, ChartBlock):
            report.charts.append(chart := part.report.charts[block.index])
            report.chart_path = report.chart_path or chart.path
            block = ChartBlock(index=len(report.charts) - 1)
        blocks.append(block)
    return Section(id=part.plan.id, title=part.plan.title, blocks=blocks)


def _remarks(parts: list[Part]) -> list[str]:
    """The sections' warnings, with one line for all the sections that share one."""
    titles: dict[str, list[str]] = {}
    for part in parts:
        for remark in part.remarks:
            titles.setdefault(remark, []).append(part.plan.title)
    return [f"{listed(each)}: {remark[0].lower()}{remark[1:]}" for remark, each in titles.items()]


def _writing(attempts: list[Writing]) -> Writing | None:
    if not attempts:
        return None
    judged = [each.judgements for each in attempts if each.judgements is not None]
    return Writing(
        provider=attempts[0].provider,
        accepted=any(each.accepted for each in attempts),
        repaired=any(each.repaired for each in attempts),
        first_claims=sum(each.first_claims for each in attempts),
        first_unsupported=sum(each.first_unsupported for each in attempts),
        judgements=[one for each in judged for one in each] if judged else None,
    )
