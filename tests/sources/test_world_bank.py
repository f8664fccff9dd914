import re
from dataclasses import replace
from datetime import date

import pytest

from support.data import RECORDINGS, needs_recordings
from support.loopback import Clock, Raw
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable
from tieout.english.words import data_file
from tieout.sources.pacing import Pacer
from tieout.sources.storage import Storage
from tieout.sources.world_bank import WEB, WorldBank

INFLATION = "FP.CPI.TOTL.ZG"


@pytest.fixture
def clock():
    return Clock("2025-08-01T00:00Z")


@pytest.fixture
def bank(world_bank, clock, tmp_path):
    world_bank.values = {
        INFLATION: {"FRA": {2021: 0, 2022: 5.0, 2023: None}, "JPN": {2021: -0.5, 2022: 2.5}, "CUB": {2022: None}},
        "NY.GDP.MKTP.CD": {"FRA": {2022: 3e12}},
    }

    def make(web=WEB):
        return WorldBank(
            Storage(tmp_path), url=world_bank.url, web=web, pacer=Pacer(0, back_off=(), cool_down=0), clock=clock
        )

    return make


def test_pages_are_followed_percentages_become_fractions_and_nulls_stay_missing(bank, world_bank):
    found = bank().series(["jpn", "FRA"], "inflation", 2021, 2023)
    assert found.value.values == {"JPN": {2021: -0.005, 2022: 0.025}, "FRA": {2021: 0, 2022: 0.05}}
    assert (found.value.names["JPN"], found.value.last_updated) == ("JPN land", date(2025, 7, 1))
    assert found.value.url == f"https://data.worldbank.org/indicator/{INFLATION}?locations=JP-FR"
    assert bank().series(["FRA", "JPN"], "inflation", 2021, 2023).value.values == found.value.values
    assert len(world_bank.requests) == 2 and not found.warnings


def test_money_is_not_scaled(bank):
    assert bank().series(["FRA"], "gdp", 2022, 2022).value.values == {"FRA": {2022: 3e12}}


def test_an_unknown_or_empty_country_costs_only_its_own_part(bank):
    found = bank().series(["FRA", "XYZ", "CUB"], "inflation", 2022, 2022)
    assert list(found.value.values) == ["FRA"] and "in XYZ and CUB land" in found.warnings[0].message


@pytest.mark.parametrize(("country", "year"), [("FRA", 1950), ("FRA", 2023), ("XYZ", 2022)])
def test_no_value_at_all_is_missing_data(bank, country, year):
    with pytest.raises(MissingData, match="no figure for consumer price inflation"):
        bank().series([country], "inflation", year, year)


@pytest.mark.parametrize(
    "call",
    [([], "gdp", 2020, 2021), (["../x"], "gdp", 2020, 2021), (["FRA"], "joy", 2020, 2021), (["FRA"], "gdp", 9, 1)],
)
def test_a_bad_request_is_refused_before_anything_is_sent(bank, world_bank, call):
    with pytest.raises(InvalidRequest):
        bank().series(*call)
    assert not world_bank.requests


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ((200, "<html>Down</html>"), "bad_reply"),
        ((200, [{"message": [{"id": "105"}]}]), "bad_reply"),
        ((200, b'[{"pages": 1, "total": 1}, [{"val'), "bad_reply"),
        ((200, [{"pages": 2, "total": 9}, None]), "bad_reply"),
        ((200, [{"pages": 10**9, "total": 9}, None]), "bad_reply"),
        ((200, Raw(fault="truncated")), "bad_reply"),
        ((200, Raw(b" " * 30_000)), "bad_reply"),
        ((200, Raw(fault="stalled")), "timeout"),
        ((403, "no"), "bad_reply"),
        ((404, "no"), "bad_reply"),
        ((429, "no"), "rate_limited"),
    ],
)
def test_a_fault_is_an_error_and_never_a_part_of_the_figures(bank, world_bank, reply, code):
    world_bank.always = reply
    web = replace(WEB, max_bytes=20_000, deadline=0.1 if code == "timeout" else 10)
    with pytest.raises(SourceUnavailable) as caught:
        bank(web).series(["FRA"], "inflation", 2021, 2023)
    assert caught.value.code == code


def test_a_stale_copy_is_served_with_its_age(bank, world_bank, clock):
    bank().series(["FRA"], "gdp", 2022, 2022)
    clock.now += 4 * 86_400
    world_bank.stop()
    assert "4 days old" in bank().series(["FRA"], "gdp", 2022, 2022).warnings[0].message


def test_each_countrys_words_lead_to_it_alone():
    countries = data_file("countries.toml")
    assert all(re.fullmatch("[A-Z]{3}", code) and line.count("|") == 2 for code, line in countries.items())
    words = [word.strip().casefold() for line in countries.values() for word in re.split("[|,]", line) if word.strip()]
    assert len(words) == len(set(words)) and {"WLD", "EMU", "EUU"} <= set(countries)


@needs_recordings
def test_recorded_pages_are_joined(bank, world_bank):
    pages = sorted((RECORDINGS / "macro" / "worldbank").glob("nine-*"))
    world_bank.failures = [(200, page.read_bytes()) for page in pages]
    series = bank().series(["USA", "DEU"], "gdp", 2018, 2024).value
    assert list(series.values["USA"]) == list(range(2018, 2025))
    assert (round(series.values["DEU"][2022] / 1e9), series.last_updated) == (4_201, date(2026, 11, 11))


@needs_recordings
@pytest.mark.parametrize("name", ["error-invalid-value.200.json", "no-data.200.json"])
def test_recorded_errors_with_status_200_are_missing_data(bank, world_bank, name):
    world_bank.always = 200, (RECORDINGS / "macro" / "worldbank" / name).read_bytes()
    with pytest.raises(MissingData):
        bank().series(["FRA"], "gdp", 2020, 2021)
