"""Peers are chosen by rule, and compared over one window."""

from datetime import date, timedelta

import numpy as np
import pytest

import tieout
from support.data import (
    RECORDINGS,
    answered,
    call_tool,
    falsified,
    make_folder,
    needs_recordings,
    recomputed,
    rows,
    value,
    weekdays,
)
from support.sec import CONTACT
from support.team import until
from support.world import FIRST_CIK, World
from support.yahoo import chart_body
from tieout.english import directory, industries
from tieout.settings import SAMPLE_FOLDER

DAYS = weekdays("2023-12-29", 263)


def prices(growth, volume=1_000, days=DAYS):
    """They start and end at 100 times 1 and 1 + growth, and wobble between."""
    wobble = np.random.default_rng(int(volume)).normal(0, 0.3, len(days)) * np.sin(np.linspace(0, np.pi, len(days)))
    return rows(
        days, (np.linspace(100, 100 + 100 * growth, len(days)) + wobble).round(2).tolist(), volume=[volume] * len(days)
    )


def peers_of(symbol, folder, **more):
    arguments = {"period": "year:2024", "as_of": "2024-12-31"} | more
    (group,) = call_tool("compare_peers", folder, symbols=[symbol], **arguments).structured_content["groups"]
    return [(peer["symbol"], peer["reason"]) for peer in group["peers"]]


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    files = {
        "JPM": prices(0.2, 1_000), "BAC": prices(0.1, 300), "WFC": prices(0.3, 900), "C": prices(0.05, 2_000),
        "GS": prices(0.5, 1_001), "TD": prices(0.1, days=DAYS[100:]), "KO": prices(0.1),
    }  # fmt: skip
    return make_folder(tmp_path_factory.mktemp("banks"), **files)


def test_the_industry_comes_first_nearest_in_size_and_a_new_listing_does_not_shorten_the_window(banks):
    assert peers_of("JPM", banks) == [("WFC", "industry"), ("C", "industry"), ("BAC", "industry")]


def test_the_sector_makes_up_three_and_no_more(banks):
    assert peers_of("GS", banks) == [("JPM", "sector"), ("WFC", "sector"), ("C", "sector")]


def test_an_issuer_has_one_listing_and_is_not_its_own_peer(tmp_path):
    folder = make_folder(tmp_path, GOOGL=prices(0.1, 500), GOOG=prices(0.1, 1_000), META=prices(0.2, 1_000))
    assert peers_of("GOOGL", folder) == [("META", "industry")] and peers_of("META", folder) == [("GOOGL", "industry")]


def test_a_folder_can_name_its_own_industries(tmp_path):
    manifest = {symbol: {"industry": "Kites"} for symbol in ("AAA", "BBB")}
    assert peers_of("AAA", make_folder(tmp_path, manifest, AAA=prices(0), BBB=prices(0), CCC=prices(0))) == [
        ("BBB", "industry")
    ]


def test_rank_median_and_correlation(banks):
    report = answered("How did JPM do against its peers in 2024?", banks, as_of="2024-12-31")
    assert report.summary.startswith(
        "In 2024, JPMorgan Chase (JPM) ranked 2nd of 4 on total return, highest first, at +20.0%; the JPM "
        "peer median was +10.0%."
    )
    assert {fact.symbol for fact in report.facts if fact.params.get("benchmark") == "JPM"} == {"WFC", "C", "BAC"}
    assert "Passed over" in " ".join(report.warnings) and len(report.charts[0].lines) == 4
    for true, false in (("2nd of 4", "1st of 4"), ("2nd of 4", "2nd of 5"), ("median was +10.0%", "median was +20.0%")):
        assert falsified(report, true, false) == "failed"
    recomputed("compare_peers", banks, symbols=["JPM"], period="year:2024", as_of="2024-12-31")


@pytest.mark.parametrize(("rank", "leader"), [("highest", "Wells Fargo (WFC)"), ("lowest", "Citigroup (C)")])
def test_the_one_that_leads_its_peers_comes_first_and_is_checked(banks, rank, leader):
    report = tieout.calc(f'peers(JPM, 2024, rank="{rank}", chart="none")', data=banks, as_of="2024-12-31")
    assert report.summary.startswith(f"Among them, {leader} had the {rank} total return") and report.check.passed
    assert falsified(report, f"the {rank}", "the lowest" if rank == "highest" else "the highest") == "failed"


