"""Axes. A place is a percentage of the panel's width or height, so that a chart fits any page and its text stays."""

import math
from datetime import date, timedelta

from tieout.render.export.layout_1 import words

LOG_SCALE_FROM = 25  # the ratio of highest to lowest beyond which a straight axis would flatten the early years
_LARGE = ((1e12, "T"), (1e9, "B"), (1e6, "M"))


class Scale:
    def __init__(self, values: list[float], unit: str, currency: str | None = None, may_be_log: bool = False) -> None:
        low, high = min(values), max(values)
        self._unit, self._currency = unit, currency
        self.is_log = may_be_log and low > 0 and high / low > LOG_SCALE_FROM
        self._divisor, self._suffix = next((each for each in _LARGE if max(high, -low) >= each[0]), (1.0, ""))
        if unit == "fraction":
            self._divisor, self._suffix = 0.01, "%"
        padding = (self._scaled(high) - self._scaled(low)) * 0.05 or abs(high) * 0.01 or 0.01
        self._low, self._high = self._scaled(low) - padding * bool(low), self._scaled(high) + padding

    def _scaled(self, value: float) -> float:
        return math.log10(value) if self.is_log else value

    def y(self, value: float) -> float:
        return 100 * (self._high - self._scaled(value)) / (self._high - self._low)

    def ticks(self, most: int = 8) -> dict[float, str]:
        if self.is_log:
            powers = range(math.floor(self._low), math.ceil(self._high))
            found = [float(f"{lead}e{power}") for power in powers for lead in ((1, 3) if len(powers) < 5 else (1,))]
        else:
            least = (self._high - self._low) / most
            power = f"{least:e}".partition("e")[2]
            step = next(each for lead in (1, 2, 5, 10) if (each := float(f"{lead}e{power}")) >= least)
            found = [count * step for count in range(math.ceil(self._low / step), math.floor(self._high / step) + 1)]
        found = [each for each in found if self._low <= self._scaled(each) <= self._high]
        shown = [each / self._divisor for each in found]
        digits = next((n for n in range(9) if all(abs(round(each, n) - each) < 1e-9 for each in shown)), 2)
        digits = 2 if digits == 1 and self._unit == "price" else digits
        return {each: self.written(each, digits) if each or self._divisor <= 1 else "0" for each in found}

    def written(self, value: float, digits: int | None = None) -> str:
        shown = value / self._divisor
        if digits is None:
            digits = (2 if abs(shown) >= 1 or round(shown, 2) == shown else 3) if self._unit == "price" else 1
        return words.in_currency(f"{shown:z,.{digits}f}{self._suffix}".replace("-", "−"), self._currency)


def date_ticks(first: date, last: date) -> list[tuple[date, str]]:
    span = (last - first).days
    if span < 100:
        step = next(step for step in (1, 2, 7, 14, 21) if span / step < 6)
        days = [first + timedelta(offset) for offset in range(0, span + 1, step)]
        return [(day, f"{day.day} {words.MONTHS[day.month - 1][:3]}") for day in days]
    step = next((step for step in (1, 2, 3, 6, 12, 24, 60, 120, 240) if span / 30.5 / step <= 6.5), 1200)
    months = range(-(-first.year * 12 // step) * step, (last.year + 1) * 12, step)
    days = [day for month in months if first <= (day := date(month // 12, month % 12 + 1, 1)) <= last]
    return [(day, str(day.year) if day.month == 1 else words.MONTHS[day.month - 1][:3]) for day in days]
