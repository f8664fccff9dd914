"""A report as a file: Markdown, JSON, CSV, xlsx, or one HTML page."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from tieout.domain.errors import InvalidRequest
from tieout.domain.inputs import Inputs
from tieout.domain.limits import MAX_FILE_BYTES
from tieout.domain.report import Report, check_format
from tieout.render.export import bundle, markdown, pages, sheets
from tieout.render.export.paths import without_paths

Format = Literal["md", "json", "csv", "xlsx", "html"]
FORMATS: tuple[Format, ...] = get_args(Format)
MEDIA_TYPES: dict[Format, str] = {
    "md": "text/markdown; charset=utf-8",
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html; charset=utf-8",
}


@dataclass(frozen=True)
class Exported:
    content: bytes
    media_type: str
    file_name: str


def render(report: Report, inputs: Inputs, format: Format, table: int | str | None = None) -> Exported:
    """`table` is a number among the report's tables, from 1, or "facts". It suits CSV and xlsx."""
    if format not in FORMATS:
        raise InvalidRequest("bad_format", f"{format!a:.40} is not a format. Give one of {', '.join(FORMATS)}.")
    if table is not None and format not in ("csv", "xlsx"):
        raise InvalidRequest("bad_table", f"A table can be chosen for csv and xlsx. {format} holds the whole report.")
    check_format(report.format_version)
    report = without_paths(report)
    chosen = None if table is None else sheets.choice(report, table)
    if format == "md":
        content = markdown.document(report, inputs.listings).encode()
    elif format == "csv":
        content = sheets.as_csv(report, chosen)
    elif format == "xlsx":
        from tieout.render.export.workbook import as_workbook  # openpyxl is slow to import

        content = as_workbook(report, inputs.listings, chosen)
    else:
        sealed = bundle.sealed(report, inputs)
        content = (bundle.as_json(sealed) if format == "json" else pages.page(sealed)).encode()
        _check_size(content)
    return Exported(content, MEDIA_TYPES[format], _file_name(report, format, chosen))


def _check_size(content: bytes) -> None:
    if len(content) > MAX_FILE_BYTES:
        raise InvalidRequest(
            "export_too_large",
            f"With its inputs the report takes {len(content) / 1e6:.1f} MB, and `tieout verify` reads up to "
            f"{MAX_FILE_BYTES / 1e6:.0f} MB. Export it as xlsx or md, or ask about fewer symbols or a shorter window.",
        )


def _file_name(report: Report, format: Format, table: sheets.Choice | None) -> str:
    part = f"table {table}" if isinstance(table, int) else table or ""
    subject = " ".join(report.extracted_request.tickers[:3])[:40]
    words = f"{subject} {report.kind} {report.as_of} {report.request_id[:8]} {part}"
    return f"{re.sub('[^a-z0-9]+', '-', words.lower()).strip('-')}.{format}"
