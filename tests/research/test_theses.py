from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.data import RECORDINGS, copy_of_the_sample, make_folder, needs_recordings, rows, weekdays
from support.tracking import Commands, with_researcher
from tieout.checker.claims import About, ValueClaim
from tieout.checker.tolerance import holds
from tieout.domain import catalogue
from tieout.domain import theses as models
from tieout.domain.errors import InvalidRequest
from tieout.domain.facts import Fact
from tieout.english.spans import Figure
from tieout.research.tracking import levels, theses

RECORDED = "2012-03-01"

READINGS = [
    ("IBM beats MSFT in 2012", "IBM's total return in 2012 is above MSFT's total return in 2012."),
    ("IBM will beat the market this year", "IBM's price return in 2012 is above ^GSPC's price return in 2012."),
    ("IBM won't beat MSFT next year", "IBM's total return in 2013 is at most MSFT's total return in 2013."),
    ("IBM closes above $200 on 29 June 2012", "IBM's close on 29 June 2012 is above $200.00."),
    ("IBM will be at least $200.125 on 1 February", "IBM's close on 1 February 2013 is at least $200.125."),
    ("IBM will end the year below $200", "IBM's close on 31 December 2012 is below $200.00."),
    ("IBM rises more than 2% on 18 April 2012", "IBM's one-day price change on 18 April 2012 is above +2.00%."),
    ("IBM falls 10% or more in 2012", "IBM's total return in 2012 is at most -10.0%."),
    ("IBM's share price rises no more than 5% in 2012", "IBM's price return in 2012 is at most +5.0%."),
    (
        "IBM doubles over the next 6 months",
        "IBM's total return from 1 March 2012 to 1 September 2012 is at least +100.0%.",
    ),
    ("IBM's max drawdown is under 20% in 2012", "IBM's maximum drawdown in 2012 is below 20.0% in size."),
    ("DRUV's gross margin is above 20% this year", "DRUV's gross margin for fiscal 2012 is above 20.0%."),
    (
        "DRUV's revenue grows next quarter",
        "DRUV's revenue for Q4 of fiscal 2012 is above DRUV's revenue for Q4 of fiscal 2011.",
    ),
    (
        "IBM beats MSFT by more than 5 points in 2012",
        "IBM's total return in 2012 minus MSFT's total return in 2012 is above +5.0 points.",
    ),
]
REFUSALS = [
    ("IBM beats MSFT", "undated_thesis", "--by"),
    ("ZORV's revenue is above $3 billion", "undated_thesis", "fiscal 2026"),
    ("IBM closes above $200 today", "undated_thesis", "no date"),
    ("IBM beats MSFT in 2012 and the chief resigns", "unread_thesis", '"resigns"'),
    ("IBM beats MSFT or AAPL in 2012", "unread_thesis", '"or"'),
    ("IBM beats MSFT in 2012 and 2013", "unread_thesis", '"2013"'),
    ("IBM beats MSFT and rises in 2012", "unread_thesis", "takes account of"),
    ("IBM never closes below $150 in 2012", "unread_thesis", '"never"'),
    ("IBM does not close below $150 in 2012", "unread_thesis", "lowest close"),
    ("IBM's max drawdown is worse than 20% in 2012", "unread_thesis", '"above" or "below"'),
    ("IBM closes above €200 on 29 June 2012", "unread_thesis", "USD"),
    ("ZORV's revenue is above $3 in fiscal 2012", "unread_thesis", "million"),
    ("IBM closes above $0 on 29 June 2012", "unfalsifiable_thesis", "never be false"),
    ("IBM's RSI is below 100 on 29 June 2012", "unfalsifiable_thesis", "never be false"),
    ("IBM falls more than 100% in 2012", "unfalsifiable_thesis", "never be true"),
    ("KO beats IBM in 2012", "unknown_symbol", "no prices for KO"),
    (" \x1b ", "unread_thesis", "empty"),
]


@pytest.fixture(autouse=True)
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path / "home"))
    return Commands(capsys)


def scores(run, *flags):
    return [each["score"] for each in run.json("thesis", *flags)["theses"]]


def test_a_statement_is_read_into_tests_whose_dates_are_pinned():
    async def work(researcher):
        return [(text, (await theses.record(researcher, text, as_of=RECORDED)).reading) for text, _ in READINGS]

    assert with_researcher(work) == READINGS


