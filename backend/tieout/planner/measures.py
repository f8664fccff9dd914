"""Which measure a phrase means: the one that it names, the one that its other words imply, or a short formula."""

from tieout.domain import catalogue
from tieout.domain.meaning import Amount, Phrase, Test, Time
from tieout.domain.period import ALL_TIME, Period
from tieout.english.grammar.senses import says
from tieout.english.grammar.values import MOVES as MOVES
from tieout.planner import returns
from tieout.planner.implied import implied

# Analysts' names for formulas. Their measures are of the phrase's own company and period.
DEFINED = {
    "net_cash": "-net_debt",
    "cash_and_investments": "cash + optional(short_term_investments)",
    "shareholder_returns": "buybacks + optional(dividends_paid)",
    "incremental_margin": "share(change(operating_income), change(revenue))",
    "cash_conversion": "share(free_cash_flow, net_income)",
    "rule_of_40": "revenue_growth + free_cash_flow_margin",
    "equity_multiplier": "average(total_assets) / average(equity)",
    "cash_ratio": "cash / current_liabilities",
    "fixed_asset_turnover": "revenue / average(property_and_equipment)",
    "retention_ratio": "share(net_income - dividends_paid, net_income)",
    "ev_to_ebit": "enterprise_value / operating_income",
    "capital_employed": "total_assets - current_liabilities",
    "dividend_return": "total_return - price_return",
    "nopat": "after_tax(operating_income, effective_tax_rate)",
}
# Asked for alone, each is all of its measures. In a ranking or a test it is the first, if it may stand for the rest.
BUNDLES = {
    "comps": ("pe_ratio", "ev_to_ebitda", "ps_ratio", "gross_margin", "operating_margin", "revenue_growth"),
    "dupont": ("net_margin", "asset_turnover", "equity_multiplier", "return_on_equity"),
    "return_in_parts": ("total_return", "price_return"),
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
    "outside_flows": ("investing_cash_flow", "financing_cash_flow"),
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
    "tangible_equity": "price_to_tangible_book",
    "free_cash_flow": "price_to_free_cash_flow",
    "ebitda": "ev_to_ebitda",
}
_IN_PARTS = {"return_on_equity": "dupont", "return": "return_in_parts", "total_return": "return_in_parts"}
_PER_SHARE = {
    "net_income": "eps_diluted",
    "eps_diluted": "eps_diluted",
    "dividends_paid": "dividends_declared_per_share",
    "equity": "book_value_per_share",
}
_COSTS = (
    "stock_compensation", "total_debt", "net_debt", "total_liabilities", "cost_of_revenue", "selling_general_admin",
    "operating_expenses", "interest_expense", "effective_tax_rate", "days_sales", "days_inventory", "cash_cycle",
    "beta",
)  # fmt: skip
_PRICED = frozenset({"ev_to_ebit", "dividend_return"})
_STANDS_FOR_THE_REST = frozenset({"risk", "liquidity", "leverage", "cash_flow"})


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


def lower_is_better(phrase: Phrase) -> bool:
    metric = catalogue.find(phrase.measure or "")
    is_a_cost = next((each.measure for each in phrase.everything() if each.measure), None) in _COSTS
    return is_a_cost or bool(metric and metric.better == "lowest" and not metric.by_size)


def names_a_fiscal_period(phrase: Phrase) -> bool:
    return any(Period(each.calendar).is_fiscal for each in phrase.times)


def settled(phrase: Phrase, in_arithmetic: bool = False) -> Phrase:
    """With a catalogue name, or one of DEFINED or BUNDLES, wherever its words give one."""
    if (
        phrase.operator == "-"
        and "points" in phrase.marks
        and all(each.subjects and not each.has_value for each in phrase.parts)
    ):
        return phrase.but(parts=tuple(each.but(measure="return") for each in phrase.parts))  # "XOM minus CVX in points"
    if phrase.operator == "list" and says(phrase, "a_delta") and "move" in phrase.steps and len(phrase.times) < 2:
        return phrase.but(steps=phrase.steps - {"move"} | {"gap"})  # "the delta between its two averages"
    if phrase.operator or phrase.number:
        return phrase
    if not phrase.measure and (name := implied(phrase)):
        phrase = phrase.but(measure=name).marked("implied")
    phrase = _by_its_verb(_without_idle_steps(phrase), in_arithmetic)
    if phrase.operator:
        return phrase
    is_worked_on = bool(in_arithmetic or phrase.rank or phrase.test or phrase.steps)
    if "in_parts" in phrase.marks and phrase.measure in _IN_PARTS and not (is_worked_on or phrase.unit):
        return phrase.without("in_parts").but(measure=_IN_PARTS[phrase.measure])
    phrase = _where_it_stands(phrase)
    if says(phrase, "of_all_time") and is_of_filings(phrase) and (phrase.rank or phrase.sign):  # in any of its years
        phrase = phrase.but(unit=phrase.unit or "year", times=phrase.times or (Time.of(ALL_TIME),))
        phrase = phrase.marked("each", "verb") if phrase.sign else phrase
    if phrase.measure == "drawdown_recovery_date":
        return returns.as_a_recovery(phrase)
    if phrase.measure == "dividends":
        return _dividends(phrase, in_arithmetic)
    phrase = _per_share(phrase.but(measure=_catalogue_name(phrase, is_worked_on)))
    if says(phrase, "a_verdict") and lower_is_better(phrase):  # debt that improves falls
        phrase = phrase.but(sign=-phrase.sign, said=phrase.said | {"sign": ""})
    return (
        returns.as_a_return(phrase)
        if phrase.measure in (*catalogue.RETURNS, "price_change", "cagr")
        else returns.said_once(phrase)
    )


