"""A formula's type, found before any data is fetched."""

import re
from typing import NamedTuple

from tieout.domain import catalogue
from tieout.domain.formula import units
from tieout.domain.formula.functions import FUNCTIONS, MEASURE_OPTIONS, MOVES, OVER_DAYS, SETS, VIEWS, Parameter
from tieout.domain.formula.nodes import (
    Call,
    Each,
    FormulaError,
    Items,
    Key,
    Measure,
    Name,
    Node,
    Number,
    Symbol,
    When,
    Words,
    walk,
)
from tieout.domain.formula.units import BARE, NUMBERS, WORDS
from tieout.domain.parts import DIVISIONS

MOST_YEARS = 100
_MOST = {"years": MOST_YEARS, "quarters": MOST_YEARS, "place": 1_000, "n": 1_000}  # options that are whole numbers
_RANGED = {*_MOST, "amount", "at_least", "exit_multiple"}
Variables = dict[str, str]


class Type(NamedTuple):
    kind: str  # a unit, or one of truth, subject, period, words and view
    many: bool = False

    def __str__(self) -> str:
        return f"a list, each {WORDS[self.kind]}" if self.many else WORDS[self.kind]


# What each parameter accepts: the kinds, and whether one, a list, or either.
_ONE, _MANY, _EITHER = (False,), (True,), (False, True)
_ACCEPTS: dict[Parameter, tuple[frozenset[str], tuple[bool, ...], str]] = {
    "value": (NUMBERS, _ONE, "one figure"),
    "truth": (frozenset({"truth"}), _ONE, "a comparison"),
    "subject": (frozenset({"subject"}), _ONE, "one company; for several, write [... for s in [AAPL, MSFT]]"),
    "period": (frozenset({"period", "date"}), _ONE, "one period"),
    "values": (NUMBERS, _MANY, "a list of figures"),
    "truths": (frozenset({"truth", "subject", "period"}), _MANY, "a list of comparisons"),
    "members": (NUMBERS | {"subject", "period"}, _MANY, "a list"),
    "subjects": (frozenset({"subject"}), _EITHER, "companies"),
    "periods": (frozenset({"period"}), _EITHER, "periods"),
    "words": (frozenset({"words"}), _EITHER, "words in quotation marks"),
}


def type_of(node: Node, variables: Variables | None = None) -> Type:
    """Raises FormulaError, with the place of the smallest part that is wrong."""
    try:
        return _type(node, variables or {})
    except FormulaError as error:
        error.place = error.place or node.place
        raise


def _type(node: Node, variables: Variables) -> Type:
    match node:
        case Number():
            return Type(BARE)
        case Words():
            return Type("words")
        case Symbol():
            return Type("subject")
        case When():
            return Type("period")
        case Name(name):
            return Type("subject", True) if name in SETS else Type(variables[name])
        case Measure():
            return _measure(node, variables)
        case Items(items):
            return _items([type_of(each, variables) for each in items])
        case Each():
            return _each(node, variables)
        case Call(function) if function in VIEWS:
            return _view(node, variables)
        case Call():
            return _call(node, variables)
    raise FormulaError("A lambda stands only as a key.")


def _taken(node: Node, wanted: Parameter, variables: Variables, by: str) -> Type:
    if wanted in ("count", "numbers", "flag"):
        written = node.items if wanted == "numbers" and isinstance(node, Items) and node.items else (node,)
        if not all(isinstance(each, Number) and isinstance(each.value, bool) == (wanted == "flag") for each in written):
            raise FormulaError(f"{by} needs {'True or False' if wanted == 'flag' else 'a plain number'}.", node.place)
        return Type(BARE)
    kinds, shapes, words = _ACCEPTS[wanted]
    found = type_of(node, variables)
    if found.kind not in kinds or found.many not in shapes:
        raise FormulaError(f"{by} is given {found}, and needs {words}.", node.place)
    return found


def _measure(node: Measure, variables: Variables) -> Type:
    given: list[tuple[Node | None, Parameter]] = [(node.subject, "subject"), (node.period, "period")]
    for part, wanted in (*given, *((each, MEASURE_OPTIONS[name]) for name, each in node.options)):
        if part and _taken(part, wanted, variables, node.name).many:
            raise FormulaError(f"{node.name} is given a list, and needs one of them.", part.place)
    _check_option_values(node)
    _check_nothing_is_idle(node)
    return Type(catalogue.metric(node.name).unit)


def _check_nothing_is_idle(node: Measure) -> None:
    """What would be dropped in silence is refused."""
    metric = catalogue.metric(node.name)
    applies = {
        "benchmark": metric.relative,
        "dividends": bool({"performance", "like_pair"} & set(metric.inputs)),
        "amount": metric.name in ("invested_value", "amount_invested"),
        "label": metric.is_labelled,
        "paid": metric.name == "split_factor",
        "at_least": "event" in metric.arguments,
        "currency": metric.topic not in ("fundamentals", "valuation"),
    }
    for name, option in node.options:
        if not applies[name]:
            raise FormulaError(f"{name}= has no effect on {node.name}. Leave it out.", option.place)
    if metric.is_labelled and not node.words("label").strip():
        raise FormulaError(
            f'{node.name} needs the company\'s words for the line: {node.name}(AAPL, label="commercial paper").'
        )
    if node.period and node.name == "last_report_date":
        raise FormulaError("last_report_date takes no period. For an earlier report, move the cutoff.")


def _items(types: list[Type]) -> Type:
    if not types or any(each.many or each.kind == "view" for each in types):
        raise FormulaError("A list holds one thing or more, and no list or view.")
    kinds = [each.kind for each in types]
    if len(set(kinds)) > 1 and not set(kinds) <= NUMBERS:
        other = next(each for each in kinds if each != kinds[0])
        raise FormulaError(f"The list mixes {WORDS[kinds[0]]} with {WORDS[other]}.")
    return Type(units.common(kinds), True)


