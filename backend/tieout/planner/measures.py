"""Which measure a phrase means: the one that it names, the one that its other words imply, or a short formula."""

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase, Test, Time
from tieout.domain.period import LATEST, Period
from tieout.english.grammar.senses import says

MOVES = frozenset({"growth", "move", "cagr"})
# Analysts' names for formulas. Their measures are of the phrase's own company and period.
DEFINED = {
    "net_cash": "-net_debt",
    "cash_and_investments": "cash + optional(short_term_investments)",
    "debt_with_leases": "total_debt + operating_leases + optional(finance_leases)",
    "shareholder_returns": "buybacks + optional(dividends_paid)",
    "incremental_margin": "share(change(operating_income), change(revenue))",
    "cash_conversion": "share(free_cash_flow, net_income)",
    "rule_of_40": "revenue_growth + free_cash_flow_margin",
    "equity_multiplier": "average(total_assets) / average(equity)",
    "cash_ratio": "cash / current_liabilities",
    "fixed_asset_turnover": "revenue / average(property_and_equipment)",
    "retention_ratio": "share(net_income - dividends_paid, net_income)",
    "efficiency_ratio": "share(noninterest_expense, net_interest_income + noninterest_income)",
    "ev_to_ebit": "enterprise_value / operating_income",
    "capital_employed": "total_assets - current_liabilities",
    "dividend_return": "total_return - price_return",
    "tangible_equity": "equity - optional(goodwill) - optional(intangible_assets)",
    "price_to_tangible_book": "market_cap / (equity - optional(goodwill) - optional(intangible_assets))",
    "nopat": "after_tax(operating_income, effective_tax_rate)",
}
# Asked for alone, each is all of its measures. In a ranking or a test it is the first, if it may stand for the rest.
BUNDLES = {
    "margin": ("gross_margin", "operating_margin", "net_margin"),
    "cash_flow": ("operating_cash_flow", "free_cash_flow"),
    "price_range": ("high", "low"),
    "year_range": ("high_52w", "low_52w"),
    "best_and_worst_days": ("best_day", "worst_day"),
    "support_and_resistance": ("support", "resistance"),
    "risk": ("annualized_volatility", "max_drawdown"),
    "liquidity": ("current_ratio", "quick_ratio"),
    "leverage": ("debt_to_equity", "total_debt"),
    "day_range": ("day_high", "day_low"),
    "flows_by_activity": ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow"),
    "gaps": ("gap_up", "gap_down"),
    "diversification": ("largest_weight", "sector_weight"),
}
MULTIPLES = {
    "earnings": "pe_ratio",
    "net_income": "pe_ratio",
    "eps_diluted": "pe_ratio",
    "revenue": "ps_ratio",
    "equity": "pb_ratio",
    "book_value_per_share": "pb_ratio",
    "free_cash_flow": "price_to_free_cash_flow",
    "ebitda": "ev_to_ebitda",
}
_PRICED = frozenset({"ev_to_ebit", "dividend_return", "price_to_tangible_book"})
_STANDS_FOR_THE_REST = frozenset({"risk", "liquidity", "leverage", "cash_flow"})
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


def is_of_filings(phrase: Phrase) -> bool:
    """Whether its periods are fiscal ones."""
    if phrase.operator:
        return any(map(is_of_filings, phrase.parts))
    metric = catalogue.find(phrase.measure or "")
    return (
        metric.is_filed
        if metric
        else phrase.measure in (*DEFINED, "earnings", "margin") and phrase.measure not in _PRICED
    )


def names_a_fiscal_period(phrase: Phrase) -> bool:
    return any(Period(each.calendar).is_fiscal for each in phrase.times)


