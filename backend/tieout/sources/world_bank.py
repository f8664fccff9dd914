"""Yearly figures by country from the World Bank. They are today's vintage: it keeps no earlier one here."""

import json
import math
import re
import time
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Literal

from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable
from tieout.domain.limits import FIRST_YEAR, MAX_SYMBOLS
from tieout.domain.notices import Notice
from tieout.domain.symbols import tidy_name
from tieout.sources.fetched import DAY, MINUTE, Fetched, Json, ParsedCache
from tieout.sources.pacing import Pacer
from tieout.sources.storage import Storage
from tieout.sources.web import Reply, Web

WEB = Web("The World Bank", deadline=45, max_bytes=10_000_000)  # a first call can take over 30 seconds
ROWS_A_PAGE, MOST_PAGES = 1_000, 100
INVALID_VALUE = "120"


@dataclass(frozen=True)
class Indicator:
    name: str
    code: str
    label: str
    unit: Literal["usd", "fraction"]


@dataclass(frozen=True)
class MacroSeries:
    indicator: Indicator
    values: dict[str, dict[int, float]]  # by ISO3 code, then by year, oldest first; what has no value is left out
    names: dict[str, str]
    last_updated: date | None
    url: str


@cache
def indicators() -> dict[str, Indicator]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Indicator(name, **fields) for name, fields in tables.items()}


class WorldBank:
    def __init__(
        self,
        storage: Storage,
        *,
        url: str = "https://api.worldbank.org",
        web: Web = WEB,
        pacer: Pacer | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._url, self._web = url, web
        pacer = pacer or Pacer(burst=4, back_off=(0.5,), refusals={"rate_limited": MINUTE})
        self._pacer = pacer.shared_through(storage, "world-bank", clock)
        self._cache = ParsedCache(storage.cache("world-bank"), web.service, clock)

    def series(self, countries: list[str], indicator: str, first_year: int, last_year: int) -> Fetched[MacroSeries]:
        """One indicator for each country. A country with no value gives a warning; raises if none has any."""
        codes, known, years = _checked_codes(countries), _checked_indicator(indicator), _years(first_year, last_year)
        fetched = self._cache.get(
            f"{known.code}-{years}-{'-'.join(sorted(codes))}",
            f"figures for {known.label}",
            lambda _: DAY,
            lambda: self._download(sorted(codes), known.code, years),
        )
        series = _series(known, codes, fetched.value, range(first_year, last_year + 1))
        lacking = [series.names.get(code, code) for code in codes if code not in series.values]
        gap = f"The World Bank has no figure for {known.label} in {listed(lacking)} from {first_year} to {last_year}."
        if not series.values:
            raise MissingData("no_macro_data", f"{gap} Try earlier years or another indicator.")
        return Fetched(series, (*fetched.warnings, Notice(gap)) if lacking else fetched.warnings)

    def _download(self, codes: list[str], indicator: str, years: str) -> Json:
        try:
            return self._pages(f"{self._url}/v2/country/{';'.join(codes)}/indicator/{indicator}", years)
        except MissingData:
            # One unknown country spoils a whole request, and the Bank does not say which it is.
            parts = [self._download([code], indicator, years) for code in codes] if len(codes) > 1 else []
            updated = next((part["updated"] for part in parts if part["updated"]), None)
            return {"updated": updated, "rows": [row for part in parts for row in part["rows"]]}

    def _pages(self, url: str, years: str) -> Json:
        pages = [self._page(url, years, 1)]
        if pages[0]["pages"] > MOST_PAGES:
            raise self._web.unusable("too many pages")
        pages += [self._page(url, years, number) for number in range(2, pages[0]["pages"] + 1)]
        rows = {(row["country"], row["year"]): row for page in pages for row in page["rows"]}
        if len(rows) != pages[0]["total"] or len({page["updated"] for page in pages}) > 1:
            raise self._web.unusable("its pages do not add up")
        return {"updated": pages[0]["updated"], "rows": list(rows.values())}

    def _page(self, url: str, years: str, number: int) -> Json:
        params: dict[str, str | int] = {"format": "json", "date": years, "per_page": ROWS_A_PAGE, "page": number}
        return self._pacer.call(lambda: self._read(self._web.get(url, params)))

    def _read(self, reply: Reply) -> Json:
        if reply.status == 429:
            raise SourceUnavailable("rate_limited", "The World Bank is refusing requests for now. Wait a minute.")
        if reply.status != 200:
            raise self._web.unusable(f"status {reply.status}")
        with self._web.reading():
            meta, *rest = json.loads(reply.body)
            if "message" in meta and str(meta["message"][0]["id"]) == INVALID_VALUE:
                raise MissingData("unknown_country", "The World Bank does not know one of the countries.")
            if "message" in meta:
                raise self._web.unusable("an error in place of figures")
            updated = str(date.fromisoformat(meta["lastupdated"])) if meta.get("lastupdated") else None
            rows = [_row(row) for row in rest[0] or []]
            return {"pages": int(meta["pages"]), "total": int(meta["total"]), "updated": updated, "rows": rows}


def _row(sent: Json) -> Json:
    value = None if sent["value"] is None else float(sent["value"])
    return {
        "country": sent["countryiso3code"] or sent["country"]["id"],
        "short_code": re.sub("[^A-Z0-9]", "", sent["country"]["id"]),
        "name": tidy_name(sent["country"]["value"]),
        "year": int(sent["date"]),
        "value": value if value is not None and math.isfinite(value) else None,
    }


def _series(indicator: Indicator, codes: list[str], stored: Json, years: range) -> MacroSeries:
    rows = [row for row in stored["rows"] if row["country"] in codes and row["year"] in years]
    rows.sort(key=lambda row: (codes.index(row["country"]), row["year"]))
    scale = 100 if indicator.unit == "fraction" else 1
    values: dict[str, dict[int, float]] = {}
    for row in rows:
        if row["value"] is not None:
            values.setdefault(row["country"], {})[row["year"]] = row["value"] / scale
    places = "-".join(dict.fromkeys(row["short_code"] for row in rows))
    return MacroSeries(
        indicator,
        values,
        names={row["country"]: row["name"] for row in rows},
        last_updated=stored["updated"] and date.fromisoformat(stored["updated"]),
        url=f"https://data.worldbank.org/indicator/{indicator.code}?locations={places}",
    )


def _checked_codes(countries: list[str]) -> list[str]:
    codes = list(dict.fromkeys(code.strip().upper() for code in countries))
    # To the Bank, ALL means every country.
    if not 0 < len(codes) <= MAX_SYMBOLS or "ALL" in codes or not all(re.fullmatch("[A-Z]{3}", c) for c in codes):
        raise InvalidRequest(
            "bad_country", f"Give 1 to {MAX_SYMBOLS} countries by their three-letter ISO codes, such as USA or DEU."
        )
    return codes


def _checked_indicator(name: str) -> Indicator:
    if name not in indicators():
        choices = listed(list(indicators()), "or")
        raise InvalidRequest("unknown_indicator", f"{name!a:.40} is not an indicator. Use {choices}.")
    return indicators()[name]


def _years(first: int, last: int) -> str:
    if not FIRST_YEAR <= first <= last <= date.max.year:
        raise InvalidRequest("bad_window", f"{first} to {last} is not a range of years. Give the earlier year first.")
    return f"{first}:{last}"
