"""Which measure of prices a return, a fall or a distance from a high means, by the words beside it."""

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase, Time
from tieout.domain.period import LATEST
from tieout.english.grammar.senses import says
from tieout.english.grammar.values import MOVES as MOVES


def as_a_return(phrase: Phrase) -> Phrase:
    """A return is a move already, so "gained" adds only its sign. "A year" makes it a CAGR."""
    if len(phrase.times) == 2 and "from_to" not in phrase.marks and "gap" in phrase.steps:
        return phrase
    is_yearly = phrase.steps & {"cagr", "annualized"} or "a_year" in phrase.marks
    if (
        is_yearly
        and "mean" in phrase.steps
        and len(phrase.subjects) < 2
        and phrase.unit in (None, "year")
        and "each" not in phrase.marks
    ):
        phrase = phrase.without("mean")
    if is_yearly or phrase.measure == "cagr":
        is_on_price = phrase.measure == "price_return"
        phrase = phrase.but(
            measure="cagr",
            unit=None if "each" not in phrase.marks else phrase.unit,
            terms=phrase.terms | ({"dividends": "without"} if is_on_price else {}),
        )
    elif phrase.unit == "day" and "mean" in phrase.steps:
        phrase = phrase.without("mean").but(measure="average_daily_return", unit=None)
    elif phrase.unit == "day" and phrase.rank and not phrase.terms.keys() & {"count", "place"}:
        is_best = (phrase.rank in ("highest", "better")) == (phrase.sign >= 0 or phrase.rank in ("better", "worse"))
        is_either_way = "move" in phrase.steps and not phrase.sign and phrase.rank == "highest"  # "its biggest move"
        name = "best_and_worst_days" if is_either_way else "best_day" if is_best else "worst_day"
        phrase = phrase.but(measure=name, unit=None, rank=None, sign=0)
    elif phrase.measure != "total_return":
        phrase = phrase.without("dividends")
    if "against_before" in phrase.marks and phrase.has_period:
        return phrase
    return phrase.without(*MOVES, "annualized", "per_share")


def said_once(phrase: Phrase) -> Phrase:
    """Less the steps that its measure holds already, as "fell" in "fell 30% from its peak"."""
    if not (metric := catalogue.find(phrase.measure or "")):
        return phrase
    name, is_from_an_extreme = metric.name, metric.name in ("below_high", "above_low")
    if (
        "verb" in phrase.marks
        and not says(phrase, "a_verdict")
        and (metric.by_size or "distance" in name or is_from_an_extreme)
    ):
        phrase = phrase.without(*MOVES)
    if is_from_an_extreme and _is_of_an_earlier_extreme(phrase):
        return _from_the_extreme(phrase)
    if name == "below_high" and ("ever" in phrase.marks or ("not" in phrase.marks and phrase.has_period)):
        phrase = phrase.but(measure="max_drawdown")
    if (
        phrase.marks & {"idle_rank", "superlative"}
        and says(phrase, "a_run_of_years")
        and not phrase.marks & {"which", "picks_time"}
    ):
        phrase = phrase.but(unit=None)  # "its worst drawdown over the years 2020 to 2023" may span two of them
    if metric.unit == "price":
        phrase = phrase.without("per_share")
    if "distance" in name and len(phrase.subjects) == 1:
        phrase = phrase.without("gap")
    if name == "annualized_volatility":
        is_daily = phrase.unit == "day" and "annualized" not in phrase.steps
        phrase = phrase.without("annualized").but(measure="daily_volatility" if is_daily else name)
    return phrase.but(unit=None) if metric.scope == "window" and phrase.unit == "day" and not phrase.rank else phrase


def _is_of_an_earlier_extreme(phrase: Phrase) -> bool:
    """ "How far is it below its 2024 high?" is of today's close, and "how far did it fall in 2024?" is not."""
    is_of_today = "present" in phrase.marks or not phrase.marks & {"past", "at_end", "ever", "not"}
    return (
        is_of_today
        and not phrase.test
        and any(each.meant(False).form in ("year", "quarter", "month") for each in phrase.times)
    )


def _from_the_extreme(phrase: Phrase) -> Phrase:
    times = tuple(each for each in phrase.times if each.calendar != LATEST)
    extreme = Phrase(measure="high" if phrase.measure == "below_high" else "low", times=times)
    gap = Phrase(operator="-", parts=(Phrase(measure="close", times=(Time.of(LATEST),)), extreme))
    whole = phrase.without(*MOVES).but(measure=None, times=(), sign=0)
    if says(phrase, "nearness"):  # it may have passed that level since
        whole = whole.but(steps=whole.steps | {"absolute"})
    elif phrase.measure == "below_high" and phrase.rank in ("highest", "lowest"):  # further below is more negative
        whole = whole.but(rank="highest" if phrase.rank == "lowest" else "lowest")
    return whole.measured_like(gap) if "dollars" in phrase.marks else whole.but(operator="share", parts=(gap, extreme))


def as_a_recovery(phrase: Phrase) -> Phrase:
    """The period is that of the fall, and its peak may be regained long after."""
    peak = Phrase(measure="drawdown_peak_date", subjects=phrase.subjects, times=phrase.times).marked("since")
    name = "days_to_break_even" if "how_long" in phrase.terms else "break_even_date"
    return phrase.without("how_long").but(measure=name, times=(), when=peak)


def is_in_dollars_a_share(phrase: Phrase) -> bool:
    """Of a listing abroad, "in dollars" asks for its return in that currency."""
    is_at_home = len(phrase.subjects) == 1 and not set(phrase.subjects[0]) & set(".^=@")
    is_plain = not (phrase.terms.keys() - {"currency"} or phrase.test or phrase.rank or "percent" in phrase.marks)
    return "dollars" in phrase.marks and ("per_share" in phrase.steps or (is_at_home and is_plain))


def is_in_index_points(phrase: Phrase) -> bool:
    is_of_an_index = len(phrase.subjects) == 1 and phrase.subjects[0].startswith("^")
    return (
        is_of_an_index
        and "points" in phrase.marks
        and not (phrase.test or "part" in phrase.marks or phrase.steps - MOVES)
    )
