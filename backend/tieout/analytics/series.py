"""An immutable run of daily values, addressed by its hash."""

import hashlib
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Days = NDArray[np.datetime64]
Values = NDArray[np.float64]

TRADING_DAYS_A_YEAR = 252
CALENDAR_DAYS_A_YEAR = 365
SERIES_URI = "tieout://series/{digest}"


@dataclass(frozen=True, eq=False)
class Series:
    """Oldest first, one finite value a day. `days_a_year` is null where the bars are not daily."""

    symbol: str
    column: str
    days: Days
    values: Values
    days_a_year: int | None = TRADING_DAYS_A_YEAR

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

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Series":
        days, values = np.array(data["dates"], "datetime64[D]"), np.array(data["values"], float)
        return cls(data["symbol"], data["column"], days, values, data["days_a_year"])
