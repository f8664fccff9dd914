"""Brief: order one, watch its sections arrive, and stop or resume it. `?run=ID` reopens one."""

import streamlit as st

from tieout_ui import examples, page, report, sec_contact, sheet, visitor, words
from tieout_ui.api import ApiError, Json, segment
from tieout_ui.screens import history

ACTIVE = ("queued", "running")
STOPPED = {
    "paused": "This brief is paused.",
    "cancelled": "This brief was cancelled.",
    "interrupted": "This brief was interrupted.",
    "failed": "This brief failed.",
}


def draw() -> None:
    if run_id := st.query_params.get("run"):
        st.button("Another brief", icon=":material/arrow_back:", type="tertiary", on_click=st.query_params.clear)
        _show(visitor.api().get(f"/research/status/{segment(run_id)}"))
    else:
        _order()


def _order() -> None:
    page.intro(
        "Company brief",
        "Price, financials, valuation, peers, filings and risks, with the case for and against. It gives no rating.",
    )
    held = examples.material()
    suggested = list(held.filers | held.priced)[:5]
    with st.form("order", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            hint = f"A name or a symbol, such as {suggested[0]}" if suggested else "A name or a symbol"
            ticker = st.text_input("Company", placeholder=hint, max_chars=100)
            submitted = st.form_submit_button("Write the brief", type="primary")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            for symbol in suggested:
                name = held.priced[symbol].removeprefix("ticker ")
                if st.form_submit_button(words.plain(name), key=f"suggest-{symbol}", size="medium"):
                    ticker, submitted = symbol, True
        outcome = st.container()
        with st.expander("Sections and their tools"):
            choices = _sections(visitor.remembered("sections", lambda: visitor.api().get("/research/sections")))
    with outcome, page.errors_shown():
        if submitted:
            _start({"ticker": ticker, "as_of": visitor.cutoff()} | choices)
    _recent()


def _start(order: Json) -> None:
    body = order | visitor.model_choice()
    started = visitor.api().post("/research/async", body, provider_key=visitor.key_for(body["provider"]))
    st.query_params["run"] = started["job_id"]
    st.session_state.orders = {started["job_id"]: order}
    st.rerun()


def _order_of(report: Json) -> Json:
    """As it was given, or for another visit's brief, by its company and cutoff."""
    own = {"ticker": report["extracted_request"]["tickers"][0], "as_of": report["as_of"]}
    return dict(st.session_state.get("orders", {}).get(report["request_id"], own))


def _sections(plans: list[Json]) -> Json:
    kept, without = [], {}
    for plan in plans:
        left, right = st.columns([1, 3], gap="xsmall", vertical_alignment="center")
        if left.checkbox(words.plain(plan["title"]), True, f"section-{plan['id']}"):
            kept.append(plan["id"])
        if not (tools := plan["tools"]):
            right.caption("Uses the other sections' figures")
            continue
        chosen = right.pills(
            f"Tools of {words.plain(plan['title'])}",
            tools,
            selection_mode="multi",
            default=tools,
            key=f"tools-{plan['id']}",
            label_visibility="collapsed",
            wrap=True,
        )
        if taken := [tool for tool in tools if tool not in chosen]:
            without[plan["id"]] = taken
    return {"sections": kept, "without": without}


def _recent() -> None:
    if runs := visitor.api().get("/runs", kind="brief", limit=5):
        page.label("Recent briefs")
        history.rows(runs)


def _show(progress: Json) -> None:
    run = progress["run"]
    sheet.title("brief-title", run["question"], "nearest")
    if progress["report"]:
        if sec_contact.was_given(progress["report"]):
            _start(_order_of(progress["report"]))
        report.draw(progress["report"], f"brief-{run['id']}")
    elif run["status"] in ACTIVE:
        _follow(run["id"])
    else:
        cause = f"{run['error']['message']} " if run["error"] else ""
        kept = "Its finished sections are kept, and it resumes at the rest."
        page.note(cause + kept, "error" if run["status"] == "failed" else "plain", STOPPED[run["status"]])
        if st.button("Resume", type="primary", icon=":material/play_arrow:"):
            with page.errors_shown():
                key = visitor.key_for(run["provider"])
                vendor = {"provider": run["provider"] if key else None}
                visitor.api().post(f"/runs/{run['id']}/resume", params=vendor, provider_key=key)
                st.rerun()
        _parts(progress)


@st.fragment(run_every=0.6)
def _follow(run_id: str) -> None:
    try:
        progress = visitor.api().get(f"/research/status/{run_id}")
    except ApiError as error:
        return page.note(str(error), "error")
    run = progress["run"]
    if run["status"] not in ACTIVE:
        st.rerun()
    done, count = sum(each["done"] for each in run["sections"]), len(run["sections"])
    doing = "Stopping" if run["stopping"] else "Waiting for its turn" if run["status"] == "queued" else "Writing"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(done / max(count, 1), f"{doing}: {done} of {words.counted(count, 'section')} done")
        st.button("Pause", icon=":material/pause:", on_click=_stop, args=(run_id, "pause"))
        st.button("Cancel", icon=":material/close:", on_click=_stop, args=(run_id, "cancel"))
    if refusal := st.session_state.pop("refusal", None):
        st.toast(words.plain(refusal))
    return _parts(progress)


def _stop(run_id: str, how: str) -> None:
    try:
        visitor.api().post(f"/runs/{run_id}/{how}")
    except ApiError as error:
        st.session_state.refusal = str(error)


def _parts(progress: Json) -> None:
    sections = progress["run"]["sections"]
    items = [{"text": each["title"], "style": "done" if each["done"] else "waiting"} for each in sections]
    sheet.draw("brief-sections", [{"kind": "chips", "label": "Sections", "items": items}])
    parts = {part["sections"][0]["id"]: part for part in progress["parts"]}
    report.draw_parts([parts[each["id"]] for each in sections if each["id"] in parts], f"part-{progress['job_id']}")
