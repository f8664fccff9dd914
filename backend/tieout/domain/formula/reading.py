"""A formula in words, for the reader who wants to see what a question was taken to mean."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.display import in_currency, listed, show
from tieout.domain.formula import steps
from tieout.domain.formula.functions import COMPARISONS, CONSTANTS, FUNCTIONS, MOVES, OVER_DAYS, VIEWS
from tieout.domain.formula.naming import ORDINALS, Title, composed, moved, noun, some_of
from tieout.domain.formula.nodes import (
    Call,
    Each,
    Items,
    Key,
    Measure,
    Name,
    Node,
    Number,
    Symbol,
    When,
    Words,
    signed_terms,
    walk,
)
from tieout.domain.period import LATEST, PAST_YEAR, TTM, Period

_SETS = {"stocks": "the folder's stocks", "symbols": "the folder's symbols", "holdings": "the holdings"}


def reading_of(formula: Node, name_of: Callable[[str], str], as_of: date) -> str:
    return _Reading(name_of, as_of).words(formula)


def period_words(period: Period, as_of: date, of_filings: bool = False) -> str:
    period = Period(fiscal.as_fiscal(period)) if of_filings else period
    match period.form:
        case "ttm":
            return "over the trailing twelve months"
        case "fiscal_year" | "fiscal_quarter":
            return f"in {fiscal.name_of(period)}"
        case "latest_quarter":
            return f"in the latest fiscal {period}"
        case "fiscal_run":
            first, last = (each and fiscal.name_of(each) for each in period.ends)
            return f"from {first} to {last}" if last else f"since {first}"
        case "year_ended" | "quarter_ended":
            day = periods.long_date(date.fromisoformat(period.value))
            return f"in the {period.form.removesuffix('_ended')} that ends nearest {day}"
        case "trailing" if period.length[1] == "quarter" or (of_filings and period.length[1] == "year"):
            count, unit = period.length
            return f"in the last fiscal {unit}" if count == 1 else f"over the last {count} fiscal {unit}s"
    is_to_come = (
        period.form != "trailing" and period.form != "to_date" and period.window(date(2999, 1, 1)).start > as_of
    )
    return periods.describe(period, date(2999, 1, 1) if is_to_come and period.value else as_of)


class _Reading:
    def __init__(self, name_of: Callable[[str], str], as_of: date) -> None:
        self._name_of, self._as_of = name_of, as_of
        self._variables: dict[str, str] = {}

    def words(self, node: Node) -> str:
        match node:
            case Symbol(symbol):
                return self._name_of(symbol)
            case When(period):
                return noun(period_words(period, self._as_of))
            case Name(name):
                return _SETS.get(name) or self._variables[name]
            case Words(text):
                return text.replace("_", " ")
            case Items(items):
                return some_of(list(map(self.words, items)), "in all")
            case Each(body, loops, condition):
                among = [self._bound(variable, each) for variable, each in loops]
                test = f" with {self._title(condition).words(subject=False)}" if condition else ""
                if isinstance(body, Name):
                    return f"those of {among[0]}{test}"
                return f"{self.words(body)}, for {' and '.join(among)}{test}"
            case Call(function) if function in VIEWS:
                return self._view(node)
            case Call(function) if isinstance(node.option("key"), Key) and function != "rank":
                return self._ranking(node)
            case Call(function, arguments) if FUNCTIONS[function].gives in ("period", "periods", "subjects"):
                is_a_run = FUNCTIONS[function].gives == "periods"
                said = [self._when(each, "fiscal" in function) if is_a_run else self.words(each) for each in arguments]
                return FUNCTIONS[function].words.format(*said)
        return self._title(node).words()

    def _bound(self, variable: str, among: Node) -> str:
        is_of_time = any(isinstance(each, Call) and FUNCTIONS[each.function].gives == "periods" for each in walk(among))
        is_of_time |= isinstance(among, Items) and isinstance(among.items[0], When)
        words = self.words(among)
        self._variables[variable] = "each period" if is_of_time and not isinstance(among, Each) else "each one"
        return words

    def _when(self, node: Node, of_filings: bool) -> str:
        if isinstance(node, When):
            return period_words(node.period, self._as_of, of_filings)
        is_led = isinstance(node, Call) and node.function in ("since", "between")
        return self.words(node) if is_led else f"{'on' if isinstance(node, Measure) else 'in'} {self.words(node)}"

    def _ranking(self, node: Call) -> str:
        key = node.option("key")
        assert isinstance(key, Key)
        among, title = self._bound(key.variable, node.arguments[0]), self._title(key.body)
        by = title.words(subject=title.subject != "each one", when="each period" not in title.when)
        place, count = int(node.number("place", 1)), int(node.number("n"))
        nth = ORDINALS[place - 1] if place <= len(ORDINALS) else f"number {place} "
        end = FUNCTIONS[node.function].words.format(by)
        if node.function in ("max", "min"):
            return f"the one of {among} with the {nth}{end}"
        return f"the {count} of {among} with the {end}" if count else f"{among}, ranked from the {end}"

    def _view(self, node: Call) -> str:
        said = [VIEWS[node.function].words]
        said += [f"of {self.words(node.arguments[0])}"] if node.arguments[0] != Items(()) else []
        times = [each for part in node.arguments[1:] for each in walk(part) if isinstance(each, When)]
        said.append(listed([self._when(each, node.function == "statements") for each in times]))
        options = [f"{name.replace('_', ' ')}: {self.words(each)}" for name, each in node.options]
        return " ".join(filter(None, [*said, options and f"({'; '.join(options)})"]))

    def _title(self, node: Node) -> Title:
        match node:
            case Number(value):
                words = ("yes" if value else "no") if isinstance(value, bool) else show(steps.constant(value))
                return Title(measure=words, is_constant=True)
            case Measure():
                return self._measure(node)
            case Call(function, (Number(value),)) if function in CONSTANTS:
                currency = node.option("currency")
                size = value / 100 if function in ("percent", "points") else value
                fact = steps.constant(size, CONSTANTS[function], currency.text if isinstance(currency, Words) else None)
                return Title(measure=show(fact), is_constant=True)
            case Call(function) if function in FUNCTIONS and FUNCTIONS[function].gives != "members":
                return self._call(node)
        return Title(measure=self.words(node), is_compound=True)

    def _measure(self, node: Measure) -> Title:
        metric = catalogue.metric(node.name)
        default = {"fiscal": TTM, "day": LATEST}.get(metric.scope, PAST_YEAR)
        when, words = self._when(node.period or When(default), metric.is_filed), [metric.label]
        if metric.is_a_balance:
            when = "at the latest report" if "trailing" in when else when.replace("in ", "at the end of ", 1)
        for name, option in node.options:
            said = self.words(option)
            words.append(
                {
                    "benchmark": f"against {said}",
                    "dividends": "with dividends" if said == "yes" else "without dividends",
                    "amount": f"of {said} invested",
                    "at_least": f"of at least {said}",
                    "currency": in_currency(said),
                }[name]
            )
        return Title(self.words(node.subject) if node.subject else "", " ".join(words), when, when)

    def _call(self, node: Call) -> Title:
        name, entry = node.function, FUNCTIONS[node.function]
        if name in ("+", "-"):
            signs, terms = zip(*signed_terms(node), strict=True)
            template = steps.template_of(name, len(terms), {"signs": "".join(signs)})
            return composed(name, list(map(self._title, terms)), template)
        if isinstance(key := node.option("key"), Key):
            among = self._bound(key.variable, node.arguments[-1])
            return Title(self.words(node.arguments[0]), f"rank among {among} by {self._title(key.body).words(False)}")
        if entry.parameters[0] in ("values", "truths", "members"):
            template = {"count": "number of {0}", "any": "any of: {0}", "all": "all of: {0}"}.get(name)
            words = (
                template
                or f"{entry.words.replace('combined', 'sum').removesuffix(' of {0}').removesuffix(' {0}')} of {{0}}"
            )
            return Title(measure="the " * (name not in ("any", "all")) + words.format(self.words(node.arguments[0])))
        parts = list(map(self._title, node.arguments))
        back = (
            f"{node.number('quarters'):g} quarter" if node.option("quarters") else f"{node.number('years', 1):g} year"
        )
        back = back.replace("1 ", "a ") if back.startswith("1 ") else f"{back}s"
        if name in MOVES and len(parts) == 2:
            return moved(name, parts[0], parts[1], False)
        if name in MOVES:
            title = composed(name, parts)
            return replace(title, when=f"{title.when}, against {back} before")
        if name == "before":
            return replace(parts[0], measure=f"{parts[0].measure} {back} earlier")
        if name == "optional":
            return replace(parts[0], measure=f"{parts[0].measure} (if any)")
        if name == "dcf":
            parts += [Title(measure=show(each), is_constant=True) for each in steps.dcf_assumptions(node)]
        terms = {"length": node.number("years", 1), "sold": bool(node.option("exit_multiple"))}
        title = composed(name, parts, steps.template_of(name, len(parts), terms))
        return replace(title, is_compound=False) if name in (*COMPARISONS, *OVER_DAYS) else title
