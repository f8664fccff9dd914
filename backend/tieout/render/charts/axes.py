"""A chart's two axes. A place on either is a percentage of the panel, so that a drawing can have any size."""

import math
from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np

from tieout.domain.display import money, price_digits
from tieout.domain.periods import MONTHS

SUFFIXES = {"T": 1e12, "B": 1e9, "M": 1e6, "": 1.0, "%": 0.01}
LOG_SCALE_FROM = 25  # the ratio of highest to lowest beyond which a straight axis would flatten the early years
PADDING = 0.05


class Scale:
    """The value axis: its range, its ticks, and how its values are written."""

    def __init__(self, values: Sequence[float], unit: str, currency: str | None = None, may_be_log: bool = False):
        low, high = min(values), max(values)
        self.unit, self.currency = unit, currency
        self.is_log = may_be_log and low > 0 and high / low > LOG_SCALE_FROM
        size = 0 if unit == "price" or self.is_log else max(high, -low)
        self._suffix = "%" if unit == "fraction" else next((each for each in "TBM" if size >= SUFFIXES[each]), "")
        self.low: float
        self.high: float
        if self.is_log:
            self.low, self.high = low / (high / low) ** PADDING, high * (high / low) ** PADDING
        else:
            padding = (high - low) * PADDING or abs(high) * 0.01 or 0.01
            self.low, self.high = low - padding if low else 0, high + padding

    def y(self, value: float) -> float:
        """Counted from the top."""
        if self.is_log:
            return 100 * math.log(self.high / value) / math.log(self.high / self.low)
        return 100 * (self.high - value) / (self.high - self.low)

    def ticks(self, most: int) -> dict[float, str]:
        """Round values inside the range, with their labels."""
        if self.is_log:
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)))
            found = [lead * 10.0**power for power in powers for lead in ((1, 3) if len(powers) < 5 else (1,))]
        else:
            least = (self.high - self.low) / most
            power = 10.0 ** math.floor(math.log10(least))
            step = next((lead * power for lead in (1, 2, 5) if lead * power >= least), 10 * power)
            found = [count * step for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        found = [each for each in found if self.low <= each <= self.high]
        digits = max((_decimals(each / SUFFIXES[self._suffix]) for each in found), default=0)
        if digits == 1 and self.unit == "price":
            digits = 2
        return {each: self.written(each, digits) if each or self._suffix in ("", "%") else "0" for each in found}

    def written(self, value: float, digits: int | None = None) -> str:
        size = abs(value) / SUFFIXES[self._suffix]
        if digits is None and self.unit == "price":  # an exchange rate or a dividend needs more than cents
            digits = max(price_digits(size), _decimals(round(size, 4)) if size < 2 else 0)
        elif digits is None:
            digits = 2 if size < 10 and self.unit != "fraction" else 1
        sign = "−" if value < 0 and round(size, digits) else ""
        return sign + money(size, self.currency, digits, self._suffix)


def _decimals(value: float) -> int:
    """As many as it needs, the noise of floating point aside."""
    return len(np.format_float_positional(value, 12, fractional=False, trim="-").partition(".")[2])


class Timeline:
    """The date axis. With `slots`, each of the days has the same room, and a day with no trading has none."""

    def __init__(self, days: Sequence[date], slots: bool = False) -> None:
        self.days, self._has_slots = days, slots
        if slots:
            self._known, self._places = [day.toordinal() for day in days], centres(len(days))
        else:
            first = days[0].toordinal()
            self._known, self._places = [first, max(days[-1].toordinal(), first + 1)], [0.0, 100.0]

    def xs(self, days: Sequence[date]) -> list[float]:
        ordinals = [day.toordinal() for day in days]
        return list(np.interp(ordinals, self._known, self._places).tolist())

    def ticks(self) -> dict[float, str]:
        """At most seven, which fit on a phone."""
        first, last = self.days[0], self.days[-1]
        if (span := (last - first).days) < 100:
            if self._has_slots:
                days = list(self.days[:: math.ceil(len(self.days) / 6)])
            else:
                step = next(step for step in (1, 2, 7, 14, 21) if span / step < 6)
                days = [first + timedelta(offset) for offset in range(0, span + 1, step)]
            labels = [f"{day.day} {MONTHS[day.month - 1][:3]}" for day in days]
        else:
            step = next((step for step in (1, 2, 3, 6, 12, 24, 60, 120, 240) if span / 30.5 / step <= 6.5), 1200)
            months = range(math.ceil(first.year * 12 / step) * step, (last.year + 1) * 12, step)
            days = [day for month in months if first <= (day := date(month // 12, month % 12 + 1, 1)) <= last]
            labels = [str(day.year) if day.month == 1 else MONTHS[day.month - 1][:3] for day in days]
        return dict(zip(self.xs(days), labels, strict=True))


def centres(count: int) -> list[float]:
    """Of so many equal slots."""
    return [(place + 0.5) * 100 / count for place in range(count)]
