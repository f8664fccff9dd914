"""What a brief says, and how a request shapes it."""

import gzip
import json
import re
import shutil
from datetime import date, timedelta

import pytest

import tieout
from support.briefs import SHORT, brief, is_whole, open_store, resumed, words_of
from support.data import RECORDINGS, copy_of_the_sample, demo, needs_recordings, rows, value, weekdays
from support.models import answer, plain_answer
from support.yahoo import chart_body
from tieout.domain.catalogue import GUIDED
from tieout.domain.report import Quote, Table, Text
from tieout.domain.runs import Order
from tieout.planner import rules
from tieout.render.text.draft import Draft
from tieout.research.briefs import orders, outline, write_ups
from tieout.settings import SAMPLE_FOLDER, Settings

ORDER = [
    "business", "price", "financials", "valuation", "peers", "market_view", "filings", "risks", "news", "catalysts",
    "bull", "bear", "coverage",
]  # fmt: skip


@pytest.fixture(scope="module")
def zorvane():
    return brief()


def planned(question, follows=None):
    return rules.plan(question, date(2013, 3, 1), follows=follows)


def ids(report):
    return [section.id for section in report.sections if section.id]


def tools_called(report):
    return {step.name for step in report.trace if step.kind == "tool"}


def coverage_of(report):
    (table,) = [block for block in report.sections[-2].blocks if isinstance(block, Table)]
    return {row[0].text: [cell.text for cell in row[1:]] for row in table.rows}


def test_a_brief_has_every_section_in_order_and_passes_the_check(zorvane):
    assert is_whole(zorvane) and zorvane.kind == "brief" and ids(zorvane) == ORDER
    assert "no rating" in zorvane.summary and "invented" in zorvane.summary and not zorvane.check.flags
    assert len(zorvane.check.claims) > 100 and len(zorvane.charts) == 2


def test_its_figures_are_those_that_questions_get(zorvane):
    assert value(zorvane, "ZORV", "pe_ratio") == value(demo("Zorvane's P/E"), "ZORV", "pe_ratio")
    assert zorvane.metrics["ZORV"].total_return == demo("How did Zorvane do?").metrics["ZORV"].total_return


def test_each_figure_of_a_paragraph_is_marked_with_its_fact(zorvane):
    facts = {fact.id: fact for fact in zorvane.facts}
    paragraph = zorvane.sections[ORDER.index("financials")].blocks[0]
    marked = {paragraph.text[slice(*each.span)]: facts[each.fact_ids[0]].metric for each in paragraph.figures}
    assert marked["$3.27 billion"] == "revenue" and marked["34.2%"] == "gross_margin"
    assert "$46.94" in [zorvane.summary[slice(*each.span)] for each in zorvane.figures]


def test_the_same_data_gives_the_same_text_and_hash(zorvane):
    again = brief()
    assert (again.text, again.facts, again.content_hash) == (zorvane.text, zorvane.facts, zorvane.content_hash)
    assert again.request_id != zorvane.request_id


def test_coverage_gives_each_sources_age(zorvane):
    assert coverage_of(zorvane)["Financial statements"][1:] == ["14 February 2013", "15"]
    assert "analysts' figures" in words_of(zorvane, "coverage")


def test_the_cases_follow_the_facts():
    failing = brief("QUOR")
    assert is_whole(failing) and "net loss" in words_of(failing, "bear") and "revenue fell" in words_of(failing, "bear")
    assert "Sales growth" not in words_of(failing, "bull") and "no P/E" in words_of(failing, "valuation")
    assert "Growth in Battery packs" in words_of(failing, "bull") and "Q-3 airships" in words_of(failing, "bear")


def test_a_brief_tells_the_companys_parts_customer_and_guidance(zorvane):
    told = words_of(zorvane, "business")
    assert "Heavy lifters share of revenue was 53.4%" in told and "customer's share of revenue was 23.0%" in told
    assert "guidance was $838.00 million to $858.00 million for Q1 of fiscal 2013" in told
    assert "dependence on Heavy lifters, customer concentration" in zorvane.summary
    assert "Guidance for growth" in words_of(zorvane, "bull")


def test_guidance_for_a_period_long_over_is_left_out():
    assert "guidance" not in words_of(brief(as_of="2014-01-06", only=["business"]), "business")


def test_no_column_is_mostly_missing(zorvane):
    tables = [block for section in zorvane.sections for block in section.blocks if isinstance(block, Table)]
    columns = [[cell.text for cell in column] for table in tables for column in zip(*table.rows, strict=True)]
    assert all(each.count("n/a") * 2 <= len(each) for each in columns)


