"""A reply as an MCP result: whole, or compact and under the size limit."""

import base64
import json
from datetime import date
from typing import Any

from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent

from tieout.domain.facts import Fact
from tieout.domain.limits import MAX_REPLY_BYTES
from tieout.domain.replies import ChartReply, Detail, HistoryReply, Reply

ENVELOPE_BYTES = 1_000
_COMPACT_FIELDS = {"symbol", "metric", "value", "unit", "currency", "start", "end", "params"}
_MORE = 'Call again with detail="full" for each fact\'s id, source, formula and inputs.'


def result(reply: Reply, detail: Detail, image: bytes | None = None) -> CallToolResult:
    """An error only where nothing was answered."""
    answered = (
        reply.facts or reply.withheld or (reply.listings and not reply.errors) or getattr(reply, "bars", None) or image
    )
    if detail == "full":
        data = reply.model_dump(mode="json")
        text = reply.model_dump_json(exclude_defaults=True, exclude={"chart": {"lines"}})
    else:
        data, text = _compact(reply)
    if not answered:
        text = " ".join(problem.message for problem in reply.errors)[: MAX_REPLY_BYTES // 4]
    content: list[ContentBlock] = [TextContent(type="text", text=text)]
    if image:
        content.append(ImageContent(type="image", data=base64.b64encode(image).decode(), mime_type="image/png"))
    return CallToolResult(content=content, structured_content=data, is_error=not answered)


def _compact(reply: Reply) -> tuple[dict[str, Any], str]:
    reply.left_out = _MORE if reply.facts else None
    if isinstance(reply, ChartReply) and reply.chart:
        reply.left_out = 'The points are left out: read each line\'s series resource, or use detail="full".'
        for line in reply.chart.lines:
            line.dates, line.values = [], []
    dropped: list[str] = []
    while True:
        data = _rounded(reply.model_dump(mode="json", exclude_defaults=True, exclude={"facts"}))
        data["facts"] = [_brief(fact) for fact in reply.facts]
        text = _as_text(data)
        if len(json.dumps([data, text])) < MAX_REPLY_BYTES - ENVELOPE_BYTES or not _shrink(reply, dropped):
            return data, text


def _shrink(reply: Reply, dropped: list[str]) -> bool:
    """Take something out, and say so. False where nothing more can go."""
    if isinstance(reply, HistoryReply) and (longest := max((len(bars.rows) for bars in reply.bars), default=0)) > 1:
        kept = min(longest * 3 // 4, 160)
        for bars in reply.bars:
            bars.rows = bars.rows[-kept:]
            bars.series = {name: uri for name, uri in bars.series.items() if len(reply.bars) < 5 or name == "close"}
        reply.left_out = (
            f"Only the latest {kept} bars of each symbol fit. For all, read the series resources, use a longer "
            'interval, or detail="full".'
        )
        return True
    # What says that the window is short is kept to the last.
    named = [*(fact.metric for fact in reply.facts), *(gap.metric for gap in reply.withheld)]
    metrics = [name for name in dict.fromkeys(named) if name not in ("first_day", "last_day")]
    if len(metrics) > 1:
        dropped.insert(0, metrics[-1])
        reply.facts = [fact for fact in reply.facts if fact.metric != metrics[-1]]
        reply.withheld = [gap for gap in reply.withheld if gap.metric != metrics[-1]]
        reply.left_out = (
            f'No room for: {", ".join(dropped)}. Name them in `metrics`, ask about fewer symbols, or use detail="full".'
        )
        return True
    remarks: list[Any] = max(reply.warnings, reply.errors, key=len)
    if len(remarks) > 1:
        del remarks[len(remarks) // 2 :]
        reply.left_out = 'Some warnings, errors or figures did not fit. Ask about fewer symbols, or use detail="full".'
        return True
    return False


def _brief(fact: Fact) -> dict[str, Any]:
    fields = _COMPACT_FIELDS | ({"kind"} if fact.kind in ("invented", "assumption") else set())
    return fact.model_dump(mode="json", include=fields, exclude_defaults=True)


def _rounded(data: dict[str, Any]) -> dict[str, Any]:
    """Bars carry single-precision noise: 250.4199981689453 is 250.42."""
    for bars in data.get("bars", ()):
        bars["rows"] = [[_short(cell) for cell in row] for row in bars["rows"]]
    return data


def _short(value: float | date | str | None) -> float | date | str | None:
    if not isinstance(value, float):
        return value
    return int(value) if value.is_integer() else float(f"{value:.7g}")


def _as_text(data: dict[str, Any]) -> str:
    """For hosts that show a model only the text. Far shorter than the same again in JSON."""
    lines = [
        f"As of {data['as_of']}. Source: {data.get('source', 'built-in directory')}. A fraction of 0.184 is 18.4%."
    ]
    lines += [
        f"{each['symbol']}: {each['name']}{' (invented)' * each.get('invented', False)}"
        for each in data.get("listings", ())
    ]
    heading = None
    for fact in data["facts"]:
        days = "..".join(fact[end] for end in ("start", "end") if end in fact)
        if heading != (heading := f"{fact['symbol']} {days}".strip()):
            lines.append(heading)
        unit = fact.get("currency") or ("" if fact["unit"] in ("date", "ratio", "price") else fact["unit"])
        params = " ".join(f"{name}={value}" for name, value in fact.get("params", {}).items())
        lines.append(" ".join(filter(None, [f"- {fact['metric']} {_short(fact['value'])}", unit, params])))
    for bars in data.get("bars", ()):
        lines += [
            f"{bars['symbol']} {bars['interval']}",
            *(",".join(map(str, row)) for row in (bars["columns"], *bars["rows"])),
        ]
    if chart := data.get("chart"):
        lines += [chart["title"], chart["subtitle"], chart["footer"]]
    lines += [f"Withheld: {gap['symbol']} {gap['metric']}: {gap['reason']}." for gap in data.get("withheld", ())]
    lines += [f"Warning: {warning}" for warning in data.get("warnings", ())]
    lines += [f"Error: {problem['message']}" for problem in data.get("errors", ())]
    return "\n".join([*lines, *filter(None, [data.get("left_out")])])
