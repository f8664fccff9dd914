"""Untagged numbers in sentences: what each is called, and of which period."""

from datetime import date

import pytest

from support.ixbrl import Page, disclosure, found

TITLE = "<p>Acme Reports Second Quarter 2024 Results; Raises Guidance</p><p>For the quarter ended June 30, 2024.</p>"


def release(*blocks):
    return disclosure((TITLE + "".join(f"<p>{each}</p>" for each in blocks)).encode(), "8-K", date(2024, 7, 20))


def report(*blocks):
    return disclosure(Page().html(*(f"<p>{each}</p>" for each in blocks)))


def best(document, label, **options):
    """Its value, its months and the month in which they end."""
    entries = found(document, label, **options)
    return entries and (entries[0].value, entries[0].when.months, f"{entries[0].when.end:%Y-%m}")


@pytest.mark.parametrize(
    ("sentence", "label", "due"),
    [
        ("We employed about 9,000 people, 5,000 in the U.S. and 4,000 abroad.", "employees", (9000, 0, "2024-12")),
        ("We had 9,000 employees; 600 were engaged in research.", "employees research", (600, 0, "2024-12")),
        ("We operated 2,347 stores located throughout the country.", "stores", (2347, 0, "2024-12")),
        ("As of May 31, 2024, our backlog was $16.2 billion.", "backlog", (16.2e9, 0, "2024-05")),
        ("In 2024, comparable sales decreased 1.5% from 2023.", "same-store sales", (-0.015, 12, "2024-12")),
        ("Our operating ratio was 59.9% in 2024, against 62.3% in 2023.", "operating ratio", (0.599, 12, "2024-12")),
        ("A total of 322 of our stores were in Canada.", "stores", []),
        ("Profit rose 7% from 2023, and our operating ratio was 59.9%.", "operating ratio", []),
        ("In 2024, Peru and Chile made 51% and 28% of our shoes, respectively.", "Chile percent", []),
        ("In 2024, revenue rose to $5 billion, led by Widgets.", "Widgets revenue", []),
        ("At December 31, 2024, 41% of proved reserves were abroad.", "proved reserves", []),
        ("A fall in rates could cost $40 million in 2024.", "fall in rates", []),
    ],
)
def test_a_sentence_gives_a_figure_only_where_its_name_and_period_are_certain(sentence, label, due):
    assert best(report(sentence), label) == due


def test_a_count_in_one_country_says_so():
    (entry,) = found(report("We had 180 stores in Canada."), "stores")
    assert entry.label() == "stores (Canada)"


@pytest.mark.parametrize(
    ("blocks", "label", "due"),
    [
        (["For 2025, we forecast revenue of $43B-$44B."], "revenue", (43.5e9, 12, "2025-12")),
        (
            ["Outlook", "For Q3 2024, we anticipate:", "•Bookings of $48 to $50 billion."],
            "bookings",
            (49e9, 3, "2024-09"),
        ),
        (
            ["Outlook", "For fiscal 2024, Acme is forecasting:", "•Capex of $5.2 billion."],
            "capex",
            (5.2e9, 12, "2024-12"),
        ),
        (["We raise our 2024 EPS guidance from $11.00 - $12.00 to $12.00 - $13.00."], "EPS", (12.5, 12, "2024-12")),
        (["Acme returned $3.8 billion of cash."], "returned cash", []),
        (["Q2 Results and Q3 Forecast", "Revenue was $9.8 billion."], "revenue", []),
    ],
)
def test_guidance_is_what_is_said_of_a_period_to_come(blocks, label, due):
    assert best(release(*blocks), label, is_guidance=True) == due


def test_a_floor_is_not_given_as_a_forecast():
    (entry,) = release("For 2024, we expect free cash flow of more than $4 billion.").guidance()
    assert entry.label() == "free cash flow (a floor)"


def test_growth_in_constant_currency_is_another_line():
    document = release("Revenue grew 15% (21% in constant currency).")
    assert best(document, "revenue growth")[0] == 0.15
    assert best(document, "revenue growth in constant currency")[0] == 0.21
