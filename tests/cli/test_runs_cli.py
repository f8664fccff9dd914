"""The commands brief, runs and chat."""

import io
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.data import demo
from tieout.cli.main import main
from tieout.research import images
from tieout.settings import Settings


@pytest.fixture
def tieout(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path))

    def run(*words, status=0):
        assert main(list(words)) == status
        return capsys.readouterr()

    return run


def test_a_brief_tells_its_progress_and_is_listed_shown_followed_and_deleted(tieout):
    written = tieout("brief", "ZORV", "--demo", "--only", "summary,price,news", "--without", "news:get_news")
    assert "[3/3]" in written.err and written.out.index("Price and technicals") < written.out.index("without get_news")
    (run,) = json.loads(tieout("runs", "--json", "list", "--symbol", "zorv").out)
    assert run["id"][:8] in tieout("runs").out and tieout("runs", "show", run["id"][:6]).out == written.out
    assert "18.9" in tieout("ask", "--follows", "last", "what is its P/E?").out  # on the demo's data, unasked
    assert "finished already" in tieout("runs", "resume", run["id"]).err
    assert "cannot be paused" in tieout("runs", "pause", run["id"], status=2).err
    tieout("runs", "delete", run["id"])
    assert "no run" in tieout("runs", "show", run["id"], status=2).err


@pytest.mark.draws
def test_a_stored_runs_chart_is_drawn_again(tieout):
    chart = Path(json.loads(tieout("demo", "Chart IBM in 2009", "--json").out)["chart_path"])
    chart.unlink()
    assert str(chart) in tieout("runs", "show", "last").out and chart.is_file()


def test_a_chat_carries_its_subject_on_and_outlives_a_bad_question(tieout, monkeypatch):
    lines = [
        "How did IBM do in 2011?",
        "x" * 2_001,
        "what is the weather?",
        "and Apple?",
        "new",
        "and in 2012?",
        "exit",
        "IBM",
    ]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines)))
    out, err = tieout("chat", "--demo")
    assert "+27.4%" in out and "+25.6%" in out and "limit" in err
    statuses = [run["status"] for run in json.loads(tieout("runs", "--json").out)]
    assert statuses == ["no_answer", "done", "no_answer", "done"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["brief", "--demo"], "Name from 1"),
        (["brief", "IBM", "--demo", "--without", "get_nws"], "nearest is get_news"),
        (["brief", "IBM", "--demo", "--sections", "absent.yaml"], "cannot be read"),
        (["brief", "IBM", "--demo", "--data", "."], "not both"),
        (["worker"], "TIEOUT_REDIS_URL"),
    ],
)
def test_a_wrong_call_stores_nothing(tieout, words, cause):
    assert cause in tieout(*words, status=2).err and json.loads(tieout("runs", "--json").out) == []


def test_the_output_folder_loses_only_its_oldest_charts(tmp_path):
    names = ["notes.png", *(f"ibm-price-{number:012}.png" for number in range(4))]
    for age, name in enumerate(names):
        (tmp_path / name).write_bytes(bytes(100))
        os.utime(tmp_path / name, (age, age))
    images.trim(tmp_path, 250)
    assert sorted(each.name for each in tmp_path.iterdir()) == [*names[3:], "notes.png"]


def test_the_output_folder_is_never_over_its_limit(tmp_path):
    settings, chart = Settings.load().replace(output=tmp_path, output_mb=1), demo("Chart IBM in 2012").charts[0]
    for number in range(60):
        assert images.save(chart, bytes([number]) * 45_000, settings).exists()
        assert sum(each.stat().st_size for each in tmp_path.iterdir()) <= 10**6


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="Only Linux lists open files.")
@pytest.mark.draws
def test_drawing_from_many_threads_opens_no_more_files():
    from tieout.render.charts.png import png

    chart, together = demo("Chart IBM in 2012").charts[0], threading.Barrier(8)
    before = len(list(Path("/proc/self/fd").iterdir()))
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: (together.wait(), png(chart))[1], range(8)))) == 1
    assert len(list(Path("/proc/self/fd").iterdir())) < before + 8
