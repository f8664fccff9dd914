"""What an untagged table measures, where its rows name only the things that are measured."""

import re

from tieout.sources.disclosures import scales, times, words
from tieout.sources.disclosures.records import Table
from tieout.sources.disclosures.tagged import heading_of

LONGEST_KIND = 3  # words
_REVENUE = words.stems("revenue")
_NO_KIND = re.compile(r"(?i)\b(?:thousands|millions|billions|ended|ending|as of|for the|consolidated)\b| by .*")


def of(table: Table) -> list[str]:
    """For each row: what the corner says; or revenue, under a heading of that or above its total."""
    corner, heading = (_plain(each) for each in (table.corner, heading_of(table.headings)))
    if 0 < len(words.firm(words.stems(corner))) <= LONGEST_KIND:
        return [corner] * len(table.rows)
    totals = [n for n, row in enumerate(table.rows) if row.cells and _is_a_total_of_revenue(row.label)]
    is_headed = words.in_order(heading)[-1:] == tuple(_REVENUE) and len(words.stems(heading)) <= LONGEST_KIND
    is_headed = is_headed and not words.stems(heading) & words.listed("narrowing")
    last = totals[-1] if totals and is_headed else totals[0] if totals else 0
    return [(heading if is_headed else "revenue") if n < last else "" for n in range(len(table.rows))]


def _plain(text: str) -> str:
    return " ".join(_NO_KIND.sub(" ", times.without_periods(scales.without_notes(text))).split()).strip(" ,:$")


def _is_a_total_of_revenue(label: str) -> bool:
    said = words.in_order(words.without_asides(label))
    is_revenue = said[-1:] == tuple(_REVENUE) and not set(said) & words.listed("narrowing")
    return is_revenue and (label.lower().startswith("total") or len(words.firm(said)) == 1)
