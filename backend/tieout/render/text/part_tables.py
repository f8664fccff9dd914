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
NEARLY_ALL = 0.95
_TITLES = {"segments": "By segment", "products": "By product", "regions": "By region"}
_THE_REST = re.compile(r"(?i)(?:all )?other\b|rest of (?:the )?world|corporate|eliminat|unallocated")


class Share(NamedTuple):
    """One part's figures."""

    division: Division
    revenue: Fact
    growth: Fact | None
    share: Fact | None
    margin: Fact | None
    size: float  # about its share, even where it has none

    @property
    def name(self) -> str:
        return parts.name_of(self.revenue.symbol)

    @property
    def added(self) -> float:
        """To the revenue, since a year before."""
        rate = self.growth.number if self.growth else 0.0
        return self.revenue.number * rate / (1 + rate) if rate > -1 else 0.0

    @property
    def is_the_rest(self) -> bool:
        return bool(_THE_REST.match(self.name))


def shares_of(lines: list[PartLine], facts: dict[str, Fact]) -> list[Share]:
    """The largest first. Parts that sell to one another add up to more than the whole, and have no shares of it."""
    sizes = {each.revenue: facts[each.share].number if each.share else 0.0 for each in lines}
    found = list[Share]()
    for line in lines:
        whole = sum(sizes[each.revenue] for each in lines if each.division == line.division)
        growth, share, margin = (facts.get(key or "") for key in (line.growth, line.share, line.margin))
        size = sizes[line.revenue] / max(whole, 1)
        part = Share(line.division, facts[line.revenue], growth, share if whole <= 1 + WHOLE else None, margin, size)
        found.append(part._replace(margin=None) if part.is_the_rest else part)
    return sorted(found, key=lambda each: -each.revenue.number)


def businesses(shares: list[Share]) -> list[Share]:
    """Its products, where they divide all of the revenue and do so more finely than its segments. Else its segments."""
    segments, products = ([each for each in shares if each.division == name] for name in ("segments", "products"))
    sizes = [each.size for each in products]
    is_finer = len(products) > len(segments) and abs(sum(sizes) - 1) <= WHOLE and max(sizes) < NEARLY_ALL
    return [each for each in (products if is_finer else segments) if not each.is_the_rest]


def is_whole(shares: list[Share], division: Division) -> bool:
    """Whether the parts at hand give nearly all of the revenue."""
    return sum(each.size for each in shares if each.division == division) >= NEARLY_ALL - WHOLE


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
