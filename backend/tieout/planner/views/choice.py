"""Which view answers a phrase, if any does."""

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase
from tieout.domain.parts import is_a_part
from tieout.english.grammar.senses import says
from tieout.planner.asking import as_asked, has_a_set, is_a_test
from tieout.planner.measures import BUNDLES, DEFINED, MULTIPLES, names_a_fiscal_period, settled
from tieout.planner.outcomes import clarify
from tieout.planner.views.options import OF_A_DAY

# Their measures come only from the view's own tool.
_OWN_TOOLS = frozenset({"earnings", "analysts", "macro", "portfolio", "events"})


def names_in(phrase: Phrase) -> list[str] | None:
    """Its measures, where they are a plain list. None where it holds arithmetic."""
    if phrase.operator == "list":
        found = [
            None if each.steps or ((each.has_subject or each.has_period) and not phrase.views) else names_in(each)
            for each in phrase.parts
        ]
        return None if None in found else [name for each in found for name in each or ()]
    name = settled(phrase).measure if phrase.measure else None
    return None if phrase.operator or name in DEFINED else list(BUNDLES.get(name or "", filter(None, [name])))


def view_of(phrase: Phrase) -> str | None:
    """The view that answers it, or None where it is a formula of figures."""
    is_of_a_part = any(is_a_part(symbol) for each in phrase.everything() for symbol in each.subjects)
    if "recap" in phrase.views and not (phrase.has_value or is_of_a_part):
        return "recap"
    if "guidance" in phrase.steps:
        if phrase.has_value:
            return None
        if is_of_a_part:
            raise clarify("no_measure")
        return "against_guidance" if "against_guidance" in phrase.marks else "outlook"
    if is_of_a_part:
        return None
    if "comps" in phrase.views:
        return "comps"
    if settled(phrase).measure in MULTIPLES.values() and phrase.measure in MULTIPLES and "peers" not in phrase.views:
        return None
    views = [each for each in phrase.views if each not in ("performance", "statements") or len(phrase.views) == 1]
    names, plain = names_in(phrase) or [], as_asked(settled(phrase))
    views = [each for each in views if not (each == "portfolio" and "mean" in phrase.steps and "equal" in phrase.marks)]
    metrics = [each for each in map(catalogue.find, names) if each]
    if phrase.test and phrase.test.other.subjects and "why" not in phrase.marks:  # a comparison is never only a report
        views = [each for each in views if each not in ("brief", "news")]
    if own := next(
        (
            each
            for each in ("brief", "filings", "news", "portfolio", "peers", "macro", "earnings", "analysts")
            if each in views
        ),
        None,
    ):
        return None if own == "filings" and _is_only_a_source(phrase, metrics) else own
    if phrase.test and phrase.test.other.measure == "volume_spike":
        return "events"
    if topic := next(
        (
            each.topic
            for each in metrics
            if each.topic in _OWN_TOOLS and each.name not in ("last_split_date", "last_report_date")
        ),
        None,
    ):
        return topic
    if "size" in phrase.terms:
        return (
            "portfolio"
            if (len(phrase.subjects) > 1 and "basket" in phrase.marks) or phrase.terms["size"].unit == "shares"
            else "performance"
        )
    if (
        "basket" in phrase.marks
        and not phrase.rank
        and not phrase.test
        and not any(each.topic != "performance" for each in metrics)
    ):
        return "portfolio"
    if plain.measure == "dividends" and not plain.test and not plain.rank and "return" not in phrase.hints:
        return "dividends"
    if (
        "trend" in phrase.marks
        and len(metrics) == 1
        and metrics[0].topic == "valuation"
        and not (phrase.unit or plain.rank or plain.test or plain.steps)
    ):
        return "valuation"
    if (
        "reports" in phrase.marks
        and phrase.measure in (None, "earnings")
        and (not plain.measure or "when" in phrase.marks)
        and (phrase.marks & {"when", "yes_no"} or says(phrase, "a_day"))
    ):
        return "earnings"
    if _counts_days(plain):
        return "events"
    if _is_worked_on(plain) or plain.operator == "share" or names_in(phrase) is None:
        return "events" if "events" in views else None
    if names == ["dividends"] or plain.measure == "dividends":
        return "dividends"
    if (phrase.measure == "earnings" and not phrase.has_period and not phrase.unit) or "last_report_date" in names:
        return "earnings"
    topics: set[str] = {each.topic for each in metrics}
    if topics - {"quote", "performance"}:
        is_one_topic = len(topics - {"quote"}) == 1 and len(phrase.times) < 2
        return (
            "technicals"
            if is_one_topic and "technicals" in topics
            else "dividends"
            if is_one_topic and any(each.profile for each in metrics) and "dividends" in topics
            else None
        )
    if views and views[0] != "performance" and not topics:
        return views[0]
    return _of_prices(phrase, plain, topics)


