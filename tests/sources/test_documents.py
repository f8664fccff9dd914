"""Reading 10-Ks and 10-Qs: Items, search and risk factors."""

import gzip
import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grade_search
import run_eval
from support.data import RECORDINGS, needs_recordings
from support.filing_html import BREAK, TITLES, b, p, parse, report, table
from tieout.domain.errors import InvalidRequest, MissingData
from tieout.sources.documents import Document, Embedder, Index, compare_risks, risk_factors
from tieout.sources.documents.passages import passages

FILINGS = RECORDINGS / "sec" / "filings"
FORMS = {case.accession: case.form for case in grade_search.load()}


def items(document):
    return [section.item for section in document.sections if section.item]


def texts(section):
    return [paragraph.text for paragraph in section.paragraphs]


@cache
def recorded(accession):
    path = next(FILINGS.glob(f"*/{accession.replace('-', '')}/*.gz"))
    return Document.parse(gzip.decompress(path.read_bytes()), FORMS[accession])


@pytest.mark.parametrize(
    "heading",
    [
        lambda item, title: b(f"Item {item}. {title}"),
        lambda item, title: p(f"ITEM&nbsp;{item}.&nbsp;&nbsp;{title.upper()}"),
        lambda item, title: table([f"<b>Item {item}.</b>", f"<b>{title}</b>"]),
        lambda item, title: b(f"Item {item}:", title),
        lambda item, title: f"<h2>PART I, Item {item} — {title}</h2>",
        lambda item, title: f"<P><FONT size=2><B>It</B><B>em {item}.<BR>{title}</B></FONT>",
        lambda item, title: f"<pre>\n\nITEM {item}.  {title}\n\n</pre>",
    ],
)
@pytest.mark.parametrize(
    "contents",
    [
        "",
        table(*([f"Item {item}.", title, "12"] for item, title in TITLES.items())),
        b(*(f"Item {item}. {title}" for item, title in TITLES.items())),
    ],
)
def test_items_are_found_in_any_style_and_never_in_the_contents(heading, contents):
    document = parse(contents, p("A cover page."), report(heading))
    assert items(document) == list(TITLES)
    assert all(texts(document.section(item)) == [f"Words of number {item} stand here."] for item in TITLES)


def test_a_cross_reference_opens_no_item():
    pointers = p(
        "Item 7 of this report has more.", "Item 1A. Risk Factors, below, lists them.", "Item 8. Financial Statements"
    )
    document = parse(report().replace("</p>", "</p>" + pointers, 1))
    assert items(document) == list(TITLES) and len(document.section("1").paragraphs) == 4


def test_a_heading_may_run_into_its_paragraph():
    document = parse(report(), p("<b>Item 9A. Controls and Procedures.</b> They work well."))
    assert texts(document.section("controls")) == ["They work well."]


def test_joint_items_answer_to_both_numbers():
    document = parse(report().replace("Item 1. Business", "Items 1 and 2. Business and Properties"))
    assert document.section("properties") is document.section("1")
    assert document.section("2").label == "Items 1 and 2"


def test_a_page_laid_out_as_one_table_cell_is_still_split():
    assert items(parse(table([report()]))) == list(TITLES)


def test_unclosed_tags_and_the_windows_code_page_are_read():
    body = ("<font>" * 1200 + report() + p("The kiln’s glaze is blue.")).encode("cp1252")
    assert texts(Document.parse(body, "10-K405").section("8"))[-1] == "The kiln’s glaze is blue."


def test_a_quarterly_report_names_its_parts():
    titles = ["1. Financial Statements", "2. Management’s Discussion", "1. Legal Proceedings", "1A. Risk Factors"]
    document = parse(*(b(f"Item {title}") + p("Some words.") for title in titles), form="10-Q")
    assert items(document) == ["I-1", "I-2", "II-1", "II-1A"]
    assert {document.section(name).label for name in ("1a", "II-1A", "Part II, Item 1A", "the Risk Factors")} == {
        "Part II, Item 1A"
    }
    assert document.section("MD&A").item == "I-2"
    with pytest.raises(MissingData, match="name the part"):
        document.section("Item 1")


