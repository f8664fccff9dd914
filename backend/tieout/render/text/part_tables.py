"""A company's parts: which to tell of, and their table. The recap and the brief share these."""

import re
from collections import Counter
from typing import NamedTuple

from tieout.domain import parts
from tieout.domain.display import capitalized
from tieout.domain.facts import Fact
from tieout.domain.formula.naming import possessive
from tieout.domain.parts import Division
from tieout.domain.recaps import PartLine
from tieout.domain.report import Block, Cell, Table, Text
from tieout.render.text import tables
from tieout.render.text.sentences import Wording

WHOLE = 0.03  # parts whose shares add up to within this of all of it divide the revenue
_TITLES = {"segments": "By segment", "products": "By product", "regions": "By region"}
_THE_REST = re.compile(r"(?i)(?:all )?other\b|rest of|corporate|eliminat|unallocated")


class Share(NamedTuple):
    """One part's figures."""

    division: Division
    revenue: Fact
    growth: Fact | None
    share: Fact | None
    margin: Fact | None

    @property
    def name(self) -> str:
        return parts.name_of(self.revenue.symbol)

    @property
    def size(self) -> float:
        return self.share.number if self.share else 0.0

    @property
    def added(self) -> float:
        """To the revenue, since a year before."""
        rate = self.growth.number if self.growth else 0.0
        return self.revenue.number * rate / (1 + rate) if rate > -1 else 0.0

    @property
    def is_the_rest(self) -> bool:
        return bool(_THE_REST.match(self.name))


def shares_of(lines: list[PartLine], facts: dict[str, Fact]) -> list[Share]:
    """The largest first."""
    found = [
        Share(each.division, facts[each.revenue], *(facts.get(key or "") for key in (each.growth, each.share, each.margin)))
        for each in lines
    ]
    return sorted(found, key=lambda each: -each.revenue.number)


def businesses(shares: list[Share]) -> list[Share]:
    """Its segments or its products: those that add up to the revenue, and of two such lists the more telling."""
    lists = [[each for each in shares if each.division == division] for division in ("segments", "products")]
    whole = [each for each in lists if abs(sum(one.size for one in each) - 1) <= WHOLE]
    return [each for each in max(whole, key=len, default=lists[0]) if not each.is_the_rest]


def regions(shares: list[Share]) -> list[Share]:
    return [each for each in shares if each.division == "regions" and not each.is_the_rest]


def blocks(wording: Wording, shares: list[Share]) -> list[Block]:
    """Of one division. A figure that most of its parts lack has no column, and is told after the table."""
    rows = [{wording.title(fact).measure: fact for fact in each[1:] if isinstance(fact, Fact)} for each in shares]
    counts = Counter(measure for row in sorted(rows, key=len, reverse=True) for measure in row)
    measures = [each for each, count in counts.items() if count * 2 >= len(rows)]
    table = Table(
        title=_TITLES[shares[0].division],
        columns=[capitalized(wording.title(shares[0].revenue).when), *map(capitalized, measures)],
        rows=[
            [Cell(text=possessive(wording.title(each.revenue).subject)), *(tables.cell(row.get(m)) for m in measures)]
            for each, row in zip(shares, rows, strict=True)
        ],
    )
    rest = [wording.sentence(wording.one(row[each], False)) for row in rows for each in row if each not in measures]
    return [table, *([Text(text=" ".join(rest))] if rest else [])]
