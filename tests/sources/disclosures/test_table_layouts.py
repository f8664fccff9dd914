"""One table as several filing agents lay it out, and what would put a figure in the wrong row or column."""

from datetime import date

import pytest

from support.filing_html import b, p, table
from support.ixbrl import LAST_YEAR, YEAR, Page, disclosure, found

WORKIVA = """
<div><span style="font-weight:700">Results</span></div><div><span>(in millions)</span></div><table>
<tr><td style="width:1%"/><td/><td/><td/><td/><td/><td/><td/><td/><td/><td/><td/></tr>
<tr><td colspan="3"/><td colspan="9"><span>Year Ended December&#160;31,</span></td></tr>
<tr><td colspan="3"/><td colspan="3">2024</td><td colspan="3"/><td colspan="3">2023</td></tr>
<tr><td colspan="3"><div><span>Net sales </span><span style="position:relative;top:-3.5pt">(1)</span></div></td>
<td>$</td><td><span>{0}</span>&#160;</td><td/>
<td colspan="3" style="display:none"/><td colspan="3" style="display:none"/><td colspan="3"/>
<td>$</td><td>{1}</td><td/></tr>
<tr><td colspan="3">Other income</td><td colspan="2">({2})</td><td/><td colspan="3"/><td colspan="2">{3}</td><td/></tr>
</table>"""
DONNELLEY = """
<p><b>Results</b></p><table>
<tr><td width="70%"></td><td></td><td></td><td></td><td></td><td></td><td></td><td></td></tr>
<tr><td><b>(In millions)</b></td><td>&#160;</td><td colspan="6">Year&#160;Ended<br/>December 31,</td></tr>
<tr><td>&#160;</td><td>&#160;</td><td colspan="2">2024</td><td>&#160;</td><td colspan="2">2023</td><td>&#160;</td></tr>
<tr><td><p>Net sales<sup>(1)</sup></p></td><td>&#160;</td><td>$</td><td>{0}</td><td>&#160;</td><td>$</td><td>{1}</td>
<td>&#160;</td></tr><tr style="font-size:1px"><td colspan="8">&#160;</td></tr>
<tr><td><p>Other income</p></td><td></td><td></td><td>({2}</td><td>)&#160;</td><td></td>
<td>{3}<span style="visibility:hidden">)</span></td><td></td></tr></table>"""
TOPPAN = """
<p><b>Results</b></p><p>(in millions)</p><table>
<tr><td><p>&#8203;</p></td><td>&#8203;</td><td colspan="5"><p><b>Year Ended December&#160;31,&#160;</b></p></td></tr>
<tr><td>&#8203;</td><td>&#160;&#160;</td><td colspan="2">2024</td><td>&#8203;</td><td colspan="2">2023</td></tr>
<tr><td><p>Net sales (1)</p></td><td><span style="visibility:hidden">&#8203;</span></td><td><p>$</p></td>
<td><p>&#160;{0}</p></td><td>&#8203;</td><td><p>$</p></td><td><p>&#160;{1}</p></td></tr>
<tr><td>Other income</td><td>&#8203;</td><td>&#8203;</td><td>&#160;({2})</td><td>&#8203;</td><td>&#8203;</td>
<td>{3}</td></tr></table>"""
OLD_FONTS = """
<P><FONT SIZE=2><B>Results</B></FONT><P><FONT SIZE=1>(in millions)</FONT><TABLE>
<TR><TD><TD COLSPAN=4><FONT SIZE=1>Year Ended December 31,</FONT>
<TR><TD><FONT SIZE=1><TD COLSPAN=2><FONT SIZE=1>2024</FONT><TD COLSPAN=2><FONT SIZE=1>2023</FONT>
<TR><TD><FONT>Net sales..........</FONT><TD><FONT>$</FONT><TD>{0}<FONT STYLE="VERTICAL-ALIGN: super">1</FONT>
<TD>$<TD>{1}
<TR><FONT SIZE=2><TD>Other income</TD><TD></TD><TD>({2})</TD><TD></TD><TD>{3}</TD></FONT></TR></TABLE>"""
SEMANTIC = """
<h2>Results</h2><table><caption>(in millions)</caption>
<thead><tr><th rowspan="2"></th><th colspan="2">Year Ended December 31,</th></tr>
<tr><th>2024</th><th>2023</th></tr></thead>
<tbody><tr><th>Net sales*</th><td>${0}</td><td>${1}</td></tr>
<tr><th>Other income</th><td>({2})</td><td>{3}</td></tr></tbody></table>"""
IN_A_FRAME = f"<table><tr><td>{SEMANTIC}</td></tr></table>"
LAYOUTS = {name: layout for name, layout in list(globals().items()) if name.isupper() and "{0}" in str(layout)}
FIGURES = [("1,200", YEAR), ("1,100", LAST_YEAR), ("45", YEAR), ("30", LAST_YEAR)]
each_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)


def untagged(*parts):
    return disclosure(Page().html(*parts))


def values(document, label):
    return {each.when.end.year: each.value for each in found(document, label)}


