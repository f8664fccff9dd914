"""Right answers on real prices."""

import json
import re
import shutil

import numpy as np
import pytest

import tieout
from support.data import RECORDINGS, call_tool, needs_recordings, recorded, value
from support.yahoo import chart_body, rows_of
from tieout.sources.files.prices import read_prices
from tieout.sources.folder import Folder
from tieout.sources.repair import repaired

pytestmark = needs_recordings
QUESTION = "Compare Apple with Microsoft during 2024 and plot their normalized returns"


def test_the_headline_question_gives_the_same_figures_from_the_folder_and_through_yfinance(yahoo, stdio):
    for symbol in ("AAPL", "MSFT"):
        yahoo.charts[symbol] = chart_body(symbol, rows_of(RECORDINGS / "prices" / f"{symbol}.csv.gz"))
    local, remote = tieout.ask(QUESTION, data=RECORDINGS), tieout.ask(QUESTION)
    assert local.summary == "Apple's total return was +30.7% in 2024, ahead of +12.9% for Microsoft."
    assert remote.text == local.text and remote.check.passed and remote.chart_path
    assert sorted(yahoo.downloads) == ["AAPL", "MSFT"]


def test_the_yearly_returns_are_those_of_the_recordings_notes():
    table = re.findall(
        r"^\| (\S+)((?: \| -?\d+\.\d\d){6}) \|$", (RECORDINGS / "prices" / "README.md").read_text(), re.M
    )
    assert len(table) == 5
    for symbol, cells in table:
        facts = recorded(f"Yearly returns of {symbol} from 2020 to 2025").facts
        ours = [
            fact.value * 100
            for fact in facts
            if fact.metric == ("price_return" if symbol[0] == "^" else "total_return")
        ]
        assert ours == pytest.approx([float(cell) for cell in cells.split("|")[1:]], abs=0.005)


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("Did Disney beat SPY in 2024?", r"No\. Disney's .* \+24\.4% in 2024, below .* \+24\.9%"),
        ("SAP.DE in 2024", r"For SAP \(SAP\.DE\) the data ends on 27 March 2024"),
        ("CRWV against SPY for 2025", r".* starts on 28 March 2025.* \+23\.8% for the SPDR"),
        ("Which was less volatile in 2024, Bitcoin or SPY?", r"The SPDR .* had the lower .* 53\.4% for Bitcoin"),
        ("AMD's best day in 2016", r"[^.]* \+52\.3%[^.]* 22 April 2016"),
        ("How did HSBC do in 2024?", r"HSBC's price return was"),
        ("brk.b and BRK-B price on 2024-12-31", r"Berkshire Hathaway \(BRK-B\) closed at \$453\.28 [^;]*$"),
    ],
)
def test_the_first_sentence_answers(question, opening):
    report = recorded(question)
    assert re.match(opening, report.summary) and report.check.passed, report.summary


@pytest.mark.parametrize("symbol", ["HSBA.L", "AZN.L"])
def test_an_adjusted_close_that_omits_dividends_is_not_a_total_return(symbol):
    report = recorded(f"Total return of {symbol} in 2023")
    assert report.metrics[symbol].total_return is None and "omits its dividends" in report.summary


def test_nvidia_before_its_split_has_the_price_of_the_time():
    assert value(recorded("Nvidia's price", as_of="2024-03-01"), "NVDA", "close") == pytest.approx(822.79, abs=0.005)


def test_no_sound_series_is_repaired_or_flagged():
    folder = Folder(RECORDINGS)
    histories = [folder.history(each.symbol, None) for each in folder.info().listings]
    # Yahoo filled a few sessions of these with the close before, on no volume.
    stale = {each.symbol: len(each.missing) for each in histories if each.notes or len(each.missing)}
    assert stale == {"AZN.L": 1, "HSBA.L": 1, "RELIANCE.NS": 1, "SAP.DE": 11}


def test_no_real_move_is_taken_for_a_fault_even_with_no_volume_to_bear_it_out():
    folder = Folder(RECORDINGS)
    for listing in folder.info().listings:
        history = folder.history(listing.symbol, None)
        bare = repaired(listing, "test", history.days, {"close": history.columns["close"]})
        assert (len(bare.days), len(bare.breaks)) == (len(history.days), 0), listing.symbol


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        ("AET-L-1d-100x-error", "AET.L"),
        ("4063-T-1d-bad-stock-split", "4063.T"),
        ("CNE-L-1d-bad-stock-split", "CNE.L"),
        ("4063-T-1d-bad-div", "4063.T"),
        ("8TRA-DE-1d-missing-div-adjust", "8TRA.DE"),
    ],
)
def test_a_faulty_series_is_repaired_and_its_mended_twin_left_alone(tmp_path, name, symbol):
    faulty, fixed = (RECORDINGS / "prices" / "awkward" / f"{name}{end}.csv" for end in ("", "-fixed"))
    (tmp_path / "prices").mkdir()
    histories = []
    for path in (faulty, fixed):
        shutil.copyfile(path, tmp_path / "prices" / f"{symbol}.csv")
        histories.append(Folder(tmp_path).history(symbol, None))
    ours, right = histories[0].columns, read_prices(fixed)[1]
    assert ours["close"] == pytest.approx(right["close"], rel=1e-4)
    # One twin's adjusted close disagrees with its own dividends, so the split day's step is what can be compared.
    steps = [np.diff(np.log(each["adjusted"])) for each in (ours, right)]
    days = right["splits"][1:] > 0 if "bad-div" in name else slice(None)
    assert steps[0][days] == pytest.approx(steps[1][days], abs=1e-4)
    assert [any("withheld" not in note.text for note in each.notes) for each in histories] == [True, False]


def test_every_recorded_chart_reply_is_read_with_its_currency(yahoo):
    for symbol, currency in {
        "OCDO.L": "GBp",
        "ORSTED.CO": "DKK",
        "BTC-USD": "USD",
        "GC=F": "USD",
        "TSLA": "USD",
    }.items():
        yahoo.charts[symbol] = json.loads((RECORDINGS / "yahoo" / f"chart-{symbol}.json").read_text())
        reply = call_tool("get_quote", data=None, symbols=[symbol]).structured_content
        assert next(fact for fact in reply["facts"] if fact["metric"] == "close")["currency"] == currency


def test_no_real_leap_is_taken_for_a_fault_on_the_day_itself():
    """Then it is the last row, and only its own trading can bear it out."""
    folder = Folder(RECORDINGS)
    for listing in folder.info().listings:
        history = folder.history(listing.symbol, None)
        for place in np.flatnonzero(np.abs(np.diff(np.log(history.columns["close"]))) > 0.1) + 1:
            span = slice(max(place - 60, 0), place + 1)
            then = repaired(listing, "test", history.days[span], {k: v[span] for k, v in history.columns.items()})
            assert then.day(-1) == history.day(place), listing.symbol
