"""A data folder in place of the network. docs/data.md gives its format."""

import difflib
import json
import os
import re
import threading
from datetime import date
from pathlib import Path
from typing import Any, ClassVar, NoReturn, TypeVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel, RootModel, ValidationError, field_validator, model_validator

from tieout.domain import symbols
from tieout.domain.display import listed
from tieout.domain.errors import MissingData
from tieout.domain.facts import Listing
from tieout.domain.limits import printable_line
from tieout.domain.replies import SourceInfo
from tieout.english.directory import listing_of
from tieout.sources.files.prices import read_prices
from tieout.sources.files.table import BadFile, decoded
from tieout.sources.history import History
from tieout.sources.memo import Memo, file_version
from tieout.sources.profile import Member, Profile
from tieout.sources.repair import repaired

INVENTED = "invented data"
BARS_IN_MEMORY = 1_500_000
_PRICE_FILE = re.compile(r"(.+?)\.(csv|csv\.gz|xlsx)", re.I)
_KINDS: dict[str, symbols.Kind] = {
    "equity": "equity", "stock": "equity", "etf": "fund", "fund": "fund", "index": "index", "crypto": "crypto",
    "fx": "currency", "currency": "currency", "commodity": "commodity", "rate": "rate",
}  # fmt: skip
Model = TypeVar("Model", bound=BaseModel)


class _Settings(BaseModel):
    """Refuses unknown keys, since a misspelt one would leave a default in force, such as pence for pounds."""

    remarks: ClassVar[tuple[str, ...]] = ("note", "sources")  # the user's own, and not read

    @model_validator(mode="before")
    @classmethod
    def _has_no_unknown_key(cls, written: Any) -> Any:
        known = [*cls.model_fields, *cls.remarks]
        for key in written if isinstance(written, dict) else ():
            if key not in known:
                near = difflib.get_close_matches(key[:40].lower(), known, n=1)
                remedy = f'Did you mean "{near[0]}"?' if near else f"The keys are {listed(known)}."
                raise ValueError(f"the key {json.dumps(key[:40])} is not known. {remedy}")
        return written


class _Entry(_Settings):
    remarks = (*_Settings.remarks, "file", "first", "last", "rows", "columns")

    name: str | None = None
    kind: str | None = None
    currency: str | None = None
    timezone: ZoneInfo | None = None
    invented: bool = False
    industry: str | None = None
    sector: str | None = None

    @field_validator("kind")
    @classmethod
    def _is_a_kind(cls, kind: str | None) -> str | None:
        if kind and kind.lower() not in _KINDS:
            raise ValueError(f"use one of {listed(list(_KINDS), 'or')}.")
        return kind

    @field_validator("currency")
    @classmethod
    def _is_a_code(cls, code: str | None) -> str | None:
        if code is None or code in symbols.MINOR_CURRENCIES:
            return code
        if not re.fullmatch("[A-Za-z]{3}", code):
            raise ValueError("use a three-letter code such as USD, or GBp for pence.")
        return "GBp" if code.upper() == "GBX" else code.upper()


class _Manifest(RootModel[dict[str, _Entry]]):
    root: dict[str, _Entry] = {}


class _About(_Settings):
    name: str | None = None
    as_of: date | None = None
    notice: str | None = None


