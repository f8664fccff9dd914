"""What the makers of each view's options share."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from tieout.domain.formula.nodes import Items, Node, Symbol, Words
from tieout.domain.meaning import Phrase

Options = dict[str, Node | float | str | None]
OF_A_DAY = {"high": "day_high", "low": "day_low", "total_return": "day_return", "price_return": "day_return"}


@dataclass
class Context:
    today: date
    notes: list[str]  # what was settled for the user


def benchmarked(phrase: Phrase, always: bool = False) -> tuple[Options, Phrase]:
    benchmark = phrase.terms.get("benchmark")
    if not benchmark and phrase.test and phrase.test.other.subjects and not phrase.test.other.has_value and always:
        benchmark, phrase = (
            phrase.test.other.subjects[0],
            phrase.but(test=None, rank=None).placed_like(phrase.test.other),
        )
    without = phrase.terms.get("dividends") == "without"
    return {
        "benchmark": Symbol(str(benchmark)) if benchmark else None,
        "dividends": False if without else None,
    }, phrase.without("benchmark")


def words(names: list[str]) -> Node | None:
    return (
        one_or_all(
            list(
                map(
                    Words,
                    dict.fromkeys(names) if all(len(each) != 3 or not each.isupper() for each in names) else names,
                )
            )
        )
        if names
        else None
    )


def symbols(symbols: object) -> Node | None:
    return Items(tuple(map(Symbol, symbols))) if isinstance(symbols, tuple) and symbols else None


def one_or_all(nodes: Sequence[Node]) -> Node:
    one: Node = nodes[0] if len(nodes) == 1 else Items(tuple(nodes))
    return one
