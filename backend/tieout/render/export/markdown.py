"""The checked text, with its title, date, warnings, verdict and sources."""

from urllib.parse import quote

from tieout.domain.facts import Listing
from tieout.domain.periods import long_date
from tieout.domain.report import NOT_ADVICE, Report
from tieout.render.export import heading
from tieout.render.text.markdown import escaped


def document(report: Report, listings: list[Listing]) -> str:
    doubts = [claim for claim in report.check.claims if claim.verdict != "supported"]
    sources = [f"- {_line(each)}" for each in report.sources]
    sources += [
        f"- [{_line(label)}]({quote(url, safe='%/:?=&#+,;@')})" for url, label in heading.documents(report).items()
    ]
    parts = [
        f"# {_line(heading.title(report, listings))}",
        f"As of {long_date(report.as_of)}. {heading.verdict(report)}",
        *(f"> **Note:** {_line(each)}" for each in heading.warnings(report, listings)),
        *(f"> **{each.verdict.title()}:** {_line(f'“{each.text}”. {each.reason}')}" for each in doubts),
        # Without sections the text is a plain message, which may repeat the user's words.
        report.text.strip() if report.sections else _line(report.summary),
        *_meaning(report),
        *(["## Sources", "\n".join(sources)] if sources else []),
    ]
    if NOT_ADVICE not in report.text:
        parts.append(NOT_ADVICE)
    return heading.printable("\n\n".join(parts)) + "\n"


def _meaning(report: Report) -> list[str]:
    if not (said := report.meaning()):
        return []
    # An indented block, which no text in a formula can close.
    return ["## Taken to mean", _line(said[0]), "\n".join(f"    {' '.join(each.split())}" for each in said[1:])]


def _line(text: str) -> str:
    return escaped(" ".join(text.split()))
