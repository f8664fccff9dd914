"""Draws a report: how its question was read, the answer with its verdict, and its sections."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress

import streamlit as st

from tieout_ui import actions, charts, sheet, visitor, words
from tieout_ui.api import ApiError, Json
from tieout_ui.cards import Cards

HINT = "Select a marked figure to see where it comes from."


def draw(report: Json, key: str) -> None:
    cards, is_brief = cards_for(report["facts"], report["request_id"]), report["kind"] == "brief"
    sheet.draw(f"{key}-answer", list(_opening(report, key)), cards)
    if is_brief:
        actions.draw(report, key)
    _sections(report, key, cards, headed=is_brief or sum(map(_has_content, report["sections"])) > 1)
    judgements(report["writing"])
    if not is_brief and report["extracted_request"]["outcome"] == "answer":
        actions.draw(report, key)


def draw_parts(parts: list[Json], key: str) -> None:
    """The finished sections of a brief that is still being written."""
    cautions = [visitor.source()["notice"], *invented_in([fact for part in parts for fact in part["facts"]])]
    with st.container():
        sheet.draw(f"{key}-cautions", sheet.notes("caution", list(filter(None, cautions))))
    for part in parts:
        _part(part, key)


def _part(part: Json, key: str) -> None:
    """Its summary is the section's paragraph."""
    section, cards = part["sections"][0], cards_for(part["facts"])
    if part["summary"]:
        paragraph = {"kind": "text", "text": part["summary"], "figures": part["figures"], "aside": False}
        section = section | {"blocks": [paragraph, *section["blocks"]]}
    if section["blocks"]:
        _sections(part | {"sections": [section]}, f"{key}-{section['id']}", cards, headed=True)
    doubts = [] if part["check"]["status"] in ("passed", "no_claims") else [verdict(part["check"])]
    sheet.draw(f"{key}-{section['id']}-notes", [*doubts, *_remarks(part, [])])


def cards_for(facts: list[Json], run_id: str | None = None) -> Cards:
    cards, api = Cards({fact["id"]: fact for fact in facts}), visitor.api()
    with suppress(ApiError):  # a card then has plainer names
        cards.labels = visitor.remembered("labels", lambda: api.get("/metrics"))
        if run_id and facts:
            cards.series = visitor.remembered(f"series {run_id}", lambda: api.get(f"/runs/{run_id}/series"))
    return cards


def verdict(check: Json, hint: str = "") -> Json:
    counts, total = Counter(claim["verdict"] for claim in check["claims"]), len(check["claims"])
    tally = [f"{counts['contradicted']:,} wrong"] * bool(counts["contradicted"])
    tally += [f"{counts['unchecked']:,} not checked"] * bool(counts["unchecked"])
    told = [f"{' and '.join(tally)}, of {words.counted(total, 'claim')}"] if tally else []
    told += ["it gives advice or a forecast"] * bool(check["flags"])
    mark, text = {
        "passed": ("supported", f"Check passed: {f'all {total:,} claims tie' if total > 1 else 'its claim ties'} out"),
        "failed": ("contradicted", f"Check failed: {'; '.join(told)}"),
        "incomplete": ("unchecked", f"Check incomplete: {'; '.join(told)}"),
        "no_claims": ("unchecked", "No figures to check"),
    }[check["status"]]
    return {"kind": "verdict", "verdict": mark, "text": text, "hint": hint if total else ""}


def judgements(writing: Json | None) -> None:
    if writing and writing["accepted"] and writing["judgements"]:
        with st.expander("A model judge's opinion, which is no part of the check", expanded=True):
            for each in writing["judgements"]:
                st.markdown(f"**{words.spaced(each['grade'])}:** {words.plain(each['statement'])}")