@pytest.mark.parametrize("name", ["legal proceedings", "Item 3", "weather", ""])
def test_a_missing_section_is_said_with_the_items_that_were_found(name):
    with pytest.raises(MissingData, match=r"section not found.*Item 1A \(Risk Factors\)") as raised:
        parse(p("A cover."), report()).section(name)
    assert raised.value.code == "section_not_found"


def test_a_cross_reference_index_gives_no_items_and_leaves_the_text_searchable():
    index = table(*([f"Item {item}.", title, "Pages 3-9"] for item, title in TITLES.items()))
    leftover = p("See the notes.") + table(["Item 9B.", "Other Information", "None"])
    document = parse(b("Our kilns"), p("We fire porcelain in six kilns."), index, leftover)
    with pytest.raises(MissingData, match="No Item headings"):
        document.section("risk factors")
    assert [(found.item, found.label) for found in Index(document).search("porcelain")] == [(None, "")]


@pytest.mark.parametrize("before", ["", b("SIGNATURES") + p("Signed by the board.")])
def test_statements_after_the_last_item_belong_to_none(before):
    statements = b("Consolidated Balance Sheets") + p("Clay is carried at cost.")
    document = parse(report(), b("Item 15. Exhibits"), p("They are listed."), before, statements)
    assert texts(document.section("15")) == ["They are listed."]
    section = document.section("financial statements")
    assert (section.item, section.label, texts(section)[-1]) == (
        None,
        "Financial statements",
        "Clay is carried at cost.",
    )


def test_page_furniture_is_dropped_and_cut_paragraphs_are_rejoined():
    hidden = '<div style="display: none"><ix:header>0001 false</ix:header></div><script>run()</script>'
    pages = [b("Item 1. Business") + p("We make\n   cups and"), p("saucers.", "We sell them."), p("None.")]
    head, foot = p("<a href='#top'>Table of Contents</a>", "Kiln and Clay Inc."), p("Annual report | {0}", "- {0} -")
    document = parse(hidden, *(head + page + foot.format(number) + BREAK for number, page in enumerate(pages, 1)))
    assert [texts(section) for section in document.sections] == [
        ["We make cups and saucers.", "We sell them.", "None."]
    ]


def test_an_item_repeated_atop_each_page_opens_it_once():
    again = BREAK + b("Item 8. Financial Statements (continued)") + p("More words.") + BREAK + p("Item 8", "The end.")
    assert texts(parse(report(), again).section("8"))[1:] == ["More words.", "The end."]


def test_headings_and_rows_are_marked():
    section = parse(report(), b("Clay"), table(["Stock", "$", "1,200"], ["•", "It is dug nearby."])).section("8")
    assert [paragraph.kind for paragraph in section.paragraphs] == ["text", "heading", "row", "text"]


def test_a_document_survives_the_cache_and_damage_is_noticed():
    document = parse(report(), b("Clay"))
    assert Document.from_json(document.to_json()) == document
    for damaged in (document.to_json()[:-9], "[]", json.dumps(json.loads(document.to_json()) | {"version": 0})):
        with pytest.raises(ValueError):
            Document.from_json(damaged)


def test_other_forms_and_empty_bodies_are_refused():
    with pytest.raises(InvalidRequest, match="8-K"):
        parse(report(), form="8-K")
    for body in (b"", b"<!-- nothing -->", b"<html></html>"):
        with pytest.raises(MissingData, match="no text"):
            Document.parse(body, "10-K")


@cache
def pottery():
    return parse(
        b("Item 1. Business", "People"),
        p("Kilnco had 412 employees at the end of the year.", "Kilnco sells cups in the U.S. Army's shops. They last."),
        b("Item 1A. Risk Factors"),
        p("A shortage of cobalt would stop our glazing line.", "A shortage of cobalt would stop our glazing line."),
        b("Item 7. Management's Discussion"),
        p(
            "We repurchased shares when it suited us.",
            "We repurchased $3 million of our shares during the past winter.",
        ),
        p("Cobalt prices were steady through the year.", " ".join(f"Oven {n} was relined in May." for n in range(60))),
        p("Freight depends on " + ", ".join(f"barge route {n}" for n in range(70)) + "."),
    )


