"""Which period a measure is taken over, and when a period stands for a run of them."""

from datetime import date, timedelta

from tieout.domain import fiscal
from tieout.domain.catalogue import Metric
from tieout.domain.formula.nodes import Node, When, call
from tieout.domain.meaning import Phrase, Time
from tieout.domain.parts import is_a_part
from tieout.domain.period import LATEST, TTM, Period
from tieout.domain.periods import Unit, months_before
from tieout.english.grammar.senses import says
from tieout.planner.outcomes import clarify

LAST_YEAR, LAST_QUARTER = Period.last(1, "year"), Period.last(1, "quarter")
_DEFAULT_RUNS = {
    "year": Period.last(5, "year"),
    "quarter": Period.last(8, "quarter"),
    "month": Period.last(1, "year"),
    "week": Period.last(1, "year"),
}


def period_of(phrase: Phrase, metric: Metric) -> Period | None:
    if not phrase.times:
        return None
    period = phrase.times[0].meant(metric.is_filed)
    if period == "qtd" and (metric.is_labelled or any(map(is_a_part, phrase.subjects))):
        return LAST_QUARTER  # "this quarter", of what a company has just reported
    if span := phrase.terms.get("span"):  # "the three years through 2023"
        if not period.year:
            raise clarify("unknown_period", phrase.said.get("times", period))
        return Period(period.replace(str(period.year), str(period.year - int(span) + 1))).until(period)
    return period


def run_of(phrase: Phrase, metric: Metric, subject: Node, wants_a_run: bool) -> Node | None:
    """The periods that it runs over, or None where it is one period."""
    period, unit = period_of(phrase, metric), phrase.unit
    is_each = bool(phrase.marks & {"each", "trend"}) or wants_a_run
    if _is_twelve_months(phrase, metric) and not wants_a_run:
        return None
    if metric.is_labelled and metric.unit == "fraction" and period == "ytd" and not (unit or is_each):
        return None  # the company states it for its year to date
    if metric.is_filed:
        if unit not in (None, "year", "quarter") or (period and period.form in ("week", "previous")):
            raise clarify("by_report", phrase.said.get("unit") or phrase.said.get("times", ""))
        kind = (
            _kind_of_run(period, unit)
            if period
            else (unit or "year")
            if is_each and (unit or "trend" in phrase.marks or wants_a_run)
            else None
        )
        return call(f"fiscal_{kind}s", subject, When(period or _DEFAULT_RUNS[kind])) if kind else None
    if unit == "year" and period and period.form == "on" and metric.scope == "window":
        raise clarify("one_period")  # "at the start of 2025: its return for the year?"
    if unit in (None, "day") or (
        period and (period.form in (unit, "on", "latest") or (period.form == "trailing" and period.length == (1, unit)))
    ):
        return None
    if not period and not is_each and not says(phrase, "each_period"):
        return None
    if period and period.is_fiscal:
        raise clarify("fiscal_window", phrase.said.get("times", period))
    return call(f"{unit}s", When(period or _DEFAULT_RUNS[unit or "year"]))


def _is_twelve_months(phrase: Phrase, metric: Metric) -> bool:
    """ "Over the last four quarters" is one figure, unless each quarter is asked for."""
    is_of_each = phrase.unit or phrase.marks & {"each", "trend", "gathered"}
    return metric.is_filed and period_of(phrase, metric) == "last_4_quarters" and not is_of_each


def _kind_of_run(period: Period, unit: str | None) -> str | None:
    match period.form:
        case "trailing":
            count, own = period.length
            if own in ("day", "week", "session") or (own == "month" and count % 3):
                raise clarify("by_report", period.replace("_", " "))
            is_one = (count == 1 and own != "month") or (count, own) == (3, "month")
            return (
                (unit if unit == "quarter" != own and own != "month" else None)
                if is_one
                else unit or ("year" if own == "year" else "quarter")
            )
        case "range" | "since" | "fiscal_run":
            return unit or (
                "year" if all(each.form in ("year", "fiscal_year") for each in period.ends if each) else "quarter"
            )
        case "max":
            return unit or "year"
        case "half" | "to_date":
            return "quarter"
        case "fiscal_year" | "ttm":
            return "quarter" if unit == "quarter" else None
    return None


