"""The lines of the three statements, and how their figures are written in prose."""

from datetime import date
from functools import cache

from invented.ledger import MILLION, Figures
from invented.spec import Company, Table, read


class Line(Table):
    tag: str
    label: str
    unit: str = "USD"
    printed: str = ""  # in a document, where that is not the label of the company facts
    heading: str = ""  # that stands above it
    is_negated: bool = False  # an outflow is tagged as positive, and printed in brackets


@cache
def _statements() -> dict[str, dict[str, Line]]:
    tables = read("lines.toml")
    return {title: {name: Line(**line) for name, line in lines.items()} for title, lines in tables.items()}


def lines_of(company: Company, statement: str, day: date) -> dict[str, Line]:
    """As a filing of that day tags them. A company does not report what it has never done."""
    absent = set() if company.stock.dividends else {"dividends_per_share", "dividends_paid"}
    absent |= set() if any(company.plan.buybacks) else {"buybacks"}
    former = company.tag_change.tags if company.tag_change and day < company.tag_change.day else {}
    lines = {name: line for name, line in _statements()[statement].items() if name not in absent}
    return {name: line.model_copy(update={"tag": former.get(name, line.tag)}) for name, line in lines.items()}


def in_words(figures: Figures) -> dict[str, str]:
    """Without signs: the sentence says whether it is a loss."""
    per_share = {name for name, line in _statements()["income"].items() if line.unit == "USD/shares"}
    return {
        name: f"${abs(value):.2f}" if name in per_share else f"${abs(value) / MILLION:,.1f} million"
        for name, value in figures.items()
    }


def change(now: float, before: float) -> str:
    return f"{'up' if now > before else 'down'} {abs(now / before - 1):.1%}"
