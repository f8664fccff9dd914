"""The rows of a model's statements. layout.toml explains them."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tieout.domain import catalogue
from tieout.domain.display import capitalized


@dataclass(frozen=True)
class Row:
    heading: str = ""
    line: str = ""
    total: str = ""
    derived: str = ""
    check: list[str] = field(default_factory=list)
    label: str = ""
    of: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)  # of a total that is not filed
    rest: str = ""
    outflow: bool = False
    bold: bool = False

    @property
    def name(self) -> str:
        return self.line or self.total or self.derived

    @property
    def metric(self) -> str:
        """Empty where it is none of the catalogue's."""
        return "" if self.needs else self.name

    @property
    def title(self) -> str:
        return self.label or capitalized(catalogue.metric(self.name).label)


@cache
def sheets(is_a_bank: bool) -> dict[str, list[Row]]:
    layouts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: [Row(**row) for row in rows] for name, rows in layouts["bank" if is_a_bank else "company"].items()}


def metrics() -> list[str]:
    """Of both layouts, since only the figures tell which a company needs."""
    rows = (row for is_a_bank in (False, True) for each in sheets(is_a_bank).values() for row in each)
    return list(dict.fromkeys(row.metric for row in rows if row.metric))
