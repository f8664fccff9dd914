"""These tests reach the real services, with the user's own keys: `python scripts/test.py -m live`."""

import os

import pytest
from dotenv import dotenv_values

# Read at collection, before any fixture clears it or leaves the folder that holds .env.
OWN = {name: value for name, value in (dotenv_values(".env") | dict(os.environ)).items() if value}


@pytest.fixture(scope="session", autouse=True)
def _isolated(request, tmp_path_factory):
    """In place of the fixture that sends every service to loopback. The user's folders and servers stay out of it."""
    if any(not item.get_closest_marker("live") for item in request.session.items):
        pytest.skip("Run the live tests alone, with -m live: the others redirect every request.")
    scratch = tmp_path_factory.mktemp("live")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in OWN.items():
            if name.startswith(("TIEOUT_", "LLM_")) or name.endswith("_API_KEY"):
                patch.setenv(name, value)
        for name in ("DATA", "DATABASE_URL", "REDIS_URL", "MCP"):
            patch.delenv(f"TIEOUT_{name}", raising=False)
        patch.chdir(scratch)
        patch.setenv("TIEOUT_HOME", str(scratch / "home"))
        patch.setenv("TIEOUT_OUTPUT", str(scratch / "output"))
        yield
