"""A tagged number's value, period, unit and dimensions."""

from datetime import date

import pytest

from support.filing_html import p, table
from support.ixbrl import LAST_YEAR, SEGMENTS, YEAR_END, Page, disclosure, found
from tieout.sources.disclosures import reading, standard
from tieout.sources.disclosures.records import Content
from tieout.sources.disclosures.times import Own, When


def only(text="5", **attributes):
    page = Page()
    (number,) = page.read(p(page.number(text, **attributes))).tagged
    return number


@pytest.mark.parametrize(
    ("text", "attributes", "value"),
    [
        ("1,234", {}, 1_234e6),
        ("1,234", {"scale": 3, "sign": "-"}, -1_234_000),
        ("1.1", {"scale": 9}, 1_100_000_000),  # and not 1.1 * 1e9, which is a little more
        ("6.08", {"scale": None, "format": None}, 6.08),
        ("24.1", {"scale": -2}, 0.241),
        (".5", {"scale": 0}, 0.5),
        ("\n 1&#160;234.5 ", {"scale": 0}, 1234.5),
        ("<span>1,2</span><b>34</b>", {"scale": 0}, 1234),
        ("1,234.5", {"scale": 0, "format": "ixt:numdotdecimal"}, 1234.5),
        ("1,23,456", {"scale": 0, "format": "ixt:numdotdecimalin"}, 123_456),
        ("1'234.5", {"scale": 0, "format": "ixt:num-dot-decimal-apos"}, 1234.5),
        ("1.234,5", {"scale": 0, "format": "ixt:num-comma-decimal"}, 1234.5),
        ("1 234,5", {"scale": 0, "format": "ixt4:numcommadecimal"}, 1234.5),
        ("1.234", {"scale": 0, "format": "ixt:num-comma-decimal"}, 1234),
        ("&#8212;", {"format": "ixt:fixed-zero"}, 0),
        ("-", {"format": "ixt:zerodash", "sign": "-"}, 0),
        ("No", {"scale": 0, "format": "ixt-sec:numwordsen"}, 0),
        ("Twenty-one", {"scale": 0, "format": "ixt-sec:numwordsen"}, 21),
        ("two million three hundred and five thousand", {"scale": 0, "format": "ixt-sec:numwordsen"}, 2_305_000),
    ],
)
def test_format_scale_and_sign_give_the_value(text, attributes, value):
    assert only(text, **attributes).value == value


def test_brackets_on_the_page_are_no_sign():
    page = Page()
    assert page.read(table(["Purchases", f"({page.number(7)})"])).tagged[0].value == 7e6


@pytest.mark.parametrize(
    ("text", "attributes"),
    [
        ("1.234,56", {}),
        ("1,234.56", {"format": "ixt:num-comma-decimal"}),
        ("1,5", {"format": None}),
        ("-5", {}),
        ("", {}),
        ("NaN", {"format": None}),
        ("1e5", {"format": None}),
        ("several", {"format": "ixt-sec:numwordsen"}),
        ("5", {"format": "ixt:num-of-the-future"}),
        ("5", {"scale": "six"}),
        ("5", {"scale": 400}),
        ("5", {"scale": -400}),
        ("5", {"contextRef": "unknown"}),
        ("5", {"unitRef": None}),
        ("5", {"name": None}),
        ("5", {"period": "2024-02-30"}),
        ("5", {"period": "2024-12-31..2024-01-01"}),
        ("5", {"period": "9999-12-31"}),
    ],
)
def test_a_faulty_number_is_counted_and_costs_no_other(text, attributes):
    page = Page()
    content = page.read(p(page.number(text, **attributes), page.number(9)))
    assert ([each.value for each in content.tagged], content.unread) == ([9e6], 1)


@pytest.mark.parametrize("nil", [{"xsi:nil": "true"}, {"xsi:nil": "1"}, {"schema:nil": "true"}])
def test_nil_is_neither_a_zero_nor_a_fault(nil):
    page = Page()
    content = page.read(p(page.number("", **nil).replace("></ix:nonFraction>", "/>"), page.number(9)))
    assert ([each.value for each in content.tagged], content.unread) == ([9e6], 0)


