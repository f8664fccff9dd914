"""A period, as formulas, facts and tools name it."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal, cast

from tieout.domain import periods
from tieout.domain.errors import InvalidRequest
from tieout.domain.periods import Unit, Window, months_before

Form = Literal[
    "latest", "on", "week", "month", "quarter", "half", "year", "since", "range", "trailing", "to_date", "previous",
    "max", "ttm", "fiscal_year", "fiscal_quarter", "fiscal_run", "latest_quarter", "year_ended", "quarter_ended",
    "unknown",
]  # fmt: skip
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_YEAR = re.compile(r"\d{4}")
_FISCAL_NAME = r"FY\d{4}(?:-Q[1-4])?"
_FORMS: dict[Form, re.Pattern[str]] = {
    "ttm": re.compile("ttm"),
    "fiscal_year": re.compile(r"FY\d{4}"),
    "fiscal_quarter": re.compile(r"FY\d{4}-Q[1-4]"),
    "fiscal_run": re.compile(rf"{_FISCAL_NAME}\.\.(?:{_FISCAL_NAME})?"),
    "latest_quarter": re.compile("Q[1-4]"),
    "year_ended": re.compile(r"year_ended:\d{4}-\d\d-\d\d"),
    "quarter_ended": re.compile(r"quarter_ended:\d{4}-\d\d-\d\d"),
    "trailing": re.compile(r"last_(?:([1-9]\d{0,4})_)?(day|session|week|month|quarter|year)s?"),
    "to_date": re.compile("[yqm]td"),
    "previous": re.compile("previous_(?:year|quarter|month|week)"),
}
_FISCAL = frozenset(
    {"ttm", "fiscal_year", "fiscal_quarter", "fiscal_run", "latest_quarter", "year_ended", "quarter_ended"}
)
_AS_FISCAL = {
    "last_12_months": "ttm",
    "latest": "ttm",
    "previous_year": "last_1_years",
    "previous_quarter": "last_1_quarters",
}
LAST_DAY = date(2999, 12, 31)  # as a cutoff, it cuts no period short


class Period(str):
    """It is its own code, such as `year:2024` or `FY2025-Q2`, so it travels as text and is read as a type."""

    @classmethod
    def checked(cls, text: str) -> "Period":
        """From a code, or from a bare day, month, quarter, half or year: `2024-03-15`, `2024-Q3`."""
        try:
            period = cls(Unit.parse(text).period if text[:1].isdigit() else text)
            if period.is_ended:
                date.fromisoformat(period.value)
            elif not period.is_fiscal:
                period.window(LAST_DAY)
        except ValueError:
            raise InvalidRequest("bad_period", f"{text!a:.60} is not a period.") from None
        return period

    @classmethod
    def on(cls, day: date) -> "Period":
        return cls(f"on:{day}")

    @classmethod
    def last(cls, count: int, unit: str) -> "Period":
        return cls(f"last_{count}_{unit}s")

    @classmethod
    def ended(cls, kind: str, day: date) -> "Period":
        return cls(f"{kind}_ended:{day}")

    @property
    def form(self) -> Form:
        return _form_of(self)

    @property
    def value(self) -> str:
        return self.partition(":")[2]

    @property
    def is_day(self) -> bool:
        return self.form in ("latest", "on")

    @property
    def is_fiscal(self) -> bool:
        """Only a company's reports can date it."""
        return self.form in _FISCAL

    @property
    def is_a_fiscal_name(self) -> bool:
        """One year or quarter as its company names it: `FY2024`, `FY2025-Q2`."""
        return self.form in ("fiscal_year", "fiscal_quarter")

    @property
    def is_a_run(self) -> bool:
        """Of filings, it can stand for more than one report."""
        return self.form in ("range", "fiscal_run") or (self.form == "trailing" and not self.startswith("last_1_"))

    @property
    def is_ended(self) -> bool:
        """A fiscal year or quarter that is named by its last day."""
        return self.form in ("year_ended", "quarter_ended")

    @property
    def is_a_quarter(self) -> bool:
        return self.form in ("quarter", "fiscal_quarter", "latest_quarter", "quarter_ended")

    @property
    def is_one_quarter(self) -> bool:
        """By its name, or as the last."""
        return self.is_a_quarter or self == "last_1_quarters"

    @property
    def day(self) -> date:
        """Of a period that is one day, or is named by its last."""
        return date.fromisoformat(self.value)

    @property
    def named_day(self) -> date | None:
        """Of one day, or of a window that runs on from one."""
        return self.day if self.form in ("on", "since") and _DAY.fullmatch(self.value) else None

    @property
    def to_its_years_end(self) -> "Period":
        """A window that is still running, closed with the year in which it starts."""
        return Period(f"range:{self.value}..{self.value[:4]}")

    @property
    def as_fiscal(self) -> "Period":
        """For filed figures a bare year or quarter is the fiscal one."""
        if self.form in ("year", "quarter") and self.value:
            return Period(f"FY{self.value.upper()}")
        return Period(_AS_FISCAL.get(self, self))

    @property
    def whole(self) -> Window:
        """All the days of a calendar period, whether they have come or not."""
        return self.window(LAST_DAY)

    def absolute(self, as_of: date) -> "Period":
        """The same days of the calendar, in a code that does not lean on the cutoff."""
        if self.is_ended:
            return Period.on(months_before(self.day, 3 if self.is_a_quarter else 12)).until(Period.on(self.day))
        if self.form == "since":
            return self.ends[0].until(Period.on(as_of))
        if self.value:
            return self
        window = self.window(as_of)
        return Period.on(window.anchor).until(Period.on(window.end))

    @property
    def length(self) -> tuple[int, str]:
        """Of a trailing period: its count and its unit."""
        match = _FORMS["trailing"].fullmatch(self)
        assert match
        return int(match[1] or 1), match[2]

    @property
    def year(self) -> int | None:
        """Of a period that is one year, or a quarter or half of one."""
        if self.is_a_fiscal_name:
            return int(self[2:6])
        return int(self.value[:4]) if self.form in ("year", "half", "quarter") else None

    @property
    def quarter(self) -> int | None:
        return int(self[-1]) if self.form in ("quarter", "fiscal_quarter", "latest_quarter") else None

    @property
    def ends(self) -> "tuple[Period, Period | None]":
        """The first and last of a range or a run. One that is still running has no last."""
        first, _, last = (self if self.form == "fiscal_run" else self.value).partition("..")
        return Period.checked(first), Period.checked(last) if last else None

    def until(self, last: "Period | None") -> "Period":
        """From this one to that, or to the present. Raises ValueError where the two make no range."""
        ends = [self, *filter(None, [last])]
        if any(each.is_fiscal for each in ends):
            names = [each.as_fiscal for each in ends]
            if all(each.is_a_fiscal_name for each in names):
                return Period(f"{names[0]}..{names[1] if last else ''}")
        elif all(each.form in periods.UNIT_KINDS for each in ends):
            return Period(f"range:{self.value}..{last.value}" if last else f"since:{self.value}")
        raise ValueError(self)

    def years_before(self, count: int) -> "Period | None":
        """Of a period that is named by its year or its last day."""
        if self.form == "since" or not _YEAR.search(self):
            return None
        return Period(_YEAR.sub(lambda year: str(int(year[0]) - count), self).replace("-02-29", "-02-28"))

    def window(self, as_of: date) -> Window:
        if self.form == "trailing" and self.length[1] == "quarter":
            return periods.resolve(f"last_{self.length[0] * 3}_months", as_of)
        return periods.resolve(self, as_of)


@lru_cache(maxsize=4096)  # the checker asks it of every fact
def _form_of(code: str) -> Form:
    named = next((form for form, shape in _FORMS.items() if shape.fullmatch(code)), None)
    lead, colon, _ = code.partition(":")
    is_sound = lead not in _FORMS and (colon or code in ("latest", "max"))
    return named or (cast(Form, lead) if is_sound else "unknown")


LATEST, TTM, ALL_TIME, PAST_YEAR = Period("latest"), Period("ttm"), Period("max"), Period(periods.DEFAULT_PERIOD)
