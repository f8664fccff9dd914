"""Special dividends stay apart from regular ones, and a payer that has stopped has no yield."""

import pytest

import tieout
from support.data import (
    RECORDINGS,
    answered,
    first_sentence,
    make_folder,
    needs_recordings,
    recomputed,
    rows,
    value,
    weekdays,
)

DAYS = weekdays("2021-01-04", 1040)
QUARTERS = [next(day for day in DAYS if day >= f"{y}-{m:02}-08") for y in range(2021, 2025) for m in (2, 5, 8, 11)]
LEVEL = dict.fromkeys(QUARTERS, 0.25)


def payer(root, paid, symbol="KO"):
    return make_folder(
        root, **{symbol: rows(DAYS, [50] * len(DAYS), adjusted=None, dividends=[paid.get(day, 0) for day in DAYS])}
    )


@pytest.mark.parametrize(
    ("changes", "as_of", "a_year"),
    [
        ({"2023-12-27": 5}, "2024-06-28", 1),
        ({"2023-12-27": 5}, "2023-12-28", 1),  # before the next regular one shows that it stood alone
        ({"2023-12-27": 0.1}, "2024-06-28", 1),
        ({"2024-02-08": 0.5}, "2024-06-28", 1),  # paid as one with the regular one
        ({"2024-02-08": 4}, "2024-03-01", 1),
        ({"2024-02-08": 0.75, "2024-05-08": 0.75}, "2024-06-28", 2),  # a rise
        ({"2024-02-08": 0.75}, "2024-03-01", 1.5),
        ({"2024-02-08": 0.05, "2024-05-08": 0.05}, "2024-06-28", 0.6),  # a cut
        (dict.fromkeys(QUARTERS[::4], 0.9), "2024-06-28", 1.65),  # a final dividend, each year
    ],
)
def test_the_yield_counts_regular_dividends_alone(tmp_path, changes, as_of, a_year):
    report = answered("KO dividend yield", payer(tmp_path, LEVEL | changes), as_of=as_of)
    assert value(report, "KO", "dividend_yield") == pytest.approx(a_year / 50)


@pytest.mark.parametrize(("special", "a_year"), [({}, 1.2), ({"2024-01-10": 6}, 1.2), ({QUARTERS[13]: 6.9}, 1.2)])
def test_an_interim_and_a_final_dividend_are_both_regular(tmp_path, special, a_year):
    paid = dict.fromkeys(QUARTERS[1::4], 0.9) | dict.fromkeys(QUARTERS[3::4], 0.3) | special
    report = answered("SAP.DE dividend yield", payer(tmp_path, paid, "SAP.DE"), as_of="2024-06-28")
    assert value(report, "SAP.DE", "dividend_yield") == pytest.approx(a_year / 50)


def test_a_sum_paid_is_given_with_its_two_kinds(tmp_path):
    folder = payer(tmp_path, LEVEL | {"2023-12-27": 5})
    report = answered("KO's dividends per share in 2023", folder, as_of="2024-06-28")
    assert "$6.00" in first_sentence(report)
    assert "regular dividends were $1.00 and its special dividends were $5.00" in report.summary
    assert value(answered("KO's dividend growth", folder, as_of="2024-06-28"), "KO", "dividend_growth_1") == 0
    recomputed("get_events", folder, symbols=["KO"], kinds=["dividend"], period="max", as_of="2024-06-28")


def test_a_payer_that_has_stopped_has_no_yield_and_brings_no_income(tmp_path):
    folder = payer(payer(tmp_path, dict.fromkeys(QUARTERS[:13], 0.25)), LEVEL, "PEP")
    assert value(answered("KO dividend yield", folder, as_of="2024-05-20"), "KO", "dividend_yield")  # merely late
    report = tieout.ask("KO dividend yield", data=folder, as_of="2024-09-03")
    assert value(report, "KO", "dividend_yield") is None and "stopped paying" in report.summary
    report = answered(
        "I own 100 shares of KO and 100 shares of PEP. How much dividend income?", folder, as_of="2024-09-03"
    )
    assert value(report, "PORTFOLIO", "dividend_income") == pytest.approx(100)


def test_a_half_yearly_payer_can_stop_too(tmp_path):
    folder = payer(tmp_path, dict.fromkeys(QUARTERS[:11:2], 0.5))
    assert "stopped paying" in tieout.ask("KO dividend yield", data=folder, as_of="2024-07-15").summary


@needs_recordings
@pytest.mark.parametrize(
    ("question", "as_of", "told"),
    [
        ("Did Costco cut its dividend in 2024?", "2026-03-13", "growth was +13.6%"),  # 4.50 over 3.96
        ("Costco's dividend yield", "2024-06-28", "yield was 0.50%"),
        ("Ford's annual dividend", "2025-06-30", "$0.60"),
        ("Nvidia's annual dividend", "2025-06-30", "$0.04"),
        ("Disney's dividend yield", "2020-11-02", "stopped paying"),
        ("Intel's dividend yield", "2025-03-03", "stopped paying"),
    ],
)
def test_recorded_payers(question, as_of, told):
    assert told in tieout.ask(question, data=RECORDINGS, as_of=as_of).summary
