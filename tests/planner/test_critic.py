"""A scripted model plans through the real adapters, rightly and wrongly, what the rules alone decline."""

import asyncio
import json
from datetime import date

import pytest

from support.data import demo
from support.models import plan
from tieout.domain import catalogue
from tieout.domain.formula import parse, text_of
from tieout.domain.formula.functions import VIEWS
from tieout.english.reader import NOTHING_HELD
from tieout.planner import modelled, rules
from tieout.planner.planner import Planner
from tieout.settings import Settings
from tieout.trace import Trace

TODAY = date(2026, 6, 15)
# Each question has words that the grammar lacks. Its right formula comes first, and then faulty ones.
PLANS = {
    "Did Apple trounce Microsoft in 2024?": [
        "total_return(AAPL, 2024) > total_return(MSFT, 2024)",
        "total_return(MSFT, 2024) > total_return(AAPL, 2024)",
        "total_return(AAPL, 2023) > total_return(MSFT, 2023)",
        "total_return(AAPL, 2024) > total_return(MSFT)",
        "total_return(AAPL, 2024) > total_return(NVDA, 2024)",
        "total_return(AAPL, 2024) - total_return(MSFT, 2024) > percent(10)",
        "performance([AAPL, MSFT], 2024)",
    ],
    "Did the Cupertino giant's stock beat Microsoft in 2024?": [
        "total_return(MSFT, 2024) < total_return(AAPL, 2024)",
        "total_return(MSFT, 2024) > total_return(AAPL, 2024)",
        "total_return(AAPL, 2024) < total_return(MSFT, 2024)",
        "not total_return(AAPL, 2024) > total_return(MSFT, 2024)",
        "revenue(AAPL, 2024) > revenue(MSFT, 2024)",
        "total_return(MSFT, 2024) > 0",
    ],
    "Is Apple cheaper than the Redmond giant on dividend yield?": [
        "dividend_yield(AAPL) > dividend_yield(MSFT)",
        "dividend_yield(AAPL) < dividend_yield(MSFT)",
    ],
    "Is Apple's P/E not above the Redmond giant's?": [
        "pe_ratio(AAPL) <= pe_ratio(MSFT)",
        "pe_ratio(AAPL) > pe_ratio(MSFT)",
    ],
    "Did the Cupertino giant's stock fall more than 10% in 2022?": [
        "total_return(AAPL, 2022) < percent(-10)",
        "total_return(AAPL, 2022) > percent(10)",
        "total_return(AAPL, 2022) < percent(10)",
        "total_return(AAPL, 2022) > percent(-10)",
        "total_return(AAPL, 2022) < percent(-20)",
    ],
    "Did the Cupertino giant's debt fall in 2023?": [
        "change(total_debt(AAPL, FY2023)) < 0",
        "change(total_debt(AAPL, FY2023)) > 0",
        "total_debt(AAPL, FY2023)",
    ],
    "Which of Nvidia, AMD and the Cupertino giant have gross margin above 60% and no debt?": [
        "[s for s in [NVDA, AMD, AAPL] if gross_margin(s) > 0.6 and total_debt(s) <= 0]",
        "[s for s in [NVDA, AMD, AAPL] if gross_margin(s) > 0.6]",
        "[s for s in [NVDA, AMD, AAPL] if gross_margin(s) > 0.6 or total_debt(s) <= 0]",
        "[s for s in [NVDA, AMD, AAPL] if gross_margin(s) <= 0.6 and total_debt(s) <= 0]",
        "[s for s in [NVDA, AMD, AAPL] if gross_margin(s) > 0.6 and total_debt(s) > 0]",
        "[s for s in [NVDA, AMD, AAPL] if gross_margin(s) > 60 and total_debt(s) <= 0]",
        "[s for s in [NVDA, AAPL] if gross_margin(s) > 0.6 and total_debt(s) <= 0]",
        "[s for s in [NVDA, AMD] if gross_margin(s) > 0.6 and total_debt(s) <= 0]",
    ],
    "The Cupertino giant's operating cash flow minus capex, divided by revenue, in fiscal 2024": [
        "(operating_cash_flow(AAPL, FY2024) - capex(AAPL, FY2024)) / revenue(AAPL, FY2024)",
        "(operating_cash_flow(AAPL, FY2024) + capex(AAPL, FY2024)) / revenue(AAPL, FY2024)",
        "(capex(AAPL, FY2024) - operating_cash_flow(AAPL, FY2024)) / revenue(AAPL, FY2024)",
        "revenue(AAPL, FY2024) / (operating_cash_flow(AAPL, FY2024) - capex(AAPL, FY2024))",
        "(operating_cash_flow(AAPL, FY2024) - capex(AAPL, FY2024)) / revenue(AAPL)",
        "(operating_cash_flow(AAPL, FY2024) - capex(AAPL, FY2024) * 0.79) / revenue(AAPL, FY2024)",
        "(operating_cash_flow(AAPL, FY2024) - capex(AAPL, FY2024) * 4) / revenue(AAPL, FY2024)",
    ],
    "What percent of Apple's revenue is munched by R&D in 2024?": [
        "share(research_and_development(AAPL, FY2024), revenue(AAPL, FY2024))",
        "share(revenue(AAPL, FY2024), research_and_development(AAPL, FY2024))",
        "share(capex(AAPL, FY2024), revenue(AAPL, FY2024))",
    ],
    "How much less revenue did the Redmond giant have than Apple?": [
        "revenue(AAPL) - revenue(MSFT)",
        "revenue(MSFT) - revenue(AAPL)",
        "revenue(AAPL) + revenue(MSFT)",
    ],
    "The Cupertino giant's revenue growth from 2021 to 2024": [
        "growth(revenue(AAPL, FY2021), revenue(AAPL, FY2024))",
        "growth(revenue(AAPL, FY2024), revenue(AAPL, FY2021))",
        "growth(revenue(AAPL, FY2024))",
    ],
    "Is the Cupertino giant's P/E over the Redmond outfit's?": [
        "pe_ratio(AAPL) > pe_ratio(MSFT)",
        "pe_ratio(AAPL) < pe_ratio(MSFT)",
    ],
    "Did Apple's revenue dwarf Microsoft's in 2024?": [
        "revenue(AAPL, FY2024) > revenue(MSFT, FY2024)",
        "revenue(MSFT, FY2024) > revenue(AAPL, FY2024)",
    ],
    "How did Microsoft do on the Cupertino giant's worst day in 2024?": [
        "total_return(MSFT, worst_day_date(AAPL, 2024))",
        "total_return(AAPL, worst_day_date(MSFT, 2024))",
    ],
    "Top two by revenue of Nvidia, AMD and the Cupertino giant": [
        "top([NVDA, AMD, AAPL], key=revenue, n=2)",
        "max([NVDA, AMD, AAPL], key=revenue)",
    ],
    "The Cupertino giant's sequential revenue growth in Q2 2025": [
        "growth(revenue(AAPL, FY2025_Q2), quarters=1)",
        "growth(revenue(AAPL, FY2025_Q2))",
    ],
    "The Cupertino giant's net cash": ["-net_debt(AAPL)", "net_debt(AAPL)", "cash(AAPL)"],
    "The Cupertino giant's free cash flow per share": ["per_share(free_cash_flow(AAPL))", "free_cash_flow(AAPL)"],
    "Which has the lowest P/E, Nvidia or the Cupertino giant?": [
        "min([NVDA, AAPL], key=lambda s: pe_ratio(s))",
        "max([NVDA, AAPL], key=lambda s: pe_ratio(s))",
    ],
    "The Cupertino giant's return in 2024 without dividends": [
        "price_return(AAPL, 2024)",
        "total_return(AAPL, 2024)",
        'price_return(AAPL, 2024, currency="EUR")',
    ],
    "How did a portfolio of 70% Nvidia and 30% the Cupertino giant do in 2024?": [
        "portfolio([NVDA, AAPL], 2024, weights=[0.7, 0.3])",
        "portfolio([NVDA, AAPL], 2024, weights=[0.3, 0.7])",
        "portfolio([AAPL, NVDA], 2024, weights=[0.7, 0.3])",
    ],
    "DCF of the Cupertino giant with 8% growth for 5 years, a 9% discount rate and 3% terminal growth": [
        "scenarios(AAPL, growth=0.08, years=5, discount=0.09, terminal_growth=0.03)",
        "scenarios(AAPL, growth=0.09, years=5, discount=0.08, terminal_growth=0.03)",
    ],
    "How did Nike do during the pandemic?": [
        'performance(NKE, between("2020-02", "2021-12"))',
        "performance(NKE)",
        'performance([NKE, SBUX], between("2020-02", "2021-12"))',
    ],
}


