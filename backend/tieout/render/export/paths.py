"""Takes the exporter's own file paths out of a report."""

import re

from tieout.domain.report import Report

# A path's folders may hold spaces, but a space never follows a mark that ends a clause.
_FOLDERS = re.compile(
    r"""(?<![^\s("'=])(?:/|~/|[A-Za-z]:[\\/]|\\\\)(?=[\w.])"""
    r"""(?:[^\s\\/]+(?:(?<![.,;:)]) [^\s\\/]+){0,3}[\\/]+)+"""
)


def without_paths(report: Report) -> Report:
    """A copy. A message keeps a file's name and loses its folders, and only then does the content's hash change."""
    report = report.model_copy(deep=True)
    report.chart_path = None
    for chart in report.charts:
        chart.path = chart.url = None
    for step in report.trace:
        step.detail = step.detail and _short(step.detail)
    for problem in report.errors:
        problem.message = _short(problem.message)
    report.warnings = list(map(_short, report.warnings))
    if not report.sections:  # its text is its errors'
        report.summary, report.text = _short(report.summary), _short(report.text)
    report.content_hash = report.digest()
    return report


def _short(message: str) -> str:
    return _FOLDERS.sub("", message)