def _without_idle_steps(phrase: Phrase) -> Phrase:
    """ "In total" adds nothing to a change or an average, nor "how many times" to a multiple."""
    name, steps = phrase.measure, phrase.steps
    if steps & MOVES and says(phrase, "over_the_whole_span"):
        phrase = phrase.without("sum")
    if "weak_sum" in phrase.marks and (steps & {"mean", "median"} or (steps & MOVES and len(phrase.subjects) == 1)):
        phrase = phrase.without("sum", "weak_sum")
    is_of_one = len(phrase.subjects) < 2 and len(phrase.times) < 2 and not phrase.test
    if (name == "interest_cover" and is_of_one) or (name in MULTIPLES.values() and phrase.rank):
        phrase = phrase.without("ratio")
    if "named_ratio" in phrase.marks and len(phrase.subjects) == 2 and not phrase.rank and not phrase.test:
        phrase = phrase.without("named_ratio").but(steps=phrase.steps | {"ratio"})  # "the volatility ratio of A to B"
    return phrase


def _by_its_verb(phrase: Phrase, in_arithmetic: bool) -> Phrase:
    """What a share trades at is a multiple, and what a company paid in a period is a dividend."""
    name = phrase.measure or ""
    if name.startswith("dividend_growth") and _has_two_ends(phrase):
        return phrase.but(measure="dividends", steps=phrase.steps | {"growth"})
    is_bare = not phrase.steps and not phrase.test
    if name == "cash" and "accrues" in phrase.marks:
        return phrase.but(measure="cash_flow")  # what it generated is no balance
    if name == "cash" and is_bare and {"add", "how_much", "past"} <= phrase.marks:
        return phrase.without("add").but(steps=frozenset({"move"})).marked("dollars")
    trades_at = "close" in phrase.hints and ("ratio" in phrase.steps or (is_bare and says(phrase, "a_multiple")))
    is_valued = "valuation" in phrase.views or {
        phrase.rank,
        phrase.terms.get("order"),
        phrase.test and phrase.test.side,
    } & {"cheap", "dear"}
    if (trades_at or is_valued) and name in (*MULTIPLES, "forward_pe") and not in_arithmetic:
        return phrase.without("ratio").but(measure=MULTIPLES.get(name, name))
    if "portion" in phrase.marks and phrase.hints == ("revenue",) and name != "revenue" and is_bare:
        parts = (Phrase(measure=name), Phrase(measure="revenue"))  # "of what it took in, what share went on ...?"
        return phrase.but(measure=None, hints=(), operator="share", parts=parts)
    is_open = phrase.marks & {"how_much", "how_many", "when"}
    if name == "dividend_yield" and says(phrase, "a_payment") and (is_open or phrase.has_period):
        return phrase.but(measure="dividends", test=None if is_open else phrase.test)
    return phrase


def _where_it_stands(phrase: Phrase) -> Phrase:
    """ "Fell below 40" is of a level, and not of a move."""
    if not ("level" in phrase.marks and phrase.sign and phrase.test):
        return phrase
    name, level = phrase.measure, phrase.test.other.number
    phrase = phrase.without(*MOVES).but(sign=0).marked(*(["ever"] if name in ("close", "return") else []))
    return phrase.but(measure="close") if name == "return" and not (level and level.unit == "percent") else phrase


def _catalogue_name(phrase: Phrase, is_worked_on: bool) -> str | None:
    name, dividends = phrase.measure, phrase.terms.get("dividends")
    if name in ("close", "share_price") and phrase.steps & MOVES and len(phrase.times) < 2:
        if "dollars" in phrase.marks:
            return "price_change"
        return "total_return" if dividends == "with" else "price_return"
    if name == "return" and (returns.is_in_dollars_a_share(phrase) or returns.is_in_index_points(phrase)):
        return "price_change"
    if name in ("return", "total_return"):
        return "price_return" if dividends == "without" else "total_return"
    if name in _STANDS_FOR_THE_REST and is_worked_on:
        return BUNDLES[name][0]
    if name == "margin" and says(phrase, "profitability") and is_worked_on:
        return "net_margin"
    return "net_income" if name == "earnings" else name


def _per_share(phrase: Phrase) -> Phrase:
    """Where the company files a figure per share, that one is meant."""
    name = phrase.measure or ""
    if "per_share" in phrase.steps and name in _PER_SHARE and not (name == "equity" and phrase.has_period):
        return phrase.without("per_share").but(measure=_PER_SHARE[name])
    if (
        name == "dividends_per_share"
        and names_a_fiscal_period(phrase)
        and all(each.calendar != "ttm" for each in phrase.times)
    ):
        return phrase.but(measure="dividends_declared_per_share")
    return phrase


def as_ranked(phrase: Phrase) -> Phrase:
    """In "which had the worst drawdown?" the measure's own word ranks too."""
    if "order" in phrase.terms and "sorted" in phrase.marks and not phrase.rank:
        return phrase.but(rank=phrase.terms["order"])
    if phrase.rank or phrase.test or not {"superlative", "which"} <= phrase.marks or phrase.unit:
        return phrase
    return phrase.but(rank="lowest" if phrase.measure == "low" else "highest")


def _has_two_ends(phrase: Phrase) -> bool:
    periods = [each.meant(False) for each in phrase.times]
    is_of_years = any(each.form == "trailing" and each.length[1] == "year" and each.length[0] > 1 for each in periods)
    return "from_to" in phrase.marks or is_of_years or any(each.form in ("range", "since") for each in periods)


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
        or says(phrase, "a_whole_sum")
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
