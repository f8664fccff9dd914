"""The app's screens without a browser, against a real API server, and its parts."""

import json
import subprocess
import sys
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import tieout_ui
from support.data import demo
from support.loopback import free_port, wait_for
from tieout.settings import SAMPLE_FOLDER
from tieout.sources.files.holdings import read_holdings
from tieout_ui import actions, charts, sheet, words
from tieout_ui.api import Api, ApiError, segment
from tieout_ui.cards import Cards
from tieout_ui.screens.portfolio import as_csv


@contextmanager
def serving(folder, *flags):
    port = free_port()
    command = [sys.executable, "-m", "tieout", "serve", "--port", str(port), "--data", folder, *flags]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(f"http://127.0.0.1:{port}/health")
            yield Api(f"http://127.0.0.1:{port}")
        finally:
            server.kill()


@pytest.fixture(scope="module")
def api():
    with serving(SAMPLE_FOLDER) as served:
        yield served


@pytest.fixture
def run(api, monkeypatch):
    """Runs one function of the app as a visitor's page. What it returns is the session's `result`."""
    monkeypatch.setenv("TIEOUT_API_URL", api.url)

    def page_of(module, function, **session):
        script = f"import streamlit, tieout_ui.{module} as m; streamlit.session_state.result = m.{function}()"
        page = AppTest.from_string(script, default_timeout=90)
        for name, value in session.items():
            page.session_state[name] = value
        return page.run()

    return page_of


def shown(page):
    assert not page.exception
    sheets = [
        json.dumps(json.loads(each.proto.json)["blocks"], ensure_ascii=False) for each in page.get("bidi_component")
    ]
    return " ".join([*sheets, *(each.proto.body for each in page.get("html"))])


def press(page, label):
    return next(each for each in page.button if each.label == label).click().run()


def assert_the_examples_work(run, api, cutoff=None):
    def example(name):
        return run("examples", name, cutoff=cutoff).session_state.result

    holdings, as_of = as_csv(example("holdings"), "weight").decode(), cutoff and str(cutoff)
    asked = [{"prompt": each} for each in example("questions").values()]
    asked += [{"prompt": each, "holdings": holdings} for each in example("portfolio_questions").values()]
    for body in asked:
        report = api.post("/analyze", body | {"as_of": as_of})
        assert report["success"] and report["check"]["passed"] and not report["extracted_request"]["ignored"], body
    claims = api.post("/check", {"text": example("paragraph"), "as_of": as_of})["claims"]
    assert [claim["verdict"] for claim in claims] == ["supported"] * 3 + ["contradicted"]
    return len(asked)


@pytest.mark.parametrize("cutoff", [None, date(2010, 6, 1)])
def test_every_example_works_on_the_demo(run, api, cutoff):
    assert assert_the_examples_work(run, api, cutoff) == 10


def test_the_examples_work_on_a_folder_of_unknown_symbols_that_ends_long_ago(run, monkeypatch, tmp_path):
    (tmp_path / "prices").mkdir()
    for symbol, source in (("ALL", "IBM"), ("QZQ", "MSFT")):
        (tmp_path / "prices" / f"{symbol}.csv.gz").write_bytes(
            (SAMPLE_FOLDER / "prices" / f"{source}.csv.gz").read_bytes()
        )
    with serving(tmp_path) as own:
        monkeypatch.setenv("TIEOUT_API_URL", own.url)
        assert assert_the_examples_work(run, own) == 8


def test_a_dead_api_is_said_plainly(monkeypatch):
    monkeypatch.setenv("TIEOUT_API_URL", f"http://127.0.0.1:{free_port()}")
    page = AppTest.from_file(str(Path(tieout_ui.__file__).with_name("app.py")), default_timeout=60).run()
    assert "Start Tieout again with: tieout ui" in shown(page)


def test_a_cutoff_that_is_cleared_is_not_inherited_by_a_follow_up(run):
    page = run("screens.ask", "draw", cutoff=date(2011, 6, 1))
    for question in ("Apple's price", "and IBM's?"):
        page.chat_input[0].set_value(question).run()
        assert page.session_state.conversation.turns[-1].done.wait(60)
        page.session_state.cutoff = None
        page.run()
    assert [turn.report["as_of"] for turn in page.session_state.conversation.turns] == ["2011-06-01", "2013-03-01"]


def test_two_briefs_are_set_side_by_side(run, api):
    for as_of in ("2013-03-01", "2012-09-28"):
        api.post("/research", {"ticker": "QUOR", "as_of": as_of, "sections": ["valuation"]})
    page = run("screens.changes", "between_briefs")
    page.selectbox[0].set_value(("QUOR", "demo")).run()
    assert all(
        each in shown(page) for each in ("from 28 September 2012 to 1 March 2013", "Market cap", "Invented data")
    )


def test_opening_the_watch_list_moves_no_mark_and_its_button_does(run, api):
    page = run("screens.changes", "watch_list")
    assert "No symbol is watched" in shown(page)
    page.text_input[0].input("ZORV")
    page.date_input[0].set_value(date(2013, 1, 15))
    assert "to $46.94 on 1 March 2013" in shown(press(page, "Watch"))
    assert api.get("/watch")[0]["last_look"] != "2013-03-01"
    assert "$44.55" not in shown(press(page, "Mark as seen")) and api.get("/watch")[0]["last_look"] == "2013-03-01"
    assert "No symbol is watched" in shown(press(page, "ZORV"))


