"""Untagged tables: whose figures they are, of what, and in which unit."""

from datetime import date

import pytest

from support.ixbrl import Page, disclosure, found
from tieout.sources.disclosures import release_parts, standard
from tieout.sources.disclosures.times import Own, When

JUNE, QUARTER = date(2024, 6, 30), "|Three Months Ended June 30, 2024"


def table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
    return "<table>" + "".join(f"<tr>{each}</tr>" for each in cells) + "</table>"


def release(*parts, title="Acme Reports Second Quarter 2024 Results", filed=date(2024, 7, 20)):
    return disclosure(f"<p>{title}</p>{''.join(parts)}".encode(), "8-K", filed)


def values(document, label, **options):
    return [each.value for each in found(document, label, **options)]


def test_a_tables_corner_says_what_its_rows_measure():
    sales = table("Freight Revenues Millions|2024", "Coal &amp; renewables|$1,483", "Grain|3,828")
    loads = table("Carloads Thousands|2024", "Coal &amp; renewables|702", "Grain|850", "Total|1,552")
    report = disclosure(Page().html(sales, loads))
    assert values(report, "coal revenue") == [1483e6] and values(report, "carloads")[0] == 1552e3


@pytest.mark.parametrize(
    ("rows", "label", "due"),
    [
        (
            ["|2024", "Seat miles (in millions)|288", "Load factor|85%", "Gallons (in millions)|4,114"],
            "gallons",
            [4114e6],
        ),
        (["(in thousands, except revenue per member)|2024", "Members|84,803"], "members", [84_803e3]),
        (["(in billions)|2024", "Deposits|$1,805", "Number of branches|4,966"], "branches", [4966]),
        (["|2024", "Earnings $ MM|$3,239", "Cash flow $ B|$8.7"], "cash flow", [8.7e9]),
        (["(in millions)|2024", "Free cash flow - TTM|$6,220"], "free cash flow", []),
        (["|2024", "Bookings|$6,220"], "bookings", []),
    ],
)
def test_a_cell_has_the_scale_that_its_table_gives_it_or_is_left_out(rows, label, due):
    assert values(disclosure(Page().html(table(*rows))), label) == due


def test_a_heading_that_names_two_years_still_says_that_its_columns_are_quarters():
    heading = "<p>SECOND-QUARTER 2024 and 2023</p>"
    (entry, _) = found(release(heading, table("(millions)|2024|2023", "Paxil|$727|$310")), "Paxil")
    assert entry.when == When(3, JUNE)


@pytest.mark.parametrize("heading", ["Parks", "Parks - Selected Financial Results"])
def test_a_segments_own_table_in_a_release_is_not_the_companys(heading):
    note = f"(in millions){QUARTER}"
    by_segment = table(note, "Revenues:|", "Parks|$600", "Films|400", "Total revenues|1,000")
    document = release(
        f"<p>Results</p>{table(note, 'Revenues|$1,000')}<p>Segment results</p>{by_segment}",
        f"<p>{heading}</p>{table(note, 'Revenues|$600')}",
    )
    assert standard.by_its_label(document, "revenue", When(3, JUNE), JUNE).value == 1000e6
    assert release_parts.segments_of(document) == ["Parks", "Films"]


def test_the_whole_companys_line_does_not_pass_for_a_part_whose_name_is_plain_words():
    document = release(table(f"(in millions){QUARTER}", "Revenues|$1,000"))
    assert standard.by_its_label(document, "revenue", When(3, JUNE), JUNE).value == 1000e6
    assert standard.by_its_label(document, "revenue", When(3, JUNE), JUNE, "Global Business") is None


def test_of_guidance_old_and_new_the_new_is_read():
    guided = table("|Previous|Updated", "Adjusted EPS|$9.00 to $9.50|$10.50 to $10.70")
    document = release(table(f"(in millions){QUARTER}", "Revenue|$5"), "<p>Full-year 2024 guidance</p>", guided)
    assert [each.ends for each in document.guidance()] == [(10.5, 10.7)]


def test_a_release_that_is_filed_as_slides_is_read_from_their_text():
    slide = (
        "<p>S U M M A R Y ($ in millions, except per share data) Q4-2023 Q1-2024 Q2-2024 YoY Total revenues 25,167 "
        "21,301 25,500 2% Adjusted EBITDA (1) (2) 3,953 3,384 3,674 -21% Leasing (1) 500 458 Net income 7,928 1,129 "
        "1,478 -45%</p>"
    )
    document = release(slide, title="Q2 2024 Update")
    assert sorted(values(document, "adjusted EBITDA", units=("money",))) == [3384e6, 3674e6, 3953e6]
    assert values(document, "leasing") == []  # a figure is missing, or its "(1)" is one


@pytest.mark.parametrize(
    ("title", "header", "filed", "due"),
    [
        ("Acme Reports June Quarter Results", f"{QUARTER}|Six Months Ended June 30, 2024", "07-20", Own(JUNE, 2024, 2)),
        ("Acme Reports Fourth Quarter Results", "|3 Mos. Ended 6/30/24", "08-10", Own(JUNE, 2024, 4)),
        ("Acme Reports Q2 2024 Results", "|2Q24", "07-20", Own(JUNE, 2024, 2)),
        ("Acme Reports Q1 2025 Results", "|1Q25", "07-20", None),
    ],
)
def test_a_release_is_dated_by_its_title_and_tables_or_not_at_all(title, header, filed, due):
    rows = table(header, "Revenue" + "|$5" * header.count("|"))
    assert release(rows, title=title, filed=date.fromisoformat(f"2024-{filed}")).own == due
