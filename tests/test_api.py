import sys
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from tieout.api.app import create_app
from tieout.pipeline import child
from tieout.settings import SAMPLE_FOLDER, Settings


@pytest.fixture(scope="module")
def api():
    with TestClient(create_app(Settings.load(SAMPLE_FOLDER), hosts={"testserver", "localhost"})) as client:
        yield client


def test_analyze_gives_a_checked_report_whose_chart_can_be_fetched(api):
    report = api.post("/analyze", json={"prompt": "Chart IBM and Apple in 2011", "as_of": "2012-06-01"}).json()
    assert report["success"] and report["check"]["passed"] and report["as_of"] == "2012-06-01"
    assert report["metrics"]["IBM"]["total_return"] == pytest.approx(0.274, abs=0.001)
    assert api.get(report["charts"][0]["url"]).content[:4] == b"\x89PNG"


def test_plan_gives_the_request(api):
    plan = api.post("/plan", json={"prompt": "IBM last year"}).json()
    assert (plan["tickers"], plan["start_date"], plan["topics"]) == (["IBM"], "2012-01-01", ["performance"])


def test_health_lists_the_tools_that_were_discovered(api):
    assert "compare_performance" in api.get("/health").json()["tools"]


@pytest.mark.parametrize("prompt", ["How did it do?", "Price of ZZZZ"])
def test_a_question_back_or_missing_data_is_a_200(api, prompt):
    response = api.post("/analyze", json={"prompt": prompt})
    assert (response.status_code, response.json()["success"]) == (200, False)


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": {}}, 422),
        ({"json": {"prompt": ""}}, 422),
        ({"json": {"prompt": "x" * 2001}}, 422),
        ({"json": {"prompt": "IBM", "as_of": "soon"}}, 422),
        ({"json": {"prompt": "IBM", "data": "/etc"}}, 422),
        ({"content": b"{"}, 422),
        ({"content": b" " * 1_000_001}, 413),
        ({"content": iter([b" " * 600_000] * 2)}, 413),
        ({"json": {"prompt": "IBM"}, "headers": {"host": "elsewhere.example"}}, 403),
        ({"json": {"prompt": "IBM"}, "headers": {"origin": "https://elsewhere.example"}}, 403),
    ],
)
def test_a_bad_request_is_refused_in_the_one_error_shape(api, request_, status):
    response = api.post("/analyze", **request_)
    assert response.status_code == status and set(response.json()["errors"][0]) == {"code", "message"}


@pytest.mark.parametrize("name", ["..%2F.env", "notes.txt", "ibm-price-000000000000.png"])
def test_the_chart_route_serves_only_charts(api, name):
    assert api.get(f"/charts/{name}").status_code == 404


def test_a_tool_server_that_cannot_be_revived_is_a_503(monkeypatch):
    monkeypatch.setattr(child.Child.__init__, "__defaults__", ((sys.executable, "-S", "-c", "pass"),))
    with TestClient(create_app(replace(Settings.load(SAMPLE_FOLDER), mcp="stdio"))) as api:
        assert api.post("/analyze", json={"prompt": "IBM price"}).status_code == 503
        assert api.get("/health").status_code == 503
