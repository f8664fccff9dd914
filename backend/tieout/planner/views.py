"""The views that a phrase asks for: a quote, the statements, the news and the like."""

from collections.abc import Callable
from datetime import date

from tieout.domain import catalogue
from tieout.domain.formula.nodes import Items, Node, Number, Symbol, When, Words, call
from tieout.domain.meaning import Amount, Phrase
from tieout.domain.period import ALL_TIME, LATEST, Period
from tieout.planner.formulas import as_asked, is_a_test, is_upward
from tieout.planner.measures import BUNDLES, DEFINED, MOVES, MULTIPLES, as_ranked, names_a_fiscal_period, settled
from tieout.planner.outcomes import clarify, out_of_scope, unused

Options = dict[str, Node | float | str | None]
NO_COUNTRY = "No country was named, so this is about the United States."
_INTERVALS = {"day": "daily", "week": "weekly", "month": "monthly"}
_BARS = ("close", "open", "day_high", "day_low", "volume")
_OF_A_WINDOW = {"day_high": "high", "day_low": "low", "day_return": "price_return"}
_OF_A_DAY = {"high": "day_high", "low": "day_low", "total_return": "day_return", "price_return": "day_return"}
_RARE = frozenset({"split", "golden_cross", "death_cross"})
# Their measures come only from the view's own tool.
_OWN_TOOLS = {"earnings": "earnings", "analysts": "analysts", "macro": "macro", "portfolio": "portfolio", "events": "events"}


def names_in(phrase: Phrase) -> list[str] | None:
    """Its measures, where they are a plain list. None where it holds arithmetic."""
    if phrase.operator == "list":
        found = [None if each.steps or (each.has_subject or each.has_period) and not phrase.views else names_in(each) for each in phrase.parts]
        return None if None in found else [name for each in found for name in each or ()]
    name = settled(phrase).measure if phrase.measure else None
    return None if phrase.operator or name in DEFINED else list(BUNDLES.get(name or "", filter(None, [name])))


def view_of(phrase: Phrase) -> str | None:
    """The view that answers it, or None where it is a formula of figures."""
    if settled(phrase).measure in MULTIPLES.values() and phrase.measure in MULTIPLES and "peers" not in phrase.views:
        return None
    views = [each for each in phrase.views if each not in ("performance", "statements") or len(phrase.views) == 1]
    names, plain = names_in(phrase) or [], as_asked(settled(phrase))
    views = [each for each in views if not (each == "portfolio" and "mean" in phrase.steps and "equal" in phrase.marks)]
    metrics = [each for each in map(catalogue.find, names) if each]
    if own := next((each for each in ("brief", "filings", "news", "portfolio", "peers", "macro", "earnings", "analysts") if each in views), None):
        return None if own == "filings" and _is_only_a_source(phrase, metrics) else own
    if phrase.test and phrase.test.other.measure == "volume_spike":
        return "events"
    if own := next((_OWN_TOOLS[each.topic] for each in metrics if each.topic in _OWN_TOOLS and each.name not in ("last_split_date", "last_report_date")), None):
        return own
    if "size" in phrase.terms:
        return "portfolio" if len(phrase.subjects) > 1 and "basket" in phrase.marks or phrase.terms["size"].unit == "shares" else "performance"  # type: ignore[union-attr]
    if "basket" in phrase.marks and not phrase.rank and not phrase.test and not any(each.topic != "performance" for each in metrics):
        return "portfolio"
    if plain.measure == "dividends" and not plain.test and not plain.rank and "return" not in phrase.hints:
        return "dividends"
    if "trend" in phrase.marks and len(metrics) == 1 and metrics[0].topic == "valuation" and not (phrase.unit or plain.rank or plain.test or plain.steps):
        return "valuation"
    if "reports" in phrase.marks and phrase.measure in (None, "earnings") and (not plain.measure or "when" in phrase.marks) and (phrase.marks & {"when", "yes_no"} or "day" in phrase.said.get("unit", "")):
        return "earnings"
    if _counts_days(plain):
        return "events"
    is_worked_on = is_a_test(plain) or plain.rank and "idle_rank" not in plain.marks or plain.steps - {"sum"} or names_in(phrase) is None or plain.when or plain.among
    is_worked_on = is_worked_on or ("sum" in plain.steps and "weak_sum" not in plain.marks and len(plain.subjects) > 1) or any(each.startswith("@") for each in plain.subjects)
    if is_worked_on:
        return "events" if "events" in views else None
    if names == ["dividends"] or plain.measure == "dividends":
        return "dividends"
    if phrase.measure == "earnings" and not phrase.has_period and not phrase.unit or "last_report_date" in names:
        return "earnings"
    topics = {each.topic for each in metrics}
    if topics - {"quote", "performance"}:
        is_one_topic = len(topics - {"quote"}) == 1 and len(phrase.times) < 2
        return "technicals" if is_one_topic and "technicals" in topics else "dividends" if is_one_topic and any(each.profile for each in metrics) and "dividends" in topics else None
    if views and views[0] != "performance" and not topics:
        return views[0]
    return _of_prices(phrase, plain, topics)


