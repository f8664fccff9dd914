"""Finds a figure of the company as a whole in its report, by its tag, period and value."""

import math
from datetime import date

from tieout.domain.places import Place
from tieout.domain.sought import Sought
from tieout.sources.disclosures import tagged
from tieout.sources.disclosures.disclosure import Disclosure
from tieout.sources.disclosures.entries import NEAR
from tieout.sources.disclosures.records import Tagged

_OF_THE_COVER = "dei:"  # which may count each class of shares apart


def places_in(report: Disclosure, figures: list[Sought]) -> list[Place | None]:
    """A figure may stand in several places. The face of a statement comes first, then a table, then a sentence."""
    content, tags = report.content, {each.tag for each in figures}
    titles = {
        number: title
        for table in content.tables
        if (title := tagged.statement_in(table))
        for row in table.rows
        for cell in row.cells
        for number in cell.tagged
    }
    shown = [n for n, each in enumerate(content.tagged) if each.tag in tags and n in report.places]
    shown.sort(key=lambda n: (n not in titles, not report.places[n].row))

    def place_of(figure: Sought) -> Place | None:
        for n in shown:
            if _is_it(content.tagged[n], figure) and (place := report.places[n]).could_show(figure.value):
                return place._replace(heading=titles.get(n, place.heading))
        return None

    return list(map(place_of, figures))


def _is_it(number: Tagged, figure: Sought) -> bool:
    if number.tag != figure.tag or (number.dimensions and not number.tag.startswith(_OF_THE_COVER)):
        return False
    # An average count of shares may stand in for that of one day, and is then sought without its start.
    starts_alike = _are_near(number.start, figure.start) or (number.unit == "shares" and not figure.start)
    return starts_alike and _are_near(number.end, figure.end) and math.isclose(number.value, figure.value)


def _are_near(one: date | None, other: date | None) -> bool:
    """A filing may date a period a few days off the company's calendar."""
    return abs((one - other).days) <= NEAR if one and other else one == other
