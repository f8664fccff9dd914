"""Segments, releases and guidance through the real SEC client, on a stand-in that serves support/acme.py."""

import pytest

import tieout
from support import acme
from support.data import answered, demo
from support.sec import CONTACT
from tieout.sources.disclosures import reading
from tieout.sources.sec import client, online

YEAR = (1, 2, 3, 4)
IN_MARCH, IN_SEPTEMBER, BEFORE_THE_10Q = "2025-03-01", "2024-09-01", "2024-07-25"


@pytest.fixture(autouse=True)
def _acme(sec, yahoo, monkeypatch):
    monkeypatch.setenv("TIEOUT_SEC_CONTACT", CONTACT)
    unpaced = online.EdgarOnline.__init__.__kwdefaults__ | {"pacer": client.new_pacer(0, ())}
    monkeypatch.setattr(online.EdgarOnline.__init__, "__kwdefaults__", unpaced)
    sec.files, yahoo.charts = acme.files(), acme.charts()


def ask(question, as_of):
    return tieout.ask(f"{question}, no chart", as_of=as_of)


def given(report, metric="revenue"):
    """In millions, by fiscal period."""
    assert report.check.passed, report.summary
    own = (each for each in report.facts if each.metric == metric and "fiscal" in each.params)
    return {each.params["fiscal"]: each.value / 1e6 for each in own}


def tools(year, quarters=YEAR, is_recast=False):
    return acme.segments(year, quarters, is_recast)["Tools"]


def name_of(sec, document):
    return next(name for name in sec.files if name.endswith(f"/{document}.htm"))


def test_five_years_of_a_segment_take_two_annual_reports_and_each_is_fetched_and_parsed_once(sec, monkeypatch):
    sec.files, parsed, read = acme.files(recast=None), [], reading.read
    monkeypatch.setattr(reading, "read", lambda body, name: parsed.append(name) or read(body, name))
    history = given(ask("ACME's Tools revenue over the last 5 years", IN_MARCH))
    assert history == {f"FY{year}": tools(year) for year in range(2020, 2025)}
    fetched, requests = acme.documents_asked_of(sec), len(sec.requests)
    assert [each for each in fetched if "release" not in each] == ["10k-2024", "10k-2022"] and len(fetched) <= 3
    assert given(ask("ACME's Services revenue in 2024", IN_MARCH)) == {"FY2024": acme.segments(2024, YEAR)["Services"]}
    assert len(sec.requests) == requests and len(parsed) == len(fetched)


def test_a_history_by_year_stops_where_the_new_basis_does():
    report = ask("ACME's Tools revenue over the last 5 years", IN_MARCH)
    assert given(report) == {f"FY{year}": tools(year, is_recast=True) for year in (2022, 2023, 2024)}
    assert "the two bases are not mixed" in report.text


def test_a_history_by_quarter_is_of_the_new_basis_alone():
    report = ask("ACME's Tools revenue over the last 6 quarters", IN_SEPTEMBER)
    kept = {f"FY{year}-Q{each}": tools(year, [each], True) for year in (2023, 2024) for each in (1, 2)}
    assert given(report) == kept and "the two bases are not mixed" in report.text


def test_growth_after_a_recast_is_against_the_recast_quarter():
    report = tieout.calc('revenue_growth(part(ACME, "Tools"), FY2024_Q2)', as_of=IN_SEPTEMBER)
    (growth,) = (each.value for each in report.facts if each.metric == "revenue_growth")
    assert growth == pytest.approx(tools(2024, [2], True) / tools(2023, [2], True) - 1)


def test_a_trailing_sum_is_given_on_one_basis_and_withheld_across_two():
    before, across = (
        tieout.calc('revenue(part(ACME, "Tools"), ttm)', as_of=day) for day in ("2023-09-01", IN_SEPTEMBER)
    )
    assert f"${tools(2022, (3, 4)) + tools(2023, (1, 2))}.00 million" in before.summary
    assert not across.success and "the two bases are not mixed" in across.summary


def test_a_fourth_quarter_is_the_recast_year_less_the_recast_nine_months():
    report = tieout.calc('revenue(part(ACME, "Tools"), FY2023_Q4)', as_of=IN_MARCH)
    assert given(report)["FY2023-Q4"] == tools(2023, [4], True)


def test_a_quarter_is_known_from_its_release_and_not_before():
    parts = acme.segments(2024, [2], is_recast=True)
    early, released = (ask("ACME's revenue last quarter", day) for day in ("2024-07-19", BEFORE_THE_10Q))
    assert list(given(early)) == ["FY2024-Q1"] and given(released) == {"FY2024-Q2": sum(parts.values())}
    assert "release-2024-2.htm#:~:text=" in released.facts[0].source
    assert given(ask("ACME's Services revenue last quarter", BEFORE_THE_10Q)) == {"FY2024-Q2": parts["Services"]}


def test_a_fourth_quarters_eps_is_as_released_and_else_is_said_to_be_derived(sec):
    released = ask("ACME's EPS last quarter", IN_MARCH)
    assert f"${acme.RELEASED_Q4_EPS}" in released.summary and "derived" not in released.text
    del sec.files[name_of(sec, "release-2023-4")]
    derived = ask("ACME's EPS last quarter", "2024-03-01")
    assert "$0.71 in Q4 of fiscal 2023" in derived.summary and "derived" in derived.text


def test_guidance_is_a_dated_range_and_a_result_is_held_against_that_of_its_own_quarter():
    outlook = answered("What is ACME's revenue guidance?", None, as_of=IN_MARCH).summary
    assert "$470.00 million to $480.00 million for Q1 of fiscal 2025" in outlook and "20 January 2025" in outlook
    result = answered("Did ACME beat its revenue guidance last quarter?", None, as_of=IN_MARCH).summary
    assert result.startswith("Yes.") and "$458.00 million" in result and "$451.00 million" in result
    assert "20 October 2024" in result


def test_guidance_per_share_counts_a_later_split():
    question = "Zorvane's non-GAAP EPS guidance for Q2 2012"
    then, now = ([each.value for each in demo(question, as_of=day).facts] for day in ("2012-06-15", "2012-06-18"))
    assert then and now == pytest.approx([each / 2 for each in then])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda body: body[: len(body) // 2], "could not be read"),
        (lambda body: body.replace(b"ix:", b"x"), "has no inline XBRL"),
        (lambda body: body.replace(b"<body>", b"<body>" + b" " * 100_000), "the limit is"),
        (lambda body: body.replace(b"</table>", b"</table>" + b"<font>" * 3_000), "nests its tags too deeply"),
    ],
    ids=["cut off", "untagged", "oversized", "too deep"],
)
def test_a_bad_document_costs_only_its_own_figures_and_the_cause_is_given(sec, monkeypatch, damage, cause):
    monkeypatch.setattr(reading, "MAX_DOCUMENT_BYTES", 100_000)
    sec.files = acme.files(recast=None)
    for name in (name_of(sec, f"10k-{year}") for year in (2020, 2021, 2022)):
        sec.files[name] = damage(sec.files[name])
    for year in (2020, 2021):  # their releases give the year too
        del sec.files[name_of(sec, f"release-{year}-4")]
    report = ask("ACME's Tools revenue over the last 5 years", IN_MARCH)
    assert given(report) == {f"FY{year}": tools(year) for year in range(2021, 2025)}
    assert cause in " ".join([report.text, *report.warnings])
    assert given(ask("ACME's revenue in 2020", IN_MARCH)) == {"FY2020": sum(acme.segments(2020, YEAR).values())}