def test_what_is_not_read_whole_has_no_date_or_cannot_be_false_is_refused_and_not_stored():
    async def work(researcher):
        for text, code, words in REFUSALS:
            with pytest.raises(InvalidRequest) as refused:
                await theses.record(researcher, text, as_of=RECORDED)
            assert (text, refused.value.code, words in refused.value.message) == (text, code, True)
        return await theses.scorecard(researcher)

    assert with_researcher(work).theses == []


@pytest.mark.parametrize(
    "flags", [["--probability", "70"], ["--probability", "nan"], ["--by", "soon"], ["--by", "2012-05-01"]]
)
def test_a_bad_probability_or_date_is_a_wrong_call(run, flags):
    assert run("thesis", "add", "--demo", "IBM beats MSFT in 2012", *flags, status=2).err.startswith("tieout: ")


def test_by_dates_a_statement_from_the_day_of_recording(run):
    thesis = run.json("thesis", "add", "IBM beats MSFT", "--by", "2012-06-29", "--demo", "--as-of", RECORDED)
    assert (thesis["tests"][0]["measure"]["period"], thesis["due"]) == ("range:2012-03-01..2012-06-29", "2012-06-29")


@given(
    st.integers(-60, 60),
    st.integers(-700, 700),
    st.sampled_from([None, "about", "nearly", "above", "below"]),
    st.sampled_from([None, 1, -1]),
)
def test_levels_agree_with_the_checker(stated, near, hedge, direction):
    figure = Figure(0, 0, stated / 100, 0.01, "percent", signed=stated < 0)
    claim = ValueClaim(0, 0, About(), figure, None if stated < 0 else direction, hedge)
    value = (claim.direction or 1) * (stated / 100 + near / 30_011 + 1e-6)
    fact = Fact(symbol="X", metric="total_return", value=value, unit="fraction")
    found = levels.of_a_value(claim, catalogue.metric("total_return"), "")
    test = models.Test(measure=models.Measure(symbol="X", metric="total_return", period="ytd"), **vars(found))
    assert stated == 0 or test.passes(value) == holds(claim, fact)


def test_a_filed_figure_is_open_until_its_filing_and_an_earlier_cutoff_does_not_undo_a_verdict(run):
    run("thesis", "add", "DRUV's gross margin is above 21% for fiscal 2012", "--demo", "--as-of", RECORDED)
    days = ["2012-08-16", "2012-08-17", "2012-08-16", "2013-03-01"]
    found = [scores(run, "--demo", "--as-of", day)[0] for day in days]
    assert [each["status"] for each in found] == ["open", "failed", "open", "failed"]
    assert "No filing" in found[0]["reason"] and not found[2]["facts"]
    assert (found[1]["findings"][0]["text"], found[1]["decided"]) == ("20.8%", "2012-08-17")


def test_the_figure_as_first_filed_decides_whenever_it_is_scored_and_a_restatement_is_noted(run):
    statement = "DRUV's net income is above $80 million in fiscal 2011"
    run("thesis", "add", statement, "--demo", "--as-of", "2011-03-01")
    assert not scores(run, "--demo", "--as-of", "2012-01-03")[0]["notes"]
    run("thesis", "add", statement, "--demo")
    for score in scores(run, "--demo"):
        assert score["status"] == "held" and "from $82.70 million to $78.80 million" in score["notes"][0]


def test_a_level_per_share_keeps_the_share_basis_of_its_day(run):
    for statement in ("ZORV closes above $80 on 29 June 2012", "ZORV's EPS is above $4 in fiscal 2012"):
        run("thesis", "add", statement, "--demo", "--as-of", RECORDED)
    price, earnings = scores(run, "--demo")
    assert (price["status"], earnings["status"]) == ("held", "held")
    assert (
        earnings["findings"][0]["value"] == pytest.approx(2 * earnings["facts"][0]["value"]) and not earnings["notes"]
    )


