"""Pausing, cancelling and killing a brief."""

import asyncio
import gzip
import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from contextlib import closing

import pytest

import tieout
from support.briefs import SHORT, brief, is_whole, open_store, resumed, with_researcher, words_of
from support.data import ROOT, copy_of_the_sample
from support.models import plain_answer
from tieout.cli.main import main
from tieout.research.briefs.observer import Observer
from tieout.research.briefs.orders import BriefAsk
from tieout.settings import SAMPLE_FOLDER


@pytest.fixture(autouse=True)
def _own_store(monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path / "home"))


def last_run():
    with open_store() as store:
        return store.runs.get(store.history(1)[0].id)


def stop(how):
    with open_store() as store:
        store.work.stop(store.runs.full_id("last"), how)


def sections_asked(model):
    return Counter(json.loads(request["messages"][-1]["content"])["question"] for _, request in model.briefs)


class Held:
    """Keeps one tool's calls waiting until it is let go."""

    def __init__(self, researcher, tool):
        self.go, self._call, self._tool = asyncio.Event(), researcher.client.call, tool
        researcher.client.call = self.call

    async def call(self, name, *rest):
        if name == self._tool:
            await self.go.wait()
        return await self._call(name, *rest)


def stopped_after_the_news(how, data=SAMPLE_FOLDER, slow="get_valuation", only=SHORT):
    """The others finish while one section waits, which they could not if sections ran in turn."""

    async def work(researcher):
        held = Held(researcher, slow)

        class Stopper(Observer):
            def finished(self, part):
                if part.sections[0].id == only[-1]:
                    stop(how)
                    asyncio.get_running_loop().call_later(1 if how == "paused" else 60, held.go.set)

        await researcher.brief(BriefAsk("ZORV", only=only), Stopper())

    with pytest.raises(tieout.TieoutError, match=f"is {how}.*runs resume"):
        with_researcher(work, data)
    return last_run()


@pytest.mark.parametrize(("how", "done"), [("paused", ["valuation", "news"]), ("cancelled", ["news"])])
def test_a_stopped_brief_keeps_its_sections_and_resumes_to_the_same_report(how, done):
    run = stopped_after_the_news(how)
    assert run.status == how and not run.content_hash and [each.id for each in run.sections if each.done] == done
    report = resumed(run.id)
    assert report.content_hash == brief(only=SHORT).content_hash
    assert [step.name for step in report.trace].count("get_news") == 1


def test_data_that_changed_during_a_pause_is_not_mixed_with_the_old(tmp_path):
    folder = copy_of_the_sample(tmp_path)
    run = stopped_after_the_news("cancelled", folder, "get_technicals", ["summary", "price", "valuation"])
    prices = folder / "prices" / "ZORV.csv.gz"
    text = gzip.decompress(prices.read_bytes()).decode()
    *earlier, last = text.strip().splitlines()
    prices.write_bytes(gzip.compress("\n".join([*earlier, last.replace("46.94", "46.90")]).encode()))
    report = resumed(run.id, folder)
    assert is_whole(report) and "46.94" not in report.text and "46.90" in report.summary
    assert any("data changed" in warning for warning in report.warnings)


def test_a_deleted_run_is_not_brought_back_by_its_writer():
    class Deleter(Observer):
        def began(self, run_id, sections):
            with open_store() as store:
                store.runs.delete(run_id)

    with pytest.raises(tieout.TieoutError, match="was deleted"):
        brief(only=SHORT, observer=Deleter())
    with open_store() as store:
        assert store.history(9) == []


@pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, "interrupted"), (signal.SIGINT, "paused")])
def test_the_command_resumes_after_a_signal_and_repeats_no_model_call(model, stdio, monkeypatch, capsys, sent, status):
    reached = threading.Event()

    def slow_on_the_summary(material):
        if '"Summary"' in material["question"]:
            reached.set()
            model.stopping.wait(60)
        return plain_answer(material)

    model.drafts = [slow_on_the_summary]
    command = [sys.executable, "-m", "tieout"]
    flags = ["--demo", "--provider", "openai", "--only", "summary,valuation"]
    with subprocess.Popen([*command, "brief", "ZORV", *flags], stderr=subprocess.PIPE, text=True) as process:
        assert any("Valuation" in line for line in process.stderr) and reached.wait(60)
        process.send_signal(sent)
    assert last_run().status == status
    monkeypatch.setenv("TIEOUT_MCP", "inprocess")
    assert main(["runs", "resume", "last", "--json"]) == 0
    report = tieout.Report.model_validate_json(capsys.readouterr().out)
    assert is_whole(report) and report.writing.accepted and "18.9" in words_of(report, "valuation")
    assert list(sections_asked(model).values()) == [1, 1] and any(
        "no call is made twice" in each for each in report.warnings
    )


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_twenty_kills_at_seeded_points_lose_nothing_and_publish_nothing_by_half(tmp_path):
    """Each victim is killed as it is about to run, or has just run, one of its statements or commits."""
    points = random.Random(7).sample(range(1_000), 20)
    killer = [sys.executable, str(ROOT / "tests" / "support" / "kills.py"), *map(str, points)]
    outcome = json.loads(subprocess.run(killer, capture_output=True, check=True, timeout=600).stdout)
    assert [each["signal"] for each in outcome["kills"]] == [signal.SIGKILL] * 20
    assert len({each["sections"] for each in outcome["kills"] if each["status"] == "interrupted"}) > 3
    for each in outcome["kills"]:
        assert each["status"] in ("interrupted", "done") or not each["was_announced"]
        assert each["has_report"] == (each["status"] == "done")
        assert each["hash"] == outcome["hash"] or each["status"] is None
    with closing(sqlite3.connect(tmp_path / "home" / "tieout.db")) as raw:
        assert raw.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert (
            raw.execute("PRAGMA foreign_key_check").fetchall()
            == raw.execute("SELECT * FROM checkpoints").fetchall()
            == []
        )
        assert raw.execute("SELECT count(*) FROM reports").fetchone() == (1,)
