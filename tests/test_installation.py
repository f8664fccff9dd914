"""What a first run on another machine depends on."""

import re
import subprocess
import sys

import yaml
from packaging.requirements import Requirement

from support.data import ROOT
from tieout.llm.providers import VENDORS

# Each container has its own paths and its own tool server.
OF_ONE_MACHINE = {"TIEOUT_DATA", "TIEOUT_HOME", "TIEOUT_OUTPUT", "TIEOUT_MCP"}


def test_compose_passes_on_every_setting():
    examples = set(re.findall(r"^# ([A-Z_]+)=", (ROOT / ".env.example").read_text(encoding="utf-8"), re.M))
    of_vendors = {f"TIEOUT_{name.upper()}_{part}" for name in VENDORS for part in ("MODEL", "URL")}
    due = (examples | of_vendors | {key for vendor in VENDORS.values() for key in vendor.keys}) - OF_ONE_MACHINE
    services = yaml.safe_load((ROOT / "compose.yaml").read_text(encoding="utf-8"))["services"]
    assert all(due <= services[name]["environment"].keys() for name in ("api", "worker"))


def test_no_hint_installs_the_project_by_name():
    """On the index, that name is not ours."""
    files = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md"), *ROOT.glob("*end/**/*.py")]
    assert not [each.name for each in files if re.search(r"install \W?tieout", each.read_text(encoding="utf-8"))]


def test_an_intel_mac_gets_a_cryptography_that_has_a_wheel():
    pins = map(Requirement, (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines())
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    (pin,) = [each for each in pins if each.name == "cryptography" and (not each.marker or each.marker.evaluate(mac))]
    assert int(str(pin.specifier).removeprefix("==").partition(".")[0]) < 49


def test_the_app_ends_with_its_parent_and_leaves_no_reader_on_stdin():
    code = (
        "import os, time; from tieout_ui.__main__ import watch_parent; watch_parent();"
        "print(os.read(0, 1), flush=True); time.sleep(300)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
        assert app.stdout.readline().strip() == b"b''" and app.poll() is None
        app.stdin.close()
        assert app.wait(60) == 0
