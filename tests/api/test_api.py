import base64
import json
import sqlite3
import sys
import time
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from support.briefs import SHORT
from tieout.api.app import create_app
from tieout.mcp import child
from tieout.settings import SAMPLE_FOLDER, Settings

JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def api():
    with TestClient(create_app(Settings.load(SAMPLE_FOLDER), hosts={"testserver", "localhost"})) as client:
        yield client


def test_analyze_gives_a_checked_report_whose_chart_can_be_fetched(api):
    report = api.post("/analyze", json={"prompt": "Chart IBM and Apple in 2011", "as_of": "2012-06-01"}).json()
    assert report["success"] and report["check"]["passed"] and report["as_of"] == "2012-06-01"
    assert report["metrics"]["IBM"]["total_return"] == pytest.approx(0.274, abs=0.001)
    assert api.get(report["charts"][0]["url"]).content[:4] == b"\x89PNG"


def test_a_front_can_name_a_facts_metric_and_series(api):
    report = api.post("/analyze", json={"prompt": "Apple's price return in 2012"}).json()
    fact = next(each for each in report["facts"] if each["metric"] == "price_return")
    series = api.get(f"/runs/{report['request_id']}/series").json()[fact["inputs"][0]]
    assert (series["first"], series["last"]) == (["2011-12-30", 405], ["2012-12-31", 532.1729])
    assert api.get("/metrics").json()["price_return"] == "price return"


def test_a_report_is_rendered_with_its_stored_series_and_a_chart_zoomed(api):
    report = api.post("/analyze", json={"prompt": "Compare Apple with Microsoft during 2012"}).json()
    view = {"blocks": [{"kind": "report", "report": report}, {"kind": "heading", "text": "<b>"}]}
    whole = api.post("/render", json=view).json()
    assert all(each in whole["html"] for each in ("251 values", ">Mar<", "&lt;b&gt;")) and "a.figure" in whole["style"]
    assert ">Mar<" not in api.post("/render", json=view | {"zoom": {0: [50, 100]}}).json()["html"]
    api.delete(f"/runs/{report['request_id']}")
    assert "A series of daily values" in api.post("/render", json=view).json()["html"]
    report["charts"][0]["lines"] = []
    assert api.post("/render", json=view).status_code == 422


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
        ({"content": rb'{"prompt": "IBM", "follows": {"notes": ["\ud800"]}}', "headers": JSON}, 422),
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
    with TestClient(create_app(Settings.load(SAMPLE_FOLDER).replace(mcp="stdio"))) as api:
        assert api.post("/analyze", json={"prompt": "IBM price"}).status_code == 503
        assert api.get("/health").status_code == 503


def events_of(response):
    blocks = [dict(line.split(": ", 1) for line in block.splitlines()) for block in response.text.strip().split("\n\n")]
    return [(block["event"], json.loads(block["data"])) for block in blocks if "event" in block]


def test_a_run_is_stored_under_the_requests_id_and_can_be_followed_listed_and_deleted(api):
    response = api.post("/analyze", json={"prompt": "Chart Meta in 2012"})
    run_id = response.headers["x-request-id"]
    assert api.get(f"/runs/{run_id}").json() == response.json() and api.get("/history/meta").json()[0]["id"] == run_id
    assert api.post("/plan", json={"prompt": "and its volatility?", "follows": run_id}).json()["tickers"] == ["META"]
    assert api.delete(f"/runs/{run_id}").status_code == 204 and api.get(f"/runs/{run_id}").status_code == 404
    assert api.post("/analyze", json={"prompt": "and IBM?", "follows": run_id}).status_code == 404


def test_a_chart_whose_file_is_gone_is_drawn_again(api):
    chart = api.post("/analyze", json={"prompt": "Chart IBM in 2010"}).json()["charts"][0]
    image = Path(chart["path"]).read_bytes()
    Path(chart["path"]).unlink()
    assert api.get(chart["url"]).content == image


def test_a_streamed_question_tells_its_steps_and_then_its_report(api):
    *steps, last = events_of(api.post("/analyze/stream", json={"prompt": "IBM price"}))
    assert [step["kind"] for _, step in steps] == ["planner", "critic", "tool", "writer", "checker"]
    assert last[0] == "report" and last[1]["check"]["passed"]
    assert (
        events_of(api.post("/analyze/stream", json={"prompt": "IBM", "provider": "x"}))[0][1]["errors"][0]["code"]
        == "bad_provider"
    )


def test_a_job_ends_in_the_report_that_waiting_gives(api):
    body = {"ticker": "zorv", "sections": SHORT, "without": {"news": ["get_news"]}}
    accepted = api.post("/research/async", json=body)
    job = accepted.json()["job_id"]
    events = events_of(api.get(f"/runs/{job}/events"))
    assert accepted.status_code == 202 and [name for name, _ in events[-2:]] == ["status", "report"]
    status = api.get(accepted.headers["location"]).json()
    assert status["status"] == "done" and status["report"] == events[-1][1]
    assert status["report"]["content_hash"] == api.post("/research", json=body).json()["content_hash"]
    assert [api.post(f"/runs/{job}/{action}").status_code for action in ("pause", "cancel", "resume")] == [409] * 3