def reading(request: Json) -> Json:
    """How the question was understood."""
    companies = [words.named(each) for each in request["companies"]] or request["tickers"]
    if len(companies) > 6:
        companies = [*companies[:5], f"{len(companies) - 5} more"]
    parts = [
        ("Company", companies),
        ("Country", request["countries"]),
        ("Benchmark", [request["benchmark"] and f"against {request['benchmark']}"]),
        ("Dates", [words.days(request["start_date"], request["end_date"])]),
        ("Further windows", [request["other_periods"] and words.counted(len(request["other_periods"]), "more window")]),
        ("Fiscal periods", [", ".join(each.replace("_", " ") for each in request["fiscal_periods"])]),
        ("Topic", list(map(words.spaced, request["topics"]))),
        ("Currency", [request["currency"] and f"in {request['currency']}"]),
        ("Nothing published later is used", [request["as_of"] and f"as of {words.day(request['as_of'])}"]),
    ]
    items = [
        {"text": text, "title": title, "style": "company" if title == "Company" else ""}
        for title, texts in parts
        for text in texts
        if text
    ]
    return {"kind": "chips", "label": "Read as", "items": items}


def _opening(report: Json, key: str) -> Iterator[Json]:
    check, request, writing = report["check"], report["extracted_request"], report["writing"]
    if request["outcome"] == "answer":
        yield reading(request)
    yield sheet.text(report["summary"], report["figures"], "summary" if report["sections"] else "summary.unanswered")
    if report["success"] or check["claims"]:
        yield verdict(check, HINT)
    doubts = [each for each in check["claims"] if each["verdict"] != "supported"] + check["flags"]
    yield from sheet.notes("error", [f"{each['text']}: {each['reason']}" for each in doubts])
    yield from _remarks(report, invented_in(report["facts"]))
    if writing and writing["accepted"]:
        by = f"Worded by a model ({writing['provider']}). The check covers figures, comparisons and quotations."
        yield sheet.text(by, style="aside")
    if report["kind"] == "brief":
        sections = [(place, each) for place, each in enumerate(report["sections"]) if _has_content(each)]
        yield {"kind": "contents", "items": [{"text": each["title"], "anchor": f"{key}-{n}"} for n, each in sections]}


def invented(symbols: Collection[str]) -> list[str]:
    """The warning, if any of these is invented."""
    names = [
        words.named(each) for each in visitor.source()["listings"] if each["invented"] and each["symbol"] in symbols
    ]
    return [f"Invented data, which describes no real company: {', '.join(names)}."] if names else []


def invented_in(facts: list[Json]) -> list[str]:
    """A stored run may come from other data than the server's, so its facts decide."""
    symbols = {fact["symbol"] for fact in facts if fact["kind"] == "invented"}
    return invented(symbols) or ["These figures rest on invented data."] * bool(symbols)


def _remarks(report: Json, cautions: list[str]) -> Iterator[Json]:
    problems = [each["message"] for each in report["errors"] if each["message"] not in report["summary"]]
    yield from sheet.notes("caution", [*cautions, *report["warnings"]])
    yield from sheet.notes("error", problems)


def _has_content(section: Json) -> bool:
    return bool(section["id"]) or any(not block.get("aside") for block in section["blocks"])


def _sections(report: Json, key: str, cards: Cards, headed: bool) -> None:
    """All that lies between two charts is one sheet."""
    waiting: list[Json] = []
    for place, section in enumerate(report["sections"]):
        if headed and _has_content(section):
            waiting.append(sheet.heading(section["title"], anchor=f"{key}-{place}"))
        for number, block in enumerate(section["blocks"]):
            if block["kind"] == "chart":
                sheet.draw(f"{key}-{place}-{number}", waiting, cards)
                charts.draw(report["charts"][block["index"]], f"{key}-chart-{place}-{number}")
                waiting = []
            else:
                waiting += _blocks(block, cards)
    sheet.draw(f"{key}-end", waiting, cards)


def _blocks(block: Json, cards: Cards) -> Iterator[Json]:
    if block["kind"] == "text":
        yield sheet.text(block["text"], block["figures"], "aside" if block["aside"] else "")
    elif block["kind"] == "table":
        yield sheet.table_of(block, cards.facts)
    elif block["kind"] == "quotation":
        yield from [sheet.heading(block["title"], 4)] if block["title"] else []
        yield sheet.quotation(block["quotation"], block["citation"])
