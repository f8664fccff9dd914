"""What is stored stays with its owner, and what is deleted is gone."""

import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from support.briefs import brief, open_store
from support.data import demo
from tieout.api.app import create_app
from tieout.cli.main import main
from tieout.domain.errors import Stopped, StoreError
from tieout.environment import PARENT_VARIABLE, without_keys
from tieout.research.briefs.observer import Observer
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.sources.storage import Storage

posix_only = pytest.mark.skipif(os.name != "posix", reason="it reads POSIX permissions")
CHART = "Chart IBM in 2011"


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TIEOUT_OUTPUT", str(tmp_path / "output"))
    return tmp_path / "home"


def is_private(path):
    return not stat.S_IMODE(Path(path).stat().st_mode) & 0o077


def list_runs():
    assert main(["runs"]) == 0


@posix_only
def test_a_new_home_and_a_chart_are_private(home):
    report = demo(CHART)
    assert all(map(is_private, [home, *home.glob("tieout.db*"), report.chart_path]))


@posix_only
@pytest.mark.parametrize("use", [list_runs, lambda: Storage.of(Settings.load())])
def test_a_home_that_was_open_is_closed(home, use):
    home.mkdir(0o755)
    use()
    assert is_private(home)


@posix_only
def test_a_folder_that_others_need_stays_open_and_the_store_in_it_is_closed(home):
    list_runs()
    home.chmod(0o1777)
    (home / "tieout.db").chmod(0o644)
    list_runs()
    assert not is_private(home) and is_private(home / "tieout.db") and is_private(home / "cache")


def test_a_chart_goes_with_the_last_run_that_shows_it():
    first, second = demo(CHART), demo(CHART)
    file = Path(first.chart_path)
    image = file.read_bytes()
    with TestClient(create_app(Settings.load(SAMPLE_FOLDER), hosts={"testserver"})) as api:
        api.delete(f"/runs/{first.request_id}")
        assert api.get(f"/charts/{file.name}").content == image and file.exists()
        api.delete(f"/runs/{second.request_id}")
        assert not file.exists()
        file.write_bytes(image)  # as on another machine of a team
        assert api.get(f"/charts/{file.name}").status_code == 404


def test_a_chart_goes_though_it_was_drawn_from_another_folder(monkeypatch, tmp_path):
    report = demo(CHART)
    monkeypatch.setenv("TIEOUT_OUTPUT", str(tmp_path / "elsewhere"))
    kept = demo(CHART)
    assert main(["runs", "delete", report.request_id]) == 0
    assert not Path(report.chart_path).exists() and Path(kept.chart_path).exists()


def test_the_charts_of_an_unfinished_brief_go_with_it(tmp_path):
    class StopsAtAChart(Observer):
        def finished(self, part):
            if part.charts:
                raise Stopped("paused", "Enough.")

    with pytest.raises(Stopped):
        brief(observer=StopsAtAChart(), only=["price"])
    assert list((tmp_path / "output").glob("*.png"))
    assert main(["runs", "delete", "last"]) == 0
    assert not list((tmp_path / "output").glob("*.png"))


def test_asking_again_mends_a_damaged_report(home):
    first = demo(CHART)
    with closing(sqlite3.connect(home / "tieout.db")) as database, database:
        database.execute("UPDATE reports SET body = x'00', inputs = x'00'")
    with open_store() as store:
        with pytest.raises(StoreError):
            store.runs.report(first.request_id)
        for run in (demo(CHART), first):
            assert store.runs.report(run.request_id).summary == first.summary
            assert store.runs.inputs(run.request_id).series


def test_the_tool_server_gets_its_settings_from_the_file_and_none_of_its_keys(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(
        "OPENAI_API_KEY=secret\nLLM_API_KEY=secret\nTIEOUT_SEC_CONTACT=A Name a@example.org\n"
    )
    code = "import os; from tieout.settings import Settings; print(vars(Settings.load()), os.environ)"
    environment = without_keys() | Settings.load().for_child() | {PARENT_VARIABLE: "1"}
    seen = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True
    ).stdout
    assert "a@example.org" in seen and "secret" not in seen


def test_a_tool_server_that_an_assistant_starts_keeps_no_key(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("OPENAI_API_KEY=secret\n")
    monkeypatch.setattr("tieout.cli.startup.defer_validators", lambda: None)
    monkeypatch.setattr("tieout.mcp.server.build_server", sys.exit)
    with pytest.raises(SystemExit) as served:
        main(["mcp"])
    assert "secret" not in str(vars(served.value.code))