def _is_worked_on(phrase: Phrase) -> bool:
    is_ranked = phrase.rank and (
        "idle_rank" not in phrase.marks or ("which" in phrase.marks and len(phrase.subjects) > 1)
    )
    is_summed = (
        "sum" in phrase.steps and "weak_sum" not in phrase.marks and (len(phrase.subjects) > 1 or len(phrase.times) > 1)
    )
    return bool(
        is_a_test(phrase)
        or is_ranked
        or is_summed
        or phrase.steps - {"sum"}
        or phrase.when
        or phrase.among
        or has_a_set(phrase)
    )


def _is_only_a_source(phrase: Phrase, metrics: list[catalogue.Metric]) -> bool:
    """As in "revenue in its latest 10-Q"."""
    return bool(
        (metrics or phrase.operator)
        and "search" not in phrase.marks
        and "item" not in phrase.terms
        and "about" not in phrase.terms
        and all(each.is_filed for each in metrics)
    )


def _counts_days(phrase: Phrase) -> bool:
    level = phrase.test.other.number if phrase.test else None
    is_of_days = phrase.unit == "day" or "ratio" in phrase.steps or says(phrase, "a_frequency")
    return bool(
        level
        and level.unit == "percent"
        and level.value
        and is_of_days
        and phrase.measure in catalogue.RETURNS
        and phrase.marks & {"how_many", "which", "picks_time", "when", "ever", "any"} | phrase.steps & {"ratio"}
    )


def _of_prices(phrase: Phrase, plain: Phrase, topics: set[str]) -> str | None:
    periods = [each.meant(False) for each in phrase.times]
    hinted = catalogue.find(plain.measure or "")
    if not phrase.measure and hinted and hinted.topic not in ("quote", "performance"):
        return None
    if "brief" in phrase.hints and not plain.measure and not periods and not phrase.views:
        return "brief"
    is_its_quarter = (
        "owner" in phrase.marks
        and not (phrase.hints or phrase.steps)
        and any(
            each.meant(True).quarter
            or each.meant(True).form in ("latest_quarter", "quarter_ended")
            or each.fiscal.endswith("quarters")
            for each in phrase.times
        )
    )
    if not (phrase.has_value or phrase.views or "stock" in phrase.marks) and (
        names_a_fiscal_period(phrase) or is_its_quarter
    ):
        if "close" in phrase.hints or phrase.marks & {"spend", "bought"}:
            raise clarify("no_measure")
        return "statements"
    if plain.measure == "correlation" and len(phrase.subjects) > 2 and not names_a_fiscal_period(phrase):
        return "performance"
    if {"yes_no", "present", "no_year"} <= phrase.marks and not plain.measure:
        raise clarify("no_measure")  # "is September bad?" is of every September
    if (names_a_fiscal_period(phrase) and periods != ["ttm"]) or (
        len(periods) > 1 and not all(each.is_day for each in periods)
    ):
        return None
    if phrase.unit in ("year", "quarter") or (
        phrase.unit and (plain.measure in catalogue.RETURNS and (phrase.measure or phrase.steps))
    ):
        return None if plain.measure or "each" in phrase.marks else "performance"
    is_of_a_flow = "how_much" in phrase.marks and phrase.marks & {"bought", "spend"} and "net_income" in phrase.hints
    if is_of_a_flow and "mine" not in phrase.marks:
        raise clarify("no_measure")  # "how much money did people put into it?"
    if (
        not plain.measure
        and phrase.marks & {"how_much", "how_many", "spend"}
        and ((periods and not all(each.is_day for each in periods)) or not phrase.marks & {"how_much"})
    ):
        raise clarify("no_measure")
    if "at_end" in phrase.marks and plain.measure == "close":
        return None
    is_of_days = bool(periods) and all(each.is_day for each in periods) and "chart" not in phrase.terms
    if is_of_days and all(
        each in OF_A_DAY or catalogue.metric(each).topic == "quote" for each in names_in(phrase) or ()
    ):
        return "quote"
    if phrase.views or phrase.unit or phrase.marks & {"table", "trend"}:
        return "performance"
    if periods:
        return (
            "quote"
            if all(each.is_day for each in periods) and not (topics - {"quote"} and plain.measure not in OF_A_DAY)
            else "performance"
            if len(periods) == 1
            else None
        )
    return "quote" if topics == {"quote"} or plain.measure in (None, "close") else "performance"