def test_a_question_in_other_words_finds_its_passage_with_item_and_heading():
    (found,) = Index(pottery()).search("What does the company say about its staff?")
    assert (found.text, found.label, found.heading) == (texts(pottery().section("1"))[1], "Item 1", "People")


def test_a_question_of_amount_prefers_a_passage_with_one():
    assert "$3 million" in Index(pottery()).search("How big were the buybacks?")[0].text


def test_a_search_keeps_to_its_item_and_limit_and_repeats_nothing():
    index = Index(pottery())
    assert sorted(found.item for found in index.search("cobalt")) == ["1A", "7"]
    assert [found.item for found in index.search("cobalt", item="md&a")] == ["7"]
    assert len(index.search("cobalt", limit=1)) == 1
    with pytest.raises(MissingData, match="section not found"):
        index.search("cobalt", item="3")
    with pytest.raises(InvalidRequest):
        index.search("cobalt", limit=0)


@pytest.mark.parametrize("question", ["What does Kilnco's 10-K say?", "Kilnco on submarine prices in Peru", "", "* :"])
def test_a_subject_that_the_filing_lacks_finds_nothing(question):
    assert Index(pottery()).search(question, ignore=["Kilnco Inc."]) == []


@pytest.mark.parametrize("question", ['"cobalt', "cobalt*", "NOT cobalt", "cobalt AND", "^cobalt:", "-cobalt 10-K"])
def test_operators_in_a_question_are_only_words(question):
    index = Index(pottery())
    assert index.search(question) == index.search("cobalt") != []


@settings(max_examples=60)
@given(st.lists(st.text(max_size=8) | st.sampled_from(["NEAR(", '"', "\0", "\ud800", "cups", "oven", "OR"])))
def test_any_question_gives_only_exact_quotations(words):
    paragraphs = [text for section in pottery().sections for text in texts(section)]
    assert all(any(found.text in text for text in paragraphs) for found in Index(pottery()).search(" ".join(words)))


def test_long_paragraphs_are_quoted_in_whole_sentences_and_long_sentences_are_marked_partial():
    index = Index(pottery())
    ovens, barges = index.search("oven"), index.search("barge")
    assert len(ovens) == 3 and all(
        re.fullmatch(r"Oven.{,595}May\.", found.text) and not found.partial for found in ovens
    )
    assert barges and all(found.partial and len(found.text) <= 600 for found in barges)


def test_one_index_serves_many_threads():
    index = Index(pottery())
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(index.search, ["cobalt shortage"] * 40)) == [index.search("cobalt shortage")] * 40


class Prefers:
    def __init__(self, word):
        self.word = word

    def likeness_to(self, texts):
        return lambda question: [0.7 if self.word in text else 0.1 for text in texts]


def test_an_embedder_reorders_the_matches_and_finds_what_shares_no_word():
    assert [Index(pottery(), Prefers(word)).search("cobalt")[0].item for word in ("steady", "glazing")] == ["7", "1A"]
    assert Index(pottery(), Prefers("glazing")).search("pigment famine")[0].item == "1A"
    assert not Index(pottery(), Prefers("nothing")).search("pigment famine")


def test_a_missing_model_is_explained(tmp_path):
    with pytest.raises(InvalidRequest, match=r"lacks onnx/model_quantized\.onnx"):
        Embedder(tmp_path)


CLAY = ("Our clay pit may flood.", "The pit lies beside a river. Pumps are old.")
GAS = ("Gas prices may rise sharply.", "Kilns burn gas day and night.")
TASTE = ("Buyers may tire of blue cups.", "Fashion moves quickly in tableware.")
STRIKE = ("Potters could go on strike.", "Their contract ends soon.")


