"""The manual is held against the product."""

import re
from datetime import date

import pytest

from support.data import ROOT, demo, with_tools
from tieout.cli.main import parser
from tieout.pipeline.planning import mock

QUESTIONS = (ROOT / "docs" / "questions.md").read_text(encoding="utf-8")
INTERFACES = (ROOT / "docs" / "interfaces.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("question", re.findall(r"^\| [\w ]+ \| `([^`]+)` \|$", QUESTIONS, re.M))
def test_every_example_question_is_wholly_understood_and_answered(question):
    report = demo(question)
    assert report.success and report.check.passed and not report.extracted_request.ignored


@pytest.mark.parametrize(
    ("words", "start", "end"), re.findall(r"^\| ([^|(,]+).* \| (\d{4}\S+) to (\S+) \|$", QUESTIONS, re.M)
)
def test_the_table_of_dates_is_true(words, start, end):
    request = mock.plan(f"Nike's return {words}", date(2026, 6, 15))
    assert (str(request.start_date), str(request.end_date)) == (start, end)


def test_every_command_and_tool_is_listed():
    commands = re.findall(r"^    (\w+) ", parser().format_help(), re.M)
    assert set(re.findall(r"^\| `tieout (\w+)", INTERFACES, re.M)) == set(commands) and commands
    assert all(f"| `{tool.name}` |" in INTERFACES for tool in with_tools(lambda client: client.list_tools()).tools)