@pytest.mark.parametrize("question", ["Compare JPM with its peers KO and GS", "JPM's return, with KO and GS as peers"])
def test_the_users_own_list_overrides(banks, question):
    report = answered(f"{question} in 2024, no chart", banks, as_of="2024-12-31")
    assert (
        value(report, "JPM:PEERS", "total_return") == pytest.approx(0.3)
        and value(report, "BAC", "total_return") is None
    )


@pytest.mark.parametrize(("symbol", "words"), [("KO", "No other company"), ("^GSPC", "is no company")])
def test_with_no_peers_the_answer_says_what_to_do(tmp_path, symbol, words):
    report = tieout.ask(f"{symbol} peers", data=make_folder(tmp_path, **{symbol: prices(0)}), as_of="2024-12-31")
    assert not report.success and words in report.summary


@pytest.fixture
def drinks(yahoo):
    days = [day for day in weekdays(str(date.today() - timedelta(days=500)), 400) if day < str(date.today())]
    volumes = {"KO": 1_000, "PEP": 9_000, "MNST": 1_100, "KDP": 3_000, "FIZZ": 10}
    yahoo.charts |= {symbol: chart_body(symbol, prices(0.1, volume, days)) for symbol, volume in volumes.items()}
    yahoo.profiles["KO"] = {
        "assetProfile": {"industry": "Soft Drinks", "industryKey": "soft"},
        "summaryDetail": {"marketCap": 300e9},
    }
    yahoo.members["soft"] = {"PEP": 250e9, "FIZZ": 4e9, "KDP": 45e9}
    return yahoo


def test_with_a_network_industry_and_size_come_from_yahoo(drinks):
    assert [symbol for symbol, _ in peers_of("KO", None, period="last_6_months", as_of=None)] == ["PEP", "KDP", "FIZZ"]
    assert "$250.00 billion" in answered("KO's peers, no chart", None).text


def test_todays_sizes_do_not_reach_a_past_cutoff(drinks):
    past = str(date.today() - timedelta(days=60))
    assert [symbol for symbol, _ in peers_of("KO", None, period="last_6_months", as_of=past)] == ["MNST", "KDP", "PEP"]


def test_the_table_covers_some_600_issuers_each_once():
    symbols = industries.listed_symbols()
    assert all(map(directory.entry, symbols))
    assert len({industries.issuer_of(directory.listing_of(symbol)) for symbol in symbols}) == len(symbols) > 600


@needs_recordings
@pytest.mark.parametrize(
    ("symbol", "industry"),
    [
        ("KO", {"PEP"}),
        ("JPM", {"BAC", "WFC", "C"}),
        ("NVDA", {"AMD", "INTC", "AVGO", "QCOM", "MU"}),
        ("GOOGL", {"META"}),
    ],
)
def test_recorded_peers(symbol, industry):
    peers = dict(peers_of(symbol, RECORDINGS, period="year:2025", as_of="2026-03-13"))
    assert {each for each, reason in peers.items() if reason == "industry"} == industry and "GOOG" not in peers


def test_statements_and_the_industry_are_asked_for_without_waiting_for_prices(stand_in, monkeypatch):
    """The subject's prices are held back until all that can go beside them has been asked for, and so are a peer's."""
    world, waited_for = World(3), []
    for service in ("YAHOO", "SEC"):
        stand_in(service, world)
    monkeypatch.setenv("TIEOUT_SEC_CONTACT", CONTACT)
    respond, (subject, peer, _) = world.respond, world.symbols
    beside = {subject: ["/industries/", f"CIK{FIRST_CIK}"], peer: [f"CIK{FIRST_CIK + 1}"]}

    def holding_back(path, *rest):
        for wanted in beside.get(path.partition("/chart/")[2][:4], ()):
            waited_for.append(until(lambda wanted=wanted: any(wanted in call[1] for call in world.calls), 6))
        return respond(path, *rest)

    world.respond = holding_back
    assert len(peers_of(subject, None, period="last_6_months", as_of=None)) == 2 and len(waited_for) == 3


def test_a_short_window_of_prices_does_not_change_the_period_of_a_filed_figures_median_and_rank():
    report = answered("Compare ZORV with its peers over the last 10 years, no chart", SAMPLE_FOLDER)
    filed = [each for each in report.facts if "revenue_growth" in (each.metric, each.params.get("metric"))]
    assert any(each.params.get("cut_short") for each in report.facts) and report.check.passed
    assert {"peer_rank", "ZORV:PEERS"} <= {name for each in filed for name in (each.metric, each.symbol)}
    assert not any(each.params.get("cut_short") for each in filed)