def _is_only_a_source(phrase: Phrase, metrics: list[catalogue.Metric]) -> bool:
    """As in "revenue in its latest 10-Q"."""
    return bool((metrics or phrase.operator) and "search" not in phrase.marks and "item" not in phrase.terms and "about" not in phrase.terms and all(each.is_filed for each in metrics))


def _counts_days(phrase: Phrase) -> bool:
    level = phrase.test.other.number if phrase.test else None
    is_of_days = phrase.unit == "day" or "ratio" in phrase.steps or "often" in phrase.said.get("how_many", "")
    return bool(level and level.unit == "percent" and level.value and is_of_days and phrase.measure in catalogue.RETURNS and phrase.marks & {"how_many", "which", "picks_time", "when", "ever", "any"} | phrase.steps & {"ratio"})


def _of_prices(phrase: Phrase, plain: Phrase, topics: set[str]) -> str | None:
    periods = [each.meant(False) for each in phrase.times]
    hinted = catalogue.find(plain.measure or "")
    if not phrase.measure and hinted and hinted.topic not in ("quote", "performance"):
        return None
    if "brief" in phrase.hints and not plain.measure and not periods and not phrase.views:
        return "brief"
    if not phrase.has_value and not phrase.marks & {"stock"} and not phrase.views and (names_a_fiscal_period(phrase) or ("owner" in phrase.marks and any("quarter" in each.fiscal or "Q" in each.fiscal for each in phrase.times) and not phrase.hints and not phrase.steps)):
        return "statements"
    if plain.measure == "correlation" and len(phrase.subjects) > 2 and not names_a_fiscal_period(phrase):
        return "performance"
    if {"yes_no", "present", "no_year"} <= phrase.marks and not plain.measure:
        raise clarify("no_measure")  # "is September bad?" is of every September
    if names_a_fiscal_period(phrase) and periods != ["ttm"] or len(periods) > 1 and not all(each.is_day for each in periods):
        return None
    if phrase.unit in ("year", "quarter") or phrase.unit and (plain.measure in catalogue.RETURNS and (phrase.measure or phrase.steps)):
        return None if plain.measure or "each" in phrase.marks else "performance"
    if not plain.measure and phrase.marks & {"how_much", "how_many", "spend"} and (periods and not all(each.is_day for each in periods) or not phrase.marks & {"how_much"}):
        raise clarify("no_measure")
    if "at_end" in phrase.marks and plain.measure == "close":
        return None
    is_of_days = bool(periods) and all(each.is_day for each in periods) and "chart" not in phrase.terms
    if is_of_days and all(each in _OF_A_DAY or catalogue.metric(each).topic == "quote" for each in names_in(phrase) or ()):
        return "quote"
    if phrase.views or phrase.unit or phrase.marks & {"table", "trend"}:
        return "performance"
    if periods:
        return "quote" if all(each.is_day for each in periods) and not (topics - {"quote"} and plain.measure not in _OF_A_DAY) else "performance" if len(periods) == 1 else None
    return "quote" if topics == {"quote"} or plain.measure in (None, "close") else "performance"


