"""Each SDK for real, against a loopback server."""

import json

import pytest

import tieout
from support.data import demo, value
from support.models import plan
from tieout.cli.main import main
from tieout.settings import SAMPLE_FOLDER

QUESTION = "How did Apple do in 2012? No chart."
every_provider = pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "local"])
each_sdk = pytest.mark.parametrize("provider", ["openai", "anthropic"])


def model_steps(report):
    return [step for step in report.trace if step.kind == "model" and step.arguments["purpose"] != "write"]


@every_provider
def test_a_models_plan_is_resolved_by_code_and_its_cost_traced(model, provider):
    model.replies = [plan("performance(AAPL, previous_year)")]
    report = demo("How did the Cupertino giant do last year?", provider=provider)
    request, (step,) = report.extracted_request, model_steps(report)
    assert (request.tickers, str(request.start_date), request.provider) == (["AAPL"], "2012-01-01", provider)
    assert report.check.passed and (step.input_tokens, step.output_tokens) == (1000, 50)
    assert step.cost_usd is None if provider == "local" else step.cost_usd > 0


@each_sdk
def test_the_schema_is_flat_closed_and_wholly_required(model, provider):
    demo(QUESTION, provider=provider)
    body = model.requests[0][1]
    schema = (
        body["output_config"]["format"]["schema"]
        if provider == "anthropic"
        else body["response_format"]["json_schema"]["schema"]
    )
    assert schema["additionalProperties"] is False and set(schema["required"]) == set(schema["properties"])
    assert not {"oneOf", "anyOf", "$ref"} & set(json.dumps(schema).split('"')) and "temperature" not in body


def test_an_unknown_price_is_not_zero(model, monkeypatch):
    monkeypatch.setenv("TIEOUT_OPENAI_MODEL", "a-model-of-next-year")
    assert model_steps(demo(QUESTION, provider="openai"))[0].cost_usd is None


def test_a_key_alone_starts_no_spending_and_the_caller_beats_the_environment(model, monkeypatch):
    assert demo(QUESTION).extracted_request.provider == "mock" and not model.requests
    monkeypatch.setenv("LLM_PROVIDER", "gemini")
    assert [demo(QUESTION, provider=each).extracted_request.provider for each in (None, "mock")] == ["gemini", "mock"]


@every_provider
def test_each_key_goes_only_to_its_own_vendor(model, monkeypatch, provider):
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-openai-org")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: secret-openai-gateway")
    demo(QUESTION, provider=provider)
    sent = json.dumps(model.requests + model.briefs)
    assert {name for name in ("openai", "anthropic", "gemini") if f"secret-{name}" in sent} == {provider} - {"local"}


def test_the_general_key_is_only_for_the_provider_named_beside_it(model, monkeypatch):
    for name in ("OPENAI_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("LLM_PROVIDER", "gemini")
    monkeypatch.setenv("LLM_API_KEY", "secret-general")
    demo(QUESTION, provider="local")
    assert "secret-general" not in json.dumps(model.requests)
    demo(QUESTION)
    assert "secret-general" in json.dumps(model.requests)
    with pytest.raises(tieout.TieoutError, match="Set OPENAI_API_KEY"):
        demo(QUESTION, provider="openai")


@each_sdk
def test_a_refused_key_is_an_error_that_names_the_variable_and_not_the_key(model, provider):
    model.replies = [401]
    with pytest.raises(tieout.TieoutError, match=f"{provider.upper()}_API_KEY") as caught:
        demo(QUESTION, provider=provider)
    assert "secret" not in str(caught.value)


@each_sdk
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("refusal", "declined"), ("truncated", "cut off"), ("stall", "timed out"), (429, "429"), (503, "503"),
        (404, "404"), ("rubbish", "reply was not"), ("{not json", "not valid"), (None, "could not be reached"),
    ],
)  # fmt: skip
def test_a_failing_model_falls_back_to_the_rules_with_a_warning(model, monkeypatch, provider, reply, cause):
    monkeypatch.setenv("TIEOUT_MODEL_TIMEOUT", "0.3" if reply == "stall" else "30")
    model.replies = [reply or model.stop()]
    report = demo(QUESTION, provider=provider)
    assert report.check.passed and report.extracted_request.provider == "mock"
    assert any(cause in warning for warning in report.warnings)
    assert model_steps(report)[-1].outcome == "error" and "secret" not in report.model_dump_json()


