"""What a reader gets, on the demo's sample."""

import asyncio
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout
from support.data import demo
from tieout.settings import SAMPLE_FOLDER


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("Which was less volatile in 2012, Apple or IBM?", r"IBM had the lower annualized volatility in 2012"),
        ("Which was riskier in 2012, IBM or Apple?", r"Apple had the higher annualized volatility in 2012"),
        ("Did Microsoft beat Apple in 2012?", r"No\. Microsoft's total return was \+5\.8% in 2012, below Apple's"),
        ("Which fell the most in 2008: IBM, Apple or Microsoft?", r"Apple had the lowest total return in 2008"),
        ("What is Apple trading at?", r"Apple \(AAPL\) closed at \$430\.47 on 1 March 2013"),
        ("Is Google under $800?", r"No\. Alphabet's close was \$806\.19 on 1 March 2013, above \$800"),
        ("Did Apple lose more than 50% in 2008?", r"Yes\. Apple's total return was -56\.9% in 2008, below -50%"),
        (
            "What would $1,000 in Google in 2009 be worth now?",
            r"Since 2009, with dividends reinvested, \$1,000 invested in Alphabet \(GOOGL\) became \$2,620\.",
        ),
        ("Apple's highest close in 2012", r"Apple's highest close was \$702\.10 in 2012, dated 19 September 2012"),
        ("Apple's volatility and beta in 2012", r"In 2012, Apple's annualized volatility was \S+ and its beta"),
        ("Apple's opening price on 3 July 2012", r"Apple's opening price was \$594\.88 on 3 July 2012\."),
        ("Why did Apple drop in 2010?", r"Apple \(AAPL\) rose 53\.1% in 2010 .*, so it did not fall"),
        ("Correlation of Apple, IBM and Google in 2010 and 2011", r"[^.]*correlation with (IBM|Alphabet)"),
        ("Facebook in 2012", r"For Meta \(META\) the data starts on 18 May 2012"),
        ("What was Google's best year?", r"Alphabet's total return was highest in 2009"),
    ],
)
def test_the_first_sentence_answers_what_was_asked(question, opening):
    report = demo(f"{question} No chart.")
    assert re.match(opening, report.summary), report.summary
    assert report.check.passed


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ('performance(AAPL, 2012, measures="revenue")', "does not give the revenue"),
        ("performance(AAPL, FY2012)", "no fiscal ones"),
        ("quote(AAPL, 2012)", "of one day"),
    ],
)
def test_a_view_refuses_what_it_would_pass_over(formula, cause):
    with pytest.raises(tieout.TieoutError, match=cause):
        tieout.calc(formula, data=SAMPLE_FOLDER)


def test_a_report_has_its_table_chart_dates_trace_and_the_not_advice_line():
    report = demo("Compare Apple with Microsoft during 2012")
    assert [block.kind for section in report.sections for block in section.blocks] == ["table", "chart", "text", "text"]
    assert "30 December 2011 to 31 December 2012" in report.text and "not investment advice" in report.text
    assert Path(report.chart_path).parent.name == "output" and Path(report.chart_path).read_bytes()[:4] == b"\x89PNG"
    assert "old sample data" in report.warnings[0]
    calls = [step for step in report.trace if step.kind == "tool"]
    assert [(step.name, step.arguments["as_of"]) for step in calls] == [
        ("compare_performance", "2013-03-01"),
        ("plot_chart", "2013-03-01"),
    ]
    assert tieout.Report.model_validate_json(report.model_dump_json()) == report


def test_with_no_window_named_it_takes_a_year_and_says_so():
    report = demo("How volatile is IBM?")
    assert "one year" in report.summary and report.extracted_request.start_date is None


def test_an_output_folder_that_cannot_be_written_costs_only_the_file(tmp_path, monkeypatch):
    (tmp_path / "taken").write_text("")
    monkeypatch.setenv("TIEOUT_OUTPUT", str(tmp_path / "taken"))
    report = demo("Chart IBM in 2012")
    assert report.success and report.chart_path is None and "TIEOUT_OUTPUT" in report.errors[0].message


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ("Write me a haiku about autumn", "off_topic"),
        ("IBM in 2031", "future_window"),
        ("IBM from 2012 to 2010", "reversed_window"),
        ("IBM on 30 February 2012", "no_such_date"),
        ("Price of ZZZZ", "unknown_symbol"),
        ("How did Twitter do in 2012?", "not_listed"),
        ("IBM in 1995", "no_data"),
    ],
)
def test_a_question_without_an_answer_gets_its_own_message(question, code):
    report = demo(question)
    assert not report.success and not report.facts
    assert [(problem.code, problem.message) for problem in report.errors] == [(code, report.summary)]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"question": " \n"}, "empty_question"),
        ({"question": "IBM " * 501}, "question_too_long"),
        ({"as_of": "last week"}, "bad_as_of"),
        ({"data": "nowhere"}, "missing_folder"),
        ({"provider": "oracle"}, "bad_provider"),
    ],
)
def test_a_wrong_call_raises(arguments, code):
    with pytest.raises(tieout.TieoutError) as caught:
        tieout.ask(**{"question": "IBM price", "data": SAMPLE_FOLDER} | arguments)
    assert caught.value.code == code


def test_both_forms_of_ask_work_inside_a_running_loop(stdio):
    async def notebook():
        many = await asyncio.gather(
            *(tieout.ask_async(f"{symbol} price", data=SAMPLE_FOLDER) for symbol in ("IBM", "AAPL"))
        )
        return [*many, demo("MSFT price")]

    assert [report.facts[0].symbol for report in asyncio.run(notebook())] == ["IBM", "AAPL", "MSFT"]


FRAMES = (
    "How did {all} do {when}",
    "Which had the lowest {metric} {when}: {all}",
    "{metric} of {all} {when}",
    "Did {one} have a higher {metric} than {other} {when}?",
    "What did $10,000 in {all} become {when}",
    "Did {one} return more than 10% {when}?",
    "Price of {all} {when}",
)
WHENS = (
    "",
    "in 2012",
    "ytd",
    "last week",
    "over all time",
    "in 2011 vs 2012",
    "each year since 2008",
    "on 4 July 2012",
)
METRICS = (
    "total return",
    "CAGR",
    "volatility",
    "drawdown",
    "Sharpe ratio",
    "beta",
    "correlation",
    "lowest close",
    "best day",
    "volume",
)


@settings(max_examples=150)
@given(
    *map(st.sampled_from, (FRAMES, WHENS, METRICS)),
    st.permutations(["AAPL", "META", "IBM", "MSFT", "^GSPC", "ZZZZ"]),
    st.integers(1, 6),
)
def test_whatever_is_asked_the_answer_passes_its_own_check(frame, when, metric, symbols, count):
    question = frame.format(
        all=" and ".join(symbols[:count]), one=symbols[0], other=symbols[1], when=when, metric=metric
    )
    report = demo(f"{question} No chart.")
    assert report.check.passed if report.sections else report.errors, (question, report.summary)
    assert "tool_failed" not in [problem.code for problem in report.errors]
