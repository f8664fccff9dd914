"""Schemathesis, seeded, holds every route to its schema."""

import os
import subprocess
import sys

import httpx2

from support.commands import served

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
EXAMPLES = os.environ.get("TEST_SCHEMA_EXAMPLES", "5")  # more, for a longer search


def test_no_request_gets_a_500_or_a_reply_outside_the_schema(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path))
    with served(tmp_path / "log", "serve") as url:
        httpx2.post(
            f"{url}/research", json={"ticker": "ZORV", "sections": ["price"]}, timeout=120
        )  # for "last" to name
        options = ["--checks", CHECKS, "--seed", "7", "--max-examples", EXAMPLES, "--phases", "examples,fuzzing"]
        options += ["--generation-database", "none", "--request-timeout", "120", "--suppress-health-check", "all"]
        program = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"]
        run = subprocess.run(
            [*program, "run", f"{url}/openapi.json", *options], capture_output=True, text=True, cwd=tmp_path
        )
    assert run.returncode == 0, run.stdout[-8_000:] + run.stderr[-2_000:]
    assert (tmp_path / "log").read_text().count('"status": 200') > 50
