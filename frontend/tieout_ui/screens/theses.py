"""History's tab Theses: dated statements that can turn out false, and how they turned out."""

import streamlit as st

from tieout_ui import examples, page, report, sheet, visitor, words
from tieout_ui.api import Json

OUTCOMES = {"held": "passed", "failed": "failed", "open": "incomplete"}


def draw() -> None:
    _form()
    with st.spinner("Scoring each thesis"):
        card = visitor.api().get("/theses", as_of=visitor.cutoff())
    if not card["theses"]:
        how = "Record a statement with a date. Once its figures are known, it is scored as held or failed."
        return page.note(how, "empty", "No thesis is recorded")
    problems = sheet.notes("error", [each["message"] for each in card["errors"]])
    sheet.draw(
        "scorecard",
        [sheet.text(card["summary"], style="summary"), *sheet.notes("caution", card["warnings"]), *problems],
    )
    with st.container(gap=None):
        for thesis in reversed(card["theses"]):
            with st.container(horizontal=True, wrap=False, key=f"row-thesis-{thesis['id']}"):
                _thesis(thesis)
    return None


def _form() -> None:
    with st.form("thesis", border=False):
        statement = st.text_input("A statement that can turn out false", placeholder=examples.thesis(), max_chars=2000)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chance = st.number_input("Chance, in % (optional)", 0, 100, None, 5, width=190)
            by = page.day_input("By (if it names no date)", reaches_ahead=True)
            submitted = st.form_submit_button("Record", type="primary")
    if submitted:
        with page.errors_shown():
            body = {"statement": statement, "probability": None if chance is None else chance / 100, "by": by}
            visitor.api().post("/theses", body | {"as_of": visitor.cutoff()})


def _thesis(thesis: Json) -> None:
    score, chance = thesis["score"], thesis["probability"]
    told = [
        f"due {thesis['due_text']}",
        None if chance is None else f"given a chance of {chance:.0%}",
        "recorded with hindsight" if thesis["hindsight"] else None,
    ]
    hint = words.capitalized(" · ".join(filter(None, told)))
    blocks = [
        sheet.heading(thesis["statement"], 3),
        sheet.status(OUTCOMES[score["status"]], score["status"].capitalize(), hint),
        sheet.text(score["reason"], _figures(score)),
        *sheet.notes("caution", report.invented_in(score["facts"])),
        *(
            sheet.text(each, style="aside")
            for each in (f"Read as: {thesis['reading']}", *thesis["notes"], *score["notes"])
        ),
    ]
    sheet.draw(f"thesis-{thesis['id']}", blocks, score["facts"])
    with st.popover("Delete", type="tertiary", key=f"delete-{thesis['id']}"):
        if st.button("Delete it, with its verdict", key=f"confirm-{thesis['id']}"):
            visitor.api().send("DELETE", f"/theses/{thesis['id']}")
            st.rerun()


def _figures(score: Json) -> list[Json]:
    """The reason gives its findings in order."""
    marks, end = [], 0
    for finding in score["findings"]:
        if (start := score["reason"].find(finding["text"], end)) >= 0:
            end = start + len(finding["text"])
            marks.append({"span": (start, end), "verdict": "supported", "fact_ids": [finding["fact_id"]]})
    return marks
