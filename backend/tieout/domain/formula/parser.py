"""Reads a formula's text. Python's parser gives the tree, of which a few kinds of node are taken. Nothing is run."""

import ast
import difflib
import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from tieout.domain import catalogue
from tieout.domain.errors import InvalidRequest
from tieout.domain.formula.functions import FUNCTIONS, MEASURE_OPTIONS, SETS, VIEWS, Function, Parameter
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
    Options,
    Symbol,
    When,
    Words,
    walk,
)
from tieout.domain.formula.types import type_of
from tieout.domain.limits import MAX_FORMULA_CHARACTERS, MAX_FORMULA_DEPTH, MAX_FORMULAS, MAX_NUMBER
from tieout.domain.period import ALL_TIME, Period
from tieout.domain.symbols import canonical_symbol

_SIGNS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">",
    ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=", ast.And: "and", ast.Or: "or",
}  # fmt: skip
PERIOD_NAME = re.compile(
    r"FY\d{4}(?:_Q[1-4])?|Q[1-4]|ttm|[yqm]td|latest|last_[1-9]\d{0,4}_(?:day|session|week|month|quarter|year)s"
    r"|previous_(?:year|quarter|month|week)"
)
_A_PERIOD_CODE = re.compile(r"\d{4}(?:-[\dQH-]+)?|FY\d{4}.*|[a-z_]+:.*|last_.*|max")
_NAMED_IN_TIME = ("period", "periods", "members")
_HINTS = {ast.BitXor: "Write a power with **.", ast.Mod: "Write 14% as 0.14, or as percent(14)."}
_KEY_VARIABLE = "each"


def parse(text: str) -> Node:
    """A well-typed formula. Raises FormulaError, whose message gives the place, the cause and any near name."""
    if len(text) > MAX_FORMULA_CHARACTERS:
        raise FormulaError(
            f"The formula has {len(text):,} characters, and the limit is {MAX_FORMULA_CHARACTERS:,}. Ask in parts.",
            code="formula_too_large",
        )
    text = "".join(each if each.isprintable() else " " for each in text).strip()
    try:
        node = _Reader(text).read(_tree(text))
        _check_size(node)
        type_of(node)
    except FormulaError as error:
        near = f' ("{text[error.place : error.place + 24]}")' if text[error.place :] else ""
        raise FormulaError(f"At character {error.place + 1}{near}: {error}", error.place, error.code) from None
    return node


def parse_all(texts: Sequence[str]) -> list[Node]:
    """The formulas of one call. Each must ask for something, as a bare symbol or period does not."""
    if not 1 <= len(texts) <= MAX_FORMULAS:
        raise FormulaError(f"Give from 1 to {MAX_FORMULAS} formulas, and not {len(texts):,}.", code="formula_too_large")
    formulas = []
    for number, text in enumerate(texts, 1):
        try:
            formulas.append(_asking(parse(text)))
        except FormulaError as error:
            which = f"Formula {number}: " if len(texts) > 1 else ""
            raise FormulaError(f"{which}{error}", error.place, error.code) from None
    return formulas


def _asking(formula: Node) -> Node:
    chooses = any(isinstance(each, Key) or (isinstance(each, Each) and each.condition) for each in walk(formula))
    if (found := type_of(formula)).kind in ("subject", "period") and not chooses:
        raise FormulaError(f"That is {found}, and asks for no figure. Try: total_return(AAPL, 2024)")
    return formula


@lru_cache(maxsize=1_000)
def parse_input(text: str) -> Node:
    """An input of a catalogue entry, whose measures take the entry's subject and period."""
    return _Reader(text, bare=True).read(_tree(text))


def _tree(text: str) -> ast.expr:
    if not text:
        raise FormulaError("The formula is empty. Try: revenue(AAPL, FY2024)")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode="eval").body
    except SyntaxError as error:
        hint = ' Write 14% as 0.14, a day as "2024-03-15", and a symbol such as "^GSPC" in quotation marks.'
        cause = error.msg.partition(";")[0].rstrip("?.")
        raise FormulaError(f"It cannot be read: {cause}.{hint}", max((error.offset or 1) - 1, 0)) from None
    except (RecursionError, MemoryError, ValueError):
        raise _too_deep(0) from None


def _check_size(node: Node) -> None:
    """`a < b < c` holds `b` twice, so a short text can stand for a huge tree."""
    if next(islice(walk(node), MAX_FORMULA_CHARACTERS, None), None):
        raise FormulaError(f"It has over {MAX_FORMULA_CHARACTERS:,} parts. Ask in parts.", code="formula_too_large")


def _too_deep(place: int) -> FormulaError:
    return FormulaError(f"It nests more than {MAX_FORMULA_DEPTH} deep. Ask in parts.", place, "formula_too_large")


