"""theses.db was written by the release of format 1, and theses.json is what that release made of it later on."""

import json
import shutil
import sqlite3

import pytest

from support.data import ROOT
from support.tracking import Commands

FORMAT_1 = ROOT / "tests" / "fixtures" / "format_1"


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path))
    shutil.copy(FORMAT_1 / "theses.db", tmp_path / "tieout.db")
    return Commands(capsys)


def test_theses_of_format_1_keep_their_readings_and_come_to_the_same_verdicts(run):
    released = json.loads((FORMAT_1 / "theses.json").read_text(encoding="utf-8"))
    for old, new in zip(released, run.json("thesis", "--demo")["theses"], strict=True):
        found = new | new["score"]
        if old["decided"] == "2012-08-17":  # the day of Druvano's 10-K; the sample has since gained its release
            old["decided"] = "2012-08-16"
        assert {name: found[name] for name in old if name != "values"} == {n: old[n] for n in old if n != "values"}
        values = [each.get("value") for each in new["score"]["facts"]]
        assert all(pytest.approx(each) in values for each in old["values"]), old["statement"]


def test_a_thesis_of_format_1_keeps_the_meaning_that_it_was_recorded_with(run):
    formulas = {each["statement"]: each["formula"] for each in run.json("thesis", "--demo")["theses"]}
    assert formulas["IBM closes above $200 by 31 December"] == 'close(IBM, "2012-12-31") > 200'
    lead = "total_return(AAPL, 2012) - total_return(MSFT, 2012)"
    assert formulas["AAPL beats MSFT by 10 points in 2012"] == f"{lead} >= 0.095 and {lead} < 0.11"


def test_a_damaged_thesis_does_not_stop_the_migration_and_can_be_deleted(run, tmp_path):
    connection = sqlite3.connect(tmp_path / "tieout.db")
    with connection:
        (key,) = connection.execute("SELECT id FROM theses").fetchone()
        connection.execute("UPDATE theses SET body = x'00' WHERE id = ?", [key])
    connection.close()
    run("thesis", "delete", key)
    assert len(run.json("thesis", "--demo")["theses"]) == 27
