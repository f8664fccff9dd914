"""What can be done with a report: download it, link to it, and see its trace."""

import json
import re
from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from tieout_ui import sheet, visitor, words
from tieout_ui.api import Json

FORMATS = {
    "html": ("Web page", "text/html"),
    "md": ("Markdown", "text/markdown"),
    "xlsx": ("Excel workbook", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "csv": ("CSV of its facts", "text/csv"),
    "json": ("JSON, with all inputs", "application/json"),
}
_DOING = {
    "planner": "Reading the question",
    "critic": "Reviewing the plan",
    "model": "Asking the model",
    "writer": "Writing the answer",
    "checker": "Checking every figure",
}


def doing(step: Json) -> str:
    return _DOING.get(step["kind"]) or f"Calling {step['name']}"


def draw(report: Json, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"actions-{key}"):
        with st.popover("Download", icon=":material/download:", size="medium", key=f"download-{key}"):
            _downloads(report, key)
        with st.popover("Link", icon=":material/link:", size="medium", key=f"link-{key}"):
            st.caption("This link reopens the run for anyone who can use this app.")
            st.code(link(report), language=None, wrap_lines=True)
        shown = st.session_state.get(f"trace-{key}", False)
        flip = partial(st.session_state.__setitem__, f"trace-{key}", not shown)
        icon = ":material/expand_less:" if shown else ":material/account_tree:"
        st.button(words.plain(f"Trace: {spent(report['trace'])}"), f"flip-{key}", None, flip, icon=icon, size="medium")
    if shown:
        sheet.draw(f"{key}-trace", [_trace(report["trace"])])


def link(report: Json) -> str:
    here = urlsplit(st.context.url or "")
    screen = "brief" if report["kind"] == "brief" else ""
    return f"{here.scheme}://{here.netloc}/{screen}?run={report['request_id']}"


def spent(trace: list[Json]) -> str:
    calls = [step for step in trace if step["kind"] == "model"]
    if not calls:
        return f"{words.counted(len(trace), 'step')}, no model"
    tokens = sum((step["input_tokens"] or 0) + (step["output_tokens"] or 0) for step in calls)
    costs = [step["cost_usd"] for step in calls]
    cost = "cost unknown" if None in costs else _dollars(sum(costs))
    return f"{words.counted(len(trace), 'step')}, {words.counted(tokens, 'token')}, {cost}"


def _dollars(cost: float) -> str:
    return f"${cost:.{4 if cost >= 0.001 else 6}f}"


def _downloads(report: Json, key: str) -> None:
    subject = re.sub(r"[^a-z0-9]+", "-", "-".join(report["extracted_request"]["tickers"][:3]).lower()).strip("-")
    name = "-".join(filter(None, [subject, report["kind"], report["as_of"]]))
    with st.container(gap=None):
        for ending, (label, mime) in FORMATS.items():
            asked = {"format": ending, "table": "facts" if ending == "csv" else None}
            fetch = partial(visitor.api().file, f"/runs/{report['request_id']}/export", **asked)
            st.download_button(
                label, fetch, f"{name}.{ending}", mime, f"{ending}-{key}", on_click="ignore", type="tertiary"
            )


def _trace(trace: list[Json]) -> Json:
    columns = ["Step", "Time", "Outcome"]
    has_a_model = any(step["kind"] == "model" for step in trace)
    rows = []
    for step in trace:
        arguments = "; ".join(f"{name}: {_shown(value)}" for name, value in step["arguments"].items())
        outcome = [step["outcome"], step["attempts"] > 1 and f"{step['attempts']} attempts", step["detail"]]
        row = [
            sheet.cell(step["name"] if step["kind"] == "tool" else f"{step['kind']} ({step['name']})"),
            sheet.cell(words.duration(step["duration_ms"]), step["duration_ms"]),
            sheet.cell(", ".join(filter(None, outcome))),
        ]
        rows.append([*row, *(_usage(step) if has_a_model else ()), sheet.cell(arguments) | {"quiet": True}])
    usage = ["Tokens in", "Tokens out", "Cost"] if has_a_model else []
    return sheet.table("Trace", [*columns, *usage, "Arguments"], rows)


def _usage(step: Json) -> list[Json]:
    tokens = ["" if step[name] is None else f"{step[name]:,}" for name in ("input_tokens", "output_tokens")]
    cost = "" if step["kind"] != "model" else "unknown" if step["cost_usd"] is None else _dollars(step["cost_usd"])
    return list(map(sheet.cell, [*tokens, cost]))


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