def risks(*factors, write=lambda heading, body: p(f"<i>{heading}</i>", body), form="10-K"):
    summary = b("Summary of Risk Factors") + p(*(f"• <i>{heading}</i>" for heading, _ in factors))
    preamble = p("<i>You should carefully consider what follows.</i>", "It matters.")
    body = "".join(write(*factor) for factor in factors)
    return parse(b("Item 1A. Risk Factors"), preamble, summary, b("Risks Related to Our Works"), body, form=form)


@pytest.mark.parametrize(
    "write",
    [
        lambda heading, body: p(f"<i>{heading}</i>", body),
        lambda heading, body: p(f"<b>{heading}</b> {body}"),
        lambda heading, body: table([f"<b><i>{heading}</i></b>"]) + p(body),
    ],
)
def test_a_risk_is_known_by_its_heading_and_not_by_category_or_summary(write):
    found = risk_factors(risks(CLAY, GAS, write=write))
    assert [(risk.heading, *risk.paragraphs) for risk in found] == [CLAY, GAS]
    assert {risk.category for risk in found} == {"Risks Related to Our Works"}


def test_risks_are_added_dropped_reworded_or_unchanged_wherever_they_stand():
    wetter = ("Our clay pit may flood or collapse.", f"{CLAY[1]} A wall fell last spring.")
    changes = compare_risks(risks(CLAY, GAS, TASTE), risks(STRIKE, GAS, wetter))
    assert [[risk.heading for risk in kind] for kind in (changes.added, changes.dropped, changes.unchanged)] == [
        [STRIKE[0]],
        [TASTE[0]],
        [GAS[0]],
    ]
    (change,) = changes.reworded
    assert (change.old.heading, change.new.heading) == (CLAY[0], wetter[0]) and 0.4 < change.similarity < 1
    assert change.new_sentences == ("A wall fell last spring.",)


def test_risks_are_not_compared_where_a_filing_does_not_list_them_all():
    with pytest.raises(MissingData, match="no risk factors"):
        compare_risks(risks(CLAY), parse(report()))
    with pytest.raises(InvalidRequest, match="two 10-Ks"):
        compare_risks(risks(CLAY), risks(CLAY, form="10-Q"))


def test_the_eval_skips_without_recordings(tmp_path):
    assert "not graded" in grade_search.describe(grade_search.grade(grade_search.load(), tmp_path), verbose=False)


@needs_recordings
@pytest.mark.parametrize("accession", FORMS)
def test_a_recorded_filing_is_split_cleanly(accession):
    document = recorded(accession)
    if document.form == "10-K":
        assert set(items(document)) >= {"1", "1A", "1B", "2", "3", "4", "5", "7", "7A", "8", "9", "9A", "10", "15"}
        found = risk_factors(document)
        assert 20 <= len(found) <= 50 and all(risk.paragraphs and risk.category for risk in found)
        assert list(compare_risks(document, document).unchanged) == found
    else:
        assert set(items(document)) >= {"I-1", "I-2", "I-3", "I-4", "II-1", "II-2", "II-6"}
    assert all(len(document.section(name).paragraphs) > 100 for name in ("md&a", "financial statements"))
    assert not any(text.startswith("Table of Contents") for text in texts(document.section("md&a")))
    quotable = [passage for section in document.sections for passage in passages(section)]
    labelled = [case for case in grade_search.load() if case.accession == accession and case.holds]
    assert [case.id for case in labelled if not case.is_met_by(quotable)] == []


@needs_recordings
def test_nvidia_dropped_two_risks_in_two_years_and_rewrote_the_one_on_exports():
    changes = compare_risks(recorded("0001045810-23-000017"), recorded("0001045810-25-000023"))
    pandemic, debt = (risk.heading for risk in changes.dropped)
    assert "COVID" in pandemic and "indebtedness" in debt and not changes.added
    assert "export" in max(changes.reworded, key=lambda change: len(change.new_sentences)).new.heading


@needs_recordings
def test_the_eval_grades_the_search(capsys):
    assert run_eval.main(["--search", "--json"]) == 0
    dev = json.loads(capsys.readouterr().out)["splits"]["dev"]
    assert dev["recall_at_5"] > 0.6 and dev["rightly_empty"] >= 10