def test_a_thesis_is_recorded_scored_and_deleted(run, api):
    page = run("screens.theses", "draw")
    page.text_input[0].input("IBM is great")
    assert 'class="note error"' in shown(press(page, "Record"))
    page.text_input[0].input("IBM beats Microsoft in 2012")
    page.number_input[0].set_value(70)
    assert '"text": "+5.9%", "verdict": "supported", "facts": ["IBM.total_return' in shown(press(page, "Record"))
    assert api.get("/theses")["theses"][0]["probability"] == 0.7
    assert "No thesis is recorded" in shown(press(page, "Delete it, with its verdict"))


@pytest.mark.parametrize("run_id", ["..", "../health", "?", "a/b"])
def test_a_link_cannot_name_another_route(api, run_id):
    with pytest.raises(ApiError, match="run"):
        api.get(f"/runs/{segment(run_id)}")


@pytest.mark.parametrize(
    ("question", "kinds", "value", "written"),
    [
        ("Chart Apple's price in 2012", ["line"], 532.1729, "$%,.2f"),
        ("Plot Apple's drawdown in 2012", ["line"], -23.9, "%,.1f%%"),
        ("Candlestick chart of IBM for 2012 with the RSI", ["candlestick", "line", "bar"], 191.55, "$%,.2f"),
        ("Zorvane's revenue from 2009 to 2012", ["bar"], 3.2657, "$%,.2fbn"),
        ("Apple's golden crosses since 2008", ["line", "scatter"], 430.47, "$%,.2f"),
    ],
)
def test_a_chart_keeps_its_values_and_their_unit(question, kinds, value, written):
    series = charts.option(demo(question).charts[0].model_dump(mode="json"))[0]["series"]
    last = series[0]["data"][-1]
    assert list(dict.fromkeys(each["type"] for each in series)) == kinds
    assert (last[1] if isinstance(last, list) else last) == pytest.approx(value, rel=0.005)
    assert series[0]["tooltip"]["valueFormatter"] == written


def test_a_heat_map_puts_each_pair_in_its_place():
    chart = demo("Correlation of Apple, IBM and Google in 2010").charts[0]
    cells = charts.option(chart.model_dump(mode="json"))[0]["series"][0]["data"]
    assert {"name": "AAPL and IBM", "value": [1, 0, round(chart.grid.values[0][1], 2)]} in cells and len(cells) == 9


def test_pence_are_never_shown_as_pounds():
    assert words.value(8678.0, "price", "GBp") == "8,678.00p"
    assert charts.Unit.of("price", "GBp", [8678.0]).exact == "%,.2fp"


def test_a_card_leads_down_to_the_filed_figures(api):
    facts = {each["id"]: each for each in demo("Zorvane's P/E").model_dump(mode="json")["facts"]}
    ratio = next(name for name, fact in facts.items() if fact["metric"] == "pe_ratio")
    cards = Cards(facts, api.get("/metrics"))
    reached = cards.reached_from([ratio])
    assert reached[ratio]["label"] == "P/E" and cards.label("sma_50") == "50-day simple moving average"
    assert any("10-K filed" in card.get("source", "") and card["value"] == "$2.48" for card in reached.values())


@pytest.mark.parametrize(
    ("source", "link"), [("SEC 10-K: https://www.sec.gov/a", "https://www.sec.gov/a"), ("x: javascript:alert(1)", None)]
)
def test_a_card_links_only_to_the_web(source, link):
    fact = demo("Apple's price").model_dump(mode="json")["facts"][0] | {"source": source}
    assert Cards({"id": fact}).reached_from(["id"])["id"]["link"] == link


def test_a_wrong_figure_shows_through_the_advice_around_it():
    marks = [{"span": (7, 9), "verdict": "contradicted"}, {"span": (0, 13), "verdict": "flagged"}]
    pieces = [(each["text"], each.get("verdict")) for each in sheet.text("Buy at $9 now.", marks)["pieces"]]
    assert pieces == [("Buy at ", "flagged"), ("$9", "contradicted"), (" now", "flagged"), (".", None)]


def test_a_cell_with_no_fact_sorts_by_what_it_shows():
    cells = ["-2.5%", "$950m", "$1.20 billion", "5 March 2012", "n/a"]
    assert [sheet.cell(each)["sort"] for each in cells] == [-0.025, 9.5e8, 1.2e9, "2012-03-05", None]


def test_an_unknown_cost_is_not_shown_as_free():
    step = {"kind": "model", "input_tokens": 10, "output_tokens": 5, "cost_usd": 0.01}
    assert actions.spent([step, step | {"cost_usd": None}]) == "2 steps, 30 tokens, cost unknown"


@pytest.mark.parametrize(
    ("typed", "size", "held"),
    [
        ("AAPL 60%\n\nCoca-Cola, 40%", "weight", {"AAPL": 0.6, "KO": 0.4}),
        ("MSFT\t1,200\nBRK.B: 3", "shares", {"MSFT": 1200, "BRK-B": 3}),
        ("AAPL\nIBM", "weight", {"AAPL": None, "IBM": None}),
    ],
)
def test_typed_holdings_are_read_as_a_file_is(typed, size, held):
    assert {each.symbol: getattr(each, size) for each in read_holdings(as_csv(typed, size)).holdings} == held