def _nearest(name: str, known: list[str]) -> str:
    near = difflib.get_close_matches(name[:40].lower(), known, n=1)
    words = (each.name for each in catalogue.metrics().values() if name.lower().replace("_", " ") in each.words)
    found = next((each for each in words if each in known), near[0] if near else None)
    return f" Did you mean {found}?" if found else ""


def _is_a_measure(name: str) -> bool:
    try:
        return catalogue.metric(name).is_computed or name == "last_report_date"
    except InvalidRequest:
        return False


def _folded(window: Call) -> Node:
    """`since(2021)` is a period as it stands. `since(worst_day_date(AAPL))` has to be worked out."""
    ends = [each.period for each in window.arguments if isinstance(each, When)]
    if len(ends) < len(window.arguments):
        return window
    try:
        return When(Period.checked(ends[0].until(ends[1] if ends[1:] else None)))
    except ValueError:
        raise FormulaError(f"{window.function} takes days, months, quarters or years.") from None


class _Reader:
    def __init__(self, text: str, bare: bool = False) -> None:
        self._bytes = text.encode(errors="replace")
        self._bare = bare
        self._subject: Node | None = None  # of a measure that is named alone, as in key=pe_ratio
        self._variables: list[str] = []
        self._depth = 0

    def read(self, node: ast.expr, wanted: Parameter = "value") -> Node:
        place = len(self._bytes[: node.col_offset].decode(errors="ignore"))  # ast counts bytes
        if self._depth >= MAX_FORMULA_DEPTH:
            raise _too_deep(place)
        self._depth += 1
        try:
            return replace(self._key(node) if wanted == "key" else self._node(node, wanted), place=place)
        except FormulaError as error:
            error.place = error.place or place
            raise
        except InvalidRequest as error:
            raise FormulaError(error.message, place) from None
        finally:
            self._depth -= 1

    def _node(self, node: ast.expr, wanted: Parameter) -> Node:
        match node:
            case ast.Constant(value=str(text)):
                return self._quoted(text, wanted)
            case ast.Constant(value=int(year)) if wanted in _NAMED_IN_TIME and 1000 <= year <= 9999:
                return When(Period.checked(str(year)))
            case ast.Constant(value=int(number) | float(number)):
                if not abs(number) <= MAX_NUMBER:
                    raise FormulaError(f"A number may be at most {MAX_NUMBER:g}.")
                return Number(number)
            case ast.Name(id=name):
                return self._name(name)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                inner = self.read(operand)
                return Number(-inner.value) if isinstance(inner, Number) else Call("negative", (inner,))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Call("not", (self.read(operand),))
            case ast.BinOp(left=left, op=sign, right=right):
                return Call(self._sign(sign), (self.read(left), self.read(right)))
            case ast.BoolOp(op=sign, values=values):
                return self._joined(self._sign(sign), list(map(self.read, values)))
            case ast.Compare(left=left, ops=signs, comparators=rest):
                sides = list(map(self.read, [left, *rest]))
                pairs = zip(signs, sides, sides[1:], strict=False)
                return self._joined("and", [Call(self._sign(sign), (a, b), place=a.place) for sign, a, b in pairs])
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return Items(tuple(self.read(each, wanted) for each in items))
            case ast.ListComp() | ast.GeneratorExp():
                return self._each(node)
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, node)
            case ast.Attribute():
                raise FormulaError('A dot has no meaning here. Put a symbol such as "VOD.L" in quotation marks.')
        raise FormulaError("This is not part of the language, which has measures, arithmetic, comparisons and lists.")

    @staticmethod
    def _sign(sign: ast.AST) -> str:
        if type(sign) not in _SIGNS:
            hint = next(
                (text for kind, text in _HINTS.items() if isinstance(sign, kind)), "Use + - * / ** < > == and or."
            )
            raise FormulaError(f"That operator is not part of the language. {hint}")
        return _SIGNS[type(sign)]

    def _joined(self, sign: str, parts: list[Node]) -> Node:
        if self._depth + len(parts) > MAX_FORMULA_DEPTH:
            raise _too_deep(parts[0].place)
        whole = parts[0]
        for part in parts[1:]:
            whole = Call(sign, (whole, part), place=whole.place)
        return whole

    @staticmethod
    def _quoted(text: str, wanted: Parameter) -> Node:
        if wanted == "words":
            return Words("".join(each for each in text if each.isprintable()))
        is_a_period = wanted in ("period", "periods") or (wanted == "members" and _A_PERIOD_CODE.fullmatch(text))
        return When(Period.checked(text)) if is_a_period else Symbol(canonical_symbol(text))

    def _name(self, name: str) -> Node:
        if name in self._variables or name in SETS:
            return Name(name)
        if name == "all_time" or PERIOD_NAME.fullmatch(name):
            return When(ALL_TIME if name == "all_time" else Period.checked(name.replace("_Q", "-Q")))
        if name.isupper() and name.isalnum() and not re.match(r"FY\d", name):
            return Symbol(canonical_symbol(name))
        if _is_a_measure(name):
            if not (self._bare or self._subject):
                raise FormulaError(f"{name} needs a company, as in {name}(AAPL).")
            return Measure(catalogue.metric(name).name, self._subject)
        known = [*self._variables, *SETS, "ttm", "ytd", "latest", "all_time", "last_5_years", *catalogue.computed()]
        hint = _nearest(name, known) or " A symbol is in capitals, as in AAPL, and a period is as in FY2025_Q2."
        raise FormulaError(f"{name!a:.40} is not a known name.{hint}")

    def _each(self, node: ast.ListComp | ast.GeneratorExp) -> Node:
        outer, loops, tests = list(self._variables), list[tuple[str, Node]](), list[ast.expr]()
        for loop in node.generators:
            if loop.is_async or not isinstance(loop.target, ast.Name) or len(loops) == 2:
                raise FormulaError("A list has one or two loops, each over one name: [... for s in [AAPL, MSFT]].")
            if loop.target.id in dict(loops):
                raise FormulaError("Each loop needs a variable of its own.")
            loops.append((self._fresh(loop.target.id), self.read(loop.iter, "members")))
            self._variables.append(loop.target.id)
            tests += loop.ifs
        each = Each(
            self.read(node.elt), tuple(loops), self._joined("and", list(map(self.read, tests))) if tests else None
        )
        self._variables = outer
        return each

    def _fresh(self, name: str) -> str:
        if not name.islower() or name in SETS or name == "all_time" or PERIOD_NAME.fullmatch(name):
            raise FormulaError(f"{name!a:.40} has a meaning already. Name the variable s, or p.")
        return name

    def _key(self, node: ast.expr) -> Node:
        outer, variables = self._subject, list(self._variables)
        if isinstance(node, ast.Lambda):
            given = node.args
            if len(given.args) != 1 or given.defaults or given.vararg or given.kwarg or given.kwonlyargs:
                raise FormulaError("A key has one variable, as in key=lambda s: pe_ratio(s).")
            variable, node = self._fresh(given.args[0].arg), node.body
        else:
            variable, self._subject = _KEY_VARIABLE, Name(_KEY_VARIABLE)
        self._variables.append(variable)
        key = Key(variable, self.read(node))
        self._subject, self._variables = outer, variables
        return key

    def _call(self, name: str, node: ast.Call) -> Node:
        name = "count" if name == "len" else name
        function = FUNCTIONS.get(name) or VIEWS.get(name)
        if name == "cagr" and node.args and not isinstance(node.args[0], ast.Call | ast.BinOp) and not self._subject:
            function = None  # of a symbol, it is the measure of its return
        if not function:
            return self._measure(name, node)
        found = Call(name, self._arguments(name, node, function), self._options(name, node, function.options))
        return _folded(found) if name in ("since", "between") else found

    def _arguments(self, name: str, node: ast.Call, function: Function) -> tuple[Node, ...]:
        takes = function.parameters
        if takes == ("members",) and not any(word.arg == "key" for word in node.keywords):
            takes = ("values",)  # so 1500 is a number there, and no year
        if takes in (("values",), ("truths",), ("members",)) and len(node.args) > 1:
            return (Items(tuple(self.read(item, takes[0]) for item in node.args), place=node.col_offset),)
        if not (function.least or len(takes)) <= len(node.args) <= len(takes):
            raise FormulaError(f"{name} takes: {', '.join([*takes, *(f'{each}=' for each in function.options)])}.")
        return tuple(map(self.read, node.args, takes))

    def _measure(self, name: str, node: ast.Call) -> Node:
        if not _is_a_measure(name):
            known = [*catalogue.computed(), *filter(str.isidentifier, FUNCTIONS), *VIEWS]
            raise FormulaError(f"{name!a:.40} is not a measure or a function.{_nearest(name, known)}")
        if not 1 <= len(node.args) <= 2:
            raise FormulaError(f"{name} takes a company, and then a period: {name}(AAPL, 2024).")
        period = self.read(node.args[1], "period") if node.args[1:] else None
        options = self._options(name, node, MEASURE_OPTIONS)
        return Measure(catalogue.metric(name).name, self.read(node.args[0], "subject"), period, options)

    def _options(self, name: str, node: ast.Call, allowed: dict[str, Parameter]) -> Options:
        given = [word.arg for word in node.keywords]
        for each in given:
            if each not in allowed or given.count(each) > 1:
                offered = f"It takes, once each: {', '.join(allowed)}." if allowed else "It takes none."
                raise FormulaError(f"{name} cannot take the option {each or '**'!a:.40}. {offered}")
        return tuple((str(word.arg), self.read(word.value, allowed[str(word.arg)])) for word in node.keywords)
