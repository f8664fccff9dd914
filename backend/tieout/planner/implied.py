"""The measure that a phrase's other words imply, where it names none."""

from tieout.domain.meaning import Amount, Phrase
from tieout.english.grammar.senses import says
from tieout.english.grammar.values import MOVES

_HINTS_IN_ORDER = (
    "annualized_volatility",
    "net_margin",
    "total_debt",
    "money",
    "net_income",
    "revenue",
    "return",
    "market_cap",
    "close",
)
SMALLEST_MARKET_CAP = 1e8  # a lower level is a share's price


def implied(phrase: Phrase) -> str | None:
    hint = next((each for each in _HINTS_IN_ORDER if each in phrase.hints), None)
    is_the_investors = bool(phrase.marks & {"stock", "bought", "mine"}) or "dividends" in phrase.terms
    side = phrase.rank or (phrase.test.side if phrase.test else None)
    if not hint and (name := _by_its_steps(phrase)):
        return name
    if not hint and "a_year" in phrase.marks and phrase.has_period and not (phrase.steps or "spend" in phrase.marks):
        return "return"  # "what does it come to per year?"
    if not hint and "accrues" in phrase.marks and not phrase.steps:
        return None
    if hint in ("close", None) and (name := _by_its_unit(phrase)):
        return name
    if hint == "net_income" and "add" in phrase.marks:
        return "revenue"  # "how much money did it bring in?"
    if hint in ("money", "net_income"):
        return "return" if is_the_investors else "net_income"
    if side in ("cheap", "dear"):
        return "close" if "per_share" in phrase.steps else "pe_ratio"
    if (
        "growth" in phrase.steps
        and says(phrase, "growing")
        and not (hint or is_the_investors or _is_between_days(phrase))
    ):
        return "revenue"
    if hint in ("close", "market_cap", None) and (phrase.steps & MOVES or side in ("better", "worse")):
        return "return"
    if hint == "close" and "worth" in phrase.marks and phrase.rank and not is_the_investors:
        return "market_cap"
    if (level := phrase.test and phrase.test.other.number) and (
        not hint or (hint == "close" and level.value >= SMALLEST_MARKET_CAP)
    ):
        return _by_its_level(level)
    is_ranked = phrase.rank and (phrase.unit or (is_the_investors and phrase.has_period))
    return hint or ("return" if is_ranked or _is_of_several_windows(phrase) else None)


def _by_its_steps(phrase: Phrase) -> str | None:
    if not phrase.test and (phrase.steps == {"per_share"} or says(phrase, "a_distance")):
        if "spend" in phrase.marks and (phrase.has_period or phrase.rank) and "bought" not in phrase.marks:
            return "dividends"  # "what did it pay per share in 2025?"
        return "close" if phrase.steps == {"per_share"} else "return"
    is_to_date = any(each.meant(False).form == "to_date" for each in phrase.times)
    if phrase.steps == {"gap"} and len(phrase.subjects) == 2 and is_to_date:
        return "return"
    return "close" if "table" in phrase.marks and phrase.steps & {"mean", "median", "gap", "ratio", "sum"} else None


def _by_its_unit(phrase: Phrase) -> str | None:
    if "points" in phrase.marks and phrase.has_period and not phrase.test:
        return "return"
    level = phrase.test and phrase.test.other.number
    is_a_yield = "spend" in phrase.marks and level and level.unit == "percent" and not phrase.steps  # "pay over 3%"
    return "dividend_yield" if is_a_yield else None


def _by_its_level(level: Amount) -> str:
    if level.unit in ("percent", "points") or not level.value:
        return "return"
    return "market_cap" if level.value >= SMALLEST_MARKET_CAP else "close"


def _is_between_days(phrase: Phrase) -> bool:
    ranges = (period for each in phrase.times if (period := each.meant(False)).form == "range")
    return any(end and end.form == "on" for each in ranges for end in each.ends)


def _is_of_several_windows(phrase: Phrase) -> bool:
    """As in "Apple in 2023 and 2024"."""
    are_windows = not any(each.meant(False).is_day or each.meant(False).is_fiscal for each in phrase.times)
    is_bare = not phrase.views and not phrase.marks & {"how_much", "how_many"}
    return len(phrase.times) > 1 and bool(phrase.subjects) and are_windows and is_bare
