"""A brief from an empty cache, through the real clients and a stand-in for every service."""

from contextlib import suppress

import pytest

from support.briefs import brief
from support.world import World
from tieout.domain.errors import TieoutError


@pytest.fixture
def world(monkeypatch, tmp_path, stdio):
    world = World(7)
    for name, setting in (world.environment() | {"TIEOUT_HOME": str(tmp_path)}).items():
        monkeypatch.setenv(name, setting)
    yield world
    world.stop()


def test_a_cold_brief_keeps_to_yahoos_pace_in_requests_of_every_kind(world):
    assert brief(world.symbols[0], data=None).success
    arrivals = sorted(arrived for service, _, arrived, _ in world.calls if service == "yahoo")
    assert len(arrivals) > 11 and all(
        late - early >= 0.99 for early, late in zip(arrivals, arrivals[10:], strict=False)
    )


def test_under_a_steady_refusal_a_brief_sends_one_request(world):
    world.faults = {"yahoo": {"429": 1}}
    with suppress(TieoutError):
        brief(world.symbols[0], data=None)
    assert world.asked["yahoo"] == 1


def test_with_no_sec_contact_a_brief_says_so_once_and_blames_no_source(world, monkeypatch):
    monkeypatch.delenv("TIEOUT_SEC_CONTACT")
    report = brief(world.symbols[0], data=None)
    told = " ".join([report.text, *report.warnings, *(each.message for each in report.errors)])
    assert told.count("TIEOUT_SEC_CONTACT") == 1 and "did not answer" not in report.text and not world.asked["sec"]
