"""Who gets in, through the real commands."""

import asyncio
import json

import httpx2
import pytest
from fastapi.testclient import TestClient
from mcp.client.oauth import BearerAuth

import tieout
from mcp import Client
from support.commands import served
from tieout.api import guard
from tieout.api.app import create_app
from tieout.cli.main import main
from tieout.research.researcher import Researcher
from tieout.settings import SAMPLE_FOLDER, Settings

KEY = "a-long-secret"
BEARER = {"Authorization": f"Bearer {KEY}"}


async def close_of_ibm(url):
    async with Client(f"{url}/mcp", auth=BearerAuth(KEY)) as client:
        return (await client.call_tool("get_quote", {"symbols": ["IBM"]})).structured_content["facts"][0]["value"]


@pytest.mark.parametrize("command", [["serve"], ["ui"], ["mcp", "--http"]])
def test_another_address_needs_a_key(command, capsys):
    assert main([*command, "--demo", "--host", "0.0.0.0"]) == 2 and "TIEOUT_API_KEY" in capsys.readouterr().err


def test_the_key_guards_the_routes_and_mcp_and_stays_out_of_the_log(monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_API_KEY", KEY)
    with served(tmp_path / "log", "serve") as url:
        paths = httpx2.get(f"{url}/openapi.json").json()["paths"]
        for path, method in [("/mcp", "post"), *((each, verb) for each in paths for verb in paths[each])]:
            for headers in ({}, {"Authorization": "Bearer wrong"}):
                assert httpx2.request(method, url + path, headers=headers).status_code == 401, path
        answered = httpx2.post(f"{url}/analyze", json={"prompt": "IBM price"}, headers={"X-API-Key": KEY}, timeout=60)
        httpx2.get(f"{url}/runs/{KEY}?key={KEY}", headers=BEARER)
        assert asyncio.run(close_of_ibm(url)) == answered.json()["facts"][0]["value"]
    entries = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()[1:]]
    (entry,) = [each for each in entries if each["request_id"] == answered.json()["request_id"]]
    assert (entry["route"], entry["status"]) == ("/analyze", 200) and KEY not in json.dumps(entries)


def test_mcp_over_http_serves_our_own_client_and_refuses_strangers(monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_API_KEY", KEY)
    with served(tmp_path / "log", "mcp", "--http") as url:
        refusals = [{}, BEARER | {"Host": "elsewhere.example"}, BEARER | {"Origin": "https://elsewhere.example"}]
        assert [httpx2.post(f"{url}/mcp", json={}, headers=each).status_code for each in refusals] == [401, 403, 403]
        monkeypatch.setenv("TIEOUT_MCP", f"{url}/mcp")
        assert tieout.ask("Chart IBM in 2011").check.passed


def test_beyond_loopback_any_name_is_ours_but_no_other_sites_page():
    api = TestClient(create_app(Settings.load(SAMPLE_FOLDER).replace(api_key=KEY)), base_url="http://team.example:8000")
    origins = ({}, {"Origin": "http://team.example:8000"}, {"Origin": "http://elsewhere.example"}, {"Origin": "null"})
    assert [api.get("/providers", headers=BEARER | each).status_code for each in origins] == [200, 200, 403, 403]


def test_past_the_rate_limit_a_caller_is_told_how_long_to_wait():
    app = create_app(Settings.load(SAMPLE_FOLDER).replace(rate_limit=3))
    replies = [TestClient(app).get("/providers") for _ in range(4)]
    assert [each.status_code for each in replies] == [200, 200, 200, 429] and 0 < int(
        replies[3].headers["retry-after"]
    ) <= 20
    assert TestClient(app, client=("10.0.0.2", 1)).get("/providers").status_code == 200


def test_a_busy_server_refuses_work_and_still_lets_it_be_stopped(monkeypatch):
    monkeypatch.setattr(guard, "MAX_REQUESTS_IN_HAND", 0)
    api = TestClient(create_app(Settings.load(SAMPLE_FOLDER)))
    refused = api.post("/analyze", json={"prompt": "IBM"})
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "2")
    assert api.post("/runs/0000/cancel").status_code == 404


def test_a_fault_has_the_one_error_shape_and_tells_no_secret(monkeypatch):
    monkeypatch.setattr(Researcher, "plan", lambda *_: 1 / 0)
    response = TestClient(create_app(Settings.load(SAMPLE_FOLDER))).post("/plan", json={"prompt": "IBM"})
    assert response.status_code == 500 and response.headers["x-request-id"] in response.json()["errors"][0]["message"]
    assert "division" not in response.text
