"""Options of the views of prices. Each maker gives them, and what it left of the phrase."""

from tieout.domain import catalogue
from tieout.domain.formula.nodes import Items, Number
from tieout.domain.meaning import Amount, Phrase, Time
from tieout.domain.period import ALL_TIME, LATEST, Period
from tieout.english.grammar.senses import says
from tieout.planner.asking import is_upward
from tieout.planner.measures import BUNDLES, MOVES, as_ranked, is_of_filings, settled
from tieout.planner.outcomes import clarify, out_of_scope, unused
from tieout.planner.views.options import OF_A_DAY, Context, Options, benchmarked, symbols, words

_INTERVALS = {"day": "daily", "week": "weekly", "month": "monthly"}
_BARS = ("close", "open", "day_high", "day_low", "volume")
_OF_A_WINDOW = {"day_high": "high", "day_low": "low", "day_return": "price_return"}
_RARE = frozenset({"split", "golden_cross", "death_cross"})


def quote(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    moved = ["day_return"] if settled(phrase).measure in catalogue.RETURNS else []
    names = [OF_A_DAY.get(each, each) for each in names] or moved
    return {"measures": words(names if names != ["close"] else [])}, phrase.without(*MOVES, "per_share")


def _invested(context: Context, phrase: Phrase) -> tuple[Options, Phrase]:
    """A sum put in during a period is followed from then until now."""
    size = phrase.terms.get("size")
    if isinstance(size, Amount) and len(phrase.times) == 1 and size.unit == "money":
        period = phrase.times[0].meant(False)
        if period.form == "year" and {"at_end", "until_now"} <= phrase.marks:
            period = Period.on(period.window(context.today).end)
        if period.form == "on" or (
            period.form in ("year", "month", "quarter", "half")
            and (phrase.marks & {"until_now", "present", "would"} and not phrase.marks & {"at_end"})
        ):
            context.notes += (
                [] if period.form == "on" else ["The sum is taken as invested at the start of the period named."]
            )
            phrase = phrase.but(times=(Time.of(period.until(None)),))
    elif isinstance(size, Amount) and len(phrase.times) == 2 and size.unit == "money":
        phrase = _until_it_is_valued(phrase)
    options: Options = (
        {"amount": size.value, "amount_currency": size.currency}
        if isinstance(size, Amount) and size.unit == "money"
        else {}
    )
    return options, phrase.without("size") if options else phrase


def _until_it_is_valued(phrase: Phrase) -> Phrase:
    """As in "$1,000 in 2020: what was it worth at the end of 2022?"."""
    first, last = sorted((each.meant(False) for each in phrase.times), key=lambda each: each.value)
    if "supposing" in phrase.marks and first.form == last.form == "trailing":
        raise clarify("one_period")  # one of them lies ahead
    return phrase.but(times=(Time.of(first.until(last)),)) if last.form == "on" and first.value else phrase


def performance(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    (invested, phrase), plain = _invested(context, phrase), settled(phrase.marked("stock"))
    options, phrase = benchmarked(phrase)
    if (
        plain.measure
        and catalogue.metric(plain.measure if catalogue.find(plain.measure) else "close").topic == "performance"
        and not phrase.operator
    ):
        names = [plain.measure] if plain.measure != "total_return" or phrase.measure or phrase.steps else []
        phrase = phrase.but(steps=plain.steps, unit=plain.unit, rank=None if "idle_rank" in plain.marks else plain.rank)
    is_a_table = ("table" in phrase.marks and phrase.terms.get("chart") in (None, "none")) or (
        phrase.unit in _INTERVALS and set(names) <= set(_BARS)
    )
    interval = _INTERVALS[phrase.unit or "day"] if is_a_table and phrase.unit in (None, *_INTERVALS) else None
    if phrase.unit == "day" and set(names) <= {*_BARS, "high", "low"}:
        interval, names = "daily", [OF_A_DAY.get(each, each) for each in names]
    if "ohlc" in phrase.marks:
        names = list(_BARS)
    elif not interval:
        names = [
            {
                "close": "end_close"
                if not phrase.views and (says(phrase, "a_close") or ("past" in phrase.marks and not phrase.hints))
                else "",
                "volume": "average_volume",
                "open": "start_close",
            }.get(each, _OF_A_WINDOW.get(each, each))
            for each in names
        ]
    if not any(names) and says(phrase, "an_ending") and plain.measure == "close":
        names = ["end_close"]
    if invested:
        names = [
            "invested_value",
            *(
                each
                for each in names
                if each
                not in (
                    "net_income",
                    "invested_value",
                    "amount_invested",
                    "end_close",
                    "dividend_income",
                    "price_change",
                )
            ),
        ]
        if any(catalogue.metric(each).topic != "performance" for each in names if each):
            raise unused(phrase, "size")
    phrase = phrase.but(unit=None) if interval else phrase
    return options | invested | {"measures": words([each for each in names if each]), "interval": interval}, phrase.but(
        times=tuple(each for each in phrase.times if each.calendar != "ttm")
    )


def technicals(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    days = [period.length for each in phrase.times if (period := each.meant(False)).form == "trailing"]
    lengths = {(length, "day") for each in names if (length := catalogue.metric(each).length)}
    if (
        lengths
        and days
        and days[0][1] == "day"
        and days[0] not in lengths
        and not says(phrase, "the_past")
        and "chart" not in phrase.terms
    ):
        raise unused(phrase, "times")  # a bare "100-day" that its indicator did not take
    return {"measures": words([each for each in names if each != "close"])}, phrase.but(
        unit=None
    ) if phrase.unit == "day" else phrase


def events(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    level = phrase.test.other.number if phrase.test else None
    if "volume_spike" in names and level and level.unit == "percent":  # "triple" is a rise of 200%
        level = Amount(level.value + 1, "times")
    if (
        factor := phrase.terms.get("factor") or (phrase.test and phrase.test.other.terms.get("factor"))
    ) and "volume_spike" in (*names, phrase.test and phrase.test.other.measure):
        names, level = ["volume_spike"], Amount(float(factor), "times")
    kinds = [each for each in names if catalogue.metric(each).plural or catalogue.metric(each).family == "sma"]
    if "volume" in names:
        kinds.append("volume_spike")
    if level and level.unit == "percent" and not kinds:
        kinds = [name for name, sign in (("large_rise", 1), ("large_fall", -1)) if phrase.sign in (0, sign)]
    elif phrase.sign and set(kinds) == {"gap_up", "gap_down"}:
        kinds = ["gap_up" if phrase.sign > 0 else "gap_down"]
    if (
        not phrase.times
        and kinds
        and (set(kinds) == {"split"} or (set(kinds) <= _RARE and phrase.marks & {"when", "ever", "trend"}))
    ):
        phrase = phrase.but(times=(Time.of(ALL_TIME),))
    phrase = phrase.without(*MOVES, "ratio", "factor").but(
        test=None if level else phrase.test, unit=None if phrase.unit == "day" else phrase.unit
    )
    return {"measures": words(kinds), "at_least": abs(level.value) if level else None}, phrase


def dividends(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    names, phrase = ([], phrase.but(test=None)) if phrase.test else (names, phrase)
    if "when" in phrase.marks and not names:
        names = ["next_ex_date"]
    elif phrase.steps & MOVES:
        names = ["dividend_growth_1", "dividend_growth_5"]
    elif (
        not names
        and phrase.unit in ("quarter", "year")
        and "each" not in phrase.marks
        and all(each.calendar == LATEST for each in phrase.times)
    ):
        names, phrase = ["regular_dividend" if phrase.unit == "quarter" else "trailing_dividend"], phrase.but(times=())
    return {"measures": words(names)}, phrase.without(*MOVES).but(unit=None)


def peers(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    phrase = as_ranked(phrase)
    plain = settled(phrase.but(views=()))
    if "comps" in phrase.marks and not (names or plain.measure):
        if any(each.meant(True).quarter or "quarter" in each.fiscal for each in phrase.times):
            raise out_of_scope("not_computed", "comparable sales")  # a retailer's "Q3 comps"
        names = list(BUNDLES["comps"])
    if plain.measure and catalogue.find(plain.measure) and not names and plain.measure != "total_return":
        names = [plain.measure]
    if plain.steps & MOVES:
        names = [f"{each}_growth" if catalogue.metric(each).grows else each for each in names]
    if is_of_filings(plain) and any(each.meant(False).form in ("month", "week") for each in phrase.times):
        raise clarify("by_report", phrase.said.get("times", ""))
    if "valuation" in phrase.views and not names:
        names = ["pe_ratio", "ps_ratio"]
    options, phrase = benchmarked(phrase)
    own, excluded = (phrase.terms.get(name) for name in ("versus", "excluded"))
    rank = (
        ("highest" if is_upward(phrase.rank, plain) != bool(names and catalogue.metric(names[0]).by_size) else "lowest")
        if phrase.rank
        else None
    )
    options |= {"measures": words([each for each in names if catalogue.find(each) and each != "close"]), "rank": rank}
    options |= {"peers": symbols(own), "exclude": symbols(excluded)}
    return options, phrase.without("versus", "mean", "median", *MOVES).but(rank=None)


def portfolio(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    (invested, phrase), terms = _invested(context, phrase), phrase.terms
    options, phrase = benchmarked(phrase, always=True)
    plain = settled(phrase.marked("stock"))
    sizes, unit = terms.get("sizes"), terms.get("sizes_in")
    if isinstance(size := terms.get("size"), Amount) and not invested:
        sizes, unit = (size.value,), size.unit
    if isinstance(sizes, tuple):
        numbers = [float(each) for each in sizes]
        if len(numbers) != len(phrase.subjects):
            raise clarify("no_weight", phrase.subjects[-1])
        if unit == "percent":
            rest = 1 - sum(numbers) - float(terms.get("cash", 0))
            numbers = [each or round(rest / numbers.count(0), 10) for each in numbers]
            if sum(numbers) > 1.5 or min(numbers) <= 0:
                raise clarify("two_portfolios")
        options[{"percent": "weights", "shares": "shares"}.get(str(unit), "values")] = Items(
            tuple(map(Number, numbers))
        )
        options["currencies"] = (
            words(list(terms["currencies"])) if unit == "money" and any(terms["currencies"]) else None
        )
    elif "mine" not in phrase.marks and "equal" not in phrase.marks and len(phrase.subjects) > 1:
        context.notes.append("No weights were given, so the holdings are weighted equally.")
    often = terms.get("rebalance")
    context.notes += ["How often to rebalance was not said, so it is done quarterly."] if often == "unsaid" else []
    if plain.measure == "dividends" or "dividend_yield" in names:
        names = ["dividend_income" if "how_much" in phrase.marks else "portfolio_yield"]
    elif invested and (plain.measure in ("close", "market_cap") or not (plain.measure or names)):
        names = ["invested_value"]
    elif (
        ("worth" in phrase.marks or phrase.steps == {"sum"} or unit == "shares" or plain.measure == "market_cap")
        and not invested
        and plain.measure in (None, "close", "market_cap")
        and all(each.calendar == LATEST for each in phrase.times)
    ):
        names, phrase = ["holding_value"], phrase.but(times=())
    elif not names and plain.measure and plain.measure not in ("close", "total_return"):
        names = [plain.measure]
    if phrase.rank and not any(catalogue.metric(each).topic == "portfolio" for each in names):
        raise unused(phrase, "rank")
    rank = None if not phrase.rank else "highest" if phrase.rank in ("highest", "better") else "lowest"
    options |= invested | {
        "measures": words(names),
        "cash": terms.get("cash"),
        "rebalance": "quarterly" if often == "unsaid" else often,
        "rank": rank,
    }
    return options, phrase.without(
        "size", "sizes", "sizes_in", "currencies", "cash", "rebalance", *(phrase.steps - plain.steps)
    ).but(rank=None)


def move(context: Context, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
    premise = {1: "rose", -1: "fell"}.get(phrase.sign)
    return {
        "premise": premise,
        "benchmark": benchmarked(phrase, True)[0]["benchmark"],
        "chart": "none" if phrase.terms.get("chart") == "none" else None,
    }, phrase