class Folder:
    remote = False

    def __init__(self, root: Path) -> None:
        self._root = root
        self._prices = root / "prices"
        self._histories: Memo[History] = Memo(BARS_IN_MEMORY, lambda history: len(history.days))
        self._indexes: Memo[tuple[dict[str, Path], dict[str, _Entry]]] = Memo(1)
        self._reading = threading.Lock()

    @property
    def name(self) -> str:
        return self._about().name or "local data folder"

    def info(self) -> SourceInfo:
        about, (files, entries) = self._about(), self._index()
        listings = [_listing(symbol, entries.get(symbol, _Entry())) for symbol in files]
        return SourceInfo(name=self.name, as_of=about.as_of, notice=about.notice, listings=listings)

    def history(self, symbol: str, as_of: date) -> History:
        files, entries = self._index()
        if symbol not in files:
            held = sorted(files)
            holds = listed(held if len(held) <= 12 else [*held[:12], f"{len(held) - 12} more"]) or "no price files"
            raise MissingData(
                "unknown_symbol",
                f"There are no prices for {symbol} in the {self.name}, which holds {holds}. Check the symbol, "
                f"add prices/{symbol}.csv to a data folder, or run `tieout ask` without --data to use Yahoo.",
            )
        entry = entries.get(symbol, _Entry())
        key = (files[symbol], file_version(files[symbol]), repr(entry))
        with self._reading:
            if history := self._histories.get(key):
                return history
            days, columns = read_prices(files[symbol], entry.timezone or _zone(symbol))
            source = INVENTED if entry.invented else self.name
            return self._histories.put(key, repaired(_listing(symbol, entry), source, days, columns))

    def search(self, query: str) -> list[Listing]:
        wanted = query.casefold()
        return [each for each in self.info().listings if wanted in f"{each.symbol} {each.name}".casefold()]

    def profile(self, symbol: str) -> Profile:
        raise MissingData("no_profile", "A data folder does not hold it; run without --data to use Yahoo.")

    def statements(self, symbol: str) -> NoReturn:
        raise MissingData("no_statements", "A data folder holds only the SEC's statements.")

    def members(self, group: str, key: str) -> list[Member]:
        return []

    def _about(self) -> _About:
        return _read_json(self._root / "tieout.json", _About)

    def _index(self) -> tuple[dict[str, Path], dict[str, _Entry]]:
        manifest = self._prices / "manifest.json"
        try:
            names = tuple(sorted(os.listdir(self._prices), reverse=True))  # noqa: PTH208 - on every call, so kept cheap
        except FileNotFoundError:  # it may hold filings alone
            names = ()
        except OSError as error:
            raise MissingData("missing_folder", f"{self._prices} cannot be read ({error.strerror}).") from None
        if index := self._indexes.get(key := (names, file_version(manifest))):
            return index
        # In this order a .csv replaces a .csv.gz or .xlsx of the same symbol.
        stems = [(match[1], name) for name in names if (match := _PRICE_FILE.fullmatch(name))]
        files = {symbols.canonical_symbol(stem): self._prices / name for stem, name in stems if symbols.is_symbol(stem)}
        listed_entries = _read_json(manifest, _Manifest).root.items()
        entries = {symbols.canonical_symbol(name): entry for name, entry in listed_entries if symbols.is_symbol(name)}
        for symbol in entries.keys() - files.keys():
            if meant := next((each for each in files.keys() - entries.keys() if _is_near(symbol, each)), None):
                raise BadFile(manifest.name, f'no price file is named {symbol}. Did you mean "{meant}"?')
        return self._indexes.put(key, (dict(sorted(files.items())), entries))


def _is_near(symbol: str, other: str) -> bool:
    """Whether two symbols differ only in the exchange's suffix."""
    return symbol.partition(".")[0] == other.partition(".")[0]


def _listing(symbol: str, entry: _Entry) -> Listing:
    known = Listing(symbol=symbol, name=symbol) if entry.invented else listing_of(symbol)
    return Listing(
        symbol=symbol,
        name=symbols.tidy_name(entry.name or "") or known.name,
        kind=known.kind if known.kind == "rate" else _KINDS.get((entry.kind or "").lower(), known.kind),
        currency=entry.currency or known.currency,
        invented=entry.invented,
        industry=symbols.tidy_name(entry.industry or "") or None,
        sector=symbols.tidy_name(entry.sector or "") or None,
    )


def _zone(symbol: str) -> ZoneInfo | None:
    name = symbols.time_zone_of(symbol)
    return ZoneInfo(name) if name else None


def _read_json(path: Path, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(decoded(path.read_bytes()))
    except FileNotFoundError:
        return model()
    except OSError as error:
        raise BadFile(path.name, f"it cannot be read ({error.strerror}). Check its permissions.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = f"at {printable_line('.'.join(map(str, first['loc'])))[:80]}, " if first["loc"] else ""
        cause = first["msg"].removeprefix("Value error, ")
        remedy = "" if first["type"] == "value_error" else ". Correct it, or remove the file."
        raise BadFile(path.name, f"{place}{cause}{remedy}") from None
