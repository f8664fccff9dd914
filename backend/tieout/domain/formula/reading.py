"""A formula in words, for the reader who wants to see what a question was taken to mean."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.display import capitalized, in_currency, listed, show
from tieout.domain.facts import Params
from tieout.domain.formula import steps
from tieout.domain.formula.functions import COMPARISONS, CONSTANTS, FUNCTIONS, MOVES, OVER_DAYS, VIEWS
from tieout.domain.formula.naming import (
    FUNDS,
    HOW_MANY,
    PICKED,
    Title,
    composed,
    event_in,
    guidance_words,
    holding,
    moved,
    noun,
    nth,
    possessive,
    some_of,
)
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
    symbols_in,
    walk,
)
from tieout.domain.formula.simplifying import simplified
from tieout.domain.formula.types import type_of
from tieout.domain.formula.units import BARE
from tieout.domain.formula.view_reading import view_words
from tieout.domain.parts import NOUN
from tieout.domain.period import PAST_YEAR, TTM, Period

_SETS = {"stocks": "the folder's stocks", "symbols": "the folder's symbols", "holdings": "the holdings"}
_IT, _THEN, _LATEST = "it", "that period", "latest "  # a loop's company, its period, and a measure with no period
_WHOSE = r" \1 whose "
_TOTALS = {"mean": "average", "stdev": "sample deviation", "max": "highest", "min": "lowest"}
_OPTIONS = {"benchmark": "against {}", "amount": "of {} invested", "at_least": "of at least {}"}


def reading_of(formula: Node, name_of: Callable[[str], str], as_of: date) -> str:
    return _Reading(name_of, as_of).words(simplified(formula))


def sentence_for(formulas: Sequence[Node], name_of: Callable[[str], str], as_of: date) -> str:
    """All of a question's formulas. A company that one picks is "that company" in those after it."""
    reading, said = _Reading(name_of, as_of), list[str]()
    for formula in map(simplified, formulas):
        said.append(reading.words(formula))
        if said[-1].startswith(PICKED):
            reading.picked = formula
    text = "; ".join(said)
    is_a_name = text.startswith(tuple(map(name_of, symbols_in(list(formulas)))))  # such as eBay
    return f"{text if is_a_name else capitalized(text)}."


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
        self._variables: dict[str, str] = {}  # each one's kind
        self.picked: Node | None = None  # the company that an earlier formula gave

    def words(self, node: Node) -> str:
        if node == self.picked:
            return "that company"
        match node:
            case Symbol(symbol):
                name = self._name_of(symbol)
                return f"the {name}" if (symbol.startswith("^") and name != symbol) or name.endswith(FUNDS) else name
            case When(period):
                return noun(period_words(period, self._as_of))
            case Name(name):
                return _SETS.get(name) or (_IT if self._variables[name] == "subject" else _THEN)
            case Words(text):
                return text.replace("_", " ")
            case Items(items):
                return some_of(list(map(self.words, items)), "in all")
            case Each():
                return self._each(node)
            case Call("part", (owner, Words(text))):
                return f"{possessive(self.words(owner))} {text}{NOUN}"
            case Call(function) if function in VIEWS:
                return self._view(node)
            case Call(function) if function != "rank" and isinstance(key := node.option("key"), Key):
                return self._ranking(node, key)
            case Call(function) if FUNCTIONS[function].gives in ("period", "periods", "subjects"):
                return self._members(node)
            case Call(function) if FUNCTIONS[function].gives in ("truth", "comparison"):
                return f"whether {self._test(node)}"
        return _owned(self._title(node))

    def _kind(self, node: Node) -> str:
        return type_of(node, self._variables).kind

    def _bound(self, variable: str, among: Node) -> str:
        """The words for a set, after which its variable is known."""
        words = self.words(among)
        self._variables[variable] = self._kind(among)
        return words

    def _when(self, node: Node, of_filings: bool) -> str:
        if isinstance(node, When):
            return period_words(node.period, self._as_of, of_filings)
        is_led = isinstance(node, Call) and node.function in ("since", "between")
        return self.words(node) if is_led else f"{'on' if isinstance(node, Measure) else 'in'} {self.words(node)}"

    def _members(self, node: Call) -> str:
        entry, last = FUNCTIONS[node.function], node.arguments[-1]
        if entry.gives != "periods":
            return entry.words.format(*map(self.words, node.arguments))
        kind, when = node.function.replace("_", " "), self._when(last, node.function.startswith("fiscal"))
        if isinstance(last, When) and last.period.form == "max":
            return f"the {kind} at hand"
        return noun(when) if when.endswith(kind) else f"the {kind} {when.replace('over ', 'of ', 1)}"

    def _each(self, node: Each) -> str:
        members = self._passing(node, node.condition)
        if isinstance(node.body, Name):
            return members
        return f"for each of {members}, {self.words(node.body).replace(f' in {_THEN}', '')}"

    def _passing(self, node: Each, condition: Node | None) -> str:
        """A loop's members, less any that fail the test."""
        among = ", in each of ".join(self._bound(variable, each) for variable, each in node.loops)
        if not condition:
            return among
        test, members = self._test(condition), among if among.startswith("the ") else f"those of {among}"
        if self._variables[node.loops[-1][0]] == "period":
            return f"{members} in which {test.replace(f' in {_THEN}', '')}"
        if not test.startswith("its ") or "(its " in test:
            return f"{members} for which {test}"
        return f"{members} whose {re.sub(r' (and|or) its ', _WHOSE, test.removeprefix('its '))}"

    def _ranking(self, node: Call, key: Key) -> str:
        among, title = self._bound(key.variable, node.arguments[0]), self._title(key.body)
        end = nth(int(node.number("place", 1))) + ("highest" if node.function in ("max", "top") else "lowest")
        count, by = int(node.number("n")), title.words(title.subject != _IT, when=_THEN not in title.when)
        by = by.removeprefix(_LATEST)  # "the highest latest P/E" is no English
        if node.function in ("top", "bottom") and not count:
            return f"{among}, ranked by {by}, {end} first"
        if self._variables[key.variable] == "period":
            return f"{_some_periods(count, among)} in which {by} {'were' if title.is_plural else 'was'} {end}"
        return f"{f'the {count} with ' if count else PICKED}the {end} {by} among {among}"

    def _view(self, node: Call) -> str:
        who = self.words(node.arguments[0]) if node.arguments[0] != Items(()) else ""
        times = [each for part in node.arguments[1:] for each in walk(part) if isinstance(each, When)]
        when = listed([self._when(each, node.function == "statements") for each in times])
        return view_words(node, who, when, self.words)

    def _test(self, node: Node) -> str:
        """A truth as a clause, such as "Apple's P/E is above 20"."""
        match node:
            case Call("not", (inner,)):
                return f"it is not so that ({self._test(inner)})"
            case Call("and" | "or" as word, sides):
                mixed = [
                    isinstance(each, Call) and each.function == ("or" if word == "and" else "and") for each in sides
                ]
                said = [self._test(each) for each in sides]
                return f" {word} ".join(f"({each})" if is_so else each for each, is_so in zip(said, mixed, strict=True))
            case Call("any" | "all" as word, (Each() as cases,)):
                among = self._passing(cases, cases.condition)
                test = self._test(cases.body).replace(f" in {_THEN}", "")
                link = "in" if self._variables[cases.loops[-1][0]] == "period" else "for"
                return f"{test} {link} {HOW_MANY[word]} of {among}"
            case Call("any" | "all" as word, (cases,)):
                return f"{word} of these hold: {self.words(cases).replace('whether ', '')}"
            case Call(sign, sides) if sign in COMPARISONS:
                left, right = self._alike(*sides)
                verb = "are" if left.is_plural else "is"
                return f"{_owned(left)} {verb} {COMPARISONS[sign]} {_beside(right, left)}"
        return self.words(node)

    def _alike(self, *nodes: Node) -> list[Title]:
        """A bare number is shown in the unit of what it stands beside."""
        unit = next((kind for each in nodes if (kind := self._kind(each)) != BARE), BARE)
        return [_number(each.value, unit) if isinstance(each, Number) else self._title(each) for each in nodes]

    def _title(self, node: Node) -> Title:
        match node:
            case Number(value):
                return _number(value)
            case Measure():
                return self._measure(node)
            case Call(function) if function in CONSTANTS:
                return Title(measure=show(steps.stated(node)), is_constant=True)
            case Call("guidance", (Measure() as measure,)):
                title = self._measure(measure)
                when = (
                    f"for {noun(title.when)}"
                    if measure.period
                    else f"for the coming {node.words('horizon') or 'period'}"
                )
                return Title(title.subject, guidance_words(title.measure, node.words("end")), when, when)
            case Call("count" | "rank"):
                return self._counted(node)
            case Call(function, (figures,)) if FUNCTIONS[function].parameters in (("values",), ("members",)):
                return self._total(node, figures)
            case Call(function) if function in (*MOVES, "before"):
                return self._move(node)
            case Call():
                return self._operation(node)
        return Title(measure=self.words(node), is_compound=True)

    def _measure(self, node: Measure) -> Title:
        metric = catalogue.metric(node.name)
        words = [event_in(metric.label), *(self._option(name, each) for name, each in node.options if name != "label")]
        words = [f"“{node.words('label')}”"] if metric.is_labelled else words
        if (metric.is_labelled or (metric.unit == "date" and metric.scope != "window")) and not node.period:
            when = ""
        elif metric.scope == "day" and node.period in (None, When(Period("latest"))):
            when, words[0] = "", _LATEST + words[0].removeprefix(_LATEST)
        else:
            when = self._when(node.period or When(TTM if metric.scope == "fiscal" else PAST_YEAR), metric.is_filed)
        if metric.scope == "day" and when.startswith("over "):
            when = f"at the end of {noun(when)}"
        if metric.is_a_balance and _THEN not in when:
            when = "at the latest report" if "trailing" in when else when.replace("in ", "at the end of ", 1)
        return Title(self.words(node.subject) if node.subject else "", " ".join(words), when, when)

    def _option(self, name: str, node: Node) -> str:
        said = self.words(node)
        if name == "dividends":
            return "with dividends" if said == "yes" else "without dividends"
        return in_currency(said.upper()) if name == "currency" else _OPTIONS[name].format(said)

    def _counted(self, node: Call) -> Title:
        listed_ = node.arguments[-1]
        if isinstance(key := node.option("key"), Key):
            among, first = self._bound(key.variable, listed_), "lowest" if node.number("lowest") else "highest"
            by = self._title(key.body).words(subject=False)
            return Title(self.words(node.arguments[0]), f"rank among {among} by {by}, {first} first", is_compound=True)
        if isinstance(listed_, Each) and self._kind(listed_) == "truth":
            test = Call("and", (listed_.condition, listed_.body)) if listed_.condition else listed_.body
            return Title(measure=f"number of {self._passing(listed_, test)}")
        link = "these that hold:" if self._kind(listed_) == "truth" else ""
        return Title(measure=" ".join(f"number of {link} {self.words(listed_).replace('whether ', '')}".split()))

    def _total(self, node: Call, figures: Node) -> Title:
        count = f"{node.number('n'):g} " if node.option("n") else ""
        word = nth(int(node.number("place", 1))) + count + _TOTALS.get(node.function, node.function)
        if not isinstance(figures, Each):
            return Title(measure=f"{word} of {self.words(figures)}", is_compound=True)
        among, title = self._passing(figures, figures.condition), self._title(figures.body)
        if _THEN in title.when and title.subject not in ("", _IT) and not title.is_compound:
            return Title(title.subject, f"{word.replace('sum', 'combined')} {title.measure}", f"over {among}")
        what = title.words(title.subject != _IT, when=_THEN not in title.when)
        return Title(measure=f"{word} of {what} across {among}", is_compound=True)

    def _move(self, node: Call) -> Title:
        parts = self._alike(*node.arguments)
        if len(parts) == 2:
            return moved(node.function, parts[0], parts[1], False)
        count, unit = (
            (node.number("quarters"), "quarter") if node.option("quarters") else (node.number("years", 1), "year")
        )
        back = f"a {unit}" if count == 1 else f"{count:g} {unit}s"
        own = replace(parts[0], measure=parts[0].measure.removeprefix(_LATEST))
        if node.function == "before":
            return replace(own, when=f"{back} before {noun(own.when)}" if own.when else f"{back} ago")
        title = composed(node.function, [own])
        if node.function == "cagr" and title.when:
            return replace(title, when=f"over the {count:g} {unit}s to {noun(title.when)}")
        if back == "a year" and title.when.startswith(("in fiscal ", "in the last fiscal year")):
            return title  # a year is plainly against the year before
        return replace(title, when=f"{title.when} (against {back} before)" if title.when else f"since {back} ago")

    def _operation(self, node: Call) -> Title:
        name = node.function
        if name in ("+", "-"):
            signs, terms = zip(*signed_terms(node), strict=True)
            return composed(name, self._alike(*terms), steps.template_of(name, len(terms), {"signs": "".join(signs)}))
        if name == "share" and signed_terms(node.arguments[0])[1:] == [("-", node.arguments[1])]:
            figure, base = (self._title(each) for _, each in signed_terms(node.arguments[0]))
            verb = "are" if figure.is_plural else "is"
            words = f"percentage by which {_owned(figure)} {verb} above or below {_beside(base, figure)}"
            return Title(measure=words, is_compound=True)
        if name == "*" and (held := self._held(node)):
            return held
        parts = list(map(self._title, node.arguments))
        if name == "optional":
            return replace(parts[0], measure=f"{parts[0].measure} (if any)")
        if name in ("grown", "at_yield", "after_tax") and isinstance(rate := node.arguments[1], Number):
            parts[1] = _number(rate.value, "fraction")
        if name in OVER_DAYS and not parts[0].when:
            when = period_words(PAST_YEAR, self._as_of)
            parts[0] = replace(parts[0], measure=parts[0].measure.removeprefix(_LATEST), when=when)
        if name == "dcf":
            parts += [Title(measure=show(each), is_constant=True) for each in steps.dcf_assumptions(node)]
        if name in ("at_multiple", "at_yield") and self._kind(node) == "price":
            return composed(name, parts, FUNCTIONS[name].words.replace("value", "share price", 1))
        said: Params = {"length": node.number("years", 1), "sold": bool(node.option("exit_multiple"))}
        return composed(name, parts, steps.template_of(name, len(parts), said))

    def _held(self, node: Call) -> Title | None:
        """A number of shares, with the splits since they were bought; and their worth at a price."""
        match node.arguments:
            case (Call("shares") as count, Call("optional", (Measure("split_factor", _, Node() as day),))):
                return Title(measure=f"{self._title(count).measure} held since {self.words(day)}", is_constant=True)
            case (Measure() as price, Call("shares") | Call("*", (Call("shares"), _)) as count):
                if self._kind(price) == "price" and (title := self._title(count)).is_constant:
                    return holding(self._title(price), title)
        return None


def _number(value: float, unit: str = BARE) -> Title:
    words = ("yes" if value else "no") if isinstance(value, bool) else show(steps.constant(value, unit))
    return Title(measure=words, is_constant=True)


def _some_periods(count: int, among: str) -> str:
    """ "The year from 2020 to 2025", of "the years from 2020 to 2025"."""
    if not (run := re.match(r"the ((?:fiscal )?(?:year|quarter|month|week))s ", among)):
        return f"the {count or 'one'} of {among}"
    return f"the {f'{count} {run[1]}s' if count else run[1]} {among[run.end() :]}"


def _owned(title: Title) -> str:
    # Without the comma, the period would seem to be that of a compound's last part alone.
    words = (replace(title, measure=f"{title.measure},") if title.when and ", " in title.measure else title).words()
    is_bare = title.subject or title.opens_with_a_figure or words in ("yes", "no")
    return words if is_bare else f"the {words}"


def _beside(title: Title, first: Title) -> str:
    """The second figure of a comparison."""
    return _owned(replace(title, subject=_IT) if title.subject == first.subject != "" else title)
