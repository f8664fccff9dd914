"""A formula's text. Parsing it gives the same tree."""

import json

from tieout.domain.formula.functions import COMPARISONS
from tieout.domain.formula.nodes import (
    Call,
    Each,
    Items,
    Key,
    Measure,
    Name,
    Node,
    Number,
    Options,
    Symbol,
    When,
    Words,
)
from tieout.domain.formula.parser import PERIOD_NAME
from tieout.domain.period import Period
from tieout.domain.periods import UNIT_KINDS

# How tightly each operator binds.
_BINDS = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6}
_BINDS |= {"negative": 7, "**": 8}
_TIGHTEST = 9


def text_of(node: Node) -> str:
    match node:
        case Number(value):
            return str(value) if isinstance(value, bool) else f"{value:.15g}".replace("e+", "e")
        case Words(text):
            return json.dumps(text, ensure_ascii=False)
        case Symbol(symbol):
            is_plain = symbol.isalpha() and symbol.isascii()
            return symbol if is_plain else f'"{symbol}"'
        case When(period):
            return _period(period)
        case Name(name):
            return name
        case Measure(name, subject, period, options):
            return _applied(name, [*filter(None, [subject, period])], options) if subject else name
        case Call("not" | "negative" as sign, (operand,)):
            return ("not " if sign == "not" else "-") + _bracketed(operand, _BINDS[sign])
        case Call(sign, (left, right)) if sign in _BINDS:
            chains = sign != "**" and sign not in COMPARISONS
            return f"{_bracketed(left, _BINDS[sign] + (not chains))} {sign} {_bracketed(right, _BINDS[sign] + 1)}"
        case Call(function, arguments, options):
            return _applied(function, list(arguments), options)
        case Items(items):
            return f"[{', '.join(map(text_of, items))}]"
        case Each(body, loops, condition):
            over = "".join(f" for {variable} in {text_of(among)}" for variable, among in loops)
            return f"[{text_of(body)}{over}{f' if {text_of(condition)}' if condition else ''}]"
        case Key(variable, body):
            return f"lambda {variable}: {text_of(body)}"
    raise TypeError(node)


def _applied(name: str, arguments: list[Node], options: Options) -> str:
    return f"{name}({', '.join([*map(text_of, arguments), *(f'{key}={text_of(each)}' for key, each in options)])})"


def _bracketed(node: Node, binding: int) -> str:
    own = _BINDS.get(node.function, _TIGHTEST) if isinstance(node, Call) else _TIGHTEST
    if isinstance(node, Number) and node.value < 0:
        own = _BINDS["negative"]
    return f"({text_of(node)})" if own < binding else text_of(node)


def _period(period: Period) -> str:
    if period.form in ("since", "range", "fiscal_run"):
        first, last = period.ends
        return f"between({_period(first)}, {_period(last)})" if last else f"since({_period(first)})"
    if period.form in UNIT_KINDS:
        return period.value if period.form == "year" else f'"{period.value}"'
    if period.form == "max":
        return "all_time"
    name = period.replace("-Q", "_Q")
    return name if PERIOD_NAME.fullmatch(name) else f'"{period}"'