def settled(phrase: Phrase, in_arithmetic: bool = False) -> Phrase:
    """With a catalogue name, or one of DEFINED or BUNDLES, wherever its words give one."""
    if phrase.operator or phrase.number:
        return phrase
    name = phrase.measure or _implied(phrase)
    if phrase.steps & MOVES and says(phrase, "over_the_whole_span"):
        phrase = phrase.without("sum")
    if phrase.steps & {"mean", "median"} and "weak_sum" in phrase.marks:  # "taken together, what was the average?"
        phrase = phrase.without("sum", "weak_sum")
    is_of_one = len(phrase.subjects) < 2 and len(phrase.times) < 2 and not phrase.test
    if (name == "interest_cover" and is_of_one) or (name in MULTIPLES.values() and phrase.rank):
        phrase = phrase.without("ratio")  # "how many times" and "at what multiple" ask for the figure itself
    if name and name.startswith("dividend_growth") and _has_two_ends(phrase):
        name, phrase = "dividends", phrase.but(steps=phrase.steps | {"growth"})
    if "named_ratio" in phrase.marks and len(phrase.subjects) == 2 and not phrase.rank and not phrase.test:
        phrase = phrase.without("named_ratio").but(steps=phrase.steps | {"ratio"})  # "the volatility ratio of A to B"
    phrase = phrase if phrase.measure or not name else phrase.marked("implied")
    is_priced = (
        (
            "close" in phrase.hints
            and ("ratio" in phrase.steps or (says(phrase, "a_multiple") and not phrase.steps and not phrase.test))
        )
        or "valuation" in phrase.views
        or {phrase.rank, phrase.test and phrase.test.side} & {"cheap", "dear"}
    )
    if (
        is_priced and name in (*MULTIPLES, "forward_pe") and not in_arithmetic
    ):  # "how many times sales does it trade at?"
        name, phrase = MULTIPLES.get(name, name), phrase.without("ratio")
    if (
        name == "dividend_yield"
        and says(phrase, "a_payment")
        and (phrase.marks & {"how_much", "how_many", "when"} or phrase.has_period)
    ):
        name, phrase = (
            "dividends",
            phrase.but(test=phrase.test if not phrase.marks & {"how_much", "how_many", "when"} else None),
        )
    phrase, is_worked_on = phrase.but(measure=name), bool(in_arithmetic or phrase.rank or phrase.test or phrase.steps)
    if "level" in phrase.marks and phrase.sign and phrase.test:  # "fell below 40" is of where it stands
        level = phrase.test.other.number
        phrase = phrase.without(*MOVES).but(sign=0).marked(*(["ever"] if name in ("close", "return") else []))
        name = "close" if name == "return" and not (level and level.unit == "percent") else name
    if name in ("close", "share_price") and _moves_over_a_window(phrase):
        name = (
            "price_change"
            if "dollars" in phrase.marks
            else "total_return"
            if phrase.terms.get("dividends") == "with"
            else "price_return"
        )
    elif name == "return" and (
        ("dollars" in phrase.marks and "per_share" in phrase.steps) or _is_in_index_points(phrase)
    ):
        name = "price_change"
    elif name in ("return", "total_return"):
        name = "price_return" if phrase.terms.get("dividends") == "without" else "total_return"
    elif name == "earnings":
        name = "net_income"
    elif name == "dividends":
        return _dividends(phrase, in_arithmetic)
    elif name in _STANDS_FOR_THE_REST and is_worked_on:
        name = BUNDLES[name][0]
    elif name == "margin" and says(phrase, "profitability") and is_worked_on:
        name = "net_margin"
    if name in ("net_income", "eps_diluted", "dividends_paid") and "per_share" in phrase.steps:
        name, phrase = (
            "dividends_declared_per_share" if name == "dividends_paid" else "eps_diluted",
            phrase.without("per_share"),
        )
    if (
        name == "dividends_per_share"
        and names_a_fiscal_period(phrase)
        and all(each.calendar != "ttm" for each in phrase.times)
    ):
        name = "dividends_declared_per_share"
    if name == "equity" and "per_share" in phrase.steps and not phrase.has_period:
        name, phrase = "book_value_per_share", phrase.without("per_share")
    if name in (*catalogue.RETURNS, "price_change", "cagr"):
        return _a_return(phrase.but(measure=name))
    metric = catalogue.find(name or "")
    if (
        metric
        and (metric.by_size or "distance" in metric.name or metric.name.startswith(("below_", "above_")))
        and "verb" in phrase.marks
    ):  # "fell 30% from its peak" says one thing twice
        phrase = phrase.without(*MOVES)
    if name in ("below_high", "above_low") and _is_of_an_earlier_extreme(phrase):
        return _from_the_extreme(phrase.but(measure=name))
    if name == "below_high" and phrase.marks & {"not", "ever"} and (phrase.has_period or "ever" in phrase.marks):
        name = "max_drawdown"
    if metric and metric.unit == "price":
        phrase = phrase.without("per_share")
    if name == "annualized_volatility":
        name, phrase = (
            ("daily_volatility" if phrase.unit == "day" and "annualized" not in phrase.steps else name),
            phrase.without("annualized"),
        )
    if metric and metric.scope == "window" and phrase.unit == "day" and not phrase.rank:
        phrase = phrase.but(unit=None)
    return phrase.but(measure=name)


