"""The renderer's cards, marks and tables."""

import lxml.html
import pytest

from support.exports import BRIEF, PAIR, exported, run
from tieout.domain.report import Cell
from tieout.render import html
from tieout.render.html import layout, titles
from tieout.render.html.blocks import Answer, Mark
from tieout.render.html.cards import Cards, value_of

MARGIN = "Is Zorvane's gross margin above 30%?"


def in_the_app(report):
    blocks = [Answer(kind="report", report=report)]
    return lxml.html.fromstring(html.fragment(blocks, Cards(report.facts, {}, []), {}, {}))


def meaning_on(page):
    return [each.text_content() for each in page.xpath("//div[@class='meaning']/p")]


def a_fact(**changes):
    return run(PAIR)[0].facts[0].model_copy(update={"params": {}} | changes)


@pytest.mark.parametrize(
    ("metric", "title"), [("pe_ratio", "P/E"), ("sma_50", "50-day simple moving average"), ("ev_to_luck", "EV to luck")]
)
def test_a_card_is_titled_by_the_catalogue_or_else_by_its_metrics_name(metric, title):
    assert titles.title(a_fact(metric=metric)) == title


def test_the_page_and_the_app_show_what_the_question_was_taken_to_mean():
    due = [
        "Taken to mean: Whether Zorvane's gross margin over the trailing twelve months is above 30%.",
        "gross_margin(ZORV) > percent(30)",
    ]
    assert meaning_on(lxml.html.fromstring(exported(MARGIN, "html"))) == meaning_on(in_the_app(run(MARGIN)[0])) == due


def test_markup_in_a_meaning_is_shown_as_text():
    report, markup = run(MARGIN)[0], '</code><img src=x onerror="alert(1)"> &amp;'
    report.extracted_request.reading, report.extracted_request.formulas = markup, [markup, "1 < 2"]
    page = in_the_app(report)
    assert meaning_on(page) == [f"Taken to mean: {markup}", markup, "1 < 2"] and not page.xpath("//img")


@pytest.mark.parametrize("question", [BRIEF, "Will Apple go up tomorrow?"])
def test_a_brief_and_a_refusal_show_no_meaning(question):
    assert not meaning_on(in_the_app(run(question)[0]))


@pytest.mark.parametrize(
    ("question", "metric", "title", "value"),
    [
        (MARGIN, "step", "A gross margin above 30% over the trailing twelve months", "Yes"),
        (MARGIN, "constant", "A number given in the formula", "30%"),
        (
            "Average revenue of ZORV and PEMV",
            "step",
            "Average revenue of Zorvane and Pemvolo over the trailing twelve months",
            "$2,194,850,000",
        ),
    ],
)
def test_the_card_of_a_formulas_step_says_in_words_what_it_is(question, metric, title, value):
    facts = run(question)[0].facts
    card = Cards(facts, {}, [])[next(each.id for each in facts if each.metric == metric)]
    assert (card.title, card.value) == (title, value) and "Terms" not in [name for name, _, _ in card.details]


def test_pence_are_never_shown_as_pounds():
    assert value_of(a_fact(value=8678.0, unit="price", currency="GBp")) == "8,678.00p"


@pytest.mark.parametrize(
    ("source", "link"), [("SEC 10-K: https://www.sec.gov/a", "https://www.sec.gov/a"), ("x: javascript:alert(1)", None)]
)
def test_a_card_links_only_to_the_web(source, link):
    fact = a_fact(source=source)
    assert [url for name, _, url in Cards([fact], {}, [])[fact.id].details if name == "Source"] == [link]


def test_a_figure_opens_down_to_the_filed_figures_even_with_no_series_at_hand():
    page = in_the_app(run("Zorvane's P/E")[0])
    cards = {f"#{card.get('id')}": card.text_content() for card in page.iter("aside")}
    assert set(page.xpath("//a/@href")) == {"#_", *cards}
    assert any("10-K filed" in card and "$2.48" in card for card in cards.values())


def test_a_wrong_figure_shows_through_the_advice_around_it():
    marks = [Mark(span=(7, 9), verdict="contradicted"), Mark(span=(0, 13), verdict="flagged")]
    pieces = [(text, mark and mark.verdict) for text, mark in layout.pieces("Buy at $9 now.", marks)]
    assert pieces == [("Buy at ", "flagged"), ("$9", "contradicted"), (" now", "flagged"), (".", None)]


def test_a_cell_with_no_fact_sorts_by_what_it_shows():
    cells = ["-2.5%", "$950m", "$1.20 billion", "5 March 2012", "n/a"]
    assert [layout.sort_key(Cell(text=each), None) for each in cells] == [-0.025, 9.5e8, 1.2e9, "2012-03-05", None]