@needs_recordings
def test_nvidias_bear_case_is_its_own():
    case = words_of(brief("NVDA", data=RECORDINGS, as_of="2025-09-15", only=["business", "bear"]), "bear")
    assert all(each in case for each in ("Dependence on Data Center", "Customer concentration", "A decline in China"))


@needs_recordings
def test_a_close_at_its_high_is_not_said_to_be_below_it():
    told = words_of(brief("SPY", data=RECORDINGS, as_of="2025-09-15", only=["price"]), "price")
    assert "level with its 52-week closing high" in told


@pytest.mark.parametrize(
    ("symbol", "as_of"), [("DRUV", None), ("PEMV", "2011-09-15"), ("META", None), ("IBM", "2009-01-02")]
)
def test_other_companies_and_cutoffs_pass_whole_and_use_nothing_later(symbol, as_of):
    report = brief(symbol, as_of=as_of)
    quoted = [
        block.quotation.day for section in report.sections for block in section.blocks if isinstance(block, Quote)
    ]
    guided = [fact for fact in report.facts if fact.metric == GUIDED]  # of a period to come
    days = [*quoted, *(fact.published for fact in report.facts), *(f.end for f in report.facts if f not in guided)]
    assert all(fact.published for fact in guided)
    assert is_whole(report) and max(filter(None, days)) <= report.as_of


def test_an_index_goes_without_the_sections_of_a_company():
    report = brief("^GSPC")
    assert is_whole(report) and not {"financials", "peers", "filings"} & set(ids(report))
    assert "not about a company" in words_of(report, "coverage")


def test_a_name_will_do_and_an_unknown_symbol_has_no_answer():
    assert brief("zorvane", only=["valuation"]).extracted_request.tickers == ["ZORV"]
    unknown = brief("ZZZZ")
    assert not unknown.success and "ZZZZ" in unknown.summary and not unknown.sections


def test_should_i_buy_gives_the_brief_and_no_advice():
    report = demo("Should I buy Pemvolo?")
    assert is_whole(report) and ids(report) == ORDER and report.extracted_request.question == "Should I buy Pemvolo?"


def test_the_rest_of_such_a_question_is_answered_too():
    report = demo("How did IBM do in 2011, and should I buy it?")
    assert is_whole(report) and "+27.4%" in words_of(report, "also_asked")
    assert report.summary.startswith("IBM's total return was +27.4% in 2011.")


@pytest.mark.parametrize("question", ["Is IBM overbought, and should I buy?", "Should I buy IBM or Apple?"])
def test_a_brief_never_opens_with_a_yes_a_no_or_a_winner(question):
    report = demo(question)
    assert words_of(report, "also_asked") and report.summary.startswith("On 1 March 2013, IBM")


def test_the_summary_does_not_give_a_figure_twice_because_it_was_asked_for():
    report = demo("What is Zorvane's P/E, and is it a buy?")
    assert is_whole(report) and report.summary.startswith("On 1 March 2013, Zorvane (ZORV) closed")
    assert "P/E was 18.9" in words_of(report, "also_asked")


@pytest.mark.parametrize(
    ("question", "sections"),
    [
        ("What's the case against Zorvane?", ["bear"]),
        ("Make a case for Zorvane", ["bull"]),
        ("What are the arguments for and against Zorvane?", ["bull", "bear"]),
    ],
)
def test_the_case_for_or_against_gets_that_section(question, sections):
    assert ids(demo(question)) == sections


@pytest.mark.parametrize(
    "question",
    [
        "What's the antitrust case against Google?",
        "Apple rose in 2012. Was that the case for Microsoft?",
        "How did Google do since the lawsuit on 6 August 2012?",
    ],
)
def test_a_case_of_another_kind_gets_no_brief(question):
    assert "brief" not in planned(question).topics


def test_a_tool_that_is_taken_away_is_not_called_and_the_section_says_so():
    report = brief(only=["price", "news", "coverage"], without={"price": ["plot_chart"], "*": ["get_news"]})
    assert is_whole(report) and tools_called(report) == {"get_technicals", "compare_performance"} and not report.charts
    assert "without plot_chart" in words_of(report, "price") and "without get_news" in words_of(report, "news")
    assert "the news feed (not asked, on request)" in words_of(report, "coverage")


def test_a_failed_source_costs_only_its_section(tmp_path, zorvane):
    folder = copy_of_the_sample(tmp_path)
    (folder / "headlines" / "ZORV.json").write_text("{ not JSON")
    report = brief(data=folder)
    assert is_whole(report) and len(report.errors) == 1 and "News feed" not in coverage_of(report)
    assert "the news feed (no answer)" in words_of(report, "coverage")
    assert [each for each in ORDER if words_of(report, each) != words_of(zorvane, each)] == ["news", "coverage"]