class Views:
    def __init__(self, today: date, members: Callable[[Phrase], Node], is_broad: Callable[[str], bool], notes: list[str]) -> None:
        self._today, self._members, self._is_broad, self._notes = today, members, is_broad, notes

    def formula(self, view: str, phrase: Phrase) -> Node:
        names = [each for each in names_in(phrase) or [] if catalogue.find(each) or (each, view) == ("upside", "analysts")]
        if names_in(phrase) is None and view not in ("news", "filings", "brief", "peers"):
            raise unused(phrase, "operator")
        if view == "news" and "why" in phrase.marks and any(catalogue.metric(each).is_filed for each in names):
            view, phrase = "filings", phrase.but(times=()).marked("search")  # the company's own account of its figures
        if view == "news" and "why" in phrase.marks and (phrase.sign or phrase.steps & MOVES or phrase.has_period or "return" in phrase.hints) and not any(catalogue.metric(each).topic not in ("quote", "performance") for each in names if catalogue.find(each)):
            view = "move"
        options, phrase = getattr(self, f"_{view}")(phrase, names)
        periods = [When(each.meant(view == "statements" or "fiscal" in phrase.marks)) for each in phrase.times]
        if view not in ("news", "filings", "brief", "move"):
            chart = "drawdown" if phrase.terms.get("chart") == "default" and names == ["max_drawdown"] else phrase.terms.get("chart")
            options |= {"chart": "price" if chart == "default" and view != "performance" else None if chart == "default" else chart}  # type: ignore[dict-item]
            options |= {"currency": phrase.terms.get("currency")} if view not in ("earnings", "analysts", "macro") else {}  # type: ignore[dict-item]
            left = [
                *(phrase.terms.keys() - {"chart", "currency", "excluded", "order", "dividends"}),
                *phrase.steps - {"sum"},
                *(each for each in ("rank", "test", "when", "unit") if getattr(phrase, each)),
                *phrase.marks & {"not", "previous"},
                *(
                    ["how_many"]
                    if "how_many" in phrase.marks and view in ("quote", "performance") and not set(names) & {"volume", "average_volume", "total_volume"} and not phrase.terms.get("size") and "shares" not in str(names) and not any(catalogue.metric(each).unit in ("number", "days", "shares") for each in names)
                    else []
                ),
            ]
            if left:
                raise unused(phrase, left[0])
        for each in periods:
            if not each.period.is_fiscal and view != "statements":
                each.period.window(self._today)
        subjects = Items(()) if view == "macro" else self._members(phrase)
        return call(view, subjects, *([_one_or_all(periods)] if periods else []), **options)

    def _benchmarked(self, phrase: Phrase, always: bool = False) -> tuple[Options, Phrase]:
        benchmark = phrase.terms.get("benchmark")
        if not benchmark and phrase.test and phrase.test.other.subjects and not phrase.test.other.has_value and always:
            benchmark, phrase = (phrase.test.other.subjects[0], phrase.but(test=None, rank=None).placed_like(phrase.test.other))
        without = phrase.terms.get("dividends") == "without"
        return {"benchmark": Symbol(str(benchmark)) if benchmark else None, "dividends": False if without else None}, phrase.without("benchmark")

    def _quote(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        moved = ["day_return"] if settled(phrase).measure in catalogue.RETURNS else []
        names = [_OF_A_DAY.get(each, each) for each in names] or moved
        return {"measures": _words(names if names != ["close"] else [])}, phrase.without(*MOVES, "per_share")

    def _invested(self, phrase: Phrase) -> tuple[Options, Phrase]:
        """A sum put in during a period is followed from then until now."""
        size = phrase.terms.get("size")
        if isinstance(size, Amount) and len(phrase.times) == 1 and size.unit == "money":
            period = phrase.times[0].meant(False)
            if period.form == "year" and {"at_end", "until_now"} <= phrase.marks:
                period = Period.on(period.window(self._today).end)
            if period.form == "on" or (period.form in ("year", "month", "quarter", "half") and (phrase.marks & {"until_now", "present", "would"} and not phrase.marks & {"at_end"})):
                self._notes += [] if period.form == "on" else ["The sum is taken as invested at the start of the period named."]
                phrase = phrase.but(times=(type(phrase.times[0]).of(period.until(None)),))
        options: Options = {"amount": size.value, "amount_currency": size.currency} if isinstance(size, Amount) and size.unit == "money" else {}
        return options, phrase.without("size") if options else phrase

    def _performance(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        (invested, phrase), plain = self._invested(phrase), settled(phrase.marked("stock"))
        options, phrase = self._benchmarked(phrase)
        if plain.measure and catalogue.metric(plain.measure if catalogue.find(plain.measure) else "close").topic == "performance" and not phrase.operator:
            names = [plain.measure] if plain.measure != "total_return" or phrase.measure or phrase.steps else []
            phrase = phrase.but(steps=plain.steps, unit=plain.unit, rank=None if "idle_rank" in plain.marks else plain.rank)
        is_a_table = "table" in phrase.marks and phrase.terms.get("chart") in (None, "none") or (phrase.unit in _INTERVALS and set(names) <= set(_BARS))
        interval = _INTERVALS[phrase.unit or "day"] if is_a_table and phrase.unit in (None, *_INTERVALS) else None
        if phrase.unit == "day" and set(names) <= {*_BARS, "high", "low"}:
            interval, names = "daily", [_OF_A_DAY.get(each, each) for each in names]
        if "ohlc" in phrase.marks:
            names = list(_BARS)
        elif not interval:
            names = [{"close": "end_close" if not phrase.views and "close" in phrase.said.get("measure", "").lower() else "", "volume": "average_volume", "open": "start_close"}.get(each, _OF_A_WINDOW.get(each, each)) for each in names]
        if invested:
            names = ["invested_value", *(each for each in names if each not in ("net_income", "invested_value", "amount_invested", "end_close", "dividend_income"))]
            if any(catalogue.metric(each).topic != "performance" for each in names if each):
                raise unused(phrase, "size")
        phrase = phrase.but(unit=None) if interval else phrase
        return options | invested | {"measures": _words([each for each in names if each]), "interval": interval}, phrase.but(times=tuple(each for each in phrase.times if each.calendar != "ttm"))

    def _technicals(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        return {"measures": _words([each for each in names if each != "close"])}, phrase.but(unit=None) if phrase.unit == "day" else phrase

    def _events(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        level = phrase.test.other.number if phrase.test else None
        if "volume_spike" in names and level and level.unit == "percent":  # "triple" is a rise of 200%
            level = Amount(level.value + 1, "times")
        if (factor := phrase.terms.get("factor") or (phrase.test and phrase.test.other.terms.get("factor"))) and "volume_spike" in (*names, phrase.test and phrase.test.other.measure):
            names, level = ["volume_spike"], Amount(float(factor), "times")  # type: ignore[arg-type]
        kinds = [each for each in names if catalogue.metric(each).plural or catalogue.metric(each).family == "sma"]
        if "volume" in names:
            kinds.append("volume_spike")
        if level and level.unit == "percent" and not kinds:
            kinds = [name for name, sign in (("large_rise", 1), ("large_fall", -1)) if phrase.sign in (0, sign)]
        elif phrase.sign and set(kinds) == {"gap_up", "gap_down"}:
            kinds = ["gap_up" if phrase.sign > 0 else "gap_down"]
        if not phrase.times and kinds and (set(kinds) == {"split"} or (set(kinds) <= _RARE and phrase.marks & {"when", "ever", "trend"})):
            phrase = phrase.but(times=(__import__("tieout.domain.meaning").domain.meaning.Time.of(ALL_TIME),))
        phrase = phrase.without(*MOVES, "ratio", "factor").but(test=None if level else phrase.test, unit=None if phrase.unit == "day" else phrase.unit)
        return {"measures": _words(kinds), "at_least": abs(level.value) if level else None}, phrase

    def _dividends(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        names, phrase = ([], phrase.but(test=None)) if phrase.test else (names, phrase)
        if "when" in phrase.marks and not names:
            names = ["next_ex_date"]
        elif phrase.steps & MOVES:
            names = ["dividend_growth_1", "dividend_growth_5"]
        elif not names and phrase.unit in ("quarter", "year") and "each" not in phrase.marks and all(each.calendar == LATEST for each in phrase.times):
            names, phrase = ["regular_dividend" if phrase.unit == "quarter" else "trailing_dividend"], phrase.but(times=())
        return {"measures": _words(names)}, phrase.without(*MOVES).but(unit=None)

    def _statements(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        from tieout.domain.meaning import Time

        kinds = phrase.terms.get("kinds")
        if phrase.unit in ("year", "quarter") and not phrase.times:
            phrase = phrase.but(times=(Time.of(Period.last(4 if phrase.unit == "quarter" else 3, phrase.unit)),))
        elif phrase.unit == "quarter" and (period := phrase.times[0].meant(True)).form in ("fiscal_year", "trailing"):
            run = f"{period}-Q1..{period}-Q4" if period.year else Period.last(period.length[0] * (4 if period.length[1] == "year" else 1), "quarter")
            phrase = phrase.but(times=(Time.of(run),))
        return {"kinds": _words(list(kinds)) if isinstance(kinds, tuple) else None}, phrase.without("kinds").but(unit=None if phrase.unit in ("year", "quarter") else phrase.unit)  # type: ignore[arg-type]

    def _valuation(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        usual = [f"{each}_median" for each in names if catalogue.find(f"{each}_median")]
        return {"measures": _words([*names, *usual])}, phrase

    def _peers(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        phrase = as_ranked(phrase)
        plain = settled(phrase.but(views=()))
        if "comps" in phrase.marks and len(phrase.subjects) > 1:
            phrase = phrase.but(subjects=phrase.subjects[:1], terms=phrase.terms | {"versus": phrase.subjects[1:]})
        if plain.measure and catalogue.find(plain.measure) and not names and plain.measure != "total_return":
            names = [plain.measure]
        if plain.steps & MOVES:
            names = [f"{each}_growth" if catalogue.metric(each).grows else each for each in names]
        if "valuation" in phrase.views and not names:
            names = ["pe_ratio", "ps_ratio"]
        options, phrase = self._benchmarked(phrase)
        own, excluded = (phrase.terms.get(name) for name in ("versus", "excluded"))
        rank = ("highest" if is_upward(phrase.rank, plain, None) != bool(names and catalogue.metric(names[0]).by_size) else "lowest") if phrase.rank else None
        options |= {"measures": _words([each for each in names if catalogue.find(each) and each != "close"]), "rank": rank}
        options |= {"peers": _symbols(own), "exclude": _symbols(excluded)}
        return options, phrase.without("versus", "mean", "median", *MOVES).but(rank=None)

    def _portfolio(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        (invested, phrase), terms = self._invested(phrase), phrase.terms
        options, phrase = self._benchmarked(phrase, always=True)
        plain = settled(phrase.marked("stock"))
        sizes, unit = terms.get("sizes"), terms.get("sizes_in")
        if isinstance(size := terms.get("size"), Amount) and not invested:
            sizes, unit = (size.value,), size.unit
        if isinstance(sizes, tuple):
            numbers = [float(each) for each in sizes]
            if len(numbers) != len(phrase.subjects):
                raise clarify("no_weight", phrase.subjects[-1])
            if unit == "percent":
                rest = 1 - sum(numbers) - float(terms.get("cash", 0))  # type: ignore[arg-type]
                numbers = [each or round(rest / numbers.count(0), 10) for each in numbers]
                if sum(numbers) > 1.5 or min(numbers) <= 0:
                    raise clarify("two_portfolios")
            options[{"percent": "weights", "shares": "shares"}.get(str(unit), "values")] = Items(tuple(map(Number, numbers)))
            options["currencies"] = _words(list(terms["currencies"])) if unit == "money" and any(terms["currencies"]) else None  # type: ignore[arg-type]
        elif "mine" not in phrase.marks and "equal" not in phrase.marks and len(phrase.subjects) > 1:
            self._notes.append("No weights were given, so the holdings are weighted equally.")
        often = terms.get("rebalance")
        self._notes += ["How often to rebalance was not said, so it is done quarterly."] if often == "unsaid" else []
        if plain.measure == "dividends" or "dividend_yield" in names:
            names = ["dividend_income" if "how_much" in phrase.marks else "portfolio_yield"]
        elif invested and plain.measure in ("close", "market_cap"):
            names = []
        elif ("worth" in phrase.marks or unit == "shares" or plain.measure == "market_cap") and not invested and plain.measure in (None, "close", "market_cap") and all(each.calendar == LATEST for each in phrase.times):
            names, phrase = ["holding_value"], phrase.but(times=())
        elif not names and plain.measure and plain.measure not in ("close", "total_return"):
            names = [plain.measure]
        if phrase.rank and not any(catalogue.metric(each).topic == "portfolio" for each in names):
            raise unused(phrase, "rank")
        rank = None if not phrase.rank else "highest" if phrase.rank in ("highest", "better") else "lowest"
        options |= invested | {"measures": _words(names), "cash": terms.get("cash"), "rebalance": "quarterly" if often == "unsaid" else often, "rank": rank}  # type: ignore[dict-item]
        return options, phrase.without("size", "sizes", "sizes_in", "currencies", "cash", "rebalance", *(phrase.steps - plain.steps)).but(rank=None)

    def _earnings(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        names = [] if phrase.measure == "earnings" and "expected" not in phrase.marks else names
        own = [each for each in names if catalogue.metric(each).topic == "earnings"]
        if phrase.rank or phrase.test or (set(names) - set(own) and "expected" not in phrase.marks):
            if set(names) - {"eps_diluted", "net_income", *own} or "revenue" in phrase.said.get("views", "").lower():
                raise out_of_scope("not_computed", "results against estimates, other than of EPS")
            own = own or ["eps_surprise"]
        if "expected" in phrase.marks and not own:
            own = ["revenue_estimate" if "revenue" in names or "revenue" in phrase.said.get("views", "").lower() else "eps_estimate"]
        phrase = phrase.marked("when") if phrase.unit == "day" else phrase
        is_past = "when" in phrase.marks and not phrase.marks & {"present", "future"} and "next" not in phrase.said.get("measure", "").lower()
        if own in ([], ["next_report_date"]) and "when" in phrase.marks:
            own = ["last_report_date" if is_past else "next_report_date"]
        if own[:1] in (["next_report_date"], ["last_report_date"]) and any(each.calendar != "latest" for each in phrase.times) and "future" not in phrase.marks:
            own = ["report_date"]
        times = phrase.times if own == ["report_date"] else ()
        return {"measures": _words(own)}, phrase.without("mean", "ratio").but(times=times, unit=None, rank=None, test=None, when=None).marked("fiscal")

    def _analysts(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        own = ["target_gap" if each == "upside" else each for each in names if each == "upside" or catalogue.find(each) and catalogue.metric(each).topic == "analysts"]
        told = "target_median" if "median" in phrase.steps else {"highest": "target_high", "lowest": "target_low"}.get(phrase.rank or "") if len(phrase.subjects) == 1 else None
        own = [each for each in own if not (each.startswith("ratings_") and "bought" in phrase.marks)]  # "buy, hold and sell"
        own = [told if each == "target_mean" and told else each for each in own]
        return {"measures": _words(own)}, phrase.without("mean", "median", *MOVES).but(rank=None, times=(), unit=None)

    def _macro(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        countries = phrase.terms.get("countries")
        self._notes += [] if countries else [NO_COUNTRY]
        names = ["gdp_growth" if each == "gdp" and phrase.steps & MOVES else each for each in names]
        options: Options = {"measures": _words(names), "countries": _words(list(countries)) if isinstance(countries, tuple) else None}  # type: ignore[arg-type]
        options["rank"] = ("highest" if is_upward(phrase.rank, phrase, None) else "lowest") if phrase.rank else None
        return options, phrase.without("countries", *MOVES).but(unit=None, rank=None)

    def _news(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        about = phrase.terms.get("about")
        times = tuple(each for each in phrase.times if each.calendar != LATEST)
        return {"about": _words(list(about[:5])) if isinstance(about, tuple) else None}, phrase.but(times=times)  # type: ignore[arg-type]

    def _move(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        premise = {1: "rose", -1: "fell"}.get(phrase.sign)
        return {"premise": premise, "benchmark": self._benchmarked(phrase, True)[0]["benchmark"], "chart": "none" if phrase.terms.get("chart") == "none" else None}, phrase

    def _filings(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        terms = phrase.terms
        forms, item, about = (str(terms.get("forms", "")).replace("_", " "), str(terms.get("item", "")).replace("_", " "), terms.get("about"))
        is_a_report = forms in ("", "10-K", "10-Q")
        if item == "risk factors" and (phrase.steps & {"move", "gap"} or "changed" in phrase.marks) and not about:
            action, item = "compare", ""
        else:
            action = "search" if is_a_report and (about or names) and (about or "search" in phrase.marks) else "section" if item else "list"
        is_of_a_report = is_a_report and (forms or action != "list") and "filed" not in phrase.said.get("views", "").lower()
        is_named = all(each.meant(True).form in ("fiscal_year", "fiscal_quarter", "fiscal_run", "range") for each in phrase.times)
        query = str(terms["query"]) if action == "search" else " ".join(about) if forms == "8-K" and isinstance(about, tuple) else None  # type: ignore[arg-type]
        options: Options = {"action": action if action != "list" else None, "forms": forms or None, "item": item or None, "about": query, "limit": terms.get("limit"), "which": terms.get("which")}  # type: ignore[dict-item]
        times = tuple(each for each in phrase.times if each.calendar != LATEST and not each.fiscal.startswith("last_1_") or action == "list" and each.calendar != LATEST)
        return options, phrase.but(times=times).marked(*(["fiscal"] if is_of_a_report and is_named else []))

    def _brief(self, phrase: Phrase, names: list[str]) -> tuple[Options, Phrase]:
        return {}, phrase.but(times=tuple(each for each in phrase.times if each.calendar != LATEST))


def _words(names: list[str]) -> Node | None:
    return _one_or_all(list(map(Words, dict.fromkeys(names) if all(len(each) != 3 or not each.isupper() for each in names) else names))) if names else None


def _symbols(symbols: object) -> Node | None:
    return Items(tuple(map(Symbol, symbols))) if isinstance(symbols, tuple) and symbols else None


def _one_or_all(nodes: list) -> Node:  # type: ignore[type-arg]
    one: Node = nodes[0] if len(nodes) == 1 else Items(tuple(nodes))
    return one
