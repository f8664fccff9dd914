"""An immutable run of daily values, addressed by its hash."""

import hashlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tieout.domain.inputs import PackedSeries

Days = NDArray[np.datetime64]
Values = NDArray[np.float64]

TRADING_DAYS_A_YEAR = 252
CALENDAR_DAYS_A_YEAR = 365
SERIES_URI = "tieout://series/{digest}"
NOT_DAILY = "it needs daily prices, and these are further apart"
NO_DAYS: Days = np.empty(0, "datetime64[D]")


@dataclass(frozen=True, eq=False)
class Series:
    """Oldest first, one finite value a day. `days_a_year` is null where the bars are not daily."""

    symbol: str
    column: str
    days: Days
    values: Values
    days_a_year: int | None = TRADING_DAYS_A_YEAR
    # These two decide whether a figure is given, and take no part in its value. So they are neither hashed nor stored.
    missing: Days = field(default_factory=lambda: NO_DAYS)  # the sessions that it lacks
    breaks: Days = field(default_factory=lambda: NO_DAYS)  # the days on which it may pass to another share basis

    @property
    def holds_events(self) -> bool:
        """It is zero on most days."""
        return self.column.endswith(("dividends", "splits"))

    def __len__(self) -> int:
        return len(self.values)

    def day(self, position: int | np.integer[Any]) -> date:
        day: date = self.days[position].item()
        return day

    @cached_property
    def uri(self) -> str:
        digest = hashlib.sha256(f"{self.symbol} {self.column} {self.days_a_year}".encode())
        digest.update(self.days.astype("<i8").tobytes())
        digest.update(self.values.astype("<f8").tobytes())
        return SERIES_URI.format(digest=digest.hexdigest()[:32])

    def to_json(self) -> dict[str, Any]:
        return {
            "symbol": self.symbol,
            "column": self.column,
            "days_a_year": self.days_a_year,
            "dates": self.days.astype(str).tolist(),
            "values": self.values.tolist(),
        }

    def packed(self) -> PackedSeries:
        days, values = (
            b64encode(each).decode() for each in (self.days.astype("<i4").data, self.values.astype("<f8").data)
        )
        return PackedSeries(
            symbol=self.symbol, column=self.column, days_a_year=self.days_a_year, days=days, values=values
        )

    @classmethod
    def unpacked(cls, packed: PackedSeries) -> "Series":
        days = np.frombuffer(b64decode(packed.days), "<i4").astype("datetime64[D]")
        return cls(
            packed.symbol, packed.column, days, np.frombuffer(b64decode(packed.values), "<f8"), packed.days_a_year
        )

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Series":
        days, values = np.array(data["dates"], "datetime64[D]"), np.array(data["values"], float)
        return cls(data["symbol"], data["column"], days, values, data["days_a_year"])