@each_layout
def test_a_tagged_number_stands_in_its_row_column_and_table(layout):
    page = Page()
    document = disclosure(page.html(layout.format(*(page.number(text, period=when) for text, when in FIGURES))))
    assert [(each.heading, each.row, each.headers, each.shown, each.anchor) for each in document.places.values()] == [
        ("Results", "Net sales", "Year Ended December 31, / 2024", "$1,200", "f-1"),
        ("Results", "Net sales", "Year Ended December 31, / 2023", "$1,100", "f-2"),
        ("Results", "Other income", "Year Ended December 31, / 2024", "(45)", "f-3"),
        ("Results", "Other income", "Year Ended December 31, / 2023", "30", "f-4"),
    ]


@each_layout
def test_an_untagged_number_takes_its_period_scale_and_sign_from_the_table(layout):
    document = untagged(layout.format(*(text for text, _ in FIGURES)))
    assert values(document, "net sales") == {2024: 1_200e6, 2023: 1_100e6}
    assert values(document, "other income") == {2024: -45e6, 2023: 30e6}
    assert {(each.when.months, each.currency) for each in found(document, "other income")} == {(12, "USD")}


@pytest.mark.parametrize(
    "cell",
    [
        "45<sup>1</sup>",
        '45<span style="POSITION: relative; TOP: -3pt">2</span>',
        '45<font style="vertical-align:super">3</font>',
        '45<span style="visibility:hidden">0</span>',
        '<span style="display: none">9</span>45',
        '<span style="margin-top:-2px">45</span>',
    ],
)
def test_a_footnotes_sign_or_a_hidden_digit_is_no_part_of_a_figure(cell):
    assert values(untagged(table(["", "2024", "2023"], ["Stores", cell, "40"])), "stores") == {2024: 45, 2023: 40}


def test_cells_that_are_not_shown_do_not_move_a_column_under_the_next_header():
    absent = '<td style="display:none"></td>'
    rows = f"""<tr><td></td><td colspan="2">GAAP</td><td colspan="2">Non-GAAP</td></tr>
    <tr><td></td><td>2023</td>{absent}<td>2024</td><td>2023</td><td>2024</td></tr>
    <tr><td>Margin</td><td>1%</td>{absent}<td>2%</td><td>3%</td><td>4%</td></tr>"""
    (row,) = untagged(f"<table>{rows}</table>").content.tables[0].rows
    assert [each.headers[0] for each in row.cells] == ["GAAP", "GAAP", "Non-GAAP", "Non-GAAP"]


def test_a_tall_cell_keeps_the_rows_below_in_their_columns():
    rows = """<tr><td></td><td></td><td>2024</td><td>2023</td></tr>
    <tr><td rowspan="2">Retail</td><td>Stores</td><td>45</td><td>40</td></tr>
    <tr><td>Clubs</td><td>9</td><td>8</td></tr>"""
    assert values(untagged(f"<table>{rows}</table>"), "clubs") == {2024: 9, 2023: 8}


def test_a_caption_scales_a_count():
    grid = table(["", "2024"], ["Members", "45"]).replace("<table>", "<table><caption>(in thousands)</caption>")
    assert values(untagged(grid), "members") == {2024: 45_000}


@pytest.mark.parametrize(
    "rows",
    [
        [["", "2024"], ["Advertising", "$45"]],  # of what: dollars, or millions?
        [["(in millions)", "Amount"], ["Advertising", "$45"]],
        [["(in millions)", "2024"], ["Advertising", "$45<br>$46"]],
        [["(in millions)", "2026"], ["Advertising", "$45"]],
    ],
)
def test_a_figure_whose_scale_or_period_is_in_doubt_is_not_given(rows):
    assert not found(untagged(table(*rows)), "advertising")


def test_headings_within_a_table_hold_until_their_total():
    page = Page()
    rows = [["Inventories:"], ["Parts", page.number(1)], ["Total", page.number(1)], ["Goodwill", page.number(2)]]
    document = disclosure(page.html(b("Details"), table(["", "2024"], *rows)))
    assert [each.row for each in document.places.values()] == ["Inventories / Parts", "Inventories / Total", "Goodwill"]


def test_a_footnote_in_a_tables_last_row_is_a_sentence():
    page = Page()
    note = f"(1) Includes ${page.number(40, 'us-gaap:RestructuringCharges')} million of restructuring charges."
    document = disclosure(page.html(table(["", "2024"], ["Costs (1)", page.number(90, "us-gaap:Costs")], [note])))
    (entry,) = found(document, "restructuring charges")
    assert entry.value == 40e6 and entry.place.sentence.endswith("Includes $40 million of restructuring charges.")


def test_a_sentence_far_into_a_long_paragraph_is_read():
    filler = "We make tools for those who build houses. " * 400
    (entry,) = found(untagged(p(f"{filler}As of December 31, 2024, we had 8,600 employees.")), "employees")
    assert (entry.value, entry.when) == (8_600, (0, date(2024, 12, 31)))