def _member(among: Type, by: str, place: int) -> str:
    if among.kind in NUMBERS:
        raise FormulaError(f"{by} runs over companies or periods, and not over figures.", place)
    return among.kind


def _each(node: Each, variables: Variables) -> Type:
    for variable, among in node.loops:
        members = _taken(among, "members", variables, "A loop")
        variables = variables | {variable: _member(members, "A loop", among.place)}
    if node.condition:
        _taken(node.condition, "truth", variables, "if")
    return _items([type_of(node.body, variables)])


def _view(node: Call, variables: Variables) -> Type:
    view = VIEWS[node.function]
    for part, wanted in (
        *zip(node.arguments, view.parameters, strict=False),
        *((each, view.options[name]) for name, each in node.options),
    ):
        if part != Items(()):
            _taken(part, wanted, variables, node.function)
        if any(isinstance(each, Call | Each) or each in (Name("stocks"), Name("symbols")) for each in walk(part)):
            raise FormulaError(f"{node.function} needs its companies and periods written out.", part.place)
    return Type("view")


def _call(node: Call, variables: Variables) -> Type:
    function, name = FUNCTIONS[node.function], node.function
    takes = zip(node.arguments, function.parameters, strict=False)
    given = [_taken(each, wanted, variables, name) for each, wanted in takes]
    for option, each in node.options:
        if isinstance(each, Key):
            _taken(each.body, "value", variables | {each.variable: _member(given[-1], name, node.place)}, "key=")
        elif _taken(each, function.options[option], variables, f"{option}=").many:
            raise FormulaError(f"{option}= takes one word.", each.place)
    _check_option_values(node)
    _check_its_list(node, given[-1])
    _check_its_own_rules(node)
    return _given_by(node, given)


def _given_by(node: Call, given: list[Type]) -> Type:
    gives, kinds = FUNCTIONS[node.function].gives, [each.kind for each in given]
    if gives in ("member", "members"):
        return Type(kinds[0], many=gives == "members")
    if gives in ("periods", "subjects"):
        return Type(gives.removesuffix("s"), many=True)
    if node.function in MOVES and len(kinds) == 1:  # the figure is set against its own past
        kinds *= 2
    return Type(units.RULES[gives](kinds) if gives in units.RULES else gives)


def _check_its_list(node: Call, last: Type) -> None:
    name = node.function
    if "key" in FUNCTIONS[name].options and not node.option("key") and last.kind not in NUMBERS:
        raise FormulaError(f"{name} needs to know by what, as in key=pe_ratio.")
    if name in ("any", "all") and last.kind != "truth":
        raise FormulaError(f"{name} is given {last}, and needs a list of comparisons.")
    if name in ("industry", "part", "parts") and last.many:
        raise FormulaError(f"{name} takes one name.")


def _check_option_values(node: Call | Measure) -> None:
    for name, option in node.options:
        numbers = [each.value for each in walk(option) if isinstance(each, Number)] if name in _RANGED else []
        most = _MOST.get(name)
        if most and any(not 1 <= each <= most or each % 1 for each in numbers):
            raise FormulaError(f"{name}= is a whole number from 1 to {most:,}.", option.place)
        if any(each <= 0 for each in numbers):
            raise FormulaError(f"{name}= is a number above zero.", option.place)
        if name == "currency" and not re.fullmatch("[A-Za-z]{3}", node.words(name)):
            raise FormulaError('currency= is a code such as "EUR".', option.place)


def _check_its_own_rules(node: Call) -> None:
    name, options = node.function, dict(node.options)
    if name in (*MOVES, "before") and len(options) + len(node.arguments) > 2:
        raise FormulaError(f"{name} takes two figures, or one figure and how far back.")
    if name == "cagr" and len(options) + len(node.arguments) < 2:
        raise FormulaError("cagr needs two figures, or years=, as in cagr(revenue(AAPL), years=5).")
    if name in OVER_DAYS:
        measure = node.arguments[0]
        if not isinstance(measure, Measure) or not _is_daily(measure):
            raise FormulaError(f"{name} takes a measure of one day, as in {name}(pe_ratio(AAPL, last_5_years)).")
    if name == "parts" and node.arguments[1] not in [Words(each) for each in DIVISIONS]:
        raise FormulaError(f"parts takes one of: {', '.join(DIVISIONS)}.", node.arguments[1].place)
    if name == "guidance":
        _check_its_guidance(node)
    if name == "dcf":
        stages = [len(each.items) if isinstance(each, Items) else 1 for each in map(options.get, ("growth", "years"))]
        endings = options.keys() & {"terminal_growth", "exit_multiple"}
        if not {"growth", "years", "discount"} <= options.keys() or len(endings) != 1 or stages[0] != stages[1]:
            raise FormulaError(
                "dcf needs growth= and years= for each stage, discount=, and terminal_growth= or exit_multiple=."
            )


def _check_its_guidance(node: Call) -> None:
    measure = node.arguments[0]
    if not (isinstance(measure, Measure) and catalogue.metric(measure.name).scope == "fiscal"):
        raise FormulaError("guidance takes one figure of the statements, as in guidance(revenue(AMD, FY2026_Q1)).")
    if node.words("end") not in ("", *catalogue.ENDS) or node.words("horizon") not in ("", "quarter", "year"):
        raise FormulaError('end= is "low", "middle" or "high", and horizon= is "quarter" or "year".')


def _is_daily(measure: Measure) -> bool:
    metric = catalogue.metric(measure.name)
    return metric.scope == "day" and not metric.profile and measure.name != "last_report_date"
