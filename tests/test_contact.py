"""The SEC contact is asked for once, of a person, and then serves every front."""

import io
import json
import os
import stat
import subprocess
import sys
from datetime import date

import pytest
from fastapi.testclient import TestClient
from streamlit.testing.v1 import AppTest

import tieout
from support.accounts import Company, yahoo_reply
from support.briefs import brief
from support.loopback import free_port, wait_for
from support.sec import CONTACT, ticker_table
from tieout import contact
from tieout.api.app import create_app
from tieout.cli import sec_contact
from tieout.cli.main import main
from tieout.settings import SAMPLE_FOLDER, Settings

YEAR = date.today().year - 2
QUESTION = f"KO's revenue in {YEAR}"
THE_SECS, YAHOOS = "$7.00 billion", "$7.10 billion"


@pytest.fixture(autouse=True)
def filer(sec, yahoo):
    company = Company().annual(YEAR, {"Revenues": 7e9})
    sec.files |= ticker_table({"KO": 1}) | {"companyfacts/CIK0000000001.json": company.body()}
    yahoo.statements["KO"] = yahoo_reply("USD", annualTotalRevenue={f"{YEAR}-12-31": 7.1e9})


@pytest.fixture
def typing(monkeypatch, capsys):
    """Runs a command at a terminal, and gives all that it printed."""

    def run(command, *lines, piped=None):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{each}\n" for each in lines)))
        for name in ("stdin", "stdout", "stderr"):
            monkeypatch.setattr(getattr(sys, name), "isatty", lambda name=name: name != piped, raising=False)
        main(command)
        return "".join(capsys.readouterr())

    return run


def test_it_is_asked_until_it_is_sound_and_the_question_goes_on(typing, sec):
    printed = typing(["ask", QUESTION], "only@example.org", CONTACT)
    assert printed.count(sec_contact.PROMPT) == 2 and "not a name" in printed
    assert THE_SECS in printed and YAHOOS not in printed
    assert {each.headers["user-agent"] for each in sec.requests} == {CONTACT}
    assert sec_contact.PROMPT not in typing(["ask", QUESTION])
    assert os.name == "nt" or stat.S_IMODE((Settings.load().home / contact.FILE).stat().st_mode) == 0o600
    assert len(json.loads(typing(["runs", "--json"]))) == 2


def test_a_chat_asks_between_two_questions(typing):
    printed = typing(["chat"], QUESTION, CONTACT, QUESTION)
    assert printed.count(sec_contact.PROMPT) == 1 and THE_SECS in printed and YAHOOS not in printed


def test_a_brief_asks_before_it_starts(typing, sec):
    assert sec_contact.PROMPT in typing(["brief", "KO", "--only", "financials"], CONTACT) and sec.requests
    assert len(json.loads(typing(["runs", "--json"]))) == 1


def test_one_who_declines_gets_an_answer_and_is_not_asked_again(typing, sec):
    assert YAHOOS in typing(["ask", QUESTION], "")
    assert sec_contact.PROMPT not in typing(["ask", QUESTION]) and not sec.requests
    typing(["contact", "--forget"])
    assert sec_contact.PROMPT in typing(["ask", QUESTION])


@pytest.mark.parametrize(
    ("command", "piped"),
    [
        (["ask", QUESTION, "--json"], None),
        (["ask", QUESTION], "stdin"),
        (["ask", QUESTION], "stdout"),
        (["ask", "KO's price"], None),
        (["brief", "ZORV", "--demo", "--only", "financials"], None),
    ],
)
def test_it_is_not_asked_of_a_program_or_where_it_is_not_needed(typing, command, piped):
    assert sec_contact.PROMPT not in typing(command, CONTACT, piped=piped)
    assert not contact.current(Settings.load())


def test_the_environment_wins(typing, sec, monkeypatch):
    assert "Old Name old@example.org (remembered)" in typing(["contact", "Old", "Name", "old@example.org"])
    monkeypatch.setenv("TIEOUT_SEC_CONTACT", CONTACT)
    assert THE_SECS in typing(["ask", QUESTION]) and sec.requests[0].headers["user-agent"] == CONTACT


def test_a_running_tool_server_takes_it_up(stdio):
    assert tieout.ask(QUESTION).needs_sec_contact
    assert main(["contact", CONTACT]) == 0
    assert THE_SECS in (report := tieout.ask(QUESTION)).summary and not report.needs_sec_contact


def test_over_rest_it_can_be_given_once_and_never_read():
    with TestClient(create_app(Settings.load())) as client:
        assert client.get("/sec-contact").json() == {"is_set": False, "is_wanted": True}
        for bad in ("", "No Address", "A Name a@example.org\r\nX-Other: 1", "x" * 300 + " a@example.org"):
            assert client.put("/sec-contact", json={"contact": bad}).status_code == 422
        given = client.put("/sec-contact", json={"contact": CONTACT})
        assert given.json() == client.get("/sec-contact").json() == {"is_set": True, "is_wanted": False}
        assert client.put("/sec-contact", json={"contact": "Other One o@example.org"}).status_code == 409
        assert THE_SECS in client.post("/analyze", json={"prompt": QUESTION}).json()["summary"]
    assert contact.current(Settings.load()) == CONTACT


@pytest.mark.parametrize(
    "setting",
    [{"sec_contact": CONTACT}, {"data": SAMPLE_FOLDER}, {"mcp": "http://127.0.0.1/mcp"}, {"redis_url": "redis://"}],
)
def test_none_is_taken_where_it_would_not_be_used(setting):
    assert contact.can_be_given(Settings.load()) and not contact.can_be_given(Settings.load().replace(**setting))


@pytest.fixture
def served(monkeypatch):
    monkeypatch.setenv("TIEOUT_API_URL", url := f"http://127.0.0.1:{(port := free_port())}")
    with subprocess.Popen([sys.executable, "-m", "tieout", "serve", "--port", str(port)]) as server:
        try:
            wait_for(f"{url}/health")
            yield
        finally:
            server.kill()


def screen(name):
    return AppTest.from_string(f"import tieout_ui.screens.{name} as m; m.draw()", default_timeout=90)


def give(page, typed):
    page.text_input[0].set_value(typed)
    return next(each for each in page.button if each.label == "Save and go on").click().run()


def test_the_app_asks_and_then_answers_again(served):
    def answer():
        (turn,) = page.session_state["conversation"].turns
        assert turn.done.wait(90) and not page.run().exception
        return turn.report["summary"]

    page = screen("ask").run()
    page.chat_input[0].set_value(QUESTION).run()
    assert YAHOOS in answer()
    assert any("not a name" in each.proto.body for each in give(page, "nobody").get("html"))
    give(page, CONTACT)
    assert THE_SECS in answer() and not page.text_input


def test_the_app_asks_above_a_brief_and_then_orders_it_again(served):
    page, first = screen("brief"), brief("KO", data=None, only=["financials"]).request_id
    page.query_params["run"] = first
    assert not give(page.run(), CONTACT).exception and first not in page.query_params["run"]