def test_a_job_shows_its_finished_sections_and_can_be_cancelled_and_resumed(model, tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path))
    model.drafts = ["stall"]
    outline = "- valuation\n- {id: news, instructions: ''}"
    with TestClient(create_app(Settings.load(SAMPLE_FOLDER))) as api:
        job = api.post("/research/async", json={"ticker": "ZORV", "provider": "openai", "outline": outline}).json()[
            "job_id"
        ]
        while not (model.briefs and (parts := api.get(f"/research/status/{job}").json()["parts"])):
            time.sleep(0.05)
        assert [part["sections"][0]["id"] for part in parts] == ["news"] and api.get(f"/runs/{job}").status_code == 409
        assert api.post(f"/runs/{job}/cancel").json()["stopping"] == "cancelled"
        events = events_of(api.get(f"/runs/{job}/events"))
        assert events[0][0] == "section" and events[-1][1]["status"] == "cancelled"
        assert api.post(f"/runs/{job}/resume").status_code == 202
        assert events_of(api.get(f"/runs/{job}/events"))[-1][1]["check"]["passed"] and len(model.briefs) == 1


def test_a_typed_key_serves_one_request_and_is_kept_nowhere(model, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path))
    caplog.set_level("DEBUG", "tieout")
    typed, asked = {"X-Provider-Key": "sk-typed"}, {"prompt": "Apple in 2012", "provider": "openai"}
    with TestClient(create_app(Settings.load(SAMPLE_FOLDER))) as api:
        replies = [
            api.post("/analyze", json=asked | {"model": "my-model"}, headers=typed),
            api.post("/analyze", json=asked),
        ]
        job = api.post(
            "/research/async", json={"ticker": "ZORV", "provider": "openai", "sections": ["valuation"]}, headers=typed
        )
        replies.append(api.get(f"/runs/{job.json()['job_id']}/events"))
        assert api.post("/analyze", json={"prompt": "IBM"}, headers=typed).status_code == 422  # for no vendor named
        stored = [api.get(f"/runs/{run['id']}").text for run in api.get("/runs").json()]
    sent = [(headers["authorization"], request["model"]) for headers, request in model.requests]
    assert sent == [("Bearer sk-typed", "my-model"), ("Bearer secret-openai", "gpt-6-luna")]
    assert model.briefs[-1][0]["authorization"] == "Bearer sk-typed"
    with closing(sqlite3.connect(tmp_path / "tieout.db")) as raw:
        orders = [
            zlib.decompress(each).decode()
            for (each,) in raw.execute("SELECT brief_order FROM runs WHERE kind = 'brief'")
        ]
    assert orders and "sk-typed" not in "".join([*orders, *stored, *(each.text for each in replies), caplog.text])


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/analyze", {"prompt": "IBM", "provider": "local", "model": "http://127.0.0.1:9/v1"}),
        ("/analyze", {"prompt": "IBM", "base_url": "http://127.0.0.1:9"}),
        ("/research", {"ticker": "IBM", "outline": "/etc/passwd"}),
        ("/research", {"ticker": "../../secret"}),
        ("/research/async", {"ticker": "IBM", "provider": "openai"}),
        ("/tools/get_quote", {"symbols": ["IBM"], "data": "/etc"}),
        ("/tools/get_quote", {"symbols": "IBM", "date": "soon"}),
    ],
)
def test_no_request_names_a_path_or_an_address_or_starts_what_cannot_run(api, path, body):
    response = api.post(path, json=body)
    assert response.status_code == 422 and response.json()["errors"][0]["message"]


def test_one_tool_can_be_listed_and_called(api):
    assert (
        "symbols"
        in {tool["name"]: tool for tool in api.get("/mcp/tools").json()}["get_quote"]["input_schema"]["properties"]
    )
    drawn = api.post("/tools/plot_chart", json={"symbols": ["IBM"]}).json()
    assert drawn["success"] and base64.b64decode(drawn["images"][0])[:4] == b"\x89PNG"
    missing = api.post("/tools/get_quote", json={"symbols": ["ZZZZ"]}).json()
    assert not missing["success"] and missing["errors"] and api.post("/tools/rm", json={}).status_code == 404


def test_a_wrong_figure_is_fixed(api):
    assert (
        api.post("/check/fix", json={"text": "IBM returned 12.3% in 2011."}).json()["text"]
        == "IBM returned 27.4% in 2011."
    )


def test_an_export_is_a_download_that_verifies_until_it_is_edited(api):
    marked_up, run_id = (
        api.post("/analyze", json={"prompt": f"How did IBM do in 2011?{more}"}).json()["request_id"]
        for more in (" <script>alert(1)</script>", "")
    )
    assert b"<script>alert" not in api.get(f"/runs/{marked_up}/export").content
    page = api.get(f"/runs/{run_id}/export")
    assert page.headers["content-disposition"].startswith("attachment")
    assert api.post("/verify", content=page.content).json()["passed"]
    assert api.post("/verify", content=page.content.replace(b"+27.4%", b"+72.4%", 1)).json()["status"] == "altered"
    assert "0.274" in api.get(f"/runs/{run_id}/export", params={"format": "csv", "table": 1}).text
    assert api.get(f"/runs/{run_id}/export", params={"format": "csv", "table": 9}).status_code == 422
