"""A formula is a tree of these. Printing, typing, wording and evaluating are separate walks of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tieout.domain.errors import InvalidRequest
from tieout.domain.period import Period


@dataclass(frozen=True)
class Node:
    place: int = field(default=0, compare=False, kw_only=True)  # where it starts in the text that it was read from


Options = tuple[tuple[str, Node], ...]


@dataclass(frozen=True)
class Number(Node):
    value: float  # or True, or False


@dataclass(frozen=True)
class Words(Node):
    text: str


@dataclass(frozen=True)
class Symbol(Node):
    symbol: str


@dataclass(frozen=True)
class When(Node):
    period: Period


@dataclass(frozen=True)
class Name(Node):
    """A loop's variable, or a set such as `stocks`."""

    name: str


class _HasOptions:
    options: Options

    def option(self, name: str) -> Node | None:
        return dict(self.options).get(name)

    def number(self, name: str, default: float = 0) -> float:
        return found.value if isinstance(found := self.option(name), Number) else default

    def words(self, name: str) -> str:
        return found.text if isinstance(found := self.option(name), Words) else ""


@dataclass(frozen=True)
class Measure(Node, _HasOptions):
    """A metric of the catalogue. In a catalogue entry's own inputs it has no subject, and takes the entry's."""

    name: str
    subject: Node | None = None
    period: Node | None = None
    options: Options = ()


@dataclass(frozen=True)
class Call(Node, _HasOptions):
    """A function, or an operator by its sign."""

    function: str
    arguments: tuple[Node, ...] = ()
    options: Options = ()


@dataclass(frozen=True)
class Items(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Each(Node):
    """`[body for variable in among ... if condition]`"""

    body: Node
    loops: Options
    condition: Node | None = None


@dataclass(frozen=True)
class Key(Node):
    """`lambda variable: body`, by which a set is ranked."""

    variable: str
    body: Node


class FormulaError(InvalidRequest):
    """`place` counts characters from 0."""

    def __init__(self, cause: str, place: int = 0, code: str = "bad_formula") -> None:
        super().__init__(code, cause)
        self.place = place


def call(function: str, *arguments: Node, **options: Node | float | str | None) -> Call:
    return Call(function, arguments, options_of(options))


def options_of(options: dict[str, Node | float | str | None]) -> Options:
    return tuple(
        (name, each if isinstance(each, Node) else Words(each) if isinstance(each, str) else Number(each))
        for name, each in options.items()
        if each is not None
    )


def children(node: Node) -> list[Node]:
    match node:
        case Measure(_, subject, period, options):
            return [*filter(None, [subject, period]), *dict(options).values()]
        case Call(_, arguments, options):
            return [*arguments, *dict(options).values()]
        case Items(items):
            return list(items)
        case Each(body, loops, condition):
            return [*dict(loops).values(), body, *filter(None, [condition])]
        case Key(_, body):
            return [body]
    return []


def walk(node: Node) -> Iterator[Node]:
    """Each node before its parts, and those in the order in which they stand."""
    waiting = [node]
    while waiting:
        yield (each := waiting.pop())
        waiting += reversed(children(each))


def symbols_in(nodes: list[Node]) -> list[str]:
    """In the order in which they stand."""
    return list(dict.fromkeys(each.symbol for node in nodes for each in walk(node) if isinstance(each, Symbol)))


def signed_terms(node: Node) -> list[tuple[str, Node]]:
    """A chain such as `a + b - c` is one step."""
    if isinstance(node, Call) and node.function in ("+", "-"):
        return [*signed_terms(node.arguments[0]), (node.function, node.arguments[1])]
    return [("+", node)]
