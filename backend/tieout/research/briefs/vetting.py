"""Checks a section, and takes out whatever does not tie out."""

from tieout.domain.report import Block, Report, Section
from tieout.render.text.markdown import as_markdown, escaped
from tieout.research import orchestrator
from tieout.research.briefs.merging import cited_facts
from tieout.research.briefs.part import Part
from tieout.trace import Trace

NOTHING_TO_SAY = "There is nothing to report here."


def vet(part: Part, trace: Trace) -> None:
    report = part.report
    while True:
        report.summary = " ".join(part.sentences)
        report.text = as_markdown(report.summary, report.sections)
        orchestrator.check(part, trace)
        if not (doubts := unsupported_offsets(report)):
            break
        remove_passage(part, doubts[0])
    if part.plan.builds_on and not part.plan.tools:  # the others' facts are stored with their own sections
        report.facts = cited_facts(report)


def unsupported_offsets(report: Report) -> list[int]:
    """The offsets in the text of unsupported claims and of flags."""
    claims = [claim.span[0] for claim in report.check.claims if claim.verdict != "supported"]
    return sorted([*claims, *(flag.span[0] for flag in report.check.flags)])


def remove_passage(part: Part, place: int) -> None:
    """Removes the sentence or block at this offset in the section's text."""
    report, blocks = part.report, part.report.sections[0].blocks
    report.warnings.append(f"{part.plan.title}: a passage was left out, as it did not tie out.")
    for count in range(1, len(part.sentences) + 1):
        if place < len(escaped(" ".join(part.sentences[:count]))):
            part.sentences = [*part.sentences[: count - 1], *part.sentences[count:]] or [NOTHING_TO_SAY]
            return
    ends = (len(as_markdown(report.summary, [_only(blocks[:count])])) for count in range(1, len(blocks) + 1))
    del blocks[next(index for index, end in enumerate(ends) if place < end)]


def _only(blocks: list[Block]) -> Section:
    return Section(title="", blocks=blocks)
