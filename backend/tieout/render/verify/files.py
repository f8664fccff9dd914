"""Finds the report in a file's bytes."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import MAX_FILE_BYTES
from tieout.domain.report import check_format
from tieout.sources.files.table import decoded

_DATA_STARTS = re.compile(r"""<script\s[^<>]{0,200}\bid=["']?tieout-report\b[^<>]{0,200}>""", re.I)
_DATA_ENDS = re.compile(r"</script|<!--", re.I)  # after either, a browser may no longer be reading data
_REMEDY = "Give the HTML or JSON file that `tieout export` wrote."


@dataclass(frozen=True)
class File:
    data: dict[str, Any]
    page: str | None  # the HTML, without the data

    @property
    def format(self) -> Literal["html", "json"]:
        return "json" if self.page is None else "html"


def read(content: bytes) -> File:
    if len(content) > MAX_FILE_BYTES:
        raise InvalidRequest(
            "file_too_large", f"The file is over the limit of {MAX_FILE_BYTES / 1e6:.0f} MB, as no export is. {_REMEDY}"
        )
    text = decoded(content).strip(" \t\r\n\ufeff\x1a")
    if text.startswith("{"):
        return File(_report(text), None)
    if re.search(r"^Content-Type: multipart/", text[:2_000], re.I | re.M):
        raise InvalidRequest("not_an_export", f"The file is an e-mail or a browser's MHTML archive. {_REMEDY}")
    if not (start := _DATA_STARTS.search(text)):
        cause = (
            "The page carries no report data: a mail program or an editor may have removed it."
            if "<html" in text[:2_000].lower()
            else "The file is no HTML or JSON export, and only those carry their inputs."
        )
        raise InvalidRequest("not_an_export", f"{cause} {_REMEDY}")
    end = found.start() if (found := _DATA_ENDS.search(text, start.end())) else len(text)
    return File(_report(text[start.end() : end]), text[: start.end()] + text[end:])


def _report(text: str) -> dict[str, Any]:
    try:
        data = json.loads(text, object_pairs_hook=_fields, parse_constant=_no_constant)
        json.dumps(data, ensure_ascii=False).encode()  # half of a surrogate pair is valid JSON, and no text
    except (ValueError, RecursionError) as error:
        raise InvalidRequest(
            "damaged_export",
            f"The report's JSON cannot be read ({str(error)[:120]}): it was cut short or edited. {_REMEDY}",
        ) from None
    if not isinstance(data, dict) or not {"facts", "summary", "export"} & data.keys():
        raise InvalidRequest("not_an_export", f"The JSON is not a Tieout report. {_REMEDY}")
    if isinstance(version := data.get("format_version"), int):
        check_format(version)
    if not {"inputs", "export"} & data.keys():
        run = found[0] if (found := re.match("[0-9a-f]{8}", str(data.get("request_id")))) else "ID"
        raise InvalidRequest(
            "no_inputs",
            "This is a report as --json prints it, without the inputs that its figures were computed from. "
            f"Where it was made, run `tieout export {run} -o report.json`, and verify that file.",
        )
    return data


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers differ on which of two values counts."""
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!a:.40} stands twice")
    return fields


def _no_constant(name: str) -> float:
    raise ValueError(f"{name} is not a number")
