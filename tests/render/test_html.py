"""The renderer's cards, marks and tables."""

import lxml.html
import pytest

from support.exports import PAIR, run
from tieout.domain.report import Cell
from tieout.render import html
from tieout.render.html import layout, titles
from tieout.render.html.blocks import Answer, Mark
from tieout.render.html.cards import Cards, value_of


def a_fact(**changes):
    return run(PAIR)[0].facts[0].model_copy(update={"params": {}} | changes)


@pytest.mark.parametrize(
    ("metric", "title"), [("pe_ratio", "P/E"), ("sma_50", "50-day simple moving average"), ("ev_to_luck", "EV to luck")]
)
def test_a_card_is_titled_by_the_catalogue_or_else_by_its_metrics_name(metric, title):
    assert titles.title(a_fact(metric=metric)) == title


def test_pence_are_never_shown_as_pounds():
    assert value_of(a_fact(value=8678.0, unit="price", currency="GBp")) == "8,678.00p"


@pytest.mark.parametrize(
    ("source", "link"), [("SEC 10-K: https://www.sec.gov/a", "https://www.sec.gov/a"), ("x: javascript:alert(1)", None)]
)
def test_a_card_links_only_to_the_web(source, link):
    fact = a_fact(source=source)
    assert [url for name, _, url in Cards([fact], {}, [])[fact.id].details if name == "Source"] == [link]


def test_a_figure_opens_down_to_the_filed_figures_even_with_no_series_at_hand():
    report = run("Zorvane's P/E")[0]
    page = lxml.html.fromstring(html.fragment([Answer(kind="report", report=report)], Cards(report.facts, {}, []), {}))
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