def planned(model, question, *formulas, follows=None, provider="openai"):
    async def run():
        planner = Planner(Settings.load())
        try:
            return (await planner.plan(question, TODAY, NOTHING_HELD, provider, follows, Trace())).request
        finally:
            await planner.close()

    model.replies = [plan(*formulas)]
    return asyncio.run(run())


@pytest.mark.parametrize("question", PLANS)
def test_a_sound_plan_of_what_the_rules_declined_is_used_and_says_that_a_model_read_it(model, question):
    assert rules.plan(question, TODAY).outcome != "answer"
    request = planned(model, question, PLANS[question][0])
    assert request.formulas == [text_of(parse(PLANS[question][0]))], request.notes
    assert "The model read" in request.notes[-1]


@pytest.mark.parametrize(("question", "faulty"), [(key, each) for key, plans in PLANS.items() for each in plans[1:]])
def test_a_plan_that_drops_invents_or_turns_round_gives_the_question_back(model, question, faulty):
    request = planned(model, question, faulty)
    assert request.outcome != "answer" and not request.formulas
    assert request.notes[-1].startswith("The model's plan was not used.")


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_companies_listed_the_other_way_round_do_not_turn_no_into_yes(model, provider):
    model.replies = [plan("total_return(AAPL, 2012) > total_return(MSFT, 2012)")]
    report = demo("Did Microsoft beat Apple in 2012?", provider=provider)
    assert report.summary.startswith("No.") and any("corrected" in each for each in report.warnings)