def as_ranked(phrase: Phrase) -> Phrase:
    """In "which had the worst drawdown?" the measure's own word ranks too."""
    if "order" in phrase.terms and "sorted" in phrase.marks and not phrase.rank:
        return phrase.but(rank=phrase.terms["order"])
    if phrase.rank or phrase.test or not {"superlative", "which"} <= phrase.marks or phrase.unit:
        return phrase
    return phrase.but(rank="lowest" if phrase.measure == "low" else "highest")


def _implied(phrase: Phrase) -> str | None:
    hint = next((each for each in _HINTS_IN_ORDER if each in phrase.hints), None)
    is_the_investors = bool(phrase.marks & {"stock", "bought", "mine"}) or "dividends" in phrase.terms
    level = phrase.test.other.number if phrase.test else None
    side = phrase.rank or (phrase.test.side if phrase.test else None)
    if not hint and not phrase.test and (phrase.steps == {"per_share"} or says(phrase, "a_distance")):
        if "spend" in phrase.marks and (phrase.has_period or phrase.rank) and "bought" not in phrase.marks:
            return "dividends"  # "what did it pay per share in 2025?"
        return "close" if phrase.steps == {"per_share"} else "return"
    if not hint and "accrues" in phrase.marks and not phrase.steps:
        return None
    if not hint and "table" in phrase.marks and phrase.steps & {"mean", "median", "gap", "ratio", "sum"}:
        return "close"
    if hint in ("close", None) and "points" in phrase.marks and phrase.has_period and not phrase.test:
        return "return"
    if "spend" in phrase.marks and level and level.unit == "percent" and hint in (None, "close") and not phrase.steps:
        return "dividend_yield"  # "which pay more than 3%?"
    if hint in ("money", "net_income"):
        return "return" if is_the_investors else "net_income"
    if side in ("cheap", "dear"):
        return "close" if "per_share" in phrase.steps else "pe_ratio"
    if "growth" in phrase.steps and not is_the_investors and not hint and says(phrase, "growing"):
        return "revenue"
    if hint in ("close", "market_cap", None) and (phrase.steps & MOVES or side in ("better", "worse")):
        return "return"
    if hint == "close" and "worth" in phrase.marks and phrase.rank and not is_the_investors:
        return "market_cap"
    if level and (not hint or (hint == "close" and level.value >= 1e8)):
        return (
            "return"
            if level.unit in ("percent", "points") or not level.value
            else "market_cap"
            if level.value >= 1e8
            else "close"
        )
    if (
        not hint
        and len(phrase.times) > 1
        and phrase.subjects
        and not phrase.views
        and not phrase.marks & {"how_much", "how_many"}
        and not any(each.meant(False).is_day or each.meant(False).is_fiscal for each in phrase.times)
    ):
        return "return"
    if not hint and phrase.rank and (phrase.unit or (is_the_investors and phrase.has_period)):
        return "return"
    return hint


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
    return whole.measured_like(gap) if "dollars" in phrase.marks else whole.but(operator="share", parts=(gap, extreme))


