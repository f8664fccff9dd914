"""Check: each claim of a pasted text is marked, and a wrong figure gets the right one."""

import streamlit as st

from tieout_ui import examples, page, report, sheet, visitor
from tieout_ui.api import ApiError, Json

NOTHING_FOUND = 'No claim was found. A claim names a company, a measure and a figure: "Apple returned 32.6% in 2012."'


def draw() -> None:
    page.intro("Check a text", "Paste an article, a memo or a chatbot's answer. Each figure is held against the data.")
    text, export = st.tabs(["Text", "An exported report"])
    with text, page.errors_shown():
        _text()
    with export, page.errors_shown():
        _export()


def _fill() -> None:
    try:
        st.session_state.text, st.session_state.example_chosen = examples.paragraph(), True
    except ApiError as error:
        st.session_state.no_example = str(error)


def _text() -> None:
    with st.form("check", border=False):
        text = st.text_area(
            "Text to check",
            key="text",
            height=150,
            placeholder="Prose or Markdown, up to 100 kB",
            label_visibility="collapsed",
            persist_state="session",
        )
        with st.container(horizontal=True):
            submitted = st.form_submit_button("Check the text", type="primary")
            st.form_submit_button("Try an example", on_click=_fill)
    if refusal := st.session_state.pop("no_example", None):
        raise ApiError(refusal)
    if st.session_state.pop("example_chosen", False) or submitted:
        st.session_state.pop("checked", None)
        with st.spinner("Looking up each claim"):
            st.session_state.checked = text, visitor.api().post("/check/fix", {"text": text, "as_of": visitor.cutoff()})
    if "checked" in st.session_state:
        _result(*st.session_state.checked)


def _result(text: str, fixed: Json) -> None:
    check = fixed["check"]
    marks = check["claims"] + [flag | {"verdict": "flagged"} for flag in check["flags"]]
    blocks: list[Json] = [{"kind": "checked", "text": text, "check": check}]
    blocks += sheet.notes("plain", [] if marks else [NOTHING_FOUND]) + sheet.notes(
        "caution", report.invented_in(check["facts"]) + check["warnings"]
    )
    if doubts := sorted((each for each in marks if each["verdict"] != "supported"), key=lambda each: each["span"]):
        blocks.append(sheet.table("What did not tie out", ["Claim", "Right value", "Why"], list(map(_row, doubts))))
    sheet.draw("checked-text", blocks)
    if any(claim["correction"] for claim in check["claims"]):
        page.label("With its figures corrected")
        st.code(fixed["text"], language=None, wrap_lines=True, height=300 if len(text) > 1500 else "content")
        st.download_button("Download the text", fixed["text"], "corrected.md", on_click="ignore")


def _row(mark: Json) -> list[Json]:
    return [
        sheet.cell(mark["text"]) | {"mark": mark | {"correction": None}},
        sheet.cell(mark.get("correction") or ""),
        sheet.cell(mark["reason"]),
    ]


def _export() -> None:
    st.caption(
        "A report downloaded as a web page or JSON carries its inputs. Its figures are computed again from them."
    )
    file = st.file_uploader("Exported report", ["html", "json"], label_visibility="collapsed")
    if not file:
        return
    with st.spinner("Computing its figures again"):
        found = visitor.remembered(f"verified {file.file_id}", lambda: visitor.api().upload("/verify", file.getvalue()))
    outcome, said = {
        "verified": ("passed", "Verified: it is as it was exported"),
        "altered": ("failed", "Altered: it differs from what its inputs give"),
        "incomplete": ("incomplete", "Incomplete: no edit was found, but not all could be shown"),
    }[found["status"]]
    counts = found["counts"]
    tally = (
        f"Of its {counts['facts']:,} facts, {counts['recomputed']:,} were computed again, {counts['matched']:,} match "
        f"its series, and {counts['given']:,} are taken as given, as the series are."
    )
    blocks = [sheet.status(outcome, said, found["question"]), sheet.text(tally)]
    if found["hash"]:
        blocks.append(sheet.text(f"Compare its hash with the sender's: {found['hash']}", style="aside"))
    if rows := [[sheet.cell(each[name]) for name in ("effect", "place", "message")] for each in found["findings"]]:
        blocks.append(sheet.table("Findings", ["Effect", "Where", "What"], rows))
    more = [f"{found['findings_left_out']:,} more findings are left out."] if found["findings_left_out"] else []
    sheet.draw("verified", blocks + sheet.notes("caution", more + found["warnings"]))