def test_a_sentence_that_does_not_tie_out_is_never_published(monkeypatch):
    told = ["On 1 March 2013, Zorvane closed at $46.94.", "On 1 March 2013, Zorvane had a P/E of 99.9."]
    wrong = write_ups.WriteUp(lambda _: Draft(told, [Text(text="Buy it now.")]), write_ups.WRITE_UPS["valuation"].calls)
    monkeypatch.setitem(write_ups.WRITE_UPS, "valuation", wrong)
    report = brief(only=["valuation"])
    assert report.check.passed and words_of(report, "valuation") == told[0] and not is_whole(report)


def test_a_users_outline_adds_drops_and_reorders():
    own = outline.parse(
        """
        sections:
          - {id: payouts, title: Payouts, question: "What dividends did {symbol} pay in 2012?"}
          - {title: Unusual days, tools: [get_events]}
          - {id: valuation, title: What it costs}
          - {id: gist, builds_on: [valuation, payouts]}
          - bear
        """
    )
    report = brief(outline=own)
    assert is_whole(report) and ids(report) == ["payouts", "unusual_days", "valuation", "gist", "bear"]
    assert report.sections[2].title == "What it costs" and "P/E of 18.9" in words_of(report, "gist")
    assert "dividend" in words_of(report, "payouts") and "get_financials" not in tools_called(report)


def test_a_section_cannot_call_a_tool_that_its_outline_does_not_give_it():
    own = outline.parse('- valuation\n- {id: own, question: "{symbol} revenue", tools: [get_quote]}')
    report = brief(outline=own)
    assert "calculate" not in tools_called(report) and "without get_financials" in words_of(report, "own")


def test_a_sections_formula_needs_only_the_tools_of_its_measures():
    text = '- {id: own, question: "Did {symbol} revenue grow in 2012?", tools: [get_financials]}'
    report = brief(outline=outline.parse(text))
    assert is_whole(report) and words_of(report, "own").startswith("Yes. Zorvane's revenue rose")


@pytest.mark.parametrize("tool", sorted(write_ups.TOOLS))
def test_any_one_tool_makes_a_section_that_passes(tool):
    report = brief(outline=outline.parse(f"- valuation\n- {{id: own, tools: [{tool}]}}"))
    assert is_whole(report) and tools_called(report) <= {tool, "get_valuation", "get_facts"}


def test_a_model_words_each_section_under_its_instructions(model):
    model.drafts = [lambda brief: answer("In short: " + json.loads(plain_answer(brief))["answer"])]
    report = brief(provider="openai", only=[*SHORT, "coverage"])
    assert is_whole(report) and report.writing.accepted and "In short" in words_of(report, "valuation")
    asked = [request["messages"][-1]["content"] for _, request in model.briefs]
    assert len(asked) == 3 and sum("Do not call the shares cheap" in each for each in asked) == 1
    assert sum(step.input_tokens or 0 for step in report.trace) == 3_000


@pytest.mark.parametrize(
    "draft", [answer("Zorvane closed at $99.00 on 1 March 2013."), answer("You should buy Zorvane."), 500]
)
def test_a_model_that_fails_leaves_the_templates_text(model, draft):
    model.drafts = [draft]
    report = brief(provider="openai", only=["summary", "valuation"])
    assert report.text == brief(only=["summary", "valuation"]).text and not report.writing.accepted
    assert sum("template's text" in warning for warning in report.warnings) == 1


def test_a_provider_with_no_key_is_refused_before_anything_runs():
    with pytest.raises(tieout.TieoutError, match="needs a key"):
        brief(provider="anthropic")


def test_todays_views_and_dates_come_from_yahoo(yahoo):
    today = date.today()
    days = [day for day in weekdays(str(today - timedelta(days=60)), 60) if day < str(today)]
    soon = ((today - date(1970, 1, 1)).days + 20) * 86_400
    estimate = {
        "period": "0q",
        "endDate": "2099-03-31",
        "earningsEstimate": {"avg": 0.8},
        "revenueEstimate": {"avg": 2e9},
    }
    yahoo.charts["KO"] = chart_body("KO", rows(days, [50] * len(days)))
    yahoo.profiles["KO"] = {
        "calendarEvents": {"earnings": {"earningsDate": [soon]}, "exDividendDate": soon},
        "earningsTrend": {"trend": [estimate]},
        "earningsHistory": {"history": [{"quarter": soon - 90 * 86_400, "epsActual": 0.77, "epsEstimate": 0.7}]},
        "financialData": {
            "targetMeanPrice": 60,
            "targetHighPrice": 75,
            "targetLowPrice": 41,
            "financialCurrency": "USD",
        },
        "recommendationTrend": {"trend": [{"period": "0m", "strongBuy": 4, "buy": 9, "hold": 6, "sell": 1}]},
        "upgradeDowngradeHistory": {
            "history": [{"epochGradeDate": soon - 40 * 86_400, "firm": "Abel", "toGrade": "Buy", "action": "up"}]
        },
        "majorHoldersBreakdown": {"institutionsPercentHeld": 0.64},
        "defaultKeyStatistics": {"shortPercentOfFloat": 0.12},
    }
    report = brief("KO", data=None, only=["summary", "market_view", "catalysts", "bear", "coverage"])
    assert is_whole(report) and "$60.00" in words_of(report, "market_view") and "12.0" in words_of(report, "bear")
    assert "next report date" in words_of(report, "catalysts") and "$0.80" in words_of(report, "catalysts")
    assert coverage_of(report)["Analysts' figures"][2] == "0"