@pytest.mark.parametrize(
    ("first", "last", "as_of", "status"),
    [
        ("2023-12-01", "2024-06-28", "2024-06-27", "open"),  # the period has not ended
        ("2023-12-01", "2024-06-27", "2024-07-15", "open"),  # its last close is missing
        ("2024-01-03", "2024-07-15", "2024-07-15", "open"),  # so is its first
        ("2023-12-01", "2024-06-28", "2024-06-30", "held"),  # it ends on a Sunday
    ],
)
def test_a_return_is_scored_only_on_the_whole_of_its_period(run, tmp_path, first, last, as_of, status):
    days = [day for day in weekdays(first, 200) if day <= last]
    folder = make_folder(tmp_path, KO=rows(days, [50 + place / 10 for place in range(len(days))]))
    run("thesis", "add", "KO returns more than 1% in H1 2024", "--data", folder, "--as-of", "2024-02-01")
    assert scores(run, "--data", folder, "--as-of", as_of)[0]["status"] == status


def test_at_least_includes_its_level_and_above_does_not(run, tmp_path):
    folder = make_folder(tmp_path, KO=rows(weekdays("2024-01-01", 10), [60.099998474121094] * 10))
    for words in ("at least", "above"):
        run("thesis", "add", f"KO closes {words} $60.10 on 5 January 2024", "--data", folder)
    assert [each["status"] for each in scores(run, "--data", folder)] == ["held", "failed"]


def test_the_brier_score_leaves_out_hindsight_and_what_is_open_or_has_no_probability(run):
    async def work(researcher):
        for text, probability, is_foresight in [
            ("IBM rises in 2012", 0.9, True),
            ("IBM falls in 2012", 0.3, True),
            ("IBM doubles in 2012", 1.0, False),
            ("IBM rises in 2013", 0.5, True),
            ("MSFT rises in 2012", None, True),
        ]:
            thesis = await theses.record(researcher, text, probability, as_of=RECORDED)
            if is_foresight:  # as if the clock had stood there
                researcher.stored.store.theses.delete(thesis.id)
                thesis.recorded = thesis.recorded.replace(year=2012, month=3, day=1)
                researcher.stored.store.theses.add(thesis, researcher.settings.source)

    with_researcher(work)
    card = run.json("thesis", "list", "--demo")
    assert [card[name] for name in ("held", "failed", "open", "hindsight", "brier_count")] == [2, 2, 1, 1, 2]
    assert card["brier"] == pytest.approx((0.1**2 + 0.3**2) / 2)
    assert "Brier score is 0.050" in run("thesis", "--demo").out


def test_hindsight_goes_by_the_real_clock_and_not_by_the_cutoff(run):
    ahead = date.today() + timedelta(days=30)
    added = [
        run.json("thesis", "add", "IBM rises", "--by", by, "--demo", "--as-of", RECORDED)
        for by in ("2012-06-29", ahead)
    ]
    assert [each["hindsight"] for each in added] == [True, False]


def test_theses_are_kept_apart_by_source_and_deleted_by_the_start_of_an_id(run, tmp_path):
    thesis = run.json("thesis", "add", "IBM rises in 2012", "--demo")
    assert scores(run, "--data", make_folder(tmp_path, KO=rows(weekdays("2024-01-01", 2), [1, 2]))) == []
    assert run.json("thesis", "delete", thesis["id"][:6]) == {"deleted": thesis["id"]}
    assert scores(run, "--demo") == [] and "no thesis" in run("thesis", "delete", "%", status=2).err


def test_a_source_that_fails_costs_only_its_theses_which_stay_open(run, tmp_path):
    folder = copy_of_the_sample(tmp_path)
    for statement in ("DRUV is profitable in fiscal 2012", "IBM rises in 2012"):
        run("thesis", "add", statement, "--data", folder, "--as-of", RECORDED)
    (folder / "sec" / "companyfacts" / "CIK9900000003.json.gz").write_bytes(b"cut off")
    card = run.json("thesis", "--data", folder, status=1)
    assert card["errors"] and [each["score"]["status"] for each in card["theses"]] == ["open", "held"]


@needs_recordings
def test_the_examples_are_scored_on_real_data(run):
    for text in (
        "NVDA's gross margin is above 70% for fiscal 2026",
        "KO beats SPY in 2025",
        "NVDA closes above $1,000 on 28 June 2024",
    ):
        run("thesis", "add", text, "--data", RECORDINGS, "--as-of", "2024-03-01")
    found = scores(run, "--data", RECORDINGS, "--as-of", "2026-03-13")
    assert [each["status"] for each in found] == ["held", "failed", "held"]
    assert found[0]["findings"][0]["text"] == "71.1%" and found[2]["findings"][0]["text"].startswith("$1,235.40")