@each_sdk
@pytest.mark.parametrize(
    "invalid", ["{}", plan("performance(AAPL, whenever)"), '{"outcome": "answer", "formulas": []}']
)
def test_invalid_output_gets_one_repair(model, provider, invalid):
    model.replies = [invalid, plan()]
    report = demo(QUESTION, provider=provider)
    assert report.extracted_request.provider == provider
    assert [step.arguments["purpose"] for step in model_steps(report)] == ["plan", "repair"]
    model.replies, model.requests = [invalid], []
    assert demo(QUESTION, provider=provider).extracted_request.provider == "mock" and len(model.requests) == 2


def test_an_enum_in_another_case_is_accepted(model):
    model.replies = [plan(outcome="Answer")]
    assert demo(QUESTION, provider="anthropic").extracted_request.provider == "anthropic"


@pytest.mark.parametrize("symbol", ["ZRBLX", '"../../Zorblax"'])
def test_a_symbol_that_the_model_gives_and_code_cannot_place_brings_no_answer(model, symbol):
    model.replies = [plan(f"performance({symbol}, 2012)")]
    report = demo("How did that gadget maker's stock do in 2012?", provider="openai")
    assert report.extracted_request.outcome == "clarify" and not report.facts


def test_sums_come_from_the_question_and_not_from_the_model(model):
    model.replies = [plan("invested_value(AAPL, since(2009), amount=25000)")]
    report = demo("What's $2,500 in Apple since 2009 worth?", provider="openai")
    assert value(report, "AAPL", "amount_invested") == 2500


def test_the_rule_critic_corrects_a_models_plan_and_says_so(model):
    model.replies = [plan("performance([AAPL, TSLA], 2011)")]
    report = demo("Compare Apple and IBM in 2012, no chart", provider="openai")
    assert (report.extracted_request.tickers, report.extracted_request.period) == (["AAPL", "IBM"], "year:2012")
    assert any("corrected" in warning for warning in report.warnings)
    found = next(step.detail for step in report.trace if step.kind == "critic")
    assert all(each in found for each in ("IBM", "2012", "TSLA"))


def test_the_critics_model_pass_makes_one_revision_and_its_failure_costs_a_warning(model, monkeypatch):
    monkeypatch.setenv("CRITIC_ENABLED", "true")
    question = "How did the Cupertino giant do in 2012?"
    model.replies = [plan(f"performance({each}, 2012)") for each in ("IBM", "AAPL", "MSFT")]
    assert demo(question, provider="openai").extracted_request.tickers == ["AAPL"] and len(model.requests) == 2
    model.replies = [plan(), 500]
    report = demo(question, provider="openai")
    assert report.success and any("model pass was skipped" in warning for warning in report.warnings)


def test_doctor_tries_each_provider_that_is_set_up(model, monkeypatch, capsys):
    monkeypatch.delenv("GEMINI_API_KEY")
    model.replies = [401]
    assert main(["doctor", "--data", str(SAMPLE_FOLDER), "--json"]) == 1
    checks = {check["name"]: check for check in json.loads(capsys.readouterr().out)["checks"]}
    assert "ANTHROPIC_API_KEY" in checks["Provider anthropic"]["detail"]
    assert [checks[f"Provider {name}"]["status"] for name in ("mock (the default)", "openai", "gemini")] == [
        "ok",
        "failed",
        "skipped",
    ]


@pytest.mark.parametrize(
    ("provider", "settings", "effort"),
    [
        ("openai", {}, "low"),
        ("anthropic", {}, "low"),
        ("gemini", {}, "low"),
        ("openai", {"TIEOUT_OPENAI_MODEL": "one-that-does-not-think"}, None),
        ("anthropic", {"TIEOUT_ANTHROPIC_MODEL": "another", "TIEOUT_MODEL_EFFORT": "High"}, "high"),
    ],
)
def test_a_model_is_told_how_long_to_think_and_has_room_to(model, monkeypatch, provider, settings, effort):
    for name, setting in settings.items():
        monkeypatch.setenv(name, setting)
    demo(QUESTION, provider=provider)
    for _, body in (*model.requests, *model.briefs):
        assert body.get("reasoning_effort", body.get("output_config", {}).get("effort")) == effort
        assert body.get("max_tokens", body.get("max_completion_tokens")) == 8_000
    assert model.requests and model.briefs
