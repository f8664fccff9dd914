"""Requests of format 1, whose fields came before formulas."""

import json
from datetime import date

import pytest

from support.data import ROOT
from tieout.domain.facts import Listing
from tieout.domain.format_1 import without_defaults
from tieout.domain.request import AnalysisRequest
from tieout.english.directory import KnownListings
from tieout.planner import rules
from tieout.render.export.bundle import Bundle

TODAY = date(2013, 3, 1)
HELD = KnownListings([Listing(symbol=each, name=each) for each in ("AAPL", "IBM")], is_a_folder=True)
PAIR = {"tickers": ["AAPL", "IBM"], "period": "year:2012", "topics": ["performance"], "metrics": ["total_return"]}
ABOVE = {"conditions": [{"metric": "total_return", "side": "above", "level": 0.1}]}


def test_an_old_export_keeps_its_hashes():
    report = Bundle.model_validate(json.loads((ROOT / "tests/fixtures/format_1/answer.json").read_bytes()))
    assert (report.format_version, report.digest(), report.part_hashes()) == (
        1,
        report.content_hash,
        report.export.parts,
    )


def test_a_part_that_was_there_with_all_its_defaults_still_counts():
    whole = {
        "filings": {"action": "list", "forms": []},
        "weights": {},
        "dividends": False,
        "threshold": 0.0,
        "rank": None,
    }
    lean = {"filings": {}, "dividends": False, "threshold": 0.0}
    assert without_defaults(whole) == without_defaults(lean) == lean


@pytest.mark.parametrize(
    ("old", "question", "formula"),
    [
        (PAIR | {"screen": ABOVE}, "And in 2011?", "[s for s in [AAPL, IBM] if total_return(s, 2011) > percent(10)]"),
        (
            PAIR | {"tickers": [], "screen": ABOVE | {"among": "folder_stocks"}},
            "And in 2011?",
            "[s for s in stocks if total_return(s, 2011) > percent(10)]",
        ),
        (
            {"tickers": ["AAPL", "IBM"], "topics": ["valuation"], "metrics": ["pe_ratio"], "rank": "lowest"},
            "And in 2011?",
            "min([AAPL, IBM], key=lambda s: pe_ratio(s, 2011))",
        ),
        (
            {"tickers": ["AAPL"], "topics": ["valuation"], "metrics": ["dcf_value"], "assumptions": {"growth": 0.08}},
            "What about IBM?",
            "scenarios(IBM, growth=0.08)",
        ),
        (
            {"tickers": ["AAPL", "IBM"], "topics": ["portfolio"], "weights": {"AAPL": 0.6, "IBM": 0.4}},
            "And in 2011?",
            "portfolio([AAPL, IBM], 2011, weights=[0.6, 0.4])",
        ),
        (
            {
                "tickers": ["AAPL"],
                "topics": ["fundamentals"],
                "metrics": ["revenue"],
                "fiscal_periods": ["last_4_years"],
            },
            "What about IBM?",
            "[revenue(IBM, p) for p in fiscal_years(IBM, last_4_years)]",
        ),
        (
            {"tickers": ["AAPL"], "topics": ["fundamentals"], "statements": ["balance"]},
            "What about IBM?",
            'statements(IBM, kinds="balance")',
        ),
        (
            {"tickers": ["AAPL"], "period": "year:2012", "topics": ["news", "performance"], "asks_why": True},
            "What about IBM?",
            "move(IBM, 2012)",
        ),
    ],
)
def test_a_new_question_follows_it_and_keeps_its_terms(old, question, formula):
    earlier = AnalysisRequest.model_validate(old | {"as_of": TODAY})
    assert rules.plan(question, TODAY, HELD, earlier).formulas == [formula]
