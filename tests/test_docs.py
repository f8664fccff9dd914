"""The manual is held against the product."""

import re
import shlex
from datetime import date

import pytest

import build_reference
from support.briefs import brief, is_whole
from support.data import ROOT, demo
from support.formulas import calc
from tieout.api.app import create_app
from tieout.cli.main import main
from tieout.cli.parser import parser
from tieout.domain import limits
from tieout.domain.errors import TieoutError
from tieout.domain.formula.functions import FUNCTIONS, VIEWS
from tieout.planner import rules
from tieout.research.briefs import outline
from tieout.settings import SAMPLE_FOLDER, Settings

PAGES = {path.name: path for path in (*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md"))}


def page(name):
    return PAGES[name].read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.M | re.S)


QUESTIONS = page("questions.md")


@pytest.mark.parametrize("question", re.findall(r"^\| [\w ]+ \| `([^`]+)` \|$", QUESTIONS, re.M))
def test_every_example_question_is_wholly_understood_and_answered(question):
    report = demo(question)
    assert report.success and report.check.passed


@pytest.mark.parametrize(
    ("words", "start", "end"), re.findall(r"^\| ([^|(,]+).* \| (\d{4}\S+) to (\S+) \|$", QUESTIONS, re.M)
)
def test_the_table_of_dates_is_true(words, start, end):
    request = rules.plan(f"Nike's return {words}", date(2026, 6, 15))
    assert (str(request.start_date), str(request.end_date)) == (start, end)


@pytest.mark.parametrize(
    ("reason", "question"), re.findall(r"^\| `(\w+)` \| (.+) \|$", QUESTIONS.partition("## What is declined")[0], re.M)
)
def test_every_example_of_a_question_back_gets_its_reason(reason, question):
    request = rules.plan(question, date(2026, 6, 15))
    assert (request.outcome, request.reason) == ("clarify", reason)


FORMULAS, _, FAULTS = page("formulas.md").partition("## Faults")


@pytest.mark.parametrize(("formula", "gives"), re.findall(r"^\| `([^`]+)` \| ([^|]+) \|", FORMULAS, re.M))
def test_every_example_formula_gives_what_the_page_says(formula, gives):
    report = calc(formula)
    assert (
        report.success
        and report.check.passed
        and re.search(".*".join(map(re.escape, gives.split(", "))), report.summary)
    )


@pytest.mark.parametrize(("formula", "words"), re.findall(r"^\| `([^`]+)` \| ([^|]+) \|", FAULTS, re.M))
def test_every_example_of_a_fault_gives_its_error(formula, words):
    with pytest.raises(TieoutError, match=re.escape(words)):
        calc(formula)


def test_the_page_of_formulas_names_every_function_and_limit_and_its_command_runs():
    assert [
        name
        for name in (*FUNCTIONS, *VIEWS)
        if name != "negative" and not re.search(rf"[` (\[]{re.escape(name)}[` (]", FORMULAS)
    ] == []
    for limit in (limits.MAX_FORMULA_CHARACTERS, limits.MAX_FORMULA_DEPTH, limits.MAX_FORMULAS, limits.MAX_STEPS):
        assert f"| {limit:,} |" in FAULTS
    assert main(shlex.split(blocks("formulas.md", "sh")[0])[1:]) == 0


def test_the_references_are_those_that_the_code_gives():
    assert page("commands.md") == build_reference.commands() and page("tools.md") == build_reference.tools()


def test_every_route_and_setting_is_listed():
    paths = create_app(Settings.load(SAMPLE_FOLDER)).openapi()["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert set(re.findall(r"`((?:GET|POST|PUT|DELETE) /[^`]*)`", page("rest.md"))) == routes
    no_variable = {"as_of", "provider", "vendor_variables"}
    read = {field.alias for name, field in Settings.model_fields.items() if name not in no_variable}
    assert read and all(f"`{name}`" in page("settings.md") + page("models.md") for name in read)


@pytest.mark.parametrize("name", sorted(PAGES))
def test_every_link_leads_to_a_file_and_its_heading(name):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", page(name))):
        path = PAGES[name].parent / target if target else PAGES[name]
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (
            anchor
        )


def test_the_readmes_commands_run_in_order(monkeypatch, tmp_path, capsys):
    """The sample stands in for the network. The app has tests of its own, so its line is only parsed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path))
    lines = [shlex.split(line, comments=True) for block in blocks("README.md", "sh") for line in block.splitlines()]
    commands = [
        line[2:] if line[1] == "scripts/run.py" else line[1:]
        for line in lines
        if {"scripts/run.py", "tieout"} & set(line[:2])
    ]
    (tmp_path / "note.md").write_text("IBM returned 27.4% in 2011.")
    assert len(commands) > 5
    for words in commands:
        takes_data = words[0] in ("ask", "check") and "--demo" not in words
        assert parser().parse_args(words) if words[0] == "ui" else main([*words, *["--demo"] * takes_data]) == 0, words
    printed = " ".join(capsys.readouterr().out.split())
    assert all(
        " ".join(line.split()) in printed
        for line in blocks("README.md", "text")[0].splitlines()
        if "Chart:" not in line
    )


def test_the_readmes_python_runs(monkeypatch, capsys):
    monkeypatch.setenv("TIEOUT_DATA", str(SAMPLE_FOLDER))
    exec(blocks("README.md", "python")[0], {})
    assert capsys.readouterr().out.strip().endswith("True")


def test_the_example_outline_gives_a_whole_brief():
    report = brief(outline=outline.parse(blocks("briefs.md", "yaml")[0]))
    assert is_whole(report) and not report.errors and len(report.sections) == 6