def one_period(phrase: Phrase, metric: Metric) -> Period | None:
    """Null takes the measure's default."""
    period = period_of(phrase, metric)
    if not metric.is_filed:
        return None if period == TTM and metric.scope == "day" else period
    if _is_twelve_months(phrase, metric):
        return TTM
    if period in (None, LATEST):
        return {"year": LAST_YEAR, "quarter": LAST_QUARTER}.get(
            phrase.unit or "", LAST_YEAR if "at_end" in phrase.marks else None
        )
    assert period
    if period.form == "month" and not (metric.is_a_balance or metric.is_labelled):
        raise clarify("by_report", phrase.said.get("times", period))
    if period.form == "on" and not (metric.is_a_balance or metric.is_labelled) and period.value[5:] == "12-31":
        return Period.ended(phrase.unit or "year", date.fromisoformat(period.value))
    return LAST_QUARTER if period == "last_3_months" else period


def ends_of(period: Period, metric: Metric, today: date) -> tuple[Period, Period] | None:
    """Where a change is counted from and to, for a period that has two ends."""
    if period.form in ("range", "since", "fiscal_run") and (
        metric.scope != "day" or period.is_fiscal or (period.ends[0].form == "year" and period.form == "range")
    ):
        first, last = period.ends
        if metric.is_filed and first.form in ("year", "quarter"):
            first, last = Period(f"FY{first.value}"), last and Period(f"FY{last.value}")
        return first, last or (LATEST if metric.scope == "day" else LAST_QUARTER if first.quarter else LAST_YEAR)
    if metric.scope == "day" and not period.is_fiscal:
        window = period.window(today)
        return (
            (period, LATEST)
            if period.form == "on"
            else (Period.on(window.anchor), LATEST if window.end >= today else Period.on(window.end))
        )
    return None


def shifted(time: Time, shift: str, today: date | None = None) -> Time:
    """As in "and the year before?"."""
    back, step = shift[0] == "-", shift[1:]

    def moved(period: Period) -> Period:
        if period.form in ("fiscal_year", "fiscal_quarter") and (
            step == "year" or (step == "quarter" and period.quarter)
        ):
            return Period(fiscal.shifted(period, (4 if step == "year" else 1) * (-1 if back else 1)))
        if period.form in ("year_ended", "quarter_ended") and step != "month":
            months = (12 if step == "year" else 3) * (1 if back else -1)
            return Period.ended(
                period.form.removesuffix("_ended"), months_before(date.fromisoformat(period.value), months)
            )
        if step == "day":
            return _next_weekday(period, -1 if back else 1)
        if period.form == "to_date" and today:
            period = Period(Unit.holding(today, {"y": "year", "q": "quarter", "m": "month"}[period[0]]).period)
        if period.form in ("on", "month", "quarter", "half", "year") and (
            unit := Unit.parse(period.value).stepped(step, back)
        ):
            return Period(unit.period)
        raise ValueError(period)

    return Time(moved(Period(time.calendar)), moved(Period(time.fiscal)))


def _next_weekday(period: Period, way: int) -> Period:
    if period.form != "on":
        raise ValueError(period)
    days = (date.fromisoformat(period.value) + timedelta(way * count) for count in (1, 2, 3))
    return Period.on(next(each for each in days if each.weekday() < 5))


def widened(times: tuple[Time, ...], new: Phrase) -> tuple[Time, ...]:
    """After a day or a quarter, "that year" is the whole of it."""
    if len(times) != 1:
        return times
    period = times[0].meant(False)
    if says(new, "that_year") and period.form == "fiscal_quarter":
        return (Time.of(f"FY{period.year}"),)
    if says(new, "that_year") and period.form in ("on", "month", "quarter", "half"):
        return (Time(f"year:{period.value[:4]}", f"FY{period.value[:4]}"),)
    if says(new, "that_month") and period.form == "on":
        return (Time.of(f"month:{period.value[:7]}"),)
    is_of_its_days = "then" in new.marks and not says(new, "that_quarter") and not says(new, "that_month")
    if is_of_its_days and (period.form, times[0].meant(True).form) == ("quarter", "fiscal_quarter"):
        return (Time(period, Period.ended("quarter", period.window(date.max).end)),)  # whatever the company calls them
    return times
