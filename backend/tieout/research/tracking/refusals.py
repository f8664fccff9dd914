"""Why a statement cannot be a thesis, each with its remedy."""

from datetime import date

from tieout.domain import catalogue
from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest
from tieout.domain.formula.nodes import Measure
from tieout.domain.period import Period
from tieout.domain.periods import long_date

EXAMPLES = (
    'Write it like "NVDA\'s gross margin is above 70% for fiscal 2026", "KO beats SPY in 2026" or '
    '"AAPL closes above $200 by 30 June 2026".'
)


def refusal(cause: str, remedy: str = EXAMPLES, code: str = "unread_thesis") -> InvalidRequest:
    return InvalidRequest(code, f"{cause} {remedy}")


def unread(words: list[str]) -> InvalidRequest:
    quoted = listed([f'"{each[:40]}"' for each in list(dict.fromkeys(words))[:4]])
    return refusal(f"{quoted} cannot be read, and a thesis is scored only on the whole of what it says.")


def undated() -> InvalidRequest:
    return refusal(
        "That has no date, so it could never be settled.",
        'Name its period, such as "in 2026" or "by 30 June 2026", or give --by DATE.',
        "undated_thesis",
    )


def without_a_report(measure: Measure) -> InvalidRequest:
    return refusal(
        f"The {catalogue.metric(measure.name).label} is filed for a fiscal year or quarter, and the statement names "
        "neither.",
        'Add one, such as "for fiscal 2026" or "in Q2 of fiscal 2026".',
        "undated_thesis",
    )


def already_over(day: Period, today: date) -> InvalidRequest:
    return refusal(
        f"Its window starts on {long_date(today)}, and {long_date(day.whole.end)} is not after that.",
        'Name the window, as in "in 2025" or "from 3 March 2025 to 30 June 2025".',
        "bad_thesis_date",
    )


def not_of_every_day() -> InvalidRequest:
    return refusal(
        "Only a figure of one day can be held against one level on every day of a period.",
        'Name the day, as in "on 30 June 2026", or write it like "AAPL\'s lowest close in 2026 is above $150".',
    )