@pytest.mark.parametrize(
    ("unit", "scale", "read"),
    [
        ("iso4217:EUR", 6, ("money", "EUR")),
        ("iso4217:USD/xbrli:shares", 0, ("price", "USD")),
        ("xbrli:shares", 3, ("shares", "shares")),
        ("xbrli:pure", -2, ("fraction", "pure")),
        ("xbrli:pure", 0, ("number", "pure")),
        ("acme:store", 0, ("number", "store")),
    ],
)
def test_units(unit, scale, read):
    number = only(unit=unit, scale=scale)
    assert (number.unit, number.measure) == read


def test_periods_and_precision():
    flow, balance = only(period=LAST_YEAR), only(period=YEAR_END, decimals="INF")
    assert (flow.start, flow.end, flow.decimals) == (date(2023, 1, 1), date(2023, 12, 31), -6)
    assert (balance.start, balance.end, balance.decimals) == (None, date(2024, 12, 31), None)


def test_dimensions_keep_their_case_and_may_be_typed():
    members = {SEGMENTS: "acme:ToolsMember", "acme:DueAxis": "<acme:DueAxis.domain>2025-01-01</acme:DueAxis.domain>"}
    assert only(members=members).dimensions == (("acme:DueAxis", "2025-01-01"), (SEGMENTS, "acme:ToolsMember"))


def test_nested_numbers_share_their_digits_and_their_cell():
    page = Page()
    basic = page.number("1.50", "us-gaap:EarningsPerShareBasic", scale=0)
    content = page.read(table(["Per share", page.number(basic, "us-gaap:EarningsPerShareDiluted", scale=0, sign="-")]))
    assert [each.value for each in content.tagged] == [-1.5, 1.5]
    assert content.tables[0].rows[0].cells == (("1.50", (), (0, 1)),)


def test_a_hidden_number_is_read_and_stands_nowhere():
    page = Page()
    page.hidden += page.number(3)
    document = disclosure(page.html(p(f"Revenue was ${page.number(9)} million.")))
    assert [each.value for each in document.content.tagged] == [3e6, 9e6]
    assert list(document.places) == [1] and document.places[1].sentence == "Revenue was $9 million."


@pytest.mark.parametrize("prefix", ["ix", "inline", "iXBRL"])
@pytest.mark.parametrize("before", ["", '<?xml version="1.0"?>\n', "<DOCUMENT>\n<TYPE>10-K\n<TEXT>\n<XBRL>\n"])
def test_any_prefix_and_any_preamble_will_do(prefix, before):
    page = Page(prefix=prefix)
    document = disclosure(page.html(p(page.number(9)), before=before).replace(b"xbrli:", b""))
    assert [each.value for each in document.content.tagged] == [9e6]
    assert document.own == Own(date(2024, 12, 31), 2024, 4)


def test_what_is_cached_is_what_was_read():
    page = Page()
    sales = page.number(9, members={SEGMENTS: "acme:ToolsMember"})
    content = reading.read(page.html(table(["", "2024"], ["Tools", sales]), p(f"It was {page.number(1)}.")))
    assert content.tables and content.paragraphs and vars(Content.from_json(content.to_json())) == vars(content)


def test_a_20f_in_ifrs_has_segments_in_its_own_currency():
    page = Page(form="20-F")

    def row(label, tag, text, member=None):
        members = {"ifrs-full:SegmentsAxis": f"acme:{member}Member"} if member else {}
        options = {"unit": "iso4217:EUR", "format": "ixt:num-comma-decimal", "members": members}
        return [label, page.number(text, f"ifrs-full:{tag}", **options)]

    sales = [row("Rail", "Revenue", "1.200,5", "Rail"), row("Marine", "Revenue", "800,0", "Marine")]
    profit = row("Rail", "ProfitLossFromOperatingActivities", "120,5", "Rail")
    rows = [
        ["€ million", "2024"],
        ["Revenue"],
        *sales,
        row("Total", "Revenue", "2.000,5"),
        ["Operating profit"],
        profit,
    ]
    document = disclosure(page.html(table(*rows)), "20-F")
    rail, marine = document.parts.of("segments")
    year = When(12, date(2024, 12, 31))
    figures = [standard.of_a_part(document, rail.members, each, year).value for each in ("revenue", "operating_income")]
    assert (rail.name, marine.name, figures) == ("Rail", "Marine", [1_200.5e6, 120.5e6])
    best = found(document, "Marine revenue")[0]
    assert (best.value, best.currency) == (800e6, "EUR")