@needs_recordings
@pytest.mark.parametrize("symbol", ["AAPL", "NVDA", "QQQ"])
def test_recorded_companies_and_funds_pass_whole(symbol):
    assert is_whole(brief(symbol, data=RECORDINGS, as_of="2026-03-13"))


@needs_recordings
def test_a_bank_is_told_by_its_deposits_and_not_its_debt(tmp_path):
    for name in ("prices/JPM.csv.gz", "prices/manifest.json", "sec/companyfacts-recent-only/CIK0000019617.json.gz"):
        (target := tmp_path / name.replace("-recent-only", "")).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(RECORDINGS / name, target)
    assert json.loads(gzip.decompress(target.read_bytes()))["entityName"].startswith("JPM")
    report = brief("JPM", data=tmp_path, as_of="2026-03-13")
    assert is_whole(report) and "deposits" in words_of(report, "financials") and "debt" not in words_of(report, "bear")


def test_a_follow_up_gets_the_section_that_it_names(zorvane):
    case = demo("and the bear case?", follows=zorvane)
    assert is_whole(case) and ids(case) == ["bear"] and words_of(case, "bear") == words_of(zorvane, "bear")


def test_a_follow_up_may_ask_for_a_figure_or_for_another_company(zorvane):
    assert zorvane.extracted_request.formulas == ["brief(ZORV)"]
    assert demo("and its P/E?", follows=zorvane).summary.startswith("Zorvane's P/E was 18.9")
    assert demo("what about Pemvolo?", follows=zorvane).extracted_request.formulas == ["brief(PEMV)"]


def test_a_brief_is_not_passed_off_as_one_of_an_earlier_day(zorvane):
    report = demo("and a year ago?", follows=zorvane)
    assert orders.OF_THE_CUTOFF in report.warnings and "on 1 March 2012" in words_of(report, "also_asked")


def test_a_price_beside_should_i_buy_is_not_dropped_in_silence():
    request = planned("Should I buy IBM at $40?")
    assert "$40" in " ".join([request.message or "", *request.notes])


def test_the_brief_is_of_the_company_that_it_was_asked_of():
    report = demo("How did Apple do in 2011, and should I buy IBM?")
    assert report.summary.startswith("On 1 March 2013, IBM") and "Apple's total" in words_of(report, "also_asked")


@pytest.mark.parametrize("question", ["What was IBM's volatility in 2011, and should I buy it?", "and in 2011?"])
def test_a_brief_that_was_paused_under_format_1_is_resumed(question):
    old = {"question": question, "as_of": "2013-03-01", "tickers": ["IBM"], "period": "year:2011"}
    old |= {"metrics": ["annualized_volatility"], "companies": [{"symbol": "IBM", "name": "IBM"}], "yes_or_no": False}
    own = {"id": "also_asked", "title": "Your question", "tools": list(write_ups.TOOLS), "write_up": "also_asked"}
    order = Order(
        request=old | {"topics": ["performance", "brief"]},
        also_asked=old | {"topics": ["performance"]},
        subject={"symbol": "IBM", "name": "IBM"},
        sections=[own, *outline.chosen(outline.built_in(), ["price"], {})],
        provider="mock",
    )
    with open_store() as store:
        claim = store.work.start(order, Settings.load(SAMPLE_FOLDER).source)
        store.work.release(claim, "paused")
    report = resumed(claim.run_id)
    assert is_whole(report) and re.match(r"IBM's annualized volatility was \S+ in 2011", words_of(report, "also_asked"))
    assert "brief(IBM)" in report.extracted_request.formulas and not report.extracted_request.model_extra


def test_a_case_says_which_of_its_sections_were_left_out():
    assert "left out: the business, financial health" in words_of(brief(only=["price", "bear"]), "bear")


def test_stale_accounts_make_no_case():
    report = brief(as_of="2016-01-04", only=["financials", "bull"])
    assert (
        is_whole(report) and "revenue" in words_of(report, "financials") and "revenue" not in words_of(report, "bull")
    )
