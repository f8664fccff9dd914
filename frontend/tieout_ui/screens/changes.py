"""History's tabs What changed, which sets two briefs side by side, and Watch list."""

from collections.abc import Iterator

import streamlit as st

from tieout_ui import examples, page, report, sheet, visitor, words
from tieout_ui.api import Json, segment


def between_briefs() -> None:
    groups: dict[tuple[str, str], list[Json]] = {}
    for run in visitor.api().get("/runs", kind="brief", limit=500):
        if run["status"] == "done":
            groups.setdefault((run["tickers"][0], run["data"]), []).append(run)
    if not (subjects := [subject for subject, runs in groups.items() if len(runs) > 1]):
        how = "Write a brief, and later another of the same company. To try it at once, set an earlier cutoff for one."
        return page.note(how, "empty", "This needs two briefs of one company")
    first, second, third = st.columns([2, 3, 3])
    subject = first.selectbox(
        "Company", subjects, format_func=lambda each: f"{each[0]} (sample)" if each[1] == "demo" else each[0]
    )
    runs = sorted(groups[subject], key=lambda run: (run["as_of"], run["created"]), reverse=True)
    names = {run["id"]: f"As of {words.day(run['as_of'])} · {run['id'][:6]}" for run in runs}
    earlier = next((place for place, run in enumerate(runs) if run["as_of"] < runs[0]["as_of"]), 1)
    old = second.selectbox("Earlier brief", list(names), earlier, names.__getitem__)
    new = third.selectbox("Later brief", list(names), 0, names.__getitem__)
    diff = visitor.remembered(f"diff {old} {new}", lambda: visitor.api().get("/diff", old=old, new=new))
    return sheet.draw("diff", list(_diff(diff, subject[1] == "demo")))


def _diff(diff: Json, is_sample: bool) -> Iterator[Json]:
    yield sheet.text(diff["summary"], style="summary")
    sample = ["These briefs are of sample data."] if is_sample else []
    yield from sheet.notes("caution", report.invented([diff["symbol"]]) + sample)
    yield from sheet.notes("plain", diff["notes"])
    yield from _changes("Restated", diff["restated"])
    yield from _changes("Moved", diff["moved"])
    yield from _published(diff)
    yield from _quoted("Risk factors added", diff["new_risks"])
    for side, name in (("old", "earlier"), ("new", "later")):
        yield from _figures(f"Only in the {name} brief", diff[f"only_{side}"])
        if titles := diff[f"sections_only_{side}"]:
            yield sheet.text(f"Sections only in the {name} brief: {', '.join(titles)}.", style="aside")


def _published(found: Json) -> Iterator[Json]:
    yield from _figures("Reported since", found["new_figures"])
    yield from _quoted("Filed since", found["new_filings"])


def _shown(figure: Json) -> Json:
    return sheet.cell(figure["text"], figure["value"], figure["url"])


def _changes(title: str, changes: list[Json]) -> Iterator[Json]:
    rows = [
        [
            sheet.cell(words.capitalized(each["label"])),
            _shown(each["old"]),
            _shown(each["new"]),
            sheet.cell(each["change_text"], each["change"]),
            sheet.cell(" → ".join(dict.fromkeys([each["old"]["period"], each["new"]["period"]]))) | {"quiet": True},
        ]
        for each in changes
    ]
    if rows:
        yield sheet.table(title, ["Figure", "Before", "After", "Change", "Period"], rows)


def _figures(title: str, figures: list[Json]) -> Iterator[Json]:
    rows = [
        [sheet.cell(words.capitalized(each["label"])), sheet.cell(each["period"]), _shown(each)] for each in figures
    ]
    if rows:
        yield sheet.table(title, ["Figure", "Period", "Value"], rows)


def _quoted(title: str, quotations: list[Json]) -> Iterator[Json]:
    if quotations:
        yield sheet.heading(title, 3)
    for each in quotations:
        yield {"kind": "quotation", "quotation": each}


def watch_list() -> None:
    _watch_form()
    if not (watched := visitor.api().get("/watch")):
        how = "Add a symbol. Each look then tells what has happened since the last: prices, dividends and filings."
        return page.note(how, "empty", "No symbol is watched")
    with st.container(horizontal=True, gap="xsmall"):
        for symbol in (each["symbol"] for each in watched):
            hint = words.plain(f"Stop watching {symbol}")
            if st.button(words.plain(symbol), help=hint, icon=":material/close:", icon_position="right", size="medium"):
                visitor.api().send("DELETE", f"/watch/{segment(symbol)}")
                st.rerun()
    # Only the button moves the marks, so that opening the tab loses nothing.
    asked = visitor.cutoff(), watched
    if st.session_state.get("look", (None,))[0] != asked:
        with st.spinner("Looking at each symbol"):
            st.session_state.look = asked, visitor.api().post("/watch/look", {"as_of": asked[0], "peek": True})
    look = st.session_state.look[1]
    sheet.draw("look-shown", list(_look(look)))
    with st.container(horizontal=True):
        if st.button("Mark as seen", type="primary", help="The next look starts from here."):
            seen = visitor.api().post("/watch/look", {"as_of": look["as_of"]})
            # Anything that came in since the page was drawn is shown, since the mark has passed it too.
            st.session_state.look = ((asked[0], visitor.api().get("/watch")), seen) if seen != look else (None,)
            st.rerun()
        st.button("Look again", on_click=st.session_state.pop, args=("look",))
    return None


def _watch_form() -> None:
    with st.form("watch", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        hint = next(iter(examples.material().priced), None)
        symbol = st.text_input("Symbol to watch", placeholder=hint, max_chars=40).strip()
        since = page.day_input("Since (optional)")
        submitted = st.form_submit_button("Watch")
    if submitted and symbol:
        with page.errors_shown():
            visitor.api().send("PUT", f"/watch/{segment(symbol)}", params={"since": since})


def _look(look: Json) -> Iterator[Json]:
    yield sheet.text(look["summary"], style="summary")
    yield from sheet.notes("caution", report.invented([each["symbol"] for each in look["symbols"]]) + look["warnings"])
    for each in look["symbols"]:
        yield sheet.heading(words.named(each))
        yield sheet.text(words.capitalized(each["summary"]))
        yield from sheet.notes("list", [event["text"] for event in (*each["actions"], *each["events"])])
        yield from _changes("Restated", each["restated"])
        yield from _published(each)
        yield from (sheet.text(note, style="aside") for note in each["notes"])
        yield from sheet.notes("error", [problem["message"] for problem in each["errors"]])
    if look["next_reports"]:
        yield sheet.heading("Who reports next")
        yield from sheet.notes("list", [each["text"] for each in look["next_reports"]])
