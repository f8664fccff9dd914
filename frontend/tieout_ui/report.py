"""Shows a report: how its question was read, the report as the API renders it, and what can be done with it."""

from collections.abc import Collection

import streamlit as st

from tieout_ui import actions, sheet, visitor, words
from tieout_ui.api import Json


def draw(report: Json, key: str) -> None:
    is_brief, is_answered = report["kind"] == "brief", report["extracted_request"]["outcome"] == "answer"
    if is_brief:
        actions.draw(report, key)
    read_as = [reading(report["extracted_request"])] if is_answered else []
    sheet.draw(f"{key}-answer", [*read_as, {"kind": "report", "report": report}])
    judgements(report["writing"])
    if is_answered and not is_brief:
        actions.draw(report, key)


def draw_parts(parts: list[Json], key: str) -> None:
    """The finished sections of a brief that is still being written."""
    cautions = [visitor.source()["notice"], *invented_in([fact for part in parts for fact in part["facts"]])]
    with st.container():
        sheet.draw(f"{key}-cautions", sheet.notes("caution", list(filter(None, cautions))))
    for part in parts:
        sheet.draw(f"{key}-{part['sections'][0]['id']}", [{"kind": "part", "report": part}])


def judgements(writing: Json | None) -> None:
    if writing and writing["accepted"] and writing["judgements"]:
        with st.expander("A model judge's opinion, which is no part of the check", expanded=True):
            for each in writing["judgements"]:
                st.markdown(f"**{words.spaced(each['grade'])}:** {words.plain(each['statement'])}")


def reading(request: Json) -> Json:
    """The companies, dates and topics that were understood. The report itself gives the meaning in full."""
    companies = [words.named(each) for each in request["companies"]] or request["tickers"]
    if len(companies) > 6:
        companies = [*companies[:5], f"{len(companies) - 5} more"]
    parts = [
        ("Company", companies),
        ("Dates", [words.days(request["start_date"], request["end_date"])]),
        ("Topic", list(map(words.spaced, request["topics"]))),
        ("Nothing published later is used", [request["as_of"] and f"as of {words.day(request['as_of'])}"]),
    ]
    items = [
        {"text": text, "title": title, "style": "company" if title == "Company" else ""}
        for title, texts in parts
        for text in texts
        if text
    ]
    return {"kind": "chips", "label": "Read as", "items": items}


def invented(symbols: Collection[str]) -> list[str]:
    """The warning, if any of these is invented."""
    names = [
        words.named(each) for each in visitor.source()["listings"] if each["invented"] and each["symbol"] in symbols
    ]
    return [f"Invented data, which describes no real company: {', '.join(names)}."] if names else []


def invented_in(facts: list[Json]) -> list[str]:
    """A stored run may come from other data than the server's, so its facts decide."""
    symbols = {fact["symbol"] for fact in facts if fact["kind"] == "invented"}
    if not symbols:
        return []
    return invented(symbols) or ["These figures rest on invented data."]
