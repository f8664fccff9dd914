"""Questions in a company's own words, on the demo's invented filings and on the recordings."""

import pytest

import tieout
from support.data import RECORDINGS, answered, demo, needs_recordings


@pytest.mark.parametrize(
    ("question", "formula", "said"),
    [
        ("Zorvane's Aftermarket margin in 2012", 'operating_margin(part(ZORV, "Aftermarket"), FY2012)', "29.2%"),
        ("What share of Zorvane's 2012 revenue was Aftermarket?", "share(revenue(part(", "24.9%"),
        ("Which of Pemvolo's regions grew fastest in fiscal 2012?", "max([part(PEMV", "Pemvolo's Asia Pacific"),
        ("How many people work at Zorvane?", "own_count(ZORV", "8,600"),
        ("Zorvane's total liabilities and equity in 2012", "own_amount(ZORV", "$2.98 billion"),
        ("ZORV Q4 adj. EPS", "own_per_share(ZORV", "the company's own measure"),
        ("What revenue does Zorvane expect next quarter?", "guidance(revenue(ZORV)", "$838.00 million to $858.00"),
    ],
)
def test_a_question_is_read_again_in_the_companys_words(question, formula, said):
    report = answered(question)
    assert report.extracted_request.formulas[0].startswith(formula) and said in report.summary


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What was Zorvane's Submarines revenue in 2012?", "segments: Airships; Aftermarket"),
        ("Zorvane submarine revenue, from the 10-K", "segments: Airships; Aftermarket"),
        ("Zorvane's Aftermarket gross margin in 2012", "only revenue, operating income"),
        ("Zorvane's spare parts warranty in 2012", "The nearest lines are “Spare parts"),
        ("What GAAP EPS is Zorvane guiding to?", "no such guidance"),
    ],
)
def test_what_is_not_reported_is_declined_with_what_is(question, said):
    report = demo(question)
    assert not report.success and said in report.summary


def test_a_follow_up_keeps_the_part_and_may_change_the_basis():
    part = answered("and its operating margin?", follows=answered("Zorvane's Aftermarket revenue in 2012"))
    adjusted = answered("and adjusted?", follows=answered("Zorvane's EPS in Q4 2012"))
    assert "29.2%" in part.summary and "$0.73" in adjusted.summary


@needs_recordings
@pytest.mark.parametrize(
    ("question", "as_of", "said"),
    [
        ("Google Cloud's 2024 operating margin", "2025-09-15", "14.1%"),
        ("Apple's Services revenue last quarter", "2025-09-15", "$27.42 billion"),
        ("Apple's Services gross margin last quarter", "2025-09-15", "75.6%"),
        ("Nvidia's gaming gross margin", "2025-09-15", "reports no gross profit for it"),
        ("How many cars did Tesla deliver in 2025?", "2026-02-08", "1,636,129"),
    ],
)
def test_real_filings(question, as_of, said):
    assert said in tieout.ask(question, data=RECORDINGS, as_of=as_of).summary
