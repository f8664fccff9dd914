"""The points of the cases that come from the company's own parts, customers and guidance."""

from collections.abc import Iterator

from tieout.domain.facts import Fact
from tieout.render.text import guidance, part_tables
from tieout.render.text.part_tables import Share
from tieout.research.briefs.dossier import Dossier
from tieout.research.briefs.write_ups import business
from tieout.research.briefs.write_ups.point import FAST_GROWTH, Point

LARGE, MATERIAL = 0.1, 0.05  # shares of the revenue
DOMINANT, MOST_OF_IT = 0.4, 0.75
WIDER_BY, A_FALL, A_COSTLY_LOSS = 0.1, -0.05, -0.02


def own_points(dossier: Dossier) -> Iterator[Point]:
    every = business.shares(dossier)
    businesses, regions = part_tables.businesses(every), part_tables.regions(every)
    yield from _growth(dossier, businesses or regions)
    yield from _concentration(dossier, businesses)
    for own in (businesses, regions):
        yield from _decline(dossier, own)
    yield from _margins(dossier, [each for each in every if each.division == "segments" or each in businesses])
    yield from _guidance(dossier)


def _point(dossier: Dossier, is_bullish: bool, theme: str, *facts: Fact | None) -> Point:
    return Point(is_bullish, theme, [], "; ".join(dossier.sheet.wording.one(each, False) for each in facts if each))


def _name(dossier: Dossier, part: Share) -> str:
    """Without its owner, the number in a name such as "737 MAX" would read as a figure."""
    return dossier.sheet.wording.title(part.revenue).subject if any(map(str.isdigit, part.name)) else part.name


def _growth(dossier: Dossier, parts: list[Share]) -> Iterator[Point]:
    growing = [each for each in parts if each.size >= LARGE and each.growth and each.growth.number >= FAST_GROWTH]
    if best := max(growing, key=lambda each: each.added, default=None):
        yield _point(dossier, True, f"growth in {_name(dossier, best)}", best.growth)


def _concentration(dossier: Dossier, businesses: list[Share]) -> Iterator[Point]:
    """Of two or three parts, the largest is always a large share."""
    if (
        businesses[1:]
        and businesses[0].share
        and businesses[0].size >= max(DOMINANT, min(2 / len(businesses), MOST_OF_IT))
    ):
        yield _point(dossier, False, f"dependence on {_name(dossier, businesses[0])}", businesses[0].share)
    if (customer := business.largest_customer(dossier)) and customer.number >= LARGE:
        yield _point(dossier, False, "customer concentration", customer)


def _decline(dossier: Dossier, parts: list[Share]) -> Iterator[Point]:
    falling = [each for each in parts if each.size >= MATERIAL and each.growth and each.growth.number <= A_FALL]
    if worst := min(falling, key=lambda each: each.added, default=None):
        yield _point(dossier, False, f"a decline in {_name(dossier, worst)}", worst.growth)


def _margins(dossier: Dossier, parts: list[Share]) -> Iterator[Point]:
    for part in parts:
        if not (margin := part.margin):
            continue
        whole = dossier.current(margin.metric)
        if margin.number * part.size <= A_COSTLY_LOSS:
            yield _point(dossier, False, f"losses in {_name(dossier, part)}", margin)
        elif whole and LARGE <= part.size < MOST_OF_IT and margin.number >= max(whole.number, 0) + WIDER_BY:
            yield _point(dossier, True, f"the profitability of {_name(dossier, part)}", margin)


def _guidance(dossier: Dossier) -> Iterator[Point]:
    """Only of revenue, of which more is plainly better."""
    wording = dossier.sheet.wording
    for line in business.outlook(dossier):
        if (before := wording.facts.get(line.year_before or "")) and before.number > 0:
            guided = wording.facts[line.middle]
            if not 0 <= (growth := guided.number / before.number - 1) < FAST_GROWTH:
                yield _point(
                    dossier, growth > 0, f"guidance for {'growth' if growth > 0 else 'a decline'}", guided, before
                )
            break
    held = business.held(dossier)
    if not held or wording.facts[held.result or ""].metric != "revenue":
        return
    if (side := guidance.side_in(wording, held)) in ("above", "below"):
        theme = f"{'a beat' if side == 'above' else 'a miss'} of its own guidance"
        yield Point(side == "above", theme, [], guidance.against(wording, held).removesuffix("."))
