"""A company that files under a new CIK keeps its past."""

import pytest

import tieout
from support.accounts import Company, quarter
from support.data import answered, call_tool, value
from support.sec import CONTACT, filing, submissions, ticker_table, write_files
from tieout.sources import library

NEW, OLD = 2_115_436, 34_088


def figures(revenue):
    return {"Revenues": revenue, "NetIncomeLoss": revenue / 10, "OperatingIncomeLoss": revenue / 5}


def files(new, old, sender, half_year_before=210):
    earlier = Company().annual(2023, figures(400)).interim(2024, 1, figures(100))
    earlier.interim(2024, 2, figures(210), more={quarter(2024, 2): figures(110)})
    earlier.annual(2024, figures(440), figures(400)).interim(2025, 1, figures(120), figures(100))
    own = {"more": {quarter(2025, 2): figures(130)}, "accession": f"{sender:010d}-25-000009"}
    later = Company().interim(2025, 2, figures(250), figures(half_year_before), **own)
    sent = [filing("2025-07-31", "10-Q"), filing("2025-07-01", "8-K12B")]
    sent = [each | {"accessionNumber": f"{sender:010d}-25-00000{n}"} for n, each in enumerate(sent)]
    return (
        ticker_table({"XOM": new})
        | {f"companyfacts/CIK{old:010d}.json": earlier.body(), f"companyfacts/CIK{new:010d}.json": later.body()}
        | submissions(new, sent, tickers=["XOM"])
        | submissions(old, [filing("2025-02-15", "10-K"), filing("2024-02-15", "10-K")], tickers=[])
    )


@pytest.fixture
def served(sec, monkeypatch):
    monkeypatch.setenv("TIEOUT_SEC_CONTACT", CONTACT)
    monkeypatch.setattr(library, "YOUNG", library.YOUNG * 20)  # so that these dates do not grow old
    return sec


@pytest.mark.parametrize(("new", "old", "sender"), [(NEW, OLD, 999), (72, 71, 71)], ids=["listed", "found"])
def test_a_successor_is_joined_to_its_predecessor(served, new, old, sender):
    served.files = files(new, old, sender)
    report = answered("Exxon's revenue in 2023", None, as_of="2025-09-01")
    (fact,) = [each for each in report.facts if each.metric == "revenue" and each.end.year == 2023]
    assert fact.value == 400 and f"/data/{old}/" in fact.link
    assert value(answered("Exxon's trailing revenue", None, as_of="2025-09-01"), "XOM", "revenue") == 440 + 250 - 210
    assert value(answered("Exxon's revenue in 2023", None, as_of="2024-06-03"), "XOM", "revenue") == 400
    listed = call_tool("get_filings", None, symbols=["XOM"], forms=["10-K", "10-Q"], period="max", as_of="2025-09-01")
    assert [each["day"] for each in listed.structured_content["quotations"]] == [
        "2025-07-31",
        "2025-02-15",
        "2024-02-15",
    ]


def test_a_successor_that_has_filed_no_report_has_its_predecessors(served):
    served.files = files(72, 71, 71)
    del served.files["companyfacts/CIK0000000072.json"]
    assert value(answered("Exxon's revenue in 2023", None, as_of="2025-07-15"), "XOM", "revenue") == 400


@pytest.mark.parametrize(("new", "old"), [(NEW, OLD), (72, 71)])
def test_a_company_with_other_figures_is_no_predecessor(served, new, old):
    """A parent may send the first filings of a company that it spun off."""
    served.files = files(new, old, old, half_year_before=30)
    report = tieout.ask("Exxon's revenue in 2023", as_of="2025-09-01")
    assert not report.success and "no annual report yet" in report.summary


def test_a_data_folder_joins_them_too(tmp_path):
    (tmp_path / "prices").mkdir()
    write_files(tmp_path / "sec", files(NEW, OLD, 999))
    assert value(answered("Exxon's revenue in 2023", tmp_path, as_of="2025-09-01"), "XOM", "revenue") == 400