def test_the_same_meaning_in_another_spelling_draws_no_warning(model):
    request = planned(model, "Did Microsoft beat Apple in 2024?", "total_return(AAPL, 2024) < total_return(MSFT, 2024)")
    assert request.formulas == ["total_return(MSFT, 2024) > total_return(AAPL, 2024)"] and not request.notes


def test_a_model_that_declines_a_plain_question_does_not_stop_its_answer(model):
    model.replies = [plan(outcome="out_of_scope")]
    assert demo("How did Apple do in 2012? No chart.", provider="openai").success


@pytest.mark.parametrize(
    ("question", "formula"),
    [
        ("Apple's iPhone revenue", "revenue(AAPL)"),
        ("Apple's wearables revenue", "revenue(AAPL)"),
        ("How much revenue did Apple get from trinkets?", "revenue(AAPL)"),
        ("Implied volatility of the Cupertino giant", "annualized_volatility(AAPL)"),
        ("Will the Cupertino giant go up?", "performance(AAPL)"),
        ("Compare Apple and Zorblax", "performance(AAPL)"),
        ("What was its P/E?", "pe_ratio(AAPL)"),
    ],
)
def test_a_plan_that_quietly_answers_another_question_leaves_the_rules_refusal(model, question, formula):
    by_rules, request = rules.plan(question, TODAY), planned(model, question, formula)
    assert by_rules.outcome != "answer" and (request.outcome, request.message) == (by_rules.outcome, by_rules.message)


def test_a_faulty_formula_is_sent_back_with_its_cause(model):
    model.replies = [plan("total_retrun(AAPL, 2012)"), plan("total_return(AAPL, 2012)")]
    assert demo("The Cupertino giant's return in 2012", provider="openai").success
    assert "Did you mean total_return?" in model.requests[1][1]["messages"][-1]["content"]


def test_a_follow_up_is_sent_the_earlier_question_and_must_keep_its_formula(model):
    question = "What percent of Apple's revenue is munched by R&D in 2024?"
    right, turned, _ = (each.replace("AAPL", "MSFT") for each in PLANS[question])
    first = planned(model, question, PLANS[question][0])
    assert planned(model, "And Microsoft?", right, follows=first).formulas == [right]
    sent = model.requests[-1][1]["messages"][-1]["content"]
    assert question in sent and first.formulas[0] in sent
    for faulty in (turned, right.replace("2024", "2023"), "revenue(MSFT, FY2024)", "performance(MSFT, 2024)"):
        assert planned(model, "And Microsoft?", faulty, follows=first).outcome == "clarify"


def test_the_rules_can_go_on_from_a_models_plan_and_never_guess_at_it(model):
    plain = planned(model, "The Cupertino giant's revenue in 2024", "revenue(AAPL, FY2024)")
    assert rules.plan("And Microsoft?", TODAY, follows=plain).formulas == ["revenue(MSFT, FY2024)"]
    question = "What percent of Apple's revenue is munched by R&D in 2024?"
    worked = planned(model, question, PLANS[question][0])
    assert rules.plan("And its net income?", TODAY, follows=worked).formulas == ["net_income(AAPL, FY2024)"]
    for leaning in ("And Microsoft?", "And in 2023?", "How much did that grow?", "Is that higher than Microsoft's?"):
        assert rules.plan(leaning, TODAY, follows=worked).outcome == "clarify", leaning


def test_a_reply_to_a_question_back_is_not_planned_as_if_it_stood_alone(model):
    asked_back = rules.plan("What was the P/E in 2020?", TODAY)
    assert planned(model, "The Cupertino giant", "performance(AAPL)", follows=asked_back).outcome != "answer"


def test_a_whole_question_inherits_nothing_from_the_model_either(model):
    first = rules.plan("Apple's revenue in 2020", TODAY)
    request = planned(
        model, "Does Microsoft's P/E dwarf Intel's?", "pe_ratio(MSFT, 2020) > pe_ratio(INTC, 2020)", follows=first
    )
    assert request.outcome == "clarify"


def test_holdings_are_never_sent_to_a_model_nor_is_a_follow_up_of_them(model):
    holdings = [{"symbol": "IBM", "weight": 0.6}, {"symbol": "MSFT", "weight": 0.4}]
    first = demo("How did my portfolio do in 2012? No chart.", provider="openai", holdings=holdings)
    assert first.success and demo("And in 2011?", provider="openai", follows=first).success
    assert not model.requests and not model.briefs


def test_the_prompt_names_the_measures_and_views_and_its_examples_are_formulas():
    prompt = modelled.system_prompt()
    assert {*catalogue.computed("valuation", "performance"), "revenue"} <= set(prompt.split())
    assert all(f"{name}(" in prompt for name in VIEWS) and len(prompt) < 10_000
    examples = [each for line in prompt.splitlines() if line.startswith("{") for each in json.loads(line)["formulas"]]
    assert examples and [text_of(parse(each)) for each in examples] == examples
