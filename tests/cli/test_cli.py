import json
import subprocess
import sys

import pytest

from support.data import make_folder, rows, weekdays
from support.yahoo import chart_body
from tieout.cli import startup
from tieout.cli.main import main
from tieout.mcp.child import Child


def test_the_demo_runs_with_no_network_and_says_that_its_data_is_old(stdio, tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tieout", "demo"], cwd=tmp_path, capture_output=True, text=True, errors="replace"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "old sample data" in done.stdout and "Check passed" in done.stdout
    assert len(list((tmp_path / "output").glob("*.png"))) == 1


def test_help_imports_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tieout", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "ask" in done.stdout and "argparse" in imported
    assert not imported & {"yfinance", "pandas", "matplotlib", "numpy", "mcp", "pydantic"}


@pytest.mark.parametrize(
    ("arguments", "status", "field"),
    [
        (["demo", "IBM price"], 0, "facts"),
        (["plan", "IBM", "in", "2012", "--as-of", "2013-01-01"], 0, "tickers"),
        (["demo", "How did it do?"], 1, "errors"),
        (["ask", ""], 2, "errors"),
        (["ask", "IBM price", "--data", "nowhere"], 2, "errors"),
    ],
)
def test_json_is_all_that_reaches_stdout_and_the_status_tells_the_outcome(capsys, arguments, status, field):
    assert main([*arguments, "--json"]) == status
    assert json.loads(capsys.readouterr().out)[field]


def test_a_dead_network_is_not_an_unknown_ticker_and_points_to_the_demo(capsys, yahoo):
    yahoo.stop()
    assert main(["ask", "Apple's price"]) == 1
    printed = capsys.readouterr().out
    assert "cannot be reached" in printed and "tieout demo" in printed and "unknown" not in printed


def test_a_name_stays_text_in_the_terminal(capsys, tmp_path):
    folder = make_folder(tmp_path, {"KO": {"name": "[red]Co\x1b[2Jke[/x]"}}, KO=rows(weekdays("2024-01-02", 2), [1, 1]))
    assert main(["ask", "KO price", "--data", str(folder)]) == 0
    printed = capsys.readouterr().out
    assert "[red]Co" in printed and "\x1b" not in printed


def test_doctor_tries_yahoo_for_real(capsys, yahoo):
    yahoo.charts["AAPL"] = chart_body("AAPL", rows(weekdays("2024-01-02", 2), [1, 1]))
    assert main(["doctor"]) == 0 and yahoo.downloads == ["AAPL"]
    yahoo.stop()
    assert main(["doctor"]) == 1
    assert "Check the connection" in capsys.readouterr().out


def test_doctor_names_the_file_that_cannot_be_read(capsys, tmp_path):
    folder = make_folder(tmp_path, KO=rows(["2024-01-02", "2024-02-31"], [1, 1]))
    assert main(["doctor", "--data", str(folder)]) == 1
    assert "KO.csv, line 3" in capsys.readouterr().out


def test_the_api_is_not_opened_to_other_machines(capsys):
    assert main(["serve", "--host", "0.0.0.0"]) == 2
    assert "127.0.0.1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("env_file", "flags", "status"), [("TIEOUT_MCP=inprocess", [], 0), ("", ["--as-of", "soon"], 2)]
)
def test_a_tool_server_that_was_started_early_and_is_not_needed_is_stopped(
    stdio, monkeypatch, tmp_path, env_file, flags, status
):
    started = []
    monkeypatch.setattr(startup, "Child", lambda: started.append(Child()) or started[0])
    monkeypatch.setattr(startup, "defer_validators", lambda: None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(env_file)
    assert main(["ask", "IBM's price", "--demo", *flags]) == status
    assert started[0].process.poll() is not None