def _is_in_index_points(phrase: Phrase) -> bool:
    is_of_an_index = len(phrase.subjects) == 1 and phrase.subjects[0].startswith("^")
    return (
        is_of_an_index
        and "points" in phrase.marks
        and not (phrase.test or "part" in phrase.marks or phrase.steps - MOVES)
    )


def _has_two_ends(phrase: Phrase) -> bool:
    periods = [each.meant(False) for each in phrase.times]
    is_of_years = any(each.form == "trailing" and each.length[1] == "year" and each.length[0] > 1 for each in periods)
    return "from_to" in phrase.marks or is_of_years or any(each.form in ("range", "since") for each in periods)


def _moves_over_a_window(phrase: Phrase) -> bool:
    return bool(phrase.steps & MOVES) and len(phrase.times) < 2


def _a_return(phrase: Phrase) -> Phrase:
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
        phrase = phrase.but(measure="best_day" if is_best else "worst_day", unit=None, rank=None, sign=0)
    elif phrase.measure != "total_return":
        phrase = phrase.without("dividends")
    if "against_before" in phrase.marks and phrase.has_period:
        return phrase
    return phrase.without(*MOVES, "annualized", "per_share")


def _dividends(phrase: Phrase, in_arithmetic: bool) -> Phrase:
    """Beside the statements they are the company's whole outlay; else they are what one share was paid."""
    is_fiscal = names_a_fiscal_period(phrase) or bool(phrase.when and is_of_filings(settled(phrase.when)))
    level = phrase.test.other.number if phrase.test else None
    if "per_share" in phrase.steps:
        name = "dividends_declared_per_share" if is_fiscal else "dividends_per_share"
        return phrase.without("per_share").but(measure=name)
    if phrase.test and is_of_filings(settled(phrase.test.other, True)) and phrase.test.other.measure:
        return phrase.but(measure="dividends_paid")  # "more in dividends than on buybacks"
    if (
        (in_arithmetic and "each" not in phrase.marks)
        or is_fiscal
        or says(phrase, "an_outlay")
        or "out_of" in phrase.terms
        or (level and level.unit == "money" and level.value > 1e6)
    ):
        return phrase.but(measure="dividends_paid")
    if phrase.steps & MOVES:
        period = Period(phrase.times[0].calendar) if len(phrase.times) == 1 else None
        if (period and period.form == "range") or len(phrase.times) == 2:
            return phrase.but(measure="regular_dividends", unit="year", marks=phrase.marks - {"each"})
        years = period.length[0] if period and period.form == "trailing" and period.length[1] == "year" else 1
        if "each" in phrase.marks and phrase.has_period:
            return phrase.but(measure="regular_dividends", unit="year")
        if "each" in phrase.marks or (period and period.form == "since"):
            return phrase.but(measure="dividends")
        times = () if period and period.form == "trailing" else phrase.times
        return phrase.without(*MOVES).but(measure=f"dividend_growth_{years}", times=times, unit=None)
    if (phrase.test and not phrase.has_period) or (phrase.rank and not phrase.has_period):
        return phrase.but(measure="dividend_yield")
    if "yes_no" in phrase.marks and "spend" in phrase.marks and not phrase.has_period and not phrase.unit:
        return phrase.but(measure="dividend_yield", test=Test(">", zero()))
    return (
        phrase.but(measure="dividends_per_share")
        if phrase.steps - {"sum"} or (phrase.steps and len(phrase.times) > 1) or phrase.rank or phrase.test
        else phrase
    )


def zero() -> Phrase:
    return Phrase(number=Amount(0, signed=True))
